// Enters and leaves the syntax of templates, and decides what becomes of the errors in it.
#include "base/limits.h"
#include "sema/templates/internal.h"

void count_creation(const Checker *checker, uint32_t steps, SourceLocation location) {
    take_steps(checker, checker->template_depth > 0 ? steps : 0);
    if (checker->program->checking_steps > LIMIT_CHECKING_STEPS)
        report_fatal(checker->context, location,
                     "instantiating templates and looking up names take more than the limit of %d steps",
                     LIMIT_CHECKING_STEPS);
}

// The parser bounds one expression, but templates are instantiated in the middle of others.
void report_excessive_depth(const Checker *checker, SourceLocation location) {
    report_fatal(checker->context, location, "%s nested deeper than the limit of %d",
                 checker->template_depth > 0 ? "with the expressions and types in them, templates are"
                                             : "expression is",
                 LIMIT_EXPRESSION_DEPTH);
}

Instantiation begin_instantiation(Checker *checker, Scope *scope, SourceLocation use) {
    if (++checker->template_depth > LIMIT_TEMPLATE_DEPTH)
        report_fatal(checker->context, use, "templates are nested deeper than the limit of %d", LIMIT_TEMPLATE_DEPTH);
    if ((checker->depth += DEPTH_OF_INSTANTIATION) > MOST_CHECKING_DEPTH)
        report_excessive_depth(checker, use);
    count_creation(checker, STEPS_OF_CANDIDATE, use);
    return (Instantiation){use, checker->context->diagnostics.error_count, enter_surroundings(checker, scope)};
}

Instantiation begin_substitution(Checker *checker, Scope *scope, SourceLocation use) {
    Instantiation substitution = begin_instantiation(checker, scope, use);
    checker->context->diagnostics.are_tentative = substitution.outer.is_trial;
    return substitution;
}

static bool leave(Checker *checker, const Instantiation *instantiation) {
    assert(checker->template_depth > 0);
    checker->template_depth--;
    checker->depth -= DEPTH_OF_INSTANTIATION;
    leave_surroundings(checker, &instantiation->outer);
    return checker->context->diagnostics.error_count == instantiation->error_count;
}

bool end_substitution(Checker *checker, const Instantiation *substitution, const Name *name) {
    if (leave(checker, substitution))
        return true;
    report_note(checker->context, substitution->use, "in the instance of '%s' that is needed here", name->text);
    return false;
}

// An instance is made once and then kept, so its errors and warnings must stand, even within a trial.
void end_instantiation(Checker *checker, const Instantiation *instantiation, const Name *name) {
    if (!end_substitution(checker, instantiation, name))
        checker->hard_errors = checker->context->diagnostics;
}

Trial begin_trial(Checker *checker, Scope *scope, SourceLocation use) {
    Trial trial = {begin_instantiation(checker, scope, use), checker->context->diagnostics};
    checker->context->diagnostics.are_tentative = true;
    return trial;
}

static const char *first_error_since(const Diagnostics *diagnostics, uint32_t first) {
    while (diagnostics->list.items[first].severity != SEVERITY_ERROR)
        first++;
    return diagnostics->list.items[first].message;
}

bool end_trial(Checker *checker, const Trial *trial) {
    if (leave(checker, &trial->substitution))
        return true;
    checker->substitution_failure = first_error_since(&checker->context->diagnostics, trial->before.list.count);
    bool has_hard_error = checker->hard_errors.error_count > trial->before.error_count;
    withdraw_errors(checker->context, has_hard_error ? &checker->hard_errors : &trial->before);
    return false;
}
