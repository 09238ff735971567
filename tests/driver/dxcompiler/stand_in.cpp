// Stands for a real DXC in HLSLC_DXCOMPILER, and tells which of its methods was reached.
#include <cstring>

#include "interfaces.h"

namespace {

struct : Counted<Compiler3> {
    Status Compile(const Buffer *source, Wide *, uint32_t count, IncludeHandler *, const Guid &, void **) override {
        return source->size > 0 && count == 2 ? REAL_COMPILE : failed;
    }
    Status Disassemble(const Buffer *, const Guid &, void **) override {
        return REAL_DISASSEMBLE;
    }
} compiler;

struct : Counted<Compiler2> {
    Status Compile(Blob *, Wide, Wide, Wide, Wide *, uint32_t, const Define *, uint32_t, IncludeHandler *,
                   OperationResult **) override {
        return REAL_OLD_COMPILE;
    }
    Status Preprocess(Blob *, Wide, Wide *, uint32_t, const Define *, uint32_t, IncludeHandler *,
                      OperationResult **) override {
        return REAL_PREPROCESS;
    }
    Status Disassemble(Blob *, BlobEncoding **) override {
        return REAL_OLD_DISASSEMBLE;
    }
    Status CompileWithDebug(Blob *, Wide, Wide, Wide, Wide *, uint32_t, const Define *, uint32_t, IncludeHandler *,
                            OperationResult **, wchar_t **, Blob **) override {
        return REAL_COMPILE_WITH_DEBUG;
    }
} old_compiler;

bool is(const Guid &first, const Guid &second) {
    return memcmp(&first, &second, sizeof first) == 0;
}

} // namespace

Status DxcCreateInstance(const Guid &class_id, const Guid &id, void **instance) {
    // Each earlier call must have released its compiler.
    if (!is(class_id, compiler_class) || compiler.references + old_compiler.references > 0)
        return REAL_OTHER_CLASS;
    Unknown *found = is(id, Compiler3::id) ? static_cast<Unknown *>(&compiler) : &old_compiler;
    found->AddRef();
    *instance = found;
    return 0;
}

Status DxcCreateInstance2(Malloc *, const Guid &, const Guid &, void **) {
    return REAL_WITH_ALLOCATOR;
}
