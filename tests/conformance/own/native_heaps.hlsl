// Every kind of resource from a native heap, for the current validator.
struct Item { float4 colour; uint count; };

float4 look(Texture2D image, SamplerState filter, float2 at) { return image.Sample(filter, at) + image.Sample(filter, at.yx); }

float4 main(float2 at : AT, uint index : INDEX) : SV_Target {
    Texture2D image = ResourceDescriptorHeap[NonUniformResourceIndex(index)], other = ResourceDescriptorHeap[1];
    SamplerState filter = SamplerDescriptorHeap[2];
    SamplerComparisonState comparer = SamplerDescriptorHeap[3];
    ConstantBuffer<Item> constants = ResourceDescriptorHeap[4];
    StructuredBuffer<Item> items = ResourceDescriptorHeap[NonUniformResourceIndex(index + 1)];
    COHERENCE RWStructuredBuffer<Item> results = ResourceDescriptorHeap[6];
    AppendStructuredBuffer<uint> queue = ResourceDescriptorHeap[7];
    RWByteAddressBuffer bytes = ResourceDescriptorHeap[8];
    COHERENCE RWTexture2D<uint> counts = ResourceDescriptorHeap[9];
    Buffer<float> texels = ResourceDescriptorHeap[10];
    RaytracingAccelerationStructure scene = ResourceDescriptorHeap[11];

    uint length, stride;
    items.GetDimensions(length, stride);
    results[results.IncrementCounter()] = items[length - 1];
    queue.Append(counts[uint2(1, 1)]);
    bytes.InterlockedAdd64(8, bytes.Load(0));
    InterlockedAdd(counts[uint2(at)], results[0].count);
    RayQuery<0> query;
    query.TraceRayInline(scene, 0, 0xFF, (RayDesc)1);
    if (index > 3)
        other = ResourceDescriptorHeap[12];
    return look(image, filter, at) + look(other, filter, at) + other.SampleCmp(comparer, at, 0.5) + constants.colour + texels[index] + query.Proceed();
}
