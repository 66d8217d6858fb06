target_sources(gf-plug-in PRIVATE delegation.c dialog.c main.c version.c)
