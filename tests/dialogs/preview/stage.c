/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tests/dialogs/preview/stage.h"

#include <stdlib.h>

static GThread *main_thread;
static gint64 n_pixels_read;

static gboolean
read_on_main_thread (gpointer image, const GfRect *area, guint8 *pixels, gsize stride,
                     G_GNUC_UNUSED GError **error)
{
  g_assert_true (g_thread_self () == main_thread);
  n_pixels_read += (gint64) area->width * area->height;
  gf_image_read (image, area, pixels, stride);
  return TRUE;
}

static GfSource
guarded_source (const GfImage *image)
{
  return (GfSource){ image->format, image->width, image->height, read_on_main_thread,
                     (gpointer) image };
}

gint64
pixels_read (void)
{
  return n_pixels_read;
}

Stage *
stage_new (const GfImage *layer, const char *format)
{
  Stage *stage = g_new0 (Stage, 1);

  stage->input = (GfPreviewInput){ .sources = stage->sources, .format = babl_format (format) };
  stage_add_layer (stage, layer);
  return stage;
}

void
stage_add_layer (Stage *stage, const GfImage *layer)
{
  stage->sources[stage->input.n_sources++] = guarded_source (layer);
}

void
stage_select (Stage *stage, const GfImage *selection)
{
  stage->selection = guarded_source (selection);
  stage->input.selection = &stage->selection;
}

void
stage_open (Stage *stage, const GfSettings *settings)
{
  const GfPreviewer *previewer = gf_filter_is_in_place (settings->filter) ? &gf_in_place_previewer
                                 : settings->filter == &gf_radon_filter
                                     ? &gf_radon_previewer
                                     : &gf_inverse_radon_previewer;

  stage->preview = gf_preview_new (previewer, settings, &stage->input);

  GfViewport viewport = gf_preview_get_state (stage->preview)->viewport;

  viewport.width = VIEW_WIDTH;
  viewport.height = VIEW_HEIGHT;
  gf_preview_set_viewport (stage->preview, &viewport);
}

void
stage_free (Stage *stage)
{
  g_clear_object (&stage->preview);
  g_free (stage);
}

const GfPreviewState *
stage_settle (Stage *stage)
{
  const GfPreviewState *state = gf_preview_get_state (stage->preview);

  while (state->busy)
    g_main_context_iteration (NULL, TRUE);
  return state;
}

void
stage_look (Stage *stage, double zoom, double x, double y)
{
  GfViewport viewport = gf_preview_get_state (stage->preview)->viewport;

  viewport.fit = FALSE;
  viewport.zoom = zoom;
  viewport.center_x = x;
  viewport.center_y = y;
  gf_preview_set_viewport (stage->preview, &viewport);
}

int
frame_difference (const GfFrame *frame, const GfImage *image, const Babl *format)
{
  g_assert_nonnull (frame->surface);

  const GfRect area = { (int) frame->x / frame->factor, (int) frame->y / frame->factor,
                        cairo_image_surface_get_width (frame->surface),
                        cairo_image_surface_get_height (frame->surface) };
  const GfImage part = gf_image_crop (image, area);
  guint8 *expected = g_malloc_n (area.width, 4);
  int most = 0;

  g_assert_cmpint (area.x + area.width, <=, image->width);
  g_assert_cmpint (area.y + area.height, <=, image->height);
  for (int y = 0; y < area.height; y++)
    {
      const guint8 *shown = cairo_image_surface_get_data (frame->surface)
                            + (gsize) y * cairo_image_surface_get_stride (frame->surface);

      babl_process (babl_fish (format, "cairo-ARGB32"), gf_image_row (&part, y), expected,
                    area.width);
      for (int i = 0; i < 4 * area.width; i++)
        most = MAX (most, abs (shown[i] - expected[i]));
    }
  g_free (expected);
  return most;
}

GfImage *
block_means (const GfImage *image, int factor)
{
  GfImage *means = gf_test_image_new (image->format, (image->width + factor - 1) / factor,
                                      (image->height + factor - 1) / factor);

  for (int row = 0; row < means->height; row++)
    for (int column = 0; column < means->width; column++)
      for (int c = 0; c < image->format.channels; c++)
        {
          double sum = 0.0;
          int count = 0;

          for (int y = row * factor; y < MIN ((row + 1) * factor, image->height); y++)
            for (int x = column * factor; x < MIN ((column + 1) * factor, image->width); x++)
              {
                sum += gf_test_get (image, x, y, c);
                count++;
              }
          gf_test_set (means, column, row, c, sum / count);
        }
  return means;
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  main_thread = g_thread_self ();
  babl_init ();
  add_blur_tests ();
  add_transform_tests ();
  add_view_tests ();
  return g_test_run ();
}

gboolean
until_first_picture (G_GNUC_UNUSED double fraction, gpointer render)
{
  return !((GfRender *) render)->frames[GF_FRAME_PICTURE].surface;
}
