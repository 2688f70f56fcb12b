cmake_minimum_required(VERSION 3.24)
project(gpusort_example LANGUAGES C CXX)

find_package(gpusort REQUIRED OPTIONAL_COMPONENTS mpi)

add_executable(sort_pairs sort_pairs.c)
target_link_libraries(sort_pairs PRIVATE gpusort::gpusort)

add_executable(sort_pairs_static sort_pairs.c)
target_link_libraries(sort_pairs_static PRIVATE gpusort::gpusort_static)

if(TARGET gpusort::mpi)
  add_executable(sort_ranks sort_ranks.c)
  target_link_libraries(sort_ranks PRIVATE gpusort::mpi)
endif()

add_executable(sort_rows sort_rows.cpp)
target_link_libraries(sort_rows PRIVATE gpusort::gpusort)
