/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ui/many-files/parts.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>

#include "batch/steps.h"
#include "engine/filters/list.h"
#include "files/codecs/table.h"

/* Every other group is a step. */
#define FILES "Files"

static char *
name_file (void)
{
  return g_build_filename (gimp_directory (), "gpu-filters-many-files.ini", NULL);
}

/* NULL if it is empty. */
static char *
load_text (GKeyFile *file, const char *group, const char *key)
{
  g_autofree char *text = g_key_file_get_string (file, group, key, NULL);

  return text && *text ? g_steal_pointer (&text) : NULL;
}

static void
load_step (GKeyFile *file, const char *group, GfRequest *request, GfNotes *notes)
{
  g_autofree char *name = load_text (file, group, "filter");
  g_autofree char *arguments = load_text (file, group, "arguments");
  const GfFilter *filter = name ? gf_filter_find (name) : NULL;

  if (name && (!filter || filter->own_files))
    gf_notes_add (notes, GF_NOTE_WARNING, _ ("The saved step “%s” is unknown, and was left out"),
                  name);
  if (!filter || filter->own_files)
    return;

  /* Arguments that do not go together are kept: the editor shows them, and a run refuses them. */
  g_auto (GStrv) pairs = g_strsplit (arguments ? arguments : "", " ", -1);
  GfSettings settings = gf_settings_default (filter);

  for (char **pair = pairs; *pair; pair++)
    {
      g_autoptr (GError) error = NULL;

      if (!gf_settings_parse_all (&settings, *pair, &error))
        gf_notes_add (notes, GF_NOTE_WARNING, _ ("“%s” was dropped from the saved step %s: %s"),
                      *pair, _ (filter->title), error->message);
    }
  settings.is_volume = filter->flags & GF_FILTER_TAKES_VOLUMES
                       && g_key_file_get_boolean (file, group, "volume", NULL);
  gf_settings_name_light (&settings, g_key_file_get_boolean (file, group, "curve", NULL));
  g_array_append_val (request->steps, settings);
}

GfRequest
gf_last_request_load (GfNotes *notes)
{
  g_autofree char *path = name_file ();
  g_autoptr (GKeyFile) file = g_key_file_new ();
  GfRequest request = gf_request_new ();

  if (!g_key_file_load_from_file (file, path, G_KEY_FILE_NONE, NULL))
    return request;

  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  g_autofree char *format = load_text (file, FILES, "format");
  const int quality = g_key_file_get_integer (file, FILES, "quality", NULL);
  char *input = load_text (file, FILES, "input");

  if (input)
    g_ptr_array_add (request.inputs, input);
  if (format && gf_codec_find_output (format))
    request.format = g_steal_pointer (&format);
  if (quality >= 1 && quality <= 100)
    request.jpeg_quality = quality;
  request.output = load_text (file, FILES, "output");
  request.recursive = g_key_file_get_boolean (file, FILES, "recursive", NULL);
  for (char **group = groups; *group; group++)
    load_step (file, *group, &request, notes);
  return request;
}

/* Not `overwrite`: that should be a decision each time. */
void
gf_last_request_save (const GfRequest *request)
{
  g_autofree char *path = name_file ();
  g_autoptr (GKeyFile) file = g_key_file_new ();

  g_key_file_set_string (file, FILES, "input", request->inputs->pdata[0]);
  g_key_file_set_string (file, FILES, "output", request->output);
  g_key_file_set_string (file, FILES, "format", request->format ? request->format : "");
  g_key_file_set_integer (file, FILES, "quality", request->jpeg_quality);
  g_key_file_set_boolean (file, FILES, "recursive", request->recursive);
  for (guint i = 0; i < request->steps->len; i++)
    {
      const GfSettings *settings = gf_request_step (request, i);
      g_autofree char *group = g_strdup_printf ("Step %u", i + 1);
      g_autofree char *arguments = gf_settings_format_all (settings);

      g_key_file_set_string (file, group, "filter", settings->filter->name);
      g_key_file_set_string (file, group, "arguments", arguments);
      if (settings->is_volume)
        g_key_file_set_boolean (file, group, "volume", TRUE);
      if (gf_settings_is_named (settings, "light"))
        g_key_file_set_boolean (file, group, "curve", TRUE);
    }
  g_key_file_save_to_file (file, path, NULL);
}
