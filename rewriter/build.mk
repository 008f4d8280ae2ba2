# The rewriter for CLBLAME_BOUNDS, built when libclang 14 or later is found. LLVM_PREFIX names another
# installation; with LLVM_PREFIX= the rewriter is left out, and the library says so when the mode is asked for.

LLVM_CANDIDATES := $(foreach v,16 21 20 19 18 17 15 14,/usr/lib/llvm-$(v)) $(shell llvm-config --prefix 2>/dev/null)
LLVM_PREFIX ?= $(patsubst %/include/clang-c/Index.h,%,$(firstword \
	$(wildcard $(LLVM_CANDIDATES:%=%/include/clang-c/Index.h))))
LLVM_LIBRARY := $(if $(LLVM_PREFIX),$(firstword $(wildcard $(LLVM_PREFIX)/lib*/libclang.so)))
# libclang does not find its own OpenCL header.
CLANG_RESOURCES := $(patsubst %/include/opencl-c-base.h,%,$(lastword \
	$(sort $(wildcard $(LLVM_PREFIX)/lib*/clang/*/include/opencl-c-base.h))))

REWRITER := $(BUILD)/clblame-rewriter
REWRITER_SOURCES := $(sort $(wildcard rewriter/*.c rewriter/*/*.c))
REWRITER_OBJECTS := $(REWRITER_SOURCES:%.c=$(BUILD)/obj/%.o)
REWRITER_FLAGS := $(BASE_FLAGS) -I. -isystem $(LLVM_PREFIX)/include -DCLANG_RESOURCE_FOLDER='"$(CLANG_RESOURCES)"'
REWRITER_LIBRARIES := $(SANITIZE_FLAGS) $(PLAIN_LINK) $(COMMON_ARCHIVE) $(LLVM_LIBRARY) -Wl,-rpath,$(dir $(LLVM_LIBRARY))

ifneq ($(and $(LLVM_LIBRARY),$(CLANG_RESOURCES)),)
PRODUCTS += $(REWRITER)
endif

$(BUILD)/obj/rewriter/%.o: rewriter/%.c
	@mkdir -p $(@D)
	$(CC) $(REWRITER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# These embed the device runtime.
$(filter $(addprefix $(BUILD)/obj/rewriter/,emit/twin.o emit/shadows.o passes/%),$(REWRITER_OBJECTS)): \
	 common/device_abi.h common/race_abi.h $(wildcard rewriter/runtime/*.cl)

$(REWRITER): $(REWRITER_OBJECTS) $(COMMON_ARCHIVE)
	$(CC) $(CFLAGS) $(LDFLAGS) $(REWRITER_OBJECTS) $(REWRITER_LIBRARIES) -o $@

-include $(REWRITER_OBJECTS:.o=.d)
