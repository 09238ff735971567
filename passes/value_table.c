// The growth of the side tables that passes index by value.
#include <string.h>

#include "passes/pass.h"

ValueCell *value_table_add_page(ValueTable *table, uint32_t page) {
    uint32_t book = page / VALUE_BOOK_PAGES;
    if (book >= table->book_count) {
        uint32_t count = book + book / 2 + 2;
        ValueCell ***books = ARENA_ARRAY(table->arena, ValueCell **, count);
        if (table->book_count > 0)
            memcpy((void *)books, (const void *)table->books, table->book_count * sizeof *books);
        table->books = books;
        table->book_count = count;
    }
    if (table->books[book] == NULL)
        table->books[book] = ARENA_ARRAY(table->arena, ValueCell *, VALUE_BOOK_PAGES);
    return table->books[book][page % VALUE_BOOK_PAGES] = ARENA_ARRAY(table->arena, ValueCell, VALUE_PAGE_SIZE);
}
