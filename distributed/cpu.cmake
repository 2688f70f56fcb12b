# sortbench-cpu-mpi, on the emulator.
include(${CMAKE_CURRENT_LIST_DIR}/build.cmake)
set_source_files_properties(${distributed}/kernels/runs.cu PROPERTIES LANGUAGE C)
add_run_kernels(cpu_runs run_kernels)
if(MPI_C_FOUND)
  add_rank_objects(cpu_ranks)
  add_rank_programs(sortbench-cpu-mpi "${run_kernels};${sorts}" cpu_ranks cpu_common)
  target_link_options(sortbench-cpu-mpi PRIVATE -Wl,--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
endif()
