// Paths, errors and reading on Windows, which is all that the library needs of it. The C runtime's files are not used:
// they know neither UTF-8 nor a file's identity, and they translate line ends.
#include <stdlib.h>
#include <wchar.h>

#include "base/map.h"
#include "driver/system/windows.h"

// In POSIX's words where it has some, so that a failure reads alike on every system. The system's own texts would need
// memory that outlives the call.
static const struct {
    DWORD error;
    const char *text;
} problems[] = {
    {ERROR_FILE_NOT_FOUND, "No such file or directory"},
    {ERROR_PATH_NOT_FOUND, "No such file or directory"},
    {ERROR_INVALID_DRIVE, "No such drive"},
    {ERROR_NOT_READY, "The drive is not ready"},
    {ERROR_BAD_NETPATH, "No such place on the network"},
    {ERROR_BAD_NET_NAME, "No such place on the network"},
    {ERROR_NETNAME_DELETED, "The network connection is lost"},
    {ERROR_DIRECTORY, "Not a directory"},
    {ERROR_INVALID_NAME, "Windows allows no such name"},
    {ERROR_BAD_PATHNAME, "Windows allows no such name"},
    {ERROR_FILENAME_EXCED_RANGE, "File name too long"},
    {ERROR_NO_UNICODE_TRANSLATION, "Not Unicode text"},
    {ERROR_CANT_RESOLVE_FILENAME, "Too many levels of symbolic links"},
    {ERROR_ACCESS_DENIED, "Permission denied"},
    {ERROR_WRITE_PROTECT, "Read-only file system"},
    {ERROR_SHARING_VIOLATION, "Another program is using the file"},
    {ERROR_LOCK_VIOLATION, "Another program is using the file"},
    {ERROR_USER_MAPPED_FILE, "Another program is using the file"},
    {ERROR_PIPE_BUSY, "Another program is using the pipe"},
    {ERROR_FILE_EXISTS, "File exists"},
    {ERROR_ALREADY_EXISTS, "File exists"},
    {ERROR_DISK_FULL, "No space left on device"},
    {ERROR_HANDLE_DISK_FULL, "No space left on device"},
    {ERROR_FILE_TOO_LARGE, "File too large"},
    {ERROR_TOO_MANY_OPEN_FILES, "Too many open files"},
    {ERROR_INVALID_HANDLE, "Bad file descriptor"},
    {ERROR_BROKEN_PIPE, "Broken pipe"},
    {ERROR_NO_DATA, "Broken pipe"},
    {ERROR_OPERATION_ABORTED, "Interrupted system call"},
    {ERROR_NOT_ENOUGH_MEMORY, NO_MEMORY},
    {ERROR_OUTOFMEMORY, NO_MEMORY},
    {ERROR_BAD_EXE_FORMAT, "Exec format error"},
    {ERROR_MOD_NOT_FOUND, "It is missing, or a library that it needs is"},
    {ERROR_PROC_NOT_FOUND, "It lacks the function"},
};

const char *windows_problem(bool has_succeeded) {
    if (has_succeeded)
        return NULL;
    for (size_t index = 0; index < COUNT_OF(problems); index++) {
        if (problems[index].error == GetLastError())
            return problems[index].text;
    }
    return "Input/output error";
}

// ---- Texts and paths

void windows_free(void *memory) {
    DWORD error = GetLastError();
    free(memory);
    SetLastError(error);
}

// A count of zero stands for a call that has failed to measure.
static void *allocate(size_t count, size_t size) {
    void *memory = count > 0 ? calloc(count, size) : NULL;
    if (count > 0 && memory == NULL)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return memory;
}

wchar_t *windows_widen(const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = allocate(length, sizeof *wide);
    if (wide != NULL)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *windows_narrow(const wchar_t *text) {
    int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, -1, NULL, 0, NULL, NULL);
    char *narrow = allocate(length, sizeof *narrow);
    if (narrow != NULL)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, length, NULL, NULL);
    return narrow;
}

// As in \\?\C:\a or \\.\NUL.
static bool has_prefix(const wchar_t *path) {
    return wcsncmp(path, L"\\\\?\\", 4) == 0 || wcsncmp(path, L"\\\\.\\", 4) == 0;
}

static wchar_t *with_prefix(const wchar_t *full) {
    bool is_remote = !has_prefix(full) && full[0] == L'\\';
    const wchar_t *prefix = has_prefix(full) ? L"" : is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    wchar_t *path = allocate(wcslen(prefix) + wcslen(full) + 1, sizeof *path);
    return path == NULL ? NULL : wcscat(wcscpy(path, prefix), full + is_remote);
}

// The prefix turns off `..`, forward slashes and the names of devices, so those are resolved first.
wchar_t *windows_path(const char *path) {
    wchar_t *wide = windows_widen(path), *result = NULL;
    DWORD length = wide == NULL ? 0 : GetFullPathNameW(wide, 0, NULL, NULL);
    wchar_t *full = allocate(length, sizeof *full);
    if (full != NULL && GetFullPathNameW(wide, length, full, NULL) > 0)
        result = with_prefix(full);
    windows_free(full);
    windows_free(wide);
    return result;
}

// ---- Files

// A handle has 32 bits that count, and is a multiple of four.
HANDLE windows_handle(int descriptor) {
    static const DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return (unsigned)descriptor < COUNT_OF(streams) ? GetStdHandle(streams[descriptor]) : LongToHandle(descriptor);
}

const char *windows_open(const char *path, DWORD access, DWORD disposition, DWORD flags, int *descriptor) {
    wchar_t *wide = windows_path(path);
    *descriptor =
        wide == NULL ? -1 : HandleToLong(CreateFileW(wide, access, SHARED_WITH_ALL, NULL, disposition, flags, NULL));
    windows_free(wide);
    return windows_problem(*descriptor != -1);
}

// A file system that has no numbers gives all its files the same one.
static bool is_file_number(uint64_t number) {
    return number != 0 && number != UINT64_MAX;
}

// On ReFS, as on a Dev Drive, only a number of 128 bits tells files apart. FAT has only the older one.
static bool take_file_number(HANDLE handle, FileIdentity *identity) {
    FILE_ID_INFO id = {0};
    BY_HANDLE_FILE_INFORMATION older;
    bool has_id = GetFileInformationByHandleEx(handle, FileIdInfo, &id, sizeof id);
    uint64_t halves[2];
    memcpy(halves, &id.FileId, sizeof halves);
    if (has_id && (is_file_number(halves[0]) || is_file_number(halves[1]))) {
        identity->device = id.VolumeSerialNumber ^ halves[1];
        identity->number = halves[0] ^ (halves[1] << 32 | halves[1] >> 32);
    } else if (GetFileInformationByHandle(handle, &older)) {
        identity->device = older.dwVolumeSerialNumber;
        identity->number = (uint64_t)older.nFileIndexHigh << 32 | older.nFileIndexLow;
    }
    return is_file_number(identity->number);
}

// Without links, short names and substituted drives, as far as the drive can tell. A volume may lack a letter, or a
// name of its device.
static wchar_t *final_path(HANDLE handle) {
    static const DWORD forms[] = {FILE_NAME_NORMALIZED | VOLUME_NAME_NT, FILE_NAME_NORMALIZED | VOLUME_NAME_DOS,
                                  FILE_NAME_OPENED | VOLUME_NAME_NT, FILE_NAME_OPENED | VOLUME_NAME_DOS};
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        DWORD room = GetFinalPathNameByHandleW(handle, NULL, 0, forms[index]);
        wchar_t *path = allocate(room, sizeof *path);
        DWORD length = path == NULL ? 0 : GetFinalPathNameByHandleW(handle, path, room, forms[index]);
        if (length > 0 && length < room)
            return path;
        free(path);
    }
    return NULL;
}

// For a virtual drive: a hash of the path stands for the number. `path` is NULL for a stream.
static void number_by_path(HANDLE handle, const char *path, FileIdentity *identity) {
    wchar_t *whole = final_path(handle);
    if (whole == NULL && path != NULL)
        whole = windows_path(path);
    int length = whole == NULL ? 0 : (int)wcslen(whole);
    length -= length > 0 && whole[length - 1] == L'\\';
    if (length > 0) // a drive need not say in which case it keeps a name
        LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, whole, length, whole, length, NULL, NULL, 0);
    identity->device = identity->number = 0;
    for (int index = 0; index < length; index++)
        identity->number = hash_combine(identity->number, whole[index]);
    free(whole);
}

static const char *examine_handle(HANDLE handle, const char *path, FileStatus *status) {
    DWORD type = GetFileType(handle);
    *status = (FileStatus){.identity.kind = type == FILE_TYPE_PIPE ? FILE_PIPE : FILE_DEVICE};
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR)
        return NULL;
    FILE_STANDARD_INFO file;
    if (!GetFileInformationByHandleEx(handle, FileStandardInfo, &file, sizeof file))
        return windows_problem(false);
    *status =
        (FileStatus){.identity.kind = file.Directory ? FILE_FOLDER : FILE_REGULAR, .size = file.EndOfFile.QuadPart};
    if (!take_file_number(handle, &status->identity))
        number_by_path(handle, path, &status->identity);
    return NULL;
}

// FILE_ABSENT unless the path is a device's or a pipe's. Those are known by name: to open a pipe would use it up.
static FileKind kind_by_name(const char *path) {
    wchar_t *wide = windows_path(path);
    FileKind kind = FILE_ABSENT;
    if (wide != NULL && _wcsnicmp(wide + 4, L"pipe\\", 5) == 0)
        kind = FILE_PIPE;
    else if (wide != NULL && wcschr(wide + 4, L'\\') == NULL)
        kind = FILE_DEVICE;
    free(wide);
    return kind;
}

const char *native_examine(const char *path, FileStatus *status) {
    *status = (FileStatus){.identity.kind = kind_by_name(path)};
    if (status->identity.kind != FILE_ABSENT)
        return NULL;
    int descriptor = -1;
    const char *problem =
        windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, &descriptor);
    if (problem != NULL)
        return problem;
    problem = examine_handle(windows_handle(descriptor), path, status);
    (void)native_close(descriptor);
    return problem;
}

FileIdentity system_identify_descriptor(int descriptor) {
    FileStatus status;
    return examine_handle(windows_handle(descriptor), NULL, &status) == NULL ? status.identity : (FileIdentity){0};
}

const char *native_open_to_read(const char *path, int *descriptor) {
    return windows_open(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, descriptor);
}

// A pipe ends with an error, and passes on its writer's empty writes. A socket passes for one, but cannot be peeked at.
const char *native_read(int descriptor, void *bytes, size_t room, size_t *count) {
    HANDLE handle = windows_handle(descriptor);
    DWORD read = 0;
    bool has_succeeded = false;
    do {
        has_succeeded = ReadFile(handle, bytes, room < MAXLONG ? (DWORD)room : MAXLONG, &read, NULL);
    } while (has_succeeded && read == 0 && PeekNamedPipe(handle, NULL, 0, NULL, NULL, NULL));
    *count = read;
    return windows_problem(has_succeeded || GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_MORE_DATA);
}

const char *native_close(int descriptor) {
    return windows_problem(CloseHandle(windows_handle(descriptor)));
}

StringList system_find_in_any_case(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return (StringList){0};
}
