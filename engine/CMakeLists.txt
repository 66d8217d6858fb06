# filters/, cpu/ and gpu/ add their sources to this library.
add_library(gf-engine STATIC
  chain/bands.c
  chain/chain.c
  chain/range.c
  chain/volume.c
  core/apply.c
  core/curve.c
  core/device.c
  core/error.c
  core/image.c
  core/job.c
  core/map.c
  core/memory-${GF_SYSTEM}.c
  core/notes.c
  core/parallel.c
  core/queue.c
  core/rank.c
  core/settings.c
  core/srgb.c
  core/stack.c
  core/step.c
  core/stream.c
  core/strip.c
  core/task.c
  core/tiles.c)
set_source_files_properties(core/image.c PROPERTIES COMPILE_OPTIONS -O3) # for gf_row_decode ()
target_link_libraries(gf-engine PUBLIC PkgConfig::GLIB m)
add_subdirectory(filters)
