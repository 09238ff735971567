// Headers that shaders expect the compiler to bring along. A file of the same path takes precedence, but for one.
#include "base/paths.h"
#include "parse/preprocess/cooperative_headers.h"
#include "parse/preprocess/preprocessor.h"

// The numbers are those of the SPIR-V specification.
static const char spirv_header[] =
    "#pragma once\n"
    "namespace vk {\n"
    "enum Scope {\n"
    "    ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,\n"
    "    ScopeQueueFamilyKHR = ScopeQueueFamily, ScopeShaderCallKHR, ScopeMax = 0x7FFFFFFF,\n"
    "};\n"
    "enum StorageClass { StorageClassWorkgroup = 4 };\n"
    "enum MemoryAccessMask {\n"
    "    MemoryAccessMaskNone = 0, MemoryAccessVolatileMask = 1, MemoryAccessAlignedMask = 2,\n"
    "    MemoryAccessNontemporalMask = 4, MemoryAccessMakePointerAvailableMask = 8,\n"
    "    MemoryAccessMakePointerVisibleMask = 16, MemoryAccessNonPrivatePointerMask = 32,\n"
    "    MemoryAccessMakePointerAvailableKHRMask = 8, MemoryAccessMakePointerVisibleKHRMask = 16,\n"
    "    MemoryAccessNonPrivatePointerKHRMask = 32, MemoryAccessAliasScopeINTELMaskMask = 0x10000,\n"
    "    MemoryAccessNoAliasINTELMaskMask = 0x20000,\n"
    "};\n"
    "enum CooperativeMatrixUse {\n"
    "    CooperativeMatrixUseMatrixAKHR, CooperativeMatrixUseMatrixBKHR, CooperativeMatrixUseMatrixAccumulatorKHR,\n"
    "    CooperativeMatrixUseMax = 0x7FFFFFFF,\n"
    "};\n"
    "enum CooperativeMatrixLayout {\n"
    "    CooperativeMatrixLayoutRowMajorKHR, CooperativeMatrixLayoutColumnMajorKHR,\n"
    "    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202, CooperativeMatrixLayoutColumnBlockedInterleavedARM,\n"
    "    CooperativeMatrixLayoutMax = 0x7FFFFFFF,\n"
    "};\n"
    "enum CooperativeMatrixOperandsMask {\n"
    "    CooperativeMatrixOperandsMaskNone = 0, CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1,\n"
    "    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 2,\n"
    "    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 4,\n"
    "    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 8,\n"
    "    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 16,\n"
    "};\n"
    "template <typename Pointee>\n"
    "using WorkgroupSpirvPointer =\n"
    "    const SpirvOpaqueType</* OpTypePointer */ 32, Literal<integral_constant<uint, StorageClassWorkgroup> >, "
    "Pointee>;\n"
    "template <typename Pointee> [[vk::ext_instruction(/* OpCopyObject */ 83)]]\n"
    "WorkgroupSpirvPointer<Pointee> GetGroupSharedAddress([[vk::ext_reference]] Pointee variable);\n"
    "}\n";

static const struct {
    const char *path, *text;
    bool replaces_files;
} headers[] = {
    {"vk/spirv.h", spirv_header, false},
    {"vk/opcode_selector.h", opcode_selector_header, false},
    // A build for DXC names the folder of its copy, which needs a built-in that only DXC has.
    {"vk/khr/cooperative_matrix.h", cooperative_matrix_header, true},
};

static bool ends_in(const char *path, const char *ending) {
    size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcmp(path + length - tail, ending) == 0 &&
           (length == tail || is_path_separator(path[length - tail - 1]));
}

bool read_builtin_header(const char *path, bool is_file, FileContents *contents) {
    for (size_t index = 0; index < COUNT_OF(headers); index++) {
        if (is_file ? headers[index].replaces_files && ends_in(path, headers[index].path)
                    : strcmp(path, headers[index].path) == 0) {
            *contents = (FileContents){.bytes = headers[index].text, .size = strlen(headers[index].text)};
            return true;
        }
    }
    return false;
}

#define SAMPLING_FUNCTIONS(shape, Location, lanes) \
    "float4 tex" shape "(sampler" shape " s, " Location " at) { return s.Sample(at); }\n" \
    "float4 tex" shape "(sampler" shape " s, " Location " at, " Location " x, " Location \
    " y) { return s.SampleGrad(at, x, y); }\n" \
    "float4 tex" shape "grad(sampler" shape " s, " Location " at, " Location " x, " Location \
    " y) { return s.SampleGrad(at, x, y); }\n" \
    "float4 tex" shape "bias(sampler" shape " s, float4 at) { return s.SampleBias(at." lanes ", at.w); }\n" \
    "float4 tex" shape "lod(sampler" shape " s, float4 at) { return s.SampleLevel(at." lanes ", at.w); }\n" \
    "float4 tex" shape "proj(sampler" shape " s, float4 at) { return s.Sample(at." lanes " / at.w); }\n"

FileContents direct3d9_prelude(void) {
    static const char text[] = SAMPLING_FUNCTIONS("1D", "float", "x") SAMPLING_FUNCTIONS("2D", "float2", "xy")
        SAMPLING_FUNCTIONS("3D", "float3", "xyz") SAMPLING_FUNCTIONS("CUBE", "float3", "xyz");
    return (FileContents){.bytes = text, .size = sizeof text - 1};
}
