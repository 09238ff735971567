// The typed tree: every name resolved, every conversion explicit, every template instantiated.
#pragma once

#include "sema/types.h"

typedef struct Expression Expression;
typedef struct Statement Statement;
typedef struct Variable Variable;
typedef struct Function Function;
typedef struct Scope Scope;
typedef struct Builtin Builtin;

typedef LIST(Expression *) ExpressionList;
typedef LIST(Statement *) StatementList;
typedef LIST(Variable *) VariableList;
typedef LIST(Function *) FunctionList;

// ---- Attributes

// Arguments that are constant have been folded to EXPRESSION_CONSTANT.
typedef struct Attribute {
    const Name *name; // in lower case, scope included: "numthreads", "vk::binding"
    SourceLocation location;
    ExpressionList arguments;
} Attribute;

typedef LIST(Attribute) Attributes;

// NULL if absent.
const Attribute *find_attribute(const Attributes *attributes, const char *name);
// Both report an argument that is missing or of another kind, and then give 0 or "".
int64_t attribute_integer(Context *context, const Attribute *attribute, uint32_t index);
const char *attribute_string(Context *context, const Attribute *attribute, uint32_t index);

// ---- Declarations

typedef enum Storage {
    STORAGE_LOCAL,
    STORAGE_PARAMETER, // `this` too; has MODIFIER_IN, MODIFIER_OUT or both
    STORAGE_RESULT,
    STORAGE_FIELD,
    STORAGE_STATIC, // at any scope
    STORAGE_GROUPSHARED,
    STORAGE_EXTERNAL, // set by the application: a resource, a member of a cbuffer or of $Globals, and so on
    STORAGE_CBUFFER,  // the cbuffer itself; its type is a struct whose fields are its STORAGE_EXTERNAL members
    STORAGE_TBUFFER,
} Storage;

// What running some code may do beyond computing its result.
typedef enum Effect { EFFECT_READS_STATE = 1 << 0, EFFECT_WRITES_STATE = 1 << 1, EFFECT_READS_LOCALS = 1 << 2 } Effect;

// How something in a template depends on the parameters. That decides where its names are looked up.
typedef enum Dependence { DEPENDS_IN_VALUE = 1 << 0, DEPENDS_IN_TYPE = 1 << 1 } Dependence;

// Syntax that is checked only when it is needed, and the scope to check it in.
typedef struct Postponed {
    union {
        const SyntaxDeclaration *syntax;
        const SyntaxExpression *expression;
    };
    Scope *scope;
} Postponed;

// Anything declared with a type: a variable, a parameter, a field or a function's result.
struct Variable {
    const Name *name; // NULL if unnamed
    SourceLocation location;
    Storage storage;
    const Type *type;
    // Includes what a typedef, a `#pragma pack_matrix` or an object's type argument (`unorm float4`) contributes.
    Modifiers modifiers;
    Attributes attributes;
    const Annotations *annotations;    // never NULL
    Expression *initializer;           // converted to `type`; a parameter's default argument
    const Postponed *default_argument; // checked into `initializer` when a call first needs it
    const Postponed *postponed;        // a static member's definition outside its template
    const Scope *scope;                // where it was declared
    uint32_t order;                    // rises with each declaration
    uint8_t initializer_effects;
    uint8_t dependence;
    bool is_assigned;   // after its initialization
    bool is_used;       // named anywhere, even in a function that is never called
    bool needs_address; // a parameter that must stay the caller's memory, as the target of an atomic does

    Variable *block; // the cbuffer or tbuffer that this is a member of

    // A field's place. Bit-fields that share an integer share a `member`, and the first of them gives it its type.
    uint32_t member;
    uint32_t first_leaf;
    bool is_base; // the unnamed field that holds a base class
    bool is_bit_field;
    uint8_t bit_offset, bit_width;

    bool is_specialized; // a static member that has a definition for one instance of its struct
};

extern const Annotations no_annotations;

// Whether the variable stands for its initializer. An external's initializer is only a default.
static inline bool is_named_constant(const Variable *variable) {
    return (variable->modifiers & MODIFIER_CONST) && variable->initializer != NULL &&
           (variable->storage == STORAGE_STATIC || variable->storage == STORAGE_LOCAL);
}

// Whether inline SPIR-V's attributes put the variable in a storage class of their choosing.
bool is_foreign_variable(const Variable *variable);

// A struct, or an enum.
struct Record {
    const Name *name; // NULL if unnamed
    SourceLocation location;
    const Type *type;
    Attributes attributes;
    VariableList fields;
    VariableList members; // the fields that start a member: all but the later bit-fields of a run
    Scope *home;          // where it was declared; NULL for a built-in one
    Scope *scope;         // NULL until its definition begins
    bool is_complete, is_scoped_enum;
    bool holds_bit_fields;      // among its own fields or in the structs within it
    uint32_t depth;             // of the types nested in it
    uint32_t member_total;      // with those of nested structs, which a walk of the type visits
    Extent extent;              // as packed_extent gives it
    Type own_type;              // what `type` points at
    const Type *absent_element; // of the empty struct that stands for an array of length zero
    struct Template *origin;    // the template that this is an instance of
    TemplateArguments arguments;
    const Postponed *postponed;    // the definition of a struct within a template's instance
    uint32_t specialization_order; // the count of declarations at its explicit specialization, or zero
    uint32_t last_search;
};

static inline bool is_scoped_enum(const Type *type) {
    return type->kind == TYPE_ENUM && type->record->is_scoped_enum;
}

typedef enum BodyState { BODY_ABSENT, BODY_PENDING, BODY_IN_PROGRESS, BODY_CHECKED } BodyState;

struct Function {
    const Name *name;
    SourceLocation location;
    Modifiers modifiers;
    Attributes attributes;
    Variable result; // has the function's semantic, modifiers and attributes too
    VariableList parameters;
    Variable *self; // `this`, or NULL. It is passed by value unless `is_assigned`.
    Statement *body;
    uint8_t effects;

    // For the checker
    BodyState state;
    bool is_const_method;
    bool is_listed, is_awaited; // in `Program.functions`; in `Checker.undefined`
    const SyntaxDeclaration *syntax;
    Scope *scope;                  // around the parameters
    uint32_t horizon;              // of the body
    uint32_t specialization_order; // as a record's
    struct Template *origin;
    TemplateArguments arguments;
};

typedef struct Program {
    Context *context;
    TypeTable types;
    SourceLocation start;        // of the main file
    VariableList globals;        // in order: statics, groupshared, cbuffers and tbuffers, and externals outside those
    FunctionList functions;      // in order of first declaration; template instances too
    uint64_t checking_steps;     // held against LIMIT_CHECKING_STEPS
    Map alias_attributes;        // by inline SPIR-V type: the Attributes of a typedef that names it
    Map reordered_buffers;       // the types of those whose element is somewhere given another order than the default
    SourceLocation inline_spirv; // a use of it, or zero
} Program;

// "outer::inner::name", without template arguments.
const char *qualified_name(Arena *arena, const Scope *scope, const Name *name);
// A built-in type's or a generated struct's record starts empty, takes fields, and is then completed.
Record *create_record(Context *context, const Name *name, SourceLocation location);
Variable *add_plain_field(Context *context, Record *record, const Name *name, const Type *type);
void complete_record(Context *context, Record *record);

// How many arrays, structs and objects are nested in a type.
uint32_t type_depth(const Type *type);
bool holds_ray_query(const Type *type);

// ---- Expressions

// Integers are sign- or zero-extended as their kind says, and bools are 0 or 1. Floats are rounded to their width.
typedef union Scalar {
    int64_t integer;
    double real;
} Scalar;

// Indexes into the operand's scalars, row after row.
typedef struct Swizzle {
    uint8_t count;
    uint8_t lanes[4];
} Swizzle;

typedef enum ExpressionKind {
    EXPRESSION_ERROR,
    EXPRESSION_CONSTANT,    // `constant`, a scalar or an enumerator
    EXPRESSION_STRING,      // `string`
    EXPRESSION_VARIABLE,    // `variable`
    EXPRESSION_FIELD,       // struct; the field is `variable`
    EXPRESSION_INDEX,       // array, patch, matrix or vector; index
    EXPRESSION_SWIZZLE,     // scalar, vector or matrix; `swizzle`
    EXPRESSION_UNARY,       // operand; `operation`
    EXPRESSION_BINARY,      // two operands of one type, both evaluated; `operation`
    EXPRESSION_LOGICAL,     // two bools, the second evaluated only if needed; `operation`
    EXPRESSION_SELECT,      // condition, then, else, all evaluated; the condition is a bool or has the result's shape
    EXPRESSION_CONDITIONAL, // bool, then, else; only one arm is evaluated
    EXPRESSION_COMMA,       // two operands
    EXPRESSION_ASSIGN,      // target, value
    EXPRESSION_UPDATE,      // target, new value. Gives the old value if `operation` is a postfix one.
    EXPRESSION_CURRENT,     // the target's old value, inside an update's new value
    EXPRESSION_CONVERT,     // numeric to numeric: converts, spreads, truncates or reshapes
    EXPRESSION_CONSTRUCT,   // the operands' leaves in order, each converted; extra ones are dropped
    EXPRESSION_FILL,        // one scalar, converted for every leaf
    EXPRESSION_VIEW,        // the same members, with bit-fields in place of whole integers or the reverse
    EXPRESSION_CALL,        // the object if `function` has a `self`, then an argument for each parameter
    EXPRESSION_BUILTIN,     // `builtin`; its operands are as sema/builtins arranges them
} ExpressionKind;

// An argument for an `out` or `inout` parameter keeps its own type: it is converted when it is copied in and out.
struct Expression {
    ExpressionKind kind : 8;
    Operator operation : 8;
    bool is_writable;
    SourceLocation location;
    const Type *type;
    union {
        Scalar constant;
        const char *string;
        Variable *variable;
        Function *function;
        const Builtin *builtin;
        Swizzle swizzle;
    };
    uint32_t operand_count;
    Expression *operands[];
};

// The length of an array as a formula of specialization constants, or a part of one. Equal ones are one pointer.
typedef struct SpecializedLength {
    const Variable *constant; // a specialization constant, or NULL
    Operator operation;       // if there are operands; none for a choice, which has three
    ScalarKind scalar;        // of the operands, or of a leaf
    const struct SpecializedLength *operands[3];
    int64_t by_default;
} SpecializedLength;

static inline bool is_part(const Expression *expression) {
    return expression->kind == EXPRESSION_FIELD || expression->kind == EXPRESSION_INDEX ||
           expression->kind == EXPRESSION_SWIZZLE;
}

// The variable that a chain of fields, indexes and swizzles starts from, or NULL.
Variable *root_variable(const Expression *expression);

// ---- Statements

typedef enum StatementKind {
    STATEMENT_BLOCK,      // `statements`
    STATEMENT_EXPRESSION, // `expression`
    STATEMENT_VARIABLE,   // `variable`
    STATEMENT_IF,         // `expression`, `body`, `otherwise` or NULL
    STATEMENT_LOOP,       // `prelude` or NULL, `expression` or NULL, `body`, `step` or NULL
    STATEMENT_DO,         // `body`, `expression`
    STATEMENT_SWITCH,     // `expression`, `statements`, among which stand the labels
    STATEMENT_CASE,       // `expression`, a constant; NULL for `default`
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_DISCARD,
    STATEMENT_RETURN, // `expression` or NULL
} StatementKind;

typedef enum Hint { HINT_NONE, HINT_UNROLL, HINT_LOOP, HINT_FLATTEN, HINT_BRANCH } Hint;

struct Statement {
    StatementKind kind : 8;
    Hint hint : 8;
    SourceLocation location;
    Expression *expression;
    union {
        StatementList statements;
        Variable *variable;
        struct {
            Statement *body;
            union {
                Statement *otherwise;
                Statement *prelude; // declares the variable that the condition tests, anew for each turn
            };
            Expression *step;
        };
    };
};
