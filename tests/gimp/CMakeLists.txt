include(${PROJECT_SOURCE_DIR}/tests/support/Pytest.cmake)
gf_add_pytest(registration test_registration.py)
gf_add_pytest(procedures . --ignore=test_registration.py)
set_property(TEST procedures APPEND PROPERTY LABELS slow)
if(TARGET gf-stand-in)
  set_property(TEST procedures APPEND PROPERTY
               ENVIRONMENT GPU_FILTERS_STAND_IN=$<TARGET_FILE_DIR:gf-stand-in>)
endif()

add_executable(test-manual test-manual.c)
target_link_libraries(test-manual PRIVATE gf-engine)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
add_test(NAME manual COMMAND test-manual ${pages})
