/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which file becomes which, settled before any work. */

#pragma once

#include "batch/request.h"
#include "files/codecs/table.h"

/* One input file, and what is to become of it. */
typedef struct
{
  char *input;
  char *output; /* NULL in a dry run */
  char *below;  /* the subfolders between an input folder and this file */
  const GfCodec *format;
  const char *extension;        /* that the output has, or would have if it named its format */
  gboolean replaces_empty_file; /* which an interrupted program may have left */
  char *problem;                /* why it cannot be done, or NULL */
} GfConversion;

typedef struct
{
  char *folder;        /* that holds every output */
  GArray *conversions; /* of GfConversion, less those that are skipped because they exist */
  guint n_skipped;
  guint n_folders_passed; /* subfolders that were not searched */
  guint n_raw_passed;     /* cameras' raw files in folders */
  gint64 n_bytes;         /* of the inputs */
} GfPlan;

/* `plan` starts as zeros. Fails only for bad usage, and leaves the disk as it was. */
gboolean gf_plan_make (GfPlan *plan, const GfRequest *request, GError **error);

/* If the outputs' folder is new, makes it no more readable than any folder among the inputs. */
void gf_plan_make_folder (const GfPlan *plan, const GfRequest *request);

void gf_plan_clear (GfPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfPlan, gf_plan_clear)

/* The rest are in inputs.c. This begins a plan: each conversion has `input`, and `below` or
 * `problem`. */
void gf_plan_find_inputs (GfPlan *plan, const GfRequest *request);

/* Unless the request's one input exists, replaces it by the files that match * and ? in its last
 * part. */
gboolean gf_request_expand_pattern (GfRequest *request, GError **error);

/* The paths of the files that it stands for, after expanding it as above. */
GPtrArray *gf_request_list_files (GfRequest *request);
