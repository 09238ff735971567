// libhlslc: compiles HLSL to SPIR-V for Vulkan.
//
// The library never prints, never exits, writes no file and keeps no global state, so any number of threads may
// compile at once. Options are the program's command-line arguments, which lets them grow without breaking callers.
#ifndef HLSLC_H
#define HLSLC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HLSLC_VERSION "0.1.0"

#ifdef __GNUC__
#define HLSLC_API __attribute__((visibility("default")))
#else
#define HLSLC_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The numbers are the program's exit statuses.
typedef enum hlslc_status {
    HLSLC_SUCCESS = 0,
    HLSLC_FAILURE = 1,     // errors in the source, a file that cannot be read, or no memory
    HLSLC_WRONG_USAGE = 2, // errors in the arguments
} hlslc_status;

typedef enum hlslc_severity { HLSLC_NOTE, HLSLC_WARNING, HLSLC_ERROR } hlslc_severity;

// Later versions may add fields at the end. A note belongs to the error or warning before it.
typedef struct hlslc_diagnostic {
    hlslc_severity severity;
    const char *message;
    const char *path;         // NULL if the diagnostic has no place in the source
    uint32_t line, column;    // from 1
    const char *warning_name; // as in -Wno-NAME, or NULL
} hlslc_diagnostic;

// All but the first are made only if an argument asks for them. The file name in that argument is not written to.
typedef enum hlslc_text {
    HLSLC_TEXT_DIAGNOSTICS,  // as the program would print them
    HLSLC_TEXT_DISASSEMBLY,  // -Fc
    HLSLC_TEXT_PREPROCESSED, // -P
    HLSLC_TEXT_DUMP,         // --dump-ast, --dump-ir
    HLSLC_TEXT_STATISTICS,   // --stats
    HLSLC_TEXT_SIZE_REPORT,  // --size-report
    HLSLC_TEXT_REFLECTION,   // --reflect=FILE
} hlslc_text;

// Supplies files in place of the file system. `read` is offered each candidate path for an #include in turn, and
// returns false if there is no such file. The bytes are copied before its next call.
typedef struct hlslc_includer {
    bool (*read)(void *user, const char *path, const char **bytes, size_t *size);
    void *user;
} hlslc_includer;

// Owns everything that the hlslc_result_ functions return. NULL is the result of a compilation that ran out of memory
// before it could start, and those functions accept it.
typedef struct hlslc_result hlslc_result;

// Compiles `size` bytes at `source`. `path` names them in diagnostics, and #include "..." looks beside it.
// `arguments` holds flags only, such as {"-T", "ps_6_0", "-Os"}. Without an includer, files come from the file system.
// A `path` of NULL stands for "<source>". Any other NULL where something is needed is HLSLC_WRONG_USAGE.
HLSLC_API hlslc_result *hlslc_compile(const char *path, const char *source, size_t size, const char *const *arguments,
                                      size_t argument_count, const hlslc_includer *includer);
// The same for a source that is read as an included file would be.
HLSLC_API hlslc_result *hlslc_compile_file(const char *path, const char *const *arguments, size_t argument_count,
                                           const hlslc_includer *includer);
HLSLC_API void hlslc_result_free(hlslc_result *result);

HLSLC_API hlslc_status hlslc_result_status(const hlslc_result *result);
// The module, ready for vkCreateShaderModule. NULL, with a count of zero, if there is none. `word_count` may be NULL.
HLSLC_API const uint32_t *hlslc_result_spirv(const hlslc_result *result, size_t *word_count);
// Terminated; empty if the text was not made.
HLSLC_API const char *hlslc_result_text(const hlslc_result *result, hlslc_text which);
// NULL past the last one.
HLSLC_API const hlslc_diagnostic *hlslc_result_diagnostic(const hlslc_result *result, size_t index);
// The path of each file that was read, once, the source first. NULL past the last one.
HLSLC_API const char *hlslc_result_dependency(const hlslc_result *result, size_t index);

// HLSLC_VERSION of the library that is linked.
HLSLC_API const char *hlslc_version(void);

#ifdef __cplusplus
}
#endif

#endif
