// Builds the function that SPIR-V calls: it reads the stage's inputs, calls the HLSL entry point, and writes the
// outputs.
#include "sema/lower/interface/stages/entry_points.h"

#include "base/limits.h"

// A call of the entry point or of a patch-constant function.
typedef struct WrappedCall {
    const Function *function;
    Point input, output;
    uint32_t output_vertices; // of a hull shader's own function; otherwise 0
    Argument *arguments;
    const StageNode *result;        // or NULL
    const struct WrappedCall *hull; // for a patch-constant function, the call whose patches it sees
} WrappedCall;

// ---- Parameters

static const StageNode *over_vertices(Lowering *lowering, const Type *type, const StageNode *vertex) {
    StageNode *array = create_node(lowering, NODE_VERTICES, type, 1);
    array->children[0] = (StageNode *)vertex;
    return array;
}

const StageNode *declare_arrayed(Lowering *lowering, const Variable *parameter, Point point) {
    const Type *type = parameter->type;
    if (type->length == 0 || type->length > LIMIT_STAGE_VARIABLES)
        report_fatal(lowering->context, parameter->location, "'%s' needs a length from 1 to %d",
                     variable_name(parameter), LIMIT_STAGE_VARIABLES);
    Port port = {.point = point, .vertex_count = type->length};
    return over_vertices(lowering, type, declare_stage_variables(lowering, parameter, type->element, port));
}

const StageNode *declare_payload(Lowering *lowering, const Variable *parameter, SpvStorageClass storage) {
    StageNode *node = create_node(lowering, NODE_VARIABLE, parameter->type, 0);
    const IrType *type = lower_type(lowering, parameter->type);
    if (type->is_opaque)
        report_error(lowering->context, parameter->location, "a payload cannot hold resources");
    node->global = ir_create_global(lowering->module, variable_name(parameter), storage, type, NULL);
    node->global->is_read_only = !(parameter->modifiers & MODIFIER_OUT);
    // The caller reads its payload back, even from a shader that leaves it alone.
    node->global->is_kept = lowering->options->keep_interface || !node->global->is_read_only;
    LIST_PUSH(lowering->arena, lowering->entry->interface, node->global);
    return node;
}

static void declare_ray_parameter(Lowering *lowering, const Variable *parameter, uint32_t position,
                                  Argument *argument) {
    Stage stage = lowering->stage;
    bool has_hit = stage == STAGE_ANY_HIT || stage == STAGE_CLOSEST_HIT;
    uint32_t count = has_hit ? 2 : stage == STAGE_MISS || stage == STAGE_CALLABLE;
    Modifiers direction = position == 0 ? MODIFIER_IN | MODIFIER_OUT : MODIFIER_IN;
    if (position >= count)
        report_error(lowering->context, parameter->location, "too many parameters for a %s shader",
                     stage_infos[stage].name);
    else if ((parameter->modifiers & (MODIFIER_IN | MODIFIER_OUT)) != direction)
        report_error(lowering->context, parameter->location, "'%s' must be an '%s' parameter", variable_name(parameter),
                     position == 0 ? "inout" : "in");
    SpvStorageClass storage = position == 1             ? SpvStorageClassHitAttributeKHR
                              : stage == STAGE_CALLABLE ? SpvStorageClassIncomingCallableDataKHR
                                                        : SpvStorageClassIncomingRayPayloadKHR;
    argument->bound = declare_payload(lowering, parameter, storage);
}

// A patch-constant function sees the variables of the hull shader's own function.
static const StageNode *find_shared_patch(Lowering *lowering, const WrappedCall *hull, const Variable *parameter) {
    const Type *type = parameter->type;
    if (is_object(type, OBJECT_OUTPUT_PATCH)) {
        if (hull->result == NULL || hull->result->type != type->element || type->length != hull->output_vertices)
            report_fatal(lowering->context, parameter->location,
                         "the OutputPatch must have the type and the number of the hull shader's control points");
        return over_vertices(lowering, type, hull->result);
    }
    for (uint32_t index = 0; index < hull->function->parameters.count; index++) {
        const Type *own = hull->function->parameters.items[index]->type;
        if (!is_object(own, OBJECT_INPUT_PATCH))
            continue;
        if (own != type)
            report_fatal(lowering->context, parameter->location,
                         "the InputPatch must be the same as the hull shader's");
        return hull->arguments[index].bound;
    }
    return NULL;
}

static const StageNode *declare_patch(Lowering *lowering, const WrappedCall *call, const Variable *parameter) {
    const StageNode *shared = call->hull != NULL ? find_shared_patch(lowering, call->hull, parameter) : NULL;
    if (shared != NULL)
        return shared;
    return declare_arrayed(lowering, parameter, lowering->stage == STAGE_HULL ? HULL_POINT_IN : DOMAIN_POINT_IN);
}

static const StageNode *declare_output(Lowering *lowering, const WrappedCall *call, const Variable *declaration) {
    // Generated code gives every stage an output struct, which is empty where there is none.
    bool is_empty = declaration->type->kind == TYPE_STRUCT && declaration->type->leaf_count == 0 &&
                    !declaration->type->holds_objects;
    if (call->output == 0 && !is_empty) {
        report_error(lowering->context, declaration->location, "a %s shader cannot have this output",
                     stage_infos[lowering->stage].name);
        return NULL;
    }
    Port port = {.point = call->output, .vertex_count = call->output_vertices};
    return declare_stage_variables(lowering, declaration, declaration->type, port);
}

static void declare_parameter(Lowering *lowering, const WrappedCall *call, uint32_t position) {
    const Variable *parameter = call->function->parameters.items[position];
    Argument *argument = &call->arguments[position];
    Stage stage = lowering->stage;
    if (call->hull == NULL && is_uniform_parameter(lowering, parameter)) {
        argument->value = load_place(lowering, external_place(lowering, parameter));
        return;
    }
    if (call->input == 0) {
        declare_ray_parameter(lowering, parameter, position, argument);
        return;
    }
    if ((stage == STAGE_HULL || stage == STAGE_DOMAIN) && is_patch(parameter->type)) {
        argument->bound = declare_patch(lowering, call, parameter);
        return;
    }
    if ((stage == STAGE_GEOMETRY && declare_geometry_parameter(lowering, parameter, argument)) ||
        (stage == STAGE_MESH && declare_mesh_parameter(lowering, parameter, argument)))
        return;
    if (parameter->modifiers & MODIFIER_IN)
        argument->input = declare_stage_variables(lowering, parameter, parameter->type, (Port){.point = call->input});
    if (parameter->modifiers & MODIFIER_OUT)
        argument->output = declare_output(lowering, call, parameter);
}

static bool has_tessellation_factors(const Variable *declaration) {
    const Type *type = declaration->type;
    if (type->kind == TYPE_STRUCT && type->leaf_count > 0 && type->leaf_count <= LIMIT_SPLIT_PARTS) {
        FOR_EACH(member, type->record->members) {
            if (has_tessellation_factors(*member))
                return true;
        }
    }
    const Name *semantic = declaration->annotations->semantic;
    return semantic != NULL && (equal_ignoring_case(semantic->text, "SV_TessFactor") ||
                                equal_ignoring_case(semantic->text, "SV_InsideTessFactor"));
}

// Where locations are counted, a domain shader's patch constants must follow its control points, as they do in the
// hull shader.
static bool is_declared_last(const Lowering *lowering, const Variable *parameter) {
    return lowering->options->dialect.counted_locations && lowering->stage == STAGE_DOMAIN &&
           has_tessellation_factors(parameter);
}

// The result comes before the parameters, which decides the order of locations.
static void declare_call(Lowering *lowering, WrappedCall *call) {
    const Function *function = call->function;
    if (function->result.type->kind != TYPE_VOID)
        call->result = declare_output(lowering, call, &function->result);
    call->arguments = ARENA_ARRAY(lowering->arena, Argument, function->parameters.count);
    for (int is_last = 0; is_last <= 1; is_last++) {
        for (uint32_t position = 0; position < function->parameters.count; position++) {
            if (is_declared_last(lowering, function->parameters.items[position]) == is_last)
                declare_parameter(lowering, call, position);
        }
    }
}

// ---- Calls

static Place pass_argument(Lowering *lowering, const Variable *parameter, const Argument *argument) {
    bool is_output = (parameter->modifiers & MODIFIER_OUT) != 0;
    if (argument->bound != NULL && (is_output || !parameter->is_assigned))
        return bound_place(argument->bound);
    const StageNode *input = argument->bound != NULL ? argument->bound : argument->input;
    IrValue *value = input != NULL ? load_place(lowering, node_place(lowering, input, NULL)) : argument->value;
    if (!is_output)
        return value_place(parameter->type, value);
    Place copy = temporary_place(lowering, parameter->type, variable_name(parameter));
    if (value != NULL)
        store_place(lowering, copy, value);
    return copy;
}

// `vertex` is the control point that a hull shader writes, or NULL.
static void build_call(Lowering *lowering, const WrappedCall *call, IrValue *vertex) {
    const VariableList *parameters = &call->function->parameters;
    Place *places = ARENA_ARRAY(lowering->arena, Place, parameters->count);
    for (uint32_t index = 0; index < parameters->count; index++)
        places[index] = pass_argument(lowering, parameters->items[index], &call->arguments[index]);
    IrValue *result = call_function(lowering, call->function, places);
    if (call->result != NULL)
        store_place(lowering, node_place(lowering, call->result, vertex), result);
    for (uint32_t index = 0; index < parameters->count; index++) {
        const StageNode *output = call->arguments[index].output;
        if (output == NULL)
            continue;
        IrValue *value = load_place(lowering, places[index]);
        store_place(lowering, node_place(lowering, output, vertex), value);
    }
}

// ---- Hull shaders

static void declare_patch_call(Lowering *lowering, const WrappedCall *hull, WrappedCall *patch) {
    Context *context = lowering->context;
    const Attribute *attribute = find_attribute(&hull->function->attributes, "patchconstantfunc");
    if (attribute == NULL)
        return;
    const char *name = attribute_string(context, attribute, 0);
    *patch =
        (WrappedCall){.function = find_function(lowering, name), .input = PATCH_IN, .output = PATCH_OUT, .hull = hull};
    if (patch->function != NULL)
        declare_call(lowering, patch);
    else
        report_error(context, attribute->location, "the patch-constant function '%s' is not defined", name);
}

// Each invocation computes one control point. When all have, the first computes the patch's constants.
static void build_hull_calls(Lowering *lowering, const WrappedCall *hull, const WrappedCall *patch) {
    IrModule *module = lowering->module;
    IrBuilder *builder = &lowering->builder;
    IrValue *invocation = load_builtin_input(lowering, SpvBuiltInInvocationId, scalar_type(SCALAR_UINT));
    build_call(lowering, hull, invocation);
    IrValue *zero = ir_constant_int32(module, 0);
    IrValue *workgroup = ir_constant_int32(module, SpvScopeWorkgroup);
    IR_BUILD(builder, IR_CONTROL_BARRIER, NULL, workgroup, ir_constant_int32(module, SpvScopeInvocation), zero);
    IrValue *test =
        begin_conditional(lowering, IR_BUILD(builder, IR_INT_EQUAL, ir_bool_type(module), invocation, zero));
    build_call(lowering, patch, NULL);
    end_conditional(lowering, test);
}

// ---- Any stage

static void check_stage(Lowering *lowering) {
    Stage stage = lowering->stage;
    if (stage == STAGE_GEOMETRY)
        check_geometry_parameters(lowering);
    if (stage == STAGE_MESH)
        check_mesh_parameters(lowering);
}

static void check_target(Lowering *lowering, const Function *function, Stage stage) {
    if (stage > STAGE_LIBRARY && lowering->options->spirv_version < SPIRV_VERSION(1, 4))
        report_error(lowering->context, function->location,
                     "the %s stage needs -fspv-target-env=vulkan1.1spirv1.4 or later; NVIDIA's older extension for it "
                     "is not supported",
                     stage_infos[stage].name);
}

void lower_entry_point(Lowering *lowering, const Function *function, Stage stage, const char *name) {
    const StageInfo *info = &stage_infos[stage];
    uint32_t earlier_errors = lowering->context->diagnostics.error_count;
    begin_entry_point(lowering, function, stage, info->model, name);
    lowering->interface->signature = ARENA_NEW(lowering->arena, Signature);
    add_declared_modes(lowering);

    WrappedCall call = {.function = function, .input = info->input, .output = info->output}, patch = {0};
    if (stage == STAGE_HULL)
        find_number(lowering, &function->attributes, "outputcontrolpoints", &call.output_vertices);
    declare_call(lowering, &call);
    if (stage == STAGE_HULL)
        declare_patch_call(lowering, &call, &patch);
    complete_signature(lowering);
    check_stage(lowering);
    refuse_rival_modes(lowering);

    if (lowering->context->diagnostics.error_count == earlier_errors) {
        initialize_statics(lowering);
        if (patch.function != NULL)
            build_hull_calls(lowering, &call, &patch);
        else
            build_call(lowering, &call, NULL);
    }
    finish_entry_point(lowering);
    check_target(lowering, function, stage);
    lowering->interface->signature = NULL;
}
