/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stack of projections, and the stages that prepare each of them as it is read.
 *
 * Only the rows that are asked for are prepared, with the margins that the stages need, so a row is
 * the same whichever rows are read with it. */

#pragma once

#include "engine/core/task.h"

enum
{
  GF_MOST_STAGES = 12
};

typedef struct
{
  int first, count;
} GfRowRange;

/* The row that a stage is to make or change. */
typedef struct
{
  int view, index;
  gboolean is_first; /* of those that are made of this view */
  float *values;
  float *scratch; /* the stage's own, 3 * (width + 8) floats, which last from row to row */

  /* For a stage with find_input: those rows, packed tightly. */
  const float *input;
  GfRowRange input_rows;
} GfStageRow;

typedef struct
{
  void (*apply) (gconstpointer data, const GfStageRow *row); /* on several threads at once */
  gconstpointer data;

  /* For a stage that does not work in place: the rows that it reads, and its output's width. */
  GfRowRange (*find_input) (gconstpointer data, GfRowRange rows);
  int width;
} GfStage;

typedef struct
{
  const GfStack *stack;
  gboolean transposed;     /* a projection's rows are a page's columns */
  gboolean checks_numbers; /* a projection that is mostly NaN is an error */
  gboolean decodes_tone;   /* pages with a tone curve give linear light, on the same scale */
  int width;               /* after the last stage */
  int n_stages;
  GfStage stages[GF_MOST_STAGES];

  /* The threads' working memory, kept from one read to the next. */
  float *memory;
  gsize n_floats;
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

/* One step of the task. One call at a time, from any thread. */
gboolean gf_projections_read (GfProjections *projections, const GfViewBatch *batch, GfTask *task,
                              GError **error);

/* Sets an error that begins with the page's name, and returns FALSE. */
gboolean gf_projection_refuse (const GfSource *page, const char *why, GError **error);
