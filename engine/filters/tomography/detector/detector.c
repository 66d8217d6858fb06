/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages from a scanner's counts to attenuations. */

#include "engine/filters/tomography/detector/detector.h"

static void
correct_flat_field (gconstpointer data, GfStageViews *views)
{
  const GfDetector *detector = data;
  const gboolean is_light = detector->settings.input == GF_INPUT_TRANSMISSION;
  const GfCorrectViewsOp op = { views->input,
                                views->output,
                                gf_stage_pixel_table (views, detector->dark),
                                gf_stage_pixel_table (views, detector->beam),
                                gf_stage_pixel_table (views, detector->change),
                                gf_stage_view_table (views, detector->times, sizeof (float)),
                                .least = is_light ? detector->darkest : -FLT_MAX,
                                .blank = is_light ? 1.0f : 0.0f };

  GF_DEVICE_CALL (views->device, correct_views, &op);
}

static void
mend_spots (gconstpointer data, GfStageViews *views)
{
  const GfDetector *detector = data;

  GF_DEVICE_CALL (
      views->device, mend_spots,
      &(GfMendSpotsOp){ views->input, views->output, detector->noise, detector->least_spot });
}

static GfRowRange
find_binning_input (gconstpointer data, GfRowRange rows)
{
  const int binning = ((const GfDetector *) data)->settings.binning;

  return (GfRowRange){ rows.first * binning, rows.count * binning };
}

static void
bin_pixels (gconstpointer data, GfStageViews *views)
{
  const GfDetector *detector = data;

  GF_DEVICE_CALL (views->device, bin_views,
                  &(GfBinViewsOp){ views->input, views->output, detector->settings.binning });
}

static void
take_logarithm (gconstpointer data, GfStageViews *views)
{
  const GfDetector *detector = data;
  const GfTakeLogarithmOp op = { views->input, views->output,
                                 gf_stage_view_table (views, detector->drift, sizeof (float)),
                                 detector->darkest };

  GF_DEVICE_CALL (views->device, take_logarithm, &op);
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
  GfProjections projections = gf_detector_counts (detector, GF_FRAME_PROJECTION);

  projections.is_raw = TRUE;
  gf_projections_add_stage (&projections, (GfStage){ correct_flat_field, detector });
  return projections;
}

GfProjections
gf_detector_binned (const GfDetector *detector)
{
  GfProjections projections = gf_detector_transmissions (detector);

  if (detector->least_spot > 0.0f)
    gf_projections_add_stage (&projections, (GfStage){ mend_spots, detector, GF_SPOT_REACH });
  if (detector->settings.binning > 1)
    gf_projections_add_stage (&projections, (GfStage){ bin_pixels, detector, 0, find_binning_input,
                                                       detector->width, detector->height });
  return projections;
}

void
gf_detector_add_logarithm (const GfDetector *detector, GfProjections *projections)
{
  if (detector->settings.input == GF_INPUT_TRANSMISSION)
    gf_projections_add_stage (projections, (GfStage){ take_logarithm, detector });
}

GfProjections
gf_detector_attenuations (const GfDetector *detector)
{
  GfProjections projections = gf_detector_binned (detector);

  gf_detector_add_logarithm (detector, &projections);
  return projections;
}
