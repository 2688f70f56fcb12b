# A thin front for CMake and scripts/. docs/install.md describes the targets.
BUILD ?= build
PREFIX ?= /usr/local

# The variables that each target takes. The scripts read them from the environment, where make puts them.
building := BUILD JOBS CCCL CMAKE_FLAGS VERBOSE CC CFLAGS LDFLAGS CUDACXX CUDAFLAGS CUDAHOSTCXX CUDAARCHS
running := $(building) SIZE OUT CUDA_RUNNER
takes.all := $(building)
takes.bench := $(running) PLUGIN
takes.paper := $(running) PLUGIN
takes.figure := $(building) OUT CUDA_RUNNER PLUGIN INPUT RIVALS RENAME WIDTH
takes.experiment := $(running) PLUGIN NAME
takes.scaling := $(running) PLUGIN RANKS MPIRUN
takes.tune := $(running) FORM SORTS VARIANTS
takes.gpu-run := $(running) GPU_RUN_SECONDS
takes.workloads := BUILD SIZE
takes.plots := BUILD
takes.test := $(building) CUDA_RUNNER
takes.fuzz := BUILD JOBS CMAKE_FLAGS FUZZ_SECONDS
takes.lint := BUILD JOBS CC CUDACXX
takes.format := BUILD
takes.install := $(building) PREFIX DESTDIR
takes.package := $(building)
takes.clean := BUILD

# Any other would be dropped in silence. Those of a make that calls this one are its own business.
goals := $(or $(MAKECMDGOALS),all)
taken := $(sort $(foreach goal,$(goals),$(takes.$(goal))))
given := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
unused := $(if $(filter 0,$(MAKELEVEL)),$(filter-out $(taken),$(given)))
$(if $(and $(taken),$(unused)),$(error make $(goals) does not take $(unused); it takes $(taken)))

scripted := bench paper figure experiment scaling tune gpu-run workloads plots test fuzz lint package
.PHONY: all install clean format $(scripted)
all:
	@scripts/build.sh "$(BUILD)"
install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"
clean:
	cmake --build "$(BUILD)" --target clean
format:
	@scripts/lint.sh --fix
$(scripted):
	@scripts/$@.sh
