// Runs the phases in order.
#include "driver/compilation.h"

#include <assert.h>

#include "driver/flags/glslang_family.h"
#include "driver/formats.h"
#include "driver/render.h"
#include "driver/search.h"
#include "driver/system/system.h"
#include "emit/emit.h"
#include "emit/reflect/reflection.h"
#include "passes/passes.h"
#include "sema/lower/lower.h"
#include "sema/sema.h"

// The name of standard input in diagnostics.
static const char standard_input_name[] = "<stdin>";

// Either takes about a megabyte.
enum { BYTES_OF_LARGE_SOURCE = 64 << 10, VALUES_OF_LARGE_MODULE = 2500 };

static void note_size(const Compilation *compilation, bool is_large) {
    if (is_large && compilation->on_large_input != NULL)
        compilation->on_large_input();
}

void add_input(Compilation *compilation, const char *path, FileIdentity identity) {
    if (identity.kind == FILE_REGULAR)
        LIST_PUSH(compilation->arena, compilation->inputs,
                  (InputFile){arena_copy_text(compilation->arena, path, strlen(path)), identity});
}

static void add_dependency(Compilation *compilation, const char *path, const FileContents *contents) {
    NameTable *names = &compilation->dependency_names;
    uint32_t known_count = names->count;
    const Name *name = names_intern(names, compilation->arena, path, strlen(path));
    if (names->count == known_count)
        return;
    compilation->dependency_bytes += contents->size;
    note_size(compilation, compilation->dependency_bytes > BYTES_OF_LARGE_SOURCE);
    LIST_PUSH(compilation->arena, compilation->dependencies, name->text);
    *map_slot(&compilation->contents, compilation->arena, name->id) =
        arena_copy(compilation->arena, contents, sizeof *contents);
}

// Returns what went wrong, or NULL.
static const char *read_dependency(Compilation *compilation, const char *path, FileContents *contents) {
    const FileReader *reader = compilation->reader;
    const char *problem = NULL;
    if (reader == NULL)
        problem = system_read_file(compilation->arena, path, contents);
    else if (!reader->read(reader->user, path, contents))
        problem = contents->problem != NULL ? contents->problem : "no such file";
    add_input(compilation, path, contents->identity);
    if (problem == NULL)
        add_dependency(compilation, path, contents);
    return problem;
}

static bool serve_file(void *user, const char *path, FileContents *contents) {
    Compilation *compilation = user;
    if (strcmp(path, compilation->command.options.input_path) != 0)
        return read_dependency(compilation, path, contents) == NULL;
    *contents = compilation->source;
    return true;
}

static FileReader reader_of(Compilation *compilation) {
    FileReader reader = {.identify = system_identify_file, .find_in_any_case = system_find_in_any_case};
    if (compilation->reader != NULL)
        reader = *compilation->reader;
    reader.read = serve_file;
    reader.user = compilation;
    return reader;
}

// A pipe cannot be read twice, a file may change meanwhile, and an includer may be slow.
static bool serve_file_again(void *user, const char *path, FileContents *contents) {
    const Compilation *compilation = user;
    const Name *name = names_find(&compilation->dependency_names, path, strlen(path));
    if (name != NULL)
        *contents = *(const FileContents *)map_find(&compilation->contents, name->id);
    return name != NULL;
}

static void read_source(Compilation *compilation) {
    Options *options = &compilation->command.options;
    const char *problem = NULL;
    if (compilation->source.bytes != NULL) {
        add_dependency(compilation, options->input_path, &compilation->source);
    } else if (strcmp(options->input_path, STANDARD_STREAM) == 0 && !compilation->command.is_for_library) {
        options->input_path = standard_input_name;
        problem = system_read_standard_input(compilation->arena, &compilation->source);
        add_input(compilation, standard_input_name, compilation->source.identity);
        note_size(compilation, compilation->source.size > BYTES_OF_LARGE_SOURCE);
    } else {
        problem = read_dependency(compilation, options->input_path, &compilation->source);
    }
    if (problem != NULL)
        report_fatal(compilation->context, 0, "cannot read '%s': %s", options->input_path, problem);
}

static bool wants(const Compilation *compilation, Product product) {
    return compilation->command.paths[product] != NULL;
}

static Text *start_product(Compilation *compilation, Product product) {
    compilation->products[product].arena = compilation->arena;
    return &compilation->products[product];
}

static void list_includes(Compilation *compilation) {
    if (wants(compilation, PRODUCT_INCLUDES))
        format_includes(compilation->context->sources, start_product(compilation, PRODUCT_INCLUDES));
}

static void preprocess(Compilation *compilation, const FileReader *reader) {
    Text text = {.arena = compilation->arena};
    preprocess_source(compilation->context, reader, &text);
    compilation->has_read_includes = true;
    list_includes(compilation);
    if (wants(compilation, PRODUCT_PREPROCESSED) && !has_errors(compilation->context))
        compilation->products[PRODUCT_PREPROCESSED] = text;
}

// The trials of --search are compilations of their own, and must find their decisions at the same locations.
static FrontEnd start_front_end(Compilation *compilation, const FileReader *reader, Arena *trees) {
    if (compilation->shortcuts != NULL && compilation->command.search_trials == 0)
        return compilation->shortcuts->start_front_end(compilation, reader);
    Parser *parser = start_parser(compilation->context, reader, trees);
    return (FrontEnd){.parser = parser, .checker = start_checker(compilation->context, unit_so_far(parser))};
}

// NULL after errors, and for a header.
static IrModule *run_front_end(Compilation *compilation, const FileReader *reader, Arena *trees) {
    Context *context = compilation->context;
    bool dumps = compilation->command.dump_ast;
    FrontEnd front_end = start_front_end(compilation, reader, trees);
    const SyntaxUnit *unit = finish_parsing(front_end.parser);
    compilation->has_read_includes = true;
    list_includes(compilation);
    if (has_errors(context))
        return NULL;
    if (context->options->reads_stage_pragma)
        settle_declared_stage(context, &compilation->command, unit->declared_stage, unit->stage_pragma);
    repeat_warnings(context, front_end.held_warnings);
    Program *program = finish_checking(front_end.checker, unit);
    if (has_errors(context))
        return NULL;
    if (dumps)
        dump_program(program, start_product(compilation, PRODUCT_DUMP));
    if (compilation->command.checks_header)
        return NULL;
    IrModule *module = lower_program(context, program);
    if (has_errors(context))
        return NULL;
    if (dumps)
        dump_interface(module, start_product(compilation, PRODUCT_DUMP));
    return module;
}

static bool validate(Compilation *compilation, IrWords words) {
    if (compilation->shortcuts != NULL)
        return compilation->shortcuts->validate(compilation, words);
    return validate_spirv(compilation->module, words);
}

static void run_back_end(Compilation *compilation, IrModule *module) {
    Context *context = compilation->context;
    const Command *command = &compilation->command;
    const Reflection *reflection = wants(compilation, PRODUCT_REFLECTION) ? record_interface(module) : NULL;
    if (command->search_trials > 0) {
        FileReader reader = reader_of(compilation);
        reader.read = serve_file_again;
        compilation->command.options.decisions = search_decisions(compilation, &reader);
    }
    optimize_module(module, start_product(compilation, PRODUCT_DUMP), command->statistics_format,
                    start_product(compilation, PRODUCT_STATISTICS));
    if (has_errors(context))
        return;
    if (reflection != NULL)
        write_reflection(reflection, start_product(compilation, PRODUCT_REFLECTION));
    IrWords words = emit_module(module, command->reports_size ? start_product(compilation, PRODUCT_SIZE_REPORT) : NULL);
    if (has_errors(context) || (!command->options.skip_validation && !validate(compilation, words)))
        return;
    size_t size = words.count * sizeof *words.items;
    if (size <= command->max_size) {
        compilation->words = words;
        if (wants(compilation, PRODUCT_DISASSEMBLY))
            disassemble_spirv(module, words, start_product(compilation, PRODUCT_DISASSEMBLY));
        return;
    }
    SourceLocation location = module->entry_points.count > 0 ? module->entry_points.items[0]->function->location : 0;
    report_error(context, location, "the module has %zu bytes, %zu more than --max-size allows", size,
                 size - command->max_size);
}

static void format_module_products(Compilation *compilation) {
    const Command *command = &compilation->command;
    IrWords words = compilation->words;
    if (wants(compilation, PRODUCT_MODULE))
        format_module(command, words, start_product(compilation, PRODUCT_MODULE));
    if (wants(compilation, PRODUCT_HEADER))
        format_header(command, words, start_product(compilation, PRODUCT_HEADER));
}

static void run_phases(Compilation *compilation) {
    const Command *command = &compilation->command;
    const FileReader reader = reader_of(compilation);
    read_source(compilation);
    if (command->preprocess_only || command->dependencies_only) {
        preprocess(compilation, &reader);
        return;
    }
    Arena *trees = context_create_arena(compilation->context);
    IrModule *module = run_front_end(compilation, &reader, trees);
    arena_release(trees);
    compilation->module = module;
    if (module == NULL || command->syntax_only)
        return;
    note_size(compilation, module->value_count > VALUES_OF_LARGE_MODULE);
    if (compilation->shortcuts == NULL || !compilation->shortcuts->recall_back_end(compilation))
        run_back_end(compilation, module);
}

void compile(Compilation *compilation) {
    const Command *command = &compilation->command;
    assert(command->is_understood && command->action == ACTION_COMPILE);
    if (compilation->shortcuts == NULL || !compilation->shortcuts->recall_all(compilation))
        run_phases(compilation);
    if (compilation->words.count > 0)
        format_module_products(compilation);
    if (wants(compilation, PRODUCT_DEPFILE) && !has_errors(compilation->context))
        format_depfile(command, compilation->dependencies, start_product(compilation, PRODUCT_DEPFILE));
}

void find_remaining_inputs(Compilation *compilation) {
    if (compilation->has_read_includes || compilation->source.bytes == NULL)
        return;
    const FileReader reader = reader_of(compilation);
    Options options = compilation->command.options;
    options.error_limit = 0;
    Context *context = context_create(compilation->arena, &options);
    read_all_includes(context, &reader);
    context_release(context);
}

void add_inputs_of(Compilation *compilation, const Command *command) {
    Compilation other = {
        .arena = compilation->arena, .reader = compilation->reader, .command = *command, .inputs = compilation->inputs};
    if (read_dependency(&other, command->options.input_path, &other.source) == NULL)
        find_remaining_inputs(&other);
    compilation->inputs = other.inputs;
}

const char *subject_of(const Compilation *compilation) {
    const Command *command = &compilation->command;
    if (command->options.input_path != NULL)
        return command->options.input_path;
    StringList inputs = list_possible_inputs(compilation->arena, command);
    return inputs.count > 0 ? inputs.items[0] : "<command line>";
}

static const char *format_diagnostics(const Compilation *compilation) {
    const Command *command = &compilation->command;
    Text text = {.arena = compilation->arena};
    bool is_seen = compilation->is_on_terminal && command->diagnostics_path == NULL;
    bool colour = command->colouring == COLOUR_ALWAYS || (command->colouring == COLOUR_ON_TERMINAL && is_seen);
    switch (command->diagnostics_format) {
    case DIAGNOSTICS_TEXT: render_diagnostics(compilation->context, colour, &text); break;
    case DIAGNOSTICS_MSVC: format_msvc_diagnostics(compilation->context, &text); break;
    case DIAGNOSTICS_SARIF: format_sarif_results(compilation->context, subject_of(compilation), &text); break;
    }
    return text_string(&text);
}

static void give_up(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

static void work_until_fatal_error(Compilation *compilation, CompilationStep *work) {
    if (setjmp(compilation->context->escape) == 0)
        work(compilation);
}

void run_compilation(Compilation *compilation, CompilationStep *work, CompilationStep *conclude) {
    Arena *arena = compilation->arena;
    compilation->status = HLSLC_FAILURE;

    // Before the context exists, and once its work is over, exhausted memory cannot be reported through it.
    jmp_buf escape;
    if (setjmp(escape) == 0) {
        arena->on_exhausted = give_up;
        arena->owner = &escape;
        compilation->context = context_create(arena, &compilation->command.options);
        work_until_fatal_error(compilation, work);
        context_release(compilation->context);
        compilation->is_memory_exhausted = compilation->context->diagnostics.is_memory_exhausted;
        if (compilation->diagnostics == NULL || has_errors(compilation->context))
            compilation->diagnostics = format_diagnostics(compilation);
        if (conclude != NULL)
            conclude(compilation);
        if (!compilation->command.is_understood)
            compilation->status = HLSLC_WRONG_USAGE;
        else if (!has_errors(compilation->context))
            compilation->status = HLSLC_SUCCESS;
    } else {
        compilation->is_memory_exhausted = true;
        compilation->diagnostics = OUT_OF_MEMORY_TEXT;
        compilation->command.diagnostics_format = DIAGNOSTICS_TEXT;
        compilation->command.diagnostics_path = NULL; // not every input is known
    }
    arena->on_exhausted = NULL;
    arena->owner = NULL;
}
