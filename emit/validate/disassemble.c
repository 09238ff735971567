// A module as text. Where the linked disassembler does not know an instruction, it is given a placeholder, and that
// line is written here, in a form that spirv-as reads.
#include "emit/validate/spirv_tools.h"

#ifndef HLSLC_WITHOUT_VALIDATOR

enum { INDENT = 15 }; // the disassembler's

// The annotations whose only id is their target.
typedef struct Form {
    SpvOp opcode;
    const char *name;
    uint32_t enumerant_at;
} Form;

static const Form forms[] = {
    {SpvOpCapability, "OpCapability", 1},
    {SpvOpExecutionMode, "OpExecutionMode", 2},
    {SpvOpDecorate, "OpDecorate", 2},
    {SpvOpMemberDecorate, "OpMemberDecorate", 3},
};

// Those that hlslc writes without inline SPIR-V, and the decoration that takes another enumerant.
static const struct {
    SpvOp opcode;
    uint32_t value;
    const char *name;
} enumerants[] = {
    {SpvOpCapability, SpvCapabilityQuadControlKHR, "QuadControlKHR"},
    {SpvOpExecutionMode, SpvExecutionModeMaximallyReconvergesKHR, "MaximallyReconvergesKHR"},
    {SpvOpExecutionMode, SpvExecutionModeRequireFullQuadsKHR, "RequireFullQuadsKHR"},
    {SpvOpDecorate, SpvDecorationBuiltIn, "BuiltIn"},
};

static const Form *find_form(const uint32_t *instruction) {
    for (const Form *form = forms; form != forms + COUNT_OF(forms); form++) {
        if (form->opcode == opcode_of(instruction))
            return form;
    }
    return NULL;
}

static const char *enumerant_name(SpvOp opcode, uint32_t value) {
    for (size_t index = 0; index < COUNT_OF(enumerants); index++) {
        if (enumerants[index].opcode == opcode && enumerants[index].value == value)
            return enumerants[index].name;
    }
    return NULL;
}

// The operands of an unknown opcode can only be shown as numbers. Where there is one, all ids are, so that they match.
static const char *list_with_placeholders(Context *context, IrWords words, Reading reading) {
    IrWords copy = {0};
    append_words(context->arena, &copy, words.items, HEADER_WORDS);
    bool has_friendly_names = true;
    FOR_EACH_IN_MODULE(instruction, words) {
        const Form *form = find_form(instruction);
        if (!reading.is_unknown[instruction - words.items]) {
            append_words(context->arena, &copy, instruction, length_of(instruction));
        } else if (form != NULL && form->enumerant_at > 1) { // shows the target's name, and nothing else
            append_words(context->arena, &copy, (uint32_t[]){first_word(SpvOpGroupDecorate, 2), instruction[1]}, 2);
        } else {
            LIST_PUSH(context->arena, copy, first_word(SpvOpNop, 1));
            has_friendly_names &= form != NULL;
        }
    }
    return list_module(context, copy, has_friendly_names);
}

// A line break within a string does not end the instruction.
static const char *end_of_instruction(const char *text) {
    for (bool is_quoted = false; *text != '\0' && (is_quoted || *text != '\n'); text++) {
        is_quoted ^= *text == '"';
        text += *text == '\\' && text[1] != '\0';
    }
    return text + (*text == '\n');
}

static void write_annotation(Text *output, const uint32_t *instruction, const Form *form, const char *placeholder) {
    text_format(output, "%*s%s", INDENT, "", form->name);
    if (form->enumerant_at > 1) {
        const char *target = strchr(placeholder, '%');
        text_format(output, " %.*s", (int)strcspn(target, "\n"), target);
    }
    for (uint32_t index = form->enumerant_at > 1 ? 2 : 1; index < length_of(instruction); index++) {
        const char *name = index == form->enumerant_at ? enumerant_name(form->opcode, instruction[index]) : NULL;
        if (name != NULL)
            text_format(output, " %s", name);
        else
            text_format(output, index < form->enumerant_at ? " %u" : " !%u", instruction[index]);
    }
    text_append(output, "\n");
}

static void write_unknown(Text *output, const uint32_t *instruction, const WordRole *roles) {
    text_format(output, "%*sOpUnknown(%u, %u)", INDENT, "", (uint32_t)opcode_of(instruction), length_of(instruction));
    for (uint32_t index = 1; index < length_of(instruction); index++)
        text_format(output, roles[index] != WORD_LITERAL ? " %%%u" : " %u", instruction[index]);
    text_append(output, "\n");
}

static void fill_in_placeholders(Text *output, const char *listing, IrWords words, Reading reading) {
    const char *line = listing;
    while (*line == ';') // the header
        line = end_of_instruction(line);
    text_append_bytes(output, listing, (size_t)(line - listing));
    FOR_EACH_IN_MODULE(instruction, words) {
        size_t at = (size_t)(instruction - words.items);
        const char *end = end_of_instruction(line);
        if (!reading.is_unknown[at])
            text_append_bytes(output, line, (size_t)(end - line));
        else if (find_form(instruction) != NULL)
            write_annotation(output, instruction, find_form(instruction), line);
        else
            write_unknown(output, instruction, &reading.roles[at]);
        line = end;
    }
}

bool disassemble_spirv(const IrModule *module, IrWords words, Text *output) {
    Context *context = module->context;
    const char *listing = list_module(context, words, true);
    if (listing != NULL) {
        text_append(output, listing);
        return true;
    }
    Reading reading = read_module(context, words);
    listing = list_with_placeholders(context, words, reading);
    if (listing != NULL)
        fill_in_placeholders(output, listing, words, reading);
    else
        report_error(context, module->inline_spirv,
                     "SPIRV-Tools %s cannot disassemble the module; write it with -Fo, and use a newer spirv-dis",
                     spirv_tools_version());
    return listing != NULL;
}

#endif
