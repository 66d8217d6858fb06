/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Preloaded, it appends a large run of zeros to a file as a hole, which takes no disk space. */

#define _GNU_SOURCE /* NOLINT: glibc's name */

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LEAST_HOLE 4096 /* bytes */

__attribute__ ((visibility ("default"))) size_t
fwrite (const void *ptr, size_t size, size_t n, FILE *s)
{
  const char *bytes = ptr;
  struct stat file;

  if (size * n >= LEAST_HOLE && bytes[0] == 0 && memcmp (bytes, bytes + 1, size * n - 1) == 0
      && fflush (s) == 0 && fstat (fileno (s), &file) == 0 && ftello (s) >= file.st_size
      && fseeko (s, (off_t) (size * n), SEEK_CUR) == 0 && ftruncate (fileno (s), ftello (s)) == 0)
    return n;
  return fwrite_unlocked (ptr, size, n, s);
}
