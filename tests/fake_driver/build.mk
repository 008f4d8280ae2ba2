# The test driver, linked twice: as an ICD, and as a library that exports the cl* names itself.
# It is never sanitized: it stands for a vendor's binary.
SIMGPU := $(BUILD)/tests/libsimgpu.so
MOCK_LOADER := $(BUILD)/tests/programs/hosts/libmockcl.so
SIMGPU_OBJ := $(BUILD)/obj/tests/fake_driver
SIMGPU_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard tests/fake_driver/*.c)))
SIMGPU_SHARED := $(filter-out %/icd.o %/standalone.o,$(SIMGPU_OBJECTS))
TEST_PROGRAMS += $(SIMGPU) $(MOCK_LOADER)

$(SIMGPU_OBJECTS): $(BUILD)/obj/%.o: %.c $(wildcard tests/fake_driver/*.h tests/fake_driver/hsa/*.h)
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(CPPFLAGS) -O2 -g -fPIC -fno-semantic-interposition -c $< -o $@

# Symbolic, because a real driver's inner calls do not go through a loader or a preload either.
$(SIMGPU): $(SIMGPU_OBJ)/icd.o tests/fake_driver/icd.map
$(SIMGPU): SIMGPU_LINK := -Wl,-z,nodelete
$(MOCK_LOADER): $(SIMGPU_OBJ)/standalone.o tests/fake_driver/standalone.map
$(SIMGPU) $(MOCK_LOADER): $(SIMGPU_SHARED)
	@mkdir -p $(@D)
	$(CC) -shared $(SIMGPU_LINK) -Wl,-Bsymbolic -Wl,-z,defs -Wl,-soname,$(@F) \
		-Wl,--version-script=$(filter %.map,$^) $(filter %.o,$^) -o $@ -pthread -ldl

# The amd personality loads this from beside the ICD.
$(SIMGPU): | $(BUILD)/tests/libhsa-runtime64.so.1
$(BUILD)/tests/libhsa-runtime64.so.1: $(wildcard tests/fake_driver/hsa/*)
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) -O1 -g -shared -fPIC -Wl,-soname,$(@F) -Wl,--version-script=$(filter %.map,$^) \
		$(filter %.c,$^) -o $@ -pthread
