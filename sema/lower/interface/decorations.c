// Turns the attributes and qualifiers that any declaration may carry into decorations and requirements.
#include "sema/lower/interface/state.h"

uint32_t attribute_number(Lowering *lowering, const Attribute *attribute, uint32_t index) {
    int64_t number = attribute_integer(lowering->context, attribute, index);
    if (number >= 0 && number <= UINT32_MAX)
        return (uint32_t)number;
    report_error(lowering->context, attribute->location, "the argument of '%s' is out of range", attribute->name->text);
    return 0;
}

bool find_number(Lowering *lowering, const Attributes *attributes, const char *name, uint32_t *number) {
    const Attribute *attribute = find_attribute(attributes, name);
    if (attribute != NULL)
        *number = attribute_number(lowering, attribute, 0);
    return attribute != NULL;
}

void decorate_with_text(Lowering *lowering, IrDecorations *decorations, SpvDecoration kind, const char *text) {
    LIST_PUSH(lowering->arena, *decorations, (IrDecoration){.kind = kind, .text = text});
}

void decorate_precision(Lowering *lowering, const Type *type, IrDecorations *decorations) {
    type = without_arrays(type);
    if (is_numeric(type) && scalar_infos[type->scalar].is_relaxed)
        ir_decorate(lowering->module, decorations, SpvDecorationRelaxedPrecision);
}

// The compiler itself reads the number of these.
static bool takes_number(SpvDecoration kind) {
    return kind == SpvDecorationBuiltIn || kind == SpvDecorationLocation || kind == SpvDecorationComponent ||
           kind == SpvDecorationIndex || kind == SpvDecorationBinding || kind == SpvDecorationDescriptorSet ||
           kind == SpvDecorationSpecId || kind == SpvDecorationInputAttachmentIndex;
}

static void add_inline_decoration(Lowering *lowering, const Attribute *attribute, IrDecorations *decorations,
                                  IrDecoration decoration) {
    if (takes_number(decoration.kind) && decoration.literals.count == 0)
        report_error(lowering->context, attribute->location, "the decoration %u takes a number",
                     (uint32_t)decoration.kind);
    else
        LIST_PUSH(lowering->arena, *decorations, decoration);
}

void apply_inline_decorations(Lowering *lowering, const Attributes *attributes, IrDecorations *decorations) {
    FOR_EACH(attribute, *attributes) {
        if (name_is(attribute->name, "vk::ext_decorate_string")) {
            IrDecoration decoration = {.kind = (SpvDecoration)attribute_number(lowering, attribute, 0)};
            decoration.text = attribute_string(lowering->context, attribute, 1);
            add_inline_decoration(lowering, attribute, decorations, decoration);
        } else if (name_is(attribute->name, "vk::ext_decorate") || name_is(attribute->name, "vk::ext_decorate_id")) {
            IrDecoration decoration = {.kind = (SpvDecoration)attribute_number(lowering, attribute, 0),
                                       .takes_ids = !name_is(attribute->name, "vk::ext_decorate")};
            for (uint32_t index = 1; index < attribute->arguments.count; index++)
                LIST_PUSH(lowering->arena, decoration.literals, attribute_number(lowering, attribute, index));
            if (decoration.kind != SpvDecorationOffset) // that one is part of the layout
                add_inline_decoration(lowering, attribute, decorations, decoration);
        }
    }
}

// The emitter declares these exactly if their type is used, and each costs a device feature.
static bool follows_from_types(uint32_t capability) {
    return capability == SpvCapabilityInt8 || capability == SpvCapabilityInt16 || capability == SpvCapabilityInt64 ||
           capability == SpvCapabilityFloat16 || capability == SpvCapabilityFloat64;
}

void apply_inline_requirements(Lowering *lowering, const Attributes *attributes) {
    IrModule *module = lowering->module;
    FOR_EACH(attribute, *attributes) {
        if (name_is(attribute->name, "vk::ext_capability") &&
            !follows_from_types(attribute_number(lowering, attribute, 0)))
            LIST_PUSH(lowering->arena, module->capabilities, attribute_number(lowering, attribute, 0));
        else if (name_is(attribute->name, "vk::ext_extension"))
            LIST_PUSH(lowering->arena, module->extensions, attribute_string(lowering->context, attribute, 0));
    }
}
