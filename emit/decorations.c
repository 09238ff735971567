// Names and decorations.
#include "emit/emitter.h"

void write_name(Emitter *emitter, Id target, const char *name) {
    if (name == NULL || !emitter->writes_names)
        return;
    Section *section = writer_begin(&emitter->writer, SECTION_NAMES, SpvOpName);
    put_id(section, target);
    put_string(section, fitting_text(emitter, name));
}

void write_member_name(Emitter *emitter, Id target, uint32_t member, const char *name) {
    if (name == NULL)
        return;
    Section *section = writer_begin(&emitter->writer, SECTION_NAMES, SpvOpMemberName);
    put_id(section, target);
    put_literal(section, member);
    put_string(section, fitting_text(emitter, name));
}

// SPIRV-Cross calls the entry point `main`, whatever else has that name. The prefix is DXC's.
void write_function_name(Emitter *emitter, const EmittedFunction *function) {
    const char *name = function->function->name;
    bool clashes = name != NULL && strcmp(name, "main") == 0;
    FOR_EACH(entry, emitter->module->entry_points)
        clashes &= (*entry)->function != function->function;
    write_name(emitter, function->id, clashes ? "src.main" : name);
}

const Id *decoration_ids(Emitter *emitter, const IrDecoration *decoration) {
    Id *ids = ARENA_ARRAY(emitter->arena, Id, decoration->literals.count);
    for (uint32_t index = 0; index < decoration->literals.count; index++) {
        const IrValue *constant = ir_constant_int32(emitter->module, decoration->literals.items[index]);
        ids[index] = constant_id(emitter, constant, constant->type);
    }
    return ids;
}

Section *write_decoration(Emitter *emitter, Id target, const uint32_t *member, const IrDecoration *decoration) {
    require_for_decoration(emitter, decoration);
    SpvOp opcode = member != NULL ? SpvOpMemberDecorate : SpvOpDecorate;
    if (decoration->text != NULL)
        opcode = member != NULL ? SpvOpMemberDecorateString : SpvOpDecorateString;
    if (decoration->kind == SpvDecorationCounterBuffer || decoration->takes_ids)
        opcode = SpvOpDecorateId;
    const Id *ids = decoration->takes_ids ? decoration_ids(emitter, decoration) : NULL;
    Section *section = writer_begin(&emitter->writer, SECTION_DECORATIONS, opcode);
    put_id(section, target);
    put_literals(section, member, member != NULL);
    put_literal(section, decoration->kind);
    if (ids != NULL)
        put_ids(section, ids, decoration->literals.count);
    else
        put_literals(section, decoration->literals.items, decoration->literals.count);
    if (decoration->text != NULL)
        put_string(section, decoration->text);
    return section;
}

Section *begin_decoration(Emitter *emitter, Id target, SpvDecoration kind) {
    return write_decoration(emitter, target, NULL, &(IrDecoration){.kind = kind});
}

void write_decorations(Emitter *emitter, Id target, const uint32_t *member, const IrDecorations *decorations) {
    FOR_EACH(decoration, *decorations) {
        // The Vulkan memory model says these two at each access instead.
        bool is_per_access = decoration->kind == SpvDecorationCoherent || decoration->kind == SpvDecorationVolatile;
        if (!is_per_access || !emitter->has_memory_model)
            write_decoration(emitter, target, member, decoration);
    }
}
