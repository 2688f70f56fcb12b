# Enables CUDA where nvcc is found, for the GPUs in this machine or else for sm_90.
include(CheckLanguage)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE) # look again, in case the toolkit has come since
  check_language(CUDA)
endif()
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No nvcc: building only the emulator. For a GPU, put the CUDA Toolkit's bin folder on PATH.")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE present ERROR_QUIET)
  string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" present "${present}")
  string(REGEX REPLACE "[.\n]" "" present "${present}")
  list(REMOVE_DUPLICATES present)
  if(NOT present)
    set(present 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${present}) # machine code and PTX for each
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
