/* SPDX-License-Identifier: GPL-3.0-or-later */

/* New layers are filled before they join the image, so a failed or cancelled run changes nothing.
 */

#include "plugin/common/results.h"

#include <glib/gi18n-lib.h>

#include "engine/core/apply.h"

/* A band must be added to the very numbers that it was subtracted from. */
static void
make_additive (GfHandle layer, GimpLayerColorSpace stored_space)
{
  gimp_layer_set_mode (layer, GIMP_LAYER_MODE_LINEAR_LIGHT);
  gimp_layer_set_blend_space (layer, stored_space);
  gimp_layer_set_composite_space (layer, stored_space);
  gimp_layer_set_composite_mode (layer, GIMP_LAYER_COMPOSITE_CLIP_TO_BACKDROP);
}

static gboolean
make_layers (const GfDrawableSet *input, int index, GfStep *step, const GfShape *shape,
             GfHandle *layers, GfRun *run, GError **error)
{
  const GfDrawable *drawable = &input->drawables[index];
  const GfSource *source = &input->sources[index];
  g_autofree GfBufferPort *ports = g_new (GfBufferPort, shape->region.n_pages);
  const GfSink sink = gf_buffer_port_sink (ports);
  int x, y;

  gimp_drawable_get_offsets (drawable->handle, &x, &y);
  for (int i = 0; i < shape->region.n_pages; i++)
    {
      layers[i] =
          gimp_layer_new (input->image, _ (shape->layers[i].name), source->width, source->height,
                          gimp_drawable_type (drawable->handle), 100, GIMP_LAYER_MODE_NORMAL);
      gimp_layer_set_offsets (layers[i], x, y);
      if (i > 0)
        make_additive (layers[i], gf_gimp_get_stored_space (input->image));
      ports[i] = drawable->pixels;
      ports[i].buffer = gimp_drawable_get_buffer (layers[i]);
    }

  const gboolean made = gf_apply_steps (step, 1, &(GfStack){ source, 1 }, NULL, &sink, run, error);

  for (int i = 0; i < shape->region.n_pages; i++)
    g_object_unref (ports[i].buffer);
  return made;
}

/* White, unless another is copied. */
static void
add_mask (GfHandle layer, GfHandle copied)
{
  const GfHandle mask = gimp_layer_create_mask (layer, GIMP_ADD_MASK_WHITE);

  if (copied != GF_NO_HANDLE)
    {
      g_autoptr (GeglBuffer) from = gimp_drawable_get_buffer (copied);
      g_autoptr (GeglBuffer) to = gimp_drawable_get_buffer (mask);

      gegl_buffer_copy (from, NULL, GEGL_ABYSS_NONE, to, NULL);
    }
  gimp_layer_add_mask (layer, mask);
}

/* The group takes the source's mode, opacity, mask and visibility. */
static void
take_over (GfHandle group, GfHandle source)
{
  const GfHandle mask = gimp_layer_get_mask (source);

  gimp_layer_set_mode (group, gimp_layer_get_mode (source));
  gimp_layer_set_blend_space (group, gimp_layer_get_blend_space (source));
  gimp_layer_set_composite_space (group, gimp_layer_get_composite_space (source));
  gimp_layer_set_composite_mode (group, gimp_layer_get_composite_mode (source));
  gimp_layer_set_opacity (group, gimp_layer_get_opacity (source));
  if (mask != GF_NO_HANDLE)
    {
      add_mask (group, mask);
      gimp_layer_set_apply_mask (group, gimp_layer_get_apply_mask (source));
    }
  gimp_item_set_visible (group, gimp_item_get_visible (source));
  gimp_item_set_visible (source, FALSE);
}

static gboolean
insert_group (GfHandle image, GfHandle source, const char *name, const GfShape *shape,
              const GfHandle *layers, GError **error)
{
  const GfHandle group = gf_gimp_new_group (image, name);

  gimp_image_insert_layer (image, group, (GfHandle) gimp_item_get_parent (source),
                           gimp_image_get_item_position (image, source));
  if (!gf_check_last_call (error))
    return FALSE;
  for (int i = 0; i < shape->region.n_pages; i++)
    {
      gimp_image_insert_layer (image, layers[i], group, 0);
      if (shape->layers[i].has_mask)
        add_mask (layers[i], GF_NO_HANDLE);
    }
  take_over (group, source);
  return TRUE;
}

gboolean
gf_add_layer_groups (const GfDrawableSet *input, const GfSettings *settings, GfReply *reply,
                     GError **error)
{
  const char *title = _ (settings->filter->title);
  g_auto (GfStep) step = { *settings };
  GfShape shape;

  if (!gf_step_shape (&step, &(GfStack){ input->sources, 1 }, &shape, error))
    return FALSE;

  const gsize n_layers = shape.region.n_pages;
  g_autofree GfHandle *layers = g_new0 (GfHandle, n_layers * input->n_drawables);
  gboolean done = TRUE;
  GfProgress progress;
  int n_made = 0;

  gf_progress_start (&progress, title, input->n_drawables, &reply->notes);
  for (; n_made < input->n_drawables && done; n_made++)
    {
      done = make_layers (input, n_made, &step, &shape, layers + n_made * n_layers, &progress.run,
                          error);
      if (done)
        gf_progress_advance (&progress);
    }
  if (!done)
    {
      for (gsize i = 0; i < n_made * n_layers; i++)
        gimp_item_delete (layers[i]);
      return FALSE;
    }
  gimp_image_undo_group_start (input->image);
  for (int i = 0; i < input->n_drawables && done; i++)
    done = insert_group (input->image, input->drawables[i].handle, title, &shape,
                         layers + i * n_layers, error);
  gimp_image_undo_group_end (input->image);
  return done;
}
