/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that a file holds besides its pixels. Each container turns its own pieces into blocks and
 * back, and carry.c takes them from one file to another. */

#pragma once

#include "files/metadata/directory.h"
#include "files/metadata/parts.h"
#include "files/page.h"

typedef enum
{
  GF_BLOCK_OPAQUE,    /* only its own container can hold it */
  GF_BLOCK_DESCRIBED, /* likewise, but GfPage or GfDocument say the same to others */
  GF_BLOCK_TEXT,      /* likewise, but `tag` has room for it */
  GF_BLOCK_EXIF,      /* from its TIFF header on */
  GF_BLOCK_XMP,
  GF_BLOCK_XMP_EXTENSION,
  GF_BLOCK_PHOTOSHOP,
  GF_BLOCK_TRAILER /* what follows the picture */
} GfBlockKind;

/* The name of the block whose `text` is the file's comment. */
#define GF_COMMENT_NAME "Comment"

typedef struct
{
  GfBlockKind kind;
  GfPart part;
  guint32 id;    /* its marker, chunk type or tag type; 0 in another container than its own */
  char name[84]; /* for the user */
  gboolean follows_pixels;
  GString *data;

  guint16 tag;
  char *text;
} GfMetadataBlock;

struct GfMetadata
{
  GfContainer container;
  GPtrArray *blocks; /* of GfMetadataBlock, in the file's order */
  gsize size;        /* of those as they were read, in bytes */
  GfNotes *notes;    /* about the file that it came from */

  /* A TIFF's tags are read a page at a time, when that is written, from the reader's stream. */
  GfTagSource file;
  guint64 tags_size; /* of all their values, in bytes */
  gboolean has_tags; /* beyond the commonplace, on some page */
  gboolean has_pyramid;
  gboolean has_plain_description; /* and not one that lays out a stack */

  /* In a result of gf_metadata_carry (), which is for one page. */
  GfDirectory *tags;   /* for a TIFF, without its layout */
  GfDirectory *layout; /* all of the page's tags as they were, from one TIFF to another */
  GString *pinned;     /* bytes that must lie at `pinned_offset` from the TIFF header, or NULL */
  guint64 pinned_offset;
  gboolean keeps_format, keeps_orientation;
};

GfMetadata *gf_metadata_new (GfContainer container, GfNotes *notes);
void gf_metadata_free (GfMetadata *metadata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfMetadata, gf_metadata_free)

/* Counts so many bytes against the limit, before they are read. */
gboolean gf_metadata_reserve (GfMetadata *metadata, guint64 size, GError **error);

/* Adds a copy of the bytes. Without `data` they are left to be filled. */
GfMetadataBlock *gf_metadata_add (GfMetadata *metadata, GfBlockKind kind, guint32 id,
                                  const void *data, gsize size);

/* Adds all that follows `offset` in the file, unless that is mere padding. */
gboolean gf_metadata_add_trailer (GfMetadata *metadata, FILE *file, gint64 offset, GError **error);

/* The first of that kind, or NULL. */
GfMetadataBlock *gf_metadata_find (const GfMetadata *metadata, GfBlockKind kind);

/* The first GF_BLOCK_DESCRIBED of that chunk type, keyword or segment name, or NULL. */
GfMetadataBlock *gf_metadata_find_named (const GfMetadata *metadata, const char *name);

/* Says that a part is damaged, so that the original stays. */
void gf_metadata_note_damage (const GfMetadata *metadata, const char *name);

/* Once all blocks are added: notes the damaged ones, and takes the orientation and a missing
 * resolution from Exif or XMP. */
void gf_metadata_describe (const GfMetadata *metadata, GfPage *page);

/* Whether a result without it would lack anything. */
gboolean gf_metadata_has_content (const GfMetadata *metadata);

/* For one page's result, which measures `width` × `height` when upright. `page` is as it was read.
 */
GfMetadata *gf_metadata_carry (const GfMetadata *metadata, const GfPage *page, int width,
                               int height, GfContainer container, GfPassage *passage);

/* Moves a TIFF's XMP and Photoshop's resources from their tags into blocks. */
void gf_metadata_lift_blocks (GfMetadata *metadata, GfDirectory *tags);

/* For a block that begins with a TIFF header. */
GfTagSource gf_block_tag_source (const GfMetadataBlock *block);

/* Whether it has only bytes of 0 and 255. */
gboolean gf_block_is_padding (const GfMetadataBlock *block);
