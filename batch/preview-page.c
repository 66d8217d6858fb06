/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/preview-page.h"

#include "batch/context.h"
#include "batch/held-map.h"
#include "batch/route.h"
#include "engine/chain/bands.h"
#include "engine/core/map.h"
#include "files/color.h"

#include <string.h>

#define BLANK_SIDE 64

/* Takes over the slices. */
static GfPreviewPage *
wrap (GPtrArray *slices, const GfPage *page, const char *comment)
{
  const GfPreviewPage result = { slices->pdata[slices->len / 2], gf_page_babl_format (page),
                                 g_strdup (comment), .slices = slices };

  return g_memdup2 (&result, sizeof result);
}

/* As `step` will see it. Measurements are also shown within their range, unless the step takes them
 * as they are. */
static GfPreviewPage *
read_excerpt (GfFileJob *job, const GfSettings *step, GError **error)
{
  g_autoptr (GfReader) reader =
      gf_route_to_tiff (job, job->context->request->inputs->pdata[0], error);
  g_autoptr (GPtrArray) slices = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);
  gboolean has_holes = FALSE;

  if (!reader)
    return NULL;

  GfPage page = gf_color_override_apply (&job->override, gf_reader_page (reader, 0));
  const gboolean makes_image = (step->filter->flags & GF_FILTER_MAKES_IMAGE) != 0;

  if (page.tone == GF_TONE_NONE && (job->range.span == 0 || gf_settings_wants_curve (step)))
    page.tone = GF_TONE_PROFILE;
  for (int i = 0; i < gf_reader_document (reader)->n_pages; i++)
    {
      GfImage *pixels = gf_reader_read (reader, i, error);

      g_ptr_array_add (slices, pixels);
      if (!pixels || !gf_page_format_with_curves (&page, &pixels->format, NULL, error))
        return NULL;
      has_holes |= gf_image_has_holes (pixels);
    }

  GfImage **images = (GfImage **) slices->pdata;

  if (page.tone == GF_TONE_NONE || gf_format_has_extras (&images[0]->format) || has_holes)
    {
      for (guint i = 0; i < slices->len; i++)
        {
          g_autoptr (GfImage) whole = images[i];

          if (!(images[i] = gf_picture_new (
                    whole, page.tone == GF_TONE_NONE && !makes_image ? job->range : GF_UNIT_RANGE,
                    has_holes && !makes_image, error)))
            return NULL;
        }
      page = (GfPage){ .channels = images[0]->format.channels,
                       .number = GF_NUMBER_FLOAT,
                       .tone = page.tone,
                       .profile = page.profile };
    }
  return wrap (g_steal_pointer (&slices), &page, gf_reader_document (reader)->comment);
}

static gboolean
goes_on (G_GNUC_UNUSED double fraction, gpointer cancellable)
{
  return !g_cancellable_is_cancelled (cancellable);
}

static gboolean
add_map (GfPreviewPage *result, const GfFileJob *job, GfSettings *step, GError **error)
{
  if (!gf_settings_find_map (step))
    return TRUE;
  if (!gf_held_maps_orient (step, 1, &job->first_page, job->context->maps, error))
    return FALSE;

  const GfFormat gray = { .sample = GF_SAMPLE_U16, .channels = 1 };
  const GfMap map = { .source = gf_settings_find_map (step)->source,
                      .width = result->pixels->width,
                      .height = result->pixels->height,
                      .n_threads = (int) g_get_num_processors () };

  result->map = gf_image_new (&gray, map.width, map.height, error);
  return result->map
         && gf_map_read (&map, &(GfRect){ 0, 0, map.width, map.height }, result->map->pixels,
                         result->map->stride, error);
}

GfPreviewPage *
gf_preview_page_new (const GfRequest *request, GCancellable *cancellable, GError **error)
{
  g_auto (GfContext) context = { NULL };

  if (!gf_request_check_steps (request, error)
      || !gf_context_open (&context, request, g_get_tmp_dir (), cancellable, error))
    return NULL;

  g_auto (GfFileJob)
      job = { &context, .n_steps = (int) request->steps->len - 1, .first_page_only = TRUE,
              .run = { .progress = goes_on, .progress_data = cancellable } };
  GfSettings step = *gf_file_job_step (&job, job.n_steps);

  job.previews_volume = step.is_volume;

  GfPreviewPage *result = read_excerpt (&job, &step, error);

  if (result)
    result->slices_per_pixel = job.slices_per_pixel;
  if (result && !add_map (result, &job, &step, error))
    g_clear_pointer (&result, gf_preview_page_free);
  return result;
}

GfPreviewPage *
gf_preview_page_new_blank (void)
{
  const GfPage page = { .width = BLANK_SIDE, .height = BLANK_SIDE, .channels = 3 };
  const GfFormat format = gf_page_format (&page);
  GfImage *pixels = gf_image_new (&format, page.width, page.height, NULL);
  GPtrArray *slices = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);

  memset (pixels->pixels, 0, pixels->stride * pixels->height);
  g_ptr_array_add (slices, pixels);
  return wrap (slices, &page, NULL);
}

void
gf_preview_page_free (GfPreviewPage *result)
{
  g_ptr_array_unref (result->slices);
  g_clear_pointer (&result->map, gf_image_free);
  g_free (result->comment);
  g_free (result);
}
