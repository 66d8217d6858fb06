/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One file on its way through a batch. */

#pragma once

#include "batch/gimp/session.h"
#include "batch/plan.h"
#include "engine/chain/range.h"
#include "engine/core/run.h"
#include "files/codecs/inspect.h"

/* What all the files share. */
typedef struct
{
  const GfRequest *request;
  GArray *steps;          /* the request's, with their maps */
  GPtrArray *maps;        /* see held-map.h */
  GfWorkspace *workspace; /* beside the outputs */
  GfSession *gimp;
  guint n_files;
  int n_temporary_files; /* so far; atomic */

  /* Bytes for the files in progress, so that large ones wait for each other. */
  gsize memory, memory_taken;
  GMutex memory_lock;
  GCond memory_given_back;
} GfContext;

/* It takes up to three stages: GIMP's import, our own pass, and GIMP's export. Each reads the
 * temporary file that the one before wrote. All but the first group starts as zeros. */
typedef struct
{
  GfContext *context;
  GfConversion conversion; /* borrowed */
  int n_steps;             /* to do, from the context's first */
  gboolean first_page_only;
  gboolean previews_volume; /* then the middle slices are written in its place */
  GfRun run;
  int n_cores; /* its share, for the codecs */

  char *temporary_input; /* NULL while the stage reads the user's file */
  char *output;
  GfColorOverride override; /* for reading the latest temporary file */
  GfContents contents;      /* of a file that GIMP reads */

  GError *failure;
  GfNotes about_input, about_output;
  gboolean may_lack_something; /* of the original, though no loss is known */
  gboolean was_coded_on_card;
  gboolean is_copy;  /* a copy of the original will do, as no step has changed it */
  GfPage first_page; /* of the input: only its size and orientation */
  GfRange range;     /* of measurements that a preview or GIMP will filter further; else zeros */
  double slices_per_pixel; /* of a previewed volume */
} GfFileJob;

static inline const char *
gf_file_job_input (const GfFileJob *job)
{
  return job->temporary_input ? job->temporary_input : job->conversion.input;
}

static inline const GfSettings *
gf_file_job_step (const GfFileJob *job, int index)
{
  return &g_array_index (job->context->steps, GfSettings, index);
}

/* Leaves its result in the workspace. */
static inline void
gf_file_job_clear (GfFileJob *job)
{
  g_clear_pointer (&job->output, g_free);
  g_clear_error (&job->failure);
  gf_notes_clear (&job->about_input);
  gf_notes_clear (&job->about_output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfFileJob, gf_file_job_clear)
