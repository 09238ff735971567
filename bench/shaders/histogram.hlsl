// Counts pixels by the logarithm of their brightness, for automatic exposure.
#include "common.hlsli"

Texture2D scene : register(t1);
RWByteAddressBuffer histogram : register(u2);

groupshared uint bins[256];

[numthreads(16, 16, 1)]
void main(uint3 id : SV_DispatchThreadID, uint local : SV_GroupIndex) {
    bins[local] = 0;
    GroupMemoryBarrierWithGroupSync();
    float brightness = luminance(scene[id.xy].rgb);
    uint bin = brightness < 1e-3 ? 0 : uint(saturate((log2(brightness) + 10) / 12) * 254 + 1);
    InterlockedAdd(bins[bin], 1);
    GroupMemoryBarrierWithGroupSync();
    uint before;
    histogram.InterlockedAdd(local * 4, bins[local], before);
}
