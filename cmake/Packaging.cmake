# Install rules and packages. Both copy from GF_STAGE, so that what ships is what was tested.
#   component "system"  GIMP's own folders under a prefix: plain `cmake --install`, and the .deb
#   component "user"    the stage as it is, with a script that copies it into $HOME: the tarball

set(package gimp-gpu-filters)

# GIMP and GEGL look only under their own prefix.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX ${GIMP_PREFIX} CACHE PATH "Install prefix" FORCE)
endif()

# A folder that a pkg-config module names, relative to that module's prefix.
function(gf_module_folder result module variable)
  pkg_get_variable(prefix ${module} prefix)
  pkg_get_variable(folder ${module} ${variable})
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${prefix})
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

function(gf_install_stage component plug_ins gegl scripts bin share doc)
  set(options COMPONENT ${component} ${ARGN})
  install(PROGRAMS ${GF_STAGE}/plug-ins/gpu-filters/gpu-filters
          DESTINATION ${plug_ins}/gpu-filters ${options})
  install(DIRECTORY ${GF_STAGE}/plug-ins/gpu-filters/locale
          DESTINATION ${plug_ins}/gpu-filters ${options})
  install(FILES ${GF_STAGE}/gegl/gpu-filters.so DESTINATION ${gegl} ${options})
  install(DIRECTORY ${GF_STAGE}/scripts/ DESTINATION ${scripts} ${options})
  install(PROGRAMS ${GF_STAGE}/bin/gpu-filters DESTINATION ${bin} ${options})
  install(DIRECTORY ${GF_STAGE}/share/ DESTINATION ${share} ${options})
  install(FILES README.md COPYING DESTINATION ${doc} ${options})
  install(DIRECTORY docs DESTINATION ${doc} ${options})
endfunction()

gf_module_folder(gimp_lib gimp-${GF_GIMP_MAJOR}.0 gimplibdir)
gf_module_folder(gimp_data gimp-${GF_GIMP_MAJOR}.0 gimpdatadir)
gf_module_folder(gegl_modules gegl-0.4 pluginsdir)
gf_install_stage(system ${gimp_lib}/plug-ins ${gegl_modules} ${gimp_data}/scripts
                 ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_DATADIR}
                 ${CMAKE_INSTALL_DATADIR}/doc/${package})

gf_install_stage(user plug-ins gegl scripts bin share . EXCLUDE_FROM_ALL)
file(WRITE ${PROJECT_BINARY_DIR}/gimp-major "${GF_GIMP_MAJOR}\n")
install(FILES ${PROJECT_BINARY_DIR}/gimp-major DESTINATION . COMPONENT user EXCLUDE_FROM_ALL)
install(PROGRAMS scripts/lib/install-for-user
        DESTINATION . RENAME install COMPONENT user EXCLUDE_FROM_ALL)

# The portable tarball also serves sandboxed GIMPs. scripts/lib/portable.sh gathers the licences.
set(flavor gimp${GF_GIMP_MAJOR})
add_library(gf-no-network OBJECT EXCLUDE_FROM_ALL scripts/portable/no-network.c)
add_library(gf-clear-preload OBJECT EXCLUDE_FROM_ALL scripts/portable/clear-preload.c)
if(GF_PORTABLE)
  # Linked by hand, since every target is given shared libraries here.
  separate_arguments(flags NATIVE_COMMAND ${CMAKE_C_FLAGS})
  add_custom_command(OUTPUT clear-preload
    COMMAND ${CMAKE_C_COMPILER} --sysroot=${CMAKE_SYSROOT} ${flags} -static -s -o clear-preload
            $<TARGET_OBJECTS:gf-clear-preload>
    DEPENDS gf-clear-preload $<TARGET_OBJECTS:gf-clear-preload>
    VERBATIM)
  add_custom_target(gf-static-programs ALL DEPENDS clear-preload)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/clear-preload
          DESTINATION sandboxes/appimage COMPONENT user EXCLUDE_FROM_ALL)
  target_link_libraries(gf-files INTERFACE $<TARGET_OBJECTS:gf-no-network>)
  string(APPEND flavor -portable)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses DESTINATION . COMPONENT user EXCLUDE_FROM_ALL)
  install(DIRECTORY scripts/portable/sandboxes
          DESTINATION . USE_SOURCE_PERMISSIONS COMPONENT user EXCLUDE_FROM_ALL)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageOptions.cmake)
set(CPACK_PACKAGE_NAME ${package})
set(CPACK_PACKAGE_FILE_NAME ${package}-${PROJECT_VERSION}-${flavor}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The GPU Filters for GIMP project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Fast photo filters and CT reconstruction for GIMP")
set(CPACK_PACKAGE_DESCRIPTION
    "Denoising, blurs, tone mapping, straightening and CT reconstruction, from
GIMP's Filters menu, from Script-Fu and from the command line. They run on an
NVIDIA card where there is one, and on the CPU otherwise.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE gimp${GF_GIMP_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1 | libcuda.so.1, bitshuffle, hdf5-filter-plugin")
math(EXPR next_major "${GF_GIMP_MAJOR} + 1")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gimp (>= ${GF_GIMP_MAJOR}), gimp (<< ${next_major}~)")
include(CPack)
