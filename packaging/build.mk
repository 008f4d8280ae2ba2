# Installation, the source archive and the Debian package.

PREFIX ?= /usr/local
# Through the environment, so that these paths need no quoting.
export PREFIX DESTDIR
PACKAGE_FOLDER ?= $(BUILD)

GENERATED := $(addprefix $(BUILD)/share/,clblame.1 clblame.bash clblame.zsh clblame.pc)
TABLES := common/options.def launcher/cli/flags.def common/rules.def common/errors.def
TABLE_ROWS := $(BUILD)/obj/packaging/tables.txt
PRODUCTS += $(GENERATED)

$(TABLE_ROWS): packaging/tables.in $(TABLES)
	@mkdir -p $(@D)
	$(CC) -E -P -I. -x c $< > $@

$(GENERATED): $(BUILD)/share/%: packaging/%.in packaging/fill.awk $(TABLE_ROWS) Makefile
	@mkdir -p $(@D)
	awk -v version=$(VERSION) -f packaging/fill.awk $(TABLE_ROWS) $< > $@

.PHONY: install uninstall dist deb
install: all
	packaging/install-tree add $(BUILD)

uninstall:
	packaging/install-tree remove

dist:
	packaging/make-dist $(VERSION) $(PACKAGE_FOLDER)

deb: all
	packaging/make-deb $(VERSION) $(BUILD) $(PACKAGE_FOLDER) $(CLANG_RESOURCES)
