# One cmocka program for each tests/unit/test_*.c. They link the library's own objects, below the wrappers,
# and need no OpenCL driver.
UNIT_ARCHIVE := $(BUILD)/tests/unit/libshim.a
UNIT_SHIM := $(filter $(foreach folder,base stack source driver model history report check blame,$(BUILD)/obj/shim/$(folder)/%) \
	$(BUILD)/obj/shim/instrument/shadow_memory.o $(BUILD)/obj/common/%,$(SHIM_OBJECTS))
UNIT_SOURCES := $(sort $(wildcard tests/unit/*.c))
UNIT_OBJECTS := $(UNIT_SOURCES:%.c=$(BUILD)/obj/%.o)
UNIT_HELPERS := $(filter-out $(BUILD)/obj/tests/unit/test_%,$(UNIT_OBJECTS))
UNIT_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(filter tests/unit/test_%,$(UNIT_SOURCES)))
TEST_PROGRAMS += $(UNIT_PROGRAMS)

.PHONY: unit-programs
unit-programs: $(UNIT_PROGRAMS)

$(UNIT_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) -O0 -g -MMD -MP -c $< -o $@

$(UNIT_ARCHIVE): $(UNIT_SHIM)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^

$(UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/%.o $(UNIT_HELPERS) $(UNIT_ARCHIVE)
	$(CC) $(SANITIZE_FLAGS) $(CFLAGS) $(LDFLAGS) $(PLAIN_LINK) $^ -o $@ -lcmocka -pthread -ldl

-include $(UNIT_OBJECTS:.o=.d)
