/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/scanner.h"

#include <glib/gi18n-lib.h>

#include "files/disk.h"
#include "files/scans/paths.h"
#include "files/scans/series.h"

/* Pixels count as square if their sides differ by less than this fraction. */
#define SQUARE 0.01

static const GfScannerFormat *const formats[] = { &gf_nikon_format, &gf_bruker_format,
                                                  &gf_waygate_format };

const GfScannerFormat *
gf_scanner_format_of (const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (gf_path_has_extension (path, formats[i]->extension))
      return formats[i];
  return NULL;
}

void
gf_scanner_free (GfScanner *scanner)
{
  g_ptr_array_unref (scanner->projections);
  g_key_file_unref (scanner->keys);
  g_free (scanner->path);
  g_free (scanner);
}

/* GKeyFile minds letter case, and refuses remarks and keys with brackets, which scanners write. A
 * key on a last line that has no end is also put in the group "unended". */
static GKeyFile *
parse (const char *text)
{
  /* clang-format off */
  static const char *const edits[] = {
    "^\\h+|\\h+$", "",
    "=\\h*\"(.*)\"$", "=\\1",
    "(=[-+\\d.,\\h]*\\d)\\h*[;#].*$", "\\1",
    "^(?!\\[[\\w ]+\\]$|\\w[^][=\\n]*=).+$", "",
    "^[^=\\n]+", "\\L\\0",
    "^([^=\\n]*[^=\\s])\\h*=.*\\z", "\\0\\n[unended]\\n\\1=",
    NULL
  };
  /* clang-format on */
  g_autofree char *plain = g_strconcat ("[none]\n", text, NULL);
  GKeyFile *keys = g_key_file_new ();

  gf_text_edit (&plain, edits);
  g_key_file_load_from_data (keys, plain, -1, G_KEY_FILE_NONE, NULL);
  return keys;
}

/* NULL for a missing key. */
static char *
get_text (const GfScanner *scanner, const char *key)
{
  g_autofree char *lower = g_ascii_strdown (key ? key : "/", -1);
  g_auto (GStrv) parts = g_strsplit (lower, "/", 2);

  return g_key_file_get_value (scanner->keys, parts[0], parts[1], NULL);
}

gboolean
gf_scanner_says (const GfScanner *scanner, const char *key, const char *pattern)
{
  g_autofree char *text = get_text (scanner, key);

  return text && g_regex_match_simple (pattern, text, G_REGEX_CASELESS, 0);
}

/* NaN for a missing key, and infinite for one that is no number, or not above 0 as it must be. */
static double
get_number (const GfScanner *scanner, GfScannerKey key)
{
  g_autofree char *text = get_text (scanner, scanner->format->keys[key]);
  const double value = text ? gf_parse_number (text) : NAN;
  const gboolean has_sign = key == GF_KEY_SOURCE_OFFSET || key == GF_KEY_START_ANGLE;

  return !text || value > 0.0 || (has_sign && value <= 0.0) || (key == GF_KEY_STEP && value < 0.0)
             ? value
             : INFINITY;
}

/* Files named after the stated prefix or after the settings, and then numbered. */
static void
find_projections (GfScanner *scanner, const GPtrArray *images)
{
  const char *const *keys = scanner->format->keys;
  g_autofree char *stem = g_filename_display_basename (scanner->path);
  g_autofree char *prefix = get_text (scanner, keys[GF_KEY_PREFIX]);
  g_autofree char *subfolder = get_text (scanner, keys[GF_KEY_SUBFOLDER]);
  g_autofree char *own = g_path_get_dirname (scanner->path);
  g_autofree char *folder =
      g_build_filename (own, subfolder ? g_strdelimit (subfolder, "\\", '/') : NULL, NULL);
  const double stated = get_number (scanner, GF_KEY_DIGITS);
  const int digits = stated < 100.0 ? (int) stated : 0;

  *strrchr (stem, '.') = '\0';

  g_autofree char *pattern =
      g_strdup_printf ("^(\\Q%s\\E|\\Q%s\\E)[_ -]?\\d{%d,%d}\\.tiff?$", stem,
                       prefix ? prefix : stem, digits ? digits : 4, digits ? digits : 5);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);

  for (guint i = 0; regex && i < images->len; i++)
    {
      const GfNamedFile *file = images->pdata[i];
      g_autofree char *name = g_filename_display_basename (file->path);
      g_autofree char *parent = g_path_get_dirname (file->path);

      if (g_regex_match (regex, name, 0, NULL)
          && gf_same_file (parent, g_file_test (folder, G_FILE_TEST_IS_DIR) ? folder : own))
        g_ptr_array_add (scanner->projections, images->pdata[i]);
    }
}

static gboolean
accounts_for (const GfScanner *scanner, const char *path)
{
  for (guint i = 0; i < scanner->projections->len; i++)
    if (gf_same_file (((const GfNamedFile *) scanner->projections->pdata[i])->path, path))
      return TRUE;
  return FALSE;
}

static gconstpointer
first_projection (const GfScanner *scanner)
{
  return scanner->projections->len > 0 ? scanner->projections->pdata[0] : NULL;
}

/* NULL, maybe without an error, if it is not the settings of a scan here. */
static GfScanner *
read_settings (const GfNamedFile *file, const GPtrArray *images, GError **error)
{
  g_autofree char *name = g_path_get_basename (file->path);
  const GfScannerFormat *format = name[0] != '.' ? gf_scanner_format_of (name) : NULL;
  const char *signature = format && *file->name ? format->signature : NULL;
  g_autofree char *text = format ? gf_text_read (file->path, signature ? NULL : error) : NULL;

  if (!text
      || (signature
          && !g_regex_match_simple (signature, text, G_REGEX_CASELESS | G_REGEX_MULTILINE, 0)))
    return NULL;

  const GfScanner parsed = { format, g_strdup (file->path), parse (text), g_ptr_array_new () };
  g_autoptr (GfScanner) scanner = g_memdup2 (&parsed, sizeof parsed);

  find_projections (scanner, images);
  return first_projection (scanner) || !strchr (file->name, '/') ? g_steal_pointer (&scanner)
                                                                 : NULL;
}

/* Reconstruction programs leave copies of the settings, under longer names. */
static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  const char *first = (*(GfNamedFile *const *) a)->name,
             *second = (*(GfNamedFile *const *) b)->name;
  const int longer = (int) strlen (first) - (int) strlen (second);

  return longer ? longer : strcmp (first, second);
}

gboolean
gf_scanner_find (GPtrArray *files, const GPtrArray *images, const char *wanted, GfScanner **found,
                 GError **error)
{
  g_autoptr (GHashTable) scans = g_hash_table_new (NULL, NULL); /* by their first projections */
  g_autoptr (GString) names = g_string_new (NULL);

  g_ptr_array_sort (files, compare_lengths);
  for (guint i = 0; i < files->len; i++)
    {
      const GfNamedFile *file = files->pdata[i];
      GError *failure = NULL;
      g_autoptr (GfScanner) scanner = read_settings (file, images, &failure);
      gconstpointer first = scanner ? first_projection (scanner) : NULL;

      if (failure)
        {
          g_propagate_error (error, failure);
          return FALSE;
        }
      if (!scanner || (first && wanted && !accounts_for (scanner, wanted))
          || (first ? !g_hash_table_add (scans, (gpointer) first) : *found != NULL))
        continue;
      if (first)
        gf_name_list_add (names, file->name);
      g_clear_pointer (found, gf_scanner_free);
      *found = g_steal_pointer (&scanner);
    }
  return g_hash_table_size (scans) < 2
         || gf_refuse_data (error, _ ("There are several scans here: %s. Name one of these files"),
                            names->str);
}

static const char *
key_name (const GfScanner *scanner, GfScannerKey key)
{
  return scanner->format->keys[key] ? strchr (scanner->format->keys[key], '/') + 1 : "none";
}

static gboolean
refuse_key (const GfScanner *scanner, GfScannerKey key, GError **error)
{
  return gf_path_fail (scanner->path, error, _ ("%s is missing or invalid"),
                       key_name (scanner, key));
}

static gboolean
refuse_number (const GfScanner *scanner, GfScannerKey key, int found, GError **error)
{
  const double value = get_number (scanner, key);

  return isfinite (value)
             ? gf_path_fail (scanner->path, error, _ ("%s is %g, but the projections make it %d"),
                             key_name (scanner, key), value, found)
             : refuse_key (scanner, key, error);
}

/* A cut would leave a tenth of the open beam's level at most. */
static gboolean
is_like_open_beam (double level, const GfSource *page)
{
  const GfRect middle = { 0, page->height / 2, page->width, 1 };
  g_autoptr (GfImage) row = gf_image_new_from_source (page, &middle, NULL);
  double brightest = 0.0;

  for (int i = 0; row && i < page->width * page->format.channels; i++)
    brightest = fmax (brightest, gf_sample_at (row->pixels, page->format.sample, i));
  return fabs (log2 (brightest * gf_format_full_scale (&page->format) / level)) < 1.0;
}

/* The value on a last line that has no end may be cut off, unless something bears it out. */
static gboolean
check_ending (const GfScanner *scanner, const double *values, const GfSource *page, GError **error)
{
  for (int key = 0; key <= GF_KEY_STEP; key++)
    {
      g_autofree char *name = g_strconcat ("unended/", key_name (scanner, key), NULL);
      const double value = values[key];

      if (gf_scanner_says (scanner, name, "")
          && !(key == GF_KEY_WHITE_LEVEL && is_like_open_beam (value, page))
          && !(key == GF_KEY_STEP && fabs (fabs (value) * values[GF_KEY_COUNT] - 360.0) < 0.01))
        return gf_path_fail (scanner->path, error,
                             _ ("It ends in %s without a line break, so that may be cut off"),
                             key_name (scanner, key));
    }
  return TRUE;
}

/* One image more than the count repeats the first, a turn later. */
static gboolean
give_angles (const GfScanner *scanner, const double *values, const GfScanRequest *request,
             GfScanData *scan, GError **error)
{
  int *count = &scan->stacks[GF_FRAME_PROJECTION].n_pages;
  const double excess = *count - values[GF_KEY_COUNT];

  if (excess != 1.0 && excess != 0.0 && excess != -scanner->n_uncounted)
    return refuse_number (scanner, GF_KEY_COUNT, *count, error);
  if (excess == 1.0 && !request->includes_end)
    {
      --*count;
      scan->n_passed_over++;
    }
  if (!request->has_own_angles)
    return TRUE;
  if (!isfinite (values[GF_KEY_STEP]))
    return refuse_key (scanner, GF_KEY_STEP, error);
  scan->angles = g_new (double, *count);
  scan->angles_origin = g_filename_display_basename (scanner->path);
  for (int i = 0; i < *count; i++)
    scan->angles[i] = i * values[GF_KEY_STEP] + 0.0; /* which is never -0 */
  return TRUE;
}

gboolean
gf_scanner_describe (GfScanner *scanner, const GfScanRequest *request, GfScanData *scan,
                     GError **error)
{
  static const char *const arguments[] = { "source-distance", "detector-distance", "pixel-size",
                                           "source-offset",   "white-level",       "start-angle" };
  const GfSource *page = scan->stacks[GF_FRAME_PROJECTION].pages;
  GfStatedValue *stated = scan->stated;
  double values[GF_N_KEYS];

  for (int key = 0; key < GF_N_KEYS; key++)
    values[key] = get_number (scanner, key);
  scanner->format->convert (scanner, values, page->height);
  if (!check_ending (scanner, values, page, error))
    return FALSE;
  if (fabs (values[GF_KEY_WIDTH] - page->width) > 0.0)
    return refuse_number (scanner, GF_KEY_WIDTH, page->width, error);
  if (fabs (values[GF_KEY_HEIGHT] - page->height) > 0.0)
    return refuse_number (scanner, GF_KEY_HEIGHT, page->height, error);
  if (isfinite (values[GF_KEY_PIXEL_SIZE])
      && fabs (values[GF_KEY_PIXEL_HEIGHT] / values[GF_KEY_PIXEL_SIZE] - 1.0) > SQUARE)
    return gf_path_fail (scanner->path, error, _ ("%s differs from %s, and pixels must be square"),
                         key_name (scanner, GF_KEY_PIXEL_HEIGHT),
                         key_name (scanner, GF_KEY_PIXEL_SIZE));
  if (isfinite (values[GF_KEY_SOURCE_DISTANCE])
      && values[GF_KEY_DETECTOR_DISTANCE] < values[GF_KEY_SOURCE_DISTANCE])
    values[GF_KEY_DETECTOR_DISTANCE] = NAN;
  if (scan->angles || !request->has_own_angles)
    values[GF_KEY_START_ANGLE] = 0.0;
  scan->stated_in = scanner->path;
  for (gsize key = 0; key < G_N_ELEMENTS (arguments); key++)
    if (scanner->format->keys[key] && values[key] != 0.0)
      *stated++ = (GfStatedValue){ arguments[key], key_name (scanner, key), values[key] };
  return scan->angles || give_angles (scanner, values, request, scan, error);
}
