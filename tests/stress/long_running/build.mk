# Programs that go on for long. They are built like the benchmarks, whose helper they share.
STEADY_PROGRAMS := $(addprefix $(BUILD)/tests/stress/long_running/,flood stubborn warm)
TEST_PROGRAMS += $(STEADY_PROGRAMS)

.PHONY: steady-programs
steady-programs: $(STEADY_PROGRAMS) bench-programs stress-libraries $(BUILD)/tests/libsimgpu.so

$(STEADY_PROGRAMS): $(BUILD)/%: %.c $(BENCH_HELPERS) bench/step.h probes/probe.h
	@mkdir -p $(@D)
	$(CC) $(BENCH_FLAGS) $(filter %.c,$^) -o $@ -lOpenCL -ldl
