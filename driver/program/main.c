// The program's entry point.
#include "driver/program/program.h"

int main(int argument_count, char **arguments) {
    prepare_heap();
    return run_program(argument_count, (const char **)arguments);
}
