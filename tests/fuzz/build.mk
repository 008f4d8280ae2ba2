# Fuzzers for the files that people supply. `make fuzz` runs each under libFuzzer for FUZZ_SECONDS, and leaves
# an input that fails in $(BUILD)/fuzz/: once it is fixed, add it to seeds/. The tests run the same targets
# on the seeds and on a fixed series of their mutations, which needs no clang.
FUZZ_CC ?= $(firstword $(foreach name,clang-16 clang,$(shell command -v $(name))) clang)
FUZZ_SECONDS ?= 60
FUZZ_TARGETS := limits suppress
FUZZ_SHIM := $(filter common/% shim/base/% shim/stack/%,$(SHIM_SOURCES)) shim/model/limits.c shim/report/suppress.c
FUZZ_REPLAYS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/%)
TEST_PROGRAMS += $(FUZZ_REPLAYS)
unit-programs: $(FUZZ_REPLAYS)

.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/%
	@mkdir -p $<-corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=10 -dict=tests/fuzz/$*.dict -print_final_stats=1 \
		-verbosity=0 -artifact_prefix=$<- $<-corpus tests/fuzz/seeds/$*

$(FUZZ_TARGETS:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: tests/fuzz/%.c tests/fuzz/fuzz.h $(FUZZ_SHIM) \
		$(wildcard common/*.h common/*.def shim/*/*.h shim/*/*.def)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(BASE_FLAGS) -I. -Ishim -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		$(filter %.c,$^) -o $@ -pthread -ldl

$(FUZZ_REPLAYS): $(BUILD)/tests/fuzz/%: tests/fuzz/%.c tests/fuzz/replay.c tests/fuzz/fuzz.h \
		$(FUZZ_SHIM:%.c=$(BUILD)/obj/%.o)
	@mkdir -p $(@D)
	$(CC) $(PLAIN_LINK) $(SHIM_FLAGS) $(CFLAGS) $(LDFLAGS) $(filter %.c %.o,$^) -o $@ -ldl
