// What the files for Windows share. It needs Windows 10.
#pragma once

#include "driver/system/native.h"

// After our own headers, since its macros have some of their names.
#define WIN32_LEAN_AND_MEAN
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00
#include <windows.h>

#define SHARED_WITH_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

// The results are for free(). With NULL, the thread's last error says why.
wchar_t *windows_widen(const char *text);
char *windows_narrow(const wchar_t *text);
// Absolute, and with the prefix that lifts the limit of 260 characters.
wchar_t *windows_path(const char *path);
// Leaves the thread's last error as it is.
void windows_free(void *memory);

// NULL after success, and else the thread's last error in words.
const char *windows_problem(bool has_succeeded);
const char *windows_open(const char *path, DWORD access, DWORD disposition, DWORD flags, int *descriptor);
HANDLE windows_handle(int descriptor);
