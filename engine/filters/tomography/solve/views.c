/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/solve/slab.h"

static GfRowRange
find_real_rows (gconstpointer data, GfRowRange rows)
{
  const GfGeometry *geometry = data;
  const double extent = MAX (geometry->axis, geometry->width - 1 - geometry->axis);
  const double margin = extent * fabs (tan (geometry->tilt)) + 3.0;
  const double top =
      geometry->middle_row + (rows.first - geometry->middle_row) / cos (geometry->tilt);
  const double bottom = top + (rows.count - 1) / cos (geometry->tilt);
  const int first = (int) CLAMP (top - margin, 0.0, geometry->height - 1.0);

  return (GfRowRange){ first,
                       (int) CLAMP (bottom + margin, first, geometry->height - 1.0) - first + 1 };
}

/* A tilted detector is turned upright in two passes: first between rows, at each real column, and
 * then between those columns. */
static void
shear_columns (gconstpointer data, GfStageViews *views)
{
  const GfGeometry *geometry = data;
  const double per_column = -tan (geometry->tilt), per_row = 1.0 / cos (geometry->tilt) - 1.0;

  GF_DEVICE_CALL (views->device, shear_views,
                  &(GfShearViewsOp){ views->input, views->output, true,
                                     -per_column * geometry->axis - per_row * geometry->middle_row,
                                     per_column, per_row });
}

static void
shear_rows (gconstpointer data, GfStageViews *views)
{
  const GfGeometry *geometry = data;
  const double per_column = cos (geometry->tilt) - 1.0, per_row = sin (geometry->tilt);

  GF_DEVICE_CALL (views->device, shear_views,
                  &(GfShearViewsOp){ views->input, views->output, false,
                                     -per_column * geometry->axis - per_row * geometry->middle_row,
                                     per_column, per_row });
}

typedef struct
{
  const GfGeometry *geometry;
  const int *indices;
  float *weights;
} Weighing;

static gboolean
weigh_view (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  const Weighing *job = data;

  gf_geometry_weigh (job->geometry, job->indices[index],
                     job->weights + (gsize) index * job->geometry->bins);
  return TRUE;
}

/* `nearness` is as in GfWeighViewsOp. Only a cone's weights differ in shape from view to view. */
static void
weigh (const GfGeometry *geometry, GfStageViews *views, double scale, float nearness)
{
  const int count = gf_plane_stack_count (&views->input);
  const int step = geometry->distance > 0.0 ? geometry->bins : 0;
  g_autofree float *scales = g_new (float, (gsize) count *(1 + step));

  for (int i = 0; i < count; i++)
    scales[i] = (float) (step > 0 ? scale : scale * geometry->shares[views->indices[i]]);
  if (step > 0)
    gf_parallel_for (views->device->n_threads, count, weigh_view,
                     &(Weighing){ geometry, views->indices, scales + count });

  const float *sent = gf_stage_table (views, scales, sizeof (float) * count * (1 + step));
  const float *weights =
      step > 0 ? sent + count
               : gf_stage_table (views, geometry->coverage, sizeof (float) * geometry->bins);

  GF_DEVICE_CALL (views->device, weigh_views,
                  &(GfWeighViewsOp){ views->input, views->output, geometry->first_bin, sent,
                                     weights, step, nearness, (float) geometry->axis_bin,
                                     (float) geometry->middle_row });
}

static void
weigh_for_fbp (gconstpointer data, GfStageViews *views)
{
  const GfGeometry *geometry = data;

  weigh (geometry, views, 1.0 / (geometry->voxel_size * geometry->bin_width),
         geometry->distance > 0.0 ? (float) (1.0 / geometry->distance) : 0.0f);
}

/* Back-projecting then gives the mean over directions. */
static void
weigh_for_mean (gconstpointer geometry, GfStageViews *views)
{
  weigh (geometry, views, 1.0 / G_PI, 0.0f);
}

/* Scales a row to line integrals in voxels, and continues it to the edge of the field: each end
 * value falls to 0 along a parabola. That starts level, because a kink would make a ring. */
static void
extend_to_field (gconstpointer data, GfStageViews *views)
{
  const GfGeometry *field = data;
  g_autofree float *weights = g_new (float, field->bins);

  for (int bin = 0; bin < field->bins; bin++)
    {
      const int end = CLAMP (bin, field->first_bin, field->first_bin + field->width - 1);
      const double share = (bin - end) / MAX (field->extent - fabs (end - field->axis_bin), 1.0);

      weights[bin] = (float) (MAX (1.0 - share * share, 0.0) / field->voxel_size);
    }

  const GfWeighViewsOp op = { views->input, views->output, field->first_bin,
                              .weights =
                                  gf_stage_table (views, weights, sizeof (float) * field->bins) };

  GF_DEVICE_CALL (views->device, weigh_views, &op);
}

GfProjections
gf_views_new (const GfProjections *attenuations, const GfGeometry *geometry, GfMethod method)
{
  GfProjections views = gf_projections_copy (attenuations);

  if (geometry->tilt != 0.0)
    {
      gf_projections_add_stage (&views, (GfStage){ shear_columns, geometry, 0, find_real_rows });
      gf_projections_add_stage (&views, (GfStage){ shear_rows, geometry });
    }
  gf_projections_add_stage (&views, (GfStage){ gf_method_filters (method)      ? weigh_for_fbp
                                               : method == GF_METHOD_ITERATIVE ? extend_to_field
                                                                               : weigh_for_mean,
                                               geometry, .width = geometry->bins });
  return views;
}
