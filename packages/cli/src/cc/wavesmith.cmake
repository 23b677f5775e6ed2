# Makes Wavesmith the back end for a project's device code, with or without -fgpu-rdc:
#
#   cmake -B build -DCMAKE_PROJECT_INCLUDE="$(wavesmith cc --cmake)"
#
# WAVESMITH_CC_FLAGS is a list of flags for `wavesmith cc`, such as --no-fallback.
include_guard(GLOBAL)

set(_wavesmith_cc "${CMAKE_CURRENT_LIST_DIR}/wavesmith.js" cc --covers-link ${WAVESMITH_CC_FLAGS})

# hipcc, and the target hip::device, compile device code as C++. A launcher that is there already runs inside this one.
foreach(_wavesmith_language HIP CXX)
  set(_wavesmith_variable CMAKE_${_wavesmith_language}_COMPILER_LAUNCHER)
  if(NOT "${${_wavesmith_variable}}" MATCHES "wavesmith(\\.js)?;cc")
    set(${_wavesmith_variable} ${_wavesmith_cc} ${${_wavesmith_variable}})
  else()
    string(REGEX REPLACE "^(.*wavesmith(\\.js)?;cc)" "${_wavesmith_cc}" ${_wavesmith_variable} "${${_wavesmith_variable}}")
  endif()
endforeach()

# Most versions of CMake have no launcher for HIP's links alone. This one is a line for the shell.
list(JOIN _wavesmith_cc "\" \"" _wavesmith_line)
get_property(_wavesmith_earlier GLOBAL PROPERTY RULE_LAUNCH_LINK)
set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK "${_wavesmith_earlier} \"${_wavesmith_line}\"")
