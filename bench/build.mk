# make bench [BENCH='SECTION... OPTION...']; see bench/README.md.
BENCH_DIR := $(BUILD)/bench
BENCH_PROGRAMS := $(addprefix $(BENCH_DIR)/,calls launches ordering scale soak startup)
# Without tail calls, a stack is as deep as the source says.
BENCH_FLAGS = $(BASE_FLAGS) -O2 -g -fno-optimize-sibling-calls -Iprobes -Ibench -pthread
BENCH_HELPERS := bench/step.c probes/probe.c
WITHOUT_ORDER := $(BENCH_DIR)/without_order/libclblame.so
TEST_PROGRAMS += $(BENCH_PROGRAMS) $(WITHOUT_ORDER)

.PHONY: bench bench-programs
bench-programs: all $(BUILD)/tests/libsimgpu.so $(BENCH_PROGRAMS) $(WITHOUT_ORDER)

bench: bench-programs
	$(PYTHON) bench/run.py --build $(BUILD) $(BENCH)

$(BENCH_PROGRAMS): $(BENCH_DIR)/%: bench/%.c $(BENCH_HELPERS) bench/step.h probes/probe.h
	@mkdir -p $(@D)
	$(CC) $(BENCH_FLAGS) $(filter %.c,$^) -o $@ -lOpenCL

$(WITHOUT_ORDER): bench/without_order.c $(filter-out $(BUILD)/obj/shim/hazard/%,$(SHIM_OBJECTS))
	@mkdir -p $(@D)
	$(CC) -shared $(SHIM_FLAGS) $(FAST_CLEAR) $(WHOLE_PROGRAM) $(CFLAGS) -Wl,-z,nodelete -Wl,-Bsymbolic \
		-Wl,--version-script=shim/entry/exports.map $^ -o $@ -ldl
