// The quoting, the commas and the indentation of JSON.
#include "base/json.h"

// A string may quote a source in any encoding, so bytes that are not UTF-8 are taken as Latin-1.
static void append_quoted(Text *output, const char *string) {
    text_append(output, "\"");
    for (const unsigned char *next = (const unsigned char *)string; *next != '\0'; next++) {
        size_t length = utf8_sequence_length(next);
        if (length > 0) {
            text_append_bytes(output, (const char *)next, length);
            next += length - 1;
        } else if (*next < ' ' || *next >= 0x7F) {
            text_format(output, "\\u%04x", *next);
        } else {
            text_format(output, *next == '"' || *next == '\\' ? "\\%c" : "%c", *next);
        }
    }
    text_append(output, "\"");
}

static void begin_item(Json *json, const char *key) {
    if (json->depth > 0)
        text_format(json->text, "%s\n%*s", json->is_empty ? "" : ",", 2 * json->depth, "");
    if (key != NULL)
        text_format(json->text, "\"%s\": ", key);
    json->is_empty = false;
}

void json_open(Json *json, const char *key, char bracket) {
    begin_item(json, key);
    text_append_bytes(json->text, &bracket, 1);
    json->depth++;
    json->is_empty = true;
}

void json_close(Json *json, char bracket) {
    json->depth--;
    if (!json->is_empty)
        text_format(json->text, "\n%*s", 2 * json->depth, "");
    text_format(json->text, "%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->is_empty = false;
}

void json_string(Json *json, const char *key, const char *string) {
    if (string == NULL)
        return;
    begin_item(json, key);
    append_quoted(json->text, string);
}

void json_number(Json *json, const char *key, uint64_t number) {
    begin_item(json, key);
    text_format(json->text, "%llu", (unsigned long long)number);
}

void json_bool(Json *json, const char *key, bool value) {
    begin_item(json, key);
    text_append(json->text, value ? "true" : "false");
}
