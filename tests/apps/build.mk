# Real programs, bare and under clblame. The quick ones also run with the other tests.

.PHONY: test-apps
test-apps:
	@xargs scripts/need-packages $(BUILD_PACKAGES) < tests/apps/packages.txt
	$(MAKE) -s $(JOBS) all
	TEST_BUILD=$(BUILD) $(PYTHON) -m pytest -m 'slow or not slow' tests/apps
