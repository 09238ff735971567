// Geometry shaders: points to billboards, and triangles to the faces of a shadow cube.
#include "common.hlsli"

struct Particle {
    float4 positionAndSize : POSITION;
    float4 colour : COLOR;
    float angle : TEXCOORD0;
};

struct Corner {
    float4 position : SV_Position;
    float4 colour : COLOR;
    float2 uv : TEXCOORD0;
};

[maxvertexcount(4)]
void billboardMain(point Particle particles[1], inout TriangleStream<Corner> stream) {
    Particle particle = particles[0];
    if (particle.colour.a < 1.0 / 255)
        return;
    float3x3 basis = basisAround(normalize(cameraPosition - particle.positionAndSize.xyz));
    float2x2 spin = float2x2(cos(particle.angle), -sin(particle.angle), sin(particle.angle), cos(particle.angle));
    for (uint i = 0; i < 4; i++) {
        Corner corner;
        corner.uv = float2(i & 1, i >> 1);
        corner.colour = particle.colour;
        float2 offset = mul(spin, corner.uv - 0.5) * particle.positionAndSize.w;
        corner.position = mul(viewProjection, float4(particle.positionAndSize.xyz + mul(float3(offset, 0), basis), 1));
        stream.Append(corner);
    }
}

cbuffer Cube : register(b1) {
    float4x4 faceTransforms[6];
};

struct Caster {
    float3 position : POSITION;
};

struct FaceVertex {
    float4 position : SV_Position;
    uint face : SV_RenderTargetArrayIndex;
};

[instance(6)] [maxvertexcount(3)]
void cubeMain(triangle Caster corners[3], uint face : SV_GSInstanceID, inout TriangleStream<FaceVertex> stream) {
    float4 positions[3];
    float4 outside = 1;
    for (int i = 0; i < 3; i++) {
        positions[i] = mul(faceTransforms[face], float4(corners[i].position, 1));
        outside *= step(positions[i].w, float4(positions[i].xy, -positions[i].xy));
    }
    if (any(outside))
        return;
    for (int k = 0; k < 3; k++) {
        FaceVertex vertex = {positions[k], face};
        stream.Append(vertex);
    }
    stream.RestartStrip();
}
