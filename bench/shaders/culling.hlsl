// Tests instances against the view and a depth pyramid, and writes a draw for each that is seen.
#include "common.hlsli"

struct Instance {
    float4 rotation;
    float3 position;
    float radius;
};

StructuredBuffer<Instance> instances : register(t1);
Texture2D depthPyramid : register(t2);
SamplerState pointClamp : register(s3);
RWByteAddressBuffer draws : register(u4);

bool isHidden(float3 lowest, float3 highest) {
    float2 size = (highest.xy - lowest.xy) * screenSize;
    float level = ceil(log2(max(max(size.x, size.y), 1)));
    float4 depths = float4(depthPyramid.SampleLevel(pointClamp, lowest.xy, level).x,
                           depthPyramid.SampleLevel(pointClamp, float2(highest.x, lowest.y), level).x,
                           depthPyramid.SampleLevel(pointClamp, float2(lowest.x, highest.y), level).x,
                           depthPyramid.SampleLevel(pointClamp, highest.xy, level).x);
    return all(depths > highest.z);
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Instance instance = instances[id.x];
    float3 lowest = 1e9, highest = -1e9;
    for (uint corner = 0; corner < 8; corner++) {
        float3 offset = float3((corner >> uint3(0, 1, 2)) & 1) * 2 - 1;
        float3 projected = project(viewProjection, instance.position + rotate(instance.rotation, offset * instance.radius));
        lowest = min(lowest, projected);
        highest = max(highest, projected);
    }
    bool isSeen = all(highest > 0) && all(lowest < 1) && !isHidden(saturate(lowest), saturate(highest));
    uint detail = min(uint(distance(instance.position, cameraPosition) / (instance.radius * 20 + 1e-3)), 3);
    draws.Store4(id.x * 16, uint4(3072 >> (2 * detail), isSeen ? 1 : 0, detail * 4096, id.x));
}
