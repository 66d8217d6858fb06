/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tone-map/curves.h"

#include "engine/core/rank.h"

/* The constants are choices, not fits: a look has no true picture to be compared with.
 * `scripts/bench defaults` checks them. Luminances are in stops from white. These three are sRGB's
 * levels 146, 3 and 45. The pivot lies above middle grey, so that a face in shade is lifted too. */
#define PIVOT     (-1.8f)  /* shadows lie below it, and highlights above */
#define TOE_START (-10.3f) /* no lift up to here, so that black and its noise stay black */
#define TOE_END   (-5.2f)  /* the full lift from here */

/* The share of their way to the pivot that full compression lifts shadows by. At the default
 * compression that raises level 70 by a third. */
#define FULL_LIFT 0.8f

/* The width, in stops, of the bend between shadows and highlights. */
#define KNEE_STOPS 0.7f

/* The most that tones between the pivot and the top are darkened, in stops. */
#define HIGHLIGHT_DIP 0.15f

/* Lifted shadows look flat, so their detail grows by this fraction for each stop of lift. */
#define DETAIL_PER_STOP 0.2f

/* The share of pixels left above white: the manual's 1%, less five standard errors of sampling. */
#define SHARE_ABOVE_WHITE 0.009

/* White that an earlier filter has rounded upwards by less than this, in stops, is still white. */
#define WHITE_TOLERANCE 1e-3f

/* Where an HDR picture's median is put. Pixels further than HDR_RANGE stops below the top are a
 * black backdrop, and do not count. */
#define HDR_MEDIAN (-2.3f)
#define HDR_RANGE  14.0f

enum
{
  ROUGH_STRIDE = 17 /* samples */
};

static float
find_top (const GfToneSamples *picture, float *scratch)
{
  int n_above = 0, count = 0;

  for (int i = 0; i < picture->count; i++)
    n_above += picture->samples[i].peak > WHITE_TOLERANCE;

  /* Only an HDR picture's top must be exact. */
  const gboolean is_hdr = n_above > SHARE_ABOVE_WHITE * picture->count;

  for (int i = 0; i < picture->count; i += is_hdr ? 1 : ROUGH_STRIDE)
    scratch[count++] = picture->samples[i].peak;

  const float top =
      gf_value_of_rank (scratch, count, count - 1 - (int) (SHARE_ABOVE_WHITE * count));

  return is_hdr ? top : MIN (top, 0);
}

static float
find_headroom (const GfToneSamples *picture, float top, float *scratch)
{
  int count = 0;

  for (int i = 0; i < picture->count; i++)
    if (picture->samples[i].peak > top - HDR_RANGE)
      scratch[count++] = picture->samples[i].log_luminance;

  /* The upper limit lets a picture that is barely above white look like one that is not. */
  const float headroom = top - gf_median (scratch, count) + HDR_MEDIAN;

  return CLAMP (headroom, 0, 2 * top);
}

GfToneAnalysis *
gf_tone_analysis_new (const GfToneSamples *picture, int n_threads)
{
  GfToneAnalysis *analysis = g_new0 (GfToneAnalysis, 1);

  analysis->longer_side = MAX (picture->width, picture->height);
  analysis->layers = gf_tone_layers_new (picture, n_threads);
  if (picture->count == 0)
    return analysis;

  g_autofree float *scratch = g_new (float, picture->count);

  analysis->top = find_top (picture, scratch);
  if (analysis->top > WHITE_TOLERANCE)
    analysis->headroom = find_headroom (picture, analysis->top, scratch);
  return analysis;
}

void
gf_tone_analysis_free (GfToneAnalysis *analysis)
{
  g_free (analysis->layers.detail);
  g_free (analysis->layers.shifts);
  g_free (analysis);
}

/* max (stops, 0), with its corner rounded over KNEE_STOPS to either side. */
static float
soft_ramp (float stops)
{
  const float within = CLAMP (stops + KNEE_STOPS, 0, 2 * KNEE_STOPS);

  return within * within / (4 * KNEE_STOPS) + MAX (stops - KNEE_STOPS, 0);
}

/* The stops by which full compression lifts a base. */
static float
shadow_lift (float base, float shift)
{
  const float t = CLAMP ((base - TOE_START) / (TOE_END - TOE_START), 0, 1);

  return FULL_LIFT * soft_ramp (PIVOT - base - shift) * t * t * (3 - 2 * t);
}

/* The stops by which it darkens one. The dip adds contrast just below the top, as in clouds. */
static float
highlight_drop (const GfToneAnalysis *analysis, float base)
{
  const float span = MAX (MIN (analysis->top, 0) + analysis->headroom - PIVOT, 1);
  const float t = soft_ramp (base - PIVOT) / span;

  return analysis->headroom * t + 4 * HIGHLIGHT_DIP * MAX (t * (1 - t), 0);
}

GfGainMapOp
gf_tone_make_gains (const GfToneAnalysis *analysis, const GfToneMapSettings *settings)
{
  const GfToneLayers *layers = &analysis->layers;
  const gsize n_nodes = gf_gain_map_count_nodes (&layers->grid);
  const float compression = (float) settings->compression / 100;
  /* Highlights are compressed more, as what is left above white loses detail in the roll-off. */
  const float highlights = (1 - powf (1 - compression, 1.5f)) * (float) settings->highlights / 100;
  const float detail = (float) settings->detail / 100;
  /* A flat area may lie at the top, and must not be rounded to just above white. */
  const gboolean is_hdr = compression > 0 && analysis->top > WHITE_TOLERANCE;
  const float white = is_hdr ? MIN (analysis->top + WHITE_TOLERANCE, 100) : 0;
  const float headroom = is_hdr ? analysis->headroom : 0;
  float *gains = g_new (float, n_nodes);
  GfGainMapOp op = { .map = layers->grid,
                     .inverse_white = compression > 0 ? exp2f (-white) : 0,
                     .scale = exp2f ((float) settings->exposure - white) };
  const float darkest = op.map.darkest - white + headroom;

  for (gsize i = 0; i < n_nodes;)
    for (int level = 0; level < op.map.levels; level++, i++)
      {
        const float base = darkest + (float) level / op.map.levels_per_stop - layers->detail[i];
        const float lift = compression * shadow_lift (base, layers->shifts[i]);
        const float drop =
            highlights * highlight_drop (analysis, base + MAX (layers->shifts[i], 0));

        gains[i] = headroom + lift - drop + (detail + DETAIL_PER_STOP * lift) * layers->detail[i];
      }
  op.map.stops = gains;
  return op;
}
