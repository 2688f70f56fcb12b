# The sort across MPI ranks. Each back end's folder includes this, and calls what it needs if MPI_C_FOUND.
option(SORTBENCH_MPI "Build the sort across MPI ranks, if an MPI is found" ${PROJECT_IS_TOP_LEVEL})
set(MPI_C_FOUND FALSE)
if(SORTBENCH_MPI)
  find_package(MPI 3.0 COMPONENTS C QUIET)
endif()

set(distributed ${root}/distributed)
file(GLOB rank_sources CONFIGURE_DEPENDS ${distributed}/*.c)
file(GLOB rank_program_sources CONFIGURE_DEPENDS ${distributed}/program/*.c)
file(GLOB rank_test_sources CONFIGURE_DEPENDS ${root}/tests/distributed/ranks/*.c)

# Compiles the kernels for both widths of key, and lists the objects. They need no MPI.
function(add_run_kernels prefix objects)
  set(definitions "")
  set(all "")
  foreach(bits 32 64)
    add_variant(${bits} ${bits} 0 1 ${distributed}/kernels/runs.cu)
    set_target_properties(${prefix}_${bits} PROPERTIES EXCLUDE_FROM_ALL ON)
  endforeach()
  set(${objects} ${all} PARENT_SCOPE)
endfunction()

# The library's host code, as an object library.
function(add_rank_objects name)
  add_library(${name} OBJECT ${rank_sources})
  target_include_directories(${name} PUBLIC ${header_folder})
  target_link_libraries(${name} PUBLIC MPI::MPI_C)
endfunction()

# The program `name`, and its tests as `name`-tests. The other arguments are what both link.
function(add_rank_programs name objects)
  add_executable(${name} ${rank_program_sources} ${objects})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # an MPI often lies in a folder of its own
  install(TARGETS ${name} OPTIONAL)
  if(SORTBENCH_TESTS)
    add_executable(${name}-tests ${rank_test_sources} ${root}/tests/oracle.c ${objects})
    target_link_libraries(${name}-tests PRIVATE ${ARGN})
  endif()
endfunction()
