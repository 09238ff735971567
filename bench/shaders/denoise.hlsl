// One pass of an edge-stopping wavelet filter.
#include "common.hlsli"

Texture2D colours : register(t1);
Texture2D guides : register(t2);
RWTexture2D<float4> target : register(u3);

struct Texel {
    float3 colour, normal;
    float depth, variance;
};

Texel readTexel(int2 position) {
    position = clamp(position, 0, 255);
    float4 colour = colours[position], guide = guides[position];
    Texel texel = {colour.rgb, decodeNormal(guide.xy), guide.z, colour.a};
    return texel;
}

float likeness(Texel centre, Texel other) {
    float brightness = abs(luminance(centre.colour) - luminance(other.colour)) / (4 * sqrt(centre.variance) + 1e-3);
    return pow(saturate(dot(centre.normal, other.normal)), 32) * exp(-brightness - 8 * abs(centre.depth - other.depth));
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const float spline[3] = {0.375, 0.25, 0.0625};
    Texel centre = readTexel(int2(id.xy));
    float4 sum = 0;
    float total = 1e-6;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            Texel other = readTexel(int2(id.xy) + int2(x, y) * 2);
            float weight = spline[abs(x)] * spline[abs(y)] * likeness(centre, other);
            sum += float4(other.colour * weight, other.variance * square(weight));
            total += weight;
        }
    }
    target[id.xy] = sum / float4(total.xxx, square(total));
}
