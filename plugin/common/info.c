/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What plug-in-gpu-filters-info answers. */

#include <glib/gi18n-lib.h>

#include "engine/core/run.h"
#include "engine/filters/list.h"
#include "plugin/common/procedure.h"

/* GEGL looks in the same folders for a plug-in as it does for GIMP. */
static gboolean
has_live_filters (void)
{
  gegl_init (NULL, NULL);
  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    if ((*filter)->operation && !gegl_has_operation ((*filter)->operation))
      return FALSE;
  return TRUE;
}

static char *
explain_missing_live_filters (void)
{
  const char *only_folders = g_getenv ("GEGL_PATH");
  g_autofree char *module = g_build_filename (g_get_user_data_dir (), "gegl-0.4", "plug-ins",
                                              "gpu-filters." G_MODULE_SUFFIX, NULL);

  if (only_folders && g_getenv ("APPDIR"))
    return g_strdup (
        _ ("No live filters: this AppImage sets GEGL_PATH, and so loads only its own. To "
           "get them, use GIMP 3.2's AppImage; or unpack the "
           "AppImage with --appimage-extract, and install GPU Filters again with "
           "“./install squashfs-root/AppRun”"));
  if (only_folders)
    return g_strdup_printf (_ ("No live filters: GEGL_PATH is set, so GEGL looks only in “%s”. To "
                               "get them, add the folder of “%s” to GEGL_PATH"),
                            only_folders, module);
  return g_strdup_printf (_ ("No live filters: “%s” is missing, out of date or made for another "
                             "system. To get them, install GPU Filters again"),
                          module);
}

gboolean
gf_info_run (GfCall *call, G_GNUC_UNUSED GError **error)
{
  g_autofree char *backend = gf_backend_describe ();
  g_autofree char *missing = has_live_filters () ? NULL : explain_missing_live_filters ();

  gf_notes_add (&call->reply.notes, GF_NOTE_RESULT, "GPU Filters %s, %s", GF_VERSION, backend);
  if (missing)
    gf_notes_add (&call->reply.notes, GF_NOTE_RESULT, "%s", missing);
  return TRUE;
}
