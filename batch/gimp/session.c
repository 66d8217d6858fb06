/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/gimp/session.h"

#include "batch/gimp/child.h"
#include "batch/gimp/scheme.h"
#include "engine/core/error.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define INTERPRETER "plug-in-script-fu-eval"

#define POLL_INTERVAL (G_USEC_PER_SEC / 20)
#define QUITTING_TIME (10 * G_TIME_SPAN_SECOND)

/* Without Script-Fu, GIMP 2.10 names the interpreter and then idles for ever. Harmless warnings
 * name it too, so only a long silence after that counts. */
#define LONGEST_SILENCE (30 * G_TIME_SPAN_SECOND)

static const guint8 embedded_scheme[] = {
#include "serve-scheme.inc"
};

struct GfSession
{
  char *folder;
  gboolean verbose;
  GCancellable *cancellable;
  char *marker; /* starts each report; random, so that no file's name or comment can pass for one */

  GMutex lock;
  GfWorkspace *scratch;
  GError *cannot_start;
  char *message_sign; /* "-Warning: " in GIMP's language, as learnt from our own first report */

  /* While GIMP runs. */
  GfChild gimp;
  GThread *listener;
  GCancellable *stop_listening;
  GAsyncQueue *lines; /* valid UTF-8; an empty one when its output ends */
};

static gpointer
collect_lines (gpointer data)
{
  GfSession *session = data;
  g_autoptr (GDataInputStream) output = g_data_input_stream_new (session->gimp.output);

  for (char *line;
       (line = g_data_input_stream_read_line (output, NULL, session->stop_listening, NULL));
       g_free (line))
    {
      /* On Windows, lines end in both. */
      g_autofree char *valid =
          g_utf8_make_valid (line, (gssize) strlen (line) - g_str_has_suffix (line, "\r"));

      if (*valid && session->verbose)
        g_printerr ("%s\n", valid);
      if (*valid)
        g_async_queue_push (session->lines, g_steal_pointer (&valid));
    }
  g_async_queue_push (session->lines, g_strdup (""));
  return NULL;
}

/* NULL when GIMP has ended, the session is cancelled, or the deadline has passed. */
static char *
next_line (GfSession *session, gint64 deadline)
{
  g_autofree char *line = NULL;

  while (!line && !g_cancellable_is_cancelled (session->cancellable)
         && g_get_monotonic_time () < deadline)
    line = g_async_queue_timeout_pop (session->lines, POLL_INTERVAL);
  return line && *line ? g_steal_pointer (&line) : NULL;
}

/* Given time, GIMP quits at the end of its input, and removes its swap file and shared memory. */
static void
end_gimp (GfSession *session, gint64 patience)
{
  g_output_stream_close (session->gimp.input, NULL, NULL);
  for (char *line; (line = next_line (session, g_get_monotonic_time () + patience));)
    g_free (line);
  gf_child_kill (&session->gimp);
  g_cancellable_cancel (session->stop_listening);
  g_thread_join (g_steal_pointer (&session->listener));
  g_async_queue_unref (session->lines);
  g_object_unref (session->stop_listening);
  g_object_unref (session->gimp.input);
  g_object_unref (session->gimp.output);
}

GfSession *
gf_session_new (const char *folder, gboolean verbose, GCancellable *cancellable)
{
  GfSession *session = g_new (GfSession, 1);

  *session = (GfSession){ .folder = g_strdup (folder),
                          .verbose = verbose,
                          .cancellable = g_object_ref (cancellable),
                          .marker = g_strdup_printf ("[%08x] ", g_random_int ()) };
  return session;
}

void
gf_session_free (GfSession *session)
{
  if (session->listener)
    end_gimp (session, QUITTING_TIME);
  g_clear_pointer (&session->scratch, gf_workspace_free);
  g_clear_error (&session->cannot_start);
  g_object_unref (session->cancellable);
  g_free (session->message_sign);
  g_free (session->marker);
  g_free (session->folder);
  g_free (session);
}

static gboolean
make_scratch (GfSession *session, GError **error)
{
  g_autofree char *temporary = g_canonicalize_filename (g_get_tmp_dir (), NULL);

  return session->scratch || (session->scratch = gf_workspace_new (temporary, error));
}

const GfWorkspace *
gf_session_scratch (GfSession *session, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&session->lock);

  return make_scratch (session, error) ? session->scratch : NULL;
}

static gboolean
give_up (GfSession *session, const char *reason, GError **error)
{
  end_gimp (session, 0);
  g_set_error_literal (error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, reason);
  return FALSE;
}

static gboolean
wait_until_ready (GfSession *session, GError **error)
{
  gboolean named_interpreter = FALSE;

  for (;;)
    {
      g_autofree char *line = next_line (
          session, named_interpreter ? g_get_monotonic_time () + LONGEST_SILENCE : G_MAXINT64);
      char *report = line ? strstr (line, session->marker) : NULL;

      if (!line)
        return give_up (session,
                        named_interpreter
                            ? _ ("GIMP cannot run Script-Fu. --verbose shows why")
                            : _ ("GIMP ended before it could start the work. --verbose shows why"),
                        error);
      if (report)
        {
          *report = '\0';
          g_free (session->message_sign);
          session->message_sign = g_strdup (strrchr (line, '-'));
          return TRUE;
        }
      named_interpreter |= strstr (line, INTERPRETER) != NULL;
    }
}

static char *
find_gimp (GError **error)
{
  g_autofree char *names = g_strjoinv (", ", (char **) gf_gimp_programs);

  for (const char *const *name = gf_gimp_programs; *name; name++)
    {
      g_autofree char *file = g_strconcat (*name, GF_PROGRAM_SUFFIX, NULL);
      char *path = g_find_program_in_path (file);

      if (path)
        return path;
    }
  g_set_error (error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT,
               _ ("GIMP was not found: none of %s is in PATH"), names);
  return NULL;
}

static gboolean
spawn (GfSession *session, const char *script, GError **error)
{
  g_autofree char *program = find_gimp (error);
  g_autofree char *input_name = gf_child_name_input ();
  g_autoptr (GString) code = g_string_new ("(load");

  gf_scheme_string (code, script);
  g_string_append_printf (code, ") (gf-serve \"%s\"", session->marker);
  gf_scheme_string (code, input_name);
  g_string_append_c (code, ')');

  /* With no stack trace, a crash does not stop to ask whether one is wanted. */
  const char *const arguments[] = { program,
                                    "--no-interface",
                                    "--no-data",
                                    "--no-fonts",
                                    "--console-messages",
                                    "--stack-trace-mode=never",
                                    "--batch-interpreter",
                                    INTERPRETER,
                                    "-b",
                                    code->str,
                                    gf_gimp_quit_arguments[0],
                                    gf_gimp_quit_arguments[1],
                                    NULL };

  return program
         && gf_child_start (&session->gimp, arguments,
                            session->folder ? session->folder : session->scratch->path, input_name,
                            error);
}

static gboolean
start (GfSession *session, GError **error)
{
  g_autofree char *script =
      make_scratch (session, error) ? gf_workspace_file (session->scratch, "serve.scm") : NULL;

  if (!script
      || !g_file_set_contents_full (script, (const char *) embedded_scheme, sizeof embedded_scheme,
                                    G_FILE_SET_CONTENTS_NONE, 0600, error)
      || !spawn (session, script, error))
    return FALSE;
  session->stop_listening = g_cancellable_new ();
  session->lines = g_async_queue_new_full (g_free);
  session->listener = g_thread_new ("gimp-output", collect_lines, session);
  return wait_until_ready (session, error);
}

/* Returns the line's text, and sets `*kind`; or NULL for what only GIMP's developers should see. */
static const char *
parse_line (const GfSession *session, char *line, const char **kind)
{
  char *report = strstr (line, session->marker);
  char *space = report ? strchr (report + strlen (session->marker), ' ') : NULL;
  const char *sign = session->message_sign ? strstr (line, session->message_sign) : NULL;

  if (space)
    {
      *space = '\0';
      *kind = report + strlen (session->marker);
      return g_strdelimit (space + 1, "\r", '\n'); /* undoes gf-one-line */
    }
  *kind = "message";
  return sign ? sign + strlen (session->message_sign) : NULL;
}

gboolean
gf_session_call (GfSession *session, const char *code, GfReportFunc report, gpointer data,
                 GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&session->lock);

  if (session->cannot_start || (!session->listener && !start (session, &session->cannot_start)))
    {
      g_propagate_error (error, g_error_copy (session->cannot_start));
      return FALSE;
    }
  /* If GIMP has ended, its output tells. */
  g_output_stream_printf (session->gimp.input, NULL, NULL, NULL, "%s\n", code);
  for (;;)
    {
      g_autofree char *line = next_line (session, G_MAXINT64);
      const char *kind, *text;

      if (!line)
        return give_up (session, _ ("GIMP stopped while it worked on this file"), error);
      if (!(text = parse_line (session, line, &kind)))
        continue;
      if (g_str_equal (kind, "done"))
        return TRUE;
      if (g_str_equal (kind, "failed"))
        return gf_refuse_data (error, "%s", text);
      report (kind, text, data);
    }
}
