// IDxcResult and IDxcOperationResult: a status, and blobs by kind.
#pragma once

#include "driver/dxcompiler/blob.h"

extern const Guid operation_result_id;

// DXC_OUT_KIND, as far as it concerns SPIR-V.
typedef enum OutputKind {
    OUTPUT_NONE = 0,
    OUTPUT_OBJECT = 1,
    OUTPUT_ERRORS = 2,
    OUTPUT_DISASSEMBLY = 5,
    OUTPUT_PREPROCESSED = 6,
    OUTPUT_TEXT = 7,
    OUTPUT_REMARKS = 11,
    OUTPUT_KIND_COUNT,
} OutputKind;

typedef struct Output {
    Bytes bytes;      // the output is absent if these start at NULL. All but the object are UTF-8
    const char *name; // of the file that it is meant for, or NULL
} Output;

typedef struct Outcome {
    Status status;
    OutputKind primary;
    Output outputs[OUTPUT_KIND_COUNT];
} Outcome;

Output text_output(const char *text, const char *name);
// Copies the outcome. The primary output, the errors and the remarks are always there, if only as empty blobs.
Status create_result(const Outcome *outcome, const Guid *id, Interface **result);
Status create_failure(Status status, OutputKind primary, const char *message, const Guid *id, Interface **result);
// Of one of our own results; the result keeps the reference.
Interface *primary_output_of(Interface *result);
Status status_of(Interface *result);
