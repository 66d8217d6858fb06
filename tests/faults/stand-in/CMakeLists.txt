enable_language(CXX)

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/gpu/kernels/*.cu)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)

add_library(gf-stand-in SHARED blocks.cpp driver.cpp ${kernels})
target_include_directories(gf-stand-in PRIVATE .)
target_include_directories(gf-stand-in SYSTEM PRIVATE ${GF_CUDA_INCLUDE_DIR})
# ThreadSanitizer cannot follow coroutines. The kernels reinterpret memory, as CUDA code does.
target_compile_options(gf-stand-in PRIVATE
                       -Og -Wno-unknown-pragmas -fno-strict-aliasing -fno-sanitize=thread)
# Clang takes nvcc's pragmas for its own, and cannot unroll every loop.
target_compile_options(gf-stand-in PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
target_link_libraries(gf-stand-in PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(gf-stand-in PROPERTIES
                      OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET hidden
                      CXX_STANDARD 17 CXX_EXTENSIONS OFF)

if(TARGET PkgConfig::CODECS AND NOT WIN32)
  add_library(gf-nvjpeg-stand-in SHARED nvjpeg.c)
  target_link_libraries(gf-nvjpeg-stand-in PRIVATE PkgConfig::CODECS)
  target_compile_options(gf-nvjpeg-stand-in PRIVATE -Wno-unused-parameter -Wno-missing-prototypes)
  set_target_properties(gf-nvjpeg-stand-in PROPERTIES OUTPUT_NAME nvjpeg SOVERSION 12)
endif()
