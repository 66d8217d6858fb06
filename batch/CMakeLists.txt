# The library carries its Scheme inside it, so that it runs from anywhere.
foreach(part serve.scm convert.scm gimp${GF_GIMP_MAJOR}.scm)
  file(READ gimp/${part} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
  string(APPEND embedded "${bytes}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS gimp/${part})
endforeach()
file(CONFIGURE OUTPUT serve-scheme.inc CONTENT "${embedded}")

add_library(gf-batch STATIC
  batch.c
  card-jpeg.c
  context.c
  gimp/child-${GF_SYSTEM}.c
  gimp/convert.c
  gimp/gimp${GF_GIMP_MAJOR}.c
  gimp/scheme.c
  gimp/session.c
  held-map.c
  inputs.c
  pass.c
  plan.c
  preview-page.c
  request.c
  route.c
  steps.c)
target_include_directories(gf-batch PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(gf-batch PRIVATE GF_PROGRAM_SUFFIX="${CMAKE_EXECUTABLE_SUFFIX}")
target_link_libraries(gf-batch PUBLIC gf-files PkgConfig::GIO)

if(WIN32)
  # command/launcher-windows.c loads it.
  add_library(gf-command MODULE command/command.def)
  set_target_properties(gf-command PROPERTIES PREFIX "" SUFFIX -command.dll)
else()
  add_executable(gf-command)
endif()
target_sources(gf-command PRIVATE
  command/own-files.c
  command/check.c
  command/interrupt-${GF_SYSTEM}.c
  command/main.c
  command/option-table.c
  command/options.c
  command/terminal.c)
target_link_libraries(gf-command PRIVATE gf-batch PkgConfig::GIMP)
set_target_properties(gf-command PROPERTIES
  OUTPUT_NAME gpu-filters
  LIBRARY_OUTPUT_DIRECTORY ${GF_STAGE}/bin
  RUNTIME_OUTPUT_DIRECTORY ${GF_STAGE}/bin)

add_executable(gf-generate command/generate.c command/option-table.c)
target_link_libraries(gf-generate PRIVATE gf-batch)

function(gf_generate output)
  set(output ${GF_STAGE}/${output})
  cmake_path(GET output PARENT_PATH folder)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND gf-generate ${output} ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS gf-generate ${ARGN}
    VERBATIM)
  target_sources(gf-script PRIVATE ${output})
endfunction()

add_custom_target(gf-script ALL)
gf_generate(scripts/gpu-filters.scm script/gimp${GF_GIMP_MAJOR}.scm.in script/batch.scm.in)
gf_generate(share/man/man1/gpu-filters.1 command/gpu-filters.1.in)
gf_generate(share/bash-completion/completions/gpu-filters command/completion.bash.in)
