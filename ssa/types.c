// Interns types, and derives the value type of each memory type.
#include "base/limits.h"
#include "ssa/ir.h"

enum { FIRST_SPECIALIZED_COUNT = LIMIT_TYPE_SCALARS + 1 };

void ir_decorate(IrModule *module, IrDecorations *decorations, SpvDecoration kind) {
    if (ir_find_decoration(decorations, kind) == NULL)
        LIST_PUSH(module->arena, *decorations, (IrDecoration){.kind = kind});
}

void ir_decorate_with(IrModule *module, IrDecorations *decorations, SpvDecoration kind, uint32_t literal) {
    IrDecoration decoration = {.kind = kind};
    LIST_PUSH(module->arena, decoration.literals, literal);
    LIST_PUSH(module->arena, *decorations, decoration);
}

const IrDecoration *ir_find_decoration(const IrDecorations *decorations, SpvDecoration kind) {
    FOR_EACH(decoration, *decorations) {
        if (decoration->kind == kind)
            return decoration;
    }
    return NULL;
}

static bool same_text(const char *left, const char *right) {
    return left == right || (left != NULL && right != NULL && strcmp(left, right) == 0);
}

static bool same_decoration(const IrDecoration *left, const IrDecoration *right) {
    uint32_t count = left->literals.count;
    return left->kind == right->kind && count == right->literals.count && left->takes_ids == right->takes_ids &&
           same_text(left->text, right->text) &&
           (count == 0 || memcmp(left->literals.items, right->literals.items, count * sizeof(uint32_t)) == 0);
}

static bool same_member(const IrMember *left, const IrMember *right) {
    if (left->type != right->type || left->has_offset != right->has_offset || left->offset != right->offset ||
        left->is_row_major != right->is_row_major || left->matrix_stride != right->matrix_stride ||
        left->decorations.count != right->decorations.count || !same_text(left->name, right->name))
        return false;
    for (uint32_t index = 0; index < left->decorations.count; index++) {
        if (!same_decoration(&left->decorations.items[index], &right->decorations.items[index]))
            return false;
    }
    return true;
}

static bool same_image(const IrImage *left, const IrImage *right) {
    return left->dimension == right->dimension && left->is_arrayed == right->is_arrayed &&
           left->is_multisampled == right->is_multisampled && left->is_storage == right->is_storage &&
           left->format == right->format;
}

static bool same_foreign_operand(const IrForeignOperand *left, const IrForeignOperand *right) {
    return left->type == right->type && left->constant == right->constant && left->literal == right->literal;
}

// Compares everything but what is derived.
static bool same_description(const IrType *left, const IrType *right) {
    if (left->kind != right->kind || left->width != right->width || left->count != right->count ||
        left->element != right->element || left->storage != right->storage || left->is_signed != right->is_signed ||
        left->is_block != right->is_block || left->stride != right->stride || left->alignment != right->alignment ||
        left->foreign_opcode != right->foreign_opcode || !same_image(&left->image, &right->image) ||
        !same_text(left->name, right->name))
        return false;
    for (uint32_t index = 0; left->kind == IR_TYPE_STRUCT && index < left->count; index++) {
        if (!same_member(&left->members[index], &right->members[index]))
            return false;
    }
    for (uint32_t index = 0; left->kind == IR_TYPE_FOREIGN && index < left->count; index++) {
        if (!same_foreign_operand(&left->foreign_operands[index], &right->foreign_operands[index]))
            return false;
    }
    return true;
}

static uint64_t hash_name(uint64_t hash, const char *name) {
    return name == NULL ? hash : hash_combine(hash, hash_text(name, strlen(name)));
}

static uint64_t hash_description(const IrType *type) {
    uint64_t hash = hash_combine(type->kind, (uint64_t)type->width << 32 | type->count);
    hash = hash_combine(hash, pointer_key(type->element));
    hash = hash_combine(hash, (uint64_t)type->storage << 32 | (type->stride + type->image.format));
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++) {
        const IrMember *member = &type->members[index];
        hash = hash_name(hash_combine(hash, pointer_key(member->type) + member->offset), member->name);
    }
    for (uint32_t index = 0; type->kind == IR_TYPE_FOREIGN && index < type->count; index++) {
        const IrForeignOperand *operand = &type->foreign_operands[index];
        hash = hash_combine(hash, pointer_key(operand->type) + pointer_key(operand->constant) + operand->literal);
    }
    return hash_name(hash, type->name);
}

static bool is_value_member(const IrMember *member) {
    return same_member(member, &(IrMember){.type = member->type->value});
}

static const IrType *derive_struct_value(IrModule *module, const IrType *description) {
    bool is_value = description->name == NULL && !description->is_block;
    for (uint32_t index = 0; is_value && index < description->count; index++)
        is_value = is_value_member(&description->members[index]);
    if (is_value)
        return NULL;
    IrMember *members = ARENA_ARRAY(module->arena, IrMember, description->count);
    for (uint32_t index = 0; index < description->count; index++)
        members[index].type = description->members[index].type->value;
    return ir_intern_type(module, &(IrType){.kind = IR_TYPE_STRUCT, .count = description->count, .members = members});
}

// NULL if the description is of a value type.
static const IrType *derive_value(IrModule *module, const IrType *description) {
    if (description->kind == IR_TYPE_STRUCT)
        return derive_struct_value(module, description);
    IrType plain = *description;
    plain.is_signed = false;
    plain.stride = 0;
    plain.name = NULL;
    plain.image.format = SpvImageFormatUnknown;
    if (ir_is_composite(&plain) || plain.kind == IR_TYPE_SAMPLED_IMAGE)
        plain.element = plain.element->value;
    return same_description(&plain, description) ? NULL : ir_intern_type(module, &plain);
}

static bool is_opaque(const IrType *type) {
    switch (type->kind) {
    case IR_TYPE_ARRAY: return type->element->is_opaque;
    case IR_TYPE_STRUCT:
        for (uint32_t index = 0; index < type->count; index++) {
            if (type->members[index].type->is_opaque)
                return true;
        }
        return false;
    case IR_TYPE_POINTER: return type->storage != SpvStorageClassPhysicalStorageBuffer;
    case IR_TYPE_IMAGE:
    case IR_TYPE_SAMPLER:
    case IR_TYPE_SAMPLED_IMAGE:
    case IR_TYPE_ACCELERATION_STRUCTURE:
    case IR_TYPE_RAY_QUERY: return true;
    default: return false;
    }
}

static uint16_t kinds_held_by(const IrType *type) {
    uint32_t kinds = 1u << type->kind | (type->kind == IR_TYPE_ARRAY ? type->element->held_kinds : 0);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++)
        kinds |= type->members[index].type->held_kinds;
    return (uint16_t)kinds;
}

static const char *copy_name(Arena *arena, const char *name) {
    return name != NULL ? arena_copy_text(arena, name, strlen(name)) : NULL;
}

static IrDecorations copy_decorations(Arena *arena, IrDecorations decorations) {
    IrDecorations copies = {0};
    FOR_EACH(decoration, decorations) {
        IrDecoration copy = {
            .kind = decoration->kind, .text = copy_name(arena, decoration->text), .takes_ids = decoration->takes_ids};
        FOR_EACH(literal, decoration->literals)
            LIST_PUSH(arena, copy.literals, *literal);
        LIST_PUSH(arena, copies, copy);
    }
    copies.capacity = copies.count; // so that whoever extends a copy of the list leaves this one alone
    return copies;
}

static IrType *create_type(IrModule *module, const IrType *description, const IrType *value) {
    Arena *arena = module->arena;
    IrType *type = arena_copy(arena, description, sizeof *description);
    type->module = module;
    type->id = module->type_count++;
    LIST_PUSH(arena, module->all_types, type);
    type->name = copy_name(arena, type->name);
    type->value = value != NULL ? value : type;
    if (type->kind == IR_TYPE_STRUCT) {
        IrMember *members = ARENA_ARRAY(arena, IrMember, type->count);
        for (uint32_t index = 0; index < type->count; index++) {
            members[index] = type->members[index];
            members[index].name = copy_name(arena, members[index].name);
            members[index].decorations = copy_decorations(arena, members[index].decorations);
        }
        type->members = members;
    }
    if (type->kind == IR_TYPE_FOREIGN && type->count > 0)
        type->foreign_operands = arena_copy(arena, type->foreign_operands, type->count * sizeof(IrForeignOperand));
    if (type->kind == IR_TYPE_ARRAY) {
        uint32_t index = type->count - FIRST_SPECIALIZED_COUNT;
        type->length = index < module->specialized_lengths.count ? module->specialized_lengths.items[index] : NULL;
    }
    type->is_opaque = is_opaque(type);
    type->held_kinds = kinds_held_by(type);
    return type;
}

// Hashed keys have their top bit set, which keeps them apart from the exact keys of `simple_type`.
const IrType *ir_intern_type(IrModule *module, const IrType *description) {
    const IrType *value = description->value;
    if (value == NULL)
        value = derive_value(module, description);
    else if (same_description(description, value))
        return value;
    for (uint64_t hash = hash_description(description);; hash++) {
        void **slot = map_slot(&module->types, module->arena, hash | UINT64_C(1) << 63);
        const IrType *found = *slot;
        if (found == NULL)
            return *slot = create_type(module, description, value);
        if (found->value == (value != NULL ? value : found) && same_description(found, description))
            return found;
    }
}

// A type that one element and one number describe is found by an exact key, without comparing descriptions.
static const IrType *simple_type(IrModule *module, IrTypeKind kind, const IrType *element, uint32_t number) {
    uint64_t key = (uint64_t)(element != NULL ? element->id : 0) << 36 | (uint64_t)kind << 32 | number;
    const IrType *type = map_find(&module->types, key);
    if (type != NULL)
        return type;
    IrType description = {.kind = kind, .element = element};
    if (kind == IR_TYPE_POINTER)
        description.storage = (SpvStorageClass)number;
    else if (element != NULL)
        description.count = number;
    else
        description.width = number;
    type = ir_intern_type(module, &description);
    *map_slot(&module->types, module->arena, key) = (void *)type;
    return type;
}

const IrType *ir_void_type(IrModule *module) {
    return module->void_type;
}

const IrType *ir_bool_type(IrModule *module) {
    return module->bool_type;
}

const IrType *ir_int_type(IrModule *module, uint32_t width) {
    return simple_type(module, IR_TYPE_INT, NULL, width);
}

const IrType *ir_float_type(IrModule *module, uint32_t width) {
    return simple_type(module, IR_TYPE_FLOAT, NULL, width);
}

const IrType *ir_vector_type(IrModule *module, const IrType *scalar, uint32_t lanes) {
    return lanes == 1 ? scalar : simple_type(module, IR_TYPE_VECTOR, scalar, lanes);
}

const IrType *ir_matrix_type(IrModule *module, const IrType *column, uint32_t columns) {
    return simple_type(module, IR_TYPE_MATRIX, column, columns);
}

const IrType *ir_array_type(IrModule *module, const IrType *element, uint32_t count) {
    return simple_type(module, IR_TYPE_ARRAY, element, count);
}

uint32_t ir_add_specialized_length(IrModule *module, IrLength length) {
    LIST_PUSH(module->arena, module->specialized_lengths, arena_copy(module->arena, &length, sizeof length));
    return FIRST_SPECIALIZED_COUNT + module->specialized_lengths.count - 1;
}

const IrType *ir_pointer_type(IrModule *module, SpvStorageClass storage, const IrType *pointee) {
    return simple_type(module, IR_TYPE_POINTER, pointee, storage);
}

const IrType *ir_struct_type(IrModule *module, const IrType *const *members, uint32_t count) {
    IrMember *described = ARENA_ARRAY(module->arena, IrMember, count);
    for (uint32_t index = 0; index < count; index++)
        described[index].type = members[index];
    return ir_intern_type(module, &(IrType){.kind = IR_TYPE_STRUCT, .count = count, .members = described});
}

bool ir_holds_specialized_array(const IrType *type) {
    while (type->kind == IR_TYPE_ARRAY && type->length == NULL)
        type = type->element;
    for (uint32_t i = 0; type->kind == IR_TYPE_STRUCT && i < type->count; i++) {
        if (ir_holds_specialized_array(type->members[i].type))
            return true;
    }
    return type->kind == IR_TYPE_ARRAY;
}
