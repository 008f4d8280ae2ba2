# The test driver. It is never sanitized: it stands for a vendor's binary.
SIMGPU_SOURCES := $(sort $(wildcard tests/fake_driver/*.c))
TEST_PROGRAMS += $(BUILD)/tests/libsimgpu.so

$(BUILD)/tests/libsimgpu.so: $(SIMGPU_SOURCES) $(wildcard tests/fake_driver/*.h)
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O1 -g -shared -fPIC -fvisibility=hidden -Wl,-Bsymbolic -Wl,-z,nodelete \
		$(SIMGPU_SOURCES) -o $@ -pthread -ldl
