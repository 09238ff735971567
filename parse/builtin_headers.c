// Headers that shaders expect the compiler to bring along. A file of the same path takes precedence.
#include "parse/preprocessor.h"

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
