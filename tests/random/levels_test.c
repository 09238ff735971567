// The programs of grammar.h must compute at each level what they do at -O0, on the interpreter.
#include <math.h>
#include <string.h>

#include "tests/random/grammar.h"
#include "tests/random/interpreter/interpreter.h"
#include "tests/random/trials.h"

enum { ELEMENT_COUNT = 4, TEXEL_COUNT = 8, INPUT_WORDS = 56, PADDED_WORD = 16, WHOLE_WORD = 24, PART_WORD = 40 };

typedef struct Subject {
    Arena *arena;
    Derivation derivation;
    const char *flags; // those that bear on what it computes
    bool is_exact;     // in all of its floats
    uint64_t data_seed;
    const char *reference_source; // that `reference` is a run of
    Run reference;
} Subject;

// ---- Data

static float random_mantissa(uint64_t *random) {
    float size = 1 + (float)random_below(random, 1 << 23) * 0x1p-23f;
    return random_below(random, 3) == 0 ? -size : size;
}

// Each lane has numbers of another kind.
static float random_real(uint64_t *random, uint32_t lane, bool is_half) {
    static const float whole[] = {1, 1, 2, 3, -1, 41, 82, 255}, special[] = {0, 0, -0.0f, INFINITY, -INFINITY, NAN};
    int largest = is_half ? 15 : 127, drawn = (int)random_below(random, 1 << 10);
    bool is_extreme = random_below(random, 3) == 0;
    float mantissa = random_mantissa(random), plain = ldexpf(mantissa, drawn % 5 - 2);
    switch (lane) {
    case 2: return whole[drawn % COUNT_OF(whole)];
    case 3: return ldexpf(mantissa, is_half ? drawn % 21 - 10 : drawn % 49 - 24);
    case 4: return is_extreme ? plain : ldexpf(mantissa, largest - drawn % 3);
    case 5: return is_extreme ? ldexpf(mantissa, drawn % 8 - 4 - largest) : plain;
    case 6: return is_extreme ? special[drawn % COUNT_OF(special)] : plain;
    case 7: return special[drawn % COUNT_OF(special) / (is_extreme ? 1 : 2)];
    default: return plain;
    }
}

static bool is_unused_input(uint32_t word) {
    bool is_last_lane = word % 4 == 3;
    return word >= PART_WORD ? is_last_lane || word >= INPUT_WORDS - 4
                             : is_last_lane && word >= PADDED_WORD && word < WHOLE_WORD;
}

static Lane *add_resource(const Subject *subject, Run *run, uint32_t binding, uint32_t words, uint32_t elements) {
    run->resources[binding] = (Resource){ARENA_ARRAY(subject->arena, Lane, words * elements), words, elements, false};
    return run->resources[binding].words;
}

static void add_reals(const Subject *subject, Run *run, uint64_t *random) {
    add_resource(subject, run, REALS_BINDING, WAVE_SIZE * SLOT_COUNT * 4, 1);
    add_resource(subject, run, EXACT_BINDING, WAVE_SIZE * SLOT_COUNT * 4, 1);
    add_resource(subject, run, POSITIONS, WAVE_SIZE * 4, 1);
    Lane *inputs = add_resource(subject, run, INPUTS_BINDING, WAVE_SIZE * INPUT_WORDS, 1);
    for (uint32_t i = 0; i < WAVE_SIZE * INPUT_WORDS; i++) {
        float real = random_real(random, i / INPUT_WORDS, subject->derivation.features & HALVES);
        inputs[i] = lane_of(bits_of(is_unused_input(i % INPUT_WORDS) ? NAN : real));
        inputs[i].marks = FROM_INPUT;
    }
}

static void add_descriptors(const Subject *subject, Run *run, uint64_t *random) {
    add_resource(subject, run, TALLIES_BINDING, WAVE_SIZE, ELEMENT_COUNT);
    for (uint32_t binding = TEXTURES_BINDING; binding <= FIXED_BUFFERS_BINDING; binding++) {
        Lane *words = add_resource(subject, run, binding, TEXEL_COUNT, ELEMENT_COUNT);
        for (uint32_t i = 0; i < TEXEL_COUNT * ELEMENT_COUNT; i++) {
            uint32_t value = random_below(random, 1000);
            words[i] = lane_of(binding < BUFFERS_BINDING ? bits_of((float)value) : value);
        }
    }
    Lane *pushed = add_resource(subject, run, PUSH_CONSTANTS, ELEMENT_COUNT, 1);
    for (uint32_t i = 0; i < ELEMENT_COUNT; i++)
        pushed[i] = lane_of(random_below(random, 1000));
    run->resources[FIXED_TEXTURES_BINDING].needs_constant_indices = true;
    run->resources[FIXED_BUFFERS_BINDING].needs_constant_indices = true;
    run->resources[PUSH_CONSTANTS].needs_constant_indices = !(subject->derivation.features & VARYING_PUSH_INDICES);
}

static void add_gates(const Subject *subject, Run *run) {
    for (uint32_t binding = FIRST_GATE_BINDING; binding < FIRST_GATE_BINDING + GATE_BINDING_COUNT; binding++) {
        Lane *gates = add_resource(subject, run, binding, WAVE_SIZE * 4, 1);
        for (uint32_t i = 0; i < WAVE_SIZE * 4; i++)
            gates[i] = lane_of(CLOSED_GATE);
    }
}

static const char *run_module(const Subject *subject, const hlslc_result *result, Run *run) {
    uint64_t random = subject->data_seed;
    run->thread_count = WAVE_SIZE;
    add_resource(subject, run, SUMS_BINDING, WAVE_SIZE, 1);
    Lane *numbers = add_resource(subject, run, NUMBERS_BINDING, WAVE_SIZE * 4, 1);
    for (uint32_t i = 0; i < WAVE_SIZE * 4; i++)
        numbers[i] = lane_of(random_below(&random, 8));
    Lane *uniforms = add_resource(subject, run, UNIFORMS_BINDING, 6, 1);
    for (uint32_t i = 0; i < 4; i++)
        uniforms[i] = lane_of(random_below(&random, 8));
    uniforms[5] = lane_of(CLOSED_GATE);
    if (subject->derivation.features & REALS)
        add_reals(subject, run, &random);
    if (subject->derivation.features & DESCRIPTORS)
        add_descriptors(subject, run, &random);
    if (subject->derivation.features & WAITS)
        add_gates(subject, run);
    size_t word_count;
    const uint32_t *words = hlslc_result_spirv(result, &word_count);
    return interpret_module(subject->arena, words, word_count, run);
}

// ---- Comparing

typedef enum Strictness { SAME_INTEGER, SAME_REAL, SAME_REAL_ON_ANY_DRIVER } Strictness;

static const struct {
    uint32_t binding;
    const char *name;
    Strictness strictness;
} outputs[] = {
    {SUMS_BINDING, "sums", SAME_INTEGER},
    {TALLIES_BINDING, "tallies", SAME_INTEGER},
    {REALS_BINDING, "reals", SAME_REAL},
    {EXACT_BINDING, "exact", SAME_REAL_ON_ANY_DRIVER},
    {POSITIONS, "the positions", SAME_REAL_ON_ANY_DRIVER},
};

// Vulkan does not say which NaN an operation gives.
static bool same_real(uint32_t left, uint32_t right) {
    return left == right || (isnan(real_of(left)) && isnan(real_of(right)));
}

static bool agrees(Lane expected, Lane found, Strictness strictness) {
    uint32_t excuses = UNSPECIFIED | (strictness == SAME_REAL_ON_ANY_DRIVER ? 0 : MAY_VANISH | MAY_DIFFER);
    if (expected.marks & excuses)
        return true;
    if (found.marks & (UNDEFINED | UNSPECIFIED))
        return false;
    if (strictness == SAME_INTEGER)
        return expected.bits == found.bits;
    if (strictness == SAME_REAL_ON_ANY_DRIVER)
        return same_real(expected.bits, found.bits) && same_real(expected.rough_bits, found.rough_bits);
    return same_real(expected.bits, found.bits) || (expected.marks & EITHER_ZERO && real_of(found.bits) == 0);
}

static const char *compare_output(const Subject *subject, const Run *run, uint32_t row) {
    const Resource *expected = &subject->reference.resources[outputs[row].binding];
    Strictness strictness = outputs[row].strictness;
    if (strictness == SAME_REAL && subject->is_exact)
        strictness = SAME_REAL_ON_ANY_DRIVER;
    for (uint32_t i = 0; i < expected->word_count * expected->element_count; i++) {
        uint32_t share = expected->word_count / WAVE_SIZE, lane = i % expected->word_count / share;
        Lane wanted = expected->words[i], found = run->resources[outputs[row].binding].words[i];
        if (subject->reference.astray >> lane & 1 || agrees(wanted, found, strictness))
            continue;
        return arena_format(subject->arena,
                            "word %u of lane %u in %s is %#x (%.9g, roughly %#x, marks %#x), and at -O0 %#x (%.9g, "
                            "roughly %#x)",
                            i % share, lane, outputs[row].name, found.bits, real_of(found.bits), found.rough_bits,
                            found.marks, wanted.bits, real_of(wanted.bits), wanted.rough_bits);
    }
    return NULL;
}

static const char *compare_runs(const Subject *subject, const Run *run) {
    if (run->astray & ~subject->reference.astray)
        return "a value that is up to the driver decides a branch, and does not at -O0";
    if (memcmp(run->gates_passed, subject->reference.gates_passed, sizeof run->gates_passed) != 0)
        return "a lane does not wait as it does at -O0";
    const char *problem = NULL;
    for (uint32_t row = 0; problem == NULL && row < COUNT_OF(outputs); row++)
        problem = compare_output(subject, run, row);
    return problem;
}

static const char *run_reference(Subject *subject, const char *source, const hlslc_result *result) {
    subject->reference_source = source;
    subject->reference = (Run){.checks_constant_indices = true, .marks_freedoms = !subject->is_exact};
    return run_module(subject, result, &subject->reference);
}

static const char *find_difference(Trial trial, const char *source, const hlslc_result *result) {
    Subject *subject = trial.program;
    if (!trial.is_optimized)
        return run_reference(subject, source, result);
    if (subject->reference_source == NULL || strcmp(subject->reference_source, source) != 0) {
        hlslc_result *plain = must_compile_with(subject->flags, "-O0", source);
        const char *problem = run_reference(subject, source, plain);
        hlslc_result_free(plain);
        if (problem != NULL)
            return problem;
    }
    // The levels promise constant indices. Passes in any order may hide a constant from legalization.
    Run run = {.checks_constant_indices = !trial.has_random_passes};
    const char *problem = run_module(subject, result, &run);
    return problem != NULL ? problem : compare_runs(subject, &run);
}

// ---- Programs

typedef struct Kind {
    uint32_t features;
    const char *flags;
    bool is_exact;
} Kind;

static Subject *new_subject(Arena *arena, uint64_t seed, const Kind *kinds, uint32_t count) {
    uint64_t random = seed * 0x2545F4914F6CDD1Du;
    const Kind *kind = &kinds[seed % count];
    Subject *subject = ARENA_NEW(arena, Subject);
    *subject = (Subject){.arena = arena,
                         .flags = arena_format(arena, "-T cs_6_2 -fspv-target-env=vulkan1.%u %s",
                                               1 + random_below(&random, 3), kind->flags),
                         .is_exact = kind->is_exact,
                         .data_seed = ~random};
    subject->derivation = derive_program(arena, kind->features, random);
    return subject;
}

static const char *print(const void *subject) {
    return print_derivation(&((const Subject *)subject)->derivation);
}

static const char *choose_flags(const void *program, uint64_t *random) {
    static const char *const extras[] = {"", "", "", "", "", "--inline=always", "--keep-members", "-Zi"};
    const Subject *subject = program;
    return arena_format(subject->arena, "%s %s", subject->flags, extras[random_below(random, COUNT_OF(extras))]);
}

static Drops list_drops(void *program) {
    Subject *subject = program;
    Drops drops = {0};
    FOR_EACH(span, subject->derivation.spans) {
        if (span->replacement != NULL)
            LIST_PUSH(subject->arena, drops, &span->is_dropped);
    }
    return drops;
}

// The seeds take the kinds in turn.
#define TEST_KINDS(name, kinds) \
    static void *generate_##name(Arena *arena, uint64_t seed) { \
        return new_subject(arena, seed, kinds, COUNT_OF(kinds)); \
    } \
    Test(levels, name) { \
        expect_right_modules(&(Family){generate_##name, print, choose_flags, list_drops, find_difference}); \
    }

// Floats are kept apart from resources: to legalize those, -O0 itself folds constants.
static const Kind float_kinds[] = {
    {REALS, "", false},
    {REALS, "", false},
    {REALS | PRECISE, "", false},
    {REALS | HALVES, "-enable-16bit-types", false},
    {REALS | HALVES | PRECISE, "-enable-16bit-types", false},
    {REALS | VERTEX_SHADER, "-T vs_6_2", false},
    {REALS, "-Gis", true},
    {REALS, "-denorm preserve", true},
    {REALS | FLOAT_CONTROLS, "-fspv-target-env=vulkan1.2", true},
};
TEST_KINDS(floats, float_kinds)

static const Kind wave_kinds[] = {
    {INTEGERS | WAVES, "", false},
};
TEST_KINDS(waves, wave_kinds)

static const Kind wait_kinds[] = {
    {INTEGERS | WAITS, "", false},
    {INTEGERS | WAITS | WAVES, "", false},
    {INTEGERS | WAITS, "-fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model", false},
};
TEST_KINDS(waits, wait_kinds)

static const Kind descriptor_kinds[] = {
    {INTEGERS | DESCRIPTORS, "", false},
    {INTEGERS | DESCRIPTORS | VARYING_PUSH_INDICES, "", false},
    {INTEGERS | DESCRIPTORS | WAVES, "", false},
};
TEST_KINDS(descriptors, descriptor_kinds)
