// Runs a test's shaders at each level, and compares what the device leaves with the expected values.
#include "tests/support/run.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/list.h"

static const char *const levels[] = {"-O0", "-O", "-Os"};

static const struct {
    const char *hlsl_name;
    size_t size;
} value_kinds[] = {
    [VALUES_UINT] = {"uint", 4},     [VALUES_INT] = {"int", 4},         [VALUES_FLOAT] = {"float", 4},
    [VALUES_DOUBLE] = {"double", 8}, [VALUES_UINT64] = {"uint64_t", 8},
};

static const char *const profiles[GPU_STAGES] = {
    [GPU_COMPUTE] = NULL,    [GPU_VERTEX] = "vs_6_2",   [GPU_HULL] = "hs_6_2",
    [GPU_DOMAIN] = "ds_6_2", [GPU_GEOMETRY] = "gs_6_2", [GPU_PIXEL] = "ps_6_2",
};

static const char covering_triangle[] =
    "float4 main(uint id : SV_VertexID, out float2 uv : TEXCOORD0) : SV_Position {\n"
    "    uv = float2((id << 1) & 2, id & 2);\n"
    "    return float4(uv * 2 - 1, 0, 1);\n"
    "}\n";

// A long double holds every value of every kind exactly.
static long double value_at(ValueKind kind, const void *bytes, size_t index) {
    if (bytes == NULL)
        return 0;
    switch (kind) {
    case VALUES_UINT: return ((const uint32_t *)bytes)[index];
    case VALUES_INT: return ((const int32_t *)bytes)[index];
    case VALUES_FLOAT: return ((const float *)bytes)[index];
    case VALUES_DOUBLE: return ((const double *)bytes)[index];
    case VALUES_UINT64: return ((const uint64_t *)bytes)[index];
    }
    return NAN;
}

static bool values_agree(ValueKind kind, long double actual, long double expected, double tolerance) {
    if (actual == expected || (isnan(actual) && isnan(expected)))
        return true;
    if ((kind != VALUES_FLOAT && kind != VALUES_DOUBLE) || isinf(expected))
        return false;
    return fabsl(actual - expected) <= (tolerance > 0 ? tolerance : 1e-5) * fmaxl(1, fabsl(expected));
}

static void compare_values(const RunTest *test, const char *place, Values expected, const void *contents) {
    for (size_t i = 0; i < expected.size / value_kinds[expected.kind].size; i++) {
        long double actual = value_at(expected.kind, contents, i), wanted = value_at(expected.kind, expected.bytes, i);
        cr_expect(values_agree(expected.kind, actual, wanted, test->tolerance), "%s: value %zu is %.20Lg, not %.20Lg",
                  place, i, actual, wanted);
    }
}

static void compare_outcome(const RunTest *test, const char *level, const GpuOutcome *outcome) {
    char place[64];
    bool has_expectation = false;
    for (size_t i = 0; i < GPU_BINDINGS; i++) {
        const GpuBinding *binding = &test->bindings[i];
        cr_assert(binding->data.size == 0 || binding->expect.size <= binding->data.size,
                  "binding %zu expects more values than it holds", i);
        snprintf(place, sizeof place, "at %s, binding %zu", level, i);
        compare_values(test, place, binding->expect, outcome->contents[i]);
        has_expectation |= binding->expect.size > 0;
    }
    for (const Probe *probe = test->probes; probe != test->probes + COUNT_OF(test->probes); probe++) {
        snprintf(place, sizeof place, "at %s, pixel (%u, %u)", level, probe->x, probe->y);
        compare_values(test, place, probe->colour, outcome->pixels[probe->y][probe->x]);
        has_expectation |= probe->colour.size > 0;
    }
    cr_assert(has_expectation, "the test expects no value");
}

static hlslc_result *compile_stage(const RunTest *test, GpuStage stage, const char *entry_point, const char *level) {
    if (stage == GPU_COMPUTE)
        return must_compile_with(test->flags, level, test->source);
    char flags[128];
    snprintf(flags, sizeof flags, "-T %s -E %s %s", profiles[stage], entry_point, level);
    if (stage == GPU_VERTEX && test->vertex == NULL)
        return must_compile(flags, covering_triangle);
    return must_compile_with(test->flags, flags, test->source);
}

static void run_stages(const RunTest *test, const char *const entry_points[GPU_STAGES]) {
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        GpuWork work = {
            .bindings = test->bindings,
            .push_constants = test->push_constants,
            .specialization = test->specialization,
            .vertices = test->vertices,
            .vertex_count = test->vertex_count == 0 ? 3 : test->vertex_count,
        };
        memcpy(work.groups, test->groups, sizeof work.groups);
        hlslc_result *results[GPU_STAGES] = {0};
        for (GpuStage stage = 0; stage < GPU_STAGES; stage++) {
            GpuShader *shader = &work.shaders[stage];
            shader->entry_point = entry_points[stage];
            if (shader->entry_point != NULL) {
                results[stage] = compile_stage(test, stage, shader->entry_point, levels[i]);
                shader->words = hlslc_result_spirv(results[stage], &shader->word_count);
            }
        }
        GpuOutcome outcome = gpu_run(&work);
        compare_outcome(test, levels[i], &outcome);
        gpu_free_outcome(&outcome);
        for (GpuStage stage = 0; stage < GPU_STAGES; stage++)
            hlslc_result_free(results[stage]);
    }
}

void run_compute_test(const RunTest *test) {
    run_stages(test, (const char *const[GPU_STAGES]){[GPU_COMPUTE] = "main"});
}

void run_render_test(const RunTest *test) {
    const char *const entry_points[GPU_STAGES] = {
        [GPU_VERTEX] = test->vertex ? test->vertex : "main",
        [GPU_HULL] = test->hull,
        [GPU_DOMAIN] = test->domain,
        [GPU_GEOMETRY] = test->geometry,
        [GPU_PIXEL] = test->pixel ? test->pixel : "main",
    };
    run_stages(test, entry_points);
}

void expect_body(const char *declarations, const char *body, Values input, Values output) {
    Arena arena = {0};
    const char *source =
        arena_format(&arena,
                     "[[vk::binding(0)]] RWStructuredBuffer<%s> output; "
                     "[[vk::binding(1)]] StructuredBuffer<%s> input; %s\n"
                     "[numthreads(1, 1, 1)] void main() { %s\n}\n",
                     value_kinds[output.kind].hlsl_name, value_kinds[input.kind].hlsl_name, declarations, body);
    expect_compute(source, .bindings = {{.expect = output}, {.data = input}});
    arena_release(&arena);
}
