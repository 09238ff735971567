// Writes a random program as HLSL, without what the reducer has dropped.
#include <string.h>

#include "tests/random/program.h"

static void print_term(Text *text, const Term *term);

static void print_leaf(Text *text, Kind kind, uint32_t value) {
    if (kind == KIND_BOOL)
        text_append(text, value ? "true" : "false");
    else
        text_format(text, kind == KIND_UINT ? "%lldu" : "%lld",
                    kind == KIND_UINT ? (long long)value : (long long)(int32_t)value);
}

static void print_leaves(Text *text, const Shape *shape, const uint32_t *values) {
    for (uint32_t leaf = 0; leaf < shape->leaves; leaf++) {
        text_append(text, leaf > 0 ? ", " : "");
        print_leaf(text, leaf_kind(shape, leaf), values[leaf]);
    }
}

static void print_template(Text *text, const char *template, const Term *term) {
    for (; *template != '\0'; template ++) {
        if (*template == '$')
            print_term(text, term->operands[*++template - '1']);
        else
            text_append_bytes(text, template, 1);
    }
}

static void print_call(Text *text, const char *name, const Term *term, uint32_t first) {
    text_format(text, "%s(", name);
    for (uint32_t i = first; i < term->operand_count; i++) {
        text_append(text, i > first ? ", " : "");
        print_term(text, term->operands[i]);
    }
    text_append(text, ")");
}

static bool is_base(const Term *term) {
    return term->kind == TERM_FIELD && term->operands[0]->shape->is_derived && term->values[0] == 0;
}

// What a base has is named without it.
static const Term *whole_object(const Term *term) {
    return is_base(term) && !term->is_zeroed ? whole_object(term->operands[0]) : term;
}

// What stands before the name of a member. A method leaves out `this` for some.
static void print_object(Text *text, const Term *member) {
    const Term *object = whole_object(member->operands[0]);
    if (object->kind == TERM_VARIABLE && object->cells->home == HOME_OBJECT && member->values[0] % 2 == 0)
        return;
    print_term(text, object);
    text_append(text, ".");
}

static void print_field(Text *text, const Term *term) {
    if (is_base(term)) {
        text_format(text, "((%s)", term->shape->name);
        print_template(text, "$1)", term);
        return;
    }
    print_object(text, term);
    text_format(text, "%s_%u", term->operands[0]->shape->name, term->values[0]);
}

static void print_routine_call(Text *text, const Term *term) {
    const Routine *callee = term->callee;
    if (callee->symbol == NULL) {
        if (callee->owner != NULL)
            print_object(text, term);
        print_call(text, callee->name, term, callee->owner != NULL);
        return;
    }
    bool encloses = strchr("([", callee->symbol[0]) != NULL;
    text_append(text, "(");
    print_term(text, whole_object(term->operands[0]));
    text_format(text, encloses ? "%.1s" : " %s ", callee->symbol);
    print_term(text, term->operands[1]);
    text_format(text, "%s)", encloses ? callee->symbol + 1 : "");
}

static void print_element(Text *text, const Term *term) {
    const Term *index = term->operands[1];
    uint32_t count = term->operands[0]->shape->count;
    print_term(text, term->operands[0]);
    if (index->kind == TERM_CONSTANT || index->is_zeroed) {
        text_format(text, "[%u]", index->is_zeroed ? 0 : index->values[0] % count);
    } else {
        print_template(text, "[$2", term);
        text_format(text, " %% %u]", count);
    }
}

static void print_term(Text *text, const Term *term) {
    static const char *const templates[] = {
        [TERM_CHOICE] = "($1 ? $2 : $3)",
        [TERM_AND] = "($1 && $2)",
        [TERM_OR] = "($1 || $2)",
        [TERM_ANY] = "any($1)",
        [TERM_ALL] = "all($1)",
        [TERM_PRODUCT] = "mul($1, $2)",
        [TERM_TRANSPOSE] = "transpose($1)",
    };
    if (term->is_zeroed) {
        text_format(text, "((%s)0)", term->shape->name);
        return;
    }
    switch (term->kind) {
    case TERM_CONSTANT:
        text_format(text, "%s(", term->shape->name);
        print_leaves(text, term->shape, term->values);
        text_append(text, ")");
        break;
    case TERM_VARIABLE: text_format(text, term->cells->home >= HOME_STORAGE ? "%s[0]" : "%s", term->cells->name); break;
    case TERM_BUFFER: text_append(text, term->cells->name); break;
    case TERM_FIELD: print_field(text, term); break;
    case TERM_ELEMENT: print_element(text, term); break;
    case TERM_SWIZZLE:
        print_template(text, "$1.", term);
        for (uint32_t lane = 0; lane < term->shape->count; lane++)
            text_append_bytes(text, &"xyzw"[term->values[lane]], 1);
        break;
    case TERM_OPERATION: print_template(text, term->operation->text, term); break;
    case TERM_CONVERT:
    case TERM_FILL:
        text_format(text, "((%s)", term->shape->name);
        print_template(text, "$1)", term);
        break;
    case TERM_CONSTRUCT: print_call(text, term->shape->name, term, 0); break;
    case TERM_CALL: print_routine_call(text, term); break;
    default: print_template(text, templates[term->kind], term);
    }
}

static void print_block(Text *text, const Block *block, int depth);

static void print_braced(Text *text, const Block *block, int depth) {
    text_append(text, "{\n");
    print_block(text, block, depth + 1);
    text_format(text, "%*s}", 4 * depth, "");
}

static void print_loop(Text *text, const Step *step, int depth) {
    const char *counter = step->cells->name;
    text_format(text, "int %s_end = ", counter);
    print_term(text, step->value);
    if (step->kind == STEP_FOR)
        text_format(text, "; %sfor (int %s = 0; %s < %s_end; %s++) ", step->hint, counter, counter, counter, counter);
    else if (step->kind == STEP_WHILE)
        text_format(text, ", %s = 0; %swhile (%s++ < %s_end) ", counter, step->hint, counter, counter);
    else
        text_format(text, ", %s = 0; %sdo ", counter, step->hint);
    print_braced(text, &step->blocks[0], depth);
    if (never_repeats(step))
        text_append(text, " while (false);");
    else if (step->kind == STEP_DO)
        text_format(text, " while (++%s < %s_end);", counter, counter);
}

static void print_branches(Text *text, const Step *step, int depth) {
    bool is_switch = step->kind == STEP_SWITCH;
    text_format(text, "%s%s (", step->hint, is_switch ? "switch" : "if");
    print_term(text, step->value);
    text_append(text, is_switch ? ") {" : ") ");
    for (uint32_t i = 0; i < step->block_count; i++) {
        if (is_switch)
            text_format(text, i == step->default_block ? " default: " : " case %u: ", i);
        else
            text_append(text, i > 0 ? " else " : "");
        print_braced(text, &step->blocks[i], depth);
    }
    text_append(text, is_switch ? " }" : "");
}

// A cast alone would read the target again.
static void print_update(Text *text, const Step *step) {
    text_append(text, "observe((int1)((");
    print_template(text, step->update->text, &(Term){.operands = {step->target, step->value}});
    text_append(text, ") + 0));");
}

static void print_simple_step(Text *text, const Step *step) {
    static const char *const words[] = {
        [STEP_DECLARE] = " = ", [STEP_ASSIGN] = " = ",        [STEP_ADD] = " += ",      [STEP_OBSERVE] = "observe(",
        [STEP_BREAK] = "break", [STEP_CONTINUE] = "continue", [STEP_RETURN] = "return "};
    if (step->kind == STEP_DECLARE)
        text_format(text, "%s %s", step->cells->shape->name, step->cells->name);
    if (step->target != NULL)
        print_term(text, step->target);
    text_append(text, words[step->kind]);
    if (step->kind == STEP_OBSERVE)
        text_format(text, "(int%u)", step->value->shape->count);
    if (step->value != NULL)
        print_term(text, step->value);
    text_append(text, step->kind == STEP_OBSERVE ? ");" : ";");
}

static void print_block(Text *text, const Block *block, int depth) {
    FOR_EACH(each, *block) {
        const Step *step = *each;
        if (step->is_removed)
            continue;
        (*each)->printed_at = text->length;
        text_format(text, "%*s", 4 * depth, "");
        if (step->kind == STEP_IF || step->kind == STEP_SWITCH)
            print_branches(text, step, depth);
        else if (step->block_count > 0)
            print_loop(text, step, depth);
        else if (step->kind == STEP_UPDATE)
            print_update(text, step);
        else
            print_simple_step(text, step);
        text_append(text, "\n");
    }
}

// Up to the closing parenthesis.
static void print_signature(Text *text, const Routine *routine, bool is_definition) {
    static const char *const transfers[] = {[TRANSFER_IN] = "", [TRANSFER_OUT] = "out ", [TRANSFER_BOTH] = "inout "};
    uint32_t first = routine->owner != NULL;
    text_format(text, "%s%s ", is_definition ? routine->hint : " ",
                routine->result != NULL ? routine->result->name : "void");
    if (routine->owner != NULL && is_definition)
        text_format(text, "%s::", routine->owner->name);
    text_format(text, "%s(", routine->name);
    for (uint32_t i = first; i < routine->parameter_count; i++) {
        const Cells *parameter = routine->parameters[i];
        text_format(text, parameter->home == HOME_ALIAS ? "%s%sRWStructuredBuffer<%s> %s" : "%s%s%s %s",
                    i > first ? ", " : "", transfers[parameter->transfer], parameter->shape->name, parameter->name);
    }
}

static void print_shape(Text *text, const RandomProgram *program, const Shape *shape) {
    if (shape->form == FORM_ARRAY) {
        text_format(text, "typedef %s %s[%u];\n", shape->parts[0]->name, shape->name, shape->count);
        return;
    }
    text_format(text, shape->is_derived ? "struct %s : %s {" : "struct %s {", shape->name, shape->parts[0]->name);
    for (uint32_t i = shape->is_derived; i < shape->count; i++) {
        text_format(text, " %s%s %s_%u", shape->parts[i]->is_row_major ? "row_major " : "", shape->parts[i]->name,
                    shape->name, i);
        text_format(text, shape->widths[i] != 0 ? " : %u;" : ";", shape->widths[i]);
    }
    FOR_EACH(routine, program->routines) {
        if ((*routine)->owner != shape)
            continue;
        print_signature(text, *routine, false);
        text_append(text, ");");
    }
    text_append(text, " };\n");
}

static void print_global(Text *text, const RandomProgram *program, const Cells *global) {
    const char *shape = global->shape->name, *name = global->name;
    if (global->home == HOME_STORAGE) {
        text_format(text, "[[vk::binding(%u)]] RWStructuredBuffer<%s> %s;\n", global->binding, shape, name);
    } else if (global->home == HOME_UNIFORM) {
        text_format(text, "[[vk::binding(%u)]] cbuffer Uniforms { %s %s; };\n", global->binding, shape, name);
    } else {
        bool is_shared = global->home == HOME_SHARED;
        if (is_shared)
            text_format(text, "groupshared %s %s; ", shape, name);
        text_format(text, "static %s%s %s%s = {", global->is_read_only ? "const " : "", shape, name,
                    is_shared ? "_start" : "");
        print_leaves(text, global->shape, program->memory.items + global->first);
        text_append(text, "};\n");
    }
}

static void print_routine(Text *text, const RandomProgram *program, const Routine *routine) {
    print_signature(text, routine, true);
    if (routine->result == NULL && routine->parameter_count > 0)
        text_format(text, " : SV_GroupThreadID) {\n    if (%s.x != %u) return;\n", routine->parameters[0]->name,
                    program->thread);
    else
        text_append(text, ") {\n");
    FOR_EACH(global, program->globals) {
        if (routine->result == NULL && (*global)->home == HOME_SHARED)
            text_format(text, "    %s = %s_start;\n", (*global)->name, (*global)->name);
    }
    print_block(text, &routine->body, 1);
    text_append(text, "}\n");
}

const char *print_program(const RandomProgram *program) {
    Text text = {.arena = program->arena};
    text_append(&text, "[[vk::binding(0)]] RWStructuredBuffer<uint> checksum;\n"
                       "template <int N> void observe(vector<int, N> v) {"
                       " for (int i = 0; i < N; i++) checksum[0] = checksum[0] * 31 + v[i]; }\n");
    FOR_EACH(shape, program->named_shapes)
        print_shape(&text, program, *shape);
    FOR_EACH(global, program->globals)
        print_global(&text, program, *global);
    FOR_EACH(routine, program->routines)
        print_routine(&text, program, *routine);
    return text_string(&text);
}
