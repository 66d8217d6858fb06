/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scaling float slices for viewing. */

#pragma once

#include "engine/core/task.h"

/* The numbers that are shown as black and as white. */
typedef struct
{
  float black, white;
} GfLevels;

/* The 0.1st and 99.9th percentiles of the samples, or 0 and 1 if those are equal. */
GfLevels gf_levels_measure (const GfImage *image);

/* Maps them to 0 and 1, without clipping. */
void gf_levels_apply (const GfImage *image, GfLevels levels);

/* Both, with one pair of levels for images of one size. One step of the task. */
gboolean gf_stretch (GPtrArray *images, GfTask *task, GError **error);
