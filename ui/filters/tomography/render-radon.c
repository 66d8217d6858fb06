/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Radon transform's preview: the same scan, with no more detail than the screen can show. */

#include <math.h>

#include "engine/filters/tomography/radon.h"
#include "ui/filters/tomography/previewers.h"
#include "ui/preview/pixels.h"

/* The longest side and the most angles of a first, quick scan. */
#define DRAFT_SIZE 192

/* The most rows and columns in the picture of the sinogram, well within cairo's limit. */
#define SINOGRAM_SIZE 4096

static double
clamp_to_range (const char *name, double value)
{
  const GfParam *param = gf_param_find (&gf_radon_filter, name);

  return CLAMP (value, param->minimum, param->maximum);
}

/* The scan that `record` describes, for a source reduced by `factor`. */
static GfSettings
coarser_scan (const GfRecord *record, int factor, int size)
{
  GfSettings settings = gf_settings_default (&gf_radon_filter);
  GfRadonSettings *radon = gf_radon_settings (&settings);
  const double detector = record->bins * record->scan.bin_width / factor;

  radon->scan = record->scan;
  radon->angles = MIN (record->angles, size);
  radon->bins = record->bins;
  if (factor > 1 || record->bins > 2 * size)
    {
      const int bins = MIN (record->bins, 3 * size / 2);

      radon->scan.bin_width = clamp_to_range ("bin-width", detector / bins);
      radon->bins = MAX (1, (int) round (detector / radon->scan.bin_width));
      radon->scan.center_offset *= (double) radon->bins / record->bins;
    }

  /* Sums lie far above white. */
  radon->scan.values = GF_VALUES_DISPLAY;
  return settings;
}

static gboolean
show_scan (GfRender *render, const GfRecord *record, const GfReduced *from, int size,
           GError **error)
{
  const GfSettings settings = coarser_scan (record, from->factor, size);
  const GfSource source = gf_image_source (from->layer);
  const GfSource mask = from->selection ? gf_image_source (from->selection) : (GfSource){ 0 };
  g_autoptr (GfImage) sinogram =
      gf_radon (&settings, &source, from->selection ? &mask : NULL, 1, &render->run, error);
  g_autoptr (GfImage) picture = sinogram ? gf_thumbnail (sinogram, SINOGRAM_SIZE, error) : NULL;

  if (!picture)
    return FALSE;
  gf_render_show (render, GF_FRAME_SINOGRAM,
                  gf_frame_new (picture, gf_float_format (render->scene->input->format), 1));
  return TRUE;
}

static gboolean
show_draft (GfRender *render, const GfRecord *record, const GfReduced *from, GError **error)
{
  const int factor = gf_divide_up (MAX (from->layer->width, from->layer->height), DRAFT_SIZE);
  g_auto (GfReduced) kept = { 0 };
  const GfReduced *draft = gf_reduced_get (from, factor, NULL, &kept, error);

  return draft && show_scan (render, record, draft, DRAFT_SIZE, error)
         && gf_render_continue (render, error);
}

static gboolean
render_radon (GfRender *render, GError **error)
{
  const GfImage *layer = render->whole.layer;
  const GfViewport *viewport = &render->request.viewport;
  const int size = MAX (2 * DRAFT_SIZE, MAX (viewport->width, viewport->height));
  const int factor = MAX (1, MAX (layer->width, layer->height) / size);
  const GfReduced *reduced =
      gf_reduced_get (&render->whole, factor, NULL, &render->cache->reduced, error);
  GfRecord record;

  if (!reduced
      || !gf_radon_plan (&render->request.settings, layer->width, layer->height, &record, error))
    return FALSE;

  GfFrame picture = gf_frame_new (reduced->layer, render->scene->input->format, factor);

  if (reduced->selection)
    gf_frame_mask (&picture, reduced->selection);
  gf_render_show (render, GF_FRAME_PICTURE, picture);

  if (MAX (layer->width, layer->height) > DRAFT_SIZE
      && !show_draft (render, &record, reduced, error))
    return FALSE;

  return show_scan (render, &record, reduced, size, error);
}

static gboolean
plan (GfSettings *settings, G_GNUC_UNUSED const GfPreviewInput *input, int size[2], GError **error)
{
  GfRecord record;

  if (!gf_radon_plan (settings, size[0], size[1], &record, error))
    return FALSE;
  *gf_radon_settings (settings) = (GfRadonSettings){ record.angles, record.bins, record.scan };
  return TRUE;
}

const GfPreviewer gf_radon_previewer = {
  .render = render_radon,
  .plan = plan,
  .starts_zoomed_out = TRUE,
};
