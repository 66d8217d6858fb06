/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/series.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "files/scans/paths.h"

#define FLAT_WORDS "flat|flatfield|white|bright|ob"
#define DARK_WORDS "dark|darkfield|dc"

/* Numbers step evenly if this share of their steps is the first or the last one. */
#define MOSTLY 0.8

/* The length of the number at `text`, with decimals, and a sign that cannot be a hyphen. */
static gsize
number_length (const char *text, const char *start)
{
  const gsize sign = (*text == '-' || *text == '+') && (text == start || strchr ("_ /=", text[-1]));
  const gsize whole = strspn (text + sign, G_CSET_DIGITS), length = sign + whole;

  if (whole == 0)
    return 0;
  return text[length] == '.' && g_ascii_isdigit (text[length + 1])
             ? length + 1 + strspn (text + length + 1, G_CSET_DIGITS)
             : length;
}

GfNamedFile *
gf_named_file_new (const char *path, const char *name)
{
  GfNamedFile *file = g_new0 (GfNamedFile, 1);
  GString *stem = g_string_new (NULL);

  for (const char *next = name; *next;)
    {
      const gsize length = number_length (next, name);

      g_string_append_c (stem, length ? '#' : g_ascii_tolower (*next));
      if (length)
        {
          g_autofree char *digits = g_strndup (next, length);

          memmove (file->numbers, file->numbers + 1, sizeof file->numbers - sizeof (double));
          file->numbers[GF_NAME_NUMBERS - 1] = g_ascii_strtod (digits, NULL);
        }
      next += MAX (length, 1);
    }
  file->path = g_strdup (path);
  file->name = g_strdup (name);
  file->stem = g_string_free (stem, FALSE);
  return file;
}

void
gf_named_file_free (gpointer data)
{
  GfNamedFile *file = data;

  g_free (file->path);
  g_free (file->name);
  g_free (file->stem);
  g_free (file);
}

static int
compare_files (gconstpointer first, gconstpointer second)
{
  const GfNamedFile *a = *(GfNamedFile *const *) first, *b = *(GfNamedFile *const *) second;
  int order = strcmp (a->stem, b->stem);

  for (int i = 0; order == 0 && i < GF_NAME_NUMBERS; i++)
    order = (a->numbers[i] > b->numbers[i]) - (a->numbers[i] < b->numbers[i]);
  return order ? order : strcmp (a->name, b->name);
}

void
gf_series_sort (GPtrArray *files)
{
  g_ptr_array_sort (files, compare_files);
}

gboolean
gf_name_has_word (const char *name, const char *words)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *pattern = g_strdup_printf ("(?<!\\pL)(%s)s?(?!\\pL)", words);

  return g_regex_match_simple (pattern, valid, G_REGEX_CASELESS, 0);
}

GfFrameKind
gf_name_kind (const char *name)
{
  /* Of two such words the last counts, but a dark_ref is a dark. */
  if (gf_name_has_word (name,
                        "(" DARK_WORDS ")s?(?!\\pL)(?!.*(?<!\\pL)(" FLAT_WORDS ")s?(?!\\pL))"))
    return GF_FRAME_DARK;
  return gf_name_has_word (name, FLAT_WORDS "|ref") ? GF_FRAME_FLAT : GF_FRAME_PROJECTION;
}

static double
number_of (const GPtrArray *files, guint index, int place)
{
  return ((const GfNamedFile *) files->pdata[index])->numbers[place];
}

static gboolean
steps_mostly_by (const GPtrArray *files, int place, double step)
{
  guint count = 0;

  for (guint i = 1; i < files->len; i++)
    count += fabs (number_of (files, i, place) - number_of (files, i - 1, place) - step) < 1e-6;
  return step > 0.0 && count >= MOSTLY * (files->len - 1);
}

static gboolean
has_number (const GPtrArray *files, int place, double number)
{
  for (guint i = 0; i < files->len; i++)
    if (number_of (files, i, place) == number)
      return TRUE;
  return FALSE;
}

/* The place of the first number that differs between two files, or GF_NAME_NUMBERS. */
static int
find_difference (const GfNamedFile *a, const GfNamedFile *b)
{
  int place = 0;

  while (place < GF_NAME_NUMBERS && a->numbers[place] == b->numbers[place])
    place++;
  return place;
}

int
gf_series_sort_flats (GPtrArray *flats, const GPtrArray *projections)
{
  const GfNamedFile *first = projections->pdata[0],
                    *last = projections->pdata[projections->len - 1];
  const int place = find_difference (first, last);
  gboolean runs_on = place < GF_NAME_NUMBERS; /* the projections' numbers, before and after them */
  guint n_earlier = flats->len;

  for (guint i = 0; runs_on && i < flats->len; i++)
    runs_on = number_of (flats, i, place) < first->numbers[place]
              || number_of (flats, i, place) > last->numbers[place];
  for (guint i = 0; i < n_earlier;)
    if (gf_name_has_word (((const GfNamedFile *) flats->pdata[i])->name, "after|post|end|final")
        || (runs_on && number_of (flats, i, place) > last->numbers[place]))
      {
        g_ptr_array_add (flats, g_ptr_array_steal_index (flats, i));
        n_earlier--;
      }
    else
      i++;
  return (int) n_earlier;
}

gboolean
gf_series_check_complete (const GPtrArray *files, const GPtrArray *others, GError **error)
{
  const guint last = files->len - 1;
  const int place = find_difference (files->pdata[0], files->pdata[last]);

  if (place == GF_NAME_NUMBERS)
    return TRUE;

  const double step = MIN (number_of (files, 1, place) - number_of (files, 0, place),
                           number_of (files, last, place) - number_of (files, last - 1, place));

  if (!steps_mostly_by (files, place, step))
    return TRUE;
  for (guint i = 1; i <= last; i++)
    {
      const double expected = number_of (files, i - 1, place) + step;
      const double found = number_of (files, i, place);
      /* Some scanners number their flats along with the projections. */
      const gboolean filled =
          has_number (others, place, expected) && has_number (others, place, found - step)
          && !has_number (others, place, expected - step) && !has_number (others, place, found);

      if (found > expected + 0.75 * step && !filled)
        return gf_path_fail (((const GfNamedFile *) files->pdata[i - 1])->path, error,
                             _ ("The next projection, number %.10g, is missing. If the scan skips "
                                "it, give the angles of the others in angles-file"),
                             expected);
    }
  return TRUE;
}

int
gf_series_run_length (GfNamedFile *const *files, int count, int n_pages)
{
  const int place = find_difference (files[0], files[count - 1]);
  int length = count, n_runs = 1;

  for (int i = 1; place < GF_NAME_NUMBERS && i < count; i++)
    if (files[i]->numbers[place] != files[i - 1]->numbers[place] && n_runs++ == 1)
      length = i;
  return (gint64) count * n_pages >= (gint64) GF_LEAST_FRAMES * n_runs ? length : count;
}

static GStrv
split_name (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  g_autofree char *lower = g_utf8_casefold (valid, -1);

  return g_regex_split_simple ("\\.\\w+$|[^\\pL\\d]|(?<=\\d)(?=\\pL)|(?<=\\pL)(?=\\d)", lower, 0,
                               0);
}

gboolean
gf_name_sides_with (const char *name, const char *first, const char *last, const char *own)
{
  g_auto (GStrv) words = split_name (name), ours = split_name (own);
  g_auto (GStrv) firsts = split_name (first), lasts = split_name (last);

  for (char **word = words; *word; word++)
    if (**word && g_strv_contains ((gconstpointer) firsts, *word)
        && g_strv_contains ((gconstpointer) lasts, *word)
        && !g_strv_contains ((gconstpointer) ours, *word))
      return TRUE;
  return FALSE;
}

static gboolean
rises (const double *values, guint count, double sign)
{
  for (guint i = 1; i < count; i++)
    if (sign * values[i] < sign * values[i - 1])
      return FALSE;
  return TRUE;
}

/* Gives each file the angle at the rank of its number. Fails unless those numbers are whole and
 * distinct, as an index is, and are not the angles themselves. */
static gboolean
look_up_by_number (const GPtrArray *files, int place, const double *angles, double *found)
{
  gboolean is_angle = TRUE;

  for (guint i = 0; i < files->len; i++)
    {
      const double number = number_of (files, i, place);
      guint rank = 0, n_equal = 0;

      for (guint j = 0; j < files->len; j++)
        {
          rank += number_of (files, j, place) < number;
          n_equal += number_of (files, j, place) == number;
        }
      if (n_equal > 1 || number != floor (number))
        return FALSE;
      found[i] = angles[rank];
      is_angle &= number == angles[i];
    }
  return !is_angle;
}

gboolean
gf_series_order_angles (const GPtrArray *files, double *angles, GError **error)
{
  const guint count = files->len;
  const int first = find_difference (files->pdata[0], files->pdata[count - 1]);
  g_autofree double *found = g_memdup2 (angles, count * sizeof (double));

  for (int place = GF_NAME_NUMBERS - 1; place > first; place--)
    if (look_up_by_number (files, place, angles, found)
        && memcmp (found, angles, count * sizeof (double)) != 0)
      {
        if (rises (found, count, 1.0))
          memcpy (angles, found, count * sizeof (double));
        return rises (angles, count, 1.0) || rises (angles, count, -1.0)
               || steps_mostly_by (files, first, 1.0)
               || gf_path_fail (
                   ((const GfNamedFile *) files->pdata[0])->path, error,
                   _ ("Two numbers in such names give different orders, so it is "
                      "unclear which angle is whose. Rename the files by their index"));
      }
  return TRUE;
}
