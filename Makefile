# Builds the library. Each other part brings its rules in a build.mk, and adds its files to
# PRODUCTS (built by plain make) or TEST_PROGRAMS (built for the tests).

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

WARNINGS := -Wall -Wextra -Wstrict-prototypes -Wmissing-prototypes -Wshadow -Wno-missing-field-initializers $(WERROR)
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -DCLBLAME_VERSION='"$(VERSION)"' \
	$(foreach v,1_0 1_1 1_2 2_0 2_1 2_2,-DCL_USE_DEPRECATED_OPENCL_$(v)_APIS) $(WARNINGS)
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
SHIM_FLAGS := $(BASE_FLAGS) -I. -Ishim -Iinclude -fPIC -fvisibility=hidden -fasynchronous-unwind-tables \
	-pthread $(SANITIZE_FLAGS)

# On x86, GCC clears a small struct with "rep stos", which is a tenth of what clblame adds to a call.
FAST_CLEAR := -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign
FAST_CLEAR := $(shell $(CC) $(FAST_CLEAR) -E -xc /dev/null >/dev/null 2>&1 && echo $(FAST_CLEAR))

# Inlining across files saves a fifth of that. The objects keep their plain code too, which other programs
# link with $(PLAIN_LINK). Only GCC knows the flag above. With -fipa-reference it would take a static variable to be
# the same after a call that only waits for a lock.
WHOLE_PROGRAM := $(if $(SANITIZE)$(filter -O0,$(CFLAGS)),,$(if $(FAST_CLEAR),-flto=auto -ffat-lto-objects -fno-ipa-reference))
PLAIN_LINK := -fno-lto

COMMON_SOURCES := $(sort $(wildcard common/*.c))
COMMON_ARCHIVE := $(BUILD)/obj/libcommon.a
SHIM_SOURCES := $(COMMON_SOURCES) $(sort $(wildcard shim/*/*.c))
SHIM_OBJECTS := $(SHIM_SOURCES:%.c=$(BUILD)/obj/%.o)
LIBRARY := $(BUILD)/libclblame.so

PRODUCTS := $(LIBRARY)
TEST_PROGRAMS :=

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
include $(sort $(wildcard */build.mk */*/build.mk */*/*/build.mk))

.PHONY: all test-programs clean
all: $(PRODUCTS)
test-programs: $(PRODUCTS) $(TEST_PROGRAMS)

$(SHIM_OBJECTS): $(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(SHIM_FLAGS) $(FAST_CLEAR) $(WHOLE_PROGRAM) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(COMMON_ARCHIVE): $(COMMON_SOURCES:%.c=$(BUILD)/obj/%.o)
	rm -f $@
	$(AR) rcs $@ $^

# nodelete: a loader that unloads its layers must not take away our thread and exit handler.
$(LIBRARY): $(SHIM_OBJECTS) shim/entry/exports.map
	$(CC) -shared $(SANITIZE_FLAGS) $(FAST_CLEAR) $(WHOLE_PROGRAM) $(CFLAGS) $(LDFLAGS) -Wl,-soname,libclblame.so -Wl,-z,nodelete \
		-Wl,-Bsymbolic -Wl,--version-script=shim/entry/exports.map $(SHIM_OBJECTS) -o $@ -pthread -ldl

clean:
	rm -rf $(BUILD)

-include $(SHIM_OBJECTS:.o=.d)
