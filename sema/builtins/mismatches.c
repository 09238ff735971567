// Explains why a call fits none of a built-in's overloads.
#include "base/text.h"
#include "sema/builtins/internal.h"

#define FIXED_TYPE "a type without resources or specialized arrays"

static const char *const domain_names[] = {
    [ONLY_16_BITS] = "a 16-bit type",
    [ONLY_32_BITS] = "a 32-bit type",
    [ONLY_DOUBLE] = "a type made of 'double'",
    [ONLY_ATOMIC] = "an integer of 32 or 64 bits",
    [ONLY_EXCHANGEABLE] = "a 'float', or an integer of 32 or 64 bits",
};

static bool is_open(Slot slot) {
    const SlotInfo *info = &slot_infos[slot];
    return info->scalar == SCALAR_DEDUCED || info->shape == SHAPE_SHARED || info->shape == SHAPE_CHOSEN ||
           info->shape == SHAPE_OWN;
}

// "SamplerState, float2[, int2][, out uint]", with T for whatever a call decides.
static const char *describe_parameters(Checker *checker, const Match *match) {
    Text text = {.arena = checker->arena};
    for (uint32_t index = 0; index < match->parameters.count; index++) {
        Slot slot = match->parameters.slots[index];
        bool is_optional = slot_has(slot, SLOT_OPTIONAL);
        const char *direction = slot_has(slot, SLOT_OUTPUT) ? "out " : "";
        const char *open = slot_has(slot, SLOT_REPEATS) ? "..." : "T";
        text_format(&text, "%s%s%s%s%s", is_optional ? "[" : "", index > 0 ? ", " : "", direction,
                    is_open(slot) ? open : describe(checker, slot_type(checker, match, slot, NULL)),
                    is_optional ? "]" : "");
    }
    return text_string(&text);
}

static const char *wanted_shape(Slot slot) {
    if (slot_has(slot, SLOT_MATRIX))
        return slot_has(slot, SLOT_SQUARE) ? "a square matrix" : "a matrix";
    if (slot_has(slot, SLOT_NO_MATRIX))
        return "a scalar or a vector";
    return slot == TARGET ? "a scalar" : "a shape that matches the arguments before it";
}

static const char *wanted_type(Checker *checker, const Match *match, const Expression *argument) {
    Slot slot = slot_at(&match->parameters, match->culprit);
    switch (match->mismatch) {
    case MISMATCH_NOT_NUMERIC: return "a scalar, a vector or a matrix";
    case MISMATCH_NOT_DATA: return argument->type->holds_specialized ? FIXED_TYPE : "a type without resources";
    case MISMATCH_SHAPE: return is_long_vector(argument->type) ? "at most four lanes" : wanted_shape(slot);
    case MISMATCH_SCALAR: return domain_names[match->builtin->domain];
    default: return arena_format(checker->arena, "'%s'", describe(checker, slot_type(checker, match, slot, argument)));
    }
}

static const char *explain(Checker *checker, const Match *match) {
    const ExpressionList *arguments = &match->call->arguments;
    if (match->mismatch == MISMATCH_TOO_FEW || match->mismatch == MISMATCH_TOO_MANY)
        return arena_format(checker->arena, "it cannot take %u argument%s", arguments->count,
                            arguments->count == 1 ? "" : "s");
    if (match->mismatch == MISMATCH_TEMPLATE && match->chosen != NULL && match->chosen->holds_specialized)
        return "its template argument must be " FIXED_TYPE;
    if (match->mismatch == MISMATCH_TEMPLATE)
        return match->builtin->traits & TEMPLATE ? "its template argument must be a complete type without resources"
                                                 : "it takes no template arguments";
    const Expression *argument = arguments->items[match->culprit];
    return arena_format(checker->arena, "argument %u has type '%s', but needs %s", match->culprit + 1,
                        describe(checker, concrete_type(argument->type)), wanted_type(checker, match, argument));
}

Expression *report_mismatch(Checker *checker, const Match *match, Overloads overloads) {
    const Call *call = match->call;
    report_error(checker->context, call->location, "no matching %s for call to '%s': %s",
                 match->object != NULL ? "member function" : "function", call->name->text, explain(checker, match));
    for (uint32_t index = 0; index < overloads.count; index++) {
        const Builtin *row = &overloads.rows[index];
        if (match->object != NULL && !is_in_family(match->object, row->families))
            continue;
        Match candidate = {.object = match->object, .call = call, .parameters = list_slots(row, match->object)};
        report_note(checker->context, 0, "candidate: %s(%s)", row->name, describe_parameters(checker, &candidate));
    }
    return error_expression(checker, call->location);
}
