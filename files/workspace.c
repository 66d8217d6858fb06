/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/workspace.h"

#include "files/disk.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

/* An exporter that outlives GIMP may add a file between emptying the folder and removing it. */
#define REMOVAL_ATTEMPTS 3

gboolean
gf_cannot_write (const char *path, int number, GError **error)
{
  g_set_error (error, GF_WRITE_ERROR, g_file_error_from_errno (number),
               _ ("Cannot write to “%s”: %s"), path, g_strerror (number));
  return FALSE;
}

GfWorkspace *
gf_workspace_new (const char *parent, GError **error)
{
  g_autofree char *path = g_build_filename (parent, ".gpu-filters-XXXXXX", NULL);
  GfWorkspace *workspace;

  if (g_mkdir_with_parents (parent, 0777) != 0 || !g_mkdtemp (path))
    {
      gf_cannot_write (parent, errno, error);
      return NULL;
    }
  workspace = g_new (GfWorkspace, 1);
  workspace->path = g_steal_pointer (&path);
  return workspace;
}

static void
empty (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  const char *name;

  while (entries && (name = g_dir_read_name (entries)))
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      /* A link goes at once, so none is followed. */
      if (g_remove (path) != 0 && errno == ENOTEMPTY)
        {
          empty (path);
          g_remove (path);
        }
    }
}

void
gf_workspace_free (GfWorkspace *workspace)
{
  for (int i = 0; i < REMOVAL_ATTEMPTS && g_rmdir (workspace->path) != 0; i++)
    empty (workspace->path);
  g_free (workspace->path);
  g_free (workspace);
}

char *
gf_workspace_file (const GfWorkspace *workspace, const char *name)
{
  return g_build_filename (workspace->path, name, NULL);
}

gboolean
gf_file_copy (const char *input, const char *output, const char *ending)
{
  FILE *from = g_fopen (input, "rb" GF_NOT_INHERITED);
  FILE *to = from ? g_fopen (output, "wb" GF_NOT_INHERITED) : NULL;
  gboolean copied = to != NULL;
  char buffer[1 << 16];

  for (gsize size; copied && (size = fread (buffer, 1, sizeof buffer, from)) > 0;)
    copied = fwrite (buffer, size, 1, to) == 1;
  copied = copied && !ferror (from) && fputs (ending, to) >= 0;
  copied = to && fclose (to) == 0 && copied;
  if (from)
    fclose (from);
  return copied;
}

gboolean
gf_folder_ignores_case (const char *folder)
{
  g_autofree char *parent = g_path_get_dirname (folder);

  if (!g_file_test (folder, G_FILE_TEST_EXISTS) && !g_str_equal (parent, folder))
    return gf_folder_ignores_case (parent);

  g_autoptr (GfWorkspace) trial = gf_workspace_new (folder, NULL);
  g_autofree char *lower = trial ? gf_workspace_file (trial, "case") : NULL;
  g_autofree char *upper = trial ? gf_workspace_file (trial, "CASE") : NULL;

  return trial && g_mkdir (lower, 0700) == 0 && g_file_test (upper, G_FILE_TEST_EXISTS);
}
