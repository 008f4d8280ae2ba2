# make demo and make lint. Each installs what it needs, then builds in a second make, which looks for
# libclang anew.
BUILD_PACKAGES := gcc libc6-dev opencl-headers ocl-icd-opencl-dev libdw-dev libunwind-dev libjson-c-dev \
	'libclang-16-dev|libclang-dev'
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: demo lint lint-installed
demo:
	@scripts/need-packages $(BUILD_PACKAGES) pocl-opencl-icd
	@$(MAKE) -s $(JOBS) all $(BUILD)/probes/far_write
	@scripts/demo $(BUILD)

lint:
	@scripts/need-packages $(BUILD_PACKAGES) git clang-format-14 clang-tidy-14 shellcheck flake8 mypy python3-pytest \
		libcmocka-dev opencl-clhpp-headers g++
	@$(MAKE) -s lint-installed

lint-installed:
	@scripts/lint $(REWRITER_FLAGS) -Ishim -Iinclude -Ilauncher -Iprobes -Ibench -Itests/e2e/bounds
