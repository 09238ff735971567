// What the jobs of a batch share: files with their tokens, and the knowledge that a module is valid.
#include "driver/program/batch.h"
#include "driver/system/system.h"
#include "emit/emit.h"

// Beyond this, files are read by each job, so that memory stays flat however many a batch names.
enum { MOST_SHARED_BYTES = 64 << 20 };

typedef struct CachedFile {
    uint32_t request_count;
    bool is_settled; // the members below are final
    bool exists;
    FileContents contents;
} CachedFile;

static void **slot_of_path(BatchCache *cache, const char *path) {
    return map_slot(&cache->files, &cache->arena, names_intern(&cache->names, &cache->arena, path, strlen(path))->id);
}

// Shaders in different folders reach one header by different paths, such as `a/../common.h` and `b/../common.h`.
static CachedFile *add_path(BatchCache *cache, const char *path, FileIdentity identity) {
    void **slot = identity.kind == FILE_REGULAR && identity.number != 0
                      ? map_slot(&cache->files, &cache->arena, intern_identity(&cache->names, &cache->arena, identity))
                      : slot_of_path(cache, path);
    if (*slot == NULL)
        *slot = ARENA_NEW(&cache->arena, CachedFile);
    CachedFile *file = *slot;
    *slot_of_path(cache, path) = file;
    return file;
}

// Returns the file's entry, and in `state` a copy that is safe to read without the lock.
static CachedFile *request_file(BatchCache *cache, const char *path, CachedFile *state) {
    pthread_mutex_lock(&cache->lock);
    CachedFile *file = *slot_of_path(cache, path);
    if (file == NULL) {
        pthread_mutex_unlock(&cache->lock);
        FileIdentity identity = system_identify_file(path);
        pthread_mutex_lock(&cache->lock);
        file = add_path(cache, path, identity);
    }
    file->request_count += cache->file_bytes < MOST_SHARED_BYTES;
    *state = *file;
    pthread_mutex_unlock(&cache->lock);
    return file;
}

// `contents` is NULL for a file that does not exist.
static void settle_file(BatchCache *cache, CachedFile *file, const FileContents *contents, size_t scanned_size) {
    pthread_mutex_lock(&cache->lock);
    if (contents != NULL && !file->is_settled) {
        file->exists = true;
        file->contents = (FileContents){
            .bytes = arena_copy_text(&cache->arena, contents->bytes, contents->size),
            .size = contents->size,
            .identity = contents->identity,
            .scanned = arena_copy(&cache->arena, contents->scanned, scanned_size),
        };
        cache->file_bytes += contents->size + scanned_size;
    }
    file->is_settled = true;
    pthread_mutex_unlock(&cache->lock);
}

// Most main files are read once, so one is kept only when it is asked for the second time.
bool read_through_cache(BatchCache *cache, Arena *arena, const char *path, bool is_main, FileContents *contents) {
    CachedFile state;
    CachedFile *file = request_file(cache, path, &state);
    if (state.is_settled) {
        *contents = state.contents;
        return state.exists;
    }
    bool exists = system_read_file(arena, path, contents) == NULL;
    if (state.request_count < 1u + is_main || contents->problem != NULL ||
        (exists && contents->size > LARGEST_SCANNED_FILE))
        return exists;
    size_t scanned_size = 0;
    if (exists)
        contents->scanned = scan_file(arena, *contents, &scanned_size);
    settle_file(cache, file, exists ? contents : NULL, scanned_size);
    return exists;
}

bool validate_through_cache(BatchCache *cache, const IrModule *module, IrWords words) {
    const Context *context = module->context;
    const StoredBytes *stored = store_bytes(cache->store, words.items, words.count * sizeof *words.items);
    uint64_t key = (uint64_t)stored->id << 32 | validation_rules(context->options);
    pthread_mutex_lock(&cache->lock);
    bool is_known = map_find(&cache->valid_modules, key) != NULL;
    pthread_mutex_unlock(&cache->lock);
    if (is_known)
        return true;

    // A verdict that comes with a note is not kept: each job must show the note, whichever ran first.
    uint32_t diagnostics_before = context->diagnostics.list.count;
    bool is_valid = validate_spirv(module, words);
    if (is_valid && context->diagnostics.list.count == diagnostics_before) {
        pthread_mutex_lock(&cache->lock);
        *map_slot(&cache->valid_modules, &cache->arena, key) = cache;
        pthread_mutex_unlock(&cache->lock);
    }
    return is_valid;
}
