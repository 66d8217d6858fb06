/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/solve/volume.h"

#include <glib/gi18n-lib.h>

#include "engine/core/memory.h"
#include "engine/filters/tomography/detector/phase.h"
#include "engine/filters/tomography/detector/rings.h"
#include "engine/filters/tomography/solve/slab.h"

/* About one slab on the card, so that the next can be made while this is written. */
#define MOST_QUEUED_BYTES ((gsize) 3 << 29)

/* Of one core, for choosing a back end. */
#define UPDATES_PER_SECOND 1.5e9

gboolean
gf_volume_find_slices (const GfReconstructSettings *settings, const GfDetector *detector,
                       int *first, int *count, GError **error)
{
  const int last_row = detector->full_height - 1, binning = detector->settings.binning;
  const int last = settings->last_slice < 0 ? last_row : settings->last_slice;

  if (settings->first_slice > last || last > last_row)
    return gf_refuse (error, _ ("Cannot make slices %d to %d: this scan has slices 0 to %d"),
                      settings->first_slice, last, last_row);
  *first = MIN (settings->first_slice / binning, detector->height - 1);
  *count = MIN (last / binning, detector->height - 1) - *first + 1;
  return TRUE;
}

/* Whether every slice depends on every other. */
static gboolean
is_coupled (const GfReconstructSettings *settings, const GfGeometry *geometry)
{
  return settings->solver.method == GF_METHOD_ITERATIVE && geometry->distance > 0.0;
}

gboolean
gf_volume_check_method (const GfReconstructSettings *settings, const GfGeometry *geometry,
                        GError **error)
{
  const gsize needed = gf_solve_iterating_memory (&settings->solver, geometry, geometry->height);

  if (settings->solver.method == GF_METHOD_FOURIER
      && (geometry->distance > 0.0 || !geometry->is_even))
    return gf_refuse (
        error, "%s",
        geometry->distance > 0.0
            ? _ ("The method fourier is for parallel beams, not a fan or a cone. Use fbp")
            : _ ("The method fourier is for evenly spaced angles, and these are not. Use fbp"));
  if (!is_coupled (settings, geometry) || needed <= gf_memory_available ())
    return TRUE;

  g_autofree char *size = g_format_size (needed);

  g_set_error (error, GF_ERROR, GF_ERROR_MEMORY,
               _ ("Iterating a cone beam holds the whole scan and volume at once, and there is not "
                  "enough memory for these %s. Use binning, or the method fbp"),
               size);
  return FALSE;
}

double
gf_volume_core_seconds (const GfReconstructSettings *settings, const GfGeometry *geometry)
{
  if (settings->solver.method == GF_METHOD_FOURIER)
    return 0.0;

  const int passes =
      settings->solver.method == GF_METHOD_ITERATIVE ? 2 * settings->solver.iterations : 1;

  return (double) geometry->slice_width * geometry->slice_height * geometry->height
         * geometry->n_views * passes / UPDATES_PER_SECOND;
}

static gboolean
run_solver (GfSolverJob *job, double core_seconds, GfTask *task, GError **error)
{
  static const GfJob methods[] = {
    [GF_METHOD_FBP] = { gf_solve_by_back_projection },
    [GF_METHOD_BACKPROJECTION] = { gf_solve_by_back_projection },
    [GF_METHOD_ITERATIVE] = { gf_solve_iteratively },
    [GF_METHOD_FOURIER] = { gf_solve_by_fourier, .cpu_only = "method=fourier" },
  };
  GfJob work = methods[job->settings->method];

  work.data = job;
  work.core_seconds = core_seconds;
  return gf_task_run_job (task, &work, error);
}

/* p + c p² */
static void
undo_hardening (gconstpointer data, GfStageViews *views)
{
  const GfOperand p = { views->input.plane, 1.0f };
  const GfOperand scaled = { p.plane, (float) *(const double *) data };

  GF_DEVICE_CALL (views->device, pointwise,
                  &(GfPointwiseOp){ GF_POINTWISE_PRODUCT, scaled, p, p, views->output.plane });
}

/* The views by angle if they jump about, as at golden angles; else NULL. */
static const int *
find_order_for_stripes (const GfGeometry *geometry)
{
  double travel = 0.0;

  for (const GfView *view = geometry->directions + 1;
       view < geometry->directions + geometry->n_views; view++)
    travel += hypot (view->cos - view[-1].cos, view->sin - view[-1].sin);
  return travel > 4.0 * G_PI ? geometry->arcs->order : NULL;
}

gboolean
gf_volume_reconstruct (const GfReconstructSettings *settings, const GfDetector *detector,
                       const GfGeometry *geometry, const GfSink *sink, GfTask *task, double share,
                       GError **error)
{
  const gboolean iterative = settings->solver.method == GF_METHOD_ITERATIVE;
  const GfRect area = { 0, 0, geometry->slice_width, geometry->slice_height };
  GfRowRange slices = { 0 };
  double blur;

  if (!gf_volume_find_slices (settings, detector, &slices.first, &slices.count, error)
      || !gf_volume_check_method (settings, geometry, error)
      || !gf_phase_find_blur (settings, detector, &blur, error))
    return FALSE;

  const GfRowRange rows = is_coupled (settings, geometry)
                              ? (GfRowRange){ 0, geometry->height }
                              : gf_geometry_find_rows (geometry, slices);
  g_auto (GfProjections) attenuations = gf_detector_attenuations (detector);
  GfProjections prepared = gf_detector_binned (detector);
  g_autoptr (GfStripes) stripes = NULL;
  g_autofree guint8 *overflows = NULL;
  double level = 0.0;

  gf_task_step (task, 0.0);
  if ((iterative
       && !(overflows = gf_field_find_overflows (&attenuations, geometry, rows, task, error)))
      || (gf_solver_smooths (&settings->solver)
          && !gf_field_measure_level (&attenuations, geometry, &level, task, error)))
    return FALSE;
  if (settings->remove_rings > 0)
    {
      stripes = gf_stripes_new (
          &prepared, &attenuations, detector->settings.input == GF_INPUT_TRANSMISSION,
          find_order_for_stripes (geometry),
          gf_divide_up (settings->remove_rings, detector->settings.binning), error);
      if (!stripes)
        return FALSE;
    }
  gf_projections_clear (&attenuations);

  /* Stripes go first, since phase retrieval would widen them. */
  g_autoptr (GfPhaseFilter) phase = blur > 0.0 ? gf_phase_filter_new (&prepared, blur) : NULL;

  gf_detector_add_logarithm (detector, &prepared);
  if (settings->beam_hardening > 0.0)
    gf_projections_add_stage (&prepared, (GfStage){ undo_hardening, &settings->beam_hardening });

  g_autoptr (GfQueue) queue =
      gf_queue_new (sink, gf_rows_that_fit (slices.count, sizeof (float) * area.width * area.height,
                                            MIN (MOST_QUEUED_BYTES, gf_memory_available () / 8)));
  GfSolverJob job = {
    &settings->solver,           geometry, &prepared, slices.first, slices.first,
    slices.first + slices.count, area,     overflows, queue,        .level = level
  };

  gf_task_step (task, share);
  return run_solver (&job, gf_volume_core_seconds (settings, geometry), task, error)
         && gf_queue_finish (queue, error);
}

gboolean
gf_sinogram_reconstruct (const GfSolverSettings *settings, const GfSinogram *sinogram,
                         const GfGeometry *geometry, const GfImage *slice, double core_seconds,
                         GfTask *task, GError **error)
{
  const gboolean iterative = settings->method == GF_METHOD_ITERATIVE,
                 in_view = geometry->radius >= 0.0;

  for (int y = 0; (iterative || !in_view) && y < slice->height; y++)
    {
      if (!gf_task_report (task, 0.0, error))
        return FALSE;
      memset (gf_image_row (slice, y), 0, slice->stride);
    }
  if (!in_view)
    return TRUE;

  g_autofree GfSource *pages = gf_sinogram_views (sinogram);
  const GfStack stack = { pages, sinogram->angles };
  const GfProjections attenuations = gf_projections_new (&stack, FALSE);
  g_autofree guint8 *overflows =
      iterative
          ? gf_field_find_overflows (&attenuations, geometry, (GfRowRange){ 0, sinogram->colors },
                                     &(GfTask){ .n_threads = 1 }, error)
          : NULL;
  GfSolverJob job = { settings,
                      geometry,
                      &attenuations,
                      .end = sinogram->colors,
                      .area = gf_image_area (slice),
                      .overflows = overflows };

  for (int c = 0; c < sinogram->colors; c++)
    job.channels[c] = (GfChannel){ slice, c };
  return (overflows || !iterative)
         && (!gf_solver_smooths (settings)
             || gf_field_measure_level (&attenuations, geometry, &job.level,
                                        &(GfTask){ .n_threads = 1 }, error))
         && run_solver (&job, core_seconds, task, error);
}
