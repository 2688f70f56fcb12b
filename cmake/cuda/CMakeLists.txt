# The CUDA back end: libgpusort and sortbench.
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # CUDA::cudart links the shared one by its path
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_SEPARABLE_COMPILATION OFF) # whatever a parent project has chosen
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

# CMake leaves the toolkit out of run paths, since nvcc finds it unasked. The loader does not.
set(find_cudart INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR} BUILD_WITH_INSTALL_RPATH ON)

# CUB comes first: it takes longest, and the options for our own kernels below do not apply to it.
if(SORTBENCH_PROGRAMS)
  include(baselines.cmake)
  if(SORTBENCH_TESTS)
    add_library(port_test OBJECT ${root}/tests/cuda/port_test.cu)
    target_include_directories(port_test PRIVATE ${header_folder} ${cccl_headers})
  endif()
endif()

# Line info costs no speed, but makes the library ten times as large. CUDA 12.0's ptxas crashes on it at sm_90.
if(SORTBENCH_LINE_INFO AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.1)
  set(code_flags -lineinfo)
elseif(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set(code_flags -Xfatbin=-compress-all --compress-mode=size)
else()
  set(code_flags -Xfatbin=-compress-all) # drivers before 12.4 cannot read the stronger modes
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${code_flags}>")
# Without these, the launch stubs that nvcc writes, and that nothing calls, would need the C++ library.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>")
if(SORTBENCH_STRICT)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
  if(CMAKE_CUDA_ARCHITECTURES STREQUAL "90")
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warn-on-spills,--warn-on-local-memory-usage>")
  endif()
endif()
include(library.cmake)
include(${root}/distributed/cuda.cmake)
if(NOT SORTBENCH_PROGRAMS)
  return()
endif()

set_source_files_properties(${root}/prng/generate.cu PROPERTIES COMPILE_OPTIONS -fmad=false)
file(GLOB device_sources CONFIGURE_DEPENDS ${root}/device/cuda/*.c ${root}/device/cuda/*.cu)
# All of the program but its main().
add_library(cuda_common OBJECT ${harness_sources} ${device_sources})
string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
string(REPLACE "-real" "" architectures "${architectures}")
target_compile_definitions(cuda_common PRIVATE BUILD_ARCHITECTURES="${architectures}")
target_compile_options(cuda_common PRIVATE "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off>")
target_link_libraries(cuda_common PUBLIC baselines gpusort_static Threads::Threads m ${CMAKE_DL_LIBS})

add_executable(sortbench ${root}/harness/main.c)
target_link_libraries(sortbench PRIVATE cuda_common)
set_target_properties(sortbench PROPERTIES LINKER_LANGUAGE CUDA ${find_cudart})

# The program loads CUPTI only when it traces, so it starts without it.
set(cupti_roots ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI)
find_path(CUPTI_INCLUDE_DIR cupti.h HINTS ${cupti_roots} PATH_SUFFIXES include)
find_library(CUPTI_LIBRARY NAMES libcupti.so.${CUDAToolkit_VERSION_MAJOR} HINTS ${cupti_roots} PATH_SUFFIXES lib64)
if(CUPTI_INCLUDE_DIR AND CUPTI_LIBRARY)
  get_filename_component(cupti_folder ${CUPTI_LIBRARY} DIRECTORY)
  target_include_directories(cuda_common SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
  target_compile_definitions(cuda_common PRIVATE HAVE_CUPTI CUPTI_LIBRARY_DIR="${cupti_folder}")
endif()
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
string(REPLACE ";" " " code_flags "${code_flags}")
add_build_info(cuda_common "nvcc ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_FLAGS} \
${CMAKE_CUDA_FLAGS_${configuration}} ${code_flags}, architectures ${architectures}")
install(TARGETS sortbench)

if(SORTBENCH_TESTS)
  add_executable(sortbench-stream-tests ${root}/tests/cuda/stream_test.c ${root}/tests/oracle.c)
  target_link_libraries(sortbench-stream-tests PRIVATE gpusort)
  add_executable(sortbench-queue-tests ${root}/tests/cuda/queue_test.c ${root}/device/cuda/queue.c)
  target_link_libraries(sortbench-queue-tests PRIVATE CUDA::cudart)
  add_executable(sortbench-port-tests $<TARGET_OBJECTS:port_test>)
  target_link_libraries(sortbench-port-tests PRIVATE gpusort)
  set_target_properties(sortbench-port-tests PROPERTIES LINKER_LANGUAGE CUDA)
  add_library(stream-plugin MODULE ${root}/tests/cuda/stream_plugin.c)
  target_link_libraries(stream-plugin PRIVATE gpusort)
endif()
