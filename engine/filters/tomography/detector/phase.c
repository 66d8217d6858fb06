/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Rows are transformed, and each frequency is then filtered down its column with taps of its own. A
 * transform down the columns too would make a row's bits depend on the slab that it is in. High
 * frequencies need few taps, so this is no slower. */

#include "engine/filters/tomography/detector/phase.h"

#include <glib/gi18n-lib.h>

#include "engine/core/memory.h"
#include "engine/core/tiles.h"

/* Planck's constant times the speed of light, in keV mm. */
#define WAVELENGTH_AT_1_KEV 1.239841984e-6

/* Taps fall by e over each blur length, so 3e-4 of their sum lies beyond this many. */
#define REACH_IN_BLURS 8.0

/* For the spectra of the views that are filtered at once, which then stay in the card's cache. */
#define SPECTRA_BYTES ((gsize) 16 << 20)

enum
{
  LEAST_REACH = 8, /* for the faint ringing of a filter that ends at the highest frequency */
  FARTHEST_REACH = GF_LONGEST_FFT * 3 / 8
};

struct GfPhaseFilter
{
  int length, reach;
  int *reaches;
  float *taps;
};

static double
find_reach (double blur)
{
  return ceil (REACH_IN_BLURS * blur) + LEAST_REACH;
}

gboolean
gf_phase_find_blur (const GfReconstructSettings *settings, const GfDetector *detector, double *blur,
                    GError **error)
{
  const GfGeometrySettings *geometry = &settings->geometry;
  const GfPhaseSettings *phase = &settings->phase;
  const gboolean is_cone = geometry->source_distance > 0.0;
  const double magnification =
      is_cone ? geometry->detector_distance / geometry->source_distance : 1.0;
  const double distance =
      is_cone ? geometry->detector_distance - geometry->source_distance : phase->distance;
  g_autofree char *missing = g_strconcat (phase->energy > 0.0 ? "" : ", energy",
                                          is_cone || distance > 0.0 ? "" : ", propagation-distance",
                                          geometry->pixel_size > 0.0 ? "" : ", pixel-size", NULL);

  *blur = 0.0;
  if (phase->delta_beta == 0.0)
    return TRUE;
  if (settings->detector.input != GF_INPUT_TRANSMISSION)
    return gf_refuse (
        error,
        _ ("Phase retrieval takes a scanner's counts, and input is sum. Set delta-beta to 0"));
  if (*missing)
    return gf_refuse (error, _ ("Phase retrieval with delta-beta also takes: %s"), missing + 2);
  if (distance == 0.0)
    return gf_refuse (
        error,
        _ ("Phase retrieval takes a detector-distance that is greater than source-distance"));
  *blur = sqrt (WAVELENGTH_AT_1_KEV / phase->energy * distance / magnification * phase->delta_beta
                / (4.0 * G_PI))
          / (geometry->pixel_size * settings->detector.binning / magnification);

  const double reach = find_reach (*blur);
  const double rows = MIN (2.0 * reach + 1.0, detector->height);
  const double row_floats =
      (double) detector->full_width * settings->detector.binning + GF_LONGEST_FFT;

  if (reach <= FARTHEST_REACH
      && 2.0 * sizeof (float) * rows * row_floats <= (double) gf_memory_available ())
    return TRUE;
  return gf_refuse (
      error,
      _ ("Phase retrieval would reach %.0f pixels, which is more than fits in memory. Check that "
         "energy is in keV and lengths are in mm, or use binning or a lower delta-beta"),
      reach);
}

/* A row that is too long for one transform is cut into pieces, which overlap by the reach. */
static void
retrieve_phase (gconstpointer data, GfStageViews *views)
{
  const GfPhaseFilter *filter = data;
  GfDevice *device = views->device;
  const GfPlaneStack *input = &views->input, *output = &views->output;
  const int width = input->plane.width, step = filter->length - 2 * filter->reach;
  const int n_waves = filter->length / 2 + 1, n_views = gf_plane_stack_count (input);
  const int most =
      gf_rows_that_fit (n_views, sizeof (float[2]) * n_waves * input->height, SPECTRA_BYTES);
  GfFilterColumnsOp op = {
    { gf_plane_new (device, GF_SAMPLE_FLOAT, 2, n_waves, most * input->height), input->height,
      input->first },
    { gf_plane_new (device, GF_SAMPLE_FLOAT, 2, n_waves, most * output->height), output->height,
      output->first },
    gf_stage_table (views, filter->taps, sizeof (float[2]) * n_waves * (filter->reach + 1)),
    gf_stage_table (views, filter->reaches, sizeof (int) * n_waves),
  };

  for (int view = 0; view < n_views; view += most)
    for (int x = 0; x < width; x += step)
      {
        op.input.plane.height = MIN (most, n_views - view) * input->height;
        op.output.plane.height = MIN (most, n_views - view) * output->height;

        const GfRect from = { 0, view * input->height, width, op.input.plane.height };
        const GfRect to = { x, view * output->height, MIN (step, width - x),
                            op.output.plane.height };

        GF_DEVICE_CALL (
            device, fft,
            &(GfFftOp){ gf_plane_crop (&input->plane, &from), x - filter->reach, op.input.plane });
        GF_DEVICE_CALL (device, filter_columns, &op);
        GF_DEVICE_CALL (device, fft,
                        &(GfFftOp){ gf_plane_crop (&output->plane, &to), -filter->reach,
                                    op.output.plane, true });
      }
  gf_device_give_back (device, op.input.plane.pixels);
  gf_device_give_back (device, op.output.plane.pixels);
}

/* The 2 × reach + 1 taps that have the filter's response at as many frequencies down the column. */
static void
design_column (const GfPhaseFilter *filter, double blur, int index)
{
  const double across = blur * 2.0 * G_PI * index / filter->length, damping = 1.0 + across * across;
  const int reach = (int) find_reach (blur / sqrt (damping)), count = 2 * reach + 1;
  double taps[FARTHEST_REACH + 1] = { 0.0 };

  for (int j = 0; j <= reach; j++)
    {
      const double k = 2.0 * G_PI * j / count, cosine = cos (k);
      double wave = (j > 0 ? 2.0 : 1.0) / (damping + blur * blur * k * k), before = wave * cosine;

      /* Chebyshev's recurrence gives cos (k × distance). */
      for (int distance = 0; distance <= reach; distance++)
        {
          const double next = 2.0 * cosine * wave - before;

          taps[distance] += before = wave;
          wave = next;
        }
    }
  taps[0] /= 2.0;
  filter->reaches[index] = reach;
  for (gsize distance = 0; distance <= (gsize) reach; distance++)
    {
      float *pair = filter->taps + distance * (filter->length + 2) + (gsize) 2 * index;

      pair[0] = pair[1] = (float) (taps[distance] / count / filter->length);
    }
}

GfPhaseFilter *
gf_phase_filter_new (GfProjections *projections, double blur)
{
  const int reach = (int) find_reach (blur);
  const int length = MIN (1 << g_bit_storage (projections->width + 2 * reach - 1), GF_LONGEST_FFT);
  GfPhaseFilter *filter = g_new (GfPhaseFilter, 1);

  *filter = (GfPhaseFilter){ length, reach, g_new (int, length / 2 + 1),
                             g_new0 (float, (gsize) (reach + 1) * (length + 2)) };
  for (int index = 0; index <= length / 2; index++)
    design_column (filter, blur, index);
  gf_projections_add_stage (projections, (GfStage){ retrieve_phase, filter, reach });
  return filter;
}

void
gf_phase_filter_free (GfPhaseFilter *filter)
{
  g_free (filter->reaches);
  g_free (filter->taps);
  g_free (filter);
}
