# Programs whose launches the tests of CLBLAME_CAPTURE capture. They use the probes' helper.
CAPTURE_PROGRAMS := $(addprefix $(BUILD)/tests/e2e/capture/,data ordering programs)
TEST_PROGRAMS += $(CAPTURE_PROGRAMS)

$(CAPTURE_PROGRAMS): $(BUILD)/tests/e2e/capture/%: tests/e2e/capture/%.c \
		tests/e2e/capture/stage.c tests/e2e/capture/stage.h $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) $(filter %.c %.o,$^) -o $@ -lOpenCL
