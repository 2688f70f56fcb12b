#!/usr/bin/env bash
# A compiler launcher that copies the object of the same name from the build in REUSED_BUILD, so that other ways to build
# can be tried without compiling every kernel again. The gather is small, and is really compiled.
set -euo pipefail
previous=
for word; do
    [ "$previous" != -o ] || output=$(realpath -m -- "$word")
    previous=$word
done
# The folders below a target's differ from one project to the next.
if [[ ${output:-} =~ /((cuda|cpu)/CMakeFiles/[^/]*\.dir)/.*\.cu\.o$ && $output != */gather.cu.o ]]; then
    exec cp "$(find "$REUSED_BUILD/${BASH_REMATCH[1]}" -name "${output##*/}")" "$output"
fi
exec "$@"
