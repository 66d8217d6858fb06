/* SPDX-License-Identifier: GPL-3.0-or-later */

/* SART with ordered subsets, for any beam. For each subset of the views, the slices are projected,
 * each ray's error is spread evenly along its length, and the mean over those views is added.
 * With `smoothing`, a step down the slices' total variation comes before each subset.
 *
 * Every pixel bears on every other, so the whole field is solved whatever area is wanted, and a
 * cone beam's slab is the whole volume. A slab and its views stay on the device. Where a sinogram
 * is too large for that, its views come a subset at a time, and after that its slice too, tile by
 * tile. */

#include "engine/filters/tomography/solve/slab.h"

enum
{
  SUBSET_BITS = 5, /* each subset costs the projector a pass over the slices */
  MOST_SUBSETS = 1 << SUBSET_BITS,
  THICKEST_PARALLEL_SLAB = 32
};

/* GfDiffuseOp's edge at a `smoothing` of 50, as a share of a typical line integral, and how many
 * times larger it starts. It falls geometrically: early passes must wipe out streaks, and the last
 * keep contrast. tests/fit/smoothing.py prints the errors that these were chosen by. */
#define LAST_EDGE_AT_50 2e-5
#define EDGE_FALL       25.0f

/* Where slices are kept. */
typedef struct
{
  GfPlane slab;
  GfImage *spill; /* the field, if it takes several tiles */
} Room;

typedef struct
{
  GfSolverJob *job;
  float edge; /* GfDiffuseOp's in the last step, or 0 for no smoothing */
  int n_subsets;
  int starts[MOST_SUBSETS + 1]; /* the first subset is the largest */
  int *order;                   /* the views, subset after subset */
  GfView *directions;           /* in that order */

  /* For slices that have the same field. */
  GfGeometry field;
  GfProjections views;
  gboolean views_stay;
  GfTiling tiling;
  GfPlane measured, weights, estimate;
  Room now, smoothed; /* which change places at each step of smoothing */

  GfRowRange slices;     /* of the current slab */
  double done, per_view; /* fractions of its work */
} Sart;

/* Subset s has every n-th view from s. Bit-reversed order keeps each far from the last few. */
static void
order_views (Sart *sart)
{
  const GfGeometry *geometry = sart->job->geometry;
  int next = 0;

  for (int i = 0; i < MOST_SUBSETS; i++)
    {
      int first = 0;

      for (int bit = 0; bit < SUBSET_BITS; bit++)
        first = first << 1 | (i >> bit & 1);
      for (int rank = first; rank < geometry->n_views; rank += MOST_SUBSETS, next++)
        {
          sart->order[next] = geometry->order ? geometry->order[rank] : rank;
          sart->directions[next] = geometry->directions[sart->order[next]];
        }
      if (first < geometry->n_views)
        sart->starts[++sart->n_subsets] = next;
    }
}

static void
read_zeros (G_GNUC_UNUSED gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  for (int y = 0; y < area->height; y++)
    memset (pixels + y * stride, 0, area->width * sizeof (float));
}

static void
read_repeating_rows (gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  const GfImage *image = data;

  for (int y = 0; y < area->height; y++)
    memcpy (pixels + y * stride, gf_image_row (image, (area->y + y) % image->height),
            image->stride);
}

static GfImage *
new_floats (GfDevice *device, int width, int height)
{
  GError *error = NULL;
  GfImage *image = gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, 1 }, width, height, &error);

  if (!image)
    gf_device_fail (device, error);
  return image;
}

/* They are the same in every view, and for a parallel beam in every row. */
static void
upload_weights (GfDevice *device, const Sart *sart)
{
  const GfGeometry *field = &sart->field;
  g_autoptr (GfImage) weights =
      new_floats (device, field->bins, field->distance > 0.0 ? field->height : 1);

  for (int row = 0; weights && row < weights->height; row++)
    for (int bin = 0; bin < field->bins; bin++)
      ((float *) gf_image_row (weights, row))[bin] = gf_field_weigh_ray (field, bin, row);
  GF_DEVICE_CALL (device, upload, &sart->weights, 0, 0, read_repeating_rows, weights);
}

/* Views are counted in the subsets' order. */
static GfPlane
measured_views (const Sart *sart, int first, int count)
{
  const int n_rows = sart->slices.count;

  return gf_plane_crop (&sart->measured, &(GfRect){ 0, sart->views_stay ? first * n_rows : 0,
                                                    sart->field.bins, count * n_rows });
}

static void
upload_views (GfDevice *device, Sart *sart, int first, int count)
{
  const GfPlane plane = measured_views (sart, first, count);

  gf_projections_load (&sart->views, (GfViewBatch){ sart->order, first, count, sart->slices },
                       device, &plane);
}

static GfSlab
fetch (GfDevice *device, const Sart *sart, const GfRect *area)
{
  const GfSlab slab = gf_slab_in (&sart->now.slab, sart->slices, area);

  if (sart->now.spill)
    GF_DEVICE_CALL (device, upload, &slab.slices.plane, area->x, area->y, gf_image_read,
                    sart->now.spill);
  return slab;
}

/* Also starts the part of the progress that so many views make with this tile. */
static GfSlab
fetch_tile (GfDevice *device, Sart *sart, int tile, int n_views)
{
  const GfRect area = gf_tiling_get (&sart->tiling, tile);
  const double start = sart->done;

  sart->done = MIN (start + n_views * sart->per_view, 1.0);
  gf_slab_stage (device, sart->job, sart->slices, start, sart->done);
  return fetch (device, sart, &area);
}

/* Takes a tile home from a slab that holds it, if the field is kept there. */
static void
spill_tile (GfDevice *device, const GfSlab *slab, const GfRect *tile, GfImage *spill)
{
  const GfPlane plane =
      gf_plane_crop (&slab->slices.plane, &(GfRect){ tile->x - slab->area.x, tile->y - slab->area.y,
                                                     tile->width, tile->height });

  if (!spill)
    return;
  GF_DEVICE_CALL (device, download, &plane, tile->x, tile->y, gf_image_write, spill);
  gf_device_finish (device);
}

/* A parallel beam's slices are smoothed apart, so that they do not depend on the slabs. */
static void
smooth (GfDevice *device, Sart *sart, float edge)
{
  const Room rough = sart->now;

  gf_slab_stage (device, sart->job, sart->slices, sart->done, sart->done);
  for (int t = 0; t < sart->tiling.count && !device->error; t++)
    {
      const GfRect tile = gf_tiling_get (&sart->tiling, t);
      const GfRect area = gf_rect_intersect (
          sart->tiling.area, (GfRect){ tile.x - 1, tile.y - 1, tile.width + 2, tile.height + 2 });
      const GfSlab source = fetch (device, sart, &area);
      const GfSlab target = gf_slab_in (&sart->smoothed.slab, sart->slices, &area);

      GF_DEVICE_CALL (
          device, diffuse,
          &(GfDiffuseOp){ source.slices, target.slices, edge, sart->field.distance > 0.0 });
      spill_tile (device, &target, &tile, sart->smoothed.spill);
    }
  sart->now = sart->smoothed;
  sart->smoothed = rough;
}

static void
correct_by_subset (GfDevice *device, Sart *sart, int subset)
{
  const int first = sart->starts[subset], count = sart->starts[subset + 1] - first;
  const GfStackBackProjectOp back = { .views =
                                          gf_slab_views_in (&sart->estimate, count, sart->slices),
                                      .directions = sart->directions + first,
                                      .radius = sart->field.radius,
                                      .scale = 1.0f / (float) count,
                                      .accumulate = true,
                                      .non_negative = sart->job->settings->non_negative };
  const GfPlane errors = back.views.plane;

  for (int t = 0; t < sart->tiling.count && !device->error; t++)
    {
      const GfSlab slab = fetch_tile (device, sart, t, count);

      gf_slab_project (device, &sart->field, &slab, back.directions, &back.views, t > 0);
    }
  if (!sart->views_stay)
    upload_views (device, sart, first, count);
  GF_DEVICE_CALL (device, pointwise,
                  &(GfPointwiseOp){ GF_POINTWISE_SUM,
                                    { measured_views (sart, first, count), 1.0f },
                                    { errors, -1.0f },
                                    .target = errors });
  GF_DEVICE_CALL (
      device, pointwise,
      &(GfPointwiseOp){ GF_POINTWISE_PRODUCT,
                        { errors, 1.0f },
                        { gf_plane_corner (&sart->weights, errors.width, errors.height), 1.0f },
                        .target = errors });
  for (int t = 0; t < sart->tiling.count && !device->error; t++)
    {
      const GfSlab slab = fetch_tile (device, sart, t, count);

      gf_slab_back_project (device, &sart->field, &slab, back, false);
      spill_tile (device, &slab, &slab.area, sart->now.spill);
    }
}

/* What lies beyond the field of view was only a guess. Back-projecting nothing clears it. */
static void
deliver (GfDevice *device, Sart *sart)
{
  const GfGeometry *geometry = sart->job->geometry;
  const GfStackBackProjectOp clear = { .views = gf_slab_views_in (&sart->weights, 1, sart->slices),
                                       .directions = sart->directions,
                                       .radius = MIN (geometry->radius, geometry->kept_radius),
                                       .accumulate = true };

  for (int t = 0; t < sart->tiling.count && !device->error; t++)
    {
      const GfSlab slab = fetch_tile (device, sart, t, 0);

      if (clear.radius < sart->field.radius)
        gf_slab_back_project (device, &sart->field, &slab, clear, false);
      gf_slab_deliver (device, sart->job, &slab);
    }
}

static void
solve_slab (GfDevice *device, Sart *sart)
{
  const int iterations = sart->job->settings->iterations, n_steps = iterations * sart->n_subsets;
  const GfSlab slab = gf_slab_in (&sart->now.slab, sart->slices, &sart->tiling.area);

  sart->done = 0.0;
  sart->per_view = 0.5 / sart->field.n_views / sart->tiling.count / iterations;
  gf_slab_stage (device, sart->job, sart->slices, 0.0, 0.0);
  if (sart->now.spill)
    for (int y = 0; y < sart->now.spill->height && gf_device_report (device, 0.0); y++)
      memset (gf_image_row (sart->now.spill, y), 0, sart->now.spill->stride);
  else
    GF_DEVICE_CALL (device, upload, &slab.slices.plane, 0, 0, read_zeros, NULL);
  if (sart->views_stay)
    upload_views (device, sart, 0, sart->field.n_views);
  for (int step = 1; step <= n_steps && !device->error; step++)
    {
      if (sart->edge > 0.0f)
        smooth (device, sart, sart->edge * powf (EDGE_FALL, 1.0f - (float) step / (float) n_steps));
      correct_by_subset (device, sart, (step - 1) % sart->n_subsets);
    }
  deliver (device, sart);
}

gsize
gf_solve_iterating_memory (const GfSolverSettings *settings, const GfGeometry *field, int n_slices)
{
  const gsize subset = gf_divide_up (field->n_views, MOST_SUBSETS);
  const gsize copies = 2 + gf_solver_smooths (settings);
  const GfRect area = gf_field_area (field);

  /* The back ends copy the slices or a subset into layouts of their own. */
  return sizeof (float) * n_slices
         * (copies * area.width * area.height + (field->n_views + 5 * subset) * field->bins);
}

/* Sets views_stay and the tiling, and returns the slabs' thickness. */
static int
fit_to_budget (Sart *sart, int n_slices, gsize budget)
{
  const GfGeometry *field = &sart->field;
  const GfRect area = gf_field_area (field);
  const gsize row_size = field->bins * sizeof (float);

  sart->views_stay = !field->is_sinogram || field->n_views * row_size <= budget / 4;
  if (field->is_sinogram)
    {
      const int subset = sart->starts[1];
      const gsize for_rows = ((sart->views_stay ? field->n_views : subset) + 2 * subset) * row_size;

      sart->tiling =
          gf_tiling_new (&area, (sart->edge > 0.0f ? 2 : 1) * sizeof (float) + GF_PROJECT_SCRATCH,
                         budget - MIN (for_rows, budget / 2));
      return 1;
    }
  sart->tiling = gf_tiling_new_sized (&area, area.width, area.height);
  return field->distance > 0.0
             ? n_slices
             : gf_rows_that_fit (MIN (n_slices, THICKEST_PARALLEL_SLAB),
                                 gf_solve_iterating_memory (sart->job->settings, field, 1), budget);
}

/* Tiles have a border of one pixel for smoothing. */
static Room
new_room (GfDevice *device, const GfTiling *tiling, int thickness)
{
  const int border = tiling->count > 1 ? 2 : 0;
  const Room room = { gf_plane_new (device, GF_SAMPLE_FLOAT, 1, tiling->width + border,
                                    thickness * tiling->height + border),
                      border ? new_floats (device, tiling->area.width, tiling->area.height)
                             : NULL };

  if (room.spill)
    {
      room.spill->x = tiling->area.x;
      room.spill->y = tiling->area.y;
    }
  return room;
}

static void
solve_slices (GfDevice *device, Sart *sart, int first, int end, gboolean overflows)
{
  const GfGeometry *field = &sart->field;

  sart->field = gf_field_new (sart->job->geometry, overflows);
  sart->views = gf_views_new (sart->job->attenuations, field, GF_METHOD_ITERATIVE);

  const int thickness = fit_to_budget (sart, end - first, device->memory_budget);
  const int subset_rows = sart->starts[1] * thickness;

  sart->now = new_room (device, &sart->tiling, thickness);
  if (sart->edge > 0.0f)
    sart->smoothed = new_room (device, &sart->tiling, thickness);
  sart->measured = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, field->bins,
                                 sart->views_stay ? field->n_views * thickness : subset_rows);
  sart->weights = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, field->bins, subset_rows);
  sart->estimate = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, field->bins, subset_rows);
  upload_weights (device, sart);
  for (; first < end && !device->error; first += thickness)
    {
      sart->slices = (GfRowRange){ first, MIN (thickness, end - first) };
      solve_slab (device, sart);
    }
  gf_device_finish (device);
  gf_projections_clear (&sart->views);
  gf_image_free (sart->now.spill);
  gf_image_free (sart->smoothed.spill);
}

void
gf_solve_iteratively (GfDevice *device, gpointer data)
{
  GfSolverJob *job = data;
  const GfGeometry *geometry = job->geometry;
  g_autofree int *order = g_new (int, geometry->n_views);
  g_autofree GfView *directions = g_new (GfView, geometry->n_views);
  const double edge = job->level * LAST_EDGE_AT_50 * pow (job->settings->smoothing / 50.0, 3.0);
  Sart sart = { job, edge >= FLT_MIN ? (float) edge : 0.0f, .order = order,
                .directions = directions };

  order_views (&sart);
  if (geometry->distance > 0.0 && job->next < job->end)
    solve_slices (device, &sart, 0, geometry->height, job->overflows[0]);
  for (int first = job->next, end = first; first < job->end && !device->error; first = end)
    {
      const guint8 overflows = job->overflows[first - job->first];

      while (end < job->end && job->overflows[end - job->first] == overflows)
        end++;
      solve_slices (device, &sart, first, end, overflows);
      if (end < job->end)
        {
          gf_device_give_back_all (device);
          gf_device_trim (device);
        }
    }
}
