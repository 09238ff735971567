// The pull of all bodies on each, a tile at a time.
#define TILE 128
#define BODY_COUNT 2048

StructuredBuffer<float4> bodies : register(t0);
RWStructuredBuffer<float4> accelerations : register(u1);

groupshared float4 tile[TILE];

void pull(inout float3 acceleration, float3 position, float4 other) {
    float3 offset = other.xyz - position;
    float inverse = rsqrt(dot(offset, offset) + 1e-3);
    acceleration += offset * (other.w * inverse * inverse * inverse);
}

[numthreads(TILE, 1, 1)]
void main(uint local : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
    float3 position = bodies[id.x].xyz, acceleration = 0;
    for (uint start = 0; start < BODY_COUNT; start += TILE) {
        tile[local] = bodies[start + local];
        GroupMemoryBarrierWithGroupSync();
        for (uint i = 0; i < TILE; i += 4) {
            pull(acceleration, position, tile[i]);
            pull(acceleration, position, tile[i + 1]);
            pull(acceleration, position, tile[i + 2]);
            pull(acceleration, position, tile[i + 3]);
        }
        GroupMemoryBarrierWithGroupSync();
    }
    accelerations[id.x] = float4(acceleration, 0);
}
