// A misspelled name would otherwise pass for one that has no effect on this shader.
#include "driver/flags/known_names.h"

#include "base/suggestion.h"

// From the SPIR-V registry, without SPV_. A space ends each word.
static const char extensions[] =
    "AMDX_shader_enqueue AMD_gcn_shader AMD_gpu_shader_half_float AMD_gpu_shader_half_float_fetch "
    "AMD_gpu_shader_int16 AMD_shader_ballot AMD_shader_early_and_late_fragment_tests "
    "AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask AMD_shader_image_load_store_lod "
    "AMD_shader_trinary_minmax AMD_texture_gather_bias_lod EXT_demote_to_helper_invocation EXT_descriptor_heap "
    "EXT_descriptor_indexing EXT_fragment_fully_covered EXT_fragment_invocation_density EXT_fragment_shader_interlock "
    "EXT_mesh_shader EXT_opacity_micromap EXT_physical_storage_buffer EXT_shader_atomic_float16_add "
    "EXT_shader_atomic_float_add EXT_shader_atomic_float_min_max EXT_shader_image_int64 EXT_shader_invocation_reorder "
    "EXT_shader_stencil_export EXT_shader_subgroup_partitioned EXT_shader_tile_image EXT_shader_viewport_index_layer "
    "GOOGLE_decorate_string GOOGLE_hlsl_functionality1 GOOGLE_user_type KHR_16bit_storage KHR_8bit_storage "
    "KHR_bit_instructions KHR_compute_shader_derivatives KHR_cooperative_matrix KHR_device_group KHR_expect_assume "
    "KHR_float_controls KHR_float_controls2 KHR_fragment_shader_barycentric KHR_fragment_shading_rate "
    "KHR_integer_dot_product KHR_linkonce_odr KHR_maximal_reconvergence KHR_multiview KHR_no_integer_wrap_decoration "
    "KHR_non_semantic_info KHR_physical_storage_buffer KHR_post_depth_coverage KHR_quad_control KHR_ray_cull_mask "
    "KHR_ray_query KHR_ray_tracing KHR_ray_tracing_position_fetch KHR_relaxed_extended_instruction "
    "KHR_shader_atomic_counter_ops KHR_shader_ballot KHR_shader_clock KHR_shader_draw_parameters "
    "KHR_storage_buffer_storage_class KHR_subgroup_rotate KHR_subgroup_uniform_control_flow KHR_subgroup_vote "
    "KHR_terminate_invocation KHR_uniform_group_instructions KHR_untyped_pointers KHR_variable_pointers "
    "KHR_vulkan_memory_model KHR_workgroup_memory_explicit_layout NVX_multiview_per_view_attributes "
    "NV_bindless_texture NV_compute_shader_derivatives NV_cooperative_matrix NV_cooperative_vector "
    "NV_fragment_shader_barycentric NV_geometry_shader_passthrough NV_mesh_shader NV_ray_tracing "
    "NV_ray_tracing_motion_blur NV_sample_mask_override_coverage NV_shader_atomic_fp16_vector "
    "NV_shader_image_footprint NV_shader_invocation_reorder NV_shader_sm_builtins NV_shader_subgroup_partitioned "
    "NV_shading_rate NV_stereo_view_rendering NV_viewport_array2 ";

// Ours, and those that DXC knows and that a shader can meet.
static const char warnings[] =
    "#pragma-messages #warnings absolute-value address all ambig-lit-shift ambiguous-member-template array-bounds "
    "assign-enum attribute-statement attributes availability backslash-newline-escape bad-function-cast "
    "bitfield-constant-conversion bitfield-width bitwise-op-parentheses bool-conversion builtin-macro-redefined "
    "cast-align cast-qual char-subscripts comma comma-in-init comment comments conditional-uninitialized "
    "constant-conversion constant-logical-operand conversion covered-switch-default dangling-else deprecated "
    "deprecated-declarations disabled-macro-expansion div-by-zero division-by-zero documentation double-promotion "
    "dropped-attributes duplicate-decl-specifier duplicate-enum effects-syntax empty-body empty-translation-unit "
    "endif-labels enum-compare enum-conversion everything extra extra-qualification extra-semi extra-tokens "
    "float-conversion float-equal for-loop-analysis for-redefinition format four-char-constants global-constructors "
    "header-guard header-hygiene ignored-attributes ignored-pragmas ignored-qualifiers implicit implicit-fallthrough "
    "implicitly-unsigned-literal infinite-recursion inline inline-asm int-conversion integer-overflow "
    "invalid-pp-token invalid-source-encoding keyword-macro literal-conversion literal-range local-type-template-args "
    "logical-not-parentheses logical-op-parentheses long-long loop-analysis macro-redefined main matrix-product "
    "mismatched-tags misplaced-attributes missing-braces missing-declarations missing-field-initializers "
    "missing-noreturn missing-prototypes missing-variable-declarations most multichar narrowing nested-anon-types "
    "newline-eof null-character old-style-cast overflow overloaded-shift-op-parentheses padded parameter-usage "
    "parentheses parentheses-equality pedantic pragmas redeclared-class-member reorder reserved-id-macro return-type "
    "self-assign self-assign-field sequence-point shadow shift-count-negative shift-count-overflow "
    "shift-negative-value shift-op-parentheses shift-overflow shift-sign-overflow shorten-64-to-32 sign-compare "
    "sign-conversion sizeof-array-argument sometimes-uninitialized static-float-init static-self-init "
    "string-conversion structurize-returns switch switch-bool switch-default switch-enum system-headers "
    "tautological-compare tautological-constant-out-of-range-compare tautological-overlap-compare trigraphs "
    "type-limits typedef-redefinition typename-missing undef undefined-inline undefined-internal "
    "unevaluated-expression unicode uninitialized unknown-attributes unknown-escape-sequence unknown-pragmas "
    "unknown-warning-option unnamed-type-template-args unneeded-internal-declaration unreachable-code "
    "unreachable-code-break unreachable-code-return unsequenced unsupplied-input unused unused-comparison "
    "unused-const-variable unused-function unused-label unused-local-typedef unused-macros unused-member-function "
    "unused-parameter unused-result unused-value unused-variable variadic-macros vector-conversion vexing-parse "
    "vk-emulated-features vk-ignored-features vla zero-length-array ";

// Whole families of DXC's, none of which is given here.
static const char *const warning_prefixes[] = {"c++", "c11-", "c99-", "gnu", "hlsl", "microsoft", "payload-access"};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *without_prefix(const char *text, const char *prefix) {
    return starts_with(text, prefix) ? text + strlen(prefix) : text;
}

// NULL if the name is among the words. Otherwise the end of a message, which suggests the nearest one after `prefix`.
static const char *hint_if_unknown(Arena *arena, const char *words, const char *name, const char *prefix) {
    size_t length = strlen(name);
    for (const char *word = words; *word != '\0'; word = strchr(word, ' ') + 1) {
        if (strncmp(word, name, length) == 0 && word[length] == ' ')
            return NULL;
    }
    Suggestion suggestion = {.wanted = name};
    for (const char *word = words; *word != '\0'; word = strchr(word, ' ') + 1)
        suggestion_consider(&suggestion, arena_copy_text(arena, word, strcspn(word, " ")));
    return suggestion.best != NULL ? arena_format(arena, "; did you mean '%s%s'?", prefix, suggestion.best) : "";
}

void allow_extension(FlagReader *reader) {
    Arena *arena = reader->context->arena;
    const char *name = reader->operand, *short_name = without_prefix(name, "SPV_");
    const char *hint = strcmp(name, "KHR") == 0 ? NULL : hint_if_unknown(arena, extensions, short_name, "SPV_");
    if (hint == NULL && short_name == name && strcmp(name, "KHR") != 0)
        hint = arena_format(arena, "; did you mean 'SPV_%s'?", name);
    if (hint != NULL)
        REJECT(reader, "unknown SPIR-V extension '%s'%s", name, hint);
    LIST_PUSH(arena, reader->options->allowed_extensions, name);
}

void warn_of_unknown_warnings(Context *context) {
    FOR_EACH(flag, context->options->warning_flags) {
        const char *name = without_prefix(without_prefix(*flag, "no-"), "error=");
        bool is_known = strcmp(name, "error") == 0;
        for (size_t index = 0; index < COUNT_OF(warning_prefixes); index++)
            is_known |= starts_with(name, warning_prefixes[index]);
        const char *prefix = arena_format(context->arena, "-W%.*s", (int)(name - *flag), *flag);
        const char *hint = is_known ? NULL : hint_if_unknown(context->arena, warnings, name, prefix);
        if (hint != NULL)
            report_warning(context, "unknown-warning-option", 0, "unknown warning option '-W%s'%s", *flag, hint);
    }
}
