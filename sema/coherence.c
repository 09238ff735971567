// Follows resources between their *holders*: variables, parameters, results and fields. A field is one holder in all
// objects of its struct, so copying a struct changes nothing.
#include "sema/coherence.h"

#include "sema/builtins/builtins.h"

static bool is_coherent(const Variable *variable) {
    return (variable->modifiers & MODIFIER_GLOBALLY_COHERENT) != 0;
}

static bool can_be_coherent(const Type *type) {
    return type->holds_objects && is_writable_object(without_arrays(type));
}

static void note_copy(Checker *checker, Variable *source, Variable *target) {
    void **sources = map_slot(&checker->resource_sources, checker->arena, pointer_key(target));
    if (*sources == NULL) {
        *sources = ARENA_NEW(checker->arena, VariableList);
        LIST_PUSH(checker->arena, checker->resource_targets, target);
    }
    LIST_PUSH(checker->arena, *(VariableList *)*sources, source);
}

// NULL for a choice or a list, and for an entry of a heap.
static Variable *holder_of(const Expression *value) {
    while (value->kind == EXPRESSION_INDEX || value->kind == EXPRESSION_ASSIGN)
        value = value->operands[0];
    if (value->kind == EXPRESSION_CALL)
        return &value->function->result;
    return value->kind == EXPRESSION_VARIABLE || value->kind == EXPRESSION_FIELD ? value->variable : NULL;
}

static void note_sources(Checker *checker, const Expression *value, Variable *target) {
    if (!can_be_coherent(value->type))
        return;
    Variable *source = holder_of(value);
    if (source != NULL)
        note_copy(checker, source, target);
    for (uint32_t i = value->kind == EXPRESSION_COMMA; source == NULL && i < value->operand_count; i++)
        note_sources(checker, value->operands[i], target);
}

// A template's parameter cannot say that it is coherent.
static void warn_of_loss(Checker *checker, const Expression *value, const Variable *target) {
    if (is_coherent(target) || target->dependence != 0 || target->type != value->type)
        return;
    const Variable *source = value->kind == EXPRESSION_CALL ? &value->function->result : root_variable(value);
    if (source != NULL && is_coherent(source))
        report_warning(checker->context, "conversion", value->location, "this copy of '%s' loses 'globallycoherent'",
                       describe(checker, value->type));
}

void check_coherence(Checker *checker, const Expression *value, Variable *target) {
    if (!can_be_coherent(value->type))
        return;
    warn_of_loss(checker, value, target);
    note_sources(checker, value, target);
    Variable *argument = (target->modifiers & MODIFIER_OUT) && value->is_writable ? holder_of(value) : NULL;
    if (argument != NULL)
        note_copy(checker, target, argument);
}

void check_assigned_coherence(Checker *checker, const Expression *value, const Expression *target) {
    Variable *holder = can_be_coherent(value->type) ? holder_of(target) : NULL;
    if (holder == NULL)
        return;
    if (target->kind == EXPRESSION_VARIABLE)
        warn_of_loss(checker, value, holder);
    note_sources(checker, value, holder);
}

// The innermost one, or NULL if the type is no struct nor an array of them.
static Variable *field_with_leaf(const Type *type, uint32_t leaf) {
    Variable *const *field = NULL;
    for (; (type = without_arrays(type))->kind == TYPE_STRUCT; type = (*field)->type) {
        leaf %= type->leaf_count;
        for (field = type->record->fields.items; leaf >= (*field)->type->leaf_count; field++)
            leaf -= (*field)->type->leaf_count;
    }
    return field != NULL ? *field : NULL;
}

void note_constructed_resources(Checker *checker, const Expression *construction) {
    uint32_t leaf = 0;
    for (uint32_t i = 0; construction->type->holds_objects && i < construction->operand_count; i++) {
        const Expression *operand = construction->operands[i];
        bool gives_resource = can_be_coherent(operand->type) && operand->type->leaf_count > 0;
        Variable *field = gives_resource ? field_with_leaf(construction->type, leaf) : NULL;
        if (field != NULL)
            note_sources(checker, operand, field);
        leaf += operand->type->leaf_count;
    }
}

void note_same_resource(Checker *checker, Variable *declared, Variable *defined) {
    if (!can_be_coherent(declared->type))
        return;
    note_copy(checker, declared, defined);
    note_copy(checker, defined, declared);
}

void spread_coherence(Checker *checker) {
    VariableList *pending = &checker->resource_targets;
    while (pending->count > 0) {
        const Variable *target = pending->items[--pending->count];
        const VariableList *sources = map_find(&checker->resource_sources, pointer_key(target));
        if (!is_coherent(target) || sources == NULL)
            continue;
        FOR_EACH(source, *sources) {
            if (!is_coherent(*source))
                LIST_PUSH(checker->arena, *pending, *source);
            (*source)->modifiers |= MODIFIER_GLOBALLY_COHERENT;
        }
    }
}
