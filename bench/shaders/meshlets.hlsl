// Culls clusters of triangles by their cones, and expands those that remain.
#include "common.hlsli"

#define GROUP_SIZE 32

struct Meshlet {
    float4 sphere, cone;
    uint firstVertex, vertexCount, firstTriangle, triangleCount;
};

struct Payload {
    uint meshlets[GROUP_SIZE];
};

struct Vertex {
    float4 position : SV_Position;
    float3 normal : NORMAL;
};

StructuredBuffer<Meshlet> meshlets : register(t1);
ByteAddressBuffer vertexData : register(t2);
StructuredBuffer<uint> packedTriangles : register(t3);

groupshared Payload survivors;

[numthreads(GROUP_SIZE, 1, 1)]
void amplificationMain(uint id : SV_DispatchThreadID) {
    Meshlet meshlet = meshlets[id];
    float3 offset = meshlet.sphere.xyz - cameraPosition;
    bool isSeen = dot(offset, meshlet.cone.xyz) < meshlet.cone.w * length(offset) + meshlet.sphere.w;
    uint slot = WavePrefixCountBits(isSeen);
    if (isSeen)
        survivors.meshlets[slot] = id;
    DispatchMesh(WaveActiveCountBits(isSeen), 1, 1, survivors);
}

[outputtopology("triangle")] [numthreads(128, 1, 1)]
void meshMain(uint local : SV_GroupIndex, uint group : SV_GroupID, in payload Payload chosen,
              out vertices Vertex corners[64], out indices uint3 triangles[126]) {
    Meshlet meshlet = meshlets[chosen.meshlets[group]];
    SetMeshOutputCounts(meshlet.vertexCount, meshlet.triangleCount);
    if (local < meshlet.vertexCount) {
        uint4 data = vertexData.Load4((meshlet.firstVertex + local) * 16);
        corners[local].position = mul(viewProjection, float4(asfloat(data.xyz), 1));
        corners[local].normal = decodeNormal(f16tof32(uint2(data.w, data.w >> 16)));
    }
    if (local < meshlet.triangleCount)
        triangles[local] = (packedTriangles[meshlet.firstTriangle + local] >> uint3(0, 8, 16)) & 255;
}
