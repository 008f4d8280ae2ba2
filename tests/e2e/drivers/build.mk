# The end-to-end tests on other real drivers, each in the place of the system's PoCL.
DRIVER_FOLDER ?= $(BUILD)/drivers
DRIVERS ?= intel pocl7 rusticl

# $(call test_on_drivers,DRIVERS,PYTEST OPTIONS)
define test_on_drivers
@set -e; found=$$(scripts/find-drivers $(DRIVER_FOLDER) $1); status=0; for driver in $$found; do \
	echo "== $$driver"; TEST_DRIVER=$$driver $(PYTEST) $2 || status=1; done; exit $$status
endef

.PHONY: test-drivers test-drivers-short
test-drivers:
	@cat $(TEST_PACKAGES) | xargs scripts/need-packages $(BUILD_PACKAGES)
	$(MAKE) -s $(JOBS) test-programs
	$(call test_on_drivers,$(DRIVERS),-m 'not slow' tests/e2e/test_*.py tests/e2e/bounds tests/e2e/races tests/e2e/proofs tests/e2e/capture)

test-drivers-short:
	$(call test_on_drivers,intel pocl7,-m 'each_driver and not slow' tests/e2e)
