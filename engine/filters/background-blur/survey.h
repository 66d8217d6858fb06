/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The range of a map's values in each square cell, so that a level of blur is computed only where
 * it contributes. For a feathered selection that is a small part of the picture. */

#pragma once

#include "engine/core/map.h"

/* A cell's side, in pixels. */
#define GF_SURVEY_CELL 32

typedef struct
{
  guint16 least, most;
} GfGreyRange;

typedef struct
{
  GfGreyRange greys; /* without pure black and white; if empty, `least` > `most` */
  guint16 least, most;
} GfMapCell;

typedef struct
{
  GfRect area;
  int columns, rows;
  GfMapCell *cells;
} GfMapSurvey;

/* Free its cells with g_free (). */
GfMapSurvey gf_map_survey_new (const GfRect *area);

/* Adds the map's pixels in `part`, which is whole rows of the survey's area. */
void gf_map_survey_add (GfMapSurvey *survey, const GfRect *part, const guint8 *pixels, gsize stride,
                        int n_threads);

/* Merges the extremes, but not the greys, of the cells that `area` touches. */
GfMapCell gf_map_survey_merge (const GfMapSurvey *survey, const GfRect *area);

/* Disjoint GfRects that cover every pixel of `area` whose value is in `range`. They are chosen for
 * a low total cost, where a box costs its area with `margin` around it, plus `overhead` pixels. */
GArray *gf_map_survey_find_boxes (const GfMapSurvey *survey, const GfRect *area, GfGreyRange range,
                                  int margin, double overhead);

/* Cuts the longer side in two, and returns the second half. */
GfRect gf_rect_halve (GfRect *rect);
