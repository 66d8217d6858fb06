/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/metadata/metadata.h"

#include "files/metadata/photoshop.h"
#include "files/metadata/tags.h"
#include "files/metadata/xmp.h"

#include <glib/gi18n-lib.h>
#include <string.h>

static void
block_free (gpointer data)
{
  GfMetadataBlock *block = data;

  g_string_free (block->data, TRUE);
  g_free (block->text);
  g_free (block);
}

GfMetadata *
gf_metadata_new (GfContainer container, GfNotes *notes)
{
  const GfMetadata metadata = { container, g_ptr_array_new_with_free_func (block_free),
                                .notes = notes };

  return g_memdup2 (&metadata, sizeof metadata);
}

void
gf_metadata_free (GfMetadata *metadata)
{
  g_clear_pointer (&metadata->tags, gf_directory_free);
  g_clear_pointer (&metadata->layout, gf_directory_free);
  if (metadata->pinned)
    g_string_free (metadata->pinned, TRUE);
  g_ptr_array_unref (metadata->blocks);
  g_free (metadata);
}

gboolean
gf_metadata_reserve (GfMetadata *metadata, guint64 size, GError **error)
{
  metadata->size += MIN (size, GF_METADATA_MAX_SIZE) + sizeof (GfMetadataBlock);
  if (metadata->size <= GF_METADATA_MAX_SIZE)
    return TRUE;
  return gf_refuse_data (error,
                         _ ("The file holds more than the limit of %d MB besides its pixels"),
                         (int) (GF_METADATA_MAX_SIZE >> 20));
}

GfMetadataBlock *
gf_metadata_add (GfMetadata *metadata, GfBlockKind kind, guint32 id, const void *data, gsize size)
{
  static const char *const names[] = { [GF_BLOCK_EXIF] = "Exif",
                                       [GF_BLOCK_XMP] = "XMP",
                                       [GF_BLOCK_XMP_EXTENSION] = "XMP",
                                       [GF_BLOCK_PHOTOSHOP] = "IPTC/Photoshop",
                                       [GF_BLOCK_TRAILER] = NULL };
  GfMetadataBlock *block = g_new (GfMetadataBlock, 1);

  *block = (GfMetadataBlock){ kind, kind == GF_BLOCK_TRAILER ? GF_PART_ATTACHED : GF_PART_PLAIN, id,
                              .data = g_string_set_size (g_string_new (NULL), size) };
  g_strlcpy (block->name, names[kind] ? names[kind] : "", sizeof block->name);
  if (data)
    memcpy (block->data->str, data, size);
  g_ptr_array_add (metadata->blocks, block);
  return block;
}

gboolean
gf_block_is_padding (const GfMetadataBlock *block)
{
  for (gsize i = 0; i < block->data->len; i++)
    if (block->data->str[i] != '\0' && block->data->str[i] != '\xff')
      return FALSE;
  return TRUE;
}

gboolean
gf_metadata_add_trailer (GfMetadata *metadata, FILE *file, gint64 offset, GError **error)
{
  const gint64 size = fseeko (file, 0, SEEK_END) == 0 ? ftello (file) - offset : 0;

  if (size <= 0)
    return TRUE;
  if (!gf_metadata_reserve (metadata, size, error))
    return FALSE;

  GfMetadataBlock *block = gf_metadata_add (metadata, GF_BLOCK_TRAILER, 0, NULL, size);
  const gboolean is_whole =
      fseeko (file, offset, SEEK_SET) == 0 && fread (block->data->str, size, 1, file) == 1;

  if (!is_whole)
    gf_metadata_note_damage (metadata, _ ("it is cut off"));
  if (!is_whole || gf_block_is_padding (block))
    g_ptr_array_remove (metadata->blocks, block);
  return TRUE;
}

GfMetadataBlock *
gf_metadata_find (const GfMetadata *metadata, GfBlockKind kind)
{
  for (guint i = 0; i < metadata->blocks->len; i++)
    if (((GfMetadataBlock *) metadata->blocks->pdata[i])->kind == kind)
      return metadata->blocks->pdata[i];
  return NULL;
}

GfMetadataBlock *
gf_metadata_find_named (const GfMetadata *metadata, const char *name)
{
  for (guint i = 0; i < metadata->blocks->len; i++)
    {
      GfMetadataBlock *block = metadata->blocks->pdata[i];

      if (block->kind == GF_BLOCK_DESCRIBED && g_ascii_strcasecmp (block->name, name) == 0)
        return block;
    }
  return NULL;
}

void
gf_metadata_note_damage (const GfMetadata *metadata, const char *name)
{
  g_autofree char *text = g_utf8_make_valid (name, -1);

  gf_notes_add (metadata->notes, GF_NOTE_LOSS,
                _ ("Its metadata is damaged (%s), so some of it may be lost"), text);
}

GfTagSource
gf_block_tag_source (const GfMetadataBlock *block)
{
  return (GfTagSource){ (guint8 *) block->data->str, .size = block->data->len };
}

static void
describe_by_exif (const GfMetadata *metadata, const GfMetadataBlock *block, GfPage *page)
{
  GfTagSource source = gf_block_tag_source (block);
  g_autoptr (GfDirectory) tags = gf_directory_read (&source, 0);

  if (source.is_damaged)
    gf_metadata_note_damage (metadata, block->name);
  if (gf_directory_find (tags, TIFFTAG_ORIENTATION))
    page->orientation = (int) MIN (gf_directory_get (tags, TIFFTAG_ORIENTATION, 0), 9);
  gf_tags_get_spacing (tags, &page->spacing);
  page->is_from_camera = gf_directory_find (tags, TIFFTAG_MAKE)
                         || gf_directory_find (tags, TIFFTAG_MODEL)
                         || gf_directory_find (tags, TIFFTAG_EXIFIFD);
}

void
gf_metadata_describe (const GfMetadata *metadata, GfPage *page)
{
  for (guint i = 0; i < metadata->blocks->len; i++)
    {
      const GfMetadataBlock *block = metadata->blocks->pdata[i];
      const gboolean is_xmp = block->kind == GF_BLOCK_XMP || block->kind == GF_BLOCK_XMP_EXTENSION;

      if (block->kind == GF_BLOCK_EXIF)
        describe_by_exif (metadata, block, page);
      if (block->kind == GF_BLOCK_XMP && page->orientation == 0)
        page->orientation = gf_xmp_orientation (block->data);
      if ((is_xmp && !gf_xmp_is_well_formed (block->data))
          || (block->kind == GF_BLOCK_PHOTOSHOP && !gf_photoshop_is_well_formed (block->data)))
        gf_metadata_note_damage (metadata, block->name);
    }
}

gboolean
gf_metadata_has_content (const GfMetadata *metadata)
{
  for (guint i = 0; i < metadata->blocks->len; i++)
    if (((GfMetadataBlock *) metadata->blocks->pdata[i])->kind != GF_BLOCK_DESCRIBED)
      return TRUE;
  return metadata->has_tags;
}

void
gf_metadata_lift_blocks (GfMetadata *metadata, GfDirectory *tags)
{
  const GfTag *xmp = gf_directory_find (tags, TIFFTAG_XMLPACKET);
  const GfTag *resources = gf_directory_find (tags, TIFFTAG_PHOTOSHOP);

  if (xmp && xmp->size)
    gf_metadata_add (metadata, GF_BLOCK_XMP, xmp->type, xmp->value, xmp->size);
  if (resources && resources->size)
    gf_metadata_add (metadata, GF_BLOCK_PHOTOSHOP, resources->type, resources->value,
                     resources->size);
  gf_directory_remove (tags, TIFFTAG_XMLPACKET);
  gf_directory_remove (tags, TIFFTAG_PHOTOSHOP);
}
