# Host programs and libraries that reach OpenCL, or live and die, in unusual ways.

HOSTS := $(BUILD)/tests/programs/hosts
# Unoptimised, so that every frame and line that a test expects exists.
HOST_FLAGS = $(BASE_FLAGS) $(CPPFLAGS) -g -O0 -fPIC -pthread
HOST_BASE := tests/programs/hosts/host.c tests/programs/hosts/host.h
HOST_JOB := $(HOST_BASE) tests/programs/hosts/job.c tests/programs/hosts/job.h
HOST_BESIDE := -L$(HOSTS) -Wl,-rpath,'$$ORIGIN' -Wl,--enable-new-dtags -Wl,--no-as-needed
HOST_ON_LOADER := -DJOB_LINKED -lOpenCL
HOST_ON_MOCK := -DJOB_LINKED $(HOST_BESIDE) -lmockcl

# $(call host,NAME,PREREQUISITES,NAMES OF VARIABLES WITH MORE FLAGS)
define host
TEST_PROGRAMS += $(HOSTS)/$1
HOST_PROGRAMS += $(HOSTS)/$1
$(HOSTS)/$1: $2
	@mkdir -p $$(@D)
	$$(CC) $$(HOST_FLAGS) $(if $(filter %.so,$1),-shared) $$(filter %.c %.o,$$^) -o $$@ \
		$(foreach variable,$3,$$($(variable))) -ldl
endef

HOST_AT_LOAD := -DAT_LOAD
HOST_WITH_EARLY := $(HOST_BESIDE) -learly
HOST_FIRST_LINK := $(HOST_BESIDE) -lchain2
HOST_SECOND_LINK := -DLINK=2
HOST_ASAN := -fsanitize=address
HOST_CXX_RUNTIME := -fexceptions -lstdc++

$(eval $(call host,unlinked,tests/programs/hosts/unlinked.c $(HOST_JOB),HOST_BESIDE))
$(eval $(call host,linked,tests/programs/hosts/linked.c $(HOST_JOB),HOST_ON_LOADER))
$(eval $(call host,linked_asan,tests/programs/hosts/linked.c $(HOST_JOB),HOST_ON_LOADER HOST_ASAN))
$(eval $(call host,linked_mock,tests/programs/hosts/linked.c $(HOST_JOB) $(MOCK_LOADER),HOST_ON_MOCK))
$(eval $(call host,libplugin.so,tests/programs/hosts/plugin.c $(HOST_JOB),HOST_ON_LOADER))
$(eval $(call host,libplugin_mock.so,tests/programs/hosts/plugin.c $(HOST_JOB) $(MOCK_LOADER),HOST_ON_MOCK))
$(eval $(call host,libearly.so,tests/programs/hosts/plugin.c $(HOST_JOB),HOST_ON_LOADER HOST_AT_LOAD))
$(eval $(call host,early,tests/programs/hosts/early.c $(HOST_BASE) $(HOSTS)/libearly.so,HOST_WITH_EARLY))
$(eval $(call host,libchain2.so,tests/programs/hosts/chain.c,HOST_SECOND_LINK))
$(eval $(call host,libchain1.so,tests/programs/hosts/chain.c $(HOSTS)/libchain2.so,HOST_FIRST_LINK))
$(eval $(call host,libinterposer.so,tests/programs/hosts/interposer.c $(HOST_BASE)))
$(eval $(call host,libunwinding.so,$(HOSTS)/unwinding.o $(HOST_JOB) $(MOCK_LOADER),HOST_ON_MOCK HOST_CXX_RUNTIME))
$(eval $(call host,descriptors,tests/programs/hosts/descriptors.c $(HOST_JOB) $(MOCK_LOADER),HOST_ON_MOCK))
$(eval $(call host,callbacks,tests/programs/hosts/callbacks.c $(HOST_JOB),HOST_ON_LOADER))
$(eval $(call host,features,tests/programs/hosts/features.c $(HOST_JOB),HOST_ON_LOADER))
$(eval $(call host,lifetimes,tests/programs/hosts/lifetimes.c $(HOST_JOB),HOST_ON_LOADER))
$(eval $(call host,extensions,tests/programs/hosts/extensions.c tests/fake_driver/extension_types.h $(HOST_JOB)))
$(eval $(call host,random_calls,$(wildcard tests/programs/hosts/random/*) $(HOST_JOB)))

$(HOSTS)/unwinding.o: tests/programs/hosts/unwinding.cc tests/programs/hosts/job.h tests/programs/hosts/host.h
	@mkdir -p $(@D)
	$(CXX) $(filter-out -std=% -W%-prototypes,$(HOST_FLAGS)) -DJOB_LINKED -c $< -o $@

.PHONY: host-programs
host-programs: $(MOCK_LOADER) $(HOST_PROGRAMS)
