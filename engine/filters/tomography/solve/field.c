/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The disc that the iterative method solves, and the rays through it.
 *
 * That is the field of view, unless the sample overflows it. Then what lies outside would pile up
 * in a bright rim, so the disc is made larger, and the projections are continued to its edge. */

#include "engine/filters/tomography/solve/slab.h"

/* A sample overflows if its projections end above this share of their mean. */
#define OVERFLOW_SHARE 0.1

enum
{
  VIEWS_TO_JUDGE_BY = 64,
  VIEWS_FOR_LEVEL = 8
};

/* Attenuations in a row: at its ends, and the means of their magnitudes and of their squares. */
typedef struct
{
  double ends, mean, square;
} Levels;

static Levels
add_levels (Levels a, Levels b)
{
  return (Levels){ a.ends + b.ends, a.mean + b.mean, a.square + b.square };
}

typedef struct
{
  const GfGeometry *geometry;
  int n_rows;
  Levels *levels; /* for each row of each view */
} Measuring;

static void
measure_view (int index, float *rows, gpointer data)
{
  const Measuring *job = data;
  const int width = job->geometry->width;
  const double offset = job->geometry->axis - (width - 1) / 2.0;
  const gboolean offset_axis = job->geometry->overlap > 0.0;
  const int unpaired = offset_axis ? 0 : MIN ((int) (2.0 * fabs (offset)), width - 1);
  const int count = width - unpaired;

  for (int y = 0; y < job->n_rows; y++)
    {
      const float *in_view = rows + (gsize) y * width + (offset > 0.0 ? unpaired : 0);
      double sum = 0.0, squares = 0.0;

      for (int j = 0; j < count; j++)
        {
          sum += fabsf (in_view[j]);
          squares += (double) in_view[j] * in_view[j];
        }
      /* The short side of an offset detector is meant to end within the sample. */
      job->levels[index * job->n_rows + y] =
          (Levels){ offset_axis ? in_view[offset > 0.0 ? 0 : count - 1]
                                : ((double) in_view[0] + in_view[count - 1]) / 2.0,
                    sum / count, squares / count };
    }
}

/* For each row, summed over at most so many views. */
static Levels *
measure_rows (GfProjections *attenuations, const GfGeometry *geometry, GfRowRange rows,
              int most_views, GfTask *task, GError **error)
{
  const int step = geometry->n_views / most_views + 1;
  const int count = gf_divide_up (geometry->n_views, step);
  g_autofree Levels *levels = g_new0 (Levels, (gsize) count * rows.count);
  int views[VIEWS_TO_JUDGE_BY];

  for (int i = 0; i < count; i++)
    views[i] = i * step;
  if (!gf_projections_read (attenuations,
                            &(GfViewBatch){ views, 0, count, rows, .take = measure_view,
                                            .data = &(Measuring){ geometry, rows.count, levels } },
                            task, error))
    return NULL;
  for (int i = rows.count; i < count * rows.count; i++)
    levels[i % rows.count] = add_levels (levels[i % rows.count], levels[i]);
  return g_steal_pointer (&levels);
}

guint8 *
gf_field_find_overflows (const GfProjections *attenuations, const GfGeometry *geometry,
                         GfRowRange rows, GfTask *task, GError **error)
{
  const gboolean together = geometry->is_sinogram || geometry->distance > 0.0;
  g_auto (GfProjections) projections = gf_projections_copy (attenuations);
  g_autofree Levels *levels =
      measure_rows (&projections, geometry, rows, VIEWS_TO_JUDGE_BY, task, error);
  g_autofree Levels *middle = NULL;
  Levels all = { 0 };

  if (!levels
      || (!together
          && !(middle =
                   measure_rows (&projections, geometry, (GfRowRange){ geometry->height / 2, 1 },
                                 VIEWS_TO_JUDGE_BY, task, error))))
    return NULL;

  guint8 *overflows = g_new (guint8, rows.count);

  for (int y = 0; y < rows.count; y++)
    all = add_levels (all, levels[y]);
  /* In a row of air the ends are as high as the mean, so the middle row's mean is the least used.
   */
  for (int y = 0; y < rows.count; y++)
    overflows[y] = middle
                       ? fabs (levels[y].ends) > OVERFLOW_SHARE * MAX (levels[y].mean, middle->mean)
                       : fabs (all.ends) > OVERFLOW_SHARE * all.mean;
  return overflows;
}

/* Each ray is weighted by its own magnitude, so that air hardly counts. */
gboolean
gf_field_measure_level (const GfProjections *attenuations, const GfGeometry *geometry,
                        double *level, GfTask *task, GError **error)
{
  g_auto (GfProjections) projections = gf_projections_copy (attenuations);
  g_autofree Levels *levels = measure_rows (
      &projections, geometry, (GfRowRange){ 0, geometry->height }, VIEWS_FOR_LEVEL, task, error);
  Levels all = { 0 };

  for (int y = 0; levels && y < geometry->height; y++)
    all = add_levels (all, levels[y]);
  *level = all.mean > 0.0 ? all.square / all.mean / geometry->voxel_size : 0.0;
  return levels != NULL;
}

GfGeometry
gf_field_new (const GfGeometry *geometry, gboolean overflows)
{
  const double extent = overflows ? geometry->bins : geometry->extent;
  const double padding = ceil (extent - geometry->extent) + geometry->bins - geometry->width;
  /* Rays further out miss the disc, even when its pixels are interpolated. */
  const double farthest = ceil (extent + 1.0 / geometry->bin_width + 1.0);
  GfGeometry field = *geometry;

  field.extent = extent;
  field.radius = gf_geometry_ray_distance (geometry, extent);
  field.first_bin = (int) CLAMP (farthest - floor (geometry->axis), 0, padding);
  field.bins = field.first_bin + geometry->width
               + (int) CLAMP (farthest + ceil (geometry->axis) - (geometry->width - 1), 0, padding);
  field.axis_bin = geometry->axis + field.first_bin;
  field.coverage = NULL;
  return field;
}

GfRect
gf_field_area (const GfGeometry *field)
{
  /* Only a sinogram's slice, which starts blank, may be written in part. */
  const double radius = MAX (field->radius, field->is_sinogram ? 1.0 : field->slice_width / 2.0);
  const int left = (int) ceil ((field->slice_width - 1) / 2.0 - radius);
  const int top = (int) ceil ((field->slice_height - 1) / 2.0 - radius);

  return (GfRect){ left, top, field->slice_width - 2 * left, field->slice_height - 2 * top };
}

float
gf_field_weigh_ray (const GfGeometry *field, int bin, int row)
{
  const double across = bin - field->axis_bin, miss = gf_geometry_ray_distance (field, across);
  const double reach = field->radius + 1.0; /* of the outermost pixels, when interpolated */
  const double slope =
      field->distance > 0.0 ? (row - field->middle_row) / hypot (field->distance, across) : 0.0;
  const double length = 2.0 * sqrt (fmax (reach * reach - miss * miss, 0.0)) * hypot (1.0, slope);

  /* A step of twice the error would not converge. */
  return length > 1.0 ? (float) (MIN (gf_geometry_coverage (field, bin), 1.0) / length) : 0.0f;
}
