// Which file belongs to whom, and writing a job's outputs: all of them or none.
#pragma once

#include "driver/compilation.h"
#include "driver/program/byte_store.h"
#include "driver/system/system.h"

// Where a job was asked for.
typedef struct JobOrigin {
    uint32_t index, line;
    const char *label; // NULL outside a batch
    const char *path;  // of the batch file, or else of the source
} JobOrigin;

typedef struct Output {
    const char *path; // as the user spelled it
    Destination destination;
    const StoredBytes *contents; // NULL if there is nothing to write
    const JobOrigin *job;
    bool is_depfile, is_packable;
} Output;

// The files that are read or are to be written, by what they are.
typedef struct Claims {
    Arena *arena;
    NameTable places;
    Map owners; // by the id of the place
} Claims;

Output make_output(Arena *arena, const char *path, const JobOrigin *job);
// A key that is equal for outputs that lead to the same place, and never zero.
uint32_t place_of(Claims *claims, const Output *output);

// Every input must be claimed before the first output is.
void claim_input(Claims *claims, InputFile input, const JobOrigin *job);

// These return the message of an error, or NULL.
const char *find_clash(Claims *claims, const Output *first, const Output *second); // of one job
const char *claim_output(Claims *claims, const Output *output);
const char *write_outputs(Claims *claims, const ByteStore *store, Arena *scratch, const Output *outputs,
                          uint32_t count);
const char *describe_write_failure(Arena *arena, const char *path, const char *problem);
