pkg_search_module(BABL REQUIRED IMPORTED_TARGET GLOBAL babl-0.1 babl)
pkg_check_modules(GIO REQUIRED IMPORTED_TARGET GLOBAL gio-2.0)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL
  lcms2 libjpeg libpng libtiff-4>=4.5 zlib)
pkg_search_module(DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate deflate)
target_link_libraries(PkgConfig::CODECS INTERFACE PkgConfig::DEFLATE)
pkg_check_modules(STB REQUIRED stb) # for its header alone
target_include_directories(PkgConfig::CODECS INTERFACE ${STB_INCLUDE_DIRS})

# Apart, because the live operations need it and no codec.
add_library(gf-babl-curve STATIC babl-curve.c)
target_link_libraries(gf-babl-curve PUBLIC gf-engine PkgConfig::BABL)

add_library(gf-files STATIC
  codecs/codec.c
  codecs/decoder.c
  codecs/encoder.c
  codecs/inspect.c
  codecs/jpeg-scan.c
  codecs/jpeg.c
  codecs/nrrd-header.c
  codecs/nrrd.c
  codecs/png-rows.c
  codecs/png.c
  codecs/radiance.c
  codecs/reader.c
  codecs/table.c
  codecs/tiff-description.c
  codecs/tiff-file.c
  codecs/tiff-lzw.c
  codecs/tiff-output.c
  codecs/tiff-pixels.c
  codecs/tiff-writer.c
  codecs/tiff.c
  codecs/writer.c
  color.c
  disk-${GF_SYSTEM}.c
  metadata/carry.c
  metadata/directory.c
  metadata/jpeg-segments.c
  metadata/metadata.c
  metadata/parts.c
  metadata/photoshop.c
  metadata/png-chunks.c
  metadata/tags.c
  metadata/tiff-tags.c
  metadata/xmp.c
  orientation.c
  page.c
  profiles.c
  publish.c
  samples.c
  workspace.c)
target_link_libraries(gf-files PUBLIC gf-babl-curve PRIVATE PkgConfig::CODECS PkgConfig::GIO)
target_compile_definitions(PkgConfig::CODECS INTERFACE _FILE_OFFSET_BITS=64 _POSIX_C_SOURCE=200809L)

pkg_check_modules(CFITSIO IMPORTED_TARGET GLOBAL cfitsio)
if(CFITSIO_FOUND)
  target_sources(gf-files PRIVATE codecs/fits.c)
  target_link_libraries(PkgConfig::CODECS INTERFACE PkgConfig::CFITSIO)
else()
  message(WARNING "Building without CFITSIO, so FITS files will be refused")
  target_sources(gf-files PRIVATE codecs/fits-absent.c)
endif()

add_subdirectory(scans)
