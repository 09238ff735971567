// The words of the IR's text form.
#include "ssa/text/spelling.h"

#include "ssa/ir.h"

const IrSpelling ir_flag_words[] = {
    {"precise", IR_PRECISE},           {"exact", IR_EXACT},
    {"non_uniform", IR_NON_UNIFORM},   {"relaxed", IR_RELAXED},
    {"hint_unroll", IR_HINT_UNROLL},   {"hint_loop", IR_HINT_LOOP},
    {"hint_flatten", IR_HINT_FLATTEN}, {"lazy", IR_LAZY},
    {"hint_branch", IR_HINT_BRANCH},   {0},
};

const IrSpelling ir_type_words[] = {
    {"void", IR_TYPE_VOID},
    {"vector", IR_TYPE_VECTOR},
    {"matrix", IR_TYPE_MATRIX},
    {"array", IR_TYPE_ARRAY},
    {"struct", IR_TYPE_STRUCT},
    {"ptr", IR_TYPE_POINTER},
    {"image", IR_TYPE_IMAGE},
    {"sampler", IR_TYPE_SAMPLER},
    {"sampled_image", IR_TYPE_SAMPLED_IMAGE},
    {"acceleration_structure", IR_TYPE_ACCELERATION_STRUCTURE},
    {"ray_query", IR_TYPE_RAY_QUERY},
    {"foreign", IR_TYPE_FOREIGN},
    {0},
};

const IrSpelling ir_storage_words[] = {
    {"uniform_constant", SpvStorageClassUniformConstant},
    {"input", SpvStorageClassInput},
    {"uniform", SpvStorageClassUniform},
    {"output", SpvStorageClassOutput},
    {"workgroup", SpvStorageClassWorkgroup},
    {"private", SpvStorageClassPrivate},
    {"function", SpvStorageClassFunction},
    {"push_constant", SpvStorageClassPushConstant},
    {"image", SpvStorageClassImage},
    {"storage_buffer", SpvStorageClassStorageBuffer},
    {"physical_storage_buffer", SpvStorageClassPhysicalStorageBuffer},
    {0},
};

const IrSpelling ir_dimension_words[] = {
    {"1d", SpvDim1D},
    {"2d", SpvDim2D},
    {"3d", SpvDim3D},
    {"cube", SpvDimCube},
    {"buffer", SpvDimBuffer},
    {"subpass", SpvDimSubpassData},
    {0},
};

const IrSpelling ir_decoration_words[] = {
    {"relaxed_precision", SpvDecorationRelaxedPrecision},
    {"spec_id", SpvDecorationSpecId},
    {"built_in", SpvDecorationBuiltIn},
    {"no_perspective", SpvDecorationNoPerspective},
    {"flat", SpvDecorationFlat},
    {"patch", SpvDecorationPatch},
    {"centroid", SpvDecorationCentroid},
    {"sample", SpvDecorationSample},
    {"invariant", SpvDecorationInvariant},
    {"volatile", SpvDecorationVolatile},
    {"coherent", SpvDecorationCoherent},
    {"non_writable", SpvDecorationNonWritable},
    {"non_readable", SpvDecorationNonReadable},
    {"location", SpvDecorationLocation},
    {"component", SpvDecorationComponent},
    {"index", SpvDecorationIndex},
    {"binding", SpvDecorationBinding},
    {"descriptor_set", SpvDecorationDescriptorSet},
    {0},
};

const IrSpelling ir_model_words[] = {
    {"vertex", SpvExecutionModelVertex},
    {"tessellation_control", SpvExecutionModelTessellationControl},
    {"tessellation_evaluation", SpvExecutionModelTessellationEvaluation},
    {"geometry", SpvExecutionModelGeometry},
    {"fragment", SpvExecutionModelFragment},
    {"compute", SpvExecutionModelGLCompute},
    {0},
};

#define BUILTIN(name) \
    { #name, SpvBuiltIn##name }

const IrSpelling ir_built_in_words[] = {
    BUILTIN(Position),
    BUILTIN(PointSize),
    BUILTIN(ClipDistance),
    BUILTIN(CullDistance),
    BUILTIN(PrimitiveId),
    BUILTIN(InvocationId),
    BUILTIN(Layer),
    BUILTIN(ViewportIndex),
    BUILTIN(TessLevelOuter),
    BUILTIN(TessLevelInner),
    BUILTIN(TessCoord),
    BUILTIN(FragCoord),
    BUILTIN(FrontFacing),
    BUILTIN(SampleId),
    BUILTIN(SampleMask),
    BUILTIN(FragDepth),
    BUILTIN(WorkgroupId),
    BUILTIN(LocalInvocationId),
    BUILTIN(GlobalInvocationId),
    BUILTIN(LocalInvocationIndex),
    BUILTIN(VertexIndex),
    BUILTIN(InstanceIndex),
    BUILTIN(BaseVertex),
    BUILTIN(BaseInstance),
    BUILTIN(DrawIndex),
    BUILTIN(ViewIndex),
    {0},
};

const char *ir_word_for(const IrSpelling *table, uint32_t value) {
    while (table->word != NULL && table->value != value)
        table++;
    return table->word;
}

void ir_append_word(Text *output, const IrSpelling *table, uint32_t value) {
    const char *word = ir_word_for(table, value);
    if (word != NULL)
        text_append(output, word);
    else
        text_format(output, "%u", value);
}
