// Declares the external variables that take no binding.
#include "sema/lower/interface/resources/unbound.h"

#include "sema/constants.h"
#include "sema/lower/interface/nodes.h"
#include "sema/lower/interface/resources/layout.h"
#include "sema/lower/interface/stages/signature.h"

typedef enum UnboundKind { UNBOUND_BLOCK, UNBOUND_SPECIALIZATION, UNBOUND_BUILTIN, UNBOUND_IN_CLASS } UnboundKind;

typedef struct Unbound {
    const char *attribute;
    UnboundKind kind;
    SpvStorageClass storage;
    const char *block_name;
} Unbound;

static const Unbound unbound_kinds[] = {
    {"vk::push_constant", UNBOUND_BLOCK, SpvStorageClassPushConstant, "PushConstant"},
    {"vk::shader_record_ext", UNBOUND_BLOCK, SpvStorageClassShaderRecordBufferKHR, "ShaderRecordBufferKHR"},
    {"vk::shader_record_nv", UNBOUND_BLOCK, SpvStorageClassShaderRecordBufferKHR, "ShaderRecordBufferNV"},
    {.attribute = "vk::constant_id", .kind = UNBOUND_SPECIALIZATION},
    {.attribute = "vk::ext_builtin_input", .kind = UNBOUND_BUILTIN, .storage = SpvStorageClassInput},
    {.attribute = "vk::ext_builtin_output", .kind = UNBOUND_BUILTIN, .storage = SpvStorageClassOutput},
    {.attribute = "vk::ext_storage_class", .kind = UNBOUND_IN_CLASS},
};

static const Unbound *find_unbound(const Variable *variable) {
    for (uint32_t index = 0; variable->attributes.count > 0 && index < COUNT_OF(unbound_kinds); index++) {
        if (find_attribute(&variable->attributes, unbound_kinds[index].attribute) != NULL)
            return &unbound_kinds[index];
    }
    return NULL;
}

bool is_unbound(const Variable *variable) {
    return find_unbound(variable) != NULL;
}

bool is_set_by_application(const Variable *variable) {
    const Unbound *unbound = find_unbound(variable);
    return unbound != NULL && (unbound->kind == UNBOUND_BLOCK || unbound->kind == UNBOUND_SPECIALIZATION);
}

static uint32_t unbound_number(Lowering *lowering, const Variable *variable, const Unbound *unbound) {
    return attribute_number(lowering, find_attribute(&variable->attributes, unbound->attribute), 0);
}

// ---- Checks

static const Type *block_contents(const Variable *variable) {
    return is_object(variable->type, OBJECT_CONSTANT_BUFFER) ? variable->type->element : variable->type;
}

static void check_block(Lowering *lowering, const Variable *variable, const Unbound *unbound) {
    const Attribute *binding = find_attribute(&variable->attributes, "vk::binding");
    if (binding != NULL)
        report_error(lowering->context, binding->location, "%s cannot be used together with vk::binding",
                     unbound->attribute);
    if (block_contents(variable)->kind != TYPE_STRUCT)
        report_error(lowering->context, find_attribute(&variable->attributes, unbound->attribute)->location,
                     "%s needs a struct or a ConstantBuffer", unbound->attribute);
    // Where several may be declared, the emitter sees to it that each entry point uses one.
    bool allows_several = lowering->options->stage == STAGE_LIBRARY || lowering->options->dialect.binds_used_resources;
    if (unbound->storage == SpvStorageClassPushConstant && lowering->interface->push_constant_count++ > 0 &&
        !allows_several)
        report_error(lowering->context, variable->location, "a shader can declare only one block of push constants");
}

static void check_specialization_constant(Lowering *lowering, const Variable *variable) {
    Scalar value;
    if (variable->type->kind != TYPE_SCALAR && variable->type->kind != TYPE_ENUM)
        report_error(lowering->context, variable->location, "a specialization constant must be a scalar");
    else if (variable->initializer == NULL || !evaluate_leaf(variable->initializer, 0, &value))
        report_error(lowering->context, variable->location, "a specialization constant needs a constant default value");
}

static void check_builtin(Lowering *lowering, const Variable *variable, const Unbound *unbound) {
    if (unbound->storage == SpvStorageClassInput && !(variable->modifiers & MODIFIER_CONST))
        report_error(lowering->context, variable->location, "a variable with vk::ext_builtin_input must be const");
    uint32_t builtin = unbound_number(lowering, variable, unbound);
    void **earlier = map_slot(&lowering->interface->inline_builtins, lowering->arena, builtin);
    if (*earlier != NULL && *earlier != unbound)
        report_error(lowering->context, find_attribute(&variable->attributes, unbound->attribute)->location,
                     "the built-in %u is declared both as an input and as an output", builtin);
    *earlier = (void *)unbound;
}

bool declare_if_unbound(Lowering *lowering, const Variable *variable) {
    const Unbound *unbound = find_unbound(variable);
    if (unbound == NULL)
        return false;
    if (unbound->kind == UNBOUND_BLOCK)
        check_block(lowering, variable, unbound);
    else if (unbound->kind == UNBOUND_SPECIALIZATION)
        check_specialization_constant(lowering, variable);
    else if (unbound->kind == UNBOUND_BUILTIN)
        check_builtin(lowering, variable, unbound);
    return true;
}

void check_internal_variable(Lowering *lowering, const Variable *variable) {
    const Type *type = without_arrays(variable->type);
    if (is_set_by_application(variable))
        report_error(lowering->context, variable->location, "a variable with %s cannot be static or groupshared",
                     find_unbound(variable)->attribute);
    else if (is_object(type, OBJECT_SUBPASS_INPUT) || is_object(type, OBJECT_SUBPASS_INPUT_MS))
        report_error(lowering->context, variable->location, "a subpass input cannot be static or groupshared");
}

// ---- Variables

IrGlobal *create_unbound_block(Lowering *lowering, const Variable *variable, const VariableList *members) {
    const Unbound *unbound = find_unbound(variable);
    bool is_template =
        unbound->storage == SpvStorageClassPushConstant && is_object(variable->type, OBJECT_CONSTANT_BUFFER);
    const char *name = is_template ? "ConstantBuffer" : record_name(lowering, block_contents(variable)->record);
    BlockDescription block = {.name = arena_format(lowering->arena, "type.%s.%s", unbound->block_name, name),
                              .memory = MEMORY_PUSH_CONSTANTS};
    const IrType *type = lay_out_block(lowering, block, members);
    IrGlobal *global = ir_create_global(lowering->module, variable_name(variable), unbound->storage, type, NULL);
    global->value->location = variable->location;
    global->is_read_only = true;
    return global;
}

static IrGlobal *create_specialization_constant(Lowering *lowering, const Variable *variable, uint32_t id) {
    IrModule *module = lowering->module;
    Scalar value = {0};
    evaluate_leaf(variable->initializer, 0, &value);
    IrGlobal *global = ir_create_specialization_constant(module, variable_name(variable),
                                                         lower_constant(lowering, variable->type, value));
    ir_decorate_with(module, &global->decorations, SpvDecorationSpecId, id);
    global->declared_type = lower_signed_type(lowering, scalar_type(variable->type->scalar));
    return global;
}

static IrGlobal *create_in_class(Lowering *lowering, const Variable *variable, SpvStorageClass storage) {
    const IrType *type = lower_type(lowering, variable->type);
    IrGlobal *global = ir_create_global(lowering->module, variable_name(variable), storage, type, NULL);
    apply_inline_decorations(lowering, &variable->attributes, &global->decorations);
    return global;
}

StageNode *create_unbound_node(Lowering *lowering, const Variable *variable) {
    const Unbound *unbound = find_unbound(variable);
    StageNode *node = create_node(lowering, NODE_VARIABLE, variable->type, 0);
    if (unbound == NULL)
        report_fatal(lowering->context, lowering->builder.location, "'%s' has no value in a shader",
                     variable_name(variable));
    switch (unbound->kind) {
    case UNBOUND_BLOCK:
        node->kind = variable->type->kind == TYPE_OBJECT ? NODE_DESCRIPTORS : NODE_VARIABLE;
        node->global = create_unbound_block(lowering, variable, &block_contents(variable)->record->members);
        break;
    case UNBOUND_SPECIALIZATION:
        node->kind = NODE_VALUE;
        node->global = create_specialization_constant(lowering, variable, unbound_number(lowering, variable, unbound));
        break;
    case UNBOUND_BUILTIN:
        node->global = builtin_variable(lowering, (SpvBuiltIn)unbound_number(lowering, variable, unbound),
                                        unbound->storage, lower_type(lowering, variable->type));
        break;
    case UNBOUND_IN_CLASS:
        node->global =
            create_in_class(lowering, variable, (SpvStorageClass)unbound_number(lowering, variable, unbound));
        break;
    }
    return node;
}
