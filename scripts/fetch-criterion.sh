#!/usr/bin/env bash
# Prints the prefix under which Criterion lies, unpacking the distribution's packages there if it is not installed.
source "$(dirname "$0")/common.sh"
if echo '#include <criterion/criterion.h>' | "${CC:-cc}" -E - >/dev/null 2>&1; then
    echo /usr
    exit
fi
mkdir -p "$BUILD/criterion"
folder=$(cd "$BUILD/criterion" && pwd)

fetch() {
    local apt=(apt-get -qq -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o Debug::NoLocking=1
        -o "APT::Sandbox::User=$(id -un)") package
    mkdir -p "$folder/apt/lists/partial" "$folder/apt/archives/partial"
    "${apt[@]}" update && "${apt[@]}" install --download-only --no-install-recommends -y libcriterion-dev || return
    for package in "$folder"/apt/archives/*.deb; do dpkg -x "$package" "$folder" || return; done
    rm -r "$folder/apt"
    touch "$folder/complete"
}

if [ ! -e "$folder/complete" ]; then
    say "Fetching Criterion into $BUILD/criterion"
    fetch >&2 || fail "could not fetch Criterion; install it with: sudo apt-get install libcriterion-dev"
fi
echo "$folder/usr"
