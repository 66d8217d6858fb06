/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/many-files/parts.h"

#include <glib/gi18n-lib.h>

#include "batch/batch.h"
#include "files/disk.h"
#include "ui/progress-window.h"

#define REPORT_HEIGHT  240
#define REDRAW_SECONDS 0.1

/* The report's, in order. A note goes into the first that has one of its kinds. */
static const struct
{
  GfNoteKind kinds;
  const char *heading;
} sections[] = {
  { GF_NOTE_FAILURE, N_ ("Failures") },
  { GF_NOTE_WARNING | GF_NOTE_LOSS, N_ ("Warnings") },
  { GF_NOTE_DETAIL | GF_NOTE_ADVICE, N_ ("Remarks") },
  { GF_NOTE_RESULT, N_ ("Results") },
};

typedef struct
{
  GfProgressWindow window;
  GString *lines[G_N_ELEMENTS (sections)]; /* NULL while empty */
  gboolean has_lines;
  double next_redraw; /* in the batch's seconds */
} Run;

static void
say (const char *path, const GfNote *note, gpointer data)
{
  Run *run = data;
  g_autofree char *name = path ? g_filename_display_name (path) : g_strdup ("");
  g_autofree char *valid = g_utf8_make_valid (note->text, -1);
  gsize i = 0;

  while (i + 1 < G_N_ELEMENTS (sections) && !(note->kind & sections[i].kinds))
    i++;
  if (!run->lines[i])
    run->lines[i] = g_string_new ("\n");
  g_string_append_printf (run->lines[i], "%s%s%s\n", name, path ? ": " : "", valid);
  run->has_lines = TRUE;
}

/* The files have threads of their own, so this one is free to handle the window's events. */
static gboolean
show_progress (const GfTally *tally, gpointer data)
{
  Run *run = data;
  g_autofree char *text = tally->seconds >= run->next_redraw ? gf_tally_describe (tally) : NULL;

  if (text)
    run->next_redraw = tally->seconds + REDRAW_SECONDS;
  return gf_progress_window_update (&run->window, tally->n_finished / tally->n_files, text);
}

/* Frees the lines. */
static GtkWidget *
report_new (Run *run)
{
  GtkWidget *view = g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                                  "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", GF_SPACING,
                                  "pixels-above-lines", GF_SPACING, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  GtkTextTag *bold = gtk_text_buffer_create_tag (buffer, NULL, "weight", PANGO_WEIGHT_BOLD, NULL);
  GtkWidget *scroller = gf_framed_scroller_new (view);
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (buffer, &end);
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    if (run->lines[i])
      {
        gtk_text_buffer_insert_with_tags (buffer, &end, _ (sections[i].heading), -1, bold, NULL);
        gtk_text_buffer_insert (buffer, &end, run->lines[i]->str, -1);
        g_string_free (run->lines[i], TRUE);
      }
  gtk_widget_set_size_request (scroller, -1, REPORT_HEIGHT);
  return scroller;
}

static gboolean
run_plan (GtkWindow *parent, const GfPlan *plan, const GfRequest *request)
{
  Run run = { 0 };
  const GfListener listener = { .say = say, .progress = show_progress, .data = &run };

  gf_progress_window_open (&run.window, parent, _ ("Filtering Files"));

  const GfTally tally = gf_batch_run (plan, request, &listener);
  g_autofree char *summary = gf_tally_summarize (&tally, plan);

  gf_progress_window_conclude (&run.window, _ ("Finished Filtering"), summary,
                               run.has_lines ? report_new (&run) : NULL);
  gf_progress_window_close (&run.window);
  return tally.n_done == tally.n_files;
}

static gboolean
replaces_originals (const GfPlan *plan)
{
  for (guint i = 0; i < plan->conversions->len; i++)
    {
      const GfConversion *conversion = &g_array_index (plan->conversions, GfConversion, i);

      if (!conversion->problem && gf_same_file (conversion->input, conversion->output))
        return TRUE;
    }
  return FALSE;
}

gboolean
gf_run_window_run (GtkWindow *parent, const GfRequest *typed)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GfRequest) request = gf_request_copy (typed);
  g_auto (GfPlan) plan = { NULL };

  request->into_folder = TRUE;
  request->skip_existing = !request->overwrite;
  if (!gf_request_check_steps (request, &error) || !gf_request_expand_pattern (request, &error)
      || !gf_plan_make (&plan, request, &error))
    return gf_message_box_run (parent, _ ("GPU Filters"), error->message, NULL);
  return (!replaces_originals (&plan)
          || gf_message_box_run (
              parent, _ ("GPU Filters"),
              _ ("The results will replace the original files. This cannot be undone."), _ ("_OK")))
         && run_plan (parent, &plan, request);
}
