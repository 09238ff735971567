// Where an output's path leads on Windows, and the calls that write there.
#include <assert.h>
#include <stdlib.h>

#include "driver/system/windows.h"

enum {
    LONGEST_PATH = 32768,
    LARGEST_WRITE = 1 << 24,
    CONSOLE_PIECE = 4096,
    LONGEST_PAUSE = 512, // milliseconds; all pauses together take twice as long
};

// ---- Where a path leads

Destination system_stream_destination(int descriptor) {
    FileIdentity file = system_identify_descriptor(descriptor);
    return (Destination){.kind = DESTINATION_STREAM,
                         .descriptor = descriptor,
                         .file = file,
                         .problem = windows_problem(file.kind != FILE_ABSENT)};
}

// Of a link, its own. Zero if nothing has the name.
static DWORD attributes_of(const char *path) {
    wchar_t *wide = windows_path(path);
    DWORD attributes = wide == NULL ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(wide);
    free(wide);
    return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes;
}

bool system_is_link(const char *path) {
    return (attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

static const char *follow_links(Arena *arena, const char **path) {
    int descriptor = -1;
    const char *problem = windows_open(*path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0, &descriptor);
    if (problem != NULL)
        return problem;
    wchar_t wide[LONGEST_PATH];
    DWORD length = GetFinalPathNameByHandleW(windows_handle(descriptor), wide, LONGEST_PATH, FILE_NAME_OPENED);
    char *target = length > 0 && length < LONGEST_PATH ? windows_narrow(wide) : NULL;
    problem = windows_problem(target != NULL);
    (void)native_close(descriptor);
    if (target != NULL)
        *path = arena_copy_text(arena, target, strlen(target));
    free(target);
    return problem;
}

// A rename would replace a link, where the user means what stands behind it. One that leads nowhere is refused.
Destination system_find_destination(Arena *arena, const char *path) {
    FileStatus file = {0}, folder = {0};
    const char *problem = native_examine(path, &file);
    if (problem != NULL && GetLastError() != ERROR_FILE_NOT_FOUND)
        return (Destination){.problem = problem};
    Destination destination = {.path = path, .file = file.identity};
    if (file.identity.kind == FILE_FOLDER)
        return (Destination){.problem = IS_A_FOLDER};
    if (file.identity.kind == FILE_DEVICE || file.identity.kind == FILE_PIPE) {
        destination.kind = DESTINATION_IN_PLACE;
    } else if (attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT) {
        destination.problem = follow_links(arena, &destination.path);
    } else if (file.identity.kind == FILE_ABSENT) {
        destination.problem = native_examine(path_beside(arena, path, "."), &folder);
        destination.folder = folder.identity;
    }
    return destination;
}

static int64_t position_of(const Destination *stream) {
    LARGE_INTEGER position = {0};
    SetFilePointerEx(windows_handle(stream->descriptor), position, &position, FILE_CURRENT);
    return position.QuadPart;
}

// Streams that share a position are at one place, but for what other processes write meanwhile. Streams that do not
// are apart once either has been written to, and cmd cannot open a file for two of them at all.
bool system_keeps_order(const Destination *first, const Destination *second) {
    assert(first->kind == DESTINATION_STREAM && second->kind == DESTINATION_STREAM);
    if (first->file.kind != FILE_REGULAR)
        return true;
    int64_t before = position_of(first), between = position_of(second), after = position_of(first);
    return before <= between && between <= after;
}

// ---- Writing

// A new file inherits its permissions from the folder, as nearly every old one has.
const char *native_create(const char *path, const char *model, int *descriptor, bool *is_taken) {
    (void)model;
    const char *problem = windows_open(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, descriptor);
    *is_taken = problem != NULL && GetLastError() == ERROR_FILE_EXISTS;
    return problem;
}

// A read-only file gets no second name: it will not be replaced, and that name could not be removed.
const char *native_link(const char *path, const char *new_path, bool *is_taken) {
    *is_taken = false;
    if (attributes_of(path) & FILE_ATTRIBUTE_READONLY)
        return "The file is read-only";
    wchar_t *existing = windows_path(path), *added = existing == NULL ? NULL : windows_path(new_path);
    const char *problem = windows_problem(added != NULL && CreateHardLinkW(added, existing, NULL));
    *is_taken = problem != NULL && GetLastError() == ERROR_ALREADY_EXISTS;
    free(existing);
    free(added);
    return problem;
}

const char *native_open_to_write(const char *path, int *descriptor) {
    return windows_open(path, GENERIC_WRITE, OPEN_EXISTING, 0, descriptor);
}

// A console would take bytes in its own code page. Returns how many were shown.
static DWORD write_to_console(HANDLE console, const char *bytes, size_t size) {
    int length = size < CONSOLE_PIECE ? (int)size : CONSOLE_PIECE;
    for (int back = 0; back < 3 && (size_t)length < size && (bytes[length] & 0xC0) == 0x80; back++)
        length--;
    wchar_t wide[CONSOLE_PIECE];
    DWORD count = MultiByteToWideChar(CP_UTF8, 0, bytes, length, wide, CONSOLE_PIECE);
    return WriteConsoleW(console, wide, count, &count, NULL) ? length : 0;
}

const char *native_write(int descriptor, const char *bytes, size_t size) {
    HANDLE handle = windows_handle(descriptor);
    DWORD mode = 0;
    bool is_console = size > 0 && GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &mode);
    for (size_t done = 0; done < size;) {
        DWORD count = 0, wanted = size - done < LARGEST_WRITE ? (DWORD)(size - done) : LARGEST_WRITE;
        if (native_has_held_interrupt())
            SetLastError(ERROR_OPERATION_ABORTED);
        else if (is_console)
            count = write_to_console(handle, bytes + done, wanted);
        else if (!WriteFile(handle, bytes + done, wanted, &count, NULL))
            count = 0;
        if (count == 0)
            return windows_problem(false);
        done += count;
    }
    return NULL;
}

// An open file cannot be renamed or replaced, and virus scanners and indexers open each new one for a moment.
static bool move_patiently(const wchar_t *from, const wchar_t *to) {
    for (DWORD pause = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); pause *= 2) {
        if (pause > LONGEST_PAUSE ||
            (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION))
            return false;
        Sleep(pause);
    }
    return true;
}

const char *native_rename(const char *path, const char *new_path) {
    if (attributes_of(new_path) & FILE_ATTRIBUTE_READONLY)
        return "The file is read-only";
    wchar_t *from = windows_path(path), *to = from == NULL ? NULL : windows_path(new_path);
    const char *problem = windows_problem(to != NULL && move_patiently(from, to));
    free(from);
    free(to);
    return problem;
}

const char *native_create_folder(const char *path) {
    wchar_t *wide = windows_path(path);
    const char *problem = windows_problem(wide != NULL && CreateDirectoryW(wide, NULL));
    free(wide);
    return problem;
}

void native_remove(const char *path) {
    wchar_t *wide = windows_path(path);
    if (wide != NULL)
        DeleteFileW(wide);
    free(wide);
}

// ---- Scratch files

int system_create_scratch_file(Arena *arena) {
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH];
    (void)arena;
    if (GetTempPathW(COUNT_OF(folder), folder) == 0 || GetTempFileNameW(folder, L"hls", 0, name) == 0)
        return -1;
    HANDLE file =
        CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (file == INVALID_HANDLE_VALUE)
        DeleteFileW(name);
    return HandleToLong(file);
}

// A read moves the file's position too, so no call may rely on that.
static OVERLAPPED place_at(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

const char *system_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size) {
    OVERLAPPED place = place_at(offset);
    DWORD count = 0;
    SetLastError(ERROR_FILE_TOO_LARGE);
    return windows_problem(WriteFile(windows_handle(descriptor), bytes, (DWORD)size, &count, &place) && count == size);
}

const char *system_read_at(int descriptor, uint64_t offset, void *bytes, size_t size) {
    OVERLAPPED place = place_at(offset);
    DWORD count = 0;
    SetLastError(ERROR_HANDLE_EOF);
    return windows_problem(ReadFile(windows_handle(descriptor), bytes, (DWORD)size, &count, &place) && count == size);
}
