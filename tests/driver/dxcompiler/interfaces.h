// DXC's interfaces as a C++ client declares them, so that the C++ compiler lays the tables out. It shares
// nothing with the library's own declarations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>

#ifdef _WIN32
using Bool = int;
#else
using Bool = bool;
#endif
using Status = int32_t;
using Wide = const wchar_t *;

constexpr Status not_implemented = Status(0x80004001), no_interface = Status(0x80004002), failed = Status(0x80004005),
                 no_class = Status(0x80040154), no_file = Status(0x80070002), wrong_argument = Status(0x80070057);
enum CodePage : uint32_t { UNSTATED = 0, UTF16 = 1200, UTF32 = 12000, UTF8 = 65001 };
enum Kind : uint32_t { NONE = 0, OBJECT = 1, ERRORS = 2, PDB = 3, DISASSEMBLY = 5, HLSL = 6, TEXT = 7, REMARKS = 11 };

struct Guid {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];

    Guid(const char *text) {
        sscanf(text, "%x-%hx-%hx-%2hhx%2hhx-%2hhx%2hhx%2hhx%2hhx%2hhx%2hhx", &first, &second, &third, rest, rest + 1,
               rest + 2, rest + 3, rest + 4, rest + 5, rest + 6, rest + 7);
    }
};

constexpr auto compiler_class = "73e22d93-e6ce-47f3-b5bf-f0664f39c1b0",
               utils_class = "6245d6af-66e0-48fd-80b4-4d271796748c",
               validator_class = "8ca3e215-f728-4cf3-8cdd-88af917587a1",
               arguments_class = "3e56ae82-224d-470f-a1a1-fe3016ee9f9d",
               reflection_class = "b9f54489-55b8-400c-ba3a-1675e4728b91",
               linker_class = "ef6a8087-b0ea-4d56-9e45-d07e1a8b7806";

struct Buffer {
    const void *start;
    size_t size;
    uint32_t code_page;
};

struct Define {
    Wide name, value;
};

struct Unknown {
    static constexpr auto id = "00000000-0000-0000-c000-000000000046";
    virtual Status QueryInterface(const Guid &, void **) = 0;
    virtual unsigned long AddRef() = 0;
    virtual unsigned long Release() = 0;
};

struct Malloc : Unknown {
    virtual void *Alloc(size_t) = 0;
    virtual void *Realloc(void *, size_t) = 0;
    virtual void Free(void *) = 0;
};

struct Blob : Unknown {
    static constexpr auto id = "8ba5fb08-5195-40e2-ac58-0d989c3a0102";
    virtual void *GetBufferPointer() = 0;
    virtual size_t GetBufferSize() = 0;
};

struct BlobEncoding : Blob {
    static constexpr auto id = "7241d424-2646-4191-97c0-98e96e42fc68";
    virtual Status GetEncoding(Bool *, uint32_t *) = 0;
};

struct BlobUtf8 : BlobEncoding {
    static constexpr auto id = "3da636c9-ba71-4024-a301-30cbf125305b";
    virtual const char *GetStringPointer() = 0;
    virtual size_t GetStringLength() = 0;
};

struct BlobWide : BlobEncoding {
    static constexpr auto id = "a3f84eab-0faa-497e-a39c-ee6ed60b2d84";
    virtual Wide GetStringPointer() = 0;
    virtual size_t GetStringLength() = 0;
};

struct IncludeHandler : Unknown {
    virtual Status LoadSource(Wide, Blob **) = 0;
};

struct CompilerArgs : Unknown {
    static constexpr auto id = "73effe2a-70dc-45f8-9690-eff64c02429d";
    virtual Wide *GetArguments() = 0;
    virtual uint32_t GetCount() = 0;
    virtual Status AddArguments(Wide *, uint32_t) = 0;
    virtual Status AddArgumentsUTF8(const char **, uint32_t) = 0;
    virtual Status AddDefines(const Define *, uint32_t) = 0;
};

struct Library : Unknown {
    static constexpr auto id = "e5204dc7-d18c-4c3c-bdfb-851673980fe7";
    virtual Status SetMalloc(Malloc *) = 0;
    virtual Status CreateBlobFromBlob(Blob *, uint32_t, uint32_t, Blob **) = 0;
    virtual Status CreateBlobFromFile(Wide, uint32_t *, BlobEncoding **) = 0;
    virtual Status CreateBlobWithEncodingFromPinned(const void *, uint32_t, uint32_t, BlobEncoding **) = 0;
    virtual Status CreateBlobWithEncodingOnHeapCopy(const void *, uint32_t, uint32_t, BlobEncoding **) = 0;
    virtual Status CreateBlobWithEncodingOnMalloc(const void *, Malloc *, uint32_t, uint32_t, BlobEncoding **) = 0;
    virtual Status CreateIncludeHandler(IncludeHandler **) = 0;
    virtual Status CreateStreamFromBlobReadOnly(Blob *, Unknown **) = 0;
    virtual Status GetBlobAsUtf8(Blob *, BlobEncoding **) = 0;
    virtual Status GetBlobAsWide(Blob *, BlobEncoding **) = 0;
};

struct Utils : Unknown {
    static constexpr auto id = "4605c4cb-2019-492a-ada4-65f20bb7d67f";
    virtual Status CreateBlobFromBlob(Blob *, uint32_t, uint32_t, Blob **) = 0;
    virtual Status CreateBlobFromPinned(const void *, uint32_t, uint32_t, BlobEncoding **) = 0;
    virtual Status MoveToBlob(const void *, Malloc *, uint32_t, uint32_t, BlobEncoding **) = 0;
    virtual Status CreateBlob(const void *, uint32_t, uint32_t, BlobEncoding **) = 0;
    virtual Status LoadFile(Wide, uint32_t *, BlobEncoding **) = 0;
    virtual Status CreateReadOnlyStreamFromBlob(Blob *, Unknown **) = 0;
    virtual Status CreateDefaultIncludeHandler(IncludeHandler **) = 0;
    virtual Status GetBlobAsUtf8(Blob *, BlobUtf8 **) = 0;
    virtual Status GetBlobAsWide(Blob *, BlobWide **) = 0;
    virtual Status GetDxilContainerPart(const Buffer *, uint32_t, void **, uint32_t *) = 0;
    virtual Status CreateReflection(const Buffer *, const Guid &, void **) = 0;
    virtual Status BuildArguments(Wide, Wide, Wide, Wide *, uint32_t, const Define *, uint32_t, CompilerArgs **) = 0;
    virtual Status GetPDBContents(Blob *, Blob **, Blob **) = 0;
};

struct OperationResult : Unknown {
    static constexpr auto id = "cedb484a-d4e9-445a-b991-ca21ca157dc2";
    virtual Status GetStatus(Status *) = 0;
    virtual Status GetResult(Blob **) = 0;
    virtual Status GetErrorBuffer(BlobEncoding **) = 0;
};

struct Result : OperationResult {
    static constexpr auto id = "58346cda-dde7-4497-9461-6f87af5e0659";
    virtual Bool HasOutput(Kind) = 0;
    virtual Status GetOutput(Kind, const Guid &, void **, BlobWide **) = 0;
    virtual uint32_t GetNumOutputs() = 0;
    virtual Kind GetOutputByIndex(uint32_t) = 0;
    virtual Kind PrimaryOutput() = 0;
};

struct Compiler : Unknown {
    static constexpr auto id = "8c210bf3-011f-4422-8d70-6f9acb8db617";
    virtual Status Compile(Blob *, Wide, Wide, Wide, Wide *, uint32_t, const Define *, uint32_t, IncludeHandler *,
                           OperationResult **) = 0;
    virtual Status Preprocess(Blob *, Wide, Wide *, uint32_t, const Define *, uint32_t, IncludeHandler *,
                              OperationResult **) = 0;
    virtual Status Disassemble(Blob *, BlobEncoding **) = 0;
};

struct Compiler2 : Compiler {
    static constexpr auto id = "a005a9d9-b8bb-4594-b5c9-0e633bec4d37";
    virtual Status CompileWithDebug(Blob *, Wide, Wide, Wide, Wide *, uint32_t, const Define *, uint32_t,
                                    IncludeHandler *, OperationResult **, wchar_t **, Blob **) = 0;
};

struct Compiler3 : Unknown {
    static constexpr auto id = "228b4687-5a6a-4730-900c-9702b2203f54";
    virtual Status Compile(const Buffer *, Wide *, uint32_t, IncludeHandler *, const Guid &, void **) = 0;
    virtual Status Disassemble(const Buffer *, const Guid &, void **) = 0;
};

struct Validator : Unknown {
    static constexpr auto id = "a6e82bd2-1fd7-4826-9811-2857e797f49a";
    virtual Status Validate(Blob *, uint32_t, OperationResult **) = 0;
};

struct ContainerReflection : Unknown {
    static constexpr auto id = "d2c21b26-8350-4bdc-976a-331ce6f4c54c";
    virtual Status Load(Blob *) = 0;
    virtual Status GetPartCount(uint32_t *) = 0;
    virtual Status GetPartKind(uint32_t, uint32_t *) = 0;
    virtual Status GetPartContent(uint32_t, Blob **) = 0;
    virtual Status FindFirstPartKind(uint32_t, uint32_t *) = 0;
    virtual Status GetPartReflection(uint32_t, const Guid &, void **) = 0;
};

struct VersionInfo : Unknown {
    static constexpr auto id = "b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e";
    virtual Status GetVersion(uint32_t *, uint32_t *) = 0;
    virtual Status GetFlags(uint32_t *) = 0;
};

struct VersionInfo2 : VersionInfo {
    static constexpr auto id = "fb6904c4-42f0-4b62-9c46-983af7da7c83";
    virtual Status GetCommitInfo(uint32_t *, char **) = 0;
};

// An object on the stack or in static memory, which only counts its references.
template <class Base> struct Counted : Base {
    unsigned long references = 0;

    Status QueryInterface(const Guid &, void **found) override {
        *found = nullptr;
        return no_interface;
    }
    unsigned long AddRef() override {
        return ++references;
    }
    unsigned long Release() override {
        return --references;
    }
};

// Each method of the stand-in for a real DXC fails with its own status.
enum StandInStatus : Status {
    REAL_COMPILE = Status(0x80AA0001),
    REAL_DISASSEMBLE,
    REAL_OLD_COMPILE,
    REAL_PREPROCESS,
    REAL_OLD_DISASSEMBLE,
    REAL_COMPILE_WITH_DEBUG,
    REAL_OTHER_CLASS,
    REAL_WITH_ALLOCATOR,
};

extern "C" Status DxcCreateInstance(const Guid &, const Guid &, void **);
extern "C" Status DxcCreateInstance2(Malloc *, const Guid &, const Guid &, void **);
