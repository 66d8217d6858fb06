/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/command/command.h"

#include "batch/command/option-table.h"
#include "engine/core/run.h"
#include "engine/core/step.h"
#include "engine/filters/list.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>

#define THEN     "--then"
#define MAX_JOBS 1024

/* Options as typed. They are checked afterwards, so that their order does not matter. */
typedef struct
{
  const GfFilter *filter;  /* of the part of the line that is being read */
  GPtrArray *assignments;  /* for that filter */
  GHashTable *general;     /* from each name to its last value */
  GArray *general_options; /* of GfOption */
} Typed;

static void
typed_clear (Typed *typed)
{
  g_ptr_array_unref (typed->assignments);
  g_hash_table_unref (typed->general);
  g_array_unref (typed->general_options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Typed, typed_clear)

static gboolean
take_option (const char *spelling, const char *value, gpointer data, G_GNUC_UNUSED GError **error)
{
  Typed *typed = data;
  const char *name = spelling + strspn (spelling, "-");

  for (guint i = 0; i < typed->general_options->len; i++)
    {
      const GfOption *option = &g_array_index (typed->general_options, GfOption, i);

      if (g_str_equal (name, option->name) || (name[0] == option->letter && !name[1]))
        {
          g_hash_table_insert (typed->general, (char *) option->name,
                               g_strdup (value ? value : ""));
          return TRUE;
        }
    }
  g_ptr_array_add (typed->assignments, value ? g_strconcat (name, "=", value, NULL)
                                       : !g_str_has_prefix (name, "no-")
                                           ? g_strdup (name)
                                           : g_strconcat (name + strlen ("no-"), "=false", NULL));
  return TRUE;
}

static void
add_entries (GOptionGroup *group, const GArray *options, gboolean takes_images)
{
  for (guint i = 0; i < options->len; i++)
    {
      const GfOption *option = &g_array_index (options, GfOption, i);
      const GOptionEntry entries[] = {
        { .long_name = option->name,
          .short_name = option->letter,
          .flags = (option->placeholder ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG)
                   | (option->description ? 0 : G_OPTION_FLAG_HIDDEN),
          .arg = G_OPTION_ARG_CALLBACK,
          .arg_data = take_option,
          .description = option->description,
          .arg_description = option->placeholder },
        { NULL },
      };

      if (takes_images || !option->for_images)
        g_option_group_add_entries (group, entries);
    }
}

static char *
describe_commands (void)
{
  GString *text = g_string_new (_ ("Filter image files. FILTER is one of:"));

  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    g_string_append_printf (text, "\n  %-21s %s", (*filter)->name, _ ((*filter)->blurb));
  g_string_append_printf (
      text, "\n\n%s\n%s", _ ("“gpu-filters FILTER --help” lists a filter's options."),
      _ ("“gpu-filters info” says which card or CPU is used; --check tests the card."));
  return g_string_free (text, FALSE);
}

/* Reads `count` words, which belong to typed->filter if they belong to any. */
static gboolean
parse_part (char **words, int count, Typed *typed, GfRequest *request, GError **error)
{
  const GfFilter *filter = typed->filter;
  g_autofree char *name = g_strconcat ("gpu-filters ", filter ? filter->name : _ ("FILTER"), NULL);
  g_autofree char *summary = filter ? g_strdup (_ (filter->blurb)) : describe_commands ();
  g_autoptr (GArray) own = filter ? gf_filter_options (filter) : g_array_new (FALSE, FALSE, 1);
  const GfOwnFiles *job = filter ? filter->own_files : NULL;
  g_autofree char *files =
      job ? g_strdup_printf (_ ("-o OUT %s"), _ (job->input_name)) : g_strdup (_ ("-o OUT INPUT…"));
  g_autoptr (GOptionContext) context = g_option_context_new (files);
  GOptionGroup *group = g_option_group_new (NULL, NULL, NULL, typed, NULL);
  g_auto (GStrv) line = g_new0 (char *, count + 2);
  g_auto (GStrv) inputs = NULL;
  const GOptionEntry rest[] = {
    { .long_name = G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &inputs },
    { NULL },
  };

  for (int i = 0; i <= count; i++)
    line[i] = g_strdup (i ? words[i - 1] : name);
  g_set_prgname (name); /* for the usage line */
  g_option_context_set_summary (context, summary);
  g_option_context_set_description (
      context,
      job ? _ (job->help)
          : _ ("An INPUT is a file or a folder. The exit status is 0 if all were done, 1 if some "
               "failed, and 2 for bad usage."));
  add_entries (group, own, !job);
  add_entries (group, typed->general_options, !job);
  g_option_group_add_entries (group, rest);
  g_option_context_set_main_group (context, group);
  g_ptr_array_set_size (typed->assignments, 0);
  if (!g_option_context_parse_strv (context, &line, error))
    return FALSE;

  for (char **input = inputs; input && *input; input++)
    g_ptr_array_add (request->inputs, g_strdup (*input));
  g_ptr_array_add (typed->assignments, NULL);
  return !filter
         || gf_request_add_step (request, filter, (const char *const *) typed->assignments->pdata,
                                 error);
}

/* The words before the next --then. After "--" there is none. */
static int
measure_part (char **words)
{
  int count = 0;

  for (; words[count] && !g_str_equal (words[count], "--"); count++)
    if (g_str_equal (words[count], THEN) || g_str_has_prefix (words[count], THEN "="))
      return count;
  return (int) g_strv_length (words);
}

static gboolean
parse_parts (char **words, Typed *typed, GfRequest *request, GError **error)
{
  const char *name = *words && **words != '-' ? *words++ : NULL;

  if (g_strcmp0 (name, "info") == 0)
    gf_add_info_options (typed->general_options);
  if (!name || g_str_equal (name, "info"))
    return parse_part (words, (int) g_strv_length (words), typed, request, error);
  for (;;)
    {
      const int count = measure_part (words);

      if (!(typed->filter = gf_filter_find (name)))
        return gf_refuse (error, _ ("There is no filter named “%s”"), name);
      if (!parse_part (words, count, typed, request, error))
        return FALSE;
      words += count;
      if (!*words)
        return TRUE;
      name = strchr (*words, '=') ? strchr (*words, '=') + 1 : *++words;
      if (!name)
        return gf_refuse (error, _ ("Name a filter after --then"));
      words++;
    }
}

static gboolean
read_count (const Typed *typed, const char *name, int most, int *count, GError **error)
{
  const char *text = g_hash_table_lookup (typed->general, name);
  gint64 number = *count;

  if (text && !g_ascii_string_to_signed (text, 10, 1, most, &number, NULL))
    return gf_refuse (error, _ ("--%s takes a whole number from 1 to %d, not “%s”"), name, most,
                      text);
  *count = (int) number;
  return TRUE;
}

/* "gpu-filters gaussian bilateral" is a chain with its --then forgotten. */
static gboolean
check_inputs (const GfRequest *request, GError **error)
{
  for (guint i = 0; i < request->inputs->len; i++)
    {
      const char *input = request->inputs->pdata[i];

      if (gf_filter_find (input) && !g_file_test (input, G_FILE_TEST_EXISTS))
        return gf_refuse (error,
                          _ ("There is no file “%s”. To apply that filter too, write “--then %s”"),
                          input, input);
    }
  return request->inputs->len > 0
         || gf_refuse (error, _ ("Name at least one input file or folder"));
}

static gboolean
read_file_options (const Typed *typed, GfRequest *request, GError **error)
{
  request->format = g_strdup (g_hash_table_lookup (typed->general, "format"));
  request->overwrite = g_hash_table_contains (typed->general, "overwrite");
  request->skip_existing = g_hash_table_contains (typed->general, "skip-existing");
  request->recursive = g_hash_table_contains (typed->general, "recursive");
  if (!read_count (typed, "jpeg-quality", 100, &request->jpeg_quality, error)
      || !read_count (typed, "jobs", MAX_JOBS, &request->n_jobs, error))
    return FALSE;
  if (request->overwrite && request->skip_existing)
    return gf_refuse (error, _ ("Give either --overwrite or --skip-existing, not both"));
  if ((!request->output || !*request->output) && !gf_request_is_dry_run (request))
    return gf_refuse (error, _ ("Name the output file or folder with -o"));
  if (typed->filter->own_files && request->inputs->len != 1)
    return gf_refuse (error, _ ("Name exactly one %s"), _ (typed->filter->own_files->input_name));
  return check_inputs (request, error);
}

static gboolean
choose_backend (const char *name, GError **error)
{
  static const char *const names[] = { "auto", "gpu", "cpu", NULL };
  GfBackendChoice choice;

  if (name && !g_strv_contains (names, name))
    return gf_refuse (error, _ ("%s takes one of %s, not “%s”"), "--backend", "auto, gpu, cpu",
                      name);
  if (name)
    g_setenv ("GPU_FILTERS_BACKEND", name, TRUE);
  return gf_backend_from_environment (&choice, error);
}

gboolean
gf_options_parse (char **arguments, GfRequest *request, const GfFilter **filter, GError **error)
{
  g_auto (Typed) typed = {
    .assignments = g_ptr_array_new_with_free_func (g_free),
    .general = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free),
    .general_options = gf_general_options (),
  };
  const gboolean parsed = parse_parts (arguments + 1, &typed, request, error);

  *filter = typed.filter;
  if (g_hash_table_contains (typed.general, "version"))
    {
      g_print ("gpu-filters %s\n", GF_VERSION);
      exit (EXIT_SUCCESS);
    }
  if (!parsed || !choose_backend (g_hash_table_lookup (typed.general, "backend"), error))
    return FALSE;

  request->output = g_strdup (g_hash_table_lookup (typed.general, "output"));
  request->verbose = g_hash_table_contains (typed.general, "verbose");
  request->checks_card = g_hash_table_contains (typed.general, "check");
  if (g_strcmp0 (arguments[1], "info") == 0)
    return (request->inputs->len == 0 && !request->output)
           || gf_refuse (error, _ ("“info” takes no files"));
  if (!typed.filter)
    return gf_refuse (error, _ ("Name a filter first"));
  return read_file_options (&typed, request, error);
}
