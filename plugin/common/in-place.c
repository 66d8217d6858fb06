/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cancel kills a plug-in at any moment and rolls nothing back. So every result first goes to its
 * drawable's shadow buffer, and the image changes only when all of them are complete. */

#include "plugin/common/results.h"

#include <glib/gi18n-lib.h>

#include "engine/chain/bands.h"
#include "engine/core/apply.h"
#include "engine/core/map.h"
#include "files/samples.h"

/* A shadow buffer that is ready. */
typedef struct
{
  GfHandle drawable;
  GfRect area; /* that is filled */
  GfRect whole;
  gboolean crops;
} Change;

typedef struct
{
  const GfDrawableSet *input;
  GArray *changes;
  gboolean moves_pixels; /* so a layer's alpha and mask go along */
  gboolean ignores_selection;
  GfProgress progress;
} Replacement;

/* The sink for one drawable. */
typedef struct
{
  GfBufferPort port; /* first, since that is what the sink's `write` takes this for */
  const GArray *steps;
  Change change;
} Shadow;

static gboolean
is_moving (const GfSettings *settings)
{
  return (settings->filter->flags & GF_FILTER_MOVES_PIXELS) != 0;
}

static gboolean
check_size_may_change (GfHandle drawable, GError **error)
{
  if (!gimp_item_is_layer (drawable))
    return gf_refuse_item (error, _ ("\"%s\" is a mask or channel, which cannot be cropped."),
                           drawable);
  if (gimp_item_get_lock_position (drawable))
    return gf_refuse_item (
        error, _ ("The position and size of \"%s\" are locked. Unlock them first."), drawable);
  return TRUE;
}

/* Follows the steps' crops, which are known once all have measured. A step after a crop counts from
 * the crop's corner, and the shadow from the drawable's. */
static gboolean
place_result (gpointer data, const GfShape *last, GError **error)
{
  Shadow *shadow = data;
  GfRect *kept = &shadow->change.area;

  for (guint i = 0; i < shadow->steps->len; i++)
    {
      const GfSource page = { shadow->port.format, kept->width, kept->height };
      const GfRect *area;
      GfShape shape;

      if (!gf_step_shape (&g_array_index (shadow->steps, GfStep, i), &(GfStack){ &page, 1 }, &shape,
                          error))
        return FALSE;
      area = &shape.region.area;
      *kept = (GfRect){ kept->x + area->x, kept->y + area->y, area->width, area->height };
    }
  shadow->port.bounds.x += kept->x - last->region.area.x;
  shadow->port.bounds.y += kept->y - last->region.area.y;
  return TRUE;
}

/* A batch has no selection, so the whole layer is written. */
static gboolean
apply_to_measurement (GArray *steps, const GfSource *source, const GfSink *sink, GfRun *run,
                      GError **error)
{
  g_autoptr (GfImage) page = gf_image_new_from_source (source, NULL, error);
  g_autoptr (GPtrArray) samples = gf_range_samples_new ();
  GfShape shape = gf_stack_shape (&(GfStack){ source, 1 });

  if (!page)
    return FALSE;
  page->format.is_measurement = TRUE;
  gf_range_samples_add (samples, page, 1);

  g_autofree GfRange *ranges = gf_ranges_new (samples);
  g_autoptr (GfImage) result = gf_apply_to_page ((GfStep *) steps->data, (int) steps->len, &page,
                                                 &shape, ranges, FALSE, run, error)
                                   ? gf_image_convert (page, source->format.sample, error)
                                   : NULL;

  shape.region.area.x = shape.region.area.y = 0;
  return result && (!sink->open || sink->open (sink->data, &shape, error))
         && sink->write (sink->data, 0, result, error);
}

/* `area` is NULL for all that remains of the drawable. */
static gboolean
fill_shadow (Replacement *self, const GfDrawableSet *input, int index, GArray *steps,
             const GfRect *area, GError **error)
{
  const GfDrawable *drawable = &input->drawables[index];
  const GfSource *source = &input->sources[index];
  const GfRect whole = { 0, 0, source->width, source->height };
  g_autoptr (GeglBuffer) buffer = gimp_drawable_get_shadow_buffer (drawable->handle);
  Shadow shadow = { drawable->pixels, steps, { drawable->handle, area ? *area : whole, whole } };
  GfSink sink = gf_buffer_port_sink (&shadow.port);

  shadow.port.buffer = buffer;
  sink.open = area ? NULL : place_result;
  if (!(gf_image_is_measurement (input->image)
            ? apply_to_measurement (steps, source, &sink, &self->progress.run, error)
            : gf_apply_steps ((GfStep *) steps->data, (int) steps->len, &(GfStack){ source, 1 },
                              area ? &(GfRegion){ *area, 0, 1 } : NULL, &sink, &self->progress.run,
                              error)))
    return FALSE;
  gegl_buffer_flush (buffer);
  g_array_append_val (self->changes, shadow.change);
  return TRUE;
}

static gboolean
goes_with_its_layer (const GfDrawableSet *input, GfHandle drawable)
{
  for (int i = 0; gimp_item_is_layer_mask (drawable) && i < input->n_drawables; i++)
    if (input->drawables[i].handle == (GfHandle) gimp_layer_from_mask (drawable))
      return TRUE;
  return FALSE;
}

/* A mask is moved as its layer was, and not filtered. */
static gboolean
move_mask (Replacement *self, GfHandle mask, const GArray *steps, GError **error)
{
  g_autoptr (GArray) moves = g_array_new (FALSE, FALSE, sizeof (GfStep));

  for (guint i = 0; i < steps->len; i++)
    if (is_moving (&g_array_index (steps, GfStep, i).settings))
      g_array_append_val (moves, g_array_index (steps, GfStep, i));

  g_autoptr (GfDrawableSet) opened = gf_drawable_set_new (
      g_array_index (moves, GfStep, 0).settings.filter, self->input->image, &mask, 1, error);

  return opened && fill_shadow (self, opened, 0, moves, NULL, error);
}

/* Fills the shadows of a drawable and its mask. */
static gboolean
move_pixels (Replacement *self, int index, GArray *steps, GError **error)
{
  const GfDrawableSet *input = self->input;
  const GfStack stack = { &input->sources[index], 1 };
  const GfHandle drawable = input->drawables[index].handle;
  GfStep *first = (GfStep *) steps->data;
  GfShape shape;

  if (!gf_step_measure (first, &stack, &self->progress.run, error)
      || !gf_step_shape (first, &stack, &shape, error))
    return FALSE;
  gf_progress_advance (&self->progress);
  if ((steps->len == 1 && shape.changes_nothing) || goes_with_its_layer (input, drawable))
    return TRUE;
  if (!fill_shadow (self, input, index, steps, NULL, error))
    return FALSE;

  Change *change = &g_array_index (self->changes, Change, self->changes->len - 1);
  const GfHandle mask =
      gimp_item_is_layer (drawable) ? (GfHandle) gimp_layer_get_mask (drawable) : GF_NO_HANDLE;

  change->crops =
      change->area.width < change->whole.width || change->area.height < change->whole.height;
  return (!change->crops || check_size_may_change (drawable, error))
         && (mask == GF_NO_HANDLE || move_mask (self, mask, steps, error));
}

/* Leaves out a drawable that the selection misses. */
static gboolean
filter_selected (Replacement *self, int index, GArray *steps, GError **error)
{
  const GfHandle drawable = self->input->drawables[index].handle;
  GfRect area;

  if (self->ignores_selection)
    return fill_shadow (self, self->input, index, steps, NULL, error);
  if (!gimp_drawable_mask_intersect (drawable, &area.x, &area.y, &area.width, &area.height))
    return gf_check_last_call (error);
  return fill_shadow (self, self->input, index, steps, &area, error);
}

static gboolean
fill_shadows (Replacement *self, GfSettings *settings, int n_steps, GfReply *reply, GError **error)
{
  const GfDrawableSet *input = self->input;
  gboolean has_results = FALSE;

  gf_progress_start (&self->progress,
                     n_steps == 1 ? _ (settings->filter->title) : _ ("GPU Filters"),
                     (1 + self->moves_pixels) * input->n_drawables, &reply->notes);
  for (int i = 0; i < input->n_drawables; i++)
    {
      const guint n_before = self->changes->len;

      for (int s = 0; s < n_steps; s++)
        if (gf_settings_use_selection_as_map (&settings[s]))
          gf_settings_find_map (&settings[s])->source =
              input->selections ? &input->selections[i] : NULL;

      g_autoptr (GArray) steps = gf_steps_new (settings, n_steps);

      if (!(self->moves_pixels ? move_pixels : filter_selected) (self, i, steps, error))
        return FALSE;
      for (int s = 0;
           s < n_steps && (self->changes->len > n_before || (self->moves_pixels && n_steps == 1));
           s++)
        {
          const GfResults results =
              gf_step_report (&g_array_index (steps, GfStep, s), &reply->notes);

          reply->results = has_results ? reply->results : results;
          has_results = TRUE;
        }
      gf_progress_advance (&self->progress);
    }
  return TRUE;
}

static gboolean
merge_shadow (const Replacement *self, const Change *change, GfNotes *notes, GError **error)
{
  const GfHandle drawable = change->drawable;
  const gboolean rasterizes = gf_gimp_is_drawn_from_source (drawable);
  const gboolean unlocks_alpha =
      self->moves_pixels && gimp_item_is_layer (drawable) && gimp_layer_get_lock_alpha (drawable);
  /* GIMP redraws no more than this, though a live filter spreads a change further. */
  const GfRect redrawn = gf_gimp_has_live_filters (drawable) ? change->whole : change->area;

  if (rasterizes)
    gf_gimp_rasterize (drawable);
  if (unlocks_alpha)
    gimp_layer_set_lock_alpha (drawable, FALSE);
  gimp_drawable_merge_shadow (drawable, TRUE);

  const gboolean merged = gf_check_last_call (error);

  if (unlocks_alpha)
    gimp_layer_set_lock_alpha (drawable, TRUE);
  gimp_drawable_update (drawable, redrawn.x, redrawn.y, redrawn.width, redrawn.height);
  if (merged && rasterizes)
    {
      g_autofree char *name = gimp_item_get_name (drawable);

      gf_notes_add (
          notes, GF_NOTE_WARNING,
          _ ("The layer “%s” was rasterized: it no longer follows its text, path or linked file"),
          name);
    }
  return merged;
}

/* A layer that is the whole image takes the canvas with it. */
static gboolean
crop (GfHandle image, const Change *change, GError **error)
{
  g_autoptr (GArray) layers = gf_gimp_list_layers (image, GF_NO_HANDLE);
  const GfRect *kept = &change->area;
  int x, y;

  gimp_drawable_get_offsets (change->drawable, &x, &y);
  if (layers->len == 1 && g_array_index (layers, GfHandle, 0) == change->drawable && x == 0
      && y == 0 && change->whole.width == gimp_image_get_width (image)
      && change->whole.height == gimp_image_get_height (image))
    gimp_image_crop (image, kept->width, kept->height, kept->x, kept->y);
  else
    gimp_layer_resize (change->drawable, kept->width, kept->height, -kept->x, -kept->y);
  return gf_check_last_call (error);
}

static gboolean
commit (const Replacement *self, GfNotes *notes, GError **error)
{
  const GfHandle image = self->input->image;
  const Change *changes = (const Change *) self->changes->data;
  /* GIMP merges a shadow only where something is selected. */
  const gboolean lifts_selection = self->ignores_selection && !gimp_selection_is_empty (image);
  gboolean done = TRUE;

  if (lifts_selection)
    gf_selection_keep (image);
  gimp_image_undo_group_start (image);
  if (lifts_selection)
    gimp_selection_none (image);
  for (guint i = 0; i < self->changes->len && done; i++)
    done = merge_shadow (self, &changes[i], notes, error);
  if (lifts_selection)
    gf_selection_put_back (image);
  for (guint i = 0; i < self->changes->len && done; i++)
    done = !changes[i].crops || crop (image, &changes[i], error);
  gimp_image_undo_group_end (image);
  return done;
}

/* All steps are merged at once, so they must agree on what the selection and an alpha lock mean. */
static gboolean
plan_steps (Replacement *self, const GfSettings *settings, int n_steps, GError **error)
{
  const GfDrawableSet *input = self->input;
  const char *confined = NULL, *whole = NULL;
  gboolean filters_alpha = FALSE;

  for (const GfSettings *step = settings; step < settings + n_steps; step++)
    {
      const gboolean takes_selection = gf_settings_use_selection_as_map (step);

      if (takes_selection && self->moves_pixels)
        return gf_refuse (error,
                          _ ("The selection is the map of “%s”, and no longer fits once the pixels "
                             "have moved. Put that step first"),
                          step->filter->name);
      *(takes_selection || is_moving (step) ? &whole : &confined) = step->filter->name;
      self->moves_pixels |= is_moving (step);
      filters_alpha |= !is_moving (step);
    }
  self->ignores_selection = whole != NULL;
  if (whole && confined && !gimp_selection_is_empty (input->image))
    return gf_refuse (error,
                      _ ("“%s” works only within the selection, and “%s” on the whole layer. Call "
                         "them one after the other"),
                      confined, whole);
  for (int i = 0; i < input->n_drawables && self->moves_pixels && filters_alpha; i++)
    {
      const GfHandle drawable = input->drawables[i].handle;

      if (gimp_item_is_layer (drawable) && gimp_drawable_has_alpha (drawable)
          && gimp_layer_get_lock_alpha (drawable))
        return gf_refuse_item (error,
                               _ ("The alpha of \"%s\" is locked, and some of the steps move it. "
                                  "Call them one after the other."),
                               drawable);
    }
  return TRUE;
}

gboolean
gf_replace_pixels (const GfDrawableSet *input, const GfSettings *settings, int n_steps,
                   GfReply *reply, GError **error)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));
  g_autoptr (GPtrArray) maps = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_map_source_free);
  g_autofree GfSettings *with_maps = g_memdup2 (settings, n_steps * sizeof *settings);
  Replacement self = { input, changes };

  for (int i = 0; i < n_steps; i++)
    {
      GfMapArgument *map = gf_settings_find_map (&with_maps[i]);

      if (!map || map->drawable == GF_MAP_SELECTION)
        continue;
      if (!(map->source = gf_map_source_new (map->drawable, error)))
        return FALSE;
      g_ptr_array_add (maps, (gpointer) map->source);
    }

  /* Even an empty undo group would mark the image as changed. */
  return plan_steps (&self, settings, n_steps, error)
         && fill_shadows (&self, with_maps, n_steps, reply, error)
         && (changes->len == 0 || gf_settings_is_dry_run (&settings[n_steps - 1])
             || commit (&self, &reply->notes, error));
}
