# Builds the fuzzers with clang, whatever compiler Bazel uses. tests/fuzz/run calls this from the project's root.
FLAGS := -std=c17 -g -O1 -I. -fsanitize=address,undefined -fno-sanitize-recover=all
LIBRARIES := -lSPIRV-Tools -lstdc++ -lm -lpthread
SOURCES := $(filter-out driver/main.c,$(shell find base parse sema ssa passes emit driver -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(OUT)/objects/%.o)

$(OUT)/compiler: tests/fuzz/targets/source.c $(OBJECTS)
	clang $(FLAGS) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

$(OUT)/preprocessor: tests/fuzz/targets/source.c $(OBJECTS)
	clang $(FLAGS) -fsanitize=fuzzer -DONLY_PREPROCESSOR $^ $(LIBRARIES) -o $@

$(OUT)/ir: tests/fuzz/targets/ir.c $(OBJECTS)
	clang $(FLAGS) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

$(OUT)/hlslc: driver/main.c $(OBJECTS)
	clang $(FLAGS) $^ $(LIBRARIES) -o $@

$(OUT)/objects/%.o: %.c
	mkdir -p $(@D)
	clang $(FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
