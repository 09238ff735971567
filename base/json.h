// Writes indented JSON. A `key` is NULL for the outermost value, and inside an array.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef struct Json {
    Text *text;
    int depth;
    bool is_empty; // the innermost object or array
} Json;

// `bracket` is that of an object or of an array.
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

// Writes nothing for NULL.
void json_string(Json *json, const char *key, const char *string);
void json_number(Json *json, const char *key, uint64_t number);
void json_bool(Json *json, const char *key, bool value);
