// Hashes, random numbers and value noise.
#ifndef NOISE_HLSLI
#define NOISE_HLSLI

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

float nextRandom(inout uint state) {
    state = hash(state + 0x9e3779b9u);
    return asfloat(0x3f800000u | (state >> 9)) - 1;
}

float latticeValue(int3 cell) {
    return hash(uint(cell.x) + hash(uint(cell.y) + hash(uint(cell.z)))) / 4294967296.0;
}

float valueNoise(float3 position) {
    int3 cell = int3(floor(position));
    float3 t = smoothstep(0, 1, frac(position));
    float4 low = float4(latticeValue(cell), latticeValue(cell + int3(1, 0, 0)),
                        latticeValue(cell + int3(0, 1, 0)), latticeValue(cell + int3(1, 1, 0)));
    float4 high = float4(latticeValue(cell + int3(0, 0, 1)), latticeValue(cell + int3(1, 0, 1)),
                         latticeValue(cell + int3(0, 1, 1)), latticeValue(cell + int3(1, 1, 1)));
    float4 plane = lerp(low, high, t.z);
    float2 edge = lerp(plane.xy, plane.zw, t.y);
    return lerp(edge.x, edge.y, t.x);
}

float fractalNoise(float3 position, int octaves) {
    float sum = 0, amplitude = 0.5;
    for (int i = 0; i < octaves; i++) {
        sum += amplitude * valueNoise(position);
        position = position * 2.03 + 17;
        amplitude *= 0.5;
    }
    return sum;
}

float gradientNoise(float2 pixel) { return frac(52.9829 * frac(dot(pixel, float2(0.06711, 0.005837)))); }

float2 hammersley(uint index, uint count) {
    return float2(float(index) / count, reversebits(index) / 4294967296.0);
}

#endif
