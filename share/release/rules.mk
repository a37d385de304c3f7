# Installing and packaging, and their checks. share/doc/install.md describes these targets.

PREFIX ?= /usr/local
BARE ?= /var/tmp/dymem-bare

.PHONY: install uninstall deb picture test-install test-bare

install: all
	@share/release/install.sh "$(DESTDIR)$(PREFIX)" $(BUILD)

uninstall:
	@share/release/install.sh "$(DESTDIR)$(PREFIX)" --remove

deb: all
	@share/packages.sh deb
	@share/release/deb.sh $(BUILD) $(VERSION)

picture: all
	@share/packages.sh test picture
	@share/release/picture.sh $(BUILD)/dymem share/doc/workbench.png

# These two try what is committed. They need root, for mounts that only they see.
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

test-install: all
	@share/packages.sh test deb installed
	@$(AS_ROOT) tests/install/installed.sh $(BUILD) "$(NVCC)"

test-bare:
	@share/packages.sh test bare
	@$(AS_ROOT) tests/install/bare.sh "$(BARE)" "$(MIRROR)" $(ONLY)
