# A thin front for CMake and scripts/. README.md describes the targets.
SIZE ?= 28
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
PLUGIN ?=
NAME =
OUT =
export BUILD JOBS CMAKE_FLAGS PLUGIN OUT

.PHONY: all bench paper experiment tune test fuzz plots gpu-run lint format install package clean
all:
	@scripts/build.sh $(BUILD)
bench:
	@scripts/bench.sh $(SIZE)
paper:
	@scripts/paper.sh $(SIZE)
experiment:
	@scripts/experiment.sh "$(NAME)" $(SIZE)
tune:
	@scripts/tune.sh $(SIZE)
test:
	@scripts/test.sh
fuzz:
	@scripts/fuzz.sh
plots:
	@scripts/plots.sh
gpu-run:
	@scripts/gpu-run.sh $(SIZE)
lint:
	@scripts/lint.sh
format:
	@scripts/lint.sh --fix
install: all
	cmake --install $(BUILD) --prefix $(PREFIX)
package:
	@scripts/build.sh $(BUILD) package
clean:
	cmake --build $(BUILD) --target clean
