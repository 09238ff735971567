// A mesh's vertices, rigid or skinned, and its material, lit at once or written to a G-buffer.
#include "lighting.hlsli"

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
#ifdef SKINNED
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
#endif
};

struct Varyings {
    float4 clipPosition : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
};

cbuffer Object : register(b5) {
    float4x4 world;
    float4 tint;
    float3 emission;
    float alphaCutoff, roughnessScale, metalnessScale, parallaxDepth;
};

StructuredBuffer<float4x4> jointTransforms : register(t6);
Texture2D albedoMap : register(t7);
Texture2D normalMap : register(t8);
Texture2D propertyMap : register(t9);
TextureCube environment : register(t10);
Texture2D<float2> environmentResponse : register(t11);
SamplerState surfaceSampler : register(s12);

Varyings vertexMain(Vertex vertex) {
    float4x4 transform = world;
#ifdef SKINNED
    float4x4 skin = jointTransforms[vertex.joints.x] * vertex.weights.x;
    for (int i = 1; i < 4; i++)
        skin += jointTransforms[vertex.joints[i]] * vertex.weights[i];
    transform = mul(world, skin);
#endif
    Varyings result;
    result.position = mul(transform, float4(vertex.position, 1)).xyz;
    result.clipPosition = mul(viewProjection, float4(result.position, 1));
    result.normal = normalize(mul((float3x3)transform, vertex.normal));
    result.tangent = float4(normalize(mul((float3x3)transform, vertex.tangent.xyz)), vertex.tangent.w);
    result.uv = vertex.uv;
    return result;
}

float2 displace(float2 uv, float3 view) {
    float2 stride = view.xy / view.z * parallaxDepth / 16, dx = ddx(uv), dy = ddy(uv);
    float level = 1, height = 0, previousGap = 0;
    [loop] while (level > 0) {
        height = propertyMap.SampleGrad(surfaceSampler, uv, dx, dy).a;
        if (height >= level)
            break;
        previousGap = level - height;
        level -= 1.0 / 16;
        uv -= stride;
    }
    return uv + stride * (height - level) / max(height - level + previousGap, 1e-4);
}

Surface readSurface(Varyings varyings, bool isFront, out float occlusion) {
    float3 normal = normalize(isFront ? varyings.normal : -varyings.normal);
    float3x3 basis = float3x3(varyings.tangent.xyz, cross(normal, varyings.tangent.xyz) * varyings.tangent.w, normal);
    Surface surface;
    surface.position = varyings.position;
    surface.view = normalize(cameraPosition - varyings.position);
#ifdef PARALLAX
    varyings.uv = displace(varyings.uv, mul(basis, surface.view));
#endif
    float4 albedo = albedoMap.Sample(surfaceSampler, varyings.uv) * tint;
    clip(albedo.a - alphaCutoff);
    float2 slope = normalMap.Sample(surfaceSampler, varyings.uv).xy * 2 - 1;
    float3 properties = propertyMap.Sample(surfaceSampler, varyings.uv).rgb;
    surface.normal = normalize(mul(float3(slope, sqrt(saturate(1 - dot(slope, slope)))), basis));
    surface.albedo = albedo.rgb;
    surface.roughness = max(properties.g * roughnessScale, 0.03);
    surface.metalness = properties.b * metalnessScale;
    occlusion = properties.r;
    return surface;
}

float4 forwardMain(Varyings varyings, bool isFront : SV_IsFrontFace) : SV_Target {
    float occlusion;
    Surface surface = readSurface(varyings, isFront, occlusion);
    float nDotV = saturate(dot(surface.normal, surface.view));
    float2 response = environmentResponse.SampleLevel(surfaceSampler, float2(nDotV, surface.roughness), 0);
    float3 mirrored = environment.SampleLevel(surfaceSampler, reflect(-surface.view, surface.normal), surface.roughness * 7).rgb;
    float3 ambient = environment.SampleLevel(surfaceSampler, surface.normal, 8).rgb * surface.albedo * (1 - surface.metalness);
    ambient += mirrored * (reflectance(surface) * response.x + response.y);
    return float4((shadeDirect(surface) + ambient * occlusion + emission) * exposure, 1);
}

struct Targets {
    float4 albedo : SV_Target0;
    float4 normal : SV_Target1;
    float2 motion : SV_Target2;
};

Targets gbufferMain(Varyings varyings, bool isFront : SV_IsFrontFace) {
    Targets targets;
    Surface surface = readSurface(varyings, isFront, targets.albedo.a);
    targets.albedo.rgb = surface.albedo;
    targets.normal = float4(encodeNormal(surface.normal), surface.roughness, surface.metalness);
    targets.motion = project(previousViewProjection, surface.position).xy - varyings.clipPosition.xy * texelSize;
    return targets;
}
