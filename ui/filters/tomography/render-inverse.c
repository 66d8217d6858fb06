/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The inverse Radon transform's preview. It ends with the whole slice, exactly as OK makes it.
 * Where that takes long, a draft from a reduced sinogram comes first, and then the part in view. */

#include <math.h>

#include "engine/core/apply.h"
#include "engine/filters/tomography/radon.h"
#include "engine/filters/tomography/stretch.h"
#include "ui/filters/tomography/previewers.h"
#include "ui/preview/pixels.h"

/* The longest side and the most bins and angles of a draft. */
#define DRAFT_SIZE           384
#define ITERATIVE_DRAFT_SIZE 128

/* The most rows and columns in the picture of the sinogram. */
#define SINOGRAM_SIZE 1024

/* What a render leaves for the next. */
typedef struct
{
  GfImage *slice;
  GfRenderRequest slice_request;
  GfResults results;
  char *warning;
  const GfImage *shown_sinogram;

  /* The draft's sinogram, what it was made from, and how much smaller it is across and down. */
  GfImage *reduced;
  const GfImage *reduced_from;
  int factors[2];
} Kept;

static void
free_kept (gpointer data)
{
  Kept *kept = data;

  gf_image_free (kept->slice);
  gf_image_free (kept->reduced);
  g_free (kept->warning);
  g_free (kept);
}

static Kept *
get_kept (GfRender *render)
{
  return gf_render_get_kept (render, sizeof (Kept), free_kept);
}

static GfImage *
reconstruct (GfRender *render, const GfSettings *settings, const GfImage *sinogram,
             const GfRect *area, GError **error)
{
  const GfSource source = gf_image_source (sinogram);
  g_auto (GfStep) step = { *settings };
  g_auto (GfMemorySink) memory = { 0 };
  const GfSink sink = gf_memory_sink (&memory);

  return gf_apply_steps (&step, 1, &(GfStack){ &source, 1 },
                         area ? &(GfRegion){ *area, 0, 1 } : NULL, &sink, &render->run, error)
             ? g_ptr_array_steal_index (memory.images, 0)
             : NULL;
}

static const Babl *
slice_format (const GfRender *render)
{
  return gf_float_format (render->scene->input->format);
}

/* Raw scans and sums are rarely between black and white, so the picture is always stretched. */
static gboolean
show_sinogram (GfRender *render, const GfImage *sinogram, GError **error)
{
  if (get_kept (render)->shown_sinogram == sinogram)
    return TRUE;

  g_autoptr (GfImage) picture = gf_thumbnail (sinogram, SINOGRAM_SIZE, error);

  if (!picture)
    return FALSE;
  gf_levels_apply (picture, gf_levels_measure (picture));
  gf_render_show (render, GF_FRAME_SINOGRAM, gf_frame_new (picture, slice_format (render), 1));
  get_kept (render)->shown_sinogram = sinogram;
  return TRUE;
}

/* `slice` holds at least the pixels in view. */
static gboolean
show_slice (GfRender *render, const GfImage *slice, GError **error)
{
  const GfRect area = gf_viewport_area (&render->request.viewport);
  const int factor = gf_viewport_factor (&render->request.viewport);
  const Babl *format = slice_format (render);
  const GfImage part = gf_image_crop (slice, area);
  g_autoptr (GfImage) reduced = NULL;

  if (factor > 1 && !(reduced = gf_reduce (&part, format, factor, factor, error)))
    return FALSE;
  gf_render_show (render, GF_FRAME_PICTURE,
                  gf_frame_new (reduced ? reduced : &part, format, factor));
  return TRUE;
}

/* Averages whole blocks of bins and of angles, and changes the scan to match. */
static const GfImage *
reduce_scan (Kept *kept, const GfImage *sinogram, GfScan *scan, int bin_factor, int angle_factor,
             GError **error)
{
  const gboolean rows = scan->layout == GF_LAYOUT_ROWS;
  const int bins = rows ? sinogram->width : sinogram->height;
  const int angles = rows ? sinogram->height : sinogram->width;
  const int kept_bins = bins - bins % bin_factor, kept_angles = angles - angles % angle_factor;
  const GfRect whole_blocks = { 0, 0, rows ? kept_bins : kept_angles,
                                rows ? kept_angles : kept_bins };
  const GfImage part = gf_image_crop (sinogram, whole_blocks);
  const int factors[] = { rows ? bin_factor : angle_factor, rows ? angle_factor : bin_factor };

  scan->center_offset = (scan->center_offset + (bins - kept_bins) / 2.0) / bin_factor;
  if (angle_factor > 1)
    {
      const double step = gf_scan_angle (scan, 1, angles) - scan->start_angle;

      scan->start_angle = fmod (scan->start_angle + step * (angle_factor - 1) / 2.0, 360.0);
      scan->angle_range = CLAMP (step * kept_angles, -360.0, 360.0);
      scan->include_end = FALSE;
    }
  if (!kept->reduced || kept->reduced_from != sinogram
      || memcmp (kept->factors, factors, sizeof factors) != 0)
    {
      gf_image_free (kept->reduced);
      kept->reduced = gf_reduce (&part, NULL, factors[0], factors[1], error);
      kept->reduced_from = sinogram;
      memcpy (kept->factors, factors, sizeof factors);
    }
  return kept->reduced;
}

/* Sets `levels` to what makes an unstretched slice look like the final one. */
static gboolean
show_draft (GfRender *render, GfSettings settings, const GfImage *sinogram, int factor,
            int angle_factor, GfLevels *levels, GError **error)
{
  const GfViewport *viewport = &render->request.viewport;
  GfInverseRadonSettings *inverse = gf_inverse_radon_settings (&settings);
  const gboolean stretch = inverse->stretch;
  const GfImage *reduced =
      reduce_scan (get_kept (render), sinogram, &inverse->scan, factor, angle_factor, error);

  inverse->width = gf_divide_up (viewport->image_width, factor);
  inverse->height = gf_divide_up (viewport->image_height, factor);
  inverse->remove_rings = gf_divide_up (inverse->remove_rings, factor);
  inverse->stretch = FALSE;

  g_autoptr (GfImage) draft =
      reduced ? reconstruct (render, &settings, reduced, NULL, error) : NULL;

  if (!draft)
    return FALSE;

  /* A sum along a ray is shared among fewer pixels here. */
  if (inverse->scan.values != GF_VALUES_DISPLAY
      && inverse->solver.method != GF_METHOD_BACKPROJECTION)
    gf_levels_apply (draft, (GfLevels){ 0.0f, (float) factor });
  *levels = stretch ? gf_levels_measure (draft) : (GfLevels){ 0.0f, 1.0f };
  gf_levels_apply (draft, *levels);

  GfFrame frame = gf_frame_new (draft, slice_format (render), factor);

  frame.x = (viewport->image_width - draft->width * factor) / 2.0;
  frame.y = (viewport->image_height - draft->height * factor) / 2.0;
  gf_render_show (render, GF_FRAME_PICTURE, frame);
  return TRUE;
}

static gboolean
show_part_in_view (GfRender *render, GfSettings settings, const GfImage *sinogram, GfLevels levels,
                   GError **error)
{
  const GfViewport *viewport = &render->request.viewport;
  const GfRect area = gf_viewport_area (viewport);
  const double share =
      (double) area.width / viewport->image_width * area.height / viewport->image_height;

  /* An iterative slice costs as much in part as in whole. */
  if (share > 0.5 || gf_inverse_radon_settings (&settings)->solver.method == GF_METHOD_ITERATIVE)
    return TRUE;
  gf_inverse_radon_settings (&settings)->stretch = FALSE;

  g_autoptr (GfImage) part = reconstruct (render, &settings, sinogram, &area, error);

  if (!part)
    return FALSE;
  part->x = area.x;
  part->y = area.y;
  gf_levels_apply (part, levels);
  return show_slice (render, part, error);
}

static gboolean
show_stand_ins (GfRender *render, const GfSettings *settings, const GfImage *sinogram,
                GError **error)
{
  const GfViewport *viewport = &render->request.viewport;
  const gboolean rows = gf_inverse_radon_settings (settings)->scan.layout == GF_LAYOUT_ROWS;
  const int bins = rows ? sinogram->width : sinogram->height;
  const int angles = rows ? sinogram->height : sinogram->width;
  const int size = gf_inverse_radon_settings (settings)->solver.method == GF_METHOD_ITERATIVE
                       ? ITERATIVE_DRAFT_SIZE
                       : DRAFT_SIZE;
  const int side = MAX (viewport->image_width, viewport->image_height);
  const int factor = MIN (bins, gf_divide_up (side, size));
  const int angle_factor = gf_divide_up (angles, size);
  GfLevels levels;

  if (factor * factor * angle_factor < 4)
    return TRUE;
  return show_draft (render, *settings, sinogram, factor, angle_factor, &levels, error)
         && gf_render_continue (render, error)
         && show_part_in_view (render, *settings, sinogram, levels, error)
         && gf_render_continue (render, error);
}

static gboolean
measure_center (GfRender *render, GError **error)
{
  g_autofree GfSource *sinograms = gf_scene_sources (render->scene);
  g_auto (GfStep) step = { render->request.settings };

  gf_inverse_radon_settings (&step.settings)->find_center = TRUE;
  gf_inverse_radon_settings (&step.settings)->force = TRUE;
  gf_inverse_radon_settings (&step.settings)->stretch = FALSE;
  if (!gf_step_measure (&step, &(GfStack){ sinograms, render->scene->n_layers }, &render->run,
                        error))
    return FALSE;
  render->results = gf_step_report (&step, &render->notes);
  return TRUE;
}

static gboolean
update_slice (GfRender *render, Kept *kept, const GfImage *sinogram, GError **error)
{
  GfSettings settings = render->request.settings;

  g_clear_pointer (&kept->slice, gf_image_free);
  if (gf_inverse_radon_settings (&settings)->find_center)
    {
      /* A stack has one centre, whichever slice is shown. */
      if (!measure_center (render, error))
        return FALSE;
      gf_inverse_radon_settings (&settings)->find_center = FALSE;
      gf_inverse_radon_settings (&settings)->scan.center_offset = render->results.values[0];
    }
  if (show_stand_ins (render, &settings, sinogram, error))
    kept->slice = reconstruct (render, &settings, sinogram, NULL, error);
  kept->slice_request = render->request;
  g_free (kept->warning);
  kept->warning = gf_notes_join (&render->notes, GF_NOTE_WARNING);
  kept->results.values[0] = gf_inverse_radon_settings (&settings)->scan.center_offset;
  return kept->slice != NULL;
}

static gboolean
render_inverse_radon (GfRender *render, GError **error)
{
  const GfRenderRequest *request = &render->request;
  const GfImage *sinogram = gf_scene_layer (render->scene, request->layer);
  Kept *kept = get_kept (render);
  const gboolean known = kept->slice && kept->slice_request.layer == request->layer
                         && gf_settings_equal (&kept->slice_request.settings, &request->settings);

  if (!show_sinogram (render, sinogram, error)
      || (!known && !update_slice (render, kept, sinogram, error)))
    return FALSE;
  render->results = kept->results;
  if (kept->warning)
    gf_notes_add (&render->notes, GF_NOTE_WARNING, "%s", kept->warning);
  return show_slice (render, kept->slice, error);
}

static gboolean
plan (GfSettings *settings, const GfPreviewInput *input, int size[2], GError **error)
{
  gf_record_apply (input->comment, size[0], size[1], settings);
  return gf_inverse_radon_size (settings, size[0], size[1], &size[0], &size[1], error);
}

const GfPreviewer gf_inverse_radon_previewer = {
  .render = render_inverse_radon,
  .plan = plan,
  .measure = measure_center,
  .starts_zoomed_out = TRUE,
  .reads_stack = TRUE,
};
