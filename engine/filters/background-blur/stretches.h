/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where, from left to right, a strip of a map is all black or all white. Around a selection most of
 * it is, and needs at most a plain Gaussian. */

#pragma once

#include "engine/filters/background-blur/survey.h"

typedef enum
{
  GF_STRETCH_MIXED,
  GF_STRETCH_BLACK,
  GF_STRETCH_WHITE /* and so are its margins */
} GfStretchKind;

typedef struct
{
  GfStretchKind kind;
  int x, width;
} GfStretch;

/* Cuts `area` into GfStretches. A black or white one that would be narrower than `least_width`, and
 * not the only one, counts as mixed. */
GArray *gf_stretches_find (const GfMapSurvey *survey, const GfRect *area, int margin,
                           int least_width);
