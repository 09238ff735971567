// Geometry shaders: input primitives and output streams.
#include "sema/lower/interface/stages/entry_points.h"

enum { LIMIT_STREAMS = 4 };

static const struct {
    Modifiers modifier;
    SpvExecutionMode mode;
    uint32_t vertex_count;
} primitives[] = {
    {MODIFIER_POINT, SpvExecutionModeInputPoints, 1},
    {MODIFIER_LINE, SpvExecutionModeInputLines, 2},
    {MODIFIER_TRIANGLE, SpvExecutionModeTriangles, 3},
    {MODIFIER_LINE_ADJACENCY, SpvExecutionModeInputLinesAdjacency, 4},
    {MODIFIER_TRIANGLE_ADJACENCY, SpvExecutionModeInputTrianglesAdjacency, 6},
};

static const struct {
    ObjectKind object;
    SpvExecutionMode mode;
} stream_kinds[] = {
    {OBJECT_POINT_STREAM, SpvExecutionModeOutputPoints},
    {OBJECT_LINE_STREAM, SpvExecutionModeOutputLineStrip},
    {OBJECT_TRIANGLE_STREAM, SpvExecutionModeOutputTriangleStrip},
};

// ---- Parameters

static void declare_stream(Lowering *lowering, const Variable *parameter, Argument *argument) {
    Signature *signature = lowering->interface->signature;
    Port port = {.point = GEOMETRY_OUT, .stream = signature->streams.count};
    if (port.stream == LIMIT_STREAMS)
        report_fatal(lowering->context, parameter->location, "a geometry shader has at most %d streams", LIMIT_STREAMS);
    StageNode *vertex = declare_stage_variables(lowering, parameter, parameter->type->element, port);
    LIST_PUSH(lowering->arena, signature->streams, vertex);
    argument->value = ir_constant_int32(lowering->module, port.stream);
}

bool declare_geometry_parameter(Lowering *lowering, const Variable *parameter, Argument *argument) {
    const Type *type = parameter->type;
    for (uint32_t index = 0; index < COUNT_OF(stream_kinds); index++) {
        if (is_object(type, stream_kinds[index].object)) {
            add_mode(lowering, stream_kinds[index].mode);
            declare_stream(lowering, parameter, argument);
            return true;
        }
    }
    bool is_primitive = false;
    for (uint32_t index = 0; index < COUNT_OF(primitives); index++) {
        if (!(parameter->modifiers & primitives[index].modifier))
            continue;
        is_primitive = true;
        add_mode(lowering, primitives[index].mode);
        if (type->kind != TYPE_ARRAY || (type->length != primitives[index].vertex_count && type->leaf_count > 0))
            report_error(lowering->context, parameter->location, "this primitive needs an array of %u vertices",
                         primitives[index].vertex_count);
    }
    if (type->kind != TYPE_ARRAY && !is_patch(type))
        return is_primitive;
    argument->bound = declare_arrayed(lowering, parameter, GEOMETRY_VERTEX_IN);
    return true;
}

void check_geometry_parameters(Lowering *lowering) {
    uint32_t input_count = 0, output_count = 0;
    for (uint32_t index = 0; index < COUNT_OF(primitives); index++)
        input_count += ir_find_execution_mode(lowering->entry, primitives[index].mode) != NULL;
    for (uint32_t index = 0; index < COUNT_OF(stream_kinds); index++)
        output_count += ir_find_execution_mode(lowering->entry, stream_kinds[index].mode) != NULL;
    SourceLocation location = lowering->entry_function->location;
    if (input_count != 1)
        report_error(lowering->context, location, "a geometry shader needs exactly one kind of input primitive");
    if (output_count > 1)
        report_error(lowering->context, location, "the streams of a geometry shader must be of one kind");
    if (output_count == 0)
        add_mode(lowering, SpvExecutionModeOutputPoints);
}

// ---- Streams

static void use_stream(Lowering *lowering, uint32_t number, IrValue *vertex) {
    const Signature *signature = lowering->interface->signature;
    IrBuilder *builder = &lowering->builder;
    if (vertex != NULL)
        store_place(lowering, node_place(lowering, signature->streams.items[number], NULL), vertex);
    if (signature->streams.count == 1)
        ir_build(builder, vertex != NULL ? IR_EMIT_VERTEX : IR_END_PRIMITIVE, NULL, NULL, 0);
    else
        IR_BUILD(builder, vertex != NULL ? IR_EMIT_STREAM_VERTEX : IR_END_STREAM_PRIMITIVE, NULL,
                 ir_constant_int32(lowering->module, number));
}

// The stream's number is a value, so each stream that it may be gets a test, which constant propagation removes.
static void use_matching_streams(Lowering *lowering, const Type *type, IrValue *stream, IrValue *vertex) {
    const Signature *signature = lowering->interface->signature;
    IrBuilder *builder = &lowering->builder;
    for (uint32_t number = 0; signature != NULL && number < signature->streams.count; number++) {
        if (signature->streams.items[number]->type != type->element)
            continue;
        if (signature->streams.count == 1) {
            use_stream(lowering, number, vertex);
            continue;
        }
        IrValue *is_chosen = IR_BUILD(builder, IR_INT_EQUAL, ir_bool_type(lowering->module), stream,
                                      ir_constant_int32(lowering->module, number));
        IrValue *test = begin_conditional(lowering, is_chosen);
        use_stream(lowering, number, vertex);
        end_conditional(lowering, test);
    }
}

void append_to_stream(Lowering *lowering, const Type *type, IrValue *stream, IrValue *vertex) {
    use_matching_streams(lowering, type, stream, vertex);
}

void restart_strip(Lowering *lowering, const Type *type, IrValue *stream) {
    use_matching_streams(lowering, type, stream, NULL);
}
