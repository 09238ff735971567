// Splits the parameters and the result of an entry point into stage variables, one for each leaf with a semantic.
#include "sema/lower/interface/stages/signature.h"

#include <stdlib.h>

#include "base/limits.h"
#include "sema/lower/interface/resources/layout.h"

enum {
    LIMIT_BUILTIN_SCALARS = 32,
    INTERPOLATING = MODIFIER_LINEAR | MODIFIER_CENTROID | MODIFIER_NO_PERSPECTIVE | MODIFIER_SAMPLE,
    INHERITED_MODIFIERS = INTERPOLATING | MODIFIER_NO_INTERPOLATION | MODIFIER_PRECISE,
};

// What a declaration hands down to its parts. A semantic or a location on a struct counts on through its leaves.
typedef struct Heritage {
    Port port;
    Modifiers modifiers;
    Semantic *semantic;
    uint32_t *location;
    const char *path; // NULL unless variables are named by their paths
    bool is_repeated; // a later element of an array of structs, whose fields' semantics have been seen
} Heritage;

static uint32_t count_locations(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length * count_locations(type->element);
    uint32_t rows = has_rows(type) ? type->rows : 1;
    return scalar_infos[type->scalar].width == 64 && type->leaf_count / rows > 2 ? 2 * rows : rows;
}

static bool is_integer_like(const Type *type) {
    return !is_float_scalar(without_arrays(type)->scalar);
}

static void decorate_interpolation(Lowering *lowering, IrGlobal *global, Modifiers modifiers) {
    if (modifiers & MODIFIER_CENTROID)
        ir_decorate(lowering->module, &global->decorations, SpvDecorationCentroid);
    if (modifiers & MODIFIER_SAMPLE)
        ir_decorate(lowering->module, &global->decorations, SpvDecorationSample);
}

// ---- Ordinary variables

static void decorate_varying(Lowering *lowering, const StageVariable *variable, Modifiers modifiers) {
    IrGlobal *global = variable->node->global;
    const Type *type = without_arrays(variable->node->type);
    if (is_integer_like(type) || type->scalar == SCALAR_DOUBLE || (modifiers & MODIFIER_NO_INTERPOLATION)) {
        ir_decorate(lowering->module, &global->decorations, SpvDecorationFlat);
        return;
    }
    if (modifiers & MODIFIER_NO_PERSPECTIVE)
        ir_decorate(lowering->module, &global->decorations, SpvDecorationNoPerspective);
    decorate_interpolation(lowering, global, modifiers);
}

static void create_ordinary(Lowering *lowering, StageVariable *variable, Modifiers modifiers) {
    IrModule *module = lowering->module;
    Point point = variable->port.point;
    bool is_output = (point & OUTPUT_POINTS) != 0;
    const IrType *type = lower_signed_type(lowering, variable->node->type);
    if (variable->port.vertex_count > 0)
        type = ir_array_type(module, type, variable->port.vertex_count);
    const char *name = variable->path;
    if (name == NULL && variable->semantic.text != NULL)
        name = arena_format(lowering->arena, "%s.var.%s", is_output ? "out" : "in", variable->semantic.text);
    IrGlobal *global =
        ir_create_global(module, name, is_output ? SpvStorageClassOutput : SpvStorageClassInput, type, NULL);
    global->is_read_only = !is_output;
    global->is_kept = lowering->options->keep_interface || (is_output && point != PIXEL_OUT);
    variable->node->global = global;
    LIST_PUSH(lowering->arena, lowering->entry->interface, global);

    if (point & (PATCH_OUT | DOMAIN_IN))
        ir_decorate(module, &global->decorations, SpvDecorationPatch);
    if (point == MESH_PRIMITIVE_OUT)
        ir_decorate(module, &global->decorations, SpvDecorationPerPrimitiveEXT);
    // Pipeline libraries, and shaders that are translated to GLSL, need the same interpolation on both sides.
    if (point == PIXEL_IN || (point & RASTER_OUTPUTS))
        decorate_varying(lowering, variable, modifiers);
    if (variable->port.stream > 0)
        ir_decorate_with(module, &global->decorations, SpvDecorationStream, variable->port.stream);
    decorate_precision(lowering, variable->node->type, &global->decorations);
    if (is_integer_like(variable->node->type) && (modifiers & INTERPOLATING) && point == PIXEL_IN &&
        !lowering->options->dialect.optional_semantics)
        report_error(lowering->context, variable->declaration->location, "an integer cannot be interpolated");
}

// ---- Built-ins

static Adjustment choose_adjustment(const Options *options, SpvBuiltIn builtin, Point point) {
    if (builtin == SpvBuiltInPosition && options->invert_y && (point & RASTER_OUTPUTS))
        return ADJUST_NEGATE_Y;
    if (builtin == SpvBuiltInFragCoord && options->dx_position_w)
        return ADJUST_INVERT_W;
    if (builtin == SpvBuiltInVertexIndex && options->nonzero_base_vertex)
        return ADJUST_SUBTRACT_BASE_VERTEX;
    if (builtin == SpvBuiltInInstanceIndex && options->nonzero_base_instance)
        return ADJUST_SUBTRACT_BASE_INSTANCE;
    return ADJUST_NOTHING;
}

// NULL if the declared type suits the built-in.
static const char *required_type(const StageVariable *variable) {
    const SystemValue *row = variable->builtin;
    const Type *type = variable->node->type;
    if (row->builtin == SpvBuiltInPosition && (variable->port.point & OUTPUT_POINTS))
        return type->kind == TYPE_VECTOR && type->columns == 4 && !is_integer_like(type) ? NULL : "a float4";
    if (row->builtin == SpvBuiltInFullyCoveredEXT)
        return type == scalar_type(SCALAR_UINT) ? NULL : "a uint";
    return row->array_length == SHARED_ARRAY && is_integer_like(type) ? "made of floats" : NULL;
}

static void create_builtin(Lowering *lowering, StageVariable *variable, Modifiers modifiers) {
    const SystemValue *row = variable->builtin;
    StageNode *node = variable->node;
    uint32_t most_scalars =
        row->array_length > 0 && row->array_length != SHARED_ARRAY ? row->array_length : LIMIT_BUILTIN_SCALARS;
    if (node->type->leaf_count > most_scalars)
        report_error(lowering->context, variable->declaration->location, "%s holds at most %u numbers", row->name,
                     most_scalars);
    const char *required = required_type(variable);
    if (required != NULL && !lowering->options->dialect.optional_semantics)
        report_error(lowering->context, variable->semantic.location, "%s must be %s, not '%s'", row->name, required,
                     type_name(lowering->arena, node->type));
    node->stored = lanes_type(row->scalar, row->lanes);
    node->kind = row->array_length > 0 ? NODE_SLICE : NODE_CONVERTED;
    if (row->array_length == SHARED_ARRAY)
        return;

    SpvBuiltIn builtin = row->builtin;
    if (builtin == SpvBuiltInBaryCoordKHR && (modifiers & MODIFIER_NO_PERSPECTIVE))
        builtin = SpvBuiltInBaryCoordNoPerspKHR;
    const IrType *type = lower_type(lowering, node->stored);
    if (row->array_length > 0)
        type = ir_array_type(lowering->module, type, row->array_length);
    node->global = builtin_variable_at(lowering, builtin, variable->port, type);
    node->owns_array = true;
    node->adjustment = choose_adjustment(lowering->options, builtin, variable->port.point);
    if (node->adjustment == ADJUST_NOTHING && lower_type(lowering, node->type) == type)
        node->kind = NODE_VARIABLE;
    if (variable->port.point == PIXEL_IN && row->scalar == SCALAR_FLOAT)
        decorate_interpolation(lowering, node->global, modifiers);
    if (builtin == SpvBuiltInFragDepth)
        ir_add_execution_mode(lowering->module, lowering->entry, SpvExecutionModeDepthReplacing, NULL, 0);
    if (row->mode != 0)
        ir_add_execution_mode(lowering->module, lowering->entry, row->mode, NULL, 0);
}

// ---- Leaves

// The row that gives the variable its meaning, or NULL for a semantic of the user's own.
static const SystemValue *resolve_meaning(Lowering *lowering, const StageVariable *variable) {
    Context *context = lowering->context;
    const Semantic *semantic = &variable->semantic;
    Point point = variable->port.point;
    bool is_known = false;
    const Attribute *attribute = find_attribute(&variable->declaration->attributes, "vk::builtin");
    if (attribute != NULL) {
        const char *name = attribute_string(context, attribute, 0);
        const SystemValue *row = find_vulkan_builtin(name, point, &is_known);
        if (variable->has_location)
            report_error(context, attribute->location, "vk::builtin cannot be used together with vk::location");
        else if (!is_known)
            report_error(context, attribute->location, "unknown built-in '%s'", name);
        else if (row == NULL)
            report_error(context, attribute->location, "the built-in '%s' cannot be %s", name, describe_point(point));
        return row;
    }
    if (semantic->text == NULL) {
        if (!lowering->options->dialect.optional_semantics)
            report_error(context, variable->declaration->location, "%s needs a semantic", describe_point(point));
        return NULL;
    }
    const SystemValue *row = find_system_value(semantic->name, point, &is_known);
    if (row == NULL && lowering->options->dialect.direct3d9 && (semantic->index == 0 || point == PIXEL_OUT))
        row = find_direct3d9_value(semantic->name, point);
    if (row != NULL || lowering->options->dialect.optional_semantics)
        return row;
    if (!is_known && is_reserved_semantic(semantic->name))
        report_unknown_system_value(context, semantic);
    else if (is_known || !(point & VARYING_POINTS))
        report_error(context, semantic->location, "the semantic '%s' cannot be used on %s", semantic->text,
                     describe_point(point));
    return NULL;
}

static void claim_semantic(Lowering *lowering, const StageVariable *variable) {
    const Semantic *semantic = &variable->semantic;
    uint64_t key = (uint64_t)intern(lowering->context, semantic->text)->id << 32 |
                   (uint64_t)variable->port.stream << 24 | variable->port.point;
    void **owner = map_slot(&lowering->interface->signature->semantics, lowering->arena, key);
    if (*owner != NULL)
        report_error(lowering->context, semantic->location, "the semantic '%s' is used more than once", semantic->text);
    *owner = variable->node;
}

static void take_inherited(Lowering *lowering, StageVariable *variable, Heritage heritage) {
    if (heritage.semantic != NULL) {
        variable->semantic = *heritage.semantic;
        if (variable->semantic.index > 0)
            variable->semantic.text =
                arena_format(lowering->arena, "%s%u", variable->semantic.name, variable->semantic.index);
        heritage.semantic->index += variable->location_count;
    }
    if (heritage.location != NULL) {
        variable->has_location = true;
        variable->location = *heritage.location;
        *heritage.location += variable->location_count;
    }
}

static void apply_attributes(Lowering *lowering, const StageVariable *variable) {
    const Attributes *attributes = &variable->declaration->attributes;
    IrGlobal *global = variable->node->global;
    const Attribute *index = find_attribute(attributes, "vk::index");
    if (index != NULL && variable->port.point != PIXEL_OUT)
        report_error(lowering->context, index->location, "vk::index is allowed only on a pixel shader's output");
    else if (index != NULL && attribute_number(lowering, index, 0) > 1)
        report_error(lowering->context, index->location, "vk::index must be 0 or 1");
    if (global == NULL)
        return;
    global->value->location = variable->declaration->location;
    if (index != NULL)
        ir_decorate_with(lowering->module, &global->decorations, SpvDecorationIndex,
                         attribute_number(lowering, index, 0));
    global->semantic = variable->semantic.text;
    if (lowering->options->reflect_decorations && variable->semantic.text != NULL &&
        ir_find_decoration(&global->decorations, SpvDecorationUserSemantic) == NULL)
        decorate_with_text(lowering, &global->decorations, SpvDecorationUserSemantic, variable->semantic.text);
    apply_inline_decorations(lowering, attributes, &global->decorations);
    apply_inline_requirements(lowering, attributes);
}

// Where semantics are optional, an input that nothing can supply is allowed.
static StageNode *stand_in_for(Lowering *lowering, const StageVariable *variable) {
    const IrType *type = lower_type(lowering, variable->node->type);
    if (lowering->options->dialect.optional_semantics)
        report_warning(lowering->context, "unsupplied-input", variable->declaration->location,
                       "nothing supplies %s '%s', so it is zero", describe_point(variable->port.point),
                       variable_name(variable->declaration));
    variable->node->global = ir_create_global(lowering->module, variable->path, SpvStorageClassPrivate, type,
                                              ir_constant_zero(lowering->module, type));
    return variable->node;
}

static StageNode *declare_leaf(Lowering *lowering, const Variable *declaration, const Type *type, Heritage heritage) {
    Signature *signature = lowering->interface->signature;
    if (!is_numeric(without_arrays(type)) || is_long_vector(without_arrays(type)) || type->leaf_count == 0)
        report_fatal(lowering->context, declaration->location, "%s cannot have the type '%s'",
                     describe_point(heritage.port.point), type_name(lowering->arena, type));
    StageVariable variable = {.port = heritage.port,
                              .declaration = declaration,
                              .path = heritage.path,
                              .node = create_node(lowering, NODE_VARIABLE, type, 0),
                              .location_count = count_locations(type)};
    variable.node->is_precise = (heritage.modifiers & MODIFIER_PRECISE) && (heritage.port.point & OUTPUT_POINTS);
    take_inherited(lowering, &variable, heritage);
    // Threads' ids are no part of a signature, and may be asked for twice.
    bool has_signature = (heritage.port.point & (VARYING_POINTS | OUTPUT_POINTS)) != 0;
    if (variable.semantic.text != NULL && has_signature && !heritage.is_repeated &&
        !lowering->options->dialect.optional_semantics)
        claim_semantic(lowering, &variable);
    const SystemValue *row = resolve_meaning(lowering, &variable);
    variable.builtin = row != NULL && row->builtin != SpvBuiltInMax ? row : NULL;
    variable.is_target = row != NULL && row->points == PIXEL_OUT && variable.builtin == NULL;
    if (row == NULL && !(heritage.port.point & (VARYING_POINTS | PIXEL_OUT)))
        return stand_in_for(lowering, &variable);
    if (variable.builtin != NULL)
        create_builtin(lowering, &variable, heritage.modifiers);
    else
        create_ordinary(lowering, &variable, heritage.modifiers);
    apply_attributes(lowering, &variable);
    LIST_PUSH(lowering->arena, signature->variables, variable);
    return variable.node;
}

// ---- Aggregates

static StageNode *declare(Lowering *lowering, const Variable *declaration, const Type *type, Heritage heritage);

static StageNode *declare_parts(Lowering *lowering, const Variable *declaration, const Type *type, Heritage heritage) {
    if (without_arrays(type)->kind != TYPE_STRUCT)
        return declare_leaf(lowering, declaration, type, heritage);
    lowering->interface->signature->part_count += part_count(type);
    if (lowering->interface->signature->part_count > LIMIT_STAGE_VARIABLES)
        report_fatal(lowering->context, declaration->location, "the entry point has more than %d stage variables",
                     LIMIT_STAGE_VARIABLES);
    const char *path = heritage.path;
    StageNode *group = create_node(lowering, NODE_GROUP, type, part_count(type));
    for (uint32_t part = 0; part < part_count(type); part++) {
        if (type->kind == TYPE_STRUCT) {
            const Variable *field = type->record->members.items[part];
            heritage.path = path != NULL ? arena_format(lowering->arena, "%s.%s", path, variable_name(field)) : NULL;
            group->children[part] = declare(lowering, field, field->type, heritage);
        } else {
            heritage.path = path != NULL ? arena_format(lowering->arena, "%s[%u]", path, part) : NULL;
            group->children[part] = declare_parts(lowering, declaration, type->element, heritage);
            heritage.is_repeated = true;
        }
    }
    return group;
}

static bool overrides_struct(const Lowering *lowering, const Semantic *semantic, Point point) {
    bool is_known = false;
    const SystemValue *row = find_system_value(semantic->name, point, &is_known);
    return lowering->options->dialect.fields_keep_builtins && row != NULL && row->builtin != SpvBuiltInMax;
}

static StageNode *declare(Lowering *lowering, const Variable *declaration, const Type *type, Heritage heritage) {
    const Annotations *annotations = declaration->annotations;
    Semantic semantic;
    uint32_t location = 0;
    if (annotations->semantic != NULL) {
        semantic = parse_semantic(lowering->arena, annotations->semantic, annotations->semantic_location);
        if (heritage.semantic == NULL || overrides_struct(lowering, &semantic, heritage.port.point))
            heritage.semantic = &semantic;
    }
    if (find_number(lowering, &declaration->attributes, "vk::location", &location))
        heritage.location = &location;
    heritage.modifiers |= declaration->modifiers & INHERITED_MODIFIERS;
    return declare_parts(lowering, declaration, type, heritage);
}

StageNode *declare_stage_variables(Lowering *lowering, const Variable *declaration, const Type *type, Port port) {
    require_known_length(lowering, declaration->type, declaration->location);
    Heritage heritage = {.port = port};
    if (lowering->options->dialect.glslang_names)
        heritage.path = declaration->storage == STORAGE_RESULT ? "@entryPointOutput" : variable_name(declaration);
    return declare(lowering, declaration, type, heritage);
}

// ---- The whole signature

static bool is_distance(const StageVariable *variable, SpvBuiltIn builtin, bool is_output) {
    return variable->builtin != NULL && variable->builtin->builtin == builtin &&
           ((variable->port.point & OUTPUT_POINTS) != 0) == is_output;
}

static int compare_indexes(const void *left_pointer, const void *right_pointer) {
    const StageVariable *left = *(const StageVariable *const *)left_pointer;
    const StageVariable *right = *(const StageVariable *const *)right_pointer;
    if (left->semantic.index != right->semantic.index)
        return left->semantic.index < right->semantic.index ? -1 : 1;
    return left < right ? -1 : 1;
}

// The distances of one direction share an array, in the order of their semantics' indexes.
static void join_distances(Lowering *lowering, SpvBuiltIn builtin, bool is_output) {
    LIST(const StageVariable *) parts = {0};
    FOR_EACH(variable, lowering->interface->signature->variables) {
        if (is_distance(variable, builtin, is_output))
            LIST_PUSH(lowering->arena, parts, variable);
    }
    if (parts.count > 1)
        qsort(parts.items, parts.count, sizeof *parts.items, compare_indexes);
    uint32_t length = 0;
    FOR_EACH(part, parts) {
        StageNode *node = (*part)->node;
        if (lowering->options->dialect.aligned_distances && length % 4 + without_arrays(node->type)->leaf_count > 4)
            length = (length + 3) / 4 * 4;
        node->first = length;
        length += node->type->leaf_count;
    }
    FOR_EACH(part, parts) {
        StageNode *node = (*part)->node;

        const IrType *type = ir_array_type(lowering->module, lower_type(lowering, node->stored), length);
        node->global = builtin_variable_at(lowering, builtin, (*part)->port, type);
        node->owns_array = parts.count == 1;
    }
}

void complete_signature(Lowering *lowering) {
    for (int is_output = 0; is_output <= 1; is_output++) {
        join_distances(lowering, SpvBuiltInClipDistance, is_output);
        join_distances(lowering, SpvBuiltInCullDistance, is_output);
        assign_locations(lowering, is_output);
    }
}
