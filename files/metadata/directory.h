/* SPDX-License-Identifier: GPL-3.0-or-later */

/* TIFF's directories of tags, of which Exif and a JPEG's index of pictures are made too. Values
 * stay as they are stored, so a tag need not be known to be carried. */

#pragma once

#include <glib.h>
#include <stdio.h>
#include <tiff.h>

/* Bytes of metadata for one page, with whatever follows the picture. Phones' motion photos have
 * some tens of megabytes. */
#define GF_METADATA_MAX_SIZE ((gsize) 256 << 20)

typedef struct GfDirectory GfDirectory;

typedef struct
{
  guint16 id, type;
  guint64 count;
  guint8 *value; /* followed by a zero; NULL if it cannot be read */
  gsize size;
  guint64 entry_offset, value_offset; /* where it was read */
  GfDirectory *child;                 /* that it points to */
  gboolean is_pinned;                 /* the value will lie there again, so it is not appended */
} GfTag;

struct GfDirectory
{
  GArray *tags; /* of GfTag */
  gboolean is_big_endian;
  guint64 offset, next; /* where it was read, and where the next one is */
};

/* The bytes that offsets count in: `data`, or without that `file`. */
typedef struct
{
  guint8 *data;
  FILE *file;
  guint64 size;

  gboolean is_big_endian, is_bigtiff;
  guint64 extent; /* the end of all that was read */
  gboolean is_damaged, is_too_large;
} GfTagSource;

guint64 gf_number_get (const guint8 *bytes, int size, gboolean is_big_endian);
void gf_number_put (guint8 *bytes, int size, gboolean is_big_endian, guint64 number);

gboolean gf_tag_source_read (GfTagSource *source, guint64 offset, void *bytes, gsize size);

/* With its children. At offset 0 it reads the header, and then the first directory. Returns NULL if
 * there is none. */
GfDirectory *gf_directory_read (GfTagSource *source, guint64 offset);
GfDirectory *gf_directory_new (gboolean is_big_endian);
void gf_directory_free (GfDirectory *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfDirectory, gf_directory_free)

static inline GfTag *
gf_directory_tag (const GfDirectory *directory, guint index)
{
  return &g_array_index (directory->tags, GfTag, index);
}

/* These four take NULL for an empty directory. A number that is not there reads as 0, and is not
 * added. */
GfTag *gf_directory_find (const GfDirectory *directory, guint16 id);
guint64 gf_directory_get (const GfDirectory *directory, guint16 id, guint64 index);
void gf_directory_update (GfDirectory *directory, guint16 id, guint64 number);
void gf_directory_remove (GfDirectory *directory, guint16 id);

/* Adds or replaces a tag, with a value in its byte order. `size` is in bytes. */
void gf_directory_set (GfDirectory *directory, guint16 id, TIFFDataType type, const void *value,
                       gsize size);

/* Moves over the tags that `directory` lacks. */
void gf_directory_merge (GfDirectory *directory, GfDirectory *others);

/* Writes removed tags, changed numbers and `next` back to the memory that it was read from.
 * Nothing moves, so offsets that we do not know of stay right. */
void gf_directory_patch (const GfDirectory *directory, guint8 *data);

/* Appends the directory, and then its values and children, to bytes that will lie at the even
 * offset `base`. Returns the offset of its link to the next directory, which is 0. */
guint64 gf_directory_append (GfDirectory *directory, GByteArray *bytes, guint64 base,
                             gboolean is_bigtiff);
