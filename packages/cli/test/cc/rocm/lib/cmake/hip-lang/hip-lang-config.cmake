# CMake enables HIP only if it finds this package.
add_library(hip-lang::device INTERFACE IMPORTED)
set_target_properties(hip-lang::device PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/../../../include"
  INTERFACE_LINK_OPTIONS "--hip-link;-no-hip-rt")
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
