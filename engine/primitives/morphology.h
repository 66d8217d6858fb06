/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Grey-scale dilation and erosion. One pass along each axis makes a square window. */

#pragma once

#include "engine/primitives/plane.h"

/* Each colour becomes the largest, or the least, within `radius` along one axis. The window stops
 * at the borders. Alpha is copied, and fully transparent pixels neither count nor change. Both
 * planes are floats of one size, without a curve. */
typedef struct
{
  GfPlane input;
  int radius;
  bool vertical;
  bool erodes; /* takes the least */
  GfPlane target;
} GfDilateOp;
