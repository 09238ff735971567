// Writes a module: finds what the entry points reach, then writes the functions and the entry points.
#include "emit/emit.h"

#include "emit/emitter.h"

static void note_globals(Emitter *emitter, EmittedFunction *emitted, const IrValue *instruction) {
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        IrValue *operand = ir_operand(instruction, index);
        if (operand->op == IR_GLOBAL)
            LIST_PUSH(emitter->arena, emitted->globals, operand);
    }
}

// Lists each function after its callees.
static EmittedFunction *reach_function(Emitter *emitter, const IrFunction *function) {
    EmittedFunction *emitted = emitted_function(emitter, function);
    if (emitted != NULL)
        return emitted;
    emitted = ARENA_NEW(emitter->arena, EmittedFunction);
    *map_slot(&emitter->function_index, emitter->arena, pointer_key(function)) = emitted;
    emitted->function = function;
    emitted->result = ir_create_value(emitter->module, IR_PARAMETER, function->result_type, NULL, 0);
    emitted->id = writer_new_id(&emitter->writer);
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        note_globals(emitter, emitted, instruction);
        if (instruction->op == IR_CALL)
            LIST_PUSH(emitter->arena, emitted->callees, reach_function(emitter, instruction->callee));
    }
    LIST_PUSH(emitter->arena, emitter->functions, emitted);
    return emitted;
}

static void reach_functions(Emitter *emitter) {
    FOR_EACH(entry, emitter->module->entry_points)
        reach_function(emitter, (*entry)->function);
    FOR_EACH(function, emitter->module->functions) {
        if ((*function)->is_exported)
            reach_function(emitter, *function);
    }
    EmittedFunction **functions = emitter->functions.items;
    for (uint32_t low = 0, high = emitter->functions.count; low + 1 < high; low++, high--) {
        EmittedFunction *swapped = functions[low];
        functions[low] = functions[high - 1];
        functions[high - 1] = swapped;
    }
}

static bool is_stage_variable(const IrValue *global) {
    return global->type->storage == SpvStorageClassInput || global->type->storage == SpvStorageClassOutput;
}

typedef struct Interface {
    const IrEntryPoint *entry;
    Map listed;
    LIST(Id) ids;
    uint32_t met_storages;
} Interface;

// Before SPIR-V 1.4 the list holds stage variables alone.
static void list_variable(Emitter *emitter, Interface *interface, const IrValue *global) {
    // The views of a heap share a variable.
    void **slot =
        map_slot(&interface->listed, emitter->arena, is_heap_view(global) ? global->global->heap : pointer_key(global));
    if (*slot != NULL || global->op != IR_GLOBAL)
        return;
    *slot = interface;
    check_entry_variable(emitter, interface->entry, global, &interface->met_storages);
    Id id = global_id(emitter, global);
    require_for_stage_variable(emitter, interface->entry->model, global->global);
    if (is_stage_variable(global) || targets_at_least(emitter, 4))
        LIST_PUSH(emitter->arena, interface->ids, id);
}

static void list_reached_variables(Emitter *emitter, Interface *interface, EmittedFunction *function) {
    if (function->last_visitor == interface->entry)
        return;
    function->last_visitor = interface->entry;
    check_stage_limits(emitter, interface->entry, function);
    FOR_EACH(global, function->globals) {
        // One that only unreachable code names has not been written.
        if (emitter->values[(*global)->id].id != 0)
            list_variable(emitter, interface, *global);
    }
    FOR_EACH(callee, function->callees)
        list_reached_variables(emitter, interface, *callee);
}

// -O0 keeps unused resources, but must compile whatever the other levels do.
static bool stays_though_unused(Emitter *emitter, const IrGlobal *global) {
    return global->is_kept && (emitter->options->level != LEVEL_NONE || has_legal_layout(emitter, global->value->type));
}

static void write_mode(Emitter *emitter, Id function, const IrExecutionMode *mode) {
    Id *operands = ARENA_ARRAY(emitter->arena, Id, mode->operands.count);
    for (uint32_t index = 0; index < mode->operands.count; index++)
        operands[index] = value_id(emitter, mode->operands.items[index], NULL);
    if (mode->operands.count > 0 && !targets_at_least(emitter, 2))
        report_error(emitter->context, emitter->location,
                     "an execution mode with id operands needs SPIR-V 1.2: pass -fspv-target-env=vulkan1.1 or later");
    SpvOp opcode = mode->operands.count > 0 ? SpvOpExecutionModeId : SpvOpExecutionMode;
    Section *section = writer_begin(&emitter->writer, SECTION_MODES, opcode);
    put_id(section, function);
    put_literal(section, mode->mode);
    put_literals(section, mode->literals.items, mode->literals.count);
    put_ids(section, operands, mode->operands.count);
}

static void write_size_constant(Emitter *emitter, Id function, const IrExecutionMode *mode) {
    if (emitter->module->entry_points.count > 1)
        report_error(emitter->context, emitter->location,
                     "among several entry points, a specialized 'numthreads' needs -fspv-target-env=vulkan1.3");
    const IrType *form = with_spirv_sign(emitter, ir_int_type(emitter->module, 32), emitter->prefers_signed);
    Id sizes[3];
    uint32_t defaults[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sizes[axis] = value_id(emitter, mode->operands.items[axis], form);
        defaults[axis] = (uint32_t)ir_default_bits(mode->operands.items[axis]);
    }
    Id id = writer_new_id(&emitter->writer);
    put_ids(begin_declaration(emitter, SpvOpSpecConstantComposite, ir_vector_type(emitter->module, form, 3), id), sizes,
            3);
    put_literal(begin_decoration(emitter, id, SpvDecorationBuiltIn), SpvBuiltInWorkgroupSize);
    write_mode(emitter, function, &(IrExecutionMode){.mode = SpvExecutionModeLocalSize, .literals = {defaults, 3, 3}});
}

static void write_entry_point(Emitter *emitter, const IrEntryPoint *entry) {
    EmittedFunction *function = emitted_function(emitter, entry->function);
    emitter->location = entry->function->location;
    check_derivative_groups(emitter, entry);
    Interface interface = {.entry = entry};
    FOR_EACH(global, entry->interface)
        list_variable(emitter, &interface, (*global)->value);
    list_reached_variables(emitter, &interface, function);
    FOR_EACH(global, emitter->module->globals) {
        if (ir_find_decoration(&(*global)->decorations, SpvDecorationBinding) != NULL &&
            stays_though_unused(emitter, *global))
            list_variable(emitter, &interface, (*global)->value);
    }
    Section *section = writer_begin(&emitter->writer, SECTION_ENTRY_POINTS, SpvOpEntryPoint);
    put_literal(section, entry->model);
    put_id(section, function->id);
    put_string(section, entry->name);
    put_ids(section, interface.ids.items, interface.ids.count);
    FOR_EACH(mode, entry->modes) {
        if (needs_size_constant(emitter, mode))
            write_size_constant(emitter, function->id, mode);
        else
            write_mode(emitter, function->id, mode);
    }
}

static void export_function(Emitter *emitter, const EmittedFunction *function) {
    require_capability(emitter, SpvCapabilityLinkage);
    Section *section = begin_decoration(emitter, function->id, SpvDecorationLinkageAttributes);
    put_string(section, function->function->name);
    put_literal(section, SpvLinkageTypeExport);
}

static void require_module_features(Emitter *emitter) {
    const IrModule *module = emitter->module;
    require_capability(emitter, SpvCapabilityShader);
    FOR_EACH(entry, module->entry_points) {
        emitter->location = (*entry)->function->location;
        require_for_entry_point(emitter, *entry);
    }
    if (module->entry_points.count == 0)
        require_capability(emitter, SpvCapabilityLinkage);
    FOR_EACH(extension, module->extensions)
        require_extension(emitter, *extension);
    FOR_EACH(capability, module->capabilities)
        require_capability(emitter, (SpvCapability)*capability);
    if (emitter->options->vulkan_memory_model)
        require_capability(emitter, SpvCapabilityVulkanMemoryModel);
    emitter->has_memory_model = has_capability(emitter, SpvCapabilityVulkanMemoryModel);
}

static IrWords write_module(Emitter *emitter) {
    IrModule *module = emitter->module;
    writer_start(&emitter->writer, emitter->arena);
    require_module_features(emitter);
    write_sources(emitter);
    reach_functions(emitter);
    emitter->values = ARENA_ARRAY(emitter->arena, EmittedValue, module->value_count);
    choose_forms(emitter);
    FOR_EACH(function, emitter->functions) {
        write_function(emitter, *function);
        if ((*function)->function->is_exported)
            export_function(emitter, *function);
    }
    FOR_EACH(entry, module->entry_points)
        write_entry_point(emitter, *entry);
    FOR_EACH(global, module->globals) {
        if (stays_though_unused(emitter, *global))
            global_id(emitter, (*global)->value);
    }
    settle_constants(emitter);
    write_debug_information(emitter);
    if (emitter->writes_names && !emitter->options->keep_names)
        write_struct_names(emitter);
    write_features(emitter);
    IrWords words = writer_finish(&emitter->writer, module->arena, emitter->options->spirv_version);
    const char *limit = passed_spirv_limit(words);
    if (limit != NULL)
        report_error(emitter->context, emitter->location, "the module passes SPIR-V's limit of %s", limit);
    return words;
}

IrWords emit_module(IrModule *module, Text *size_report) {
    const Options *options = module->context->options;
    Emitter emitter = {.module = module,
                       .context = module->context,
                       .options = options,
                       .arena = context_create_arena(module->context),
                       .writes_names = options->keep_names || options->debug != DEBUG_NONE,
                       .notes_points = options->debug == DEBUG_LINES || module->debug != NULL,
                       .counts_words = size_report != NULL};
    emitter.constants = map_with_room(emitter.arena);
    IrWords words = write_module(&emitter);
    if (size_report != NULL)
        write_size_report(&emitter, words.count, size_report);
    arena_release(emitter.arena);
    return words;
}
