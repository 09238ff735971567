// The mutations: a word for one of its family or for a piece from elsewhere in the text; a statement dropped, copied or
// wrapped; one more flag.
#include "tests/fuzz/mutate.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/list.h"
#include "tests/support/chance.h"

enum { LONGEST_PIECE = 400, ATTEMPTS = 40 };

typedef struct Mutator {
    char *text;
    size_t size, capacity;
    uint64_t random;
} Mutator;

typedef struct Span {
    const char *start;
    size_t length;
} Span;

// Words that can often stand for each other, with a space before and after each.
static const char *const families[] = {
    " 0 1 2 3 4 5 16 31 32 33 64 255 -1 0.0 0.5 1.0 1e38 1u 1l 1.h 2147483647 0x80000000 true false ",
    " bool int uint half float double min16float min16int int16_t uint16_t int64_t uint64_t bool2 bool4 int2 int3 int4"
    " uint2 uint3 uint4 half2 half4 double2 double3 uint64_t2 float1 float2 float3 float4 float1x1 float1x3 float3x1"
    " float2x2 float2x3 float3x3 float3x4 float4x4 int2x2 uint3x2 bool2x2 double2x2 void ",
    " + - * / % & | ^ < > <= >= == != && || << >> , = += *= ",
    " in out inout const static uniform groupshared precise row_major column_major nointerpolation sample centroid"
    " globallycoherent snorm export typedef ",
    " x y z w xy yx xx zw xyz zyx xyzw wzyx _m00 _11_22 ",
    " Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConstantBuffer TextureBuffer Texture1D"
    " Texture2D Texture3D Texture2DArray Texture2DMS TextureCube RWTexture2D RWTexture3D RasterizerOrderedBuffer ",
    " abs all any asfloat asint asuint countbits ddx determinant f32tof16 firstbithigh floor isnan length normalize rcp"
    " saturate sign sin sqrt transpose WaveActiveSum WaveReadLaneFirst WaveActiveAllEqual NonUniformResourceIndex ",
    " min max dot mul pow step fmod atan2 cross ldexp modf frexp reflect and WaveReadLaneAt InterlockedAdd ",
    " Load Store Sample SampleLevel SampleBias SampleCmp Gather GatherRed GetDimensions Append IncrementCounter ",
    " SV_Position SV_Target SV_Target1 SV_Depth SV_ClipDistance SV_CullDistance1 SV_Coverage SV_PrimitiveID SV_VertexID"
    " SV_IsFrontFace SV_GroupIndex SV_DispatchThreadID SV_RenderTargetArrayIndex SV_Barycentrics TEXCOORD0 COLOR ",
    " vs_6_0 ps_6_0 cs_6_0 vs_6_6 ps_6_6 cs_6_6 gs_6_6 hs_6_6 ds_6_6 ms_6_6 lib_6_6 ",
    " break continue return discard ",
};

static const char flags[] =
    " -O0 -O3 -Os -Zi -Zpr -Gis -Gec -HV2018 -enable-16bit-types -fspv-reflect -fspv-debug=vulkan-with-source"
    " -fspv-target-env=vulkan1.1 -fspv-target-env=vulkan1.3 -fspv-flatten-resource-arrays -fspv-preserve-interface"
    " -fspv-preserve-bindings -fspv-use-vulkan-memory-model -fvk-use-dx-layout -fvk-use-gl-layout"
    " -fvk-use-scalar-layout -fvk-invert-y --inline=always --keep-members --reflect=- --size-report --dump-ast ";

// In each, # stands for what is wrapped, and @ for a piece from elsewhere.
static const char *const wrapped_statements[] = {"if (@) #",
                                                 "if (@) { # } else return;",
                                                 "while (@) { # }",
                                                 "for (int i = 0; i < 2; i++) { # }",
                                                 "do { # } while (@);",
                                                 "switch (@) { case 1: # default: break; }"};
static const char *const wrapped_words[] = {"#[2]", "#[@]",    "#[]", "#.x", "(@ ? # : @)",
                                            "(@)#", "(# + @)", "#++", "-#"};

static uint32_t below(Mutator *mutator, size_t limit) {
    return random_below(&mutator->random, (uint32_t)limit);
}

// Letters and digits make up words, and so do the characters of operators.
static int class_of(char character) {
    if (isalnum((unsigned char)character) || character == '_')
        return 1;
    return character != '\0' && strchr("+-*/%&|^<>=!", character) != NULL ? 2 : 0;
}

static Span random_word(Mutator *mutator) {
    size_t start = below(mutator, mutator->size);
    while (start + 1 < mutator->size && class_of(mutator->text[start]) == 0)
        start++;
    int class = class_of(mutator->text[start]);
    size_t end = start + 1;
    while (start > 0 && class_of(mutator->text[start - 1]) == class)
        start--;
    while (end < mutator->size && class_of(mutator->text[end]) == class)
        end++;
    return (Span){mutator->text + start, end - start};
}

// A word, with the calls, indexes and members that follow it.
static Span random_operand(Mutator *mutator) {
    Span span = random_word(mutator);
    for (int depth = 0; span.start + span.length < mutator->text + mutator->size; span.length++) {
        char next = span.start[span.length];
        depth += next == '(' || next == '[';
        if (depth == 0 && next != '.' && class_of(next) != 1)
            break;
        depth -= next == ')' || next == ']';
    }
    return span;
}

static Span random_statement(Mutator *mutator) {
    size_t start = below(mutator, mutator->size), end = start;
    while (start > 0 && strchr(";{}\n", mutator->text[start - 1]) == NULL)
        start--;
    while (end < mutator->size && strchr(";\n", mutator->text[end++]) == NULL) {
    }
    return (Span){mutator->text + start, end - start};
}

// One of a list's words, with the space before it.
static Span random_member(Mutator *mutator, const char *list) {
    const char *space = list + below(mutator, strlen(list) - 1);
    while (*space != ' ')
        space--;
    return (Span){space, 1 + strcspn(space + 1, " ")};
}

static void replace(Mutator *mutator, Span old, Span new) {
    char copy[LONGEST_PIECE];
    size_t start = (size_t)(old.start - mutator->text), size = mutator->size - old.length + new.length;
    if (new.length > sizeof copy || size > mutator->capacity)
        return;
    memcpy(copy, new.start, new.length);
    memmove(mutator->text + start + new.length, old.start + old.length, mutator->size - start - old.length);
    memcpy(mutator->text + start, copy, new.length);
    mutator->size = size;
}

static void wrap(Mutator *mutator, Span old, const char *pattern) {
    char wrapped[LONGEST_PIECE];
    size_t length = 0;
    for (; *pattern != '\0'; pattern++) {
        Span piece = *pattern == '#' ? old : *pattern == '@' ? random_operand(mutator) : (Span){pattern, 1};
        if (length + piece.length > sizeof wrapped)
            return;
        memcpy(wrapped + length, piece.start, piece.length);
        length += piece.length;
    }
    replace(mutator, old, (Span){wrapped, length});
}

static void replace_within_family(Mutator *mutator) {
    const char *family = families[below(mutator, below(mutator, 3) == 0 ? 2 : COUNT_OF(families))];
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Span word = random_word(mutator);
        char spaced[LONGEST_PIECE];
        (void)snprintf(spaced, sizeof spaced, " %.*s ", (int)word.length, word.start);
        if (strstr(family, spaced) != NULL) {
            Span member = random_member(mutator, family);
            replace(mutator, word, (Span){member.start + 1, member.length - 1});
            return;
        }
    }
}

static void add_flag(Mutator *mutator) {
    const char *line_end = memchr(mutator->text, '\n', mutator->size);
    if (line_end != NULL && mutator->text[0] == '-')
        replace(mutator, (Span){line_end, 0}, random_member(mutator, flags));
}

static void mutate(Mutator *mutator) {
    Span word = random_word(mutator), operand = random_operand(mutator), statement = random_statement(mutator);
    switch (below(mutator, 16)) {
    case 0: replace(mutator, word, random_word(mutator)); break;
    case 1:
    case 2: replace(mutator, operand, random_operand(mutator)); break;
    case 3: replace(mutator, statement, (Span){"", 0}); break;
    case 4: replace(mutator, (Span){statement.start, 0}, random_statement(mutator)); break;
    case 5: wrap(mutator, statement, wrapped_statements[below(mutator, COUNT_OF(wrapped_statements))]); break;
    case 6: wrap(mutator, operand, wrapped_words[below(mutator, COUNT_OF(wrapped_words))]); break;
    case 7:
    case 8: add_flag(mutator); break;
    default: replace_within_family(mutator);
    }
}

size_t mutate_text(char *text, size_t size, size_t capacity, uint64_t seed) {
    Mutator mutator = {.size = size, .capacity = capacity, .random = seed};
    mutator.text = text;
    if (size > 0)
        mutate(&mutator);
    return mutator.size;
}
