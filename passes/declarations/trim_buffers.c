// Redeclares each buffer with only what the shader accesses, at the offsets that it had.
//
// Nested structs dissolve into their parent, an array that is only indexed by constants becomes members, and a vector
// loses the lanes that are never read. The elements of other arrays keep their size, with fillers for what goes, since
// GLSL and MSL cannot state a stride or an offset there. Buffers of one type are trimmed together, so that they still
// share it.
#include <stdlib.h>

#include "passes/declarations/narrow_members.h"
#include "passes/declarations/pack_members.h"
#include "passes/pass.h"

enum { WORDS_OF_ARRAY = 10 };

typedef struct BufferAccess {
    IrValue *instruction; // a chain, or an array's length
    IrValueList path;     // the new operands of a chain
    IrValue **indices;    // the old ones that the plan has yet to reach
    uint32_t count;
} BufferAccess;

typedef LIST(BufferAccess) AccessList;

typedef struct Accesses {
    BufferAccess *items;
    uint32_t count;
} Accesses;

typedef struct BufferGroup {
    const IrType *block;
    const char *name; // of the first block
    LIST(IrGlobal *) globals;
    AccessList accesses;
    IrValueList chains; // each after the chains that extend it
} BufferGroup;

typedef struct Trimmer {
    IrModule *module;
    Arena *scratch;
    bool keeps_names;
    bool packs;          // the buffers being trimmed are read-only
    Placement placement; // of the struct being planned
} Trimmer;

static bool is_descriptor_array(const IrGlobal *global) {
    return global->value->type->element->kind == IR_TYPE_ARRAY;
}

// NULL unless the global is a buffer or an array of them.
static const IrType *block_of(const IrGlobal *global) {
    const IrType *type = global->value->op == IR_GLOBAL ? global->value->type->element : NULL;
    if (type != NULL && is_descriptor_array(global))
        type = type->element;
    return type != NULL && type->is_block && type->count > 0 && type->members[0].has_offset ? type : NULL;
}

static bool points_into_block(const IrValue *pointer) {
    const IrType *type = pointer->type->element;
    return pointer->op == IR_CHAIN && !type->is_block;
}

static bool is_only_accessed_in_parts(const IrValue *pointer) {
    IR_FOR_EACH_USE(use, pointer) {
        const IrValue *user = use->user;
        if (user->op == IR_CHAIN ? !points_into_block(user) && !is_only_accessed_in_parts(user)
                                 : user->op != IR_ARRAY_LENGTH)
            return false;
    }
    return true;
}

static void add_access(const Trimmer *trimmer, BufferGroup *group, IrValue *instruction, const IrValueList *operands) {
    uint32_t fixed = is_descriptor_array(operands->items[0]->global) ? 2 : 1;
    BufferAccess access = {
        .instruction = instruction, .indices = operands->items + fixed, .count = operands->count - fixed};
    for (uint32_t index = 0; index < fixed; index++)
        LIST_PUSH(trimmer->scratch, access.path, operands->items[index]);
    LIST_PUSH(trimmer->scratch, group->accesses, access);
}

// `prefix` is the global, and the indices that lead from it to `pointer`.
static void collect_accesses(const Trimmer *trimmer, BufferGroup *group, IrValue *pointer, const IrValueList *prefix) {
    bool is_accessed = false;
    IR_FOR_EACH_USE(use, pointer) {
        IrValue *user = use->user;
        if (user->op != IR_CHAIN && user->op != IR_ARRAY_LENGTH) {
            is_accessed = true;
            continue;
        }
        IrValueList operands = {0};
        FOR_EACH(operand, *prefix)
            LIST_PUSH(trimmer->scratch, operands, *operand);
        for (uint32_t index = 1; index < user->operand_count; index++)
            LIST_PUSH(trimmer->scratch, operands, ir_operand(user, index));
        if (user->op == IR_CHAIN) {
            collect_accesses(trimmer, group, user, &operands);
            LIST_PUSH(trimmer->scratch, group->chains, user);
        } else {
            LIST_PUSH(trimmer->scratch, operands, ir_constant_int32(trimmer->module, user->literals[0]));
            add_access(trimmer, group, user, &operands);
        }
    }
    if (is_accessed)
        add_access(trimmer, group, pointer, prefix);
}

// ---- The plan

static bool is_length(const BufferAccess *access) {
    return access->instruction->op == IR_ARRAY_LENGTH;
}

// Past every constant, if the access ends here or its next index varies.
static uint64_t next_index(const BufferAccess *access) {
    return access->count > 0 && access->indices[0]->op == IR_CONSTANT ? access->indices[0]->bits : UINT64_MAX;
}

static int compare_next_indices(const void *left, const void *right) {
    const BufferAccess *first = left, *second = right;
    if (next_index(first) != next_index(second))
        return next_index(first) < next_index(second) ? -1 : 1;
    if (is_length(first) != is_length(second))
        return is_length(first) ? 1 : -1;
    return first->instruction->id < second->instruction->id ? -1 : 1;
}

// Takes the leading accesses that have the same next index, and steps them past it.
static Accesses take_run(Accesses *sorted) {
    Accesses run = {sorted->items, 0};
    for (uint64_t index = next_index(run.items); run.count < sorted->count; run.count++) {
        BufferAccess *access = &run.items[run.count];
        if (next_index(access) != index)
            break;
        access->indices++;
        access->count--;
    }
    *sorted = (Accesses){sorted->items + run.count, sorted->count - run.count};
    return run;
}

static void inherit_decorations(const Trimmer *trimmer, IrMember *member, const IrMember *from) {
    member->decorations.capacity = member->decorations.count;
    FOR_EACH(decoration, from->decorations) {
        if (ir_find_decoration(&member->decorations, decoration->kind) == NULL)
            LIST_PUSH(trimmer->scratch, member->decorations, *decoration);
    }
}

static IrMember part_of(const Trimmer *trimmer, const IrMember *whole, uint32_t index) {
    const IrType *type = whole->type;
    IrMember part = type->kind == IR_TYPE_STRUCT ? type->members[index] : *whole;
    if (type->kind == IR_TYPE_STRUCT) {
        part.offset += whole->offset;
        inherit_decorations(trimmer, &part, whole);
    } else {
        part.type = type->element;
        part.offset += index * type->stride;
    }
    if (whole->name != NULL && part.name != NULL)
        part.name = type->kind == IR_TYPE_STRUCT ? arena_format(trimmer->scratch, "%s.%s", whole->name, part.name)
                                                 : arena_format(trimmer->scratch, "%s[%u]", whole->name, index);
    return part;
}

// SPIR-V wants something declared even where nothing is read.
static IrMember first_leaf(const Trimmer *trimmer, IrMember member) {
    while (member.type->kind == IR_TYPE_ARRAY || (member.type->kind == IR_TYPE_STRUCT && member.type->count > 0))
        member = part_of(trimmer, &member, 0);
    return member;
}

static void enter_member(const Trimmer *trimmer, const Members *members, Accesses accesses) {
    FOR_EACH(access, accesses)
        LIST_PUSH(trimmer->scratch, access->path, ir_constant_int32(trimmer->module, members->count));
}

static void narrow_member(const Trimmer *trimmer, IrMember *member, Accesses accesses) {
    IrValueList loads = {0};
    uint32_t chained_lanes = 0, old_offset = member->offset;
    bool is_vector = member->type->kind == IR_TYPE_VECTOR;
    FOR_EACH(access, accesses) {
        if (access->count > 0 && (!is_vector || next_index(access) >= member->type->count))
            return;
        chained_lanes |= access->count > 0 ? 1U << next_index(access) : 0;
        for (const IrUse *use = access->count == 0 ? access->instruction->uses : NULL; use != NULL; use = use->next) {
            if (use->user->op == IR_LOAD)
                LIST_PUSH(trimmer->scratch, loads, use->user);
            else if (use->user->op != IR_CHAIN)
                return;
        }
    }
    if (is_vector ? !narrow_vector_member(trimmer->module, member, loads, chained_lanes)
                  : !narrow_matrix_member(trimmer->module, member, loads, trimmer->placement.rule))
        return;
    uint32_t first = (member->offset - old_offset) / (ir_scalar_type(member->type)->width / 8);
    FOR_EACH(access, accesses) {
        if (access->count > 0) {
            access->indices[0] = ir_constant_int32(trimmer->module, (uint32_t)next_index(access) - first);
            access->count = member->type->kind == IR_TYPE_VECTOR;
        }
    }
}

static void place_whole(const Trimmer *trimmer, Members *members, IrMember member, Accesses accesses) {
    if (member.type->kind == IR_TYPE_VECTOR || member.type->kind == IR_TYPE_MATRIX)
        narrow_member(trimmer, &member, accesses);
    enter_member(trimmer, members, accesses);
    FOR_EACH(access, accesses) {
        for (uint32_t index = 0; index < access->count; index++)
            LIST_PUSH(trimmer->scratch, access->path, access->indices[index]);
    }
    LIST_PUSH(trimmer->scratch, *members, member);
}

static void place(const Trimmer *trimmer, Members *members, IrMember member, Accesses accesses);

// Paths are alike in length but for a descriptor's index, which `depth` does not count.
static IrValue **path_step(const BufferAccess *access, uint32_t depth) {
    return &access->path.items[depth + is_descriptor_array(access->path.items[0]->global)];
}

static uint32_t path_depth(Accesses accesses) {
    return accesses.count > 0 ? accesses.items->path.count - is_descriptor_array(accesses.items->path.items[0]->global)
                              : 0;
}

// The members of one struct that stands for `whole`.
static Members plan_struct(const Trimmer *trimmer, IrMember whole, Accesses accesses) {
    Members members = {0};
    uint32_t depth = path_depth(accesses);
    place(trimmer, &members, whole, accesses);
    if (!trimmer->packs)
        return members;
    PackedMember *places = ARENA_ARRAY(trimmer->scratch, PackedMember, members.count);
    FOR_EACH(access, accesses)
        places[(*path_step(access, depth))->bits].accesses++;
    pack_members(trimmer->module, &members, trimmer->placement, places);
    FOR_EACH(access, accesses) {
        PackedMember packed = places[(*path_step(access, depth))->bits];
        if (packed.part != NULL) {
            LIST_PUSH(trimmer->scratch, access->path, NULL);
            IrValue **step = path_step(access, depth);
            memmove(step + 1, step, (size_t)(&LIST_LAST(access->path) - step) * sizeof(IrValue *));
            step[1] = packed.part;
        }
        *path_step(access, depth) = ir_constant_int32(trimmer->module, packed.member);
    }
    return members;
}

static const IrType *struct_of(const Trimmer *trimmer, const Members *members, const IrType *original) {
    IrType description = {.kind = IR_TYPE_STRUCT, .count = members->count, .members = members->items};
    description.is_block = original->is_block;
    description.name = original->name;
    return ir_intern_type(trimmer->module, &description);
}

static void renumber_members(const Trimmer *trimmer, Accesses accesses, uint32_t depth, const uint32_t *indices) {
    FOR_EACH(access, accesses)
        *path_step(access, depth) = ir_constant_int32(trimmer->module, indices[(*path_step(access, depth))->bits]);
}

// The array with `only` for its element, in place of a struct of that one member.
static IrMember array_of(const Trimmer *trimmer, IrMember array, const IrMember *only) {
    IrType description = {
        .kind = IR_TYPE_ARRAY, .element = only->type, .count = array.type->count, .stride = array.type->stride};
    array.type = ir_intern_type(trimmer->module, &description);
    array.is_row_major = only->is_row_major;
    array.matrix_stride = only->matrix_stride;
    inherit_decorations(trimmer, &array, only);
    return array;
}

// What stands for the array's element. The paths lead to the element so far.
static IrMember plan_element(const Trimmer *trimmer, const IrMember *array, Accesses accesses) {
    uint32_t depth = path_depth(accesses);
    IrMember element = {.type = array->type->element, .has_offset = true};
    element.is_row_major = array->is_row_major;
    element.matrix_stride = array->matrix_stride;
    Trimmer within = *trimmer;
    within.placement.alignment |= array->offset | array->type->stride;
    Members parts = plan_struct(&within, element, accesses);

    uint32_t *indices = ARENA_ARRAY(trimmer->scratch, uint32_t, parts.count);
    parts = fill_element(trimmer->module, trimmer->scratch, parts, within.placement, array->type->stride, indices);
    renumber_members(trimmer, accesses, depth, indices);
    if (parts.count > 1)
        return (IrMember){.type = struct_of(trimmer, &parts, element.type)};
    FOR_EACH(access, accesses) {
        IrValue **step = path_step(access, depth);
        memmove(step, step + 1, (size_t)(&LIST_LAST(access->path) - step) * sizeof(IrValue *));
        access->path.count--;
    }
    return parts.items[0];
}

static void place_array(const Trimmer *trimmer, Members *members, IrMember array, Accesses accesses) {
    if (trimmer->placement.rule == PACKING_IRREGULAR) {
        place_whole(trimmer, members, array, accesses);
        return;
    }
    enter_member(trimmer, members, accesses);
    while (accesses.count > 0 && is_length(&accesses.items[accesses.count - 1]))
        accesses.count--;
    FOR_EACH(access, accesses) {
        LIST_PUSH(trimmer->scratch, access->path, *access->indices++);
        access->count--;
    }
    IrMember element = plan_element(trimmer, &array, accesses);
    LIST_PUSH(trimmer->scratch, *members, array_of(trimmer, array, &element));
}

static bool is_cheaper_as_members(const IrMember *array, Accesses sorted) {
    const IrType *type = array->type;
    uint64_t last = next_index(&sorted.items[sorted.count - 1]);
    if (last >= (type->count > 0 ? type->count : UINT16_MAX) || array->offset + last * type->stride > INT32_MAX)
        return false;
    uint32_t elements = 1;
    for (uint32_t index = 1; index < sorted.count; index++)
        elements += next_index(&sorted.items[index]) != next_index(&sorted.items[index - 1]);
    uint32_t words = array->matrix_stride != 0 ? WORDS_OF_MATRIX_MEMBER : WORDS_OF_MEMBER;
    if (ir_is_aggregate(type->element))
        words *= (sorted.count + elements - 1) / elements;
    return (elements - 1) * words <= WORDS_OF_ARRAY + sorted.count;
}

// HLSL states the offsets of a constant buffer's members in words.
static bool can_dissolve(const Trimmer *trimmer, const IrType *type) {
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && !type->is_block && index < type->count; index++) {
        if (trimmer->placement.has_registers && type->members[index].offset % WORD_SIZE != 0)
            return false;
    }
    return ir_is_aggregate(type);
}

// Adds what stands for `member` to `members`, and extends the path of each access to lead there.
static void place(const Trimmer *trimmer, Members *members, IrMember member, Accesses accesses) {
    if (accesses.count == 0) {
        LIST_PUSH(trimmer->scratch, *members, first_leaf(trimmer, member));
        return;
    }
    bool is_whole = !can_dissolve(trimmer, member.type);
    FOR_EACH(access, accesses)
        is_whole |= access->count == 0 && !is_length(access);
    qsort(accesses.items, accesses.count, sizeof *accesses.items, compare_next_indices);
    if (is_whole) {
        place_whole(trimmer, members, member, accesses);
    } else if (member.type->kind == IR_TYPE_ARRAY && !is_cheaper_as_members(&member, accesses)) {
        place_array(trimmer, members, member, accesses);
    } else {
        while (accesses.count > 0) {
            IrMember part = part_of(trimmer, &member, (uint32_t)next_index(accesses.items));
            place(trimmer, members, part, take_run(&accesses));
        }
    }
}

// ---- The change

static void follow_path(IrModule *module, const BufferAccess *access) {
    const IrValueList *path = &access->path;
    if (is_length(access)) {
        ir_set_literals(module, access->instruction, &(uint32_t){(uint32_t)LIST_LAST(*path)->bits}, 1);
        return;
    }
    const IrType *pointer = path->items[0]->type, *type = pointer->element;
    for (uint32_t index = 1; index < path->count; index++)
        type = ir_part_type(type, (uint32_t)path->items[index]->bits);
    for (const IrValue *base = ir_operand(access->instruction, 0); base->op == IR_CHAIN; base = ir_operand(base, 0))
        access->instruction->flags |= base->flags & IR_NON_UNIFORM;
    ir_set_operands(module, access->instruction, path->items, path->count);
    access->instruction->type = ir_pointer_type(module, pointer->storage, type);
}

static void trim_group(Trimmer *trimmer, const BufferGroup *group) {
    IrModule *module = trimmer->module;
    // Some drivers write a lane by rewriting its vector.
    trimmer->packs = !trimmer->keeps_names;
    FOR_EACH(global, group->globals)
        trimmer->packs &= (*global)->is_read_only;
    trimmer->placement = placement_of_block(group->block, group->globals.items[0]->value->type->storage);
    Accesses accesses = {group->accesses.items, group->accesses.count};
    Members members = plan_struct(trimmer, (IrMember){.type = group->block}, accesses);
    uint32_t *indices = ARENA_ARRAY(trimmer->scratch, uint32_t, members.count);
    members = fill_block(module, trimmer->scratch, members, trimmer->placement, indices);
    renumber_members(trimmer, accesses, 1, indices);
    const IrType *block = struct_of(trimmer, &members, &(IrType){.is_block = true, .name = group->name});
    FOR_EACH(global, group->globals) {
        const IrType *pointer = (*global)->value->type;
        const IrType *type =
            is_descriptor_array(*global) ? ir_array_type(module, block, pointer->element->count) : block;
        (*global)->value->type = ir_pointer_type(module, pointer->storage, type);
    }
    FOR_EACH(access, group->accesses)
        follow_path(module, access);
    FOR_EACH(chain, group->chains) {
        if ((*chain)->use_count == 0)
            ir_remove(*chain);
        else if (!points_into_block(*chain))
            (*chain)->type = ir_pointer_type(module, (*chain)->type->storage, block);
    }
}

// The block without what sets it apart from others of its layout. NonWritable moves to the variable, where it is
// said once and lets a read-only buffer share its type with a writable one.
static const IrType *shared_block(const Trimmer *trimmer, IrGlobal *global, const IrType *block) {
    Members members = {0};
    for (uint32_t index = 0; index < block->count; index++) {
        if (ir_find_decoration(&block->members[index].decorations, SpvDecorationNonWritable) == NULL ||
            global->value->type->storage != SpvStorageClassStorageBuffer) {
            members = (Members){(IrMember *)block->members, block->count, 0};
            break;
        }
        IrMember member = block->members[index];
        member.decorations = (IrDecorations){0};
        FOR_EACH(decoration, block->members[index].decorations) {
            if (decoration->kind != SpvDecorationNonWritable)
                LIST_PUSH(trimmer->scratch, member.decorations, *decoration);
        }
        LIST_PUSH(trimmer->scratch, members, member);
    }
    if (members.items != block->members)
        ir_decorate(trimmer->module, &global->decorations, SpvDecorationNonWritable);
    return struct_of(trimmer, &members, &(IrType){.is_block = true, .name = trimmer->keeps_names ? block->name : NULL});
}

bool trim_buffers_pass(Optimizer *optimizer) {
    if (optimizer->options->keep_members)
        return false;
    Trimmer trimmer = {
        .module = optimizer->module, .scratch = optimizer->scratch, .keeps_names = optimizer->options->keep_names};
    LIST(BufferGroup *) groups = {0};
    Map groups_by_type = {0};
    FOR_EACH(item, optimizer->module->globals) {
        IrGlobal *global = *item;
        const IrType *block = block_of(global);
        // HLSL can state no offsets inside an array of constant buffers.
        if (block != NULL && is_descriptor_array(global) && global->value->type->storage == SpvStorageClassUniform)
            continue;
        if (block == NULL || (global->value->use_count == 0 && !global->is_kept) ||
            !is_only_accessed_in_parts(global->value) || ir_holds_specialized_array(block))
            continue;
        block = shared_block(&trimmer, global, block);
        const IrType *key = ir_pointer_type(optimizer->module, global->value->type->storage, block);
        void **slot = map_slot(&groups_by_type, optimizer->scratch, pointer_key(key));
        if (*slot == NULL) {
            *slot = arena_copy(optimizer->scratch, &(BufferGroup){block, .name = block_of(global)->name},
                               sizeof(BufferGroup));
            LIST_PUSH(optimizer->scratch, groups, *slot);
        }
        BufferGroup *group = *slot;
        LIST_PUSH(optimizer->scratch, group->globals, global);
        collect_accesses(&trimmer, group, global->value, &(IrValueList){&global->value, 1, 1});
    }
    FOR_EACH(group, groups)
        trim_group(&trimmer, *group);
    return groups.count > 0;
}
