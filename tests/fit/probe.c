/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the scripts here call through ctypes. Pictures are packed 8-bit grey or RGB. */

#include "engine/core/apply.h"
#include "engine/filters/denoise/denoise.h"
#include "engine/filters/denoise/texture.h"
#include "engine/filters/straighten/straighten.h"
#include "engine/filters/straighten/tilt.h"

/* Fills a row of `features` for each region, and one of `places`: its x and y, and the logarithm of
 * its detail in squared levels, or NaN if it has too few blocks. Returns the number of regions. */
int gf_probe_describe (guint8 *pixels, int height, int width, int channels,
                       float (*features)[GF_TEXTURE_FEATURES], float (*places)[3]);

/* With no settings. */
void gf_probe_denoise (guint8 *pixels, int height, int width, int channels, guint8 *result);

/* Likewise the tilt that Straighten finds, in degrees. */
double gf_probe_rise (guint8 *pixels, int height, int width, int channels);

static GfImage
wrap (guint8 *pixels, int height, int width, int channels)
{
  return (GfImage){ { GF_SAMPLE_U8, channels }, 0,     0, width, height,
                    (gsize) width * channels,   pixels };
}

int
gf_probe_describe (guint8 *pixels, int height, int width, int channels,
                   float (*features)[GF_TEXTURE_FEATURES], float (*places)[3])
{
  const GfImage image = wrap (pixels, height, width, channels);
  const GfSource source = gf_image_source (&image);
  GfRun run = { .n_threads = 1 };
  GfTask task = gf_task_new (&run);
  g_auto (GfBlockSample) sample = { 0 };

  gf_block_sample_take (&sample, &source, &task, NULL);
  for (int i = 0; i < sample.n_regions; i++)
    {
      const GfRegionNoise estimate = gf_texture_describe (sample.regions[i].blocks[0], features[i]);
      const int node[2] = { i % sample.grid.columns, i / sample.grid.columns };

      for (int axis = 0; axis < 2; axis++)
        places[i][axis] =
            ((float) node[axis] - sample.grid.start[axis]) / sample.grid.per_pixel[axis];
      places[i][2] =
          isfinite (estimate.uncertainty) ? estimate.level + 2 * logf (255 * sample.white) : NAN;
    }
  return sample.n_regions;
}

void
gf_probe_denoise (guint8 *pixels, int height, int width, int channels, guint8 *result)
{
  GfImage image = wrap (pixels, height, width, channels),
          target = wrap (result, height, width, channels);
  g_auto (GfStep) step = { gf_settings_default (&gf_denoise_filter) };
  const GfSource source = gf_image_source (&image);
  const GfSink sink = gf_image_sink (&target);

  gf_apply_steps (&step, 1, &(GfStack){ &source, 1 }, NULL, &sink,
                  &(GfRun){ .backend = GF_BACKEND_CPU, .n_threads = 1 }, NULL);
}

double
gf_probe_rise (guint8 *pixels, int height, int width, int channels)
{
  const GfImage image = wrap (pixels, height, width, channels);
  const GfSource source = gf_image_source (&image);
  const GfSettings settings = gf_settings_default (&gf_straighten_filter);
  GfRun run = { .backend = GF_BACKEND_CPU, .n_threads = 1 };
  GfTask task = gf_task_new (&run);
  GfTilt tilt;

  gf_tilt_measure (&source, gf_straighten_settings (&settings)->max_angle, &tilt, &task, NULL);
  return tilt.rise;
}
