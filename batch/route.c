/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/route.h"

#include "batch/gimp/convert.h"
#include "batch/pass.h"
#include "files/disk.h"
#include "files/publish.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static void
discard (char **path)
{
  if (*path)
    g_remove (*path);
  g_clear_pointer (path, g_free);
}

/* Makes the last stage's output the input, and names the next output. */
static void
begin_stage (GfFileJob *job, const char *extension)
{
  g_autofree char *name =
      g_strdup_printf ("%d.%s", g_atomic_int_add (&job->context->n_temporary_files, 1), extension);

  discard (&job->temporary_input);
  job->temporary_input = job->output;
  job->output = gf_workspace_file (job->context->workspace, name);
}

/* What was said of conversions and losses is not true of a copy. */
static void
keep_findings (GfNotes *notes)
{
  g_auto (GfNotes) all = *notes;
  const GfNote *note;

  *notes = (GfNotes){ 0 };
  for (guint i = 0; (note = gf_notes_get (&all, i)); i++)
    if (note->kind & (GF_NOTE_RESULT | GF_NOTE_WARNING))
      gf_notes_add (notes, note->kind, "%s", note->text);
}

static gboolean
copy_original (GfFileJob *job, GError **error)
{
  const GfConversion *conversion = &job->conversion;

  begin_stage (job, conversion->extension);
  keep_findings (&job->about_input);
  gf_notes_clear (&job->about_output);
  return gf_same_file (conversion->input, conversion->output)
         || gf_file_copy (conversion->input, job->output, "") || gf_file_write_failed (error, "");
}

/* Has GIMP do these steps, if any, and write the job's format. */
static gboolean
export_by_gimp (GfFileJob *job, const GfSettings *steps, int n_steps, GError **error)
{
  begin_stage (job, job->conversion.extension);
  return gf_gimp_convert (job, GF_ARRANGE_AS_IS, steps, n_steps, error);
}

/* For a last step that makes layers. Those add up to the stored numbers, so it cannot see
 * measurements scaled to their range: its levels are scaled instead. */
static gboolean
export_layers (GfFileJob *job, GError **error)
{
  GfSettings step = *gf_file_job_step (job, job->n_steps - 1);
  const GfParam *levels = gf_param_find (step.filter, "range-sigma");

  if (levels && job->range.span > 0)
    gf_settings_set (&step, levels,
                     CLAMP (gf_settings_get (&step, levels) * job->range.span, levels->minimum,
                            levels->maximum));
  return export_by_gimp (job, &step, 1, error);
}

static GfArrangement
choose_arrangement (const GfFileJob *job)
{
  for (int i = 0; i < job->n_steps; i++)
    {
      const GfFilterFlags flags = gf_file_job_step (job, i)->filter->flags;

      if (flags & GF_FILTER_MAKES_IMAGE)
        return flags & GF_FILTER_OPENS_GROUPS ? GF_ARRANGE_MEMBERS : GF_ARRANGE_STACK;
    }
  return gf_codec_of_file (job->conversion.input)->holds & GF_HOLDS_COMPOSITION
                 && !(job->conversion.format->holds & GF_HOLDS_PAGES)
             ? GF_ARRANGE_MERGED
             : GF_ARRANGE_PAGES;
}

/* A misnamed file goes by its contents. But GIMP reads FITS and Radiance in its own way, and NRRD
 * not at all, so a file that is named so stays with us even if it is damaged. */
static gboolean
is_read_directly (const char *path)
{
  const GfCodec *named = gf_codec_of_file (path);

  return (named->decoder && !named->encoder) || named->container == GF_CONTAINER_NRRD
         || (!named->is_camera_raw && gf_reader_recognizes (path));
}

/* GIMP would unpack "scan.fits.gz", and then read it in its own way. */
static gboolean
check_not_packed (const char *path, GError **error)
{
  static const char *const packers[] = { "bz2", "gz", "xz", NULL };
  const char *extension = gf_file_extension (path);
  g_autofree char *inner = g_strndup (path, MAX (extension - path - 1, 0));

  return !g_strv_contains (packers, extension) || !gf_codec_of_file (inner)->decoder
         || gf_refuse (error, _ ("This file is compressed as a whole. Unpack it first"));
}

static gboolean
run_stages (GfFileJob *job, GError **error)
{
  const GfConversion *conversion = &job->conversion;
  const GfCodec *format = conversion->format;
  const GfFilterFlags flags = gf_steps_flags (gf_file_job_step (job, 0), job->n_steps);
  /* A step that makes layers is the last, and only GIMP can run it. */
  const int n_flat = job->n_steps - (flags & GF_FILTER_MAKES_LAYERS ? 1 : 0);

  job->is_copy = conversion->output && n_flat == job->n_steps;
  if (!is_read_directly (conversion->input))
    {
      if (!check_not_packed (conversion->input, error))
        return FALSE;
      job->contents = gf_codec_inspect (conversion->input, &job->about_input);
      job->may_lack_something = !job->contents.is_known;
      job->is_copy &=
          !g_ascii_strcasecmp (gf_file_extension (conversion->input), conversion->extension);

      if (format->holds & GF_HOLDS_COMPOSITION && gf_request_takes_volumes (job->context->request))
        return gf_refuse (error, _ ("“%s” is for the pages of files, not for layers"), "volume");

      /* Groups, masks, text and paths would not survive a TIFF. */
      if (format->holds & GF_HOLDS_COMPOSITION && !(flags & GF_FILTER_MAKES_IMAGE))
        return (n_flat == 0 || export_by_gimp (job, gf_file_job_step (job, 0), n_flat, error))
               && (n_flat == job->n_steps || export_layers (job, error));
      begin_stage (job, "tif");
      if (!gf_gimp_convert (job, choose_arrangement (job), NULL, 0, error))
        return FALSE;
    }
  begin_stage (job, format->encoder ? format->extensions[0] : "tif");
  if (!gf_pass_run (job, n_flat, error))
    return FALSE;
  if (n_flat < job->n_steps)
    return export_layers (job, error);
  return job->is_copy || format->encoder || export_by_gimp (job, NULL, 0, error);
}

/* Leaves the result in the workspace, as the job's output. */
static gboolean
make_result (GfFileJob *job, GError **error)
{
  if (!run_stages (job, error) || (job->is_copy && !copy_original (job, error)))
    discard (&job->output);
  discard (&job->temporary_input);
  return job->output != NULL;
}

static gboolean
publish (const GfFileJob *job, GError **error)
{
  const GfConversion *conversion = &job->conversion;
  const gboolean is_in_place = gf_same_file (conversion->input, conversion->output);

  if (is_in_place && job->is_copy)
    return TRUE;
  if (is_in_place && (job->about_input.kinds | job->about_output.kinds) & GF_NOTE_LOSS)
    return gf_refuse (error, _ ("The result lacks something of the original, so it does "
                                "not replace it. Write it to another place"));
  if (is_in_place && job->may_lack_something)
    return gf_refuse (error, _ ("The result may lack something of the original, so it does "
                                "not replace it. Write it to another place"));
  return gf_publish_file (job->output, conversion->output, conversion->input,
                          job->context->request->overwrite || conversion->replaces_empty_file,
                          error);
}

void
gf_route_follow (GfFileJob *job)
{
  const char *output = job->conversion.output;

  if (make_result (job, &job->failure) && output)
    publish (job, &job->failure);
  else if (output && job->failure->domain == GF_WRITE_ERROR)
    {
      g_autofree char *reason = job->failure->message;

      job->failure->message = g_strdup_printf (_ ("Cannot write to “%s”: %s"), output, reason);
    }
  discard (&job->output);
}

GfReader *
gf_route_to_tiff (GfFileJob *job, const char *input, GError **error)
{
  job->conversion = (GfConversion){ (char *) input, .format = &gf_tiff_codec, .extension = "tif" };
  return make_result (job, error) ? gf_reader_open (job->output, NULL, error) : NULL;
}
