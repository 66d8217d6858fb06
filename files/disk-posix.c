/* SPDX-License-Identifier: GPL-3.0-or-later */

#define _GNU_SOURCE /* NOLINT: for fallocate, sync_file_range and renameat2 */

#include "files/disk.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <linux/limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST      "system.posix_acl_access"
#define ACCESS_LIST_SIZE 4096

void
gf_disk_reserve (G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED gint64 size)
{
#ifdef FALLOC_FL_KEEP_SIZE
  fallocate (descriptor, FALLOC_FL_KEEP_SIZE, 0, size);
#endif
}

void
gf_disk_start_writing (G_GNUC_UNUSED int descriptor)
{
#ifdef SYNC_FILE_RANGE_WRITE
  sync_file_range (descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void
gf_disk_flush_folder (const char *path)
{
  const int descriptor = open (path, O_RDONLY | O_CLOEXEC);

  if (descriptor >= 0)
    {
      fsync (descriptor);
      close (descriptor);
    }
}

int
gf_disk_lock_folder (const char *path)
{
  const int descriptor = open (path, O_RDONLY | O_CLOEXEC);

  if (descriptor >= 0)
    flock (descriptor, LOCK_EX);
  return descriptor;
}

int
gf_disk_rename_new (const char *from, const char *to)
{
#ifdef RENAME_NOREPLACE
  if (renameat2 (AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
    return 0;
#endif
  /* NFS and FUSE may lack that flag. A folder never replaces one that has files in it. */
  if (g_file_test (from, G_FILE_TEST_IS_DIR))
    return rename (from, to) == 0 ? 0 : errno;
  if (link (from, to) == 0)
    {
      unlink (from);
      return 0;
    }

  /* Without hard links either, an empty file reserves the name for a moment. */
  const int reserved = open (to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

  if (reserved < 0)
    return errno;
  close (reserved);

  const int failure = rename (from, to) == 0 ? 0 : errno;

  if (failure)
    unlink (to);
  return failure;
}

/* A mode's rights for the group are those of one particular group, or else the mask of a list. */
static void
set_access (const char *path, const char *original, gboolean only_narrows)
{
  char list[ACCESS_LIST_SIZE];
  const ssize_t size = getxattr (original, ACCESS_LIST, list, sizeof list);
  GStatBuf old, new;

  if (g_stat (original, &old) != 0 || g_stat (path, &new) != 0)
    return;

  mode_t mode = only_narrows ? new.st_mode &(old.st_mode | S_IRWXU | S_ISGID) : old.st_mode & 0777;
  const gboolean favors_group = (mode >> 3 & ~mode & S_IRWXO) != 0;
  const gboolean has_owner =
      !only_narrows && chown (path, old.st_uid, old.st_gid) == 0; /* as root */

  if ((!has_owner && (favors_group || !only_narrows) && chown (path, (uid_t) -1, old.st_gid) != 0
       && old.st_gid != new.st_gid)
      || (size > 0 && setxattr (path, ACCESS_LIST, list, size, 0) != 0))
    mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
  chmod (path, mode & 07777);
}

void
gf_disk_limit_access (const char *path, const char *original)
{
  set_access (path, original, TRUE);
}

/* File managers keep tags, ratings and comments in extended attributes. */
static void
copy_attributes (const char *path, const char *original)
{
  g_autofree char *names = g_malloc (XATTR_LIST_MAX), *value = g_malloc (XATTR_SIZE_MAX);
  const ssize_t length = listxattr (original, names, XATTR_LIST_MAX);

  for (ssize_t at = 0, size; at < length; at += (ssize_t) strlen (names + at) + 1)
    if (g_str_has_prefix (names + at, "user.")
        && (size = getxattr (original, names + at, value, XATTR_SIZE_MAX)) >= 0)
      setxattr (path, names + at, value, size, 0);
}

void
gf_disk_copy_access (const char *path, const char *replaced)
{
  copy_attributes (path, replaced);
  set_access (path, replaced, FALSE);
}

gboolean
gf_same_file (const char *a, const char *b)
{
  GStatBuf first, second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}
