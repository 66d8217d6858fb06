if(NOT TARGET gf-gpu)
  return()
endif()

add_subdirectory(stand-in)

add_executable(gf-test-faults test-faults.c)
target_link_libraries(gf-test-faults PRIVATE gf-test-support gf-driver-headers ${CMAKE_DL_LIBS})
gf_add_stand_in_test(faults gf-test-faults)

add_executable(gf-test-desktop-cards test-desktop-cards.c)
target_link_libraries(gf-test-desktop-cards PRIVATE gf-test-support ${CMAKE_DL_LIBS})
foreach(card gtx-1060 rtx-2060 rtx-3060 rtx-4090 rtx-5090)
  gf_add_stand_in_test(${card}-stand-in gf-test-desktop-cards ${card} --backend=gpu)
endforeach()

add_executable(gf-test-trials test-trials.c)
target_link_libraries(gf-test-trials PRIVATE gf-test-support ${CMAKE_DL_LIBS})
gf_add_stand_in_test(trials-stand-in gf-test-trials --backend=gpu)

# With no card at hand, the kernels' logic is still checked: at both ends of shared memory's range.
gf_add_stand_in_test(harness-stand-in gf-harness --backend=gpu --cases=60)
gf_add_stand_in_test(harness-stand-in-48k gf-harness
                     --backend=gpu --cases=30 --seed=2 --shared-memory=49152 --as-if-large)

add_executable(gf-test-card test-card.c)
target_link_libraries(gf-test-card PRIVATE gf-test-support gf-driver-headers)
add_test(NAME card-gpu COMMAND gf-test-card --backend=gpu)
add_test(NAME harness-48k-gpu COMMAND gf-harness --backend=gpu --seed=2 --shared-memory=49152)
set_tests_properties(card-gpu harness-48k-gpu PROPERTIES LABELS engine SKIP_RETURN_CODE 77)
set_tests_properties(card-gpu PROPERTIES RUN_SERIAL ON)
