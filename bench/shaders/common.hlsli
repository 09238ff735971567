// Constants of a frame, and the small helpers that most shaders share.
#ifndef COMMON_HLSLI
#define COMMON_HLSLI

static const float PI = 3.14159265;

cbuffer Frame : register(b0) {
    float4x4 viewProjection;
    float4x4 inverseViewProjection;
    float4x4 previousViewProjection;
    float3 cameraPosition;
    float time;
    float3 sunDirection;
    float exposure;
    float3 sunColour;
    float nearPlane;
    float2 screenSize;
    float2 texelSize;
};

float square(float x) { return x * x; }
float luminance(float3 colour) { return dot(colour, float3(0.2126, 0.7152, 0.0722)); }
float largest(float3 v) { return max(v.x, max(v.y, v.z)); }
float linearDepth(float depth) { return nearPlane / max(depth, 1e-6); }

float3 toSrgb(float3 colour) {
    return lerp(colour * 12.92, 1.055 * pow(abs(colour), 1 / 2.4) - 0.055, step(0.0031308, colour));
}

float3 worldPosition(float2 uv, float depth) {
    float4 position = mul(inverseViewProjection, float4(uv * float2(2, -2) + float2(-1, 1), depth, 1));
    return position.xyz / position.w;
}

float3 project(float4x4 transform, float3 position) {
    float4 clipped = mul(transform, float4(position, 1));
    clipped.xyz /= clipped.w;
    return float3(clipped.xy * float2(0.5, -0.5) + 0.5, clipped.z);
}

float2 encodeNormal(float3 normal) {
    normal /= dot(abs(normal), float3(1, 1, 1));
    if (normal.z < 0)
        normal.xy = (1 - abs(normal.yx)) * (step(0, normal.xy) * 2 - 1);
    return normal.xy * 0.5 + 0.5;
}

float3 decodeNormal(float2 encoded) {
    encoded = encoded * 2 - 1;
    float3 normal = float3(encoded, 1 - abs(encoded.x) - abs(encoded.y));
    normal.xy -= saturate(-normal.z) * (step(0, normal.xy) * 2 - 1);
    return normalize(normal);
}

float3x3 basisAround(float3 normal) {
    float3 up = abs(normal.z) < 0.999 ? float3(0, 0, 1) : float3(1, 0, 0);
    float3 tangent = normalize(cross(up, normal));
    return float3x3(tangent, cross(normal, tangent), normal);
}

float3 rotate(float4 quaternion, float3 v) {
    return v + 2 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

#endif
