// IDxcCompilerArgs: a list of wide arguments that owns them.
#pragma once

#include "driver/dxcompiler/com.h"

typedef struct Arguments {
    const wchar_t *const *items;
    uint32_t count;
} Arguments;

// DxcDefine
typedef struct Macro {
    const wchar_t *name, *value;
} Macro;

// What BuildArguments and the older compilers take in the place of one list. The strings may be NULL.
typedef struct ArgumentParts {
    const wchar_t *source_name, *entry_point, *profile;
    Arguments flags;
    const Macro *macros;
    uint32_t macro_count;
} ArgumentParts;

Interface *create_argument_list(void);
Status build_argument_list(const ArgumentParts *parts, Interface **list);
Status add_argument(Interface *list, const wchar_t *argument);
Arguments arguments_of(Interface *list);
