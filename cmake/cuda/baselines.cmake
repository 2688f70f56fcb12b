# Compiles CUB, Thrust and the host's sort. Linking the target `baselines` adds them to a program.
set(folder ${root}/algorithms/baselines)
if(SORTBENCH_CCCL)
  include(${root}/cmake/cccl.cmake)
  find_cccl_headers(${SORTBENCH_CCCL} cccl_headers)
endif()

add_library(baselines INTERFACE)
target_compile_definitions(baselines INTERFACE HAVE_CUB)
function(add_baseline name)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE ${cccl_headers}) # not SYSTEM: nvcc's own folders come before those
  target_compile_definitions(${name} PRIVATE NVTX_DISABLE) # its ranges cost the host time in every call
  target_sources(baselines INTERFACE $<TARGET_OBJECTS:${name}>)
endfunction()

foreach(bits 32 64 16 8)
  set(sources segmented.cu radix.cu)
  if(bits EQUAL 8)
    set(sources radix.cu)
  endif()
  add_baseline(cub_${bits} ${sources})
  target_compile_definitions(cub_${bits} PRIVATE KEY_BITS=${bits})
endforeach()
add_baseline(cub_others thrust.cu merge.cu indices.cu calls.c full_sort.c plain.c)

include(CheckSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -Xcompiler=-fopenmp)
set(CMAKE_REQUIRED_LIBRARIES gomp CUDA::cudart)
check_source_compiles(CUDA "#include <parallel/settings.h>\n#include <omp.h>\nint main() { return omp_get_max_threads(); }"
                      SORTBENCH_HAS_PARALLEL_MODE)
if(SORTBENCH_HAS_PARALLEL_MODE)
  add_baseline(host_sort host.cu)
  target_compile_options(host_sort PRIVATE -Xcompiler=-fopenmp)
  target_compile_definitions(baselines INTERFACE HAVE_HOST_SORT)
  target_link_libraries(baselines INTERFACE gomp)
endif()
