// For runtime/run_packed.c: raises 0 to 7 to a POWER.
[[vk::binding(0)]] RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float product = 1;
    for (int i = 0; i < POWER; i++)
        product *= id;
    results[id] = product;
}
