# make stress [STRESS='PYTEST OPTIONS'] runs these tests, the slow ones too, against the plain library and
# its ThreadSanitizer and AddressSanitizer builds. See tests/stress/README.md.
STRESS_DIR := $(BUILD)/tests/stress
STRESS_PROGRAMS := $(addprefix $(STRESS_DIR)/,distilled routine storm)
# Beside the real one, so that it finds the rewriter.
SABOTAGED_LIBRARY := $(BUILD)/libsabotaged.so
SABOTAGE_SOURCES := $(sort $(wildcard tests/stress/sabotage/*.c))
TEST_PROGRAMS += $(STRESS_PROGRAMS) $(SABOTAGED_LIBRARY)
# A sanitized build exists only for the tests, which take their other programs from the plain one.
PRODUCTS += $(if $(SANITIZE),$(SABOTAGED_LIBRARY))

.PHONY: stress stress-programs stress-libraries
stress-programs: $(STRESS_PROGRAMS) $(BUILD)/tests/libsimgpu.so $(BUILD)/bench/libnullcl.so
stress-libraries: all $(SABOTAGED_LIBRARY)

$(STRESS_DIR)/storm: $(wildcard tests/stress/storm/*.[ch])
$(STRESS_DIR)/routine: tests/stress/routine.c
$(STRESS_DIR)/distilled: tests/stress/distilled.c $(STRESS_DIR)/libdawdle.so
$(STRESS_PROGRAMS): probes/probe.h $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) $(filter %.c %.o %.so,$^) -o $@ -Wl,-rpath,'$$ORIGIN' -lOpenCL

$(STRESS_DIR)/libdawdle.so: tests/stress/dawdle.c tests/stress/dawdle.h
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) -shared -fPIC -Wl,-soname,libdawdle.so $< -o $@

# The library's own objects, unchanged, with two of their functions taken over at link time.
$(SABOTAGED_LIBRARY): $(SABOTAGE_SOURCES) tests/stress/sabotage/sabotage.h $(SHIM_OBJECTS) shim/entry/exports.map
	@mkdir -p $(@D)
	$(CC) -shared $(SHIM_FLAGS) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=heap_alloc -Wl,--wrap=module_symbol \
		-Wl,-z,nodelete -Wl,-Bsymbolic -Wl,--version-script=shim/entry/exports.map $(filter %.c %.o,$^) -o $@ -ldl

stress_with = TEST_BUILD=$(BUILD) TEST_LIBRARY=$1/libclblame.so TEST_RUNTIME=$2 \
	$(PYTHON) -m pytest tests/stress -m 'slow or not slow' $(STRESS)

stress: stress-programs stress-libraries
	$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread stress-libraries
	$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined stress-libraries
	$(call stress_with,$(BUILD),)
	$(call stress_with,$(BUILD)/tsan,$$($(CC) -print-file-name=libtsan.so))
	$(call stress_with,$(BUILD)/asan,$$($(CC) -print-file-name=libasan.so))
