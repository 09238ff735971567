// Mesh shaders: their vertices, indices, primitives and payload.
#include "sema/lower/interface/stages/entry_points.h"

static const struct {
    Modifiers modifier;
    const char *name;
    Modifiers direction;
    bool is_required;
} mesh_parameters[] = {
    {MODIFIER_VERTICES, "vertices", MODIFIER_OUT, true},
    {MODIFIER_INDICES, "indices", MODIFIER_OUT, true},
    {MODIFIER_PRIMITIVES, "primitives", MODIFIER_OUT, false},
    {MODIFIER_PAYLOAD, "payload", MODIFIER_IN, false},
};

static const struct {
    SpvExecutionMode topology;
    SpvBuiltIn builtin;
    const char *type;
} index_lists[] = {
    {SpvExecutionModeOutputPoints, SpvBuiltInPrimitivePointIndicesEXT, "uint"},
    {SpvExecutionModeOutputLinesEXT, SpvBuiltInPrimitiveLineIndicesEXT, "uint2"},
    {SpvExecutionModeOutputTrianglesEXT, SpvBuiltInPrimitiveTriangleIndicesEXT, "uint3"},
};

static const StageNode *declare_indices(Lowering *lowering, const Variable *parameter) {
    const Type *element = parameter->type->element;
    StageNode *list = create_node(lowering, NODE_VARIABLE, parameter->type, 0);
    for (uint32_t index = 0; index < COUNT_OF(index_lists); index++) {
        if (ir_find_execution_mode(lowering->entry, index_lists[index].topology) == NULL)
            continue;
        if (lower_type(lowering, element) !=
            ir_vector_type(lowering->module, ir_int_type(lowering->module, 32), index + 1))
            report_error(lowering->context, parameter->location, "the indices of this topology must be of type '%s'",
                         index_lists[index].type);
        list->global = builtin_variable(lowering, index_lists[index].builtin, SpvStorageClassOutput,
                                        lower_type(lowering, parameter->type));
    }
    return list;
}

bool declare_mesh_parameter(Lowering *lowering, const Variable *parameter, Argument *argument) {
    const Type *type = parameter->type;
    if (parameter->modifiers & MODIFIER_PAYLOAD) {
        argument->bound = declare_payload(lowering, parameter, SpvStorageClassTaskPayloadWorkgroupEXT);
        return true;
    }
    if (!(parameter->modifiers & (MODIFIER_VERTICES | MODIFIER_INDICES | MODIFIER_PRIMITIVES)))
        return false;
    if (type->kind != TYPE_ARRAY || type->length == 0 || type->element->kind == TYPE_ARRAY) {
        report_error(lowering->context, parameter->location, "'%s' must be an array of one dimension",
                     variable_name(parameter));
    } else if (parameter->modifiers & MODIFIER_VERTICES) {
        add_mode_with(lowering, SpvExecutionModeOutputVertices, type->length);
        argument->bound = declare_arrayed(lowering, parameter, MESH_VERTEX_OUT);
    } else {
        add_mode_with(lowering, SpvExecutionModeOutputPrimitivesEXT, type->length);
        const IrExecutionMode *mode = ir_find_execution_mode(lowering->entry, SpvExecutionModeOutputPrimitivesEXT);
        if (mode->literals.count == 0)
            report_error(lowering->context, lowering->entry_function->location,
                         "'vk::spvexecutionmode' cannot give the number of primitives");
        else if (mode->literals.items[0] != type->length)
            report_error(lowering->context, lowering->entry_function->location,
                         "the arrays of primitives and of indices must have the same length");
        argument->bound = parameter->modifiers & MODIFIER_INDICES
                              ? declare_indices(lowering, parameter)
                              : declare_arrayed(lowering, parameter, MESH_PRIMITIVE_OUT);
    }
    return true;
}

void check_mesh_parameters(Lowering *lowering) {
    Context *context = lowering->context;
    const Function *function = lowering->entry_function;
    for (uint32_t index = 0; index < COUNT_OF(mesh_parameters); index++) {
        const char *name = mesh_parameters[index].name;
        Modifiers direction = mesh_parameters[index].direction;
        uint32_t count = 0;
        FOR_EACH(parameter, function->parameters) {
            if (!((*parameter)->modifiers & mesh_parameters[index].modifier))
                continue;
            if (count++ > 0)
                report_error(context, (*parameter)->location, "only one parameter can be marked '%s'", name);
            if (((*parameter)->modifiers & (MODIFIER_IN | MODIFIER_OUT)) != direction)
                report_error(context, (*parameter)->location, "a parameter marked '%s' must be '%s'", name,
                             direction == MODIFIER_IN ? "in" : "out");
        }
        if (count == 0 && mesh_parameters[index].is_required)
            report_error(context, function->location, "a mesh shader needs a parameter marked '%s'", name);
    }
}
