// Overload resolution: the viable function whose conversions cost least in sum.
#include "sema/expressions/overloads.h"

#include "base/limits.h"
#include "base/text.h"
#include "sema/declarations/functions.h"
#include "sema/expressions/conversions.h"
#include "sema/templates/templates.h"

// An array for an open one, or a struct for its base, needs no conversion on the way out.
static bool is_passed_as_it_is(const Type *argument, const Type *parameter) {
    return is_open_array(parameter) || (parameter->kind == TYPE_STRUCT && derives_from(argument, parameter->record));
}

static uint64_t argument_cost(Checker *checker, const Expression *argument, const Variable *parameter) {
    uint64_t inward = COST_EXACT, outward = COST_EXACT;
    if (parameter->modifiers & MODIFIER_IN)
        inward = conversion_cost(checker, argument->type, parameter->type);
    if (parameter->modifiers & MODIFIER_OUT)
        outward = is_passed_as_it_is(argument->type, parameter->type)
                      ? conversion_cost(checker, argument->type, parameter->type)
                      : conversion_cost(checker, parameter->type, argument->type);
    if (inward == COST_IMPOSSIBLE || outward == COST_IMPOSSIBLE)
        return COST_IMPOSSIBLE;
    // An argument that cannot be written is refused later, with a better message, unless another overload wins.
    return inward + outward + ((parameter->modifiers & MODIFIER_OUT) && !argument->is_writable);
}

static bool takes_argument_count(const Function *function, uint32_t count) {
    return count == function->parameters.count ||
           (count < function->parameters.count && function->parameters.items[count]->default_argument != NULL);
}

static uint64_t call_cost(Checker *checker, const Function *function, const Call *call) {
    if (!takes_argument_count(function, call->arguments.count))
        return COST_IMPOSSIBLE;
    uint64_t total = COST_EXACT;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        uint64_t cost = argument_cost(checker, call->arguments.items[i], function->parameters.items[i]);
        if (cost == COST_IMPOSSIBLE)
            return cost;
        total += cost;
    }
    return total;
}

static bool fits_object(const Function *function, const Expression *object) {
    return object != NULL && function->is_const_method != object->is_writable;
}

// Between two equally cheap functions: positive if the left wins, negative if the right does, and else zero.
static int break_tie(Checker *checker, const Function *left, const Function *right, const Call *call,
                     const Expression *object) {
    if (fits_object(left, object) != fits_object(right, object))
        return fits_object(left, object) ? 1 : -1;
    if (left->origin == NULL || right->origin == NULL)
        return (left->origin == NULL) - (right->origin == NULL);
    return compare_specialization(checker, left->origin, right->origin, call->arguments.count);
}

static Function *candidate_of(Checker *checker, const Overload *overload, const Call *call) {
    if (overload->template != NULL)
        return deduce_function(checker, overload->template, call);
    return call->has_template_arguments ? NULL : overload->function;
}

// Templates are only partly ordered, so the winner of one round has to meet all the others again.
static void settle_ties(Checker *checker, const FunctionList *ties, const Call *call, const Expression *object,
                        Choice *choice) {
    Function *first = choice->function;
    FOR_EACH(tie, *ties)
        choice->function = break_tie(checker, *tie, choice->function, call, object) > 0 ? *tie : choice->function;
    for (uint32_t i = 0; i <= ties->count; i++) {
        Function *other = i > 0 ? ties->items[i - 1] : first;
        if (other != choice->function && break_tie(checker, choice->function, other, call, object) <= 0)
            choice->rival = other;
    }
}

// A struct's own method hides the one with its signature that `using` brings from a base.
static bool is_hidden(Checker *checker, const Overloads *overloads, const Overload *overload) {
    if (overload->using_count == 0 || overload->function == NULL)
        return false;
    take_steps(checker, (uint64_t)overloads->count * STEPS_OF_CANDIDATE);
    FOR_EACH(other, *overloads) {
        if (other->using_count < overload->using_count && other->function != NULL &&
            same_signature(other->function, overload->function))
            return true;
    }
    return false;
}

Choice choose_overload(Checker *checker, const Overloads *overloads, const Call *call, const Expression *object) {
    Choice choice = {.cost = COST_IMPOSSIBLE};
    FunctionList ties = {0};
    take_steps(checker, (uint64_t)overloads->count * STEPS_OF_CANDIDATE);
    FOR_EACH(overload, *overloads) {
        Function *function = is_hidden(checker, overloads, overload) ? NULL : candidate_of(checker, overload, call);
        uint64_t cost = function != NULL ? call_cost(checker, function, call) : COST_IMPOSSIBLE;
        if (cost < choice.cost) {
            choice = (Choice){.function = function, .cost = cost};
            ties.count = 0;
        } else if (cost == choice.cost && cost != COST_IMPOSSIBLE) {
            LIST_PUSH(checker->arena, ties, function);
        }
    }
    if (ties.count > 0)
        settle_ties(checker, &ties, call, object, &choice);
    return choice;
}

static const char *signature_of(Checker *checker, const Function *function) {
    Text text = {.arena = checker->arena};
    text_format(&text, "%s %s(", describe(checker, function->result.type), function->name->text);
    FOR_EACH(parameter, function->parameters) {
        Modifiers direction = (*parameter)->modifiers & (MODIFIER_IN | MODIFIER_OUT);
        text_format(&text, "%s%s%s", parameter == function->parameters.items ? "" : ", ",
                    direction == MODIFIER_IN    ? ""
                    : direction == MODIFIER_OUT ? "out "
                                                : "inout ",
                    describe(checker, (*parameter)->type));
    }
    text_append(&text, ")");
    return text_string(&text);
}

static const char *objection_to(Checker *checker, const Function *function, const Call *call) {
    if (!takes_argument_count(function, call->arguments.count))
        return arena_format(checker->arena, "it takes %u argument%s, not %u", function->parameters.count,
                            function->parameters.count == 1 ? "" : "s", call->arguments.count);
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        if (argument_cost(checker, call->arguments.items[i], function->parameters.items[i]) == COST_IMPOSSIBLE)
            return arena_format(checker->arena, "no conversion between '%s' and '%s' for argument %u",
                                describe(checker, call->arguments.items[i]->type),
                                describe(checker, function->parameters.items[i]->type), i + 1);
    }
    // The instance is kept with its errors, which are not reported a second time.
    return "an instance that it needs has errors";
}

void report_failed_choice(Checker *checker, const Overloads *overloads, const Call *call, const Choice *choice) {
    Context *context = checker->context;
    if (choice->function != NULL) {
        report_error(context, call->location, "call to '%s' is ambiguous", call->name->text);
        report_note(context, choice->function->location, "candidate '%s'", signature_of(checker, choice->function));
        report_note(context, choice->rival->location, "candidate '%s'", signature_of(checker, choice->rival));
        return;
    }
    report_error(context, call->location, "no matching function for call to '%s'", call->name->text);
    if (is_in_trial(checker))
        return;
    FOR_EACH(overload, *overloads) {
        if (overload - overloads->items == LIMIT_LISTED_CANDIDATES) {
            report_note(context, call->location, "%u more candidates", overloads->count - LIMIT_LISTED_CANDIDATES);
            return;
        }
        const Function *function = candidate_of(checker, overload, call);
        if (function != NULL)
            report_note(context, function->location, "candidate '%s' is not viable: %s",
                        signature_of(checker, function), objection_to(checker, function, call));
        else if (overload->template != NULL)
            report_note(context, overload->template->location, "candidate template does not fit these arguments%s%s",
                        checker->substitution_failure != NULL ? ": " : "",
                        checker->substitution_failure != NULL ? checker->substitution_failure : "");
        else
            report_note(context, overload->function->location, "candidate is not a template");
    }
}
