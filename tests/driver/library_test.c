// The public interface.
#include <fenv.h>
#include <pthread.h>
#include <string.h>

#include "tests/support/shell.h"

static const char *const flags[] = {"-T", "ps_6_0", "-Os"};
static const char source[] = "#include \"lib/colour.h\"\n#include \"lib/colour.h\"\n"
                             "float4 main(float2 uv : UV) : SV_Target { return COLOUR * uv.x; }\n";

// The bytes are good only until the next call, and are not terminated.
static bool read_from_archive(void *buffer, const char *path, const char **bytes, size_t *size) {
    const char *text = strcmp(path, "shaders/a.hlsl") == 0         ? source
                       : strcmp(path, "shaders/lib/colour.h") == 0 ? "#define COLOUR 0.25\n"
                                                                   : NULL;
    memset(buffer, '@', sizeof source);
    if (text == NULL)
        return false;
    *size = strlen(text);
    *bytes = memcpy(buffer, text, *size);
    return true;
}

static void *compile_from_archive(void *unused) {
    (void)unused;
    char buffer[sizeof source];
    return hlslc_compile_file("shaders/a.hlsl", flags, 3, &(hlslc_includer){read_from_archive, buffer});
}

Test(library, an_includer_supplies_every_file) {
    hlslc_result *result = compile_from_archive(NULL);
    cr_assert(hlslc_result_status(result) == HLSLC_SUCCESS, "%s", hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS));
    size_t word_count;
    cr_expect(hlslc_result_spirv(result, &word_count)[0] == 0x07230203 && word_count > 5);
    cr_expect_str_eq(hlslc_result_dependency(result, 0), "shaders/a.hlsl");
    cr_expect_str_eq(hlslc_result_dependency(result, 1), "shaders/lib/colour.h");
    cr_expect_null(hlslc_result_dependency(result, 2));
    cr_expect_str_eq(hlslc_result_text(result, HLSLC_TEXT_DISASSEMBLY), "");
    hlslc_result_free(result);
}

Test(library, diagnostics_are_structured) {
    const char text[] = "float4 main() : SV_Target {\n  return missing;\n}and what lies past the size";
    hlslc_result *result = hlslc_compile("a.hlsl", text, strchr(text, '}') + 1 - text, flags, 3, NULL);
    size_t word_count;
    cr_expect(hlslc_result_status(result) == HLSLC_FAILURE);
    cr_expect(hlslc_result_spirv(result, &word_count) == NULL && word_count == 0);
    const hlslc_diagnostic *error = hlslc_result_diagnostic(result, 0);
    cr_assert(error != NULL && error->severity == HLSLC_ERROR && error->line == 2 && error->column == 10);
    cr_expect_str_eq(error->path, "a.hlsl");
    expect_text(error->message, "missing");
    cr_expect_null(hlslc_result_diagnostic(result, 1));
    hlslc_result_free(result);
}

static bool give_no_bytes(void *claimed_size, const char *path, const char **bytes, size_t *size) {
    (void)path;
    *bytes = NULL;
    *size = *(size_t *)claimed_size;
    return true;
}

static void expect_result(hlslc_result *result, hlslc_status status, const char *message) {
    cr_expect_eq(hlslc_result_status(result), status, "%s", message);
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), message);
    cr_expect_eq(hlslc_result_spirv(result, NULL) != NULL, status == HLSLC_SUCCESS);
    cr_expect_str_empty(hlslc_result_text(result, (hlslc_text)99));
    cr_expect(hlslc_result_diagnostic(result, SIZE_MAX) == NULL && hlslc_result_dependency(result, SIZE_MAX) == NULL);
    hlslc_result_free(result);
}

Test(library, null_and_odd_arguments_get_an_answer) {
    const char text[] = "#warning here\nvoid main() {}", *const with_null[] = {"-T", NULL};
    size_t size = strlen(text);
    expect_result(hlslc_compile(NULL, text, size, flags, 3, NULL), HLSLC_SUCCESS, "<source>:1:2: warning");
    expect_result(hlslc_compile("", text, size, flags, 3, NULL), HLSLC_SUCCESS, ":1:2: warning");
    expect_result(hlslc_compile_file(NULL, flags, 3, NULL), HLSLC_WRONG_USAGE, "the path is NULL");
    expect_result(hlslc_compile("a", NULL, size, flags, 3, NULL), HLSLC_WRONG_USAGE, "the source is NULL");
    expect_result(hlslc_compile("a", NULL, 0, flags, 3, NULL), HLSLC_FAILURE, "'main'");
    expect_result(hlslc_compile("a", text, SIZE_MAX, flags, 3, NULL), HLSLC_FAILURE, "exceeds the limit");
    expect_result(hlslc_compile("a", text, size, NULL, 0, NULL), HLSLC_WRONG_USAGE, "no profile");
    expect_result(hlslc_compile("a", text, size, NULL, 3, NULL), HLSLC_WRONG_USAGE, "argument 1 of 3 is NULL");
    expect_result(hlslc_compile("a", text, size, with_null, 2, NULL), HLSLC_WRONG_USAGE, "argument 2 of 2 is NULL");
    expect_result(hlslc_compile_file("a", flags, 3, &(hlslc_includer){0}), HLSLC_WRONG_USAGE, "includer's function");
    expect_result(hlslc_compile_file("a", flags, 3, &(hlslc_includer){give_no_bytes, &size}), HLSLC_FAILURE,
                  "a size but no bytes");
}

Test(library, sarif_is_a_whole_document) {
    const char *const arguments[] = {"-T", "ps_6_0", "--diagnostics-format=sarif"};
    expect_result(hlslc_compile_file("absent.hlsl", arguments, 3, NULL), HLSLC_FAILURE, "\"results\": [\n        {\n");
}

Test(library, wrong_arguments_have_their_own_status) {
    const char *const wrong[] = {"-T xx", "--help", "other.hlsl"};
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        hlslc_result *result = try_compile(wrong[i], "");
        cr_expect(hlslc_result_status(result) == HLSLC_WRONG_USAGE);
        cr_expect_null(hlslc_result_diagnostic(result, 0)->path);
        hlslc_result_free(result);
    }
}

Test(library, a_null_result_reads_as_exhausted_memory) {
    cr_expect(hlslc_result_status(NULL) == HLSLC_FAILURE);
    expect_text(hlslc_result_text(NULL, HLSLC_TEXT_DIAGNOSTICS), "out of memory");
    cr_expect(hlslc_result_diagnostic(NULL, 0) == NULL && hlslc_result_dependency(NULL, 0) == NULL);
    hlslc_result_free(NULL);
}

Test(library, makes_texts_and_writes_no_file, IN_SCRATCH_FOLDER) {
    hlslc_result *result = must_compile("-Fo a.spv -Fc a.txt --dump-ir", "[numthreads(1, 1, 1)] void main() {}");
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DISASSEMBLY), "OpEntryPoint GLCompute");
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DUMP), "function");
    hlslc_result_free(result);
    result = must_compile("-P -DX=7", "int a = X;");
    expect_text(hlslc_result_text(result, HLSLC_TEXT_PREPROCESSED), "a = 7");
    hlslc_result_free(result);
    cr_expect_str_eq(must_run("ls"), "");
}

Test(library, a_dash_is_a_file_name_and_not_standard_input) {
    hlslc_result *result = hlslc_compile_file("-", flags, 3, NULL);
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "cannot read '-'");
    hlslc_result_free(result);
}

Test(library, the_callers_rounding_mode_changes_nothing_and_is_kept) {
    fesetround(FE_DOWNWARD);
    expect_spirv("-T ps_6_0", "float main() : SV_Target { return 0.1; }", "0.100000001");
    cr_expect(fegetround() == FE_DOWNWARD);
}

Test(library, threads_compile_at_once_to_the_same_words) {
    enum { THREAD_COUNT = 8 };
    pthread_t threads[THREAD_COUNT];
    for (size_t i = 0; i < THREAD_COUNT; i++)
        cr_assert(pthread_create(&threads[i], NULL, compile_from_archive, NULL) == 0);
    hlslc_result *alone = compile_from_archive(NULL);
    size_t expected_count, count;
    const uint32_t *expected = hlslc_result_spirv(alone, &expected_count);
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        void *result;
        pthread_join(threads[i], &result);
        const uint32_t *words = hlslc_result_spirv(result, &count);
        cr_expect(count > 0 && count == expected_count && memcmp(words, expected, count * sizeof *words) == 0);
        hlslc_result_free(result);
    }
    hlslc_result_free(alone);
}
