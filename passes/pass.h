// What a pass is, and what it is given. To add one: write its function in a file of its own, give it a row in
// passes.def, which also declares it, and place it in pipelines.c.
#pragma once

#include "ssa/edit.h"

// How a level weighs one thing against another. No pass asks which level is running.
typedef struct Tuning {
    uint32_t words_per_operation; // how many words are worth one scalar operation more

    uint32_t most_speculated; // instructions that may run needlessly for the sake of one branch less
    bool initializes_outputs; // in place of storing a constant
} Tuning;

// A pointer for each function, later ones included. A zeroed table is empty.
typedef LIST(void *) FunctionTable;

static inline void *function_lookup(const FunctionTable *table, const IrFunction *function) {
    return function->id < table->count ? table->items[function->id] : NULL;
}

// The cell is valid until the next is asked for.
static inline void **function_cell(FunctionTable *table, Arena *arena, const IrFunction *function) {
    while (table->count <= function->id)
        LIST_PUSH(arena, *table, NULL);
    return &table->items[function->id];
}

// What passes leave for later ones.
typedef struct OptimizerMemory {
    struct RuleIndex *rules;    // built when first needed
    uint32_t workgroup_size[3]; // zeros unless `bound-ids` has found it
    FunctionTable calls;        // those in each function, for the call graph
    uint32_t compacted_count;   // the module's `value_count` when `clean-up` last moved its code together
} OptimizerMemory;

typedef struct Optimizer {
    IrModule *module;
    Context *context;
    const Options *options;
    const Tuning *tuning;
    OptimizerMemory *memory;
    Arena *scratch;          // emptied after each run of a pass
    Arena *function_scratch; // the `scratch` of function passes; a module pass may borrow it between them
    struct Runner *runner;
} Optimizer;

// Every kind returns whether it changed anything, which --verify-ir checks. A pass is not run again on what no other
// pass has changed since; one that would gain from a second run of its own says so with PASS_REPEATS.
typedef bool FunctionPass(Optimizer *optimizer, IrFunction *function);
typedef bool ModulePass(Optimizer *optimizer);
// Before this kind the runner removes the functions that nothing reaches. It must call note_change.
struct CallGraph;
typedef bool CallsPass(Optimizer *optimizer, struct CallGraph *graph);

typedef enum PassProperty {
    PASS_REQUIRED = 1 << 0, // the emitter depends on it, so --disable-pass refuses it
    PASS_REPEATS = 1 << 1,
    PASS_NOTES_CHANGES = 1 << 2,    // a module pass that calls note_change; otherwise every function counts as changed
    PASS_DECIDES_BRANCHES = 1 << 3, // see passes/promises.h
} PassProperty;

#define FUNCTION_PASS(enumerator, name, run, properties, summary) FunctionPass run;
#define MODULE_PASS(enumerator, name, run, properties, summary) ModulePass run;
#define CALLS_PASS(enumerator, name, run, properties, summary) CallsPass run;
#include "passes/passes.def"
#undef FUNCTION_PASS
#undef MODULE_PASS
#undef CALLS_PASS

static inline void note_change(IrFunction *function) {
    function->revision++;
}

// For module passes that need a function in shape before they decide. Returns whether it changed.
bool clean_up_function(Optimizer *optimizer, IrFunction *function);
// Only what legalization needs of that, which heeds no --disable-pass.
bool resolve_function(Optimizer *optimizer, IrFunction *function);

// A table on the side, with a zeroed cell for every value, later ones included. Only the pages that are written take
// memory, so a pass on a small function of a large module stays cheap. Start one with `{.arena = scratch}`.
typedef union ValueCell {
    void *pointer;
    IrValue *value;
    uint32_t number;
    bool is_set;
} ValueCell;

typedef struct ValueTable {
    Arena *arena;
    ValueCell **
        *books; // each a list of pages: ids run through the module, and a small function must not pay for them all
    uint32_t book_count;
} ValueTable;

enum { VALUE_PAGE_SIZE = 64, VALUE_BOOK_PAGES = 64 };

ValueCell *value_table_add_page(ValueTable *table, uint32_t page);

// NULL if no cell of the page has been written.
static inline ValueCell *value_page(const ValueTable *table, uint32_t page) {
    uint32_t book = page / VALUE_BOOK_PAGES;
    return book < table->book_count && table->books[book] != NULL ? table->books[book][page % VALUE_BOOK_PAGES] : NULL;
}

static inline ValueCell value_lookup(const ValueTable *table, const IrValue *value) {
    const ValueCell *cells = value_page(table, value->id / VALUE_PAGE_SIZE);
    return cells != NULL ? cells[value->id % VALUE_PAGE_SIZE] : (ValueCell){0};
}

// The cell stays where it is as long as the arena lives.
static inline ValueCell *value_cell(ValueTable *table, const IrValue *value) {
    uint32_t page = value->id / VALUE_PAGE_SIZE;
    ValueCell *cells = value_page(table, page);
    return &(cells != NULL ? cells : value_table_add_page(table, page))[value->id % VALUE_PAGE_SIZE];
}
