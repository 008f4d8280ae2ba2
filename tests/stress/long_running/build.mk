# Programs that go on for long. They are built like the benchmarks, whose helper they share.
LONG_PROGRAMS := $(addprefix $(BUILD)/tests/stress/long_running/,many_in_flight repeat_mistake warm)
TEST_PROGRAMS += $(LONG_PROGRAMS)

.PHONY: long-programs
long-programs: $(LONG_PROGRAMS) bench-programs stress-libraries $(BUILD)/tests/libsimgpu.so

$(LONG_PROGRAMS): $(BUILD)/%: %.c $(BENCH_HELPERS) bench/step.h probes/probe.h
	@mkdir -p $(@D)
	$(CC) $(BENCH_FLAGS) $(filter %.c,$^) -o $@ -lOpenCL -ldl
