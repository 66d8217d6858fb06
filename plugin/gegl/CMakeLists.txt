pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)

add_library(gf-gegl MODULE delegate.c module.c operation.c regions.c render.c)
target_link_libraries(gf-gegl PRIVATE gf-buffer gf-properties PkgConfig::CAIRO)
set_target_properties(gf-gegl PROPERTIES
  PREFIX ""
  OUTPUT_NAME gpu-filters
  LIBRARY_OUTPUT_DIRECTORY ${GF_STAGE}/gegl)
