# Real programs, bare and under clblame. The quick ones also run with the other tests.

.PHONY: test-apps
test-apps:
	@cat tests/apps/packages.txt $(TEST_PACKAGES) | xargs scripts/need-packages $(BUILD_PACKAGES)
	$(MAKE) -s $(JOBS) test-programs
	TEST_BUILD=$(BUILD) $(PYTHON) -m pytest -m 'slow or not slow' tests/apps tests/e2e/install tests/e2e/python_package

# The OpenCL tests of silx, pyFAI and CLBlast. SUITES has the options of suites.py.
.PHONY: test-suites
test-suites:
	@scripts/need-packages $(BUILD_PACKAGES) clblast-tests pocl-opencl-icd python3-pytest python3-venv
	$(MAKE) -s $(JOBS) all
	TEST_BUILD=$(BUILD) PYTHONPATH=tests $(PYTHON) -m apps.suites $(SUITES)
