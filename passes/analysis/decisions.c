// Notes the decisions of one compilation, and heeds those of a search.
#include "passes/analysis/decisions.h"

bool decide(const Optimizer *optimizer, DecisionKind kind, uint32_t subject, bool estimate) {
    Decisions *decisions = optimizer->options->decisions;
    if (decisions == NULL)
        return estimate;
    Decision *decision = decisions->items;
    while (decision < decisions->items + decisions->count && (decision->kind != kind || decision->subject != subject))
        decision++;
    if (decision == decisions->items + MOST_DECISIONS)
        return estimate;
    if (decision == decisions->items + decisions->count)
        decisions->items[decisions->count++] = (Decision){.kind = kind, .subject = subject};
    if (decision->is_fixed)
        return decision->answer;
    decision->answer |= estimate;
    return estimate;
}
