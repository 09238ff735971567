// The program's side of packs: making one from a batch or from files, unpacking and listing. docs/pack.md is the
// manual.
#pragma once

#include "driver/program/delivery.h"
#include "pack/writer/writer.h"

typedef struct PackRequest {
    const char *path; // NULL if no pack is to be made
    StringList roots; // the folders that names start from; none stands for the working one
    uint32_t max_size;
} PackRequest;

// ---- pack_command.c

// For a batch: moves the pack's flags out of the arguments. Returns a message that says what is wrong, or NULL.
const char *take_pack_arguments(Arena *arena, StringList *arguments, PackRequest *request);
bool asks_for_pack_command(const Invocation *invocation);
// Returns the exit status.
int run_pack_command(const Invocation *invocation);

// ---- pack.c

// A job that compiles nothing: it writes one file or none, and may have something to say.
typedef struct Errand {
    Delivery *delivery;
    PendingJob *job;
    Text diagnostics;
} Errand;

Errand start_errand(Delivery *delivery, const char *subject);
// An error fails the errand. `origin` is the job that the message is about, or NULL.
__attribute__((format(printf, 4, 5))) void remark_on(Errand *errand, Severity severity, const JobOrigin *origin,
                                                     const char *format, ...);
// Takes its path, and reports a failure. The bytes are NULL then.
FileContents read_for_errand(Errand *errand, const char *path);
void add_errand_output(Errand *errand, const char *path, const StoredBytes *contents);
// Leaves the rest to the delivery.
void finish_errand(Errand *errand);

// Once the last job has been admitted: puts the jobs' modules and reflection into one more output, in their place.
void pack_jobs(Delivery *delivery, const PackRequest *request);
void pack_files(Delivery *delivery, const PackRequest *request, StringList paths);

// ---- pack_names.c

// With slashes, and without `.`, empty parts, or a `..` that can be resolved.
const char *tidy_path(Arena *arena, const char *path);
// The tidy path from the innermost root on that it is under, or NULL if there is none.
const char *path_under(Arena *arena, const char *path, StringList roots, const char *working_folder);
// By its spelling alone, as `out/` does.
bool names_folder(const char *path);
// The tidy path without a drive, and without the slash or the `..` that it starts with.
const char *path_without_start(const char *path);

// ---- pack_contents.c

// All entries, if there are no names.
void unpack(Delivery *delivery, const char *path, StringList names);
void list_pack(Delivery *delivery, const char *path);
