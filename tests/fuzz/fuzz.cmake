# One libFuzzer program for each file here. No sort runs in them, so the sorts are built plain.
set(checks -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(cpu_common PUBLIC ${checks} -fsanitize=fuzzer-no-link)
target_link_options(cpu_common PUBLIC ${checks} -fsanitize=fuzzer)

file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_custom_target(fuzzers)
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} ${source} ${sorts})
  target_link_libraries(fuzz-${name} PRIVATE cpu_common)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
