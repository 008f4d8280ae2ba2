# The programs of the tests of queue-race and pending-transfer.
HAZARD_PROGRAMS := $(addprefix $(BUILD)/tests/programs/hazard_,orderings patterns script)
TEST_PROGRAMS += $(HAZARD_PROGRAMS)

$(HAZARD_PROGRAMS): $(BUILD)/tests/programs/hazard_%: tests/e2e/hazard/%.c tests/programs/helper.c \
		tests/programs/helper.h $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) -Iinclude -I. $(filter-out %.h,$^) -o $@ -lOpenCL
