/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/publish.h"

#include "files/disk.h"
#include "files/workspace.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#ifdef G_OS_UNIX
#include <unistd.h> /* g_fsync is a macro for fsync there */
#endif

/* Without this, a power cut soon after renaming could leave neither the old file nor the new.
 * Returns 0, or errno's value. */
static int
flush (const char *path)
{
  const int descriptor = g_open (path, O_RDWR, 0);
  const int failure = descriptor < 0 || g_fsync (descriptor) != 0 ? errno : 0;

  if (descriptor >= 0)
    g_close (descriptor, NULL);
  return failure;
}

/* Readies the file for its place. Returns 0, or errno's value. */
static int
prepare (const char *path, const char *destination, const char *original, gboolean overwrite)
{
  const int failure = flush (path);

  if (overwrite)
    gf_disk_copy_access (path, destination);
  if (original)
    gf_disk_limit_access (path, original);
  return failure;
}

/* The folders above `path`, each like the one as far above `original`. */
static int
make_folders (const char *path, const char *original)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *model = original ? g_path_get_dirname (original) : NULL;

  if (g_file_test (folder, G_FILE_TEST_IS_DIR) || g_str_equal (folder, path))
    return 0;

  const int failure = make_folders (folder, model);

  if (failure || g_mkdir_with_parents (folder, 0777) != 0)
    return failure ? failure : errno;
  if (model)
    gf_disk_limit_access (folder, model);
  return 0;
}

gboolean
gf_publish_file (const char *path, const char *destination, const char *original,
                 gboolean overwrite, GError **error)
{
  int failure = make_folders (destination, original);

  if (!failure)
    failure = prepare (path, destination, original, overwrite);
  if (!failure && !overwrite)
    failure = gf_disk_rename_new (path, destination);
  else if (!failure && g_rename (path, destination) != 0)
    failure = errno;
  return !failure || gf_cannot_write (destination, failure, error);
}

/* Moves files between folders, and takes those back if one fails. With `may_lack`, a file need not
 * be there. */
static gboolean
move_all (const char *from, const char *to, const GPtrArray *names, gboolean may_lack,
          GError **error)
{
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *old = g_build_filename (from, names->pdata[i], NULL);
      g_autofree char *new = g_build_filename (to, names->pdata[i], NULL);

      if (may_lack && !g_file_test (old, G_FILE_TEST_EXISTS))
        continue;

      const int failure =
          g_file_test (old, G_FILE_TEST_IS_DIR) ? EISDIR : gf_disk_rename_new (old, new);

      if (failure)
        {
          move_all (to, from, &(GPtrArray){ names->pdata, i }, TRUE, NULL);
          return gf_cannot_write (may_lack ? old : new, failure, error);
        }
    }
  return TRUE;
}

/* All the old files leave before a new one comes, so that the two are never mixed. */
static gboolean
replace_all (const char *path, const GPtrArray *names, const char *destination, GError **error)
{
  g_autofree char *aside = g_build_filename (path, "replaced", NULL);

  if (g_mkdir (aside, 0700) != 0)
    return gf_cannot_write (destination, errno, error);
  if (!move_all (destination, aside, names, TRUE, error))
    return FALSE;
  gf_disk_flush_folder (destination);
  if (move_all (path, destination, names, FALSE, error))
    return TRUE;
  move_all (aside, destination, names, TRUE, NULL);
  return FALSE;
}

gboolean
gf_publish_folder (const char *path, const GPtrArray *names, const char *destination,
                   const char *original, gboolean overwrite, GfFolderCheck check, gpointer data,
                   GError **error)
{
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *file = g_build_filename (path, names->pdata[i], NULL);
      g_autofree char *to = g_build_filename (destination, names->pdata[i], NULL);
      const int failure = prepare (file, to, original, overwrite);

      if (failure)
        return gf_cannot_write (destination, failure, error);
    }

  g_autofree char *model = g_file_test (original, G_FILE_TEST_IS_DIR)
                               ? g_strdup (original)
                               : g_path_get_dirname (original);

  gf_disk_limit_access (path, model);
  gf_disk_flush_folder (path);
  if (gf_disk_rename_new (path, destination) == 0)
    {
      g_autofree char *parent = g_build_filename (destination, "..", NULL);

      gf_disk_flush_folder (parent);
      return TRUE;
    }

  /* Other runs may be adding their own files. */
  const int lock = gf_disk_lock_folder (destination);
  const gboolean moved = check (data, error)
                         && (overwrite ? replace_all (path, names, destination, error)
                                       : move_all (path, destination, names, FALSE, error));

  gf_disk_flush_folder (destination);
  if (lock >= 0)
    g_close (lock, NULL);
  return moved;
}
