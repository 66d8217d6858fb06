/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rules for what stays true after some work, and the account of what was left out. */

#pragma once

#include "engine/core/filter.h"

typedef enum
{
  GF_PART_PLAIN,    /* true whatever is done, which is assumed of all that is unknown */
  GF_PART_PREVIEW,  /* shows the old pixels, and is no loss */
  GF_PART_ATTACHED, /* a gain map, depth map or video, or a pointer to one */
  GF_PART_PLACED,   /* a path, a region or a position on the Earth */
  GF_PART_IMMOVABLE /* cannot be carried, as it holds offsets or pixels of its own */
} GfPart;

/* One page's way from file to file. */
typedef struct
{
  GfChange change;
  gboolean keeps_format;
  gboolean is_stored_rotated, is_later_page;
  gboolean lacks_iptc; /* the format that GIMP will make of the result */
  GPtrArray *left_out; /* names, for the user; or NULL */

  gboolean has_aligned_parts; /* set once a part is kept that depends on the stored orientation */
} GfPassage;

/* Whether to carry such a part. Otherwise it is named as left out, unless it is a preview. Without
 * a name it goes by that of its kind. */
gboolean gf_passage_keeps (GfPassage *passage, GfPart part, const char *name);
void gf_passage_leave_out (GfPassage *passage, const char *name);

/* The length of the JPEG picture that begins at `data`, as far as it lies within `size`; or 0. */
gsize gf_embedded_jpeg_size (const guint8 *data, gsize size);

/* Overwrites each JPEG picture among the bytes with zeros, so that no offset changes. */
void gf_embedded_jpegs_blank (guint8 *data, gsize size);
