/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/listing.h"

#include <glib/gi18n-lib.h>

#include "files/codecs/reader.h"
#include "files/scans/paths.h"

#define JPEG_EXTENSIONS  "jpe?g"
#define IMAGE_EXTENSIONS JPEG_EXTENSIONS "|tiff?|png|fits?|fts"
#define PROJECTION_WORDS "proj|projection|tomo|radio|radiograph|raw"
#define DERIVED_WORDS                                                                              \
  "thumb|thumbnail|preview|rec|reco|recon|reconstruction|slice|volume|result|sino|sinogram"

enum
{
  MANY_FRAMES = 60, /* more than unnamed flats are likely to be */
  CLEAR_MAJORITY = 4,
  MOST_LISTED = 20
};

static const char *const kind_names[] = { "projections", "flats", "darks" };

/* Adds image files to `images` and the rest to `others`, which may be NULL. */
static gboolean
list_folder (const char *folder, const char *prefix, int depth, GPtrArray *images,
             GPtrArray *others, GError **error)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, error);

  for (const char *entry; entries && (entry = g_dir_read_name (entries));)
    {
      g_autofree char *path = g_build_filename (folder, entry, NULL);
      g_autofree char *name = g_strconcat (prefix, entry, NULL);
      g_autofree char *deeper = g_strconcat (name, "/", NULL);
      GPtrArray *files =
          entry[0] != '.' && gf_path_has_extension (entry, IMAGE_EXTENSIONS) ? images : others;

      if (g_file_test (path, G_FILE_TEST_IS_DIR))
        {
          if (depth > 0 && entry[0] != '.')
            list_folder (path, deeper, depth - 1, images, others, NULL);
        }
      else if (files)
        g_ptr_array_add (files, gf_named_file_new (path, name));
    }
  return entries != NULL;
}

/* A pattern without a folder is matched in the scan's own, and may name one of its subfolders. */
static void
add_matches (GfListing *listing, GfFrameKind kind, const char *pattern)
{
  g_autofree char *inside = g_build_filename (listing->folder, pattern, NULL);
  g_autofree char *inside_parent = g_path_get_dirname (inside);
  const gboolean is_inside =
      !g_path_is_absolute (pattern) && g_file_test (inside_parent, G_FILE_TEST_IS_DIR)
      && (g_file_test (inside, G_FILE_TEST_EXISTS) || !g_file_test (pattern, G_FILE_TEST_EXISTS));
  const char *whole = is_inside ? inside : pattern;
  const gboolean is_folder = g_file_test (whole, G_FILE_TEST_IS_DIR);
  g_autofree char *folder = is_folder ? g_strdup (whole) : g_path_get_dirname (whole);
  g_autofree char *wanted = is_folder ? g_strdup ("*") : g_path_get_basename (whole);
  g_autofree char *parent = g_path_get_basename (folder);
  g_autofree char *prefix = g_strconcat (parent, "/", NULL);
  const guint start = listing->all->len;

  list_folder (folder, prefix, 0, listing->all, NULL, NULL);
  for (guint i = start; i < listing->all->len; i++)
    if (g_pattern_match_simple (wanted,
                                ((GfNamedFile *) listing->all->pdata[i])->name + strlen (prefix)))
      g_ptr_array_add (listing->files[kind], listing->all->pdata[i]);
}

static gboolean
match_patterns (GfListing *listing, GfFrameKind kind, const char *patterns, GError **error)
{
  g_auto (GStrv) items = g_strsplit (patterns, GF_LIST_SEPARATOR, -1);

  for (char **item = items; *item; item++)
    {
      const guint before = listing->files[kind]->len;

      if (!**item || (kind != GF_FRAME_PROJECTION && g_str_equal (*item, GF_NO_FILES)))
        continue;
      add_matches (listing, kind, *item);
      if (listing->files[kind]->len == before)
        {
          g_autofree char *shown = g_filename_display_name (*item);

          return gf_path_fail (listing->folder, error,
                               _ ("No TIFF, PNG, JPEG or FITS file matches %s \"%s\""),
                               kind_names[kind], shown);
        }
    }
  return TRUE;
}

/* Files of one stem, and what the middle one holds. */
typedef struct
{
  GfNamedFile **files;
  int count, n_frames;
  int width, height; /* 0 if it cannot be read */
  gboolean is_result, is_derived, is_jpeg;
  GfFrameKind kind;
} Series;

static Series
probe (GfNamedFile **files, int count)
{
  g_autoptr (GfReader) reader = gf_reader_open (files[count / 2]->path, NULL, NULL);
  Series series = { files,
                    count,
                    count,
                    .is_derived = gf_name_has_word (files[0]->name, DERIVED_WORDS),
                    .is_jpeg = gf_path_has_extension (files[0]->path, JPEG_EXTENSIONS),
                    .kind = gf_name_kind (files[0]->name) };

  if (reader)
    {
      const GfDocument *document = gf_reader_document (reader);

      series.n_frames = (int) MIN ((gint64) count * document->n_pages, G_MAXINT / CLEAR_MAJORITY);
      series.width = gf_reader_page (reader, 0)->width;
      series.height = gf_reader_page (reader, 0)->height;
      series.is_result = document->comment && strstr (document->comment, GF_VOLUME_RECORD);
    }
  return series;
}

static GArray *
find_series (GPtrArray *files)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (Series));
  GfNamedFile **all = (GfNamedFile **) files->pdata;

  gf_series_sort (files);
  for (guint start = 0, end = 0; start < files->len; start = end)
    {
      while (end < files->len && g_str_equal (all[end]->stem, all[start]->stem))
        end++;

      Series series = probe (all + start, (int) (end - start));
      const int length = gf_series_run_length (series.files, series.count,
                                               series.n_frames / MAX (series.count, 1));

      if (length < series.count)
        series = probe (series.files, length);
      end = start + length;
      if (!series.is_result)
        g_array_append_val (found, series);
    }
  return found;
}

static gboolean
are_alike (const Series *a, const Series *b)
{
  return a->width == b->width && a->height == b->height;
}

/* Higher for a series that is likelier to be the projections. Earlier signs outweigh later ones. */
static int
rank_series (const Series *series, const GArray *all)
{
  const char *name = series->files[0]->name;
  gboolean has_flats = FALSE;

  for (guint i = 0; i < all->len; i++)
    {
      const Series *other = &g_array_index (all, Series, i);

      has_flats |= other->kind == GF_FRAME_FLAT && are_alike (other, series);
    }

  const gboolean signs[] = { series->n_frames >= GF_LEAST_FRAMES,
                             !series->is_derived,
                             !series->is_jpeg,
                             has_flats || !series->width,
                             gf_name_has_word (name, PROJECTION_WORDS),
                             !strchr (name, '/') };
  int rank = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
    rank = 2 * rank + signs[i];
  return series->kind == GF_FRAME_PROJECTION ? rank : -1;
}

/* Whether `a` is clearly the scan rather than `b`: many more frames, or as many but larger. */
static gboolean
outweighs (const Series *a, const Series *b)
{
  return a->n_frames >= CLEAR_MAJORITY * b->n_frames
         || (a->n_frames == b->n_frames && a->width > b->width);
}

static gboolean
may_be_scan (const Series *series)
{
  return series->kind == GF_FRAME_PROJECTION && series->n_frames >= GF_LEAST_FRAMES
         && !series->is_derived;
}

/* Whatever its rank, a series of the same format is another scan if it is named alike, or is long
 * and not square as slices are. */
static gboolean
is_second_scan (const Series *series, const Series *scan)
{
  const char *stem = series->files[0]->stem, *own = scan->files[0]->stem;

  return may_be_scan (series) && g_strcmp0 (strrchr (stem, '.'), strrchr (own, '.')) == 0
         && (g_str_equal (stem, own) || (are_alike (series, scan) && !outweighs (scan, series))
             || (series->n_frames >= MANY_FRAMES
                 && (are_alike (series, scan) || series->width != series->height)));
}

static void
add_series (GfListing *listing, const Series *series)
{
  for (int i = 0; i < series->count; i++)
    g_ptr_array_add (listing->files[series->kind], series->files[i]);
}

static gboolean
choose_projections (GfListing *listing, const GArray *all, GError **error)
{
  const Series *start = (const Series *) all->data, *best = NULL;
  g_autoptr (GString) names = g_string_new (NULL);
  int best_rank = 0, n_scans = 0;

  for (guint i = 0; i < all->len; i++)
    {
      const int rank = rank_series (&start[i], all);

      if (rank > best_rank || (rank == best_rank && (!best || outweighs (&start[i], best))))
        {
          best = &start[i];
          best_rank = rank;
        }
    }
  if (!best)
    return gf_path_fail (listing->folder, error,
                         _ ("There are no TIFF, PNG, JPEG or FITS files here but flats, darks and "
                            "earlier results. If some of those are the projections, name them with "
                            "projections"));
  for (guint i = 0; i < all->len; i++)
    if ((&start[i] == best || is_second_scan (&start[i], best)
         || (rank_series (&start[i], all) == best_rank && !outweighs (best, &start[i])))
        && n_scans++ < MOST_LISTED)
      gf_name_list_add (names, start[i].files[0]->name);
  add_series (listing, best);
  return n_scans == 1
         || gf_path_fail (listing->folder, error,
                          _ ("There seem to be %d scans here, which begin with %s. Name the folder "
                             "of one, or its files with projections"),
                          n_scans, names->str);
}

/* Refuses flats or darks that are named after another scan. */
static gboolean
check_owner (const Series *series, const char *own, const GArray *all, GError **error)
{
  for (const Series *other = (Series *) all->data; other < (Series *) all->data + all->len; other++)
    for (int i = 0; may_be_scan (other) && i < series->count; i++)
      if (gf_name_sides_with (series->files[i]->name, other->files[0]->name,
                              other->files[other->count - 1]->name, own))
        {
          g_autofree char *shown = g_filename_display_name (other->files[0]->name);

          return gf_path_fail (series->files[i]->path, error,
                               _ ("This seems to belong to another scan, %s. Name this scan's own "
                                  "with %s, or give none"),
                               shown, kind_names[series->kind]);
        }
  return TRUE;
}

/* Finds the kinds that have no pattern among the `loose` files. */
static gboolean
sort_by_names (GfListing *listing, const GfScanRequest *request, GPtrArray *loose,
               gboolean is_folder, GError **error)
{
  g_autoptr (GArray) all = find_series (loose);
  GPtrArray *projections = listing->files[GF_FRAME_PROJECTION];

  if (projections->len == 0 && !choose_projections (listing, all, error))
    return FALSE;

  const Series scan = probe ((GfNamedFile **) projections->pdata, (int) projections->len);
  const gboolean is_corrected =
      listing->scanner
      && !gf_scanner_says (listing->scanner, "Acquisition/Flat Field Correction", "OFF");
  const gboolean is_named =
      *request->patterns[GF_FRAME_PROJECTION] || !g_file_test (request->path, G_FILE_TEST_IS_DIR);

  for (guint i = 0; i < all->len; i++)
    {
      const Series *series = &g_array_index (all, Series, i);
      const gboolean is_other = !is_named && series->files[0] != projections->pdata[0];
      /* A folder is the scan's alone, so there a flat of another size is a fault. */
      const gboolean belongs = (are_alike (series, &scan) || (is_folder && !series->is_derived))
                               && (scan.is_jpeg || !series->is_jpeg) && !is_corrected;

      if (listing->scanner && is_other && is_second_scan (series, &scan))
        return gf_path_fail (series->files[0]->path, error,
                             _ ("This seems to begin a second scan. Name the other's settings "
                                "file, or the files of either with projections"));
      if (series->kind != GF_FRAME_PROJECTION && !*request->patterns[series->kind] && belongs)
        {
          if (!check_owner (series, scan.files[0]->name, all, error))
            return FALSE;
          add_series (listing, series);
        }
      else if (is_other && belongs && are_alike (series, &scan)
               && series->kind == GF_FRAME_PROJECTION)
        listing->look_alike = series->files[0]->name;
    }
  return TRUE;
}

/* The first `count` of all files, less those that have a part already. Borrows them. */
static GPtrArray *
list_loose (const GfListing *listing, guint count)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *loose = g_ptr_array_new ();

  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    for (guint i = 0; i < listing->files[kind]->len; i++)
      g_hash_table_add (taken, g_canonicalize_filename (
                                   ((GfNamedFile *) listing->files[kind]->pdata[i])->path, NULL));
  for (guint i = 0; i < count; i++)
    {
      GfNamedFile *file = listing->all->pdata[i];
      g_autofree char *path = g_canonicalize_filename (file->path, NULL);

      if (!g_hash_table_contains (taken, path))
        g_ptr_array_add (loose, file);
    }
  return loose;
}

/* Takes the scanner's projections, unless they have a pattern. */
static gboolean
find_scanner (GfListing *listing, GPtrArray *candidates, GError **error)
{
  GPtrArray *projections = listing->files[GF_FRAME_PROJECTION];
  const GfNamedFile *wanted = projections->len > 0 ? projections->pdata[0] : NULL;

  if (!gf_scanner_find (candidates, listing->all, wanted ? wanted->path : NULL, &listing->scanner,
                        error))
    return gf_path_blame (listing->folder, error);
  if (listing->scanner && !wanted)
    g_ptr_array_extend (projections, listing->scanner->projections, NULL, NULL);
  return TRUE;
}

gboolean
gf_listing_make (GfListing *listing, const GfScanRequest *request, GError **error)
{
  const gboolean is_file = !g_file_test (request->path, G_FILE_TEST_IS_DIR);
  const gboolean is_folder = !is_file || gf_scanner_format_of (request->path);
  g_autoptr (GPtrArray) others = g_ptr_array_new_with_free_func (gf_named_file_free);
  g_autofree char *name = g_path_get_basename (request->path);

  *listing = (GfListing){
    .files = { g_ptr_array_new (), g_ptr_array_new (), g_ptr_array_new () },
    .all = g_ptr_array_new_with_free_func (gf_named_file_free),
    .folder = is_file ? g_path_get_dirname (request->path) : g_strdup (request->path),
  };
  if (!list_folder (listing->folder, "", 1, listing->all, others, is_folder ? error : NULL)
      && is_folder)
    return FALSE;

  const guint n_listed = listing->all->len, n_others = others->len;

  if (!is_folder)
    {
      GfNamedFile *file = gf_named_file_new (request->path, name);

      g_ptr_array_add (listing->all, file);
      g_ptr_array_add (listing->files[GF_FRAME_PROJECTION], file);
    }
  else if (is_file)
    {
      g_ptr_array_set_size (others, 0);
      g_ptr_array_add (others, gf_named_file_new (request->path, ""));
    }
  for (int kind = is_folder ? GF_FRAME_PROJECTION : GF_FRAME_FLAT; kind < GF_N_FRAME_KINDS; kind++)
    if (!match_patterns (listing, kind, request->patterns[kind], error))
      return FALSE;
  if (is_folder && !find_scanner (listing, others, error))
    return FALSE;

  g_autoptr (GPtrArray) loose = list_loose (listing, n_listed);

  if (!sort_by_names (listing, request, loose, is_folder, error))
    return FALSE;

  g_autoptr (GPtrArray) left = list_loose (listing, n_listed);

  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    gf_series_sort (listing->files[kind]);
  listing->n_passed_over = is_folder ? (int) (n_others + left->len) - !!listing->scanner : 0;
  return TRUE;
}

void
gf_listing_clear (GfListing *listing)
{
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    g_ptr_array_unref (listing->files[kind]);
  g_ptr_array_unref (listing->all);
  g_clear_pointer (&listing->scanner, gf_scanner_free);
  g_free (listing->folder);
}
