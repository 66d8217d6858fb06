/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The parts of the Filter Many Files dialog, a file each, and what they share. */

#pragma once

#include "batch/request.h"
#include "ui/widgets/form.h"

typedef struct GfManyFiles GfManyFiles;

struct GfManyFiles
{
  GfRequest *request; /* whose one input is as typed */
  int step;           /* that is chosen, or -1 if there are none */
  char *path;         /* of the file to preview, or NULL if there are none */

  void (*files_changed) (GfManyFiles *shared);
  void (*choice_changed) (GfManyFiles *shared); /* the steps, `step` or `path` */
};

/* What the dialog last ran, kept between sessions in GIMP's folder for the user. What is missing or
 * makes no sense is left at its default. Notes tell what a step has lost. */
GfRequest gf_last_request_load (GfNotes *notes);
void gf_last_request_save (const GfRequest *request);

/* The controls for all of the request but its steps. */
GtkWidget *gf_file_form_new (GfManyFiles *shared);

/* The row that counts the request's files, and picks the one to preview. */
typedef struct GfFilePicker GfFilePicker;

GfFilePicker *gf_file_picker_new (GtkWidget *column, GfManyFiles *shared);
void gf_file_picker_free (GfFilePicker *picker);

/* Lists the files again, in the background, once the typing pauses. */
void gf_file_picker_refresh (GfFilePicker *picker);

/* The list of steps, with buttons that add, remove and move them. Free it before its widgets. */
typedef struct GfStepList GfStepList;

GfStepList *gf_step_list_new (GtkWidget *column, GfManyFiles *shared);
void gf_step_list_free (GfStepList *list);

/* One step's own controls, and its preview on a file as the steps before it leave that file. It
 * fills the rest of `column`, and edits `steps`, an array of GfSettings. */
typedef struct GfStepEditor GfStepEditor;

GfStepEditor *gf_step_editor_new (GtkWidget *column, GArray *steps);

/* Waits for a file that is being prepared, so that nothing of it stays on the disk. */
void gf_step_editor_free (GfStepEditor *self);

/* `index` is -1 for no step, and `path` NULL for no file. The preview follows in the background. */
void gf_step_editor_show (GfStepEditor *self, int index, const char *path);

/* Runs the batch in a window that shows its progress, and then what failed or was converted.
 * Returns when that is closed, with whether every file was done or skipped. */
gboolean gf_run_window_run (GtkWindow *parent, const GfRequest *typed);
