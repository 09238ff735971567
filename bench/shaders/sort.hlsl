// A bitonic sort of each block of 256 keys with their indices.
#define BLOCK 256

StructuredBuffer<uint> keys : register(t0);
RWStructuredBuffer<uint2> sorted : register(u1);

groupshared uint2 items[BLOCK];

void order(inout uint2 first, inout uint2 second, bool ascending) {
    if ((first.x > second.x) == ascending) {
        uint2 kept = first;
        first = second;
        second = kept;
    }
}

[numthreads(BLOCK, 1, 1)]
void main(uint local : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
    items[local] = uint2(keys[id.x], id.x);
    for (uint run = 2; run <= BLOCK; run <<= 1) {
        for (uint gap = run >> 1; gap > 0; gap >>= 1) {
            GroupMemoryBarrierWithGroupSync();
            if ((local & gap) == 0)
                order(items[local], items[local | gap], (local & run) == 0);
        }
    }
    GroupMemoryBarrierWithGroupSync();
    sorted[id.x] = items[local];
}
