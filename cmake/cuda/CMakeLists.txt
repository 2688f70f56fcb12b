# The CUDA back end: libgpusort and sortbench.
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

# CUB comes first: it takes longest, and the checks on our own kernels below do not apply to it.
set(cub_types u32 i32 f32 u64 i64 f64)
set(cub_keys uint32_t int32_t float uint64_t int64_t double)
foreach(type key IN ZIP_LISTS cub_types cub_keys)
  add_library(cub_${type} OBJECT ${root}/algorithms/cub/radix.cu)
  target_compile_definitions(cub_${type} PRIVATE KEY_TYPE=${key} ENTRY=cub_radix_${type})
  list(APPEND cub_objects $<TARGET_OBJECTS:cub_${type}>)
endforeach()
add_library(cub_others OBJECT ${root}/algorithms/cub/merge.cu)

if(SORTBENCH_STRICT)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
  if(CMAKE_CUDA_ARCHITECTURES STREQUAL "90")
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warn-on-spills,--warn-on-local-memory-usage>")
  endif()
endif()
add_sort_objects(cuda sorts)
add_library(cuda_library OBJECT ${library_sources} ${root}/device/cuda/queue.c)
add_library(gpusort_static STATIC ${sorts} $<TARGET_OBJECTS:cuda_library>)
set_target_properties(gpusort_static PROPERTIES OUTPUT_NAME gpusort)
target_link_libraries(gpusort_static PUBLIC CUDA::cudart)

set_source_files_properties(${root}/prng/generate.cu PROPERTIES COMPILE_OPTIONS -fmad=false)
add_executable(sortbench ${root}/harness/main.c ${harness_sources} ${root}/device/cuda/host.c
                         ${root}/device/cuda/stopwatch.cu ${root}/device/cuda/trace.c
                         ${cub_objects} $<TARGET_OBJECTS:cub_others>)
target_compile_definitions(sortbench PRIVATE HAVE_CUB)
target_link_libraries(sortbench PRIVATE gpusort_static Threads::Threads m)
if(TARGET CUDA::cupti)
  target_compile_definitions(sortbench PRIVATE HAVE_CUPTI)
  target_link_libraries(sortbench PRIVATE CUDA::cupti)
endif()
string(TOUPPER ${CMAKE_BUILD_TYPE} configuration)
string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
add_build_info(sortbench "nvcc ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_FLAGS} \
${CMAKE_CUDA_FLAGS_${configuration}} -lineinfo, architectures ${architectures}")
