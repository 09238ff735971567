// Records are compared by their phrases: runs of three instructions without their ids, declarations, or lines of text.
#include "pack/writer/parents.h"

#include <assert.h>
#include <stdlib.h>

enum { HOLDER_SLOTS = 7, MOST_HOLDERS = 1 << 21, FINALISTS = 8, MOST_VOTERS = 512, SAMPLING = 2 };

// The work that a record's ancestors may take, for each of its words. Without any, it takes about five itself.
enum { LEAST_WORK = 2, FURTHER_WORK = 8 };
static_assert(2 * (LEAST_WORK + FURTHER_WORK) + 2 <= CHAIN_WORDS_PER_WORD,
              "each word of a chain is half a unit of work");
// The work that a shared phrase is worth.
enum { PHRASE_WORTH = 160 };

// The first record that had a phrase, and the latest ones. Each is one more than its index.
typedef struct Holders {
    uint32_t phrase;
    uint32_t records[HOLDER_SLOTS];
} Holders;

bool start_parents(Parents *parents, uint32_t record_count, size_t total_size) {
    *parents =
        (Parents){.holder_count = total_size / 32 < MOST_HOLDERS ? (uint32_t)(total_size / 32) + 1 : MOST_HOLDERS};
    parents->candidates = calloc((size_t)record_count + 1, sizeof *parents->candidates);
    parents->holders = calloc(parents->holder_count, sizeof *parents->holders);
    return parents->candidates != NULL && parents->holders != NULL;
}

void release_parents(Parents *parents) {
    for (uint32_t index = 0; index < parents->count; index++)
        free(parents->candidates[index].sketch);
    free(parents->candidates);
    free(parents->holders);
}

// ---- Sketches

static void add_phrase(Candidate *candidate, uint32_t hash) {
    if (hash % SAMPLING == 0)
        candidate->sketch[candidate->sketch_count++] = hash / SAMPLING;
}

// `hashes` is by id, and zero for all but declarations.
static void sketch_module(Candidate *candidate, const Record *record, const Stream *stream, uint32_t *hashes) {
    uint32_t last = 0, before_last = 0;
    for (uint32_t head = 0, end = 0; head < record->word_count; head = end) {
        uint32_t hash = stream->words[head];
        end = head + 1 + count_in(stream->words[head]);
        for (uint32_t at = head + 1; at < end; at++)
            hash = mix(hash, is_id_role(stream->roles[at]) ? hashes[stream->words[at]] : stream->words[at]);
        if (row_in(stream->words[head])->section == SECTION_CODE) {
            add_phrase(candidate, mix(KEY2(before_last, last), hash));
            before_last = last;
            last = hash;
            continue;
        }
        add_phrase(candidate, hash);
        if (stream->roles[end - 1] == ROLE_RESULT)
            hashes[stream->words[end - 1]] = hash;
    }
}

// A phrase ends where the last few bytes say so, and so in the same places in two texts.
static void sketch_bytes(Candidate *candidate, const uint8_t *bytes, uint32_t size) {
    uint32_t hash = 0, recent = 0, length = 0;
    for (uint32_t at = 0; at < size; at++) {
        hash = mix(hash, bytes[at]);
        recent = recent << 8 | bytes[at];
        if (++length >= 8 && mix(0, recent) % 8 == 0) {
            add_phrase(candidate, hash);
            hash = length = 0;
        }
    }
}

static int compare_words(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

// Leaves it sorted and without repeats. A record that fills the history has none, as it can have no relatives.
static bool make_sketch(Candidate *candidate, const uint8_t *bytes, const Record *record, const Stream *stream) {
    if (words_of(record) >= MOST_CHAIN_WORDS)
        return true;
    uint32_t *room = calloc((size_t)words_of(record) + record->id_count + 1, sizeof *room);
    if (room == NULL)
        return false;
    candidate->sketch = room;
    if (candidate->is_module)
        sketch_module(candidate, record, stream, room + record->word_count);
    else
        sketch_bytes(candidate, bytes, record->size);
    qsort(room, candidate->sketch_count, sizeof *room, compare_words);
    uint32_t count = 0;
    for (uint32_t index = 0; index < candidate->sketch_count; index++) {
        if (count == 0 || room[count - 1] != room[index])
            room[count++] = room[index];
    }
    candidate->sketch_count = count;
    uint32_t *smaller = realloc(room, (count + 1) * sizeof *room);
    candidate->sketch = smaller != NULL ? smaller : room;
    return true;
}

// ---- Choosing

static bool may_adopt(const Candidate *parent, const Candidate *child) {
    const ChainSize *chain = &parent->chain, *own = &child->chain;
    return parent->is_module == child->is_module && chain->length < LONGEST_CHAIN &&
           chain->word_count + own->word_count < MOST_CHAIN_WORDS &&
           chain->id_count + own->id_count <= MOST_CHAIN_IDS &&
           chain->work <= (uint64_t)own->word_count * (LEAST_WORK + FURTHER_WORK);
}

// Leaves those with the most phrases in common first, and returns how many there are.
static uint32_t find_finalists(Parents *parents, const Candidate *child, uint32_t *voters) {
    Candidate *candidates = parents->candidates;
    uint32_t count = 0;
    for (uint32_t index = 0; index < child->sketch_count; index++) {
        const Holders *holders = &parents->holders[child->sketch[index] % parents->holder_count];
        for (uint32_t slot = 0; slot < HOLDER_SLOTS && holders->phrase == child->sketch[index]; slot++) {
            uint32_t record = holders->records[slot];
            if (record == 0 || !may_adopt(&candidates[record - 1], child))
                continue;
            if (candidates[record - 1].votes == 0 && count < MOST_VOTERS)
                voters[count++] = record;
            else if (candidates[record - 1].votes == 0)
                continue;
            candidates[record - 1].votes++;
        }
    }
    for (uint32_t place = 0; place < count; place++) {
        for (uint32_t other = place + 1; place < FINALISTS && other < count; other++) {
            uint32_t record = voters[other];
            if (candidates[record - 1].votes > candidates[voters[place] - 1].votes) {
                voters[other] = voters[place];
                voters[place] = record;
            }
        }
        candidates[voters[place] - 1].votes = 0;
    }
    return at_most(count, FINALISTS);
}

static uint32_t mark_shared(const Candidate *child, const Candidate *other, bool *is_shared) {
    uint32_t count = 0;
    for (uint32_t index = 0, at = 0; index < child->sketch_count && at < other->sketch_count;) {
        uint32_t own = child->sketch[index], theirs = other->sketch[at];
        count += own == theirs && !is_shared[index];
        is_shared[index] |= own == theirs;
        index += own <= theirs;
        at += theirs <= own;
    }
    return count;
}

// The more of the record that a chain has, the less work the record itself will be, and the more the chain may take.
// Distant relatives get little, also to leave room for the record's own twins.
static int64_t worth_of(const Parents *parents, const Candidate *child, uint32_t record, bool *is_shared) {
    for (uint32_t index = 0; index < child->sketch_count; index++)
        is_shared[index] = false;
    const Candidate *parent = &parents->candidates[record - 1];
    uint64_t nearest = mark_shared(child, parent, is_shared), shared = nearest;
    for (uint32_t link = parent->parent; link != 0; link = parents->candidates[link - 1].parent)
        shared += mark_shared(child, &parents->candidates[link - 1], is_shared);
    uint64_t words = child->chain.word_count, count = child->sketch_count;
    if (parent->chain.work > words * LEAST_WORK + words * FURTHER_WORK * shared / count * shared / count)
        return 0;
    return (int64_t)((shared + nearest / 4) * PHRASE_WORTH) - (int64_t)parent->chain.work;
}

static bool choose_parent(Parents *parents, Candidate *child) {
    bool *is_shared = malloc(child->sketch_count + 1);
    if (is_shared == NULL)
        return false;
    uint32_t finalists[MOST_VOTERS], count = find_finalists(parents, child, finalists);
    int64_t best = 0;
    for (uint32_t place = 0; place < count; place++) {
        // Its parent may do nearly as well, and be quicker to read.
        for (uint32_t record = finalists[place], step = 0; record != 0 && step < 2; step++) {
            int64_t worth = worth_of(parents, child, record, is_shared);
            child->parent = worth > best ? record : child->parent;
            best = worth > best ? worth : best;
            record = parents->candidates[record - 1].parent;
        }
    }
    free(is_shared);
    return true;
}

static void enter_phrases(Parents *parents, const Candidate *candidate) {
    for (uint32_t index = 0; index < candidate->sketch_count; index++) {
        uint32_t phrase = candidate->sketch[index];
        Holders *holders = &parents->holders[phrase % parents->holder_count];
        if (holders->phrase != phrase || holders->records[0] == 0) {
            *holders = (Holders){phrase, {parents->count}};
            continue;
        }
        for (uint32_t slot = HOLDER_SLOTS - 1; slot > 1; slot--)
            holders->records[slot] = holders->records[slot - 1];
        holders->records[1] = parents->count;
    }
}

bool add_candidate(Parents *parents, const uint8_t *bytes, const Record *record, const Stream *stream) {
    Candidate *child = &parents->candidates[parents->count++];
    *child = (Candidate){.is_module = record->word_count != 0, .chain = {1, words_of(record), record->id_count, 0}};
    if (!make_sketch(child, bytes, record, stream) || !choose_parent(parents, child))
        return false;
    if (child->parent != 0) {
        ChainSize own = child->chain, above = parents->candidates[child->parent - 1].chain;
        child->chain =
            (ChainSize){above.length + 1, above.word_count + own.word_count, above.id_count + own.id_count, above.work};
    }
    enter_phrases(parents, child);
    return true;
}
