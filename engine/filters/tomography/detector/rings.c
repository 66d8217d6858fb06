/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/detector/rings.h"

#include "engine/core/tiles.h"

enum
{
  VIEWS_AT_ONCE = 64
};

struct GfStripes
{
  GfProjections attenuations;
  GfFindStripesOp search;
  GfViewPeriod *periods; /* for each view */
  GfImage *found;        /* for each pixel */
  guint8 *is_known;      /* for each row */
};

static void
find_in_rows (GfStripes *stripes, GfDevice *device, GfRowRange rows)
{
  const int bins = stripes->found->width, n_views = stripes->attenuations.stack->n_pages;
  const GfPlane summary =
      gf_plane_new (device, GF_SAMPLE_FLOAT, 1, bins, GF_SUMMARY_SIZE * rows.count);
  GfPlane plane = gf_plane_new (device, GF_SAMPLE_FLOAT, 1, bins, VIEWS_AT_ONCE * rows.count);
  GfFindStripesOp search = stripes->search;
  GfSumPeriodsOp sum = { .output = { gf_plane_corner (&summary, bins, rows.count), rows.count,
                                     rows.first } };

  GF_DEVICE_CALL (device, pointwise, &(GfPointwiseOp){ .target = summary });
  for (int first = 0; first < n_views && !device->error; first += VIEWS_AT_ONCE)
    {
      const int count = MIN (VIEWS_AT_ONCE, n_views - first);
      GfStageViews views = { device };

      sum.input = (GfPlaneStack){ gf_plane_corner (&plane, bins, count * rows.count), rows.count,
                                  rows.first };
      gf_projections_load (&stripes->attenuations, (GfViewBatch){ NULL, first, count, rows },
                           device, &sum.input.plane);
      sum.periods =
          gf_stage_table (&views, stripes->periods + first, count * sizeof (GfViewPeriod));
      sum.begins = first == 0;
      GF_DEVICE_CALL (device, sum_periods, &sum);
      gf_device_give_back (device, views.tables[0]);
    }
  plane.height = rows.count;
  search.summary = (GfPlaneStack){ summary, rows.count, rows.first };
  search.output = (GfPlaneStack){ plane, rows.count, rows.first };
  for (; search.pass < GF_STRIPES_N_PASSES; search.pass++)
    GF_DEVICE_CALL (device, find_stripes, &search);
  GF_DEVICE_CALL (device, download, &plane, 0, rows.first, gf_image_write, stripes->found);
  memset (stripes->is_known + rows.first, gf_device_finish (device), rows.count);
  gf_device_give_back (device, summary.pixels);
  gf_device_give_back (device, plane.pixels);
}

static void
find_stripes (gconstpointer data, GfDevice *device, GfRowRange rows)
{
  GfStripes *stripes = (GfStripes *) data;
  const int end = rows.first + rows.count;
  const int most =
      gf_rows_that_fit (rows.count, (GF_SUMMARY_SIZE + VIEWS_AT_ONCE) * stripes->found->stride,
                        device->memory_budget / GF_PREPARING_PARTS);

  for (int first = rows.first, count; first < end && !device->error; first += MAX (count, 1))
    {
      for (count = 0; count < MIN (most, end - first) && !stripes->is_known[first + count];)
        count++;
      if (count > 0)
        find_in_rows (stripes, device, (GfRowRange){ first, count });
    }
}

static void
remove_stripes (gconstpointer data, GfStageViews *views)
{
  const GfStripes *stripes = data;
  GfCorrectViewsOp op = { views->input, views->output, .least = -FLT_MAX,
                          .blank = stripes->search.as_gain };

  *(stripes->search.as_gain ? &op.beam : &op.dark) =
      gf_stage_pixel_table (views, (const float *) stripes->found->pixels);
  GF_DEVICE_CALL (views->device, correct_views, &op);
}

GfStripes *
gf_stripes_new (GfProjections *projections, const GfProjections *attenuations, gboolean is_light,
                const int *order, int width, GError **error)
{
  const int n_views = attenuations->stack->n_pages, n_periods = MIN (n_views, GF_MOST_PERIODS);
  GfImage *found = gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, 1 }, attenuations->width,
                                 attenuations->height, error);

  if (!found)
    return NULL;

  GfStripes *stripes = g_new (GfStripes, 1);

  *stripes = (GfStripes){ gf_projections_copy (attenuations),
                          { .n_periods = n_periods, .width = width, .as_gain = is_light },
                          g_new (GfViewPeriod, n_views),
                          found,
                          g_new0 (guint8, found->height) };
  for (int p = 0; p < n_periods; p++)
    for (int start = p * n_views / n_periods, end = (p + 1) * n_views / n_periods, i = start;
         i < end; i++)
      stripes->periods[order ? order[i] : i] = (GfViewPeriod){ p, 1.0f / (float) (end - start) };
  gf_projections_add_stage (projections,
                            (GfStage){ remove_stripes, stripes, .measure = find_stripes });
  return stripes;
}

void
gf_stripes_free (GfStripes *stripes)
{
  gf_projections_clear (&stripes->attenuations);
  gf_image_free (stripes->found);
  g_free (stripes->periods);
  g_free (stripes->is_known);
  g_free (stripes);
}
