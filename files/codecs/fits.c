/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every plane of every image in the file is a page. FITS counts rows from the bottom. */

#include "files/codecs/decoder.h"
#include "files/samples.h"

#include <fitsio.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#define MAX_AXES   9
#define BLOCK_SIZE 2880

typedef struct
{
  int unit; /* CFITSIO's number for a header and its data */
  gint64 plane;
} Place;

typedef struct
{
  fitsfile *fits;
  GArray *places;
} Decoder;

/* CFITSIO's names for each number, in a file and in memory. */
static const struct
{
  int image, data;
} types[] = {
  [GF_NUMBER_U8] = { BYTE_IMG, TBYTE },      [GF_NUMBER_S8] = { SBYTE_IMG, TSBYTE },
  [GF_NUMBER_U16] = { USHORT_IMG, TUSHORT }, [GF_NUMBER_S16] = { SHORT_IMG, TSHORT },
  [GF_NUMBER_U32] = { ULONG_IMG, TUINT },    [GF_NUMBER_S32] = { LONG_IMG, TINT },
  [GF_NUMBER_FLOAT] = { FLOAT_IMG, TFLOAT }, [GF_NUMBER_DOUBLE] = { DOUBLE_IMG, TDOUBLE },
};

/* CFITSIO shares tables between files, and is not always built to guard them. */
static GMutex lock;

static GfNumber
choose_number (int image_type)
{
  GfNumber number = GF_NUMBER_U8;

  while (number < GF_NUMBER_DOUBLE && types[number].image != image_type)
    number++;
  return number;
}

static gboolean
check (int status, GError **error)
{
  char text[FLEN_STATUS];

  if (status == 0)
    return TRUE;
  fits_clear_errmsg ();
  fits_get_errstatus (status, text);
  return status == END_OF_FILE || status == READ_ERROR ? gf_file_cut_off (error)
                                                       : gf_file_damaged (error, text);
}

static gboolean
recognize (const guint8 *start)
{
  return memcmp (start, "SIMPLE  =", 9) == 0;
}

/* The header's cards that are about the observation, not about how its numbers are stored. */
static char *
read_cards (fitsfile *fits)
{
  GString *text = g_string_new (NULL);
  char card[FLEN_CARD];
  int n_cards = 0, status = 0;

  fits_get_hdrspace (fits, &n_cards, NULL, &status);
  for (int i = 1; i <= n_cards && fits_read_record (fits, i, card, &status) == 0; i++)
    if (fits_get_keyclass (card) >= TYP_UNIT_KEY && fits_get_keyclass (card) != TYP_CKSUM_KEY)
      g_string_append_printf (text, "%s%s", text->len ? "\n" : "", card);
  return g_string_free (text, text->len == 0 || !g_str_is_ascii (text->str));
}

static double
read_number (fitsfile *fits, const char *key, double otherwise)
{
  double value;
  int status = 0;

  return fits_read_key_dbl (fits, key, &value, NULL, &status) == 0 ? value : otherwise;
}

static gboolean
add_planes (GfReader *reader, int unit, GError **error)
{
  Decoder *decoder = reader->state;
  LONGLONG sizes[MAX_AXES] = { 0, 1 };
  int type = 0, n_axes = 0, status = 0;
  double n_planes = 1;

  fits_get_img_paramll (decoder->fits, MAX_AXES, &type, &n_axes, sizes, &status);
  if (n_axes > 0)
    fits_get_img_equivtype (decoder->fits, &type, &status);
  if (!check (status, error))
    return FALSE;
  if (n_axes > MAX_AXES)
    return gf_refuse_data (error, _ ("The picture has more than %d axes"), MAX_AXES);
  if (sizes[0] == 0)
    return TRUE;
  for (int axis = 2; axis < n_axes; axis++)
    n_planes *= (double) sizes[axis];

  GfPage page = { .channels = 1,
                  .number = choose_number (type),
                  .tone = GF_TONE_NONE,
                  .is_slice = TRUE,
                  .is_color_plane = n_axes == 3 && sizes[2] == 3 };

  /* Where the scaled numbers are floats, CFITSIO itself turns BLANK into NaN. */
  page.no_data =
      read_number (decoder->fits, "BLANK", NAN) * read_number (decoder->fits, "BSCALE", 1)
      + read_number (decoder->fits, "BZERO", 0);
  page.has_no_data = gf_numbers[page.number].full_scale > 0 && !isnan (page.no_data);
  if (!reader->comment)
    reader->comment = read_cards (decoder->fits);
  if (n_axes > 3 && reader->pages->len == 0 && sizes[2] > 1)
    reader->slicing = (GfSlicing){ 1, (int) MIN (sizes[2], G_MAXINT) };
  if (n_planes > GF_FILE_MAX_PAGES)
    return gf_refuse_data (error, _ ("The file claims more than the limit of %d pages"),
                           GF_FILE_MAX_PAGES);
  for (Place place = { .unit = unit }; place.plane < (gint64) n_planes; place.plane++)
    {
      if (!gf_reader_add_page (reader, &page, sizes[0], sizes[1], 1, error))
        return FALSE;
      g_array_append_val (decoder->places, place);
    }
  return TRUE;
}

static gboolean
open_file (GfReader *reader, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  /* CFITSIO would drop leading spaces, and expand a tilde. */
  g_autofree char *path =
      g_build_filename (g_path_is_absolute (reader->path) ? "" : ".", reader->path, NULL);
  Decoder *decoder = reader->state;
  LONGLONG end = 0;
  GStatBuf file;
  int kind, status = 0;

  decoder->places = g_array_new (FALSE, FALSE, sizeof (Place));
  if (!check (fits_open_diskfile (&decoder->fits, path, READONLY, &status), error))
    return FALSE;
  for (int unit = 1; fits_movabs_hdu (decoder->fits, unit, &kind, &status) == 0; unit++)
    {
      fits_get_hduaddrll (decoder->fits, NULL, NULL, &end, &status);
      if (kind != IMAGE_HDU)
        gf_notes_add (reader->notes, GF_NOTE_LOSS, _ ("The file's tables were left out"));
      else if (!add_planes (reader, unit, error))
        return FALSE;
    }

  /* To CFITSIO, a file that stops in the middle of a header has simply ended. */
  if (g_stat (path, &file) != 0 || file.st_size < end || (file.st_size - end) % BLOCK_SIZE != 0)
    return gf_file_cut_off (error);
  return status == END_OF_FILE || check (status, error);
}

static gboolean
read_rows (GfReader *reader, int index, GfImage *rows, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const Decoder *decoder = reader->state;
  const Place *place = &g_array_index (decoder->places, Place, index);
  const GfPage *page = gf_reader_added_page (reader, index);
  const gsize row_size = (gsize) page->width * gf_numbers[page->number].size;
  const gint64 first_row = (place->plane + 1) * page->height - rows->y - rows->height;
  g_autofree guint8 *stored = gf_try_alloc (row_size * rows->height, error);
  void *blank = page->number == GF_NUMBER_FLOAT    ? (void *) &(float){ NAN }
                : page->number == GF_NUMBER_DOUBLE ? (void *) &(double){ NAN }
                                                   : NULL;
  int any_blank, status = 0;

  if (!stored)
    return FALSE;
  fits_movabs_hdu (decoder->fits, place->unit, NULL, &status);
  fits_read_img (decoder->fits, types[page->number].data, first_row * page->width + 1,
                 (gint64) rows->height * page->width, blank, stored, &any_blank, &status);
  if (!check (status, error))
    return FALSE;
  for (int y = 0; y < rows->height; y++)
    gf_reader_load_row (reader, page, stored + (rows->height - 1 - y) * row_size,
                        gf_image_row (rows, y), page->width);
  return TRUE;
}

static void
close_file (GfReader *reader)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Decoder *decoder = reader->state;
  int status = 0;

  if (decoder->fits)
    fits_close_file (decoder->fits, &status);
  g_array_unref (decoder->places);
}

static const GfDecoder fits_decoder = {
  .recognizes = recognize,
  .open = open_file,
  .read = read_rows,
  .close = close_file,
  .state_size = sizeof (Decoder),
  .reads_any_rows = TRUE,
};

const GfCodec gf_fits_codec = {
  .name = "fits",
  .extensions = { "fit", "fits", "fts" },
  .decoder = &fits_decoder,
};
