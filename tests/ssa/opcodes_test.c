// The ranges of opcodes hold what their names say, whatever is added to the table.
#include <criterion/criterion.h>
#include <fnmatch.h>

#include "base/list.h"
#include "ssa/opcodes.h"

static const struct {
    IrOp first, last;
    const char *patterns[5];
} ranges[] = {
    {IR_MODULE_VALUES, {"*CONSTANT*", "UNDEFINED", "STRING", "GLOBAL"}},
    {IR_ATOMICS, {"ATOMIC_*"}},
    {IR_FLOAT_ATOMICS, {"ATOMIC_FLOAT_*"}},
    {IR_SCOPED_OPERATIONS, {"ATOMIC_*", "*_BARRIER"}},
    {IR_SIGNED_COMPARISONS, {"SIGNED_LESS*", "SIGNED_GREATER*"}},
    {IR_COMPARING_SAMPLES, {"*SAMPLE_COMPARE*"}},
    {IR_GATHERS, {"*GATHER*"}},
    {IR_COMPARING_GATHERS, {"*GATHER_COMPARE"}},
    {IR_STORAGE_IMAGE_ACCESSES, {"*IMAGE_READ", "IMAGE_WRITE"}},
    {IR_DERIVATIVES, {"IMAGE_LOD", "DD[XY]*", "FWIDTH"}},
    {IR_INTERPOLATIONS, {"INTERPOLATE_*"}},
    {IR_WAVE_REDUCTIONS, {"WAVE_*_ADD", "WAVE_*_MUL", "WAVE_*_M[IA][NX]", "WAVE_BIT_*"}},
    {IR_STREAM_OPERATIONS, {"*_STREAM_*"}},
    {IR_RAY_CALLS, {"TRACE_RAY", "CALL_SHADER", "REPORT_HIT"}},
};

Test(opcodes, each_range_holds_just_the_opcodes_of_its_kind) {
    for (size_t row = 0; row < COUNT_OF(ranges); row++) {
        for (IrOp op = 0; op < IR_OP_COUNT; op++) {
            bool matches = false;
            for (const char *const *pattern = ranges[row].patterns; *pattern != NULL; pattern++)
                matches |= fnmatch(*pattern, ir_opcodes[op].name, 0) == 0;
            cr_expect_eq(ir_is_among(op, ranges[row].first, ranges[row].last), matches, "%s and %s",
                         ir_opcodes[op].name, ranges[row].patterns[0]);
        }
    }
}
