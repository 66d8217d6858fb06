pkg_search_module(HDF5 IMPORTED_TARGET GLOBAL hdf5-serial hdf5)

add_library(gf-scans OBJECT
  angles.c
  bruker.c
  images.c
  listing.c
  nikon.c
  paths.c
  scanner.c
  series.c
  storage.c
  volume.c
  waygate.c)
target_link_libraries(gf-scans PRIVATE PkgConfig::BABL PkgConfig::GIO)
if(HDF5_FOUND)
  target_sources(gf-scans PRIVATE datasets.c hdf5.c)
  target_link_libraries(gf-scans PRIVATE PkgConfig::HDF5)
else()
  message(STATUS "Building without HDF5")
  target_sources(gf-scans PRIVATE hdf5-absent.c)
endif()
target_link_libraries(gf-files PRIVATE gf-scans)
