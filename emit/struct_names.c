// The names of structs and their members, for a module with debug information whose code was made without names.
// There, structs of one layout are one type, which then bears the names of them all.
#include "emit/emitter.h"

enum { MOST_NAMESAKES = 16 };

typedef LIST(const IrType *) Namesakes;

// Mesa 22 wants both sides of a logical copy named alike.
static uint64_t naming_key(Emitter *emitter, const IrType *canonical) {
    return pointer_key(emitted_type(emitter, canonical->value)->is_copied_logically ? canonical->value : canonical);
}

// Past the last member stands the struct itself.
static const char *name_at(const IrType *type, uint32_t index) {
    return index < type->count ? type->members[index].name : type->name;
}

static const char *joined_name(Arena *arena, const Namesakes *namesakes, uint32_t index) {
    const char *joined = NULL;
    FOR_EACH(type, *namesakes) {
        const char *name = name_at(*type, index);
        for (const IrType **earlier = namesakes->items; name != NULL && earlier != type; earlier++)
            name = name_at(*earlier, index) != NULL && strcmp(name_at(*earlier, index), name) == 0 ? NULL : name;
        if (name != NULL)
            joined = joined != NULL ? arena_format(arena, "%s|%s", joined, name) : name;
    }
    return joined;
}

// NULL unless it is a struct that the module declares.
static const IrType *declared_struct(Emitter *emitter, const IrType *type) {
    const IrType *canonical = emitted_type(emitter, type)->canonical;
    return type->kind == IR_TYPE_STRUCT && canonical != NULL && emitted_type(emitter, canonical)->id != 0 ? canonical
                                                                                                          : NULL;
}

void write_struct_names(Emitter *emitter) {
    Map groups = {0};
    FOR_EACH(type, emitter->module->all_types) {
        const IrType *declared = declared_struct(emitter, *type);
        if (declared == NULL || declared == *type)
            continue;
        void **slot = map_slot(&groups, emitter->arena, naming_key(emitter, declared));
        Namesakes *namesakes = *slot = *slot != NULL ? *slot : ARENA_NEW(emitter->arena, Namesakes);
        if (namesakes->count < MOST_NAMESAKES)
            LIST_PUSH(emitter->arena, *namesakes, *type);
    }
    FOR_EACH(type, emitter->module->all_types) {
        const Namesakes *namesakes =
            declared_struct(emitter, *type) == *type ? map_find(&groups, naming_key(emitter, *type)) : NULL;
        if (namesakes == NULL)
            continue;
        Id id = emitted_type(emitter, *type)->id;
        write_name(emitter, id, joined_name(emitter->arena, namesakes, (*type)->count));
        for (uint32_t member = 0; member < (*type)->count; member++)
            write_member_name(emitter, id, member, joined_name(emitter->arena, namesakes, member));
    }
}
