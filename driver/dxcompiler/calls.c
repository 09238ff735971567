// hlslc.h compiles. The flag tables are read here too, since only they can tell the source's name from an operand.
#include "driver/dxcompiler/calls.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#include "driver/compilation.h"
#include "driver/dxcompiler/includes.h"
#include "driver/flags/flags.h"
#include "driver/formats.h"
#include "emit/emit.h"

#define FLAGS_VARIABLE "HLSLC_FLAGS"

// A fatal error or exhausted memory leaves the work at any point, so all that must be released is held here.
typedef struct Call {
    Compilation compilation;
    EncodedBytes input;
    Arguments arguments;
    Includes includes;
    char *argument, *added_flags;
    Interface *source;
    hlslc_result *compiled;
    Outcome outcome;
} Call;
static_assert(offsetof(Call, compilation) == 0, "a step finds its call from the compilation");

static Status serve(Call *call, CompilationStep *work, const Guid *id, Interface **result) {
    Arena arena = {0};
    Compilation *compilation = &call->compilation;
    compilation->arena = &arena;
    run_compilation(compilation, work, NULL);
    Status failure = compilation->status == HLSLC_WRONG_USAGE ? STATUS_WRONG_ARGUMENT : STATUS_FAILED;
    Status status = compilation->status == HLSLC_SUCCESS
                        ? create_result(&call->outcome, id, result)
                        : create_failure(failure, call->outcome.primary, compilation->diagnostics, id, result);
    hlslc_result_free(call->compiled);
    release(call->source);
    release(call->includes.last_text);
    release(call->includes.refused);
    free(call->argument);
    free(call->added_flags);
    arena_release(&arena);
    return status;
}

// ---- Compiling

static StringList narrow_arguments(Call *call) {
    Arena *arena = call->compilation.arena;
    StringList arguments = {0};
    for (uint32_t index = 0; index < call->arguments.count; index++) {
        if (call->arguments.items[index] == NULL)
            continue;
        free(call->argument);
        if (narrow(call->arguments.items[index], &call->argument) != STATUS_OK)
            report_fatal(call->compilation.context, 0, "argument %u is not Unicode text", index + 1);
        LIST_PUSH(arena, arguments, arena_copy_text(arena, call->argument, strlen(call->argument)));
    }
    return arguments;
}

static void append_added_flags(FlagReader *reader, const char *text) {
    Arena *arena = reader->context->arena;
    StringList words = {0};
    const char *quote = split_arguments(arena, text, strlen(text), &words);
    if (quote != NULL)
        REJECT(reader, "in " FLAGS_VARIABLE ", %s", describe_open_quote(arena, quote, text + strlen(text)));
    expand_response_files(reader, words);
}

// They come after the client's, so that they win.
static void read_added_flags(FlagReader *reader, const char *text) {
    if (text == NULL)
        return;
    uint32_t input_count = reader->inputs.count;
    append_added_flags(reader, text);
    read_flags(reader);
    if (reader->inputs.count > input_count)
        REJECT(reader, "'%s' in " FLAGS_VARIABLE " is not a flag", reader->inputs.items[input_count].path);
}

// hlslc.h would take an operand such as @engine/include for a response file, unless it is joined to its flag.
static StringList without_inputs(const FlagReader *reader) {
    Arena *arena = reader->context->arena;
    StringList flags = {0};
    uint32_t input = 0;
    FOR_EACH(argument, reader->command->arguments) {
        if (input < reader->inputs.count && *argument == reader->inputs.items[input].path)
            input++;
        else if ((*argument)[0] == '@')
            LIST_LAST(flags) = arena_format(arena, "%s%s", LIST_LAST(flags), *argument);
        else if (strcmp(*argument, "--") != 0)
            LIST_PUSH(arena, flags, *argument);
    }
    return flags;
}

// Leaves only flags among the command's arguments, and returns the source's name. Of several, DXC takes the last.
static const char *read_arguments(Call *call) {
    Command *command = &call->compilation.command;
    command->line = &dxc_command_line;
    FlagReader reader = {.context = call->compilation.context, .command = command, .options = &command->options};
    command->arguments = narrow_arguments(call); // DXC's library knows no response files
    read_flags(&reader);
    call->added_flags = system_read_variable(FLAGS_VARIABLE);
    read_added_flags(&reader, call->added_flags);
    command->is_understood = true;
    command->arguments = without_inputs(&reader);
    return reader.inputs.count == 0 ? "hlsl.hlsl" : LIST_LAST(reader.inputs).path;
}

static void describe_dependencies(Call *call, Text *text) {
    Command *command = &call->compilation.command;
    StringList paths = {0};
    for (const char *path; (path = hlslc_result_dependency(call->compiled, paths.count)) != NULL;)
        LIST_PUSH(text->arena, paths, path);
    const char *module = command->paths[PRODUCT_MODULE];
    if (command->depfile_target == NULL)
        command->depfile_target = module != NULL ? module : call->includes.source_name;
    format_depfile(command, paths, text);
}

static const char *gather_reports(Call *call) {
    static const hlslc_text reports[] = {HLSLC_TEXT_DUMP, HLSLC_TEXT_STATISTICS, HLSLC_TEXT_SIZE_REPORT,
                                         HLSLC_TEXT_REFLECTION};
    const Command *command = &call->compilation.command;
    Text text = {.arena = call->compilation.arena};
    if (command->dependencies_only || command->wants_depfile || command->paths[PRODUCT_DEPFILE] != NULL)
        describe_dependencies(call, &text);
    for (size_t index = 0; index < COUNT_OF(reports); index++)
        text_append(&text, hlslc_result_text(call->compiled, reports[index]));
    return text_string(&text);
}

// Text may quote a source that is not UTF-8.
static void add_text(Call *call, OutputKind kind, const char *text, const char *name) {
    if (text[0] != '\0' || name != NULL)
        call->outcome.outputs[kind] = text_output(as_utf8(call->compilation.arena, text), name);
}

// Many engines take any text among the errors for a failure. A build without the validator notes that for each module.
static bool has_only_a_remark(const Call *call) {
    const hlslc_diagnostic *first = hlslc_result_diagnostic(call->compiled, 0);
    return first != NULL && first->severity == HLSLC_NOTE && hlslc_result_diagnostic(call->compiled, 1) == NULL &&
           call->compilation.command.diagnostics_format != DIAGNOSTICS_SARIF;
}

static void describe_outcome(Call *call) {
    static const Status statuses[] = {
        [HLSLC_SUCCESS] = STATUS_OK, [HLSLC_FAILURE] = STATUS_FAILED, [HLSLC_WRONG_USAGE] = STATUS_WRONG_ARGUMENT};
    const Command *command = &call->compilation.command;
    const hlslc_result *compiled = call->compiled;
    call->outcome.status = statuses[hlslc_result_status(compiled)];
    size_t count = 0;
    const uint32_t *words = hlslc_result_spirv(compiled, &count);
    call->outcome.outputs[OUTPUT_OBJECT] =
        (Output){{(const char *)words, count * sizeof *words}, command->paths[PRODUCT_MODULE]};
    add_text(call, has_only_a_remark(call) ? OUTPUT_REMARKS : OUTPUT_ERRORS,
             hlslc_result_text(compiled, HLSLC_TEXT_DIAGNOSTICS), command->diagnostics_path);
    // DXC's is never empty, so clients use its pointer and drop its terminator without a look.
    const char *preprocessed = hlslc_result_text(compiled, HLSLC_TEXT_PREPROCESSED);
    add_text(call, OUTPUT_PREPROCESSED, command->preprocess_only && preprocessed[0] == '\0' ? "\n" : preprocessed,
             command->paths[PRODUCT_PREPROCESSED]);
    add_text(call, OUTPUT_DISASSEMBLY, hlslc_result_text(compiled, HLSLC_TEXT_DISASSEMBLY),
             command->paths[PRODUCT_DISASSEMBLY]);
    add_text(call, OUTPUT_TEXT, gather_reports(call), NULL);
}

static void compile_call(Compilation *compilation) {
    Call *call = (Call *)compilation;
    const Command *command = &compilation->command;
    const char *name = read_arguments(call);
    if (command->preprocess_only)
        call->outcome.primary = OUTPUT_PREPROCESSED;
    else if (command->dependencies_only || command->dump_ast)
        call->outcome.primary = OUTPUT_TEXT;

    Bytes source = {0};
    if (decode_source(call->input, &call->source, &source) != STATUS_OK)
        report_fatal(compilation->context, 0, "'%s' is not in the encoding that its code page or byte order mark names",
                     name);
    call->includes.source_name = name;
    call->includes.folders = command->options.include_folders;
    call->compiled = hlslc_compile(name, source.start, source.size, command->arguments.items, command->arguments.count,
                                   &(hlslc_includer){read_include, &call->includes});
    describe_outcome(call);
}

Status compile_to_result(EncodedBytes source, Arguments arguments, Interface *handler, const Guid *id,
                         Interface **result) {
    Call call = {
        .input = source, .arguments = arguments, .includes.handler = handler, .outcome.primary = OUTPUT_OBJECT};
    return serve(&call, compile_call, id, result);
}

// ---- The version

static void list_added_flags(Compilation *compilation) {
    FlagReader reader = {.context = compilation->context, .command = &compilation->command};
    append_added_flags(&reader, ((Call *)compilation)->added_flags);
    compilation->command.is_understood = true;
}

uint64_t hash_added_flags(void) {
    Arena arena = {0};
    Call call = {.compilation.arena = &arena, .added_flags = system_read_variable(FLAGS_VARIABLE)};
    if (call.added_flags == NULL)
        return 0;
    run_compilation(&call.compilation, list_added_flags, NULL);
    uint64_t hash = call.compilation.status != HLSLC_SUCCESS; // then no call compiles
    FOR_EACH(argument, call.compilation.command.arguments) {
        for (size_t index = 0, length = strlen(*argument); index <= length; index++)
            hash = hash_combine(hash, (unsigned char)(*argument)[index]);
    }
    free(call.added_flags);
    arena_release(&arena);
    return hash;
}

// ---- Disassembling

bool is_spirv(Bytes bytes) {
    const uint32_t magic = SpvMagicNumber;
    return bytes.size >= sizeof magic && memcmp(bytes.start, &magic, sizeof magic) == 0;
}

// The copy is aligned, and has whole instructions only, which the disassembler takes for granted.
static IrWords copy_module(Context *context, Bytes bytes) {
    enum { HEADER_WORDS = 5 };
    size_t count = bytes.size / sizeof(uint32_t), end = HEADER_WORDS;
    if (count >= UINT32_MAX)
        report_fatal(context, 0, "the module is too large");
    uint32_t *words = memcpy(ARENA_ARRAY(context->arena, uint32_t, count + 1), bytes.start, bytes.size);
    while (end < count && words[end] >> SpvWordCountShift != 0)
        end += words[end] >> SpvWordCountShift;
    if (end * sizeof *words != bytes.size)
        report_fatal(context, 0, "the module is damaged or cut short");
    return (IrWords){.items = words, .count = (uint32_t)count};
}

static void disassemble_call(Compilation *compilation) {
    Call *call = (Call *)compilation;
    Text listing = {.arena = compilation->arena};
    compilation->command.is_understood = true;
    IrWords words = copy_module(compilation->context, call->input.bytes);
    disassemble_spirv(&(IrModule){.context = compilation->context}, words, &listing);
    add_text(call, OUTPUT_DISASSEMBLY, text_string(&listing), NULL);
}

Status disassemble_to_result(Bytes module, const Guid *id, Interface **result) {
    return serve(&(Call){.input.bytes = module, .outcome.primary = OUTPUT_DISASSEMBLY}, disassemble_call, id, result);
}
