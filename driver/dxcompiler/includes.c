#include "driver/dxcompiler/includes.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/paths.h"
#include "driver/dxcompiler/arguments.h"

static const Guid include_handler_id = GUID_OF(0x7F61FC7D, 0x950D, 0x467F, 0xB3E3, 0x3C02FB49187C);

typedef struct IncludeHandlerMethods {
    UnknownMethods unknown;
    Status(COM_CALL *load_source)(Interface *self, const wchar_t *path, Interface **blob);
} IncludeHandlerMethods;

static Status COM_CALL load_source(Interface *self, const wchar_t *path, Interface **blob) {
    (void)self;
    if (!clear_output(blob) || path == NULL)
        return STATUS_NULL_POINTER;
    return load_blob(path, NULL, blob);
}

Interface *create_default_include_handler(void) {
    static const IncludeHandlerMethods methods = {OBJECT_METHODS, load_source};
    static const Class class = {sizeof(Object), {{&include_handler_id, &methods}}, NULL};
    return create_object(&class);
}

Status decode_source(EncodedBytes source, Interface **blob, Bytes *text) {
    Status status = convert_to_blob(source, CODE_PAGE_UTF8, blob);
    if (status != STATUS_OK)
        return status;
    *text = blob_contents(*blob).bytes;
    while (text->size > 0 && text->start[text->size - 1] == '\0')
        text->size--;
    return STATUS_OK;
}

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static bool lies_in_dotted_folder(const char *path, const char *folder, size_t length) {
    return length >= 2 && folder[0] == '.' && is_separator(folder[1]) && path[0] == '.' &&
           strncmp(path + 2, folder + 2, length - 2) == 0;
}

// DXC puts "./" before each relative folder that does not start so, and then adds the included name as it is written.
static bool needs_dot(const Includes *includes, const char *path) {
    if (is_separator(path[0]) || starts_with_drive(path))
        return false;
    if (path[0] != '.' || !is_separator(path[1]))
        return true;
    FOR_EACH(folder, includes->folders) {
        if (lies_in_dotted_folder(path, *folder, strlen(*folder)))
            return false;
    }
    const char *source = includes->source_name;
    return !lies_in_dotted_folder(path, source, (size_t)(file_name_of(source) - source));
}

// Handlers look files up by this spelling. `.` and `..` stay, and separators become single ones of the system's; only a
// path on a Windows network starts with two.
static Status spell_as_dxc(const Includes *includes, const char *path, wchar_t **spelling) {
    char *text = malloc(strlen(path) + sizeof "./"), *next = text;
    if (text == NULL)
        return STATUS_NO_MEMORY;
    if (needs_dot(includes, path)) {
        *next++ = '.';
        *next++ = PATH_SEPARATOR;
    }
    for (; *path != '\0'; path++) {
        if (!is_separator(*path))
            *next++ = *path;
        else if (next - text <= HAS_WINDOWS_PATHS || next[-1] != PATH_SEPARATOR)
            *next++ = PATH_SEPARATOR;
    }
    *next = '\0';
    Status status = widen(text, spelling);
    free(text);
    return status;
}

// Handlers that serve each file once note a path before they look for it, and would answer a second offer with an empty
// file.
static bool is_first_offer(Includes *includes, const wchar_t *spelling) {
    if (includes->refused == NULL && (includes->refused = create_argument_list()) == NULL)
        return true;
    Arguments refused = arguments_of(includes->refused);
    for (uint32_t index = 0; index < refused.count; index++) {
        if (wcscmp(refused.items[index], spelling) == 0)
            return false;
    }
    add_argument(includes->refused, spelling);
    return true;
}

// NULL if the handler has no such file.
static Interface *ask_handler(Includes *includes, const char *path) {
    wchar_t *spelling = NULL;
    if (includes->handler == NULL || spell_as_dxc(includes, path, &spelling) != STATUS_OK)
        return NULL;
    Interface *blob = NULL;
    Status status = STATUS_NO_FILE;
    if (is_first_offer(includes, spelling))
        status = METHODS(IncludeHandlerMethods, includes->handler)->load_source(includes->handler, spelling, &blob);
    free(spelling);
    return status < 0 ? NULL : blob;
}

bool read_include(void *user, const char *path, const char **bytes, size_t *size) {
    Includes *includes = user;
    Interface *blob = ask_handler(includes, path);
    if (blob == NULL)
        return false;
    release(includes->last_text);
    release(includes->refused);
    includes->last_text = includes->refused = NULL;
    // To call the file missing could find another of the same name.
    static const char undecodable[] =
        "#error this file is not in the encoding that its blob or byte order mark names\n";
    Bytes text = {undecodable, strlen(undecodable)};
    decode_source(blob_contents(blob), &includes->last_text, &text);
    release(blob);
    *bytes = text.start;
    *size = text.size;
    return true;
}
