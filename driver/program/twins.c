// Makes the keys by which twins are found, and keeps what the first of them has made.
#include "driver/program/twins.h"

#include "base/limits.h"
#include "driver/flags/flags.h"
#include "driver/program/program.h"
#include "ssa/snapshot.h"

// Macros count towards the limit on a source's size, which no twin may pass unnoticed.
enum { LARGEST_SHARED_SOURCE = LIMIT_SOURCE_SIZE / 2 };
enum { FILTER_BITS = 1 << 16, BOOKKEEPING_SIZE = 128 };

// The spellings that any job of one source has consulted, as a Bloom filter. A macro that is not among them is left
// out of keys. That stays right as the filter grows: a key holds at least the macros that its own job has consulted, so
// a job with an equal key agrees with it on all of those.
typedef struct SpellingFilter {
    uint8_t bits[FILTER_BITS / 8];
} SpellingFilter;

typedef struct Twin {
    const Name *words, *reflection, *disassembly;
    // Only under the key of a command
    const Name *diagnostics;
    const InputFile *inputs;
    uint32_t input_count;
} Twin;

void start_twin_cache(TwinCache *cache, size_t budget) {
    *cache =
        (TwinCache){.budget = budget, .lock = PTHREAD_MUTEX_INITIALIZER, .arena = {.on_exhausted = end_without_memory}};
}

void release_twin_cache(TwinCache *cache) {
    arena_release(&cache->arena);
}

// ---- Keys

static void add_to_filter(SpellingFilter *filter, uint32_t hash) {
    for (uint32_t turn = 0; turn < 2; turn++, hash /= FILTER_BITS)
        filter->bits[hash % FILTER_BITS / 8] |= (uint8_t)(1 << hash % 8);
}

static bool may_be_in_filter(const SpellingFilter *filter, uint32_t hash) {
    bool may_be = true;
    for (uint32_t turn = 0; turn < 2; turn++, hash /= FILTER_BITS)
        may_be &= filter->bits[hash % FILTER_BITS / 8] >> hash % 8 & 1;
    return may_be;
}

// The other products, and debug information, show the sources or the work itself.
static bool can_have_twins(const Command *command) {
    static const Product unshared[] = {PRODUCT_INCLUDES, PRODUCT_DUMP, PRODUCT_STATISTICS, PRODUCT_SIZE_REPORT};
    bool can = command->options.debug == DEBUG_NONE && !command->syntax_only && !command->preprocess_only &&
               !command->dependencies_only;
    for (size_t index = 0; index < COUNT_OF(unshared); index++)
        can &= command->paths[unshared[index]] == NULL;
    return can;
}

static void append_part(Text *key, const char *part) {
    text_append_bytes(key, part, strlen(part) + 1);
}

// Besides the settings, options follow from the stage that a file's name tells, and from which outputs are wanted.
static Text start_key(Arena *arena, const char *kind, const Command *command) {
    uint32_t facts[] = {command->settings.count, command->options.stage, command->diagnostics_path != NULL, 0};
    for (Product product = 0; product < PRODUCT_COUNT; product++)
        facts[3] |= (uint32_t)(command->paths[product] != NULL) << product;
    Text key = {.arena = arena};
    append_part(&key, kind);
    append_part(&key, command->line->name);
    text_append_bytes(&key, (const char *)facts, sizeof facts);
    FOR_EACH(setting, command->settings)
        append_part(&key, *setting);
    return key;
}

// A name that is defined twice gets a warning, even if it is never used.
static bool may_have_idle_macros(Arena *arena, const Options *options) {
    NameTable names = {0};
    size_t size = 0;
    FOR_EACH(macro, options->macros) {
        size_t length = length_of_plain_macro_name(*macro);
        uint32_t count_before = names.count;
        if (length > 0 && names_intern(&names, arena, macro->text, length)->id <= count_before)
            return false;
        size += strlen(macro->text) + BOOKKEEPING_SIZE;
    }
    return size < LARGEST_SHARED_SOURCE;
}

static Text with_consulted_macros(Text start, const Options *options, const SpellingFilter *filter) {
    Text key = {.arena = start.arena};
    text_append_bytes(&key, start.data, start.length);
    bool drops_macros = may_have_idle_macros(key.arena, options);
    FOR_EACH(macro, options->macros) {
        size_t length = length_of_plain_macro_name(*macro);
        if (drops_macros && length > 0 && !may_be_in_filter(filter, hash_text(macro->text, length)))
            continue;
        text_append(&key, macro->undefines ? "U" : "D");
        append_part(&key, macro->text);
    }
    return key;
}

// ---- Recalling

static void *find_entry(const TwinCache *cache, const Map *map, const char *key, size_t length) {
    const Name *name = names_find(&cache->texts, key, length);
    return name != NULL ? map_find(map, name->id) : NULL;
}

static Text copy_product(Arena *arena, const Name *kept) {
    if (kept == NULL)
        return (Text){0};
    return (Text){.arena = arena, .data = arena_copy_text(arena, kept->text, kept->length), .length = kept->length};
}

static void recall_products(Arena *arena, const Twin *twin, Compilation *compilation) {
    uint32_t count = twin->words->length / sizeof(uint32_t);
    compilation->words = (IrWords){arena_copy(arena, twin->words->text, twin->words->length), count, count};
    compilation->products[PRODUCT_REFLECTION] = copy_product(arena, twin->reflection);
    compilation->products[PRODUCT_DISASSEMBLY] = copy_product(arena, twin->disassembly);
}

static void recall_sources(Arena *arena, const Twin *twin, Compilation *compilation) {
    compilation->diagnostics = copy_product(arena, twin->diagnostics).data;
    compilation->has_read_includes = true;
    for (const InputFile *input = twin->inputs; input != twin->inputs + twin->input_count; input++) {
        const char *path = arena_copy_text(arena, input->path, strlen(input->path));
        LIST_PUSH(arena, compilation->inputs, (InputFile){path, input->identity});
        LIST_PUSH(arena, compilation->dependencies, path);
    }
}

bool recall_twin_by_command(TwinSearch *search, Compilation *compilation) {
    const Options *options = &compilation->command.options;
    if (!can_have_twins(&compilation->command) || strcmp(options->input_path, STANDARD_STREAM) == 0)
        return false;
    Text start = start_key(search->arena, "command", &compilation->command);
    append_part(&start, options->input_path);
    FOR_EACH(diagnostic, compilation->context->diagnostics.list) // on the flags
        append_part(&start, diagnostic->message);
    append_part(&start, "");

    TwinCache *cache = search->cache;
    pthread_mutex_lock(&cache->lock);
    const SpellingFilter *filter = find_entry(cache, &cache->filters, options->input_path, strlen(options->input_path));
    Text key = filter != NULL ? with_consulted_macros(start, options, filter) : (Text){0};
    const Twin *twin = filter != NULL ? find_entry(cache, &cache->twins, key.data, key.length) : NULL;
    if (twin != NULL) {
        recall_products(search->arena, twin, compilation);
        recall_sources(search->arena, twin, compilation);
    } else {
        search->command_key = start;
    }
    pthread_mutex_unlock(&cache->lock);
    return twin != NULL;
}

// --search tells its decisions apart by their locations, which a snapshot lacks.
bool recall_twin_by_module(TwinSearch *search, Compilation *compilation) {
    if (!can_have_twins(&compilation->command) || compilation->command.search_trials > 0)
        return false;
    Text key = start_key(search->arena, "module", &compilation->command);
    ir_take_snapshot(compilation->module, &key);
    search->front_end_reports = count_reports(compilation->context);

    TwinCache *cache = search->cache;
    pthread_mutex_lock(&cache->lock);
    const Twin *twin = find_entry(cache, &cache->twins, key.data, key.length);
    if (twin != NULL)
        recall_products(search->arena, twin, compilation);
    else
        search->module_key = key;
    pthread_mutex_unlock(&cache->lock);
    return twin != NULL;
}

// ---- Remembering

static const Name *keep_text(TwinCache *cache, const void *bytes, size_t length) {
    uint32_t count_before = cache->texts.count;
    const Name *name = names_intern(&cache->texts, &cache->arena, bytes, length);
    cache->size += name->id > count_before ? length + BOOKKEEPING_SIZE : 0;
    return name;
}

static const Name *keep_product(TwinCache *cache, Text product) {
    return product.arena != NULL ? keep_text(cache, text_string(&product), product.length) : NULL;
}

static void *allocate(TwinCache *cache, size_t size) {
    cache->size += size + BOOKKEEPING_SIZE;
    return arena_allocate(&cache->arena, size);
}

static Twin *add_twin(TwinCache *cache, Text key, const Compilation *compilation) {
    Twin *twin = allocate(cache, sizeof *twin);
    twin->words = keep_text(cache, compilation->words.items, compilation->words.count * sizeof(uint32_t));
    twin->reflection = keep_product(cache, compilation->products[PRODUCT_REFLECTION]);
    twin->disassembly = keep_product(cache, compilation->products[PRODUCT_DISASSEMBLY]);
    uint32_t id = keep_text(cache, key.data, key.length)->id;
    return *map_slot(&cache->twins, &cache->arena, id) = twin;
}

static void add_command_twin(TwinSearch *search, const Compilation *compilation, HashList spellings) {
    TwinCache *cache = search->cache;
    const Options *options = &compilation->command.options;
    uint32_t path_id = keep_text(cache, options->input_path, strlen(options->input_path))->id;
    void **filter = map_slot(&cache->filters, &cache->arena, path_id);
    if (*filter == NULL)
        *filter = allocate(cache, sizeof(SpellingFilter));
    FOR_EACH(hash, spellings)
        add_to_filter(*filter, *hash);

    Twin *twin = add_twin(cache, with_consulted_macros(search->command_key, options, *filter), compilation);
    twin->diagnostics = keep_text(cache, compilation->diagnostics, strlen(compilation->diagnostics));
    twin->input_count = compilation->dependencies.count;
    InputFile *inputs = allocate(cache, twin->input_count * sizeof *inputs);
    for (uint32_t index = 0; index < twin->input_count; index++) {
        InputFile input = compilation->inputs.items[index];
        inputs[index] = (InputFile){keep_text(cache, input.path, strlen(input.path))->text, input.identity};
    }
    twin->inputs = inputs;
}

// Otherwise one of them is a pipe or a device, which gives each reader something else. Response files come after them.
static bool depends_only_on_inputs(const Compilation *compilation) {
    bool does = compilation->dependencies.count <= compilation->inputs.count;
    for (uint32_t index = 0; does && index < compilation->dependencies.count; index++)
        does = strcmp(compilation->dependencies.items[index], compilation->inputs.items[index].path) == 0;
    return does;
}

static void forget_twins(TwinCache *cache) {
    arena_reset(&cache->arena);
    cache->texts = (NameTable){0};
    cache->twins = cache->filters = (Map){0};
    cache->size = 0;
}

void remember_twin(TwinSearch *search, const Compilation *compilation) {
    TwinCache *cache = search->cache;
    const Context *context = compilation->context;
    if (compilation->status != HLSLC_SUCCESS || compilation->words.count == 0)
        return;
    bool shares_back_end = search->module_key.length > 0 && count_reports(context) == search->front_end_reports;
    bool shares_all = search->command_key.length > 0 && context->sources->file_bytes < LARGEST_SHARED_SOURCE &&
                      depends_only_on_inputs(compilation) && !has_diagnostics_on_command_line(context);
    HashList spellings = shares_all ? list_consulted_spellings(context, search->arena) : (HashList){0};

    pthread_mutex_lock(&cache->lock);
    if (cache->size > cache->budget)
        forget_twins(cache);
    if (shares_back_end)
        add_twin(cache, search->module_key, compilation);
    if (shares_all)
        add_command_twin(search, compilation, spellings);
    pthread_mutex_unlock(&cache->lock);
}
