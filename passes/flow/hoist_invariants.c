// Computes before a loop what is the same in each turn. Each such value then takes registers throughout the loop, so
// this stops where the loop has none to spare.
#include "passes/analysis/effects.h"
#include "passes/analysis/regions.h"
#include "passes/analysis/work.h"

// Up to this many, common GPUs keep as many waves in flight as they can hold.
enum { AFFORDABLE_REGISTERS = 48 };
enum { MOST_NESTING = 8, MOST_MOVED_AT_ONCE = 256 };

// A value that is the same in each turn, with those behind it that are still in the loop.
typedef struct Invariant {
    uint32_t work, count;
} Invariant;

typedef struct Hoister {
    Arena *scratch;
    const IrFunction *function;
    IrValue *loop;
    ValueTable invariants;
    ValueTable pressure;     // in each loop, before anything has moved; without an arena until it is needed
    int32_t taken_registers; // by what has left the loop
    bool has_changed;
} Hoister;

// NULL if the instruction is none.
static Invariant *as_invariant(const Hoister *hoister, const IrValue *instruction) {
    if (instruction->type->is_opaque || !can_speculate(instruction))
        return NULL;
    Invariant total = {work_of_instruction(instruction), 1};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (is_defined_outside(ir_operand(instruction, i), hoister->loop))
            continue;
        const Invariant *behind = value_lookup(&hoister->invariants, ir_operand(instruction, i)).pointer;
        if (behind == NULL || total.count + behind->count > MOST_MOVED_AT_ONCE)
            return NULL;
        total = (Invariant){total.work + behind->work, total.count + behind->count};
    }
    return arena_copy(hoister->scratch, &total, sizeof total);
}

static void move_out(Hoister *hoister, IrValue *value) {
    if (is_defined_outside(value, hoister->loop))
        return;
    for (uint32_t i = 0; i < value->operand_count; i++)
        move_out(hoister, ir_operand(value, i));
    ir_move_before(value, hoister->loop);
}

static int32_t spare_registers(Hoister *hoister) {
    if (hoister->pressure.arena == NULL)
        hoister->pressure = find_pressure_in_loops(hoister->scratch, hoister->function);
    return AFFORDABLE_REGISTERS - (int32_t)value_lookup(&hoister->pressure, hoister->loop).number -
           hoister->taken_registers;
}

// Only what runs in every turn moves: what lies in a branch may be rare.
static void hoist_from(Hoister *hoister, const IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        const Invariant *invariant = value_cell(&hoister->invariants, instruction)->pointer =
            as_invariant(hoister, instruction);
        int32_t registers = (int32_t)registers_for(instruction->type);
        if (invariant != NULL && invariant->work >= (uint32_t)registers && registers <= spare_registers(hoister)) {
            move_out(hoister, instruction);
            hoister->taken_registers += registers;
            hoister->has_changed = true;
        }
    }
}

bool hoist_invariants_pass(Optimizer *optimizer, IrFunction *function) {
    IrValueList controls = {0};
    list_controls(optimizer->scratch, &controls, function->body);
    Hoister hoister = {
        .scratch = optimizer->scratch, .function = function, .invariants = {.arena = optimizer->scratch}};
    for (uint32_t i = controls.count; i-- > 0;) {
        hoister.loop = controls.items[i];
        if (hoister.loop->op != IR_LOOP || nesting_depth(hoister.loop->region) >= MOST_NESTING)
            continue;
        hoister.taken_registers = 0;
        hoist_from(&hoister, ir_region(hoister.loop, IR_BODY));
    }
    return hoister.has_changed;
}
