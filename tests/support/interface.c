// Cuts the interface out of --dump-ast.
#include "tests/support/interface.h"

#include <stdio.h>
#include <string.h>

const char *interface_of(const char *flags, const char *source) {
    static hlslc_result *result;
    char line[1024];
    (void)snprintf(line, sizeof line, "%s --dump-ast", flags);
    hlslc_result_free(result);
    result = must_compile(line, source);
    const char *text = strstr(hlslc_result_text(result, HLSLC_TEXT_DUMP), "entry point ");
    cr_assert_not_null(text);
    return text;
}
