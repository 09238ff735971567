// Snapshots tell modules apart by all but their locations.
#include "ssa/snapshot.h"

#include "ssa/constants.h"
#include "ssa/edit.h"
#include "tests/support/ir_text.h"

static const char original[] = "version 1\n"
                               "global @in: ptr<input, f32> [location 0]\n"
                               "function @f(%x: f32 \"x\"): f32 {\n"
                               "  %a = float_add f32 %x, 1.0\n"
                               "  %b = float_sub f32 %a, %x\n"
                               "  return %b\n"
                               "}\n";

static bool have_equal_snapshots(const IrModule *left, const IrModule *right) {
    Text one = {.arena = left->arena}, other = {.arena = left->arena};
    ir_take_snapshot(left, &one);
    ir_take_snapshot(right, &other);
    return one.length == other.length && memcmp(one.data, other.data, one.length) == 0;
}

static bool is_same_after(const char *old, const char *new) {
    IrModule *module = parse_ir(original);
    const char *place = strstr(original, old);
    cr_assert(place != NULL);
    return have_equal_snapshots(module, parse_ir(arena_format(module->arena, "%.*s%s%s", (int)(place - original),
                                                              original, new, place + strlen(old))));
}

Test(snapshot, ignores_locations) {
    cr_expect(is_same_after("  %a", "\n\n      %a"));
}

Test(snapshot, sees_what_is_printed) {
    static const char *const changes[][2] = {
        {"1.0", "2.0"},       {"float_add", "float_mul"},      {"float_add", "float_add precise"},
        {"%a, %x", "%x, %a"}, {"location 0", "location 1"},    {"@in", "@other"},
        {"\"x\"", "\"y\""},   {": f32 {", ": f32 exported {"},
    };
    for (size_t index = 0; index < COUNT_OF(changes); index++)
        cr_expect(!is_same_after(changes[index][0], changes[index][1]), "%s", changes[index][1]);
}

Test(snapshot, sees_what_is_not) {
    IrModule *one = parse_ir(original), *other = parse_ir(original);
    IrValue *sum = one->functions.items[0]->body->first;
    ir_set_operand(sum, 0, ir_operand(sum, 0));
    cr_expect(!have_equal_snapshots(one, other), "the order of uses");

    one = parse_ir(original);
    ir_constant_int32(one, 1);
    ir_constant_int32(other, 2);
    cr_expect(!have_equal_snapshots(one, other), "an unused constant");
}

// A batch would take two modules for one if they differed only in a field that snapshots leave out.
Test(snapshot, knows_of_every_field) {
    const size_t sizes[][2] = {
        {sizeof(IrValue), 96},    {sizeof(IrRegion), 96}, {sizeof(IrControl), 56},       {sizeof(IrForeign), 24},
        {sizeof(IrFunction), 64}, {sizeof(IrGlobal), 72}, {sizeof(IrExecutionMode), 40}, {sizeof(IrEntryPoint), 56},
        {sizeof(IrModule), 256},  {sizeof(IrType), 104},  {sizeof(IrMember), 48},        {sizeof(IrDecoration), 40},
    };
    for (size_t index = 0; index < COUNT_OF(sizes) && sizeof(void *) == 8; index++)
        cr_expect(sizes[index][0] == sizes[index][1],
                  "add the new field to ssa/snapshot.c, and then make row %zu say %zu", index, sizes[index][0]);
}
