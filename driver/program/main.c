// The program's entry point.
#include "driver/hlslc.h"
#include "driver/program/program.h"
#include "driver/system/system.h"

int main(int argument_count, char **arguments) {
    system_prepare_heap();
    const char *problem = system_decode_arguments(&argument_count, &arguments);
    if (problem != NULL) {
        system_print_error("hlslc: error: cannot read the arguments: ");
        system_print_error(problem);
        system_print_error("\n");
        return HLSLC_WRONG_USAGE;
    }
    return run_program(argument_count, (const char **)arguments);
}
