PROOFS_DIR := $(BUILD)/tests/e2e/proofs
TEST_PROGRAMS += $(PROOFS_DIR)/run_launches $(PROOFS_DIR)/libskip_launches.so

$(PROOFS_DIR)/run_launches: tests/e2e/proofs/run_launches.c tests/e2e/bounds/host.c tests/e2e/bounds/host.h
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O0 -g -Itests/e2e/bounds $(filter %.c,$^) -o $@ -lOpenCL

$(PROOFS_DIR)/libskip_launches.so: tests/e2e/proofs/skip_launches.c
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -shared -fPIC $< -o $@ -ldl
