// Every call to the operating system. A function that can fail returns what went wrong, or NULL.
#pragma once

#include "parse/parse.h"

enum { SYSTEM_PATH_SIZE = 4096 };

typedef enum Stream { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERRORS } Stream;

typedef struct FileIdentity {
    bool exists, is_regular;
    uint64_t device, number;
} FileIdentity;

// An output whose bytes are written, but not yet under its name.
typedef struct StagedFile {
    char path[SYSTEM_PATH_SIZE];
    char temporary_path[SYSTEM_PATH_SIZE]; // empty for a device or pipe, which was written in place
} StagedFile;

FileIdentity system_identify_file(const char *path);

// A zero byte follows the contents. They also hold the problem, unless that is a missing file or a folder.
const char *system_read_file(Arena *arena, const char *path, FileContents *contents);
const char *system_read_standard_input(Arena *arena, FileContents *contents);
// For FileReader.find_other_case.
const char *find_file_in_other_case(void *unused, Arena *arena, const char *path);

// After success, the file must be either committed or discarded. Until it is committed, `path` is as it was.
const char *system_stage_file(StagedFile *file, const char *path, const void *bytes, size_t size);
const char *system_commit_file(const StagedFile *file);
void system_discard_file(const StagedFile *file);
// Stages and commits.
const char *system_write_file(const char *path, const void *bytes, size_t size);

const char *system_write_stream(Stream stream, const void *bytes, size_t size);
void system_print_error(const char *text);
bool system_shows_colour(Stream stream);
uint32_t system_count_processors(void);
bool system_is_terminal(Stream stream);
// Makes a closed pipe or a full quota an error of the write, where it would be a signal, and lets interrupts be held.
void system_take_over_signals(void);
// Between these two, Ctrl-C or a build tool's request to end only makes writes fail, so that staged files can be
// discarded. It takes effect once no thread holds it back.
void system_hold_interrupts(void);
void system_release_interrupts(void);
