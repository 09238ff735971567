// Writes reflection as JSON. Passes may remove and retype globals, so their types are recorded before any has run.
#include "emit/reflection.h"

#include "ssa/constants.h"
#include "ssa/spelling.h"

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

// ---- Which members are used
//
// Offsets are all that a trimmed buffer has in common with the declared one. An index that varies counts as zero.

typedef struct Usage {
    Arena *arena;
    const IrType *block; // as declared
    Map members;
} Usage;

static const IrType *without_arrays(const IrType *type) {
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    return type;
}

// `start` is the offset of the member's struct, in the first element of every array around it.
static uint64_t member_key(const IrMember *member, uint32_t start) {
    return hash_combine(pointer_key(member), start) | 1;
}

static const IrMember *member_at(const IrType *type, uint64_t offset) {
    const IrMember *found = NULL;
    for (const IrMember *member = type->members; member != type->members + type->count; member++) {
        if (member->offset <= offset && (found == NULL || member->offset >= found->offset))
            found = member;
    }
    return found;
}

static void mark_offset(Usage *usage, uint64_t offset) {
    uint32_t start = 0;
    const IrType *type = usage->block;
    for (const IrMember *member; type->kind == IR_TYPE_STRUCT && (member = member_at(type, offset)) != NULL;) {
        *map_slot(&usage->members, usage->arena, member_key(member, start)) = usage;
        start += member->offset;
        offset -= member->offset;
        for (type = member->type; type->kind == IR_TYPE_ARRAY && type->stride != 0; type = type->element)
            offset %= type->stride;
    }
}

static void mark_whole(Usage *usage, const IrType *type, uint64_t offset) {
    type = without_arrays(type);
    if (type->kind != IR_TYPE_STRUCT)
        mark_offset(usage, offset);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++)
        mark_whole(usage, type->members[index].type, offset + type->members[index].offset);
}

static uint64_t offset_of_chain(const IrValue *chain) {
    const IrType *type = ir_operand(chain, 0)->type->element;
    uint64_t offset = 0;
    for (uint32_t step = 1; step < chain->operand_count; step++) {
        uint32_t index = ir_operand(chain, step)->op == IR_CONSTANT ? (uint32_t)ir_operand(chain, step)->bits : 0;
        offset += type->kind == IR_TYPE_STRUCT ? type->members[index].offset : (uint64_t)index * type->stride;
        type = ir_part_type(type, index);
    }
    return offset;
}

static void mark_accesses(Usage *usage, const IrValue *pointer, uint64_t offset) {
    bool is_accessed = false;
    IR_FOR_EACH_USE(use, pointer) {
        if (use->user->op == IR_CHAIN)
            mark_accesses(usage, use->user, offset + offset_of_chain(use->user));
        else
            is_accessed |= use->user->op != IR_ARRAY_LENGTH;
    }
    if (is_accessed)
        mark_whole(usage, pointer->type->element, offset);
}

// ---- JSON

typedef struct Json {
    Text *text;
    int depth;
    bool is_empty; // the innermost object or array
} Json;

// `key` is NULL inside an array.
static void begin_item(Json *json, const char *key) {
    if (json->depth > 0)
        text_format(json->text, "%s\n%*s", json->is_empty ? "" : ",", 2 * json->depth, "");
    if (key != NULL)
        text_format(json->text, "\"%s\": ", key);
    json->is_empty = false;
}

static void open_bracket(Json *json, const char *key, const char *bracket) {
    begin_item(json, key);
    text_append(json->text, bracket);
    json->depth++;
    json->is_empty = true;
}

static void close_bracket(Json *json, const char *bracket) {
    json->depth--;
    if (!json->is_empty)
        text_format(json->text, "\n%*s", 2 * json->depth, "");
    text_append(json->text, bracket);
    json->is_empty = false;
}

// Nothing, for NULL.
static void write_string(Json *json, const char *key, const char *string) {
    if (string == NULL)
        return;
    begin_item(json, key);
    text_append_json(json->text, string);
}

static void write_number(Json *json, const char *key, uint32_t number) {
    begin_item(json, key);
    text_format(json->text, "%u", number);
}

static void write_bool(Json *json, const char *key, bool value) {
    begin_item(json, key);
    text_append(json->text, value ? "true" : "false");
}

static void write_decoration(Json *json, const char *key, const IrGlobal *global, SpvDecoration kind) {
    const IrDecoration *decoration = ir_find_decoration(&global->decorations, kind);
    if (decoration != NULL && decoration->literals.count > 0)
        write_number(json, key, decoration->literals.items[0]);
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
        write_string(json, "type", "struct");
        write_string(json, "type_name", type->name);
    } else if (scalar->kind > IR_TYPE_FLOAT) {
        write_string(json, "type", type->kind == IR_TYPE_POINTER ? "pointer" : "opaque");
    } else if (type->kind == IR_TYPE_MATRIX) {
        write_string(
            json, "type",
            arena_format(json->text->arena, "%s%ux%u", scalar_name(scalar), type->count, type->element->count));
    } else {
        write_string(json, "type", arena_format(json->text->arena, "%s%.0u", scalar_name(scalar), type->count));
    }
}

static void write_type(Json *json, const IrType *type) {
    write_type_name(json, without_arrays(type));
    if (type->kind != IR_TYPE_ARRAY)
        return;
    open_bracket(json, "array", "[");
    for (; type->kind == IR_TYPE_ARRAY; type = type->element) {
        open_bracket(json, NULL, "{");
        write_number(json, "length", type->count);
        if (type->stride != 0)
            write_number(json, "stride", type->stride);
        close_bracket(json, "}");
    }
    close_bracket(json, "]");
}

// Up to the end of the last value. A runtime array counts as empty.
static uint32_t size_of(const IrType *type, const IrMember *member) {
    if (type->kind == IR_TYPE_ARRAY)
        return type->count == 0 ? 0 : (type->count - 1) * type->stride + size_of(type->element, member);
    uint32_t lane_size = type->kind == IR_TYPE_POINTER ? sizeof(uint64_t) : ir_scalar_type(type)->width / 8;
    if (type->kind == IR_TYPE_MATRIX) {
        uint32_t vectors = member->is_row_major ? type->element->count : type->count;
        return (vectors - 1) * member->matrix_stride + type->count * type->element->count / vectors * lane_size;
    }
    uint32_t size = ir_lane_count(type) * lane_size;
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++) {
        uint32_t end = type->members[index].offset + size_of(type->members[index].type, &type->members[index]);
        size = end > size ? end : size;
    }
    return size;
}

static void write_members(Json *json, const Usage *usage, const IrType *type, uint32_t start) {
    open_bracket(json, "members", "[");
    for (const IrMember *member = type->members; member != type->members + type->count; member++) {
        open_bracket(json, NULL, "{");
        write_string(json, "name", member->name != NULL ? member->name : "");
        write_type(json, member->type);
        write_number(json, "offset", member->offset);
        write_number(json, "size", size_of(member->type, member));
        if (member->matrix_stride != 0) {
            write_number(json, "matrix_stride", member->matrix_stride);
            // SPIR-V's rows are HLSL's columns.
            write_string(json, "matrix_order", member->is_row_major ? "column_major" : "row_major");
        }
        write_bool(json, "used", map_find(&usage->members, member_key(member, start)) != NULL);
        if (without_arrays(member->type)->kind == IR_TYPE_STRUCT)
            write_members(json, usage, without_arrays(member->type), start + member->offset);
        close_bracket(json, "}");
    }
    close_bracket(json, "]");
}

static void write_block(Json *json, const Declared *buffer) {
    Usage usage = {.arena = json->text->arena, .block = without_arrays(buffer->type->element)};
    mark_accesses(&usage, buffer->global->value, 0);
    write_string(json, "type_name", usage.block->name);
    write_number(json, "size", size_of(usage.block, &(IrMember){0}));
    write_members(json, &usage, usage.block, 0);
}

// ---- Variables

static void open_variable(Json *json, const IrGlobal *global) {
    open_bracket(json, NULL, "{");
    write_string(json, "name", global->name);
    write_bool(json, "used", global->value->use_count > 0);
}

// The names of VkDescriptorType.
static const char *descriptor_kind(const IrType *pointer) {
    const IrType *type = without_arrays(pointer->element);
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
    write_string(json, "dimension", ir_word_for(ir_dimension_words, image->image.dimension));
    write_bool(json, "arrayed", image->image.is_arrayed);
    write_bool(json, "multisampled", image->image.is_multisampled);
    write_string(json, "texel", scalar_name(image->element));
    write_number(json, "format", image->image.format);
}

static void write_binding(Json *json, const Declared *resource) {
    const IrGlobal *global = resource->global;
    const IrType *whole = resource->type->element, *type = without_arrays(whole);
    open_variable(json, global);
    write_decoration(json, "set", global, SpvDecorationDescriptorSet);
    write_decoration(json, "binding", global, SpvDecorationBinding);
    write_string(json, "kind", descriptor_kind(resource->type));
    write_number(json, "count", whole->kind == IR_TYPE_ARRAY ? whole->count : 1);
    write_decoration(json, "input_attachment_index", global, SpvDecorationInputAttachmentIndex);
    write_string(json, "counter", global->counter != NULL ? global->counter->name : NULL);
    if (type->kind == IR_TYPE_IMAGE || type->kind == IR_TYPE_SAMPLED_IMAGE)
        write_image(json, type->kind == IR_TYPE_IMAGE ? type : type->element);
    if (type->kind == IR_TYPE_STRUCT) {
        write_bool(json, "read_only", global->is_read_only);
        write_block(json, resource);
    }
    close_bracket(json, "}");
}

static void write_unbound_blocks(Json *json, const char *key, const Reflection *reflection, SpvStorageClass storage) {
    open_bracket(json, key, "[");
    FOR_EACH(declared, reflection->globals) {
        if (declared->global->value->op == IR_GLOBAL && declared->type->storage == storage &&
            declared->type->element->is_block) {
            open_variable(json, declared->global);
            write_block(json, declared);
            close_bracket(json, "}");
        }
    }
    close_bracket(json, "]");
}

static void write_specialization_constant(Json *json, const IrGlobal *global) {
    const IrValue *value = ir_operand(global->value, 0);
    open_variable(json, global);
    write_decoration(json, "id", global, SpvDecorationSpecId);
    // The IR's integers have no sign, and neither have the bytes that the application supplies.
    write_type(json, value->type);
    begin_item(json, "default_bits");
    text_format(json->text, "%llu", (unsigned long long)value->bits);
    close_bracket(json, "}");
}

static void write_stage_variables(Json *json, const char *key, const DeclaredList *interface, SpvStorageClass storage) {
    open_bracket(json, key, "[");
    FOR_EACH(declared, *interface) {
        if (declared->type->storage != storage)
            continue;
        const IrGlobal *global = declared->global;
        const IrDecoration *built_in = ir_find_decoration(&global->decorations, SpvDecorationBuiltIn);
        open_variable(json, global);
        write_string(json, "semantic", global->semantic);
        write_type(json, declared->type->element);
        write_decoration(json, "location", global, SpvDecorationLocation);
        write_decoration(json, "component", global, SpvDecorationComponent);
        write_decoration(json, "index", global, SpvDecorationIndex);
        write_decoration(json, "built_in", global, SpvDecorationBuiltIn);
        if (built_in != NULL && built_in->literals.count > 0)
            write_string(json, "built_in_name", ir_word_for(ir_built_in_words, built_in->literals.items[0]));
        close_bracket(json, "}");
    }
    close_bracket(json, "]");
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

static void write_entry_point(Json *json, const IrEntryPoint *entry, const DeclaredList *interface) {
    open_bracket(json, NULL, "{");
    write_string(json, "name", entry->name);
    write_string(json, "stage", ir_word_for(stage_words, entry->model));
    FOR_EACH(mode, entry->modes) {
        if (mode->mode != SpvExecutionModeLocalSize)
            continue;
        open_bracket(json, "workgroup_size", "[");
        FOR_EACH(size, mode->literals)
            write_number(json, NULL, *size);
        close_bracket(json, "]");
    }
    write_stage_variables(json, "inputs", interface, SpvStorageClassInput);
    write_stage_variables(json, "outputs", interface, SpvStorageClassOutput);
    close_bracket(json, "}");
}

void write_reflection(const Reflection *reflection, Text *text) {
    Json *json = &(Json){.text = text};
    open_bracket(json, NULL, "{");
    write_number(json, "version", REFLECTION_VERSION);
    open_bracket(json, "entry_points", "[");
    for (uint32_t index = 0; index < reflection->module->entry_points.count; index++)
        write_entry_point(json, reflection->module->entry_points.items[index], &reflection->interfaces[index]);
    close_bracket(json, "]");
    open_bracket(json, "bindings", "[");
    FOR_EACH(declared, reflection->globals) {
        if (ir_find_decoration(&declared->global->decorations, SpvDecorationBinding) != NULL)
            write_binding(json, declared);
    }
    close_bracket(json, "]");
    write_unbound_blocks(json, "push_constants", reflection, SpvStorageClassPushConstant);
    write_unbound_blocks(json, "shader_records", reflection, SpvStorageClassShaderRecordBufferKHR);
    open_bracket(json, "specialization_constants", "[");
    FOR_EACH(declared, reflection->globals) {
        if (declared->global->value->op == IR_SPECIALIZATION_CONSTANT)
            write_specialization_constant(json, declared->global);
    }
    close_bracket(json, "]");
    close_bracket(json, "}");
    text_append(text, "\n");
}
