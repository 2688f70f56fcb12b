#!/usr/bin/env bash
# make package: builds for every supported GPU, in a folder of its own, and writes the archive into the build folder.
source "$(dirname "$0")/common.sh"
scripts/build.sh "$BUILD/all-gpus" package -DSORTBENCH_ALL_ARCHITECTURES=ON "-DCPACK_PACKAGE_DIRECTORY=$(realpath -m -- "$BUILD")"
