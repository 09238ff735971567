// A metallic and rough surface, punctual lights, and cascaded shadows.
#ifndef LIGHTING_HLSLI
#define LIGHTING_HLSLI

#include "common.hlsli"

#define CASCADE_COUNT 4

struct Surface {
    float3 position, normal, view, albedo;
    float roughness, metalness;
};

struct Light {
    float3 position;
    float range;
    float3 colour;
    uint isSpot;
    float3 direction;
    float coneCosine;
};

cbuffer Shadows : register(b1) {
    float4x4 cascadeTransforms[CASCADE_COUNT];
    float4 cascadeEnds;
    float shadowTexel, shadowBias;
    uint lightCount;
};

StructuredBuffer<Light> lights : register(t2);
Texture2DArray<float> shadowMap : register(t3);
SamplerComparisonState shadowSampler : register(s4);

float distribution(float nDotH, float alpha) {
    return square(alpha) / (PI * square(square(nDotH) * (square(alpha) - 1) + 1));
}

float visibility(float nDotV, float nDotL, float alpha) {
    float viewTerm = nDotL * sqrt(square(nDotV) * (1 - square(alpha)) + square(alpha));
    float lightTerm = nDotV * sqrt(square(nDotL) * (1 - square(alpha)) + square(alpha));
    return 0.5 / max(viewTerm + lightTerm, 1e-5);
}

float3 fresnel(float3 headOn, float cosine) { return headOn + (1 - headOn) * pow(1 - cosine, 5); }
float3 reflectance(Surface surface) { return lerp(float3(0.04, 0.04, 0.04), surface.albedo, surface.metalness); }

float3 shade(Surface surface, float3 toLight, float3 radiance) {
    float3 halfway = normalize(toLight + surface.view);
    float nDotL = saturate(dot(surface.normal, toLight)), nDotV = abs(dot(surface.normal, surface.view)) + 1e-5;
    float alpha = square(surface.roughness);
    float3 reflected = fresnel(reflectance(surface), saturate(dot(halfway, surface.view)));
    float3 specular = reflected * distribution(saturate(dot(surface.normal, halfway)), alpha) * visibility(nDotV, nDotL, alpha);
    float3 diffuse = (1 - reflected) * (1 - surface.metalness) * surface.albedo / PI;
    return (diffuse + specular) * radiance * nDotL;
}

float3 shadeLight(Surface surface, Light light) {
    float3 offset = light.position - surface.position;
    float distanceSquared = dot(offset, offset);
    if (distanceSquared > square(light.range))
        return float3(0, 0, 0);
    float3 toLight = offset * rsqrt(distanceSquared);
    float falloff = square(saturate(1 - square(distanceSquared / square(light.range)))) / (distanceSquared + 1);
    if (light.isSpot != 0)
        falloff *= smoothstep(light.coneCosine, 1, dot(-toLight, light.direction));
    return shade(surface, toLight, light.colour * falloff);
}

float filterCascade(float3 position, uint cascade) {
    float3 projected = project(cascadeTransforms[cascade], position);
    float sum = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float3 location = float3(projected.xy + float2(x, y) * shadowTexel, cascade);
            sum += shadowMap.SampleCmpLevelZero(shadowSampler, location, projected.z - shadowBias);
        }
    }
    return sum / 9;
}

float sunShadow(float3 position) {
    float range = distance(position, cameraPosition);
    for (uint cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        if (range > cascadeEnds[cascade])
            continue;
        float shadow = filterCascade(position, cascade);
        float fade = smoothstep(0.9, 1, range / cascadeEnds[cascade]);
        if (fade > 0 && cascade + 1 < CASCADE_COUNT)
            shadow = lerp(shadow, filterCascade(position, cascade + 1), fade);
        return shadow;
    }
    return 1;
}

float3 shadeDirect(Surface surface) {
    float3 colour = shade(surface, sunDirection, sunColour * sunShadow(surface.position));
    for (uint i = 0; i < lightCount; i++)
        colour += shadeLight(surface, lights[i]);
    return colour;
}

#endif
