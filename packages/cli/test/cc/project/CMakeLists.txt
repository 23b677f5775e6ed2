cmake_minimum_required(VERSION 3.21)
project(squares LANGUAGES HIP)

if(RDC)
  add_compile_definitions(RDC)
  add_compile_options(-fgpu-rdc)
  add_link_options(-fgpu-rdc)
endif()

# A project may have a launcher of its own.
if(OWN_LAUNCHER)
  set(CMAKE_HIP_COMPILER_LAUNCHER env)
endif()

add_executable(app main.hip library.hip)
