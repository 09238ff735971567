#include "driver/dxcompiler/arguments.h"

#include <stdlib.h>
#include <wchar.h>

#include "driver/dxcompiler/blob.h"

static const Guid argument_list_id = GUID_OF(0x73EFFE2A, 0x70DC, 0x45F8, 0x9690, 0xEFF64C02429D);

typedef struct ArgumentListMethods {
    UnknownMethods unknown;
    const wchar_t *const *(COM_CALL *get_arguments)(Interface *self);
    uint32_t(COM_CALL *get_count)(Interface *self);
    Status(COM_CALL *add_arguments)(Interface *self, const wchar_t *const *arguments, uint32_t count);
    Status(COM_CALL *add_utf8_arguments)(Interface *self, const char *const *arguments, uint32_t count);
    Status(COM_CALL *add_macros)(Interface *self, const Macro *macros, uint32_t count);
} ArgumentListMethods;

typedef struct ArgumentList {
    Object object;
    wchar_t **items;
    uint32_t count;
} ArgumentList;

Arguments arguments_of(Interface *list) {
    const ArgumentList *own = object_of(list);
    return (Arguments){(const wchar_t *const *)own->items, own->count};
}

// As `name=value`, unless the value is NULL.
static Status add_pair(Interface *self, const wchar_t *name, const wchar_t *value) {
    if (name == NULL)
        return STATUS_WRONG_ARGUMENT;
    ArgumentList *list = object_of(self);
    wchar_t **items = realloc(list->items, (list->count + (size_t)1) * sizeof *items);
    if (items == NULL)
        return STATUS_NO_MEMORY;
    list->items = items;
    wchar_t *copy = calloc(wcslen(name) + (value == NULL ? 1 : wcslen(value) + 2), sizeof *copy);
    if (copy == NULL)
        return STATUS_NO_MEMORY;
    items[list->count++] = wcscpy(copy, name);
    if (value != NULL)
        wcscat(wcscat(copy, L"="), value);
    return STATUS_OK;
}

Status add_argument(Interface *list, const wchar_t *argument) {
    return add_pair(list, argument, NULL);
}

static const wchar_t *const *COM_CALL get_arguments(Interface *self) {
    return arguments_of(self).items;
}

static uint32_t COM_CALL get_count(Interface *self) {
    return arguments_of(self).count;
}

static Status COM_CALL add_arguments(Interface *self, const wchar_t *const *arguments, uint32_t count) {
    Status status = arguments == NULL && count > 0 ? STATUS_WRONG_ARGUMENT : STATUS_OK;
    for (uint32_t index = 0; status == STATUS_OK && index < count; index++)
        status = add_argument(self, arguments[index]);
    return status;
}

static Status COM_CALL add_utf8_arguments(Interface *self, const char *const *arguments, uint32_t count) {
    Status status = STATUS_OK;
    for (uint32_t index = 0; status == STATUS_OK && index < count; index++) {
        wchar_t *wide = NULL;
        status = arguments == NULL || arguments[index] == NULL ? STATUS_WRONG_ARGUMENT : widen(arguments[index], &wide);
        if (status == STATUS_OK)
            status = add_argument(self, wide);
        free(wide);
    }
    return status;
}

static Status COM_CALL add_macros(Interface *self, const Macro *macros, uint32_t count) {
    Status status = macros == NULL && count > 0 ? STATUS_WRONG_ARGUMENT : STATUS_OK;
    for (uint32_t index = 0; status == STATUS_OK && index < count; index++) {
        status = add_argument(self, L"-D");
        if (status == STATUS_OK)
            status = add_pair(self, macros[index].name, macros[index].value);
    }
    return status;
}

static void clear_list(Object *object) {
    const ArgumentList *list = (ArgumentList *)object;
    for (uint32_t index = 0; index < list->count; index++)
        free(list->items[index]);
    free(list->items);
}

Interface *create_argument_list(void) {
    static const ArgumentListMethods methods = {OBJECT_METHODS, get_arguments,      get_count,
                                                add_arguments,  add_utf8_arguments, add_macros};
    static const Class class = {sizeof(ArgumentList), {{&argument_list_id, &methods}}, clear_list};
    return create_object(&class);
}

static bool is_given(const wchar_t *operand) {
    return operand != NULL && operand[0] != L'\0';
}

static Status add_flag(Interface *list, const wchar_t *flag, const wchar_t *operand) {
    return is_given(operand) ? add_arguments(list, (const wchar_t *[]){flag, operand}, 2) : STATUS_OK;
}

// As in DXC, the entry point and the profile of the parts win over those among the flags. /Engine/include is a path.
static bool is_overruled(const ArgumentParts *parts, const wchar_t *flag) {
    if (flag == NULL || !(flag[0] == L'-' || (flag[0] == L'/' && wcschr(flag + 1, L'/') == NULL)))
        return false;
    return (flag[1] == L'E' && is_given(parts->entry_point)) || (flag[1] == L'T' && is_given(parts->profile));
}

static Status add_other_flags(Interface *list, const ArgumentParts *parts) {
    const Arguments flags = parts->flags;
    Status status = flags.items == NULL && flags.count > 0 ? STATUS_WRONG_ARGUMENT : STATUS_OK;
    for (uint32_t index = 0; status == STATUS_OK && index < flags.count; index++) {
        if (is_overruled(parts, flags.items[index]))
            index += flags.items[index][2] == L'\0';
        else
            status = add_argument(list, flags.items[index]);
    }
    return status;
}

Status build_argument_list(const ArgumentParts *parts, Interface **list) {
    Interface *built = create_argument_list();
    if (built == NULL)
        return STATUS_NO_MEMORY;
    Status status = add_arguments(built, &parts->source_name, parts->source_name != NULL);
    if (status == STATUS_OK)
        status = add_flag(built, L"-E", parts->entry_point);
    if (status == STATUS_OK)
        status = add_flag(built, L"-T", parts->profile);
    if (status == STATUS_OK)
        status = add_other_flags(built, parts);
    if (status == STATUS_OK)
        status = add_macros(built, parts->macros, parts->macro_count);
    if (status == STATUS_OK)
        *list = built;
    else
        release(built);
    return status;
}
