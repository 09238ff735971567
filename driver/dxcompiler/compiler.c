// IDxcCompiler3, and the older IDxcCompiler and IDxcCompiler2. Each method serves SPIR-V, and passes any other call on
// to the same method of a real DXC.
#include <wchar.h>

#include "driver/dxcompiler/calls.h"
#include "driver/dxcompiler/classes.h"

static const Guid compiler_id = GUID_OF(0x228B4687, 0x5A6A, 0x4730, 0x900C, 0x9702B2203F54);
static const Guid old_compiler_id = GUID_OF(0x8C210BF3, 0x011F, 0x4422, 0x8D70, 0x6F9ACB8DB617);
static const Guid old_debug_compiler_id = GUID_OF(0xA005A9D9, 0xB8BB, 0x4594, 0xB5C9, 0x0E633BEC4D37);

// DxcBuffer
typedef struct Buffer {
    Bytes bytes;
    uint32_t code_page;
} Buffer;

typedef const wchar_t *Wide;

typedef struct CompilerMethods {
    UnknownMethods unknown;
    Status(COM_CALL *compile)(Interface *self, const Buffer *source, const Wide *arguments, uint32_t count,
                              Interface *handler, const Guid *id, Interface **result);
    Status(COM_CALL *disassemble)(Interface *self, const Buffer *module, const Guid *id, Interface **result);
} CompilerMethods;

typedef struct OldCompilerMethods {
    UnknownMethods unknown;
    Status(COM_CALL *compile)(Interface *self, Interface *source, Wide name, Wide entry_point, Wide profile,
                              const Wide *flags, uint32_t flag_count, const Macro *macros, uint32_t macro_count,
                              Interface *handler, Interface **result);
    Status(COM_CALL *preprocess)(Interface *self, Interface *source, Wide name, const Wide *flags, uint32_t flag_count,
                                 const Macro *macros, uint32_t macro_count, Interface *handler, Interface **result);
    Status(COM_CALL *disassemble)(Interface *self, Interface *module, Interface **listing);
    // IDxcCompiler2's
    Status(COM_CALL *compile_with_debug)(Interface *self, Interface *source, Wide name, Wide entry_point, Wide profile,
                                         const Wide *flags, uint32_t flag_count, const Macro *macros,
                                         uint32_t macro_count, Interface *handler, Interface **result,
                                         wchar_t **debug_name, Interface **debug_blob);
} OldCompilerMethods;

// It never changes, so threads may share one.
typedef struct Compiler {
    Object object;
    Interface *allocator;
} Compiler;

static bool asks_for_spirv(const Wide *arguments, uint32_t count) {
    for (uint32_t index = 0; arguments != NULL && index < count; index++) {
        Wide argument = arguments[index];
        if (argument != NULL && (wcscmp(argument, L"-spirv") == 0 || wcscmp(argument, L"/spirv") == 0))
            return true;
    }
    return false;
}

// One call to a real DXC, on a compiler of its own: theirs may not be shared by threads.
typedef struct Handover {
    Interface *real; // NULL if there is none
    Complaint complaint;
} Handover;

static bool start_handover(Handover *handover, Interface *self, const Guid *id) {
    const Compiler *compiler = object_of(self);
    handover->real = NULL;
    return create_real_instance(compiler->allocator, &compiler_class_id, id, &handover->real, &handover->complaint) >=
           0;
}

static Status finish_handover(const Handover *handover, Status status) {
    release(handover->real);
    return status;
}

static Status refuse(const Handover *handover, OutputKind primary, const Guid *id, Interface **result) {
    return create_failure(STATUS_FAILED, primary, handover->complaint.text, id, result);
}

static bool is_whole(const Buffer *buffer) {
    return buffer != NULL && (buffer->bytes.start != NULL || buffer->bytes.size == 0);
}

static Status COM_CALL compile(Interface *self, const Buffer *source, const Wide *arguments, uint32_t count,
                               Interface *handler, const Guid *id, Interface **result) {
    if (!clear_output(result) || !is_whole(source) || (arguments == NULL && count > 0))
        return STATUS_WRONG_ARGUMENT;
    if (asks_for_spirv(arguments, count))
        return compile_to_result((EncodedBytes){source->bytes, source->code_page, true}, (Arguments){arguments, count},
                                 handler, id, result);
    Handover handover;
    if (!start_handover(&handover, self, &compiler_id))
        return refuse(&handover, OUTPUT_OBJECT, id, result);
    const CompilerMethods *real = handover.real->methods;
    return finish_handover(&handover, real->compile(handover.real, source, arguments, count, handler, id, result));
}

static Status COM_CALL disassemble(Interface *self, const Buffer *module, const Guid *id, Interface **result) {
    if (!clear_output(result) || !is_whole(module))
        return STATUS_WRONG_ARGUMENT;
    if (is_spirv(module->bytes))
        return disassemble_to_result(module->bytes, id, result);
    Handover handover;
    if (!start_handover(&handover, self, &compiler_id))
        return refuse(&handover, OUTPUT_DISASSEMBLY, id, result);
    const CompilerMethods *real = handover.real->methods;
    return finish_handover(&handover, real->disassemble(handover.real, module, id, result));
}

// `last_flag` may be NULL.
static Status compile_parts(Interface *source, const ArgumentParts *parts, Wide last_flag, Interface *handler,
                            Interface **result) {
    Interface *list = NULL;
    Status status = build_argument_list(parts, &list);
    if (status == STATUS_OK && last_flag != NULL)
        status = add_argument(list, last_flag);
    if (status == STATUS_OK)
        status = compile_to_result(blob_contents(source), arguments_of(list), handler, &operation_result_id, result);
    release(list);
    return status;
}

static Status COM_CALL old_compile(Interface *self, Interface *source, Wide name, Wide entry_point, Wide profile,
                                   const Wide *flags, uint32_t flag_count, const Macro *macros, uint32_t macro_count,
                                   Interface *handler, Interface **result) {
    if (!clear_output(result) || source == NULL)
        return STATUS_WRONG_ARGUMENT;
    ArgumentParts parts = {name, entry_point, profile, {flags, flag_count}, macros, macro_count};
    if (asks_for_spirv(flags, flag_count))
        return compile_parts(source, &parts, NULL, handler, result);
    Handover handover;
    if (!start_handover(&handover, self, &old_compiler_id))
        return refuse(&handover, OUTPUT_OBJECT, &operation_result_id, result);
    const OldCompilerMethods *real = handover.real->methods;
    return finish_handover(&handover, real->compile(handover.real, source, name, entry_point, profile, flags,
                                                    flag_count, macros, macro_count, handler, result));
}

static Status COM_CALL old_preprocess(Interface *self, Interface *source, Wide name, const Wide *flags,
                                      uint32_t flag_count, const Macro *macros, uint32_t macro_count,
                                      Interface *handler, Interface **result) {
    if (!clear_output(result) || source == NULL)
        return STATUS_WRONG_ARGUMENT;
    ArgumentParts parts = {name, NULL, NULL, {flags, flag_count}, macros, macro_count};
    if (asks_for_spirv(flags, flag_count))
        return compile_parts(source, &parts, L"-P", handler, result);
    Handover handover;
    if (!start_handover(&handover, self, &old_compiler_id))
        return refuse(&handover, OUTPUT_PREPROCESSED, &operation_result_id, result);
    const OldCompilerMethods *real = handover.real->methods;
    return finish_handover(&handover, real->preprocess(handover.real, source, name, flags, flag_count, macros,
                                                       macro_count, handler, result));
}

static Status disassemble_to_blob(Bytes module, Interface **listing) {
    Interface *result = NULL;
    Status status = disassemble_to_result(module, &operation_result_id, &result);
    if (status == STATUS_OK)
        status = status_of(result);
    if (status == STATUS_OK)
        *listing = retain(primary_output_of(result));
    release(result);
    return status;
}

static Status COM_CALL old_disassemble(Interface *self, Interface *module, Interface **listing) {
    if (!clear_output(listing) || module == NULL)
        return STATUS_WRONG_ARGUMENT;
    Bytes bytes = blob_contents(module).bytes;
    if (is_spirv(bytes))
        return disassemble_to_blob(bytes, listing);
    Handover handover;
    if (!start_handover(&handover, self, &old_compiler_id))
        return STATUS_FAILED;
    const OldCompilerMethods *real = handover.real->methods;
    return finish_handover(&handover, real->disassemble(handover.real, module, listing));
}

// A SPIR-V module holds its own debug information.
static Status COM_CALL old_compile_with_debug(Interface *self, Interface *source, Wide name, Wide entry_point,
                                              Wide profile, const Wide *flags, uint32_t flag_count, const Macro *macros,
                                              uint32_t macro_count, Interface *handler, Interface **result,
                                              wchar_t **debug_name, Interface **debug_blob) {
    clear_output(debug_blob);
    if (debug_name != NULL)
        *debug_name = NULL;
    Handover handover;
    if (asks_for_spirv(flags, flag_count) || !start_handover(&handover, self, &old_debug_compiler_id))
        return old_compile(self, source, name, entry_point, profile, flags, flag_count, macros, macro_count, handler,
                           result);
    const OldCompilerMethods *real = handover.real->methods;
    return finish_handover(&handover, real->compile_with_debug(handover.real, source, name, entry_point, profile, flags,
                                                               flag_count, macros, macro_count, handler, result,
                                                               debug_name, debug_blob));
}

static void clear_compiler(Object *object) {
    release(((Compiler *)object)->allocator);
}

Interface *create_compiler(Interface *allocator) {
    static const CompilerMethods methods = {OBJECT_METHODS, compile, disassemble};
    static const OldCompilerMethods old_methods = {OBJECT_METHODS, old_compile, old_preprocess, old_disassemble,
                                                   old_compile_with_debug};
    static const Class class = {
        .size = sizeof(Compiler),
        .interfaces = {{&compiler_id, &methods},
                       {&old_compiler_id, &old_methods},
                       {&old_debug_compiler_id, &old_methods},
                       {&version_id, &compiler_version_methods},
                       {&commit_version_id, &compiler_version_methods},
                       {&custom_version_id, &custom_version_methods}},
        .clear = clear_compiler,
    };
    Compiler *compiler = create_object(&class);
    if (compiler != NULL)
        compiler->allocator = retain(allocator);
    return (Interface *)compiler;
}
