/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each strip is blurred once or twice, in float, and split into all its layers on the device. */

#include "engine/filters/frequency-separation/frequency-separation.h"

#include <glib/gi18n-lib.h>

#include "engine/filters/bilateral/bilateral.h"
#include "engine/filters/gaussian/gaussian.h"

/* Up to this, smaller strips repeat little work. */
#define NARROW_MARGIN 128

static int
count_bands (const GfSettings *settings)
{
  return gf_frequency_separation_settings (settings)->fine_sigma > 0 ? 2 : 1;
}

static gboolean
shape (const GfStep *step, GfShape *result, G_GNUC_UNUSED GError **error)
{
  static const GfLayerRole two[] = { { N_ ("Low frequencies") }, { N_ ("High frequencies") } };
  static const GfLayerRole three[] = { { N_ ("Low frequencies") },
                                       { N_ ("Middle frequencies"), .has_mask = TRUE },
                                       { N_ ("High frequencies") } };

  result->region.n_pages = count_bands (&step->settings) + 1;
  result->layers = result->region.n_pages == 2 ? two : three;
  return TRUE;
}

/* The finest band comes first. Both blurs work in perceptual light. */
static GfSettings
blur_settings (const GfSettings *all, int band)
{
  const GfFrequencySeparationSettings *settings = gf_frequency_separation_settings (all);
  const double sigma = band < count_bands (all) - 1 ? settings->fine_sigma : settings->sigma;

  if (settings->method == GF_SEPARATION_BILATERAL)
    {
      GfSettings blur = gf_settings_default (&gf_bilateral_filter);
      GfBilateralSettings *bilateral = gf_bilateral_settings (&blur);

      bilateral->spatial_sigma = sigma;
      bilateral->range_sigma = settings->range_sigma;
      /* Three sigmas, as in Bilateral Blur, up to that filter's largest radius. */
      bilateral->radius = MIN ((int) ceil (3 * sigma), GF_MAX_BILATERAL_RADIUS);
      return blur;
    }

  GfSettings blur = gf_settings_default (&gf_gaussian_filter);
  GfGaussianSettings *gaussian = gf_gaussian_settings (&blur);

  gaussian->sigma_x = gaussian->sigma_y = sigma;
  gaussian->light = GF_LIGHT_PERCEPTUAL;
  return blur;
}

static GfNeeds
needs (const GfSettings *settings)
{
  /* The source is held as floats too. */
  GfNeeds total = { .light = GF_LIGHT_PERCEPTUAL, .scratch_floats = 1 };

  for (int band = 0; band < count_bands (settings); band++)
    {
      const GfSettings blur = blur_settings (settings, band);
      const GfNeeds own = gf_settings_needs (&blur);

      total.margins[0] = total.margins[1] = MAX (total.margins[0], own.margins[0]);
      total.grid_bytes = MAX (total.grid_bytes, own.grid_bytes);
      total.core_seconds += own.core_seconds;
      /* The blur's scratch, a float for its result, and at most one for the band's layer. */
      total.scratch_floats += own.scratch_floats + 2;
    }
  if (total.margins[0] <= NARROW_MARGIN)
    total.most_bytes = GF_STREAMING_BYTES;
  return total;
}

/* The step's state is the array of blurs, so that their plans are reused by every strip. */
static GfStep *
get_blurs (GfStep *step)
{
  const GfSettings blurs[] = { blur_settings (&step->settings, 0),
                               blur_settings (&step->settings, 1) };

  if (!step->state)
    step->state = gf_steps_new (blurs, count_bands (&step->settings));
  return (GfStep *) ((GArray *) step->state)->data;
}

/* `floats` is the input of `whole`. It and the result are encoded as the image is, not linear. */
static GfPlane
blur_band (GfDevice *device, GfStep *blur, const GfStrip *whole, const GfPlane *floats)
{
  const int margin = gf_settings_needs (&blur->settings).margins[0];
  GfStrip strip = *whole;
  GfSpan *x = &strip.spans[0], *y = &strip.spans[1];
  const GfPlane blurred =
      gf_plane_new (device, GF_SAMPLE_FLOAT, floats->channels, x->length, y->length);

  if (device->error)
    return blurred;
  *x = gf_span_new (x->image_size, x->start, x->length, margin, GF_EDGE_CLAMP);
  *y = gf_span_new (y->image_size, y->start, y->length, margin, GF_EDGE_CLAMP);
  strip.input = gf_plane_crop (floats, &(GfRect){ x->window_start - whole->spans[0].window_start,
                                                  y->window_start - whole->spans[1].window_start,
                                                  x->window_length, y->window_length });
  strip.target = blurred;
  strip.input.curves = strip.target.curves = whole->input.curves;
  strip.input.curve_step = strip.target.curve_step = whole->input.curve_step;
  gf_step_run (device, blur, &strip);
  return blurred;
}

static void
filter_strip (GfDevice *device, GfStep *step, const GfStrip *strip)
{
  const int n_bands = count_bands (&step->settings);
  const double share = (strip->progress_end - strip->progress_start) / n_bands;
  const GfRect output = gf_strip_output_area (strip);
  GfPlane stored = strip->input, layers = strip->target;
  const GfPlane floats =
      gf_plane_new (device, GF_SAMPLE_FLOAT, stored.channels, stored.width, stored.height);
  GfSplitBandsOp op = { .n_bands = n_bands, .half = strip->format->is_half };

  stored.curves = layers.curves = NULL;
  GF_DEVICE_CALL (device, convert, &(GfConvertOp){ stored, floats });
  for (int band = 0; band < n_bands; band++)
    {
      GfStrip part = *strip;

      part.progress_start += share * band;
      part.progress_end = part.progress_start + share;
      op.blurs[band] = blur_band (device, &get_blurs (step)[band], &part, &floats);
      op.bands[band] = gf_strip_page (&layers, n_bands - band, n_bands + 1);
    }
  op.base = gf_strip_page (&layers, 0, n_bands + 1);
  op.source = gf_plane_crop (&stored, &output);
  if (gf_device_stage (device, strip->progress_end, strip->progress_end))
    device->backend->split_bands (device, &op);
  for (int band = 0; band < n_bands; band++)
    gf_device_give_back (device, op.blurs[band].pixels);
  gf_device_give_back (device, floats.pixels);
}

const GfWork gf_frequency_separation_work = {
  .needs = needs,
  .filter_strip = filter_strip,
  .shape = shape,
  .free_state = (GDestroyNotify) g_array_unref,
};
