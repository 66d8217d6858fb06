/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/metadata/directory.h"

#include <string.h>

#define MAX_DEPTH 3

#define CLASSIC_ENTRY_SIZE 12

/* In bytes, or 0 for an unknown type. */
static int
type_size (guint64 type)
{
  static const guint8 sizes[] = { 0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8 };

  return type < sizeof sizes ? sizes[type] : 0;
}

guint64
gf_number_get (const guint8 *bytes, int size, gboolean is_big_endian)
{
  guint64 number = 0;

  for (int i = 0; i < size; i++)
    number = number << 8 | bytes[is_big_endian ? i : size - 1 - i];
  return number;
}

void
gf_number_put (guint8 *bytes, int size, gboolean is_big_endian, guint64 number)
{
  for (int i = 0; i < size; i++, number >>= 8)
    bytes[is_big_endian ? size - 1 - i : i] = (guint8) number;
}

static gboolean
check_range (GfTagSource *source, guint64 offset, guint64 size)
{
  const gboolean fits = offset <= source->size && size <= source->size - offset;

  source->is_damaged |= !fits;
  if (fits)
    source->extent = MAX (source->extent, offset + size);
  return fits;
}

gboolean
gf_tag_source_read (GfTagSource *source, guint64 offset, void *bytes, gsize size)
{
  if (!check_range (source, offset, size))
    return FALSE;
  if (source->data)
    memcpy (bytes, source->data + offset, size);
  else if (fseeko (source->file, (gint64) offset, SEEK_SET) != 0
           || fread (bytes, 1, size, source->file) != size)
    return !(source->is_damaged = TRUE);
  return TRUE;
}

/* `spent` counts the bytes of one tree of directories, whose offsets may overlap or form loops. */
static guint8 *
load (GfTagSource *source, guint64 offset, guint64 size, guint64 *spent)
{
  if (!check_range (source, offset, size))
    return NULL;
  *spent += size;
  source->is_too_large |= *spent > GF_METADATA_MAX_SIZE;
  source->is_damaged |= *spent > 4 * source->size;
  if (*spent > MIN (GF_METADATA_MAX_SIZE, 4 * source->size))
    return NULL;

  guint8 *bytes = g_malloc0 (size + 1);

  if (!gf_tag_source_read (source, offset, bytes, size))
    g_clear_pointer (&bytes, g_free);
  return bytes;
}

static gboolean
is_pointer (const GfTag *tag)
{
  return tag->count == 1 && tag->id != TIFFTAG_SUBIFD
         && (tag->type == TIFF_IFD || tag->type == TIFF_IFD8 || tag->id == TIFFTAG_EXIFIFD
             || tag->id == TIFFTAG_GPSIFD || tag->id == TIFFTAG_INTEROPERABILITYIFD
             || tag->id == TIFFTAG_GLOBALPARAMETERSIFD);
}

static GfTag
read_tag (GfTagSource *source, const guint8 *entry, guint64 offset, guint64 *spent)
{
  const gboolean order = source->is_big_endian;
  const int word = source->is_bigtiff ? 8 : 4;
  GfTag tag = { .id = (guint16) gf_number_get (entry, 2, order),
                .type = (guint16) gf_number_get (entry + 2, 2, order),
                .count = gf_number_get (entry + 4, word, order),
                .entry_offset = offset,
                .value_offset = offset + 4 + word };
  const guint64 size = MIN (tag.count, source->size + 8) * type_size (tag.type);

  source->is_damaged |= tag.count > 0 && size == 0;
  if (size > (guint64) word)
    {
      tag.value_offset = gf_number_get (entry + 4 + word, word, order);
      /* Photoshop's layers are never carried, and may be huge. */
      if (check_range (source, tag.value_offset, size) && tag.id != TIFFTAG_IMAGESOURCEDATA)
        tag.value = load (source, tag.value_offset, size, spent);
    }
  else if (type_size (tag.type))
    tag.value = memcpy (g_malloc0 (size + 1), entry + 4 + word, size);
  tag.size = tag.value ? size : 0;
  return tag;
}

static GfDirectory *
read_tree (GfTagSource *source, guint64 offset, int depth, guint64 *spent)
{
  const gboolean order = source->is_big_endian;
  const int word = source->is_bigtiff ? 8 : 4, count_size = source->is_bigtiff ? 8 : 2;
  const gsize entry_size = 4 + 2 * word;
  guint8 number[8];

  source->is_damaged |= offset < 8 || depth > MAX_DEPTH;
  if (offset < 8 || depth > MAX_DEPTH || !gf_tag_source_read (source, offset, number, count_size))
    return NULL;

  const guint64 count = MIN (gf_number_get (number, count_size, order), G_MAXUINT16);
  g_autofree guint8 *entries = load (source, offset + count_size, count * entry_size + word, spent);

  if (!entries)
    return NULL;

  GfDirectory *directory = gf_directory_new (order);

  directory->offset = offset;
  directory->next = gf_number_get (entries + count * entry_size, word, order);
  for (gsize at = 0; at < count * entry_size; at += entry_size)
    {
      GfTag tag = read_tag (source, entries + at, offset + count_size + at, spent);
      const guint64 child =
          is_pointer (&tag) ? gf_number_get (tag.value, (int) tag.size, order) : 0;

      if (child && !(tag.child = read_tree (source, child, depth + 1, spent)))
        g_free (tag.value);
      else
        g_array_append_val (directory->tags, tag);
    }
  return directory;
}

GfDirectory *
gf_directory_read (GfTagSource *source, guint64 offset)
{
  guint8 header[16] = { 0 };
  guint64 spent = 0;

  if (offset == 0 && gf_tag_source_read (source, 0, header, MIN (sizeof header, source->size))
      && (memcmp (header, "II", 2) == 0 || memcmp (header, "MM", 2) == 0))
    {
      source->is_big_endian = header[0] == 'M';
      source->is_bigtiff =
          !source->data && gf_number_get (header + 2, 2, source->is_big_endian) == TIFF_VERSION_BIG;

      const int word = source->is_bigtiff ? 8 : 4;

      offset = gf_number_get (header + word, word, source->is_big_endian);
    }
  return read_tree (source, offset, 0, &spent);
}

static void
clear_tag (gpointer data)
{
  GfTag *tag = data;

  g_free (tag->value);
  g_clear_pointer (&tag->child, gf_directory_free);
}

GfDirectory *
gf_directory_new (gboolean is_big_endian)
{
  const GfDirectory directory = { g_array_new (FALSE, FALSE, sizeof (GfTag)), is_big_endian };

  g_array_set_clear_func (directory.tags, clear_tag);
  return g_memdup2 (&directory, sizeof directory);
}

void
gf_directory_free (GfDirectory *directory)
{
  g_array_unref (directory->tags);
  g_free (directory);
}

GfTag *
gf_directory_find (const GfDirectory *directory, guint16 id)
{
  for (guint i = 0; directory && i < directory->tags->len; i++)
    if (gf_directory_tag (directory, i)->id == id)
      return gf_directory_tag (directory, i);
  return NULL;
}

guint64
gf_directory_get (const GfDirectory *directory, guint16 id, guint64 index)
{
  const GfTag *tag = gf_directory_find (directory, id);
  const int size = tag && tag->value && index < tag->count ? type_size (tag->type) : 0;

  return size ? gf_number_get (tag->value + index * size, size, directory->is_big_endian) : 0;
}

void
gf_directory_update (GfDirectory *directory, guint16 id, guint64 number)
{
  GfTag *tag = gf_directory_find (directory, id);

  if (tag && tag->count == 1)
    gf_number_put (tag->value, (int) tag->size, directory->is_big_endian, number);
}

void
gf_directory_remove (GfDirectory *directory, guint16 id)
{
  const GfTag *tag = gf_directory_find (directory, id);

  if (tag)
    g_array_remove_index (directory->tags, (guint) (tag - gf_directory_tag (directory, 0)));
}

void
gf_directory_set (GfDirectory *directory, guint16 id, TIFFDataType type, const void *value,
                  gsize size)
{
  const GfTag tag = { id, type, size / MAX (type_size (type), 1),
                      memcpy (g_malloc0 (size + 1), value, size), size };

  gf_directory_remove (directory, id);
  g_array_append_val (directory->tags, tag);
}

void
gf_directory_merge (GfDirectory *directory, GfDirectory *others)
{
  for (guint i = 0; i < others->tags->len; i++)
    {
      GfTag *tag = gf_directory_tag (others, i);

      if (!gf_directory_find (directory, tag->id))
        {
          g_array_append_val (directory->tags, *tag);
          *tag = (GfTag){ 0 };
        }
    }
}

void
gf_directory_patch (const GfDirectory *directory, guint8 *data)
{
  guint8 *entry = data + directory->offset + 2;

  gf_number_put (entry - 2, 2, directory->is_big_endian, directory->tags->len);
  for (guint i = 0; i < directory->tags->len; i++, entry += CLASSIC_ENTRY_SIZE)
    {
      const GfTag *tag = gf_directory_tag (directory, i);

      if (tag->value)
        memcpy (data + tag->value_offset, tag->value, tag->size);
      memmove (entry, data + tag->entry_offset, CLASSIC_ENTRY_SIZE);
      if (tag->child)
        gf_directory_patch (tag->child, data);
    }
  gf_number_put (entry, 4, directory->is_big_endian, directory->next);
}

static int
compare_tags (gconstpointer a, gconstpointer b)
{
  return ((const GfTag *) a)->id - ((const GfTag *) b)->id;
}

guint64
gf_directory_append (GfDirectory *directory, GByteArray *bytes, guint64 base, gboolean is_bigtiff)
{
  const gboolean order = directory->is_big_endian;
  const int word = is_bigtiff ? 8 : 4, count_size = is_bigtiff ? 8 : 2;

  for (guint i = directory->tags->len; i-- > 0;)
    if (!gf_directory_tag (directory, i)->value)
      g_array_remove_index_fast (directory->tags, i);
  g_array_sort (directory->tags, compare_tags);

  const guint start = bytes->len, size = count_size + directory->tags->len * (4 + 2 * word) + word;
  guint at = start + count_size;

  memset (g_byte_array_set_size (bytes, start + size)->data + start, 0, size);
  gf_number_put (bytes->data + start, count_size, order, directory->tags->len);
  for (guint i = 0; i < directory->tags->len; i++, at += 4 + 2 * word)
    {
      const GfTag *tag = gf_directory_tag (directory, i);
      const guint end = bytes->len;
      const int pointer_type = is_bigtiff              ? TIFF_IFD8
                               : tag->type == TIFF_IFD ? TIFF_IFD
                                                       : TIFF_LONG;

      gf_number_put (bytes->data + at, 2, order, tag->id);
      gf_number_put (bytes->data + at + 2, 2, order, tag->child ? pointer_type : tag->type);
      gf_number_put (bytes->data + at + 4, word, order, tag->count);
      if (!tag->child && tag->size <= (gsize) word)
        {
          memcpy (bytes->data + at + 4 + word, tag->value, tag->size);
          continue;
        }
      gf_number_put (bytes->data + at + 4 + word, word, order,
                     tag->is_pinned ? tag->value_offset : base + end);
      if (tag->child)
        gf_directory_append (tag->child, bytes, base, is_bigtiff);
      else if (!tag->is_pinned)
        g_byte_array_append (bytes, tag->value, (guint) (tag->size + tag->size % 2));
    }
  return base + at;
}
