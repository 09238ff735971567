// The reader and the writer, through their functions.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "pack/reader/format.h"
#include "pack/reader/grammar.h"
#include "pack/reader/hlslc_pack.h"
#include "pack/writer/writer.h"
#include "tests/pack/property.h"
#include "tests/support/compile.h"

enum { LARGEST_MODULE = 1 << 14, TWIN_COUNT = 6 };

static const char source[] =
    "struct Light { float3 place; float reach; float4 colour; };\n"
    "StructuredBuffer<Light> lights; Texture2D albedo; SamplerState linearly; uint count;\n"
    "float fade(float distance, float reach) { return saturate(1 - distance / reach) * 0.37; }\n"
    "float4 main(float3 place : PLACE, float2 uv : UV) : SV_Target {\n"
    "    float4 sum = AMBIENT;\n"
    "    for (uint i = 0; i < count; i++) {\n"
    "        if (lights[i].reach > 0) sum += lights[i].colour * fade(distance(place, lights[i].place), "
    "lights[i].reach);\n"
    "    }\n"
    "    return sum * albedo.Sample(linearly, uv);\n"
    "}\n";

typedef struct Twins {
    uint32_t words[TWIN_COUNT][LARGEST_MODULE / 4];
    char names[TWIN_COUNT][32];
    PackInput inputs[TWIN_COUNT];
} Twins;

// Permutations that differ in one constant.
static const PackInput *make_twins(const char *level) {
    static Twins twins;
    for (int index = 0; index < TWIN_COUNT; index++) {
        char flags[64];
        (void)snprintf(flags, sizeof flags, "-T ps_6_0 %s -DAMBIENT=0.%d1", level, index);
        (void)snprintf(twins.names[index], sizeof twins.names[index], "lit/%d.spv", index);
        hlslc_result *result = must_compile(flags, source);
        size_t count = 0;
        const uint32_t *words = hlslc_result_spirv(result, &count);
        cr_assert(4 * count <= LARGEST_MODULE);
        twins.inputs[index] = (PackInput){twins.names[index], memcpy(twins.words[index], words, 4 * count), 4 * count};
        hlslc_result_free(result);
    }
    return twins.inputs;
}

static WrittenPack must_write(const PackInput *inputs, size_t count, hlslc_pack *pack) {
    WrittenPack written = write_pack(inputs, count, NULL);
    cr_assert(written.problem == NULL, "%s", written.problem);
    cr_assert_eq(hlslc_pack_open(pack, written.bytes, written.size), HLSLC_PACK_OK);
    return written;
}

// HLSLC_PACK_OK only for the right bytes.
static hlslc_pack_status read_back(const hlslc_pack *pack, const PackInput *input) {
    hlslc_pack_entry entry;
    hlslc_pack_status status = hlslc_pack_find(pack, input->name, &entry);
    if (status != HLSLC_PACK_OK)
        return status;
    uint8_t *bytes = malloc(entry.size + 1);
    status = hlslc_pack_read(pack, &entry, bytes, NULL);
    cr_assert(status != HLSLC_PACK_OK || (entry.size == input->size && memcmp(bytes, input->bytes, entry.size) == 0));
    free(bytes);
    return status;
}

// Returns the size of its record.
static size_t expect_round_trip(const void *bytes, size_t size) {
    PackInput input = {"one", bytes, size};
    hlslc_pack pack;
    hlslc_pack_entry entry;
    WrittenPack written = must_write(&input, 1, &pack);
    cr_expect_eq(read_back(&pack, &input), HLSLC_PACK_OK);
    cr_assert_eq(hlslc_pack_entry_at(&pack, 0, &entry), HLSLC_PACK_OK);
    cr_expect(entry.scratch_size <= HLSLC_PACK_MOST_SCRATCH);
    free(written.bytes);
    return entry.stored_size;
}

Test(library, a_module_shrinks_and_its_near_twins_cost_little) {
    const PackInput *inputs = make_twins("-Os");
    hlslc_pack pack;
    WrittenPack written = must_write(inputs, TWIN_COUNT, &pack);
    for (uint32_t index = 0; index < TWIN_COUNT; index++) {
        hlslc_pack_entry entry;
        cr_expect_eq(read_back(&pack, &inputs[index]), HLSLC_PACK_OK);
        cr_assert_eq(hlslc_pack_entry_at(&pack, index, &entry), HLSLC_PACK_OK);
        cr_expect_str_eq(entry.name, inputs[index].name);
        cr_expect(entry.stored_size < (entry.record == 0 ? entry.size / 8 : 32), "%zu bytes", entry.stored_size);
    }
    free(written.bytes);
}

Test(library, the_order_of_the_inputs_does_not_matter) {
    PackInput reversed[TWIN_COUNT];
    const PackInput *inputs = make_twins("-O3");
    for (int index = 0; index < TWIN_COUNT; index++)
        reversed[index] = inputs[TWIN_COUNT - 1 - index];
    hlslc_pack pack;
    WrittenPack first = must_write(inputs, TWIN_COUNT, &pack), second = must_write(reversed, TWIN_COUNT, &pack);
    cr_expect(first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0);
    free(first.bytes);
    free(second.bytes);
}

Test(library, every_name_among_many_is_found_and_no_other) {
    enum { COUNT = 200 };
    static char names[COUNT][32];
    PackInput inputs[COUNT];
    for (int index = 0; index < COUNT; index++) {
        (void)snprintf(names[index], sizeof names[index], "%s%d.spv", index % 3 == 0 ? "aa/" : "a", index * 7);
        inputs[index] = (PackInput){names[index], (const uint8_t *)names[index / 2], 6};
    }
    hlslc_pack pack;
    hlslc_pack_entry entry;
    WrittenPack written = must_write(inputs, COUNT, &pack);
    for (int index = 0; index < COUNT; index++)
        cr_expect_eq(read_back(&pack, &inputs[index]), HLSLC_PACK_OK);
    cr_expect(pack.record_count <= COUNT / 2);
    static const char *const absent[] = {"", "0", "a7", "a7.spvx", "A7.spv", "zz"};
    for (size_t index = 0; index < COUNT_OF(absent); index++)
        cr_expect_eq(hlslc_pack_find(&pack, absent[index], &entry), HLSLC_PACK_NOT_FOUND);
    cr_expect_eq(hlslc_pack_entry_at(&pack, COUNT, &entry), HLSLC_PACK_NOT_FOUND);
    free(written.bytes);
}

Test(library, what_the_grammar_lacks_comes_back_and_spoils_little) {
    const PackInput *module = make_twins("-Os");
    static const uint32_t oddities[][4] = {
        {3 << 16 | 60000, 7, UINT32_MAX, 1 << 16},               // an unknown opcode, and OpNop
        {4 << 16 | OP_LABEL, 1, 2, 3},                           // too many operands
        {4 << 16 | OP_NAME, 1, 0x00414141, 1},                   // out of its section
        {2 << 16 | OP_LABEL, 1, 2 << 16 | OP_LABEL, UINT32_MAX}, // an id that is defined again, and one past the bound
    };
    size_t plain_size = expect_round_trip(module->bytes, module->size);
    for (size_t index = 0; index < COUNT_OF(oddities); index++) {
        uint8_t bytes[LARGEST_MODULE + sizeof *oddities];
        memcpy(bytes, module->bytes, module->size);
        memcpy(bytes + module->size, oddities[index], sizeof *oddities);
        cr_expect(expect_round_trip(bytes, module->size + sizeof *oddities) < 2 * plain_size);
    }
    for (size_t size = 0; size < 40; size++)
        expect_round_trip(module->bytes, size);
}

Test(library, every_kind_of_float_comes_back) {
    uint32_t words[8 + 4 * 2000] = {SPIRV_MAGIC, 0x10000, 0, 2002, 0, 3 << 16 | OP_TYPE_FLOAT, 1, 32};
    for (uint32_t index = 0; index < 2000; index++) {
        float decimal = (float)(index * 523) / (index % 3 == 0 ? 1e3F : index % 3 == 1 ? -1e10F : 1);
        uint32_t bits = index < 1024 ? (index / 2 << 23) - index % 2 : mix(0, index);
        if (index >= 1500)
            memcpy(&bits, &decimal, sizeof bits);
        memcpy(words + 8 + 4 * index, (uint32_t[]){4 << 16 | OP_CONSTANT, 1, index + 2, bits}, 4 * sizeof *words);
    }
    expect_round_trip(words, sizeof words);
}

// Those with more ids are plain bytes, and more of those than the history holds go round in it.
Test(library, the_largest_modules_stay_within_the_memory) {
    static const uint32_t counts[] = {MOST_CHAIN_IDS, MOST_CHAIN_IDS + 1};
    uint32_t *words = calloc(MOST_CHAIN_WORDS + 1000, sizeof *words);
    memcpy(words, (uint32_t[]){SPIRV_MAGIC, 0x10000, 0, 70000, 0}, SPIRV_HEADER_WORDS * sizeof *words);
    for (uint32_t index = 0; index <= MOST_CHAIN_IDS; index++)
        memcpy(words + SPIRV_HEADER_WORDS + 2 * index, (uint32_t[]){2 << 16 | OP_LABEL, index + 1}, 2 * sizeof *words);
    size_t as_module = expect_round_trip(words, (SPIRV_HEADER_WORDS + 2 * counts[0]) * sizeof *words);
    cr_expect(as_module < expect_round_trip(words, (SPIRV_HEADER_WORDS + 2 * counts[1]) * sizeof *words));
    expect_round_trip(words, (MOST_CHAIN_WORDS + 1000) * sizeof *words);
    free(words);
}

Test(library, every_changed_byte_and_every_cut_is_noticed) {
    const PackInput *inputs = make_twins("-Os");
    hlslc_pack pack;
    WrittenPack written = must_write(inputs, 2, &pack);
    for (size_t at = 0; at < written.size; at++) {
        cr_expect_eq(hlslc_pack_open(&pack, written.bytes, at),
                     at < AT_VERSION ? HLSLC_PACK_NOT_A_PACK : HLSLC_PACK_TRUNCATED);
        written.bytes[at] ^= 1 << at % 8;
        if (hlslc_pack_open(&pack, written.bytes, written.size) == HLSLC_PACK_OK) {
            cr_expect_eq(hlslc_pack_check(&pack), HLSLC_PACK_DAMAGED);
            cr_expect(read_back(&pack, &inputs[0]) != HLSLC_PACK_OK || read_back(&pack, &inputs[1]) != HLSLC_PACK_OK);
        }
        written.bytes[at] ^= 1 << at % 8;
    }
    written.bytes[AT_VERSION] = 2;
    cr_expect_eq(hlslc_pack_open(&pack, written.bytes, written.size), HLSLC_PACK_UNKNOWN_VERSION);
    free(written.bytes);
}

// Else a small pack could have thousands of tiny entries that each take as long as a huge one.
Test(library, a_tiny_entry_cannot_have_a_large_chain) {
    PackInput inputs[] = {{"a", (const uint8_t *)source, 200}, {"b", (const uint8_t *)source + 200, 201}};
    hlslc_pack pack;
    hlslc_pack_entry entry;
    WrittenPack written = must_write(inputs, 2, &pack);
    uint8_t *fields = written.bytes + load_word(written.bytes + PACK_HEADER_SIZE) + 4;
    for (uint8_t size = 4; size <= 8; size += 4) {
        memcpy(fields, (uint8_t[]){size, 1, 0}, 3);
        cr_expect_eq(hlslc_pack_find(&pack, "b", &entry), size == 4 ? HLSLC_PACK_DAMAGED : HLSLC_PACK_OK);
    }
    free(written.bytes);
}

Test(library, a_tiny_module_cannot_claim_a_long_stream_or_many_ids) {
    static const struct {
        uint8_t fields[6]; // the size, the parent, one more than the count of unknown instructions, and the ids
        hlslc_pack_status status;
    } cases[] = {
        {{28, 0, 3, 4}, HLSLC_PACK_OK},
        {{28, 0, 4, 0}, HLSLC_PACK_DAMAGED},
        {{28, 0, 0xFF, 0xFF, 0x1E, 0}, HLSLC_PACK_DAMAGED},
        {{28, 0, 3, 5}, HLSLC_PACK_DAMAGED},
    };
    hlslc_pack pack;
    hlslc_pack_entry entry;
    WrittenPack written = must_write(&(PackInput){"a", (const uint8_t *)source, 200}, 1, &pack);
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        memcpy(written.bytes + pack.index_size + 4, cases[index].fields, sizeof cases[index].fields);
        cr_expect_eq(hlslc_pack_find(&pack, "a", &entry), cases[index].status, "case %zu", index);
    }
    free(written.bytes);
    expect_round_trip((uint32_t[]){SPIRV_MAGIC, 0x10000, 0, 1, 0, 1 << 16 | 60000, 1 << 16 | 60001}, 28);
}

Test(library, unsafe_names_are_neither_written_nor_read) {
    static const char *const names[] = {"../abc", "a/../b",  "/a/bcd", "a\\bcde", "c:/abc", "a//bcd", "./abcd",
                                        "abcde/", "a\nbcde", "abcde.", "abcd /",  "a/NuL.", "Com1.x", "aux .x"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        PackInput input = {names[index], (const uint8_t *)"", 0};
        cr_expect(write_pack(&input, 1, NULL).problem != NULL, "%s", names[index]);
        input.name = "com12x";
        hlslc_pack pack;
        hlslc_pack_entry entry;
        WrittenPack written = must_write(&input, 1, &pack);
        memcpy(written.bytes + pack.index_size - strlen(input.name), names[index], strlen(input.name));
        seal_pack(written.bytes, written.size);
        cr_assert_eq(hlslc_pack_open(&pack, written.bytes, written.size), HLSLC_PACK_OK);
        cr_expect_eq(hlslc_pack_entry_at(&pack, 0, &entry), HLSLC_PACK_UNSAFE_NAME, "%s", names[index]);
        free(written.bytes);
    }
}

static void *read_all(void *pack) {
    hlslc_pack_entry entry;
    uintptr_t sum = 0;
    for (uint32_t index = 0; hlslc_pack_entry_at(pack, index, &entry) == HLSLC_PACK_OK; index++) {
        uint8_t bytes[LARGEST_MODULE];
        sum += hlslc_pack_read(pack, &entry, bytes, NULL) == HLSLC_PACK_OK ? spvpack_checksum(bytes, entry.size) : 0;
    }
    return (void *)sum;
}

Test(library, threads_share_a_pack) {
    const PackInput *inputs = make_twins("-O3");
    uintptr_t expected = 0;
    for (int index = 0; index < TWIN_COUNT; index++)
        expected += spvpack_checksum(inputs[index].bytes, inputs[index].size);
    hlslc_pack pack;
    WrittenPack written = must_write(inputs, TWIN_COUNT, &pack);
    pthread_t threads[4];
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        cr_assert_eq(pthread_create(&threads[index], NULL, read_all, &pack), 0);
    for (size_t index = 0; index < COUNT_OF(threads); index++) {
        void *sum = NULL;
        cr_expect(pthread_join(threads[index], &sum) == 0 && (uintptr_t)sum == expected);
    }
    free(written.bytes);
}

// For tests/fuzz/run, which names the folder.
static void keep_seed(const uint8_t *bytes, size_t size) {
    if (getenv("HLSLC_SEED_FOLDER") == NULL)
        return;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/pack-corpus/%08x", getenv("HLSLC_SEED_FOLDER"),
                   spvpack_checksum(bytes, size));
    FILE *file = fopen(path, "wb");
    cr_assert(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

static void expect_mutants_hold(const uint8_t *bytes, size_t size, uint32_t count) {
    keep_seed(bytes, size);
    uint8_t *mutant = malloc(size);
    for (uint32_t seed = 0; seed < count; seed++) {
        memcpy(mutant, bytes, size);
        mutant[mix(seed, 0) % size] ^= 1 << mix(seed, 1) % 8;
        cr_assert(pack_holds(mutant, size), "seed %u", seed);
    }
    free(mutant);
}

Test(library, the_fuzzers_property_holds_for_seeded_mutations) {
    static const char *const levels[] = {"-Os", "-O3", "-O0 -Zi"};
    for (size_t index = 0; index < COUNT_OF(levels); index++) {
        const PackInput *twins = make_twins(levels[index]);
        PackInput inputs[] = {twins[0], twins[1], {"text", (const uint8_t *)source, 200}};
        hlslc_pack pack;
        WrittenPack written = must_write(inputs, COUNT_OF(inputs), &pack);
        expect_mutants_hold(written.bytes, written.size, 150);
        expect_mutants_hold(twins->bytes, twins->size, 30);
        free(written.bytes);
    }
}
