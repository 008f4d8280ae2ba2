# Programs whose launches the tests of CLBLAME_CAPTURE capture. They use the probes' helper.
CAPTURE_PROGRAMS := $(addprefix $(BUILD)/tests/capture/,data ordering programs)
TEST_PROGRAMS += $(CAPTURE_PROGRAMS)

$(CAPTURE_PROGRAMS): $(BUILD)/tests/capture/%: tests/capture/%.c tests/capture/stage.c tests/capture/stage.h \
		$(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) $(filter %.c %.o,$^) -o $@ -lOpenCL
