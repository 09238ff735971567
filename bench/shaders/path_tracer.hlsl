// A path tracer as a ray-tracing library, and shadows from a ray query.
#include "common.hlsli"
#include "noise.hlsli"

struct Path {
    float3 albedo, normal;
    float distance;
};

RaytracingAccelerationStructure scene : register(t1);
RWTexture2D<float4> target : register(u2);
StructuredBuffer<float4> normalsAndU : register(t3);
Texture2D albedoMaps[] : register(t0, space1);
Texture2D<float> depths : register(t4);
SamplerState repeat : register(s5);

RayDesc makeRay(float3 origin, float3 direction) {
    RayDesc ray = {origin, 1e-3, direction, 1e4};
    return ray;
}

float3 scatter(float3 normal, inout uint seed) {
    float angle = 2 * PI * nextRandom(seed), radius = sqrt(nextRandom(seed));
    return mul(float3(cos(angle) * radius, sin(angle) * radius, sqrt(1 - square(radius))), basisAround(normal));
}

[shader("raygeneration")]
void generate() {
    uint2 pixel = DispatchRaysIndex().xy;
    uint seed = hash(pixel.x + hash(pixel.y + asuint(time)));
    float2 uv = (pixel + float2(nextRandom(seed), nextRandom(seed))) / DispatchRaysDimensions().xy;
    RayDesc ray = makeRay(cameraPosition, normalize(worldPosition(uv, 1) - cameraPosition));
    float3 carried = 1, colour = 0;
    for (int bounce = 0; bounce < 4; bounce++) {
        Path path = (Path)0;
        TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, path);
        carried *= path.albedo;
        if (path.distance < 0) {
            colour = carried;
            break;
        }
        ray = makeRay(ray.Origin + ray.Direction * path.distance, scatter(path.normal, seed));
    }
    target[pixel] += float4(colour, 1);
}

float4 interpolate(float2 weights) {
    uint first = PrimitiveIndex() * 3;
    return normalsAndU[first] * (1 - weights.x - weights.y) + normalsAndU[first + 1] * weights.x + normalsAndU[first + 2] * weights.y;
}

float4 albedoAt(float u) { return albedoMaps[NonUniformResourceIndex(InstanceID())].SampleLevel(repeat, float2(u, 0.5), 0); }

[shader("anyhit")]
void cutOut(inout Path path, BuiltInTriangleIntersectionAttributes hit) {
    if (albedoAt(interpolate(hit.barycentrics).w).a < 0.5)
        IgnoreHit();
}

[shader("closesthit")]
void hitSurface(inout Path path, BuiltInTriangleIntersectionAttributes hit) {
    float4 vertex = interpolate(hit.barycentrics);
    path.albedo = albedoAt(vertex.w).rgb;
    path.normal = normalize(mul((float3x3)ObjectToWorld3x4(), vertex.xyz));
    path.distance = RayTCurrent();
}

[shader("miss")]
void missAll(inout Path path) {
    path.albedo = sunColour * (0.1 + pow(saturate(dot(WorldRayDirection(), sunDirection)), 64));
    path.distance = -1;
}

#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE
[numthreads(8, 8, 1)]
void shadowMain(uint2 pixel : SV_DispatchThreadID) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, makeRay(worldPosition((pixel + 0.5) * texelSize, depths[pixel]), sunDirection));
    query.Proceed();
    target[pixel] = query.CommittedStatus() == COMMITTED_NOTHING ? 1 : 0;
}
#endif
