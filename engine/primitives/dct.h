/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The orthonormal DCT of eight values, in place. Include cpu/vector.h or one-lane.h first. */

#pragma once

/* Half the cosines of multiples of π / 16. */
#define GF_COS_1 0.49039264f
#define GF_COS_2 0.46193977f
#define GF_COS_3 0.41573481f
#define GF_COS_4 0.35355339f
#define GF_COS_5 0.27778512f
#define GF_COS_6 0.19134172f
#define GF_COS_7 0.09754516f

GF_TEMPLATE GfFloats
gf_weigh_two (GfFloats a, float a_weight, GfFloats b, float b_weight)
{
  return gf_fma (a, gf_splat (a_weight), b * b_weight);
}

GF_TEMPLATE GfFloats
gf_weigh_four (const GfFloats x[4], float a, float b, float c, float d)
{
  return gf_fma (x[0], gf_splat (a), gf_fma (x[1], gf_splat (b), gf_weigh_two (x[2], c, x[3], d)));
}

/* The transform's odd coefficients. The matrix is symmetric, so the inverse uses it too. */
GF_TEMPLATE void
gf_dct_odd (const GfFloats from[4], GfFloats to[4])
{
  to[0] = gf_weigh_four (from, GF_COS_1, GF_COS_3, GF_COS_5, GF_COS_7);
  to[1] = gf_weigh_four (from, GF_COS_3, -GF_COS_7, -GF_COS_1, -GF_COS_5);
  to[2] = gf_weigh_four (from, GF_COS_5, -GF_COS_1, GF_COS_7, GF_COS_3);
  to[3] = gf_weigh_four (from, GF_COS_7, -GF_COS_5, GF_COS_3, -GF_COS_1);
}

GF_TEMPLATE void
gf_dct (GfFloats x[8])
{
  const GfFloats sums[4] = { x[0] + x[7], x[1] + x[6], x[2] + x[5], x[3] + x[4] };
  const GfFloats differences[4] = { x[0] - x[7], x[1] - x[6], x[2] - x[5], x[3] - x[4] };
  const GfFloats outer = sums[0] + sums[3], inner = sums[1] + sums[2];
  GfFloats odd[4];

  gf_dct_odd (differences, odd);
  x[0] = (outer + inner) * GF_COS_4;
  x[4] = (outer - inner) * GF_COS_4;
  x[2] = gf_weigh_two (sums[0] - sums[3], GF_COS_2, sums[1] - sums[2], GF_COS_6);
  x[6] = gf_weigh_two (sums[0] - sums[3], GF_COS_6, sums[1] - sums[2], -GF_COS_2);
  GF_UNROLLED
  for (int i = 0; i < 4; i++)
    x[2 * i + 1] = odd[i];
}

GF_TEMPLATE void
gf_inverse_dct (GfFloats x[8])
{
  const GfFloats odd[4] = { x[1], x[3], x[5], x[7] };
  const GfFloats outer = (x[0] + x[4]) * GF_COS_4, inner = (x[0] - x[4]) * GF_COS_4;
  const GfFloats outer_step = gf_weigh_two (x[2], GF_COS_2, x[6], GF_COS_6);
  const GfFloats inner_step = gf_weigh_two (x[2], GF_COS_6, x[6], -GF_COS_2);
  const GfFloats sums[4] = { outer + outer_step, inner + inner_step, inner - inner_step,
                             outer - outer_step };
  GfFloats differences[4];

  gf_dct_odd (odd, differences);
  GF_UNROLLED
  for (int i = 0; i < 4; i++)
    {
      x[i] = sums[i] + differences[i];
      x[7 - i] = sums[i] - differences[i];
    }
}
