# Test programs for CLBLAME_BOUNDS, and its long evidence.

BOUNDS_PROGRAMS := $(addprefix $(BUILD)/tests/e2e/bounds/,run_kernels run_images launches builds buffer_writes)
TEST_PROGRAMS += $(BOUNDS_PROGRAMS)

$(BOUNDS_PROGRAMS): $(BUILD)/tests/e2e/bounds/%: tests/e2e/bounds/%.c tests/e2e/bounds/host.c tests/e2e/bounds/host.h
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O0 -g $(filter %.c,$^) -o $@ -pthread -lOpenCL

TEST_PROGRAMS += $(BUILD)/tests/e2e/bounds/libexec_info_spy.so

$(BUILD)/tests/e2e/bounds/libexec_info_spy.so: tests/e2e/bounds/exec_info_spy.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -shared -fPIC $< -o $@ -ldl

# The rewriter with another table of passes.
COUNTING_REWRITER := $(BUILD)/tests/e2e/bounds/counting-rewriter
TEST_PROGRAMS += $(if $(filter $(REWRITER),$(PRODUCTS)),$(COUNTING_REWRITER))

$(COUNTING_REWRITER): tests/e2e/bounds/counting_pass.c $(REWRITER)
	@mkdir -p $(@D)
	$(CC) $(REWRITER_FLAGS) $(CFLAGS) $< $(filter-out %/passes/table.o,$(REWRITER_OBJECTS)) $(REWRITER_LIBRARIES) -o $@

.PHONY: test-bounds
test-bounds: test-programs
	xargs scripts/need-packages < tests/apps/packages.txt
	TEST_BUILD=$(BUILD) $(PYTHON) -m pytest -m 'slow or not slow' tests/e2e/bounds tests/e2e/races tests/e2e/proofs
	TEST_BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) -m e2e.bounds.survey
