cmake_minimum_required(VERSION 3.21)
project(squares LANGUAGES HIP)

if(RDC)
  add_compile_definitions(RDC)
  add_compile_options(-fgpu-rdc)
  add_link_options(-fgpu-rdc)
endif()

add_executable(app main.hip library.hip)
