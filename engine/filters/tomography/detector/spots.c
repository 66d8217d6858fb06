/* SPDX-License-Identifier: GPL-3.0-or-later */

/* In one view, a small bead or pore looks like a faulty pixel or a stray ray's hit. Pairs of
 * neighbouring views tell them apart: a faulty pixel stays in its place, a hit is gone in the next
 * view, and the sample's detail moves on a little. */

#include "engine/filters/tomography/detector/faults.h"

/* Bright spots are the sample's if this share more of them recur nearby than chance explains. */
#define RECURRING_SHARE 0.15

/* Then only those above this transmission are mended, since no pore is brighter than the beam. */
#define ABOVE_ANY_PORE 1.25f

enum
{
  N_PAIRS = 16,       /* so that a pixel's marks fit in 32 bits */
  LEAST_ERRATIC = 10, /* marks, which must also lie in three quarters of the scan */
  LEAST_RECURRING = 3,
  FARTHEST_MOVE = 16 /* in pixels from view to view */
};

/* For each pixel, a bit for each view in which it is a spot, or a bright one. */
typedef struct
{
  const GfDetector *detector;
  guint *any, *bright;
} Marks;

static void
mark_spots (gconstpointer data, GfStageViews *views)
{
  const GfDetector *detector = data;

  GF_DEVICE_CALL (views->device, mend_spots,
                  &(GfMendSpotsOp){ views->input, views->output, detector->noise, .marks = true });
}

static void
take_marks (int index, float *rows, gpointer data)
{
  const Marks *marks = data;
  const gsize size = (gsize) marks->detector->full_width * marks->detector->full_height;

  for (gsize i = 0; i < size; i++)
    if (rows[i] != 0.0f)
      {
        g_atomic_int_or (&marks->any[i], 1U << index);
        g_atomic_int_or (&marks->bright[i], (guint) (rows[i] > 0.0f) << index);
      }
}

/* The marks of all pixels within reach of this one in its row. */
static guint
gather (const guint *marks, gsize pixel, int width, int reach)
{
  const int x = (int) (pixel % width);
  guint near = 0;

  for (int i = -MIN (reach, x); i <= MIN (reach, width - 1 - x); i++)
    near |= marks[pixel + i];
  return near;
}

/* A detail near the axis lingers in a pixel too, but at other times it is in those beside it. */
static gboolean
is_erratic (guint own, guint near)
{
  int n_quarters = 0;

  for (int shift = 0; shift < 32; shift += 8)
    n_quarters += (own >> shift & 0xff) != 0;
  return n_quarters >= 3
         && __builtin_popcount (own) >= LEAST_ERRATIC * (1 + __builtin_popcount (near & ~own));
}

/* How many more spots of the pairs' first views are followed in the next view, than in a view half
 * a scan away. */
static int
count_recurring (guint own, guint near)
{
  const guint firsts = own & 0x55555555;

  return __builtin_popcount (firsts & near >> 1)
         - __builtin_popcount (firsts & (near >> (N_PAIRS + 1) | near << (N_PAIRS - 1)));
}

gboolean
gf_spots_survey (GfDetector *detector, GfTask *task, GError **error)
{
  const int width = detector->full_width, n_views = detector->n_views;
  const int n_pairs = MIN (N_PAIRS, n_views / 2);
  /* The rim's move in a full turn. */
  const int reach = MIN ((int) (G_PI * width / n_views) + 1, FARTHEST_MOVE);
  const gsize size = (gsize) width * detector->full_height;
  g_auto (GfProjections) projections = gf_detector_transmissions (detector);
  g_autofree guint *bits = gf_try_alloc (2 * size * sizeof *bits, error);
  int views[2 * N_PAIRS];
  gint64 n_bright = 0, n_recurring = 0;

  if (!bits)
    return FALSE;

  Marks marks = { detector, memset (bits, 0, 2 * size * sizeof *bits), bits + size };

  for (int i = 0; i < 2 * n_pairs; i++)
    views[i] = i / 2 * n_views / n_pairs + i % 2;
  gf_projections_add_stage (&projections, (GfStage){ mark_spots, detector, GF_SPOT_REACH });
  if (!gf_projections_read (&projections,
                            &(GfViewBatch){ views,
                                            0,
                                            2 * n_pairs,
                                            { 0, detector->full_height },
                                            .take = take_marks,
                                            .data = &marks },
                            task, error))
    return FALSE;
  for (gsize i = 0; i < size; i++)
    if (marks.any[i] && is_erratic (marks.any[i], gather (marks.any, i, width, GF_SPOT_REACH)))
      {
        detector->beam[i] = NAN;
        marks.bright[i] = 0;
      }
  for (gsize i = 0; i < size; i++)
    if (marks.bright[i])
      {
        n_bright += __builtin_popcount (marks.bright[i]);
        n_recurring += count_recurring (marks.bright[i], gather (marks.bright, i, width, reach));
      }

  const gboolean are_details =
      n_recurring >= LEAST_RECURRING && 2.0 * n_recurring > RECURRING_SHARE * n_bright;

  detector->least_spot = are_details ? ABOVE_ANY_PORE : FLT_MIN;
  detector->spot_share = are_details ? 0.0 : (double) n_bright / (2.0 * n_pairs * size);
  return TRUE;
}
