/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/layouts.h"

#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "files/codecs/reader.h"
#include "files/codecs/table.h"
#include "files/codecs/writer.h"
#include "files/publish.h"
#include "files/scans/paths.h"
#include "files/workspace.h"

#define LARGEST_PLAIN_TIFF ((guint64) 4 << 30)

/* For each slice's header, and what a file system adds to it. */
#define SLICE_OVERHEAD 4096

typedef struct
{
  GfVolumeFile file;
  GfVolumePlan plan;
  char *path, *record;
  const GfCodec *codec;
  GPtrArray *names; /* of the slices' files, or NULL if the volume is one file */
  GfWorkspace *workspace;
  char *unfinished; /* the file or folder in the workspace */
  GfWriter *writer;
} Volume;

/* Leaves out the setting that does not change the result, so that machines can share a volume. */
static char *
without_backend (const char *record)
{
  g_autoptr (GRegex) backend = g_regex_new (" backend=\\S+", G_REGEX_RAW, 0, NULL);

  return g_regex_replace_literal (backend, record ? record : "", -1, 0, "", 0, NULL);
}

/* The path of the last slice in the folder that this run would not replace, or NULL. */
static char *
find_remaining_slice (const Volume *volume)
{
  g_autoptr (GRegex) slice = g_regex_new ("^slice_\\d{4,}\\.tif$", G_REGEX_RAW, 0, NULL);
  g_autoptr (GDir) entries = g_dir_open (volume->path, 0, NULL);
  g_autofree char *last = NULL;

  for (const char *name; entries && (name = g_dir_read_name (entries));)
    if (g_strcmp0 (name, last) > 0 && g_regex_match (slice, name, 0, NULL)
        && !g_ptr_array_find_with_equal_func (volume->names, name, g_str_equal, NULL))
      {
        g_free (last);
        last = g_strdup (name);
      }
  return last ? g_build_filename (volume->path, last, NULL) : NULL;
}

/* Ranges of one volume may share a folder, but two volumes may not. Every run checks this, so one
 * slice speaks for all that are there. */
static gboolean
check_folder_holds_no_other (gpointer data, GError **error)
{
  const Volume *volume = data;
  g_autofree char *path = find_remaining_slice (volume);
  g_autoptr (GfReader) reader = path ? gf_reader_open (path, NULL, NULL) : NULL;
  g_autofree char *theirs = reader ? without_backend (gf_reader_document (reader)->comment) : NULL;
  g_autofree char *ours = without_backend (volume->record);

  return !path
         || (g_strcmp0 (theirs, ours) == 0
             && gf_reader_page (reader, 0)->width == volume->plan.side)
         || gf_path_fail (path, error,
                          _ ("This slice is of another volume, and would be left among the new "
                             "ones. Delete the old slices, or write to another folder"));
}

static GfWriter *
start_file (const Volume *volume, int index, GError **error)
{
  const GfEncoding encoding = { .codec = volume->codec, .is_streamed = TRUE };
  const GfDocument document = { .n_pages = volume->names ? 1 : volume->plan.count,
                                .comment = volume->record,
                                .first_page = index };
  const char *name = volume->names ? volume->names->pdata[index - volume->plan.first] : NULL;
  g_autofree char *path = g_build_filename (volume->unfinished, name, NULL);

  return gf_writer_new (path, &encoding, &document, NULL, error);
}

static void
reserve_file (gpointer data)
{
  Volume *volume = data;
  const GfVolumePlan *plan = &volume->plan;

  if (!volume->names && (volume->writer = start_file (volume, plan->first, NULL)))
    gf_writer_reserve (volume->writer,
                       (gint64) sizeof (float) * plan->side * plan->side * plan->count);
}

static gboolean
write_slice (gpointer data, int index, const GfImage *slice, GError **error)
{
  Volume *volume = data;
  const double size = volume->plan.voxel_size;
  const GfPage page = { .number = GF_NUMBER_FLOAT,
                        .tone = GF_TONE_NONE,
                        .spacing =
                            size > 0.0 ? (GfSpacing){ size, size, size, "mm" } : (GfSpacing){ 0 } };

  /* No sooner: while a job is only being checked, its record lacks the centre that it will find. */
  if (volume->names && index == volume->plan.first && !check_folder_holds_no_other (volume, error))
    return FALSE;
  if (!volume->writer)
    volume->writer = start_file (volume, index, error);
  if (!volume->writer || !gf_writer_add (volume->writer, &page, slice, error))
    return gf_path_blame (volume->path, error);
  if (!volume->names && index + 1 < volume->plan.first + volume->plan.count)
    return TRUE;

  g_autoptr (GfWriter) whole = g_steal_pointer (&volume->writer);

  return gf_writer_finish (whole, error) || gf_path_blame (volume->path, error);
}

static gboolean
finish (GfVolumeFile *file, GError **error)
{
  Volume *volume = (Volume *) file;
  g_autofree char *folder = g_path_get_dirname (volume->path);

  if (volume->names)
    return gf_publish_folder (volume->unfinished, volume->names, volume->path,
                              volume->plan.original, volume->plan.overwrite,
                              check_folder_holds_no_other, volume, error);
  if (!gf_publish_file (volume->unfinished, volume->path, volume->plan.original,
                        volume->plan.overwrite, error))
    return FALSE;
  gf_disk_flush_folder (folder);
  return TRUE;
}

static void
free_volume (GfVolumeFile *file)
{
  Volume *volume = (Volume *) file;

  g_clear_pointer (&volume->writer, gf_writer_free);
  g_clear_pointer (&volume->workspace, gf_workspace_free);
  g_clear_pointer (&volume->names, g_ptr_array_unref);
  g_free (volume->unfinished);
  g_free (volume->record);
  g_free (volume->path);
  g_free (volume);
}

static gboolean
choose_format (Volume *volume, const char *path, GError **error)
{
  const GfCodec *named = gf_codec_of_file (path);
  const gboolean is_folder = g_file_test (path, G_FILE_TEST_IS_DIR) || g_str_has_suffix (path, "/");
  const int digits = volume->plan.total > 10000 ? 5 : 4;

  volume->codec = named;
  if (!is_folder && named->encoder && named->holds & GF_HOLDS_PAGES && gf_codec_holds_float (named))
    return TRUE;
  if (!is_folder
      && (gf_path_has_extension (path, "[a-z][a-z0-9]{1,3}")
          || g_file_test (path, G_FILE_TEST_EXISTS)))
    return gf_path_fail (
        path, error,
        _ ("A volume is written as .tif, as .nrrd, or into a folder. If this is to "
           "be a folder, end its name with /"));
  volume->codec = &gf_tiff_codec;
  volume->names = g_ptr_array_new_with_free_func (g_free);
  for (int i = 0; i < volume->plan.count; i++)
    g_ptr_array_add (volume->names,
                     g_strdup_printf ("slice_%0*d.tif", digits, volume->plan.first + i));
  return TRUE;
}

static gboolean
check_names (const Volume *volume, GError **error)
{
  const int n_files = volume->names ? volume->plan.count : 1;
  g_autofree char *taken = NULL;
  int n_done = 0; /* an empty file is not */

  for (int i = 0; !volume->plan.overwrite && i < n_files; i++)
    {
      g_autofree char *path =
          g_build_filename (volume->path, volume->names ? volume->names->pdata[i] : NULL, NULL);
      GStatBuf status;

      if (g_stat (path, &status) != 0)
        continue;
      n_done += status.st_size > 0;
      if (!taken)
        taken = g_steal_pointer (&path);
    }
  if (!taken)
    return TRUE;
  g_set_error_literal (error, G_FILE_ERROR,
                       n_done == n_files ? G_FILE_ERROR_EXIST : G_FILE_ERROR_FAILED,
                       _ ("It exists already; overwrite would replace it"));
  return gf_path_blame (taken, error);
}

static guint64
count_bytes (const GfVolumePlan *plan)
{
  return ((guint64) plan->side * plan->side * sizeof (float) + SLICE_OVERHEAD) * plan->count;
}

static gboolean
check_space (const Volume *volume, GError **error)
{
  const char *free_space = G_FILE_ATTRIBUTE_FILESYSTEM_FREE;
  g_autoptr (GFile) folder = g_vfs_get_file_for_path (g_vfs_get_local (), volume->workspace->path);
  g_autoptr (GFileInfo) disk = g_file_query_filesystem_info (folder, free_space, NULL, NULL);

  if (!disk || !g_file_info_has_attribute (disk, free_space)
      || g_file_info_get_attribute_uint64 (disk, free_space) >= count_bytes (&volume->plan))
    return TRUE;

  g_autofree char *needed = g_format_size (count_bytes (&volume->plan));
  g_autofree char *left = g_format_size (g_file_info_get_attribute_uint64 (disk, free_space));

  return gf_path_fail (volume->path, error,
                       _ ("Not enough disk space: the volume takes %s, and %s is free"), needed,
                       left);
}

/* Those that are missing, and no more open than the scan's folder. */
static void
make_folders (const char *folder, const char *model)
{
  g_autofree char *parent = g_path_get_dirname (folder);

  if (g_file_test (folder, G_FILE_TEST_EXISTS) || g_str_equal (parent, folder))
    return;
  make_folders (parent, model);
  if (g_mkdir (folder, 0777) == 0)
    gf_disk_limit_access (folder, model);
}

static gboolean
make_workspace (Volume *volume, GError **error)
{
  g_autofree char *whole = g_canonicalize_filename (volume->path, NULL);
  g_autofree char *parent =
      g_file_test (whole, G_FILE_TEST_IS_DIR) ? g_strdup (whole) : g_path_get_dirname (whole);
  const char *original = volume->plan.original;
  g_autofree char *model = g_file_test (original, G_FILE_TEST_IS_DIR)
                               ? g_strdup (original)
                               : g_path_get_dirname (original);

  make_folders (parent, model);
  if (!(volume->workspace = gf_workspace_new (parent, error)))
    return FALSE;
  volume->unfinished = gf_workspace_file (volume->workspace, "unfinished");
  return !volume->names || g_mkdir (volume->unfinished, 0777) == 0
         || gf_path_fail_with_errno (volume->path, error);
}

GfVolumeFile *
gf_volume_file_new (const GfVolumePlan *plan, GError **error)
{
  Volume *volume = g_new0 (Volume, 1);
  g_autoptr (GfVolumeFile) file = &volume->file;

  *file = (GfVolumeFile){ .sink = { write_slice, volume, .get_ready = reserve_file },
                          .finish = finish,
                          .free = free_volume };
  volume->plan = *plan;
  volume->plan.path = volume->path = g_strdup (plan->path);
  if (!choose_format (volume, plan->path, error) || !check_names (volume, error)
      || !make_workspace (volume, error) || !check_space (volume, error))
    return NULL;

  /* A folder's files are alike whichever range they were made with, and their names number them. */
  volume->record = volume->names ? g_strdup (plan->record)
                                 : g_strdup_printf ("%s %s", plan->record, plan->range);
  if (!volume->names && volume->codec == &gf_tiff_codec && count_bytes (plan) >= LARGEST_PLAIN_TIFF)
    file->remark = _ ("Past 4 GB this is a BigTIFF, which plain ImageJ cannot open. To avoid that, "
                      "write an .nrrd or a folder");
  return g_steal_pointer (&file);
}
