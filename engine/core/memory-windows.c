/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/memory.h"

#include <windows.h>

gsize
gf_memory_available (void)
{
  MEMORYSTATUSEX status = { .dwLength = sizeof status };

  /* Despite its name, this is all that can still be committed, in memory and on disk. */
  return GlobalMemoryStatusEx (&status) ? status.ullAvailPageFile : G_MAXSIZE;
}

/* Large pages need a privilege that users lack. */
void
gf_memory_prefer_huge_pages (G_GNUC_UNUSED gpointer memory, G_GNUC_UNUSED gsize size)
{
}
