// Respells what the IR allows and SPIR-V does not: dynamic extracts of arrays and matrices, and the selects that older
// versions lack.
#include "passes/analysis/calls.h"
#include "passes/edit/chains.h"

typedef struct Fitter {
    Optimizer *optimizer;
    IrFunction *function;
    ValueTable homes; // the variable that an aggregate was spilled to
    Map splats;       // by condition and lane count
} Fitter;

// A local variable is initialized in each call. Where a driver unrolls a loop around the call, it no longer sees that
// the table is constant, and turns each lookup into a search. NULL for an entry point, unless others need the table
// too.
static IrValue *shared_table(const Fitter *fitter, IrValue *table) {
    IrModule *module = fitter->optimizer->module;
    IR_FOR_EACH_USE(use, table) {
        if (use->user->op == IR_GLOBAL && use->user->global->is_read_only)
            return use->user;
    }
    if (is_entry_point(module, fitter->function))
        return NULL;
    IrGlobal *global = ir_create_global(module, NULL, SpvStorageClassPrivate, table->type, table);
    global->is_read_only = true;
    return global->value;
}

// One variable for each value, written where the value is made, so that it can be read wherever the value is visible.
static IrValue *home_of(Fitter *fitter, IrValue *aggregate) {
    ValueCell *cell = value_cell(&fitter->homes, aggregate);
    if (cell->value == NULL && ir_is_constant(aggregate))
        cell->value = shared_table(fitter, aggregate);
    if (cell->value != NULL)
        return cell->value;
    IrBuilder builder = ir_builder_after(fitter->optimizer->module, fitter->function, aggregate);
    cell->value = ir_build_variable(&builder, aggregate->type, NULL);
    if (ir_is_constant(aggregate))
        ir_append_operand(builder.module, cell->value, aggregate);
    else
        ir_build_store(&builder, cell->value, aggregate);
    return cell->value;
}

// A literal index could lie past its end once it is specialized.
static bool extracts_from_specialized_array(const IrValue *extract) {
    const IrType *type = ir_operand(extract, 0)->type;
    for (uint32_t step = 0; step < extract->literal_count; type = ir_part_type(type, extract->literals[step++])) {
        if (ir_is_specialized_array(type))
            return true;
    }
    return false;
}

static bool needs_memory(const IrValue *instruction) {
    if (instruction->op == IR_EXTRACT)
        return extracts_from_specialized_array(instruction);
    return instruction->op == IR_EXTRACT_DYNAMIC && ir_operand(instruction, 0)->type->kind != IR_TYPE_VECTOR;
}

static void read_from_memory(Fitter *fitter, IrValue *extract, IrValue *pointer) {
    IrBuilder builder = ir_builder_before(fitter->optimizer->module, fitter->function, extract);
    IrValue *load = load_instead_of_extract(&builder, extract, pointer);
    IrValue *chain = ir_operand(load, 0);
    IR_FOR_EACH_USE(use, load) {
        if (needs_memory(use->user) && ir_use_index(use) == 0)
            read_from_memory(fitter, use->user, chain);
    }
    if (load->type->kind == IR_TYPE_ARRAY && load->use_count == 1 && load->uses->user->op == IR_EXTRACT)
        read_from_memory(fitter, load->uses->user, chain);
    if (load->use_count == 0 && chain->use_count == 1) {
        ir_remove(load);
        ir_remove(chain);
    }
}

static IrValue *splat_of(Fitter *fitter, IrValue *condition, uint32_t lanes) {
    void **slot = map_slot(&fitter->splats, fitter->optimizer->scratch, (uint64_t)condition->id << 8 | lanes);
    if (*slot == NULL) {
        IrBuilder builder = ir_builder_after(fitter->optimizer->module, fitter->function, condition);
        *slot = ir_build_splat(&builder, condition, lanes);
    }
    return *slot;
}

static void branch_instead_of_select(Fitter *fitter, IrValue *select) {
    IrModule *module = fitter->optimizer->module;
    IrBuilder builder = ir_builder_before(module, fitter->function, select);
    builder.flags = 0;
    IrValue *branch = ir_build_if(&builder, ir_operand(select, 0));
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        ir_move_to_end(&builder, ir_region(branch, arm));
        IR_BUILD(&builder, IR_YIELD, NULL, ir_operand(select, 1 + arm));
    }
    ir_replace(select, ir_add_phi(module, &branch->control->results, select->type));
}

// No version selects a type of inline SPIR-V, such as a cooperative matrix.
static bool needs_newer_select(const Fitter *fitter, const IrValue *instruction) {
    if (instruction->op == IR_SELECT && type_holds(instruction->type, IR_TYPE_FOREIGN))
        return true;
    return instruction->op == IR_SELECT && ir_is_composite(instruction->type) &&
           ir_operand(instruction, 0)->type->kind == IR_TYPE_BOOL &&
           fitter->optimizer->options->spirv_version < SPIRV_VERSION(1, 4);
}

// Such a store has served its purpose once variables are promoted.
static bool stores_nothing(const IrValue *instruction) {
    return instruction->op == IR_STORE && ir_operand(instruction, 1)->op == IR_UNDEFINED &&
           (ir_operand(instruction, 0)->type->storage == SpvStorageClassFunction ||
            ir_operand(instruction, 0)->type->storage == SpvStorageClassOutput);
}

bool fit_instructions_pass(Optimizer *optimizer, IrFunction *function) {
    Fitter fitter = {.optimizer = optimizer, .function = function, .homes = {.arena = optimizer->scratch}};
    IrValueList misfits = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (needs_memory(instruction) || needs_newer_select(&fitter, instruction) || stores_nothing(instruction))
            LIST_PUSH(optimizer->scratch, misfits, instruction);
    }
    FOR_EACH(entry, misfits) {
        IrValue *misfit = *entry;
        if (misfit->region == NULL)
            continue;
        if (misfit->op == IR_STORE)
            ir_remove(misfit);
        else if (needs_memory(misfit))
            read_from_memory(&fitter, misfit, home_of(&fitter, ir_operand(misfit, 0)));
        else if (misfit->type->kind == IR_TYPE_VECTOR)
            ir_set_operand(misfit, 0, splat_of(&fitter, ir_operand(misfit, 0), misfit->type->count));
        else
            branch_instead_of_select(&fitter, misfit);
    }
    return misfits.count > 0;
}
