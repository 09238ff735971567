// Lights a G-buffer, and adds fog with shafts of light.
#include "lighting.hlsli"
#include "noise.hlsli"

Texture2D albedoTarget : register(t5);
Texture2D normalTarget : register(t6);
Texture2D<float> depthTarget : register(t7);

float3 addFog(float3 colour, float3 position, float jitter) {
    const int steps = 12;
    float3 stride = (position - cameraPosition) / steps, scattered = 0;
    float phase = 0.64 / (4 * PI * pow(1.36 - 1.2 * dot(normalize(stride), sunDirection), 1.5)), transmitted = 1;
    for (int i = 0; i < steps; i++) {
        float3 place = cameraPosition + stride * (i + jitter);
        float density = 0.02 * exp(-0.1 * place.y) * length(stride);
        scattered += transmitted * density * phase * sunColour * sunShadow(place);
        transmitted *= exp(-density);
    }
    return colour * transmitted + scattered;
}

float4 main(float4 pixel : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    int3 texel = int3(pixel.xy, 0);
    float4 albedo = albedoTarget.Load(texel), normal = normalTarget.Load(texel);
    Surface surface;
    surface.position = worldPosition(uv, depthTarget.Load(texel));
    surface.normal = decodeNormal(normal.xy);
    surface.view = normalize(cameraPosition - surface.position);
    surface.albedo = albedo.rgb;
    surface.roughness = normal.z;
    surface.metalness = normal.w;
    return float4(addFog(shadeDirect(surface), surface.position, gradientNoise(pixel.xy)), 1);
}
