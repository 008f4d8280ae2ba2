TEST_PROGRAMS += $(BUILD)/tests/e2e/races/libtwins_only.so

$(BUILD)/tests/e2e/races/libtwins_only.so: tests/e2e/races/twins_only.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -shared -fPIC $< -o $@ -ldl

TEST_PROGRAMS += $(BUILD)/tests/e2e/races/fills_device

$(BUILD)/tests/e2e/races/fills_device: tests/e2e/races/fills_device.c tests/e2e/bounds/host.c tests/e2e/bounds/host.h
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O0 -g -Itests/e2e/bounds $(filter %.c,$^) -o $@ -lOpenCL
