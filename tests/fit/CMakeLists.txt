# tunable.py compiles this itself. Here it is only kept in step with the engine.
add_library(gf-fit-probe OBJECT probe.c)
target_link_libraries(gf-fit-probe PRIVATE gf-engine)
