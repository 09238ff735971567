// Arenas, lists, maps, texts and names.
#include <criterion/criterion.h>
#include <setjmp.h>

#include "base/list.h"
#include "base/map.h"
#include "base/names.h"
#include "base/suggestion.h"
#include "base/text.h"

static Arena arena;

static void release_arena(void) {
    arena_release(&arena);
}

TestSuite(containers, .fini = release_arena);

Test(containers, arena_memory_is_zeroed_and_aligned_even_after_a_reset) {
    static const size_t sizes[] = {1, 7, 100, 5000, 16384, 16385, 65536, 300000, 3};
    for (int round = 0; round < 3; round++) {
        for (size_t index = 0; index < 10 * COUNT_OF(sizes); index++) {
            size_t size = sizes[(index + (size_t)round) % COUNT_OF(sizes)];
            char *memory = arena_allocate(&arena, size);
            cr_assert((uintptr_t)memory % 8 == 0);
            cr_assert(memory[0] == 0 && memcmp(memory, memory + 1, size - 1) == 0);
            memset(memory, 0xFF, size);
        }
        arena_reset(&arena);
    }
}

// No request of that size would take one again, so a batch would gather them job after job.
Test(containers, a_reset_keeps_no_large_block_even_of_the_size_of_a_chunk) {
    arena_allocate(&arena, 65536);
    arena_reset(&arena);
    cr_expect_null(arena.spare_chunks);
}

Test(containers, an_image_brings_back_every_block_at_its_address) {
    static const size_t sizes[] = {8, 5000, 16384, 16392, 300000, 24};
    enum { COUNT = 10 * COUNT_OF(sizes), IMAGE_COUNT = 2 };
    char *blocks[IMAGE_COUNT][COUNT];
    ArenaImage images[IMAGE_COUNT];
    for (int image = 0; image < IMAGE_COUNT; image++) {
        arena_reset(&arena);
        for (size_t index = 0; index < COUNT; index++) {
            size_t size = sizes[(index + (size_t)image) % COUNT_OF(sizes)];
            blocks[image][index] = memset(arena_allocate(&arena, size), (int)index + 1, size);
        }
        cr_assert(arena_save(&arena, &images[image]));
    }
    for (int turn = 0; turn < 2 * IMAGE_COUNT; turn++) {
        int image = turn % IMAGE_COUNT;
        if (turn >= IMAGE_COUNT) {
            arena_reset(&arena);
            arena_trim(&arena);
        }
        arena_restore(&arena, &images[image]);
        for (size_t index = 0; index < COUNT; index++) {
            size_t size = sizes[(index + (size_t)image) % COUNT_OF(sizes)];
            char *fresh = arena_allocate(&arena, size), *block = blocks[image][index];
            cr_assert(fresh[0] == 0 && memcmp(fresh, fresh + 1, size - 1) == 0);
            memset(fresh, 0xFF, size);
            cr_assert(block[0] == (char)(index + 1) && memcmp(block, block + 1, size - 1) == 0);
            memset(block, 0xFF, size);
        }
    }
    for (int image = 0; image < IMAGE_COUNT; image++)
        arena_release_image(&images[image]);
}

static void jump_out(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

Test(containers, an_impossible_request_reaches_the_exhaustion_handler) {
    jmp_buf escape;
    arena.on_exhausted = jump_out;
    arena.owner = &escape;
    if (setjmp(escape) == 0) {
        arena_allocate(&arena, SIZE_MAX / 2);
        cr_assert_fail("the allocation returned");
    }
    cr_expect_str_eq(arena_format(&arena, "%s %d", "still", 1), "still 1");
}

Test(containers, a_list_keeps_its_items_as_it_grows) {
    LIST(uint32_t) squares = {0};
    for (uint32_t index = 0; index < 10000; index++)
        LIST_PUSH(&arena, squares, index * index);
    uint32_t index = 0;
    FOR_EACH(square, squares) {
        cr_assert(*square == index * index);
        index++;
    }
    cr_expect(index == 10000);
}

Test(containers, a_map_finds_keys_that_differ_only_in_high_bits) {
    static char values[2000];
    Map map = {0};
    cr_expect_null(map_find(&map, 1));
    for (uint64_t index = 1; index < sizeof values; index++)
        *map_slot(&map, &arena, index << 44) = &values[index];
    for (uint64_t index = 1; index < sizeof values; index++)
        cr_assert(map_find(&map, index << 44) == &values[index]);
    cr_expect_null(map_find(&map, 5));
}

Test(containers, formatted_text_may_be_of_any_length) {
    Text text = {.arena = &arena};
    cr_expect_str_eq(text_string(&text), "");
    text_format(&text, "%1000d", 7);
    text_append(&text, "!");
    cr_expect(text.length == 1001);
    cr_expect_str_eq(text_string(&text) + 998, " 7!");
    cr_expect_str_eq(arena_format(&arena, "%1000d!", 7), text_string(&text));
}

Test(containers, equal_spellings_are_one_name_with_a_dense_id) {
    NameTable table = {0};
    for (int round = 0; round < 2; round++) {
        for (uint32_t index = 1; index <= 5000; index++) {
            const char *text = arena_format(&arena, "%.*s%u", (int)(index % 20), "a_rather_long_prefix", index);
            const Name *name = names_intern(&table, &arena, text, strlen(text));
            cr_assert(name->id == index && name_is(name, text) && names_find(&table, text, strlen(text)) == name);
        }
    }
    cr_expect_null(names_find(&table, "absent", 6));
}

static const char *suggest(const char *wanted) {
    static const char *const candidates[] = {"position", "positions", "normal", "uv", "saturate"};
    Suggestion suggestion = {.wanted = wanted};
    for (size_t index = 0; index < COUNT_OF(candidates); index++)
        suggestion_consider(&suggestion, candidates[index]);
    return suggestion.best != NULL ? suggestion.best : "";
}

Test(containers, only_a_close_name_is_suggested) {
    cr_expect_str_eq(suggest("positon"), "position");
    cr_expect_str_eq(suggest("nromal"), "normal");
    cr_expect_str_eq(suggest("UV"), "uv");
    cr_expect_str_eq(suggest("st"), "");
    cr_expect_str_eq(suggest("tangent"), "");
}

Test(containers, a_map_takes_zero_as_a_key_and_keeps_it_as_it_grows) {
    Map map = {0};
    cr_expect_null(map_find(&map, 0));
    for (uint64_t key = 0; key < 1000; key++)
        *map_slot(&map, &arena, key) = key == 0 ? (void *)&map : &arena;
    cr_expect_eq(map_find(&map, 0), &map);
    cr_expect_eq(map_find(&map, 999), &arena);
}
