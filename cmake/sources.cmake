# The sources that both back ends build.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB sort_sources CONFIGURE_DEPENDS ${root}/algorithms/*.cu ${root}/algorithms/hybrid/*.cu
     ${root}/algorithms/segmented/*.cu)
# These serve every variant, and are compiled once.
file(GLOB single_sources CONFIGURE_DEPENDS ${root}/algorithms/counting/*.cu ${root}/algorithms/gather/*.cu
     ${root}/algorithms/segmented/*.c)
file(GLOB library_sources CONFIGURE_DEPENDS ${root}/algorithms/*.c)
file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS ${root}/harness/*.c ${root}/harness/*.cu ${root}/prng/*.c ${root}/prng/*.cu)
list(REMOVE_ITEM harness_sources ${root}/harness/main.c)
list(APPEND harness_sources ${root}/device/trace.c ${root}/algorithms/baselines/baselines.c
     ${root}/algorithms/baselines/per_segment.c)

macro(add_variant suffix key_bits value_bits stable sources)
  add_library(${prefix}_${suffix} OBJECT ${sources})
  target_compile_definitions(${prefix}_${suffix} PRIVATE KEY_BITS=${key_bits} VALUE_BITS=${value_bits}
                                                         NEEDS_STABLE=${stable} VARIANT_SUFFIX=${suffix} ${definitions})
  list(APPEND all $<TARGET_OBJECTS:${prefix}_${suffix}>)
  list(APPEND targets ${prefix}_${suffix})
endmacro()

# Compiles every sort once per variant of algorithms/variants.h, with any further definitions, and lists the objects
# and their targets. A CUDA build takes the table of shapes that was tuned for its first architecture, if there is one.
function(add_sort_objects prefix objects)
  set(definitions ${ARGN})
  if(prefix STREQUAL cuda)
    string(REGEX MATCH "[0-9]+" architecture "${CMAKE_CUDA_ARCHITECTURES}")
    set(SORTBENCH_ARCHITECTURE ${architecture} CACHE INTERNAL "For scripts/tune.sh")
    file(GLOB table CONFIGURE_DEPENDS RELATIVE ${root} ${root}/algorithms/shapes/sm_${architecture}.h)
    # The GPUs with 100 KiB of shared memory on an SM, by the toolkit's cuda_occupancy.h.
    if(NOT table AND architecture MATCHES "^(8[689]|12[01])$")
      set(table algorithms/shapes/compact.h)
    endif()
    set(SORTBENCH_SHAPE_TABLE "${table}" CACHE INTERNAL "For scripts/tune.sh")
    list(TRANSFORM table REPLACE ".+" "SHAPE_TABLE=\"\\0\"")
    list(APPEND definitions ${table})
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/algorithms/variants.h)
  file(READ ${root}/algorithms/variants.h header)
  string(REGEX MATCHALL "apply\\(sort,[^)]*" rows "${header}")
  foreach(row ${rows})
    string(REGEX MATCHALL "[0-9][0-9a-z_]*" columns "${row}")
    add_variant(${columns} "${sort_sources}")
  endforeach()
  foreach(threads 128 256)
    add_variant(${threads} 32 0 0 ${root}/algorithms/prefix.cu)
  endforeach()
  add_library(${prefix}_single OBJECT ${single_sources})
  target_compile_definitions(${prefix}_single PRIVATE ${definitions})
  list(APPEND all $<TARGET_OBJECTS:${prefix}_single>)
  list(APPEND targets ${prefix}_single)
  set(${objects} ${all} PARENT_SCOPE)
  set(${objects}_targets ${targets} PARENT_SCOPE)
endfunction()

# Joins the library's host code, a back end's sources and the sorts that add_sort_objects put in `list` into one
# object. Only gpusort_* is global in it, so that a static library cannot clash with a user's names either. `name`
# becomes a target, and a variable that holds the object's path.
function(join_library name list)
  add_library(${name}_host OBJECT ${library_sources} ${ARGN})
  set(parts ${${list}} $<TARGET_OBJECTS:${name}_host>)
  set(whole ${CMAKE_CURRENT_BINARY_DIR}/gpusort.o)
  add_custom_command(OUTPUT ${whole} COMMAND_EXPAND_LISTS VERBATIM
                     COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${whole} ${parts}
                     COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gpusort_* ${whole}
                     DEPENDS ${parts} COMMENT "Joining libgpusort's objects")
  add_custom_target(${name} DEPENDS ${whole})
  add_dependencies(${name} ${name}_host ${${list}_targets})
  set(${name} ${whole} PARENT_SCOPE)
endfunction()

# Gives a target the commit and the flags that run.json records. The commit is looked up at every build.
function(add_build_info target flags)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/build_info.c)
  add_custom_target(${target}_info BYPRODUCTS ${source} VERBATIM COMMENT "Looking up the commit"
                    COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DFLAGS=${flags} -DOUTPUT=${source}
                            -P ${root}/cmake/build_info.cmake)
  target_sources(${target} PRIVATE ${source})
  add_dependencies(${target} ${target}_info)
endfunction()
