/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The pieces into which the work of a filter's `filter_strip` is cut. */

#pragma once

#include "engine/core/device.h"
#include "engine/core/stack.h"

/* A `most_bytes` that keeps a job within 512 MB. */
#define GF_STREAMING_BYTES ((gsize) 384 << 20)

/* One axis of a strip, in the image's coordinates. */
typedef struct
{
  int image_size;
  int start, length; /* the output */

  /* The input: the output and its margins. It stops at the image's borders, so an edge mode can be
   * applied at its own. Under GF_EDGE_WRAP it is the whole axis, or runs on past the borders. */
  int window_start, window_length;
} GfSpan;

typedef struct
{
  GfSpan spans[3]; /* x, y and pages */

  /* The windows, and the output. Several pages, or layers, lie one beneath another. */
  GfPlane input, target;
  const GfFormat *format; /* the stack's */
  double progress_start, progress_end;
} GfStrip;

/* What a filter needs at given settings. */
typedef struct
{
  int margins[3]; /* a pixel's reach: along x and y, and across pages, which then come as floats */
  GfEdge edge;    /* under GF_EDGE_WRAP that goes on at the opposite border */
  GfLight light;
  gboolean measures;            /* it must see the whole stack first */
  double measuring_share;       /* of the progress, if that is not the usual small part */
  gboolean outlasts_retouching; /* the measurement holds after a small part of the stack changes */
  gboolean changes_nothing;
  gboolean sharpens; /* so these settings count as GF_FILTER_RESTORES */
  gboolean dithers;  /* integer results, even if other filters follow it */

  double scratch_floats; /* for each sample of input */
  double grid_bytes;     /* for each pixel within the margins, even beyond the image */
  gsize most_bytes; /* if not 0, wide margins are read again rather than held in more than this */
  double core_seconds; /* for each sample of output */

  /* A live filter computes blocks this many margins wide. Large ones read less twice, but GIMP's
   * window stands still for each: so 4 suits a cheap filter, and 0 a very costly one. */
  int margins_per_block;
} GfNeeds;

GfSpan gf_span_new (int image_size, int start, int length, int margin, GfEdge edge);

/* The working memory for strips of this size. */
double gf_strip_count_bytes (const GfStack *stack, const GfNeeds *needs, const int size[3]);

/* The largest strips, of a size up to the region's, that suit the device's budgets. */
void gf_strip_choose_size (const GfDevice *device, const GfStack *stack, const GfRegion *region,
                           const GfNeeds *needs, int size[3]);

/* One of the `count` pages or layers in a strip's plane. */
GfPlane gf_strip_page (const GfPlane *plane, int index, int count);

/* The `count` pages in a strip's plane, as a volume. */
GfPlane gf_strip_volume (const GfPlane *plane, int count);

/* Where the output lies in the input plane. */
GfRect gf_strip_output_area (const GfStrip *strip);

/* Starts pass `index` of `count`, as gf_device_stage () does. */
gboolean gf_strip_stage (GfDevice *device, const GfStrip *strip, int index, int count);

/* Makes the input and the target decode to this light. The device holds one curve at a time, so
 * planes that were given another lose it. */
void gf_strip_set_light (GfDevice *device, GfStrip *strip, GfLight light);

/* The whole work of a filter that has nothing to change. */
void gf_strip_copy (GfDevice *device, const GfStrip *strip);
