/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The argument tables in the manual's pages, which are the arguments, against the filters' own. */

#include <string.h>

#include "engine/filters/list.h"

static GString *manual;

/* "name | values | default" for each row of the table after a filter's names, without code quotes.
 */
static char *
read_rows (const GfFilter *filter)
{
  g_autofree char *names = g_strdup_printf ("\n`%s`, `%s`", filter->name, filter->procedure);
  const char *start = strstr (manual->str, names);
  GString *rows = g_string_new (NULL);

  g_assert_nonnull (start);

  g_auto (GStrv) lines = g_strsplit (strstr (start, "\n|") + 1, "\n", 0);

  for (char **row = lines; *row && **row == '|'; row++)
    if (g_str_has_prefix (*row, "| `"))
      {
        g_auto (GStrv) cells = g_strsplit (*row + 1, "|", 4);

        g_assert_cmpuint (g_strv_length (cells), ==, 4);
        g_string_append_printf (rows, "%s|%s|%s\n", cells[0], cells[1], cells[2]);
      }
  g_string_replace (rows, "`", "", 0);
  return g_string_free (rows, FALSE);
}

static void
test_table (gconstpointer data)
{
  const GfFilter *filter = data;
  const GfSettings defaults = gf_settings_default (filter);
  g_autofree char *documented = read_rows (filter);
  g_autoptr (GString) declared = g_string_new (NULL);

  for (int i = 0; i < filter->n_params; i++)
    {
      const GfParam *param = &filter->params[i];
      g_autofree char *range = gf_param_describe_range (param);
      g_autofree char *initial = gf_settings_format (&defaults, param);

      g_string_append_printf (declared, " %s | %s | %s \n", param->name, range, initial);
    }
  g_assert_cmpstr (documented, ==, declared->str);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  manual = g_string_new (NULL);
  for (int i = 1; i < argc; i++)
    {
      g_autofree char *page = NULL;

      g_assert_true (g_file_get_contents (argv[i], &page, NULL, NULL));
      g_string_append (manual, page);
    }
  for (int i = 0; gf_filters[i]; i++)
    {
      g_autofree char *path = g_strconcat ("/manual/", gf_filters[i]->name, NULL);

      g_test_add_data_func (path, gf_filters[i], test_table);
    }
  return g_test_run ();
}
