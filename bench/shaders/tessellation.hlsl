// Terrain on quad patches, and triangles that are rounded towards their normals.
#include "common.hlsli"

struct ControlPoint {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

struct Varyings {
    float4 clipPosition : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

struct QuadFactors {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
};

struct TriangleFactors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

Texture2D<float> heights : register(t1);
SamplerState linearClamp : register(s2);

float edgeFactor(float3 from, float3 to) {
    return clamp(distance(from, to) * screenSize.y / (16 * distance((from + to) / 2, cameraPosition)), 1, 64);
}

QuadFactors terrainFactors(InputPatch<ControlPoint, 4> patch) {
    QuadFactors factors;
    factors.edges[0] = edgeFactor(patch[0].position, patch[2].position);
    factors.edges[1] = edgeFactor(patch[0].position, patch[1].position);
    factors.edges[2] = edgeFactor(patch[1].position, patch[3].position);
    factors.edges[3] = edgeFactor(patch[2].position, patch[3].position);
    factors.inside[0] = max(factors.edges[1], factors.edges[3]);
    factors.inside[1] = max(factors.edges[0], factors.edges[2]);
    return factors;
}

[domain("quad")] [partitioning("fractional_even")] [outputtopology("triangle_cw")]
[outputcontrolpoints(4)] [patchconstantfunc("terrainFactors")]
ControlPoint terrainHull(InputPatch<ControlPoint, 4> patch, uint id : SV_OutputControlPointID) {
    return patch[id];
}

[domain("quad")]
Varyings terrainDomain(QuadFactors factors, float2 at : SV_DomainLocation, const OutputPatch<ControlPoint, 4> patch) {
    float3 position = lerp(lerp(patch[0].position, patch[1].position, at.x), lerp(patch[2].position, patch[3].position, at.x), at.y);
    Varyings result;
    result.uv = lerp(lerp(patch[0].uv, patch[1].uv, at.x), lerp(patch[2].uv, patch[3].uv, at.x), at.y);
    position.y += heights.SampleLevel(linearClamp, result.uv, 0) * 200;
    float east = heights.SampleLevel(linearClamp, result.uv, 0, int2(-1, 0)) - heights.SampleLevel(linearClamp, result.uv, 0, int2(1, 0));
    float north = heights.SampleLevel(linearClamp, result.uv, 0, int2(0, -1)) - heights.SampleLevel(linearClamp, result.uv, 0, int2(0, 1));
    result.normal = normalize(float3(east, 0.01, north));
    result.clipPosition = mul(viewProjection, float4(position, 1));
    return result;
}

TriangleFactors roundedFactors(InputPatch<ControlPoint, 3> patch) {
    TriangleFactors factors;
    bool isSeen = false;
    for (int i = 0; i < 3; i++) {
        factors.edges[i] = edgeFactor(patch[(i + 1) % 3].position, patch[(i + 2) % 3].position);
        isSeen = isSeen || dot(patch[i].normal, normalize(cameraPosition - patch[i].position)) > -0.3;
    }
    factors.inside = (factors.edges[0] + factors.edges[1] + factors.edges[2]) / 3;
    if (!isSeen)
        factors.edges[0] = 0;
    return factors;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(3)] [patchconstantfunc("roundedFactors")]
ControlPoint roundedHull(InputPatch<ControlPoint, 3> patch, uint id : SV_OutputControlPointID) {
    ControlPoint result = patch[id];
    result.normal = normalize(result.normal);
    return result;
}

float3 ontoPlane(float3 position, ControlPoint corner) {
    return position - dot(position - corner.position, corner.normal) * corner.normal;
}

[domain("tri")]
Varyings roundedDomain(TriangleFactors factors, float3 at : SV_DomainLocation, const OutputPatch<ControlPoint, 3> patch) {
    float3 level = patch[0].position * at.x + patch[1].position * at.y + patch[2].position * at.z;
    float3 curved = ontoPlane(level, patch[0]) * at.x + ontoPlane(level, patch[1]) * at.y + ontoPlane(level, patch[2]) * at.z;
    Varyings result;
    result.clipPosition = mul(viewProjection, float4(lerp(level, curved, 0.75), 1));
    result.normal = normalize(patch[0].normal * at.x + patch[1].normal * at.y + patch[2].normal * at.z);
    result.uv = patch[0].uv * at.x + patch[1].uv * at.y + patch[2].uv * at.z;
    return result;
}
