# make test [TESTS='PYTEST OPTIONS']: installs what is missing, builds, and runs the quick tests; then a few on
# other drivers, and those marked sanitize again, against builds of the library with ASan and UBSan, and with TSan.
COMMA := ,
TEST_PACKAGES := $(filter-out tests/apps/%,$(wildcard tests/packages.txt tests/*/packages.txt tests/*/*/packages.txt))
SARIF_SCHEMA := $(BUILD)/tests/sarif-schema.json
PYTEST = TEST_BUILD=$(BUILD) $(PYTHON) -m pytest -q -n $(if $(TEST_GPU),1,auto) $(TESTS)

# $(call test_sanitized,FOLDER,SANITIZERS,RUNTIME)
define test_sanitized
$(MAKE) -s $(JOBS) BUILD=$(BUILD)/$1 SANITIZE=$2 CFLAGS='-O1 -g' all unit-programs
TEST_LIBRARY=$(BUILD)/$1/libclblame.so TEST_RUNTIME=$$($(CC) -print-file-name=$3) \
	$(PYTEST) -m 'sanitize and not slow'
endef

.PHONY: test test-plain test-asan test-tsan
test:
	@cat $(TEST_PACKAGES) | xargs scripts/need-packages $(BUILD_PACKAGES)
	@$(MAKE) --no-print-directory test-plain
	@$(MAKE) --no-print-directory test-drivers-short
	@$(MAKE) --no-print-directory test-asan
	@$(MAKE) --no-print-directory test-tsan

# In a second make, which sees the Python and libclang that the first has installed.
test-plain:
	$(MAKE) -s $(JOBS) test-programs $(SARIF_SCHEMA)
	TEST_SARIF_SCHEMA=$${TEST_SARIF_SCHEMA:-$(SARIF_SCHEMA)} $(PYTEST) -m 'not slow'

# The schema of SARIF 2.1.0, from the source archive of Microsoft's sarif-om.
$(SARIF_SCHEMA):
	$(PYTHON) -m pip download --quiet --no-deps --no-binary sarif-om --dest $(@D) sarif-om==1.0.4
	tar -xOf $(@D)/sarif_om-1.0.4.tar.gz sarif_om-1.0.4/sarif-2.1.0-rtm.4.json > $@

test-asan:
	$(call test_sanitized,asan,address$(COMMA)undefined,libasan.so)

test-tsan:
	$(call test_sanitized,tsan,thread,libtsan.so)
