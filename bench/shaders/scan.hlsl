// An exclusive prefix sum of each block of 512 numbers.
#define BLOCK 512

StructuredBuffer<uint> numbers : register(t0);
RWStructuredBuffer<uint> sums : register(u1);
RWStructuredBuffer<uint> blockTotals : register(u2);

groupshared uint tree[BLOCK];

[numthreads(BLOCK / 2, 1, 1)]
void main(uint local : SV_GroupIndex, uint3 group : SV_GroupID) {
    uint first = group.x * BLOCK + 2 * local, stride;
    tree[2 * local] = numbers[first];
    tree[2 * local + 1] = numbers[first + 1];
    for (stride = 1; stride < BLOCK; stride *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint right = (2 * local + 2) * stride - 1;
        if (right < BLOCK)
            tree[right] += tree[right - stride];
    }
    if (local == 0) {
        blockTotals[group.x] = tree[BLOCK - 1];
        tree[BLOCK - 1] = 0;
    }
    for (stride = BLOCK / 2; stride > 0; stride /= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint parent = (2 * local + 2) * stride - 1;
        if (parent < BLOCK) {
            uint left = tree[parent - stride];
            tree[parent - stride] = tree[parent];
            tree[parent] += left;
        }
    }
    GroupMemoryBarrierWithGroupSync();
    sums[first] = tree[2 * local];
    sums[first + 1] = tree[2 * local + 1];
}
