// The tokens of the IR's text form.
#include "ssa/text/scanner.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"

SourceLocation scan_location(const IrReader *reader) {
    return reader->start + (SourceLocation)(reader->next - reader->text);
}

void scan_fail_at(IrReader *reader, SourceLocation location, const char *message) {
    report_error(reader->context, location, "%s", message);
    longjmp(reader->escape, 1);
}

void scan_require(IrReader *reader, bool condition, const char *message) {
    if (!condition)
        scan_fail_at(reader, scan_location(reader), message);
}

void scan_descend(IrReader *reader) {
    scan_require(reader, ++reader->depth <= LIMIT_NESTING, "nested too deeply");
}

void scan_advance(IrReader *reader, size_t length) {
    reader->next += length;
    reader->next += strspn(reader->next, " \t\r");
    if (strncmp(reader->next, "//", 2) == 0)
        reader->next += strcspn(reader->next, "\n");
}

size_t scan_word_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
}

bool scan_accept(IrReader *reader, const char *token) {
    size_t length = strlen(token);
    if (strncmp(reader->next, token, length) != 0 ||
        (isalnum((unsigned char)*token) && scan_word_length(reader->next) != length))
        return false;
    scan_advance(reader, length);
    return true;
}

void scan_expect(IrReader *reader, const char *token) {
    if (!scan_accept(reader, token))
        scan_fail_at(reader, scan_location(reader), arena_format(reader->context->arena, "expected '%s'", token));
}

bool scan_separators(IrReader *reader) {
    const char *start = reader->next;
    while (*reader->next == '\n' || *reader->next == ';')
        scan_advance(reader, 1);
    return reader->next != start;
}

bool scan_at_digit(const IrReader *reader) {
    return isdigit((unsigned char)*reader->next);
}

uint64_t scan_number(IrReader *reader) {
    scan_require(reader, scan_at_digit(reader), "expected a number");
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(reader->next, &end, reader->next[1] == 'x' ? 16 : 10);
    scan_require(reader, errno == 0 && scan_word_length(end) == 0, "expected an integer of at most 64 bits");
    scan_advance(reader, (size_t)(end - reader->next));
    return number;
}

// strtod gets the digits without their point, where it would look for the locale's.
double scan_real(IrReader *reader) {
    static const char digits[] = "0123456789";
    const char *point = reader->next + (*reader->next == '-');
    if (strncmp(point, "inf", 3) == 0 || strncmp(point, "nan", 3) == 0) {
        double special = strtod(reader->next, NULL);
        scan_advance(reader, (size_t)(point + 3 - reader->next));
        return special;
    }
    scan_require(reader, strspn(point, digits) > 0, "expected a number");
    point += strspn(point, digits);
    const char *fraction = point + (*point == '.');
    int fraction_length = (int)strspn(fraction, digits);
    char *end = (char *)fraction + fraction_length;
    long exponent = *end == 'e' ? strtol(end + 1, &end, 10) : 0;
    scan_require(reader, exponent > INT16_MIN && exponent < INT16_MAX, "the exponent is out of range");
    double value = strtod(arena_format(reader->module->arena, "%.*s%.*se%ld", (int)(point - reader->next), reader->next,
                                       fraction_length, fraction, exponent - fraction_length),
                          NULL);
    scan_advance(reader, (size_t)(end - reader->next));
    return value;
}

uint32_t scan_literal(IrReader *reader) {
    SourceLocation location = scan_location(reader);
    uint64_t number = scan_number(reader);
    if (number > UINT32_MAX)
        scan_fail_at(reader, location, "expected an integer of at most 32 bits");
    return (uint32_t)number;
}

const char *scan_optional_string(IrReader *reader) {
    if (*reader->next != '"')
        return NULL;
    Text string = {.arena = reader->module->arena};
    const char *cursor = reader->next + 1;
    for (; *cursor != '"'; cursor++) {
        char letter = *cursor;
        scan_require(reader, letter != '\0' && letter != '\n', "the string does not end");
        if (letter == '\\') {
            scan_require(reader, isxdigit((unsigned char)cursor[1]) && isxdigit((unsigned char)cursor[2]),
                         "a backslash needs two hexadecimal digits");
            letter = (char)strtoul((char[]){cursor[1], cursor[2], '\0'}, NULL, 16);
            cursor += 2;
        }
        text_append_bytes(&string, &letter, 1);
    }
    scan_advance(reader, (size_t)(cursor + 1 - reader->next));
    return text_string(&string);
}

const char *scan_string(IrReader *reader) {
    scan_require(reader, *reader->next == '"', "expected a string");
    return scan_optional_string(reader);
}

uint32_t scan_name(IrReader *reader, const char *sigil) {
    scan_expect(reader, sigil);
    size_t length = scan_word_length(reader->next);
    scan_require(reader, length > 0, "expected a name");
    uint32_t id = intern_text(reader->context, reader->next, length)->id;
    scan_advance(reader, length);
    return id;
}

bool scan_accept_word_of(IrReader *reader, const IrSpelling *table, uint32_t *value) {
    for (; table->word != NULL; table++) {
        if (scan_accept(reader, table->word)) {
            *value = table->value;
            return true;
        }
    }
    return false;
}

uint32_t scan_enumerant(IrReader *reader, const IrSpelling *table) {
    uint32_t value = 0;
    if (scan_accept_word_of(reader, table, &value))
        return value;
    scan_require(reader, scan_at_digit(reader), "unknown word");
    return scan_literal(reader);
}
