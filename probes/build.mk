# Each probe is one file and the shared helper. Without optimisation, a call's line is exact.
PROBE_FLAGS := $(BASE_FLAGS) -O0 -g -Iprobes -pthread
PROBE_HELPER := $(BUILD)/obj/probes/probe.o
PROBES := $(patsubst %.c,$(BUILD)/%,$(filter-out probes/probe.c,$(sort $(wildcard probes/*.c))))
TEST_PROGRAMS += $(PROBES)

.PHONY: probes
probes: $(PROBES)

$(PROBE_HELPER): probes/probe.c probes/probe.h
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) -fPIC -c $< -o $@

$(PROBES): $(BUILD)/probes/%: probes/%.c probes/probe.h $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) $< $(PROBE_HELPER) -o $@ -lOpenCL
