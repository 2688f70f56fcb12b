# libgpusort, shared and static, with its CMake package and pkg-config file.
add_sort_objects(cuda objects)
join_library(gpusort_object objects ${root}/device/cuda/queue.c)

set(header_folders $<BUILD_INTERFACE:${header_folder}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
add_library(gpusort SHARED ${gpusort_object})
add_library(gpusort_static STATIC ${gpusort_object})
foreach(library gpusort gpusort_static)
  add_library(gpusort::${library} ALIAS ${library})
  add_dependencies(${library} gpusort_object)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gpusort LINKER_LANGUAGE C)
  target_link_libraries(${library} PUBLIC CUDA::cudart PRIVATE m)
  target_include_directories(${library} INTERFACE ${header_folders})
endforeach()
set_target_properties(gpusort PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} ${find_cudart})
target_link_options(gpusort PRIVATE -Wl,--no-undefined)

# A plug-in needs the headers and the shared CUDA runtime, but not the library.
add_library(gpusort_plugin INTERFACE)
add_library(gpusort::plugin ALIAS gpusort_plugin)
set_target_properties(gpusort_plugin PROPERTIES EXPORT_NAME plugin)
target_link_libraries(gpusort_plugin INTERFACE CUDA::cudart)
target_include_directories(gpusort_plugin INTERFACE ${header_folders})

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gpusort)
write_basic_package_version_file(gpusort-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(gpusort-config.cmake.in gpusort-config.cmake @ONLY)
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
get_filename_component(cudart_name ${CUDA_cudart_LIBRARY} NAME)
configure_file(gpusort.pc.in gpusort.pc @ONLY)

install(TARGETS gpusort gpusort_static gpusort_plugin EXPORT gpusort-targets)
install(EXPORT gpusort-targets NAMESPACE gpusort:: DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpusort-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/gpusort-config-version.cmake
              ${root}/cmake/pip_toolkit.cmake
        DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpusort.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
