/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trying filters on a made-up picture, so that a card's owner can see whether it computes right. */

#pragma once

#include "engine/core/filter.h"
#include "engine/core/image.h"
#include "engine/core/run.h"

/* A picture this wide has work for the largest card, and so gets the kernels that photographs do.
 */
#define GF_TRIAL_WIDTH 1216

/* Runs a filter on a picture, which also serves as its map, or as each projection of
 * its scan. The result is its top layer, or its pages one beneath another. */
GfImage *gf_trial_run (const GfSettings *settings, const GfImage *picture, GfRun *run,
                       GError **error);

typedef struct
{
  int n_runs;
  double gpu_seconds, cpu_seconds;
  double difference; /* the largest, in 8-bit levels of the CPU result's range */
  char worst[256];   /* the run that had it */
  gboolean agrees;
} GfAgreement;

/* Runs each of a filter's trials on the card and on the CPU: in several formats, and on a small
 * picture and one of this width. */
gboolean gf_trials_compare (const GfFilter *filter, int width, GfAgreement *agreement,
                            GError **error);
