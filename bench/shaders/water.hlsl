// An ocean of summed waves, with refraction and foam.
#include "common.hlsli"

struct Wave {
    float2 direction;
    float steepness, wavelength;
};

struct Varyings {
    float4 clipPosition : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
};

cbuffer Water : register(b1) {
    Wave waves[6];
    float3 absorption;
};

Texture2D behind : register(t2);
Texture2D<float> depths : register(t3);
Texture2D ripples : register(t4);
TextureCube sky : register(t5);
SamplerState repeat : register(s6);

float3 waveOffset(Wave wave, float2 position, inout float3 tangent, inout float3 bitangent) {
    float number = 2 * PI / wave.wavelength, sine, cosine;
    sincos(number * dot(wave.direction, position) - sqrt(9.81 * number) * time, sine, cosine);
    float3 slope = wave.steepness * float3(-wave.direction.x * sine, cosine, -wave.direction.y * sine);
    tangent += slope * wave.direction.x;
    bitangent += slope * wave.direction.y;
    return wave.steepness / number * float3(wave.direction.x * cosine, sine, wave.direction.y * cosine);
}

Varyings vertexMain(float2 grid : POSITION) {
    float3 tangent = float3(1, 0, 0), bitangent = float3(0, 0, 1);
    Varyings result;
    result.position = float3(grid.x, 0, grid.y);
    [unroll] for (int i = 0; i < 6; i++)
        result.position += waveOffset(waves[i], grid, tangent, bitangent);
    result.normal = normalize(cross(bitangent, tangent));
    result.clipPosition = mul(viewProjection, float4(result.position, 1));
    return result;
}

float4 pixelMain(Varyings varyings) : SV_Target {
    float3 ripple = ripples.Sample(repeat, varyings.position.xz * 0.1 + time * 0.02).xyz;
    ripple += ripples.Sample(repeat, varyings.position.zx * 0.37 - time * 0.03).xyz;
    float3 normal = normalize(varyings.normal + float3(ripple.x - 1, 0, ripple.y - 1) * 0.3);
    float3 view = normalize(cameraPosition - varyings.position);
    float2 uv = varyings.clipPosition.xy * texelSize + normal.xz * 0.03;
    float thickness = max(linearDepth(depths.Sample(repeat, uv)) - linearDepth(varyings.clipPosition.z), 0);
    float3 below = behind.Sample(repeat, uv).rgb * exp(-absorption * thickness);
    float3 mirror = reflect(-view, normal);
    float3 above = sky.Sample(repeat, mirror).rgb + sunColour * pow(saturate(dot(mirror, sunDirection)), 400);
    float3 colour = lerp(below, above, 0.02 + 0.98 * pow(1 - saturate(dot(normal, view)), 5));
    return float4(colour + saturate(1 - thickness * 2) * ripple.z / 2, 1);
}
