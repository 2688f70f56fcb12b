# The extension module of the Python package, with libgpusort linked into it. pip builds this through scikit-build-core,
# and scripts/python-package.sh without pip.
cmake_minimum_required(VERSION 3.24)
project(gpusort_python LANGUAGES C)

set(GPUSORT_LIBRARY "" CACHE FILEPATH "A static libgpusort of this checkout, to link instead of building one")
option(GPUSORT_EMULATOR "For tests: GPUSORT_LIBRARY is the emulator's" OFF)

get_filename_component(root .. ABSOLUTE)
if(NOT EXISTS ${root}/algorithms/gpusort.h)
  message(FATAL_ERROR "gpusort is built from sortbench's whole repository; in that, run: pip install ./python")
endif()

set(binding ${CMAKE_CURRENT_SOURCE_DIR}/binding)
file(GLOB sources CONFIGURE_DEPENDS ${binding}/*.c ${binding}/*.cu)
if(GPUSORT_EMULATOR)
  list(FILTER sources EXCLUDE REGEX "_cuda\\.c$")
  file(GLOB device_sources CONFIGURE_DEPENDS ${root}/device/cpu/*.c ${root}/device/trace.c)
  set_source_files_properties(${binding}/copies.cu PROPERTIES LANGUAGE C)
else()
  list(FILTER sources EXCLUDE REGEX "_emulator\\.c$")
  set(device_sources ${root}/device/cuda/host.c ${root}/device/cuda/queue.c)
  include(${root}/cmake/find_cuda.cmake)
  if(NOT GPUSORT_LIBRARY)
    add_subdirectory(${root} library EXCLUDE_FROM_ALL)
    set(GPUSORT_LIBRARY gpusort::gpusort_static)
  endif()
endif()

find_package(Threads REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
Python_add_library(_native MODULE ${sources} ${device_sources})
set_target_properties(_native PROPERTIES SUFFIX .abi3.so C_STANDARD 11 C_VISIBILITY_PRESET hidden LINKER_LANGUAGE C)
target_include_directories(_native PRIVATE ${root})
target_compile_options(_native PRIVATE "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-fno-strict-aliasing;-D_GNU_SOURCE>"
                                       "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${SORTBENCH_STRICT}>>:-Werror>")
target_link_libraries(_native PRIVATE ${GPUSORT_LIBRARY} Threads::Threads m)
# The library's names stay inside, so another libgpusort in the process cannot take their place.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

if(NOT GPUSORT_EMULATOR)
  string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
  target_compile_definitions(_native PRIVATE BUILD_ARCHITECTURES="${architectures}")
  target_compile_options(_native PRIVATE
                         "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>")
  target_link_libraries(_native PRIVATE CUDA::cudart)
  # A process gets one runtime of each major version, from whoever loads it first. So the module looks first where pip
  # puts a framework's, and only then in the toolkit.
  set(runtime_folders $ORIGIN/../nvidia/cu13/lib $ORIGIN/../nvidia/cuda_runtime/lib ${CUDAToolkit_LIBRARY_DIR})
  set_target_properties(_native PROPERTIES CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY None CUDA_VISIBILITY_PRESET hidden
                                           INSTALL_RPATH "${runtime_folders}" BUILD_WITH_INSTALL_RPATH ON)
endif()

install(TARGETS _native DESTINATION gpusort)
if(SKBUILD)
  install(FILES ${root}/LICENSE DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
else()
  install(DIRECTORY gpusort DESTINATION . PATTERN __pycache__ EXCLUDE)
endif()
