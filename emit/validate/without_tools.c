// A build without SPIRV-Tools. Whoever made it has chosen to go without, so it compiles, and says what it left out.
#include "emit/emit.h"

#ifdef HLSLC_WITHOUT_VALIDATOR

const char *spirv_tools_version(void) {
    return NULL;
}

uint32_t validation_rules(const Options *options) {
    (void)options;
    return 0;
}

// A warning would fail every compilation under -WX.
bool validate_spirv(const IrModule *module, IrWords words) {
    (void)words;
    module->context->diagnostics.drops_notes = false;
    report_note(module->context, 0,
                "this build of hlslc has no validator; check the module with spirv-val, or pass -Vd");
    return true;
}

bool disassemble_spirv(const IrModule *module, IrWords words, Text *output) {
    (void)words;
    (void)output;
    report_error(module->context, 0, "this build of hlslc has no disassembler; write the module, and use spirv-dis");
    return false;
}

#endif
