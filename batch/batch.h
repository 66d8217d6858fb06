/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Many files at a time: each has a thread that decodes, filters and encodes it. */

#pragma once

#include "batch/plan.h"

typedef struct
{
  guint n_files; /* in the plan */
  guint n_done, n_failed;
  double n_finished; /* done or failed, with the parts of those in progress */
  double seconds;
} GfTally;

/* All are called on the thread that runs the batch. */
typedef struct
{
  /* `path` is NULL for the batch as a whole. */
  void (*say) (const char *path, const GfNote *note, gpointer data);

  /* Optional: each output, in the plan's order, before what is said about it. */
  void (*done) (const GfConversion *conversion, const GfTally *tally, gpointer data);

  /* Many times a second. Return FALSE to stop: the outputs so far stay, and are whole. */
  gboolean (*progress) (const GfTally *tally, gpointer data);

  gpointer data;
} GfListener;

/* Files that were never reached, after a full disk or a stop, count as neither done nor failed. */
GfTally gf_batch_run (const GfPlan *plan, const GfRequest *request, const GfListener *listener);

/* "12 of 32 files, 8.1 a second, 0:03 left", translated. */
char *gf_tally_describe (const GfTally *tally);

/* "Done: 30. Skipped: 1. Not done: 1.", translated. */
char *gf_tally_summarize (const GfTally *tally, const GfPlan *plan);
