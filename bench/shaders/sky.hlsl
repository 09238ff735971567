// A sky by single scattering, under a layer of clouds.
#include "common.hlsli"
#include "noise.hlsli"

static const float groundRadius = 6360, skyRadius = 6420;
static const float3 airScattering = float3(5.8e-3, 13.5e-3, 33.1e-3);

float distanceToSpace(float3 origin, float3 direction) {
    float along = dot(origin, direction);
    return sqrt(max(square(along) - dot(origin, origin) + square(skyRadius), 0)) - along;
}

float2 densityAt(float3 position) { return exp(-(length(position) - groundRadius) / float2(8, 1.2)); }

float2 depthToSun(float3 position) {
    float stride = distanceToSpace(position, sunDirection) / 4;
    float2 depth = 0;
    for (int i = 0; i < 4; i++)
        depth += densityAt(position + sunDirection * stride * (i + 0.5)) * stride;
    return depth;
}

float cloudAt(float3 position) {
    float shape = fractalNoise(position * 0.3 + time * 0.01, 4) - 0.45;
    return shape <= 0 ? 0 : saturate(shape * 4 - valueNoise(position * 5) * 0.3);
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float3 direction = normalize(worldPosition(uv, 1) - cameraPosition), origin = float3(0, groundRadius + 0.1, 0);
    float stride = distanceToSpace(origin, direction) / 12, cosine = dot(direction, sunDirection);
    float2 depth = 0;
    float3 air = 0, haze = 0;
    for (int i = 0; i < 12; i++) {
        float3 position = origin + direction * stride * (i + 0.5);
        float2 density = densityAt(position) * stride;
        depth += density;
        float2 total = depth + depthToSun(position);
        float3 transmitted = exp(-airScattering * total.x - 0.023 * total.y);
        air += transmitted * density.x;
        haze += transmitted * density.y;
    }
    float3 colour = air * airScattering * 0.06 * (1 + square(cosine)) + haze * 7e-4 / pow(1.58 - 1.52 * cosine, 1.5);
    if (direction.y > 0.02) {
        float3 layer = direction * 2 / direction.y;
        float lit = exp(-cloudAt(layer + sunDirection * 0.2) - cloudAt(layer + sunDirection * 0.5));
        colour = lerp(colour, float3(lit, lit, lit) * 0.1, cloudAt(layer) * saturate(direction.y * 5));
    }
    return float4(colour * sunColour * exposure, 1);
}
