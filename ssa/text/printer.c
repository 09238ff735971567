// Writes the IR as text. It also prints what the verifier refuses, since that is when a dump is needed most.
#include "ssa/text/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "ssa/constants.h"
#include "ssa/text/scanner.h"
#include "ssa/text/spelling.h"

typedef struct Printer {
    const IrModule *module;
    Arena *arena;
    Text *text;
    Text aliases;            // struct types are declared once, ahead of everything else
    uint32_t *alias_numbers; // by type id, from 1
    uint32_t alias_count;
    uint32_t *value_numbers; // by value id, from 1
    uint32_t value_count;
    Map symbols;     // from a global or a function to its spelling
    Map name_counts; // from a name to how many symbols bear it
} Printer;

static void print_type(Printer *printer, const IrType *type);
static void print_operand(Printer *printer, const IrValue *value);
static void print_region(Printer *printer, const IrRegion *region, uint32_t depth);

static void put(Printer *printer, const char *string) {
    text_append(printer->text, string);
}

static void put_if(Printer *printer, bool condition, const char *string) {
    if (condition)
        put(printer, string);
}

static void append_quoted(Text *text, const char *string) {
    text_append(text, "\"");
    for (; *string != '\0'; string++) {
        if (*string < ' ' || *string > '~' || *string == '"' || *string == '\\')
            text_format(text, "\\%02x", (unsigned char)*string);
        else
            text_append_bytes(text, string, 1);
    }
    text_append(text, "\"");
}

// Nothing is printed for a NULL string.
static void print_string(Printer *printer, const char *prefix, const char *string) {
    if (string == NULL)
        return;
    put(printer, prefix);
    append_quoted(printer->text, string);
}

static void print_literals(Printer *printer, const uint32_t *literals, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        text_format(printer->text, "%s%u", i == 0 ? " [" : ", ", literals[i]);
    put_if(printer, count > 0, "]");
}

static void print_decorations(Printer *printer, const IrDecorations *decorations) {
    FOR_EACH(decoration, *decorations) {
        put(printer, decoration == decorations->items ? " [" : ", ");
        ir_append_word(printer->text, ir_decoration_words, decoration->kind);
        put_if(printer, decoration->takes_ids, " ids");
        FOR_EACH(literal, decoration->literals)
            text_format(printer->text, " %u", *literal);
        print_string(printer, " ", decoration->text);
    }
    put_if(printer, decorations->count > 0, "]");
}

// Whether the type can be spelled in one word, such as f32x4.
static bool has_short_spelling(const IrType *type) {
    if (type->kind != IR_TYPE_VECTOR && type->kind != IR_TYPE_MATRIX)
        return ir_is_scalar(type);
    const IrType *part = type->element;
    return part->name == NULL && part->value->kind == part->kind && has_short_spelling(part);
}

static void print_short_type(Printer *printer, const IrType *type) {
    if (type->kind == IR_TYPE_BOOL) {
        put(printer, "bool");
    } else if (ir_is_composite(type)) {
        print_short_type(printer, type->element);
        text_format(printer->text, "x%u", type->count);
    } else {
        put(printer, type->kind == IR_TYPE_FLOAT ? "f" : type->is_signed ? "s" : "i");
        text_format(printer->text, "%u", type->width);
    }
}

static void print_member(Printer *printer, const IrMember *member) {
    print_type(printer, member->type);
    print_string(printer, " ", member->name);
    if (member->has_offset)
        text_format(printer->text, " offset %u", member->offset);
    if (member->matrix_stride != 0)
        text_format(printer->text, " matrix_stride %u", member->matrix_stride);
    put_if(printer, member->is_row_major, " row_major");
    print_decorations(printer, &member->decorations);
}

static void print_image_arguments(Printer *printer, const IrImage *image) {
    put(printer, ", ");
    ir_append_word(printer->text, ir_dimension_words, image->dimension);
    put_if(printer, image->is_arrayed, " arrayed");
    put_if(printer, image->is_multisampled, " multisampled");
    put_if(printer, image->is_storage, " storage");
    if (image->format != SpvImageFormatUnknown)
        text_format(printer->text, " format %u", (uint32_t)image->format);
}

static void print_foreign_arguments(Printer *printer, const IrType *type) {
    text_format(printer->text, "%u", type->foreign_opcode);
    for (uint32_t i = 0; i < type->count; i++) {
        const IrForeignOperand *operand = &type->foreign_operands[i];
        if (operand->type != NULL) {
            put(printer, ", type ");
            print_type(printer, operand->type);
        } else if (operand->constant != NULL) {
            put(printer, ", constant ");
            print_operand(printer, operand->constant);
        } else {
            text_format(printer->text, ", %u", operand->literal);
        }
    }
}

static void print_type_arguments(Printer *printer, const IrType *type) {
    if (type->kind == IR_TYPE_POINTER) {
        ir_append_word(printer->text, ir_storage_words, type->storage);
        put(printer, ", ");
    }
    if (type->element != NULL)
        print_type(printer, type->element);
    if (type->kind == IR_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            put_if(printer, i > 0, ", ");
            print_member(printer, &type->members[i]);
        }
    } else if (type->kind == IR_TYPE_IMAGE) {
        print_image_arguments(printer, &type->image);
    } else if (type->kind == IR_TYPE_FOREIGN) {
        print_foreign_arguments(printer, type);
    } else if (ir_is_composite(type)) {
        text_format(printer->text, ", %u", type->count);
    }
}

static void print_type_in_full(Printer *printer, const IrType *type) {
    if (has_short_spelling(type)) {
        print_short_type(printer, type);
    } else {
        ir_append_word(printer->text, ir_type_words, type->kind);
        if (type->element != NULL || type->kind == IR_TYPE_STRUCT || type->kind == IR_TYPE_FOREIGN) {
            put(printer, "<");
            print_type_arguments(printer, type);
            put(printer, ">");
        }
    }
    if (type->stride != 0)
        text_format(printer->text, " stride %u", type->stride);
    if (type->alignment != 0)
        text_format(printer->text, " aligned %u", type->alignment);
    put_if(printer, type->is_block, " block");
    print_string(printer, " named ", type->name);
    if (type->value->kind != type->kind) {
        put(printer, " as ");
        print_type(printer, type->value);
    }
}

static void declare_alias(Printer *printer, const IrType *type) {
    Text *interrupted = printer->text;
    Text definition = {.arena = printer->arena};
    printer->text = &definition;
    print_type_in_full(printer, type);
    printer->text = interrupted;
    printer->alias_numbers[type->id] = ++printer->alias_count;
    text_format(&printer->aliases, "type $%u = %s\n", printer->alias_count, text_string(&definition));
}

static void print_type(Printer *printer, const IrType *type) {
    if (type->kind != IR_TYPE_STRUCT) {
        print_type_in_full(printer, type);
        return;
    }
    if (printer->alias_numbers[type->id] == 0)
        declare_alias(printer, type);
    text_format(printer->text, "$%u", printer->alias_numbers[type->id]);
}

// With the fewest digits that read back the same. A NaN or an infinity shows its encoding.
static void print_float(Printer *printer, const IrValue *constant) {
    double value = ir_float_value(constant);
    if (!isfinite(value)) {
        text_format(printer->text, "0x%" PRIx64, constant->bits);
        return;
    }
    char digits[32];
    for (int precision = 6; precision <= 17; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        double read_back = strtod(digits, NULL);
        if (read_back == value || (constant->type->width < 64 && (float)read_back == value))
            break;
    }
    text_append_decimal(printer->text, digits);
    put_if(printer, digits[strspn(digits, "-0123456789")] == '\0', ".0");
}

static void print_scalar(Printer *printer, const IrValue *constant) {
    if (constant->type->kind == IR_TYPE_BOOL)
        put(printer, constant->bits != 0 ? "true" : "false");
    else if (constant->type->kind == IR_TYPE_FLOAT)
        print_float(printer, constant);
    else
        text_format(printer->text, "%" PRId64, ir_signed_value(constant));
}

static bool implies_its_type(const IrValue *constant) {
    const IrType *type = constant->type;
    if (constant->op != IR_CONSTANT || type->value != type)
        return false;
    if (type->kind == IR_TYPE_FLOAT && !isfinite(ir_float_value(constant)))
        return false;
    return type->kind == IR_TYPE_BOOL || type->width == 32;
}

static void print_constant(Printer *printer, const IrValue *constant) {
    if (implies_its_type(constant)) {
        print_scalar(printer, constant);
        return;
    }
    print_type(printer, constant->type);
    put(printer, "(");
    put_if(printer, constant->op == IR_CONSTANT_NULL, "null");
    put_if(printer, constant->op == IR_UNDEFINED, "undefined");
    if (constant->op == IR_CONSTANT)
        print_scalar(printer, constant);
    for (uint32_t i = 0; i < constant->operand_count; i++) {
        const IrValue *part = ir_operand(constant, i);
        put_if(printer, i > 0, ", ");
        if (part->op == IR_CONSTANT)
            print_scalar(printer, part);
        else
            print_operand(printer, part);
    }
    put(printer, ")");
}

static bool is_plain_name(const char *name) {
    return *name != '\0' && name[scan_word_length(name)] == '\0';
}

// Symbols that share a name, or have none, are told apart by a number.
static void spell_symbol(Printer *printer, const void *symbol, const char *name) {
    Text spelling = {.arena = printer->arena};
    text_append(&spelling, "@");
    if (name != NULL && is_plain_name(name))
        text_append(&spelling, name);
    else if (name != NULL)
        append_quoted(&spelling, name);
    const Name *key = intern(printer->module->context, text_string(&spelling));
    void **slot = map_slot(&printer->name_counts, printer->arena, key->id);
    if (*slot == NULL)
        *slot = ARENA_NEW(printer->arena, uint32_t);
    uint32_t *count = *slot;
    if (++*count > 1 || name == NULL)
        text_format(&spelling, "#%u", *count);
    *map_slot(&printer->symbols, printer->arena, pointer_key(symbol)) = spelling.data;
}

static void print_symbol(Printer *printer, const void *symbol) {
    const char *spelling = map_find(&printer->symbols, pointer_key(symbol));
    put(printer, spelling != NULL ? spelling : "@<removed>");
}

static void print_operand(Printer *printer, const IrValue *value) {
    if (value == NULL) {
        put(printer, "<missing>");
    } else if (ir_is_constant(value)) {
        print_constant(printer, value);
    } else if (value->op == IR_STRING) {
        print_string(printer, "", value->text);
    } else if (value->op == IR_GLOBAL || value->op == IR_SPECIALIZATION_CONSTANT) {
        print_symbol(printer, value->global);
    } else {
        if (printer->value_numbers[value->id] == 0)
            printer->value_numbers[value->id] = ++printer->value_count;
        text_format(printer->text, "%%%u", printer->value_numbers[value->id]);
    }
}

static void print_operands(Printer *printer, const IrValue *user, const char *prefix) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        put(printer, i == 0 ? prefix : ", ");
        print_operand(printer, ir_operand(user, i));
    }
}

static void print_flags(Printer *printer, const IrValue *value) {
    for (const IrSpelling *flag = ir_flag_words; flag->word != NULL; flag++) {
        if ((value->flags & flag->value) != 0)
            text_format(printer->text, " %s", flag->word);
    }
}

// Phis or parameters.
static void print_declarations(Printer *printer, const IrValueList *values) {
    FOR_EACH(value, *values) {
        put_if(printer, value != values->items, ", ");
        print_operand(printer, *value);
        put(printer, ":");
        print_flags(printer, *value);
        put(printer, " ");
        print_type(printer, (*value)->type);
        if ((*value)->op == IR_PARAMETER)
            print_string(printer, " ", (*value)->text);
    }
}

static void indent(Printer *printer, uint32_t depth) {
    text_format(printer->text, "%*s", (int)depth * 2, "");
}

static void print_cases(Printer *printer, const IrValue *instruction, uint32_t depth) {
    put(printer, " {\n");
    FOR_EACH(region, instruction->control->regions) {
        indent(printer, depth + 1);
        put(printer, (*region)->is_default ? "default" : "case");
        FOR_EACH(value, (*region)->case_values)
            text_format(printer->text, "%s%" PRIu64, value == (*region)->case_values.items ? " " : ", ", *value);
        print_region(printer, *region, depth + 1);
        put(printer, "\n");
    }
    indent(printer, depth);
    put(printer, "}");
}

static void print_regions(Printer *printer, const IrValue *instruction, uint32_t depth) {
    if (instruction->op == IR_SWITCH) {
        print_cases(printer, instruction, depth);
        return;
    }
    print_region(printer, ir_region(instruction, 0), depth);
    put(printer, instruction->op == IR_IF ? " else" : " continuing");
    print_region(printer, ir_region(instruction, 1), depth);
}

static void print_foreign(Printer *printer, const IrValue *instruction) {
    text_format(printer->text, " opcode %u", instruction->foreign->opcode);
    print_string(printer, " of ", instruction->foreign->instruction_set);
    put(printer, " \"");
    for (uint32_t i = 0; i < instruction->operand_count + instruction->literal_count; i++)
        put(printer, instruction->foreign->is_literal[i] ? "l" : "o");
    put(printer, "\"");
}

static void print_instruction(Printer *printer, const IrValue *instruction, uint32_t depth) {
    bool has_result = instruction->type->kind != IR_TYPE_VOID;
    bool has_regions = ir_has_trait(instruction, IR_HAS_REGIONS);
    indent(printer, depth);
    if (has_regions)
        print_declarations(printer, &instruction->control->results.phis);
    else if (has_result)
        print_operand(printer, instruction);
    put_if(printer, has_regions ? instruction->control->results.phis.count > 0 : has_result, " = ");
    for (const char *letter = ir_opcodes[instruction->op].name; *letter != '\0'; letter++)
        text_append_bytes(printer->text, &(char){to_lower_case(*letter)}, 1);
    print_flags(printer, instruction);
    if (has_result) {
        put(printer, " ");
        print_type(printer, instruction->type);
    }
    if (instruction->op == IR_VARIABLE)
        print_string(printer, " ", instruction->text);
    if (instruction->op == IR_FOREIGN)
        print_foreign(printer, instruction);
    if (instruction->op == IR_CALL) {
        put(printer, " ");
        print_symbol(printer, instruction->callee);
    }
    print_operands(printer, instruction, instruction->op == IR_CALL ? ", " : " ");
    print_literals(printer, instruction->literals, instruction->literal_count);
    if (has_regions)
        print_regions(printer, instruction, depth);
    put(printer, "\n");
}

static void print_region(Printer *printer, const IrRegion *region, uint32_t depth) {
    if (region->entry.phis.count > 0) {
        put(printer, " with (");
        print_declarations(printer, &region->entry.phis);
        put(printer, ")");
    }
    put(printer, " {\n");
    IR_FOR_EACH(instruction, region)
        print_instruction(printer, instruction, depth + 1);
    indent(printer, depth);
    put(printer, "}");
}

static void print_function(Printer *printer, const IrFunction *function) {
    printer->value_count = 0;
    put(printer, "\nfunction ");
    print_symbol(printer, function);
    put(printer, "(");
    print_declarations(printer, &function->parameters);
    put(printer, ")");
    if (function->result_type->kind != IR_TYPE_VOID) {
        put(printer, ": ");
        print_type(printer, function->result_type);
    }
    put_if(printer, function->is_exported, " exported");
    put_if(printer, function->never_inline, " never_inline");
    print_region(printer, function->body, 0);
    put(printer, "\n");
}

static void print_global(Printer *printer, const IrGlobal *global) {
    put(printer, global->value->op == IR_GLOBAL ? "global " : "specialization ");
    print_symbol(printer, global);
    put(printer, ":");
    print_flags(printer, global->value);
    put(printer, " ");
    print_type(printer, global->value->type);
    print_operands(printer, global->value, " = ");
    print_decorations(printer, &global->decorations);
    put_if(printer, global->is_kept, " kept");
    put_if(printer, global->is_read_only, " read_only");
    put_if(printer, global->heap == IR_HEAP_OF_RESOURCES, " resource_heap");
    put_if(printer, global->heap == IR_HEAP_OF_SAMPLERS, " sampler_heap");
    if (global->counter != NULL && map_find(&printer->symbols, pointer_key(global->counter)) != NULL) {
        put(printer, " counter ");
        print_symbol(printer, global->counter);
    }
    put(printer, "\n");
}

static void print_entry_point(Printer *printer, const IrEntryPoint *entry) {
    put(printer, "\nentry ");
    ir_append_word(printer->text, ir_model_words, entry->model);
    print_string(printer, " ", entry->name);
    put(printer, " ");
    print_symbol(printer, entry->function);
    FOR_EACH(global, entry->interface) {
        put(printer, ", ");
        print_symbol(printer, *global);
    }
    FOR_EACH(mode, entry->modes) {
        text_format(printer->text, " mode %u", (uint32_t)mode->mode);
        print_literals(printer, mode->literals.items, mode->literals.count);
        FOR_EACH(operand, mode->operands) {
            put(printer, ", ");
            print_operand(printer, *operand);
        }
    }
    put(printer, "\n");
}

void ir_print_module(const IrModule *module, Text *text) {
    Arena *arena = context_create_arena(module->context);
    Text body = {.arena = arena};
    Printer printer = {
        .module = module,
        .arena = arena,
        .text = &body,
        .aliases = {.arena = arena},
        .alias_numbers = ARENA_ARRAY(arena, uint32_t, module->type_count + 1),
        .value_numbers = ARENA_ARRAY(arena, uint32_t, module->value_count),
    };
    FOR_EACH(global, module->globals)
        spell_symbol(&printer, *global, (*global)->name);
    FOR_EACH(function, module->functions)
        spell_symbol(&printer, *function, (*function)->name);

    FOR_EACH(capability, module->capabilities)
        text_format(&body, "capability %u\n", *capability);
    FOR_EACH(extension, module->extensions) {
        print_string(&printer, "extension ", *extension);
        put(&printer, "\n");
    }
    FOR_EACH(global, module->globals)
        print_global(&printer, *global);
    FOR_EACH(function, module->functions)
        print_function(&printer, *function);
    FOR_EACH(entry, module->entry_points)
        print_entry_point(&printer, *entry);
    text_format(text, "version %d\n%s%s", IR_TEXT_VERSION, text_string(&printer.aliases), text_string(&body));
    arena_release(arena);
}
