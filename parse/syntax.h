// The syntax tree: what was written, with no name resolved. It never changes once parsed, so that a template is
// instantiated by checking its tree again.
#pragma once

#include <stdbool.h>

#include "base/list.h"
#include "base/names.h"
#include "base/source.h"

typedef struct SyntaxType SyntaxType;
typedef struct SyntaxExpression SyntaxExpression;
typedef struct SyntaxStatement SyntaxStatement;
typedef struct SyntaxDeclaration SyntaxDeclaration;

typedef LIST(const SyntaxExpression *) SyntaxExpressionList;
typedef LIST(const SyntaxStatement *) SyntaxStatementList;
typedef LIST(const SyntaxDeclaration *) SyntaxDeclarationList;

// ---- Vocabulary that the typed tree shares

// The integers and then the floats are listed from the weakest up, which is how two operands find their common kind.
typedef enum ScalarKind {
    SCALAR_BOOL,
    SCALAR_LITERAL_INT, // a literal without a suffix, until context gives it a type
    SCALAR_MIN12_INT,
    SCALAR_MIN16_INT,
    SCALAR_MIN16_UINT,
    // Under -enable-16bit-types sema puts the NARROW kinds in place of the minimum-precision ones. They are 16 bits
    // wide, yet overloads can still tell them apart.
    SCALAR_NARROW_MIN12_INT,
    SCALAR_NARROW_MIN16_INT,
    SCALAR_NARROW_MIN16_UINT,
    SCALAR_INT16,
    SCALAR_UINT16,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_INT64,
    SCALAR_UINT64,
    SCALAR_LITERAL_FLOAT,
    SCALAR_MIN10_FLOAT,
    SCALAR_MIN16_FLOAT,
    SCALAR_NARROW_MIN10_FLOAT,
    SCALAR_NARROW_MIN16_FLOAT,
    SCALAR_HALF, // 32 bits wide, but a type of its own; sema makes it SCALAR_FLOAT16 under -enable-16bit-types
    SCALAR_FLOAT16,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_PACKED_INT8, // int8_t4_packed
    SCALAR_PACKED_UINT8,
    SCALAR_KIND_COUNT,
} ScalarKind;

static inline bool is_packed_scalar(ScalarKind scalar) {
    return scalar == SCALAR_PACKED_INT8 || scalar == SCALAR_PACKED_UINT8;
}

typedef enum ObjectKind {
#define OBJECT(enumerator, spelling) OBJECT_##enumerator,
#include "parse/objects.def"
#undef OBJECT
    OBJECT_KIND_COUNT,
} ObjectKind;

typedef uint32_t Modifiers;

enum {
    MODIFIER_STATIC = 1 << 0,
    MODIFIER_CONST = 1 << 1, // also constexpr
    MODIFIER_EXTERN = 1 << 2,
    MODIFIER_UNIFORM = 1 << 3,
    MODIFIER_GROUPSHARED = 1 << 4,
    MODIFIER_VOLATILE = 1 << 5,
    MODIFIER_INLINE = 1 << 6,
    MODIFIER_EXPORT = 1 << 7,
    MODIFIER_PRECISE = 1 << 8,
    MODIFIER_IN = 1 << 9, // inout sets both
    MODIFIER_OUT = 1 << 10,
    MODIFIER_ROW_MAJOR = 1 << 11,
    MODIFIER_COLUMN_MAJOR = 1 << 12,
    MODIFIER_SNORM = 1 << 13,
    MODIFIER_UNORM = 1 << 14,
    MODIFIER_LINEAR = 1 << 15,
    MODIFIER_CENTROID = 1 << 16,
    MODIFIER_NO_INTERPOLATION = 1 << 17,
    MODIFIER_NO_PERSPECTIVE = 1 << 18,
    MODIFIER_SAMPLE = 1 << 19,
    MODIFIER_GLOBALLY_COHERENT = 1 << 20,
    MODIFIER_POINT = 1 << 21,
    MODIFIER_LINE = 1 << 22,
    MODIFIER_TRIANGLE = 1 << 23,
    MODIFIER_LINE_ADJACENCY = 1 << 24,
    MODIFIER_TRIANGLE_ADJACENCY = 1 << 25,
    MODIFIER_VERTICES = 1 << 26,
    MODIFIER_PRIMITIVES = 1 << 27,
    MODIFIER_INDICES = 1 << 28,
    MODIFIER_PAYLOAD = 1 << 29,
    MODIFIER_UNSIGNED = 1 << 30,
};

typedef enum Operator {
    OPERATOR_NONE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_LESS,
    OPERATOR_GREATER,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LOGICAL_AND,
    OPERATOR_LOGICAL_OR,
    OPERATOR_COMMA,
    OPERATOR_PLUS,
    OPERATOR_NEGATE,
    OPERATOR_LOGICAL_NOT,
    OPERATOR_BIT_NOT,
    OPERATOR_PRE_INCREMENT,
    OPERATOR_PRE_DECREMENT,
    OPERATOR_POST_INCREMENT,
    OPERATOR_POST_DECREMENT,
    OPERATOR_COUNT,
} Operator;

// Each is a run of the list above.
typedef enum OperatorClass {
    OPERATORS_ARITHMETIC,
    OPERATORS_SHIFT,
    OPERATORS_BITWISE,
    OPERATORS_COMPARISON,
    OPERATORS_LOGICAL,
    OPERATORS_OTHER,
    OPERATORS_PREFIX_STEP,
    OPERATORS_POSTFIX_STEP,
} OperatorClass;

static inline OperatorClass operator_class(Operator operation) {
    return operation <= OPERATOR_REMAINDER       ? OPERATORS_ARITHMETIC
           : operation <= OPERATOR_SHIFT_RIGHT   ? OPERATORS_SHIFT
           : operation <= OPERATOR_BIT_XOR       ? OPERATORS_BITWISE
           : operation <= OPERATOR_NOT_EQUAL     ? OPERATORS_COMPARISON
           : operation <= OPERATOR_LOGICAL_OR    ? OPERATORS_LOGICAL
           : operation <= OPERATOR_BIT_NOT       ? OPERATORS_OTHER
           : operation <= OPERATOR_PRE_DECREMENT ? OPERATORS_PREFIX_STEP
                                                 : OPERATORS_POSTFIX_STEP;
}

const char *operator_spelling(Operator operation);
const char *object_spelling(ObjectKind object);

// `: register(t3, space1)`. The class is in lower case, or zero when only a space is given.
typedef struct Register {
    SourceLocation location;
    char register_class;
    bool has_space;
    uint32_t number, space;
    const Name *profile; // register(ps, t3)
} Register;

// What may follow a declarator's colon. Payload access qualifiers and effect annotations are skipped.
typedef struct Annotations {
    const Name *semantic; // as written, index included
    SourceLocation semantic_location;
    LIST(Register) registers;
    bool has_pack_offset;
    uint32_t pack_offset; // in bytes
} Annotations;

// ---- Names and types

// Exactly one is set. A name that the parser cannot classify arrives as an expression.
typedef struct SyntaxTemplateArgument {
    const SyntaxType *type;
    const SyntaxExpression *value;
} SyntaxTemplateArgument;

typedef LIST(SyntaxTemplateArgument) SyntaxTemplateArguments;

// `A<int>::B::c` is `c`, whose qualifier is `B`, whose qualifier is `A<int>`.
typedef struct SyntaxName {
    const Name *name; // an operator's is "operator+", "operator[]" or "operator()"
    SourceLocation location;
    bool is_global;     // a `::` stands before this, the first part
    bool has_arguments; // even an empty `<>`
    SyntaxTemplateArguments arguments;
    const struct SyntaxName *qualifier;
} SyntaxName;

typedef LIST(const SyntaxName *) SyntaxNameList;

typedef enum SyntaxTypeKind {
    SYNTAX_TYPE_VOID,
    SYNTAX_TYPE_AUTO,
    SYNTAX_TYPE_STRING,
    SYNTAX_TYPE_NUMERIC,    // float, float3, float3x4: `scalar`, `rows`, `columns`
    SYNTAX_TYPE_VECTOR,     // vector, vector<T, N>: `arguments`
    SYNTAX_TYPE_MATRIX,     // matrix, matrix<T, R, C>: `arguments`
    SYNTAX_TYPE_OBJECT,     // `object`, `arguments`
    SYNTAX_TYPE_NAMED,      // `name`; also after `struct`, `class`, `enum` or `typename`
    SYNTAX_TYPE_DEFINITION, // a struct or enum defined on the spot: `definition`
    SYNTAX_TYPE_DECLTYPE,   // `expression`
} SyntaxTypeKind;

struct SyntaxType {
    SyntaxTypeKind kind;
    SourceLocation location;
    Modifiers modifiers;    // all that were written around the type, storage classes too
    Modifiers pragma_order; // MODIFIER_ROW_MAJOR or MODIFIER_COLUMN_MAJOR under a `#pragma pack_matrix`
    ScalarKind scalar;
    uint8_t rows, columns; // 0 and 0 for a scalar, 0 and N for a vector
    bool follows_struct;   // or `class`: a name that is not declared yet is declared by that
    bool is_parenthesized; // decltype((x))
    ObjectKind object;
    SyntaxTemplateArguments arguments;
    const SyntaxName *name;
    const SyntaxDeclaration *definition;
    const SyntaxExpression *expression;
    SyntaxExpressionList dimensions; // of a type without a declarator, as in `(float[2][3])x`; NULL for `[]`
};

// `[unroll(4)]` or `[[vk::binding(1, 2)]]`. `layout(set = 1)` arrives as "layout::set", `layout(binding = 1)` as
// "vk::binding".
typedef struct SyntaxAttribute {
    const Name *name; // in lower case, scope included: "vk::binding"
    SourceLocation location;
    SyntaxExpressionList arguments;
} SyntaxAttribute;

typedef LIST(SyntaxAttribute) SyntaxAttributes;

// ---- Expressions

typedef enum SyntaxExpressionKind {
    SYNTAX_ERROR,       // already reported
    SYNTAX_LITERAL,     // `literal`: numbers, characters (as SCALAR_UINT), true and false
    SYNTAX_STRING,      // `string`: adjacent literals joined, escapes resolved
    SYNTAX_NAME,        // `name`
    SYNTAX_THIS,        //
    SYNTAX_UNARY,       // `operation`, `left`
    SYNTAX_BINARY,      // `left`, `operation`, `right`
    SYNTAX_ASSIGN,      // likewise; `operation` is OPERATOR_NONE for a plain `=`
    SYNTAX_CONDITIONAL, // `condition` ? `left` : `right`
    SYNTAX_MEMBER,      // `left`.`name`
    SYNTAX_INDEX,       // `left`[`right`]
    SYNTAX_CALL,        // `left`(`arguments`); `left` may turn out to name a type
    SYNTAX_CONSTRUCT,   // `type`(`arguments`)
    SYNTAX_CAST,        // (`type`)`left`, and static_cast
    SYNTAX_SIZEOF,      // of `type`, or else of `left`
    SYNTAX_LIST,        // {`arguments`}
} SyntaxExpressionKind;

struct SyntaxExpression {
    SyntaxExpressionKind kind : 8;
    Operator operation : 7;
    bool is_parenthesized : 1; // kept for a name only
    uint16_t height;           // of the tree below; the parser holds it to LIMIT_EXPRESSION_DEPTH
    SourceLocation location;   // of the operator, or of the first token where there is none
    const SyntaxExpression *left;
    union {
        const SyntaxExpression *right;
        const SyntaxName *name;
        const SyntaxType *type;
        const char *string;
    };
    union {
        const SyntaxExpression *condition;
        SyntaxExpressionList arguments;
        struct {
            ScalarKind scalar; // by the suffix; a literal kind if there is none
            union {
                uint64_t integer;
                double real;
            };
        } literal;
    };
};

// ---- Statements

typedef enum SyntaxStatementKind {
    SYNTAX_EMPTY,
    SYNTAX_BLOCK,       // `statements`
    SYNTAX_EXPRESSION,  // `expression`
    SYNTAX_DECLARATION, // `declaration`
    SYNTAX_IF,          // `expression` or `declaration`, `body`, `otherwise`
    SYNTAX_FOR,         // `initializer`, `expression` or `declaration`, `step`, `body`; all but the body may be NULL
    SYNTAX_WHILE,       // `expression` or `declaration`, `body`
    SYNTAX_DO,          // `body`, `expression`
    SYNTAX_SWITCH,      // `expression` or `declaration`, `body`
    SYNTAX_CASE,        // a label alone, as a statement of its own: `expression`, NULL for `default`
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_DISCARD,
    SYNTAX_RETURN, // `expression` or NULL
} SyntaxStatementKind;

struct SyntaxStatement {
    SyntaxStatementKind kind;
    SourceLocation location;
    SyntaxAttributes attributes;
    const SyntaxExpression *expression;
    const SyntaxDeclaration *declaration;
    const SyntaxStatement *body;
    union {
        const SyntaxStatement *otherwise;
        struct {
            const SyntaxStatement *initializer;
            const SyntaxExpression *step;
        };
        struct {
            SyntaxStatementList statements;
            SourceLocation end; // the closing brace
        };
    };
};

// ---- Declarations

typedef struct SyntaxDeclarator {
    const SyntaxName *name; // NULL for an unnamed parameter or bit-field
    SourceLocation location;
    SyntaxExpressionList dimensions; // NULL for `[]`
    const Annotations *annotations;  // or NULL
    const SyntaxExpression *bit_width;
    const SyntaxExpression *initializer; // also a default argument or an enumerator's value; state blocks are skipped
} SyntaxDeclarator;

typedef struct SyntaxTemplateParameter {
    const Name *name; // or NULL
    SourceLocation location;
    bool is_template;
    const SyntaxType *value_type;            // NULL for a type parameter
    SyntaxTemplateArgument default_argument; // both NULL if there is none
} SyntaxTemplateParameter;

// `template <...>`; no parameters mark an explicit specialization.
typedef struct SyntaxTemplateHead {
    LIST(SyntaxTemplateParameter) parameters;
    const struct SyntaxTemplateHead *outer; // the class's head, on a member template defined outside its class
} SyntaxTemplateHead;

typedef enum SyntaxDeclarationKind {
    SYNTAX_VARIABLES,       // `type`, `declarators`: variables, fields or one parameter; none after `struct S {};`
    SYNTAX_TYPEDEF,         // `type`, `declarators`; also `using A = B`
    SYNTAX_FUNCTION,        // `type`, one declarator, `members` (the parameters), `body` or NULL
    SYNTAX_RECORD,          // `name` or NULL, `bases`, `members`, `is_definition`
    SYNTAX_ENUM,            // `name` or NULL, `type` (underlying) or NULL, `declarators`, `is_scoped`
    SYNTAX_BUFFER,          // cbuffer or tbuffer: one declarator, `members`, `is_texture_buffer`
    SYNTAX_NAMESPACE,       // `name` or NULL, `members`
    SYNTAX_USING_NAMESPACE, // `name`
    SYNTAX_USING,           // `name`
    SYNTAX_STATIC_ASSERT,   // `condition`, `message` or NULL
} SyntaxDeclarationKind;

static inline bool takes_attributes(SyntaxDeclarationKind kind) {
    return kind <= SYNTAX_BUFFER;
}

// A struct or enum, even a forward declaration, always arrives as the `definition` of the type of a SYNTAX_VARIABLES
// or SYNTAX_TYPEDEF; that outer declaration holds the template head.
struct SyntaxDeclaration {
    SyntaxDeclarationKind kind;
    SourceLocation location;
    bool is_definition, is_scoped, is_texture_buffer;
    bool is_const_method;
    bool is_conversion; // `operator T()`: `type` is T, and the name is "operator"
    // It stands in a namespace, and neither it nor anything that it names involves a template, a prototype or a forward
    // declaration. So if its bodies are valid, nothing after it can change what they mean or do.
    bool is_self_contained;
    SyntaxAttributes attributes;
    const SyntaxTemplateHead *template_head; // or NULL
    const SyntaxType *type;
    const SyntaxName *name;
    LIST(SyntaxDeclarator) declarators;
    LIST(const SyntaxType *) bases;
    SyntaxDeclarationList members;
    const SyntaxStatement *body;
    const SyntaxExpression *condition;
    const char *message;
};

typedef struct SyntaxUnit {
    Arena *arena; // that holds the tree
    SyntaxDeclarationList declarations;
    SyntaxNameList undeclared_names; // that templates use, and that nothing in the source declares
    SourceLocation start;            // of the main file, for errors that concern all of it
    const char *declared_stage;      // the word in #pragma shader_stage, or NULL
    SourceLocation stage_pragma;
} SyntaxUnit;
