// Where each attribute may stand and what it takes.
#include "sema/declarations/attributes.h"

#include "base/text.h"
#include "sema/constants.h"
#include "sema/expressions/expressions.h"

enum {
    ON_STAGE_VARIABLE = ON_FUNCTION | ON_PARAMETER | ON_FIELD,
    ON_VARIABLE = ON_PARAMETER | ON_FIELD | ON_GLOBAL | ON_LOCAL,
    ON_DECLARATION = ON_VARIABLE | ON_FUNCTION | ON_BUFFER | ON_TYPE,
    ON_STATEMENT = ON_LOOP | ON_IF | ON_SWITCH | ON_OTHER,
};

typedef enum Trait {
    MUST_FIT = 1 << 0,   // out of place it is an error, where others get a warning
    IS_DROPPED = 1 << 1, // by DXC too
    OF_ENTRY_POINT = 1 << 2,
    IS_INLINE_SPIRV = 1 << 3,
    NEEDS_STATIC = 1 << 4,
    IS_IDLE_ON_STATEMENTS = 1 << 5, // where DXC takes it without effect or warning
} Trait;

typedef struct AttributeInfo {
    const char *name;
    uint16_t subjects;
    const char *arguments;
    uint8_t traits;
} AttributeInfo;

static const AttributeInfo attribute_infos[] = {
#define ATTRIBUTE(...) {__VA_ARGS__},
#include "sema/declarations/attributes.def"
#undef ATTRIBUTE
};

// In the order of Subject's bits.
static const char *const subject_names[] = {
    "functions", "parameters", "fields", "globals", "locals", "cbuffers", "types", "loops", "'if'", "'switch'",
};

// NULL if the name is unknown.
static const AttributeInfo *info_of(Checker *checker, const Name *name) {
    void **slot = map_slot(&checker->attributes, checker->arena, pointer_key(name));
    for (size_t i = 0; *slot == NULL && i < COUNT_OF(attribute_infos); i++) {
        const char *known = attribute_infos[i].name;
        size_t length = known[0] == name->text[0] ? strcspn(known, "*") : 0;
        if (length > 0 && strncmp(known, name->text, length + (known[length] != '*')) == 0)
            *slot = (void *)&attribute_infos[i];
    }
    return *slot;
}

static void report_unknown(Checker *checker, const SyntaxAttribute *attribute) {
    const char *name = attribute->name->text;
    if (strncmp(name, "layout::", strlen("layout::")) == 0) {
        report_warning(checker->context, "ignored-attributes", attribute->location,
                       "the layout qualifier '%s' is not supported, and is ignored", name + strlen("layout::"));
        return;
    }
    // DXC takes many of these without a word.
    if (strncmp(name, "gnu::", strlen("gnu::")) == 0 || strncmp(name, "clang::", strlen("clang::")) == 0) {
        report_warning(checker->context, "dropped-attributes", attribute->location, "'%s' has no effect on SPIR-V",
                       name);
        return;
    }
    Suggestion suggestion = {.wanted = name};
    const char *scoped = arena_format(checker->arena, "vk::%s", name), *exact = NULL;
    for (size_t i = 0; i < COUNT_OF(attribute_infos); i++) {
        suggestion_consider(&suggestion, attribute_infos[i].name);
        exact = strcmp(attribute_infos[i].name, scoped) == 0 ? scoped : exact;
    }
    suggestion.best = exact != NULL ? exact : suggestion.best;
    report_warning(checker->context, "unknown-attributes", attribute->location, "unknown attribute '%s' is ignored%s",
                   name, suggestion_text(checker, &suggestion));
}

// glslang has places of its own, such as `uniform` parameters for bindings, and refuses none.
static bool is_lenient(const Checker *checker) {
    return checker->language.dialect.loose_declarations;
}

static bool fits(const Checker *checker, const AttributeInfo *info, Subject subject) {
    bool may_be_global = subject == ON_PARAMETER && checker->language.dialect.uniform_parameters;
    return info->subjects & (subject | (may_be_global ? ON_GLOBAL : 0));
}

static void report_misplaced(Checker *checker, const SyntaxAttribute *attribute, const AttributeInfo *info,
                             Subject subject) {
    Text places = {.arena = checker->arena};
    uint32_t left = info->subjects;
    for (size_t i = 0; i < COUNT_OF(subject_names); i++) {
        if (left & 1u << i) {
            left &= ~(1u << i);
            text_format(&places, "%s%s", places.length == 0 ? "" : left != 0 ? ", " : " and ", subject_names[i]);
        }
    }
    if ((info->traits & MUST_FIT) && !(subject & ON_STATEMENT) && !is_lenient(checker))
        report_error(checker->context, attribute->location, "'%s' applies only to %s", attribute->name->text,
                     text_string(&places));
    else
        report_warning(checker->context, subject & ON_STATEMENT ? "attribute-statement" : "ignored-attributes",
                       attribute->location, "'%s' is ignored here: it applies only to %s", attribute->name->text,
                       text_string(&places));
}

static void review_argument_count(Checker *checker, const SyntaxAttribute *attribute, const AttributeInfo *info) {
    uint32_t least = (uint32_t)strspn(info->arguments, "ISV"), most = (uint32_t)strcspn(info->arguments, "*");
    uint32_t count = attribute->arguments.count;
    if (count >= least && (count <= most || info->arguments[most] == '*'))
        return;
    uint32_t bound = count < least ? least : most;
    report_error(checker->context, attribute->location, "'%s' attribute %s %u argument%s", attribute->name->text,
                 count < least ? "needs at least" : "takes at most", bound, bound == 1 ? "" : "s");
}

static void review_attribute(Checker *checker, const SyntaxAttribute *attribute, Subject subject) {
    const AttributeInfo *info = info_of(checker, attribute->name);
    if (info == NULL) {
        report_unknown(checker, attribute);
        return;
    }
    bool is_idle = (info->traits & IS_IDLE_ON_STATEMENTS) && (subject & ON_STATEMENT);
    if (!fits(checker, info, subject) && !is_idle)
        report_misplaced(checker, attribute, info, subject);
    else if ((info->traits & IS_DROPPED) || is_idle)
        report_warning(checker->context, "dropped-attributes", attribute->location, "'%s' has no effect on SPIR-V",
                       attribute->name->text);
    else if (!is_lenient(checker) && !(subject & ON_STATEMENT))
        review_argument_count(checker, attribute, info);
}

void review_attributes(Checker *checker, const SyntaxAttributes *syntax, Subject subject) {
    if (syntax->count == 0 || is_in_trial(checker))
        return;
    if (checker->scope->is_instance || checker->postpones_bodies) {
        void **is_reviewed = map_slot(&checker->attributes, checker->arena, pointer_key(syntax->items));
        if (*is_reviewed != NULL)
            return;
        *is_reviewed = checker;
    }
    FOR_EACH(attribute, *syntax)
        review_attribute(checker, attribute, subject);
}

static Expression *check_argument(Checker *checker, const SyntaxExpression *syntax) {
    Expression *argument = make_concrete(checker, check_expression(checker, syntax));
    Scalar value;
    if (argument->type->kind == TYPE_SCALAR && evaluate_leaf(argument, 0, &value))
        return constant_expression(checker, argument->type, value, argument->location);
    return argument;
}

static void check_argument_kinds(Checker *checker, const Attribute *attribute, const char *kinds) {
    for (uint32_t i = 0; i < attribute->arguments.count && *kinds != '\0'; i++, kinds += kinds[1] != '*') {
        if (to_lower_case(*kinds) == 'i')
            attribute_integer(checker->context, attribute, i);
        else if (to_lower_case(*kinds) == 's')
            attribute_string(checker->context, attribute, i);
    }
}

Attributes check_attributes(Checker *checker, const SyntaxAttributes *syntax, Subject subject) {
    Attributes attributes = {0};
    review_attributes(checker, syntax, subject);
    FOR_EACH(written, *syntax) {
        const AttributeInfo *info = info_of(checker, written->name);
        if (info == NULL || !fits(checker, info, subject))
            continue;
        Attribute attribute = {.name = written->name, .location = written->location};
        for (uint32_t i = 0; i < written->arguments.count && !(info->traits & IS_DROPPED); i++)
            LIST_PUSH(checker->arena, attribute.arguments, check_argument(checker, written->arguments.items[i]));
        if (!is_lenient(checker))
            check_argument_kinds(checker, &attribute, info->arguments);
        LIST_PUSH(checker->arena, attributes, attribute);
        if (info->traits & IS_INLINE_SPIRV)
            checker->program->inline_spirv = written->location;
    }
    return attributes;
}

void check_attributes_of_variable(Checker *checker, const Variable *variable) {
    FOR_EACH(attribute, variable->attributes) {
        if ((info_of(checker, attribute->name)->traits & NEEDS_STATIC) && !(variable->modifiers & MODIFIER_STATIC))
            report_error(checker->context, attribute->location, "a variable with %s must be static",
                         attribute->name->text);
    }
}

void check_attributes_of_definition(Checker *checker, const Function *function) {
    if (!checker->language.is_library || find_attribute(&function->attributes, "shader") != NULL)
        return;
    FOR_EACH(attribute, function->attributes) {
        if (info_of(checker, attribute->name)->traits & OF_ENTRY_POINT)
            report_warning(checker->context, "misplaced-attributes", attribute->location,
                           "'%s' is ignored: without [shader(\"...\")] a function of a library is no entry point",
                           attribute->name->text);
    }
}
