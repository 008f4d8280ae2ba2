# Programs that stage a situation for the tests. They use the probes' helper and its command line.
SCENE_DIR := $(BUILD)/tests/programs
SCENE_HELPERS := tests/programs/scene.c $(PROBE_HELPER)
SCENES := $(addprefix $(SCENE_DIR)/,crashes driver_answers driver_evidence faults long_waits memory_views \
	odd_names program_queries repeats slips user_events)
STACK_SCENES := $(addprefix $(SCENE_DIR)/stack_,pie fixed_address stripped shared names bindings)
TEST_PROGRAMS += $(SCENES) $(STACK_SCENES)

.PHONY: scenes
scenes: $(SCENES) $(STACK_SCENES)

$(SCENES): $(SCENE_DIR)/%: tests/programs/%.c tests/programs/scene.h $(SCENE_HELPERS)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) $< $(SCENE_HELPERS) -o $@ -lOpenCL

# One optimised program, linked in each of the ways that change how an address is resolved.
STACK_FLAGS := $(PROBE_FLAGS) -O2
$(SCENE_DIR)/stack_pie: STACK_LINK := -fPIE -pie
$(SCENE_DIR)/stack_fixed_address: STACK_LINK := -fno-PIE -no-pie
$(SCENE_DIR)/stack_stripped: STACK_LINK := -s
$(addprefix $(SCENE_DIR)/stack_,pie fixed_address stripped): tests/programs/stack_main.c \
		tests/programs/stack_site.c $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(STACK_FLAGS) $(STACK_LINK) $^ -o $@ -lOpenCL

$(SCENE_DIR)/libstack_site.so: tests/programs/stack_site.c
	@mkdir -p $(@D)
	$(CC) $(STACK_FLAGS) -shared -fPIC $< -o $@ -lOpenCL

$(SCENE_DIR)/stack_shared: tests/programs/stack_main.c $(PROBE_HELPER) $(SCENE_DIR)/libstack_site.so
	$(CC) $(STACK_FLAGS) $< $(PROBE_HELPER) -o $@ -L$(@D) -lstack_site -Wl,-rpath,'$$ORIGIN' -lOpenCL

$(SCENE_DIR)/stack_names $(SCENE_DIR)/stack_bindings: $(SCENE_DIR)/%: tests/programs/%.cpp $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CXX) -Wall -Wextra $(WERROR) -DCL_TARGET_OPENCL_VERSION=300 -O0 -g -Iprobes $^ -o $@ -lOpenCL
