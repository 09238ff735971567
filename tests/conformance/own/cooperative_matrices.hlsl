// Each number in `output` is one test. `input` counts up from 0, so that element [r][c] is 8r + c.
#include <vk/khr/cooperative_matrix.h>

RWStructuredBuffer<int> output : register(u0);
StructuredBuffer<int> input : register(t1);
globallycoherent RWStructuredBuffer<int> scratch : register(u2);
groupshared int tile[64];

static const vk::CooperativeMatrixLayout by_rows = vk::CooperativeMatrixLayoutRowMajorKHR;
static const vk::CooperativeMatrixLayout by_columns = vk::CooperativeMatrixLayoutColumnMajorKHR;

template <typename T> using Left = vk::khr::CooperativeMatrixA<T, vk::ScopeSubgroup, 8, 8>;
template <typename T> using Right = vk::khr::CooperativeMatrixB<T, vk::ScopeSubgroup, 8, 8>;
template <typename T> using Sum = vk::khr::CooperativeMatrixAccumulator<T, vk::ScopeSubgroup, 8, 8>;

static uint thread, test_count;

// Keeps the element [1][2].
void record(Sum<int> result) {
    result.Store<by_rows>(vk::GetGroupSharedAddress(tile[0]), 8);
    GroupMemoryBarrierWithGroupSync();
    if (thread == 0)
        output[test_count] = tile[10];
    test_count++;
    GroupMemoryBarrierWithGroupSync();
}

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
    thread = index;
    Sum<int> m = Sum<int>::Load<by_rows>(input, 0, 8), three = Sum<int>::Splat(3);
    record(m);
    record(Sum<int>::Load<vk::MemoryAccessNontemporalMask, by_columns>(input, 0, 8));
    record((m + three) * three - m * 2);
    record(m.negate() / three);
    record((m.negate().cast<uint>() / Sum<uint>::Splat(1u << 28)).cast<int>());
    record((m.negate().cast<float>() * 1.5).cast<int>());
    record(input[1] == 1 ? three : m);
    record(m.negate().cast<uint16_t>().cast<int>());

    Sum<int> squares = m;
    for (uint i = 0; i < squares.GetLength(); i++)
        squares.Set(squares.Get(i) * squares.Get(i), i);
    record(squares - m);

    Sum<float> product = Sum<float>::Splat(0.5);
    Left<half> left = Left<int>::Load<by_rows>(input, 0, 8).cast<half>();
    for (int turn = 0; turn < input[2]; turn++)
        product = cooperativeMatrixMultiplyAdd(left, Right<half>::Splat(2), product);
    record((product * 2).cast<int>());

    for (uint column = 0; column < 8; column++)
        tile[8 * thread + column] = 100 * thread + column;
    GroupMemoryBarrierWithGroupSync();
    Sum<int> from_tile = Sum<int>::Load<by_columns>(vk::GetGroupSharedAddress(tile[0]), 8);
    GroupMemoryBarrierWithGroupSync();
    record(from_tile);

    m.CoherentStore<by_columns>(scratch, 0, 8);
    DeviceMemoryBarrierWithGroupSync();
    record(Sum<int>::CoherentLoad<by_rows>(scratch, 0, 8));
}
