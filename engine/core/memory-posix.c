/* SPDX-License-Identifier: GPL-3.0-or-later */

#define _DEFAULT_SOURCE /* NOLINT: for madvise */

#include "engine/core/memory.h"

#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((gsize) 2 << 20)

/* The number that follows `label` in a file of the kernel's, or `otherwise`. */
static guint64
read_number (const char *path, const char *label, guint64 otherwise)
{
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, label) : NULL;
  char *end;

  if (!found)
    return otherwise;
  found += strlen (label);

  const guint64 number = g_ascii_strtoull (found, &end, 10);

  return end == found ? otherwise : number;
}

gsize
gf_memory_available (void)
{
  const guint64 unknown_kib = G_MAXSIZE >> 11;
  const guint64 kib = read_number ("/proc/meminfo", "MemAvailable:", unknown_kib)
                      + read_number ("/proc/meminfo", "SwapFree:", 0);
  const guint64 container_limit = read_number ("/sys/fs/cgroup/memory.max", "", G_MAXSIZE);

  return kib >= unknown_kib ? G_MAXSIZE : MIN (kib << 10, container_limit);
}

void
gf_memory_prefer_huge_pages (gpointer memory, gsize size)
{
  const gsize skipped = -(guintptr) memory % HUGE_PAGE;

  /* A small block comes from the heap, where the hint would outlast it. */
  if (size >= 2 * HUGE_PAGE)
    madvise ((guint8 *) memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
