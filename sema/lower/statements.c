// Lowers statements to structured regions.
#include "sema/lower/core.h"
#include "sema/lower/debug.h"

static const uint16_t hint_flags[] = {
    [HINT_UNROLL] = IR_HINT_UNROLL,
    [HINT_LOOP] = IR_HINT_LOOP,
    [HINT_FLATTEN] = IR_HINT_FLATTEN,
    [HINT_BRANCH] = IR_HINT_BRANCH,
};

void close_region(Lowering *lowering, IrOp exit) {
    if (!ir_is_closed(lowering->builder.region))
        ir_build(&lowering->builder, exit, NULL, NULL, 0);
}

// Fills a region with a statement, or with nothing but the exit.
static void lower_region(Lowering *lowering, IrRegion *region, const Statement *statement, IrOp exit) {
    IrBuilder outer = lowering->builder;
    ir_move_to_end(&lowering->builder, region);
    if (statement != NULL)
        lower_statement(lowering, statement);
    close_region(lowering, exit);
    lowering->builder = outer;
}

static bool is_in_loop_step(const IrRegion *region) {
    while (region->parent != NULL && region->parent->op == IR_IF)
        region = region->parent->region;
    return region->parent != NULL && region->parent->op == IR_LOOP &&
           region == ir_region(region->parent, IR_CONTINUING);
}

// No exit may stand in a loop's continuing region, but a function that is called there may hold one.
static void call_exit(Lowering *lowering, IrOp op, IrValue *const *operands, uint32_t count) {
    IrFunction *function = ir_create_function(lowering->module, "end_invocation", ir_void_type(lowering->module));
    IrBuilder inside = ir_builder_at_end(lowering->module, function, function->body);
    function->location = inside.location = lowering->builder.location;
    for (uint32_t i = 0; i < count; i++)
        ir_add_parameter(lowering->module, function, operands[i]->type, NULL);
    ir_build(&inside, op, NULL, function->parameters.items, count);
    ir_build_call(&lowering->builder, function, operands);
}

void lower_exit(Lowering *lowering, IrOp op, IrValue *const *operands, uint32_t count) {
    if (is_in_loop_step(lowering->builder.region)) {
        call_exit(lowering, op, operands, count);
        return;
    }
    IrValue *branch = ir_build_if(&lowering->builder, ir_constant_bool(lowering->module, true));
    IrBuilder inside = lowering->builder;
    ir_move_to_end(&inside, ir_region(branch, IR_THEN));
    ir_build(&inside, op, NULL, operands, count);
    lower_region(lowering, ir_region(branch, IR_ELSE), NULL, IR_YIELD);
}

// In HLSL a discarded pixel runs on as a helper. As under DXC, it does so only where the target is known to allow it.
static bool discard_demotes(const Options *options) {
    FOR_EACH(extension, options->allowed_extensions) {
        if (strcmp(*extension, "SPV_EXT_demote_to_helper_invocation") == 0)
            return true;
    }
    return options->spirv_version >= SPIRV_VERSION(1, 6);
}

IrValue *begin_conditional(Lowering *lowering, IrValue *condition) {
    IrValue *test = ir_build_if(&lowering->builder, condition);
    ir_move_to_end(&lowering->builder, ir_region(test, IR_THEN));
    return test;
}

void end_conditional(Lowering *lowering, IrValue *test) {
    IrBuilder *builder = &lowering->builder;
    ir_build(builder, IR_YIELD, NULL, NULL, 0);
    ir_move_to_end(builder, ir_region(test, IR_ELSE));
    ir_build(builder, IR_YIELD, NULL, NULL, 0);
    ir_move_to_end(builder, test->region);
}

void lower_discard(Lowering *lowering) {
    if (lowering->entry != NULL && lowering->stage != STAGE_PIXEL)
        report_error(lowering->context, lowering->builder.location, "only a pixel shader can discard");
    if (discard_demotes(lowering->options))
        ir_build(&lowering->builder, IR_DEMOTE, NULL, NULL, 0);
    else
        lower_exit(lowering, IR_KILL, NULL, 0);
}

static void lower_if(Lowering *lowering, const Statement *statement) {
    IrValue *condition = lower_value(lowering, statement->expression);
    if (condition->op == IR_CONSTANT) {
        const Statement *taken = condition->bits ? statement->body : statement->otherwise;
        if (taken != NULL)
            lower_statement(lowering, taken);
        return;
    }
    IrValue *branch = ir_build_if(&lowering->builder, condition);
    branch->flags |= hint_flags[statement->hint];
    lower_region(lowering, ir_region(branch, IR_THEN), statement->body, IR_YIELD);
    lower_region(lowering, ir_region(branch, IR_ELSE), statement->otherwise, IR_YIELD);
}

static void break_unless(Lowering *lowering, IrValue *condition) {
    if (condition->op == IR_CONSTANT && condition->bits)
        return;
    IrValue *test = ir_build_if(&lowering->builder, condition);
    lower_region(lowering, ir_region(test, IR_THEN), NULL, IR_YIELD);
    lower_region(lowering, ir_region(test, IR_ELSE), NULL, IR_BREAK);
}

static void lower_loop(Lowering *lowering, const Statement *statement) {
    IrBuilder *builder = &lowering->builder;
    IrValue *loop = ir_build_loop(builder);
    loop->flags |= hint_flags[statement->hint];
    IrBuilder outer = *builder;
    bool tests_last = statement->kind == STATEMENT_DO;
    ir_move_to_end(builder, ir_region(loop, IR_BODY));
    if (statement->prelude != NULL)
        lower_statement(lowering, statement->prelude);
    if (statement->expression != NULL && !tests_last)
        break_unless(lowering, lower_value(lowering, statement->expression));
    lower_region(lowering, builder->region, statement->body, IR_CONTINUE);
    ir_move_to_end(builder, ir_region(loop, IR_CONTINUING));
    if (statement->step != NULL)
        lower_place(lowering, statement->step);
    if (tests_last)
        IR_BUILD(builder, IR_REPEAT_IF, NULL, lower_value(lowering, statement->expression));
    close_region(lowering, IR_REPEAT);
    *builder = outer;
}

static void add_label(Lowering *lowering, IrRegion *region, const Statement *label) {
    if (label->expression == NULL)
        region->is_default = true;
    else
        LIST_PUSH(lowering->arena, region->case_values, lower_value(lowering, label->expression)->bits);
}

static void lower_switch(Lowering *lowering, const Statement *statement) {
    IrBuilder *builder = &lowering->builder;
    IrValue *selection = ir_build_switch(builder, lower_value(lowering, statement->expression));
    selection->flags |= hint_flags[statement->hint];
    IrBuilder outer = *builder;
    IrRegion *region = NULL;
    bool has_default = false;
    FOR_EACH(item, statement->statements) {
        if ((*item)->kind != STATEMENT_CASE) {
            if (region != NULL)
                lower_statement(lowering, *item);
            continue;
        }
        if (region == NULL || region->first != NULL) {
            if (region != NULL)
                close_region(lowering, IR_FALLTHROUGH);
            region = ir_add_case(lowering->module, selection);
            ir_move_to_end(builder, region);
        }
        add_label(lowering, region, *item);
        if (lowering->describer != NULL && region->case_values.count + region->is_default > 1)
            enter_statement(lowering, *item);
        has_default |= region->is_default;
    }
    if (region != NULL)
        close_region(lowering, IR_BREAK);
    if (!has_default) {
        region = ir_add_case(lowering->module, selection);
        region->is_default = true;
        lower_region(lowering, region, NULL, IR_BREAK);
    }
    *builder = outer;
}

static IrValue *lower_result(Lowering *lowering, const Expression *result) {
    if (!holds_ray_query(result->type))
        return lower_value(lowering, result);
    Place query = lower_place(lowering, result);
    if (query.kind == PLACE_POINTER && query.value->type->storage == SpvStorageClassFunction)
        return query.value;
    report_error(lowering->context, result->location, "only a local RayQuery can be returned");
    return query.value;
}

static void lower_return(Lowering *lowering, const Statement *statement) {
    const Variable *result = &lowering->frame->instance->function->result;
    IrValue *value = statement->expression != NULL ? lower_result(lowering, statement->expression) : NULL;
    bool has_value = result->type->kind != TYPE_VOID;
    if (has_value && (result->modifiers & MODIFIER_PRECISE))
        value = mark_precise(lowering, value);
    ir_build(&lowering->builder, IR_RETURN, NULL, &value, has_value);
}

void lower_statement(Lowering *lowering, const Statement *statement) {
    if (ir_is_closed(lowering->builder.region))
        return;
    lowering->builder.location = statement->location;
    if (lowering->describer != NULL)
        enter_statement(lowering, statement);
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        FOR_EACH(item, statement->statements)
            lower_statement(lowering, *item);
        break;
    case STATEMENT_EXPRESSION: lower_place(lowering, statement->expression); break;
    case STATEMENT_VARIABLE: lower_variable(lowering, statement->variable); break;
    case STATEMENT_IF: lower_if(lowering, statement); break;
    case STATEMENT_LOOP:
    case STATEMENT_DO: lower_loop(lowering, statement); break;
    case STATEMENT_SWITCH: lower_switch(lowering, statement); break;
    case STATEMENT_BREAK: close_region(lowering, IR_BREAK); break;
    case STATEMENT_CONTINUE: close_region(lowering, IR_CONTINUE); break;
    case STATEMENT_DISCARD: lower_discard(lowering); break;
    case STATEMENT_RETURN: lower_return(lowering, statement); break;
    case STATEMENT_CASE: break; // lower_switch takes these
    }
    if (lowering->describer != NULL)
        leave_statement(lowering, statement);
}
