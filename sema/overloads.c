// Overload resolution: the viable function whose conversions cost least in sum.
#include "sema/overloads.h"

#include "base/limits.h"
#include "base/text.h"
#include "sema/conversions.h"
#include "sema/templates.h"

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

// Among equally cheap functions, the one with the highest preference wins.
static int preference(const Function *function, const Expression *object) {
    enum { FITS_OBJECT = 1 << 20, NOT_A_TEMPLATE = 1 << 16 };
    bool fits_object = object != NULL && function->is_const_method != object->is_writable;
    return fits_object * FITS_OBJECT + (function->origin == NULL ? NOT_A_TEMPLATE : specificity(function->origin));
}

static Function *candidate_of(Checker *checker, const Overload *overload, const Call *call) {
    if (overload->template != NULL)
        return deduce_function(checker, overload->template, call);
    return call->template_arguments.count == 0 ? overload->function : NULL;
}

Choice choose_overload(Checker *checker, const Overloads *overloads, const Call *call, const Expression *object) {
    Choice choice = {.cost = COST_IMPOSSIBLE};
    take_steps(checker, (uint64_t)overloads->count * STEPS_OF_CANDIDATE);
    FOR_EACH(overload, *overloads) {
        Function *function = candidate_of(checker, overload, call);
        uint64_t cost = function != NULL ? call_cost(checker, function, call) : COST_IMPOSSIBLE;
        if (cost == COST_IMPOSSIBLE || cost > choice.cost)
            continue;
        int advantage = cost < choice.cost ? 1 : preference(function, object) - preference(choice.function, object);
        if (advantage > 0)
            choice = (Choice){.function = function, .cost = cost};
        else if (advantage == 0)
            choice.rival = function;
    }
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
    uint32_t i = 0;
    while (argument_cost(checker, call->arguments.items[i], function->parameters.items[i]) != COST_IMPOSSIBLE)
        i++;
    return arena_format(checker->arena, "no conversion between '%s' and '%s' for argument %u",
                        describe(checker, call->arguments.items[i]->type),
                        describe(checker, function->parameters.items[i]->type), i + 1);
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
            report_note(context, overload->template->location, "candidate template does not fit these arguments");
        else
            report_note(context, overload->function->location, "candidate is not a template");
    }
}
