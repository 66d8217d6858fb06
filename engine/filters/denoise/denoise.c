/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/denoise/denoise.h"

#include <glib/gi18n-lib.h>

#include "engine/filters/denoise/pyramid.h"

typedef GfDenoiseSettings Settings;

/* The fraction of the change in brightness that is withheld at 100%. It costs no PSNR, since the
 * change holds some fine texture too, and it keeps skin from looking like plastic. */
#define GRAIN_KEPT 0.06

/* In the noise's standard deviations: how far a hot pixel lies beyond all its neighbours. */
#define HOT_PIXEL_EXCESS 4

static gboolean
removes_noise (const Settings *settings)
{
  return settings->luminance > 0 || settings->color > 0;
}

static GfNeeds
needs (const GfSettings *all)
{
  const Settings *settings = gf_denoise_settings (all);

  return (GfNeeds){
    .margins = { GF_PYRAMID_MARGIN, GF_PYRAMID_MARGIN },
    .edge = GF_EDGE_MIRROR,
    .light = GF_LIGHT_PERCEPTUAL,
    .measures = settings->noise_level == 0,
    .outlasts_retouching = TRUE,
    .changes_nothing = settings->amount == 0 || !(removes_noise (settings) || settings->hot_pixels),
    .scratch_floats = settings->hot_pixels,
    .grid_bytes = 4.2 * sizeof (float[3]),
    .most_bytes = GF_STREAMING_BYTES,
    .core_seconds = 8e-8,
    .margins_per_block = 4,
  };
}

static GBytes *
measure (G_GNUC_UNUSED const GfStep *step, const GfStack *stack, GfRun *run, GError **error)
{
  GfNoise noise;

  return gf_noise_measure (stack->pages, run, &noise, error) ? g_bytes_new (&noise, sizeof noise)
                                                             : NULL;
}

static GfNoise
noise_of (const GfStep *step, int count)
{
  const double level = gf_denoise_settings (&step->settings)->noise_level;

  if (level > 0)
    return gf_noise_white (level, count);
  return *(const GfNoise *) g_bytes_get_data (step->measurement, NULL);
}

static void
report (const GfStep *step, GfResults *results, G_GNUC_UNUSED GfNotes *notes)
{
  results->values[0] = noise_of (step, 1).level;
}

static void
remove_noise (GfDevice *device, const Settings *settings, const GfNoise *noise,
              const GfStrip *strip)
{
  float boosts[3], amounts[3];

  /* Below 100% some of the noise is left, as even grain. A lower threshold would leave specks. */
  for (int c = 0; c < 3; c++)
    {
      const double strength = (c == 0 ? settings->luminance : settings->color) / 100;

      boosts[c] = (float) MAX (strength, 1);
      amounts[c] =
          (float) (MIN (strength * (c == 0 ? 1 - GRAIN_KEPT : 1), 1) * settings->amount / 100);
    }
  if (noise->level > 0 && removes_noise (settings))
    gf_pyramid_denoise (device, strip, noise, boosts, amounts);
  else
    gf_strip_copy (device, strip);
}

static void
filter_strip (GfDevice *device, GfStep *step, const GfStrip *strip)
{
  const Settings *settings = gf_denoise_settings (&step->settings);
  const GfPlane *input = &strip->input;
  const GfNoise noise = noise_of (step, gf_color_count (input->channels));
  GfStrip mended = *strip;

  if (settings->hot_pixels)
    {
      mended.input =
          gf_plane_new (device, input->sample, input->channels, input->width, input->height);
      mended.input.curves = input->curves;
      mended.input.curve_step = input->curve_step;
      GF_DEVICE_CALL (
          device, mend_hot_pixels,
          &(GfMendHotPixelsOp){ .input = *input,
                                .target = mended.input,
                                .threshold = (float) (HOT_PIXEL_EXCESS * noise.level / 255),
                                .amount = (float) (settings->amount / 100) });
    }
  remove_noise (device, settings, &noise, &mended);
  if (settings->hot_pixels)
    gf_device_give_back (device, mended.input.pixels);
}

static const GfWork work = {
  .needs = needs, .filter_strip = filter_strip, .measure = measure, .report = report
};

/* clang-format off */

static const GfChoice methods[] = {
  [GF_DENOISE_WIENER] = { "wiener", N_ ("Multiscale Wiener") },
};

static const GfParam params[] = {
  { .name = "luminance", .label = N_ ("L_uminance (%)"),
    .tooltip = N_ ("The strength on brightness, as a percentage of what the noise calls for; lower it to keep some grain"),
    GF_DOUBLE (luminance, 0, 200, 100), GF_SLIDER (0, 200, 1, 0) },
  { .name = "color", .label = N_ ("Co_lor (%)"),
    .tooltip = N_ ("The strength on color, as a percentage of what the noise calls for"),
    GF_DOUBLE (color, 0, 200, 100), GF_SLIDER (0, 200, 1, 0) },
  { .name = "noise-level", .label = N_ ("_Noise level"),
    .tooltip = N_ ("The standard deviation of even, fine noise, in 8-bit levels; 0 measures the noise, which suits photographs better"),
    GF_DOUBLE (noise_level, 0, 100, 0), GF_SLIDER (0, 100, 2, 1), .flags = GF_PARAM_ADVANCED },
  { .name = "amount", .label = N_ ("_Amount (%)"),
    .tooltip = N_ ("How much of the change is applied"),
    GF_DOUBLE (amount, 0, 100, 100), GF_SLIDER (0, 100, 1, 0) },
  { .name = "method", .label = N_ ("_Method"),
    .tooltip = N_ ("How the noise is removed"),
    GF_CHOICE (method, methods, GF_DENOISE_WIENER), .flags = GF_PARAM_ADVANCED },
  { .name = "hot-pixels", .label = N_ ("Remove hot pi_xels"),
    .tooltip = N_ ("Replace single bright or dark pixels that stand far outside their neighbors and the noise"),
    GF_BOOLEAN (hot_pixels, FALSE), .revision = 2 },
};

static const GfPreset presets[] = {
  { .name = "keep-grain", .label = N_ ("Keep some grain"), .arguments = "luminance=65" },
  { .name = "color-only", .label = N_ ("Color noise only"), .arguments = "luminance=0" },
  { .name = "strong", .label = N_ ("Strong"), .arguments = "luminance=140 color=160" },
};

static const char *const trials[] = { "hot-pixels=true" };

static const GfResult results[] = {
  { .name = "noise-level", .digits = 2,
    .blurb = N_ ("The noise's standard deviation, in 8-bit levels") },
};

const GfFilter gf_denoise_filter = {
  .name = "denoise",
  .procedure = "plug-in-gpu-denoise",
  .operation = "gpufilters:denoise",
  .enhances = TRUE,
  .title = N_ ("Denoise"),
  .menu_label = N_ ("_Denoise..."),
  .blurb = N_ ("Measure the image's noise and remove it"),
  GF_TABLE (params, params),
  GF_TABLE (presets, presets),
  GF_TABLE (results, results),
  .flags = GF_FILTER_RESTORES,
  GF_TABLE (trials, trials),
  .work = &work,
};

/* clang-format on */
