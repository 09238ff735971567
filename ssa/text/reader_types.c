// Reads the types, decorations and constants of the IR's text form.
#include <stdlib.h>

#include "ssa/text/scanner.h"

enum { MOST_LANES = 4 };

IrWords ir_read_literals(IrReader *reader) {
    IrWords literals = {0};
    if (!scan_accept(reader, "["))
        return literals;
    do {
        LIST_PUSH(reader->module->arena, literals, scan_literal(reader));
    } while (scan_accept(reader, ","));
    scan_expect(reader, "]");
    return literals;
}

IrDecorations ir_read_decorations(IrReader *reader) {
    IrDecorations decorations = {0};
    if (!scan_accept(reader, "["))
        return decorations;
    do {
        IrDecoration decoration = {.kind = (SpvDecoration)scan_enumerant(reader, ir_decoration_words)};
        decoration.takes_ids = scan_accept(reader, "ids");
        while (scan_at_digit(reader))
            LIST_PUSH(reader->module->arena, decoration.literals, scan_literal(reader));
        decoration.text = scan_optional_string(reader);
        LIST_PUSH(reader->module->arena, decorations, decoration);
    } while (scan_accept(reader, ","));
    scan_expect(reader, "]");
    return decorations;
}

static void check_shape(IrReader *reader, const IrType *type) {
    if (type->kind != IR_TYPE_VECTOR && type->kind != IR_TYPE_MATRIX)
        return;
    const IrType *part = type->element;
    bool is_column = part->kind == IR_TYPE_VECTOR && part->element->kind == IR_TYPE_FLOAT;
    scan_require(reader, type->kind == IR_TYPE_VECTOR ? ir_is_scalar(part) : is_column,
                 "a vector holds scalars, and a matrix holds float vectors");
    scan_require(reader, type->count >= 2 && type->count <= MOST_LANES, "a vector or a matrix has 2 to 4 parts");
}

// A word such as f32x4x3.
static IrType read_short_type(IrReader *reader) {
    const char *cursor = reader->next;
    const char *end = cursor + scan_word_length(cursor);
    IrType type = {.kind = IR_TYPE_BOOL};
    if (strncmp(cursor, "bool", 4) == 0) {
        cursor += 4;
    } else {
        scan_require(reader, *cursor == 'i' || *cursor == 's' || *cursor == 'f', "expected a type");
        char *after = NULL;
        unsigned long width = strtoul(cursor + 1, &after, 10);
        scan_require(reader, width == 16 || width == 32 || width == 64 || (width == 8 && *cursor != 'f'),
                     "expected a type");
        type.kind = *cursor == 'f' ? IR_TYPE_FLOAT : IR_TYPE_INT;
        type.width = (uint32_t)width;
        type.is_signed = *cursor == 's';
        cursor = after;
    }
    for (; cursor + 1 < end && *cursor == 'x'; cursor += 2) {
        type = (IrType){.kind = ir_is_scalar(&type) ? IR_TYPE_VECTOR : IR_TYPE_MATRIX,
                        .element = ir_intern_type(reader->module, &type),
                        .count = (uint32_t)(cursor[1] - '0')};
        check_shape(reader, &type);
    }
    scan_require(reader, cursor == end, "expected a type");
    scan_advance(reader, (size_t)(end - reader->next));
    return type;
}

static const IrType *read_part_type(IrReader *reader) {
    const IrType *type = ir_read_type(reader);
    scan_require(reader, type->kind != IR_TYPE_VOID, "void is no part of another type");
    return type;
}

static void read_members(IrReader *reader, IrType *type) {
    LIST(IrMember) members = {0};
    while (*reader->next != '>') {
        if (members.count > 0)
            scan_expect(reader, ",");
        IrMember member = {.type = read_part_type(reader)};
        member.name = scan_optional_string(reader);
        member.has_offset = scan_accept(reader, "offset");
        member.offset = member.has_offset ? scan_literal(reader) : 0;
        member.matrix_stride = scan_accept(reader, "matrix_stride") ? scan_literal(reader) : 0;
        member.is_row_major = scan_accept(reader, "row_major");
        member.decorations = ir_read_decorations(reader);
        LIST_PUSH(reader->module->arena, members, member);
    }
    type->members = members.items;
    type->count = members.count;
}

static void read_foreign_arguments(IrReader *reader, IrType *type) {
    LIST(IrForeignOperand) operands = {0};
    type->foreign_opcode = scan_literal(reader);
    while (scan_accept(reader, ",")) {
        IrForeignOperand operand = {0};
        if (scan_accept(reader, "type"))
            operand.type = ir_read_type(reader);
        else if (scan_accept(reader, "constant"))
            operand.constant = ir_read_constant(reader, NULL);
        else
            operand.literal = scan_literal(reader);
        LIST_PUSH(reader->module->arena, operands, operand);
    }
    type->foreign_operands = operands.items;
    type->count = operands.count;
}

static void read_image_arguments(IrReader *reader, IrImage *image) {
    image->dimension = (SpvDim)scan_enumerant(reader, ir_dimension_words);
    image->is_arrayed = scan_accept(reader, "arrayed");
    image->is_multisampled = scan_accept(reader, "multisampled");
    image->is_storage = scan_accept(reader, "storage");
    image->format = scan_accept(reader, "format") ? (SpvImageFormat)scan_literal(reader) : SpvImageFormatUnknown;
}

static void read_type_arguments(IrReader *reader, IrType *type) {
    switch (type->kind) {
    case IR_TYPE_STRUCT: read_members(reader, type); return;
    case IR_TYPE_FOREIGN: read_foreign_arguments(reader, type); return;
    case IR_TYPE_POINTER:
        type->storage = (SpvStorageClass)scan_enumerant(reader, ir_storage_words);
        scan_expect(reader, ",");
        break;
    default: break;
    }
    type->element = read_part_type(reader);
    if (type->kind == IR_TYPE_POINTER || type->kind == IR_TYPE_SAMPLED_IMAGE)
        return;
    scan_expect(reader, ",");
    if (type->kind == IR_TYPE_IMAGE)
        read_image_arguments(reader, &type->image);
    else
        type->count = scan_literal(reader);
    check_shape(reader, type);
}

static bool takes_arguments(IrTypeKind kind) {
    return kind != IR_TYPE_VOID && kind != IR_TYPE_SAMPLER && kind != IR_TYPE_ACCELERATION_STRUCTURE &&
           kind != IR_TYPE_RAY_QUERY;
}

static bool may_stand_for(const IrType *memory, const IrType *value) {
    if (memory->kind == IR_TYPE_ARRAY && (value->kind == IR_TYPE_VECTOR || value->kind == IR_TYPE_MATRIX))
        return memory->count == value->count && memory->element->value == value->element;
    return memory->kind == IR_TYPE_INT && value->kind == IR_TYPE_BOOL;
}

const IrType *ir_read_type(IrReader *reader) {
    if (*reader->next == '$') {
        SourceLocation location = scan_location(reader);
        const IrType *aliased = map_find(&reader->aliases, scan_name(reader, "$"));
        if (aliased == NULL)
            scan_fail_at(reader, location, "undefined type");
        return aliased;
    }
    scan_descend(reader);
    uint32_t kind = 0;
    bool has_keyword = scan_accept_word_of(reader, ir_type_words, &kind);
    IrType type = has_keyword ? (IrType){.kind = (IrTypeKind)kind} : read_short_type(reader);
    if (has_keyword && takes_arguments(type.kind)) {
        scan_expect(reader, "<");
        read_type_arguments(reader, &type);
        scan_expect(reader, ">");
    }
    type.stride = scan_accept(reader, "stride") ? scan_literal(reader) : 0;
    type.alignment = type.kind == IR_TYPE_POINTER && scan_accept(reader, "aligned") ? scan_literal(reader) : 0;
    type.is_block = type.kind == IR_TYPE_STRUCT && scan_accept(reader, "block");
    type.name = scan_accept(reader, "named") ? scan_string(reader) : NULL;
    if (scan_accept(reader, "as")) {
        type.value = ir_read_type(reader)->value;
        scan_require(reader, may_stand_for(&type, type.value), "the memory type cannot hold this value type");
    }
    reader->depth--;
    return ir_intern_type(reader->module, &type);
}

static bool at_bare_scalar(const IrReader *reader) {
    const char *text = reader->next;
    size_t length = scan_word_length(text);
    static const char *const words[] = {"true", "false", "nan", "inf"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strlen(words[i]) == length && strncmp(text, words[i], length) == 0)
            return true;
    }
    return *text == '-' || scan_at_digit(reader);
}

static const IrType *implied_type(const IrReader *reader) {
    const char *text = reader->next + (*reader->next == '-');
    if (*text == 't' || *text == 'f')
        return ir_bool_type(reader->module);
    size_t digits = strspn(text, "0123456789");
    bool is_float = digits < scan_word_length(text) && text[digits] != 'x';
    return is_float ? ir_float_type(reader->module, 32) : ir_int_type(reader->module, 32);
}

// A hexadecimal number gives the encoding, of a float too.
static IrValue *read_scalar(IrReader *reader, const IrType *type) {
    const IrType *scalar = ir_scalar_type(type);
    scan_require(reader, ir_is_scalar(scalar), "expected a composite constant");
    if (scalar->kind == IR_TYPE_BOOL) {
        bool is_true = scan_accept(reader, "true");
        scan_require(reader, is_true || scan_accept(reader, "false"), "expected true or false");
        return ir_constant_bits(reader->module, type, is_true);
    }
    if (scalar->kind == IR_TYPE_INT || strncmp(reader->next, "0x", 2) == 0) {
        bool is_negative = scan_accept(reader, "-");
        uint64_t bits = scan_number(reader);
        return ir_constant_bits(reader->module, type, is_negative ? 0 - bits : bits);
    }
    return ir_constant_float(reader->module, type, scan_real(reader));
}

static IrValue *read_parts(IrReader *reader, const IrType *type) {
    scan_require(reader, type->count > 0, "the type has no parts");
    IrValueList parts = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        if (i == 1 && type->kind != IR_TYPE_STRUCT && type->count <= MOST_LANES && *reader->next == ')') {
            IrValue *part = parts.items[0];
            return ir_constant_composite(reader->module, type, (IrValue *[MOST_LANES]){part, part, part, part});
        }
        if (i > 0)
            scan_expect(reader, ",");
        LIST_PUSH(reader->module->arena, parts, ir_read_constant(reader, ir_part_type(type, i)));
    }
    return ir_constant_composite(reader->module, type, parts.items);
}

IrValue *ir_read_constant(IrReader *reader, const IrType *expected) {
    if (at_bare_scalar(reader))
        return read_scalar(reader, expected != NULL ? expected : implied_type(reader));
    scan_descend(reader);
    const IrType *type = read_part_type(reader)->value;
    scan_require(reader, expected == NULL || type == expected, "the constant has the wrong type");
    scan_expect(reader, "(");
    IrValue *constant = NULL;
    if (scan_accept(reader, "null"))
        constant = ir_constant_zero(reader->module, type);
    else if (scan_accept(reader, "undefined"))
        constant = ir_undefined(reader->module, type);
    else
        constant = ir_is_composite(type) ? read_parts(reader, type) : read_scalar(reader, type);
    scan_expect(reader, ")");
    reader->depth--;
    return constant;
}
