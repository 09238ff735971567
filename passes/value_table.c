// The growth of the side tables that passes index by value.
#include <string.h>

#include "passes/pass.h"

ValueCell *value_table_add_page(ValueTable *table, uint32_t page) {
    if (page >= table->page_count) {
        uint32_t count = page + page / 2 + 16;
        ValueCell **pages = ARENA_ARRAY(table->arena, ValueCell *, count);
        if (table->page_count > 0)
            memcpy((void *)pages, (const void *)table->pages, table->page_count * sizeof(ValueCell *));
        table->pages = pages;
        table->page_count = count;
    }
    table->pages[page] = ARENA_ARRAY(table->arena, ValueCell, VALUE_PAGE_SIZE);
    return table->pages[page];
}
