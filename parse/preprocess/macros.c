// Macro definitions: #define, the command line's, and those that the compiler predefines.
#include "base/limits.h"
#include "parse/preprocess/preprocessor.h"

typedef struct NumberMacro {
    const char *name;
    uint32_t value;
} NumberMacro;

static const struct {
    const char *name;
    MacroKind kind;
} computed_macros[] = {
    {"__LINE__", MACRO_LINE},
    {"__FILE__", MACRO_FILE},
    {"__COUNTER__", MACRO_COUNTER},
    {"_Pragma", MACRO_PRAGMA},
    {"__has_include", MACRO_HAS_INCLUDE},
    {"__has_attribute", MACRO_HAS_FEATURE},
    {"__has_builtin", MACRO_HAS_FEATURE},
    {"__has_extension", MACRO_HAS_FEATURE},
    {"__has_feature", MACRO_HAS_FEATURE},
};

static Macro *define_builtin(Preprocessor *preprocessor, const char *name, MacroKind kind) {
    Macro *macro = ARENA_NEW(preprocessor->arena, Macro);
    macro->kind = kind;
    intern_word(preprocessor->context, name, strlen(name))->macro = macro;
    return macro;
}

static void define_numbers(Preprocessor *preprocessor, const NumberMacro *macros, size_t count) {
    for (size_t index = 0; index < count; index++)
        define_builtin(preprocessor, macros[index].name, MACRO_NUMBER)->value = macros[index].value;
}

static void define_dxc_macros(Preprocessor *preprocessor, const Options *options) {
    const NumberMacro macros[] = {
        {"__hlsl_dx_compiler", 1},
        {"__spirv__", 1},
        {"__SPIRV_MAJOR_VERSION__", options->spirv_version >> 16},
        {"__SPIRV_MINOR_VERSION__", (options->spirv_version >> 8) & 0xFF},
        {"__HLSL_VERSION", options->language_version},
        // The release of DXC whose language this compiler takes.
        {"__DXC_VERSION_MAJOR", 1},
        {"__DXC_VERSION_MINOR", 9},
        {"__DXC_VERSION_RELEASE", 2607},
        {"__DXC_VERSION_COMMITS", 0},
        {"__SHADER_TARGET_STAGE", options->stage},
        {"__SHADER_TARGET_MAJOR", options->shader_model / 10},
        {"__SHADER_TARGET_MINOR", options->shader_model % 10},
        {"__SHADER_STAGE_PIXEL", STAGE_PIXEL},
        {"__SHADER_STAGE_VERTEX", STAGE_VERTEX},
        {"__SHADER_STAGE_GEOMETRY", STAGE_GEOMETRY},
        {"__SHADER_STAGE_HULL", STAGE_HULL},
        {"__SHADER_STAGE_DOMAIN", STAGE_DOMAIN},
        {"__SHADER_STAGE_COMPUTE", STAGE_COMPUTE},
        {"__SHADER_STAGE_LIBRARY", STAGE_LIBRARY},
        {"__SHADER_STAGE_MESH", STAGE_MESH},
        {"__SHADER_STAGE_AMPLIFICATION", STAGE_AMPLIFICATION},
    };
    define_numbers(preprocessor, macros, COUNT_OF(macros));
    if (options->enable_16bit_types)
        define_numbers(preprocessor, &(NumberMacro){"__HLSL_ENABLE_16_BIT", 1}, 1);
}

void define_builtin_macros(Preprocessor *preprocessor) {
    static const NumberMacro glslang_macros[] = {
        {"__VERSION__", 500},
        {"VULKAN", 100},
        {"GL_GOOGLE_cpp_style_line_directive", 1},
        {"GL_GOOGLE_include_directive", 1},
    };
    for (size_t index = 0; index < COUNT_OF(computed_macros); index++)
        define_builtin(preprocessor, computed_macros[index].name, computed_macros[index].kind);
    define_numbers(preprocessor, &(NumberMacro){"__hlslc__", 1}, 1);
    if (preprocessor->context->options->dialect.glslang_macros)
        define_numbers(preprocessor, glslang_macros, COUNT_OF(glslang_macros));
    else
        define_dxc_macros(preprocessor, preprocessor->context->options);
}

FileContents command_line_macros(Preprocessor *preprocessor) {
    Text text = {.arena = preprocessor->arena};
    FOR_EACH(option, preprocessor->context->options->macros) {
        size_t name_length = strcspn(option->text, "=\n");
        text_append(&text, option->undefines ? "#undef " : "#define ");
        text_append_bytes(&text, option->text, name_length);
        if (!option->undefines) {
            const char *value = option->text[name_length] == '=' ? option->text + name_length + 1 : "1";
            text_append(&text, " ");
            text_append_bytes(&text, value, strcspn(value, "\n"));
        }
        // The comment keeps a final backslash from joining the next line.
        text_append(&text, text.data[text.length - 1] == '\\' ? " //\n" : "\n");
    }
    return (FileContents){.bytes = text_string(&text), .size = text.length};
}

// The line ends in a TOKEN_END_OF_DIRECTIVE. Returns the first token of the body, or NULL after an error.
static Token *read_parameters(Preprocessor *preprocessor, Macro *macro, Token *token) {
    static const char variadic_name[] = "__VA_ARGS__";
    if (token->kind == TOKEN_RIGHT_PARENTHESIS)
        return token + 1;
    for (;; token++) {
        if (token->kind == TOKEN_ELLIPSIS) {
            token->word = intern_word(preprocessor->context, variadic_name, strlen(variadic_name));
        } else if (token->kind != TOKEN_IDENTIFIER) {
            report_error(preprocessor->context, token->location, "expected a name in the macro's parameter list");
            return NULL;
        }
        if (token->word->parameter != 0) {
            report_error(preprocessor->context, token->location, "duplicate macro parameter '%s'",
                         token_spelling(*token));
            return NULL;
        }
        if (macro->parameter_count == LIMIT_MACRO_PARAMETERS)
            report_fatal(preprocessor->context, token->location, "macro parameters exceed the limit of %d",
                         LIMIT_MACRO_PARAMETERS);
        token->word->parameter = ++macro->parameter_count;
        token += token->kind == TOKEN_IDENTIFIER && token[1].kind == TOKEN_ELLIPSIS;
        macro->is_variadic = token->kind == TOKEN_ELLIPSIS;
        token++;
        if (token->kind == TOKEN_RIGHT_PARENTHESIS)
            return token + 1;
        if (token->kind != TOKEN_COMMA || macro->is_variadic) {
            report_error(preprocessor->context, token->location, "expected ')' in the macro's parameter list");
            return NULL;
        }
    }
}

// At `__VA_OPT__`. Returns false after an error.
static bool check_optional_text(Preprocessor *preprocessor, const Token *name) {
    const Token *token = name + 1;
    for (uint32_t depth = 0; name[1].kind == TOKEN_LEFT_PARENTHESIS && !ends_input(*token); token++) {
        depth += token->kind == TOKEN_LEFT_PARENTHESIS;
        depth -= token->kind == TOKEN_RIGHT_PARENTHESIS;
        if (token->kind == TOKEN_IDENTIFIER && token->word == name->word)
            break;
        if (depth == 0 && name[2].kind != TOKEN_PASTE && token[-1].kind != TOKEN_PASTE)
            return true;
        if (depth == 0)
            break;
    }
    report_error(
        preprocessor->context, name->location,
        "'__VA_OPT__' needs a text in parentheses, which holds no other and neither starts nor ends with '##'");
    return false;
}

static bool read_body(Preprocessor *preprocessor, Macro *macro, Token *body) {
    Token *token = body;
    for (; !ends_input(*token); token++) {
        if (token->kind == TOKEN_IDENTIFIER && token->word->parameter != 0) {
            token->kind = TOKEN_PARAMETER;
            token->parameter = (uint16_t)(token->word->parameter - 1);
        } else if (is_optional_text(macro, *token)) {
            if (!check_optional_text(preprocessor, token))
                return false;
        } else if (token->kind == TOKEN_HASH && macro->kind == MACRO_FUNCTION && !is_optional_text(macro, token[1]) &&
                   (token[1].kind != TOKEN_IDENTIFIER || token[1].word->parameter == 0)) {
            report_error(preprocessor->context, token->location, "'#' is not followed by a macro parameter");
            return false;
        } else if (token->kind == TOKEN_PASTE) {
            macro->has_paste = true;
            if (token == body || ends_input(token[1]) || token[1].kind == TOKEN_PASTE) {
                report_error(preprocessor->context, token->location, "'##' needs a token on each side");
                return false;
            }
        }
    }
    body->flags &= (uint8_t)~TOKEN_AFTER_SPACE;
    macro->body_length = (uint32_t)(token - body);
    macro->body = arena_copy(preprocessor->arena, body, macro->body_length * sizeof(Token));
    return true;
}

static bool are_same_macros(const Macro *left, const Macro *right) {
    if (left->kind != right->kind || left->parameter_count != right->parameter_count ||
        left->body_length != right->body_length)
        return false;
    for (uint32_t index = 0; index < left->body_length; index++) {
        Token one = left->body[index];
        Token other = right->body[index];
        if (one.kind != other.kind || one.word != other.word || one.parameter != other.parameter)
            return false;
    }
    return true;
}

void set_macro(Preprocessor *preprocessor, Word *word, Macro *macro) {
    word->macro = macro;
    preprocessor->known_arguments = (Map){0};
}

static void install_macro(Preprocessor *preprocessor, Word *word, Macro *macro) {
    const Macro *previous = word->macro;
    // Builds pass -D__spirv__ and the like, for compilers that do not define them.
    if (previous != NULL && previous->kind != MACRO_NUMBER && !are_same_macros(previous, macro)) {
        report_warning(preprocessor->context, "macro-redefined", macro->location, "'%s' macro redefined",
                       word->name->text);
        if (previous->location != 0)
            report_note(preprocessor->context, previous->location, "previous definition is here");
    }
    set_macro(preprocessor, word, macro);
}

void run_define(Preprocessor *preprocessor) {
    Macro *macro = ARENA_NEW(preprocessor->arena, Macro);
    Word *word = read_macro_name(preprocessor, &macro->location);
    if (word == NULL)
        return;
    TokenBuffer *line = take_buffer(preprocessor);
    read_line(preprocessor, &line->tokens);
    Token *body = line->tokens.items;
    if (body->kind == TOKEN_LEFT_PARENTHESIS && !(body->flags & TOKEN_AFTER_SPACE)) {
        macro->kind = MACRO_FUNCTION;
        body = read_parameters(preprocessor, macro, body + 1);
    }
    if (body != NULL && read_body(preprocessor, macro, body))
        install_macro(preprocessor, word, macro);
    for (Token *token = line->tokens.items; token != body && !ends_input(*token); token++) {
        if (token->word != NULL)
            token->word->parameter = 0;
    }
    release_buffer(preprocessor, line);
}
