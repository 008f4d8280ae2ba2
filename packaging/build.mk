# Installation, the source archive and the Debian package.

PREFIX ?= /usr/local
# Through the environment, so that these paths need no quoting.
export PREFIX DESTDIR
PACKAGE_FOLDER ?= $(BUILD)

GENERATED := $(addprefix $(BUILD)/share/,clblame.1 clblame.bash clblame.zsh clblame.pc)
TABLES := common/options.def launcher/cli/flags.def common/rules.def common/errors.def
PRODUCTS += $(GENERATED)

$(GENERATED): $(BUILD)/share/%: packaging/%.in packaging/tables.awk packaging/fill.awk $(TABLES) Makefile
	@mkdir -p $(@D)
	awk -v version=$(VERSION) -f packaging/tables.awk -f packaging/fill.awk $(TABLES) $< > $@

.PHONY: install uninstall dist deb
install: all
	packaging/install-tree add $(BUILD)

uninstall:
	packaging/install-tree remove

dist:
	packaging/make-dist $(VERSION) $(PACKAGE_FOLDER)

deb: all
	packaging/make-deb $(VERSION) $(BUILD) $(PACKAGE_FOLDER) $(CLANG_RESOURCES)
