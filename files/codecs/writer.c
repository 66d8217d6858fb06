/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/writer.h"

#include "engine/primitives/pixel-math.h"
#include "files/color.h"
#include "files/orientation.h"
#include "files/samples.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

gboolean
gf_writer_check_pages (const GfCodec *codec, int n_pages, GError **error)
{
  return n_pages == 1 || codec->holds & GF_HOLDS_PAGES
         || gf_refuse (error, _ ("The output's format holds only one page. Write TIFF or XCF"));
}

GfWriter *
gf_writer_new (const char *path, const GfEncoding *encoding, const GfDocument *document,
               GfNotes *notes, GError **error)
{
  if (!gf_writer_check_pages (encoding->codec, document->n_pages, error))
    return NULL;

  GfWriter *writer = g_new (GfWriter, 1);

  *writer = (GfWriter){ .path = g_strdup (path),
                        .encoding = *encoding,
                        .document = *document,
                        .notes = notes,
                        .passage.left_out = g_ptr_array_new_with_free_func (g_free),
                        .state = g_malloc0 (encoding->codec->encoder->state_size) };
  return writer;
}

static gboolean
open_file (GfWriter *writer)
{
  return writer->file || (writer->file = g_fopen (writer->path, "wb" GF_NOT_INHERITED));
}

void
gf_writer_reserve (GfWriter *writer, gint64 least_size)
{
  if (open_file (writer))
    gf_disk_reserve (fileno (writer->file), least_size);
}

/* Blends in linear light, as GIMP does. */
static float
put_on_white (float value, float alpha, const GfCurve *curve, int color)
{
  if (!curve || alpha >= 1)
    return 1 - alpha + alpha * value;

  const GfCurveTables *tables = &curve->tables[color % curve->n_tables];

  return gf_curve_lookup (tables->encode,
                          1 - alpha + alpha * gf_curve_lookup (tables->decode, value));
}

static GfImage *
flatten (const GfImage *pixels, const GfPage *page, GError **error)
{
  const GfSample sample = pixels->format.sample;
  const int n_colors = pixels->format.channels - 1;
  const GfFormat format = { .sample = GF_SAMPLE_FLOAT, .channels = n_colors };
  GfFormat curves;
  GfImage *flat = gf_page_format_with_curves (page, &curves, NULL, error)
                      ? gf_image_new (&format, pixels->width, pixels->height, error)
                      : NULL;

  for (int y = 0; flat && y < pixels->height; y++)
    {
      const void *row = gf_image_row (pixels, y);
      float *to = gf_image_row (flat, y);

      for (int i = 0; i < pixels->width * (n_colors + 1); i += n_colors + 1)
        for (int c = 0; c < n_colors; c++)
          *to++ = put_on_white (gf_number_at (row, sample, i + c),
                                gf_number_at (row, sample, i + n_colors),
                                curves.to_light[GF_LIGHT_LINEAR], c);
    }
  return flat;
}

/* Makes `*pixels` the newest step of a conversion, and frees the one before. */
static gboolean
replace (const GfImage **pixels, GfImage **owned, GfImage *next)
{
  g_clear_pointer (owned, gf_image_free);
  *pixels = *owned = next;
  return next != NULL;
}

static gboolean
encode (GfWriter *writer, const GfPage *page, const GfImage *pixels, GError **error)
{
  if (!open_file (writer))
    return gf_file_write_failed (error, "");
  errno = 0;
  if (!writer->encoding.codec->encoder->write (writer, page, pixels, error))
    return FALSE;
  if (writer->encoding.is_streamed)
    gf_disk_start_writing (fileno (writer->file));
  if (++writer->n_written < writer->document.n_pages)
    return TRUE;
  return fclose (g_steal_pointer (&writer->file)) == 0 || gf_file_write_failed (error, "");
}

static void
carry_metadata (GfWriter *writer, const GfPage *page, const GfImage *pixels)
{
  const GfEncoding *encoding = &writer->encoding;
  const GfMetadata *metadata = writer->document.metadata;
  const GfContainer own = encoding->codec->container;
  const gboolean holds_none =
      encoding->then ? !(encoding->then->holds & GF_HOLDS_METADATA)
                     : own == GF_CONTAINER_NRRD && metadata && metadata->container != own;
  const GfContainer container = holds_none ? GF_CONTAINER_NONE : own;

  g_clear_pointer (&writer->carried, gf_metadata_free);
  writer->passage = (GfPassage){
    .change = page->change,
    .keeps_format =
        metadata && metadata->container == container && !encoding->then && !encoding->converts,
    .is_stored_rotated = page->orientation > 1,
    .is_later_page = writer->n_written > 0,
    .lacks_iptc = encoding->then && !(encoding->then->holds & GF_HOLDS_IPTC),
    .left_out = writer->passage.left_out,
  };
  writer->carried = metadata ? gf_metadata_carry (metadata, page, pixels->width, pixels->height,
                                                  container, &writer->passage)
                             : gf_metadata_new (container, NULL);
}

static GfImage *
rotate_as_stored (GfPage *page, const GfImage *pixels, GError **error)
{
  /* Only the two quarter turns are not their own inverses. */
  const int inverse = page->orientation == 6 ? 8 : page->orientation == 8 ? 6 : page->orientation;

  page->orientation = 1;
  if (gf_orientation_transposes (inverse))
    gf_page_transpose (page);
  return gf_image_new_oriented (pixels, inverse, error);
}

gboolean
gf_writer_add (GfWriter *writer, const GfPage *page, const GfImage *pixels, GError **error)
{
  g_return_val_if_fail (writer->n_written < writer->document.n_pages, FALSE);

  const GfCodec *codec = writer->encoding.codec;
  const GfCodec *last = writer->encoding.then ? writer->encoding.then : codec;
  const int n_channels = pixels->format.channels - page->has_mask;
  const gboolean has_alpha = gf_has_alpha (n_channels - page->n_bands);
  g_autoptr (GfImage) owned = NULL, mask = NULL;
  GfPage stored = *page;

  stored.width = pixels->width;
  stored.height = pixels->height;
  stored.channels = n_channels - page->n_bands;
  carry_metadata (writer, page, pixels);
  if (writer->carried->keeps_orientation
      && !replace (&pixels, &owned, rotate_as_stored (&stored, pixels, error)))
    return FALSE;
  if (page->has_mask
      && (!(mask = gf_image_select (pixels, n_channels, 1, error))
          || !replace (&pixels, &owned, gf_image_select (pixels, 0, n_channels, error))))
    return FALSE;
  stored.mask = mask;
  gf_codec_note_losses (codec, page->number, has_alpha, writer->notes);
  if (has_alpha && !(codec->holds & GF_HOLDS_ALPHA)
      && !replace (&pixels, &owned, flatten (pixels, &stored, error)))
    return FALSE;
  stored.channels = pixels->format.channels - page->n_bands;
  stored.number = gf_codec_fit_number (codec, page->number);

  /* Eight bits are too few for linear light: its shadows would come out in bands. */
  g_autoptr (GBytes) curved =
      stored.number == GF_NUMBER_U8 && page->number != GF_NUMBER_U8 && page->tone == GF_TONE_PROFILE
          ? gf_profile_new_with_curve (page->profile)
          : NULL;
  const GfSample sample = gf_numbers[stored.number].in_memory;

  if (curved)
    stored.profile = stored.channels >= 3 ? curved : NULL;
  if (curved || (page->tone == GF_TONE_LINEAR && !gf_codec_holds_float (last)))
    {
      if (!replace (&pixels, &owned, gf_image_convert (pixels, GF_SAMPLE_FLOAT, error)))
        return FALSE;
      gf_image_encode_srgb (owned);
      stored.tone = GF_TONE_PROFILE;
    }
  if (pixels->format.sample != sample && !codec->encoder->takes_any_sample
      && !replace (&pixels, &owned, gf_image_convert (pixels, sample, error)))
    return FALSE;
  return encode (writer, &stored, pixels, error);
}

/* Among the input's notes, and only now, as its reader may be at work on another thread until then.
 */
static void
note_left_out (const GfWriter *writer)
{
  const GfMetadata *metadata = writer->document.metadata;
  const GPtrArray *names = writer->passage.left_out;
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < names->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? "; " : "", (char *) names->pdata[i]);
  if (metadata && names->len > 0)
    gf_notes_add (metadata->notes, GF_NOTE_LOSS, _ ("Left out, as it does not fit the result: %s"),
                  list->str);
  if (metadata && metadata->has_pyramid && !writer->encoding.converts)
    gf_notes_add (metadata->notes, GF_NOTE_DETAIL,
                  _ ("Its pyramid of reduced levels was left out, as it shows the old pixels"));
}

gboolean
gf_writer_finish (GfWriter *writer, GError **error)
{
  note_left_out (writer);
  if (writer->n_written == writer->document.n_pages)
    return TRUE;
  return gf_refuse_data (error, _ ("Only %d of %d pages were written"), writer->n_written,
                         writer->document.n_pages);
}

void
gf_writer_free (GfWriter *writer)
{
  if (writer->encoding.codec->encoder->clear)
    writer->encoding.codec->encoder->clear (writer);
  g_clear_pointer (&writer->file, fclose);
  g_free (writer->state);
  g_clear_pointer (&writer->carried, gf_metadata_free);
  g_ptr_array_unref (writer->passage.left_out);
  g_free (writer->path);
  g_free (writer);
}
