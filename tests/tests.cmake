# The Criterion tests. They link the sorts built with small tiles, so that a few thousand keys reach every path.
list(APPEND CMAKE_PREFIX_PATH ${CRITERION_PREFIX})
find_path(CRITERION_INCLUDE criterion/criterion.h REQUIRED)
find_library(CRITERION_LIBRARY criterion REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS ${root}/tests/*.c)
list(FILTER test_sources EXCLUDE REGEX "/tests/(cuda|distributed/ranks|fuzz|plugins)/[^/]*$")
add_sort_objects(small small_sorts SMALL_TILES)
add_executable(sortbench-tests ${test_sources} ${small_sorts} ${run_kernels})
target_include_directories(sortbench-tests SYSTEM PRIVATE ${CRITERION_INCLUDE})
target_link_libraries(sortbench-tests PRIVATE cpu_common ${CRITERION_LIBRARY})
# The older kind of run path also finds the libraries that a fetched Criterion needs.
target_link_options(sortbench-tests PRIVATE -Wl,--disable-new-dtags)
