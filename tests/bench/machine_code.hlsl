// Shaders for the tests of the driver's statistics. TURNS sets how much work they do.

// These three share binding 0 of set 0.
cbuffer Frame : register(b0) { float4x4 transform; };
Texture2D picture : register(t0);
SamplerState filter : register(s0);
RWStructuredBuffer<float4> values : register(u1, space3);

float4 work(float4 x) {
    [unroll] for (int i = 0; i < TURNS; i++)
        x = sin(x);
    return x;
}

struct Varyings {
    float4 position : SV_Position;
    float4 colour : COLOR;
    nointerpolation uint material : MATERIAL;
};

Varyings vertexMain(float3 position : POSITION, float4 colour : COLOR, uint material : MATERIAL) {
    Varyings result = {mul(transform, float4(position, 1)), work(colour), material};
    return result;
}

void pixelMain(Varyings input, out float4 colour : SV_Target0, out uint material : SV_Target2) {
    colour = work(input.colour) * mul(transform, picture.Sample(filter, input.colour.xy));
    material = input.material;
}

[numthreads(64, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) {
    values[id.x] = work(values[id.x]);
}

[numthreads(64, 1, 1)]
void scratchMain(uint3 id : SV_DispatchThreadID) {
    float4 table[200];
    [loop] for (uint i = 0; i < id.y; i++)
        table[uint(values[i].x)] = values[i];
    values[id.x] = table[id.x];
}

[maxvertexcount(1)]
void geometryMain(point Varyings input[1], inout PointStream<Varyings> stream) {
    stream.Append(input[0]);
}

#ifdef UNUSUAL
struct Wide {
    float4 position : SV_Position;
    float3x2 frame : FRAME;
    half3 tint : TINT;
    int2 cells[2] : CELLS;
    nointerpolation uint16_t flags : FLAGS;
    nointerpolation double3 origin : ORIGIN;
};

Wide wideMain(float4x4 instance : INSTANCE, int4 cells : CELLS, half3 tint : TINT) {
    Wide result = {instance[3], (float3x2)instance, tint, cells.xy, cells.zw, uint16_t(cells.x), double3(instance[2].xyz)};
    return result;
}

struct Constants { uint index; };
[[vk::push_constant]] Constants constants;
[[vk::input_attachment_index(1)]] SubpassInput<int4> earlier;
Texture2D bindless[] : register(t0, space100);
Buffer<float4> texels[3] : register(t0, space200);
RWBuffer<float4> writtenTexels : register(u0, space300);
RWTexture2D<float4> image : register(u0, space400);
AppendStructuredBuffer<uint> log;
RaytracingAccelerationStructure scene;
[[vk::combinedImageSampler]] Texture2D combined : register(t9);
[[vk::combinedImageSampler]] SamplerState combinedFilter : register(s9);

float4 resourceMain(Wide input, out float depth : SV_Depth) : SV_Target1 {
    RayDesc ray = {float3(input.origin), 0, input.tint, 1};
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 255, ray);
    query.Proceed();
    depth = query.CommittedRayT();
    log.Append(input.flags);
    image[input.cells[0]] = writtenTexels[input.cells[1].x] + texels[2][constants.index];
    Texture2D fromHeap = ResourceDescriptorHeap[constants.index];
    return bindless[constants.index].Sample(filter, input.frame[2]) + combined.Sample(combinedFilter, input.frame[0]) +
           fromHeap[input.cells[1]] + earlier.SubpassLoad();
}

[numthreads(64, 1, 1)]
void matchMain(uint id : SV_DispatchThreadID) {
    values[id] = WaveMatch(id / 2);
}
#endif
