// Renders a scene of distance functions, with soft shadows.
RWTexture2D<float4> target : register(u0);

float box(float3 position, float3 size) {
    float3 outside = abs(position) - size;
    return length(max(outside, 0)) + min(max(outside.x, max(outside.y, outside.z)), 0);
}

float ring(float3 position, float radius, float thickness) {
    return length(float2(length(position.xz) - radius, position.y)) - thickness;
}

float blend(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0) / width;
    return min(a, b) - overlap * overlap * width / 4;
}

float scene(float3 position) {
    float statue = blend(length(position - float3(0, 1, 0)) - 0.6, ring(position - float3(0, 0.5, 0), 0.9, 0.15), 0.4);
    float3 repeated = float3(frac(position.x / 3) * 3 - 1.5, position.y - 1, position.z - 3);
    return min(min(statue, box(repeated, float3(0.3, 1, 0.3)) - 0.05), position.y);
}

float3 normalAt(float3 position) {
    const float2 nudge = float2(1e-3, 0);
    return normalize(float3(scene(position + nudge.xyy) - scene(position - nudge.xyy),
                            scene(position + nudge.yxy) - scene(position - nudge.yxy),
                            scene(position + nudge.yyx) - scene(position - nudge.yyx)));
}

float softShadow(float3 origin, float3 direction) {
    float light = 1, travelled = 0.02;
    for (int i = 0; i < 16 && light > 0.01; i++) {
        float clearance = scene(origin + direction * travelled);
        light = min(light, 8 * clearance / travelled);
        travelled += clamp(clearance, 0.05, 0.5);
    }
    return saturate(light);
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float3 position = float3(0, 1.5, -4), direction = normalize(float3((id.xy - 128.0) / float2(256, -256), 1));
    float3 sun = normalize(float3(1, 2, -1)), colour = lerp(float3(0.8, 0.9, 1), float3(0.2, 0.4, 0.9), direction.y);
    for (int i = 0; i < 48; i++) {
        float clearance = scene(position);
        if (clearance < 2e-3) {
            colour = 0.1 + saturate(dot(normalAt(position), sun)) * softShadow(position, sun) * float3(1, 0.9, 0.7);
            break;
        }
        position += direction * clearance;
    }
    target[id.xy] = float4(sqrt(abs(colour)), 1);
}
