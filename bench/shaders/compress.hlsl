// Encodes each block of 4 by 4 texels as two 16-bit colours and sixteen 2-bit indices.
Texture2D source : register(t0);
RWStructuredBuffer<uint2> blocks : register(u1);

uint pack565(float3 colour) {
    uint3 bits = uint3(round(saturate(colour) * float3(31, 63, 31)));
    return bits.r << 11 | bits.g << 5 | bits.b;
}

float3 unpack565(uint bits) { return float3(bits >> 11, (bits >> 5) & 63, bits & 31) / float3(31, 63, 31); }

void findEnds(float3 texels[16], out float3 low, out float3 high) {
    low = high = texels[0];
    for (int i = 1; i < 16; i++) {
        low = min(low, texels[i]);
        high = max(high, texels[i]);
    }
    float3 inset = (high - low) / 16;
    low += inset;
    high -= inset;
}

uint findIndices(float3 texels[16], float3 first, float3 second) {
    static const uint codes[4] = {0, 2, 3, 1};
    float3 axis = (second - first) * 3 / max(dot(second - first, second - first), 1e-6);
    uint indices = 0;
    for (uint i = 0; i < 16; i++)
        indices |= codes[uint(clamp(dot(texels[i] - first, axis) + 0.5, 0, 3))] << (2 * i);
    return indices;
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float3 texels[16], low, high;
    for (uint i = 0; i < 16; i++)
        texels[i] = source[id.xy * 4 + uint2(i % 4, i / 4)].rgb;
    findEnds(texels, low, high);
    uint first = pack565(high), second = pack565(low);
    blocks[id.y * 64 + id.x] = uint2(first | second << 16, findIndices(texels, unpack565(first), unpack565(second)));
}
