// Compiles shaders at -O0, at the default level and at -Os, runs each on lavapipe, and compares with known values.
// Integers must be equal. Floats must lie within `tolerance` (1e-5 unless given), relative to values above 1.
#pragma once

#include "tests/support/compile.h"
#include "tests/support/gpu.h"

typedef struct Probe {
    uint32_t x, y;
    Values colour; // its first channels
} Probe;

typedef struct RunTest {
    const char *source;
    const char *flags;
    GpuBinding bindings[GPU_BINDINGS]; // of set 0, by binding number
    Values push_constants, specialization;
    double tolerance;

    // For a compute shader, which is called `main`.
    uint32_t groups[3];

    // For a draw: the entry points. Without a vertex shader, one triangle covers the 4 by 4 target, and the pixel
    // shader (`main` unless named) may take a `float2 : TEXCOORD0` that runs from 0 to 1 across it.
    const char *vertex, *hull, *domain, *geometry, *pixel;
    Values vertices;       // for each vertex, a float4 for each location
    uint32_t vertex_count; // 3 unless given
    Probe probes[GPU_TARGET_SIZE * GPU_TARGET_SIZE];
} RunTest;

// expect_compute(source, .flags = "-HV 2018", .groups = {2},
//                .bindings = {{.expect = FLOATS(2, 4)}, {BIND_UNIFORM_BUFFER, .data = FLOATS(1, 2)}});
#define expect_compute(...) run_compute_test(&(RunTest){.source = __VA_ARGS__})
void run_compute_test(const RunTest *test);

// For a compute shader with one buffer, at binding 0:  expect_output(source, UINTS(1, 2, 3));
#define expect_output(shader, values) expect_compute(shader, .bindings = {{.expect = (values)}})

// Runs `body` as the body of a one-thread `main`, after `declarations`. It reads `input` and writes `output`, which
// are structured buffers whose elements have the kind of their values. Values from `input` cannot be folded.
//     expect_body("", "output[0] = input[0] * 2;", FLOATS(1.5f), FLOATS(3));
void expect_body(const char *declarations, const char *body, Values input, Values output);

// expect_render(source, .vertex = "vs", .pixel = "ps", .probes = {{1, 2, FLOATS(1, 0, 0, 1)}});
#define expect_render(...) run_render_test(&(RunTest){.source = __VA_ARGS__})
void run_render_test(const RunTest *test);
