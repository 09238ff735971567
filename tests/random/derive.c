// Expands the productions of grammar.c, and keeps track of variables and functions.
#include <ctype.h>
#include <string.h>

#include "tests/random/grammar.h"
#include "tests/support/chance.h"

enum { MOST_PARAMETERS = 4, MOST_ITEMS = 32, EXPRESSION_DEPTH = 3 };

typedef struct RealType {
    uint32_t lanes;
    bool is_half;
} RealType;

// Its sort is the symbol of its values.
typedef struct Variable {
    const char *name;
    char sort;
    RealType type;
} Variable;

typedef struct Function {
    Variable result; // with the function's name
    Variable parameters[MOST_PARAMETERS];
    uint32_t parameter_count, needs;
} Function;

// What holds at one place of the program.
typedef struct Context {
    uint32_t features, statement_depth, expression_depth; // the depths are those that are left
    RealType type;
} Context;

typedef struct Deriver {
    Arena *arena;
    Derivation derivation;
    uint64_t random, noise; // the second is for what varies in an echo
    bool is_echoing;
    uint32_t name_count, slot_count;
    LIST(Variable) visible;
    LIST(Function) functions;
    Variable result; // of the current function; its sort is zero if there is none
} Deriver;

// Of one production, while it is expanded.
typedef struct Expansion {
    Context context;
    uint32_t lanes; // of `$w`
    uint64_t echo;
    Variable pending;
    uint32_t item_count, starts[MOST_ITEMS], ends[MOST_ITEMS];
} Expansion;

static void expand(Deriver *deriver, Context context, const char *text);

static uint32_t below(Deriver *deriver, uint32_t limit) {
    return random_below(&deriver->random, limit);
}

static uint32_t literal_below(Deriver *deriver, uint32_t limit) {
    uint32_t drawn = below(deriver, limit);
    return deriver->is_echoing && random_below(&deriver->noise, 2) == 0 ? random_below(&deriver->noise, limit) : drawn;
}

#define WRITE(...) text_format(&deriver->derivation.text, __VA_ARGS__)

static uint32_t position(const Deriver *deriver) {
    return (uint32_t)deriver->derivation.text.length;
}

static const char *type_name(RealType type) {
    static const char *const names[2][4] = {{"float", "float2", "float3", "float4"},
                                            {"half", "half2", "half3", "half4"}};
    return names[type.is_half][type.lanes - 1];
}

static RealType random_type(Deriver *deriver) {
    uint32_t lanes = 1 + below(deriver, 4);
    return (RealType){lanes, (deriver->derivation.features & HALVES) != 0 && below(deriver, 4) != 0};
}

// ---- Symbols

static const Production *choose_production(Deriver *deriver, Context context, char symbol) {
    static const uint32_t widths[] = {SCALAR, VECTOR | TWO_LANES, VECTOR | THREE_LANES, VECTOR | FOUR_LANES};
    uint32_t features = context.features | widths[context.type.lanes - 1], total = 0;
    const Production *chosen = NULL;
    for (const Production *next = productions; next < productions + production_count; next++) {
        if (next->symbol != symbol || (next->needs & ~features) != 0)
            continue;
        total += next->weight;
        chosen = below(deriver, total) < next->weight ? next : chosen;
    }
    return chosen;
}

// What the reducer may put in a symbol's place, or NULL.
static const char *replacement_for(Deriver *deriver, char symbol, RealType type) {
    if (symbol == 'F')
        return arena_format(deriver->arena, "((%s)inputs[lane].v[0])", type_name(type));
    return strchr("ANX", symbol) ? "" : symbol == 'U' ? "lane" : symbol == 'C' ? "(lane < 3)" : NULL;
}

static void write_symbol(Deriver *deriver, Context context, char symbol) {
    uint32_t span = deriver->derivation.spans.count;
    LIST_PUSH(deriver->arena, deriver->derivation.spans,
              (Span){position(deriver), .replacement = replacement_for(deriver, symbol, context.type)});
    if (strchr("AaN", symbol) != NULL) {
        context.type = random_type(deriver);
        context.expression_depth = 1 + below(deriver, EXPRESSION_DEPTH);
    }
    uint32_t *depth = symbol == 'A'           ? &context.statement_depth
                      : strchr("UCF", symbol) ? &context.expression_depth
                                              : NULL;
    if (depth != NULL && *depth == 0)
        symbol = (char)tolower(symbol);
    else if (depth != NULL)
        --*depth;
    const Production *production = choose_production(deriver, context, symbol);
    context.features = (context.features | production->adds) & ~production->removes;
    uint32_t visible = deriver->visible.count;
    expand(deriver, context, production->text);
    deriver->visible.count = symbol == 'N' ? deriver->visible.count : visible;
    deriver->derivation.spans.items[span].end = position(deriver);
}

static void write_real(Deriver *deriver, Context context, RealType type) {
    context.type = type;
    write_symbol(deriver, context, 'F');
}

static void write_statements(Deriver *deriver, Context context, uint32_t count) {
    for (; count > 0; count--) {
        write_symbol(deriver, context, below(deriver, 5) == 0 ? 'N' : 'A');
        WRITE("\n");
    }
}

static void write_block(Deriver *deriver, Context context) {
    uint32_t visible = deriver->visible.count;
    WRITE("{\n");
    write_statements(deriver, context, 1 + below(deriver, 3) / 2);
    expand(deriver, context, "$X}");
    deriver->visible.count = visible;
}

static void write_echo(Deriver *deriver, Context context, uint64_t start) {
    uint64_t random = deriver->random;
    bool was_echoing = deriver->is_echoing;
    deriver->random = start;
    deriver->is_echoing = true;
    write_block(deriver, context);
    deriver->random = random;
    deriver->is_echoing = was_echoing;
}

// ---- Literals, variables and calls

static void write_literal_real(Deriver *deriver, RealType type) {
    static const char *const common[] = {"0.0", "-0.0", "1.0",  "-1.0", "2.0",  "0.5",   "0.25",   "3.0",
                                         "0.1", "41.0", "-1.7", "6.28", "1e-3", "255.0", "30000.0"};
    static const char *const extreme[] = {"1e-7", "6371000.0", "1e30", "1e-30"};
    uint32_t choice = literal_below(deriver, COUNT_OF(common) + COUNT_OF(extreme));
    WRITE("(%s)", choice < COUNT_OF(common) || type.is_half ? common[choice % COUNT_OF(common)]
                                                            : extreme[choice - COUNT_OF(common)]);
}

static void write_swizzle(Deriver *deriver, uint32_t lanes, uint32_t source_lanes) {
    bool is_in_order = below(deriver, 2) == 0;
    for (uint32_t lane = 0; lane < lanes; lane++)
        WRITE("%c", "xyzw"[is_in_order ? lane % source_lanes : below(deriver, source_lanes)]);
}

static Variable new_variable(Deriver *deriver, char sort, RealType type) {
    return (Variable){arena_format(deriver->arena, "%c%u", tolower(sort), deriver->name_count++), sort, type};
}

// The latest are the likeliest, so that values flow on. NULL if there is none.
static const Variable *choose_variable(Deriver *deriver, char sort) {
    const Variable *chosen = NULL;
    FOR_EACH(variable, deriver->visible) {
        if (variable->sort == sort && (chosen == NULL || below(deriver, 2) == 0))
            chosen = variable;
    }
    return chosen;
}

static void write_arguments(Deriver *deriver, Context context, const Function *callee) {
    WRITE("(");
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        WRITE("%s", i > 0 ? ", " : "");
        context.type = callee->parameters[i].type;
        write_symbol(deriver, context, callee->parameters[i].sort);
    }
    WRITE(")");
}

// Of a variable, or of the call of a function whose result it is.
static void write_value(Deriver *deriver, Context context, const Variable *source, const Function *callee) {
    if (source->sort == 'F')
        WRITE("((%s)", type_name(context.type));
    WRITE("%s", source->name);
    if (callee != NULL)
        write_arguments(deriver, context, callee);
    if (source->sort == 'F') {
        WRITE(".");
        write_swizzle(deriver, context.type.lanes, source->type.lanes);
        WRITE(")");
    }
}

static void write_fallback(Deriver *deriver, Context context, char sort) {
    expand(deriver, context, sort == 'F' ? "$i" : sort == 'T' ? "fixed_textures[$n]" : "$nu");
}

static void write_read(Deriver *deriver, Context context, char sort) {
    const Variable *variable = choose_variable(deriver, sort);
    if (variable != NULL)
        write_value(deriver, context, variable, NULL);
    else
        write_fallback(deriver, context, sort);
}

static void write_call(Deriver *deriver, Context context, char sort) {
    const Function *callee = NULL;
    FOR_EACH(function, deriver->functions) {
        if (function->result.sort == sort && (function->needs & ~context.features) == 0 &&
            (callee == NULL || below(deriver, 2) == 0))
            callee = function;
    }
    if (callee != NULL)
        write_value(deriver, context, &callee->result, callee);
    else
        write_fallback(deriver, context, sort);
}

// ---- Productions

static void reveal_pending(Deriver *deriver, Expansion *expansion) {
    if (expansion->pending.sort != 0)
        LIST_PUSH(deriver->arena, deriver->visible, expansion->pending);
    expansion->pending.sort = 0;
}

static void write_named(Deriver *deriver, Expansion *expansion, char directive, char sort) {
    if (directive == '+') {
        expansion->pending = new_variable(deriver, sort, expansion->context.type);
        WRITE("%s", expansion->pending.name);
    } else if (directive == '=') { // each function starts with a variable of either sort
        const Variable *target = choose_variable(deriver, sort);
        expansion->context.type = target->type;
        WRITE("%s", target->name);
    } else {
        (directive == '.' ? write_read : write_call)(deriver, expansion->context, sort);
    }
}

static void write_result(Deriver *deriver, Context context) {
    context.type = deriver->result.type;
    if (deriver->result.sort != 0)
        write_symbol(deriver, context, deriver->result.sort);
}

static void write_item(Deriver *deriver, Expansion *expansion, char letter) {
    Context context = expansion->context;
    RealType type = context.type;
    // clang-format off
    switch (letter) {
    case ';': reveal_pending(deriver, expansion); break;
    case 'B': write_block(deriver, context); break;
    case 'b': context.features &= ~WAVES; write_block(deriver, context); break;
    case 'e': expansion->echo = deriver->random; write_block(deriver, context); break;
    case 'r': write_echo(deriver, context, expansion->echo); break;
    case 's': write_real(deriver, context, (RealType){1, type.is_half}); break;
    case '2': case '3': case '4': write_real(deriver, context, (RealType){letter - '0', type.is_half}); break;
    case 'w': write_real(deriver, context, (RealType){expansion->lanes, type.is_half}); break;
    case 'h': write_real(deriver, context, (RealType){type.lanes, !type.is_half}); break;
    case 't': WRITE("%s", type_name(type)); break;
    case 'y': WRITE("%s", type_name((RealType){1, type.is_half})); break;
    case 'l': write_swizzle(deriver, type.lanes, 4); break;
    case 'm': write_swizzle(deriver, type.lanes, 3); break;
    case 'p': WRITE("%.*s", (int)type.lanes, "xyzw"); break;
    case 'n': WRITE("%u", literal_below(deriver, 4)); break;
    case 'k': write_literal_real(deriver, type); break;
    case 'o': WRITE("%u", deriver->slot_count++ % SLOT_COUNT); break;
    case 'R': write_result(deriver, context); break;
    default: write_symbol(deriver, context, letter);
    }
    // clang-format on
}

static void repeat_item(Deriver *deriver, const Expansion *expansion, uint32_t item) {
    Text *text = &deriver->derivation.text;
    uint32_t start = expansion->starts[item];
    text_append(text, arena_copy_text(deriver->arena, text->data + start, expansion->ends[item] - start));
}

static void expand(Deriver *deriver, Context context, const char *text) {
    Expansion expansion = {.context = context, .lanes = 2 + below(deriver, 3)};
    for (const char *next = text; *next != '\0'; next++) {
        if (*next == '@') {
            repeat_item(deriver, &expansion, (uint32_t)(*++next - '1'));
        } else if (*next == '$') {
            expansion.starts[expansion.item_count] = position(deriver);
            char letter = *++next;
            if (strchr("+=.(", letter) != NULL)
                write_named(deriver, &expansion, letter, *++next);
            else
                write_item(deriver, &expansion, letter);
            expansion.ends[expansion.item_count++] = position(deriver);
        } else {
            text_append_bytes(&deriver->derivation.text, next, 1);
        }
    }
    reveal_pending(deriver, &expansion);
}

// ---- Functions

static void write_declarator(Deriver *deriver, Variable variable) {
    const char *type = variable.sort == 'T' ? "Texture2D<float>" : "uint";
    WRITE("%s %s", variable.sort == 'F' ? type_name(variable.type) : type, variable.name);
}

static void write_body(Deriver *deriver, Context context, uint32_t statement_count) {
    expand(deriver, context, "uint $+U = $u;\n");
    if (context.features & REALS)
        expand(deriver, context, "$t $+F = $F;\n");
    write_statements(deriver, context, statement_count);
}

// An argument of a function that DXC keeps is no constant.
static void write_function(Deriver *deriver, uint32_t features) {
    bool is_kept = below(deriver, 4) == 0;
    const char *sorts = features & REALS ? "FFFU" : !(features & DESCRIPTORS) ? "U" : is_kept ? "UDT" : "UDTK";
    features &= ~(below(deriver, 2) == 0 ? EFFECTS : 0);
    features &= ~(below(deriver, 3) == 0 ? WAVES : 0);
    Function function = {.result = new_variable(deriver, sorts[0], random_type(deriver)),
                         .needs = features & (EFFECTS | WAVES)};
    function.parameter_count = 1 + below(deriver, MOST_PARAMETERS - 1);
    WRITE("%s", is_kept ? "[noinline] " : "");
    write_declarator(deriver, function.result);
    for (uint32_t i = 0; i < function.parameter_count; i++) {
        char sort = sorts[below(deriver, (uint32_t)strlen(sorts))];
        function.parameters[i] = new_variable(deriver, sort, random_type(deriver));
        WRITE("%s", i == 0 ? "(" : ", ");
        write_declarator(deriver, function.parameters[i]);
        LIST_PUSH(deriver->arena, deriver->visible, function.parameters[i]);
    }
    WRITE(") {\n");
    Context context = {features | MAY_RETURN, 1, 2, function.result.type};
    deriver->result = function.result;
    write_body(deriver, context, below(deriver, 4));
    expand(deriver, context, features & REALS ? "return $R;\n}\n" : "return $.U + $R;\n}\n");
    deriver->visible.count = 0;
    LIST_PUSH(deriver->arena, deriver->functions, function);
}

// The second wave opens the gates of the first. The interpreter runs only the first, and stands in for the second.
static const char opening_of_gates[] =
    "if (lane < 8) for (uint i = 0; i < 4; i++) shared_gates[lane * 4 + i] = closed_gate;\n"
    "GroupMemoryBarrierWithGroupSync();\n"
    "if (lane >= 8) { for (uint i = lane - 8; i < 32; i += 8) {\n"
    "    shared_gates[i] = gates[i] = typed_gates[i] = image_gates[uint2(i, 0)] = 0; raw_gates.Store(i * 4, 0);\n"
    "} return; }\n";

static void write_main(Deriver *deriver, uint32_t features) {
    bool is_vertex_shader = (features & VERTEX_SHADER) != 0;
    if (features & FLOAT_CONTROLS)
        WRITE("[[vk::ext_capability(4466)]] "); // SignedZeroInfNanPreserve, as is the mode below
    if (is_vertex_shader)
        WRITE("float4 main(uint index : SV_VertexID) : SV_Position {\n");
    else
        WRITE("[numthreads(%d, 1, 1)] void main(uint index : SV_GroupIndex) {\n", features & WAITS ? 16 : 8);
    WRITE("%slane = index;\n%s", features & FLOAT_CONTROLS ? "vk::ext_execution_mode(4461, 32);\n" : "",
          features & WAITS ? opening_of_gates : "");
    deriver->result = (Variable){.type.lanes = 1};
    Context context = {features | (is_vertex_shader ? 0 : MAY_RETURN), 2, EXPRESSION_DEPTH, random_type(deriver)};
    write_body(deriver, context, 3 + below(deriver, 9));
    FOR_EACH(variable, deriver->visible) {
        if (variable->sort == 'U')
            WRITE("sums[lane] = sums[lane] * 31 + %s;\n", variable->name);
        if (variable->sort == 'F')
            WRITE("reals[lane * 32 + %u].%.*s = %s;\n", deriver->slot_count++ % SLOT_COUNT, (int)variable->type.lanes,
                  "xyzw", variable->name);
    }
    expand(deriver, context, is_vertex_shader ? "return $4;\n}\n" : "}\n");
}

Derivation derive_program(Arena *arena, uint32_t features, uint64_t random) {
    Deriver *deriver = &(Deriver){arena, {features, .text.arena = arena}, .random = random, .noise = ~random};
    for (const Prelude *prelude = preludes; prelude < preludes + prelude_count; prelude++)
        WRITE("%s", (prelude->feature & ~features) == 0 ? prelude->text : "");
    for (uint32_t count = below(deriver, 4); count > 0; count--)
        write_function(deriver, features | EFFECTS);
    write_main(deriver, features | EFFECTS);
    return deriver->derivation;
}

const char *print_derivation(const Derivation *derivation) {
    Text text = {.arena = derivation->text.arena};
    uint32_t done = 0;
    FOR_EACH(span, derivation->spans) {
        if (!span->is_dropped || span->start < done)
            continue;
        text_append_bytes(&text, derivation->text.data + done, span->start - done);
        text_append(&text, span->replacement);
        done = span->end;
    }
    text_append_bytes(&text, derivation->text.data + done, derivation->text.length - done);
    return text_string(&text);
}
