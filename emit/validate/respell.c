// What the validator cannot judge gets a stand-in, so that it can judge all the rest:
//
//   a capability, an execution mode or a decoration    is left out
//   a built-in                                         becomes one that has no rules
//   a storage class                                    becomes Private
//   an untyped variable                                loses its decorations and its place among the interface
//   a type                                             becomes an empty struct
//   an instruction, or one that works on such a type   becomes an undefined value
#include "emit/validate/respell.h"

#ifndef HLSLC_WITHOUT_VALIDATOR

// An extension that took over a vendor's, with the same numbers.
static const struct {
    const char *name, *predecessor;
} promotions[] = {
    {"SPV_KHR_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives"},
    {"SPV_EXT_shader_subgroup_partitioned", "SPV_NV_shader_subgroup_partitioned"},
};

// Old instructions that an extension allows in more places, in a module that has the capability.
typedef struct Widening {
    const char *extension;
    SpvCapability capability;
    SpvOp opcode, last_opcode;
} Widening;

#define IN_MESH_STAGES(first, last) \
    { "SPV_KHR_compute_shader_derivatives", SpvCapabilityMeshShadingEXT, SpvOp##first, SpvOp##last }
#define ON_HALF_VECTORS(first, last) \
    { "SPV_NV_shader_atomic_fp16_vector", SpvCapabilityFloat16, SpvOp##first, SpvOp##last }

static const Widening widenings[] = {
    IN_MESH_STAGES(DPdx, FwidthCoarse),
    IN_MESH_STAGES(ImageQueryLod, ImageQueryLod),
    IN_MESH_STAGES(ImageSampleImplicitLod, ImageSampleImplicitLod),
    IN_MESH_STAGES(ImageSampleDrefImplicitLod, ImageSampleDrefImplicitLod),
    IN_MESH_STAGES(ImageSparseSampleImplicitLod, ImageSparseSampleImplicitLod),
    IN_MESH_STAGES(ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod),
    ON_HALF_VECTORS(ImageTexelPointer, ImageTexelPointer),
    ON_HALF_VECTORS(AtomicExchange, AtomicExchange),
    ON_HALF_VECTORS(AtomicFMinEXT, AtomicFMaxEXT),
    ON_HALF_VECTORS(AtomicFAddEXT, AtomicFAddEXT),
};

// This extension's built-ins need no capability, and may have any type in any stage.
static const char plain_built_ins[] = "SPV_AMD_shader_explicit_vertex_parameter";
enum { FIRST_PLAIN_BUILT_IN = SpvBuiltInBaryCoordNoPerspAMD, LAST_PLAIN_BUILT_IN = SpvBuiltInBaryCoordPullModelAMD };

typedef struct IdFacts {
    bool is_opaque; // a type that has a stand-in or points at one, a value of such a type, or an undefined pointer
    bool is_pointer, is_void; // of a type
} IdFacts;

typedef struct Copier {
    Arena *arena;
    IrWords copy;
    uint32_t built_in_count;
    bool has_extensions, is_in_functions;
    const StringList *unknown_extensions;
    LIST(Widening) widenings;  // that apply
    IdFacts *facts;            // by id
    bool *is_untyped_variable; // likewise
    uint32_t bound;
} Copier;

static Copier start_copy(Context *context, IrWords words) {
    Copier copier = {.arena = context->arena, .bound = words.items[HEADER_BOUND]};
    append_words(copier.arena, &copier.copy, words.items, HEADER_WORDS);
    return copier;
}

static void add_extension(Copier *copier, const char *name) {
    uint32_t length = 2 + (uint32_t)strlen(name) / 4;
    uint32_t *words = ARENA_ARRAY(copier->arena, uint32_t, length);
    words[0] = first_word(SpvOpExtension, length);
    memcpy(words + 1, name, strlen(name));
    append_words(copier->arena, &copier->copy, words, length);
}

// Gives the copy, until the next one is made.
static uint32_t *copy_instruction(Copier *copier, const uint32_t *instruction) {
    if (opcode_of(instruction) == SpvOpExtension && !copier->has_extensions) {
        copier->has_extensions = true;
        add_extension(copier, plain_built_ins);
    }
    append_words(copier->arena, &copier->copy, instruction, length_of(instruction));
    return copier->copy.items + copier->copy.count - length_of(instruction);
}

static bool is_decoration(const uint32_t *instruction, SpvDecoration kind) {
    return opcode_of(instruction) == SpvOpDecorate && instruction[2] == kind;
}

static void copy_as_plain_built_in(Copier *copier, const uint32_t *decoration) {
    uint32_t turn = copier->built_in_count++ % (LAST_PLAIN_BUILT_IN - FIRST_PLAIN_BUILT_IN + 1);
    copy_instruction(copier, decoration)[3] = FIRST_PLAIN_BUILT_IN + turn;
}

IrWords without_mesh_shading_rates(Context *context, IrWords words) {
    Copier copier = start_copy(context, words);
    bool *is_per_primitive = ARENA_ARRAY(copier.arena, bool, copier.bound);
    FOR_EACH_IN_MODULE(instruction, words) {
        if (is_decoration(instruction, SpvDecorationPerPrimitiveEXT))
            is_per_primitive[instruction[1]] = true;
    }
    FOR_EACH_IN_MODULE(instruction, words) {
        if (is_decoration(instruction, SpvDecorationBuiltIn) && instruction[3] == SpvBuiltInPrimitiveShadingRateKHR &&
            is_per_primitive[instruction[1]])
            copy_as_plain_built_in(&copier, instruction);
        else
            copy_instruction(&copier, instruction);
    }
    return copier.copy;
}

static bool lacks(const Copier *copier, const char *extension) {
    FOR_EACH(unknown, *copier->unknown_extensions) {
        if (strcmp(*unknown, extension) == 0)
            return true;
    }
    return false;
}

static void note_widenings(Copier *copier, SpvCapability capability) {
    for (size_t index = 0; index < COUNT_OF(widenings); index++) {
        if (widenings[index].capability == capability && lacks(copier, widenings[index].extension))
            LIST_PUSH(copier->arena, copier->widenings, widenings[index]);
    }
}

static bool is_widened(const Copier *copier, SpvOp opcode) {
    FOR_EACH(widening, copier->widenings) {
        if (opcode >= widening->opcode && opcode <= widening->last_opcode)
            return true;
    }
    return false;
}

static bool is_untyped_variable(const Copier *copier, uint32_t id) {
    return id < copier->bound && copier->is_untyped_variable[id];
}

static void respell_entry_point(Copier *copier, const uint32_t *instruction, const WordRole *roles) {
    uint32_t start = copier->copy.count;
    for (uint32_t index = 0; index < length_of(instruction); index++) {
        if (roles[index] != WORD_ID || !is_untyped_variable(copier, instruction[index]))
            append_words(copier->arena, &copier->copy, &instruction[index], 1);
    }
    copier->copy.items[start] = first_word(SpvOpEntryPoint, copier->copy.count - start);
}

static void respell_annotation(Copier *copier, const uint32_t *instruction, bool is_unknown) {
    if (opcode_of(instruction) == SpvOpCapability)
        note_widenings(copier, instruction[1]);
    if (opcode_of(instruction) == SpvOpDecorate && is_untyped_variable(copier, instruction[1]))
        return;
    if (is_unknown && is_decoration(instruction, SpvDecorationBuiltIn))
        copy_as_plain_built_in(copier, instruction);
    // That decoration was for kernels alone.
    else if (is_decoration(instruction, SpvDecorationFPFastMathMode) && lacks(copier, "SPV_KHR_float_controls2"))
        return;
    else if (!is_unknown)
        copy_instruction(copier, instruction);
}

static void respell_extension(Copier *copier, const uint32_t *instruction) {
    const char *name = (const char *)(instruction + 1);
    copy_instruction(copier, instruction);
    for (size_t index = 0; index < COUNT_OF(promotions); index++) {
        if (strcmp(name, promotions[index].name) == 0 && lacks(copier, name))
            add_extension(copier, promotions[index].predecessor);
    }
}

// Inline SPIR-V can put any number where an id belongs. Zero is no id, so its entry is free for those.
static IdFacts *facts_of(const Copier *copier, uint32_t id) {
    return &copier->facts[id < copier->bound ? id : 0];
}

// The ids of an instruction.
typedef struct Mentions {
    uint32_t type, result; // zero if it has none
    bool has_opaque;
} Mentions;

static Mentions find_mentions(const Copier *copier, const uint32_t *instruction, const WordRole *roles) {
    Mentions mentions = {0};
    for (uint32_t index = 1; index < length_of(instruction); index++) {
        if (roles[index] == WORD_RESULT) {
            mentions.result = instruction[index];
            mentions.type = index == 2 ? instruction[1] : 0;
        }
        mentions.has_opaque |= roles[index] == WORD_ID && facts_of(copier, instruction[index])->is_opaque;
    }
    return mentions;
}

// These hold or pass on a value of any type, so they suit a stand-in as they suit the real thing.
static bool suits_any_type(SpvOp opcode) {
    switch (opcode) {
    case SpvOpName:
    case SpvOpTypePointer:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeStruct:
    case SpvOpTypeFunction:
    case SpvOpVariable:
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpPhi: return true;
    default: return false;
    }
}

static void add_stand_in(Copier *copier, const uint32_t *instruction, Mentions mentions) {
    if (mentions.type != 0 && !facts_of(copier, mentions.type)->is_void) {
        uint32_t undefined[] = {first_word(SpvOpUndef, 3), mentions.type, mentions.result};
        copy_instruction(copier, undefined);
        facts_of(copier, mentions.result)->is_opaque |= facts_of(copier, mentions.type)->is_pointer;
    } else if (mentions.result != 0 && !copier->is_in_functions && opcode_of(instruction) != SpvOpExtInstImport) {
        copy_instruction(copier, (uint32_t[]){first_word(SpvOpTypeStruct, 2), mentions.result});
        facts_of(copier, mentions.result)->is_opaque = true;
    }
}

static void respell_definition(Copier *copier, const uint32_t *instruction, const WordRole *roles, bool is_unknown) {
    SpvOp opcode = opcode_of(instruction);
    Mentions mentions = find_mentions(copier, instruction, roles);
    copier->is_in_functions |= opcode == SpvOpFunction;
    if (mentions.result != 0) {
        uint32_t source = opcode == SpvOpTypePointer && length_of(instruction) > 3 ? instruction[3] : mentions.type;
        *facts_of(copier, mentions.result) = (IdFacts){.is_opaque = facts_of(copier, source)->is_opaque,
                                                       .is_pointer = opcode == SpvOpTypePointer,
                                                       .is_void = opcode == SpvOpTypeVoid};
    }
    if (is_unknown && (opcode == SpvOpTypePointer || opcode == SpvOpVariable) && length_of(instruction) > 3)
        copy_instruction(copier, instruction)[opcode == SpvOpVariable ? 3 : 2] = SpvStorageClassPrivate;
    else if (is_unknown || is_widened(copier, opcode) || (mentions.has_opaque && !suits_any_type(opcode)))
        add_stand_in(copier, instruction, mentions);
    else
        copy_instruction(copier, instruction);
}

IrWords without_unknown_features(Context *context, IrWords words, const StringList *unknown_extensions) {
    Copier copier = start_copy(context, words);
    copier.unknown_extensions = unknown_extensions;
    copier.facts = ARENA_ARRAY(copier.arena, IdFacts, copier.bound);
    copier.is_untyped_variable = ARENA_ARRAY(copier.arena, bool, copier.bound);
    Reading reading = read_module(context, words);
    FOR_EACH_IN_MODULE(instruction, words) {
        if (opcode_of(instruction) == SpvOpUntypedVariableKHR && reading.is_unknown[instruction - words.items] &&
            length_of(instruction) > 2 && instruction[2] < copier.bound)
            copier.is_untyped_variable[instruction[2]] = true;
    }
    FOR_EACH_IN_MODULE(instruction, words) {
        size_t at = (size_t)(instruction - words.items);
        if (is_annotation(instruction))
            respell_annotation(&copier, instruction, reading.is_unknown[at]);
        else if (opcode_of(instruction) == SpvOpEntryPoint && !reading.is_unknown[at])
            respell_entry_point(&copier, instruction, &reading.roles[at]);
        else if (opcode_of(instruction) == SpvOpExtension)
            respell_extension(&copier, instruction);
        else
            respell_definition(&copier, instruction, &reading.roles[at], reading.is_unknown[at]);
    }
    return copier.copy;
}

#endif
