// Types for a debugger: their descriptions, the names of their members, and their undefined values.
#include "emit/debug.h"

enum { BOOL_BITS = 32, MOST_DECLARED_SCALARS = 4096 };

typedef struct DebugType {
    Id id;
    uint32_t bits; // packed; sizes and offsets are only placeholders
} DebugType;

// The struct of the source that a nameless one of the module stands for.
typedef struct Naming {
    const IrType *form, *description;
    const IrType *last_met;
    bool is_ambiguous;
} Naming;

static DebugType describe(DebugWriter *writer, const IrType *type, SourceLocation location);

static uint32_t clamped(uint64_t bits) {
    return bits < UINT32_MAX ? (uint32_t)bits : UINT32_MAX;
}

static const char *scalar_name(Arena *arena, const IrType *type) {
    const char *stem = type->kind == IR_TYPE_FLOAT ? "float" : type->is_signed ? "int" : "uint";
    if (type->name != NULL || type->kind == IR_TYPE_BOOL)
        return type->name != NULL ? type->name : "bool";
    return type->width == 32 ? stem : arena_format(arena, "%s%u_t", stem, type->width);
}

static DebugType describe_scalar(DebugWriter *writer, const IrType *type) {
    uint32_t bits = type->kind == IR_TYPE_BOOL ? BOOL_BITS : type->width;
    uint32_t encoding = type->kind == IR_TYPE_BOOL    ? DEBUG(Boolean)
                        : type->kind == IR_TYPE_FLOAT ? DEBUG(Float)
                        : type->is_signed             ? DEBUG(Signed)
                                                      : DEBUG(Unsigned);
    Id name = debug_string(writer, scalar_name(writer->arena, type)), size = debug_number(writer, bits);
    Id encoding_id = debug_number(writer, encoding);
    return (DebugType){WRITE_DEBUG(writer, SECTION_DEBUG, TypeBasic, name, size, encoding_id, debug_number(writer, 0)),
                       bits};
}

// A matrix is described as SPIR-V has it, with HLSL's rows as columns. RenderDoc jumbles any other.
static DebugType describe_sequence(DebugWriter *writer, const IrType *type, SourceLocation location) {
    Emitter *emitter = writer->emitter;
    DebugType element = describe(writer, type->element, location);
    Id count = debug_number(writer, ir_default_count(type)), id;
    if (type->kind == IR_TYPE_MATRIX)
        id = WRITE_DEBUG(writer, SECTION_DEBUG, TypeMatrix, element.id, count,
                         constant_id(emitter, ir_constant_bool(emitter->module, true), emitter->module->bool_type));
    else if (type->kind == IR_TYPE_VECTOR && type->count <= 4)
        id = WRITE_DEBUG(writer, SECTION_DEBUG, TypeVector, element.id, count);
    else
        id = WRITE_DEBUG(writer, SECTION_DEBUG, TypeArray, element.id, count);
    return (DebugType){id, clamped((uint64_t)element.bits * ir_default_count(type))};
}

static Id describe_member(DebugWriter *writer, const IrMember *member, SourceLocation location, uint32_t *end) {
    location = member->location != 0 ? member->location : location;
    DebugType type = describe(writer, member->type, location);
    uint32_t offset = member->has_offset ? clamped((uint64_t)member->offset * 8) : *end;
    *end = clamped((uint64_t)offset + type.bits);
    DebugPlace place = debug_place(writer, location);
    Id name = debug_string(writer, member->name), offset_id = debug_number(writer, offset);
    Id size = debug_number(writer, type.bits);
    return WRITE_DEBUG(writer, SECTION_DEBUG, TypeMember, name, type.id, place.source, place.line, place.column,
                       offset_id, size, debug_number(writer, DEBUG(FlagIsPublic) | DEBUG(FlagUnknownPhysicalLayout)));
}

// What is not a struct is opaque: it has no members and no size, and a name that no struct can have.
static DebugType describe_composite(DebugWriter *writer, const IrType *type, SourceLocation location) {
    enum { NAME, TAG, SOURCE, LINE, COLUMN, PARENT, LINKAGE_NAME, SIZE, FLAGS, MEMBERS };
    bool is_struct = type->kind == IR_TYPE_STRUCT;
    uint32_t count = is_struct ? type->count : 0, bits = 0;
    count = count < UINT16_MAX / 2 ? count : UINT16_MAX / 2;
    Id *operands = ARENA_ARRAY(writer->arena, Id, MEMBERS + count);
    for (uint32_t i = 0; i < count; i++)
        operands[MEMBERS + i] = describe_member(writer, &type->members[i], location, &bits);
    DebugPlace place =
        debug_place(writer, count > 0 && type->members[0].location != 0 ? type->members[0].location : location);
    const char *name = is_struct ? type->name : arena_format(writer->arena, "@%s", type->name ? type->name : "opaque");
    operands[NAME] = operands[LINKAGE_NAME] = debug_string(writer, name);
    operands[TAG] = debug_number(writer, is_struct ? DEBUG(Structure) : DEBUG(Class));
    operands[SOURCE] = place.source;
    operands[LINE] = place.line;
    operands[COLUMN] = place.column;
    operands[PARENT] = writer->unit;
    operands[SIZE] = is_struct ? debug_number(writer, bits) : writer->none;
    operands[FLAGS] = debug_number(writer, DEBUG(FlagIsPublic) | DEBUG(FlagUnknownPhysicalLayout));
    return (DebugType){write_debug(writer, SECTION_DEBUG, DEBUG(DebugTypeComposite), operands, MEMBERS + count), bits};
}

static DebugType describe(DebugWriter *writer, const IrType *type, SourceLocation location) {
    const DebugType *known = map_find(&writer->types, pointer_key(type));
    if (known != NULL)
        return *known;
    DebugType described;
    if (ir_is_scalar(type))
        described = describe_scalar(writer, type);
    else if (ir_is_composite(type) && type->kind != IR_TYPE_STRUCT)
        described = describe_sequence(writer, type, location);
    else
        described = describe_composite(writer, type, location);
    *map_slot(&writer->types, writer->arena, pointer_key(type)) =
        arena_copy(writer->arena, &described, sizeof described);
    return described;
}

Id debug_type(DebugWriter *writer, const IrType *type, SourceLocation location) {
    return type->kind == IR_TYPE_VOID ? writer->void_type : describe(writer, type, location).id;
}

// ---- Values

static bool has_scalar(const Emitter *emitter, const IrType *type) {
    if (type->kind == IR_TYPE_BOOL || type->width == 32)
        return true;
    if (type->kind == IR_TYPE_FLOAT)
        return has_capability(emitter, type->width == 64 ? SpvCapabilityFloat64 : SpvCapabilityFloat16);
    return type->width > 8 && has_capability(emitter, type->width == 64 ? SpvCapabilityInt64 : SpvCapabilityInt16);
}

// More than MOST_DECLARED_SCALARS if it cannot be declared.
static uint64_t count_declared_scalars(const Emitter *emitter, const IrType *type) {
    if (ir_is_scalar(type) && has_scalar(emitter, type))
        return 1;
    if (!ir_is_composite(type) || type->count == 0 || (type->kind == IR_TYPE_VECTOR && type->count > 4))
        return MOST_DECLARED_SCALARS + 1;
    uint64_t count = type->kind == IR_TYPE_STRUCT ? 0 : type->count * count_declared_scalars(emitter, type->element);
    for (uint32_t i = 0; type->kind == IR_TYPE_STRUCT && i < type->count && count <= MOST_DECLARED_SCALARS; i++)
        count += count_declared_scalars(emitter, type->members[i].type);
    return count <= MOST_DECLARED_SCALARS ? count : MOST_DECLARED_SCALARS + 1;
}

bool can_declare(const DebugWriter *writer, const IrType *type) {
    return count_declared_scalars(writer->emitter, type) <= MOST_DECLARED_SCALARS;
}

Id undefined_id(DebugWriter *writer, const Piece *piece) {
    const Id *known = map_find(&writer->undefined_values, pointer_key(piece->type));
    if (known != NULL)
        return *known;
    Emitter *emitter = writer->emitter;
    const IrType *type = can_declare(writer, piece->type) ? piece->type : ir_int_type(emitter->module, 32);
    Id id = writer_new_id(&emitter->writer);
    begin_declaration(emitter, SpvOpUndef, type, id);
    name_members(writer, type, piece->description);
    *map_slot(&writer->undefined_values, writer->arena, pointer_key(piece->type)) =
        arena_copy(writer->arena, &id, sizeof id);
    return id;
}

bool has_described_signs(DebugWriter *writer, const IrType *form, const IrType *description) {
    if (!ir_spend(writer->debug, 1))
        return false;
    if (form->kind == IR_TYPE_INT && description->kind == IR_TYPE_INT)
        return form->is_signed == description->is_signed;
    if (!ir_is_composite(form) || !ir_is_composite(description))
        return true;
    bool has_members = form->kind == IR_TYPE_STRUCT || description->kind == IR_TYPE_STRUCT;
    uint32_t count = !has_members ? 1 : form->count < description->count ? form->count : description->count;
    for (uint32_t i = 0; i < count; i++) {
        if (!has_described_signs(writer, ir_part_type(form, i), ir_part_type(description, i)))
            return false;
    }
    return true;
}

// ---- Names

void name_members(DebugWriter *writer, const IrType *form, const IrType *description) {
    form = ir_without_arrays(form);
    description = ir_without_arrays(description);
    if (form->kind != IR_TYPE_STRUCT || description->kind != IR_TYPE_STRUCT || form->count != description->count)
        return;
    form = canonical_type(writer->emitter, form);
    Naming *naming = map_find(&writer->namings, pointer_key(form));
    if (naming == NULL) {
        naming = arena_copy(writer->arena, &(Naming){.form = form, .description = description}, sizeof *naming);
        *map_slot(&writer->namings, writer->arena, pointer_key(form)) = naming;
        LIST_PUSH(writer->arena, writer->named, naming);
    }
    if (naming->last_met == description)
        return;
    naming->last_met = description;
    naming->is_ambiguous |= naming->description != description;
    for (uint32_t i = 0; i < form->count; i++)
        name_members(writer, form->members[i].type, description->members[i].type);
}

static bool is_nameless(const IrType *type) {
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->members[i].name != NULL)
            return false;
    }
    return type->name == NULL && !type->is_block;
}

// Mesa 22 wants both sides of a logical copy named alike. Where the code keeps no names, see struct_names.c.
void write_member_names(DebugWriter *writer) {
    Emitter *emitter = writer->emitter;
    for (uint32_t i = 0; emitter->options->keep_names && i < writer->named.count; i++) {
        const Naming *naming = writer->named.items[i];
        Id id = emitted_type(emitter, naming->form)->id;
        if (id == 0 || naming->is_ambiguous || !is_nameless(naming->form) ||
            emitted_type(emitter, naming->form->value)->is_copied_logically)
            continue;
        write_name(emitter, id, naming->description->name);
        for (uint32_t member = 0; member < naming->form->count; member++)
            write_member_name(emitter, id, member, naming->description->members[member].name);
    }
}
