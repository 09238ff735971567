// What the order of the passes must keep to, and why. A debug build checks it in each compilation.
#include "passes/pipelines.h"

typedef enum Relation {
    PRECEDES,       // every run of the first comes before every run of the second
    IS_FOLLOWED_BY, // the second runs after the last run of the first
} Relation;

static const struct {
    PassId first;
    Relation relation;
    PassId second;
    const char *reason;
} constraints[] = {
    {PASS_SPREAD_FLAGS, PRECEDES, PASS_SIMPLIFY, "no inexact rule may touch a value that is yet to be marked exact"},
    {PASS_SPREAD_FLAGS, PRECEDES, PASS_INLINE_SINGLE, "what is folded of an exact value must not depend on inlining"},
    {PASS_BOUND_IDS, PRECEDES, PASS_SIMPLIFY, "the rules do not return to an unchanged instruction"},
    {PASS_LEGALIZE, PRECEDES, PASS_PER_VERTEX, "the input that is meant must be known"},
    {PASS_LEGALIZE, PRECEDES, PASS_TRIM_BUFFERS, "only resolved accesses tell which members are used"},
    {PASS_LEGALIZE, PRECEDES, PASS_MERGE_TAILS, "a phi would hide an operand that is yet to become a constant"},
    {PASS_LEGALIZE, PRECEDES, PASS_COMBINE_SAMPLERS, "it looks for the loads of one descriptor"},
    {PASS_TRIM_TABLES, IS_FOLLOWED_BY, PASS_SIMPLIFY, "a lookup's users are given a whole row to see through"},
    {PASS_SHARE_LOADS, PRECEDES, PASS_TRIM_BUFFERS, "whether a member is loaded whole decides how it is declared"},
    {PASS_NARROW_LOADS, PRECEDES, PASS_GATHER_ACCESSES, "each undoes the other"},
    {PASS_COMBINE, PRECEDES, PASS_FUSE, "an Fma or a bit field hides the patterns of the other rules"},
    {PASS_FUSE, PRECEDES, PASS_OUTLINE, "rules cannot look across a call"},
    {PASS_INLINE, PRECEDES, PASS_OUTLINE, "each undoes the other"},
    {PASS_NARROW_INTERLOCK, PRECEDES, PASS_OUTLINE_REGIONS, "a call hides which statements touch shared memory"},
    {PASS_OUTLINE, IS_FOLLOWED_BY, PASS_DCE, "it leaves what a call replaces"},
    {PASS_OUTLINE, IS_FOLLOWED_BY, PASS_TIGHTEN_CALLS, "a function may be left with too few calls to pay"},
    {PASS_OUTLINE, PRECEDES, PASS_OUTLINE_SEQUENCES, "an expression makes the cheaper function, with one result"},
    {PASS_TIGHTEN_CALLS, PRECEDES, PASS_RELAX_PARAMETERS, "it may give a parameter a reader of full precision"},
    {PASS_HOIST, PRECEDES, PASS_SINK, "a value that two branches need must be one value by then"},
    {PASS_IF_CONVERT, PRECEDES, PASS_SINK, "what sinks into an arm would count against flattening it"},
    {PASS_OUTLINE, PRECEDES, PASS_HOIST_INVARIANTS, "a pattern does not reach into a loop"},
    {PASS_SIMPLIFY_FLOW, PRECEDES, PASS_FLATTEN_EXITS, "it would take the new wrappers away again"},
    {PASS_FLATTEN_EXITS, PRECEDES, PASS_IFS_AS_SWITCHES, "a ladder of `if`s makes one switch, not one for each"},
    {PASS_IFS_AS_SWITCHES, IS_FOLLOWED_BY, PASS_DCE, "it leaves the comparisons"},
    {PASS_MEM2REG, PRECEDES, PASS_DEMOTE_PHIS, "each undoes the other"},
    {PASS_DEMOTE_PHIS, IS_FOLLOWED_BY, PASS_INITIALIZERS, "its variables start with a store"},
    {PASS_FLATTEN_EXITS, PRECEDES, PASS_LIFT_CONTINUES, "it may put one more switch around a `continue`"},
    {PASS_SIMPLIFY, PRECEDES, PASS_FIT_INSTRUCTIONS, "the rules make selects and extracts that the target may lack"},
    {PASS_MEM2REG, PRECEDES, PASS_MATRIX_ARGUMENTS, "its variables must stay"},
};

// The places of a pass's first and last run. Within a step that repeats, those of its first and last round.
typedef struct Span {
    uint32_t first, last;
} Span;

static void place_step(Span *spans, const Step *step, uint32_t *place) {
    for (uint32_t round = 0; round < step->rounds && round < 2; round++) {
        for (const PassId *id = step->passes; *id != PASS_NONE; id++) {
            ++*place;
            spans[*id] = (Span){spans[*id].first != 0 ? spans[*id].first : *place, *place};
            if (*id == PASS_CLEAN_UP)
                place_step(spans, &cleaning_step, place);
        }
    }
}

const char *find_broken_order(const Step *const *stages) {
    Span spans[PASS_COUNT] = {0};
    for (uint32_t place = 0; *stages != NULL; stages++) {
        for (const Step *step = *stages; step->rounds > 0; step++)
            place_step(spans, step, &place);
    }
    for (size_t i = 0; i < COUNT_OF(constraints); i++) {
        Span second = spans[constraints[i].second];
        if (spans[constraints[i].first].last >= (constraints[i].relation == PRECEDES ? second.first : second.last))
            return constraints[i].reason;
    }
    return NULL;
}
