/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The drawables that a procedure was given, checked and opened for reading. */

#pragma once

#include "engine/core/step.h"
#include "plugin/common/buffer.h"
#include "plugin/common/version.h"

typedef struct
{
  GfHandle handle;
  GfBufferPort pixels;
  GfBufferPort selection; /* the part of it that lies on this drawable */
} GfDrawable;

typedef struct
{
  GfHandle image;
  char *comment;
  GeglBuffer *selection; /* NULL if everything counts */
  int n_drawables;
  GfDrawable *drawables;
  GfSource *sources;    /* one for each drawable */
  GfSource *selections; /* likewise, or NULL */
} GfDrawableSet;

/* A procedure returns its new image, if it makes one, and then its filter's results. */
typedef struct
{
  GfHandle image;
  GfResults results;
  GfNotes notes;
} GfReply;

/* Fails, saying what to do, if the filter cannot take these drawables. No pixel is read yet.
 * A set keeps the sizes and tiles that it has seen, so after a dialog, during which the user may
 * have edited the image, open a new one. */
GfDrawableSet *gf_drawable_set_new (const GfFilter *filter, GfHandle image,
                                    const GfHandle *drawables, int n_drawables, GError **error);
void gf_drawable_set_free (GfDrawableSet *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfDrawableSet, gf_drawable_set_free)

/* Those of gf_drawable_set_new's checks that concern one drawable. They do not need GEGL. */
gboolean gf_check_drawable (const GfFilter *filter, GfHandle image, GfHandle drawable,
                            GError **error);

/* Whether a batch has marked the image so (batch/gimp/convert.scm). A file's rules then hold. */
gboolean gf_image_is_measurement (GfHandle image);

/* Borrows from the set. */
GfStack gf_drawable_set_stack (const GfDrawableSet *input);

/* FALSE, with GIMP's reason, if the last call to GIMP failed. */
gboolean gf_check_last_call (GError **error);

/* Fails with a message that has one %s, for the item's name. */
gboolean gf_refuse_item (GError **error, const char *format, GfHandle item);

/* map.c */

/* Any layer, mask or channel of any image, by its ID, as its stored numbers: a filter's map. */
GfSource *gf_map_source_new (int drawable, GError **error);
void gf_map_source_free (GfSource *source);

/* GIMP masks a merged result with the selection, which is wrong if that was the filter's map. So it
 * is copied beforehand, and then cleared and put back within the merge's undo group. */
void gf_selection_keep (GfHandle image);
void gf_selection_put_back (GfHandle image);
