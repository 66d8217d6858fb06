/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Blurring a layer with a disc whose radius follows a map. The work is done on nodes, a grid that
 * is anchored to the image and coarse enough to keep every disc small:
 *
 * 1. Shrink: a node is the mean of a square of pixels.
 * 2. Sum the disc around each node, at the mean radius of the pixels that the node serves.
 * 3. Interpolate the sums linearly, and divide the colours by the summed alpha. */

#pragma once

#include "engine/primitives/layers.h"

enum
{
  GF_DISC_MOST_SUMS = 5,
  GF_DISC_COLUMN_STEP = 16, /* the size of `sums`, in nodes, is a multiple of these */
  GF_DISC_ROW_STEP = 8
};

typedef struct
{
  /* As GfCutLayerOp leaves them, and repeated beyond their borders. The result replaces `area` of
   * the layer. Its alpha is divided by the blurred weights, or is 1 if there are none. */
  GfPlane layer, weights, map;
  GfRect area;

  /* The layer will be blended in by this ramp, and covered by one from `high` to twice that. Only
   * pixels that will show get a defined result. */
  GfRamp ramp;

  float radius;       /* in pixels, where the map is white */
  float least_radius; /* above 0 */
  int spacing;        /* of the nodes, in pixels */

  /* The rest is set by gf_disc_blur (). */
  int x, y;   /* the corner of the first node of `sums`, which lies wholly before `area` */
  int reach;  /* of the largest disc, in nodes: `nodes` has so many more on every side */
  int n_sums; /* the premultiplied layer's channels, and the weight if there is one */

  /* Floats, with a row for each channel of a row of nodes. `nodes` has one more: the radius in
   * nodes, or −1 where no pixel shows. */
  GfPlane nodes, sums;
} GfDiscOp;
