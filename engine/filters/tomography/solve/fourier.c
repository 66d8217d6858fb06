/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The method `fourier`, which needs all of a slice's views at once. So it holds a slab of sinograms
 * where back-projection holds a slab of slices. */

#include "engine/filters/tomography/solve/slab.h"

/* Of the progress. */
#define READING_SHARE 0.2

enum
{
  VIEWS_AT_ONCE = 128
};

static void
make_slice (GfDevice *device, GfSolverJob *job, GfFourierOp op, int index)
{
  GfImage *slice = job->queue ? gf_slab_new_slice (device, job) : NULL;

  op.write = job->queue ? gf_image_write : gf_channel_write;
  op.target = job->queue ? (gpointer) slice : &job->channels[index];
  GF_DEVICE_CALL (device, fourier, &op);
  if (slice)
    gf_slab_send_slice (device, job, slice);
}

void
gf_solve_by_fourier (GfDevice *device, gpointer data)
{
  GfSolverJob *job = data;
  const GfGeometry *geometry = job->geometry;
  const GfSolverSettings *settings = job->settings;
  const int n_views = geometry->n_views, bins = geometry->bins;
  const int thickness = geometry->is_sinogram ? 1
                                              : gf_rows_that_fit (job->end - job->next,
                                                                  sizeof (float) * bins * n_views,
                                                                  device->memory_budget);
  const GfPlane room = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, bins, n_views * thickness);
  g_auto (GfProjections) views = gf_views_new (job->attenuations, geometry, settings->method);
  g_autofree float *kernel = g_new (float, (gsize) 2 * bins);
  GfFourierOp op = { .kernel = kernel,
                     .edge_weights = kernel + bins,
                     .views = geometry->directions,
                     .beam = gf_geometry_beam (geometry, &job->area),
                     .radius = geometry->kept_radius,
                     .non_negative = settings->non_negative,
                     .area = job->area };

  gf_ramp_build (settings->window, settings->cutoff, bins, kernel, kernel + bins);
  for (int first = job->next; first < job->end && !device->error; first += thickness)
    {
      const GfRowRange rows = { first, MIN (thickness, job->end - first) };
      const GfPlaneStack slab = gf_slab_views_in (&room, n_views, rows);
      const double each = (1.0 - READING_SHARE) / rows.count;

      for (int view = 0;
           view < n_views
           && gf_slab_stage (device, job, rows, READING_SHARE * view / n_views, READING_SHARE);
           view += VIEWS_AT_ONCE)
        gf_projections_load (
            &views, (GfViewBatch){ NULL, view, MIN (VIEWS_AT_ONCE, n_views - view), rows }, device,
            &(GfPlane){ (guint8 *) gf_plane_stack_row (&slab, view, 0), room.stride });
      for (int i = 0; i < rows.count
                      && gf_slab_stage (device, job, rows, READING_SHARE + i * each,
                                        READING_SHARE + (i + 1) * each);
           i++)
        {
          op.sinogram = gf_plane_stack_sinogram (&slab, i);
          make_slice (device, job, op, first + i);
        }
    }
}
