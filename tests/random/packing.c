// Buffer layouts, worked out from their rules and not by the compiler. Everything is counted in 32-bit words.
#include <string.h>

#include "tests/random/program.h"

typedef struct Rules {
    bool aligns_vectors;  // to 2 or 4 words, wherever they stand
    bool aligns_elements; // the same for the elements of arrays and matrices
    bool avoids_straddling;
    bool aligns_to_rows; // arrays, matrices and structs to 4 words
    bool pads_ends;
} Rules;

// By packing: for storage buffers, then for uniform buffers.
static const Rules all_rules[PACKING_COUNT][2] = {
    [PACKING_DEFAULT] = {{false, true, true, false, true}, {false, true, true, true, true}},
    [PACKING_GL] = {{true, true, true, false, true}, {true, true, true, true, true}},
    [PACKING_DX] = {{.pads_ends = true}, {false, false, true, true, false}},
    [PACKING_SCALAR] = {{.pads_ends = true}, {.pads_ends = true}},
};

typedef struct Extent {
    uint32_t size, alignment, stride;
} Extent;

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static Extent vector_extent(uint32_t lanes, bool is_aligned) {
    return (Extent){lanes, !is_aligned ? 1 : lanes == 3 ? 4 : lanes, 1};
}

static Extent repeated(const Rules *rules, Extent element, uint32_t count) {
    uint32_t alignment = rules->aligns_to_rows ? 4 : element.alignment, stride = round_up(element.size, alignment);
    return (Extent){rules->pads_ends ? stride * count : stride * (count - 1) + element.size, alignment, stride};
}

static Extent extent_of(const Rules *rules, const Shape *shape, uint32_t *offsets) {
    const Shape *element = shape->parts[0];
    if (shape->form == FORM_VECTOR)
        return vector_extent(shape->count, rules->aligns_vectors);
    if (shape->form == FORM_MATRIX)
        return shape->is_row_major
                   ? repeated(rules, vector_extent(element->count, rules->aligns_elements), shape->count)
                   : repeated(rules, vector_extent(shape->count, rules->aligns_elements), element->count);
    if (shape->form == FORM_ARRAY)
        return repeated(rules,
                        element->form == FORM_VECTOR ? vector_extent(element->count, rules->aligns_elements)
                                                     : extent_of(rules, element, (uint32_t[4]){0}),
                        shape->count);
    Extent whole = {.alignment = rules->aligns_to_rows ? 4 : 1};
    for (uint32_t i = 0; i < shape->count; i++) {
        const Shape *field = shape->parts[i];
        Extent own = extent_of(rules, field, (uint32_t[4]){0});
        offsets[i] = round_up(whole.size, own.alignment);
        if (field->form == FORM_VECTOR && rules->avoids_straddling && offsets[i] % 4 + own.size > 4)
            offsets[i] = round_up(offsets[i], 4);
        whole.size = offsets[i] + own.size;
        uint32_t alignment =
            field->form == FORM_VECTOR ? vector_extent(field->count, rules->aligns_elements).alignment : own.alignment;
        whole.alignment = alignment > whole.alignment ? alignment : whole.alignment;
    }
    whole.size = rules->pads_ends ? round_up(whole.size, whole.alignment) : whole.size;
    return whole;
}

static uint32_t encode(uint32_t value, Kind kind) {
    float real = (float)(int32_t)value;
    if (kind == KIND_FLOAT)
        memcpy(&value, &real, sizeof value);
    return value;
}

static void pack(const Rules *rules, const Shape *shape, const uint32_t *leaves, uint32_t *words) {
    uint32_t offsets[4] = {0};
    uint32_t stride = extent_of(rules, shape, offsets).stride;
    for (uint32_t i = 0; i < shape->count; i++) {
        if (shape->form == FORM_VECTOR) {
            words[i] = encode(*leaves++, shape->kind);
        } else if (shape->form == FORM_MATRIX) {
            for (uint32_t column = 0; column < shape->parts[0]->count; column++)
                words[shape->is_row_major ? i * stride + column : column * stride + i] = encode(*leaves++, KIND_FLOAT);
        } else {
            pack(rules, part_of(shape, i), leaves, words + (shape->form == FORM_STRUCT ? offsets[i] : i * stride));
            leaves += part_of(shape, i)->leaves;
        }
    }
}

Words pack_buffer(const RandomProgram *program, const Cells *buffer, const uint32_t *memory) {
    const Rules *rules = &all_rules[program->packing][buffer->home == HOME_UNIFORM];
    uint32_t size = round_up(extent_of(rules, buffer->shape, (uint32_t[4]){0}).size, 4);
    Words words = {ARENA_ARRAY(program->arena, uint32_t, size), size, size};
    pack(rules, buffer->shape, memory + buffer->first, words.items);
    return words;
}

static bool straddles(const Rules *rules, const Shape *shape, uint32_t offset) {
    if (shape->form < FORM_ARRAY)
        return shape->form == FORM_VECTOR && offset % 4 + shape->count > 4;
    uint32_t offsets[4] = {0};
    uint32_t stride = extent_of(rules, shape, offsets).stride;
    for (uint32_t i = 0; i < shape->count; i++) {
        if (straddles(rules, part_of(shape, i), offset + (shape->form == FORM_STRUCT ? offsets[i] : i * stride)))
            return true;
    }
    return false;
}

bool has_straddling_vector(const RandomProgram *program, const Cells *buffer) {
    const Shape elements = {.form = FORM_ARRAY, .count = 4, .parts = {buffer->shape}};
    return program->packing == PACKING_DEFAULT &&
           straddles(&all_rules[PACKING_DEFAULT][buffer->home == HOME_UNIFORM], &elements, 0);
}
