/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Medians and quantiles, without sorting. These reorder the values that they are given. */

#pragma once

#include "engine/primitives/rank.h"

/* The values at `n_quantiles` evenly spread ranks, rising. There must be at least as many values.
 */
void gf_quantiles (float *values, int count, float *quantiles, int n_quantiles);
