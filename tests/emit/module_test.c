// Declarations, decorations, capabilities and what differs between targets.
#include "tests/emit/emitted.h"

#define TEXTURE \
    "type $image = image<f32, 2d>\nglobal @image: ptr<uniform_constant, $image> [descriptor_set 0, binding 0]\n" \
    "global @sampler: ptr<uniform_constant, sampler> [descriptor_set 0, binding 1]"
#define COMBINED \
    "%image = load $image @image; %sampler = load sampler @sampler\n" \
    "%both = sampled_image sampled_image<$image> %image, %sampler\n"

Test(module, only_what_is_reached_or_kept_is_written) {
    expect_text(emitted(COMPUTE_WITH("global @a: ptr<uniform_constant, sampler> [descriptor_set 0, binding 7]\n"
                                     "global @b: ptr<uniform_constant, sampler> [descriptor_set 0, binding 8] kept\n"
                                     "function @unused(): f64 { return f64(1.0) }",
                                     "")),
                "!Binding 7", "Binding 8", "!Float64");
}

Test(module, storage_buffers_and_interface_lists_follow_the_version) {
    expect_text(emitted(COMPUTE("")), "BufferBlock", "!StorageBuffer", "\"main\"\n");
    expect_text(emitted_with(spirv_options(4), COMPUTE("")), "!BufferBlock", "StorageBuffer", "\"main\" %");
}

#define TWIN_BUFFERS \
    COMPUTE_WITH( \
        "global @a: ptr<uniform, struct<f32 \"x\" offset 0> block named \"A\"> [descriptor_set 0, binding 1] kept\n" \
        "global @b: ptr<uniform, struct<f32 \"y\" offset 0> block named \"B\"> [descriptor_set 0, binding 2] kept", \
        "")

Test(module, structs_that_differ_in_name_alone_are_one_unless_names_are_kept) {
    cr_expect_eq(count_occurrences(emitted(TWIN_BUFFERS), "OpTypeStruct"), 2);
    expect_text(emitted(TWIN_BUFFERS), "!OpName");
    Options options = spirv_options(0);
    options.keep_names = true;
    expect_text(emitted_with(options, TWIN_BUFFERS), "OpMemberName %A 0 \"x\"", "OpMemberName %B 0 \"y\"");
}

Test(module, a_sampled_image_is_made_in_each_block_that_uses_it) {
    const char *listing =
        emitted(PIXEL(TEXTURE, COMBINED "%a = sample f32x4 %both, %uv; store @colour, %a\n"
                                        "%x = extract f32 %a [0]; %c = float_less bool %x, 0.5\n"
                                        "if %c { %b = sample f32x4 %both, %uv; store @colour, %b; yield }"));
    cr_expect_eq(count_occurrences(listing, "= OpSampledImage"), 2, "%s", listing);
}

Test(module, constant_offsets_need_no_capability) {
    expect_text(emitted(PIXEL(TEXTURE, COMBINED "%a = sample f32x4 %both, %uv, i32x2(1, -1) [16]; store @colour, %a")),
                "ConstOffset", "!ImageGatherExtended");
    expect_text(emitted(PIXEL(TEXTURE, COMBINED "%a = sample f32x4 %both, %uv, i32x2(null) [16]; store @colour, %a")),
                "!Offset");
}

Test(module, only_a_gather_takes_a_variable_offset) {
    expect_text(emitted(PIXEL(TEXTURE, COMBINED "%o = float_to_signed i32x2 %uv\n"
                                                "%a = gather f32x4 %both, %uv, 0, %o [16]; store @colour, %a")),
                "ImageGatherExtended");
    expect_emit_error(spirv_options(0),
                      PIXEL(TEXTURE, COMBINED "%o = float_to_signed i32x2 %uv\n%a = sample f32x4 %both, %uv, %o [16]"),
                      "offset must be a constant");
}

Test(module, an_image_value_has_its_variables_format) {
    expect_text(
        emitted(COMPUTE_WITH("global @image: ptr<uniform_constant, image<s32, 2d storage format 24>> "
                             "[descriptor_set 0, binding 1]",
                             "%image = load image<s32, 2d storage> @image\n"
                             "%texel = image_read i32x4 %image, i32x2(1); image_write %image, i32x2(2), %texel\n"
                             "%p = texel_pointer ptr<image, s32> %image, i32x2(1), 0\n"
                             "%old = atomic_add i32 %p, 1, 0, %u")),
        "R32i", "!WithoutFormat", "OpImageTexelPointer");
}

Test(module, flags_become_decorations) {
    expect_text(emitted(COMPUTE("%a = float_mul precise f32 %f, %f; %b = float_add relaxed f32 %a, %f; store %pf, %b")),
                "NoContraction", "RelaxedPrecision");
    expect_text(emitted(COMPUTE("%a = float_mul exact non_uniform f32 %f, %f; store %pf, %a")), "!NoContraction",
                "!NonUniform");
}

#define UNBOUNDED \
    COMPUTE_WITH("global @all: ptr<uniform_constant, array<image<f32, 2d>, 0>> [descriptor_set 0, binding 1]", \
                 "%p = chain non_uniform ptr<uniform_constant, image<f32, 2d>> @all, %u\n" \
                 "%image = load non_uniform image<f32, 2d> %p; %levels = image_levels i32 %image; store %pu, %levels")

Test(module, an_extension_is_dropped_once_the_target_includes_it) {
    expect_text(emitted(UNBOUNDED), "RuntimeDescriptorArray", "SampledImageArrayNonUniformIndexing", " NonUniform\n",
                "SPV_EXT_descriptor_indexing");
    expect_text(emitted_with(spirv_options(5), UNBOUNDED), "RuntimeDescriptorArray", "!OpExtension");
}

Test(module, an_extension_must_be_allowed) {
    Options options = spirv_options(0);
    const char *allowed = "KHR";
    options.allowed_extensions = (StringList){&allowed, 1, 1};
    expect_emit_error(options, UNBOUNDED, "SPV_EXT_descriptor_indexing");
}

#define WAVE_SUM COMPUTE("%sum = wave_int_add i32 3, %s [0]; %one = wave_broadcast i32 3, %sum, %u; store %ps, %one")

Test(module, wave_operations_need_vulkan_1_1) {
    expect_emit_error(spirv_options(0), WAVE_SUM, "-fspv-target-env=vulkan1.1");
    expect_text(emitted_with(spirv_options(3), WAVE_SUM), "GroupNonUniformArithmetic", "OpGroupNonUniformShuffle");
    expect_text(emitted_with(spirv_options(5), WAVE_SUM), "OpGroupNonUniformBroadcast");
}

#define COHERENT_STORE \
    COMPUTE_WITH( \
        "global @shared: ptr<storage_buffer, struct<f32 offset 0> block> [descriptor_set 0, binding 1, coherent]", \
        "%p = chain ptr<storage_buffer, f32> @shared, 0; store %p, %f; control_barrier 2, 1, 72")

Test(module, coherence_is_spelled_as_the_memory_model_wants) {
    Options options = spirv_options(5);
    expect_text(emitted_with(options, COHERENT_STORE), "Coherent", "OpControlBarrier %uint_2 %uint_1 %uint_72");
    options.vulkan_memory_model = true;
    expect_text(emitted_with(options, COHERENT_STORE), "!Coherent", "MakePointerAvailable", "Logical Vulkan");
}

Test(module, physical_pointers_are_aligned) {
    expect_text(emitted(COMPUTE("%address = unsigned_resize i64 %u\n"
                                "%p = address_to_pointer ptr<physical_storage_buffer, f32> %address; store %p, %f")),
                "Aligned 4", "PhysicalStorageBuffer64", "SPV_KHR_physical_storage_buffer");
}

Test(module, inline_spirv_and_printf) {
    expect_text(emitted(COMPUTE("%r = foreign f32 opcode 13 of \"GLSL.std.450\" \"o\" %f; print \"%f\", %r")), " Sin ",
                "NonSemantic.DebugPrintf", "SPV_KHR_non_semantic_info");
}

Test(module, a_specialization_constant_keeps_its_id_and_default) {
    expect_text(emitted(COMPUTE_WITH("specialization @count: i32 = 7 [spec_id 3]", "store %ps, @count")), "SpecId 3",
                "OpSpecConstant %uint 7");
}

Test(module, a_library_exports_its_functions) {
    expect_text(emitted_with((Options){.universal_environment = true, .spirv_version = SPIRV_VERSION(1, 5)},
                             "function @twice(%x: f32): f32 exported { %y = float_add f32 %x, %x; return %y }"),
                "LinkageAttributes \"twice\" Export");
}
