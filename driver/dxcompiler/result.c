#include "driver/dxcompiler/result.h"

#include <string.h>

const Guid operation_result_id = GUID_OF(0xCEDB484A, 0xD4E9, 0x445A, 0xB991, 0xCA21CA157DC2);
static const Guid result_id = GUID_OF(0x58346CDA, 0xDDE7, 0x4497, 0x9461, 0x6F87AF5E0659);

typedef struct ResultMethods {
    UnknownMethods unknown;
    Status(COM_CALL *get_status)(Interface *self, Status *status);
    Status(COM_CALL *get_primary_output)(Interface *self, Interface **blob);
    Status(COM_CALL *get_errors)(Interface *self, Interface **blob);
    // IDxcResult's
    Boolean(COM_CALL *has_output)(Interface *self, uint32_t kind);
    Status(COM_CALL *get_output)(Interface *self, uint32_t kind, const Guid *id, Interface **blob, Interface **name);
    uint32_t(CLASS_CALL *count_outputs)(Interface *self);
    uint32_t(CLASS_CALL *get_kind_at)(Interface *self, uint32_t index);
    uint32_t(CLASS_CALL *get_primary_kind)(Interface *self);
} ResultMethods;

typedef struct Result {
    Object object;
    Status status;
    OutputKind primary;
    Interface *blobs[OUTPUT_KIND_COUNT], *names[OUTPUT_KIND_COUNT];
} Result;

Status status_of(Interface *result) {
    const Result *own = object_of(result);
    return own->status;
}

Interface *primary_output_of(Interface *result) {
    const Result *own = object_of(result);
    return own->blobs[own->primary];
}

static Status COM_CALL get_status(Interface *self, Status *status) {
    if (status == NULL)
        return STATUS_WRONG_ARGUMENT;
    *status = status_of(self);
    return STATUS_OK;
}

static Boolean COM_CALL has_output(Interface *self, uint32_t kind) {
    const Result *result = object_of(self);
    return kind < OUTPUT_KIND_COUNT && result->blobs[kind] != NULL;
}

// Text is also given as wide text, which is what a client that has passed -encoding asks for.
static Status COM_CALL get_output(Interface *self, uint32_t kind, const Guid *id, Interface **blob, Interface **name) {
    if (blob != NULL)
        *blob = NULL;
    if (name != NULL)
        *name = NULL;
    if (blob == NULL || !has_output(self, kind))
        return STATUS_WRONG_ARGUMENT;
    const Result *result = object_of(self);
    Status status = kind != OUTPUT_OBJECT && is_same_guid(id, &wide_blob_id)
                        ? convert_to_blob(blob_contents(result->blobs[kind]), CODE_PAGE_WIDE, blob)
                        : query(result->blobs[kind], id, blob);
    if (status == STATUS_OK && name != NULL)
        *name = retain(result->names[kind]);
    return status;
}

static uint32_t CLASS_CALL get_primary_kind(Interface *self) {
    const Result *result = object_of(self);
    return result->primary;
}

static Status COM_CALL get_primary_output(Interface *self, Interface **blob) {
    return get_output(self, get_primary_kind(self), &blob_id, blob, NULL);
}

static Status COM_CALL get_errors(Interface *self, Interface **blob) {
    return get_output(self, OUTPUT_ERRORS, &blob_id, blob, NULL);
}

static uint32_t CLASS_CALL get_kind_at(Interface *self, uint32_t index) {
    for (uint32_t kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        if (has_output(self, kind) && index-- == 0)
            return kind;
    }
    return OUTPUT_NONE;
}

static uint32_t CLASS_CALL count_outputs(Interface *self) {
    uint32_t count = 0;
    while (get_kind_at(self, count) != OUTPUT_NONE)
        count++;
    return count;
}

static void clear_result(Object *object) {
    const Result *result = (Result *)object;
    for (OutputKind kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        release(result->blobs[kind]);
        release(result->names[kind]);
    }
}

Output text_output(const char *text, const char *name) {
    return (Output){{text, strlen(text)}, name};
}

static Status store_output(Result *result, OutputKind kind, Output output) {
    if (output.bytes.start == NULL && kind != result->primary && kind != OUTPUT_ERRORS && kind != OUTPUT_REMARKS)
        return STATUS_OK;
    bool is_text = kind != OUTPUT_OBJECT;
    Status status = copy_to_blob((EncodedBytes){output.bytes, is_text ? CODE_PAGE_UTF8 : CODE_PAGE_UNKNOWN, is_text},
                                 &result->blobs[kind]);
    if (status != STATUS_OK || output.name == NULL)
        return status;
    EncodedBytes name = {{output.name, strlen(output.name)}, CODE_PAGE_UTF8, true};
    return convert_to_blob(name, CODE_PAGE_WIDE, &result->names[kind]);
}

Status create_result(const Outcome *outcome, const Guid *id, Interface **result) {
    static const ResultMethods methods = {OBJECT_METHODS, get_status,  get_primary_output,
                                          get_errors,     has_output,  get_output,
                                          count_outputs,  get_kind_at, get_primary_kind};
    static const Class class = {
        sizeof(Result), {{&result_id, &methods}, {&operation_result_id, &methods}}, clear_result};
    Result *created = create_object(&class);
    if (created == NULL)
        return STATUS_NO_MEMORY;
    created->status = outcome->status;
    created->primary = outcome->primary;
    Status status = STATUS_OK;
    for (OutputKind kind = 0; status == STATUS_OK && kind < OUTPUT_KIND_COUNT; kind++)
        status = store_output(created, kind, outcome->outputs[kind]);
    if (status == STATUS_OK)
        return hand_out((Interface *)created, id, result);
    release((Interface *)created);
    return status;
}

Status create_failure(Status status, OutputKind primary, const char *message, const Guid *id, Interface **result) {
    return create_result(&(Outcome){status, primary, {[OUTPUT_ERRORS] = text_output(message, NULL)}}, id, result);
}
