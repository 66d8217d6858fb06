/* SPDX-License-Identifier: GPL-3.0-or-later */

/* tests/fit/straighten.py fits the constants. */

#include "engine/filters/straighten/evidence.h"

#include "engine/core/rank.h"
#include "engine/primitives/gain-map.h"

/* Perspective makes lines converge. Their angle then changes linearly across the picture, by up to
 * this many degrees from the middle to a side. Each degree costs a share of the votes. */
#define MOST_CONVERGENCE 10.0
#define CONVERGENCE_COST 0.02

/* Horizontal lines slope unless they are seen from the front, so their votes count for less. If
 * they fit another angle this well as converging lines, they do not tell the two apart. */
#define HORIZONTAL_WEIGHT 0.6f
#define CONVERGING_FIT    0.9f

/* An angle at least this many degrees from the best is another explanation. */
#define RIVAL_DISTANCE 2.0

/* A piece of horizon has an edge of at least this strength, and this multiple of the sky's. */
#define HORIZON_EDGE     0.15f
#define HORIZON_OVER_SKY 3.0f

enum
{
  N_PIECES = 24, /* across the width */
  SKY_GAP = 5,   /* rows between an edge and the sky that is examined */
  SKY_ROWS = 32
};

/* For each angle in the middle of the picture, the votes at the convergence that gets the most. */
static void
fit_convergence (const GfSweep *sweep, double cost, float *best)
{
  const int most = (int) (MOST_CONVERGENCE / sweep->step);

  memset (best, 0, sweep->count * sizeof (float));
  for (int steps = -most; steps <= most; steps++)
    {
      const float kept = (float) (1.0 - cost * abs (steps) * sweep->step);
      float sums[GF_SWEEP_MOST_ANGLES] = { 0 };

      for (int band = 0; band < GF_SWEEP_BANDS; band++)
        {
          const int shift = (int) lround (steps * ((2.0 * band + 1.0) / GF_SWEEP_BANDS - 1.0));

          for (int i = MAX (-shift, 0); i < sweep->count - MAX (shift, 0); i++)
            sums[i] += sweep->votes[band][i + shift];
        }
      for (int i = 0; i < sweep->count; i++)
        best[i] = MAX (best[i], kept * sums[i]);
    }
}

/* The most votes that one object, such as a post, may have given: those of two adjacent bands. */
static float
votes_of_one_object (const GfSweep *sweep, double angle)
{
  const int index = gf_sweep_index_of (sweep, angle);
  float most = 0.0f;

  for (int band = 1; band < GF_SWEEP_BANDS; band++)
    most = MAX (most, sweep->votes[band - 1][index] + sweep->votes[band][index]);
  return most;
}

/* A tilted camera rotates the vertical in the middle of the picture, however the others converge.
 * Converging horizontals are level only at the horizon, so they can count only against an angle. */
void
gf_vote_on_tilt (GfVote *vote, const GfSweep *horizontals, const GfSweep *verticals, double reach)
{
  const GfSweep *grid = horizontals;
  const float *parallel = horizontals->total_votes;
  float converging[GF_SWEEP_MOST_ANGLES], fitted[GF_SWEEP_MOST_ANGLES];
  float upright[GF_SWEEP_MOST_ANGLES] = { 0 }, sums[GF_SWEEP_MOST_ANGLES] = { 0 };

  fit_convergence (horizontals, 0.0, converging);
  fit_convergence (verticals, CONVERGENCE_COST, fitted);
  for (int i = 0; i < grid->count; i++)
    {
      float position = (float) (i * grid->step / verticals->step);
      const float *pair = fitted + gf_split_position (&position, verticals->count);

      upright[i] = gf_lerp (pair[0], pair[1], position);
      sums[i] = upright[i] + HORIZONTAL_WEIGHT * parallel[i];
    }

  const int best = gf_sweep_find_best (grid, sums, reach);
  const float most_upright = upright[gf_sweep_find_best (grid, upright, reach)];
  float rival = 0.0f;

  for (int i = 0; i < grid->count; i++)
    {
      const float level = fmaxf (parallel[i], CONVERGING_FIT * converging[i]);

      if (abs (i - best) * grid->step >= RIVAL_DISTANCE
          && fabs (grid->first + i * grid->step) <= reach)
        rival = fmaxf (rival, upright[i] + HORIZONTAL_WEIGHT * level);
      vote->dissent[i] = most_upright - upright[i];
    }
  vote->rise = gf_sweep_interpolate (grid, sums, best);

  /* Or one object leans, and the rest is chance. */
  const float most = sums[best], chance = gf_median (sums, grid->count);

  vote->lead = most - fmaxf (rival, chance + votes_of_one_object (verticals, vote->rise));
}

/* One line's means over each piece of the width. */
typedef struct
{
  float edge[N_PIECES], magnitude[N_PIECES];
} Line;

/* The number of pieces in which the line, or one beside it, is a horizon. */
static int
count_horizon (const Line *line)
{
  int lighter = 0, darker = 0;

  for (int piece = 0; piece < N_PIECES; piece++)
    {
      float sky = 0.0f;

      for (int i = SKY_GAP; i < SKY_GAP + SKY_ROWS; i++)
        sky += line[-i].magnitude[piece] / SKY_ROWS;

      const float least = MAX (HORIZON_EDGE, HORIZON_OVER_SKY * sky);

      lighter += MAX (line[-1].edge[piece], line[1].edge[piece]) > least;
      darker += MIN (line[-1].edge[piece], line[1].edge[piece]) < -least;
    }
  return MAX (lighter, darker);
}

GfLines
gf_trace_lines (const GfImage *edges, double rise)
{
  const int width = edges->width, height = edges->height;
  const float slope = (float) tan (rise * G_PI / 180.0), share = (float) N_PIECES / (float) width;
  Line *lines = g_new0 (Line, height);
  float *lengths = g_new0 (float, height);
  float longest = 0.0f;
  GfLines result = { 0 };

  for (int y = 0; y < height; y++)
    {
      for (int piece = 0, x = 0; piece < N_PIECES; piece++)
        {
          float edge = 0.0f, magnitude = 0.0f;

          for (; x < (piece + 1) * width / N_PIECES; x++)
            {
              const int row = (int) ((float) y + 0.5f - slope * ((float) x - (float) width / 2));
              const float value = row >= 0 && row < height
                                      ? ((const float *) edges->pixels)[row * width + x]
                                      : 0.0f;

              edge += value;
              magnitude += fabsf (value);
            }
          lines[y].edge[piece] = share * edge;
          lines[y].magnitude[piece] = share * magnitude;
          lengths[y] += edge;
        }
      lengths[y] = fabsf (lengths[y]);
      longest = MAX (longest, lengths[y]);
    }
  for (int y = 1; y < height - 1; y++)
    {
      result.count += 3 * lengths[y] > longest && lengths[y] > MAX (lengths[y - 1], lengths[y + 1]);
      if (y >= SKY_GAP + SKY_ROWS)
        result.horizon = fmax (result.horizon, (double) count_horizon (lines + y) / N_PIECES);
    }
  g_free (lengths);
  g_free (lines);
  return result;
}
