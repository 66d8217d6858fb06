/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/deblur/deblur.h"

#include <glib/gi18n-lib.h>

#include "engine/filters/deblur/deconvolve.h"
#include "engine/filters/deblur/softness.h"
#include "engine/filters/denoise/denoise.h"

typedef GfDeblurSettings Settings;

#define CORE_SECONDS_PER_SAMPLE 6e-8 /* without Denoise */

/* What Denoise would leave as fine grain is amplified here, so it runs this much stronger. */
#define DENOISE_GAIN 1.2

/* Denoise measures flat parts, where a JPEG or a camera's own smoothing leaves least. Where other
 * parts show this many times as much noise, it is told their level instead. */
#define MOST_NOISE_RATIO 2

typedef struct
{
  GfSoftness softness;
  GfStep denoise;       /* with its own measurement */
  gboolean tells_noise; /* to Denoise, in place of that */
} Measurement;

static GfSettings
denoise_settings (double strength)
{
  GfSettings settings = gf_settings_default (&gf_denoise_filter);

  gf_denoise_settings (&settings)->luminance = gf_denoise_settings (&settings)->color =
      DENOISE_GAIN * strength;
  return settings;
}

static GfNeeds
needs (const GfSettings *all)
{
  const Settings *settings = gf_deblur_settings (all);
  const GfSettings denoise = denoise_settings (settings->denoise);
  const double most_sigma = settings->sigma > 0 ? settings->sigma : GF_MOST_MEASURED_SIGMA;
  GfNeeds total = gf_settings_needs (&denoise);

  total.margins[0] = total.margins[1] += gf_deconvolve_margin (most_sigma, INFINITY);
  total.edge = GF_EDGE_MIRROR;
  total.light = GF_LIGHT_LINEAR;
  total.measures = TRUE;
  total.outlasts_retouching = settings->sigma > 0; /* one sharp stroke changes the measured blur */
  total.changes_nothing = settings->amount == 0;
  total.scratch_floats += 1 + GF_DECONVOLVE_SPARES;
  total.most_bytes = GF_STREAMING_BYTES;
  total.core_seconds += CORE_SECONDS_PER_SAMPLE;
  total.margins_per_block = 4;
  return total;
}

static void
free_measurement (gpointer data)
{
  gf_step_clear (&((Measurement *) data)->denoise);
  g_free (data);
}

/* No argument affects it, so a dialog measures only once. */
static GBytes *
measure (G_GNUC_UNUSED const GfStep *step, const GfStack *stack, GfRun *run, GError **error)
{
  Measurement *measured = g_new0 (Measurement, 1);
  g_autoptr (GBytes) bytes =
      g_bytes_new_with_free_func (measured, sizeof *measured, free_measurement, measured);
  GfTask task = gf_task_new (run);
  double share = 0.5;

  measured->denoise.settings = gf_settings_default (&gf_denoise_filter);
  if (!gf_step_measure_in_task (&measured->denoise, stack, &task, &share, error)
      || !gf_measure_softness (stack->pages, &task, &measured->softness, error))
    return NULL;

  const double level = gf_step_report (&measured->denoise, NULL).values[0];

  measured->tells_noise = measured->softness.noise > MOST_NOISE_RATIO * level;
  if (!measured->tells_noise)
    measured->softness.noise = level;
  return g_steal_pointer (&bytes);
}

static const Measurement *
measurement_of (const GfStep *step)
{
  return g_bytes_get_data (step->measurement, NULL);
}

static double
sigma_of (const GfStep *step)
{
  const double told = gf_deblur_settings (&step->settings)->sigma;

  return told > 0 ? told : measurement_of (step)->softness.sigma;
}

static void
report (const GfStep *step, GfResults *results, G_GNUC_UNUSED GfNotes *notes)
{
  results->values[0] = sigma_of (step);
}

/* Fills `linear` with the strip's output and `margin` around it, denoised. Returns the strip whose
 * output that is. */
static GfStrip
denoise_into (GfDevice *device, const GfStep *step, const GfStrip *whole, int margin,
              GfPlane *linear, const GfPlane spares[2])
{
  const Measurement *measured = measurement_of (step);
  g_auto (GfStep) denoise = { denoise_settings (gf_deblur_settings (&step->settings)->denoise),
                              g_bytes_ref (measured->denoise.measurement) };
  const GfNeeds own = gf_settings_needs (&denoise.settings);
  GfStrip strip = *whole;
  GfSpan *x = &strip.spans[0], *y = &strip.spans[1];

  if (measured->tells_noise)
    gf_denoise_settings (&denoise.settings)->noise_level = measured->softness.noise;
  for (GfSpan *span = x; span <= y; span++)
    {
      *span = gf_span_new (span->image_size, span->start, span->length, margin, GF_EDGE_MIRROR);
      *span = gf_span_new (span->image_size, span->window_start, span->window_length,
                           own.margins[0], GF_EDGE_MIRROR);
    }

  GfPlane stored =
      gf_plane_crop (&whole->input, &(GfRect){ x->window_start - whole->spans[0].window_start,
                                               y->window_start - whole->spans[1].window_start,
                                               x->window_length, y->window_length });

  stored.curves = NULL;
  strip.input = gf_plane_reshape (&spares[0], x->window_length, y->window_length);
  strip.target = gf_plane_reshape (&spares[1], x->length, y->length);
  strip.progress_end = (whole->progress_start + whole->progress_end) / 2;
  *linear = gf_plane_reshape (linear, x->length, y->length);
  GF_DEVICE_CALL (device, convert, &(GfConvertOp){ stored, strip.input });
  gf_strip_set_light (device, &strip, own.light);
  gf_step_run (device, &denoise, &strip);
  gf_strip_set_light (device, &strip, GF_LIGHT_LINEAR);
  gf_device_stage (device, strip.progress_end, strip.progress_end);
  GF_DEVICE_CALL (device, convert, &(GfConvertOp){ strip.target, *linear });
  return strip;
}

static void
filter_strip (GfDevice *device, GfStep *step, const GfStrip *strip)
{
  const double sigma = sigma_of (step), noise = measurement_of (step)->softness.noise;
  const float amount = (float) gf_deblur_settings (&step->settings)->amount / 100;
  const GfRect output = gf_strip_output_area (strip);
  GfPlane planes[1 + GF_DECONVOLVE_SPARES], *picture = &planes[0];

  if (sigma == 0)
    {
      gf_strip_copy (device, strip);
      return;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (planes); i++)
    planes[i] = gf_plane_new (device, GF_SAMPLE_FLOAT, strip->input.channels, strip->input.width,
                              strip->input.height);

  const GfStrip denoised =
      denoise_into (device, step, strip, gf_deconvolve_margin (sigma, noise), picture, planes + 1);
  const GfRect area = { strip->spans[0].start - denoised.spans[0].start,
                        strip->spans[1].start - denoised.spans[1].start, output.width,
                        output.height };

  if (gf_device_stage (device, denoised.progress_end, strip->progress_end))
    gf_deconvolve (device, picture, sigma, noise, planes + 1);
  if (gf_device_stage (device, strip->progress_end, strip->progress_end))
    device->backend->pointwise (
        device, &(GfPointwiseOp){ .a = { gf_plane_crop (&strip->input, &output), 1 - amount },
                                  .b = { gf_plane_crop (picture, &area), amount },
                                  .target = strip->target });
  for (gsize i = 0; i < G_N_ELEMENTS (planes); i++)
    gf_device_give_back (device, planes[i].pixels);
}

static const GfWork work = {
  .needs = needs, .filter_strip = filter_strip, .measure = measure, .report = report
};

/* clang-format off */

static const GfParam params[] = {
  { .name = "sigma", .label = N_ ("Si_ze (px)"),
    .tooltip = N_ ("The standard deviation of the blur to undo, in pixels; 0 measures it from the sharpest part of the picture"),
    GF_DOUBLE (sigma, 0, 8, 0), GF_SLIDER (0, 8, 2, 2), .flags = GF_PARAM_LENGTH },
  { .name = "denoise", .label = N_ ("De_noise (%)"),
    .tooltip = N_ ("How much of the measured noise is removed first, so that it is not sharpened"),
    GF_DOUBLE (denoise, 0, 200, 100), GF_SLIDER (0, 200, 1, 0) },
  { .name = "amount", .label = N_ ("_Amount (%)"),
    .tooltip = N_ ("How much of the change is applied"),
    GF_DOUBLE (amount, 0, 100, 100), GF_SLIDER (0, 100, 1, 0) },
};

static const GfResult results[] = {
  { .name = "sigma", .digits = 2,
    .blurb = N_ ("The standard deviation of the blur that was undone, in pixels") },
};

static const char *const trials[] = {
  "sigma=1",
};

const GfFilter gf_deblur_filter = {
  .name = "deblur",
  .procedure = "plug-in-gpu-deblur",
  .operation = "gpufilters:deblur",
  .enhances = TRUE,
  .title = N_ ("Deblur (Sharpen)"),
  .menu_label = N_ ("Deb_lur (Sharpen)..."),
  .blurb = N_ ("Sharpen a soft picture by deconvolution, without halos or more grain"),
  GF_TABLE (params, params),
  GF_TABLE (results, results),
  GF_TABLE (trials, trials),
  .flags = GF_FILTER_RESTORES,
  .work = &work,
};

/* clang-format on */
