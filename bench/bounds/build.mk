# make bench-bounds [BENCH='OPTION...']: what CLBLAME_BOUNDS costs. docs/bounds.md keeps the results.
BOUNDS_SUITE := $(BUILD)/bench/bounds/suite
TEST_PROGRAMS += $(BOUNDS_SUITE)

$(BOUNDS_SUITE): bench/bounds/suite.c tests/e2e/bounds/host.c tests/e2e/bounds/host.h
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O2 -g -Itests/e2e/bounds $(filter %.c,$^) -o $@ -lOpenCL

.PHONY: bench-bounds
bench-bounds: all $(BOUNDS_SUITE)
	$(PYTHON) bench/kernels.py --build $(BUILD) $(BENCH)

# make bench-growth [BENCH='OPTION...']: how the time to build a twin grows with the accesses of a kernel.
.PHONY: bench-growth
bench-growth: all $(BUILD)/tests/e2e/bounds/run_kernels
	$(PYTHON) bench/growth.py --build $(BUILD) $(BENCH)

# make bench-peers [BENCH='OPTION...']: beside other tools. docs/comparison.md keeps the results, and
# make bench-chart draws its chart from them.
.PHONY: bench-peers bench-chart
bench-peers: test-programs
	scripts/need-packages oclgrind
	$(PYTHON) bench/peers.py --build $(BUILD) $(BENCH)

bench-chart:
	scripts/need-packages python3-matplotlib
	$(PYTHON) bench/chart.py docs/comparison.md docs/comparison.svg
