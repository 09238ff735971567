// The program's entry point.
#include <stdlib.h>

#include "driver/program/program.h"

int main(int argument_count, char **arguments) {
    prepare_heap();
    int status = run_program(argument_count, (const char **)arguments);
    gather_program_pages();
#ifdef HLSLC_STATIC_PROGRAM
    _Exit(status); // nothing is buffered, and the destructors of the C++ runtime would only touch more pages
#endif
    return status;
}
