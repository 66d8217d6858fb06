add_executable(gf-bench kernels.c main.c plain.c volumes.c)
target_link_libraries(gf-bench PRIVATE gf-test-support)

if(TARGET gf-gpu)
  target_sources(gf-bench PRIVATE baselines.c npp.c)
  gf_embed_kernels(gf-bench baselines.cu)
  target_compile_definitions(gf-bench PRIVATE GF_BENCH_PEERS)
  target_link_libraries(gf-bench PRIVATE gf-driver-headers)

  # Never built: it tells clang-tidy how to read the kernels.
  enable_language(CXX)
  set_source_files_properties(baselines.cu PROPERTIES LANGUAGE CXX)
  add_library(gf-baselines-as-cpp OBJECT EXCLUDE_FROM_ALL baselines.cu)
  target_include_directories(gf-baselines-as-cpp PRIVATE ../faults/stand-in)
  target_compile_options(gf-baselines-as-cpp PRIVATE -std=c++17 -Wno-unknown-pragmas)
endif()

if(GF_PLUGIN)
  add_executable(gf-bench-previews previews.c)
  target_link_libraries(gf-bench-previews PRIVATE gf-files gf-test-support gf-ui)
endif()

if(GF_GIMP_MAJOR EQUAL 3)
  add_executable(gf-bench-copy copy-plug-in.c)
  target_link_libraries(gf-bench-copy PRIVATE PkgConfig::GIMP)
  set_target_properties(gf-bench-copy PROPERTIES RUNTIME_OUTPUT_DIRECTORY plug-ins/gf-bench-copy)
endif()

add_executable(gf-nvjpeg-alone nvjpeg-alone.c)
target_link_libraries(gf-nvjpeg-alone PRIVATE gf-engine)
