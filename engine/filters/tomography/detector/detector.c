/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages from a scanner's counts to attenuations. */

#include "engine/filters/tomography/detector/detector.h"

#include <float.h>

#include "engine/filters/tomography/detector/faults.h"
#include "engine/filters/tomography/detector/transmission.h"

static void
correct_flat_field (gconstpointer data, const GfStageRow *row)
{
  const GfDetector *detector = data;
  const gsize start = (gsize) row->index * detector->full_width;

  gf_row_to_transmission (row->values, detector->full_width, detector->dark + start,
                          detector->gain + start, detector->darkest);
}

static void
fill_non_numbers (gconstpointer data, const GfStageRow *row)
{
  const GfDetector *detector = data;

  gf_row_fill_dead (row->values, detector->full_width, -FLT_MAX, 0.0f);
}

static GfRowRange
find_spots_input (gconstpointer data, GfRowRange rows)
{
  const GfDetector *detector = data;
  const int first = MAX (rows.first - GF_SPOT_REACH, 0);

  return (GfRowRange){ first, MIN (rows.first + rows.count + GF_SPOT_REACH, detector->full_height)
                                  - first };
}

static void
remove_spots (gconstpointer data, const GfStageRow *row)
{
  const GfDetector *detector = data;

  gf_spots_remove (row->input + (gsize) (row->index - row->input_rows.first) * detector->full_width,
                   detector->full_width, row->index, detector->full_height - 1 - row->index,
                   detector->noise, row->values, row->scratch);
}

static GfRowRange
find_binning_input (gconstpointer data, GfRowRange rows)
{
  const int binning = ((const GfDetector *) data)->settings.binning;

  return (GfRowRange){ rows.first * binning, rows.count * binning };
}

static void
bin_pixels (gconstpointer data, const GfStageRow *row)
{
  const GfDetector *detector = data;
  const int binning = detector->settings.binning, width = detector->width;
  const float share = 1.0f / (float) (binning * binning);
  const float *input =
      row->input + (gsize) (row->index * binning - row->input_rows.first) * detector->full_width;
  float *restrict sums = row->values;

  memset (sums, 0, width * sizeof (float));
  for (int y = 0; y < binning; y++, input += detector->full_width)
    for (int x = 0; x < width; x++)
      for (int i = 0; i < binning; i++)
        sums[x] += share * input[x * binning + i];
}

static void
take_logarithm (gconstpointer data, const GfStageRow *row)
{
  const GfDetector *detector = data;

  gf_row_to_attenuation (row->values, detector->width, detector->drift[row->view]);
}

GfProjections
gf_detector_counts (const GfDetector *detector, GfFrameKind kind)
{
  GfProjections counts = gf_projections_new (&detector->scan->stacks[kind],
                                             detector->settings.axis == GF_ROTATION_HORIZONTAL);

  counts.decodes_tone = detector->settings.input == GF_INPUT_TRANSMISSION;
  return counts;
}

GfProjections
gf_detector_transmissions (const GfDetector *detector)
{
  const gboolean is_light = detector->settings.input == GF_INPUT_TRANSMISSION;
  GfProjections projections = gf_detector_counts (detector, GF_FRAME_PROJECTION);

  projections.checks_numbers = TRUE;
  gf_projections_add_stage (
      &projections, (GfStage){ is_light ? correct_flat_field : fill_non_numbers, detector });
  return projections;
}

GfProjections
gf_detector_attenuations (const GfDetector *detector)
{
  const GfDetectorSettings *settings = &detector->settings;
  const gboolean is_light = settings->input == GF_INPUT_TRANSMISSION;
  GfProjections projections = gf_detector_transmissions (detector);

  if (is_light && settings->repair == GF_REPAIR_AUTO)
    gf_projections_add_stage (
        &projections, (GfStage){ remove_spots, detector, find_spots_input, detector->full_width });
  if (settings->binning > 1)
    gf_projections_add_stage (
        &projections, (GfStage){ bin_pixels, detector, find_binning_input, detector->width });
  if (is_light)
    gf_projections_add_stage (&projections, (GfStage){ take_logarithm, detector });
  return projections;
}
