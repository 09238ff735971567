// Effects that march through the depth buffer: ambient occlusion and reflections.
#include "common.hlsli"
#include "noise.hlsli"

Texture2D<float> depths : register(t1);
Texture2D normals : register(t2);
Texture2D colours : register(t3);
SamplerState pointClamp : register(s4);

float3 positionAt(float2 uv) { return worldPosition(uv, depths.SampleLevel(pointClamp, uv, 0)); }

float occlusionMain(float4 pixel : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    float3 centre = positionAt(uv), normal = decodeNormal(normals.Sample(pointClamp, uv).xy);
    float radius = 60 / distance(centre, cameraPosition), jitter = gradientNoise(pixel.xy), blocked = 0;
    for (uint slice = 0; slice < 4; slice++) {
        float2 direction;
        sincos((slice + jitter) * PI / 2, direction.y, direction.x);
        float horizon = 0.1;
        for (uint i = 1; i <= 6; i++) {
            float3 offset = positionAt(uv + direction * texelSize * radius * (i - jitter) / 6) - centre;
            float rise = dot(normalize(offset), normal);
            if (rise > horizon) {
                blocked += (rise - horizon) * saturate(1 - dot(offset, offset));
                horizon = rise;
            }
        }
    }
    return saturate(1 - blocked / 4);
}

bool isBehindSurface(float3 position, out float2 uv) {
    float3 projected = project(viewProjection, position);
    uv = projected.xy;
    float gap = linearDepth(projected.z) - linearDepth(depths.SampleLevel(pointClamp, uv, 0));
    return gap > 0 && gap < 0.5;
}

bool march(float3 position, float3 stride, out float2 uv) {
    uv = 0;
    [loop] for (int i = 0; i < 48; i++) {
        position += stride;
        if (isBehindSurface(position, uv)) {
            for (int refinement = 0; refinement < 5; refinement++) {
                stride /= 2;
                position += isBehindSurface(position, uv) ? -stride : stride;
            }
            return true;
        }
        if (any(uv != saturate(uv)))
            return false;
    }
    return false;
}

float4 reflectionMain(float2 uv : TEXCOORD0) : SV_Target {
    float4 surface = normals.Sample(pointClamp, uv);
    if (surface.z > 0.6)
        discard;
    float3 position = positionAt(uv);
    float2 hit;
    if (!march(position, reflect(normalize(position - cameraPosition), decodeNormal(surface.xy)) * 0.25, hit))
        return float4(0, 0, 0, 0);
    float2 border = smoothstep(0, 0.1, min(hit, 1 - hit));
    return float4(colours.SampleLevel(pointClamp, hit, surface.z * 6).rgb, border.x * border.y * (1 - surface.z));
}
