// Has every module judged: as it is, or else as a copy without what is newer than the linked validator.
#include "emit/validate/respell.h"

#ifndef HLSLC_WITHOUT_VALIDATOR

static StringList find_unknown_extensions(Context *context, IrWords words) {
    StringList unknown = {0};
    FOR_EACH_IN_MODULE(instruction, words) {
        if (opcode_of(instruction) == SpvOpExtension && !is_known_extension(context, instruction))
            LIST_PUSH(context->arena, unknown, (const char *)(instruction + 1));
    }
    return unknown;
}

static void report_complaint(const IrModule *module, const char *complaint, const StringList *unknown_extensions) {
    if (module->inline_spirv == 0) {
        report_error(module->context, 0, "the generated SPIR-V is invalid, which is a bug in hlslc: %s", complaint);
        return;
    }
    // The instruction that the validator shows comes on a line of its own.
    int length = (int)strcspn(complaint, "\n");
    const char *novelty = unknown_extensions->count > 0 ? unknown_extensions->items[0] : "the feature";
    report_error(module->context, module->inline_spirv,
                 "the generated SPIR-V is invalid, perhaps through inline SPIR-V such as this: %.*s (if %s is only "
                 "too new for SPIRV-Tools %s, build hlslc with a newer SPIRV-Tools, or pass -Vd)%s",
                 length, complaint, novelty, spirv_tools_version(), complaint + length);
}

bool validate_spirv(const IrModule *module, IrWords words) {
    Context *context = module->context;
    const char *complaint = find_validator_complaint(context, words);
    if (complaint == NULL)
        return true;
    StringList unknown_extensions = find_unknown_extensions(context, words);
    if (unknown_extensions.count > 0) {
        words = without_unknown_features(context, words, &unknown_extensions);
        complaint = find_validator_complaint(context, words);
    }
    if (complaint != NULL && strstr(complaint, "PrimitiveShadingRateKHR-04486") != NULL)
        complaint = find_validator_complaint(context, without_mesh_shading_rates(context, words));
    if (complaint != NULL)
        report_complaint(module, complaint, &unknown_extensions);
    return complaint == NULL;
}

#endif
