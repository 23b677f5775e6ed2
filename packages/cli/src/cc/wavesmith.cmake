# Makes Wavesmith the back end for a project's device code, with or without -fgpu-rdc:
#
#   cmake -B build -DCMAKE_PROJECT_INCLUDE="$(wavesmith cc --cmake)"
#
# WAVESMITH_CC_FLAGS is a list of flags for `wavesmith cc`, such as --no-fallback.
include_guard(GLOBAL)

function(_wavesmith_launch_target target)
  set(launcher "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/wavesmith.js" cc --covers-link ${WAVESMITH_CC_FLAGS})

  # hipcc, and the target hip::device, compile device code as C++. Any other launcher runs inside this one.
  foreach(property HIP_COMPILER_LAUNCHER CXX_COMPILER_LAUNCHER)
    get_property(inner TARGET ${target} PROPERTY ${property})
    string(REGEX REPLACE "^.*wavesmith(\\.js)?;cc(;|$)" "" inner "${inner}")
    set_property(TARGET ${target} PROPERTY ${property} ${launcher} ${inner})
  endforeach()

  # Most versions of CMake have no HIP_LINKER_LAUNCHER. This older property is a line for the shell.
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    get_property(outer TARGET ${target} PROPERTY RULE_LAUNCH_LINK)
    if(NOT outer)
      get_property(outer GLOBAL PROPERTY RULE_LAUNCH_LINK)
    endif()
    list(JOIN launcher "\" \"" line)
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "${outer} \"${line}\"")
  endif()
endfunction()

function(_wavesmith_launch_folder folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _wavesmith_launch_target(${target})
  endforeach()
  get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(each IN LISTS folders)
    _wavesmith_launch_folder("${each}")
  endforeach()
endfunction()

# This comes last, so that a project which chooses launchers of its own does not replace Wavesmith's.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _wavesmith_launch_folder "${CMAKE_SOURCE_DIR}")
