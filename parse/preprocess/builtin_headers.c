// Headers that shaders expect the compiler to bring along. A file of the same path takes precedence.
#include "parse/preprocess/preprocessor.h"

// The numbers are those of the SPIR-V specification.
static const char spirv_header[] =
    "#pragma once\n"
    "namespace vk {\n"
    "enum Scope {\n"
    "    ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,\n"
    "    ScopeQueueFamilyKHR = ScopeQueueFamily, ScopeShaderCallKHR,\n"
    "};\n"
    "enum StorageClass { StorageClassWorkgroup = 4 };\n"
    "enum MemoryAccessMask {\n"
    "    MemoryAccessMaskNone = 0, MemoryAccessVolatileMask = 1, MemoryAccessAlignedMask = 2,\n"
    "    MemoryAccessNontemporalMask = 4, MemoryAccessMakePointerAvailableMask = 8,\n"
    "    MemoryAccessMakePointerVisibleMask = 16, MemoryAccessNonPrivatePointerMask = 32,\n"
    "};\n"
    "template <typename Pointee>\n"
    "using WorkgroupSpirvPointer =\n"
    "    const SpirvOpaqueType</* OpTypePointer */ 32, Literal<integral_constant<uint, StorageClassWorkgroup> >, "
    "Pointee>;\n"
    "template <typename Pointee> [[vk::ext_instruction(/* OpCopyObject */ 83)]]\n"
    "WorkgroupSpirvPointer<Pointee> GetGroupSharedAddress([[vk::ext_reference]] Pointee variable);\n"
    "}\n";

bool read_builtin_header(const char *path, FileContents *contents) {
    if (strcmp(path, "vk/spirv.h") != 0)
        return false;
    *contents = (FileContents){.bytes = spirv_header, .size = sizeof spirv_header - 1};
    return true;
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
