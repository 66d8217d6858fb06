/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/layouts.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "engine/core/parallel.h"
#include "files/codecs/reader.h"
#include "files/color.h"
#include "files/disk.h"
#include "files/scans/listing.h"
#include "files/scans/paths.h"

#define OWN_ANGLES "angles.txt"

/* Opening a file of many pages takes long, so each thread's last reader is kept. */
typedef struct
{
  const char *path;
  GfReader *reader;
} Opened;

/* The data of a page's GfSource. */
typedef struct
{
  const char *path;
  int page;
  GfSource source;
  GAsyncQueue *idle;
} Frame;

typedef struct
{
  GfScanData data;
  GfListing listing;
  GPtrArray *frames;               /* of Frame */
  GArray *pages[GF_N_FRAME_KINDS]; /* of GfSource */
  GStringChunk *names;
  GAsyncQueue *idle; /* of Opened */
} Scan;

static void
free_opened (gpointer data)
{
  Opened *opened = data;

  g_clear_pointer (&opened->reader, gf_reader_free);
  g_free (opened);
}

static void
free_scan (GfScanData *data)
{
  Scan *scan = (Scan *) data;

  g_async_queue_unref (scan->idle);
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    g_array_unref (scan->pages[kind]);
  g_ptr_array_unref (scan->frames);
  g_string_chunk_free (scan->names);
  gf_listing_clear (&scan->listing);
  g_free (data->angles);
  g_free (data->angles_origin);
  g_free (scan);
}

/* The page as the file has it now, which must be as its header said. */
static gboolean
open_page (Opened *opened, const Frame *frame, GfSource *source, GError **error)
{
  const GfSource *expected = &frame->source;

  if (opened->path != frame->path)
    {
      g_clear_pointer (&opened->reader, gf_reader_free);
      opened->reader = gf_reader_open (frame->path, NULL, error);
      opened->path = frame->path;
    }
  if (!opened->reader)
    return FALSE;
  if (frame->page < gf_reader_document (opened->reader)->n_pages)
    *source = gf_reader_source (opened->reader, frame->page);
  if (source->read && source->width == expected->width && source->height == expected->height
      && source->format.sample == expected->format.sample
      && source->format.channels == expected->format.channels)
    return TRUE;
  g_set_error_literal (error, GF_ERROR, GF_ERROR_DATA, _ ("The file has changed"));
  return FALSE;
}

static gboolean
read_frame (gpointer data, const GfRect *area, guint8 *pixels, gsize stride, GError **error)
{
  const Frame *frame = data;
  Opened *opened = g_async_queue_try_pop (frame->idle);
  GfSource source = { 0 };

  if (!opened)
    opened = g_new0 (Opened, 1);
  if (!open_page (opened, frame, &source, error)
      || !gf_source_read (&source, area, pixels, stride, error))
    {
      free_opened (opened);
      return gf_path_blame (frame->path, error);
    }
  /* Counts are the stored numbers, whichever end is shown white. */
  if (gf_reader_page (opened->reader, frame->page)->was_inverted
      && source.format.sample != GF_SAMPLE_FLOAT)
    for (int y = 0; y < area->height; y++)
      for (gsize i = 0; i < area->width * gf_format_pixel_size (&source.format); i++)
        pixels[y * stride + i] ^= 0xff;
  g_async_queue_push (frame->idle, opened);
  return TRUE;
}

/* What a file's header says. */
typedef struct
{
  const char *path;
  int n_pages, width, height;
  GfFormat *formats; /* of each page */
  GError *error;
} Header;

static gboolean
read_header (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  Header *header = (Header *) data + index;
  g_autoptr (GfReader) reader = gf_reader_open (header->path, NULL, &header->error);

  if (!reader)
    return gf_path_blame (header->path, &header->error);
  header->n_pages = gf_reader_document (reader)->n_pages;
  header->width = gf_reader_page (reader, 0)->width;
  header->height = gf_reader_page (reader, 0)->height;
  header->formats = g_new (GfFormat, header->n_pages);
  for (int i = 0; i < header->n_pages; i++)
    {
      const GfPage *page = gf_reader_page (reader, i);

      header->formats[i] = gf_page_format (page);
      /* Plain grey holds a detector's counts, even through a palette. */
      if (((page->channels >= 3 && !page->is_indexed) || page->profile || page->is_from_camera)
          && (page->profile || header->formats[i].sample != GF_SAMPLE_FLOAT)
          && !gf_page_format_with_curves (page, &header->formats[i], NULL, &header->error))
        return FALSE;
      if (page->width != header->width || page->height != header->height)
        return gf_path_fail (header->path, &header->error,
                             _ ("Page %d is %d × %d pixels, and the first %d × %d"), i + 1,
                             page->width, page->height, header->width, header->height);
    }
  return TRUE;
}

static gboolean
is_same_size (const Header *a, const Header *b)
{
  return a->width == b->width && a->height == b->height;
}

static void
add_page (Scan *scan, GfFrameKind kind, const Header *header, int page)
{
  g_autofree char *path = g_filename_display_name (header->path);
  g_autofree char *name = header->n_pages == 1
                              ? g_steal_pointer (&path)
                              : g_strdup_printf (_ ("%s, page %d"), path, page + 1);
  Frame *frame = g_new (Frame, 1);

  *frame = (Frame){ header->path,
                    page,
                    { header->formats[page], header->width, header->height, read_frame, frame,
                      g_string_chunk_insert (scan->names, name) },
                    scan->idle };
  g_ptr_array_add (scan->frames, frame);
  g_array_append_val (scan->pages[kind], frame->source);
}

static gboolean
add_frames (Scan *scan, GfFrameKind kind, const Header *headers, int count, GError **error)
{
  const GfRect area = gf_stack_shape (&scan->data.stacks[GF_FRAME_PROJECTION]).region.area;
  /* If the first and the last projection differ in size, the middle one says which is right. */
  const Header usual = kind == GF_FRAME_PROJECTION
                           ? headers[is_same_size (headers, &headers[count - 1]) ? 0 : count / 2]
                           : (Header){ .width = area.width, .height = area.height };

  for (const Header *header = headers; header < headers + count; header++)
    {
      if (!is_same_size (header, &usual))
        return gf_path_fail (header->path, error,
                             _ ("This is %d × %d pixels, and the projections are %d × %d"),
                             header->width, header->height, usual.width, usual.height);
      for (int page = 0; page < header->n_pages; page++)
        add_page (scan, kind, header, page);
    }
  scan->data.stacks[kind] =
      (GfStack){ (GfSource *) scan->pages[kind]->data, (int) scan->pages[kind]->len };
  return TRUE;
}

static gboolean
read_headers (Scan *scan, GfFrameKind kind, GError **error)
{
  GPtrArray *files = scan->listing.files[kind];
  const int count = (int) files->len;
  const int n_earlier = kind == GF_FRAME_FLAT
                            ? gf_series_sort_flats (files, scan->listing.files[GF_FRAME_PROJECTION])
                            : 0;
  g_autofree Header *headers = g_new0 (Header, count);
  gboolean sound = TRUE;

  for (int i = 0; i < count; i++)
    headers[i].path = ((const GfNamedFile *) files->pdata[i])->path;
  gf_parallel_for ((int) g_get_num_processors (), count, read_header, headers);
  for (int i = 0; i < count; i++)
    if (headers[i].error)
      {
        g_propagate_error (sound ? error : NULL, headers[i].error);
        sound = FALSE;
      }
  sound = sound && add_frames (scan, kind, headers, count, error);
  for (int i = n_earlier; n_earlier > 0 && i < count; i++)
    scan->data.n_later_flats += headers[i].n_pages;
  for (int i = 0; i < count; i++)
    g_free (headers[i].formats);
  return sound;
}

static char *
find_angles_file (Scan *scan, const GfScanRequest *request)
{
  g_autofree char *own = g_build_filename (scan->listing.folder, OWN_ANGLES, NULL);

  if (*request->angles_file)
    return g_strdup (request->angles_file);
  if (!request->has_own_angles || !g_file_test (own, G_FILE_TEST_EXISTS))
    return NULL;
  scan->data.n_passed_over = MAX (scan->data.n_passed_over - 1, 0);
  return g_steal_pointer (&own);
}

/* A gap in the numbering is a fault, unless there is an angle for each file that is there. */
static gboolean
check_series_and_read_angles (Scan *scan, const GfScanRequest *request, GError **error)
{
  GPtrArray *const *files = scan->listing.files;
  GfScanner *scanner = scan->listing.scanner;
  GfScanData *data = &scan->data;
  const int count = data->stacks[GF_FRAME_PROJECTION].n_pages;
  g_autofree char *path = find_angles_file (scan, request);
  g_autoptr (GArray) angles = path ? gf_angles_read (path, error) : NULL;
  g_autoptr (GPtrArray) others = g_ptr_array_copy (files[GF_FRAME_FLAT], NULL, NULL);
  const gboolean is_listed = angles && (int) angles->len == count;
  GfScanRequest rest = *request;

  if (path && !angles)
    return FALSE;
  if (is_listed
      && !(gf_angles_give (data, path, angles, error)
           && ((int) files[GF_FRAME_PROJECTION]->len != count
               || gf_series_order_angles (files[GF_FRAME_PROJECTION], data->angles, error))))
    return FALSE;
  rest.has_own_angles &= !angles;
  g_ptr_array_extend (others, files[GF_FRAME_DARK], NULL, NULL);
  return (!scanner || gf_scanner_describe (scanner, &rest, data, error))
         && (is_listed
             || (gf_series_check_complete (files[GF_FRAME_PROJECTION], others, error)
                 && (!angles || gf_angles_give (data, path, angles, error))));
}

static gboolean
check_output (const GfListing *listing, const char *output, GError **error)
{
  if (!g_file_test (output, G_FILE_TEST_EXISTS))
    return TRUE;
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    for (guint i = 0; i < listing->files[kind]->len; i++)
      if (gf_same_file (((const GfNamedFile *) listing->files[kind]->pdata[i])->path, output))
        return gf_path_fail (output, error, _ ("This is part of the scan, so it is not replaced"));
  return TRUE;
}

/* The first projection speaks for all, unless its folder keeps out some who may read it. */
static const char *
find_least_readable (const GfListing *listing)
{
  const char *first = ((const GfNamedFile *) listing->files[GF_FRAME_PROJECTION]->pdata[0])->path;
  GStatBuf file, whole;

  return g_stat (first, &file) == 0 && g_stat (listing->folder, &whole) == 0
                 && (file.st_mode & ~whole.st_mode & 0044) != 0
             ? listing->folder
             : first;
}

GfScanData *
gf_image_scan_open (const GfScanRequest *request, GError **error)
{
  Scan *scan = g_new0 (Scan, 1);
  g_autoptr (GfScanData) data = &scan->data;

  data->free = free_scan;
  scan->frames = g_ptr_array_new_with_free_func (g_free);
  scan->names = g_string_chunk_new (4096);
  scan->idle = g_async_queue_new_full (free_opened);
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    scan->pages[kind] = g_array_new (FALSE, FALSE, sizeof (GfSource));
  if (!gf_listing_make (&scan->listing, request, error)
      || !check_output (&scan->listing, request->output, error))
    return NULL;
  data->n_passed_over = scan->listing.n_passed_over;
  data->look_alike = scan->listing.look_alike;
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    if (!read_headers (scan, kind, error))
      return NULL;
  data->original = find_least_readable (&scan->listing);
  return check_series_and_read_angles (scan, request, error) ? g_steal_pointer (&data) : NULL;
}
