/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The method `fourier`, which needs all of a slice's views at once. So it holds a slab of sinograms
 * where back-projection holds a slab of slices. A layer's sinogram is in memory already. */

#include "engine/filters/tomography/solve/slab.h"

/* Of the progress. */
#define READING_SHARE 0.2

enum
{
  VIEWS_AT_ONCE = 128
};

static void
read_slab (GfDevice *device, const GfSolverJob *job, GfProjections *views, GfRowRange rows,
           guint8 *slab)
{
  const int n_views = job->geometry->n_views;
  const gsize row_size = sizeof (float) * views->width;

  for (int first = 0; first < n_views; first += VIEWS_AT_ONCE)
    if (gf_slab_stage (device, job, rows, READING_SHARE * first / n_views, READING_SHARE))
      gf_projections_load (views,
                           (GfViewBatch){ NULL, first, MIN (VIEWS_AT_ONCE, n_views - first), rows },
                           device, &(GfPlane){ slab + first * row_size * rows.count, row_size });
}

/* One slice's views: in the slab, or else prepared as the back end asks for each. */
typedef struct
{
  const guint8 *in_slab;
  gsize stride;
  const GfProjections *views;
  int row;
  GfTask task; /* for its error */
} Sinogram;

static void
read_view (gpointer data, const GfRect *area, guint8 *pixels, G_GNUC_UNUSED gsize stride)
{
  Sinogram *sinogram = data;
  g_auto (GfProjections) views = gf_projections_copy (sinogram->views);
  GError *error = NULL;

  if (sinogram->in_slab)
    memcpy (pixels, sinogram->in_slab + area->y * sinogram->stride, area->width * sizeof (float));
  else if (!gf_projections_read (
               &views, &(GfViewBatch){ NULL, area->y, 1, { sinogram->row, 1 }, (float *) pixels },
               &(GfTask){ .n_threads = 1 }, &error))
    gf_task_fail (&sinogram->task, error);
}

static void
make_slice (GfDevice *device, GfSolverJob *job, GfFourierOp op, Sinogram sinogram)
{
  GfImage *slice = job->queue ? gf_slab_new_slice (device, job) : NULL;

  op.source = &sinogram;
  op.write = job->queue ? gf_image_write : gf_channel_write;
  op.target = job->queue ? (gpointer) slice : &job->channels[sinogram.row];
  GF_DEVICE_CALL (device, fourier, &op);
  if (sinogram.task.error)
    gf_device_fail (device, sinogram.task.error);
  if (slice)
    gf_slab_send_slice (device, job, slice);
}

void
gf_solve_by_fourier (GfDevice *device, gpointer data)
{
  GfSolverJob *job = data;
  const GfGeometry *geometry = job->geometry;
  const GfSolverSettings *settings = job->settings;
  const gsize row_size = sizeof (float) * geometry->bins,
              sinogram_size = row_size * geometry->n_views;
  const int thickness =
      gf_rows_that_fit (job->end - job->next, sinogram_size, device->memory_budget);
  guint8 *slab = geometry->is_sinogram ? NULL : gf_device_take (device, sinogram_size * thickness);
  g_auto (GfProjections) views = gf_views_new (job->attenuations, geometry, settings->method);
  g_autofree float *kernel = g_malloc (2 * row_size);
  const GfFourierOp op = { .n_views = geometry->n_views,
                           .bins = geometry->bins,
                           .read = read_view,
                           .kernel = kernel,
                           .edge_weights = kernel + geometry->bins,
                           .views = geometry->directions,
                           .beam = gf_geometry_beam (geometry, &job->area),
                           .radius = geometry->kept_radius,
                           .non_negative = settings->non_negative,
                           .area = job->area };

  gf_ramp_build (settings->window, settings->cutoff, geometry->bins, kernel,
                 kernel + geometry->bins);
  for (int first = job->next; first < job->end && !device->error; first += thickness)
    {
      const GfRowRange rows = { first, MIN (thickness, job->end - first) };
      const double start = slab ? READING_SHARE : 0.0, each = (1.0 - start) / rows.count;

      if (slab)
        read_slab (device, job, &views, rows, slab);
      for (int i = 0;
           i < rows.count
           && gf_slab_stage (device, job, rows, start + i * each, start + (i + 1) * each);
           i++)
        make_slice (device, job, op,
                    (Sinogram){ slab ? slab + row_size * i : NULL, row_size * rows.count, &views,
                                first + i });
    }
}
