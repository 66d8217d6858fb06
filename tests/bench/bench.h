/* SPDX-License-Identifier: GPL-3.0-or-later */

/* gf-bench times one job for each line of its input; see bench.py, which also checks the results.
 */

#pragma once

#include "engine/core/device.h"
#include "engine/core/settings.h"
#include "tests/engine/support/filters.h"

typedef struct
{
  GfSettings settings;
  GfImage *input, *output;
  double milliseconds;

  /* While a job runs on data that is already on the card. */
  GfDevice *device;
  GfPlane from, to;
  GfView *views;
  GfBeam beam;
} Bench;

/* Sets the bench's time to the median of several calls, waiting for the card after each. */
void bench_time (Bench *bench, void (*step) (Bench *bench, gpointer data), gpointer data);

/* Each of these works from `from` to `to` on the card. One that cannot fails the device. */
void bench_kernel (Bench *bench);
void bench_blur_volume (Bench *bench);
void bench_filter_kernel (Bench *bench);
void bench_volume (Bench *bench);
void bench_host_volume (Bench *bench);
void bench_phase (Bench *bench);
void bench_npp (Bench *bench);
void bench_baseline (Bench *bench);

/* The bilateral as a textbook has it, from `input` to `output`. */
void bench_plain_bilateral (Bench *bench, gpointer data);
