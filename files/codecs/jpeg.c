/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/parallel.h"
#include "files/codecs/decoder.h"
#include "files/codecs/encoder.h"
#include "files/color.h"
#include "files/metadata/containers.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#define ICC_MARKER     (JPEG_APP0 + 2) /* and that of an index of further pictures */
#define LONGEST_MARKER 65533

/* Real files have about ten, and each costs a pass over the whole picture. */
#define MAX_SCANS 500

/* Skipping a row saves this share of the time to decode it, as its codes must still be read. So
 * each thread takes that share of the rows of the one before, and more than a few threads gain
 * nothing. */
#define SKIPPING_SAVES    0.45
#define MOST_READERS      5
#define LEAST_SHARED_SIZE ((gsize) 4 << 20) /* bytes of pixels */

/* Restart markers part the rows of blocks, and their numbers repeat after 8. So pieces of a
 * multiple of 8 such rows can be encoded apart and joined. */
#define RESTART_CYCLE_ROWS (8 * DCTSIZE)

typedef struct
{
  struct jpeg_error_mgr manager;
  jmp_buf escape;
  char message[JMSG_LENGTH_MAX];
} Errors;

typedef struct
{
  struct jpeg_decompress_struct jpeg;
  struct jpeg_progress_mgr progress;
  Errors errors;
  GfInks *inks;
} Decoder;

typedef struct
{
  const char *path;
  const GfImage *rows;
  int count;
  int has_failed; /* atomic */
} Bands;

typedef struct
{
  const GfWriter *writer;
  const GfImage *pixels;
  int n_rows; /* in each but the last */
} Pieces;

static void
escape (j_common_ptr jpeg)
{
  Errors *errors = (Errors *) jpeg->err;

  jpeg->err->format_message (jpeg, errors->message);
  longjmp (errors->escape, 1);
}

/* libjpeg only warns of missing or broken data, and makes up the pixels. */
static void
judge_warning (j_common_ptr jpeg, int level)
{
  const int code = jpeg->err->msg_code;

  if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR
      && code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_ICC)
    escape (jpeg);
}

static struct jpeg_error_mgr *
errors_init (Errors *errors)
{
  jpeg_std_error (&errors->manager);
  errors->manager.error_exit = escape;
  errors->manager.emit_message = judge_warning;
  return &errors->manager;
}

static void
limit_scans (j_common_ptr jpeg)
{
  if (((j_decompress_ptr) jpeg)->input_scan_number > MAX_SCANS)
    ERREXIT (jpeg, JERR_BAD_SCAN_SCRIPT);
}

static gboolean
recognize (const guint8 *start)
{
  return memcmp (start, "\xff\xd8\xff", 3) == 0;
}

static void
read_header (Decoder *decoder, FILE *file)
{
  struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

  jpeg_destroy_decompress (jpeg);
  jpeg_create_decompress (jpeg);
  if (fseek (file, 0, SEEK_SET) != 0)
    ERREXIT (jpeg, JERR_FILE_READ);
  decoder->progress.progress_monitor = limit_scans;
  jpeg->progress = &decoder->progress;
  jpeg_stdio_src (jpeg, file);
  jpeg_save_markers (jpeg, ICC_MARKER, LONGEST_MARKER);
  jpeg_read_header (jpeg, TRUE);
}

static gboolean
report (const Errors *errors, GError **error)
{
  const int code = errors->manager.msg_code;

  if (code == JERR_OUT_OF_MEMORY || code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
    return gf_refuse_data (error, _ ("This JPEG cannot be decoded (%s)"), errors->message);
  return gf_file_damaged (error, errors->message);
}

static gboolean
describe (GfReader *reader, GError **error)
{
  Decoder *decoder = reader->state;
  struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
  GfPage page = { .channels = jpeg->num_components == 1 ? 1 : 3,
                  .number = GF_NUMBER_U8,
                  .is_progressive = jpeg->progressive_mode };
  JOCTET *profile = NULL;
  unsigned int profile_size = 0;

  if (jpeg->out_color_space == JCS_UNKNOWN)
    return gf_refuse_data (error,
                           _ ("The picture has %d bands. Gray, RGB and CMYK can be read, "
                              "with or without alpha"),
                           jpeg->num_components);
  if (!jpeg_read_icc_profile (jpeg, &profile, &profile_size)
      && jpeg->err->msg_code == JWRN_BOGUS_ICC)
    gf_metadata_note_damage (reader->metadata, "ICC");
  if (jpeg->out_color_space == JCS_CMYK)
    decoder->inks = gf_inks_new (profile, profile_size, GF_SAMPLE_U8, FALSE, reader->notes);
  else
    page.profile = gf_profile_new_checked (profile, profile_size, page.channels, reader->notes);
  free (profile);

  g_autoptr (GBytes) owned = page.profile;

  if (jpeg->saw_JFIF_marker && jpeg->X_density > 0 && jpeg->Y_density > 0)
    {
      page.spacing = (GfSpacing){ .x = 1.0 / jpeg->X_density, .y = 1.0 / jpeg->Y_density };
      g_strlcpy (page.spacing.unit,
                 jpeg->density_unit == 1   ? "inch"
                 : jpeg->density_unit == 2 ? "cm"
                                           : "",
                 sizeof page.spacing.unit);
    }
  gf_metadata_describe (reader->metadata, &page);
  return gf_reader_add_page (reader, &page, jpeg->image_width, jpeg->image_height, page.orientation,
                             error);
}

static gboolean
open_file (GfReader *reader, GError **error)
{
  Decoder *decoder = reader->state;

  decoder->jpeg.err = errors_init (&decoder->errors);
  reader->metadata = gf_metadata_new (GF_CONTAINER_JPEG, reader->notes);
  if (!gf_jpeg_segments_read (reader->metadata, reader->file, error))
    return FALSE;
  if (setjmp (decoder->errors.escape))
    return report (&decoder->errors, error);
  read_header (decoder, reader->file);
  return describe (reader, error);
}

/* Adobe's programs store 255 for no ink. */
static void
read_inked_rows (Decoder *decoder, const GfImage *rows)
{
  struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
  JSAMPARRAY line = jpeg->mem->alloc_sarray ((j_common_ptr) jpeg, JPOOL_IMAGE, 4 * rows->width, 1);

  for (int y = 0; y < rows->height; y++)
    {
      jpeg_read_scanlines (jpeg, line, 1);
      for (int i = 0; i < 4 * rows->width && jpeg->saw_Adobe_marker; i++)
        line[0][i] = 255 - line[0][i];
      gf_inks_convert (decoder->inks, line[0], gf_image_row (rows, y), rows->width);
    }
}

static gboolean
read_rows (Decoder *decoder, FILE *file, const GfImage *rows, int top, int end, GError **error)
{
  struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

  if (setjmp (decoder->errors.escape))
    return report (&decoder->errors, error);
  read_header (decoder, file);
  jpeg_start_decompress (jpeg);
  if (jpeg->output_width != (guint) rows->width || jpeg->output_height != (guint) rows->height
      || jpeg->output_components != (decoder->inks ? 4 : rows->format.channels))
    return gf_file_damaged (error, _ ("it changed while it was read"));
  if (decoder->inks)
    read_inked_rows (decoder, rows);
  if (top > 0)
    jpeg_skip_scanlines (jpeg, top);
  while (jpeg->output_scanline < (guint) end)
    jpeg_read_scanlines (jpeg, &(JSAMPROW){ gf_image_row (rows, (int) jpeg->output_scanline) }, 1);
  jpeg_abort_decompress (jpeg);
  return TRUE;
}

static int
find_band_top (const Bands *bands, int index)
{
  return (int) lround (bands->rows->height * (1 - pow (SKIPPING_SAVES, index))
                       / (1 - pow (SKIPPING_SAVES, bands->count)));
}

static gboolean
read_band (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  Bands *bands = data;
  Decoder own = { 0 };
  FILE *file = g_fopen (bands->path, "rb");

  own.jpeg.err = errors_init (&own.errors);
  if (!file
      || !read_rows (&own, file, bands->rows, find_band_top (bands, index),
                     find_band_top (bands, index + 1), NULL))
    g_atomic_int_set (&bands->has_failed, TRUE);
  jpeg_destroy_decompress (&own.jpeg);
  g_clear_pointer (&file, fclose);
  return TRUE;
}

/* After a failure on several threads, one reads it again for the message. */
static gboolean
read_page (GfReader *reader, G_GNUC_UNUSED int index, GfImage *rows, GError **error)
{
  Decoder *decoder = reader->state;
  Bands bands = { reader->path, rows, MIN (reader->n_threads, MOST_READERS) };
  const gboolean is_shared = bands.count > 1 && rows->stride * rows->height >= LEAST_SHARED_SIZE
                             && !decoder->inks
                             && decoder->jpeg.comps_in_scan == decoder->jpeg.num_components
                             && !decoder->jpeg.progressive_mode && !decoder->jpeg.arith_code;

  if (is_shared)
    gf_parallel_for (bands.count, bands.count, read_band, &bands);
  return (is_shared && !bands.has_failed)
         || read_rows (decoder, reader->file, rows, 0, rows->height, error);
}

static void
close_file (GfReader *reader)
{
  Decoder *decoder = reader->state;

  jpeg_destroy_decompress (&decoder->jpeg);
  g_clear_pointer (&decoder->inks, gf_inks_free);
}

static const GfDecoder jpeg_decoder = {
  .recognizes = recognize,
  .open = open_file,
  .read = read_page,
  .close = close_file,
  .state_size = sizeof (Decoder),
};

static void
set_density (struct jpeg_compress_struct *jpeg, const GfSpacing *spacing)
{
  const double mm = gf_spacing_unit_in_mm (spacing);
  const double inch = mm > 0 ? 25.4 / mm : 1;
  const double x = round (inch / spacing->x), y = round (inch / spacing->y);

  if (x >= 1 && x <= G_MAXUINT16 && y >= 1 && y <= G_MAXUINT16)
    {
      jpeg->density_unit = mm > 0;
      jpeg->X_density = (UINT16) x;
      jpeg->Y_density = (UINT16) y;
    }
}

static void
write_segment (gpointer jpeg, int marker, const GString *segment)
{
  jpeg_write_marker (jpeg, marker, (const JOCTET *) segment->str, (unsigned int) segment->len);
}

/* Empties libjpeg's buffer into the file, and returns the offset there. */
static gint64
flush (struct jpeg_compress_struct *jpeg, FILE *file)
{
  jpeg->dest->term_destination (jpeg);
  jpeg->dest->init_destination (jpeg);
  return ftello (file);
}

/* Returns the offset at which the last of them ends. */
static gint64
write_segments (struct jpeg_compress_struct *jpeg, GfWriter *writer, const GfPage *page)
{
  const GfMetadataBlock *index = gf_metadata_find_named (writer->carried, GF_JPEG_INDEX);
  const char *comment = writer->carried->keeps_format ? NULL : writer->document.comment;

  gf_jpeg_segments_write (writer->carried, page, &writer->passage, write_segment, jpeg);
  if (page->profile)
    jpeg_write_icc_profile (jpeg, g_bytes_get_data (page->profile, NULL),
                            (unsigned int) g_bytes_get_size (page->profile));
  for (gsize at = 0, size = comment ? strlen (comment) : 0; at < size; at += LONGEST_MARKER)
    jpeg_write_marker (jpeg, JPEG_COM, (const JOCTET *) comment + at,
                       (unsigned int) MIN (size - at, LONGEST_MARKER));
  if (index)
    write_segment (jpeg, ICC_MARKER, index->data);
  return flush (jpeg, writer->file);
}

/* All but its start and its own application segments. */
static void
write_encoded (struct jpeg_compress_struct *jpeg, GBytes *encoded, FILE *file)
{
  gsize size, at = 2;
  const guint8 *bytes = g_bytes_get_data (encoded, &size);

  while (at + 4 < size && (bytes[at + 1] & 0xf0) == JPEG_APP0)
    at += 2 + (bytes[at + 2] << 8 | bytes[at + 3]);
  if (at >= size || fwrite (bytes + at, size - at, 1, file) != 1)
    ERREXIT (jpeg, JERR_FILE_WRITE);
}

static void
set_coding (struct jpeg_compress_struct *jpeg, const GfWriter *writer, const GfImage *pixels)
{
  jpeg->image_width = pixels->width;
  jpeg->image_height = pixels->height;
  jpeg->input_components = pixels->format.channels;
  jpeg->in_color_space = pixels->format.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults (jpeg);
  jpeg_set_quality (jpeg, writer->encoding.jpeg_quality, TRUE);
  jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1; /* 4:4:4 */
  jpeg->restart_in_rows = 1;
}

static void
write_rows (struct jpeg_compress_struct *jpeg, const GfImage *pixels, int top)
{
  for (int y = top; jpeg->next_scanline < jpeg->image_height; y++)
    jpeg_write_scanlines (jpeg, &(JSAMPROW){ gf_image_row (pixels, y) }, 1);
  jpeg_finish_compress (jpeg);
}

static boolean
grow_piece (struct jpeg_compress_struct *jpeg)
{
  GString *bytes = jpeg->client_data;
  const gsize size = bytes->len;

  jpeg->dest->free_in_buffer = GF_PIECE_SIZE / 4;
  jpeg->dest->next_output_byte =
      (JOCTET *) g_string_set_size (bytes, size + jpeg->dest->free_in_buffer)->str + size;
  return TRUE;
}

static void
restart_piece (struct jpeg_compress_struct *jpeg)
{
  g_string_truncate (jpeg->client_data, 0);
  grow_piece (jpeg);
}

static void
end_piece (struct jpeg_compress_struct *jpeg)
{
  GString *bytes = jpeg->client_data;

  g_string_truncate (bytes, bytes->len - jpeg->dest->free_in_buffer);
}

/* As a picture of its own, less its headers. */
static gboolean
encode_piece (int piece, G_GNUC_UNUSED int worker, GString *bytes, gpointer data)
{
  const Pieces *pieces = data;
  const int top = piece * pieces->n_rows, n_left = pieces->pixels->height - top;
  Errors errors;
  struct jpeg_compress_struct jpeg = { .err = errors_init (&errors), .client_data = bytes };
  struct jpeg_destination_mgr memory = { NULL, 0, restart_piece, grow_piece, end_piece };

  if (setjmp (errors.escape))
    {
      jpeg_destroy_compress (&jpeg);
      return FALSE;
    }
  jpeg_create_compress (&jpeg);
  jpeg.dest = &memory;
  set_coding (&jpeg, pieces->writer, pieces->pixels);
  jpeg.image_height = MIN (n_left, pieces->n_rows);
  jpeg_start_compress (&jpeg, TRUE);
  jpeg_write_scanlines (&jpeg, NULL, 0); /* which writes the headers */
  restart_piece (&jpeg);
  write_rows (&jpeg, pieces->pixels, top);
  jpeg_destroy_compress (&jpeg);
  bytes->str[bytes->len - 1] = (char) (n_left > pieces->n_rows ? JPEG_RST0 + 7 : JPEG_EOI);
  return TRUE;
}

static gboolean
store_piece (G_GNUC_UNUSED int piece, G_GNUC_UNUSED int worker, GString *bytes, gpointer data)
{
  return fwrite (bytes->str, bytes->len, 1, ((Pieces *) data)->writer->file) == 1;
}

/* The one scan of a picture that is not progressive. */
static void
write_pieces (struct jpeg_compress_struct *jpeg, const GfWriter *writer, const GfImage *pixels)
{
  const int n_cycles = (int) (GF_PIECE_SIZE / pixels->stride) / RESTART_CYCLE_ROWS + 1;
  Pieces pieces = { writer, pixels, n_cycles * RESTART_CYCLE_ROWS };

  jpeg_write_scanlines (jpeg, NULL, 0);
  flush (jpeg, writer->file);
  if (!gf_encode_pieces (writer, writer->encoding.n_threads,
                         gf_divide_up (pixels->height, pieces.n_rows), encode_piece, store_piece,
                         &pieces))
    ERREXIT (jpeg, JERR_FILE_WRITE);
}

static void
compress (struct jpeg_compress_struct *jpeg, GfWriter *writer, const GfPage *page,
          const GfImage *pixels)
{
  const gboolean is_progressive = page->is_progressive && writer->carried->keeps_format;

  set_coding (jpeg, writer, pixels);
  set_density (jpeg, &page->spacing);
  if (is_progressive)
    jpeg_simple_progression (jpeg);
  jpeg->restart_in_rows = !is_progressive;
  jpeg->write_JFIF_header = !writer->carried->keeps_format;
  jpeg_start_compress (jpeg, TRUE);

  const gint64 index_end = write_segments (jpeg, writer, page);

  if (page->encoded)
    write_encoded (jpeg, page->encoded, writer->file);
  else if (is_progressive)
    write_rows (jpeg, pixels, 0);
  else
    write_pieces (jpeg, writer, pixels);
  if (!gf_jpeg_trailer_write (writer->carried, writer->file, index_end))
    ERREXIT (jpeg, JERR_FILE_WRITE);
}

static gboolean
write_page (GfWriter *writer, const GfPage *page, const GfImage *pixels, GError **error)
{
  Errors errors;
  struct jpeg_compress_struct jpeg = { .err = errors_init (&errors) };

  if (setjmp (errors.escape))
    {
      gf_file_write_failed (error, errors.message);
      jpeg_destroy_compress (&jpeg);
      return FALSE;
    }
  jpeg_create_compress (&jpeg);
  jpeg_stdio_dest (&jpeg, writer->file);
  compress (&jpeg, writer, page, pixels);
  jpeg_destroy_compress (&jpeg);
  return TRUE;
}

const GfCodec gf_jpeg_codec = {
  .name = "jpeg",
  .extensions = { "jpg", "jpeg" },
  .is_output = TRUE,
  .numbers = GF_NUMBERS_8_BITS,
  .container = GF_CONTAINER_JPEG,
  .decoder = &jpeg_decoder,
  .encoder = &(const GfEncoder){ .write = write_page },
};
