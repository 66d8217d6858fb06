/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Measures a picture's blur from its power spectrum, and the grain and the steps between a JPEG's
 * blocks, which must not be sharpened. */

#pragma once

#include "engine/core/task.h"

/* In pixels. */
#define GF_MOST_MEASURED_SIGMA 4.0

typedef struct
{
  double sigma; /* in pixels; 0 if the picture is sharp, or has too little detail to tell */
  double noise; /* in 8-bit levels: white noise as strong as the worst grain, or as the blocks */
} GfSoftness;

/* A large picture is sampled, at places that depend only on its size. */
gboolean gf_measure_softness (const GfSource *source, GfTask *task, GfSoftness *softness,
                              GError **error);
