// Derives capabilities and extensions from what the module uses, and holds them against the target.
#include "emit/emitter.h"

typedef struct Feature {
    const char *name;
    SpvCapability capability;
    const char *extension;
    uint8_t core_from;     // the SPIR-V 1.N from which the extension is not needed; 0 for never
    uint8_t needs_version; // SPIR-V 1.N
    SpvCapability implies; // which then need not be written
} Feature;

#define FEATURE(name, ...) \
    { #name, SpvCapability##name, __VA_ARGS__ }
#define WAVE_FEATURE(name) FEATURE(name, NULL, 0, 3, SpvCapabilityGroupNonUniform)
#define INDEXING_FEATURE(name, implies) FEATURE(name, "SPV_EXT_descriptor_indexing", 5, 0, SpvCapability##implies)

// A capability without a row needs nothing. `Matrix` stands for no implied one.
static const Feature features[] = {
    FEATURE(Image1D, NULL, 0, 0, SpvCapabilitySampled1D),
    FEATURE(ImageBuffer, NULL, 0, 0, SpvCapabilitySampledBuffer),
    FEATURE(ImageCubeArray, NULL, 0, 0, SpvCapabilitySampledCubeArray),
    FEATURE(GroupNonUniform, NULL, 0, 3, 0),
    WAVE_FEATURE(GroupNonUniformVote),
    WAVE_FEATURE(GroupNonUniformArithmetic),
    WAVE_FEATURE(GroupNonUniformBallot),
    WAVE_FEATURE(GroupNonUniformShuffle),
    WAVE_FEATURE(GroupNonUniformClustered),
    WAVE_FEATURE(GroupNonUniformQuad),
    FEATURE(GroupNonUniformPartitionedNV, "SPV_NV_shader_subgroup_partitioned", 0, 3, 0),
    FEATURE(QuadControlKHR, "SPV_KHR_quad_control", 0, 0, 0),
    INDEXING_FEATURE(ShaderNonUniform, Matrix),
    INDEXING_FEATURE(RuntimeDescriptorArray, Matrix),
    INDEXING_FEATURE(UniformBufferArrayNonUniformIndexing, ShaderNonUniform),
    INDEXING_FEATURE(StorageBufferArrayNonUniformIndexing, ShaderNonUniform),
    INDEXING_FEATURE(SampledImageArrayNonUniformIndexing, ShaderNonUniform),
    INDEXING_FEATURE(StorageImageArrayNonUniformIndexing, ShaderNonUniform),
    INDEXING_FEATURE(InputAttachmentArrayNonUniformIndexing, ShaderNonUniform),
    INDEXING_FEATURE(UniformTexelBufferArrayNonUniformIndexing, ShaderNonUniform),
    INDEXING_FEATURE(StorageTexelBufferArrayNonUniformIndexing, ShaderNonUniform),
    FEATURE(StorageBuffer16BitAccess, "SPV_KHR_16bit_storage", 3, 0, 0),
    FEATURE(UniformAndStorageBuffer16BitAccess, "SPV_KHR_16bit_storage", 3, 0, SpvCapabilityStorageBuffer16BitAccess),
    FEATURE(StoragePushConstant16, "SPV_KHR_16bit_storage", 3, 0, 0),
    FEATURE(StorageInputOutput16, "SPV_KHR_16bit_storage", 3, 0, 0),
    FEATURE(DrawParameters, "SPV_KHR_shader_draw_parameters", 3, 0, 0),
    FEATURE(DeviceGroup, "SPV_KHR_device_group", 3, 0, 0),
    FEATURE(MultiView, "SPV_KHR_multiview", 3, 0, 0),
    FEATURE(ShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer", 0, 0, 0),
    FEATURE(ShaderViewportMaskNV, "SPV_NV_viewport_array2", 0, 0, 0),
    FEATURE(FragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate", 0, 0, 0),
    FEATURE(FragmentDensityEXT, "SPV_EXT_fragment_invocation_density", 0, 0, 0),
    FEATURE(FragmentFullyCoveredEXT, "SPV_EXT_fragment_fully_covered", 0, 0, 0),
    FEATURE(FragmentBarycentricKHR, "SPV_KHR_fragment_shader_barycentric", 0, 0, 0),
    FEATURE(FragmentShaderSampleInterlockEXT, "SPV_EXT_fragment_shader_interlock", 0, 0, 0),
    FEATURE(FragmentShaderPixelInterlockEXT, "SPV_EXT_fragment_shader_interlock", 0, 0, 0),
    FEATURE(FragmentShaderShadingRateInterlockEXT, "SPV_EXT_fragment_shader_interlock", 0, 0, 0),
    FEATURE(SampleMaskPostDepthCoverage, "SPV_KHR_post_depth_coverage", 0, 0, 0),
    FEATURE(StencilExportEXT, "SPV_EXT_shader_stencil_export", 0, 0, 0),
    FEATURE(DemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation", 6, 0, 0),
    FEATURE(DenormPreserve, "SPV_KHR_float_controls", 4, 0, 0),
    FEATURE(DenormFlushToZero, "SPV_KHR_float_controls", 4, 0, 0),
    FEATURE(SignedZeroInfNanPreserve, "SPV_KHR_float_controls", 4, 0, 0),
    FEATURE(DotProduct, "SPV_KHR_integer_dot_product", 6, 0, 0),
    FEATURE(DotProductInputAll, "SPV_KHR_integer_dot_product", 6, 0, 0),
    FEATURE(DotProductInput4x8BitPacked, "SPV_KHR_integer_dot_product", 6, 0, 0),
    FEATURE(Int64ImageEXT, "SPV_EXT_shader_image_int64", 0, 0, 0),
    FEATURE(AtomicFloat16AddEXT, "SPV_EXT_shader_atomic_float16_add", 0, 0, 0),
    FEATURE(AtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add", 0, 0, 0),
    FEATURE(AtomicFloat64AddEXT, "SPV_EXT_shader_atomic_float_add", 0, 0, 0),
    FEATURE(AtomicFloat16MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max", 0, 0, 0),
    FEATURE(AtomicFloat32MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max", 0, 0, 0),
    FEATURE(AtomicFloat64MinMaxEXT, "SPV_EXT_shader_atomic_float_min_max", 0, 0, 0),
    FEATURE(ShaderClockKHR, "SPV_KHR_shader_clock", 0, 0, 0),
    FEATURE(PhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer", 5, 0, 0),
    FEATURE(VulkanMemoryModel, "SPV_KHR_vulkan_memory_model", 5, 3, 0),
    FEATURE(MeshShadingEXT, "SPV_EXT_mesh_shader", 0, 4, 0),
    FEATURE(MeshShadingNV, "SPV_NV_mesh_shader", 0, 0, 0),
    FEATURE(RayTracingKHR, "SPV_KHR_ray_tracing", 0, 4, 0),
    FEATURE(RayTracingOpacityMicromapEXT, "SPV_EXT_opacity_micromap", 0, 0, 0),
    FEATURE(CooperativeMatrixKHR, "SPV_KHR_cooperative_matrix", 0, 3, 0),
    FEATURE(UntypedPointersKHR, "SPV_KHR_untyped_pointers", 0, 0, 0),
    FEATURE(DescriptorHeapEXT, "SPV_EXT_descriptor_heap", 0, 4, 0),
    FEATURE(RayQueryKHR, "SPV_KHR_ray_query", 0, 0, 0),
};

// A run of enumerants that need one capability.
typedef struct Need {
    uint32_t first, last;
    SpvCapability capability;
} Need;

#define NEEDS(prefix, first, last, capability) \
    { prefix##first, prefix##last, SpvCapability##capability }

static const Need opcode_needs[] = {
    NEEDS(IR_, DEMOTE, IS_HELPER, DemoteToHelperInvocation),
    NEEDS(IR_, SIGNED_DOT, UNSIGNED_DOT, DotProduct),
    NEEDS(IR_, IS_RESIDENT, IS_RESIDENT, SparseResidency),
    NEEDS(IR_, IMAGE_SIZE, IMAGE_LOD, ImageQuery),
    NEEDS(IR_, DDX_FINE, DDY_COARSE, DerivativeControl),
    NEEDS(IR_, INTERPOLATE_AT_CENTROID, INTERPOLATE_AT_OFFSET, InterpolationFunction),
    NEEDS(IR_, WAVE_ELECT, WAVE_ELECT, GroupNonUniform),
    NEEDS(IR_, WAVE_ALL, WAVE_ALL_EQUAL, GroupNonUniformVote),
    NEEDS(IR_, WAVE_BROADCAST, WAVE_BALLOT, GroupNonUniformBallot),
    NEEDS(IR_, WAVE_SHUFFLE, WAVE_SHUFFLE_XOR, GroupNonUniformShuffle),
    NEEDS(IR_, WAVE_QUAD_BROADCAST, WAVE_QUAD_SWAP, GroupNonUniformQuad),
    NEEDS(IR_, WAVE_QUAD_ALL, WAVE_QUAD_ANY, QuadControlKHR),
    NEEDS(IR_, WAVE_PARTITION, WAVE_PARTITION, GroupNonUniformPartitionedNV),
    NEEDS(IR_, WAVE_BALLOT_COUNT, WAVE_BALLOT_COUNT, GroupNonUniformBallot),
    NEEDS(IR_, READ_CLOCK, READ_CLOCK, ShaderClockKHR),
    NEEDS(IR_, EMIT_STREAM_VERTEX, END_STREAM_PRIMITIVE, GeometryStreams),
    NEEDS(IR_, QUERY_INITIALIZE, QUERY_WORLD_TO_OBJECT, RayQueryKHR),
};

static const Need group_operation_needs[] = {
    NEEDS(SpvGroupOperation, Reduce, ExclusiveScan, GroupNonUniformArithmetic),
    NEEDS(SpvGroupOperation, ClusteredReduce, ClusteredReduce, GroupNonUniformClustered),
    NEEDS(SpvGroupOperation, PartitionedReduceNV, PartitionedExclusiveScanNV, GroupNonUniformPartitionedNV),
};

static const Need model_needs[] = {
    NEEDS(SpvExecutionModel, TessellationControl, TessellationEvaluation, Tessellation),
    NEEDS(SpvExecutionModel, Geometry, Geometry, Geometry),
    NEEDS(SpvExecutionModel, TaskNV, MeshNV, MeshShadingNV),
    NEEDS(SpvExecutionModel, RayGenerationKHR, CallableKHR, RayTracingKHR),
    NEEDS(SpvExecutionModel, TaskEXT, MeshEXT, MeshShadingEXT),
};

static const Need mode_needs[] = {
    NEEDS(SpvExecutionMode, Xfb, Xfb, TransformFeedback),
    NEEDS(SpvExecutionMode, PostDepthCoverage, PostDepthCoverage, SampleMaskPostDepthCoverage),
    NEEDS(SpvExecutionMode, DenormPreserve, DenormPreserve, DenormPreserve),
    NEEDS(SpvExecutionMode, DenormFlushToZero, DenormFlushToZero, DenormFlushToZero),
    NEEDS(SpvExecutionMode, SignedZeroInfNanPreserve, SignedZeroInfNanPreserve, SignedZeroInfNanPreserve),
    NEEDS(SpvExecutionMode, StencilRefReplacingEXT, StencilRefReplacingEXT, StencilExportEXT),
    NEEDS(SpvExecutionMode, StencilRefUnchangedFrontAMD, StencilRefLessBackAMD, StencilExportEXT),
    NEEDS(SpvExecutionMode, RequireFullQuadsKHR, RequireFullQuadsKHR, QuadControlKHR),
    NEEDS(SpvExecutionMode, DerivativeGroupQuadsNV, DerivativeGroupQuadsNV, ComputeDerivativeGroupQuadsNV),
    NEEDS(SpvExecutionMode, DerivativeGroupLinearNV, DerivativeGroupLinearNV, ComputeDerivativeGroupLinearNV),
    NEEDS(SpvExecutionMode, PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT, FragmentShaderPixelInterlockEXT),
    NEEDS(SpvExecutionMode, SampleInterlockOrderedEXT, SampleInterlockUnorderedEXT, FragmentShaderSampleInterlockEXT),
    NEEDS(SpvExecutionMode, ShadingRateInterlockOrderedEXT, ShadingRateInterlockUnorderedEXT,
          FragmentShaderShadingRateInterlockEXT),
};

static const Need built_in_needs[] = {
    NEEDS(SpvBuiltIn, ClipDistance, ClipDistance, ClipDistance),
    NEEDS(SpvBuiltIn, CullDistance, CullDistance, CullDistance),
    NEEDS(SpvBuiltIn, SampleId, SamplePosition, SampleRateShading),
    NEEDS(SpvBuiltIn, SubgroupSize, SubgroupLocalInvocationId, GroupNonUniform),
    NEEDS(SpvBuiltIn, SubgroupEqMask, SubgroupLtMask, GroupNonUniformBallot),
    NEEDS(SpvBuiltIn, BaseVertex, DrawIndex, DrawParameters),
    NEEDS(SpvBuiltIn, PrimitiveShadingRateKHR, PrimitiveShadingRateKHR, FragmentShadingRateKHR),
    NEEDS(SpvBuiltIn, DeviceIndex, DeviceIndex, DeviceGroup),
    NEEDS(SpvBuiltIn, ViewIndex, ViewIndex, MultiView),
    NEEDS(SpvBuiltIn, ShadingRateKHR, ShadingRateKHR, FragmentShadingRateKHR),
    NEEDS(SpvBuiltIn, FragStencilRefEXT, FragStencilRefEXT, StencilExportEXT),
    NEEDS(SpvBuiltIn, ViewportMaskNV, ViewportMaskNV, ShaderViewportMaskNV),
    NEEDS(SpvBuiltIn, FullyCoveredEXT, FullyCoveredEXT, FragmentFullyCoveredEXT),
    NEEDS(SpvBuiltIn, BaryCoordKHR, BaryCoordNoPerspKHR, FragmentBarycentricKHR),
    NEEDS(SpvBuiltIn, FragSizeEXT, FragInvocationCountEXT, FragmentDensityEXT),
};

static const Need decoration_needs[] = {
    NEEDS(SpvDecoration, Sample, Sample, SampleRateShading),
    NEEDS(SpvDecoration, Stream, Stream, GeometryStreams),
    NEEDS(SpvDecoration, XfbBuffer, XfbStride, TransformFeedback),
    NEEDS(SpvDecoration, InputAttachmentIndex, InputAttachmentIndex, InputAttachment),
    NEEDS(SpvDecoration, PerVertexKHR, PerVertexKHR, FragmentBarycentricKHR),
};

static const Need format_needs[] = {
    NEEDS(SpvImageFormat, Rg32f, R8Snorm, StorageImageExtendedFormats),
    NEEDS(SpvImageFormat, Rg32i, R8i, StorageImageExtendedFormats),
    NEEDS(SpvImageFormat, Rgb10a2ui, R8ui, StorageImageExtendedFormats),
    NEEDS(SpvImageFormat, R64ui, R64i, Int64ImageEXT),
};

static void require_first_need(Emitter *emitter, const Need *needs, size_t count, uint32_t enumerant) {
    for (size_t index = 0; index < count && needs[index].first <= enumerant; index++) {
        if (enumerant <= needs[index].last)
            require_capability(emitter, needs[index].capability);
    }
}

// The table is in ascending order.
#define REQUIRE_FROM(emitter, needs, enumerant) require_first_need(emitter, needs, COUNT_OF(needs), enumerant)

static const Feature *find_feature(SpvCapability capability) {
    for (size_t index = 0; index < COUNT_OF(features); index++) {
        if (features[index].capability == capability)
            return &features[index];
    }
    return NULL;
}

bool has_capability(const Emitter *emitter, SpvCapability capability) {
    FOR_EACH(present, emitter->capabilities) {
        if (*present == capability)
            return true;
    }
    return false;
}

void require_capability(Emitter *emitter, SpvCapability capability) {
    if (has_capability(emitter, capability))
        return;
    LIST_PUSH(emitter->arena, emitter->capabilities, capability);
    const Feature *feature = find_feature(capability);
    if (feature == NULL)
        return;
    if (!targets_at_least(emitter, feature->needs_version)) {
        const char *environment = feature->needs_version == 3 ? "vulkan1.1" : "vulkan1.1spirv1.4";
        report_error(emitter->context, emitter->location,
                     "the capability %s needs SPIR-V 1.%u: pass -fspv-target-env=%s or later", feature->name,
                     feature->needs_version, environment);
    }
    if (feature->extension != NULL && (feature->core_from == 0 || !targets_at_least(emitter, feature->core_from)))
        require_extension(emitter, feature->extension);
}

static bool is_listed(const StringList *list, const char *name) {
    FOR_EACH(item, *list) {
        if (strcmp(*item, name) == 0)
            return true;
    }
    return false;
}

static bool is_allowed(const Emitter *emitter, const char *extension) {
    const StringList *allowed = &emitter->options->allowed_extensions;
    return allowed->count == 0 || is_listed(allowed, extension) || is_listed(&emitter->module->extensions, extension) ||
           (is_listed(allowed, "KHR") && strncmp(extension, "SPV_KHR_", strlen("SPV_KHR_")) == 0);
}

void require_extension(Emitter *emitter, const char *name) {
    if (is_listed(&emitter->extensions, name))
        return;
    LIST_PUSH(emitter->arena, emitter->extensions, name);
    if (!is_allowed(emitter, name))
        report_error(emitter->context, emitter->location,
                     "the extension %s is needed, but -fspv-extension does not allow it", name);
}

static void require_for_image(Emitter *emitter, const IrType *type) {
    const IrImage *image = &type->image;
    bool is_storage = image->is_storage && image->dimension != SpvDimSubpassData;
    if (image->dimension == SpvDim1D)
        require_capability(emitter, is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (image->dimension == SpvDimBuffer)
        require_capability(emitter, is_storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
    if (image->dimension == SpvDimCube && image->is_arrayed)
        require_capability(emitter, is_storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray);
    if (image->dimension == SpvDimSubpassData)
        require_capability(emitter, SpvCapabilityInputAttachment);
    if (is_storage && image->is_multisampled)
        require_capability(emitter, SpvCapabilityStorageImageMultisample);
    if (is_storage && image->is_multisampled && image->is_arrayed)
        require_capability(emitter, SpvCapabilityImageMSArray);
    if (type->element->kind == IR_TYPE_INT && type->element->width == 64)
        require_capability(emitter, SpvCapabilityInt64ImageEXT);
    REQUIRE_FROM(emitter, format_needs, image->format);
}

void require_for_type(Emitter *emitter, const IrType *type) {
    if (type->kind == IR_TYPE_INT && type->width != 32)
        require_capability(emitter, type->width == 64   ? SpvCapabilityInt64
                                    : type->width == 16 ? SpvCapabilityInt16
                                                        : SpvCapabilityInt8);
    if (type->kind == IR_TYPE_FLOAT && type->width != 32)
        require_capability(emitter, type->width == 64 ? SpvCapabilityFloat64 : SpvCapabilityFloat16);
    if (type->kind == IR_TYPE_IMAGE)
        require_for_image(emitter, type);
    if (type->kind == IR_TYPE_RAY_QUERY)
        require_capability(emitter, SpvCapabilityRayQueryKHR);
    // Either of two capabilities allows the type, and the entry points have asked for theirs by now.
    if (type->kind == IR_TYPE_ACCELERATION_STRUCTURE && !has_capability(emitter, SpvCapabilityRayTracingKHR))
        require_capability(emitter, SpvCapabilityRayQueryKHR);
    if (type->kind == IR_TYPE_POINTER && type->storage == SpvStorageClassPhysicalStorageBuffer) {
        require_capability(emitter, SpvCapabilityPhysicalStorageBufferAddresses);
        require_for_storage(emitter, type);
    }
}

static bool holds_16_bits(const IrType *type) {
    if (type->kind != IR_TYPE_STRUCT)
        return ir_is_composite(type) ? holds_16_bits(type->element) : type->width == 16;
    for (uint32_t index = 0; index < type->count; index++) {
        if (holds_16_bits(type->members[index].type))
            return true;
    }
    return false;
}

void require_for_storage(Emitter *emitter, const IrType *pointer) {
    const IrType *type = pointer->element;
    check_layout(emitter, pointer);
    if (type->kind == IR_TYPE_ARRAY && type->count == 0 && pointer->storage != SpvStorageClassPhysicalStorageBuffer)
        require_capability(emitter, SpvCapabilityRuntimeDescriptorArray);
    SpvCapability capability;
    switch (pointer->storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput: capability = SpvCapabilityStorageInputOutput16; break;
    case SpvStorageClassPushConstant: capability = SpvCapabilityStoragePushConstant16; break;
    case SpvStorageClassUniform: capability = SpvCapabilityUniformAndStorageBuffer16BitAccess; break;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassPhysicalStorageBuffer: capability = SpvCapabilityStorageBuffer16BitAccess; break;
    default: return;
    }
    if (holds_16_bits(type))
        require_capability(emitter, capability);
}

void require_for_decoration(Emitter *emitter, const IrDecoration *decoration) {
    REQUIRE_FROM(emitter, decoration_needs, decoration->kind);
    if (decoration->kind == SpvDecorationBuiltIn && decoration->literals.count > 0)
        REQUIRE_FROM(emitter, built_in_needs, decoration->literals.items[0]);
    if (decoration->takes_ids && !targets_at_least(emitter, 2))
        report_error(emitter->context, emitter->module->inline_spirv,
                     "a decoration with id operands needs SPIR-V 1.2: pass -fspv-target-env=vulkan1.1 or later");
    if (decoration->kind == SpvDecorationUserTypeGOOGLE)
        require_extension(emitter, "SPV_GOOGLE_user_type");
    if ((decoration->text != NULL || decoration->kind == SpvDecorationCounterBuffer) && !targets_at_least(emitter, 4))
        require_extension(emitter, "SPV_GOOGLE_hlsl_functionality1");
}

// The vendor's extension covers compute shaders alone, and is for those who allow only that.
static const char *derivatives_extension(const Emitter *emitter, SpvExecutionModel model) {
    static const char vendor[] = "SPV_NV_compute_shader_derivatives", khronos[] = "SPV_KHR_compute_shader_derivatives";
    bool suits_vendor = model == SpvExecutionModelGLCompute && is_allowed(emitter, vendor);
    return suits_vendor && !is_allowed(emitter, khronos) ? vendor : khronos;
}

void require_for_entry_point(Emitter *emitter, const IrEntryPoint *entry) {
    REQUIRE_FROM(emitter, model_needs, entry->model);
    FOR_EACH(item, entry->modes) {
        SpvExecutionMode mode = item->mode;
        REQUIRE_FROM(emitter, mode_needs, mode);
        if (mode == SpvExecutionModeDerivativeGroupQuadsNV || mode == SpvExecutionModeDerivativeGroupLinearNV)
            require_extension(emitter, derivatives_extension(emitter, entry->model));
        if (mode == SpvExecutionModeMaximallyReconvergesKHR)
            require_extension(emitter, "SPV_KHR_maximal_reconvergence");
        if (mode == SpvExecutionModeEarlyAndLateFragmentTestsAMD ||
            (mode >= SpvExecutionModeStencilRefUnchangedFrontAMD && mode <= SpvExecutionModeStencilRefLessBackAMD))
            require_extension(emitter, "SPV_AMD_shader_early_and_late_fragment_tests");
    }
}

void require_for_stage_variable(Emitter *emitter, SpvExecutionModel model, const IrGlobal *global) {
    const IrDecoration *decoration = ir_find_decoration(&global->decorations, SpvDecorationBuiltIn);
    if (decoration == NULL || decoration->literals.count == 0)
        return;
    SpvBuiltIn built_in = (SpvBuiltIn)decoration->literals.items[0];
    bool is_pixel = model == SpvExecutionModelFragment, is_layer = built_in == SpvBuiltInLayer;
    if (is_pixel && (is_layer || built_in == SpvBuiltInPrimitiveId))
        require_capability(emitter, SpvCapabilityGeometry);
    if (built_in == SpvBuiltInViewportIndex && (is_pixel || model == SpvExecutionModelGeometry))
        require_capability(emitter, SpvCapabilityMultiViewport);
    if ((!is_layer && built_in != SpvBuiltInViewportIndex) || model > SpvExecutionModelTessellationEvaluation)
        return;
    if (targets_at_least(emitter, 5))
        require_capability(emitter, is_layer ? SpvCapabilityShaderLayer : SpvCapabilityShaderViewportIndex);
    else
        require_capability(emitter, SpvCapabilityShaderViewportIndexLayerEXT);
}

static void require_for_atomic(Emitter *emitter, const IrValue *atomic) {
    static const SpvCapability by_width[][3] = {
        {SpvCapabilityAtomicFloat16AddEXT, SpvCapabilityAtomicFloat32AddEXT, SpvCapabilityAtomicFloat64AddEXT},
        {SpvCapabilityAtomicFloat16MinMaxEXT, SpvCapabilityAtomicFloat32MinMaxEXT, SpvCapabilityAtomicFloat64MinMaxEXT},
    };
    const IrType *type = ir_operand(atomic, 0)->type->element;
    if (type->kind == IR_TYPE_INT && type->width == 64)
        require_capability(emitter, SpvCapabilityInt64Atomics);
    if (ir_is_among(atomic->op, IR_FLOAT_ATOMICS))
        require_capability(emitter, by_width[atomic->op != IR_ATOMIC_FLOAT_ADD][type->width / 32]);
    if (emitter->has_memory_model && ir_operand(atomic, 1)->bits == SpvScopeDevice)
        require_capability(emitter, SpvCapabilityVulkanMemoryModelDeviceScope);
}

// The flags that the source names, also where it joins them with others or chooses among them at run time.
static uint64_t named_flags(const IrValue *flags, uint32_t depth) {
    enum { DEEPEST = 8 };
    if (flags->op == IR_CONSTANT)
        return flags->bits;
    uint64_t named = 0;
    if ((flags->op == IR_BIT_OR || flags->op == IR_SELECT) && depth < DEEPEST) {
        for (uint32_t index = flags->op == IR_SELECT; index < flags->operand_count; index++)
            named |= named_flags(ir_operand(flags, index), depth + 1);
    }
    return named;
}

static void require_for_ray_flags(Emitter *emitter, const IrValue *flags) {
    uint64_t named = named_flags(flags, 0);
    if (named & (SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask))
        require_capability(emitter, SpvCapabilityRayTraversalPrimitiveCullingKHR);
    if (named & SpvRayFlagsForceOpacityMicromap2StateEXTMask)
        require_capability(emitter, SpvCapabilityRayTracingOpacityMicromapEXT);
}

void require_for_instruction(Emitter *emitter, const IrValue *instruction) {
    IrOp op = instruction->op;
    REQUIRE_FROM(emitter, opcode_needs, op);
    if (ir_is_among(op, IR_WAVE_REDUCTIONS))
        REQUIRE_FROM(emitter, group_operation_needs, instruction->literals[0]);
    if (ir_is_among(instruction->op, IR_ATOMICS))
        require_for_atomic(emitter, instruction);
    if (op == IR_TRACE_RAY || op == IR_QUERY_INITIALIZE)
        require_for_ray_flags(emitter, ir_operand(instruction, op == IR_TRACE_RAY ? 1 : 2));
    if (op == IR_SIGNED_DOT || op == IR_UNSIGNED_DOT)
        require_capability(emitter, instruction->literal_count > 0 ? SpvCapabilityDotProductInput4x8BitPacked
                                                                   : SpvCapabilityDotProductInputAll);
    // SPIR-V 1.6 took over the rest of the extension, but not this instruction.
    if (op == IR_IS_HELPER)
        require_extension(emitter, "SPV_EXT_demote_to_helper_invocation");
}

// Inline SPIR-V need not ask for what an instruction that the IR knows is known to need.
void require_for_foreign(Emitter *emitter, const IrForeign *foreign) {
    if (foreign->instruction_set != NULL && strncmp(foreign->instruction_set, "SPV_", strlen("SPV_")) == 0)
        require_extension(emitter, foreign->instruction_set);
    for (IrOp op = 0; op < IR_OP_COUNT && foreign->instruction_set == NULL; op++) {
        if (ir_opcodes[op].spirv == foreign->opcode && (ir_opcodes[op].traits & IR_EXTENDED) == 0)
            REQUIRE_FROM(emitter, opcode_needs, op);
    }
}

static SpvCapability non_uniform_capability(SpvStorageClass storage, const IrType *descriptor) {
    if (storage == SpvStorageClassUniform)
        return SpvCapabilityUniformBufferArrayNonUniformIndexing;
    if (storage == SpvStorageClassStorageBuffer)
        return SpvCapabilityStorageBufferArrayNonUniformIndexing;
    if (descriptor->kind == IR_TYPE_SAMPLER || descriptor->kind == IR_TYPE_SAMPLED_IMAGE)
        return SpvCapabilitySampledImageArrayNonUniformIndexing;
    if (descriptor->kind != IR_TYPE_IMAGE)
        return SpvCapabilityShaderNonUniform;
    const IrImage *image = &descriptor->image;
    if (image->dimension == SpvDimSubpassData)
        return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
    if (image->dimension == SpvDimBuffer)
        return image->is_storage ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                                 : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    return image->is_storage ? SpvCapabilityStorageImageArrayNonUniformIndexing
                             : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

void require_for_non_uniform_index(Emitter *emitter, const IrType *pointer_to_descriptors) {
    const IrType *descriptor = ir_without_arrays(pointer_to_descriptors->element);
    require_capability(emitter, SpvCapabilityShaderNonUniform);
    require_capability(emitter, non_uniform_capability(pointer_to_descriptors->storage, descriptor));
}

Id import_id(Emitter *emitter, const char *name) {
    FOR_EACH(import, emitter->imports) {
        if (import->name == name || strcmp(import->name, name) == 0)
            return import->id;
    }
    if (strncmp(name, "NonSemantic.", strlen("NonSemantic.")) == 0 && !targets_at_least(emitter, 6))
        require_extension(emitter, "SPV_KHR_non_semantic_info");
    Id id = writer_new_id(&emitter->writer);
    Section *section = writer_begin(&emitter->writer, SECTION_IMPORTS, SpvOpExtInstImport);
    put_result(section, id);
    put_string(section, name);
    LIST_PUSH(emitter->arena, emitter->imports, (Import){name, id});
    return id;
}

static bool is_implied(const Emitter *emitter, SpvCapability capability) {
    // SPIRV-Cross asks GLSL for the extension behind `nonuniformEXT` only if it finds this one.
    if (capability == SpvCapabilityShaderNonUniform)
        return false;
    FOR_EACH(present, emitter->capabilities) {
        const Feature *feature = find_feature((SpvCapability)*present);
        if (feature != NULL && feature->implies == capability)
            return true;
    }
    return false;
}

void write_features(Emitter *emitter) {
    FOR_EACH(capability, emitter->capabilities) {
        if (!is_implied(emitter, (SpvCapability)*capability))
            put_literal(writer_begin(&emitter->writer, SECTION_CAPABILITIES, SpvOpCapability), *capability);
    }
    FOR_EACH(extension, emitter->extensions)
        put_string(writer_begin(&emitter->writer, SECTION_EXTENSIONS, SpvOpExtension), *extension);

    bool has_addresses = has_capability(emitter, SpvCapabilityPhysicalStorageBufferAddresses);
    Section *section = writer_begin(&emitter->writer, SECTION_IMPORTS, SpvOpMemoryModel);
    put_literal(section, has_addresses ? SpvAddressingModelPhysicalStorageBuffer64 : SpvAddressingModelLogical);
    put_literal(section, emitter->has_memory_model ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450);
}
