# make bench [BENCH='SECTION... OPTION...']; see bench/README.md.
BENCH_DIR := $(BUILD)/bench
BENCH_PROGRAMS := $(addprefix $(BENCH_DIR)/,calls launches soak startup)
# Without tail calls, a stack is as deep as the source says.
BENCH_FLAGS = $(BASE_FLAGS) -O2 -g -fno-optimize-sibling-calls -Iprobes -Ibench -pthread
BENCH_HELPERS := bench/step.c probes/probe.c
TEST_PROGRAMS += $(BENCH_PROGRAMS)

.PHONY: bench bench-programs
bench-programs: all $(BUILD)/tests/libsimgpu.so $(BENCH_PROGRAMS)

bench: bench-programs
	$(PYTHON) bench/run.py --build $(BUILD) $(BENCH)

$(BENCH_PROGRAMS): $(BENCH_DIR)/%: bench/%.c $(BENCH_HELPERS) bench/step.h probes/probe.h
	@mkdir -p $(@D)
	$(CC) $(BENCH_FLAGS) $(filter %.c,$^) -o $@ -lOpenCL
