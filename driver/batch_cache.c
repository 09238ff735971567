// What the jobs of a batch share: files with their tokens, and the knowledge that a module is valid.
#include "driver/batch.h"
#include "driver/system.h"
#include "emit/emit.h"

// Beyond this, files are read by each job, so that memory stays flat however many a batch names.
enum { MOST_SHARED_BYTES = 64 << 20 };

typedef struct DigestEntry {
    uint64_t high;
    void *value;
} DigestEntry;

typedef struct CachedFile {
    uint32_t request_count;
    bool is_settled; // the members below are final
    bool exists;
    FileContents contents;
} CachedFile;

static void **slot_of_path(BatchCache *cache, const char *path) {
    return map_slot(&cache->files, &cache->arena, names_intern(&cache->paths, &cache->arena, path, strlen(path))->id);
}

// Shaders in different folders reach one header by different paths, such as `a/../common.h` and `b/../common.h`.
static CachedFile *add_path(BatchCache *cache, const char *path, FileIdentity identity) {
    Digest digest = digest_bytes((uint64_t[]){identity.device, identity.number}, 2 * sizeof(uint64_t));
    CachedFile *file = identity.is_regular ? find_by_digest(&cache->identities, digest) : NULL;
    if (file == NULL) {
        file = ARENA_NEW(&cache->arena, CachedFile);
        if (identity.is_regular)
            add_by_digest(&cache->identities, &cache->arena, digest, file);
    }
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
            .scanned = arena_copy(&cache->arena, contents->scanned, scanned_size),
        };
        cache->file_bytes += contents->size + scanned_size;
    }
    file->is_settled = true;
    pthread_mutex_unlock(&cache->lock);
}

// Most main files are read once, so a file is kept only when it is asked for the second time.
bool read_through_cache(BatchCache *cache, Arena *arena, const char *path, FileContents *contents) {
    CachedFile state;
    CachedFile *file = request_file(cache, path, &state);
    if (state.is_settled) {
        *contents = state.contents;
        return state.exists;
    }
    bool exists = system_read_file(arena, path, contents) == NULL;
    if (state.request_count < 2 || contents->problem != NULL || (exists && contents->size > LARGEST_SCANNED_FILE))
        return exists;
    size_t scanned_size = 0;
    if (exists)
        contents->scanned = scan_file(arena, *contents, &scanned_size);
    settle_file(cache, file, exists ? contents : NULL, scanned_size);
    return exists;
}

// Each step can be undone, so no input erases what came before it.
static Digest absorb(Digest digest, uint64_t value) {
    digest.low = hash_combine(digest.low, value);
    digest.high = hash_combine(digest.high + value, digest.low);
    digest.low = hash_combine(digest.low, digest.high);
    return digest;
}

Digest digest_bytes(const void *bytes, size_t size) {
    Digest digest = absorb((Digest){1, 2}, size);
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        uint64_t value = 0;
        memcpy(&value, (const char *)bytes + offset, size - offset < sizeof value ? size - offset : sizeof value);
        digest = absorb(digest, value);
    }
    return digest;
}

void *find_by_digest(const Map *map, Digest digest) {
    const DigestEntry *entry = map_find(map, digest.low | 1);
    return entry != NULL && entry->high == digest.high ? entry->value : NULL;
}

void add_by_digest(Map *map, Arena *arena, Digest digest, void *value) {
    *map_slot(map, arena, digest.low | 1) = arena_copy(arena, &(DigestEntry){digest.high, value}, sizeof(DigestEntry));
}

bool validate_through_cache(BatchCache *cache, Context *context, IrWords words) {
    Digest digest =
        absorb(digest_bytes(words.items, words.count * sizeof *words.items), validation_rules(context->options));
    pthread_mutex_lock(&cache->lock);
    bool is_known = find_by_digest(&cache->valid_modules, digest) != NULL;
    pthread_mutex_unlock(&cache->lock);
    if (is_known)
        return true;

    // A verdict that comes with a note is not kept: each job must show the note, whichever ran first.
    uint32_t diagnostics_before = context->diagnostics.list.count;
    bool is_valid = validate_spirv(context, words);
    if (is_valid && context->diagnostics.list.count == diagnostics_before) {
        pthread_mutex_lock(&cache->lock);
        add_by_digest(&cache->valid_modules, &cache->arena, digest, cache);
        pthread_mutex_unlock(&cache->lock);
    }
    return is_valid;
}
