// A pattern is a type or a value in terms of a template's parameters, with its other names resolved. Matching one
// against an argument deduces the parameters, and matching it against another pattern orders the two.
#pragma once

#include "sema/templates/templates.h"

typedef enum PatternKind {
    PATTERN_FIXED,     // `argument`
    PATTERN_PARAMETER, // `index`
    PATTERN_OPAQUE,    // nothing can be deduced through it, as in `typename Trait<T>::type` or `N + 1`
    PATTERN_INSTANCE,  // the template, then its arguments
    PATTERN_VECTOR,    // the scalar, the lanes
    PATTERN_MATRIX,    // the scalar, the rows, the columns
    PATTERN_ARRAY,     // the element, whose qualifiers are the array's; the length
    PATTERN_OBJECT,    // the arguments; `index` is the ObjectKind
    PATTERN_LIST,
} PatternKind;

// A bit for each of a template's parameters. Those past the last bit share it.
typedef uint64_t ParameterSet;

typedef struct Pattern {
    PatternKind kind;
    uint32_t index;
    TemplateArgument argument; // its qualifiers hold for every kind
    ParameterSet parameters;   // that it mentions
    uint64_t spelling;         // a hash in which a parameter counts by its place, not its name
    LIST(const struct Pattern) parts;
} Pattern;

static inline ParameterSet parameter_bit(uint32_t index) {
    return (ParameterSet)1 << (index < 63 ? index : 63);
}

// How an opaque part is spelled.
typedef enum Reading {
    READ_AS_WRITTEN,
    READ_BY_MEANING, // `U` that stands for `Box<T>` is spelled as `Box<T>` is, which takes longer
    READ_LOOSELY,    // likewise, and types without parameters count alike, since one such type can be several patterns
} Reading;

// ---- patterns.c

Pattern fixed_pattern(TemplateArgument argument);
// A list of the template's arguments, as a name within `generic` writes them.
const Pattern *pattern_of_arguments(Checker *checker, const Generic *generic, const Template *template,
                                    const SyntaxName *name);
// A list of a function template's parameters, its result, and the types of its value parameters.
const Pattern *pattern_of_signature(Checker *checker, const Generic *generic, Reading reading);

// ---- spelling.c

// What the names of a template's parameters stand for while its syntax is made a pattern.
typedef struct Bindings {
    Checker *checker;
    const Generic *generic;
    const Pattern *patterns;
    uint32_t count; // a default argument sees only the parameters before it
    Reading reading;
} Bindings;

// These three are in patterns.c.
Pattern pattern_of(const Bindings *bindings, const SyntaxTemplateArgument *syntax);
// A partial specialization's arguments, in the given reading. With NULL for `values`, parameters stand for themselves.
const Pattern *substituted_arguments(Checker *checker, const Template *template, const Generic *generic,
                                     const Pattern *values, Reading reading);
// What a name without parameters means where the template stands. NULL if nothing, and that is not reported.
const Symbol *symbol_named(const Bindings *bindings, const SyntaxName *name, Wanted wanted);

// What the name's own word stands for, whatever arguments follow it. NULL if that is no parameter.
const Pattern *bound_pattern(const Bindings *bindings, const SyntaxName *name);

typedef struct Spelling {
    const Bindings *bindings;
    uint64_t hash;
    ParameterSet parameters;
    bool has_bound_name;
} Spelling;

Spelling spell(const Bindings *bindings, const SyntaxTemplateArgument *syntax);

// ---- matching.c

typedef struct Deduction {
    Checker *checker;
    const Generic *generic;
    Pattern *values;
    bool *is_known;
    uint32_t explicit_count; // these were given, and a mismatch with them is left to conversions
    ParameterSet known;
    ParameterSet evaluated; // by opaque parts that met something else than an opaque part
    bool has_evaluated_to_parameter;
    bool has_paired_opaque_parts;
} Deduction;

// `given` may be NULL.
Deduction begin_deduction(Checker *checker, const Generic *generic, const TemplateArguments *given);
// Both return false on a conflict. An opaque part matches anything: the caller substitutes, and compares afterwards.
bool deduce(Deduction *deduction, const Pattern *pattern, const Pattern *argument);
bool deduce_from_arguments(Deduction *deduction, const Pattern *list, const TemplateArguments *arguments);

typedef enum Strictness { OPAQUE_BY_SPELLING, OPAQUE_ALIKE, OPAQUE_PAIRS_BY_SPELLING } Strictness;

bool same_pattern(Checker *checker, const Pattern *left, const Pattern *right, Strictness strictness);
// Whether the general partial specialization is for all arguments that the special one is for.
bool covers_specialization(Checker *checker, const Template *template, const Definition *general,
                           const Definition *special);
