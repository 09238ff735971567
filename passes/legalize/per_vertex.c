// An input that is read at a vertex becomes an array with an element for each.
#include "passes/analysis/pointers.h"
#include "passes/pass.h"

enum { TRIANGLE_VERTICES = 3 };

static bool is_decorated(const IrValue *global, SpvDecoration kind) {
    return ir_find_decoration(&global->global->decorations, kind) != NULL;
}

static void make_per_vertex(Optimizer *optimizer, const IrValue *access) {
    IrModule *module = optimizer->module;
    IrValue *input = chain_base(ir_operand(access, 0));
    if (input->op != IR_GLOBAL || is_decorated(input, SpvDecorationPerVertexKHR))
        return;
    if (!is_decorated(input, SpvDecorationFlat) || is_decorated(input, SpvDecorationBuiltIn))
        report_error(optimizer->context, access->location,
                     "only a 'nointerpolation' input without a system value can be read at a vertex");
    ir_decorate(module, &input->global->decorations, SpvDecorationPerVertexKHR);
    input->type =
        ir_pointer_type(module, SpvStorageClassInput, ir_array_type(module, input->type->element, TRIANGLE_VERTICES));
}

// A plain read of such an input gets the first vertex, which is the provoking one.
static void choose_vertex(Optimizer *optimizer, IrFunction *function, IrValue *access) {
    IrValue *pointer = ir_operand(access, 0), *input = chain_base(pointer);
    if (input->op != IR_GLOBAL || !is_decorated(input, SpvDecorationPerVertexKHR))
        return;
    IrBuilder builder = ir_builder_before(optimizer->module, function, access);
    IrValue *vertex = access->op == IR_INPUT_AT_VERTEX ? ir_operand(access, 1) : ir_constant_int32(builder.module, 0);
    IrValue *element = ir_build_chain(&builder, input, vertex);
    for (uint32_t step = 1; pointer != input && step < pointer->operand_count; step++) {
        IrValue *shorter = element;
        element = ir_build_chain(&builder, shorter, ir_operand(pointer, step));
        ir_remove(shorter);
    }
    ir_replace(access, ir_build_load(&builder, element));
    if (pointer != input && pointer->use_count == 0)
        ir_remove(pointer);
}

static bool reads_input(const IrValue *instruction) {
    IrOp op = instruction->op;
    return op == IR_LOAD || op == IR_INPUT_AT_VERTEX || ir_is_among(op, IR_INTERPOLATIONS);
}

bool per_vertex_pass(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    bool has_pixels = false, has_changed = false;
    FOR_EACH(entry, module->entry_points)
        has_pixels |= (*entry)->model == SpvExecutionModelFragment;
    for (uint32_t index = 0; has_pixels && index < module->functions.count; index++) {
        IR_FOR_EACH_INSTRUCTION(instruction, module->functions.items[index]->body) {
            if (instruction->op == IR_INPUT_AT_VERTEX) {
                make_per_vertex(optimizer, instruction);
                has_changed = true;
            }
        }
    }
    for (uint32_t index = 0; has_changed && index < module->functions.count; index++) {
        IrFunction *function = module->functions.items[index];
        IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
            if (reads_input(instruction))
                choose_vertex(optimizer, function, instruction);
        }
    }
    return has_changed;
}
