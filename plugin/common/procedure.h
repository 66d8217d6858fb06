/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The procedures, and what they do in either version of GIMP. */

#pragma once

#include <glib/gi18n-lib.h>

#include "plugin/common/drawable-set.h"
#include "ui/preview/input.h"

#define GF_MENU_PATH   "<Image>/Filters/GPU Filters"
#define GF_IMAGE_TYPES "RGB*, GRAY*"
#define GF_AUTHORS     "The GPU Filters for GIMP project"
#define GF_YEAR        "2026"

#define GF_NEW_IMAGE_BLURB N_ ("The new image")

/* procedure.c */

typedef enum
{
  GF_BATCH_FILES,
  GF_BATCH_FOLDER,
  GF_BATCH_STEPS,
  GF_BATCH_FORMAT,
  GF_BATCH_N_TEXTS
} GfBatchText;

typedef struct
{
  const char *name, *blurb;
} GfArgument;

typedef struct GfCall GfCall;

/* The arguments are the image, the filter's, the texts and `overwrite`. The results are the new
 * image, the filter's and the answer. Any may be absent. */
typedef struct
{
  gboolean (*run) (GfCall *call, GError **error); /* FALSE with no error if the user cancels */
  gboolean takes_image, makes_image;
  int n_first; /* of the filter's arguments when first released, which calls by position give */
  const char *name, *blurb, *menu_label, *submenu;
  const GfFilter *filter;
  GfArgument texts[GF_BATCH_N_TEXTS + 1];
  GfArgument overwrite; /* in a dialog the user is asked instead */
  GfArgument answer;    /* a text */
} GfProcedure;

/* One call of a procedure, as either version has unpacked it. */
struct GfCall
{
  GimpRunMode mode;
  GfSettings settings;           /* the filter's: as given, or the last values */
  char *texts[GF_BATCH_N_TEXTS]; /* not NULL, where the procedure takes them */
  gboolean overwrite;
  GfHandle image;
  const GfHandle *drawables;
  int n_drawables;

  /* Only in GIMP 3: the procedure's, and gf_delegate (). */
  gpointer config;
  gboolean (*delegate) (GfCall *call, const GfSettings *settings, GError **error);

  GfReply reply;
};

void gf_call_clear (GfCall *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfCall, gf_call_clear)

/* Ends with one that has no name. */
const GfProcedure *gf_procedures (void);

/* GIMP asks only for the names that it was given. */
const GfProcedure *gf_procedure_find (const char *name);

/* Call it before any buffer is used. */
void gf_start_gegl (void);

/* Shows the warnings. Unless the caller is a script, brings the displays up to date. */
void gf_call_show_reply (const GfCall *call);

/* The text that a procedure with an `answer` returns. */
char *gf_call_answer (const GfCall *call);

/* For a procedure that failed. No error means that the user cancelled. */
GimpPDBStatusType gf_procedure_status (const GError *error);

/* A GfProcedure's `run`, each in a file of its own. */

gboolean gf_info_run (GfCall *call, GError **error);

/* Tells of each file in a message, and fails at the end if any failed. A caller that is not a
 * script gets the dialog instead. */
gboolean gf_batch_procedure_run (GfCall *call, GError **error);

/* For filters that work from files to a file, and return an image that shows it. */
gboolean gf_own_files_run (GfCall *call, GError **error);

/* plugin/gimp3/delegation.c */

/* Has GIMP's own process filter the call's one drawable, where that is possible and faster. Then
 * `error` tells whether that failed. Returns FALSE, with no pixel changed, if the work is left to
 * the caller, as is any call with a mistake in it. GEGL need not have been started. */
gboolean gf_delegate (GfCall *call, const GfSettings *settings, GError **error);

/* Each version's dialog.c */

/* Starts the user interface and lets the user edit the settings, and in GIMP 3 the procedure's
 * `config`. Returns TRUE for OK. By then the window is gone and the preview's memory and threads
 * are given back. */
gboolean gf_dialog_run (GfSettings *settings, const GfPreviewInput *preview_input, gpointer config);
