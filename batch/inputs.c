/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files that a batch's inputs stand for. */

#include "batch/plan.h"

#include "files/disk.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

static void
conversion_clear (gpointer data)
{
  GfConversion *conversion = data;

  g_free (conversion->input);
  g_free (conversion->output);
  g_free (conversion->below);
  g_free (conversion->problem);
}

static void
add_problem (GfPlan *plan, const char *input, const char *problem)
{
  const GfConversion conversion = { .input = g_strdup (input), .problem = g_strdup (problem) };

  g_array_append_val (plan->conversions, conversion);
}

/* Reading a pipe or a terminal might never end. */
static void
add_file (GfPlan *plan, const char *path, const char *below)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    add_problem (plan, path, g_strerror (errno));
  else if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    add_problem (plan, path, _ ("This is not a regular file"));
  else
    {
      const GfConversion conversion = { .input = g_strdup (path), .below = g_strdup (below) };

      g_array_append_val (plan->conversions, conversion);
      plan->n_bytes += status.st_size;
    }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* In order, less hidden ones. */
static GPtrArray *
list_names (const char *folder, GError **error)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, error);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (entries && (name = g_dir_read_name (entries)))
    if (name[0] != '.')
      g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  return names;
}

static void
add_folder (GfPlan *plan, const GfRequest *request, const char *folder, const char *below)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) names = list_names (folder, &error);

  if (error)
    add_problem (plan, folder, error->message);
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
      g_autofree char *deeper = g_build_filename (below, names->pdata[i], NULL);

      if (!g_file_test (path, G_FILE_TEST_IS_DIR))
        {
          if (gf_file_is_image (path))
            add_file (plan, path, below);
          plan->n_raw_passed += gf_codec_of_file (path)->is_camera_raw;
        }
      else if (request->output && gf_same_file (path, request->output))
        continue;
      else if (request->recursive && !g_file_test (path, G_FILE_TEST_IS_SYMLINK))
        add_folder (plan, request, path, deeper);
      else
        plan->n_folders_passed++;
    }
}

void
gf_plan_find_inputs (GfPlan *plan, const GfRequest *request)
{
  plan->conversions = g_array_new (FALSE, FALSE, sizeof (GfConversion));
  g_array_set_clear_func (plan->conversions, conversion_clear);
  for (guint i = 0; i < request->inputs->len; i++)
    {
      const char *input = request->inputs->pdata[i];
      const guint n_before = plan->conversions->len;

      if (g_file_test (input, G_FILE_TEST_IS_DIR))
        add_folder (plan, request, input, "");
      else
        add_file (plan, input, "");
      if (plan->conversions->len == n_before)
        add_problem (plan, input, _ ("This folder holds no image files"));
    }
}

gboolean
gf_request_expand_pattern (GfRequest *request, GError **error)
{
  if (g_file_test (request->inputs->pdata[0], G_FILE_TEST_EXISTS))
    return TRUE;

  g_autofree char *pattern = g_ptr_array_steal_index (request->inputs, 0);
  g_autofree char *folder = g_path_get_dirname (pattern);
  g_autofree char *wanted = g_filename_display_basename (pattern);
  g_autoptr (GPtrArray) names = list_names (folder, NULL);

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *name = g_filename_display_name (names->pdata[i]);
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);

      if (g_pattern_match_simple (wanted, name) && !g_file_test (path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add (request->inputs, g_steal_pointer (&path));
    }
  return request->inputs->len > 0 || gf_refuse (error, _ ("No file matches “%s”"), pattern);
}

GPtrArray *
gf_request_list_files (GfRequest *request)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_auto (GfPlan) plan = { NULL };

  if (request->inputs->len == 0 || !gf_request_expand_pattern (request, NULL))
    return paths;
  gf_plan_find_inputs (&plan, request);
  for (guint i = 0; i < plan.conversions->len; i++)
    {
      GfConversion *conversion = &g_array_index (plan.conversions, GfConversion, i);

      if (!conversion->problem)
        g_ptr_array_add (paths, g_steal_pointer (&conversion->input));
    }
  return paths;
}
