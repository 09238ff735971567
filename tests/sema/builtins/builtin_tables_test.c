// The invariants of the tables of built-ins.
#include <criterion/criterion.h>

#include "sema/builtins/table.h"

static void for_each_table(void (*check)(Overloads table)) {
    check(intrinsic_table);
    check(vulkan_table);
    check(glslang_table);
    check(method_table);
}

static void check_order(Overloads table) {
    for (const Builtin *row = table.rows; row < table.rows + table.count; row++) {
        Overloads found = find_overloads(table, row->name);
        cr_expect(row >= found.rows && row < found.rows + found.count, "'%s' is out of order", row->name);
    }
    cr_expect_eq(find_overloads(table, "").count, 0);
    cr_expect_eq(find_overloads(table, "zzz").count, 0);
}

Test(builtin_tables, every_row_is_found_by_its_name) {
    for_each_table(check_order);
}

static void check_optional_slots(Overloads table) {
    for (const Builtin *row = table.rows; row < table.rows + table.count; row++) {
        SlotList list = list_slots(row, NULL);
        for (uint32_t index = 1; index < list.count; index++)
            cr_expect(!slot_has(list.slots[index - 1], SLOT_OPTIONAL) || slot_has(list.slots[index], SLOT_OPTIONAL),
                      "'%s' has a required parameter after an optional one", row->name);
    }
}

Test(builtin_tables, optional_parameters_come_last) {
    for_each_table(check_optional_slots);
}

static void check_lowering(Overloads table) {
    for (const Builtin *row = table.rows; row < table.rows + table.count; row++) {
        cr_expect(row->expansion != EXPAND_INSTRUCTION || row->op != 0, "'%s' has no instruction", row->name);
        cr_expect_eq(row->expansion == EXPAND_REFUSAL, row->refusal != NULL, "'%s'", row->name);
        cr_expect_eq(table.rows == method_table.rows, row->families != 0, "'%s'", row->name);
    }
}

Test(builtin_tables, every_row_can_be_lowered) {
    for_each_table(check_lowering);
}
