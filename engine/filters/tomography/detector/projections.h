/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stack of projections, and the stages that prepare each of them on a device as it is read.
 *
 * Only the rows that are asked for are prepared, with the margins that the stages need, so a row is
 * the same whichever rows are read with it. */

#pragma once

#include "engine/core/task.h"

enum
{
  GF_MOST_STAGES = 12,
  GF_MOST_STAGE_TABLES = 4,
  GF_PREPARING_PARTS = 8 /* preparing takes one such part of a device's memory budget */
};

typedef struct
{
  int first, count;
} GfRowRange;

/* Some views on a device, as a stage gets them. */
typedef struct
{
  GfDevice *device;
  const int *indices; /* in the scan, on the host */
  GfPlaneStack input, output;
  gpointer tables[GF_MOST_STAGE_TABLES]; /* given back after the stage */
  int n_tables;
} GfStageViews;

/* Both put a table where the device reads it, and pass NULL on. The second takes the values for
 * these views from one that has `size` bytes for each view of the scan. */
gconstpointer gf_stage_table (GfStageViews *views, gconstpointer table, gsize size);
gconstpointer gf_stage_view_table (GfStageViews *views, gconstpointer table, gsize size);

/* The output's rows, from a table with a value for each pixel. */
const float *gf_stage_pixel_table (GfStageViews *views, const float *table);

typedef struct
{
  void (*apply) (gconstpointer data, GfStageViews *views); /* on several threads at once */
  gconstpointer data;

  /* The rest is optional. It reads so many more rows to each side, or what find_input says. */
  int margin;
  GfRowRange (*find_input) (gconstpointer data, GfRowRange rows);
  int width, height; /* of its output, if not its input's */

  /* Only gf_projections_load () calls it, before it makes these rows of any view. */
  void (*measure) (gconstpointer data, GfDevice *device, GfRowRange rows);
} GfStage;

typedef struct
{
  const GfStack *stack;
  gboolean transposed;   /* a projection's rows are a page's columns */
  gboolean is_raw;       /* the first stage takes 16-bit counts too, and mostly NaN is an error */
  gboolean decodes_tone; /* pages with a tone curve give linear light, on the same scale */
  int width, height;     /* after the last stage */
  int n_stages;
  GfStage stages[GF_MOST_STAGES];

  /* Kept from one read to the next: a CPU device for each thread, and what goes to the card. */
  GPtrArray *workers;
  GfImage *outgoing;
} GfProjections;

/* Without stages, a sample is the mean of a pixel's colours, in the file's own numbers. Borrows the
 * stack, whose pages several threads will read at once. */
GfProjections gf_projections_new (const GfStack *stack, gboolean transposed);
GfProjections gf_projections_copy (const GfProjections *projections);
void gf_projections_clear (GfProjections *projections);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfProjections, gf_projections_clear)

void gf_projections_add_stage (GfProjections *projections, GfStage stage);

/* The same rows of several views, and where they go. */
typedef struct
{
  const int *indices; /* of views, or NULL for 0, 1, 2 and so on */
  int first, count;   /* of those */
  GfRowRange rows;

  float *values; /* view after view */
  gsize stride;  /* in floats from row to row, or 0 for none between them */

  /* In place of `values`: gets each view's rows, on any thread. `index` counts from 0. */
  void (*take) (int index, float *rows, gpointer data);
  gpointer data;
} GfViewBatch;

/* On the CPU. One step of the task. One call at a time, from any thread. */
gboolean gf_projections_read (GfProjections *projections, const GfViewBatch *batch, GfTask *task,
                              GError **error);

/* On the device, to a plane in place of the batch's `values`. A failure fails the device. */
void gf_projections_load (GfProjections *projections, GfViewBatch batch, GfDevice *device,
                          const GfPlane *plane);

/* Sets an error that begins with the page's name, and returns FALSE. */
gboolean gf_projection_refuse (const GfSource *page, const char *why, GError **error);
