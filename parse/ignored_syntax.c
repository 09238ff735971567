// Syntax that has no meaning in a SPIR-V module and is skipped, and types of features that are not supported.
#include "parse/parser.h"

// In any letter case.
static const char *const techniques[] = {"technique", "technique10", "technique11"};

static const char *const effect_types[] = {
    "BlendState",     "ComputeShader", "DepthStencilState", "DepthStencilView", "DomainShader",
    "GeometryShader", "HullShader",    "PixelShader",       "RasterizerState",  "RenderTargetView",
    "VertexShader",   "pixelfragment", "vertexfragment",    "stateblock",       "stateblock_state",
    "texture",        "sampler1D",     "sampler2D",         "sampler3D",        "samplerCUBE",
};

// In Vulkan, the application passes these when it creates a ray-tracing pipeline.
static const char *const subobject_types[] = {
    "GlobalRootSignature",
    "LocalRootSignature",
    "ProceduralPrimitiveHitGroup",
    "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1",
    "RaytracingShaderConfig",
    "StateObjectConfig",
    "SubobjectToExportsAssociation",
    "TriangleHitGroup",
};

static const char *const work_graph_types[] = {
    "DispatchNodeInputRecord", "RWDispatchNodeInputRecord", "GroupNodeInputRecords", "RWGroupNodeInputRecords",
    "ThreadNodeInputRecord",   "RWThreadNodeInputRecord",   "EmptyNodeInput",        "NodeOutput",
    "NodeOutputArray",         "EmptyNodeOutput",           "EmptyNodeOutputArray",  "GroupNodeOutputRecords",
    "ThreadNodeOutputRecords",
};

static const char *const wave_matrix_types[] = {

    "WaveMatrixLeft",
    "WaveMatrixRight",
    "WaveMatrixAccumulator",
    "__builtin_LinAlgMatrix",
};

#define IS_AMONG(name, table) is_among(name, table, COUNT_OF(table))

static bool is_among(const Name *name, const char *const *table, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (equal_ignoring_case(name->text, table[index]))
            return true;
    }
    return false;
}

static void warn_of_effect_syntax(Parser *parser, const char *what) {
    if (!parser->language.dialect.effect_syntax)
        report_warning(parser->context, "effects-syntax", here(parser),
                       "effect %s ignored: effect syntax is deprecated", what);
}

static void skip_annotation_quietly(Parser *parser) {
    uint32_t depth = 0;
    do {
        if (at(parser, TOKEN_END)) {
            report_missing_token(parser, TOKEN_GREATER);
            return;
        }
        TokenKind kind = advance(parser).kind;
        depth += kind == TOKEN_LESS;
        depth -= kind == TOKEN_GREATER || kind == TOKEN_SHIFT_RIGHT;
        depth -= kind == TOKEN_SHIFT_RIGHT && depth > 0;
    } while (depth > 0);
}

void skip_effect_annotation(Parser *parser) {
    warn_of_effect_syntax(parser, "annotation");
    skip_annotation_quietly(parser);
}

// Up to and including a semicolon, or the closing brace of a technique.
static void skip_declaration(Parser *parser, bool ends_with_brace) {
    while (!parser->is_lost && !accept(parser, TOKEN_SEMICOLON)) {
        if (at(parser, TOKEN_END) || at(parser, TOKEN_RIGHT_BRACE)) {
            report_expected(parser, "';'");
        } else if (at(parser, TOKEN_LESS)) {
            skip_annotation_quietly(parser);
        } else if (at(parser, TOKEN_LEFT_BRACE) || at(parser, TOKEN_LEFT_PARENTHESIS)) {
            skip_brackets(parser);
            if (ends_with_brace)
                return;
        } else {
            advance(parser);
        }
    }
}

bool skip_ignored_declaration(Parser *parser) {
    uint32_t start = 0;
    while (peek(parser, start).kind == KEYWORD_MODIFIER)
        start++;
    Token first = peek(parser, start);
    if (first.kind != TOKEN_IDENTIFIER || first.word->is_modifier ||
        find_symbol(parser, first.word).kind != SYMBOL_UNKNOWN)
        return false;
    bool is_technique = IS_AMONG(first.word->name, techniques);
    if (!is_technique && peek(parser, start + 2).kind == TOKEN_LEFT_PARENTHESIS)
        return false; // a function, whose unknown return type is to be reported
    if (is_technique || IS_AMONG(first.word->name, effect_types))
        warn_of_effect_syntax(parser, is_technique ? "technique" : "object");
    else if (!IS_AMONG(first.word->name, subobject_types))
        return false;
    skip_declaration(parser, is_technique);
    return true;
}

void skip_state_block(Parser *parser) {
    if (parser->is_lost)
        return;
    if (at(parser, TOKEN_ASSIGN) && token_is_keyword(peek(parser, 1), KEYWORD_SAMPLER_STATE) &&
        peek(parser, 2).kind == TOKEN_LEFT_BRACE) {
        advance(parser);
        advance(parser);
    }
    if (at(parser, TOKEN_LEFT_BRACE)) {
        warn_of_effect_syntax(parser, "state block");
        skip_brackets(parser);
    }
}

void refuse_unsupported_type(Parser *parser, const SyntaxName *name) {
    if (IS_AMONG(name->name, work_graph_types))
        report_fatal(parser->context, name->location, "'%s' belongs to work graphs, which are not supported",
                     name->name->text);
    if (IS_AMONG(name->name, wave_matrix_types))
        report_fatal(parser->context, name->location,
                     "'%s' is Direct3D's; Vulkan's matrices are in vk/khr/cooperative_matrix.h", name->name->text);
}
