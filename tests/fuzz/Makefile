# Builds the fuzzers with clang, whatever compiler Bazel uses. tests/fuzz/run calls this from the project's root.
FLAGS := -std=c17 -g -O1 -I. -fsanitize=address,undefined -fno-sanitize-recover=all
LIBRARIES := -lSPIRV-Tools -lstdc++ -lm -lpthread
SOURCES := $(filter-out driver/program/main.c,$(shell find base parse sema ssa passes emit driver -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(OUT)/objects/%.o)
HARNESS := tests/fuzz/targets/target.c tests/fuzz/mutate.c tests/fuzz/properties.c

$(OUT)/compiler $(OUT)/preprocessor $(OUT)/ir: $(HARNESS) $(OBJECTS)
	clang $(FLAGS) -fsanitize=fuzzer -DPROPERTY=$(@F)_holds -Wl,--wrap=calloc $^ $(LIBRARIES) -o $@

# Tracing comparisons is slow, and the dictionary has the words that they would find.
$(OUT)/objects/%.o: %.c
	mkdir -p $(@D)
	clang $(FLAGS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
