// Which modifiers a declaration may have.
#include "sema/builtins/builtins.h"
#include "sema/declarations/declarations.h"

typedef struct Contradiction {
    Modifiers both;
    const char *message;
} Contradiction;

static const Contradiction contradictions[] = {
    {MODIFIER_STATIC | MODIFIER_EXTERN, "a variable cannot be both 'static' and 'extern'"},
    {MODIFIER_STATIC | MODIFIER_UNIFORM, "a variable cannot be both 'static' and 'uniform'"},
    {MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR, "a matrix cannot be both 'row_major' and 'column_major'"},
    {MODIFIER_SNORM | MODIFIER_UNORM, "a type cannot be both 'snorm' and 'unorm'"},
    {MODIFIER_NO_INTERPOLATION | MODIFIER_LINEAR, "'nointerpolation' contradicts 'linear'"},
};

static const char *fault_of_storage(const Checker *checker, const Variable *variable) {
    Modifiers modifiers = variable->modifiers;
    if (variable->storage == STORAGE_PARAMETER) {
        if ((modifiers & MODIFIER_OUT) && variable->default_argument != NULL)
            return "an 'out' parameter cannot have a default argument";
        return modifiers & (MODIFIER_STATIC | MODIFIER_EXTERN) ? "a parameter cannot be 'static' or 'extern'" : NULL;
    }
    if ((modifiers & (MODIFIER_GROUPSHARED | MODIFIER_EXTERN)) && checker->scope->kind == SCOPE_BLOCK)
        return "'groupshared' and 'extern' are allowed only on globals";
    if ((modifiers & (MODIFIER_IN | MODIFIER_OUT)) && variable->storage != STORAGE_FIELD)
        return "'in' and 'out' are allowed only on parameters";
    return NULL;
}

static const char *fault_of_type(const Variable *variable) {
    const Type *type = without_arrays(variable->type);
    Modifiers modifiers = variable->modifiers;
    if ((modifiers & (MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR)) && is_numeric(type) && type->kind != TYPE_MATRIX)
        return "'row_major' and 'column_major' apply only to matrices";
    if ((modifiers & (MODIFIER_SNORM | MODIFIER_UNORM)) && is_numeric(type) && !is_float_scalar(type->scalar))
        return "'snorm' and 'unorm' apply only to floats";
    if ((modifiers & MODIFIER_GLOBALLY_COHERENT) && type->kind != TYPE_ERROR && !is_writable_object(type))
        return "'globallycoherent' applies only to resources that can be written";
    return NULL;
}

void check_modifiers(Checker *checker, const Variable *variable) {
    if (variable->modifiers == 0 || checker->language.dialect.loose_declarations)
        return;
    const char *fault = fault_of_storage(checker, variable);
    // A template's instance may put a modifier on a type that it does not suit.
    if (fault == NULL && checker->template_depth == 0)
        fault = fault_of_type(variable);
    for (size_t i = 0; fault == NULL && i < COUNT_OF(contradictions); i++) {
        if ((variable->modifiers & contradictions[i].both) == contradictions[i].both)
            fault = contradictions[i].message;
    }
    if (fault != NULL)
        report_error(checker->context, variable->location, "%s", fault);
}
