/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/filters/background-blur/background-blur.h"
#include "engine/filters/background-blur/stretches.h"
#include "engine/filters/background-blur/survey.h"

/* One strip's work, which goes a stretch at a time. */
typedef struct
{
  GfDevice *device;
  const GfBackgroundBlurSettings *settings;
  const GfStrip *whole;
  GfMap reader;
  GfMapSurvey survey;
  int n_levels;

  /* Of the whole window's size. */
  GfPlane map, layer, weights;

  /* Taken when first needed. */
  GfPlane blurred, blurred_weights, canvas;

  GfStrip strip;  /* the present stretch */
  GfPlane so_far; /* its output: the picture, or the canvas once a level is on that */
  GArray *small_areas;
} GfLevels;

static inline GfRect
window_of (const GfStrip *strip)
{
  const GfSpan *x = &strip->spans[0], *y = &strip->spans[1];

  return (GfRect){ x->window_start, y->window_start, x->window_length, y->window_length };
}

static inline GfRect
output_of (const GfStrip *strip)
{
  const GfSpan *x = &strip->spans[0], *y = &strip->spans[1];

  return (GfRect){ x->start, y->start, x->length, y->length };
}

/* `part` of a plane that lies at `place`, both in the image. */
static inline GfPlane
crop (const GfPlane *plane, GfRect place, GfRect part)
{
  return gf_plane_crop (plane,
                        &(GfRect){ part.x - place.x, part.y - place.y, part.width, part.height });
}

/* The Gaussian of a level. */
GfSettings gf_level_settings (double sigma, int level);

/* Room for the layers of a window of this size. */
void gf_levels_take_layer (GfLevels *levels, int width, int height);
void gf_levels_give_back_layers (const GfLevels *levels);

/* The width below which a stretch costs more to start than it saves. */
int gf_levels_least_stretch (const GfLevels *levels);

/* Filters `levels->strip`. `widest` is level 0's Gaussian. */
void gf_levels_filter_stretch (GfLevels *levels, GfStretchKind kind, GfStep *widest);
