// Checks calls of intrinsics and methods, and builds their typed trees.
#include "sema/builtins/internal.h"
#include "sema/constants.h"

static bool has_deduced_literal(const Match *match) {
    return match->scalar < SCALAR_KIND_COUNT && scalar_infos[match->scalar].is_literal;
}

// As in DXC, an integer literal that has no say in the result's type is unsigned unless it is negative.
static ScalarKind concrete_scalar(const Match *match) {
    if (match->scalar == SCALAR_LITERAL_FLOAT)
        return SCALAR_FLOAT;
    bool is_unsigned = slot_infos[match->builtin->result].scalar != SCALAR_DEDUCED;
    bool is_wide = false;
    for (uint32_t index = 0; index < match->call->arguments.count; index++) {
        Scalar value;
        if (slot_infos[slot_at(&match->parameters, index)].scalar != SCALAR_DEDUCED)
            continue;
        if (match->call->arguments.items[index]->type->scalar != SCALAR_LITERAL_INT)
            continue;
        bool is_known = evaluate_leaf(match->call->arguments.items[index], 0, &value);
        is_unsigned &= is_known && value.integer >= 0;
        is_wide |= is_known && (value.integer < INT32_MIN || value.integer > UINT32_MAX);
    }
    if (is_wide)
        return is_unsigned ? SCALAR_UINT64 : SCALAR_INT64;
    return is_unsigned ? SCALAR_UINT : SCALAR_INT;
}

static Expression *check_argument(Checker *checker, const Match *match, uint32_t index) {
    Expression *argument = match->call->arguments.items[index];
    Slot slot = slot_at(&match->parameters, index);
    if (slot_has(slot, SLOT_OUTPUT | SLOT_WRITTEN) && !require_writable(checker, argument))
        return error_expression(checker, argument->location);
    if (slot_has(slot, SLOT_OUTPUT | SLOT_WRITTEN))
        return argument;
    if (slot_has(slot, SLOT_PLACE))
        return is_in_family(argument->type, FAMILY_BLOCK) ? object_contents(checker, argument) : argument;
    argument = convert_implicitly(checker, argument, slot_type(checker, match, slot, argument));
    if (!slot_has(slot, SLOT_CONSTANT) || is_error(argument))
        return argument;
    Scalar value;
    if (!evaluate_leaf(argument, 0, &value))
        return fail_expression(checker, argument->location, "argument %u of '%s' must be a constant", index + 1,
                               match->builtin->name);
    return constant_expression(checker, argument->type, value, argument->location);
}

static Expression *build_call(Checker *checker, Match *match, Expression *object) {
    const Builtin *builtin = match->builtin;
    const Call *source = match->call;
    // `select` becomes the ?: operator, whose literals take their type from its context.
    if (has_deduced_literal(match) && builtin->op != IR_SELECT) {
        Expression *literal = fold_literal_call(checker, match);
        if (literal != NULL)
            return literal;
        match->scalar = fit_domain(builtin->domain, concrete_scalar(match));
    }
    uint32_t first = object != NULL;
    const Type *type = slot_type(checker, match, builtin->result, NULL);
    Expression *call =
        new_expression(checker, EXPRESSION_BUILTIN, type, source->location, first + source->arguments.count);
    call->builtin = builtin;
    if (object != NULL)
        call->operands[0] = object;
    for (uint32_t index = 0; index < source->arguments.count; index++) {
        Expression *argument = check_argument(checker, match, index);
        if (is_error(argument))
            return argument;
        call->operands[first + index] = argument;
    }
    checker->effects |= builtin->traits & (READS | WRITES);
    if (object != NULL && is_writable_object(object->type))
        checker->effects |= EFFECT_READS_STATE;
    return builtin->finish != NULL ? builtin->finish(checker, call, source) : call;
}

bool intrinsic_accepts(Checker *checker, const Call *call) {
    Match match = resolve_overloads(checker, find_intrinsic(checker, call->name, call->is_vulkan), NULL, call);
    return match.builtin != NULL && match.mismatch == MISMATCH_NONE && match.builtin->refusal == NULL;
}

Expression *check_intrinsic_call(Checker *checker, const Call *call) {
    Overloads overloads = find_intrinsic(checker, call->name, call->is_vulkan);
    Match match = resolve_overloads(checker, overloads, NULL, call);
    if (match.mismatch != MISMATCH_NONE)
        return report_mismatch(checker, &match, overloads);
    return build_call(checker, &match, NULL);
}

static Expression *report_missing_method(Checker *checker, const Type *object, const Call *call) {
    Suggestion suggestion = {.wanted = call->name->text};
    for (uint32_t index = 0; index < method_table.count; index++) {
        if (is_in_family(object, method_table.rows[index].families))
            suggestion_consider(&suggestion, method_table.rows[index].name);
    }
    const char *hint = suggestion.best ? arena_format(checker->arena, "; did you mean '%s'?", suggestion.best) : "";
    return fail_expression(checker, call->location, "no member named '%s' in '%s'%s", call->name->text,
                           describe(checker, object), hint);
}

Expression *check_method_call(Checker *checker, Expression *object, const Call *call) {
    Overloads overloads = find_overloads(method_table, call->name->text);
    Match match = resolve_overloads(checker, overloads, object->type, call);
    if (match.builtin == NULL)
        return report_missing_method(checker, object->type, call);
    if (match.mismatch != MISMATCH_NONE)
        return report_mismatch(checker, &match, overloads);
    return build_call(checker, &match, object);
}
