// Validation and disassembly: the only use of SPIRV-Tools, so that a build can do without it.
#include "emit/emit.h"
#include "emit/words.h"

#ifdef HLSLC_WITHOUT_VALIDATOR

uint32_t validation_rules(const Options *options) {
    (void)options;
    return 0;
}

bool validate_spirv(Context *context, IrWords words) {
    (void)context;
    (void)words;
    return true;
}

bool disassemble_spirv(Context *context, IrWords words, Text *output) {
    (void)words;
    (void)output;
    report_error(context, 0, "this build of hlslc has no disassembler; write the module, and use spirv-dis");
    return false;
}

#else

#include <spirv-tools/libspirv.h>
#include <stdlib.h>

enum { MESSAGE_SIZE = 2048, MOST_EXTENSION_WORDS = 64 };

static spv_target_env target_environment(const Options *options) {
    static const spv_target_env universal[] = {SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
                                               SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
                                               SPV_ENV_UNIVERSAL_1_6};
    static const spv_target_env vulkan[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1,           SPV_ENV_VULKAN_1_1,
                                            SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2,
                                            SPV_ENV_VULKAN_1_3};
    uint32_t minor = options->spirv_version >> 8 & 0xFF;
    if (options->universal_environment)
        return universal[minor];
    if (options->vulkan_minor >= 2 && minor < 6)
        return options->vulkan_minor == 2 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
    return options->vulkan_minor == 1 && minor == 0 ? SPV_ENV_VULKAN_1_1 : vulkan[minor];
}

uint32_t validation_rules(const Options *options) {
    return (uint32_t)target_environment(options) << 8 | (uint32_t)options->layout << 1 |
           options->dialect.glslang_layout;
}

// SPIRV-Tools ends the process if it finds no memory, so more than it will need is asked for beforehand.
static void require_room_for_tools(Context *context, IrWords words) {
    enum { FIXED_BYTES = 256 << 10, BYTES_PER_WORD = 400 };
    void *volatile room = malloc(FIXED_BYTES + (size_t)words.count * BYTES_PER_WORD);
    if (room == NULL)
        report_exhausted_memory(context);
    free(room);
}

// The message is copied out, so that nothing of the library's is held while an error may leave through longjmp.
typedef struct Verdict {
    bool is_valid;
    char message[MESSAGE_SIZE];
} Verdict;

static void run_validator(const Options *options, spv_target_env environment, IrWords words, Verdict *verdict) {
    spv_context tools = spvContextCreate(environment);
    spv_validator_options rules = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(rules, options->layout == LAYOUT_DX || options->layout == LAYOUT_SCALAR);
    // glslang puts members in the padding of arrays and matrices, which drivers accept and no rule of the validator
    // does.
    spvValidatorOptionsSetSkipBlockLayout(rules, options->dialect.glslang_layout);
    spvValidatorOptionsSetRelaxBlockLayout(rules, options->layout == LAYOUT_DEFAULT);
    spvValidatorOptionsSetFriendlyNames(rules, false);
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {words.items, words.count};
    verdict->is_valid = spvValidateWithOptions(tools, rules, &binary, &diagnostic) == SPV_SUCCESS;
    size_t length = diagnostic != NULL ? strlen(diagnostic->error) : 0;
    length = length < MESSAGE_SIZE ? length : MESSAGE_SIZE - 1;
    if (length > 0)
        memcpy(verdict->message, diagnostic->error, length);
    verdict->message[length] = '\0';
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(rules);
    spvContextDestroy(tools);
}

// The validator has no list to ask, but it warns of an unknown extension in an otherwise empty module.
static bool is_known_extension(const Options *options, const uint32_t *instruction, uint32_t length) {
    enum { TWO_WORDS = 2 << 16, THREE_WORDS = 3 << 16, PRELUDE_WORDS = HEADER_WORDS + 4 };
    if (length > MOST_EXTENSION_WORDS)
        return false;
    uint32_t probe[PRELUDE_WORDS + MOST_EXTENSION_WORDS + 3] = {SpvMagicNumber,
                                                                SPIRV_VERSION(1, 6),
                                                                0,
                                                                1,
                                                                0,
                                                                TWO_WORDS | SpvOpCapability,
                                                                SpvCapabilityShader,
                                                                TWO_WORDS | SpvOpCapability,
                                                                SpvCapabilityLinkage};
    memcpy(probe + PRELUDE_WORDS, instruction, length * sizeof *instruction);
    probe[PRELUDE_WORDS + length] = THREE_WORDS | SpvOpMemoryModel;
    probe[PRELUDE_WORDS + length + 2] = SpvMemoryModelGLSL450;
    Verdict verdict;
    run_validator(options, SPV_ENV_UNIVERSAL_1_6, (IrWords){probe, PRELUDE_WORDS + length + 3, 0}, &verdict);
    return verdict.message[0] == '\0';
}

static const char *find_unknown_extension(const Options *options, IrWords words) {
    for (uint32_t at = HEADER_WORDS; at < words.count; at += words.items[at] >> SpvWordCountShift) {
        const uint32_t *instruction = &words.items[at];
        if ((*instruction & SpvOpCodeMask) == SpvOpExtension &&
            !is_known_extension(options, instruction, *instruction >> SpvWordCountShift))
            return (const char *)(instruction + 1);
    }
    return NULL;
}

// Older validators do not know that a mesh shader's shading rates are an array.
static bool is_misjudged(const Options *options, const Verdict *verdict) {
    return (options->stage == STAGE_MESH || options->stage == STAGE_LIBRARY) &&
           strstr(verdict->message, "PrimitiveShadingRateKHR-04486") != NULL;
}

static bool pass_unvalidated(Context *context, const char *reason) {
    context->diagnostics.drops_notes = false;
    report_note(context, 0, "the module was not validated: %s the linked validator", reason);
    return true;
}

bool validate_spirv(Context *context, IrWords words) {
    if (is_too_slow_to_validate(words))
        return pass_unvalidated(context, "its control flow is too deep or too long for");
    require_room_for_tools(context, words);
    Verdict verdict;
    run_validator(context->options, target_environment(context->options), words, &verdict);
    if (verdict.is_valid)
        return true;
    const char *novelty = is_misjudged(context->options, &verdict) ? "SV_ShadingRate in a mesh shader"
                                                                   : find_unknown_extension(context->options, words);
    if (novelty != NULL)
        return pass_unvalidated(context, arena_format(context->arena, "%s is newer than", novelty));
    if (context->straddling_member != 0 && strstr(verdict.message, "straddl") != NULL) { // -ing or -e, by version
        report_error(context, context->straddling_member,
                     "a vector in this buffer straddles 16 bytes, which Vulkan forbids; add padding, or use "
                     "-fvk-use-gl-layout or -fvk-use-scalar-layout");
        return false;
    }
    const char *cause =
        context->inline_spirv != 0 ? "perhaps through inline SPIR-V such as this" : "which is a bug in hlslc";
    report_error(context, context->inline_spirv, "the generated SPIR-V is invalid, %s: %s", cause, verdict.message);
    return false;
}

bool disassemble_spirv(Context *context, IrWords words, Text *output) {
    require_room_for_tools(context, words);
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    bool succeeded = spvBinaryToText(tools, words.items, words.count, style, &text, &diagnostic) == SPV_SUCCESS;
    spvContextDestroy(tools);
    if (succeeded)
        text_append_bytes(output, text->str, text->length);
    const char *reason = diagnostic != NULL ? arena_format(context->arena, "%s", diagnostic->error) : "";
    spvTextDestroy(text);
    spvDiagnosticDestroy(diagnostic);
    if (!succeeded)
        report_error(context, 0, "the linked SPIRV-Tools cannot disassemble the module: %s", reason);
    return succeeded;
}

#endif
