# The sources that both back ends build.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB sort_sources CONFIGURE_DEPENDS ${root}/algorithms/*.cu)
file(GLOB library_sources CONFIGURE_DEPENDS ${root}/algorithms/*.c)
file(GLOB harness_sources CONFIGURE_DEPENDS ${root}/harness/*.c ${root}/harness/*.cu ${root}/prng/*.c ${root}/prng/*.cu)
list(REMOVE_ITEM harness_sources ${root}/harness/main.c)
list(APPEND harness_sources ${root}/device/trace.c ${root}/algorithms/cub/baselines.c)

# Compiles every sort once per variant of algorithms/variants.h, with any further definitions, and lists the objects
# and their targets.
function(add_sort_objects prefix objects)
  set(payloads keys ties v32 v64)
  set(value_bits 0 0 32 64)
  set(shows_ties 0 1 1 1)
  foreach(key_bits 32 64)
    foreach(payload bits ties IN ZIP_LISTS payloads value_bits shows_ties)
      set(target ${prefix}_${key_bits}_${payload})
      add_library(${target} OBJECT ${sort_sources})
      target_compile_definitions(${target} PRIVATE KEY_BITS=${key_bits} VALUE_BITS=${bits} SHOWS_TIES=${ties}
                                                   VARIANT_SUFFIX=${key_bits}_${payload} ${ARGN})
      list(APPEND all $<TARGET_OBJECTS:${target}>)
      list(APPEND targets ${target})
    endforeach()
  endforeach()
  set(${objects} ${all} PARENT_SCOPE)
  set(${objects}_targets ${targets} PARENT_SCOPE)
endfunction()

# Gives a target the commit and the flags that run.json records. The commit is looked up at every build.
function(add_build_info target flags)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/build_info.c)
  add_custom_target(${target}_info BYPRODUCTS ${source} VERBATIM
                    COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DFLAGS=${flags} -DOUTPUT=${source}
                            -P ${root}/cmake/build_info.cmake)
  target_sources(${target} PRIVATE ${source})
  add_dependencies(${target} ${target}_info)
endfunction()
