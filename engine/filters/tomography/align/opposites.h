/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A scan of more than 180° measures some rays twice, from opposite ends. The geometry says which,
 * and in the right one they agree, whatever the beam's hardening and however wide the sample. */

#pragma once

#include "engine/filters/tomography/align/sketch.h"

typedef struct
{
  double axis;     /* its bin */
  double stretch;  /* of the views' positions, to the angles that they really lie at */
  double nearness; /* 1 / the source's distance in bins; negative if the scan runs backwards */
} GfOrbit;

/* Mismatches are near 0 where opposite rays agree, and near 1 where they are unrelated or blank. */
typedef struct
{
  GfOrbit orbit;
  double mismatch;
  double least;    /* that the noise allows, in any orbit */
  double cautious; /* higher where few rays are compared, which may agree by chance */
  double overlap;  /* the degrees beyond 180 */
} GfMatch;

GfMatch gf_opposites_compare (const GfSketch *sketch, GfOrbit orbit);

/* The best match between two bounds: sought on a grid in `coarse`, and improved in `fine`. `rival`
 * is improved too. */
GfMatch gf_opposites_fit (const GfSketch *coarse, const GfSketch *fine, GfOrbit rival, GfOrbit low,
                          GfOrbit high);
