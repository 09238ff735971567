// A horizontal Gaussian blur through a row of shared memory.
#define RADIUS 6
#define WIDTH 64

Texture2D source : register(t0);
RWTexture2D<float4> target : register(u1);

static const float weights[RADIUS + 1] = {0.1370, 0.1296, 0.1097, 0.0831, 0.0563, 0.0342, 0.0186};
groupshared float4 row[WIDTH + 2 * RADIUS];

[numthreads(WIDTH, 1, 1)]
void main(uint3 group : SV_GroupID, uint local : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
    uint width, height;
    source.GetDimensions(width, height);
    for (uint i = local; i < WIDTH + 2 * RADIUS; i += WIDTH)
        row[i] = source[int2(clamp(int(group.x * WIDTH + i) - RADIUS, 0, int(width) - 1), id.y)];
    GroupMemoryBarrierWithGroupSync();

    float4 sum = row[local + RADIUS] * weights[0];
    [unroll] for (uint offset = 1; offset <= RADIUS; offset++)
        sum += (row[local + RADIUS - offset] + row[local + RADIUS + offset]) * weights[offset];
    target[id.xy] = sum;
}
