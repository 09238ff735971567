// Writes the linked interface for people to read: entry points, their variables, and resources with their layouts.
#include "sema/lower/lower.h"
#include "ssa/text/spelling.h"

#define MODE(name) \
    { #name, SpvExecutionMode##name }

static const IrSpelling mode_words[] = {
    MODE(Invocations),
    MODE(SpacingEqual),
    MODE(SpacingFractionalEven),
    MODE(SpacingFractionalOdd),
    MODE(VertexOrderCw),
    MODE(VertexOrderCcw),
    MODE(OriginUpperLeft),
    MODE(EarlyFragmentTests),
    MODE(PointMode),
    MODE(DepthReplacing),
    MODE(DepthGreater),
    MODE(DepthLess),
    MODE(LocalSize),
    MODE(LocalSizeId),
    MODE(InputPoints),
    MODE(InputLines),
    MODE(InputLinesAdjacency),
    MODE(Triangles),
    MODE(InputTrianglesAdjacency),
    MODE(Quads),
    MODE(Isolines),
    MODE(OutputVertices),
    MODE(OutputPoints),
    MODE(OutputLineStrip),
    MODE(OutputTriangleStrip),
    MODE(OutputLinesEXT),
    MODE(OutputTrianglesEXT),
    MODE(OutputPrimitivesEXT),
    {0},
};

static void write_decorations(Text *output, const IrDecorations *decorations) {
    FOR_EACH(decoration, *decorations) {
        text_append(output, ", ");
        ir_append_word(output, ir_decoration_words, decoration->kind);
        FOR_EACH(literal, decoration->literals) {
            text_append(output, " ");
            ir_append_word(output, decoration->kind == SpvDecorationBuiltIn ? ir_built_in_words : (IrSpelling[]){{0}},
                           *literal);
        }
    }
}

static void write_type(Text *output, const IrType *type) {
    switch (type->kind) {
    case IR_TYPE_BOOL: text_append(output, "bool"); break;
    case IR_TYPE_INT: text_format(output, "%s%u", type->is_signed ? "int" : "uint", type->width); break;
    case IR_TYPE_FLOAT: text_format(output, "float%u", type->width); break;
    case IR_TYPE_VECTOR:
    case IR_TYPE_MATRIX:
        write_type(output, type->element);
        text_format(output, "x%u", type->count);
        break;
    case IR_TYPE_ARRAY:
        text_format(output, "[%.0u] ", type->count);
        if (type->stride != 0)
            text_format(output, "(stride %u) ", type->stride);
        write_type(output, type->element);
        break;
    case IR_TYPE_STRUCT: text_append(output, type->name != NULL ? type->name : "struct"); break;
    case IR_TYPE_IMAGE:
        text_append(output, type->image.is_storage ? "storage image " : "image ");
        ir_append_word(output, ir_dimension_words, type->image.dimension);
        text_format(output, "%s%s of ", type->image.is_arrayed ? " array" : "",
                    type->image.is_multisampled ? " multisampled" : "");
        write_type(output, type->element);
        break;
    default: ir_append_word(output, ir_type_words, type->kind);
    }
}

static void write_members(Text *output, const IrType *type, int indent) {
    type = ir_without_arrays(type);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++) {
        const IrMember *member = &type->members[index];
        text_format(output, "%*s%s: ", indent, "", member->name != NULL && *member->name != '\0' ? member->name : "_");
        write_type(output, member->type);
        if (member->has_offset)
            text_format(output, ", offset %u", member->offset);
        // SPIR-V's rows are HLSL's columns.
        if (member->matrix_stride != 0)
            text_format(output, ", %s, matrix stride %u", member->is_row_major ? "column_major" : "row_major",
                        member->matrix_stride);
        write_decorations(output, &member->decorations);
        text_append(output, "\n");
        write_members(output, member->type, indent + 2);
    }
}

static void write_variable(Text *output, const IrGlobal *global) {
    const IrType *type = global->value->type;
    text_append(output, "  ");
    if (type->kind == IR_TYPE_POINTER) {
        ir_append_word(output, ir_storage_words, type->storage);
        type = type->element;
    } else {
        text_append(output, "constant");
    }
    text_format(output, "%s%s: ", global->name != NULL ? " " : "", global->name != NULL ? global->name : "");
    write_type(output, type);
    write_decorations(output, &global->decorations);
    text_append(output, "\n");
    write_members(output, type, 4);
}

static void write_entry_point(Text *output, const IrEntryPoint *entry) {
    text_format(output, "entry point %s: ", entry->name);
    ir_append_word(output, ir_model_words, entry->model);
    text_append(output, "\n");
    FOR_EACH(mode, entry->modes) {
        text_append(output, "  mode ");
        ir_append_word(output, mode_words, mode->mode);
        FOR_EACH(literal, mode->literals)
            text_format(output, " %u", *literal);
        text_append(output, "\n");
    }
    FOR_EACH(global, entry->interface)
        write_variable(output, *global);
}

static bool is_set_by_application(const IrGlobal *global) {
    const IrType *type = global->value->type;
    return type->kind != IR_TYPE_POINTER || type->storage == SpvStorageClassPushConstant ||
           type->storage == SpvStorageClassShaderRecordBufferKHR || global->heap != IR_NO_HEAP ||
           ir_find_decoration(&global->decorations, SpvDecorationBinding) != NULL;
}

void dump_interface(const IrModule *module, Text *output) {
    FOR_EACH(entry, module->entry_points)
        write_entry_point(output, *entry);
    text_append(output, "resources\n");
    FOR_EACH(global, module->globals) {
        if (is_set_by_application(*global))
            write_variable(output, *global);
    }
}
