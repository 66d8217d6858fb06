/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/drawable-set.h"

#include <glib/gi18n-lib.h>

gboolean
gf_check_last_call (GError **error)
{
  const char *failure = gf_gimp_last_failure ();

  return !failure || gf_refuse (error, "%s", failure);
}

gboolean
gf_refuse_item (GError **error, const char *format, GfHandle item)
{
  g_autofree char *name = gimp_item_get_name (item);

  return gf_refuse (error, format, name);
}

/* A layer's lock covers its mask, and a group's covers its members. */
static GfHandle
find_lock (GfHandle drawable)
{
  GfHandle item = drawable;

  while (item != GF_NO_HANDLE && !gimp_item_get_lock_content (item))
    item = gimp_item_is_layer_mask (item) ? (GfHandle) gimp_layer_from_mask (item)
                                          : (GfHandle) gimp_item_get_parent (item);
  return item;
}

gboolean
gf_check_drawable (const GfFilter *filter, GfHandle image, GfHandle drawable, GError **error)
{
  /* It may have been deleted while the dialog was open. */
  if (!gimp_item_is_valid (drawable))
    return gf_refuse (error, _ ("The layer, mask or channel to filter no longer exists."));
  if (gimp_item_get_image (drawable) != image)
    return gf_refuse_item (error, _ ("\"%s\" belongs to another image."), drawable);
  if (gimp_drawable_is_indexed (drawable))
    return gf_refuse_item (
        error, _ ("\"%s\" has indexed colors. Choose RGB or Grayscale under Image > Mode first."),
        drawable);
  if (filter->flags & GF_FILTER_MAKES_IMAGE)
    return TRUE; /* it only reads */
  if (gimp_item_is_group (drawable))
    return gf_refuse_item (
        error, _ ("\"%s\" is a layer group. Choose a layer in it, or merge it first."), drawable);
  if (filter->flags & GF_FILTER_MAKES_LAYERS
      && (!gimp_item_is_layer (drawable) || gimp_layer_is_floating_sel (drawable)))
    return gf_refuse_item (error, _ ("\"%s\" is not a layer. Choose one, or make it into one."),
                           drawable);
  if (filter->flags & GF_FILTER_MAKES_LAYERS && gf_gimp_has_live_filters (drawable))
    return gf_refuse_item (
        error, _ ("\"%s\" has live filters, which its parts would lack. Merge them first."),
        drawable);

  const GfHandle locked = find_lock (drawable);

  if (locked != GF_NO_HANDLE)
    return gf_refuse_item (error, _ ("The pixels of \"%s\" are locked. Unlock them first."),
                           locked);
  return TRUE;
}

static gboolean
contains (const GArray *handles, GfHandle handle)
{
  for (guint i = 0; i < handles->len; i++)
    if (g_array_index (handles, GfHandle, i) == handle)
      return TRUE;
  return FALSE;
}

/* Lists each drawable once. */
static gboolean
collect (const GfFilter *filter, GfHandle image, const GfHandle *drawables, int n_drawables,
         GArray *found, GError **error)
{
  for (int i = 0; i < n_drawables; i++)
    {
      if (!gf_check_drawable (filter, image, drawables[i], error))
        return FALSE;
      if (filter->flags & GF_FILTER_OPENS_GROUPS && gimp_item_is_group (drawables[i]))
        {
          g_autoptr (GArray) members = gf_gimp_list_layers (image, drawables[i]);

          if (!collect (filter, image, (GfHandle *) members->data, (int) members->len, found,
                        error))
            return FALSE;
        }
      else if (!contains (found, drawables[i]))
        g_array_append_val (found, drawables[i]);
    }
  return TRUE;
}

static gboolean
open_drawable (GfDrawableSet *input, const GfFilter *filter, GfHandle handle, GError **error)
{
  g_autoptr (GeglBuffer) buffer = gimp_drawable_get_buffer (handle);
  GfDrawable *drawable = &input->drawables[input->n_drawables];
  GeglRectangle bounds = *gegl_buffer_get_extent (buffer);
  const gboolean plain_numbers =
      filter->flags & GF_FILTER_MAKES_IMAGE || !gimp_item_is_layer (handle);

  drawable->handle = handle;
  if (!gf_buffer_port_init (&drawable->pixels, buffer, &bounds, gegl_buffer_get_format (buffer),
                            plain_numbers, error))
    return FALSE;
  if (input->selection)
    {
      gimp_drawable_get_offsets (handle, &bounds.x, &bounds.y);

      /* A selection from an 8-bit XCF file has a tone curve, which GIMP undoes as it applies it. */
      if (!gf_buffer_port_init (&drawable->selection, input->selection, &bounds,
                                babl_format ("Y float"), TRUE, error))
        return FALSE;
      input->selections[input->n_drawables] = gf_buffer_port_source (&drawable->selection);
    }
  g_object_ref (buffer);
  input->sources[input->n_drawables++] = gf_buffer_port_source (&drawable->pixels);
  return TRUE;
}

/* The results become the layers of one image, with one geometry. */
static gboolean
check_stack (const GfDrawableSet *input, GError **error)
{
  const GfSource *first = &input->sources[0];

  for (int i = 1; i < input->n_drawables; i++)
    {
      const GfSource *source = &input->sources[i];

      if (source->width != first->width || source->height != first->height)
        return gf_refuse_item (
            error,
            _ ("\"%s\" differs in size from the first layer. Give all the layers one "
               "size, or transform them one at a time."),
            input->drawables[i].handle);
      if ((source->format.channels < 3) != (first->format.channels < 3))
        return gf_refuse_item (error,
                               _ ("\"%s\" cannot join a stack that would mix gray with RGB."),
                               input->drawables[i].handle);
    }
  return TRUE;
}

GfDrawableSet *
gf_drawable_set_new (const GfFilter *filter, GfHandle image, const GfHandle *drawables,
                     int n_drawables, GError **error)
{
  g_autoptr (GArray) handles = g_array_new (FALSE, FALSE, sizeof (GfHandle));

  if (!collect (filter, image, drawables, n_drawables, handles, error))
    return NULL;
  if (handles->len == 0)
    {
      gf_refuse (error, _ ("There is no drawable to filter. Choose a layer, mask or channel."));
      return NULL;
    }

  GfDrawableSet *input = g_new0 (GfDrawableSet, 1);
  GimpParasite *comment = gimp_image_get_parasite (image, "gimp-comment");
  gboolean usable = TRUE;

  input->image = image;
  input->comment = comment ? g_strndup (comment->data, comment->size) : NULL;
  g_clear_pointer (&comment, gimp_parasite_free);
  input->drawables = g_new0 (GfDrawable, handles->len);
  input->sources = g_new0 (GfSource, handles->len);
  if ((filter->flags & GF_FILTER_READS_SELECTION || gf_filter_is_in_place (filter))
      && !gimp_selection_is_empty (image))
    {
      input->selection = gimp_drawable_get_buffer ((GfHandle) gimp_image_get_selection (image));
      input->selections = g_new0 (GfSource, handles->len);
    }

  for (guint i = 0; i < handles->len && usable; i++)
    usable = open_drawable (input, filter, g_array_index (handles, GfHandle, i), error);
  if (usable && (!(filter->flags & GF_FILTER_MAKES_IMAGE) || check_stack (input, error)))
    return input;
  gf_drawable_set_free (input);
  return NULL;
}

void
gf_drawable_set_free (GfDrawableSet *input)
{
  for (int i = 0; i < input->n_drawables; i++)
    g_object_unref (input->drawables[i].pixels.buffer);
  g_clear_object (&input->selection);
  g_free (input->selections);
  g_free (input->sources);
  g_free (input->drawables);
  g_free (input->comment);
  g_free (input);
}

GfStack
gf_drawable_set_stack (const GfDrawableSet *input)
{
  return (GfStack){ input->sources, input->n_drawables, input->selections,
                    .comment = input->comment };
}

gboolean
gf_image_is_measurement (GfHandle image)
{
  GimpParasite *mark = gimp_image_get_parasite (image, "gpu-filters-measurement");
  const gboolean is_marked = mark != NULL;

  gimp_parasite_free (mark);
  return is_marked;
}
