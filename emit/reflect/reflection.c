// Writes reflection as JSON. Passes may remove and retype globals, so their types are recorded before any has run.
#include "emit/reflect/reflection.h"

#include "base/json.h"
#include "emit/reflect/member_usage.h"
#include "ssa/text/spelling.h"

enum { REFLECTION_VERSION = 1 };

typedef struct Declared {
    const IrGlobal *global;
    const IrType *type; // of its value: a pointer, unless it is a specialization constant
} Declared;

typedef LIST(Declared) DeclaredList;

struct Reflection {
    IrModule *module;
    DeclaredList globals;
    DeclaredList *interfaces; // one for each entry point
};

static void record(Arena *arena, DeclaredList *list, const IrGlobal *global) {
    LIST_PUSH(arena, *list, (Declared){global, global->value->type});
}

const Reflection *record_interface(IrModule *module) {
    Reflection *reflection = ARENA_NEW(module->arena, Reflection);
    reflection->module = module;
    FOR_EACH(global, module->globals)
        record(module->arena, &reflection->globals, *global);
    reflection->interfaces = ARENA_ARRAY(module->arena, DeclaredList, module->entry_points.count);
    for (uint32_t index = 0; index < module->entry_points.count; index++) {
        FOR_EACH(global, module->entry_points.items[index]->interface)
            record(module->arena, &reflection->interfaces[index], *global);
    }
    return reflection;
}

static void write_decoration(Json *json, const char *key, const IrGlobal *global, SpvDecoration kind) {
    const IrDecoration *decoration = ir_find_decoration(&global->decorations, kind);
    if (decoration != NULL && decoration->literals.count > 0)
        json_number(json, key, decoration->literals.items[0]);
}

// ---- Types

static const char *scalar_name(const IrType *scalar) {
    static const char *const names[][3] = {
        {"uint16_t", "uint", "uint64_t"}, {"int16_t", "int", "int64_t"}, {"half", "float", "double"}};
    if (scalar->value->kind == IR_TYPE_BOOL)
        return "bool";
    return names[scalar->kind == IR_TYPE_FLOAT ? 2 : scalar->is_signed][scalar->width / 32];
}

static void write_type_name(Json *json, const IrType *type) {
    const IrType *scalar = ir_scalar_type(type);
    if (type->kind == IR_TYPE_STRUCT) {
        json_string(json, "type", "struct");
        json_string(json, "type_name", type->name);
    } else if (!ir_is_scalar(scalar)) {
        json_string(json, "type", type->kind == IR_TYPE_POINTER ? "pointer" : "opaque");
    } else if (type->kind == IR_TYPE_MATRIX) {
        json_string(json, "type",
                    arena_format(json->text->arena, "%s%ux%u", scalar_name(scalar), type->count, type->element->count));
    } else {
        json_string(json, "type", arena_format(json->text->arena, "%s%.0u", scalar_name(scalar), type->count));
    }
}

static void write_specialization(Json *json, const IrType *type) {
    if (ir_is_specialized_array(type))
        json_bool(json, "specialized", true);
}

static void write_type(Json *json, const IrType *type) {
    write_type_name(json, ir_without_arrays(type));
    if (type->kind != IR_TYPE_ARRAY)
        return;
    json_open(json, "array", '[');
    for (; type->kind == IR_TYPE_ARRAY; type = type->element) {
        json_open(json, NULL, '{');
        json_number(json, "length", ir_default_count(type));
        write_specialization(json, type);
        if (type->stride != 0)
            json_number(json, "stride", type->stride);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_members(Json *json, const MemberUsage *usage, const IrType *type, uint32_t start) {
    json_open(json, "members", '[');
    for (const IrMember *member = type->members; member != type->members + type->count; member++) {
        json_open(json, NULL, '{');
        json_string(json, "name", member->name != NULL ? member->name : "");
        write_type(json, member->type);
        json_number(json, "offset", member->offset);
        json_number(json, "size", extent_of(member->type, member));
        if (member->matrix_stride != 0) {
            json_number(json, "matrix_stride", member->matrix_stride);
            // SPIR-V's rows are HLSL's columns.
            json_string(json, "matrix_order", member->is_row_major ? "column_major" : "row_major");
        }
        json_bool(json, "used", is_member_used(usage, member, start));
        if (ir_without_arrays(member->type)->kind == IR_TYPE_STRUCT)
            write_members(json, usage, ir_without_arrays(member->type), start + member->offset);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_block(Json *json, const Declared *buffer) {
    MemberUsage usage = find_used_members(json->text->arena, buffer->global, ir_without_arrays(buffer->type->element));
    json_string(json, "type_name", usage.block->name);
    json_number(json, "size", extent_of(usage.block, &(IrMember){0}));
    write_members(json, &usage, usage.block, 0);
}

// ---- Variables

// A constant output is written by its initializer.
static bool is_used(const IrGlobal *global) {
    const IrValue *value = global->value;
    return value->use_count > 0 || (value->op == IR_GLOBAL && value->operand_count > 0) ||
           (global->wide_view != NULL && is_used(global->wide_view));
}

static void open_variable(Json *json, const IrGlobal *global) {
    json_open(json, NULL, '{');
    json_string(json, "name", global->name);
    json_bool(json, "used", is_used(global));
}

// The names of VkDescriptorType.
static const char *descriptor_kind(const IrType *pointer) {
    const IrType *type = ir_without_arrays(pointer->element);
    switch (type->kind) {
    case IR_TYPE_STRUCT: return pointer->storage == SpvStorageClassUniform ? "uniform_buffer" : "storage_buffer";
    case IR_TYPE_SAMPLER: return "sampler";
    case IR_TYPE_SAMPLED_IMAGE: return "combined_image_sampler";
    case IR_TYPE_ACCELERATION_STRUCTURE: return "acceleration_structure";
    case IR_TYPE_IMAGE:
        if (type->image.dimension == SpvDimSubpassData)
            return "input_attachment";
        if (type->image.dimension == SpvDimBuffer)
            return type->image.is_storage ? "storage_texel_buffer" : "uniform_texel_buffer";
        return type->image.is_storage ? "storage_image" : "sampled_image";
    default: return "opaque";
    }
}

static void write_image(Json *json, const IrType *image) {
    json_string(json, "dimension", ir_word_for(ir_dimension_words, image->image.dimension));
    json_bool(json, "arrayed", image->image.is_arrayed);
    json_bool(json, "multisampled", image->image.is_multisampled);
    json_string(json, "texel", scalar_name(image->element));
    json_number(json, "format", image->image.format);
}

static void write_binding(Json *json, const Declared *resource) {
    const IrGlobal *global = resource->global;
    const IrType *whole = resource->type->element, *type = ir_without_arrays(whole);
    open_variable(json, global);
    if (global->heap == IR_NO_HEAP) {
        write_decoration(json, "set", global, SpvDecorationDescriptorSet);
        write_decoration(json, "binding", global, SpvDecorationBinding);
    }
    json_string(json, "kind", descriptor_kind(resource->type));
    json_number(json, "count", whole->kind == IR_TYPE_ARRAY ? ir_default_count(whole) : 1);
    write_specialization(json, whole);
    write_decoration(json, "input_attachment_index", global, SpvDecorationInputAttachmentIndex);
    json_string(json, "counter", global->counter != NULL ? global->counter->name : NULL);
    if (type->kind == IR_TYPE_IMAGE || type->kind == IR_TYPE_SAMPLED_IMAGE)
        write_image(json, type->kind == IR_TYPE_IMAGE ? type : type->element);
    if (type->kind == IR_TYPE_STRUCT) {
        json_bool(json, "read_only", global->is_read_only);
        write_block(json, resource);
    }
    json_close(json, '}');
}

static void write_unbound_blocks(Json *json, const char *key, const Reflection *reflection, SpvStorageClass storage) {
    json_open(json, key, '[');
    FOR_EACH(declared, reflection->globals) {
        if (declared->global->value->op == IR_GLOBAL && declared->type->storage == storage &&
            declared->type->element->is_block) {
            open_variable(json, declared->global);
            write_block(json, declared);
            json_close(json, '}');
        }
    }
    json_close(json, ']');
}

static bool is_in_formula(const IrFormula *formula, const IrValue *constant) {
    for (size_t index = 0; index < COUNT_OF(formula->operands) && formula->operands[index] != NULL; index++) {
        if (is_in_formula(formula->operands[index], constant))
            return true;
    }
    return formula->leaf == constant;
}

static bool sizes_array(const IrModule *module, const IrValue *constant) {
    FOR_EACH(length, module->specialized_lengths) {
        if (is_in_formula((*length)->formula, constant))
            return true;
    }
    return false;
}

static bool is_named_by_mode(const IrModule *module, const IrValue *constant) {
    bool is_named = false;
    FOR_EACH(entry, module->entry_points) {
        FOR_EACH(mode, (*entry)->modes) {
            FOR_EACH(operand, mode->operands)
                is_named |= *operand == constant;
        }
    }
    return is_named;
}

static void write_specialization_constant(Json *json, const IrModule *module, const IrGlobal *global) {
    const IrValue *value = ir_operand(global->value, 0);
    json_open(json, NULL, '{');
    json_string(json, "name", global->name);
    json_bool(json, "used",
              is_used(global) || is_named_by_mode(module, global->value) || sizes_array(module, global->value));
    write_decoration(json, "id", global, SpvDecorationSpecId);
    json_string(json, "type", scalar_name(global->declared_type != NULL ? global->declared_type : value->type));
    json_number(json, "default_bits", value->bits);
    json_close(json, '}');
}

static void write_stage_variables(Json *json, const char *key, const DeclaredList *interface, SpvStorageClass storage) {
    json_open(json, key, '[');
    FOR_EACH(declared, *interface) {
        if (declared->type->storage != storage)
            continue;
        const IrGlobal *global = declared->global;
        const IrDecoration *built_in = ir_find_decoration(&global->decorations, SpvDecorationBuiltIn);
        open_variable(json, global);
        json_string(json, "semantic", global->semantic);
        write_type(json, declared->type->element);
        write_decoration(json, "location", global, SpvDecorationLocation);
        write_decoration(json, "component", global, SpvDecorationComponent);
        write_decoration(json, "index", global, SpvDecorationIndex);
        write_decoration(json, "built_in", global, SpvDecorationBuiltIn);
        if (built_in != NULL && built_in->literals.count > 0)
            json_string(json, "built_in_name", ir_word_for(ir_built_in_words, built_in->literals.items[0]));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static const IrSpelling stage_words[] = {
    {"vertex", SpvExecutionModelVertex},
    {"hull", SpvExecutionModelTessellationControl},
    {"domain", SpvExecutionModelTessellationEvaluation},
    {"geometry", SpvExecutionModelGeometry},
    {"pixel", SpvExecutionModelFragment},
    {"compute", SpvExecutionModelGLCompute},
    {"amplification", SpvExecutionModelTaskEXT},
    {"mesh", SpvExecutionModelMeshEXT},
    {"raygeneration", SpvExecutionModelRayGenerationKHR},
    {"intersection", SpvExecutionModelIntersectionKHR},
    {"anyhit", SpvExecutionModelAnyHitKHR},
    {"closesthit", SpvExecutionModelClosestHitKHR},
    {"miss", SpvExecutionModelMissKHR},
    {"callable", SpvExecutionModelCallableKHR},
    {0},
};

static void write_workgroup_size(Json *json, const IrExecutionMode *mode) {
    json_open(json, "workgroup_size", '[');
    FOR_EACH(size, mode->literals)
        json_number(json, NULL, *size);
    FOR_EACH(size, mode->operands)
        json_number(json, NULL, ir_default_bits(*size));
    json_close(json, ']');
    if (mode->operands.count == 0)
        return;
    json_open(json, "workgroup_size_ids", '{');
    static const char *const axes[] = {"x", "y", "z"};
    for (uint32_t axis = 0; axis < COUNT_OF(axes) && axis < mode->operands.count; axis++) {
        if (mode->operands.items[axis]->op == IR_SPECIALIZATION_CONSTANT)
            write_decoration(json, axes[axis], mode->operands.items[axis]->global, SpvDecorationSpecId);
    }
    json_close(json, '}');
}

static void write_entry_point(Json *json, const IrEntryPoint *entry, const DeclaredList *interface) {
    json_open(json, NULL, '{');
    json_string(json, "name", entry->name);
    json_string(json, "stage", ir_word_for(stage_words, entry->model));
    FOR_EACH(mode, entry->modes) {
        if (mode->mode == SpvExecutionModeLocalSize || mode->mode == SpvExecutionModeLocalSizeId)
            write_workgroup_size(json, mode);
    }
    write_stage_variables(json, "inputs", interface, SpvStorageClassInput);
    write_stage_variables(json, "outputs", interface, SpvStorageClassOutput);
    json_close(json, '}');
}

static void write_heap_views(Json *json, const Reflection *reflection) {
    json_open(json, "heap_views", '[');
    FOR_EACH(declared, reflection->globals) {
        if (declared->global->heap != IR_NO_HEAP)
            write_binding(json, declared);
    }
    json_close(json, ']');
}

void write_reflection(const Reflection *reflection, Text *text) {
    Json *json = &(Json){.text = text};
    json_open(json, NULL, '{');
    json_number(json, "version", REFLECTION_VERSION);
    json_open(json, "entry_points", '[');
    for (uint32_t index = 0; index < reflection->module->entry_points.count; index++)
        write_entry_point(json, reflection->module->entry_points.items[index], &reflection->interfaces[index]);
    json_close(json, ']');
    json_open(json, "bindings", '[');
    FOR_EACH(declared, reflection->globals) {
        if (ir_find_decoration(&declared->global->decorations, SpvDecorationBinding) != NULL)
            write_binding(json, declared);
    }
    json_close(json, ']');
    if (reflection->module->context->options->native_heaps)
        write_heap_views(json, reflection);
    write_unbound_blocks(json, "push_constants", reflection, SpvStorageClassPushConstant);
    write_unbound_blocks(json, "shader_records", reflection, SpvStorageClassShaderRecordBufferKHR);
    json_open(json, "specialization_constants", '[');
    FOR_EACH(declared, reflection->globals) {
        if (declared->global->value->op == IR_SPECIALIZATION_CONSTANT)
            write_specialization_constant(json, reflection->module, declared->global);
    }
    json_close(json, ']');
    json_close(json, '}');
}
