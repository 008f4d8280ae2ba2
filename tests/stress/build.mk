# make stress [STRESS='PYTEST OPTIONS'] runs these tests, the slow ones too, against the plain library and
# its ThreadSanitizer and AddressSanitizer builds. See tests/stress/README.md.
STRESS_DIR := $(BUILD)/tests/stress
STRESS_PROGRAMS := $(addprefix $(STRESS_DIR)/,regressions routine threads)
# Beside the real one, so that it finds the rewriter.
INJECTING_LIBRARY := $(BUILD)/libfault_injection.so
INJECT_SOURCES := $(sort $(wildcard tests/stress/fault_injection/*.c))
TEST_PROGRAMS += $(STRESS_PROGRAMS) $(INJECTING_LIBRARY)
# A sanitized build exists only for the tests, which take their other programs from the plain one.
PRODUCTS += $(if $(SANITIZE),$(INJECTING_LIBRARY))

.PHONY: stress stress-programs stress-libraries
stress-programs: $(STRESS_PROGRAMS) $(BUILD)/tests/libsimgpu.so
stress-libraries: all $(INJECTING_LIBRARY)

$(STRESS_DIR)/threads: $(wildcard tests/stress/threads/*.[ch])
$(STRESS_DIR)/routine: tests/stress/routine.c
$(STRESS_DIR)/regressions: tests/stress/regressions.c $(STRESS_DIR)/libdelay.so
$(STRESS_PROGRAMS): probes/probe.h $(PROBE_HELPER)
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) $(filter %.c %.o %.so,$^) -o $@ -Wl,-rpath,'$$ORIGIN' -lOpenCL

$(STRESS_DIR)/libdelay.so: tests/stress/delay.c tests/stress/delay.h
	@mkdir -p $(@D)
	$(CC) $(PROBE_FLAGS) -shared -fPIC -Wl,-soname,libdelay.so $< -o $@

# The library's own objects, unchanged, with three of their functions taken over at link time.
$(INJECTING_LIBRARY): $(INJECT_SOURCES) tests/stress/fault_injection/inject.h $(SHIM_OBJECTS) shim/entry/exports.map
	@mkdir -p $(@D)
	$(CC) $(PLAIN_LINK) -shared $(SHIM_FLAGS) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=heap_alloc -Wl,--wrap=module_symbol \
		-Wl,--wrap=clock_now -Wl,-soname,libclblame.so \
		-Wl,-z,nodelete -Wl,-Bsymbolic -Wl,--version-script=shim/entry/exports.map $(filter %.c %.o,$^) -o $@ -ldl

stress_with = TEST_BUILD=$(BUILD) TEST_LIBRARY=$1/libclblame.so TEST_RUNTIME=$2 \
	$(PYTHON) -m pytest tests/stress -m 'slow or not slow' $(STRESS)

stress: stress-programs stress-libraries
	$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread stress-libraries
	$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined stress-libraries
	$(call stress_with,$(BUILD),)
	$(call stress_with,$(BUILD)/tsan,$$($(CC) -print-file-name=libtsan.so))
	$(call stress_with,$(BUILD)/asan,$$($(CC) -print-file-name=libasan.so))
