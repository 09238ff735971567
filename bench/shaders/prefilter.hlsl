// Convolves a panorama with a rough reflection lobe, by importance sampling.
#include "lighting.hlsli"
#include "noise.hlsli"

#define SAMPLE_COUNT 16

Texture2D panorama : register(t5);
SamplerState linearClamp : register(s6);
RWTexture2D<float4> target : register(u7);

float3 directionOf(float2 uv) {
    float2 angles = uv * float2(2 * PI, PI);
    return float3(sin(angles.y) * cos(angles.x), cos(angles.y), sin(angles.y) * sin(angles.x));
}

float2 uvOf(float3 direction) { return float2(frac(atan2(direction.z, direction.x) / (2 * PI)), acos(direction.y) / PI); }

float3 sampleLobe(float2 random, float alpha) {
    float cosine = sqrt((1 - random.y) / (1 + (square(alpha) - 1) * random.y)), sine = sqrt(1 - square(cosine));
    return float3(sine * cos(2 * PI * random.x), sine * sin(2 * PI * random.x), cosine);
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const float alpha = 0.25;
    float3 normal = directionOf((id.xy + 0.5) / 256);
    float3x3 basis = basisAround(normal);
    float4 sum = 0;
    for (uint i = 0; i < SAMPLE_COUNT; i++) {
        float3 halfway = sampleLobe(hammersley(i, SAMPLE_COUNT), alpha);
        float3 direction = reflect(-normal, mul(halfway, basis));
        float weight = dot(normal, direction);
        if (weight <= 0)
            continue;
        float level = 0.5 * log2(4096 / (SAMPLE_COUNT * distribution(halfway.z, alpha)));
        sum += float4(panorama.SampleLevel(linearClamp, uvOf(direction), level).rgb, 1) * weight;
    }
    target[id.xy] = sum / sum.w;
}
