# A project that builds libgpusort from the source in GPUSORT, with the lines that docs/install.md gives.
cmake_minimum_required(VERSION 3.24)
project(parent LANGUAGES C CXX)

if(WAY STREQUAL FetchContent)
  include(FetchContent)
  FetchContent_Declare(gpusort SOURCE_DIR ${GPUSORT})
  FetchContent_MakeAvailable(gpusort)
else()
  add_subdirectory(${GPUSORT} gpusort EXCLUDE_FROM_ALL)
endif()

add_executable(sort_pairs ${GPUSORT}/examples/sort_pairs.c)
target_link_libraries(sort_pairs PRIVATE gpusort::gpusort)
add_executable(sort_rows ${GPUSORT}/examples/sort_rows.cpp)
target_link_libraries(sort_rows PRIVATE gpusort::gpusort_static)
