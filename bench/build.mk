# make bench [BENCH='SECTION... OPTION...']; see bench/README.md.
BENCH_DIR := $(BUILD)/bench
NULL_DRIVER := $(BENCH_DIR)/libnullcl.so
BENCH_PROGRAMS := $(addprefix $(BENCH_DIR)/,calls launches soak startup)
# Without tail calls, a stack is as deep as the source says.
BENCH_FLAGS = $(BASE_FLAGS) -O2 -g -fno-optimize-sibling-calls -Iprobes -Ibench -pthread
BENCH_HELPERS := bench/step.c probes/probe.c
TEST_PROGRAMS += $(NULL_DRIVER) $(BENCH_PROGRAMS)

.PHONY: bench bench-programs
bench-programs: all $(NULL_DRIVER) $(BENCH_PROGRAMS)

bench: bench-programs
	$(PYTHON) bench/run.py --build $(BUILD) $(BENCH)

$(NULL_DRIVER): $(wildcard bench/null/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O2 -g -shared -fPIC -fvisibility=hidden -Wl,-Bsymbolic \
		$(filter %.c,$^) -o $@

$(BENCH_PROGRAMS): $(BENCH_DIR)/%: bench/%.c $(BENCH_HELPERS) bench/step.h probes/probe.h
	@mkdir -p $(@D)
	$(CC) $(BENCH_FLAGS) $(filter %.c,$^) -o $@ -lOpenCL
