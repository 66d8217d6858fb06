/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where a map has which greys, so that a size of blur is computed only where it shows. Around a
 * feathered selection that is a small part of the picture. */

#pragma once

#include "engine/core/map.h"

#define GF_SURVEY_CELL 32

typedef struct
{
  guint16 least, most;
} GfGreyRange;

typedef struct
{
  GfGreyRange greys;       /* between black and white; with none, `least` is above `most` */
  bool is_black, is_white; /* throughout */
} GfMapCell;

typedef struct
{
  GfRect area;
  int columns, rows;
  GfMapCell *cells;
} GfMapSurvey;

/* Free its cells with g_free (). */
GfMapSurvey gf_map_survey_new (const GfRect *area);

/* Takes note of what gf_map_read () gave for `part`, which is whole rows of the survey's area. */
void gf_map_survey_add (GfMapSurvey *survey, const GfRect *part, const guint8 *pixels, gsize stride,
                        int n_threads);

/* All the cells that `area` touches, taken as one. Only its two flags are set. */
GfMapCell gf_map_survey_sum_up (const GfMapSurvey *survey, const GfRect *area);

/* GfRects within `area` that do not overlap, and hold all its greys in the range. They are chosen
 * to cost little, if each costs its pixels with `margin` around them, and `overhead` pixels more.
 */
GArray *gf_map_survey_find_boxes (const GfMapSurvey *survey, const GfRect *area, GfGreyRange range,
                                  int margin, double overhead);

/* Cuts the longer side in two, and returns the second half. */
GfRect gf_rect_halve (GfRect *rect);
