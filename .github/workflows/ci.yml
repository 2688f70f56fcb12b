# Runs .ci/run. These machines have no GPU, so the kernels run on the emulator, and the CUDA program is only built.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    container: debian:12 # for clang 14, whose format the sources follow
    timeout-minutes: 45
    steps:
      - name: Install the tools
        run: |
          apt-get update
          apt-get install -y --no-install-recommends build-essential ca-certificates clang-format clang-tidy cmake git \
            libcriterion-dev ninja-build pkgconf python3-dev python3-venv
      - name: Install the CUDA Toolkit
        run: |
          python3 -m venv /opt/cuda
          /opt/cuda/bin/pip install 'cuda-toolkit[nvcc,cudart,cccl,cupti,crt,nvvm]==13.0.*' nvidia-nccl-cu13
          /opt/cuda/bin/python -c 'import nvidia.cu13 as cuda; print(cuda.__path__[0] + "/bin")' >>"$GITHUB_PATH"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run
