# Writes OUTPUT only when its text changes, so that nothing is rebuilt without need.
cmake_minimum_required(VERSION 3.24)
execute_process(COMMAND git --git-dir=${ROOT}/.git --work-tree=${ROOT} describe --always --dirty --abbrev=12
                OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
string(REGEX REPLACE "([\"\\])" "\\\\\\1" FLAGS "${FLAGS}")
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT "const char build_commit[] = \"@COMMIT@\", build_flags[] = \"@FLAGS@\";\n")
