// The form of the flag tables. Each tool's spelling is one table whose rows fill a Command.
#pragma once

#include "driver/flags/command.h"

typedef struct Flag Flag;

// With what the flags before it have said: in glslc, some hold only for the files that follow them.
typedef struct InputArgument {
    const char *path, *entry_point;
    Stage stage;
} InputArgument;

typedef struct FlagReader {
    Context *context;
    Command *command;
    const Invocation *invocation;
    Options *options;
    uint32_t next;              // the first argument that has not been taken
    const Flag *flag;           // the row that is being applied
    const char *operand;        // its first operand, or NULL
    LIST(InputArgument) inputs; // the arguments that are not flags
} FlagReader;

typedef enum FlagForm {
    FLAG_ALONE,  // -Vd
    FLAG_JOINED, // -Wno-conversion, -fspv-extension=KHR
    FLAG_APART,  // -fvk-b-shift 8 all: the row's function takes the operands after the first
    FLAG_EITHER, // -Tps_6_0 or -T ps_6_0
} FlagForm;

// A list of these ends with a null name.
typedef struct Choice {
    const char *name;
    uint32_t value;
} Choice;

// Of the rows that match an argument, the one with the longest name applies.
struct Flag {
    const char *name;
    FlagForm form;
    const char *operands; // for --help
    const char *help;     // NULL leaves the row out of --help
    void (*apply)(FlagReader *reader);
    size_t field; // an offset in Command
    uint32_t value;
    const Choice *choices;
    const char *refusal;
};

typedef struct FlagTable {
    const Flag *rows;
    size_t count;
} FlagTable;

struct CommandLine {
    const char *name;
    const char *usage;
    FlagTable flags; // the common flags come on top of these
    bool allows_slash;
    void (*set_defaults)(Command *command); // beyond those that all spellings share; may be NULL
    void (*finish)(FlagReader *reader);     // checks the whole, and derives what no flag has said
    int failure_status, usage_status, missing_input_status;
};

extern const CommandLine dxc_command_line, glslang_command_line, glslc_command_line;
extern const FlagTable common_flags;

// The first four columns of a row
#define ALONE(flag, text) .name = (flag), .help = (text)
#define JOINED(flag, operand, text) .name = (flag), .form = FLAG_JOINED, .operands = (operand), .help = (text)
#define APART(flag, operand, text) .name = (flag), .form = FLAG_APART, .operands = (operand), .help = (text)
#define EITHER(flag, operand, text) .name = (flag), .form = FLAG_EITHER, .operands = (operand), .help = (text)

// What a row does
#define SETS(member) .apply = set_switch, .field = offsetof(Command, member), .value = true
#define CLEARS(member) .apply = set_switch, .field = offsetof(Command, member)
#define SELECTS(member, number) .apply = set_number, .field = offsetof(Command, member), .value = (number)
#define CHOOSES(member, list) .apply = store_choice, .field = offsetof(Command, member), .choices = (list)
#define STORES_NUMBER(member) .apply = store_number, .field = offsetof(Command, member)
#define STORES(member) .apply = store_text, .field = offsetof(Command, member)
#define APPENDS(member) .apply = append_text, .field = offsetof(Command, member)
#define CALLS(function) .apply = (function)
#define CALLS_WITH(function, number) .apply = (function), .value = (number)
#define IGNORED .apply = NULL
#define REFUSED(reason) .apply = refuse_flag, .refusal = (reason)

void set_switch(FlagReader *reader);
void set_number(FlagReader *reader); // these three are for 32-bit fields and enumerations
void store_choice(FlagReader *reader);
void store_number(FlagReader *reader);
void store_text(FlagReader *reader);
void append_text(FlagReader *reader);
void refuse_flag(FlagReader *reader);
void add_macro_definition(FlagReader *reader);
void undefine_macro(FlagReader *reader);
void raise_debug_level(Options *options, DebugLevel level);

// For the functions of irregular rows
#define REJECT(reader, ...) report_fatal((reader)->context, 0, __VA_ARGS__)
void *flag_field(const FlagReader *reader);
const char *take_operand(FlagReader *reader);
// The argument that many after the next one, without taking it; "" past the end.
const char *peek_argument(const FlagReader *reader, uint32_t distance);
uint32_t read_number(FlagReader *reader, const char *text);
// A register such as t3.
RegisterBinding read_register(FlagReader *reader, const char *name);
const Choice *find_choice(const Choice *choices, const char *name);
uint32_t read_choice(FlagReader *reader, const Choice *choices, const char *name);

// Fills the command's arguments, with the words of each @FILE in its place.
void expand_response_files(FlagReader *reader, StringList arguments);
// Applies every flag in the command's arguments, and collects the rest as inputs.
void read_flags(FlagReader *reader);

// For the spellings' `finish` functions
void add_input_argument(FlagReader *reader, const char *path);
void take_only_input(FlagReader *reader);
// The one that this reading is for, if the caller takes several.
const InputArgument *take_next_input(FlagReader *reader);
// The path with `extension` in place of its own.
const char *replace_extension(Arena *arena, const char *path, const char *extension);
