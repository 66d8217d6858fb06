/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/batch/plan.h"

#include "engine/error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

static void
task_clear (gpointer data)
{
  GfTask *task = data;

  g_free (task->input);
  g_free (task->output);
  g_free (task->problem);
}

static void
add_task (GArray *tasks, const char *input, const char *problem)
{
  GfTask task = { .input = g_strdup (input), .problem = g_strdup (problem) };

  g_array_append_val (tasks, task);
}

/* GIMP would wait for ever on a pipe or a terminal. */
static void
add_file (GArray *tasks, const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0)
    add_task (tasks, path, g_strerror (errno));
  else if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    add_task (tasks, path, _("This is not a regular file"));
  else
    add_task (tasks, path, NULL);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
add_folder (GArray *tasks, const char *folder)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) entries = g_dir_open (folder, 0, &error);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  const char *name;

  while (entries && (name = g_dir_read_name (entries)))
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (name[0] != '.' && gf_file_is_image (name) && !g_file_test (path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add (paths, g_steal_pointer (&path));
    }
  if (paths->len == 0)
    add_task (tasks, folder, error ? error->message : _("This folder holds no image files"));

  g_ptr_array_sort (paths, compare_paths);
  for (guint i = 0; i < paths->len; i++)
    add_file (tasks, paths->pdata[i]);
}

/* The input's own format if that can hold the result, else TIFF, which holds any. */
static const char *
choose_extension (const char *input, const GfOptions *options)
{
  const GfFileFormat *own = gf_file_format_of_file (input);

  if (options->format)
    return options->format;
  if (own && (gf_filter_is_blur (options->filter->id) || (own->holds & GF_HOLDS_FLOAT)))
    return gf_file_extension (input);
  return "tif";
}

static void
name_output_in_folder (GfTask *task, const GfOptions *options)
{
  g_autofree char *stem = g_path_get_basename (task->input);
  g_autofree char *name = NULL;

  if (*gf_file_extension (stem))
    *strrchr (stem, '.') = '\0';
  task->extension = choose_extension (task->input, options);
  task->format = gf_file_format_find (task->extension);
  name = g_strconcat (stem, ".", task->extension, NULL);
  task->output = g_build_filename (options->output, name, NULL);
}

static gboolean
name_outputs_in_folder (GArray *tasks, const GfOptions *options, GError **error)
{
  g_autoptr (GHashTable) sources = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < tasks->len; i++)
    {
      GfTask *task = &g_array_index (tasks, GfTask, i);
      const char *rival;

      if (task->problem)
        continue;
      name_output_in_folder (task, options);
      if ((rival = g_hash_table_lookup (sources, task->output)))
        {
          g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                       _("“%s” and “%s” would both be written to “%s”"), rival, task->input,
                          task->output);
          return FALSE;
        }
      g_hash_table_insert (sources, task->output, task->input);
    }
  return TRUE;
}

static gboolean
name_single_output (GArray *tasks, const GfOptions *options, GError **error)
{
  GfTask *task = &g_array_index (tasks, GfTask, 0);
  const GfFileFormat *named = gf_file_format_of_file (options->output);
  g_autofree char *formats = gf_file_formats_describe ();

  task->format = options->format ? gf_file_format_find (options->format) : named;
  if (options->inputs[1] || g_file_test (options->inputs[0], G_FILE_TEST_IS_DIR))
    g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                 _("Several inputs cannot share the output “%s”. End it with / to make a folder"),
                    options->output);
  else if (!task->format)
    g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                 _("“%s” does not end in one of %s. End it with / to make a folder"),
                    options->output, formats);
  else if (named && named != task->format)
    g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                 _("“%s” does not agree with --format %s"), options->output, options->format);
  else
    {
      task->output = g_strdup (options->output);
      task->extension = named ? gf_file_extension (task->output) : options->format;
      return TRUE;
    }
  return FALSE;
}

static void
spare_existing_outputs (GfPlan *plan, const GfOptions *options)
{
  for (guint i = plan->tasks->len; i-- > 0;)
    {
      GfTask *task = &g_array_index (plan->tasks, GfTask, i);

      if (task->problem || !g_file_test (task->output, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        continue;

      /* The result is renamed into place, which would destroy a device, pipe or broken link. */
      if (!g_file_test (task->output, G_FILE_TEST_IS_REGULAR))
        task->problem = g_strdup_printf (_("Cannot write to “%s”: %s"), task->output,
                                            _("This is not a regular file"));
      else if (options->skip_existing)
        {
          g_array_remove_index (plan->tasks, i);
          plan->n_skipped++;
        }
      else if (!options->overwrite)
        task->problem =
            g_strdup_printf (_("“%s” exists. Give --overwrite or --skip-existing"), task->output);
    }
}

gboolean
gf_plan_make (GfPlan *plan, const GfOptions *options, GError **error)
{
  const char *output = options->output;
  gboolean into_folder =
      G_IS_DIR_SEPARATOR (output[strlen (output) - 1]) || g_file_test (output, G_FILE_TEST_IS_DIR);

  plan->folder = into_folder ? g_strdup (output) : g_path_get_dirname (output);
  plan->tasks = g_array_new (FALSE, FALSE, sizeof (GfTask));
  g_array_set_clear_func (plan->tasks, task_clear);
  for (char **input = options->inputs; *input; input++)
    if (g_file_test (*input, G_FILE_TEST_IS_DIR))
      add_folder (plan->tasks, *input);
    else
      add_file (plan->tasks, *input);

  if (!(into_folder ? name_outputs_in_folder : name_single_output) (plan->tasks, options, error))
    return FALSE;
  spare_existing_outputs (plan, options);
  return TRUE;
}

void
gf_plan_clear (GfPlan *plan)
{
  g_free (plan->folder);
  g_clear_pointer (&plan->tasks, g_array_unref);
}
