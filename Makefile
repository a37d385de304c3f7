# make run     build and open the workbench      make lint    formatters and linters
# make test    unit, shell and screen tests      make bench   time it beside the peers
# make fuzz    fuzz the parsers, with clang      make oracle  check it against PyTorch
# make gpu-check  check the CUDA back end on a card      make gpu-bundle  pack that check
# make test-slurm  sweeps on a private Slurm
# make install, uninstall, deb, test-install and test-bare: see share/doc/install.md
# make picture  photograph the workbench for the README
#
# SANITIZE=address,undefined or SANITIZE=thread builds and tests in a folder of its own.

VERSION := 0.2.0

comma := ,
BUILD ?= build$(if $(SANITIZE),/$(firstword $(subst $(comma), ,$(SANITIZE))))
MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

export LIBRARIES := ncursesw readline lua5.4 openblas fftw3f glib-2.0 libxml-2.0 jansson libxxhash \
	icu-uc libarchive libisal libcurl
FOUND = $(eval FOUND := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(FOUND)

CFLAGS ?= -O2 -g
SOURCE_FLAGS = -std=gnu17 -I. -D_GNU_SOURCE -DDYMEM_VERSION='"$(VERSION)"' $(FOUND) -fopenmp-simd \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)
CODE_FLAGS = -pthread -fno-math-errno -fno-trapping-math $(CFLAGS) \
	$(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
LDLIBS = -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES)) -lm

# The CPU kernels are compiled once for each instruction set; the program picks one as it starts.
ISAS := baseline $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mprfchw
ISA_FLAGS_avx512 := -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma -mprfchw \
	-mprefer-vector-width=512
KERNELS := $(ISAS:%=$(BUILD)/engine/cpu/kernels-%.o)

# The CUDA back end's kernels are a module that the program loads on demand. It is built if there is
# an nvcc; NVCC= leaves it out. With WERROR, a kernel that spills registers fails the build.
NVCC ?= $(shell command -v nvcc)
CUDA_MODULE := $(if $(NVCC),$(if $(SANITIZE),,$(BUILD)/dymem-cuda.so))
CUDA_SOURCES := engine/cuda/module.cu $(wildcard engine/cuda/kernels/*.cuh) \
	$(addprefix engine/,cuda/driver.h cuda/call.h cuda/step.h ops.h formulas.h tape.h)
CUDA_FLAGS := -std=c++17 -O3 -I. -DDYMEM_VERSION='"$(VERSION)"' -shared
NVCC_FLAGS := $(CUDA_FLAGS) -ftz=true -lineinfo -Xcompiler -fPIC,-fvisibility=hidden \
	-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 \
	-gencode arch=compute_90,code=compute_90 -Xptxas --warn-on-spills,--warn-on-local-memory-usage
GLIB_HEADERS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I glib-2.0))

# Each layer links with those below it, and no others.
objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out tui/main.c engine/cpu/kernels.c, \
	$(wildcard $1/*.c $1/*/*.c)))
datasets := $(call objects,datasets)
engine := $(call objects,engine) $(KERNELS) $(datasets)
sessions := $(call objects,sessions) $(engine)
scripting := $(call objects,scripting) $(sessions)
tui := $(call objects,tui) $(scripting)

# tests/unit/LAYER/NAME_test.c is a program; the other files beside it are its helpers.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*/*_test.c))
layer_of = $(notdir $(patsubst %/,%,$(dir $1)))
helpers = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c tests/unit/$1/*.c)))
C_FILES := $(shell find tui scripting sessions engine datasets tests -name '*.[ch]')
CUDA_FILES := $(shell find engine tests -name '*.cu' -o -name '*.cuh' -o -name '*.cpp')

.PHONY: all run test test-unit test-cuda test-cli test-screen test-slurm lint format bench oracle fuzz clean
.SECONDARY:
.SECONDEXPANSION:
.DELETE_ON_ERROR:

# Packages come first, in a make of their own, because the flags above are read from them.
all:
	@share/packages.sh build
	@$(MAKE) $(BUILD)/dymem $(CUDA_MODULE)

run: all
	@$(BUILD)/dymem

test:
	@share/packages.sh build test
	@$(MAKE) $(BUILD)/dymem $(CUDA_MODULE) $(UNIT_TESTS) $(SHIM_TESTS)
	@for suite in test-unit test-cuda test-cli test-screen; do $(MAKE) $$suite || exit; done

$(BUILD)/dymem: $(BUILD)/tui/main.o $(tui) | $(BUILD)/share
	@echo "  link  $@"
	@$(CC) $(CODE_FLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

# The part of the binding that is written in Lua is built into the program.
$(BUILD)/scripting/lua/prelude.o: $(wildcard scripting/lua/*.lua)

# The program finds its demo corpus and catalogue beside itself.
$(BUILD)/share:
	@mkdir -p $(@D) && ln -sfnr share $@

$(BUILD)/%.o: %.c Makefile
	@echo "  cc    $<"
	@mkdir -p $(@D)
	@$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CODE_FLAGS) -MMD -MP -c $< -o $@

$(KERNELS): $(BUILD)/engine/cpu/kernels-%.o: engine/cpu/kernels.c Makefile
	@echo "  cc    $< ($*)"
	@mkdir -p $(@D)
	@$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CODE_FLAGS) $(ISA_FLAGS_$*) -DISA=$* -MMD -MP -c $< -o $@

# nvcc has a use of its own for a variable named LIBRARIES.
$(BUILD)/dymem-cuda.so: $(CUDA_SOURCES) Makefile
	@echo "  nvcc  $<"
	@mkdir -p $(@D)
	@env -u LIBRARIES $(NVCC) $(NVCC_FLAGS) $(GLIB_HEADERS) $(if $(WERROR),-Werror all-warnings) \
		$< -o $@

$(UNIT_TESTS): %: %.o $$(call helpers,$$(call layer_of,$$@)) $$($$(call layer_of,$$@))
	@echo "  link  $@"
	@$(CC) $(CODE_FLAGS) $(LDFLAGS) $^ $(LDLIBS) -lcmocka -o $@

# GLib's slice allocator hides its locking and its leaks from the sanitizers.
TEST_ENV = DYMEM_INIT= G_SLICE=always-malloc DYMEM=$(abspath $(BUILD)/dymem) DYMEM_SANITIZE=$(SANITIZE)

test-unit: $(UNIT_TESTS)
	@for program in $^; do $(TEST_ENV) $$program || exit; done

# ThreadSanitizer is slow, so of the shell's tests it gets those that are about threads.
THREADED := $(patsubst %,tests/cli/%.bats,cluster ensembles lua lua_runs predict steer sweep)

test-cli test-screen: test-%: $(BUILD)/dymem
	@$(TEST_ENV) bats --print-output-on-failure \
		$(if $(filter thread-cli,$(SANITIZE)-$*),$(THREADED),tests/$*)

test-slurm: all
	@share/packages.sh test slurm
	@$(TEST_ENV) tests/slurm/cluster bats --print-output-on-failure tests/slurm

lint: $(patsubst %,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES) $(CUDA_FILES)
	luacheck --quiet scripting share tests
	ruff check --quiet tests

$(BUILD)/%.tidy: % $(filter %.h,$(C_FILES)) .clang-tidy
	@echo "  tidy  $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) -DISA=baseline >$@ 2>&1 || { cat $@; exit 1; }

format:
	clang-format -i $(C_FILES) $(CUDA_FILES)

bench: all
	@share/packages.sh bench
	@tests/python $(BUILD) bench tests/bench/bench.py $(BUILD)/dymem $(ONLY)

oracle: all
	@$(TEST_ENV) tests/python $(BUILD) oracle -m pytest -q -o cache_dir=$(abspath $(BUILD))/pytest tests/oracle

# Runs each fuzzer in turn. What they learn, and any input that breaks one, stays in $(BUILD)/fuzz.
FUZZERS := $(patsubst %.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 30

fuzz:
	@share/packages.sh build fuzz
	@$(MAKE) CC=clang BUILD=$(BUILD)/fuzz SANITIZE=address,undefined,fuzzer-no-link \
		$(FUZZERS:%=$(BUILD)/fuzz/%)
	@for name in $(FUZZERS:tests/fuzz/%_fuzz=%); do mkdir -p $(BUILD)/fuzz/$$name; \
		G_SLICE=always-malloc $(BUILD)/fuzz/tests/fuzz/$${name}_fuzz -verbosity=0 -timeout=10 \
		-max_total_time=$(FUZZ_SECONDS) -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/$$name- \
		$(BUILD)/fuzz/$$name tests/fuzz/seeds/$$name || exit; done

$(FUZZERS:%=$(BUILD)/%): %: %.o $(BUILD)/tests/fuzz/fuzz.o $(datasets)
	@echo "  link  $@"
	@$(CC) $(CODE_FLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LDLIBS) -o $@

include tests/cuda/rules.mk share/release/rules.mk

clean:
	rm -rf build

-include $(patsubst %.c,$(BUILD)/%.d,$(filter %.c,$(C_FILES))) $(KERNELS:.o=.d)
