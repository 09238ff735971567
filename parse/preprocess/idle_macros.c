// Tells which macros of the command line a compilation has had no use for. The preprocessor reaches a macro only
// through its word, and a word only by spelling it. So a name that nothing spells could have had any definition.
#include "parse/preprocess/preprocessor.h"

static bool is_word_character(char character) {
    return (to_lower_case(character) >= 'a' && to_lower_case(character) <= 'z') || character == '_' ||
           is_digit(character);
}

// Parameters, `#` and comments are left out: they can make a definition wrong, or hide the next one.
size_t length_of_plain_macro_name(MacroOption option) {
    const char *end = option.text;
    while (is_word_character(*end))
        end++;
    size_t length = is_digit(option.text[0]) ? 0 : (size_t)(end - option.text);
    if (*end == '=' && !option.undefines) {
        do {
            end++;
        } while (is_word_character(*end) || (*end != '\0' && strchr(".,+-() ", *end) != NULL));
    }
    return *end == '\0' ? length : 0;
}

HashList list_consulted_spellings(const Context *context, Arena *arena) {
    Map plain_macros = {0};
    FOR_EACH(option, context->options->macros) {
        size_t length = length_of_plain_macro_name(*option);
        const Name *name = length > 0 ? names_find(&context->names, option->text, length) : NULL;
        if (name != NULL)
            *map_slot(&plain_macros, arena, name->id) = name->word;
    }
    HashList hashes = {0};
    for (const Word *word = context->latest_word; word != NULL; word = word->earlier) {
        if (word->is_repeated || map_find(&plain_macros, word->name->id) == NULL)
            LIST_PUSH(arena, hashes, word->name->hash);
    }
    return hashes;
}

static bool is_on_command_line(const SourceMap *sources, SourceLocation location) {
    const SourceExpansion *expansion = NULL;
    for (; (expansion = source_expansion(sources, location)) != NULL; location = expansion->use) {
        if (is_on_command_line(sources, expansion->definition))
            return true;
    }
    const SourceFile *file = source_file(sources, location);
    return file != NULL && strcmp(file->path, COMMAND_LINE_PATH) == 0;
}

bool has_diagnostics_on_command_line(const Context *context) {
    FOR_EACH(diagnostic, context->diagnostics.list) {
        if (is_on_command_line(context->sources, diagnostic->location))
            return true;
    }
    return false;
}
