// Every call to the operating system, but for POSIX's threads, which MinGW has too. Paths and texts are UTF-8 on
// Windows, and bytes elsewhere. A function that can fail returns what went wrong, or NULL.
//
// Whatever is added here needs a form in posix_*.c and one in windows_*.c, unless native.h suffices to write it once.
#pragma once

#include "parse/parse.h"

typedef enum Stream { STREAM_INPUT, STREAM_OUTPUT, STREAM_ERRORS } Stream;

// ---- Reading, which is all that the library links

enum { FILE_SIZE_LIMIT = 256 << 20 }; // of what is read

FileIdentity system_identify_file(const char *path);
FileIdentity system_identify_descriptor(int descriptor);

// A zero byte follows the contents. They also hold the identity and the problem, unless that is a missing file or a
// folder.
const char *system_read_file(Arena *arena, const char *path, FileContents *contents);
const char *system_read_standard_input(Arena *arena, FileContents *contents);
// Each file once, whose path differs at most in the case of ASCII letters. None on Windows, which ignores it.
StringList system_find_in_any_case(Arena *arena, const char *path);

// ---- Writing

typedef enum DestinationKind {
    DESTINATION_FILE,     // a regular file or a new one, which a rename puts in place
    DESTINATION_IN_PLACE, // a device or a pipe
    DESTINATION_STREAM,   // a descriptor that the process was started with
} DestinationKind;

// Where an output's path leads.
typedef struct Destination {
    DestinationKind kind;
    int descriptor;      // of a stream
    const char *path;    // of a file, its last part is no symbolic link
    FileIdentity file;   // what is there now
    FileIdentity folder; // only where that is nothing
    const char *problem; // why nothing can be written there, or NULL
} Destination;

// New contents that are written, but not yet under their name.
typedef struct StagedFile {
    const char *path;
    const char *new_path; // NULL once it is renamed
    const char *old_path; // a second name for what it replaces, or NULL
    bool replaces;
} StagedFile;

// A symbolic link, or on Windows also a junction.
bool system_is_link(const char *path);
// Those that are missing above a file.
const char *system_create_folders(Arena *arena, const char *path);
// The path must outlive the result.
Destination system_find_destination(Arena *arena, const char *path);
Destination system_stream_destination(int descriptor);
// Whether what is written to one stream follows what was written to the other, where both lead to one file.
bool system_keeps_order(const Destination *first, const Destination *second);
const char *system_write_in_place(const Destination *destination, const void *bytes, size_t size);

// Whatever comes of it, system_clear_staged_file must follow. Until the file is committed, its path is as it was.
const char *system_stage_file(Arena *arena, StagedFile *file, const Destination *destination, const void *bytes,
                              size_t size);
// Lets a commit be undone, if the file system has hard links.
void system_keep_old_file(Arena *arena, StagedFile *file);
const char *system_commit_file(StagedFile *file);
void system_undo_commit(StagedFile *file);
void system_clear_staged_file(const StagedFile *file);

// A file without a name, in the temporary folder. Negative if there can be none.
int system_create_scratch_file(Arena *arena);
const char *system_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size);
const char *system_read_at(int descriptor, uint64_t offset, void *bytes, size_t size);
void system_close(int descriptor);

const char *system_write_stream(Stream stream, const void *bytes, size_t size);
void system_print_error(const char *text);

// ---- The process

// Tunes the allocator, before anything else runs.
void system_prepare_heap(void);
// For work that will take megabytes, before any other thread runs. It may be called again.
void system_use_huge_pages(void);
// Replaces main's arguments where the system has passed them through a code page. The new ones are never freed.
const char *system_decode_arguments(int *count, char ***arguments);
// Windows' console is told to heed escape sequences.
bool system_shows_colour(Stream stream);
uint32_t system_count_processors(void);
// Its absolute path, or "" if the system cannot tell. Windows has one on each drive; `drive` is a letter, or zero for
// the current one.
const char *system_working_folder(Arena *arena, char drive);
bool system_is_terminal(Stream stream);
// Makes a closed pipe or a full quota an error of the write, where it would be a signal, and lets interrupts be held.
void system_take_over_signals(void);
// Puts the program that the environment variable names in this one's place, with the process's own arguments. Returns
// NULL if the variable is not set.
const char *system_hand_over(const char *variable, const char **arguments);
// Between these two, Ctrl-C or a build tool's request to end only makes writes fail, so that staged files can be
// cleared. No other thread may be running.
void system_hold_interrupts(void);
void system_release_interrupts(void);
