// The text of --help, from the flag tables.
#include "driver/flags/flags.h"

enum { HELP_COLUMN = 38 };

static void describe_flags(FlagTable table, Text *help) {
    for (const Flag *flag = table.rows; flag != table.rows + table.count; flag++) {
        if (flag->help == NULL)
            continue;
        const char *gap = flag->form == FLAG_APART || flag->form == FLAG_EITHER ? " " : "";
        const char *spelling =
            arena_format(help->arena, "%s%s%s", flag->name, gap, flag->operands ? flag->operands : "");
        if (strlen(spelling) >= HELP_COLUMN) {
            text_format(help, "  %s\n", spelling);
            spelling = "";
        }
        text_format(help, "  %-*s%s\n", HELP_COLUMN, spelling, flag->help);
    }
}

void describe_command_line(const CommandLine *line, Text *help) {
    text_format(help, "%s\n\nFlags of %s:\n", line->usage, line->name);
    describe_flags(line->flags, help);
    text_append(help, "\nFlags of hlslc:\n");
    describe_flags(common_flags, help);
}
