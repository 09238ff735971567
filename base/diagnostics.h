// Errors, warnings and notes. They are collected, never printed: the driver decides how to show them.
#pragma once

#include "base/list.h"
#include "base/source.h"

typedef struct Context Context;

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Diagnostic {
    Severity severity;
    SourceLocation location;
    const char *message;
    const char *warning_name; // as in -WNAME, or NULL
} Diagnostic;

typedef enum WarningAction { WARNING_IGNORE, WARNING_REPORT, WARNING_AS_ERROR } WarningAction;

// One `#pragma dxc diagnostic`, linked to those that were in force before it.
struct WarningRule {
    const char *name;
    WarningAction action;
    const WarningRule *previous;
};

typedef LIST(Diagnostic) DiagnosticList;

typedef struct Diagnostics {
    DiagnosticList list;
    uint32_t error_count, warning_count;
    uint32_t dropped_count; // warnings that were not kept
    bool drops_notes;       // the last warning was not kept
    bool are_tentative;     // errors will be withdrawn, so they have no limit, and warnings are not wanted
    // Warnings are listed for repeat_warnings, with their locations as given, even those that are turned off.
    bool holds_warnings;
    bool is_memory_exhausted;
} Diagnostics;

// Reports are rare. Saying so moves the code around them out of the way of the code that runs.
#define REPORT_FORMAT(format_index) __attribute__((cold, format(printf, format_index, (format_index) + 1)))

REPORT_FORMAT(3) void report_error(Context *context, SourceLocation location, const char *format, ...);
// `name` is the warning's -W name. -Wno-NAME, -w, -WX and `#pragma dxc diagnostic` are applied here.
REPORT_FORMAT(4)
void report_warning(Context *context, const char *name, SourceLocation location, const char *format, ...);
// Belongs to the error or warning before it, and is dropped if that was.
REPORT_FORMAT(3) void report_note(Context *context, SourceLocation location, const char *format, ...);
// An error after which nothing useful can follow, such as a passed limit. Leaves through `Context.escape`.
REPORT_FORMAT(3) _Noreturn void report_fatal(Context *context, SourceLocation location, const char *format, ...);
// Takes back the errors and notes since `earlier` was copied from the context. Warnings stay, since none is tentative.
void withdraw_errors(Context *context, const Diagnostics *earlier);
// Reports warnings that were held, and their notes. The second tells whether that would give an error.
void repeat_warnings(Context *context, DiagnosticList held);
bool has_warning_as_error(const Context *context, DiagnosticList held);
// Like report_fatal, but allocates nothing.
_Noreturn void report_exhausted_memory(Context *context);
