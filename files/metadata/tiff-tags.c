/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/metadata/containers.h"

#include "files/metadata/tags.h"

/* GDAL repeats so many bytes after each tile. */
#define TILE_TRAILER_SIZE 4

/* Levels of a pyramid, on each page. */
#define MAX_SUBIFDS 64

static void
cover_pixels (GfTagSource *file, const GfDirectory *tags)
{
  static const guint16 pairs[][2] = { { TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPBYTECOUNTS },
                                      { TIFFTAG_TILEOFFSETS, TIFFTAG_TILEBYTECOUNTS },
                                      { TIFFTAG_JPEGIFOFFSET, TIFFTAG_JPEGIFBYTECOUNT } };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      const GfTag *offsets = gf_directory_find (tags, pairs[i][0]);

      /* Without their sizes, the strips may run to the end. */
      if (offsets && !gf_directory_find (tags, pairs[i][1]))
        file->extent = file->size;
      for (guint64 n = 0; offsets && offsets->value && n < offsets->count; n++)
        file->extent = MAX (file->extent, gf_directory_get (tags, pairs[i][0], n)
                                              + gf_directory_get (tags, pairs[i][1], n));
    }
}

/* SubIFDs hold thumbnails and a pyramid's levels. Any other picture there is lost. */
static void
survey_subifds (GfMetadata *metadata, const GfDirectory *page)
{
  const guint64 width = gf_directory_get (page, TIFFTAG_IMAGEWIDTH, 0);

  for (guint64 n = 0, offset;
       n < MAX_SUBIFDS && (offset = gf_directory_get (page, TIFFTAG_SUBIFD, n)); n++)
    {
      g_autoptr (GfDirectory) tags = gf_directory_read (&metadata->file, offset);

      cover_pixels (&metadata->file, tags);
      if (gf_directory_get (tags, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE)
        metadata->has_pyramid |=
            gf_directory_get (tags, TIFFTAG_IMAGEWIDTH, 0) * GF_PYRAMID_STEP >= width;
      else if (tags && metadata->blocks->len == 0)
        {
          GfMetadataBlock *block = gf_metadata_add (metadata, GF_BLOCK_OPAQUE, 0, NULL, 0);

          block->part = GF_PART_IMMOVABLE;
          g_strlcpy (block->name, "SubIFD", sizeof block->name);
        }
    }
}

/* tifffile's pages share their values, yet each directory is followed by an unused copy. */
static guint64
count_shared_bytes (const GfDirectory *tags, const GfDirectory *before)
{
  guint64 size = 0;

  for (guint i = 0; before && i < MIN (tags->tags->len, before->tags->len); i++)
    if (gf_directory_tag (tags, i)->value_offset == gf_directory_tag (before, i)->value_offset)
      size += gf_directory_tag (tags, i)->size + 1;
  return size;
}

static void
survey_directory (GfMetadata *metadata, GfDirectory *tags)
{
  g_autoptr (GfMetadata) blocks = gf_metadata_new (GF_CONTAINER_TIFF, metadata->notes);

  for (guint i = 0; i < tags->tags->len; i++)
    metadata->tags_size += gf_directory_tag (tags, i)->size;
  metadata->has_tags |= gf_tags_have_content (tags);
  cover_pixels (&metadata->file, tags);
  survey_subifds (metadata, tags);
  gf_metadata_lift_blocks (blocks, tags);
  gf_metadata_describe (blocks, &(GfPage){ 0 });
}

gboolean
gf_tiff_tags_survey (GfMetadata *metadata, FILE *stream, guint n_directories,
                     gboolean may_have_trailer, GError **error)
{
  GfTagSource *file = &metadata->file;
  g_autoptr (GfDirectory) before = NULL;
  guint64 offset = 0, n_unused = 0;
  const gint64 size = fseeko (stream, 0, SEEK_END) == 0 ? ftello (stream) : 0;

  *file = (GfTagSource){ .file = stream, .size = MAX (size, 0) };
  for (guint i = 0; i < n_directories && (i == 0 || offset) && !file->is_too_large; i++)
    {
      GfDirectory *tags = gf_directory_read (file, offset);

      if (!tags)
        break;
      offset = tags->next;
      survey_directory (metadata, tags);
      n_unused = count_shared_bytes (tags, before);
      g_clear_pointer (&before, gf_directory_free);
      before = tags;
    }
  if (file->is_too_large)
    return gf_metadata_reserve (metadata, GF_METADATA_MAX_SIZE, error);
  if (file->is_damaged)
    gf_metadata_note_damage (metadata, "TIFF");
  return !may_have_trailer || file->is_damaged
         || file->extent + n_unused + TILE_TRAILER_SIZE >= file->size
         || gf_metadata_add_trailer (metadata, stream, (gint64) file->extent, error);
}
