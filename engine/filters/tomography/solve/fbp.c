/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Back-projection, filtered or not, a slab at a time. The slab stays on the device while the rows
 * that it needs pass through in batches of views. */

#include "engine/filters/tomography/solve/slab.h"

#define THICKEST_PARALLEL_SLAB 256

/* A cone beam reads the rows at a slab's borders twice, so on the CPU it takes all the memory it
 * can have. The card is as fast as the disk, which can start only after the first of its slabs. */
#define CONE_SLABS_ON_CARD 6
#define CONE_SLAB_MULTIPLE 64

/* For each sample of a batch: as prepared, and filtered. */
#define BATCH_COPIES 2

typedef struct
{
  GfSolverJob *job;
  GfProjections views;
  int batch_size;
  float *kernel, *edge_weights; /* NULL for no filter */
  GfTiling tiling;
  GfPlane slab, sent, filtered;
} Fbp;

/* The most rows that any slab of this thickness projects to. */
static int
count_rows (const GfSolverJob *job, int thickness)
{
  int most = 0;

  for (int first = job->next; first < job->end; first += thickness)
    {
      const GfRowRange slices = { first, MIN (thickness, job->end - first) };
      const int count = gf_geometry_find_rows (job->geometry, slices).count;

      most = MAX (most, count);
    }
  return most;
}

static int
choose_thickness (const Fbp *fbp, const GfDevice *device, gsize budget)
{
  const GfSolverJob *job = fbp->job;
  const gsize slice_size = sizeof (float) * job->area.width * job->area.height;
  const gsize row_size = BATCH_COPIES * sizeof (float) * job->geometry->bins * fbp->batch_size;
  const int n_slices = job->end - job->next;
  const int for_card = CONE_SLAB_MULTIPLE
                       * MAX (gf_divide_up (n_slices, CONE_SLABS_ON_CARD * CONE_SLAB_MULTIPLE), 2);
  const int most = job->geometry->distance == 0.0  ? THICKEST_PARALLEL_SLAB
                   : device->kind == GF_DEVICE_GPU ? for_card
                                                   : n_slices;
  int thickness = MIN (most, n_slices);

  /* Where the rows alone take half of the budget, thinner slabs would save little. */
  while (thickness > 1
         && thickness * slice_size + MIN (count_rows (job, thickness) * row_size, budget / 2)
                > budget)
    thickness -= MAX (thickness / 16, 1);
  return thickness == for_card ? thickness
                               : gf_divide_up (n_slices, gf_divide_up (n_slices, thickness));
}

/* A laboratory's sample is seldom much wider than its cone, so there a row's ends fade away over
 * half its length, where for a parallel beam they go on level. */
static void
build_filter (const Fbp *fbp)
{
  const GfSolverSettings *settings = fbp->job->settings;
  const int bins = fbp->job->geometry->bins, copies = (bins + 1) / 2;

  gf_ramp_build (settings->window, settings->cutoff, bins, fbp->kernel, fbp->edge_weights);
  if (fbp->job->geometry->distance == 0.0)
    return;

  g_autofree float *taps = g_new (float, (gsize) 4 * bins);

  gf_ramp_build (settings->window, settings->cutoff, 2 * bins, taps, taps + (gsize) 2 * bins);
  memset (fbp->edge_weights, 0, bins * sizeof (float));
  for (int beyond = copies; beyond > 0; beyond--)
    {
      const float level = (float) pow (cos (G_PI / 2.0 * beyond / copies), 2.0);

      for (int bin = 0; bin < bins; bin++)
        fbp->edge_weights[bin] += level * taps[bin + beyond];
    }
}

static void
make_tile (GfDevice *device, Fbp *fbp, GfRowRange slices, int tile)
{
  GfSolverJob *job = fbp->job;
  const GfGeometry *geometry = job->geometry;
  const int n_views = geometry->n_views;
  const GfRowRange rows = gf_geometry_find_rows (geometry, slices);
  const GfRect area = gf_tiling_get (&fbp->tiling, tile);
  const GfSlab slab = gf_slab_in (&fbp->slab, slices, &area);
  const double per_view = 1.0 / n_views / fbp->tiling.count;
  double done = (double) tile / fbp->tiling.count;

  for (int first = 0; first < n_views && gf_slab_stage (device, job, slices, done, done);
       first += fbp->batch_size)
    {
      const GfViewBatch batch = { NULL, first, MIN (fbp->batch_size, n_views - first), rows };
      const GfPlaneStack sent = gf_slab_views_in (&fbp->sent, batch.count, rows);
      const GfPlaneStack views =
          fbp->kernel ? gf_slab_views_in (&fbp->filtered, batch.count, rows) : sent;

      /* A single batch is still there from the tile before. */
      if (tile == 0 || batch.count < n_views)
        {
          gf_projections_load (&fbp->views, batch, device, &sent.plane);
          if (fbp->kernel)
            GF_DEVICE_CALL (
                device, filter_rows,
                &(GfFilterRowsOp){ sent.plane, fbp->kernel, fbp->edge_weights, views.plane });
        }
      gf_slab_stage (device, job, slices, done, done + batch.count * per_view);
      gf_slab_back_project (
          device, geometry, &slab,
          (GfStackBackProjectOp){
              .views = views,
              .directions = geometry->directions + first,
              .radius = geometry->kept_radius,
              .scale = 1.0f,
              .accumulate = first > 0,
              .non_negative = job->settings->non_negative && first + batch.count == n_views,
          },
          fbp->kernel != NULL);
      done += batch.count * per_view;
    }
  gf_slab_stage (device, job, slices, done, done);
  gf_slab_deliver (device, job, &slab);
}

/* Sets the batch size and the tiling, and returns the slabs' thickness. */
static int
fit_to_budget (Fbp *fbp, const GfDevice *device)
{
  const gsize budget = device->memory_budget;
  const GfGeometry *geometry = fbp->job->geometry;
  const GfRect *area = &fbp->job->area;

  if (geometry->is_sinogram)
    {
      fbp->batch_size =
          gf_rows_that_fit (geometry->n_views, 2 * sizeof (float) * geometry->bins, budget / 2);
      fbp->tiling = gf_tiling_new (area, sizeof (float), MIN (budget / 2, GF_LARGEST_TRANSFER));
      return 1;
    }
  fbp->batch_size =
      MIN (geometry->distance > 0.0 ? GF_CONE_BATCH : GF_PARALLEL_BATCH, geometry->n_views);
  fbp->tiling = gf_tiling_new_sized (area, area->width, area->height);
  return choose_thickness (fbp, device, budget - budget / GF_PREPARING_PARTS);
}

void
gf_solve_by_back_projection (GfDevice *device, gpointer data)
{
  GfSolverJob *job = data;
  const int bins = job->geometry->bins;

  if (job->next == job->end)
    return;

  g_autofree float *kernel =
      job->settings->method == GF_METHOD_FBP ? g_new (float, (gsize) 2 * bins) : NULL;
  Fbp fbp = { job, gf_views_new (job->attenuations, job->geometry, job->settings->method),
              .kernel = kernel };
  const int thickness = fit_to_budget (&fbp, device);
  const int n_rows = fbp.batch_size * count_rows (job, thickness);

  fbp.slab =
      gf_plane_new (device, GF_SAMPLE_FLOAT, 1, fbp.tiling.width, thickness * fbp.tiling.height);
  fbp.sent = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, bins, n_rows);
  if (kernel)
    {
      fbp.filtered = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, bins, n_rows);
      fbp.edge_weights = kernel + bins;
      build_filter (&fbp);
    }
  for (int first = job->next; first < job->end; first += thickness)
    for (int tile = 0; tile < fbp.tiling.count && !device->error; tile++)
      make_tile (device, &fbp, (GfRowRange){ first, MIN (thickness, job->end - first) }, tile);
  gf_projections_clear (&fbp.views);
}
