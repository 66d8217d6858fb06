/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/decoder.h"
#include "files/codecs/png-rows.h"
#include "files/color.h"
#include "files/metadata/containers.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <png.h>
#include <string.h>

typedef struct
{
  png_structp png;
  png_infop info;
  char message[256];
  GString *buffer; /* for writing */
} State;

static void
escape (png_structp png, const char *message)
{
  State *state = png_get_error_ptr (png);

  g_strlcpy (state->message, message, sizeof state->message);
  png_longjmp (png, 1);
}

static void
ignore_warning (G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message)
{
}

static gboolean
recognize (const guint8 *start)
{
  return png_sig_cmp (start, 0, 8) == 0;
}

static void
close_file (GfReader *reader)
{
  State *state = reader->state;

  png_destroy_read_struct (&state->png, &state->info, NULL);
}

static png_structp
restart (GfReader *reader)
{
  State *state = reader->state;

  close_file (reader);
  state->png = png_create_read_struct (PNG_LIBPNG_VER_STRING, state, escape, ignore_warning);
  state->info = png_create_info_struct (state->png);
  return state->png;
}

static void
read_header (GfReader *reader)
{
  State *state = reader->state;

  if (fseek (reader->file, 0, SEEK_SET) != 0)
    png_error (state->png, "Read Error");
  png_init_io (state->png, reader->file);
  png_set_user_limits (state->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_keep_unknown_chunks (state->png, PNG_HANDLE_CHUNK_NEVER,
                               (png_const_bytep) "tEXt\0zTXt\0iTXt\0eXIf", 4);
  png_set_option (state->png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
  png_read_info (state->png, state->info);
}

static GBytes *
read_profile (const GfReader *reader, int channels)
{
  const State *state = reader->state;
  GfMetadataBlock *codes = gf_metadata_find_named (reader->metadata, "cICP");
  GBytes *coded = codes && codes->data->len == 4
                      ? gf_profile_new_from_cicp ((guint8 *) codes->data->str, channels)
                      : NULL;
  char *name;
  png_bytep data;
  png_uint_32 size;
  int compression;
  double gamma, c[8];

  if (coded)
    return coded;
  if (codes)
    codes->kind = GF_BLOCK_OPAQUE;
  if (png_get_iCCP (state->png, state->info, &name, &compression, &data, &size))
    return gf_profile_new_checked (data, size, channels, reader->notes);
  if (png_get_valid (state->png, state->info, PNG_INFO_sRGB)
      || !png_get_gAMA (state->png, state->info, &gamma))
    return NULL;
  return gf_profile_new_from_gamma (
      1 / gamma,
      png_get_cHRM (state->png, state->info, c, c + 1, c + 2, c + 3, c + 4, c + 5, c + 6, c + 7)
          ? c
          : NULL,
      channels);
}

static gboolean
describe (GfReader *reader, GError **error)
{
  const State *state = reader->state;
  const int type = png_get_color_type (state->png, state->info);
  const gboolean has_alpha =
      type & PNG_COLOR_MASK_ALPHA || png_get_valid (state->png, state->info, PNG_INFO_tRNS);
  const int channels = (type & PNG_COLOR_MASK_COLOR ? 3 : 1) + has_alpha;
  g_autoptr (GBytes) profile = read_profile (reader, channels);
  GfPage page = {
    .channels = channels,
    .number = png_get_bit_depth (state->png, state->info) == 16 ? GF_NUMBER_U16 : GF_NUMBER_U8,
    .profile = profile,
    .is_progressive = png_get_interlace_type (state->png, state->info) != PNG_INTERLACE_NONE,
    .is_indexed = type == PNG_COLOR_TYPE_PALETTE,
  };
  png_uint_32 x, y;
  const GfMetadataBlock *background = gf_metadata_find_named (reader->metadata, "bKGD");
  png_color_16p color;
  int unit;

  if (gf_page_is_deep_gray (&page) && !profile
      && !png_get_valid (state->png, state->info, PNG_INFO_sRGB))
    page.tone = GF_TONE_NONE;
  if (png_get_pHYs (state->png, state->info, &x, &y, &unit) && x > 0 && y > 0)
    page.spacing = unit == PNG_RESOLUTION_METER
                       ? (GfSpacing){ .x = 100.0 / x, .y = 100.0 / y, .unit = "cm" }
                       : (GfSpacing){ .x = 1.0 / x, .y = 1.0 / y };
  if (!profile && gf_metadata_find_named (reader->metadata, "iCCP"))
    gf_metadata_note_damage (reader->metadata, "iCCP");
  if (background && type == PNG_COLOR_TYPE_PALETTE
      && png_get_bKGD (state->png, state->info, &color))
    gf_number_put ((guint8 *) g_string_set_size (background->data, 6)->str, 6, TRUE,
                   (guint64) color->red << 32 | color->green << 16 | color->blue);
  gf_metadata_describe (reader->metadata, &page);
  return gf_reader_add_page (reader, &page, png_get_image_width (state->png, state->info),
                             png_get_image_height (state->png, state->info), page.orientation,
                             error);
}

/* libpng knows nothing of animation, and would show one frame. */
static gboolean
check_still (GfMetadata *metadata, GError **error)
{
  GfMetadataBlock *control = gf_metadata_find_named (metadata, "acTL");
  const guint32 n_frames =
      control && control->data->len >= 4 ? png_get_uint_32 ((png_bytep) control->data->str) : 1;

  g_ptr_array_remove (metadata->blocks, control);
  return n_frames <= 1
         || gf_refuse_data (error,
                            _ ("This is an animation of %u frames, and only still pictures "
                               "can be filtered"),
                            n_frames);
}

static gboolean
open_file (GfReader *reader, GError **error)
{
  State *state = reader->state;
  png_structp png = restart (reader);

  reader->metadata = gf_metadata_new (GF_CONTAINER_PNG, reader->notes);
  if (!gf_png_chunks_read (reader->metadata, reader->file, error)
      || !check_still (reader->metadata, error))
    return FALSE;
  if (setjmp (png_jmpbuf (png)))
    return gf_file_damaged (error, state->message);
  read_header (reader);
  return describe (reader, error);
}

static void
read_rows (State *state, GfImage *rows)
{
  png_set_expand (state->png);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap (state->png);

  const int n_passes = png_set_interlace_handling (state->png);

  png_read_update_info (state->png, state->info);
  if (png_get_rowbytes (state->png, state->info)
      != rows->width * gf_format_pixel_size (&rows->format))
    png_error (state->png, _ ("it changed while it was read"));
  for (int pass = 0; pass < n_passes; pass++)
    for (int y = 0; y < rows->height; y++)
      png_read_row (state->png, gf_image_row (rows, y), NULL);
  png_read_end (state->png, state->info); /* checks the last of the checksums */
}

static gboolean
is_stored_as (const State *state, const GfImage *rows)
{
  return png_get_rowbytes (state->png, state->info) == rows->stride
         && png_get_bit_depth (state->png, state->info) >= 8
         && png_get_interlace_type (state->png, state->info) == PNG_INTERLACE_NONE;
}

static gboolean
read_page (GfReader *reader, G_GNUC_UNUSED int index, GfImage *rows, GError **error)
{
  State *state = reader->state;
  png_structp png = restart (reader);

  if (setjmp (png_jmpbuf (png)))
    return gf_file_damaged (error, state->message);
  read_header (reader);

  const gint64 start = ftello (reader->file); /* of the first IDAT's data */

  if (is_stored_as (state, rows) && fseeko (reader->file, start - 8, SEEK_SET) == 0
      && gf_png_rows_read (reader->file, rows))
    return TRUE;
  if (fseeko (reader->file, start, SEEK_SET) != 0)
    png_error (png, "Read Error");
  read_rows (state, rows);
  return TRUE;
}

static const GfDecoder png_decoder = {
  .recognizes = recognize,
  .open = open_file,
  .read = read_page,
  .close = close_file,
  .state_size = sizeof (State),
};

static void
set_resolution (const State *state, const GfSpacing *spacing)
{
  const double mm = gf_spacing_unit_in_mm (spacing);
  const double meter = mm > 0 ? 1000 / mm : 1;
  const double x = round (meter / spacing->x), y = round (meter / spacing->y);

  if (x >= 1 && x <= PNG_UINT_31_MAX && y >= 1 && y <= PNG_UINT_31_MAX)
    png_set_pHYs (state->png, state->info, (png_uint_32) x, (png_uint_32) y,
                  mm > 0 ? PNG_RESOLUTION_METER : PNG_RESOLUTION_UNKNOWN);
}

static void
describe_page (const State *state, const GfPage *page, const char *comment)
{
  set_resolution (state, &page->spacing);
  if (page->profile)
    png_set_iCCP (state->png, state->info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                  g_bytes_get_data (page->profile, NULL),
                  (png_uint_32) g_bytes_get_size (page->profile));
  if (comment)
    png_set_text (state->png, state->info,
                  &(png_text){ .compression = g_str_is_ascii (comment) ? PNG_TEXT_COMPRESSION_NONE
                                                                       : PNG_ITXT_COMPRESSION_NONE,
                               .key = GF_COMMENT_NAME,
                               .text = (char *) comment },
                  1);
}

/* Fits the carried chunks to the new header, and returns its depth in bits. A few bits of gray are
 * enough while no step makes new tones. */
static int
adapt_chunks (GfMetadata *carried, const GfPage *page, int type)
{
  GfMetadataBlock *header = gf_metadata_find_named (carried, "IHDR");
  const GfMetadataBlock *pitch = gf_metadata_find_named (carried, "pHYs");
  const GfMetadataBlock *background = gf_metadata_find_named (carried, "bKGD");
  const int old_depth = header ? header->data->str[8] : 0;
  const gboolean keeps_type = header && header->data->str[9] == type;
  const int depth = keeps_type && !(page->change & GF_CHANGE_ALTERED) ? old_depth
                    : page->number == GF_NUMBER_U8                    ? 8
                                                                      : 16;

  g_ptr_array_remove (carried->blocks, header);
  if (!keeps_type || depth != old_depth)
    g_ptr_array_remove (carried->blocks, gf_metadata_find_named (carried, "sBIT"));
  if (background && background->data->len == 2 && depth > old_depth && old_depth > 0)
    background->data->str[1] = (char) (background->data->str[1] * 255 / ((1 << old_depth) - 1));
  if (!page->profile)
    g_ptr_array_remove (carried->blocks, gf_metadata_find_named (carried, "iCCP"));
  if (pitch && pitch->data->len >= 8 && gf_orientation_transposes (page->orientation))
    {
      const guint64 both = gf_number_get ((guint8 *) pitch->data->str, 8, TRUE);

      gf_number_put ((guint8 *) pitch->data->str, 8, TRUE, both << 32 | both >> 32);
    }
  return depth;
}

static void
write_chunks (State *state, const GfMetadata *carried, gboolean follow_pixels)
{
  for (guint i = 0; i < carried->blocks->len; i++)
    {
      const GfMetadataBlock *block = carried->blocks->pdata[i];

      if (block->kind == GF_BLOCK_TRAILER || block->follows_pixels != follow_pixels)
        continue;
      gf_png_chunk_format (block, state->buffer);
      png_write_chunk (state->png, (png_bytep) state->buffer->str,
                       (png_bytep) state->buffer->str + 4, state->buffer->len - 4);
    }
}

static void
compress (State *state, const GfWriter *writer, const GfPage *page, const GfImage *pixels)
{
  static const int types[] = { PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                               PNG_COLOR_TYPE_RGB_ALPHA };
  const int type = types[pixels->format.channels - 1];
  const int depth = adapt_chunks (writer->carried, page, type);
  const gboolean is_interlaced = page->is_progressive && writer->carried->keeps_format;
  const GfMetadataBlock *trailer = gf_metadata_find (writer->carried, GF_BLOCK_TRAILER);

  png_set_user_limits (state->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_benign_errors (state->png, TRUE);
  png_set_option (state->png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
  png_set_IHDR (state->png, state->info, pixels->width, pixels->height, depth, type, is_interlaced,
                PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!writer->carried->keeps_format)
    describe_page (state, page, writer->document.comment);
  png_write_info (state->png, state->info);
  write_chunks (state, writer->carried, FALSE);
  if (!gf_png_rows_write (writer, pixels, depth, is_interlaced))
    png_error (state->png, "Write Error");
  write_chunks (state, writer->carried, TRUE);
  png_write_chunk (state->png, (png_const_bytep) "IEND", NULL, 0);
  if (trailer && fwrite (trailer->data->str, trailer->data->len, 1, writer->file) != 1)
    png_error (state->png, "Write Error");
}

static gboolean
write_page (GfWriter *writer, const GfPage *page, const GfImage *pixels, GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  State state = { .buffer = buffer };

  state.png = png_create_write_struct (PNG_LIBPNG_VER_STRING, &state, escape, ignore_warning);
  state.info = png_create_info_struct (state.png);
  if (setjmp (png_jmpbuf (state.png)))
    {
      gf_file_write_failed (error, state.message);
      png_destroy_write_struct (&state.png, &state.info);
      return FALSE;
    }
  png_init_io (state.png, writer->file);
  compress (&state, writer, page, pixels);
  png_destroy_write_struct (&state.png, &state.info);
  return TRUE;
}

const GfCodec gf_png_codec = {
  .name = "png",
  .extensions = { "png" },
  .is_output = TRUE,
  .numbers = GF_NUMBERS_16_BITS,
  .holds = GF_HOLDS_ALPHA,
  .container = GF_CONTAINER_PNG,
  .decoder = &png_decoder,
  .encoder = &(const GfEncoder){ .write = write_page },
};
