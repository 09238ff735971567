// Without optimization, structs and arrays get the signs that the source gives their integers: RenderDoc shows the
// parts of a variable as its SPIR-V type has them. Those that differ only in signs are one type of the IR, and share
// a form, in which a part is signed if it is so in any of them. So no aggregate is converted on its way through calls.
#include "emit/emitter.h"

static uint64_t part_key(const IrType *aggregate, uint32_t index) {
    return (uint64_t)aggregate->id << 32 | index;
}

static uint32_t count_distinct_parts(const IrType *aggregate) {
    return aggregate->kind == IR_TYPE_STRUCT ? aggregate->count : 1;
}

void find_source_signs(Emitter *emitter) {
    // Inline SPIR-V may state the type of a pointer to an aggregate.
    if (emitter->options->level != LEVEL_NONE || emitter->module->inline_spirv != 0)
        return;
    FOR_EACH(item, emitter->module->all_types) {
        const IrType *type = *item;
        bool tells = ir_is_aggregate(type) && ir_is_aggregate(type->value) && !type->is_opaque;
        for (uint32_t index = 0; tells && index < count_distinct_parts(type); index++) {
            if (ir_scalar_type(ir_part_type(type, index))->is_signed)
                *map_slot(&emitter->signed_parts, emitter->arena, part_key(type->value, index)) = emitter;
        }
    }
}

static const IrType *form_of_part(Emitter *emitter, const IrType *aggregate, uint32_t index) {
    const IrType *part = ir_part_type(aggregate, index);
    if (ir_is_aggregate(part))
        return with_source_signs(emitter, part);
    return with_spirv_sign(emitter, part, map_find(&emitter->signed_parts, part_key(aggregate, index)) != NULL);
}

const IrType *with_source_signs(Emitter *emitter, const IrType *aggregate) {
    if (emitted_type(emitter, aggregate)->with_source_signs != NULL)
        return emitted_type(emitter, aggregate)->with_source_signs;
    IrType description = *aggregate;
    description.value = NULL;
    if (aggregate->kind == IR_TYPE_STRUCT) {
        IrMember *members = ARENA_ARRAY(emitter->arena, IrMember, aggregate->count);
        for (uint32_t index = 0; index < aggregate->count; index++)
            members[index].type = form_of_part(emitter, aggregate, index);
        description.members = members;
    } else {
        description.element = form_of_part(emitter, aggregate, 0);
    }
    const IrType *form = ir_intern_type(emitter->module, &description);
    return emitted_type(emitter, aggregate)->with_source_signs = form;
}
