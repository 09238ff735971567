// client HLSLC STAND_IN [--without-validator]: uses libdxcompiler as engines do. It writes files into $TEST_TMPDIR.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "interfaces.h"

using namespace std;

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail(__LINE__, #__VA_ARGS__))

namespace {

[[noreturn]] void fail(int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, line, condition);
    _Exit(1);
}

// ---- What differs between systems

#ifdef _WIN32
extern "C" __declspec(dllimport) void CoTaskMemFree(void *);
extern "C" __declspec(dllimport) int SetEnvironmentVariableW(Wide, Wide);

const char *const shell_quote = "\"", *const own_library = "dxcompiler.dll";

// Behind the back of every C runtime. NULL unsets it.
void set_variable(const char *name, const char *value) {
    CHECK(SetEnvironmentVariableW(filesystem::u8path(name).c_str(),
                                  value ? filesystem::u8path(value).c_str() : nullptr) ||
          !value);
}
#else
const auto CoTaskMemFree = free;
const char *const shell_quote = "'", *const own_library = "libdxcompiler.so";

void set_variable(const char *name, const char *value) {
    CHECK((value ? setenv(name, value, 1) : unsetenv(name)) == 0);
}
#endif

wstring native(wstring path) {
    replace(path.begin(), path.end(), L'/', wchar_t(filesystem::path::preferred_separator));
    return path;
}

// ---- What a client has around the interfaces

template <class T> struct Owned {
    T *pointer = nullptr;

    Owned() = default;
    Owned(Owned &&other) : pointer(exchange(other.pointer, nullptr)) {
    }
    ~Owned() {
        out();
    }
    T **out() {
        if (pointer != nullptr)
            exchange(pointer, nullptr)->Release();
        return &pointer;
    }
    void **untyped() {
        return reinterpret_cast<void **>(out());
    }
    T *operator->() const {
        return pointer;
    }
    operator T *() const {
        return pointer;
    }
};

template <class T> Owned<T> create(const char *class_id) {
    Owned<T> instance;
    CHECK(DxcCreateInstance(class_id, T::id, instance.untyped()) == 0);
    return instance;
}

template <class T> Owned<T> as(Unknown *object) {
    Owned<T> found;
    Status status = object->QueryInterface(T::id, found.untyped());
    CHECK(status == (found ? 0 : no_interface));
    return found;
}

string bytes_of(Blob *blob) {
    CHECK(blob != nullptr);
    auto start = static_cast<const char *>(blob->GetBufferPointer());
    return {start, start + blob->GetBufferSize()};
}

Owned<BlobEncoding> blob_of(const string &bytes, uint32_t code_page = UNSTATED) {
    Owned<BlobEncoding> blob;
    CHECK(create<Utils>(utils_class)->CreateBlob(bytes.data(), bytes.size(), code_page, blob.out()) == 0);
    return blob;
}

Status status_of(OperationResult *result) {
    Status status = 1;
    CHECK(result->GetStatus(&status) == 0);
    return status;
}

string primary_of(OperationResult *result) {
    Owned<Blob> blob;
    CHECK(result->GetResult(blob.out()) == 0);
    return bytes_of(blob);
}

string text_of(Result *result, Kind kind) {
    Owned<BlobUtf8> text;
    CHECK(result->GetOutput(kind, BlobUtf8::id, text.untyped(), nullptr) == 0);
    CHECK(strlen(text->GetStringPointer()) == text->GetStringLength());
    return text->GetStringPointer();
}

bool contains(const string &text, const char *part) {
    return text.find(part) != string::npos;
}

Owned<Result> compile(const string &source, vector<Wide> arguments, IncludeHandler *handler = nullptr,
                      uint32_t code_page = UNSTATED, Compiler3 *compiler = nullptr) {
    arguments.insert(arguments.begin(), {L"-spirv", L"-T", L"ps_6_0"});
    Buffer buffer = {source.data(), source.size(), code_page};
    auto own = create<Compiler3>(compiler_class);
    Owned<Result> result;
    CHECK((compiler ? compiler : own.pointer)
              ->Compile(&buffer, arguments.data(), arguments.size(), handler, Result::id, result.untyped()) == 0);
    return result;
}

template <class Character> string raw(const basic_string<Character> &text) {
    return {reinterpret_cast<const char *>(text.data()), text.size() * sizeof(Character)};
}

// Serves files from memory, or else asks another handler.
struct Handler : Counted<IncludeHandler> {
    map<wstring, string> files;
    IncludeHandler *next = nullptr;
    wstring offered;

    Status LoadSource(Wide path, Blob **blob) override {
        offered += path + L" "s;
        if (files.count(path) == 0)
            return next != nullptr ? next->LoadSource(path, blob) : failed;
        auto contents = blob_of(files[path]);
        *blob = exchange(contents.pointer, nullptr);
        return 0;
    }
};

struct Allocator : Counted<Malloc> {
    int live = 0;

    void *Alloc(size_t size) override {
        live++;
        return malloc(size);
    }
    void *Realloc(void *memory, size_t size) override {
        return realloc(memory, size);
    }
    void Free(void *memory) override {
        live--;
        free(memory);
    }
};

const string shader = "float4 main(float4 tint : COLOR) : SV_Target { return tint * 0.625; }\n";
string program, stand_in;
bool has_validator;

string module_of_program(const string &source, const string &flags) {
    ofstream("shader.hlsl", ios::binary) << source;
    CHECK(system((shell_quote + program + shell_quote + " -spirv -T ps_6_0 shader.hlsl -Fo shader.spv " + flags)
                     .c_str()) == 0);
    ifstream file("shader.spv", ios::binary);
    return {istreambuf_iterator<char>(file), {}};
}

// ---- The tests

void objects_have_one_identity_and_one_count() {
    auto compiler = create<Compiler3>(compiler_class);
    auto old = as<Compiler2>(compiler);
    CHECK(as<Unknown>(old).pointer == as<Unknown>(compiler).pointer);
    CHECK(as<Compiler>(compiler).pointer == old.pointer);
    CHECK(!as<Blob>(compiler));
    CHECK(compiler->AddRef() == 3 && old->Release() == 2);

    void *instance = &instance;
    CHECK(DxcCreateInstance(linker_class, Unknown::id, &instance) == no_class && instance == nullptr);
    CHECK(DxcCreateInstance(compiler_class, Blob::id, &instance) == no_interface);
    CHECK(DxcCreateInstance(compiler_class, Unknown::id, nullptr) < 0);
    Allocator allocator;
    CHECK(DxcCreateInstance2(&allocator, compiler_class, Compiler3::id, compiler.untyped()) == 0);
    CHECK(status_of(compile(shader, {}, nullptr, UTF8, compiler)) == 0);
    compiler.out();
    CHECK(allocator.references == 0);
}

void versions_agree_with_the_profiles() {
    for (auto [class_id, expected_flags] : {pair{compiler_class, 0u}, {validator_class, 2u}}) {
        auto version = create<VersionInfo>(class_id);
        uint32_t major, minor, flags, commits;
        char *hash;
        CHECK(version->GetVersion(&major, &minor) == 0 && major == 1);
        CHECK(version->GetFlags(&flags) == 0 && flags == expected_flags);
        CHECK(as<VersionInfo2>(version)->GetCommitInfo(&commits, &hash) == 0 && contains(hash, "hlslc-"));
        CoTaskMemFree(hash);
        CHECK(status_of(compile(shader, {(L"-Tps_6_" + to_wstring(minor)).c_str()})) == 0);
        CHECK(status_of(compile(shader, {(L"-Tps_6_" + to_wstring(minor + 1)).c_str()})) < 0);
    }
}

void blobs_are_copied_pinned_moved_and_sliced() {
    auto utils = create<Utils>(utils_class);
    auto library = as<Library>(utils);
    CHECK(bytes_of(blob_of("ab")) == "ab" && !as<BlobUtf8>(blob_of("ab")));
    auto blob = blob_of("\uFEFFabc", UTF8);
    CHECK(bytes_of(blob) == "abc\0"s && as<BlobUtf8>(blob)->GetStringLength() == 3);
    Bool flags[4] = {false, true, true, true};
    uint32_t code_page;
    CHECK(blob->GetEncoding(flags, &code_page) == 0 && code_page == UTF8 && count(flags, flags + 4, true) == 4);

    Owned<Blob> part, none;
    CHECK(utils->CreateBlobFromBlob(blob, 3, 2, none.out()) == wrong_argument && !none);
    CHECK(library->CreateBlobFromBlob(blob, 1, 2, part.out()) == 0);
    blob.out();
    CHECK(bytes_of(part) == "bc");

    const char *text = "ab";
    CHECK(utils->CreateBlobFromPinned(text, 2, UTF8, blob.out()) == 0);
    CHECK(blob->GetBufferPointer() == text && !as<BlobUtf8>(blob));
    CHECK(library->CreateBlobWithEncodingFromPinned(text, 3, UTF8, blob.out()) == 0);
    CHECK(as<BlobUtf8>(blob)->GetStringPointer() == text);
    CHECK(library->CreateBlobWithEncodingOnHeapCopy(text, 2, UNSTATED, blob.out()) == 0);
    CHECK(blob->GetBufferPointer() != text && bytes_of(blob) == text);
    CHECK(utils->CreateBlob(nullptr, 1, UTF8, blob.out()) < 0);

    Allocator allocator;
    CHECK(utils->MoveToBlob(allocator.Alloc(4), &allocator, 4, UNSTATED, blob.out()) == 0 && allocator.live == 1);
    CHECK(library->CreateBlobWithEncodingOnMalloc(allocator.Alloc(4), &allocator, 4, UNSTATED, blob.out()) == 0);
    blob.out();
    CHECK(allocator.live == 0 && allocator.references == 0);
}

void text_is_converted() {
    auto utils = create<Utils>(utils_class);
    const pair<string, CodePage> spellings[] = {{"é🙂", UNSTATED},
                                                {"\uFEFFé🙂", UNSTATED},
                                                {"é🙂\0"s, UTF8},
                                                {raw(u"é🙂"s), UTF16},
                                                {raw(u"\uFEFFé🙂"s), UNSTATED},
                                                {raw(U"é🙂"s), UTF32},
                                                {"\xFE\xFF\0\xE9\xD8\x3D\xDE\x42"s, UNSTATED},
                                                {raw(U"\uFEFFé🙂"s), UNSTATED}};
    Owned<BlobUtf8> narrow;
    Owned<BlobWide> wide;
    for (auto &[bytes, code_page] : spellings) {
        CHECK(utils->GetBlobAsUtf8(blob_of(bytes, code_page), narrow.out()) == 0 && bytes_of(narrow) == "é🙂\0"s);
        CHECK(utils->GetBlobAsWide(blob_of(bytes, code_page), wide.out()) == 0);
        CHECK(wide->GetStringPointer() == L"é🙂"s && wide->GetStringLength() == wcslen(L"é🙂"));
    }
    Owned<BlobEncoding> old;
    CHECK(as<Library>(utils)->GetBlobAsWide(blob_of("a"), old.out()) == 0 && bytes_of(old) == raw(L"a\0"s));
    CHECK(as<Library>(utils)->GetBlobAsUtf8(wide, old.out()) == 0 && bytes_of(old) == "é🙂\0"s);
    CHECK(utils->GetBlobAsWide(blob_of(""), wide.out()) == 0 && wide->GetStringPointer() == L""s);
    CHECK(utils->GetBlobAsWide(blob_of("\xE9"), wide.out()) < 0 && !wide);
    for (uint32_t latin : {1252, 28591})
        CHECK(utils->GetBlobAsUtf8(blob_of("\xE9", latin), narrow.out()) == 0 && bytes_of(narrow) == "é\0"s);
#ifndef _WIN32
    CHECK(status_of(compile("// é\n" + shader, {}, nullptr, 0xCCCCCCCC)) == 0);
#endif
}

void files_are_loaded() {
    auto utils = create<Utils>(utils_class);
    ofstream(filesystem::u8path("café🙂.txt")) << "ab";
    Owned<BlobEncoding> blob;
    Bool is_known = true;
    uint32_t code_page = UTF8;
    CHECK(as<Library>(utils)->CreateBlobFromFile(L"café🙂.txt", &code_page, blob.out()) == 0 &&
          bytes_of(blob) == "ab");
    CHECK(utils->LoadFile(L"café🙂.txt", nullptr, blob.out()) == 0 && bytes_of(blob) == "ab");
    CHECK(blob->GetEncoding(&is_known, &code_page) == 0 && !is_known);
    CHECK(utils->LoadFile(L"missing.txt", nullptr, blob.out()) == no_file && !blob);

    ofstream("marked.txt") << "\uFEFFab";
    code_page = UTF8;
    CHECK(utils->LoadFile(L"marked.txt", &code_page, blob.out()) == 0 && bytes_of(blob) == "ab");
}

void arguments_are_built() {
    Wide flags[] = {L"-spirv"};
    const char *narrow[] = {"-Ié"};
    Define macros[] = {{L"A", L"1"}, {L"B", nullptr}, {L"C", L""}};
    Owned<CompilerArgs> list;
    CHECK(create<Utils>(utils_class)->BuildArguments(L"a.hlsl", L"", L"ps_6_0", flags, 1, macros, 2, list.out()) == 0);
    CHECK(list->AddArgumentsUTF8(narrow, 1) == 0 && list->AddDefines(macros + 2, 1) == 0);
    CHECK(list->AddArguments(flags, 1) == 0);
    CHECK(vector<wstring>(list->GetArguments(), list->GetArguments() + list->GetCount()) ==
          vector<wstring>{L"a.hlsl", L"-T", L"ps_6_0", L"-spirv", L"-D", L"A=1", L"-D", L"B", L"-Ié", L"-D", L"C=",
                          L"-spirv"});
    CHECK(create<CompilerArgs>(arguments_class)->GetCount() == 0);
}

void the_entry_point_and_profile_of_a_call_win_over_its_flags() {
    Wide flags[] = {L"-E", L"other", L"/Tvs_6_0", L"-spirv", L"-I", L"/Engine/include"};
    Owned<CompilerArgs> list;
    CHECK(create<Utils>(utils_class)->BuildArguments(nullptr, L"", L"ps_6_0", flags, 6, nullptr, 0, list.out()) == 0);
    CHECK(vector<wstring>(list->GetArguments(), list->GetArguments() + list->GetCount()) ==
          vector<wstring>{L"-T", L"ps_6_0", L"-E", L"other", L"-spirv", L"-I", L"/Engine/include"});
    auto source = blob_of(shader + "float4 other() : SV_Position { return 1; }");
    Owned<OperationResult> result;
    CHECK(create<Compiler>(compiler_class)
              ->Compile(source, L"a.hlsl", L"main", L"ps_6_0", flags, 6, nullptr, 0, nullptr, result.out()) == 0);
    CHECK(primary_of(result) == module_of_program(shader, ""));
}

void a_module_has_the_bytes_of_the_program() {
    string expected = module_of_program(shader, "");
    auto result = compile(shader, {L"-Fo", L"é.spv"});
    CHECK(status_of(result) == 0 && primary_of(result) == expected);
    CHECK(text_of(result, ERRORS).empty() && contains(text_of(result, REMARKS), "has no validator") != has_validator);
    CHECK(result->PrimaryOutput() == OBJECT && result->GetOutputByIndex(1) == ERRORS);
    CHECK(result->GetOutputByIndex(result->GetNumOutputs()) == NONE);
    Owned<Blob> blob;
    Owned<BlobWide> name;
    CHECK(result->GetOutput(OBJECT, Blob::id, blob.untyped(), name.out()) == 0 &&
          name->GetStringPointer() == L"é.spv"s);
    CHECK(!filesystem::exists(filesystem::u8path("é.spv")));
    CHECK(!result->HasOutput(PDB) && result->GetOutput(PDB, Blob::id, blob.untyped(), nullptr) == wrong_argument);
    CHECK(!result->HasOutput(Kind(-1)));

    CHECK(primary_of(compile(shader + '\0', {L"-WX"})) == expected);
    CHECK(primary_of(compile("\uFEFF// caf\xE9\r\n" + shader, {})) == expected);
    CHECK(primary_of(compile(raw(u32string(shader.begin(), shader.end())), {}, nullptr, UTF32)) == expected);
    CHECK(primary_of(compile(shader, {L"-Zi", L"shader.hlsl"})) == module_of_program(shader, "-Zi"));
}

void a_failure_has_a_message_and_an_empty_object() {
    const pair<vector<Wide>, const char *> names[] = {
        {{}, "hlsl.hlsl:1:"},
        {{L""}, "hlsl.hlsl:1:"},
        {{nullptr}, "hlsl.hlsl:1:"},
        {{L"-fvk-b-shift", L"1", L"all", L"/Zi", L"/shaders/é.hlsl", L"-D", L"A"}, "/shaders/é.hlsl:1:"},
        {{L"/Users/none/a.hlsl"}, "/Users/none/a.hlsl:1:"},
        {{L"@engine/a.hlsl", L"-I", L"@engine/include"}, "@engine/a.hlsl:1:"},
        {{L"first.hlsl", L"last.hlsl"}, "last.hlsl:1:"}};
    for (auto &[arguments, start] : names) {
        auto result = compile("#error caf\xE9", arguments);
        CHECK(status_of(result) == failed && primary_of(result).empty() && text_of(result, ERRORS).find(start) == 0);
        Owned<BlobWide> wide;
        CHECK(result->GetOutput(ERRORS, BlobWide::id, wide.untyped(), nullptr) == 0);
        CHECK(wcsstr(wide->GetStringPointer(), L"#error caf") != nullptr);
    }
    auto result = compile(shader, {L"-nonsense"});
    CHECK(status_of(result) == wrong_argument && contains(text_of(result, ERRORS), "unknown flag '-nonsense'"));
    CHECK(contains(text_of(compile(shader, {L"\xD800"}), ERRORS), "argument 4 is not Unicode"));
    CHECK(contains(text_of(compile("abc", {}, nullptr, UTF32), ERRORS), "is not in the encoding"));
    CHECK(create<Compiler3>(compiler_class)->Compile(nullptr, nullptr, 0, nullptr, Result::id, result.untyped()) ==
          wrong_argument);
}

void the_environment_adds_flags() {
    set_variable("HLSLC_FLAGS", "-Os '-DTINT=0.5 + 0.125'");
    CHECK(primary_of(compile("float4 main(float4 c : COLOR) : SV_Target { return c * (TINT); }", {L"-O3"})) ==
          module_of_program(shader, "-Os"));
    CHECK(primary_of(compile(shader, {L"--", L"-a.hlsl"})) == module_of_program(shader, "-Os"));
    set_variable("HLSLC_FLAGS", "Os");
    CHECK(contains(text_of(compile(shader, {}), ERRORS), "'Os' in HLSLC_FLAGS is not a flag"));
    set_variable("HLSLC_FLAGS", "'-Os -Zi");
    CHECK(contains(text_of(compile(shader, {}), ERRORS),
                   "in HLSLC_FLAGS, the quote that starts '-Os -Zi is never closed"));
    set_variable("HLSLC_FLAGS", nullptr);
}

string version_with_flags(const char *flags) {
    set_variable("HLSLC_FLAGS", flags);
    uint32_t commits;
    char *hash;
    CHECK(as<VersionInfo2>(create<VersionInfo>(compiler_class))->GetCommitInfo(&commits, &hash) == 0);
    string version = hash;
    CoTaskMemFree(hash);
    set_variable("HLSLC_FLAGS", nullptr);
    return version;
}

void the_version_follows_the_added_flags() {
    CHECK(version_with_flags(" ") == version_with_flags(nullptr));
    CHECK(version_with_flags("-Os") != version_with_flags(nullptr));
    CHECK(version_with_flags("-Os") != version_with_flags("-O0"));
    CHECK(version_with_flags("-D A") != version_with_flags("'-D A'"));
    CHECK(version_with_flags("@absent") != version_with_flags(nullptr));
    for (const char *flags : {"-Os", "-O0"}) {
        ofstream("added_flags") << flags;
        CHECK(version_with_flags("@added_flags") == version_with_flags(flags));
    }
}

// Each list starts as that of DXC 1.9.2607, which does not end with the working folder.
void paths_are_offered_as_dxc_spells_them() {
    const struct {
        const char *header;
        vector<Wide> arguments;
        Wide offered;
    } cases[] = {
        {"\"x.h\"", {L"-Ii"}, L"./x.h ./i/x.h "},
        {"\"x.h\"",
         {L"./d/a.hlsl", L"-I./j/", L"-I/k", L"-I..\\l", L"-I."},
         L"./d/x.h ./j/x.h /k/x.h ./../l/x.h ././x.h ./x.h "},
        {"\"./x.h\"", {L"a.hlsl"}, L"././x.h "},
        {"\"../x.h\"", {L"d/a.hlsl"}, L"./d/../x.h ./../x.h "},
        {"\"s\\t//é.h\"", {L"/r/a.hlsl"}, L"/r/s/t/é.h ./s/t/é.h "},
        {"<x.h>", {L"d/a.hlsl", L"-Ii"}, L"./i/x.h ./d/x.h ./x.h "},
        {"\"x.h\"", {L"-I", L"@i"}, L"./x.h ./@i/x.h "},
        {"\"/x.h\"", {L"-Ii"}, L"/x.h "},
    };
    for (auto &[header, arguments, offered] : cases) {
        Handler handler;
        CHECK(contains(text_of(compile("#include "s + header, arguments, &handler), ERRORS), "file not found"));
        CHECK(handler.offered == native(offered) && handler.references == 0);
    }
}

void includes_come_only_from_the_handler() {
    ofstream("disk.h") << shader;
    string source = "#include \"s/memory.h\"\n#include \"empty.h\"\n";
    Owned<IncludeHandler> standard;
    CHECK(create<Utils>(utils_class)->CreateDefaultIncludeHandler(standard.out()) == 0);
    Handler handler;
    handler.files = {{native(L"./s/memory.h"), raw(u"\uFEFF#include \"disk.h\"\n"s)}, {native(L"./empty.h"), ""}};
    handler.next = standard;
    CHECK(primary_of(compile(source, {}, &handler)) == primary_of(compile(shader, {})));
    CHECK(handler.offered == native(L"./s/memory.h ./s/disk.h ./disk.h ./empty.h "));
    string rule = text_of(compile(source, {L"-M", L"a.hlsl"}, &handler), TEXT);
    CHECK(rule.find("a.hlsl: a.hlsl ") == 0 && contains(rule, "disk.h"));

    CHECK(create<Library>(utils_class)->CreateIncludeHandler(standard.out()) == 0);
    CHECK(status_of(compile("#include \"disk.h\"", {}, standard)) == 0);
    CHECK(status_of(compile("#include \"disk.h\"", {})) == failed);
    handler.files[native(L"./disk.h")] = "\xFF\xFE!";
    CHECK(contains(text_of(compile("#include \"disk.h\"", {}, &handler), ERRORS), "is not in the encoding"));
}

void text_outputs_are_made() {
    auto result = compile("TINT", {L"-P", L"-DTINT=0.875"});
    CHECK(result->PrimaryOutput() == HLSL && contains(text_of(result, HLSL), "0.875") && !result->HasOutput(OBJECT));
    CHECK(primary_of(compile("", {L"-P"})) == "\n\0"s);
    CHECK(contains(text_of(compile(shader, {L"--reflect=-"}), TEXT), "COLOR"));
}

void modules_are_disassembled() {
    Owned<Result> result;
    auto compiled = compile(shader, {L"-Fc", L"-"});
    string module = primary_of(compiled);
    auto disassemble = [&](const string &bytes) {
        Buffer buffer = {bytes.data(), bytes.size(), UNSTATED};
        CHECK(create<Compiler3>(compiler_class)->Disassemble(&buffer, Result::id, result.untyped()) == 0);
        return status_of(result);
    };
    CHECK(disassemble(module) == 0 && text_of(result, DISASSEMBLY) == text_of(compiled, DISASSEMBLY));
    CHECK(contains(primary_of(result), "OpEntryPoint Fragment"));
    for (size_t size : {size_t(4), size_t(24), module.size() - 1})
        CHECK(disassemble(module.substr(0, size)) == failed && contains(text_of(result, ERRORS), "cut short"));
    for (size_t index = 4; index < module.size(); index += 2) {
        string damaged = module;
        damaged[index] ^= 1;
        Kind expected = disassemble(damaged) == 0 ? DISASSEMBLY : ERRORS;
        CHECK(!text_of(result, expected).empty());
    }
}

void the_older_compilers_work() {
    auto compiler = create<Compiler2>(compiler_class);
    Wide flags[] = {L"-spirv"};
    Define macros[] = {{L"main", L"shade"}};
    auto source = blob_of(shader, UTF8);
    string expected = module_of_program(shader, "-Dmain=shade -E shade");
    Owned<OperationResult> result;
    CHECK(compiler->Compile(source, nullptr, L"shade", L"ps_6_0", flags, 1, macros, 1, nullptr, result.out()) == 0);
    CHECK(primary_of(result) == expected);
    Owned<BlobEncoding> text;
    CHECK(result->GetErrorBuffer(text.out()) == 0 && bytes_of(text).empty());
    Status status = compiler->Disassemble(blob_of(expected), text.out());
    CHECK(has_validator ? status == 0 && contains(bytes_of(text), "\"shade\"") : status == failed);
    CHECK(compiler->Disassemble(blob_of(expected.substr(0, 24)), text.out()) == failed && !text);

    wchar_t other, *name = &other;
    Blob *debug = source;
    CHECK(compiler->CompileWithDebug(source, L"", L"shade", L"ps_6_0", flags, 1, macros, 1, nullptr, result.out(),
                                     &name, &debug) == 0);
    CHECK(primary_of(result) == expected && name == nullptr && debug == nullptr);
    CHECK(compiler->Preprocess(source, L"a.hlsl", flags, 1, macros, 1, nullptr, result.out()) == 0);
    CHECK(contains(primary_of(result), "shade"));
}

void what_is_lacking_says_so() {
    auto utils = create<Utils>(utils_class);
    auto blob = blob_of("DXBC");
    Buffer buffer = {"DXBC", 4, UNSTATED};
    Owned<Unknown> made;
    Owned<Blob> hash, container;
    Owned<OperationResult> result;
    uint32_t size;
    CHECK(utils->CreateReadOnlyStreamFromBlob(blob, made.out()) == not_implemented);
    CHECK(utils->GetDxilContainerPart(&buffer, 0, made.untyped(), &size) == not_implemented);
    CHECK(utils->CreateReflection(&buffer, Unknown::id, made.untyped()) == not_implemented);
    CHECK(utils->GetPDBContents(blob, hash.out(), container.out()) == not_implemented);
    CHECK(as<Library>(utils)->SetMalloc(nullptr) == not_implemented);
    CHECK(create<Validator>(validator_class)->Validate(blob, 0, result.out()) == not_implemented);

    auto reflection = create<ContainerReflection>(reflection_class);
    CHECK(reflection->Load(blob) == not_implemented);
    CHECK(reflection->GetPartCount(&size) == not_implemented && size == 0);
    CHECK(reflection->GetPartKind(0, &size) == not_implemented);
    CHECK(reflection->GetPartContent(0, container.out()) == not_implemented);
    CHECK(reflection->FindFirstPartKind(0, &size) == not_implemented);
    CHECK(reflection->GetPartReflection(0, Unknown::id, made.untyped()) == not_implemented);
}

void dxil_goes_to_the_real_library() {
    auto compiler = create<Compiler3>(compiler_class);
    auto old = as<Compiler2>(compiler);
    Wide flags[] = {L"-T", L"ps_6_0"};
    Buffer buffer = {shader.data(), shader.size(), UTF8};
    Owned<Result> result;
    auto complaint = [&] {
        CHECK(compiler->Compile(&buffer, flags, 2, nullptr, Result::id, result.untyped()) == 0);
        CHECK(status_of(result) == failed && primary_of(result).empty());
        return text_of(result, ERRORS);
    };
    CHECK(contains(complaint(), "without -spirv") && contains(complaint(), "HLSLC_DXCOMPILER"));
    set_variable("HLSLC_DXCOMPILER", "./missing.so");
    CHECK(contains(complaint(), "'./missing.so'"));
    set_variable("HLSLC_DXCOMPILER", own_library);
    CHECK(contains(complaint(), "hlslc's own library"));

    set_variable("HLSLC_DXCOMPILER", stand_in.c_str());
    auto source = blob_of(shader);
    OperationResult *unused;
    BlobEncoding *text;
    CHECK(status_of(compile(shader, {})) == 0);
    CHECK(compiler->Compile(&buffer, flags, 2, nullptr, Result::id, result.untyped()) == REAL_COMPILE);
    CHECK(compiler->Disassemble(&buffer, Result::id, result.untyped()) == REAL_DISASSEMBLE);
    CHECK(old->Compile(source, L"", L"", L"", flags, 2, nullptr, 0, nullptr, &unused) == REAL_OLD_COMPILE);
    CHECK(old->Preprocess(source, L"", flags, 2, nullptr, 0, nullptr, &unused) == REAL_PREPROCESS);
    CHECK(old->Disassemble(source, &text) == REAL_OLD_DISASSEMBLE);
    CHECK(old->CompileWithDebug(source, L"", L"", L"", flags, 2, nullptr, 0, nullptr, &unused, nullptr, nullptr) ==
          REAL_COMPILE_WITH_DEBUG);
    Allocator allocator;
    CHECK(DxcCreateInstance(validator_class, Validator::id, result.untyped()) == REAL_OTHER_CLASS);
    CHECK(DxcCreateInstance2(&allocator, linker_class, Unknown::id, result.untyped()) == REAL_WITH_ALLOCATOR);
    set_variable("HLSLC_DXCOMPILER", nullptr);
}

void threads_share_a_compiler_a_handler_and_a_result() {
    ofstream("shared.h") << shader;
    auto compiler = create<Compiler3>(compiler_class);
    Owned<IncludeHandler> handler;
    CHECK(create<Utils>(utils_class)->CreateDefaultIncludeHandler(handler.out()) == 0);
    auto first = compile(shader, {});
    vector<thread> threads(4);
    for (thread &worker : threads)
        worker = thread([&] {
            for (int round = 0; round < 10; round++)
                CHECK(primary_of(compile("#include \"shared.h\"", {}, handler, UTF8, compiler)) == primary_of(first));
            for (int round = 0; round < 100000; round++)
                CHECK(first->AddRef() > 1 && first->Release() > 0);
        });
    for (thread &worker : threads)
        worker.join();
    CHECK(first->AddRef() == 2 && first->Release() == 1);
}

} // namespace

int main(int count, char **arguments) {
    has_validator = count == 3;
    CHECK((has_validator || (count == 4 && arguments[3] == "--without-validator"s)) &&
          getenv("TEST_TMPDIR") != nullptr);
    program = filesystem::absolute(arguments[1]).u8string();
    stand_in = filesystem::absolute(arguments[2]).u8string();
    filesystem::current_path(getenv("TEST_TMPDIR"));
    set_variable("HLSLC_DXCOMPILER", nullptr);
    set_variable("HLSLC_FLAGS", nullptr);

    objects_have_one_identity_and_one_count();
    versions_agree_with_the_profiles();
    blobs_are_copied_pinned_moved_and_sliced();
    text_is_converted();
    files_are_loaded();
    arguments_are_built();
    the_entry_point_and_profile_of_a_call_win_over_its_flags();
    a_module_has_the_bytes_of_the_program();
    a_failure_has_a_message_and_an_empty_object();
    the_environment_adds_flags();
    the_version_follows_the_added_flags();
    paths_are_offered_as_dxc_spells_them();
    includes_come_only_from_the_handler();
    text_outputs_are_made();
    if (has_validator)
        modules_are_disassembled();
    the_older_compilers_work();
    what_is_lacking_says_so();
    dxil_goes_to_the_real_library();
    threads_share_a_compiler_a_handler_and_a_result();
    puts("dxcompiler: passed");
}
