/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/plan.h"

#include "files/disk.h"
#include "files/workspace.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

/* The input's own format if that can hold the result, else TIFF, which holds any. */
static const char *
choose_extension (const char *input, const GfRequest *request)
{
  const GfCodec *own = gf_codec_of_file (input);
  const GfFilterFlags flags =
      gf_steps_flags (gf_request_step (request, 0), (int) request->steps->len);

  if (request->format)
    return request->format;
  if (flags & GF_FILTER_MAKES_LAYERS)
    return "xcf";
  if (own->is_output && (!(flags & GF_FILTER_MAKES_IMAGE) || gf_codec_holds_float (own)))
    return gf_file_extension (input);

  /* A detached header's result has its data attached. */
  return own->container == GF_CONTAINER_NRRD ? own->name : "tif";
}

static void
name_output_in_folder (GfConversion *conversion, const GfRequest *request)
{
  g_autofree char *stem = g_path_get_basename (conversion->input);
  g_autofree char *name = NULL;

  if (*gf_file_extension (stem))
    *strrchr (stem, '.') = '\0';
  conversion->extension = choose_extension (conversion->input, request);
  conversion->format = gf_codec_find_output (conversion->extension);
  name = g_strconcat (stem, ".", conversion->extension, NULL);
  conversion->output = g_build_filename (request->output, conversion->below, name, NULL);
}

static char *
fold_case (const char *path)
{
  g_autofree char *composed = g_utf8_validate (path, -1, NULL)
                                  ? g_utf8_normalize (path, -1, G_NORMALIZE_DEFAULT_COMPOSE)
                                  : NULL;

  return composed ? g_utf8_casefold (composed, -1) : g_ascii_strdown (path, -1);
}

/* Fails if two outputs have one key. */
static gboolean
check_distinct (const GArray *conversions, char *(*make_key) (const char *), GError **error)
{
  g_autoptr (GHashTable) sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < conversions->len; i++)
    {
      const GfConversion *conversion = &g_array_index (conversions, GfConversion, i);
      g_autofree char *key = conversion->problem ? NULL : make_key (conversion->output);
      const char *rival = key ? g_hash_table_lookup (sources, key) : NULL;

      if (rival)
        return gf_refuse (error, _ ("“%s” and “%s” would both be written to “%s”"), rival,
                          conversion->input, conversion->output);
      if (key)
        g_hash_table_insert (sources, g_steal_pointer (&key), conversion->input);
    }
  return TRUE;
}

static gboolean
name_outputs_in_folder (GArray *conversions, const GfRequest *request, GError **error)
{
  for (guint i = 0; i < conversions->len; i++)
    if (!g_array_index (conversions, GfConversion, i).problem)
      name_output_in_folder (&g_array_index (conversions, GfConversion, i), request);
  return check_distinct (conversions, fold_case, NULL)
         || check_distinct (conversions,
                            gf_folder_ignores_case (request->output) ? fold_case : g_strdup, error);
}

static gboolean
name_single_output (GArray *conversions, const GfRequest *request, GError **error)
{
  GfConversion *conversion = &g_array_index (conversions, GfConversion, 0);
  const char *output = request->output;
  const GfCodec *named = gf_codec_find_output (gf_file_extension (output));
  g_autofree char *formats = gf_codecs_describe_outputs ();

  conversion->format = request->format ? gf_codec_find_output (request->format) : named;
  if (request->inputs->len > 1 || g_file_test (request->inputs->pdata[0], G_FILE_TEST_IS_DIR))
    return gf_refuse (
        error, _ ("Several inputs cannot share the output “%s”. End it with / to make a folder"),
        output);
  if (!conversion->format)
    return gf_refuse (error, _ ("“%s” does not end in one of %s. End it with / to make a folder"),
                      output, formats);
  if (named && named != conversion->format)
    return gf_refuse (error, _ ("“%s” does not agree with --format %s"), output, request->format);
  conversion->output = g_strdup (output);
  conversion->extension = named ? gf_file_extension (conversion->output) : request->format;
  return TRUE;
}

static gboolean
spare_existing_outputs (GfPlan *plan, const GfRequest *request, GError **error)
{
  for (guint i = plan->conversions->len; i-- > 0;)
    {
      GfConversion *conversion = &g_array_index (plan->conversions, GfConversion, i);
      const char *output = conversion->output;
      GStatBuf status;

      if (conversion->problem || !g_file_test (output, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        continue;

      /* The result is renamed into place, which would destroy a device, pipe or broken link. */
      if (!g_file_test (output, G_FILE_TEST_IS_REGULAR))
        conversion->problem = g_strdup_printf (_ ("Cannot write to “%s”: %s"), output,
                                               _ ("This is not a regular file"));
      else if (request->skip_existing && gf_same_file (conversion->input, output))
        return gf_refuse (error,
                          _ ("“%s” is its own output, so nothing shows whether it is done and can "
                             "be skipped. Write to another folder, or replace the originals"),
                          conversion->input);
      else if (request->skip_existing && g_stat (output, &status) == 0 && status.st_size == 0)
        conversion->replaces_empty_file = TRUE;
      else if (request->skip_existing)
        {
          g_array_remove_index (plan->conversions, i);
          plan->n_skipped++;
        }
      else if (!request->overwrite)
        conversion->problem =
            g_strdup_printf (_ ("“%s” exists. Give --overwrite or --skip-existing"), output);
    }
  return TRUE;
}

/* Nothing is kept, but a file that only GIMP reads still needs a temporary TIFF. */
static void
plan_dry_run (GfPlan *plan)
{
  plan->folder = g_strdup (g_get_tmp_dir ());
  for (guint i = 0; i < plan->conversions->len; i++)
    {
      GfConversion *conversion = &g_array_index (plan->conversions, GfConversion, i);

      conversion->extension = "tif";
      conversion->format = &gf_tiff_codec;
    }
}

/* Only XCF keeps each layer's blend space, without which they would not add up to the picture. */
static gboolean
check_layers_fit (const GArray *conversions, GError **error)
{
  for (guint i = 0; i < conversions->len; i++)
    {
      const GfCodec *format = g_array_index (conversions, GfConversion, i).format;

      if (format && format != gf_codec_find_output ("xcf"))
        return gf_refuse (error, _ ("The result has layers, so the output must be XCF"));
    }
  return TRUE;
}

static gboolean
name_outputs (GfPlan *plan, const GfRequest *request, GError **error)
{
  const char *output = request->output;
  const gboolean into_folder = request->into_folder
                               || G_IS_DIR_SEPARATOR (output[strlen (output) - 1])
                               || g_file_test (output, G_FILE_TEST_IS_DIR);
  g_autofree char *formats = gf_codecs_describe_outputs ();

  if (request->format && !gf_codec_find_output (request->format))
    return gf_refuse (error, _ ("%s takes one of %s, not “%s”"), "--format", formats,
                      request->format);

  plan->folder = into_folder ? g_strdup (output) : g_path_get_dirname (output);
  if (!(into_folder ? name_outputs_in_folder : name_single_output) (plan->conversions, request,
                                                                    error))
    return FALSE;
  if (gf_steps_flags (gf_request_step (request, 0), (int) request->steps->len)
          & GF_FILTER_MAKES_LAYERS
      && !check_layers_fit (plan->conversions, error))
    return FALSE;
  return spare_existing_outputs (plan, request, error);
}

gboolean
gf_plan_make (GfPlan *plan, const GfRequest *request, GError **error)
{
  gf_plan_find_inputs (plan, request);
  if (!gf_request_is_dry_run (request))
    return name_outputs (plan, request, error);
  plan_dry_run (plan);
  return TRUE;
}

void
gf_plan_make_folder (const GfPlan *plan, const GfRequest *request)
{
  if (g_file_test (plan->folder, G_FILE_TEST_EXISTS)
      || g_mkdir_with_parents (plan->folder, 0777) != 0)
    return;
  for (guint i = 0; i < request->inputs->len; i++)
    if (g_file_test (request->inputs->pdata[i], G_FILE_TEST_IS_DIR))
      gf_disk_limit_access (plan->folder, request->inputs->pdata[i]);
}

void
gf_plan_clear (GfPlan *plan)
{
  g_clear_pointer (&plan->folder, g_free);
  g_clear_pointer (&plan->conversions, g_array_unref);
}
