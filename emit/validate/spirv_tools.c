// The only use of SPIRV-Tools, so that a build can do without it.
#include "emit/validate/spirv_tools.h"

#ifndef HLSLC_WITHOUT_VALIDATOR

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_SIZE = 2048 };

const char *spirv_tools_version(void) {
    return spvSoftwareVersionString();
}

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

// ---- Validating

// The message is copied out, so that nothing of the library's is held while an error may leave through longjmp.
typedef struct Verdict {
    bool is_valid;
    char message[MESSAGE_SIZE];
} Verdict;

static void run_validator(Context *context, spv_target_env environment, IrWords words, Verdict *verdict) {
    const Options *options = context->options;
    require_room_for_tools(context, words);
    spv_context tools = spvContextCreate(environment);
    spv_validator_options rules = spvValidatorOptionsCreate();
    // buffer_layouts.c has held glslang's layout to the relaxed rules in all but its use of padding.
    spvValidatorOptionsSetScalarBlockLayout(rules, has_scalar_layout(options) || has_glslang_layout(options));
    spvValidatorOptionsSetRelaxBlockLayout(rules, options->layout == LAYOUT_DEFAULT);
    spvValidatorOptionsSetFriendlyNames(rules, false);
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {words.items, words.count};
    verdict->is_valid = spvValidateWithOptions(tools, rules, &binary, &diagnostic) == SPV_SUCCESS;
    verdict->message[0] = '\0';
    if (diagnostic != NULL)
        snprintf(verdict->message, MESSAGE_SIZE, "%s", diagnostic->error);
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(rules);
    spvContextDestroy(tools);
}

const char *find_validator_complaint(Context *context, IrWords words) {
    Verdict verdict;
    run_validator(context, target_environment(context->options), words, &verdict);
    return verdict.is_valid ? NULL : arena_format(context->arena, "%s", verdict.message);
}

// The validator has no list to ask, but it warns of an unknown extension in an otherwise empty module.
bool is_known_extension(Context *context, const uint32_t *instruction) {
    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, SPIRV_VERSION(1, 6), 0, 1, 0};
    const uint32_t capabilities[] = {first_word(SpvOpCapability, 2), SpvCapabilityShader,
                                     first_word(SpvOpCapability, 2), SpvCapabilityLinkage};
    const uint32_t model[] = {first_word(SpvOpMemoryModel, 3), SpvAddressingModelLogical, SpvMemoryModelGLSL450};
    IrWords probe = {0};
    append_words(context->arena, &probe, header, COUNT_OF(header));
    append_words(context->arena, &probe, capabilities, COUNT_OF(capabilities));
    append_words(context->arena, &probe, instruction, length_of(instruction));
    append_words(context->arena, &probe, model, COUNT_OF(model));
    Verdict verdict;
    run_validator(context, SPV_ENV_UNIVERSAL_1_6, probe, &verdict);
    return verdict.message[0] == '\0';
}

// ---- Parsing

typedef struct Reader {
    spv_context tools;
    IrWords words;
    Reading reading;
    const uint32_t **definitions; // by id
    uint32_t last_result;
    bool is_in_functions;
    // A module of one instruction, after its extended instruction set if it has one.
    uint32_t *probe;
    WordRole *probed_roles;
} Reader;

static spv_result_t note_roles(void *roles_pointer, const spv_parsed_instruction_t *instruction) {
    WordRole *roles = roles_pointer;
    memset(roles, 0, instruction->num_words * sizeof *roles);
    for (uint32_t index = 0; index < instruction->num_operands; index++) {
        spv_parsed_operand_t operand = instruction->operands[index];
        if (operand.type == SPV_OPERAND_TYPE_RESULT_ID)
            roles[operand.offset] = WORD_RESULT;
        else if (operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID)
            roles[operand.offset] = WORD_ID;
    }
    return SPV_SUCCESS;
}

static const uint32_t *definition_of(const Reader *reader, uint32_t id) {
    return id <= reader->last_result ? reader->definitions[id] : NULL;
}

static bool parse_alone(const Reader *reader, const uint32_t *instruction, WordRole *roles) {
    uint32_t length = length_of(instruction), size = HEADER_WORDS;
    const uint32_t *set =
        opcode_of(instruction) == SpvOpExtInst && length > 3 ? definition_of(reader, instruction[3]) : NULL;
    if (set != NULL) {
        memcpy(reader->probe + size, set, length_of(set) * sizeof *set);
        size += length_of(set);
    }
    memcpy(reader->probe + size, instruction, length * sizeof *instruction);
    if (spvBinaryParse(reader->tools, reader->probed_roles, reader->probe, size + length, NULL, note_roles, NULL) !=
        SPV_SUCCESS)
        return false;
    memcpy(roles, reader->probed_roles, length * sizeof *roles);
    return true;
}

// The writer numbers ids in order of definition, so a result is known by its number.
static void find_result(const Reader *reader, const uint32_t *instruction, WordRole *roles) {
    uint32_t length = length_of(instruction), next = reader->last_result + 1;
    if (is_annotation(instruction) || next == reader->words.items[HEADER_BOUND])
        return;
    const uint32_t *type = length > 2 ? definition_of(reader, instruction[1]) : NULL;
    if (type != NULL && type[1] == instruction[1] && instruction[2] == next) {
        roles[1] = WORD_ID;
        roles[2] = WORD_RESULT;
    } else if (!reader->is_in_functions && length > 1 && instruction[1] == next) {
        roles[1] = WORD_RESULT;
    }
}

static void read_instruction(Reader *reader, const uint32_t *instruction) {
    size_t at = (size_t)(instruction - reader->words.items);
    WordRole *roles = &reader->reading.roles[at];
    SpvOp opcode = opcode_of(instruction);
    reader->is_in_functions |= opcode == SpvOpFunction;
    // The width of these instructions' literals is that of a type, so they cannot be parsed alone. All are old.
    bool has_numbers = opcode == SpvOpConstant || opcode == SpvOpSpecConstant || opcode == SpvOpSwitch;
    if (has_numbers || !parse_alone(reader, instruction, roles)) {
        reader->reading.is_unknown[at] = !has_numbers;
        find_result(reader, instruction, roles);
    }
    for (uint32_t index = 1; index < length_of(instruction) && index <= 2; index++) {
        if (roles[index] == WORD_RESULT && instruction[index] == reader->last_result + 1)
            reader->definitions[++reader->last_result] = instruction;
    }
}

Reading read_module(Context *context, IrWords words) {
    Arena *arena = context->arena;
    Reader reader = {.words = words,
                     .reading = {ARENA_ARRAY(arena, bool, words.count), ARENA_ARRAY(arena, WordRole, words.count)},
                     .definitions = ARENA_ARRAY(arena, const uint32_t *, words.count),
                     .probe = arena_copy(arena, words.items, words.count * sizeof *words.items),
                     .probed_roles = ARENA_ARRAY(arena, WordRole, words.count)};
    require_room_for_tools(context, words);
    reader.tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    FOR_EACH_IN_MODULE(instruction, words)
        read_instruction(&reader, instruction);
    spvContextDestroy(reader.tools);
    return reader.reading;
}

// ---- Disassembling

const char *list_module(Context *context, IrWords words, bool has_friendly_names) {
    require_room_for_tools(context, words);
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    uint32_t style =
        SPV_BINARY_TO_TEXT_OPTION_INDENT | (has_friendly_names ? SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES : 0);
    bool succeeded = spvBinaryToText(tools, words.items, words.count, style, &text, NULL) == SPV_SUCCESS;
    spvContextDestroy(tools);
    const char *listing = succeeded ? arena_copy_text(context->arena, text->str, text->length) : NULL;
    spvTextDestroy(text);
    return listing;
}

#endif
