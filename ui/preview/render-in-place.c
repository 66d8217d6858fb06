/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The preview of a filter that changes pixels in place. The pixels in view are always filtered at
 * full size; zoomed out, they are then reduced, and a draft from the reduced layer stands in until
 * they are ready. If the last render's first picture was slow, a sketch at half the screen's
 * resolution is shown before either.
 */

#include <string.h>

#include "engine/core/apply.h"
#include "engine/core/map.h"
#include "ui/preview/pixels.h"
#include "ui/preview/render.h"

/* Bounds the memory for the full-size result behind a zoomed-out view. */
#define BAND_PIXELS (32 << 20)

#define SLOW_PICTURE (75 * G_TIME_SPAN_MILLISECOND)

/* What a render leaves for the next. The steps keep their measurements while a slider moves. */
typedef struct
{
  GfStep step, draft, sketch;
  GfReduced halved;
  gboolean was_slow;
} Kept;

/* What `area` of the layer holds after OK. */
static GfImage *
filter_area (GfRender *render, GfStep *step, const GfReduced *from, const GfRect *area,
             GError **error)
{
  const GfImage *layer = from->layer, *selection = from->selection;
  const GfPreviewInput *input = render->scene->input;
  g_autoptr (GfImage) result = gf_image_new (&layer->format, area->width, area->height, error);

  if (!result)
    return NULL;
  result->x = area->x;
  result->y = area->y;

  const GfSource source = gf_image_source (layer);
  const GfSink sink = gf_image_sink (result);
  const GfStack stack =
      step->settings.slices_per_pixel > 0 ? input->slices : (GfStack){ &source, 1 };
  GfShape shape;

  if (!gf_step_measure (step, &stack, &render->run, error)
      || !gf_step_shape (step, &stack, &shape, error)
      || !gf_apply_steps (
          step, 1, &stack,
          &(GfRegion){
              *area, stack.n_pages / 2 + MIN (render->request.layer, shape.region.n_pages - 1), 1 },
          &sink, &render->run, error))
    return NULL;
  gf_notes_clear (&render->notes);
  render->results = gf_step_report (step, &render->notes);
  if (gf_filter_is_in_place (step->settings.filter))
    gf_merge (result, layer, gf_settings_use_selection_as_map (&step->settings) ? NULL : selection,
              input->alpha_locked, input->format);
  return g_steal_pointer (&result);
}

static gboolean
show_filtered (GfRender *render, GfStep *step, const GfReduced *from, GError **error)
{
  const GfRect blocks = gf_viewport_blocks (&render->request.viewport, from->factor);
  g_autoptr (GfImage) result = filter_area (render, step, from, &blocks, error);

  if (result)
    gf_render_show (render, GF_FRAME_PICTURE,
                    gf_frame_new (result, render->scene->input->format, from->factor));
  return result != NULL;
}

static void
show_original (GfRender *render, const GfReduced *from)
{
  const GfImage original =
      gf_image_crop (from->layer, gf_viewport_blocks (&render->request.viewport, from->factor));

  gf_render_show (render, GF_FRAME_ORIGINAL,
                  gf_frame_new (&original, render->scene->input->format, from->factor));
}

static void
free_kept (gpointer data)
{
  Kept *kept = data;

  gf_step_clear (&kept->step);
  gf_step_clear (&kept->draft);
  gf_step_clear (&kept->sketch);
  gf_reduced_clear (&kept->halved);
  g_free (kept);
}

static Kept *
get_kept (GfRender *render)
{
  return gf_render_get_kept (render, sizeof (Kept), free_kept);
}

static GfStep *
get_step (GfRender *render)
{
  GfStep *step = &get_kept (render)->step;

  gf_step_set_settings (step, &render->request.settings);
  step->settings.slices_per_pixel = render->scene->input->slices_per_pixel;
  return step;
}

/* Brings the step that filters a reduced layer to this factor and the request. */
static GfStep *
reduce_step (GfRender *render, GfStep *step, const GfReduced *last, int factor)
{
  const GfSettings settings = gf_settings_reduce (&render->request.settings, factor);

  if (last->factor != factor)
    gf_step_clear (step);
  gf_step_set_settings (step, &settings);
  return step;
}

/* Errors are ignored: the sketch is optional, and the next picture notices a cancellation. */
static void
show_sketch (GfRender *render, int factor)
{
  Kept *kept = get_kept (render);
  GfStep *step = reduce_step (render, &kept->sketch, &kept->halved, factor);

  if (gf_reduced_get (&render->whole, factor, render->scene->input->format, &kept->halved, NULL))
    show_filtered (render, step, &kept->halved, NULL);
}

static gboolean
show_reduced_result (GfRender *render, GfStep *step, int factor, GError **error)
{
  const GfRect area = gf_viewport_area (&render->request.viewport);
  const GfRect blocks = gf_viewport_blocks (&render->request.viewport, factor);
  const GfScene *scene = render->scene;
  const int band_blocks = MAX (1, BAND_PIXELS / area.width / factor);
  g_autoptr (GfImage) picture =
      gf_image_new (&render->whole.layer->format, blocks.width, blocks.height, error);

  if (!picture)
    return FALSE;
  picture->x = blocks.x;
  picture->y = blocks.y;
  for (int row = 0; row < blocks.height; row += band_blocks)
    {
      const GfRect band = { area.x, area.y + row * factor, area.width,
                            MIN (band_blocks * factor, area.height - row * factor) };
      g_autoptr (GfImage) result = filter_area (render, step, &render->whole, &band, error);
      g_autoptr (GfImage) reduced =
          result ? gf_reduce (result, scene->input->format, factor, factor, error) : NULL;

      if (!reduced)
        return FALSE;
      memcpy (gf_image_row (picture, row), reduced->pixels, reduced->stride * reduced->height);
    }
  gf_render_show (render, GF_FRAME_PICTURE, gf_frame_new (picture, scene->input->format, factor));
  return TRUE;
}

/* Shows any sketch, and then a picture at the screen's resolution: the result at 100% zoom, else
 * the draft. */
static gboolean
show_first_pictures (GfRender *render, GfStep *step, const GfReduced *reduced, GError **error)
{
  Kept *kept = get_kept (render);

  show_original (render, reduced);
  if (kept->was_slow)
    show_sketch (render, 2 * reduced->factor);

  const GBytes *measurement = step->measurement;
  const gint64 start = g_get_monotonic_time ();
  const gboolean shown = show_filtered (render, step, reduced, error);

  /* A render that had to measure is no guide to the time that the next takes. */
  if (step->measurement == measurement)
    kept->was_slow = g_get_monotonic_time () - start > SLOW_PICTURE || (!shown && kept->was_slow);
  return shown;
}

static gboolean
render_in_place (GfRender *render, GError **error)
{
  const int factor = gf_viewport_factor (&render->request.viewport);
  GfStep *step = get_step (render);
  GfStep *first = factor == 1 ? step
                              : reduce_step (render, &get_kept (render)->draft,
                                             &render->cache->reduced, factor);
  const GfReduced *reduced = gf_render_get_layer (render, error);

  return reduced && show_first_pictures (render, first, reduced, error)
         && (factor == 1
             || (gf_render_continue (render, error)
                 && show_reduced_result (render, step, factor, error)));
}

static gboolean
render_moved (GfRender *render, GError **error)
{
  const GfSource source = gf_image_source (render->whole.layer);
  const GfReduced *reduced = gf_render_get_layer (render, error);
  GfStep *step = get_step (render);

  if (!reduced || !gf_step_measure (step, &(GfStack){ &source, 1 }, &render->run, error))
    return FALSE;
  show_original (render, reduced);
  return show_filtered (render, step, reduced, error);
}

const GfPreviewer gf_moving_previewer = { .render = render_moved, .starts_zoomed_out = TRUE };
const GfPreviewer gf_in_place_previewer = { .render = render_in_place };
const GfPreviewer gf_zoomed_out_previewer = { .render = render_in_place,
                                              .starts_zoomed_out = TRUE };
