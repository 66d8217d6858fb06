/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A strip of Background Blur: reads its map, and hands each stretch of it to the levels. */

#include "engine/filters/background-blur/levels.h"
#include "engine/filters/gaussian/gaussian.h"

#define CORE_SECONDS_PER_SAMPLE 8e-9

/* For each sample of an RGB pixel: a layer, its blur, the composite and the map. */
#define SCRATCH_FLOATS 4

static int
count_levels (double sigma)
{
  return sigma > 1 ? 1 + (int) ceil (2 * log2 (sigma)) : 1;
}

static GfNeeds
needs (const GfSettings *all)
{
  const GfBackgroundBlurSettings *settings = gf_background_blur_settings (all);
  const GfSettings widest = gf_blur_level_gaussian (settings->sigma, 0);
  GfNeeds result = gf_settings_needs (&widest);

  result.margins[0] = result.margins[1] = gf_blur_level_margin (settings, 0);
  result.dithers = settings->dither;
  result.scratch_floats += SCRATCH_FLOATS;
  result.most_bytes = GF_STREAMING_BYTES;
  result.core_seconds = CORE_SECONDS_PER_SAMPLE;
  return result;
}

static void
read_map (gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  GfBlurLevels *levels = data;
  GError *error = NULL;

  if (!gf_map_read (&levels->reader, area, pixels, stride, &error))
    {
      gf_device_fail (levels->device, error);
      return;
    }
  for (int y = 0; y < area->height; y++)
    gf_background_blur_defocus (levels->settings, (guint16 *) (pixels + y * stride), area->width);
  gf_map_survey_add (&levels->survey, area, pixels, stride, levels->reader.n_threads);
}

static GfStrip
strip_of_stretch (const GfStrip *whole, const GfStretch *stretch, int margin)
{
  const GfSpan *all = &whole->spans[0];
  const double progress = (whole->progress_end - whole->progress_start) / all->length;
  GfStrip strip = *whole;

  strip.spans[0] = gf_span_new (all->image_size, stretch->x, stretch->width, margin, GF_EDGE_CLAMP);
  strip.input = crop (&whole->input, window_of (whole), window_of (&strip));
  strip.target = crop (&whole->target, output_of (whole), output_of (&strip));
  strip.progress_start += (stretch->x - all->start) * progress;
  strip.progress_end = strip.progress_start + stretch->width * progress;
  return strip;
}

static void
filter_stretches (GfBlurLevels *levels, GfStep *widest)
{
  const GfRect output = output_of (levels->whole);
  const int margin = gf_blur_level_margin (levels->settings, 0);
  g_autoptr (GArray) stretches = gf_stretches_find (&levels->survey, &output, margin,
                                                    gf_blur_levels_least_stretch_width (levels));

  for (guint i = 0; i < stretches->len; i++)
    {
      const GfStretch *stretch = &g_array_index (stretches, GfStretch, i);

      levels->strip = strip_of_stretch (levels->whole, stretch, margin);
      gf_blur_levels_filter_stretch (levels, stretch->kind, widest);
    }
}

/* The step's state is level 0's Gaussian, so that its matrices are reused by every strip. */
static GfStep *
get_widest (GfStep *step)
{
  if (!step->state)
    {
      const GfStep widest = { gf_blur_level_gaussian (
          gf_background_blur_settings (&step->settings)->sigma, 0) };

      step->state = g_memdup2 (&widest, sizeof widest);
    }
  return step->state;
}

static void
free_widest (gpointer widest)
{
  gf_step_clear (widest);
  g_free (widest);
}

static void
expect_strip (GfStep *step, const GfStrip *strip)
{
  if (gf_background_blur_settings (&step->settings)->aperture == GF_APERTURE_GAUSSIAN)
    gf_gaussian_work.expect_strip (get_widest (step), strip);
}

static void
filter_strip (GfDevice *device, GfStep *step, const GfStrip *strip)
{
  const GfBackgroundBlurSettings *settings = gf_background_blur_settings (&step->settings);
  const GfRect window = window_of (strip);
  GfBlurLevels levels = { .device = device,
                          .settings = settings,
                          .whole = strip,
                          .reader = { .source = settings->map.source,
                                      .width = strip->spans[0].image_size,
                                      .height = strip->spans[1].image_size,
                                      .inverted = settings->invert,
                                      .n_threads = device->n_threads },
                          .survey = gf_map_survey_new (&window),
                          .n_levels = count_levels (settings->sigma) };

  gf_blur_levels_take_layer (&levels, window.width, window.height);
  levels.map = gf_plane_new (device, GF_SAMPLE_U16, 1, window.width, window.height);
  GF_DEVICE_CALL (device, upload, &levels.map, window.x, window.y, read_map, &levels);

  if (!device->error)
    filter_stretches (&levels, get_widest (step));

  gf_blur_levels_give_back_layers (&levels);
  gf_device_give_back (device, levels.map.pixels);
  gf_device_give_back (device, levels.canvas.pixels);
  g_free (levels.survey.cells);
}

const GfWork gf_background_blur_work = {
  .needs = needs,
  .filter_strip = filter_strip,
  .expect_strip = expect_strip,
  .free_state = free_widest,
};
