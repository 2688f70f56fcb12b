#!/usr/bin/env bash
# Succeeds if there is an MPI. As root, as in a container, it installs the distribution's Open MPI where there is none.
source "$(dirname "$0")/common.sh"
packages=(libopenmpi-dev openmpi-bin)
install() { apt-get -qq update && apt-get -qq install -y --no-install-recommends "${packages[@]}"; }

if ! have_mpi && ((EUID == 0)) && command -v apt-get >/dev/null; then
    say "Installing Open MPI"
    DEBIAN_FRONTEND=noninteractive install >/dev/null || true
fi
have_mpi && exit
say "No MPI, so the sort across ranks is not built or tested; get one with: sudo apt-get install ${packages[*]}"
exit 1
