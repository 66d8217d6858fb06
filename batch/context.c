/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/context.h"

#include "batch/held-map.h"
#include "batch/route.h"
#include "engine/chain/bands.h"
#include "engine/core/map.h"
#include "engine/core/memory.h"
#include "gpu/jpeg.h"

#include <glib/gi18n-lib.h>

/* A map becomes a TIFF in the workspace, as an input would. So it may have any format, and GIMP can
 * load it for the steps that it runs. */
static gboolean
load_map (GfContext *context, GfMapArgument *map, GError **error)
{
  const char *path = gf_text_string (map->file);

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return gf_refuse (error, _ ("There is no such file"));

  g_auto (GfFileJob) job = { context };
  g_autoptr (GfReader) reader = gf_route_to_tiff (&job, path, error);

  if (reader && gf_reader_document (reader)->n_pages > 1)
    return gf_refuse (error, _ ("It has several pages or layers"));

  g_autoptr (GfImage) page = reader ? gf_reader_read (reader, 0, error) : NULL;
  GfImage *pixels = page && gf_format_has_extras (&page->format)
                        ? gf_picture_new (page, GF_UNIT_RANGE, gf_image_has_holes (page), error)
                        : g_steal_pointer (&page);

  if (!pixels)
    return FALSE;

  g_autofree char *name = g_path_get_basename (job.output);

  gf_held_map_lend (map, pixels, context->maps);
  map->file = gf_text_new (name);
  return TRUE;
}

gboolean
gf_context_open (GfContext *context, const GfRequest *request, const char *folder,
                 GCancellable *cancellable, GError **error)
{
  context->request = request;
  context->steps = g_array_copy (request->steps);
  context->maps = gf_held_maps_new ();
  context->memory = gf_memory_available () / 2;
  if (!(context->workspace = gf_workspace_new (folder, error)))
    return FALSE;
  context->gimp = gf_session_new (context->workspace->path, request->verbose, cancellable);
  for (guint i = 0; i < context->steps->len; i++)
    {
      GfMapArgument *map = gf_settings_find_map (&g_array_index (context->steps, GfSettings, i));

      if (map && !load_map (context, map, error))
        {
          g_autofree char *shown = g_filename_display_name (gf_text_string (map->file));

          g_prefix_error (error, _ ("Cannot use “%s” as the map: "), shown);
          return FALSE;
        }
    }
  return TRUE;
}

void
gf_context_clear (GfContext *context)
{
  gf_card_jpeg_trim ();
  g_clear_pointer (&context->gimp, gf_session_free);
  g_clear_pointer (&context->workspace, gf_workspace_free);
  g_clear_pointer (&context->maps, g_ptr_array_unref);
  g_clear_pointer (&context->steps, g_array_unref);
}
