// Reads the declarations and the instructions of the IR's text form. What the text alone cannot get wrong is left
// to the verifier.
#include "ssa/text/reader.h"

#include "ssa/text/scanner.h"
#include "ssa/verifier.h"

// A global or a function: @name, @"any name", or either with #N to tell twins apart.
typedef struct Symbol {
    const char *name;
    uint32_t key;
    SourceLocation location;
} Symbol;

// The phi or parameter that `%name: flags type` declares, or the result of an instruction if it has no type.
typedef struct Declaration {
    uint32_t name;
    uint16_t flags;
    const IrType *type;
} Declaration;

typedef LIST(Declaration) Declarations;

typedef struct CounterLink {
    IrGlobal *buffer;
    Symbol counter;
} CounterLink;

typedef struct ModuleReader {
    IrReader scanner;
    LIST(IrFunction *) defined; // the module lists functions as they are first mentioned, until the end
    LIST(CounterLink) counters;
} ModuleReader;

static void read_region(IrReader *reader, IrFunction *function, IrRegion *region);

static Symbol read_symbol(IrReader *reader) {
    Arena *arena = reader->module->arena;
    Symbol symbol = {.location = scan_location(reader)};
    scan_expect(reader, "@");
    size_t length = scan_word_length(reader->next);
    symbol.name = length > 0 ? arena_copy_text(arena, reader->next, length) : scan_optional_string(reader);
    scan_advance(reader, length);
    uint32_t twin = scan_accept(reader, "#") ? scan_literal(reader) : 1;
    const char *key =
        symbol.name != NULL ? arena_format(arena, "%u#%s", twin, symbol.name) : arena_format(arena, "%u", twin);
    symbol.key = intern(reader->context, key)->id;
    return symbol;
}

static IrGlobal *find_global(IrReader *reader, Symbol symbol) {
    IrGlobal *global = map_find(&reader->globals, symbol.key);
    if (global == NULL)
        scan_fail_at(reader, symbol.location, "undefined global");
    return global;
}

// A function may be called ahead of its definition.
static IrFunction *read_function_symbol(IrReader *reader) {
    Symbol symbol = read_symbol(reader);
    void **slot = map_slot(&reader->functions, reader->module->arena, symbol.key);
    if (*slot == NULL) {
        IrFunction *function = ir_create_function(reader->module, symbol.name, NULL);
        function->location = symbol.location;
        *slot = function;
    }
    return *slot;
}

static uint16_t read_flags(IrReader *reader) {
    uint32_t flags = 0, flag = 0;
    while (scan_accept_word_of(reader, ir_flag_words, &flag))
        flags |= flag;
    return (uint16_t)flags;
}

static IrValue *read_operand(IrReader *reader) {
    SourceLocation location = scan_location(reader);
    if (*reader->next == '@')
        return find_global(reader, read_symbol(reader))->value;
    if (*reader->next == '"')
        return ir_string(reader->module, scan_string(reader));
    if (*reader->next != '%')
        return ir_read_constant(reader, NULL);
    IrValue *value = map_find(&reader->locals, scan_name(reader, "%"));
    if (value == NULL)
        scan_fail_at(reader, location, "undefined value");
    return value;
}

static IrValueList read_operands(IrReader *reader) {
    IrValueList operands = {0};
    if (strchr("\n;{}[", *reader->next) != NULL || strncmp(reader->next, "with", 4) == 0)
        return operands;
    do {
        LIST_PUSH(reader->module->arena, operands, read_operand(reader));
    } while (scan_accept(reader, ","));
    return operands;
}

static Declaration read_declaration(IrReader *reader) {
    Declaration declaration = {.name = scan_name(reader, "%")};
    if (scan_accept(reader, ":")) {
        declaration.flags = read_flags(reader);
        declaration.type = ir_read_type(reader);
    }
    return declaration;
}

static Declarations read_declarations(IrReader *reader) {
    Declarations declarations = {0};
    do {
        LIST_PUSH(reader->module->arena, declarations, read_declaration(reader));
    } while (scan_accept(reader, ","));
    return declarations;
}

static void bind(IrReader *reader, Declaration declaration, IrValue *value) {
    value->flags |= declaration.flags;
    *map_slot(&reader->locals, reader->module->arena, declaration.name) = value;
}

static void add_phis(IrReader *reader, IrJoin *join, Declarations declarations) {
    FOR_EACH(declaration, declarations) {
        scan_require(reader, declaration->type != NULL, "a phi needs a type");
        bind(reader, *declaration, ir_add_phi(reader->module, join, declaration->type));
    }
}

static IrOp read_opcode(IrReader *reader) {
    size_t length = scan_word_length(reader->next);
    for (uint32_t op = IR_PHI + 1; op < IR_OP_COUNT; op++) {
        const char *name = ir_opcodes[op].name;
        size_t same = 0;
        while (same < length && to_lower_case(name[same]) == reader->next[same])
            same++;
        if (same == length && name[length] == '\0') {
            scan_advance(reader, length);
            return (IrOp)op;
        }
    }
    scan_fail_at(reader, scan_location(reader), "expected an instruction");
}

static void read_cases(IrReader *reader, IrFunction *function, IrValue *instruction) {
    scan_expect(reader, "{");
    for (scan_separators(reader); !scan_accept(reader, "}"); scan_separators(reader)) {
        IrRegion *region = ir_add_case(reader->module, instruction);
        region->is_default = scan_accept(reader, "default");
        if (!region->is_default)
            scan_expect(reader, "case");
        for (bool has_more = scan_at_digit(reader); has_more; has_more = scan_accept(reader, ","))
            LIST_PUSH(reader->module->arena, region->case_values, scan_number(reader));
        read_region(reader, function, region);
    }
}

// The second region may be left out if it only jumps and passes no values.
static void read_two_regions(IrReader *reader, IrFunction *function, IrValue *instruction) {
    read_region(reader, function, ir_add_case(reader->module, instruction));
    IrBuilder second = ir_builder_at_end(reader->module, function, ir_add_case(reader->module, instruction));
    second.location = instruction->location;
    if (scan_accept(reader, instruction->op == IR_IF ? "else" : "continuing"))
        read_region(reader, function, second.region);
    else
        ir_build(&second, instruction->op == IR_IF ? IR_YIELD : IR_REPEAT, NULL, NULL, 0);
}

// `*count` becomes the number of operands and literals that the pattern speaks of.
static IrForeign *read_foreign(IrReader *reader, uint32_t *count, uint32_t *literal_count) {
    IrForeign *foreign = ARENA_NEW(reader->module->arena, IrForeign);
    scan_expect(reader, "opcode");
    foreign->opcode = scan_literal(reader);
    foreign->instruction_set = scan_accept(reader, "of") ? scan_string(reader) : NULL;
    const char *pattern = scan_string(reader);
    *count = (uint32_t)strlen(pattern);
    bool *is_literal = ARENA_ARRAY(reader->module->arena, bool, *count);
    for (uint32_t i = 0; i < *count; i++) {
        is_literal[i] = pattern[i] == 'l';
        *literal_count += is_literal[i];
    }
    foreign->is_literal = is_literal;
    return foreign;
}

// All that follows the type.
static IrValue *read_operation(IrReader *reader, IrBuilder *builder, IrOp op, const IrType *type) {
    uint32_t foreign_count = 0, foreign_literal_count = 0;
    const char *name = op == IR_VARIABLE ? scan_optional_string(reader) : NULL;
    const IrForeign *foreign = op == IR_FOREIGN ? read_foreign(reader, &foreign_count, &foreign_literal_count) : NULL;
    IrFunction *callee = op == IR_CALL ? read_function_symbol(reader) : NULL;
    IrValueList operands = op != IR_CALL || scan_accept(reader, ",") ? read_operands(reader) : (IrValueList){0};
    IrWords literals = ir_read_literals(reader);
    IrValue *instruction =
        ir_build_with_literals(builder, op, type, operands.items, operands.count, literals.items, literals.count);
    if (op == IR_VARIABLE)
        instruction->text = name;
    if (op == IR_CALL)
        instruction->callee = callee;
    if (op == IR_FOREIGN) {
        instruction->foreign = foreign;
        scan_require(reader,
                     literals.count == foreign_literal_count && operands.count + literals.count == foreign_count,
                     "the operands and literals do not fit the pattern");
    }
    return instruction;
}

static void read_instruction(IrReader *reader, IrBuilder *builder) {
    builder->location = scan_location(reader);
    Declarations results = {0};
    if (*reader->next == '%') {
        results = read_declarations(reader);
        scan_expect(reader, "=");
    }
    IrOp op = read_opcode(reader);
    builder->flags = read_flags(reader);
    if ((ir_opcodes[op].traits & IR_HAS_REGIONS) != 0) {
        IrValue *control = read_operation(reader, builder, op, NULL);
        (op == IR_SWITCH ? read_cases : read_two_regions)(reader, builder->function, control);
        add_phis(reader, &control->control->results, results);
    } else if (results.count > 0) {
        scan_require(reader, results.count == 1 && results.items[0].type == NULL, "the type follows the opcode");
        const IrType *type = ir_read_type(reader);
        bind(reader, results.items[0], read_operation(reader, builder, op, type));
    } else {
        read_operation(reader, builder, op, NULL);
    }
}

static void read_region(IrReader *reader, IrFunction *function, IrRegion *region) {
    scan_descend(reader);
    if (region->parent != NULL && scan_accept(reader, "with")) {
        scan_expect(reader, "(");
        add_phis(reader, &region->entry, read_declarations(reader));
        scan_expect(reader, ")");
    }
    scan_expect(reader, "{");
    scan_separators(reader);
    IrBuilder builder = ir_builder_at_end(reader->module, function, region);
    do {
        read_instruction(reader, &builder);
        scan_require(reader, scan_separators(reader) || *reader->next == '}', "expected the end of the instruction");
    } while (!scan_accept(reader, "}"));
    reader->depth--;
}

static IrFunction *read_function(IrReader *reader) {
    IrFunction *function = read_function_symbol(reader);
    scan_require(reader, function->body->first == NULL, "the function is defined twice");
    reader->locals = (Map){0};
    scan_expect(reader, "(");
    while (!scan_accept(reader, ")")) {
        if (function->parameters.count > 0)
            scan_expect(reader, ",");
        Declaration parameter = read_declaration(reader);
        scan_require(reader, parameter.type != NULL, "a parameter needs a type");
        bind(reader, parameter,
             ir_add_parameter(reader->module, function, parameter.type, scan_optional_string(reader)));
    }
    if (scan_accept(reader, ":"))
        function->result_type = ir_read_type(reader);
    function->is_exported = scan_accept(reader, "exported");
    function->never_inline = scan_accept(reader, "never_inline");
    read_region(reader, function, function->body);
    return function;
}

static void read_global(ModuleReader *module_reader, bool is_variable) {
    IrReader *reader = &module_reader->scanner;
    Symbol symbol = read_symbol(reader);
    scan_require(reader, map_find(&reader->globals, symbol.key) == NULL, "the global is defined twice");
    scan_expect(reader, ":");
    uint16_t flags = read_flags(reader);
    const IrType *type = ir_read_type(reader);
    IrValue *initializer = scan_accept(reader, "=") ? read_operand(reader) : NULL;
    if (is_variable)
        scan_require(reader, type->kind == IR_TYPE_POINTER, "a global has a pointer type");
    else
        scan_require(reader, initializer != NULL && initializer->type == type, "expected a default of that type");
    IrGlobal *global = is_variable
                           ? ir_create_global(reader->module, symbol.name, type->storage, type->element, initializer)
                           : ir_create_specialization_constant(reader->module, symbol.name, initializer);
    global->value->flags = flags;
    global->value->location = symbol.location;
    global->decorations = ir_read_decorations(reader);
    global->is_kept = scan_accept(reader, "kept");
    global->is_read_only = scan_accept(reader, "read_only");
    global->heap = scan_accept(reader, "resource_heap")  ? IR_HEAP_OF_RESOURCES
                   : scan_accept(reader, "sampler_heap") ? IR_HEAP_OF_SAMPLERS
                                                         : IR_NO_HEAP;
    if (scan_accept(reader, "counter"))
        LIST_PUSH(reader->module->arena, module_reader->counters, (CounterLink){global, read_symbol(reader)});
    *map_slot(&reader->globals, reader->module->arena, symbol.key) = global;
}

static void read_entry_point(IrReader *reader) {
    Arena *arena = reader->module->arena;
    SpvExecutionModel model = (SpvExecutionModel)scan_enumerant(reader, ir_model_words);
    const char *name = scan_string(reader);
    IrEntryPoint *entry = ir_add_entry_point(reader->module, name, model, read_function_symbol(reader));
    while (scan_accept(reader, ","))
        LIST_PUSH(arena, entry->interface, find_global(reader, read_symbol(reader)));
    while (scan_accept(reader, "mode")) {
        IrExecutionMode mode = {.mode = (SpvExecutionMode)scan_literal(reader)};
        mode.literals = ir_read_literals(reader);
        while (scan_accept(reader, ","))
            LIST_PUSH(arena, mode.operands, read_operand(reader));
        LIST_PUSH(arena, entry->modes, mode);
    }
}

static void read_alias(IrReader *reader) {
    uint32_t name = scan_name(reader, "$");
    scan_expect(reader, "=");
    const IrType *type = ir_read_type(reader);
    *map_slot(&reader->aliases, reader->module->arena, name) = (void *)type;
}

static void read_top_level(ModuleReader *module_reader) {
    IrReader *reader = &module_reader->scanner;
    IrModule *module = reader->module;
    reader->locals = (Map){0};
    if (scan_accept(reader, "version"))
        scan_require(reader, scan_literal(reader) == IR_TEXT_VERSION, "unknown version of the text form");
    else if (scan_accept(reader, "type"))
        read_alias(reader);
    else if (scan_accept(reader, "capability"))
        LIST_PUSH(module->arena, module->capabilities, scan_literal(reader));
    else if (scan_accept(reader, "extension"))
        LIST_PUSH(module->arena, module->extensions, scan_string(reader));
    else if (scan_accept(reader, "global"))
        read_global(module_reader, true);
    else if (scan_accept(reader, "specialization"))
        read_global(module_reader, false);
    else if (scan_accept(reader, "function"))
        LIST_PUSH(module->arena, module_reader->defined, read_function(reader));
    else if (scan_accept(reader, "entry"))
        read_entry_point(reader);
    else
        scan_fail_at(reader, scan_location(reader), "expected a declaration");
}

static void read_whole_text(ModuleReader *module_reader) {
    IrReader *reader = &module_reader->scanner;
    scan_advance(reader, 0);
    for (scan_separators(reader); *reader->next != '\0'; scan_separators(reader))
        read_top_level(module_reader);
    FOR_EACH(link, module_reader->counters)
        link->buffer->counter = find_global(reader, link->counter);
    FOR_EACH(function, reader->module->functions) {
        if ((*function)->body->first == NULL)
            scan_fail_at(reader, (*function)->location, "undefined function");
    }
    for (uint32_t i = 0; i < module_reader->defined.count; i++)
        reader->module->functions.items[i] = module_reader->defined.items[i];
    IrFault fault = ir_find_fault(reader->module);
    if (fault.message != NULL)
        scan_fail_at(reader, fault.location != 0 ? fault.location : reader->start, fault.message);
}

IrModule *ir_read_module(Context *context, const char *text) {
    size_t size = strlen(text);
    const SourceFile *file =
        source_add_file(context->sources, "module.ir", arena_copy_text(context->arena, text, size), size, 0);
    if (file == NULL) {
        report_error(context, 0, "the IR text is too long");
        return NULL;
    }
    ModuleReader *reader = ARENA_NEW(context->arena, ModuleReader);
    reader->scanner = (IrReader){.context = context,
                                 .module = ir_create_module(context),
                                 .text = file->text,
                                 .next = file->text,
                                 .start = file->start};
    if (setjmp(reader->scanner.escape) != 0)
        return NULL;
    read_whole_text(reader);
    return reader->scanner.module;
}
