# Test programs for CLBLAME_BOUNDS, and its long evidence.

BOUNDS_PROGRAMS := $(BUILD)/tests/bounds/run_kernels $(BUILD)/tests/bounds/scenes
TEST_PROGRAMS += $(BOUNDS_PROGRAMS)

$(BOUNDS_PROGRAMS): $(BUILD)/tests/bounds/%: tests/bounds/%.c tests/bounds/host.c tests/bounds/host.h
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O0 -g $(filter %.c,$^) -o $@ -pthread -lOpenCL

.PHONY: test-bounds
test-bounds: test-programs
	xargs scripts/need-packages < tests/apps/packages.txt
	TEST_BUILD=$(BUILD) $(PYTHON) -m pytest -m 'slow or not slow' tests/bounds
	TEST_BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) -m bounds.survey
