// A fast Fourier transform of each row of 256 complex numbers.
#define SIZE 256

StructuredBuffer<float2> signal : register(t0);
RWStructuredBuffer<float2> spectrum : register(u1);

groupshared float2 rows[2][SIZE];

float2 multiply(float2 a, float2 b) { return float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

[numthreads(SIZE, 1, 1)]
void main(uint local : SV_GroupIndex, uint3 group : SV_GroupID) {
    rows[0][reversebits(local) >> 24] = signal[group.x * SIZE + local];
    uint current = 0;
    for (uint span = 1; span < SIZE; span *= 2) {
        GroupMemoryBarrierWithGroupSync();
        float2 twiddle;
        sincos(-3.14159265 * (local % (2 * span)) / span, twiddle.y, twiddle.x);
        rows[1 - current][local] = rows[current][local & ~span] + multiply(twiddle, rows[current][local | span]);
        current = 1 - current;
    }
    spectrum[group.x * SIZE + local] = rows[current][local];
}
