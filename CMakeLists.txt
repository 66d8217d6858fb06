cmake_minimum_required(VERSION 3.22)
project(gpu-filters VERSION 1.2.0 LANGUAGES C)

option(GF_CUDA "Build the CUDA back end if nvcc is found" ON)
option(GF_PLUGIN "Build everything that needs GIMP; off leaves the engine and its tests" ON)
option(GF_WERROR "Treat warnings as errors" OFF)
set(GF_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes> $<$<BOOL:${GF_WERROR}>:-Werror>)
# A filter's struct lives in the bytes of a GfSettings, and GCC would miss writes to it in a copy.
add_compile_options(-fno-strict-aliasing)
# GCC 12 crashes as it vectorizes a reduction by these for arm64.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_C_COMPILER_VERSION MATCHES "^12[.]")
  add_compile_options(-fno-builtin-fmax -fno-builtin-fmin)
endif()
if(GF_SANITIZE)
  add_compile_options(-fsanitize=${GF_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${GF_SANITIZE})
endif()
add_compile_definitions(GETTEXT_PACKAGE="gpu-filters" GF_VERSION="${PROJECT_VERSION}"
                        G_LOG_DOMAIN="gpu-filters")
include_directories(${PROJECT_SOURCE_DIR})

include(CTest)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68 gmodule-no-export-2.0)

# What gets installed is first laid out here, where the tests run it.
set(GF_STAGE ${PROJECT_BINARY_DIR}/stage)

# What differs between systems is in files named NAME-posix.c and NAME-windows.c.
if(WIN32)
  set(GF_SYSTEM windows)
else()
  set(GF_SYSTEM posix)
endif()

add_subdirectory(engine)
add_subdirectory(cpu)
add_subdirectory(gpu)
if(GF_PLUGIN)
  include(cmake/Gimp.cmake)
  add_subdirectory(files)
  add_subdirectory(ui)
  add_subdirectory(plugin)
  add_subdirectory(batch)
  add_subdirectory(po)
  if(WIN32)
    include(cmake/windows/Programs.cmake)
    include(cmake/windows/Packaging.cmake)
  else()
    include(cmake/Packaging.cmake)
  endif()
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
