// Turns the attributes of an entry point into execution modes.
#include "sema/lower/interface/stages/entry_points.h"

#define IN(stage) (1u << STAGE_##stage)
#define NO_MODE SpvExecutionModeMax

enum { WORKGROUP_STAGES = IN(COMPUTE) | IN(MESH) | IN(AMPLIFICATION) };

typedef struct ModeRule {
    const char *attribute;
    const char *word; // the string that selects this row, or NULL
    uint32_t stages;
    SpvExecutionMode mode;
    uint32_t number_count; // the attribute's arguments that become the mode's
} ModeRule;

static const ModeRule mode_rules[] = {
    {"numthreads", NULL, WORKGROUP_STAGES, SpvExecutionModeLocalSize, 3},
    {"maxvertexcount", NULL, IN(GEOMETRY), SpvExecutionModeOutputVertices, 1},
    {"instance", NULL, IN(GEOMETRY), SpvExecutionModeInvocations, 1},
    {"outputcontrolpoints", NULL, IN(HULL), SpvExecutionModeOutputVertices, 1},
    {"domain", "tri", IN(HULL) | IN(DOMAIN), SpvExecutionModeTriangles, 0},
    {"domain", "quad", IN(HULL) | IN(DOMAIN), SpvExecutionModeQuads, 0},
    {"domain", "isoline", IN(HULL) | IN(DOMAIN), SpvExecutionModeIsolines, 0},
    {"partitioning", "integer", IN(HULL), SpvExecutionModeSpacingEqual, 0},
    {"partitioning", "fractional_even", IN(HULL), SpvExecutionModeSpacingFractionalEven, 0},
    {"partitioning", "fractional_odd", IN(HULL), SpvExecutionModeSpacingFractionalOdd, 0},
    {"outputtopology", "point", IN(HULL), SpvExecutionModePointMode, 0},
    {"outputtopology", "line", IN(HULL), NO_MODE, 0},
    {"outputtopology", "triangle_cw", IN(HULL), SpvExecutionModeVertexOrderCw, 0},
    {"outputtopology", "triangle_ccw", IN(HULL), SpvExecutionModeVertexOrderCcw, 0},
    {"outputtopology", "point", IN(MESH), SpvExecutionModeOutputPoints, 0},
    {"outputtopology", "line", IN(MESH), SpvExecutionModeOutputLinesEXT, 0},
    {"outputtopology", "triangle", IN(MESH), SpvExecutionModeOutputTrianglesEXT, 0},
    {"earlydepthstencil", NULL, IN(PIXEL), SpvExecutionModeEarlyFragmentTests, 0},
    {"vk::post_depth_coverage", NULL, IN(PIXEL), SpvExecutionModePostDepthCoverage, 0},
    {"vk::early_and_late_tests", NULL, IN(PIXEL), SpvExecutionModeEarlyAndLateFragmentTestsAMD, 0},
    {"vk::depth_unchanged", NULL, IN(PIXEL), SpvExecutionModeDepthUnchanged, 0},
    {"vk::stencil_ref_unchanged_front", NULL, IN(PIXEL), SpvExecutionModeStencilRefUnchangedFrontAMD, 0},
    {"vk::stencil_ref_greater_equal_front", NULL, IN(PIXEL), SpvExecutionModeStencilRefGreaterFrontAMD, 0},
    {"vk::stencil_ref_less_equal_front", NULL, IN(PIXEL), SpvExecutionModeStencilRefLessFrontAMD, 0},
    {"vk::stencil_ref_unchanged_back", NULL, IN(PIXEL), SpvExecutionModeStencilRefUnchangedBackAMD, 0},
    {"vk::stencil_ref_greater_equal_back", NULL, IN(PIXEL), SpvExecutionModeStencilRefGreaterBackAMD, 0},
    {"vk::stencil_ref_less_equal_back", NULL, IN(PIXEL), SpvExecutionModeStencilRefLessBackAMD, 0},
    {"waveopsincludehelperlanes", NULL, IN(PIXEL), SpvExecutionModeMaximallyReconvergesKHR, 0},
    {"waveopsincludehelperlanes", NULL, IN(PIXEL), SpvExecutionModeRequireFullQuadsKHR, 0},
};

static const struct {
    const char *attribute;
    uint32_t stages;
} required_attributes[] = {
    {"numthreads", WORKGROUP_STAGES},  {"maxvertexcount", IN(GEOMETRY)}, {"outputtopology", IN(MESH)},
    {"outputcontrolpoints", IN(HULL)}, {"patchconstantfunc", IN(HULL)},
};

#define MODES(first, second, third) \
    { SpvExecutionMode##first, SpvExecutionMode##second, SpvExecutionMode##third }

// An entry point may have one mode of each row.
static const struct {
    const char *subject;
    SpvExecutionMode modes[3];
} rival_modes[] = {
    {"domain", MODES(Triangles, Quads, Isolines)},
    {"partitioning", MODES(SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd)},
    {"output topology", MODES(VertexOrderCw, VertexOrderCcw, Max)},
    {"output topology", MODES(OutputPoints, OutputLinesEXT, OutputTrianglesEXT)},
    {"promise about its depth", MODES(DepthGreater, DepthLess, DepthUnchanged)},
    {"promise about the front stencil value",
     MODES(StencilRefUnchangedFrontAMD, StencilRefGreaterFrontAMD, StencilRefLessFrontAMD)},
    {"promise about the back stencil value",
     MODES(StencilRefUnchangedBackAMD, StencilRefGreaterBackAMD, StencilRefLessBackAMD)},
};

void add_mode(Lowering *lowering, SpvExecutionMode mode) {
    ir_add_execution_mode(lowering->module, lowering->entry, mode, NULL, 0);
}

void add_mode_with(Lowering *lowering, SpvExecutionMode mode, uint32_t number) {
    ir_add_execution_mode(lowering->module, lowering->entry, mode, &number, 1);
}

// NULL unless the argument names a specialization constant that is a 32-bit integer.
static IrValue *specialized_argument(Lowering *lowering, const Attribute *attribute, uint32_t index) {
    const Expression *argument = index < attribute->arguments.count ? attribute->arguments.items[index] : NULL;
    if (argument == NULL || argument->kind != EXPRESSION_VARIABLE || argument->variable->storage != STORAGE_EXTERNAL ||
        find_attribute(&argument->variable->attributes, "vk::constant_id") == NULL)
        return NULL;
    IrValue *constant = lower_value(lowering, argument);
    return constant->type == ir_int_type(lowering->module, 32) ? constant : NULL;
}

static void add_specialized_size(Lowering *lowering, IrValue *const *constants, const uint32_t *numbers) {
    IrExecutionMode mode = {.mode = SpvExecutionModeLocalSizeId};
    for (uint32_t axis = 0; axis < 3; axis++)
        LIST_PUSH(lowering->arena, mode.operands,
                  constants[axis] != NULL ? constants[axis] : ir_constant_int32(lowering->module, numbers[axis]));
    LIST_PUSH(lowering->arena, lowering->entry->modes, mode);
}

static void apply_rule(Lowering *lowering, const ModeRule *rule, const Attribute *attribute) {
    uint32_t numbers[3] = {0};
    IrValue *constants[3] = {0};
    for (uint32_t index = 0; index < rule->number_count; index++) {
        if (rule->mode == SpvExecutionModeLocalSize)
            constants[index] = specialized_argument(lowering, attribute, index);
        numbers[index] = constants[index] != NULL ? (uint32_t)ir_operand(constants[index], 0)->bits
                                                  : attribute_number(lowering, attribute, index);
        if ((numbers[index] == 0 || (constants[index] != NULL && numbers[index] > INT32_MAX)) &&
            !has_errors(lowering->context))
            report_error(lowering->context, attribute->location, "the arguments of '%s' must be at least 1",
                         rule->attribute);
    }
    if ((double)numbers[0] * numbers[1] * numbers[2] > UINT32_MAX)
        report_error(lowering->context, attribute->location, "a workgroup's threads cannot be counted in 32 bits");
    if (constants[0] != NULL || constants[1] != NULL || constants[2] != NULL)
        add_specialized_size(lowering, constants, numbers);
    else if (rule->mode != NO_MODE)
        ir_add_execution_mode(lowering->module, lowering->entry, rule->mode, numbers, rule->number_count);
}

// Zero for an attribute that is not for particular stages.
static uint32_t stages_taking(const Attribute *attribute) {
    uint32_t stages = 0;
    for (size_t index = 0; index < COUNT_OF(mode_rules); index++)
        stages |= name_is(attribute->name, mode_rules[index].attribute) ? mode_rules[index].stages : 0;
    for (size_t index = 0; index < COUNT_OF(required_attributes); index++)
        stages |=
            name_is(attribute->name, required_attributes[index].attribute) ? required_attributes[index].stages : 0;
    return stages;
}

static void warn_if_for_other_stages(Lowering *lowering, const Attribute *attribute, uint32_t stages) {
    uint32_t takers = stages_taking(attribute);
    if (takers != 0 && !(takers & stages))
        report_warning(lowering->context, "dropped-attributes", attribute->location, "'%s' has no effect on %s shaders",
                       attribute->name->text, stage_infos[lowering->stage].name);
}

static void apply_attribute(Lowering *lowering, const Attribute *attribute) {
    const char *unmatched_word = NULL;
    uint32_t stages = 1u << lowering->stage;
    if (lowering->stage == STAGE_DOMAIN && lowering->options->dialect.domain_repeats_modes)
        stages |= IN(HULL);
    warn_if_for_other_stages(lowering, attribute, stages);
    for (const ModeRule *rule = mode_rules; rule != mode_rules + COUNT_OF(mode_rules); rule++) {
        if (!(rule->stages & stages) || !name_is(attribute->name, rule->attribute))
            continue;
        if (rule->word == NULL) {
            apply_rule(lowering, rule, attribute);
            continue;
        }
        unmatched_word = attribute_string(lowering->context, attribute, 0);
        if (equal_ignoring_case(unmatched_word, rule->word)) {
            apply_rule(lowering, rule, attribute);
            return;
        }
    }
    if (unmatched_word != NULL)
        report_error(lowering->context, attribute->location, "Vulkan's %s shaders have no %s '%s'",
                     stage_infos[lowering->stage].name, attribute->name->text, unmatched_word);
}

static void check_required_attributes(Lowering *lowering, const Function *function) {
    for (uint32_t index = 0; index < COUNT_OF(required_attributes); index++) {
        const char *name = required_attributes[index].attribute;
        if ((required_attributes[index].stages & 1u << lowering->stage) && !find_attribute(&function->attributes, name))
            report_error(lowering->context, function->location, "the %s shader needs the attribute '%s'",
                         stage_infos[lowering->stage].name, name);
    }
}

void add_declared_modes(Lowering *lowering) {
    const Function *function = lowering->entry_function;
    if (lowering->options->dialect.optional_attributes && lowering->stage == STAGE_COMPUTE &&
        find_attribute(&function->attributes, "numthreads") == NULL)
        ir_add_execution_mode(lowering->module, lowering->entry, SpvExecutionModeLocalSize, (uint32_t[]){1, 1, 1}, 3);
    else
        check_required_attributes(lowering, function);
    if (lowering->stage == STAGE_PIXEL)
        add_mode(lowering, SpvExecutionModeOriginUpperLeft);
    FOR_EACH(attribute, function->attributes) {
        if (name_is(attribute->name, "vk::spvexecutionmode"))
            add_mode(lowering, (SpvExecutionMode)attribute_number(lowering, attribute, 0));
        else
            apply_attribute(lowering, attribute);
    }
    if (lowering->stage == STAGE_GEOMETRY)
        add_mode_with(lowering, SpvExecutionModeInvocations, 1);
    if (lowering->options->ieee_strict)
        add_mode_with(lowering, SpvExecutionModeSignedZeroInfNanPreserve, 32);
    if (lowering->options->denormals == DENORMALS_PRESERVE)
        add_mode_with(lowering, SpvExecutionModeDenormPreserve, 32);
    if (lowering->options->denormals == DENORMALS_FLUSH)
        add_mode_with(lowering, SpvExecutionModeDenormFlushToZero, 32);
    if (lowering->options->maximal_reconvergence)
        add_mode(lowering, SpvExecutionModeMaximallyReconvergesKHR);
    apply_inline_requirements(lowering, &function->attributes);
}

void refuse_rival_modes(Lowering *lowering) {
    for (size_t row = 0; row < COUNT_OF(rival_modes); row++) {
        uint32_t count = 0;
        for (size_t i = 0; i < COUNT_OF(rival_modes[row].modes); i++)
            count += ir_find_execution_mode(lowering->entry, rival_modes[row].modes[i]) != NULL;
        if (count > 1)
            report_error(lowering->context, lowering->entry_function->location, "the shader has more than one %s",
                         rival_modes[row].subject);
    }
}
