/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes a page's metadata to its result: as it is, but for what the work made untrue and what the
 * new container cannot hold. */

#include "files/metadata/metadata.h"

#include "files/metadata/photoshop.h"
#include "files/metadata/tags.h"
#include "files/metadata/xmp.h"
#include "files/orientation.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* In bytes: BigTIFF's, which is the longer; and what a JPEG's segment leaves beside other tags. */
#define HEADER_SIZE      16
#define MAKER_NOTE_LIMIT 60000

static void
copy_blocks (GfMetadata *carried, const GfMetadata *metadata, GfPassage *passage)
{
  for (guint i = 0; i < metadata->blocks->len; i++)
    {
      const GfMetadataBlock *block = metadata->blocks->pdata[i];
      const gboolean is_bound = !passage->keeps_format && block->kind <= GF_BLOCK_TEXT;

      if (!gf_passage_keeps (passage, block->part,
                             block->part == GF_PART_IMMOVABLE ? block->name : NULL))
        continue;
      if (is_bound && (block->kind == GF_BLOCK_OPAQUE || (block->tag && !carried->container)))
        gf_passage_leave_out (passage, block->name);
      if (is_bound)
        continue;

      GfMetadataBlock *copy =
          gf_metadata_add (carried, block->kind, passage->keeps_format ? block->id : 0,
                           block->data->str, block->data->len);

      copy->follows_pixels = passage->keeps_format && block->follows_pixels;
      if (passage->keeps_format)
        memcpy (copy->name, block->name, sizeof copy->name);
    }
}

static void
read_page_tags (GfMetadata *carried, const GfMetadata *metadata, const GfPage *page,
                GfPassage *passage)
{
  GfTagSource file = metadata->file;

  if (!(carried->tags = gf_directory_read (&file, page->directory)))
    {
      gf_passage_leave_out (passage, "TIFF");
      return;
    }
  if (passage->keeps_format)
    carried->layout = gf_directory_read (&file, page->directory);
  else if (!metadata->has_plain_description)
    gf_directory_remove (carried->tags, TIFFTAG_IMAGEDESCRIPTION);
  gf_metadata_lift_blocks (carried, carried->tags);
}

static void
read_exif (GfMetadata *carried, GfMetadataBlock *exif)
{
  GfTagSource source = gf_block_tag_source (exif);

  gf_embedded_jpegs_blank (source.data, source.size);
  if (!(carried->tags = gf_directory_read (&source, 0)))
    g_ptr_array_remove (carried->blocks, exif);
  else if (carried->tags->next)
    {
      g_autoptr (GfDirectory) thumbnail = gf_directory_read (&source, carried->tags->next);

      gf_tags_blank_pixels (thumbnail, &source);
      carried->tags->next = 0;
    }
}

static void
weed (GfMetadata *carried, GfPassage *passage)
{
  if (carried->tags)
    gf_tags_weed (carried->tags, passage);
  for (guint i = 0; i < carried->blocks->len; i++)
    {
      const GfMetadataBlock *block = carried->blocks->pdata[i];

      if (block->kind == GF_BLOCK_XMP || block->kind == GF_BLOCK_XMP_EXTENSION)
        gf_xmp_weed (block->data, passage);
      else if (block->kind == GF_BLOCK_PHOTOSHOP)
        gf_photoshop_weed (block->data, passage);
    }
}

static void
update_geometry (GfMetadata *carried, const GfPage *page, int width, int height)
{
  const GfMetadataBlock *xmp = gf_metadata_find (carried, GF_BLOCK_XMP);
  const gboolean transposes = gf_orientation_transposes (page->orientation);

  if (carried->keeps_orientation)
    return;
  if (page->orientation > 1)
    gf_tags_set_upright (carried->tags, transposes);
  if (xmp && gf_xmp_orientation (xmp->data) > 1)
    gf_xmp_set_upright (xmp->data);
  if (!transposes && width == page->width && height == page->height)
    return;
  gf_tags_set_size (carried->tags, width, height);
  if (xmp)
    gf_xmp_set_size (xmp->data, width, height);
}

/* Returns whether a tag was added. */
static gboolean
turn_texts_into_tags (GfMetadata *carried, const GfMetadata *metadata, GfPassage *passage)
{
  gboolean any = FALSE;

  for (guint i = 0; i < metadata->blocks->len; i++)
    {
      const GfMetadataBlock *block = metadata->blocks->pdata[i];
      const GfTag *tag = block->tag ? gf_directory_find (carried->tags, block->tag) : NULL;

      if (tag && g_strcmp0 ((char *) tag->value, block->text) != 0)
        gf_passage_leave_out (passage, block->name);
      if (!block->tag || tag)
        continue;
      if (!carried->tags)
        carried->tags = gf_directory_new (FALSE);
      gf_directory_set (carried->tags, block->tag, TIFF_ASCII, block->text,
                        strlen (block->text) + 1);
      any = TRUE;
    }
  return any;
}

/* Outside a TIFF, IPTC's records are one of Photoshop's resources. */
static void
turn_iptc_into_resource (GfMetadata *carried)
{
  const GfTag *iptc = gf_directory_find (carried->tags, TIFFTAG_RICHTIFFIPTC);
  const GfMetadataBlock *resources = gf_metadata_find (carried, GF_BLOCK_PHOTOSHOP);

  if (iptc && iptc->size)
    gf_photoshop_add_iptc (
        (resources ? resources : gf_metadata_add (carried, GF_BLOCK_PHOTOSHOP, 0, NULL, 0))->data,
        iptc->value, iptc->size);
  gf_directory_remove (carried->tags, TIFFTAG_RICHTIFFIPTC);
}

/* Most maker notes have offsets that count from the TIFF header, in layouts that only their makers
 * know, and may point anywhere in their Exif block. So they stay at their old offsets, if they end
 * before `limit`. */
static void
pin_maker_note (GfMetadata *carried, const GfMetadataBlock *exif, guint64 limit, GfPassage *passage)
{
  static const char *const relocatable[] = { "Apple iOS", "FUJIFILM",  "Nikon\0\2",
                                             "OLYMPUS",   "OM SYSTEM", "PENTAX " };
  const GfTag *pointer = gf_directory_find (carried->tags, TIFFTAG_EXIFIFD);
  GfTag *note = pointer ? gf_directory_find (pointer->child, EXIFTAG_MAKERNOTE) : NULL;

  if (!note || note->size <= HEADER_SIZE || note->value_offset < HEADER_SIZE)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (relocatable); i++)
    if (memcmp (note->value, relocatable[i], sizeof "OLYMPUS" - 1) == 0)
      return;
  if (note->value_offset + note->size > limit)
    {
      gf_passage_leave_out (passage, _ ("the maker note"));
      gf_directory_remove (pointer->child, EXIFTAG_MAKERNOTE);
      return;
    }
  note->is_pinned = TRUE;
  carried->pinned_offset = exif ? HEADER_SIZE : note->value_offset;
  carried->pinned = exif ? g_string_new_len (exif->data->str + HEADER_SIZE,
                                             (gssize) exif->data->len - HEADER_SIZE)
                         : g_string_new_len ((char *) note->value, (gssize) note->size);
}

static void
write_exif_anew (GfMetadata *carried)
{
  const gboolean order = carried->tags && carried->tags->is_big_endian;
  const GString *pinned = carried->pinned;
  const gsize start = pinned ? (carried->pinned_offset + pinned->len + 1) / 2 * 2 : 8;
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  memset (g_byte_array_set_size (bytes, start)->data, 0, start);
  memcpy (bytes->data, order ? "MM\0*" : "II*", 4);
  gf_number_put (bytes->data + 4, 4, order, start);
  if (pinned)
    memcpy (bytes->data + carried->pinned_offset, pinned->str, pinned->len);
  gf_directory_append (carried->tags, bytes, 0, FALSE);
  g_ptr_array_remove (carried->blocks, gf_metadata_find (carried, GF_BLOCK_EXIF));
  gf_metadata_add (carried, GF_BLOCK_EXIF, 0, bytes->data, bytes->len);

  /* Readers look for it at the start. */
  g_ptr_array_insert (carried->blocks, 0,
                      g_ptr_array_steal_index (carried->blocks, carried->blocks->len - 1));
}

static void
turn_blocks_into_tags (GfMetadata *carried, GfPassage *passage)
{
  const GfMetadataBlock *xmp = gf_metadata_find (carried, GF_BLOCK_XMP);
  const GfMetadataBlock *resources = gf_metadata_find (carried, GF_BLOCK_PHOTOSHOP);
  g_autoptr (GString) iptc =
      resources && !carried->keeps_format ? gf_photoshop_get_iptc (resources->data) : NULL;

  if (!carried->tags && (xmp || resources))
    carried->tags = gf_directory_new (G_BYTE_ORDER == G_BIG_ENDIAN);
  if (xmp)
    gf_directory_set (carried->tags, TIFFTAG_XMLPACKET,
                      xmp->id == TIFF_UNDEFINED ? TIFF_UNDEFINED : TIFF_BYTE, xmp->data->str,
                      xmp->data->len);
  if (resources && resources->data->len)
    gf_directory_set (carried->tags, TIFFTAG_PHOTOSHOP,
                      resources->id == TIFF_UNDEFINED ? TIFF_UNDEFINED : TIFF_BYTE,
                      resources->data->str, resources->data->len);
  if (iptc && iptc->len)
    gf_directory_set (carried->tags, TIFFTAG_RICHTIFFIPTC, TIFF_UNDEFINED, iptc->str, iptc->len);

  /* A TIFF has room for one packet. */
  g_ptr_array_remove (carried->blocks, (gpointer) xmp);
  if (gf_metadata_find (carried, GF_BLOCK_XMP))
    gf_passage_leave_out (passage, "XMP");
}

/* `block` may be NULL. */
static void
leave_out_block (GfMetadata *carried, GfMetadataBlock *block, GfPassage *passage)
{
  if (block && block->data->len > 0)
    gf_passage_leave_out (passage, block->name);
  g_ptr_array_remove (carried->blocks, block);
}

static void
leave_all_out (GfMetadata *carried, GfPassage *passage)
{
  if (gf_tags_have_content (carried->tags))
    gf_passage_leave_out (passage, "Exif");
  while (carried->blocks->len > 0)
    leave_out_block (carried, carried->blocks->pdata[0], passage);
  g_clear_pointer (&carried->tags, gf_directory_free);
}

/* Leaves a TIFF's metadata in `tags`, and any other container's in blocks. */
static void
pack (GfMetadata *carried, const GfMetadata *metadata, GfPassage *passage)
{
  const GfMetadataBlock *exif = gf_metadata_find (carried, GF_BLOCK_EXIF);
  const GfMetadataBlock *xmp = gf_metadata_find (carried, GF_BLOCK_XMP);
  GfMetadataBlock *extension = gf_metadata_find (carried, GF_BLOCK_XMP_EXTENSION);
  const gboolean is_tiff = carried->container == GF_CONTAINER_TIFF;

  if (exif)
    gf_directory_patch (carried->tags, (guint8 *) exif->data->str);

  const gboolean has_new_tags =
      !carried->keeps_format && turn_texts_into_tags (carried, metadata, passage);

  if (extension && !carried->keeps_format)
    {
      if (xmp)
        gf_xmp_merge_extension (xmp->data, extension->data);
      g_ptr_array_remove (carried->blocks, extension);
    }
  if (carried->tags && (is_tiff || !exif))
    gf_tags_drop_layout (carried->tags);
  if ((!is_tiff && !exif) || passage->lacks_iptc)
    turn_iptc_into_resource (carried);
  if (passage->lacks_iptc)
    leave_out_block (carried, gf_metadata_find (carried, GF_BLOCK_PHOTOSHOP), passage);
  if (carried->tags && !exif && !carried->keeps_format)
    gf_tags_keep_exif (carried->tags, passage);

  if (is_tiff || has_new_tags || !exif)
    pin_maker_note (carried, exif,
                    !is_tiff                 ? MAKER_NOTE_LIMIT
                    : passage->is_later_page ? 0
                                             : G_MAXUINT64,
                    passage);
  if (is_tiff)
    turn_blocks_into_tags (carried, passage);
  else if (has_new_tags || (!exif && gf_tags_have_content (carried->tags)))
    write_exif_anew (carried);
}

GfMetadata *
gf_metadata_carry (const GfMetadata *metadata, const GfPage *page, int width, int height,
                   GfContainer container, GfPassage *passage)
{
  GfMetadata *carried = gf_metadata_new (container, NULL);

  carried->keeps_format = passage->keeps_format;
  copy_blocks (carried, metadata, passage);
  if (metadata->container == GF_CONTAINER_TIFF)
    read_page_tags (carried, metadata, page, passage);
  else if (gf_metadata_find (carried, GF_BLOCK_EXIF))
    read_exif (carried, gf_metadata_find (carried, GF_BLOCK_EXIF));
  if (metadata->container == GF_CONTAINER_TIFF && !passage->keeps_format && !metadata->has_tags)
    g_clear_pointer (&carried->tags, gf_directory_free);
  weed (carried, passage);
  carried->keeps_orientation = passage->is_stored_rotated && passage->has_aligned_parts;
  update_geometry (carried, page, width, height);
  if (container == GF_CONTAINER_NONE)
    leave_all_out (carried, passage);
  else
    pack (carried, metadata, passage);
  return carried;
}
