file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gf-primitives ${sources})
target_link_libraries(gf-primitives PRIVATE gf-test-support)
gf_add_backend_tests(primitives gf-primitives EVERY_CPU_PATH STAND_IN AS_IF_LARGE
                     ARGUMENTS --keep-going)
