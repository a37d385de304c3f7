# The CUDA back end's checks. The shim is the module's own source, compiled for the CPU.

SHIM := $(BUILD)/tests/cuda/shim.so
PARITY := $(BUILD)/tests/cuda/parity_test
CHECKER := $(BUILD)/tests/cuda/checker

# ThreadSanitizer cannot follow the shim's fibers.
SHIM_TESTS := $(if $(findstring thread,$(SANITIZE)),,$(SHIM) $(PARITY))

.PHONY: gpu-check gpu-bundle

$(SHIM): $(CUDA_SOURCES) $(wildcard tests/cuda/shim/*) Makefile
	@echo "  c++   $@"
	@mkdir -p $(@D)
	@$(CXX) $(CUDA_FLAGS) $(GLIB_HEADERS) -Itests/cuda/shim $(CODE_FLAGS) -fPIC -fvisibility=hidden \
		$(if $(SANITIZE),-O1 -g1) -fno-strict-aliasing -fcf-protection=none -Wall -Wextra \
		-Wno-unknown-pragmas $(if $(WERROR),-Werror) -x c++ $< $(filter %.cpp,$^) -o $@

# From an archive, these take only the code, and so only the libraries, that they use.
$(BUILD)/tests/cuda/engine.a: $(engine)
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

# Debian's shared libarchive needs glibc 2.36, for a part unused here, and many GPU hosts have 2.35.
BUNDLED := $(PARITY).bundled $(CHECKER).bundled
$(BUNDLED): LDLIBS = -Wl,--as-needed -lm $(subst -larchive,-l:libarchive.a, \
	$(shell pkg-config --static --libs libarchive) $(shell pkg-config --libs $(LIBRARIES)))

$(PARITY) $(PARITY).bundled: $(PARITY).o $(call helpers,engine)
$(CHECKER) $(CHECKER).bundled: $(CHECKER).o
$(PARITY) $(CHECKER) $(BUNDLED): $(BUILD)/tests/cuda/study.o $(BUILD)/tests/cuda/engine.a
	@echo "  link  $@"
	@$(CC) $(CODE_FLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS) -lcmocka -o $@

SHIM_ENV = $(TEST_ENV) DYMEM_CUDA_MODULE=$(abspath $(SHIM)) $(if $(SANITIZE),DYMEM_CUDA_APART=1)

test-cuda: $(SHIM_TESTS) $(BUILD)/dymem
	@$(if $(SHIM_TESTS),$(SHIM_ENV) $(PARITY) && $(SHIM_ENV) bats --print-output-on-failure tests/cuda)

# REHEARSE=1 runs the same check on the shim, at sizes that a CPU can bear.
gpu-check:
	@share/packages.sh build test
	@$(MAKE) $(CUDA_MODULE) $(PARITY) $(CHECKER) $(if $(REHEARSE),$(SHIM))
	@tests/python $(BUILD) $(if $(REHEARSE),bench,cuda) tests/cuda/check.py $(BUILD) \
		$(if $(REHEARSE),--rehearse)

gpu-bundle:
	@share/packages.sh build test bundle
	@$(MAKE) $(BUILD)/dymem-cuda.so $(BUNDLED) $(SHIM)
	@tests/cuda/bundle.sh $(BUILD) $(CUDA_SOURCES) -- $(NVCC_FLAGS)
