// Converts literals, with the same result under any locale.
#include "parse/preprocess/literals.h"

#include <math.h>
#include <stdlib.h>

#include "parse/preprocess/scanner.h"

enum { NO_DIGIT = 99, LARGEST_EXPONENT = 99999, EXACT_DIGITS = 15 };

typedef struct Suffix {
    const char *spelling;
    ScalarKind scalar;
    bool is_real;
} Suffix;

static const Suffix suffixes[] = {
    {"", SCALAR_LITERAL_INT, false}, {"", SCALAR_LITERAL_FLOAT, true}, {"f", SCALAR_FLOAT, true},
    {"u", SCALAR_UINT, false},       {"h", SCALAR_HALF, true},         {"l", SCALAR_INT64, false},
    {"l", SCALAR_DOUBLE, true},      {"lf", SCALAR_DOUBLE, true},      {"ll", SCALAR_INT64, false},
    {"ul", SCALAR_UINT64, false},    {"lu", SCALAR_UINT64, false},     {"ull", SCALAR_UINT64, false},
    {"llu", SCALAR_UINT64, false},   {"f16", SCALAR_HALF, true},       {"f32", SCALAR_FLOAT, true},
    {"f64", SCALAR_DOUBLE, true},
};

static const double exact_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                             1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// A number cut into its parts.
typedef struct Number {
    uint32_t base;
    const char *digits, *digits_end; // a point may lie between them
    const char *suffix;
    int64_t fraction_digits, exponent;
    bool is_real, is_infinite;
} Number;

static uint32_t digit_value(char character) {
    if (is_digit(character))
        return (uint32_t)(character - '0');
    char letter = to_lower_case(character);
    return letter >= 'a' && letter <= 'f' ? (uint32_t)(letter - 'a' + 10) : NO_DIGIT;
}

static const char *skip_digits(const char *text, uint32_t base) {
    while (digit_value(*text) < base)
        text++;
    return text;
}

static const char *read_exponent(Number *number, const char *letter) {
    const char *text = letter + 1 + (letter[1] == '+' || letter[1] == '-');
    if (!is_digit(*text))
        return letter;
    for (; is_digit(*text); text++) {
        if (number->exponent < LARGEST_EXPONENT)
            number->exponent = number->exponent * 10 + (*text - '0');
    }
    if (letter[1] == '-')
        number->exponent = -number->exponent;
    number->is_real = true;
    return text;
}

static Number split_number(const char *text) {
    static const char infinity[] = "#INF";
    Number number = {.base = 10, .digits = text};
    if (text[0] == '0' && to_lower_case(text[1]) == 'x' && digit_value(text[2]) < 16)
        number = (Number){.base = 16, .digits = text + 2};
    else if (text[0] == '0' && to_lower_case(text[1]) == 'b' && digit_value(text[2]) < 2)
        number = (Number){.base = 2, .digits = text + 2};

    text = skip_digits(number.digits, number.base);
    if (*text == '.' && number.base != 2) {
        const char *fraction = text + 1;
        text = skip_digits(fraction, number.base);
        number.fraction_digits = text - fraction;
        number.is_real = true;
    }
    number.digits_end = text;
    if (number.base != 2 && to_lower_case(*text) == (number.base == 16 ? 'p' : 'e')) {
        text = read_exponent(&number, text);
    } else if (*text == '#' && strncmp(text, infinity, strlen(infinity)) == 0) {
        number.is_infinite = true;
        text += strlen(infinity);
    }
    number.suffix = text;
    return number;
}

// The point is left out, because strtod would look for the locale's.
static double convert_with_library(Arena *arena, const Number *number) {
    bool is_hexadecimal = number->base == 16;
    Text text = {.arena = arena};
    text_append(&text, is_hexadecimal ? "0x" : "");
    for (const char *digit = number->digits; digit < number->digits_end; digit++)
        text_append_bytes(&text, digit, *digit != '.');
    text_format(&text, "%c%lld", is_hexadecimal ? 'p' : 'e',
                (long long)(number->exponent - number->fraction_digits * (is_hexadecimal ? 4 : 1)));
    return strtod(text_string(&text), NULL);
}

static double real_value(Arena *arena, const Number *number) {
    if (number->is_infinite)
        return INFINITY;
    int64_t exponent = number->exponent - number->fraction_digits;
    if (number->base != 10 || number->digits_end - number->digits > EXACT_DIGITS ||
        llabs(exponent) >= (long long)COUNT_OF(exact_powers_of_ten))
        return convert_with_library(arena, number);

    // Both operands are exact, so one operation rounds correctly.
    int64_t mantissa = 0;
    for (const char *digit = number->digits; digit < number->digits_end; digit++) {
        if (*digit != '.')
            mantissa = mantissa * 10 + (*digit - '0');
    }
    return exponent < 0 ? (double)mantissa / exact_powers_of_ten[-exponent]
                        : (double)mantissa * exact_powers_of_ten[exponent];
}

static uint64_t integer_value(Context *context, SourceLocation location, const Number *number) {
    uint32_t base = number->base == 10 && number->digits[0] == '0' ? 8 : number->base;
    uint64_t value = 0;
    for (const char *digit = number->digits; digit < number->digits_end; digit++) {
        if (digit_value(*digit) >= base) {
            report_error(context, location, "invalid digit '%c' in octal constant", *digit);
            return 0;
        }
        if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit_value(*digit), &value)) {
            report_error(context, location, "integer literal is too large to be represented in any integer type");
            return 0;
        }
    }
    return value;
}

static const Suffix *find_suffix(const Number *number) {
    for (const Suffix *suffix = suffixes; suffix < suffixes + COUNT_OF(suffixes); suffix++) {
        bool fits = suffix->is_real ? number->is_real || number->base == 10 : !number->is_real;
        if (fits && equal_ignoring_case(suffix->spelling, number->suffix))
            return suffix;
    }
    return NULL;
}

// Before HLSL 202x a single `l` is C's `long`, which has 32 bits under DXC unless the value needs more.
static ScalarKind scalar_of_long(const Number *number, const Literal *literal) {
    if (literal->scalar == SCALAR_INT64 && literal->integer <= INT32_MAX)
        return SCALAR_INT;
    bool may_be_unsigned = literal->scalar == SCALAR_UINT64 || number->base != 10;
    return may_be_unsigned && literal->integer <= UINT32_MAX ? SCALAR_UINT : literal->scalar;
}

static Literal read_number(Context *context, Token token) {
    Number number = split_number(token.word->name->text);
    const Suffix *suffix = find_suffix(&number);
    if (suffix == NULL) {
        report_error(context, token.location, "invalid suffix '%s' on %s constant", number.suffix,
                     number.is_real ? "floating" : "integer");
        return (Literal){.scalar = SCALAR_LITERAL_INT};
    }
    Literal literal = {.scalar = suffix->scalar, .is_real = suffix->is_real};
    if (literal.is_real)
        literal.real = real_value(context->arena, &number);
    else
        literal.integer = integer_value(context, token.location, &number);
    if (literal.scalar == SCALAR_UINT && literal.integer > UINT32_MAX)
        literal.scalar = SCALAR_UINT64;
    bool is_long = !literal.is_real && strchr(suffix->spelling, 'l') != NULL && strstr(suffix->spelling, "ll") == NULL;
    if (is_long && context->options->language_version < HLSL_202X)
        literal.scalar = scalar_of_long(&number, &literal);
    // From 202x on, as in C, a decimal literal that is too large for an int is never made unsigned.
    bool is_decimal = literal.scalar == SCALAR_LITERAL_INT && number.base == 10 && number.digits[0] != '0';
    if (is_decimal && context->options->language_version >= HLSL_202X && literal.integer > INT32_MAX &&
        literal.integer <= INT64_MAX)
        literal.scalar = SCALAR_INT64;
    return literal;
}

// Reads what follows a backslash, and returns the place after it.
static const char *read_escape(const char *text, char *character) {
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    bool is_hexadecimal = *text == 'x' && digit_value(text[1]) < 16;
    if (!is_hexadecimal && digit_value(*text) >= 8) {
        const char *letter = *text != '\0' ? strchr(letters, *text) : NULL;
        *character = (char)(letter != NULL ? meanings[letter - letters] : *text);
        return text + 1;
    }
    uint32_t base = is_hexadecimal ? 16 : 8;
    uint32_t value = 0;
    text += is_hexadecimal;
    for (uint32_t count = 0; digit_value(*text) < base && (is_hexadecimal || count < 3); count++)
        value = value * base + digit_value(*text++);
    *character = (char)value;
    return text;
}

void append_unquoted(Text *output, Token token) {
    const Name *spelling = token.word->name;
    const char *text = spelling->text + 1, *end = spelling->text + spelling->length - 1;
    for (const char *escape = NULL; text < end && (escape = memchr(text, '\\', (size_t)(end - text))) != NULL;) {
        text_append_bytes(output, text, (size_t)(escape - text));
        char character = 0;
        text = read_escape(escape + 1, &character);
        text_append_bytes(output, &character, 1);
    }
    if (text < end)
        text_append_bytes(output, text, (size_t)(end - text));
}

void append_escaped(Text *output, const char *text) {
    for (; *text != '\0'; text++) {
        if (*text == '"' || *text == '\\')
            text_append(output, "\\");
        text_append_bytes(output, text, 1);
    }
}

Literal read_literal(Context *context, Token token) {
    if (token.kind == TOKEN_NUMBER) {
        if (token.word->literal != NULL)
            return *token.word->literal;
        Literal literal = read_number(context, token);
        if (!has_errors(context))
            token.word->literal = arena_copy(context->arena, &literal, sizeof literal);
        return literal;
    }
    Text characters = {.arena = context->arena};
    append_unquoted(&characters, token);
    if (characters.length != 1)
        report_error(context, token.location, "a character literal must hold exactly one character");
    return (Literal){.scalar = SCALAR_UINT, .integer = (unsigned char)text_string(&characters)[0]};
}

void report_stray_token(Context *context, Token token) {
    // Characters that come with text pasted from a web page or a word processor.
    static const struct {
        const char *bytes, *description;
    } lookalikes[] = {
        {"\xC2\xA0", "non-breaking space (U+00A0)"},
        {"\xA0", "non-breaking space (byte 0xA0)"},
        {"\xE2\x80\x8B", "zero-width space (U+200B)"},
        {"\xE2\x80\x93", "en dash (U+2013)"},
        {"\xE2\x80\x9C", "typographic quotation mark (U+201C)"},
        {"\xE2\x80\x9D", "typographic quotation mark (U+201D)"},
        {"\xE2\x88\x92", "minus sign (U+2212)"},
        {"\xE3\x80\x80", "ideographic space (U+3000)"},
        {"\xEF\xBB\xBF", "byte order mark (U+FEFF)"},
    };
    const char *text = token.word->name->text;
    for (size_t index = 0; index < COUNT_OF(lookalikes); index++) {
        if (strcmp(lookalikes[index].bytes, text) == 0) {
            report_error(context, token.location, "stray %s in the source", lookalikes[index].description);
            return;
        }
    }
    if (text[0] == '"' || text[0] == '\'')
        report_error(context, token.location, "missing terminating %c character", text[0]);
    else if (text[0] > ' ' && text[0] <= '~')
        report_error(context, token.location, "stray '%c' in the source", text[0]);
    else
        report_error(context, token.location,
                     "stray byte 0x%02X: outside comments and strings, the source must be ASCII, or letters in UTF-8",
                     (unsigned char)text[0]);
}
