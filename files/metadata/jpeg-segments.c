/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/metadata/containers.h"

#include "files/metadata/xmp.h"
#include "files/orientation.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define APP(n)          (0xe0 + (n))
#define COM             0xfe
#define EOI             0xd9
#define LONGEST_SEGMENT 65533

/* What begins each piece of XMP's extension: an MD5 in hexadecimal, the whole length, an offset. */
#define DIGEST_SIZE       32
#define PIECE_HEADER_SIZE (DIGEST_SIZE + 8)

/* The Multi-Picture index (CIPA DC-007) is a TIFF directory. An entry has attributes, a size and an
 * offset, which counts from the index in a file and from the trailer in a block. */
#define INDEX_NAME "MPF"
enum
{
  INDEX_COUNT = 0xb001,
  INDEX_ENTRIES = 0xb002,
  ENTRY_SIZE = 16,
  PREVIEW_CLASS = 1
};

#define SIGNATURE(text) text, sizeof text

/* The signatures of these are no part of their blocks. */
static const struct
{
  guint32 marker;
  const char *signature;
  gsize size;
} shared[] = {
  [GF_BLOCK_EXIF] = { APP (1), SIGNATURE ("Exif\0") },
  [GF_BLOCK_XMP] = { APP (1), SIGNATURE ("http://ns.adobe.com/xap/1.0/") },
  [GF_BLOCK_XMP_EXTENSION] = { APP (1), SIGNATURE ("http://ns.adobe.com/xmp/extension/") },
  [GF_BLOCK_PHOTOSHOP] = { APP (13), SIGNATURE ("Photoshop 3.0") },
};

static gboolean
is_named (const GfMetadataBlock *block, guint32 marker, const char *name)
{
  return block->id == marker && block->kind <= GF_BLOCK_TEXT
         && g_str_has_prefix (block->data->str, name);
}

/* Passes over coded pixels, stuffing and restart markers. Returns EOF at the file's end. */
static int
find_marker (FILE *file)
{
  guint8 buffer[1 << 16];

  for (gsize wanted = 2, size; (size = fread (buffer, 1, wanted, file)) > 1; wanted = sizeof buffer)
    {
      const guint8 *at = buffer, *last = buffer + size - 1;

      while ((at = memchr (at, 0xff, last - at))
             && (*++at < 0xc0 || *at == 0xff || (*at >= 0xd0 && *at < EOI)))
        continue;
      if (fseeko (file, at ? at - last : -1, SEEK_CUR) != 0)
        break;
      if (at)
        return *at;
    }
  return EOF;
}

/* They may come in any order. A missing one leaves zeros, which are no XML. */
static void
add_extension_piece (GfMetadata *metadata, const guint8 *piece, gsize size)
{
  const guint64 length = gf_number_get (piece + DIGEST_SIZE, 4, TRUE);
  const guint64 offset = gf_number_get (piece + DIGEST_SIZE + 4, 4, TRUE);
  GfMetadataBlock *block = gf_metadata_find (metadata, GF_BLOCK_XMP_EXTENSION);

  size -= PIECE_HEADER_SIZE;
  if (!block && length <= GF_METADATA_MAX_SIZE / 4)
    {
      block = gf_metadata_add (metadata, GF_BLOCK_XMP_EXTENSION, APP (1), NULL, length);
      memset (block->data->str, 0, length);
    }
  if (block && length == block->data->len && offset + size <= length)
    memcpy (block->data->str + offset, piece + PIECE_HEADER_SIZE, size);
  else
    gf_metadata_note_damage (metadata, "XMP");
}

static gboolean
holds_picture (const guint8 *bytes, gsize size)
{
  for (gsize at = 0; at + 2 < size; at++)
    if (bytes[at + 1] == 0xd8 && gf_embedded_jpeg_size (bytes + at, size - at))
      return TRUE;
  return FALSE;
}

/* FlashPix holds previews, and voice memos. */
static gboolean
lists_sound (const guint8 *bytes, gsize size)
{
  static const char name[] = "A\0u\0d\0i\0o";

  for (gsize at = 0; at + sizeof name <= size; at++)
    if (memcmp (bytes + at, name, sizeof name) == 0)
      return TRUE;
  return FALSE;
}

static void
add_own_segment (GfMetadata *metadata, guint32 marker, const guint8 *bytes, gsize size)
{
  const GfMetadataBlock *before =
      metadata->blocks->len ? metadata->blocks->pdata[metadata->blocks->len - 1] : NULL;
  GfMetadataBlock *block = gf_metadata_add (metadata, GF_BLOCK_OPAQUE, marker, bytes, size);
  const gboolean is_jfif = is_named (block, APP (0), "JFIF") && size >= 14;
  const int n_letters = (int) MIN (strspn (block->data->str, G_CSET_A_2_Z G_CSET_a_2_z "_"), 16);

  g_snprintf (block->name, sizeof block->name, "APP%u%s%.*s", marker - APP (0),
              n_letters > 2 ? " " : "", n_letters > 2 ? n_letters : 0, block->data->str);
  if (is_jfif) /* whose thumbnail follows its size */
    memset (g_string_truncate (block->data, 14)->str + 12, 0, 2);
  if (is_jfif || is_named (block, APP (14), "Adobe"))
    block->kind = GF_BLOCK_DESCRIBED;
  else if (is_named (block, APP (2), "FPXR")) /* whose first segment lists its streams */
    block->part = before && is_named (before, APP (2), "FPXR") ? before->part
                  : lists_sound (bytes, size)                  ? GF_PART_ATTACHED
                                                               : GF_PART_PREVIEW;
  else if (is_named (block, APP (0), "JFXX") || gf_embedded_jpeg_size (bytes, size))
    block->part = GF_PART_PREVIEW;
  else if (is_named (block, APP (2), INDEX_NAME) || is_named (block, APP (10), "AROT")
           || is_named (block, APP (2), "urn:iso:std:iso:ts:21496") || holds_picture (bytes, size))
    block->part = GF_PART_ATTACHED;
  else if (before && before->id == marker && before->data->len > LONGEST_SEGMENT * 9 / 10)
    block->part = before->part; /* which goes on here */
}

static void
add_comment (GfMetadata *metadata, const guint8 *bytes, gsize size)
{
  const gboolean is_first = !gf_metadata_find_named (metadata, GF_COMMENT_NAME);
  GfMetadataBlock *block =
      gf_metadata_add (metadata, is_first ? GF_BLOCK_DESCRIBED : GF_BLOCK_OPAQUE, COM, bytes, size);

  g_strlcpy (block->name, GF_COMMENT_NAME, sizeof block->name);
  block->text = g_utf8_make_valid (block->data->str, -1);
}

static void
add_segment (GfMetadata *metadata, guint32 marker, const guint8 *bytes, gsize size)
{
  for (GfBlockKind kind = GF_BLOCK_EXIF; kind <= GF_BLOCK_PHOTOSHOP; kind++)
    {
      const gsize skipped = shared[kind].size;

      if (marker != shared[kind].marker || size < skipped
          || memcmp (bytes, shared[kind].signature, skipped - 1) != 0)
        continue;

      const GfMetadataBlock *first = gf_metadata_find (metadata, kind);

      if (kind == GF_BLOCK_XMP_EXTENSION && size < skipped + PIECE_HEADER_SIZE)
        gf_metadata_note_damage (metadata, "XMP");
      else if (kind == GF_BLOCK_XMP_EXTENSION)
        add_extension_piece (metadata, bytes + skipped, size - skipped);
      else if (first && kind == GF_BLOCK_PHOTOSHOP)
        g_string_append_len (first->data, (char *) bytes + skipped, (gssize) (size - skipped));
      else if (first && kind == GF_BLOCK_EXIF)
        break;
      else
        gf_metadata_add (metadata, kind, marker, bytes + skipped, size - skipped);
      return;
    }
  if (marker == COM)
    add_comment (metadata, bytes, size);
  else if (marker != APP (2) || size < 12 || memcmp (bytes, "ICC_PROFILE", 12) != 0)
    add_own_segment (metadata, marker, bytes, size);
}

static GfDirectory *
read_index (const GfMetadataBlock *index, GfTagSource *source)
{
  const gsize skipped = MIN (sizeof INDEX_NAME, index->data->len);

  *source =
      (GfTagSource){ (guint8 *) index->data->str + skipped, .size = index->data->len - skipped };
  return gf_directory_read (source, 0);
}

/* Blanks the previews that the index lists, and takes them off it. The trailer lies `distance`
 * bytes after the index's header. Returns whether any further picture is left. */
static gboolean
weed_index (GfMetadata *metadata, const GfMetadataBlock *index, GString *trailer, guint64 distance)
{
  GfTagSource source;
  g_autoptr (GfDirectory) tags = read_index (index, &source);
  const GfTag *entries = gf_directory_find (tags, INDEX_ENTRIES);
  const gboolean order = source.is_big_endian;
  gsize n_kept = 1;

  for (gsize at = ENTRY_SIZE; entries && at + ENTRY_SIZE <= entries->size; at += ENTRY_SIZE)
    {
      guint8 *entry = entries->value + at;
      const guint64 size = gf_number_get (entry + 4, 4, order);
      const guint64 offset = gf_number_get (entry + 8, 4, order) - distance;
      const gboolean is_there = trailer && offset < trailer->len && size <= trailer->len - offset;
      const gboolean is_preview = (gf_number_get (entry, 4, order) >> 16 & 0xff) == PREVIEW_CLASS;

      if (is_preview && trailer && offset < trailer->len)
        memset (trailer->str + offset, 0, MIN (size, trailer->len - offset));
      source.is_damaged |= !is_preview && !is_there;
      if (is_preview || !is_there)
        continue;
      gf_number_put (entry + 8, 4, order, offset);
      memmove (entries->value + ENTRY_SIZE * n_kept++, entry, ENTRY_SIZE);
    }
  if (source.is_damaged)
    gf_metadata_note_damage (metadata, index->name);
  if (n_kept == 1)
    return FALSE;
  gf_directory_update (tags, INDEX_COUNT, n_kept);
  gf_number_put (source.data + entries->entry_offset + 4, 4, order, n_kept * ENTRY_SIZE);
  gf_directory_patch (tags, source.data);
  return TRUE;
}

gboolean
gf_jpeg_segments_read (GfMetadata *metadata, FILE *file, GError **error)
{
  guint8 bytes[LONGEST_SEGMENT];
  GfMetadataBlock *index = NULL;
  gint64 index_start = 0;
  int marker;

  while ((marker = find_marker (file)) != EOF && marker != EOI)
    {
      const gsize size =
          fread (bytes, 1, 2, file) == 2 ? MAX (gf_number_get (bytes, 2, TRUE), 2) - 2 : 0;

      if (fread (bytes, 1, size, file) != size || (marker != COM && (marker & 0xf0) != APP (0)))
        continue;
      if (!gf_metadata_reserve (metadata, size, error))
        return FALSE;
      add_segment (metadata, marker, bytes, size);
      if (!index && marker == APP (2) && size > sizeof INDEX_NAME
          && memcmp (bytes, INDEX_NAME, sizeof INDEX_NAME) == 0)
        {
          index = metadata->blocks->pdata[metadata->blocks->len - 1];
          index->kind = GF_BLOCK_DESCRIBED;
          index_start = ftello (file) - (gint64) (size - sizeof INDEX_NAME);
        }
    }

  const gint64 end = ftello (file);

  if (marker == EOI && !gf_metadata_add_trailer (metadata, file, end, error))
    return FALSE;

  GfMetadataBlock *trailer = gf_metadata_find (metadata, GF_BLOCK_TRAILER);

  if (index && !weed_index (metadata, index, trailer ? trailer->data : NULL, end - index_start))
    g_ptr_array_remove (metadata->blocks, index);
  if (trailer && gf_block_is_padding (trailer))
    g_ptr_array_remove (metadata->blocks, trailer);
  return TRUE;
}

/* Returns the extension's name, if there is one. */
static char *
extend_xmp (GfMetadata *carried)
{
  GfMetadataBlock *xmp = gf_metadata_find (carried, GF_BLOCK_XMP);
  GfMetadataBlock *extension = gf_metadata_find (carried, GF_BLOCK_XMP_EXTENSION);

  if (xmp && !extension && xmp->data->len > LONGEST_SEGMENT - shared[GF_BLOCK_XMP].size)
    {
      extension =
          gf_metadata_add (carried, GF_BLOCK_XMP_EXTENSION, 0, xmp->data->str, xmp->data->len);
      g_string_assign (xmp->data, gf_xmp_stub);
    }
  if (!extension)
    return NULL;

  g_autofree char *digest = g_compute_checksum_for_data (
      G_CHECKSUM_MD5, (guint8 *) extension->data->str, extension->data->len);
  char *name = g_ascii_strup (digest, -1);

  if (xmp)
    gf_xmp_name_extension (xmp->data, name);
  return name;
}

static void
write_shared (const GfMetadataBlock *block, const char *digest, GfPassage *passage,
              GfSegmentFunc write, gpointer data)
{
  const gboolean is_extension = block->kind == GF_BLOCK_XMP_EXTENSION;
  const gsize start = shared[block->kind].size + (is_extension ? PIECE_HEADER_SIZE : 0);
  const gsize room = LONGEST_SEGMENT - start, size = block->data->len;
  g_autoptr (GString) segment =
      g_string_new_len (shared[block->kind].signature, (gssize) shared[block->kind].size);

  if (size > room && !is_extension && block->kind != GF_BLOCK_PHOTOSHOP)
    {
      gf_passage_leave_out (passage, block->name);
      return;
    }
  for (gsize at = 0; at < size; at += room)
    {
      guint8 *end = (guint8 *) g_string_set_size (segment, start)->str + start;

      if (is_extension)
        {
          memcpy (end - PIECE_HEADER_SIZE, digest, DIGEST_SIZE);
          gf_number_put (end - 8, 8, TRUE, (guint64) size << 32 | at);
        }
      g_string_append_len (segment, block->data->str + at, (gssize) MIN (room, size - at));
      write (data, (int) shared[block->kind].marker, segment);
    }
}

void
gf_jpeg_segments_write (GfMetadata *carried, const GfPage *page, GfPassage *passage,
                        GfSegmentFunc write, gpointer data)
{
  g_autofree char *digest = extend_xmp (carried);
  const GfMetadataBlock *index = gf_metadata_find_named (carried, GF_JPEG_INDEX);

  for (guint i = 0; i < carried->blocks->len; i++)
    {
      const GfMetadataBlock *block = carried->blocks->pdata[i];
      guint8 *bytes = (guint8 *) block->data->str;

      if (is_named (block, APP (0), "JFIF") && block->data->len >= 12
          && gf_orientation_transposes (page->orientation))
        gf_number_put (bytes + 8, 4, TRUE,
                       gf_number_get (bytes + 10, 2, TRUE) << 16
                           | gf_number_get (bytes + 8, 2, TRUE));
      if (is_named (block, APP (14), "Adobe") && block->data->len >= 12)
        bytes[11] = page->channels == 3; /* whether it is YCbCr */
      if (block->kind <= GF_BLOCK_TEXT && block != index)
        write (data, (int) block->id, block->data);
      else if (block->kind > GF_BLOCK_TEXT && block->kind != GF_BLOCK_TRAILER)
        write_shared (block, digest, passage, write, data);
    }
}

gboolean
gf_jpeg_trailer_write (const GfMetadata *carried, FILE *file, gint64 index_end)
{
  const GfMetadataBlock *trailer = gf_metadata_find (carried, GF_BLOCK_TRAILER);
  const GfMetadataBlock *index = gf_metadata_find_named (carried, GF_JPEG_INDEX);
  const gint64 size = ftello (file);
  GfTagSource source = { 0 };
  g_autoptr (GfDirectory) tags = index ? read_index (index, &source) : NULL;
  const GfTag *entries = gf_directory_find (tags, INDEX_ENTRIES);

  if (trailer && fwrite (trailer->data->str, trailer->data->len, 1, file) != 1)
    return FALSE;
  if (!entries || entries->size < ENTRY_SIZE)
    return TRUE;

  const gint64 start = index_end - (gint64) source.size;
  const gboolean order = source.is_big_endian;

  gf_number_put (entries->value + 4, 4, order, size);
  for (gsize at = ENTRY_SIZE + 8; at + 4 <= entries->size; at += ENTRY_SIZE)
    gf_number_put (entries->value + at, 4, order,
                   gf_number_get (entries->value + at, 4, order) + size - start);
  return fseeko (file, start + (gint64) entries->value_offset, SEEK_SET) == 0
         && fwrite (entries->value, entries->size, 1, file) == 1;
}
