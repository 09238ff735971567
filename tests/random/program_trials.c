#include "tests/random/program_trials.h"

void *generate_subject(Arena *arena, uint64_t seed) {
    return generate_program(arena, seed);
}

const char *print_subject(const void *program) {
    return print_program(program);
}

// Outer statements come first, and take what they hold with them.
Drops list_drops_of_subject(void *subject) {
    const RandomProgram *program = subject;
    Drops drops = {0};
    FOR_EACH(step, program->steps)
        LIST_PUSH(program->arena, drops, &(*step)->is_removed);
    for (uint32_t i = program->terms.count; i-- > 0;)
        LIST_PUSH(program->arena, drops, &program->terms.items[i]->is_zeroed);
    return drops;
}

const char *choose_target_flags(const RandomProgram *program, uint64_t *random) {
    static const char *const packings[] = {"", "-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout"};
    return arena_format(program->arena, "-fspv-target-env=vulkan1.%u %s", random_below(random, 4),
                        packings[program->packing]);
}

void pack_buffers(const RandomProgram *program, Outcome state, Words buffers[BINDING_COUNT]) {
    buffers[0] = (Words){arena_copy(program->arena, &state.checksum, sizeof state.checksum), 1, 1};
    for (uint32_t binding = 1; binding < BINDING_COUNT; binding++)
        buffers[binding] = pack_buffer(program, program->buffers[binding], state.memory);
}

Run run_for(const RandomProgram *program, const Words *buffers) {
    Run run = {.first_thread = program->thread, .thread_count = 1};
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++) {
        Words words = buffers[binding];
        run.resources[binding] = (Resource){ARENA_ARRAY(program->arena, Lane, words.count), .word_count = words.count};
        for (uint32_t i = 0; i < words.count; i++)
            run.resources[binding].words[i] = lane_of(words.items[i]);
    }
    return run;
}
