/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/decoder.h"

#include "files/samples.h"

#include <glib/gi18n-lib.h>

gboolean
gf_file_damaged (GError **error, const char *reason)
{
  g_autofree char *text = g_utf8_make_valid (reason, -1);

  return gf_refuse_data (error, _ ("The file is damaged (%s)"), text);
}

gboolean
gf_file_cut_off (GError **error)
{
  return gf_file_damaged (error, _ ("it is cut off"));
}

gboolean
gf_reader_add_page (GfReader *reader, const GfPage *page, gint64 width, gint64 height,
                    int orientation, GError **error)
{
  if (width < 1 || height < 1)
    return gf_file_damaged (error, _ ("a page has no pixels"));
  if (width > GF_FILE_MAX_SIDE || height > GF_FILE_MAX_SIDE || width * height > GF_FILE_MAX_PIXELS)
    return gf_refuse_data (error,
                           _ ("The picture is too large: it claims %.0f × %.0f pixels, and the "
                              "limit is %d a side and %.0f in all"),
                           (double) width, (double) height, GF_FILE_MAX_SIDE,
                           (double) GF_FILE_MAX_PIXELS);
  if (reader->pages->len == GF_FILE_MAX_PAGES)
    return gf_refuse_data (error, _ ("The file claims more than the limit of %d pages"),
                           GF_FILE_MAX_PAGES);

  GfStoredPage *entry = g_new (GfStoredPage, 1);
  GfPage *copy = &entry->page;

  *entry = (GfStoredPage){ .page = *page, .reader = reader, .index = (int) reader->pages->len };
  copy->orientation = orientation >= 1 && orientation <= 8 ? orientation : 1;
  copy->width = (int) width;
  copy->height = (int) height;
  if (gf_orientation_transposes (copy->orientation))
    gf_page_transpose (copy);
  copy->name = page->name ? g_utf8_make_valid (page->name, -1) : NULL;
  if (page->profile)
    g_bytes_ref (page->profile);
  g_ptr_array_add (reader->pages, entry);
  return TRUE;
}

void
gf_reader_load_row (GfReader *reader, const GfPage *page, const void *stored, void *memory,
                    int width)
{
  if (!gf_row_load (page, stored, memory, width))
    gf_notes_add (reader->notes, GF_NOTE_LOSS,
                  _ ("Its numbers were rounded to about 7 digits, which is what "
                     "the filters work with"));
}
