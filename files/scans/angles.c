/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/layouts.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "files/scans/paths.h"

#define INDEX_FIRST      "^\\W*(i|idx|index|n|no|nr|number|frame|projection|view)\"?([,;\t]|$)"
#define LONGEST_PREAMBLE 12 /* lines, where some of them look like angles */
#define ANGLE_WORDS      "angle|theta|deg|rot|winkel|°"

typedef struct
{
  int number; /* in the file, from 1 */
  GStrv fields;
} Line;

/* Lines that are alike: as many fields, with numbers in the same ones. */
typedef struct
{
  GArray *lines;
  guint first;        /* those before it are titles and remarks */
  const char *header; /* the last line above that one, which may be a comment; or NULL */
} Table;

static void
clear_line (gpointer line)
{
  g_strfreev (((Line *) line)->fields);
}

static void
clear_table (Table *table)
{
  g_array_unref (table->lines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Table, clear_table)

static const Line *
line_at (const Table *table, guint index)
{
  return &g_array_index (table->lines, Line, index);
}

static double
number_at (const Table *table, guint index, int column)
{
  return gf_parse_number (line_at (table, index)->fields[column]);
}

static gboolean
has_numbers (char **fields)
{
  for (char **field = fields; *field; field++)
    if (!isnan (gf_parse_number (*field)))
      return TRUE;
  return FALSE;
}

/* After two columns, either may go on with a remark. */
static gboolean
are_alike (const Line *a, const Line *b)
{
  int i = 0;

  while (a->fields[i] && b->fields[i]
         && !isnan (gf_parse_number (a->fields[i])) == !isnan (gf_parse_number (b->fields[i])))
    i++;
  return i < 2 ? !a->fields[i] && !b->fields[i]
               : !has_numbers (a->fields + i) && !has_numbers (b->fields + i);
}

static GStrv
split_fields (const char *line, const char *separators)
{
  GStrv fields = g_strsplit_set (line, separators, -1);
  int count = 0;

  for (char **field = fields; *field; field++)
    if (**field && !g_str_equal (*field, ","))
      fields[count++] = *field;
    else
      g_free (*field);
  fields[count] = NULL;
  return fields;
}

static Table
split_table (GStrv lines, const char *separators)
{
  Table table = { g_array_new (FALSE, FALSE, sizeof (Line)) };

  g_array_set_clear_func (table.lines, clear_line);
  for (int i = 0; lines[i]; i++)
    {
      Line line = { i + 1, split_fields (lines[i], separators) };

      if (line.fields[0] && line.fields[0][0] != '#' && line.fields[0][0] != '%')
        g_array_append_val (table.lines, line);
      else
        clear_line (&line);
    }
  for (guint i = 0; i < MIN (table.lines->len / 2, LONGEST_PREAMBLE); i++)
    if (!has_numbers (line_at (&table, i)->fields))
      table.first = i;
  while (table.first < table.lines->len
         && !(has_numbers (line_at (&table, table.first)->fields)
              && are_alike (line_at (&table, table.first), line_at (&table, table.lines->len / 2))))
    table.first++;
  for (int i = table.first < table.lines->len ? line_at (&table, table.first)->number - 1 : 0;
       i-- > 0 && !table.header;)
    if (lines[i][strspn (lines[i], " \t;,")])
      table.header = lines[i];
  return table;
}

/* The first line below the header that is not like the others, or NULL. */
static const Line *
find_odd_line (const Table *table)
{
  for (guint i = table->first; i < table->lines->len; i++)
    if (!are_alike (line_at (table, i), line_at (table, table->first)))
      return line_at (table, i);
  return NULL;
}

static guint
count_alike (const Table *table)
{
  guint count = 0;

  for (guint i = table->first; i < table->lines->len; i++)
    count += are_alike (line_at (table, i), line_at (table, table->first));
  return count;
}

static gboolean
is_sound (const Table *table)
{
  return table->first < table->lines->len && !find_odd_line (table);
}

static gboolean
steps_by (const Table *table, int column, double step)
{
  for (guint i = table->first + 1; i < table->lines->len; i++)
    if (number_at (table, i, column) - number_at (table, i - 1, column) != step)
      return FALSE;
  return TRUE;
}

static gboolean
varies (const Table *table, int column)
{
  return !isnan (number_at (table, table->first, column)) && !steps_by (table, column, 0.0);
}

/* "3,5" is an index and an angle only if the first numbers count and the second ones vary, and are
 * not written as decimals are. */
static gboolean
is_indexed (const Table *by_commas)
{
  if (!is_sound (by_commas) || !line_at (by_commas, by_commas->first)->fields[1])
    return FALSE;
  for (guint i = by_commas->first; i < by_commas->lines->len; i++)
    {
      const char *second = line_at (by_commas, i)->fields[1];

      if (second[0] == '0' && g_ascii_isdigit (second[1]))
        return FALSE;
    }
  return steps_by (by_commas, 0, 1.0) && !steps_by (by_commas, 1, 0.0);
}

/* The one column that the header calls an angle, or -1. Titles may hold spaces and commas. */
static int
find_titled_column (const Table *table)
{
  static const char *const separators[] = { "\t", ";", ",", " \t" };
  const guint n_columns = g_strv_length (line_at (table, table->first)->fields);

  for (gsize i = 0; table->header && i < G_N_ELEMENTS (separators); i++)
    {
      g_auto (GStrv) titles =
          split_fields (table->header + strspn (table->header, "#% "), separators[i]);
      const guint n_titles = g_strv_length (titles);
      const gboolean fits =
          n_titles == n_columns || (n_titles > n_columns && separators[i][0] != ' ');
      int found = -1, n_found = 0;

      for (int column = 0; fits && column < (int) n_columns; column++)
        if (g_regex_match_simple (ANGLE_WORDS, titles[column], G_REGEX_CASELESS, 0)
            && varies (table, column))
          {
            found = column;
            n_found++;
          }
      if (n_found == 1)
        return found;
    }
  return -1;
}

/* Else it is the only column that varies, apart from an index before it. -1 if there is no such
 * one.
 */
static int
choose_column (const Table *table)
{
  const GStrv fields = line_at (table, table->first)->fields;
  int chosen = find_titled_column (table), n_varying = 0;

  if (chosen >= 0)
    return chosen;
  for (int column = 0; fields[column]; column++)
    if (varies (table, column))
      {
        if (++n_varying > 2 || (n_varying == 2 && !steps_by (table, chosen, 1.0)))
          return -1;
        chosen = column;
      }
    else if (n_varying == 0 && !isnan (gf_parse_number (fields[column])))
      chosen = column;
  return chosen;
}

static gboolean
is_titled_index (const Table *table, int column)
{
  return column == 0 && table->header && steps_by (table, 0, 1.0)
         && g_regex_match_simple (INDEX_FIRST, table->header, G_REGEX_CASELESS, 0);
}

static GArray *
collect (const Table *table, const char *path, GError **error)
{
  const gboolean one_line = table->first + 1 == table->lines->len;
  const int chosen = choose_column (table);

  if (chosen < 0 || is_titled_index (table, chosen))
    {
      gf_path_fail (path, error,
                    _ ("It is unclear which column holds the angles. Head that one \"angle\", or "
                       "remove the others"));
      return NULL;
    }

  GArray *angles = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = table->first; i < table->lines->len; i++)
    for (int column = 0; line_at (table, i)->fields[column]; column++)
      {
        const double angle = number_at (table, i, column);

        if (one_line ? !isnan (angle) : column == chosen)
          g_array_append_val (angles, angle);
      }
  return angles;
}

#define SEPARATORS " \t;\"[]"

GArray *
gf_angles_read (const char *path, GError **error)
{
  /* Makes one field of a quoted remark, of an empty cell, and of a cell of several words. */
  /* clang-format off */
  static const char *const edits[] = {
    /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one pattern */
    "\"([^\",;\\s]*|[^\"\\pL]*|[^\"]*(?i:" ANGLE_WORDS ")[^\"]*)\"(*SKIP)(*F)|\"[^\"]*\"", "_",
    ", ", "; ",
    "(?<=[,;])(?=[,;].*\\w)", "_",
    "((?<=[,;\\t]) ?\"?\\pL|^(?=[\\pL ]+[,;\\t])\\pL|\\G(?!\\A))[^,;\\s]*\\K ", "_",
    NULL
  };
  /* clang-format on */
  g_autofree char *text = gf_text_read (path, error);

  if (!text)
    return NULL;
  gf_text_edit (&text, edits);

  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_auto (Table) by_spaces = split_table (lines, SEPARATORS);
  g_auto (Table) by_commas = split_table (lines, SEPARATORS ",");
  const gboolean has_columns =
      is_sound (&by_spaces) && line_at (&by_spaces, by_spaces.first)->fields[1];
  const Table *table =
      has_columns || (is_sound (&by_spaces) && !is_indexed (&by_commas))
              || (!is_sound (&by_commas) && count_alike (&by_spaces) >= count_alike (&by_commas))
          ? &by_spaces
          : &by_commas;

  if (is_sound (table))
    return collect (table, path, error);
  if (table->first == table->lines->len)
    gf_path_fail (path, error, _ ("There are no angles in it"));
  else
    gf_path_fail (path, error, _ ("Line %d does not hold an angle as the others do"),
                  find_odd_line (table)->number);
  return NULL;
}

static double
span_of (const double *angles, int count)
{
  double least = INFINITY, most = -INFINITY;

  for (int i = 0; i < count; i++)
    {
      if (!isfinite (angles[i]))
        return NAN;
      least = MIN (least, angles[i]);
      most = MAX (most, angles[i]);
    }
  return most - least;
}

gboolean
gf_angles_look_like_radians (const double *angles, int count)
{
  const double span = span_of (angles, count);

  return span > 0.5 && span < 2.2 * G_PI;
}

gboolean
gf_angles_give (GfScanData *scan, const char *path, const GArray *angles, GError **error)
{
  const int count = scan->stacks[GF_FRAME_PROJECTION].n_pages;
  const double *values = (const double *) angles->data;

  if ((int) angles->len != count)
    return gf_path_fail (path, error, _ ("There are %u angles for %d projections"), angles->len,
                         count);
  if (!(span_of (values, count) > 0.0))
    return gf_path_fail (path, error, _ ("The angles are all alike, or not all numbers"));
  if (gf_angles_look_like_radians (values, count))
    return gf_path_fail (path, error,
                         _ ("The angles span only %.4g, so they look like radians. Give degrees"),
                         span_of (values, count));
  scan->angles = g_memdup2 (values, count * sizeof (double));
  scan->angles_origin = g_filename_display_name (path);
  return TRUE;
}
