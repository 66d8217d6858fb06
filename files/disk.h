/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What differs between systems in keeping files safe. */

#pragma once

#include <errno.h>
#include <glib.h>

/* Ends g_fopen ()'s mode. A GIMP that is started meanwhile must not inherit the file: on Windows it
 * could then be neither renamed nor replaced. */
#ifdef G_OS_WIN32
#define GF_NOT_INHERITED "N"
#else
#define GF_NOT_INHERITED "e"
#endif

/* Of failures to write, with a GFileError for a code. */
#define GF_WRITE_ERROR (g_quark_from_static_string ("gpu-filters-write-error"))

/* Sets a GF_WRITE_ERROR from errno, or from `reason` if errno is 0. Returns FALSE. */
static inline gboolean
gf_file_write_failed (GError **error, const char *reason)
{
  const int number = errno;

  g_set_error_literal (error, GF_WRITE_ERROR,
                       number ? g_file_error_from_errno (number) : G_FILE_ERROR_FAILED,
                       number ? g_strerror (number) : reason);
  return FALSE;
}

/* Where the system offers it, allots a file room in one go, which makes writing it faster. */
void gf_disk_reserve (int descriptor, gint64 size);

/* Where the system offers it, has the disk start on what was written so far. It then works while
 * more is made, and flushing the file has little to wait for. */
void gf_disk_start_writing (int descriptor);

/* Makes a folder's names survive a power cut, where the system can. */
void gf_disk_flush_folder (const char *path);

/* Waits for other processes that lock the folder. Returns a descriptor whose closing unlocks it, or
 * -1 where there are no such locks. */
int gf_disk_lock_folder (const char *path);

/* Renames a file or folder unless `to` is taken, with no gap between the check and the renaming.
 * Returns 0, or errno's value. */
int gf_disk_rename_new (const char *from, const char *to);

/* Lets nobody else read a new file or folder who may not read `original`, as far as the disk
 * allows. */
void gf_disk_limit_access (const char *path, const char *original);

/* Gives a new file the permissions of the one that it is about to replace, and where the system
 * allows, its owner and its extended attributes. */
void gf_disk_copy_access (const char *path, const char *replaced);

/* Whether both paths lead to one file or folder. */
gboolean gf_same_file (const char *a, const char *b);
