// Estimates the work of instructions and functions, and the registers that their values take.
#include "passes/analysis/work.h"
#include "passes/analysis/calls.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/regions.h"

// These are fitted. A loop weighs much since drivers unroll many, and an access little since they join neighbours.
enum {
    WORK_OF_SHADER = 10,
    WORK_OF_BRANCH = 3,
    WORK_OF_LOOP = 20,
    WORK_OF_LOAD = 2,
    WORK_OF_ACCESS = 1,
    WORK_OF_IMAGE = 2,
    WORK_OF_WAVE = 3,
};
enum { WORK_OF_LOOKUP = 6 }; // in a constant table: its address, a bound on that, the load and the wait
enum { EXPECTED_TURNS = 8, MOST_REGISTERS_OF_VALUE = 256 };

// For each lane of the result, or of the first operand if that has more. Other arithmetic takes one.
static const uint8_t work_of_lane[IR_OP_COUNT] = {
    [IR_FLOAT_DIV] = 2,
    [IR_FLOAT_REM] = 4,
    [IR_FLOAT_MOD] = 4,
    [IR_SIGNED_DIV] = 20,
    [IR_UNSIGNED_DIV] = 16,
    [IR_SIGNED_REM] = 20,
    [IR_UNSIGNED_REM] = 16,
    [IR_BIT_FIELD_INSERT] = 2,
    [IR_INT_ABS] = 2,
    [IR_FLOAT_SIGN] = 3,
    [IR_SIN] = 2,
    [IR_COS] = 2,
    [IR_TAN] = 5,
    [IR_ASIN] = 12,
    [IR_ACOS] = 12,
    [IR_ATAN] = 16,
    [IR_ATAN2] = 28,
    [IR_SINH] = 5,
    [IR_COSH] = 5,
    [IR_TANH] = 8,
    [IR_POW] = 3,
    [IR_EXP] = 2,
    [IR_LOG] = 2,
    [IR_MIX] = 2,
    [IR_STEP] = 2,
    [IR_SMOOTH_STEP] = 6,
    [IR_DISTANCE] = 2,
    [IR_CROSS] = 2,
    [IR_NORMALIZE] = 2,
    [IR_REFLECT] = 2,
    [IR_REFRACT] = 5,
    [IR_FACE_FORWARD] = 2,
    [IR_DETERMINANT] = 2,
    [IR_UNPACK_UNORM_BYTES] = 2,
    [IR_UNPACK_UNORM_HALVES] = 2,
    [IR_EXTRACT_DYNAMIC] = 2,
    [IR_INSERT_DYNAMIC] = 2,
};

uint32_t registers_for_aggregate(const IrType *type) {
    uint64_t count = 0;
    if (type->kind == IR_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count && count < MOST_REGISTERS_OF_VALUE; i++)
            count += registers_for(type->members[i].type);
    } else if (ir_is_composite(type)) {
        count = (uint64_t)type->count * registers_for(type->element);
    }
    return count < MOST_REGISTERS_OF_VALUE ? (uint32_t)count : MOST_REGISTERS_OF_VALUE;
}

// Whether one of the first two operands is made by that opcode for this instruction alone.
static bool continues(const IrValue *instruction, IrOp op) {
    const IrValue *left = ir_operand(instruction, 0), *right = ir_operand(instruction, 1);
    return (left->op == op && left->use_count <= 1) || (right->op == op && right->use_count <= 1);
}

// Hardware folds these into a neighbour: a sign as a modifier, and a sum into the product or the shift before it.
static bool is_free(const IrValue *instruction) {
    switch (instruction->op) {
    case IR_CONSTRUCT:
    case IR_EXTRACT:
    case IR_INSERT:
    case IR_SHUFFLE:
    case IR_TRANSPOSE:
    case IR_BITCAST:
    case IR_FLOAT_NEGATE:
    case IR_FLOAT_ABS:
    case IR_VARIABLE:
    case IR_CALL: return true;
    case IR_FLOAT_ADD:
    case IR_FLOAT_SUB: return continues(instruction, IR_FLOAT_MUL) || continues(instruction, IR_VECTOR_TIMES_SCALAR);
    case IR_INT_ADD:
    case IR_BIT_OR: return continues(instruction, IR_SHIFT_LEFT) || continues(instruction, IR_INT_MUL);
    default:
        return instruction->type->is_opaque || instruction->type->kind == IR_TYPE_POINTER ||
               ir_has_trait(instruction, IR_EXITS);
    }
}

static uint32_t work_of_arithmetic(const IrValue *instruction) {
    uint32_t lanes = registers_for(instruction->type), each = work_of_lane[instruction->op];
    const IrType *first = instruction->operand_count > 0 ? ir_operand(instruction, 0)->type : instruction->type;
    switch (instruction->op) {
    case IR_VECTOR_TIMES_MATRIX:
    case IR_MATRIX_TIMES_MATRIX: return lanes * first->count;
    case IR_FLOAT_DIV: return ir_is_constant(ir_operand(instruction, 1)) ? lanes : lanes * each;
    case IR_SIGNED_DIV:
    case IR_UNSIGNED_DIV:
    case IR_SIGNED_REM:
    case IR_UNSIGNED_REM: return lanes * (ir_is_constant(ir_operand(instruction, 1)) ? 1 : each);
    case IR_EXTRACT_DYNAMIC:
        return first->kind == IR_TYPE_ARRAY ? WORK_OF_LOOKUP : each * (registers_for(first) - lanes);
    default: return (registers_for(first) > lanes ? registers_for(first) : lanes) * (each > 0 ? each : 1);
    }
}

uint32_t work_of_instruction(const IrValue *instruction) {
    IrOp op = instruction->op;
    if (ir_has_trait(instruction, IR_HAS_REGIONS))
        return op == IR_LOOP ? WORK_OF_LOOP : WORK_OF_BRANCH * (instruction->control->regions.count - 1);
    if (is_free(instruction))
        return 0;
    if (op == IR_LOAD || op == IR_STORE) {
        const IrValue *pointer = ir_operand(instruction, 0);
        uint32_t registers = registers_for(pointer->type->element);
        return is_own_memory(pointer)
                   ? registers
                   : (registers + 3) / 4 * (is_read_only_pointer(pointer) ? WORK_OF_LOAD : WORK_OF_ACCESS);
    }
    if (ir_is_among(op, IR_IMAGE_ACCESSES) || ir_is_among(op, IR_SCOPED_OPERATIONS))
        return WORK_OF_IMAGE;
    return ir_is_among(op, IR_WAVE_REDUCTIONS) ? WORK_OF_WAVE * registers_for(instruction->type)
                                               : work_of_arithmetic(instruction);
}

uint32_t words_per_operation_at(const Optimizer *optimizer, const IrFunction *function, const IrValue *instruction) {
    enum { MOST_LEVELS = 16 };
    const IrValue *parent = instruction->region->parent;
    for (uint32_t level = 0; parent != NULL && parent->op != IR_LOOP && level < MOST_LEVELS; level++)
        parent = parent->region->parent;
    bool runs_once = parent == NULL && is_entry_point(optimizer->module, function);
    return optimizer->tuning->words_per_operation * (runs_once ? 1 : EXPECTED_TURNS);
}

// ---- Registers

// A walk backwards, in which a value comes to life at its last use and dies at its definition.
typedef struct Pressure {
    ValueTable is_alive, in_loops;
    const Map *callees; // their workloads, or NULL
    uint32_t alive;
} Pressure;

static void set_alive(Pressure *pressure, const IrValue *value, bool is_alive) {
    ValueCell *cell = value_cell(&pressure->is_alive, value);
    if (cell->is_set == is_alive || ir_is_among(value->op, IR_MODULE_VALUES))
        return;
    cell->is_set = is_alive;
    pressure->alive += is_alive ? registers_for(value->type) : 0 - registers_for(value->type);
}

static void end_phis(Pressure *pressure, const IrJoin *join) {
    FOR_EACH(phi, join->phis)
        set_alive(pressure, *phi, false);
}

// What a loop takes from outside lives through all of it.
static void keep_alive_through(Pressure *pressure, const IrValue *loop) {
    FOR_EACH(region, loop->control->regions) {
        IR_FOR_EACH_INSTRUCTION(instruction, *region) {
            for (uint32_t i = 0; i < instruction->operand_count; i++) {
                if (is_defined_outside(ir_operand(instruction, i), loop))
                    set_alive(pressure, ir_operand(instruction, i), true);
            }
        }
    }
}

static uint32_t most_alive_in(Pressure *pressure, const IrRegion *region, bool is_in_loop) {
    uint32_t most = 0;
    IR_FOR_EACH_BACKWARDS(instruction, region) {
        uint32_t here = 0;
        set_alive(pressure, instruction, false);
        if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
            end_phis(pressure, &instruction->control->results);
            if (instruction->op == IR_LOOP && !is_in_loop)
                keep_alive_through(pressure, instruction);
            for (uint32_t i = instruction->control->regions.count; i-- > 0;) {
                uint32_t inside =
                    most_alive_in(pressure, ir_region(instruction, i), is_in_loop || instruction->op == IR_LOOP);
                here = inside > here ? inside : here;
            }
            value_cell(&pressure->in_loops, instruction)->number = here;
        } else if (instruction->op == IR_CALL && pressure->callees != NULL) {
            here = pressure->alive +
                   ((const Workload *)map_find(pressure->callees, pointer_key(instruction->callee)))->most_alive;
        }
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            set_alive(pressure, ir_operand(instruction, i), true);
        here = pressure->alive > here ? pressure->alive : here;
        most = here > most ? here : most;
    }
    end_phis(pressure, &region->entry);
    return most;
}

ValueTable find_pressure_in_loops(Arena *scratch, const IrFunction *function) {
    Pressure pressure = {.is_alive = {.arena = scratch}, .in_loops = {.arena = scratch}};
    most_alive_in(&pressure, function->body, false);
    return pressure.in_loops;
}

// ---- Functions

static void add_region(Workload *total, const Map *callees, const IrRegion *region, double runs) {
    IR_FOR_EACH(instruction, region) {
        const Workload *callee =
            instruction->op == IR_CALL ? map_find(callees, pointer_key(instruction->callee)) : NULL;
        double own = work_of_instruction(instruction);
        total->code += callee != NULL ? callee->code : own;
        total->run += runs * (callee != NULL ? callee->run : own);
        for (uint32_t i = 0; ir_has_trait(instruction, IR_HAS_REGIONS) && i < instruction->control->regions.count;
             i++) {
            // The invocations of a wave often take more than one arm between them.
            double share = instruction->op == IR_LOOP ? EXPECTED_TURNS : is_wrapper(instruction) ? 1 : 0.75;
            add_region(total, callees, ir_region(instruction, i), runs * share);
        }
    }
}

Workload workload_of_module(Optimizer *optimizer) {
    Arena *scratch = optimizer->scratch;
    CallGraph graph = build_call_graph(optimizer);
    Map workloads = {0};
    Workload largest = {0};
    FOR_EACH(node, graph.nodes) {
        Workload *own = ARENA_NEW(scratch, Workload);
        Pressure pressure = {.is_alive = {.arena = scratch}, .in_loops = {.arena = scratch}, .callees = &workloads};
        own->most_alive = most_alive_in(&pressure, (*node)->function->body, false);
        own->code = own->run = (*node)->is_entry ? WORK_OF_SHADER : 0;
        add_region(own, &workloads, (*node)->function->body, 1);
        *map_slot(&workloads, scratch, pointer_key((*node)->function)) = own;
        largest = !is_internal(*node) && own->run >= largest.run ? *own : largest;
    }
    return largest;
}
