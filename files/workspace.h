/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A hidden, temporary folder. Results are written into one that lies beside the outputs, and
 * publish.h moves them out. */

#pragma once

#include <glib.h>

typedef struct
{
  char *path;
} GfWorkspace;

/* Makes `parent` too, if need be. */
GfWorkspace *gf_workspace_new (const char *parent, GError **error);

/* Deletes it, with all that it holds. */
void gf_workspace_free (GfWorkspace *workspace);

char *gf_workspace_file (const GfWorkspace *workspace, const char *name);

/* Copies a file's bytes, and appends `ending`. Sets errno. GIO would resolve ".." without regard to
 * links. */
gboolean gf_file_copy (const char *input, const char *output, const char *ending);

/* For a folder that need not exist yet. Tries it out, and leaves nothing behind. */
gboolean gf_folder_ignores_case (const char *folder);

/* Sets a GF_WRITE_ERROR that names the path, from an errno value. Returns FALSE. */
gboolean gf_cannot_write (const char *path, int number, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfWorkspace, gf_workspace_free)
