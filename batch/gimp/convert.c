/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/gimp/convert.h"

#include "batch/gimp/scheme.h"
#include "engine/core/step.h"
#include "files/disk.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

/* GIMP is sometimes given a link or a copy in place of the input. Its name keeps this many of the
 * last bytes of the input's, since GIMP knows some formats only by an ending like ".xcf.gz". */
#define KEPT_ENDING 16

/* Appended to a copy of a file, to see whether the loader reads past the end. Taken for XCF's
 * run-length code, these bytes overflow a tile, so that loader warns. Others read only whole rows,
 * so there are enough for a row of GIMP's widest picture. */
#define PADDING_BYTE 0x7f
#define PADDING_SIZE (4 << 20)

/* More bytes than a file's last block can have free. */
#define PROBE_SIZE 16384

/* GimpPrecision's hundreds are the sample type, and the remainder is 0 for linear light. */
enum
{
  PRECISION_U16 = 200,
  PRECISION_U32 = 300,
  PRECISION_HALF = 500
};

/* What gf-describe reports, in this order. */
typedef enum
{
  FACT_LAYERS,
  FACT_PIXEL_BYTES,
  FACT_PRECISION,
  FACT_HAS_ALPHA,
  FACT_HAS_PROFILE,
  N_FACTS
} Fact;

typedef struct
{
  GfFileJob *job;
  GfArrangement arrangement;
  const GfCodec *format; /* of the output */
  gboolean opened, lacks_plug_in;
  double facts[N_FACTS];
  GString *messages; /* the loader's */
  char *fingerprint; /* of the pixels, and of what the loader said */
} Reports;

static void
reports_clear (Reports *reports)
{
  g_string_free (reports->messages, TRUE);
  g_free (reports->fingerprint);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reports, reports_clear)

/* Script-Fu writes numbers in the user's locale. */
static void
parse_numbers (const char *text, double *numbers, int count)
{
  char *rest = (char *) text;

  for (int i = 0; i < count; i++)
    numbers[i] = g_strtod (rest, &rest);
}

static void
take_results (const Reports *reports, const char *text)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);

  for (char **line = lines; *line; line++)
    gf_notes_add (&reports->job->about_input, GF_NOTE_RESULT, "%s", *line);
}

/* A procedure marks the image as changed even with an amount of 0. */
static gboolean
has_any_effect (const GfFileJob *job)
{
  for (int i = 0; i < job->n_steps; i++)
    if (!gf_settings_needs (gf_file_job_step (job, i)).changes_nothing)
      return TRUE;
  return FALSE;
}

static void
take_report (const char *kind, const char *text, gpointer data)
{
  Reports *reports = data;

  if (g_str_equal (kind, "message") && !reports->opened && reports->messages->len < 500)
    g_string_append_printf (reports->messages, "%s%s", reports->messages->len ? " " : "", text);
  else if (g_str_equal (kind, "message") && reports->opened)
    gf_notes_add (&reports->job->about_input, GF_NOTE_DETAIL, "%s", text);
  else if (g_str_equal (kind, "opened"))
    {
      reports->opened = TRUE;
      parse_numbers (text, reports->facts, N_FACTS);
    }
  else if (g_str_equal (kind, "fingerprint"))
    reports->fingerprint = g_strdup_printf ("%d %s", reports->messages->len > 0, text);
  else if (g_str_equal (kind, "changed"))
    reports->job->is_copy &= !has_any_effect (reports->job);
  else if (g_str_equal (kind, "results"))
    take_results (reports, text);
  else if (g_str_equal (kind, "not-installed"))
    reports->lacks_plug_in = TRUE;
}

static gboolean
refuse_without_plug_in (GError **error)
{
  g_clear_error (error);
  return gf_refuse (error,
                    _ ("GIMP does not find the GPU Filters plug-in. Install it for this user"));
}

/* A name in the scratch folder that ends as the input's does, and that Script-Fu can read. */
static GFile *
name_substitute (const GfWorkspace *scratch, const GfFileJob *job, const char *purpose)
{
  const char *input = gf_file_job_input (job);
  g_autofree char *unique = g_path_get_basename (job->output);
  g_autofree char *name = g_strdup_printf (
      "%s-%s-%s", unique, purpose, input + strlen (input) - MIN (strlen (input), KEPT_ENDING));

  g_strcanon (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".", '-');
  return g_file_new_build_filename (scratch->path, name, NULL);
}

static char *
make_absolute (const char *path)
{
  g_autofree char *here = g_get_current_dir ();

  return g_build_filename (g_path_is_absolute (path) ? "" : here, path, NULL);
}

/* The workspace's path may be one that Script-Fu cannot read. GIMP starts in that folder, so a bare
 * name would do, but an AppImage changes folder. So a link leads there, where the system has them.
 */
static char *
own_path_for_gimp (const GfWorkspace *scratch, const char *path)
{
  g_autofree char *absolute = make_absolute (path);
  g_autofree char *folder = g_path_get_dirname (absolute);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GFile) link = g_file_new_build_filename (scratch->path, "workspace", NULL);

  g_file_make_symbolic_link (link, folder, NULL, NULL);
  return g_file_query_exists (link, NULL) ? g_build_filename (g_file_peek_path (link), name, NULL)
                                          : g_steal_pointer (&name);
}

/* A link stands in for a path that Script-Fu cannot read, and for one with "..", which GIMP would
 * resolve without regard to links. If it cannot be made, GIMP reports the file as missing. */
static char *
path_for_gimp (const GfWorkspace *scratch, const GfFileJob *job)
{
  g_autofree char *path = make_absolute (gf_file_job_input (job));
  g_autoptr (GFile) link = name_substitute (scratch, job, "link");

  if (job->temporary_input)
    return own_path_for_gimp (scratch, job->temporary_input);
  if (gf_scheme_can_read (path) && !strstr (path, ".." G_DIR_SEPARATOR_S))
    return g_steal_pointer (&path);
  g_file_make_symbolic_link (link, path, NULL, NULL);
  return g_file_get_path (link);
}

/* Bytes after the end of a whole file change nothing. In a cut-off one they are taken for data. */
static gboolean
check_whole (GfSession *session, const GfWorkspace *scratch, const Reports *plain, GError **error)
{
  g_autoptr (GFile) copy = name_substitute (scratch, plain->job, "padded");
  g_autoptr (GString) code = g_string_new ("(gf-inspect");
  g_auto (Reports) padded = { .job = plain->job, .messages = g_string_new (NULL) };
  g_autofree char *padding = g_strnfill (PADDING_SIZE, PADDING_BYTE);
  const gboolean copied =
      gf_file_copy (gf_file_job_input (plain->job), g_file_peek_path (copy), padding)
      || gf_refuse (error, _ ("Cannot write to “%s”: %s"), scratch->path, g_strerror (errno));

  gf_scheme_string (code, g_file_peek_path (copy));
  g_string_append_c (code, ')');
  if (copied)
    gf_session_call (session, code->str, take_report, &padded, NULL);
  g_file_delete (copy, NULL, NULL);
  return copied
         && (g_strcmp0 (padded.fingerprint, plain->fingerprint) == 0
             || gf_refuse (error, _ ("The file is damaged (%s)"), _ ("it is cut off")));
}

static gboolean
judge_loading (const Reports *reports, const GfCodec *format, GError **error)
{
  GStatBuf file;

  if (reports->messages->len > 0 && format->faults & GF_LOADER_WARNS_OF_DAMAGE)
    return gf_refuse (error, _ ("GIMP cannot read all of this file: %s"), reports->messages->str);
  if (format->faults & GF_LOADER_MISREADS_DEPTH
      && g_stat (gf_file_job_input (reports->job), &file) == 0
      && (double) file.st_size >= 2 * reports->facts[FACT_PIXEL_BYTES])
    return gf_refuse (error, _ ("GIMP reads only one frame of 8 bits from such a file, and "
                                "this one holds more. Convert it to TIFF first"));
  if (reports->messages->len > 0)
    gf_notes_add (&reports->job->about_input, GF_NOTE_LOSS, _ ("GIMP says: %s"),
                  reports->messages->str);
  if (format->silent_loss)
    gf_notes_add (&reports->job->about_input, GF_NOTE_ADVICE | GF_NOTE_LOSS, "%s",
                  _ (format->silent_loss));
  if (reports->facts[FACT_LAYERS] > 1 && reports->arrangement == GF_ARRANGE_MERGED)
    gf_notes_add (&reports->job->about_input, GF_NOTE_LOSS,
                  _ ("Its visible layers were merged, and then filtered as one picture"));
  else if (reports->facts[FACT_LAYERS] > 1 && format->holds & GF_HOLDS_COMPOSITION
           && reports->arrangement <= GF_ARRANGE_PAGES)
    gf_notes_add (&reports->job->about_input, GF_NOTE_DETAIL,
                  _ ("Each layer was filtered alone, within its own bounds"));
  return TRUE;
}

static void
note_losses (const Reports *reports)
{
  const double precision = reports->facts[FACT_PRECISION];
  const GfNumber number = precision >= PRECISION_HALF  ? GF_NUMBER_FLOAT
                          : precision >= PRECISION_U32 ? GF_NUMBER_U32
                          : precision >= PRECISION_U16 ? GF_NUMBER_U16
                                                       : GF_NUMBER_U8;

  gf_codec_note_losses (reports->format, number, reports->facts[FACT_HAS_ALPHA] > 0,
                        &reports->job->about_output);
}

static char *
write_call (const GfWorkspace *scratch, const Reports *reports, const GfSettings *steps,
            int n_steps, gboolean wants_fingerprint)
{
  static const char *const arrangements[] = {
    [GF_ARRANGE_AS_IS] = "as-is", [GF_ARRANGE_MERGED] = "merged",   [GF_ARRANGE_PAGES] = "pages",
    [GF_ARRANGE_STACK] = "stack", [GF_ARRANGE_MEMBERS] = "members",
  };
  const GfFileJob *job = reports->job;
  g_autofree char *input = path_for_gimp (scratch, job);
  g_autofree char *output = own_path_for_gimp (scratch, job->output);
  GString *code = g_string_new ("(gf-convert");

  gf_scheme_string (code, input);
  g_string_append_printf (code, " %s '%s", wants_fingerprint ? "#t" : "#f",
                          arrangements[reports->arrangement]);
  gf_scheme_call (code, steps, n_steps);
  gf_scheme_string (code, output);
  g_string_append_printf (code, " '%s %s %d %s)", reports->format->name,
                          reports->format->holds & GF_HOLDS_ALPHA ? "#t" : "#f",
                          job->context->request->jpeg_quality,
                          job->contents.is_lossless ? "TRUE" : "FALSE");
  return g_string_free (code, FALSE);
}

static gboolean
could_grow (const char *path, GError **error)
{
  static const char probe[PROBE_SIZE];
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileIOStream) stream = g_file_open_readwrite (file, NULL, error);

  if (!stream || !g_seekable_seek (G_SEEKABLE (stream), 0, G_SEEK_END, NULL, error))
    return FALSE;

  const goffset size = g_seekable_tell (G_SEEKABLE (stream));

  return g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (stream)), probe,
                                    sizeof probe, NULL, NULL, error)
         && g_seekable_truncate (G_SEEKABLE (stream), size, NULL, error);
}

/* GIMP's exporters do not all notice a full disk or a limit on a file's size, and then report a
 * cut-off file as a success. So trust a file only if it could have been longer. */
static gboolean
check_room (const char *output, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (!g_file_test (output, G_FILE_TEST_EXISTS) || could_grow (output, &cause))
    return TRUE;
  g_clear_error (error);
  g_set_error_literal (error, GF_WRITE_ERROR,
                       g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_NO_SPACE)
                           ? G_FILE_ERROR_NOSPC
                           : G_FILE_ERROR_FAILED,
                       cause->message);
  return FALSE;
}

gboolean
gf_gimp_convert (GfFileJob *job, GfArrangement arrangement, const GfSettings *steps, int n_steps,
                 GError **error)
{
  GfSession *session = job->context->gimp;
  const GfCodec *format = gf_codec_of_file (gf_file_job_input (job));
  const gboolean misses_end = format->faults & GF_LOADER_MISSES_END;
  const GfWorkspace *scratch = gf_session_scratch (session, error);
  g_auto (Reports)
      reports = { job, arrangement,
                  arrangement == GF_ARRANGE_AS_IS ? job->conversion.format : &gf_tiff_codec,
                  .messages = g_string_new (NULL) };
  g_autofree char *call =
      scratch ? write_call (scratch, &reports, steps, n_steps, misses_end) : NULL;
  const gboolean converted = call && gf_session_call (session, call, take_report, &reports, error);

  if (reports.lacks_plug_in)
    return refuse_without_plug_in (error);
  if (!converted && !reports.opened && (*error)->domain == GF_ERROR)
    {
      g_clear_error (error);
      return gf_refuse (error, _ ("GIMP cannot open this file. --verbose may show why"));
    }
  if (!check_room (job->output, error) || !converted
      || (misses_end && !check_whole (session, scratch, &reports, error))
      || (!job->temporary_input && !judge_loading (&reports, format, error)))
    return FALSE;

  note_losses (&reports);
  if (reports.facts[FACT_HAS_PROFILE] == 0)
    job->override = (GfColorOverride){
      .drops_profile = TRUE,
      .tone = (int) reports.facts[FACT_PRECISION] % 100 == 0 ? GF_TONE_LINEAR : GF_TONE_PROFILE,
    };
  return TRUE;
}

static void
take_info (const char *kind, const char *text, gpointer data)
{
  char **info = data;

  if (g_str_equal (kind, "info") && !*info)
    *info = g_strdup (text);
}

char *
gf_gimp_ask_info (GfSession *session, GError **error)
{
  char *info = NULL;

  if (gf_session_call (session, "(gf-report-info)", take_info, &info, error) && !info)
    refuse_without_plug_in (error);
  return info;
}
