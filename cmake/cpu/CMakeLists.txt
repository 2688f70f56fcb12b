# The emulator back end: the same kernels compiled as C, sortbench-cpu and the tests.
set(kernel_sources ${sort_sources} ${harness_sources})
list(FILTER kernel_sources INCLUDE REGEX "\\.cu$")
set_source_files_properties(${kernel_sources} PROPERTIES LANGUAGE C)
add_compile_options(-ffp-contract=off)
if(SORTBENCH_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB emulator_sources CONFIGURE_DEPENDS ${root}/device/cpu/*.c)
add_library(cpu_common OBJECT ${library_sources} ${harness_sources} ${emulator_sources})
target_link_libraries(cpu_common PUBLIC Threads::Threads m)
add_build_info(cpu_common "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} ${CMAKE_BUILD_TYPE}")

add_sort_objects(cpu sorts)
add_executable(sortbench-cpu ${root}/harness/main.c ${sorts})
target_link_libraries(sortbench-cpu PRIVATE cpu_common)
install(TARGETS sortbench-cpu OPTIONAL)

if(SORTBENCH_TESTS)
  include(${root}/tests/tests.cmake)
endif()
