// Gathers what goes into a pack, and makes that an output like any other.
#include "driver/program/pack.h"

#include <stdlib.h>

#include "base/paths.h"
#include "driver/formats.h"
#include "pack/reader/format.h"
#include "pack/reader/grammar.h"

// ---- Errands

Errand start_errand(Delivery *delivery, const char *subject) {
    PendingJob *job = ARENA_NEW(delivery->arena, PendingJob);
    *job = (PendingJob){.origin = {.index = delivery->jobs.count, .path = subject},
                        .is_sarif = prints_sarif(&delivery->logs),
                        .is_understood = true};
    return (Errand){delivery, job, {.arena = delivery->arena}};
}

void remark_on(Errand *errand, Severity severity, const JobOrigin *origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(errand->delivery->arena, format, arguments);
    va_end(arguments);
    origin = origin != NULL ? origin : &errand->job->origin;
    format_remark((Remark){severity, message, origin->label, origin->path, origin->line}, errand->job->is_sarif,
                  &errand->diagnostics);
    if (severity == SEVERITY_ERROR)
        errand->job->status = HLSLC_FAILURE;
}

FileContents read_for_errand(Errand *errand, const char *path) {
    Arena *arena = errand->delivery->arena;
    FileContents contents = {0};
    const char *problem = strcmp(path, STANDARD_STREAM) == 0 ? system_read_standard_input(arena, &contents)
                                                             : system_read_file(arena, path, &contents);
    if (problem != NULL) {
        remark_on(errand, SEVERITY_ERROR, NULL, "cannot read '%s': %s", path, problem);
        return (FileContents){0};
    }
    claim_input(&errand->delivery->claims, (InputFile){path, contents.identity}, &errand->job->origin);
    return contents;
}

void add_errand_output(Errand *errand, const char *path, const StoredBytes *contents) {
    Output output = make_output(errand->delivery->arena, path, &errand->job->origin);
    output.contents = contents;
    LIST_PUSH(errand->delivery->arena, errand->job->outputs, output);
}

void finish_errand(Errand *errand) {
    admit_job(errand->delivery, errand->job, text_string(&errand->diagnostics));
}

// ---- Packing

typedef struct Packing {
    Errand errand;
    const PackRequest *request;
    StringList roots;
    const char *working_folder;
    LIST(PackInput) inputs;
    NameTable names;
    Map sources; // by the id of a name: how to refer to what gave it
    bool has_warned;
} Packing;

static Packing start_packing(Delivery *delivery, const PackRequest *request) {
    Packing packing = {.errand = start_errand(delivery, request->path),
                       .request = request,
                       .roots = request->roots,
                       .working_folder = system_working_folder(delivery->arena, '\0')};
    if (packing.roots.count == 0)
        LIST_PUSH(delivery->arena, packing.roots, ".");
    return packing;
}

static const char *list_roots(Arena *arena, StringList roots) {
    Text text = {.arena = arena};
    FOR_EACH(root, roots)
        text_format(&text, "%s'%s'", root == roots.items ? "" : " or ", *root);
    return text_string(&text);
}

// A path outside the working folder loses its start, as under tar. It is made in `scratch`, and is NULL after an error.
static const char *name_for(Packing *packing, Arena *scratch, const char *path, const JobOrigin *origin) {
    const char *name = path_under(scratch, path, packing->roots, packing->working_folder);
    if (name == NULL && packing->request->roots.count > 0) {
        remark_on(&packing->errand, SEVERITY_ERROR, origin, "'%s' is not under %s, which --pack-root names", path,
                  list_roots(scratch, packing->roots));
        return NULL;
    }
    bool is_outside = name == NULL;
    if (is_outside)
        name = path_without_start(tidy_path(scratch, path));
    if (is_outside && !packing->has_warned)
        remark_on(&packing->errand, SEVERITY_WARNING, origin,
                  "'%s' is outside the working folder, so its name in the pack is '%s'; --pack-root=FOLDER chooses "
                  "where names start",
                  path, name);
    packing->has_warned |= is_outside;
    const char *fault = names_folder(path) ? "it names a folder" : spvpack_fault_of_name(name, strlen(name));
    if (fault != NULL)
        remark_on(&packing->errand, SEVERITY_ERROR, origin, "'%s' cannot be a name in a pack: %s", path, fault);
    return fault == NULL ? name : NULL;
}

static void add_entry(Packing *packing, const char *path, const JobOrigin *origin, const char *bytes, size_t size) {
    Arena *arena = packing->errand.delivery->arena, *scratch = &packing->errand.delivery->scratch;
    const char *spelling = name_for(packing, scratch, path, origin);
    const Name *name = spelling != NULL ? names_intern(&packing->names, arena, spelling, strlen(spelling)) : NULL;
    arena_reset(scratch);
    if (name == NULL)
        return;
    void **source = map_slot(&packing->sources, arena, name->id);
    if (*source != NULL) {
        remark_on(&packing->errand, SEVERITY_ERROR, origin, "the pack already has the name '%s', from %s", name->text,
                  (const char *)*source);
        return;
    }
    *source = origin != NULL ? (void *)origin->label : arena_format(arena, "'%s'", path);
    LIST_PUSH(arena, packing->inputs, (PackInput){name->text, (const uint8_t *)bytes, size});
}

static const StoredBytes *make_pack(Packing *packing) {
    Errand *errand = &packing->errand;
    WrittenPack pack = write_pack(packing->inputs.items, packing->inputs.count, NULL);
    size_t max_size = packing->request->max_size;
    const StoredBytes *stored = NULL;
    if (pack.problem != NULL)
        remark_on(errand, SEVERITY_ERROR, NULL, "cannot pack '%s': %s",
                  pack.name != NULL ? pack.name : packing->request->path, pack.problem);
    else if (pack.size > max_size)
        remark_on(errand, SEVERITY_ERROR, NULL, "the pack has %zu bytes, %zu more than --max-size allows", pack.size,
                  pack.size - max_size);
    else if (pack.size >= FILE_SIZE_LIMIT)
        remark_on(errand, SEVERITY_ERROR, NULL, "the pack has %zu bytes; hlslc could not read one of %d or more",
                  pack.size, FILE_SIZE_LIMIT);
    else
        stored = store_bytes(&errand->delivery->store, pack.bytes, pack.size);
    free(pack.bytes);
    return stored;
}

// A pack that is not made is claimed all the same, so that nothing else replaces the old one.
static void finish_packing(Packing *packing, bool is_complete) {
    bool is_made = is_complete && packing->errand.job->status == HLSLC_SUCCESS;
    add_errand_output(&packing->errand, packing->request->path, is_made ? make_pack(packing) : NULL);
    finish_errand(&packing->errand);
}

// `loaded` keeps each of the store's contents in memory only once.
static void add_output(Packing *packing, const Output *output, Map *loaded) {
    Delivery *delivery = packing->errand.delivery;
    void **slot = map_slot(loaded, delivery->arena, output->contents->id);
    const char *bytes = *slot;
    const char *problem =
        bytes == NULL ? load_bytes(&delivery->store, delivery->arena, output->contents, &bytes) : NULL;
    *slot = (void *)bytes;
    if (problem != NULL)
        remark_on(&packing->errand, SEVERITY_ERROR, output->job, "cannot pack '%s': %s", output->path, problem);
    else
        add_entry(packing, output->path, output->job, bytes, output->contents->size);
}

void pack_jobs(Delivery *delivery, const PackRequest *request) {
    Packing packing = start_packing(delivery, request);
    Map loaded = {0};
    bool is_complete = true;
    FOR_EACH(item, delivery->jobs) {
        PendingJob *job = *item;
        uint32_t kept = 0;
        is_complete &= job->status == HLSLC_SUCCESS;
        FOR_EACH(output, job->outputs) {
            if (!output->is_packable || output->destination.kind != DESTINATION_FILE)
                job->outputs.items[kept++] = *output;
            else if (output->contents != NULL)
                add_output(&packing, output, &loaded);
        }
        job->outputs.count = kept;
    }
    packing.errand.job->needs_earlier_jobs = true; // whose other outputs may yet fail
    finish_packing(&packing, is_complete);
}

// Why the file is neither a module nor reflection, or NULL. Its words may be big-endian, and are then not looked into.
static const char *fault_of_file(const char *path, FileContents contents) {
    const uint8_t *bytes = (const uint8_t *)contents.bytes;
    const char *extension = strrchr(file_name_of(path), '.');
    uint32_t magic = contents.size >= sizeof magic ? load_word(bytes) : 0;
    if (magic == SPIRV_MAGIC)
        return is_whole_module(bytes, contents.size) ? NULL : "the module is cut short or damaged";
    if (magic == __builtin_bswap32(SPIRV_MAGIC) || (extension != NULL && strcmp(extension, ".json") == 0))
        return NULL;
    return "it is neither a SPIR-V module nor a .json file. To compile into a pack, use --batch";
}

// A backslash separates the parts of a name on every system, so a list that was made on Windows serves on all.
static const char *with_native_separators(Arena *arena, const char *path) {
    char *native = arena_copy_text(arena, path, strlen(path));
    for (char *next = native; (next = strchr(next, '\\')) != NULL; next++)
        *next = PATH_SEPARATOR;
    return native;
}

void pack_files(Delivery *delivery, const PackRequest *request, StringList paths) {
    Packing packing = start_packing(delivery, request);
    FOR_EACH(path, paths) {
        FileContents contents = read_for_errand(&packing.errand, with_native_separators(delivery->arena, *path));
        const char *fault = contents.bytes != NULL ? fault_of_file(*path, contents) : NULL;
        if (fault != NULL)
            remark_on(&packing.errand, SEVERITY_ERROR, NULL, "cannot pack '%s': %s", *path, fault);
        else if (contents.bytes != NULL)
            add_entry(&packing, *path, NULL, contents.bytes, contents.size);
    }
    finish_packing(&packing, true);
}
