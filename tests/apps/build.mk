# Real programs, bare and under clblame. The quick ones also run with the other tests.

.PHONY: test-apps
test-apps: all
	xargs scripts/need-packages < tests/apps/packages.txt
	TEST_BUILD=$(BUILD) $(PYTHON) -m pytest -m 'slow or not slow' tests/apps
