# Chooses the CUDA architectures: those of the GPUs that this build folder has met, the present ones first, or else 90.
# Since they are remembered, a node without a GPU installs what a node with one has built.
set(oldest_architecture 75)

# What SORTBENCH_ALL_ARCHITECTURES builds. The first gives the table of shapes, and the only PTX: the kernels use nothing
# newer, so the driver can compile that for any later GPU.
set(all_architectures 90 75-real 80-real 86-real 89-real 100-real 120-real)

# A parent project's list may hold GPUs that the kernels cannot be built for, as does CUDA 12's default of 52.
function(drop_old_architectures list)
  set(kept "")
  foreach(architecture IN LISTS ${list})
    if(architecture MATCHES "^[0-9]+" AND CMAKE_MATCH_0 LESS oldest_architecture)
      message(WARNING "Leaving out sm_${CMAKE_MATCH_0}: the kernels need sm_${oldest_architecture} or later.")
      set(dropped TRUE)
    else()
      list(APPEND kept ${architecture})
    endif()
  endforeach()
  if(dropped)
    set(${list} "${kept}" PARENT_SCOPE)
  endif()
endfunction()

function(choose_architectures nvcc result)
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)
  if(SORTBENCH_ALL_ARCHITECTURES)
    list(JOIN known | any_known)
    list(FILTER all_architectures INCLUDE REGEX "^(${any_known})(-real)?$")
    set(${result} ${all_architectures} PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE present ERROR_QUIET
                  TIMEOUT 30)
  string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" present "${present}")
  string(REGEX REPLACE "[.\n]" "" present "${present}")
  list(REMOVE_DUPLICATES present)

  set(chosen "")
  foreach(gpu IN LISTS present)
    if(gpu LESS oldest_architecture)
      message(WARNING "Leaving out the sm_${gpu} GPU: the kernels need sm_${oldest_architecture} or later.")
    elseif(gpu IN_LIST known)
      list(APPEND chosen ${gpu})
    else()
      # Every architecture is built with its PTX, which the driver compiles for any later GPU.
      foreach(architecture IN LISTS known)
        if(architecture LESS gpu AND architecture MATCHES "0$")
          set(earlier ${architecture})
        endif()
      endforeach()
      message(WARNING "This nvcc does not know sm_${gpu}, so that GPU runs the code for sm_${earlier}. "
                      "For times that you publish, use a newer CUDA Toolkit.")
      list(APPEND chosen ${earlier})
    endif()
  endforeach()

  list(APPEND chosen ${SORTBENCH_MET_ARCHITECTURES})
  list(REMOVE_DUPLICATES chosen)
  set(SORTBENCH_MET_ARCHITECTURES "${chosen}" CACHE INTERNAL "")
  if(NOT chosen)
    set(chosen 90)
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
