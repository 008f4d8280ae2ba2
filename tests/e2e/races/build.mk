TEST_PROGRAMS += $(BUILD)/tests/e2e/races/libtwins_only.so

$(BUILD)/tests/e2e/races/libtwins_only.so: tests/e2e/races/twins_only.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -shared -fPIC $< -o $@ -ldl
