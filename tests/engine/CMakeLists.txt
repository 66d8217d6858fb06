add_library(gf-test-support STATIC
  support/compare.c
  support/draw.c
  support/images.c
  support/inverse-radon.c
  support/raster.c
  support/reference-blur.c
  support/reference-denoise.c
  support/reference-transforms.c
  support/setup.c
  support/stream.c)
target_link_libraries(gf-test-support PUBLIC gf-engine)
if(GF_SANITIZE MATCHES thread)
  target_sources(gf-test-support INTERFACE support/tsan-glib.c)
  foreach(name mutex_lock mutex_unlock cond_wait cond_wait_until atomic_rc_box_release_full
               thread_pool_new thread_pool_push async_queue_push async_queue_pop)
    target_link_options(gf-test-support INTERFACE LINKER:--wrap=g_${name})
  endforeach()
endif()

# gf_add_stand_in_test(NAME TARGET [ARGUMENT...]) runs a program on the stand-in driver.
function(gf_add_stand_in_test name)
  if(TARGET gf-gpu)
    add_test(NAME ${name} COMMAND ${ARGN})
    add_dependencies(${ARGV1} gf-stand-in)
    set_tests_properties(${name} PROPERTIES LABELS engine TIMEOUT 1500 ENVIRONMENT_MODIFICATION
      LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/tests/faults/stand-in)
  endif()
endfunction()

# The programs of the tests that are labelled threads.
add_custom_target(thread-tests)

# Registers NAME-cpu and NAME-gpu, which run TARGET on one back end each. The first takes the fastest
# path that the processor has; EVERY_CPU_PATH adds NAME-portable-cpu and NAME-avx2-cpu, STAND_IN
# adds NAME-stand-in, and AS_IF_LARGE adds NAME-large-cpu and NAME-large-gpu.
function(gf_add_backend_tests name target)
  cmake_parse_arguments(PARSE_ARGV 2 TEST "EVERY_CPU_PATH;STAND_IN;AS_IF_LARGE" "" "ARGUMENTS;LABELS")
  set(tests)
  foreach(backend cpu gpu)
    add_test(NAME ${name}-${backend} COMMAND ${target} --backend=${backend} ${TEST_ARGUMENTS})
    list(APPEND tests ${name}-${backend})
    if(TEST_AS_IF_LARGE)
      add_test(NAME ${name}-large-${backend}
               COMMAND ${target} --backend=${backend} --as-if-large ${TEST_ARGUMENTS})
      list(APPEND tests ${name}-large-${backend})
    endif()
  endforeach()
  if(TEST_EVERY_CPU_PATH)
    foreach(path portable avx2)
      add_test(NAME ${name}-${path}-cpu
               COMMAND ${target} --backend=cpu --cpu-path=${path} ${TEST_ARGUMENTS})
      list(APPEND tests ${name}-${path}-cpu)
    endforeach()
  endif()
  if(TEST_STAND_IN)
    gf_add_stand_in_test(${name}-stand-in ${target} --backend=gpu ${TEST_ARGUMENTS})
  endif()
  if(threads IN_LIST TEST_LABELS)
    add_dependencies(thread-tests ${target})
  endif()
  set_tests_properties(${tests} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 1500 LABELS "engine;${TEST_LABELS}")
endfunction()

add_executable(gf-harness harness/case.c harness/main.c)
target_link_libraries(gf-harness PRIVATE gf-test-support)
foreach(name allocations cases chains huge invariance memory parameters run separation settings stacks
             straighten sweep thin threads)
  add_executable(gf-test-${name} test-${name}.c)
  target_link_libraries(gf-test-${name} PRIVATE gf-test-support)
endforeach()

gf_add_backend_tests(harness gf-harness EVERY_CPU_PATH AS_IF_LARGE ARGUMENTS --keep-going)
gf_add_backend_tests(cases gf-test-cases EVERY_CPU_PATH AS_IF_LARGE)
gf_add_backend_tests(invariance gf-test-invariance EVERY_CPU_PATH AS_IF_LARGE)
gf_add_backend_tests(allocations gf-test-allocations STAND_IN AS_IF_LARGE)
gf_add_backend_tests(chains gf-test-chains STAND_IN AS_IF_LARGE)
gf_add_backend_tests(stacks gf-test-stacks STAND_IN)
foreach(name background-blur deblur dither tone-map volumes)
  add_executable(gf-test-${name} test-${name}.c)
  target_link_libraries(gf-test-${name} PRIVATE gf-test-support)
  gf_add_backend_tests(${name} gf-test-${name} STAND_IN AS_IF_LARGE)
endforeach()
gf_add_backend_tests(sweep gf-test-sweep AS_IF_LARGE)
gf_add_backend_tests(run gf-test-run LABELS threads)
gf_add_backend_tests(threads gf-test-threads LABELS threads)
gf_add_backend_tests(separation gf-test-separation STAND_IN AS_IF_LARGE)
gf_add_backend_tests(straighten gf-test-straighten STAND_IN)
gf_add_backend_tests(thin gf-test-thin AS_IF_LARGE)
gf_add_backend_tests(memory gf-test-memory LABELS slow)
gf_add_backend_tests(huge gf-test-huge LABELS slow)

if(TARGET gf-gpu)
  add_executable(gf-test-launch test-launch.c)
  target_link_libraries(gf-test-launch PRIVATE gf-engine gf-driver-headers)
  add_test(NAME launch COMMAND gf-test-launch)
  set_tests_properties(launch PROPERTIES LABELS engine)
endif()

add_test(NAME parameters COMMAND gf-test-parameters)
add_test(NAME settings COMMAND gf-test-settings)

# Few machines have a locale with a decimal comma installed, so the test compiles its own.
add_test(NAME comma-locale
         COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
add_test(NAME settings-comma COMMAND gf-test-settings --comma)
set_tests_properties(comma-locale PROPERTIES FIXTURES_SETUP comma-locale)
set_tests_properties(settings-comma PROPERTIES FIXTURES_REQUIRED comma-locale
  ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR};LC_ALL=de_DE")
set_tests_properties(parameters settings comma-locale settings-comma PROPERTIES LABELS engine)

add_executable(gf-test-approximation approximation.c)
target_link_libraries(gf-test-approximation PRIVATE gf-test-support)
pkg_check_modules(PIXBUF QUIET IMPORTED_TARGET gdk-pixbuf-2.0)
if(GF_PLUGIN AND PIXBUF_FOUND)
  target_compile_definitions(gf-test-approximation PRIVATE GF_HAVE_PIXBUF)
  target_link_libraries(gf-test-approximation PRIVATE PkgConfig::PIXBUF)
endif()
gf_add_backend_tests(approximation gf-test-approximation ARGUMENTS -s /approximation/psnr)
gf_add_backend_tests(approximation-psnr gf-test-approximation
                     ARGUMENTS -p /approximation/psnr LABELS slow)

add_executable(gf-test-denoise test-denoise.c)
target_link_libraries(gf-test-denoise PRIVATE gf-test-support)
gf_add_backend_tests(denoise gf-test-denoise EVERY_CPU_PATH)
gf_add_stand_in_test(denoise-stand-in gf-test-denoise --backend=gpu -p /denoise/reference)
