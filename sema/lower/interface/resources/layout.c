// Lays out types in buffers. The rules are rows of one table; docs/interface.md describes them.
#include "sema/lower/interface/resources/layout.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { REGISTER_SIZE = 16, POINTER_SIZE = 8 };

typedef enum RuleName {
    RULE_NONE,
    RULE_STD140,
    RULE_STD430,
    RULE_RELAXED_STD140,
    RULE_RELAXED_STD430,
    RULE_REGISTERS, // Direct3D's constant buffers
    RULE_SCALAR,    // also Direct3D's structured buffers
    RULE_GLSLANG_STD140,
    RULE_GLSLANG_STD430,
    RULE_GLSLANG_GLOBALS,
} RuleName;

typedef struct LayoutRule {
    bool aligns_vectors;        // to two or four scalars, and not just to one
    bool packs_vectors;         // a member vector needs only its scalar's alignment, if it straddles no register
    bool aligns_to_register;    // arrays, matrices and structs
    bool shares_tails;          // what follows an array, a matrix or a struct may lie in its padding
    bool spreads_thin_matrices; // a matrix with one row or column is no vector, if its order says so
    RuleName struct_members;    // the rule inside a struct, if it is another
    RuleName struct_size;       // the rule that gives a struct its size, if it is another
} LayoutRule;

static const LayoutRule rules[] = {
    [RULE_STD140] = {.aligns_vectors = true, .aligns_to_register = true},
    [RULE_STD430] = {.aligns_vectors = true},
    [RULE_RELAXED_STD140] = {.aligns_vectors = true, .packs_vectors = true, .aligns_to_register = true},
    [RULE_RELAXED_STD430] = {.aligns_vectors = true, .packs_vectors = true},
    [RULE_REGISTERS] = {.packs_vectors = true,
                        .aligns_to_register = true,
                        .shares_tails = true,
                        .spreads_thin_matrices = true},
    [RULE_SCALAR] = {0},
    [RULE_GLSLANG_STD140] = {.aligns_vectors = true,
                             .packs_vectors = true,
                             .aligns_to_register = true,
                             .shares_tails = true,
                             .spreads_thin_matrices = true,
                             .struct_size = RULE_GLSLANG_GLOBALS},
    [RULE_GLSLANG_STD430] = {.aligns_vectors = true, .packs_vectors = true, .struct_size = RULE_STD430},
    [RULE_GLSLANG_GLOBALS] = {.aligns_vectors = true,
                              .aligns_to_register = true,
                              .spreads_thin_matrices = true,
                              .struct_members = RULE_GLSLANG_STD140},
};

// By MemoryKind: constant, storage and texture buffers, $Globals, and push constants.
static const RuleName rule_choices[][MEMORY_KIND_COUNT] = {
    [LAYOUT_DEFAULT] = {RULE_RELAXED_STD140, RULE_RELAXED_STD430, RULE_RELAXED_STD430, RULE_RELAXED_STD140,
                        RULE_RELAXED_STD430},
    [LAYOUT_GL] = {RULE_STD140, RULE_STD430, RULE_STD430, RULE_STD140, RULE_STD430},
    [LAYOUT_DX] = {RULE_REGISTERS, RULE_SCALAR, RULE_REGISTERS, RULE_REGISTERS, RULE_SCALAR},
    [LAYOUT_SCALAR] = {RULE_SCALAR, RULE_SCALAR, RULE_SCALAR, RULE_SCALAR, RULE_SCALAR},
};

static const RuleName glslang_choices[MEMORY_KIND_COUNT] = {RULE_GLSLANG_STD140, RULE_GLSLANG_STD430,
                                                            RULE_GLSLANG_STD430, RULE_GLSLANG_GLOBALS, RULE_STD430};

typedef struct Layout {
    const IrType *type;
    uint64_t size;
    uint32_t alignment;
    uint32_t matrix_stride;
    uint32_t lane_size; // of a vector, and 0 for anything else
} Layout;

typedef struct LayoutTask {
    Lowering *lowering;
    const LayoutRule *rule;
    bool is_row_major;       // in HLSL's sense
    bool keeps_rows_apart;   // a row-major matrix is an array of rows
    SourceLocation location; // of the declaration being laid out
} LayoutTask;

static Layout lay_out(LayoutTask task, const Type *type);

static uint32_t aggregate_alignment(const LayoutRule *rule, uint32_t alignment) {
    return rule->aligns_to_register && alignment < REGISTER_SIZE ? REGISTER_SIZE : alignment;
}

static bool is_row_major(const Lowering *lowering, Modifiers modifiers) {
    if (modifiers & (MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR))
        return (modifiers & MODIFIER_ROW_MAJOR) != 0;
    return lowering->options->row_major_default;
}

static LayoutTask start_task(Lowering *lowering, MemoryKind memory, Modifiers modifiers) {
    const Options *options = lowering->options;
    bool is_glslang = has_glslang_layout(options);
    return (LayoutTask){.lowering = lowering,
                        .rule = &rules[is_glslang ? glslang_choices[memory] : rule_choices[options->layout][memory]],
                        .is_row_major = is_row_major(lowering, modifiers),
                        .location = lowering->builder.location};
}

// ---- Numbers

static const IrType *signed_scalar(Lowering *lowering, ScalarKind scalar) {
    const IrType *value = lower_type(lowering, scalar_type(scalar));
    if (is_float_scalar(scalar))
        return value;
    IrType description = {.kind = IR_TYPE_INT, .width = 32, .value = value};
    if (scalar != SCALAR_BOOL) {
        description.width = value->width;
        description.is_signed = scalar_infos[scalar].is_signed;
    }
    return ir_intern_type(lowering->module, &description);
}

const IrType *lower_signed_type(Lowering *lowering, const Type *type) {
    IrModule *module = lowering->module;
    if (type->kind == TYPE_ARRAY)
        return ir_array_type(module, lower_signed_type(lowering, type->element), type->length);
    if (!is_numeric(type) || is_float_scalar(type->scalar))
        return lower_type(lowering, type);
    const IrType *scalar = signed_scalar(lowering, type->scalar);
    if (is_long_vector(type))
        return ir_array_type(module, scalar, type->columns);
    if (has_rows(type))
        return ir_array_type(module, ir_vector_type(module, scalar, type->columns), type->rows);
    return ir_vector_type(module, scalar, (uint32_t)type->rows * type->columns);
}

static Layout lay_out_vector(LayoutTask task, ScalarKind scalar, uint32_t lanes) {
    const IrType *lane = signed_scalar(task.lowering, scalar);
    uint32_t lane_size = lane->width / 8;
    uint32_t aligned_lanes = !task.rule->aligns_vectors ? 1 : lanes == 3 ? 4 : lanes;
    return (Layout){.type = ir_vector_type(task.lowering->module, lane, lanes),
                    .size = (uint64_t)lanes * lane_size,
                    .alignment = aligned_lanes * lane_size,
                    .lane_size = lane_size};
}

// `length` is 0 for a runtime array. `value` is NULL unless the array stands for something else.
static Layout repeat(LayoutTask task, Layout element, uint32_t length, const IrType *value) {
    uint32_t alignment = aggregate_alignment(task.rule, element.alignment);
    // SPIR-V forbids a stride of zero, so several empty structs do take room.
    uint64_t stride = round_up(element.size == 0 && length > 1 ? 1 : element.size, alignment);
    uint64_t size = stride * length;
    if (task.rule->shares_tails && length > 0)
        size -= stride - element.size;
    IrType description = {.kind = IR_TYPE_ARRAY, .element = element.type, .count = length, .value = value};
    description.stride = stride > 0 ? (uint32_t)stride : alignment; // one empty struct, or a runtime array of them
    return (Layout){.type = ir_intern_type(task.lowering->module, &description),
                    .size = size,
                    .alignment = alignment,
                    .matrix_stride = element.matrix_stride};
}

static Layout lay_out_long_vector(LayoutTask task, const Type *type) {
    if (task.rule->aligns_to_register)
        report_error(task.lowering->context, task.location, "a constant buffer cannot hold the long vector '%s'",
                     type_name(task.lowering->arena, type));
    return repeat(task, lay_out_vector(task, type->scalar, 1), type->columns, NULL);
}

// The struct tells it from an array of rows: see sema/lower/column_matrices.c.
static Layout lay_out_columns(LayoutTask task, const Type *type) {
    Layout layout = repeat(task, lay_out_vector(task, type->scalar, type->rows), type->columns, NULL);
    IrMember columns = {.type = layout.type, .name = "columns", .has_offset = true};
    IrType description = {.kind = IR_TYPE_STRUCT, .count = 1, .members = &columns};
    description.name = arena_format(task.lowering->arena, "column_major.%s", type_name(task.lowering->arena, type));
    layout.type = ir_intern_type(task.lowering->module, &description);
    return layout;
}

static Layout lay_out_matrix(LayoutTask task, const Type *type) {
    if (has_rows(type) && !is_float_scalar(type->scalar) && !task.is_row_major)
        return lay_out_columns(task, type);
    bool by_rows = task.is_row_major;
    uint32_t lanes = by_rows ? type->columns : type->rows, count = by_rows ? type->rows : type->columns;
    const IrType *value = lower_type(task.lowering, type);
    if (!has_rows(type) && (count == 1 || !task.rule->spreads_thin_matrices))
        return lay_out_vector(task, type->scalar, lanes * count);
    bool is_matrix = value->kind == IR_TYPE_MATRIX && !(by_rows && task.keeps_rows_apart);
    Layout layout = repeat(task, lay_out_vector(task, type->scalar, lanes), count, is_matrix ? NULL : value);
    if (is_matrix) {
        layout.matrix_stride = layout.type->stride;
        layout.type = value;
    }
    return layout;
}

// ---- Members

typedef struct Placement {
    const Variable *variable;
    uint32_t member;
    uint64_t offset, size;
} Placement;

static const Register *find_constant_register(const Variable *variable) {
    FOR_EACH(candidate, variable->annotations->registers) {
        if (candidate->register_class == 'c' && variable->block == NULL && variable->storage == STORAGE_EXTERNAL)
            return candidate;
    }
    return NULL;
}

static bool find_inline_offset(Lowering *lowering, const Variable *variable, uint32_t *offset) {
    FOR_EACH(attribute, variable->attributes) {
        if (name_is(attribute->name, "vk::ext_decorate") &&
            attribute_number(lowering, attribute, 0) == SpvDecorationOffset) {
            *offset = attribute_number(lowering, attribute, 1);
            return true;
        }
    }
    return false;
}

static bool find_explicit_offset(Lowering *lowering, const Variable *variable, uint64_t *offset) {
    uint32_t number = 0;
    const Register *constant_register = find_constant_register(variable);
    if (find_number(lowering, &variable->attributes, "vk::offset", &number))
        *offset = number;
    else if (find_inline_offset(lowering, variable, &number))
        *offset = number;
    else if (variable->annotations->has_pack_offset)
        *offset = variable->annotations->pack_offset;
    else if (constant_register != NULL)
        *offset = (uint64_t)constant_register->number * REGISTER_SIZE;
    else
        return false;
    return true;
}

// As under DXC, straddling is seen only within a vector's own struct. The emitter refuses what nesting then breaks.
static uint64_t next_offset(const LayoutRule *rule, const Layout *member, uint64_t end) {
    if (!rule->packs_vectors || member->lane_size == 0)
        return round_up(end, member->alignment);
    uint64_t offset = round_up(end, member->lane_size <= 4 ? member->lane_size : member->alignment);
    return offset % REGISTER_SIZE + member->size > REGISTER_SIZE ? round_up(offset, REGISTER_SIZE) : offset;
}

// glslang takes any offset, and Direct3D's constant buffers need only that each scalar is aligned.
static void check_alignment(LayoutTask task, const Variable *variable, Layout layout, uint64_t offset) {
    if (task.lowering->options->dialect.glslang_layout)
        return;
    if (task.rule->shares_tails) {
        task.rule = &rules[RULE_SCALAR];
        layout.alignment = (uint32_t)packed_extent(variable->type).alignment;
    } else if (task.rule->packs_vectors && layout.lane_size != 0) {
        layout.alignment = layout.lane_size;
    }
    if (next_offset(task.rule, &layout, offset) != offset)
        report_error(task.lowering->context, variable->location,
                     "Vulkan cannot place '%s' at offset %u; the next that it allows is %u", variable_name(variable),
                     (uint32_t)offset, (uint32_t)next_offset(task.rule, &layout, offset));
}

static int compare_placements(const void *left_pointer, const void *right_pointer) {
    const Placement *left = left_pointer, *right = right_pointer;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return left->member < right->member ? -1 : 1;
}

static void report_overlaps(Lowering *lowering, Placement *placements, uint32_t count) {
    qsort(placements, count, sizeof *placements, compare_placements);
    for (uint32_t index = 1; index < count; index++) {
        const Placement *before = &placements[index - 1], *after = &placements[index];
        if (before->offset + before->size <= after->offset)
            continue;
        const Variable *blamed = before->offset == after->offset ? before->variable : after->variable;
        report_error(lowering->context, blamed->location, "'%s' at offset %u overlaps '%s'",
                     variable_name(after->variable), (uint32_t)after->offset, variable_name(before->variable));
    }
}

static Layout lay_out_declaration(LayoutTask task, const Variable *variable, IrMember *member) {
    task.is_row_major = is_row_major(task.lowering, variable->modifiers);
    // Made-up members have no location, and that of a cooperative matrix lies in its header.
    if (variable->location != 0 && !is_cooperative_matrix(variable->type))
        task.location = variable->location;
    Layout layout = lay_out(task, variable->type);
    *member = (IrMember){.type = layout.type,
                         .name = variable_name(variable),
                         .has_offset = true,
                         .is_row_major = layout.matrix_stride != 0 && !task.is_row_major,
                         .matrix_stride = layout.matrix_stride,
                         .location = variable->location};
    decorate_precision(task.lowering, variable->type, &member->decorations);
    const Attribute *with_ids = find_attribute(&variable->attributes, "vk::ext_decorate_id");
    if (with_ids != NULL)
        report_error(task.lowering->context, with_ids->location, "SPIR-V cannot decorate a buffer's member with ids");
    apply_inline_decorations(task.lowering, &variable->attributes, &member->decorations);
    apply_inline_requirements(task.lowering, &variable->attributes);
    return layout;
}

// In DXC's $Globals, what has no register follows everything that has one.
static bool stands_apart(const Lowering *lowering, const Variable *variable) {
    return find_constant_register(variable) != NULL && !lowering->options->dialect.glslang_layout;
}

static uint64_t end_of_registers(Lowering *lowering, const VariableList *variables, const Layout *layouts) {
    uint64_t end = 0, offset = 0;
    for (uint32_t index = 0; index < variables->count; index++) {
        const Variable *variable = variables->items[index];
        if (stands_apart(lowering, variable) && find_explicit_offset(lowering, variable, &offset) &&
            offset + layouts[index].size > end)
            end = offset + layouts[index].size;
    }
    return end;
}

static bool ends_in_row_major_matrix(const IrMember *member) {
    const IrType *type = ir_without_arrays(member->type);
    if (type->kind == IR_TYPE_STRUCT)
        return type->count > 0 && ends_in_row_major_matrix(&type->members[type->count - 1]);
    return member->matrix_stride != 0 && !member->is_row_major;
}

// Direct3D puts a member in the padding of a matrix's last row. Vulkan allows that only after an array.
static void uncover_padding(LayoutTask task, const Placement *before, const Placement *after, IrMember *member) {
    uint64_t end = before->offset + before->size;
    if (!task.rule->shares_tails || after->offset >= round_up(end, REGISTER_SIZE) || after->offset < end ||
        !ends_in_row_major_matrix(member))
        return;
    task.keeps_rows_apart = true;
    lay_out_declaration(task, before->variable, member);
    member->offset = (uint32_t)before->offset;
}

// An empty struct takes no room and moves nothing, but Vulkan wants it aligned, unless the layout counts as scalar.
static void align_if_empty(const LayoutRule *rule, const Placement *placement, uint64_t end, IrMember *member) {
    uint32_t alignment = aggregate_alignment(rule, 1);
    if (rule != &rules[RULE_REGISTERS] && placement->size == 0 && placement->offset % alignment != 0)
        member->offset = (uint32_t)round_up(end, alignment);
}

// Fills in `members`. The result has no type yet.
static Layout place_members(LayoutTask task, const VariableList *variables, IrMember *members) {
    Lowering *lowering = task.lowering;
    Layout *layouts = ARENA_ARRAY(lowering->arena, Layout, variables->count);
    Placement *placements = ARENA_ARRAY(lowering->arena, Placement, variables->count);
    for (uint32_t index = 0; index < variables->count; index++)
        layouts[index] = lay_out_declaration(task, variables->items[index], &members[index]);

    Layout whole = {.alignment = 1};
    uint64_t end = end_of_registers(lowering, variables, layouts);
    bool has_explicit_offsets = false;
    for (uint32_t index = 0; index < variables->count; index++) {
        const Variable *variable = variables->items[index];
        const Layout *layout = &layouts[index];
        uint64_t offset = next_offset(task.rule, layout, end);
        if (find_explicit_offset(lowering, variable, &offset)) {
            has_explicit_offsets = true;
            check_alignment(task, variable, *layout, offset);
        }
        if (offset + layout->size > UINT32_MAX)
            report_fatal(lowering->context, variable->location, "'%s' makes its buffer larger than 4 GiB",
                         variable_name(variable));
        if (!stands_apart(lowering, variable))
            end = offset + layout->size;
        members[index].offset = (uint32_t)offset;
        placements[index] = (Placement){variable, index, offset, layout->size};
        whole.size = offset + layout->size > whole.size ? offset + layout->size : whole.size;
        whole.alignment = layout->alignment > whole.alignment ? layout->alignment : whole.alignment;
    }
    for (uint32_t index = 0; index < variables->count; index++) {
        align_if_empty(task.rule, &placements[index], whole.size, &members[index]);
        if (index > 0)
            uncover_padding(task, &placements[index - 1], &placements[index], &members[index - 1]);
    }
    if (has_explicit_offsets)
        report_overlaps(lowering, placements, variables->count);
    return whole;
}

const char *record_name(Lowering *lowering, const Record *record) {
    return record->name != NULL ? record->name->text : intern(lowering->context, "anon")->text;
}

static LayoutTask under_rule(LayoutTask task, RuleName rule) {
    task.rule = &rules[rule];
    return task;
}

static Layout lay_out_struct(LayoutTask task, const Record *record) {
    uint32_t count = record->members.count;
    IrMember *members = ARENA_ARRAY(task.lowering->arena, IrMember, count);
    Layout layout = place_members(task, &record->members, members);
    if (count > 0)
        layout.alignment = aggregate_alignment(task.rule, layout.alignment);
    if (task.rule->struct_size != RULE_NONE) {
        IrMember *unused = ARENA_ARRAY(task.lowering->arena, IrMember, count);
        layout.size = place_members(under_rule(task, task.rule->struct_size), &record->members, unused).size;
    }
    if (!task.rule->shares_tails || task.rule->struct_size != RULE_NONE)
        layout.size = round_up(layout.size, layout.alignment);
    IrType description = {.kind = IR_TYPE_STRUCT, .count = count, .members = members};
    description.name = record_name(task.lowering, record);
    layout.type = ir_intern_type(task.lowering->module, &description);
    return layout;
}

// ---- Any type

static Layout lay_out_object(LayoutTask task, const Type *type) {
    if (is_object(type, OBJECT_SPIRV_TYPE) && type->arguments->items[2].value > 0)
        return (Layout){.type = lower_type(task.lowering, type),
                        .size = (uint32_t)type->arguments->items[1].value,
                        .alignment = (uint32_t)type->arguments->items[2].value};
    if (is_cooperative_matrix(type))
        report_error(
            task.lowering->context, task.location,
            "a cooperative matrix can only be a local or a static; a global that is not 'static' lies in a buffer");
    else if (!is_object(type, OBJECT_BUFFER_POINTER))
        report_error(task.lowering->context, task.location, "a buffer cannot hold a '%s'",
                     type_name(task.lowering->arena, type));
    // What it points at is laid out by a task of its own, which takes its place from the builder.
    SourceLocation outer = task.lowering->builder.location;
    task.lowering->builder.location = task.location;
    const IrType *pointer = lower_type(task.lowering, type);
    task.lowering->builder.location = outer;
    return (Layout){.type = pointer, .size = POINTER_SIZE, .alignment = POINTER_SIZE};
}

// What follows a specialized array stays where its default length puts it.
static Layout lay_out_array(LayoutTask task, const Type *type) {
    require_known_length(task.lowering, type->element, task.location);
    Layout layout = repeat(task, lay_out(task, type->element), type->length, NULL);
    if (type->specialized != NULL) {
        IrType description = {.kind = IR_TYPE_ARRAY,
                              .element = layout.type->element,
                              .count = lower_length(task.lowering, type),
                              .stride = layout.type->stride};
        layout.type = ir_intern_type(task.lowering->module, &description);
    }
    return layout;
}

static Layout compute_layout(LayoutTask task, const Type *type) {
    switch (type->kind) {
    case TYPE_SCALAR:
    case TYPE_ENUM:
    case TYPE_VECTOR:
        return is_long_vector(type) ? lay_out_long_vector(task, type)
                                    : lay_out_vector(task, type->scalar, type->columns);
    case TYPE_MATRIX: return lay_out_matrix(task, type);
    case TYPE_ARRAY: return lay_out_array(task, type);
    case TYPE_STRUCT:
        if (task.rule->struct_members != RULE_NONE)
            return lay_out(under_rule(task, task.rule->struct_members), type);
        return lay_out_struct(task, type->record);
    default: return lay_out_object(task, type);
    }
}

static Layout lay_out(LayoutTask task, const Type *type) {
    Lowering *lowering = task.lowering;
    bool by_rows = task.is_row_major && without_arrays(type)->kind == TYPE_MATRIX;
    uint64_t key =
        pointer_key(type) << 6 | (uint64_t)(task.rule - rules) << 2 | (uint64_t)task.keeps_rows_apart << 1 | by_rows;
    const Layout *known = map_find(&lowering->interface->layouts, key);
    if (known != NULL)
        return *known;
    Layout layout = compute_layout(task, type);
    *map_slot(&lowering->interface->layouts, lowering->arena, key) =
        arena_copy(lowering->arena, &layout, sizeof layout);
    return layout;
}

const IrType *lower_memory_type(Lowering *lowering, const Type *type, MemoryKind memory, Modifiers modifiers) {
    return lay_out(start_task(lowering, memory, modifiers), type).type;
}

// ---- Blocks

static const IrType *block_type(Lowering *lowering, BlockDescription block, IrMember *members, uint32_t count) {
    for (uint32_t index = 0; block.is_read_only && index < count; index++)
        ir_decorate(lowering->module, &members[index].decorations, SpvDecorationNonWritable);
    IrType description = {
        .kind = IR_TYPE_STRUCT, .count = count, .members = members, .is_block = true, .name = block.name};
    return ir_intern_type(lowering->module, &description);
}

const IrType *lay_out_block(Lowering *lowering, BlockDescription block, const VariableList *members) {
    IrMember *placed = ARENA_ARRAY(lowering->arena, IrMember, members->count);
    place_members(start_task(lowering, block.memory, 0), members, placed);
    return block_type(lowering, block, placed, members->count);
}

const IrType *lay_out_element_block(Lowering *lowering, BlockDescription block, const Type *element) {
    LayoutTask task = start_task(lowering, block.memory, block.order);
    Layout layout = repeat(task, lay_out(task, element), 0, NULL);
    IrMember member = {.type = layout.type,
                       .name = lowering->options->dialect.glslang_names ? "@data" : NULL,
                       .has_offset = true,
                       .is_row_major = layout.matrix_stride != 0 && !task.is_row_major,
                       .matrix_stride = layout.matrix_stride};
    return block_type(lowering, block, &member, 1);
}
