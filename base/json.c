// The commas and the indentation of JSON.
#include "base/json.h"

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
    text_append_json(json->text, string);
}

void json_number(Json *json, const char *key, uint64_t number) {
    begin_item(json, key);
    text_format(json->text, "%llu", (unsigned long long)number);
}

void json_bool(Json *json, const char *key, bool value) {
    begin_item(json, key);
    text_append(json->text, value ? "true" : "false");
}
