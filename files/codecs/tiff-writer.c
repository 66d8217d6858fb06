/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stores pages as the TIFF that they came from did, or else uncompressed. Writes a BigTIFF where it
 * has to, and states a spacing as ImageJ does. Failures are reported as tiff-output.h says. */

#include "files/codecs/encoder.h"
#include "files/codecs/tiff-description.h"
#include "files/codecs/tiff-lzw.h"
#include "files/codecs/tiff-output.h"
#include "files/color.h"
#include "files/metadata/tags.h"
#include "files/samples.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Bytes. Larger tiles are not held by several threads at once. */
#define LARGEST_SHARED_CHUNK (16 * GF_PIECE_SIZE)

/* The height of JPEG's blocks, and what a tile's sides must be multiples of. */
#define STRIP_ROWS_MULTIPLE 8
#define TILE_SIDE_MULTIPLE  16

/* What a file may need besides its samples: metadata, and each page's directory and profile. */
#define FILE_OVERHEAD ((gint64) 32 << 20)
#define PAGE_OVERHEAD 4096

typedef struct
{
  GfTiffOutput output;
  int first_width, first_height;
  gboolean is_resized, is_ragged; /* any page, from what it was; from the first */
} Encoder;

/* How a page's strips or tiles are made. */
typedef struct
{
  int bits, n_planes, compression;
  gboolean is_inverted;
} Coding;

/* A page's strips or tiles, in pieces of several. Each worker compresses them into a file of its
 * own in memory. But the first piece goes straight to the output, so that its codec sets its tags.
 */
typedef struct
{
  GfWriter *writer;
  const GfPage *page;
  const GfImage *pixels;
  Coding coding;
  GfRect first;   /* its area */
  gsize row_size; /* bytes */
  int count, per_piece;
  GfTiffOutput *workers; /* NULL if there is only one */
  int is_clipped;        /* atomic */
} Chunks;

static gint64
count_bytes (const GfPage *page)
{
  return (gint64) page->width * page->height * (page->channels + page->n_bands)
         * gf_numbers[page->number].size;
}

static void
set_layout (TIFF *tiff, const GfPage *page)
{
  const GfNumberInfo *number = &gf_numbers[page->number];
  const int n_extra = gf_has_alpha (page->channels) + page->n_bands;
  g_autofree guint16 *kinds = g_new0 (guint16, n_extra + 1);

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, page->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, page->height);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, 8 * number->size);
  TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT,
                number->full_scale == 0 ? SAMPLEFORMAT_IEEEFP
                : number->minimum < 0   ? SAMPLEFORMAT_INT
                                        : SAMPLEFORMAT_UINT);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, page->channels + page->n_bands);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC,
                page->channels >= 3   ? PHOTOMETRIC_RGB
                : page->white_is_zero ? PHOTOMETRIC_MINISWHITE
                                      : PHOTOMETRIC_MINISBLACK);
  if (gf_has_alpha (page->channels))
    kinds[page->n_bands_before_alpha] =
        page->is_premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  if (n_extra > 0)
    TIFFSetField (tiff, TIFFTAG_EXTRASAMPLES, n_extra, kinds);
}

static void
set_spacing (TIFF *tiff, const GfSpacing *spacing)
{
  if (!(spacing->x > 0 && spacing->y > 0))
    return;
  TIFFSetField (tiff, TIFFTAG_XRESOLUTION, 1 / spacing->x);
  TIFFSetField (tiff, TIFFTAG_YRESOLUTION, 1 / spacing->y);
  TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT,
                g_str_equal (spacing->unit, "inch") ? RESUNIT_INCH
                : g_str_equal (spacing->unit, "cm") ? RESUNIT_CENTIMETER
                                                    : RESUNIT_NONE);
}

static void
set_tags (TIFF *tiff, const GfPage *page)
{
  g_autoptr (GBytes) linear =
      page->tone == GF_TONE_LINEAR ? gf_profile_new_from_gamma (1, NULL, page->channels) : NULL;
  GBytes *profile = linear ? linear : page->profile;

  set_layout (tiff, page);
  set_spacing (tiff, &page->spacing);
  if (page->name)
    TIFFSetField (tiff, TIFFTAG_PAGENAME, page->name);
  if (profile)
    TIFFSetField (tiff, TIFFTAG_ICCPROFILE, (guint32) g_bytes_get_size (profile),
                  g_bytes_get_data (profile, NULL));
}

/* The old compression if it suits the new samples, else one that suits any. */
static int
choose_compression (int old, const GfPage *page, int bits)
{
  const gboolean is_fax =
      (old >= COMPRESSION_CCITTRLE && old <= COMPRESSION_CCITTFAX4) || old == COMPRESSION_CCITTRLEW;

  if (old <= COMPRESSION_NONE)
    return COMPRESSION_NONE;
  if ((old == COMPRESSION_JPEG || old == COMPRESSION_WEBP)
      && (page->n_bands > 0 || page->has_no_data))
    return COMPRESSION_ADOBE_DEFLATE;
  if ((is_fax && bits == 1) || (old == COMPRESSION_JPEG && bits == 8 && page->channels % 2)
      || (old == COMPRESSION_WEBP && page->channels >= 3)
      || (old == COMPRESSION_LERC && bits % 8 == 0) || old == COMPRESSION_LZW
      || old == COMPRESSION_PACKBITS || old == COMPRESSION_DEFLATE || old == COMPRESSION_LZMA
      || old == COMPRESSION_ZSTD)
    return old;
  return COMPRESSION_ADOBE_DEFLATE;
}

/* Stores a page as the one that it was made from. Fewer than 8 bits are enough while no step makes
 * new tones. Counts of 9 to 15 bits need all 16 once they have become a picture. */
static Coding
set_coding (TIFF *tiff, const GfWriter *writer, const GfPage *page, const GfFormat *format)
{
  const GfDirectory *old = writer->carried->layout;
  const int photometric = (int) gf_directory_get (old, TIFFTAG_PHOTOMETRIC, 0);
  const int predictor = (int) gf_directory_get (old, TIFFTAG_PREDICTOR, 0);
  const int old_bits = (int) CLAMP (gf_directory_get (old, TIFFTAG_BITSPERSAMPLE, 0), 1, 64);
  const gboolean is_packed =
      old && photometric <= PHOTOMETRIC_RGB && old_bits % 8 != 0
      && (page->number == GF_NUMBER_U8
              ? !(page->change & GF_CHANGE_ALTERED)
              : page->number == GF_NUMBER_U16 && (page->bits || format->is_measurement));
  const guint32 tile_width = (guint32) gf_directory_get (old, TIFFTAG_TILEWIDTH, 0);
  const guint32 tile_height = (guint32) gf_directory_get (old, TIFFTAG_TILELENGTH, 0);
  Coding coding = { is_packed ? old_bits : 8 * gf_numbers[page->number].size, 1 };

  coding.compression =
      choose_compression ((int) gf_directory_get (old, TIFFTAG_COMPRESSION, 0), page, coding.bits);
  coding.is_inverted =
      coding.bits == 1 && photometric == PHOTOMETRIC_MINISWHITE && page->channels == 1;
  if (gf_directory_get (old, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE
      && page->channels + page->n_bands > 1)
    {
      coding.n_planes = page->channels + page->n_bands;
      TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
    }
  if (tile_width > 0 && tile_height > 0 && (tile_width | tile_height) % TILE_SIDE_MULTIPLE == 0)
    {
      TIFFSetField (tiff, TIFFTAG_TILEWIDTH, tile_width);
      TIFFSetField (tiff, TIFFTAG_TILELENGTH, tile_height);
    }
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, coding.bits);
  TIFFSetField (tiff, TIFFTAG_COMPRESSION, coding.compression);
  if (coding.is_inverted)
    TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
  if (predictor > PREDICTOR_NONE && !is_packed && TIFFFindField (tiff, TIFFTAG_PREDICTOR, TIFF_ANY))
    TIFFSetField (tiff, TIFFTAG_PREDICTOR, predictor);
  if (coding.compression == COMPRESSION_ADOBE_DEFLATE || coding.compression == COMPRESSION_DEFLATE)
    TIFFSetField (tiff, TIFFTAG_ZIPQUALITY, GF_DEFLATE_LEVEL);
  if (coding.compression == COMPRESSION_WEBP)
    TIFFSetField (tiff, TIFFTAG_WEBP_LOSSLESS, TRUE);
  if (coding.compression == COMPRESSION_JPEG)
    TIFFSetField (tiff, TIFFTAG_JPEGQUALITY, writer->encoding.jpeg_quality);
  if (coding.compression == COMPRESSION_JPEG && photometric == PHOTOMETRIC_YCBCR
      && coding.n_planes == 1 && page->channels == 3)
    {
      TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
      TIFFSetField (tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
      TIFFSetField (tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
  return coding;
}

/* In place: makes a row of whole samples into one plane's, of the coding's bits. */
static void
pack_row (const Coding *coding, const GfPage *page, guint8 *row, gsize count, gsize plane)
{
  const gsize size = gf_numbers[page->number].size;
  const guint white = size == 1 ? G_MAXUINT8 : G_MAXUINT16;
  guint8 *to = row;
  guint32 window = 0;
  int n_bits = 0; /* in the window, and not yet stored */

  for (gsize i = 0; coding->n_planes > 1 && i < count; i++)
    memmove (row + i * size, row + (i * coding->n_planes + plane) * size, size);
  for (gsize i = 0; coding->bits % 8 != 0 && i < count; i++)
    {
      const guint value = size == 1 ? row[i] : ((guint16 *) row)[i], most = (1 << coding->bits) - 1;
      const guint level =
          page->tone == GF_TONE_NONE ? MIN (value, most) : (value * most + white / 2) / white;

      window = window << coding->bits | (level ^ coding->is_inverted);
      for (n_bits += coding->bits; n_bits >= 8; n_bits -= 8)
        *to++ = (guint8) (window >> (n_bits - 8));
    }
  if (n_bits > 0)
    *to = (guint8) (window << (8 - n_bits));
}

/* Sets the height of the strips, if there are no tiles, and returns the first one's area. */
static GfRect
measure_chunks (TIFF *tiff, const GfPage *page, const Coding *coding)
{
  const gsize multiple = coding->compression == COMPRESSION_JPEG ? STRIP_ROWS_MULTIPLE : 1;
  const gsize n_rows =
      MAX (GF_PIECE_SIZE / MAX (TIFFScanlineSize (tiff), 1) / multiple, 1) * multiple;
  guint32 width = page->width, height = MIN (n_rows, (gsize) page->height);

  if (TIFFGetField (tiff, TIFFTAG_TILEWIDTH, &width))
    TIFFGetField (tiff, TIFFTAG_TILELENGTH, &height);
  else
    TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP, height);
  return (GfRect){ 0, 0, (int) width, (int) height };
}

static gboolean
encode_chunks (Chunks *chunks, int piece, TIFF *tiff)
{
  const GfPage *page = chunks->page;
  const GfImage *pixels = chunks->pixels;
  const GfRect first = chunks->first;
  const int n_across = gf_divide_up (page->width, first.width);
  const int per_plane = chunks->count / chunks->coding.n_planes;
  const gsize per_pixel = pixels->format.channels / chunks->coding.n_planes;
  const gsize row_size = chunks->row_size;
  const gsize whole_size =
      (gsize) first.width * pixels->format.channels * gf_numbers[page->number].size;
  g_autofree guint8 *row = g_malloc (whole_size), *chunk = g_try_malloc (row_size * first.height);

  for (int i = piece * chunks->per_piece;
       chunk && i < chunks->count && i / chunks->per_piece == piece; i++)
    {
      const int left = i % n_across * first.width, top = i % per_plane / n_across * first.height;
      const int width = MIN (first.width, page->width - left);
      const int n_rows = MIN (first.height, page->height - top);
      const gsize used = (width * per_pixel * chunks->coding.bits + 7) / 8;

      for (int y = 0; y < n_rows; y++)
        {
          if (!gf_row_store (page, pixels->format.sample, gf_image_pixel (pixels, left, top + y),
                             row, width))
            g_atomic_int_set (&chunks->is_clipped, TRUE);
          pack_row (&chunks->coding, page, row, width * per_pixel, i / per_plane);
          memset ((guint8 *) memcpy (chunk + y * row_size, row, used) + used, 0, row_size - used);
        }
      memset (chunk + n_rows * row_size, 0, (first.height - n_rows) * row_size);
      if (!gf_tiff_write_chunk (tiff, i, chunk,
                                (TIFFIsTiled (tiff) ? first.height : n_rows) * row_size))
        return FALSE;
    }
  return chunk != NULL;
}

static gboolean
encode_piece (int piece, int worker, G_GNUC_UNUSED GString *bytes, gpointer data)
{
  Chunks *chunks = data;
  const GfTiffOutput *output = &((Encoder *) chunks->writer->state)->output;

  if (piece == 0 || !chunks->workers)
    return encode_chunks (chunks, piece, output->file.tiff);

  GfTiffOutput *own = &chunks->workers[worker];

  if (!own->scratch)
    {
      gf_tiff_output_init (own, NULL, output->is_big_endian, FALSE);
      if (!gf_tiff_output_begin_page (own))
        return FALSE;
      set_layout (own->file.tiff, chunks->page);
      set_coding (own->file.tiff, chunks->writer, chunks->page, &chunks->pixels->format);
      measure_chunks (own->file.tiff, chunks->page, &chunks->coding);
    }
  g_byte_array_set_size (own->scratch, sizeof (TIFFHeaderClassic));
  return encode_chunks (chunks, piece, own->file.tiff);
}

static gboolean
store_piece (int piece, int worker, G_GNUC_UNUSED GString *bytes, gpointer data)
{
  const Chunks *chunks = data;
  TIFF *tiff = ((Encoder *) chunks->writer->state)->output.file.tiff;
  const GfTiffOutput *own = piece > 0 && chunks->workers ? &chunks->workers[worker] : NULL;

  for (int i = piece * chunks->per_piece;
       own && i < chunks->count && i / chunks->per_piece == piece; i++)
    if ((TIFFIsTiled (tiff) ? TIFFWriteRawTile : TIFFWriteRawStrip) (
            tiff, i, own->scratch->data + TIFFGetStrileOffset (own->file.tiff, i),
            (tmsize_t) TIFFGetStrileByteCount (own->file.tiff, i))
        < 0)
      return FALSE;
  return TRUE;
}

/* With several threads, `coding` must be set_coding ()'s. */
static gboolean
write_chunks (GfWriter *writer, const GfPage *page, Coding coding, const GfImage *pixels,
              int n_threads)
{
  GfTiffOutput *output = &((Encoder *) writer->state)->output;
  TIFF *tiff = output->file.tiff;
  const GfRect first = measure_chunks (tiff, page, &coding);
  const gsize row_size =
      ((gsize) first.width * pixels->format.channels / coding.n_planes * coding.bits + 7) / 8;
  const gsize size = row_size * first.height;
  const gboolean is_plain = coding.compression == COMPRESSION_NONE && !TIFFIsTiled (tiff);
  const gboolean is_shared =
      n_threads > 1 && coding.compression != COMPRESSION_NONE && size <= LARGEST_SHARED_CHUNK;
  g_autofree GfTiffOutput *workers = is_shared ? g_new0 (GfTiffOutput, n_threads) : NULL;
  Chunks chunks = { writer,
                    page,
                    pixels,
                    coding,
                    first,
                    row_size,
                    .count =
                        (int) (TIFFIsTiled (tiff) ? TIFFNumberOfTiles : TIFFNumberOfStrips) (tiff),
                    .per_piece = (int) MAX (GF_PIECE_SIZE / size, 1),
                    .workers = workers };
  const gboolean written =
      gf_tiff_output_begin_strips (output, is_plain ? row_size * page->height * coding.n_planes : 0)
      && gf_encode_pieces (writer, is_shared ? n_threads : 1,
                           gf_divide_up (chunks.count, chunks.per_piece), encode_piece, store_piece,
                           &chunks);
  const int failure = errno;

  for (int i = 0; is_shared && i < n_threads; i++)
    gf_tiff_output_clear (&workers[i]);
  if (chunks.is_clipped && gf_numbers[page->number].minimum < 0)
    gf_notes_add (writer->notes, GF_NOTE_DETAIL,
                  _ ("Values beyond the range of its integers were clipped"));
  errno = failure;
  return written;
}

static const char *
get_description (const GfDirectory *tags)
{
  const GfTag *tag = gf_directory_find (tags, TIFFTAG_IMAGEDESCRIPTION);

  return tag ? (const char *) tag->value : NULL;
}

/* Frees `text`. Without one, the description is removed. */
static void
set_description (GfDirectory *tags, char *text)
{
  gf_directory_remove (tags, TIFFTAG_IMAGEDESCRIPTION);
  if (text)
    gf_directory_set (tags, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, text, strlen (text) + 1);
  g_free (text);
}

static void
drop_stated_layout (GfWriter *writer, GfDirectory *tags)
{
  const char *text = get_description (tags);

  if (!text || !gf_tiff_description_is_layout (text))
    return;
  gf_passage_leave_out (&writer->passage, _ ("the description of its stack"));
  set_description (tags, NULL);
}

static gboolean
differs (const GfDirectory *a, const GfDirectory *b, guint16 id)
{
  return MAX (gf_directory_get (a, id, 0), 1) != MAX (gf_directory_get (b, id, 0), 1);
}

/* Patches the carried tags that speak of the samples, now that `own` says how those are stored. */
static void
adapt_tags (GfWriter *writer, GfDirectory *tags, GfDirectory *own, const GfPage *page)
{
  static const guint16 ranges[] = { TIFFTAG_MINSAMPLEVALUE, TIFFTAG_MAXSAMPLEVALUE,
                                    TIFFTAG_SMINSAMPLEVALUE, TIFFTAG_SMAXSAMPLEVALUE,
                                    TIFFTAG_TRANSFERFUNCTION };
  Encoder *encoder = writer->state;
  const GfDirectory *old = writer->carried->layout;
  const int size[] = { page->width, page->height };
  const int old_size[] = { (int) gf_directory_get (old, TIFFTAG_IMAGEWIDTH, 0),
                           (int) gf_directory_get (old, TIFFTAG_IMAGELENGTH, 0) };
  const char *text = get_description (tags);
  const GfTag *colors = gf_directory_find (old, TIFFTAG_COLORMAP);

  /* ImageJ's table for showing measurements. */
  if (colors && colors->value && page->tone == GF_TONE_NONE
      && !differs (old, own, TIFFTAG_BITSPERSAMPLE))
    {
      gf_directory_set (tags, TIFFTAG_COLORMAP, TIFF_SHORT, colors->value, colors->size);
      gf_directory_update (own, TIFFTAG_PHOTOMETRIC,
                           gf_directory_get (old, TIFFTAG_PHOTOMETRIC, 0));
    }
  encoder->is_resized |= memcmp (size, old_size, sizeof size) != 0;
  if (text && gf_tiff_description_is_layout (text))
    set_description (tags, gf_tiff_description_update (text, old_size, size));
  if (differs (old, own, TIFFTAG_SAMPLESPERPIXEL))
    drop_stated_layout (writer, tags);
  if (differs (old, own, TIFFTAG_SAMPLESPERPIXEL) || differs (old, own, TIFFTAG_BITSPERSAMPLE))
    for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
      gf_directory_remove (tags, ranges[i]);
}

static gboolean
write_directory (GfWriter *writer, const GfPage *page)
{
  static const guint16 resolution[] = { TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION,
                                        TIFFTAG_RESOLUTIONUNIT };
  GfSpacing spacing = page->spacing;
  Encoder *encoder = writer->state;
  g_autoptr (GfDirectory) own = gf_tiff_output_end_page (&encoder->output);
  GfDirectory *tags = writer->carried->tags;
  char no_data[G_ASCII_DTOSTR_BUF_SIZE];

  if (!own)
    return FALSE;
  g_ascii_dtostr (no_data, sizeof no_data, page->no_data);
  if (page->has_no_data)
    gf_directory_set (own, TIFFTAG_GDAL_NODATA, TIFF_ASCII, no_data, strlen (no_data) + 1);
  if (writer->carried->layout)
    adapt_tags (writer, tags, own, page);
  else if (spacing.unit[0] && !gf_tags_get_spacing (tags, &spacing))
    for (gsize i = 0; i < G_N_ELEMENTS (resolution); i++)
      gf_directory_remove (tags, resolution[i]);
  gf_directory_merge (tags, own);
  return gf_tiff_output_add_directory (&encoder->output, g_steal_pointer (&writer->carried->tags));
}

static gboolean
write_mask (GfWriter *writer, const GfImage *mask)
{
  GfTiffOutput *output = &((Encoder *) writer->state)->output;
  const GfPage page = { .width = mask->width, .height = mask->height, .channels = 1 };
  const Coding coding = { 1, 1, COMPRESSION_ADOBE_DEFLATE };

  if (!gf_tiff_output_begin_page (output))
    return FALSE;
  set_layout (output->file.tiff, &page);
  TIFFSetField (output->file.tiff, TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
  TIFFSetField (output->file.tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK);
  TIFFSetField (output->file.tiff, TIFFTAG_BITSPERSAMPLE, coding.bits);
  TIFFSetField (output->file.tiff, TIFFTAG_COMPRESSION, coding.compression);
  return write_chunks (writer, &page, coding, mask, 1)
         && gf_tiff_output_add_directory (output, gf_tiff_output_end_page (output));
}

/* Carried values keep their byte order, so the file takes it. */
static gboolean
begin_file (GfWriter *writer, const GfPage *first)
{
  const GfMetadata *carried = writer->carried, *source = writer->document.metadata;
  Encoder *encoder = writer->state;
  const gint64 n_pages = writer->document.n_pages;
  const gboolean is_compressed =
      gf_directory_get (carried->layout, TIFFTAG_COMPRESSION, 0) > COMPRESSION_NONE;
  gint64 n_bytes =
      writer->encoding.n_bytes > 0 ? writer->encoding.n_bytes : n_pages * count_bytes (first);

  if (is_compressed)
    n_bytes += n_bytes / 2; /* which LZW adds to noise */
  if (source)
    n_bytes += (gint64) (source->size + source->tags_size + carried->pinned_offset);
  gf_tiff_output_init (&encoder->output, writer->file, carried->tags->is_big_endian,
                       n_bytes + FILE_OVERHEAD + n_pages * PAGE_OVERHEAD > G_MAXUINT32
                           || (source && carried->keeps_format && source->file.is_bigtiff));
  encoder->first_width = first->width;
  encoder->first_height = first->height;
  if (!carried->keeps_format)
    set_description (carried->tags, gf_tiff_description_format (&writer->document, &first->spacing,
                                                                get_description (carried->tags)));
  if (carried->pinned
      && !gf_tiff_output_pin (&encoder->output, carried->pinned_offset, carried->pinned))
    return FALSE;
  if (gf_tiff_description_is_imagej (get_description (carried->tags)) && !is_compressed
      && !gf_directory_find (carried->layout, TIFFTAG_TILEWIDTH))
    gf_tiff_output_reserve (&encoder->output, n_pages * count_bytes (first));
  return TRUE;
}

static gboolean
end_file (GfWriter *writer)
{
  Encoder *encoder = writer->state;
  const GfMetadataBlock *trailer = gf_metadata_find (writer->carried, GF_BLOCK_TRAILER);

  if (encoder->is_ragged && (encoder->is_resized || !writer->carried->keeps_format))
    drop_stated_layout (writer, encoder->output.first);
  return gf_tiff_output_finish (&encoder->output, trailer ? trailer->data : NULL);
}

static gboolean
add_page (GfWriter *writer, const GfPage *page, const GfImage *pixels)
{
  Encoder *encoder = writer->state;
  const GfTiffFile *file = &encoder->output.file;

  encoder->is_ragged |=
      page->width != encoder->first_width || page->height != encoder->first_height;
  if (!gf_tiff_output_begin_page (&encoder->output))
    return FALSE;
  set_tags (file->tiff, page);
  return write_chunks (writer, page, set_coding (file->tiff, writer, page, &pixels->format), pixels,
                       writer->encoding.n_threads)
         && write_directory (writer, page) && (!page->mask || write_mask (writer, page->mask));
}

static gboolean
write_page (GfWriter *writer, const GfPage *page, const GfImage *pixels, GError **error)
{
  const GfTiffOutput *output = &((Encoder *) writer->state)->output;

  if (!writer->carried->tags)
    writer->carried->tags = gf_directory_new (writer->n_written > 0 ? output->is_big_endian
                                                                    : G_BYTE_ORDER == G_BIG_ENDIAN);
  return ((writer->n_written > 0 || begin_file (writer, page)) && add_page (writer, page, pixels)
          && (writer->n_written + 1 < writer->document.n_pages || end_file (writer)))
         || gf_file_write_failed (error, output->file.complaint);
}

static void
clear_state (GfWriter *writer)
{
  gf_tiff_output_clear (&((Encoder *) writer->state)->output);
}

const GfEncoder gf_tiff_encoder = {
  .write = write_page,
  .clear = clear_state,
  .state_size = sizeof (Encoder),
  .takes_any_sample = TRUE,
};
