// Matches patterns against arguments and against each other.
#include "base/limits.h"
#include "sema/constants.h"
#include "sema/templates/patterns.h"

static void set_value(Deduction *deduction, uint32_t index, Pattern value) {
    assert(index < deduction->generic->head->parameters.count);
    deduction->values[index] = value;
    deduction->is_known[index] = true;
    deduction->known |= parameter_bit(index);
}

Deduction begin_deduction(Checker *checker, const Generic *generic, const TemplateArguments *given) {
    uint32_t count = generic->head->parameters.count;
    take_steps(checker, STEPS_OF_DEDUCTION * (1 + (uint64_t)count));
    Deduction deduction = {.checker = checker,
                           .generic = generic,
                           .values = ARENA_ARRAY(checker->arena, Pattern, count),
                           .is_known = ARENA_ARRAY(checker->arena, bool, count)};
    for (uint32_t i = 0; given != NULL && i < given->count && i < count; i++)
        set_value(&deduction, deduction.explicit_count++, fixed_pattern(given->items[i]));
    return deduction;
}

// ---- A fixed type has the parts of the pattern that would spell it

typedef struct Shape {
    PatternKind kind;
    uint32_t index, part_count;
} Shape;

static Shape shape_of(const Pattern *pattern) {
    const Type *type = pattern->argument.type;
    if (pattern->kind != PATTERN_FIXED || type == NULL)
        return (Shape){pattern->kind, pattern->index, pattern->parts.count};
    switch (type->kind) {
    case TYPE_VECTOR: return (Shape){.kind = PATTERN_VECTOR, .part_count = 2};
    case TYPE_MATRIX: return (Shape){.kind = PATTERN_MATRIX, .part_count = 3};
    case TYPE_ARRAY: return (Shape){.kind = PATTERN_ARRAY, .part_count = 2};
    case TYPE_OBJECT:
        return (Shape){PATTERN_OBJECT, type->object,
                       type->arguments != NULL ? type->arguments->count : 1 + (type->element != NULL)};
    case TYPE_STRUCT:
        if (type->record->origin != NULL)
            return (Shape){.kind = PATTERN_INSTANCE, .part_count = 1 + type->record->arguments.count};
        // fall through
    default: return (Shape){.kind = PATTERN_FIXED};
    }
}

static TemplateArgument part_of_type(const Type *type, uint32_t index) {
    if (type->kind == TYPE_STRUCT)
        return index == 0 ? (TemplateArgument){.type = &type->record->origin->as_argument}
                          : type->record->arguments.items[index - 1];
    if (is_numeric(type)) {
        bool is_rows = type->kind == TYPE_MATRIX && index == 1;
        return index == 0 ? (TemplateArgument){.type = scalar_type(type->scalar)}
                          : (TemplateArgument){.value = is_rows ? type->rows : type->columns, .scalar = SCALAR_INT};
    }
    if (type->kind == TYPE_OBJECT && type->arguments != NULL)
        return type->arguments->items[index];
    // No value is the length of such an array, so a type stands there, which no parameter for a length takes.
    if (index == 1 && type->kind == TYPE_ARRAY && type->specialized != NULL)
        return (TemplateArgument){.type = type};
    return index == 0 && type->element != NULL ? (TemplateArgument){.type = type->element}
                                               : (TemplateArgument){.value = type->length, .scalar = SCALAR_UINT};
}

static Pattern part_of(const Pattern *pattern, Shape shape, uint32_t index) {
    Pattern part = pattern->kind == PATTERN_FIXED ? fixed_pattern(part_of_type(pattern->argument.type, index))
                                                  : pattern->parts.items[index];
    if (shape.kind == PATTERN_ARRAY && index == 0)
        part.argument.qualifiers |= pattern->argument.qualifiers;
    return part;
}

// ---- Comparing

// With a deduction, the left side's parameters take values. Without, they are equal only to themselves.
typedef struct Comparison {
    Checker *checker;
    Deduction *deduction;
    Strictness strictness;
} Comparison;

static bool same_argument(const TemplateArgument *left, const TemplateArgument *right) {
    if (left->type != NULL || right->type != NULL)
        return left->type == right->type && left->qualifiers == right->qualifiers;
    // A written value has yet to be converted to its parameter's type.
    return convert_scalar((Scalar){.integer = left->value}, SCALAR_INT64, right->scalar).integer == right->value;
}

static bool deduce_parameter(Deduction *deduction, const Pattern *parameter, Pattern value) {
    Modifiers wanted = parameter->argument.qualifiers, present = value.argument.qualifiers;
    if (parameter->index < deduction->explicit_count)
        return true;
    // A reference to something const is not const itself.
    if (wanted & ~(present & MODIFIER_REFERENCE ? MODIFIER_REFERENCE : present))
        return false;
    value.argument.qualifiers &= ~wanted;
    if (deduction->is_known[parameter->index]) {
        const Pattern *known = &deduction->values[parameter->index];
        return same_pattern(deduction->checker, known, &value, OPAQUE_BY_SPELLING) &&
               known->argument.value == value.argument.value;
    }
    set_value(deduction, parameter->index, value);
    return true;
}

static bool compare_opaque(const Comparison *comparison, const Pattern *left, const Pattern *right) {
    Deduction *deduction = comparison->deduction;
    if (deduction == NULL && left->kind != right->kind)
        return comparison->strictness != OPAQUE_BY_SPELLING;
    if (deduction == NULL)
        return comparison->strictness == OPAQUE_ALIKE || left->spelling == right->spelling;
    deduction->has_paired_opaque_parts |= left->kind == right->kind;
    if (left->kind == PATTERN_OPAQUE && right->kind != PATTERN_OPAQUE) {
        deduction->evaluated |= left->parameters;
        deduction->has_evaluated_to_parameter |= right->kind == PATTERN_PARAMETER;
    }
    return left->kind == PATTERN_OPAQUE;
}

static bool compare(const Comparison *comparison, const Pattern *left, const Pattern *right) {
    take_steps(comparison->checker, STEPS_OF_CANDIDATE);
    // Aliases can make a pattern exponentially large. The limit is reported when the next thing is made.
    if (comparison->checker->program->checking_steps > LIMIT_CHECKING_STEPS)
        return false;
    if (left->kind == PATTERN_PARAMETER && comparison->deduction != NULL)
        return deduce_parameter(comparison->deduction, left, *right);
    if (left->kind == PATTERN_OPAQUE || right->kind == PATTERN_OPAQUE)
        return compare_opaque(comparison, left, right);
    if (left->kind == PATTERN_FIXED && right->kind == PATTERN_FIXED)
        return same_argument(&left->argument, &right->argument);
    Shape shape = shape_of(left), other = shape_of(right);
    Modifiers compared = shape.kind == PATTERN_ARRAY ? MODIFIER_REFERENCE : QUALIFIERS;
    if (shape.kind != other.kind || shape.index != other.index ||
        ((left->argument.qualifiers ^ right->argument.qualifiers) & compared))
        return false;
    // An object may be written without its last arguments.
    bool may_be_shorter = shape.kind == PATTERN_OBJECT &&
                          (comparison->deduction != NULL || comparison->strictness == OPAQUE_PAIRS_BY_SPELLING);
    if (shape.part_count > other.part_count || (shape.part_count < other.part_count && !may_be_shorter))
        return false;
    for (uint32_t i = 0; i < shape.part_count; i++) {
        Pattern left_part = part_of(left, shape, i), right_part = part_of(right, other, i);
        if (!compare(comparison, &left_part, &right_part))
            return false;
    }
    return true;
}

bool same_pattern(Checker *checker, const Pattern *left, const Pattern *right, Strictness strictness) {
    return compare(&(Comparison){.checker = checker, .strictness = strictness}, left, right);
}

bool deduce(Deduction *deduction, const Pattern *pattern, const Pattern *argument) {
    return compare(&(Comparison){.checker = deduction->checker, .deduction = deduction}, pattern, argument);
}

bool deduce_from_arguments(Deduction *deduction, const Pattern *list, const TemplateArguments *arguments) {
    assert(list->parts.count == arguments->count);
    for (uint32_t i = 0; i < list->parts.count; i++) {
        if (!deduce(deduction, &list->parts.items[i], &(Pattern){.argument = arguments->items[i]}))
            return false;
    }
    return true;
}

// Whether the general one's opaque parts, such as a condition, become the special one's when the values are put in.
static bool has_same_opaque_parts(Checker *checker, const Template *template, const Generic *general,
                                  const Generic *special) {
    const Pattern *wanted = substituted_arguments(checker, template, special, NULL, READ_LOOSELY);
    const Pattern *open = substituted_arguments(checker, template, general, NULL, READ_LOOSELY);
    Deduction deduction = begin_deduction(checker, general, NULL);
    return deduce(&deduction, open, wanted) &&
           same_pattern(checker, substituted_arguments(checker, template, general, deduction.values, READ_LOOSELY),
                        wanted, OPAQUE_PAIRS_BY_SPELLING);
}

// Both have matched one list of arguments, so an opaque part whose parameters are all fixed comes to that argument.
bool covers_specialization(Checker *checker, const Template *template, const Definition *general,
                           const Definition *special) {
    Deduction deduction = begin_deduction(checker, &general->generic, NULL);
    if (!deduce(&deduction, general->pattern, special->pattern) || deduction.has_evaluated_to_parameter)
        return false;
    for (uint32_t i = 0; i < general->generic.head->parameters.count; i++) {
        if ((deduction.evaluated & parameter_bit(i)) && deduction.values[i].parameters != 0)
            return false;
    }
    return !deduction.has_paired_opaque_parts ||
           has_same_opaque_parts(checker, template, &general->generic, &special->generic);
}
