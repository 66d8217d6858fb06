/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/rank.h"

void
gf_quantiles (float *values, int count, float *quantiles, int n_quantiles)
{
  if (n_quantiles == 0)
    return;

  const int middle = n_quantiles / 2;
  const int rank = (2 * middle + 1) * count / (2 * n_quantiles);

  quantiles[middle] = gf_value_of_rank (values, count, rank);
  gf_quantiles (values, rank, quantiles, middle);
  gf_quantiles (values + rank + 1, count - rank - 1, quantiles + middle + 1,
                n_quantiles - middle - 1);
}
