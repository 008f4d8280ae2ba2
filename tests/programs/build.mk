# Programs that set up a situation for the tests. They use the probes' helper and its command line.
PROGRAM_DIR := $(BUILD)/tests/programs
PROGRAM_HELPERS := tests/programs/helper.c $(PROBE_HELPER)
PLAIN_PROGRAMS := $(addprefix $(PROGRAM_DIR)/,crashes driver_answers driver_evidence driver_script faults random_fault \
	finish_waits freed_source from_files from_il fitting_data host_arrays private_arrays \
	long_waits slow_compile memory_views legal retries odd_names program_queries repeats api_mistakes user_events exit_in_handler)
STACK_PROGRAMS := $(addprefix $(PROGRAM_DIR)/stack_,pie fixed_address stripped shared names bindings)
TEST_PROGRAMS += $(PLAIN_PROGRAMS) $(STACK_PROGRAMS)

.PHONY: e2e-programs
e2e-programs: $(PLAIN_PROGRAMS) $(STACK_PROGRAMS)

$(PLAIN_PROGRAMS): $(PROGRAM_DIR)/%: tests/programs/%.c tests/programs/helper.h $(PROGRAM_HELPERS)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) -Iinclude $< $(PROGRAM_HELPERS) -o $@ -lOpenCL

# One optimised program, linked in each of the ways that change how an address is resolved.
STACK_FLAGS := $(PROBE_FLAGS) -O2
$(PROGRAM_DIR)/stack_pie: STACK_LINK := -fPIE -pie
$(PROGRAM_DIR)/stack_fixed_address: STACK_LINK := -fno-PIE -no-pie
$(PROGRAM_DIR)/stack_stripped: STACK_LINK := -s
$(addprefix $(PROGRAM_DIR)/stack_,pie fixed_address stripped): tests/programs/stack_main.c \
		tests/programs/stack_site.c $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(STACK_FLAGS) $(STACK_LINK) $^ -o $@ -lOpenCL

$(PROGRAM_DIR)/libstack_site.so: tests/programs/stack_site.c
	@mkdir -p $(@D)
	$(CC) $(STACK_FLAGS) -shared -fPIC $< -o $@ -lOpenCL

$(PROGRAM_DIR)/stack_shared: tests/programs/stack_main.c $(PROBE_HELPER) $(PROGRAM_DIR)/libstack_site.so
	$(CC) $(STACK_FLAGS) $< $(PROBE_HELPER) -o $@ -L$(@D) -lstack_site -Wl,-rpath,'$$ORIGIN' -lOpenCL

$(PROGRAM_DIR)/stack_names $(PROGRAM_DIR)/stack_bindings: $(PROGRAM_DIR)/%: tests/programs/%.cpp $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CXX) -Wall -Wextra $(WERROR) -DCL_TARGET_OPENCL_VERSION=300 -O0 -g -Iprobes $^ -o $@ -lOpenCL
