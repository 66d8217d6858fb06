/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A blur whose size follows a map, from a few Gaussians.
 *
 * Level 0 has the full size, and each further one half the variance, down to a pixel. A level cuts
 * out the pixels that are to be about as blurred as it is, or more, and blurs them as a layer with
 * alpha, so the sharper pixels count for nothing. From the sharpest on, each is then faded in over
 * the last, in the shares that give every pixel the variance that its map asks for. */

#include "engine/filters/background-blur/background-blur.h"

#include "engine/filters/background-blur/stretches.h"
#include "engine/filters/background-blur/survey.h"
#include "engine/filters/gaussian/gaussian.h"

#define CORE_SECONDS_PER_SAMPLE 8e-9

/* A layer, its blur, the levels so far and the map, for a pixel of three colours. */
#define SCRATCH_FLOATS 4

/* Beyond this, wide margins are read again rather than held. */
#define MOST_BYTES ((gsize) 416 << 20)

/* A pixel counts fully in a level from this share of the level's variance on, and not at all below
 * a half. Closer to 1, the blur would lean to one side wherever the map slopes. */
#define FULL_WEIGHT_VARIANCE 0.7f

/* Making a large Gaussian's matrices costs several times as much as its launches. */
#define MATRIX_OVERHEAD 4

/* With no more pixels than this in its window, an area is left to one thread. */
#define SMALL_AREA_PIXELS 160000

/* One strip's work, which goes a stretch at a time. */
typedef struct
{
  GfDevice *device;
  const GfBackgroundBlurSettings *settings;
  const GfStrip *whole;
  GfMap reader;
  GfMapSurvey survey;
  int n_levels;

  /* Of the whole window's size. */
  GfPlane map, layer, weights;

  /* Of the whole output's size, and taken when first needed. */
  GfPlane blurred, blurred_weights, canvas;

  GfStrip strip;  /* the present stretch */
  GfPlane so_far; /* its output: the picture, or the canvas once a level is on that */
  GArray *small_areas;
} Work;

/* The pixels that a box must save to be worth starting. */
static double
box_overhead (const GfDevice *device)
{
  return device->is_divisible ? 1 << 9 : 1 << 19;
}

static int
count_levels (double sigma)
{
  return sigma > 1 ? 1 + (int) ceil (2 * log2 (sigma)) : 1;
}

/* The square of the map's value at which a level shows alone. Past the last, the picture does. */
static float
level_variance (const Work *work, int level)
{
  return level < work->n_levels ? ldexpf (1, -level) : 0;
}

static GfSettings
level_settings (double sigma, int level)
{
  GfSettings settings = gf_settings_default (&gf_gaussian_filter);
  GfGaussianSettings *gaussian = gf_gaussian_settings (&settings);

  gaussian->sigma_x = gaussian->sigma_y = sigma * exp2 (-0.5 * level);
  gaussian->long_tails = level == 0;
  return settings;
}

static int
level_margin (const Work *work, int level)
{
  const GfSettings gaussian = level_settings (work->settings->sigma, level);

  return gf_settings_needs (&gaussian).margins[0];
}

static GfNeeds
needs (const GfSettings *all)
{
  const GfBackgroundBlurSettings *settings = gf_background_blur_settings (all);
  const GfSettings widest = level_settings (settings->sigma, 0);
  GfNeeds result = gf_settings_needs (&widest);

  result.dithers = settings->dither;
  result.scratch_floats += SCRATCH_FLOATS;
  result.most_bytes = MOST_BYTES;
  result.core_seconds = CORE_SECONDS_PER_SAMPLE;
  return result;
}

static void
read_map (gpointer data, const GfRect *area, guint8 *pixels, gsize stride)
{
  Work *work = data;

  gf_map_read (&work->reader, area, pixels, stride);
  gf_map_survey_add (&work->survey, area, pixels, stride, work->reader.n_threads);
}

static GfRect
window_of (const GfStrip *strip)
{
  const GfSpan *x = &strip->spans[0], *y = &strip->spans[1];

  return (GfRect){ x->window_start, y->window_start, x->window_length, y->window_length };
}

static GfRect
output_of (const GfStrip *strip)
{
  const GfSpan *x = &strip->spans[0], *y = &strip->spans[1];

  return (GfRect){ x->start, y->start, x->length, y->length };
}

/* `part` of a plane that lies at `place`, both in the image. */
static GfPlane
crop (const GfPlane *plane, GfRect place, GfRect part)
{
  return gf_plane_crop (plane,
                        &(GfRect){ part.x - place.x, part.y - place.y, part.width, part.height });
}

/* Blurs `plane`, which holds the window of `part`. `spare` is for a result that needs room. */
static GfPlane
blur (const Work *work, GfStep *gaussian, GfStrip part, GfPlane plane, GfPlane *spare)
{
  const GfRect area = gf_strip_output_area (&part);

  part.input = plane;
  if (gf_gaussian_works_in_place (&gaussian->settings, &part))
    part.target = gf_plane_crop (&plane, &area);
  else
    {
      if (!spare->pixels)
        *spare = gf_plane_new (work->device, GF_SAMPLE_FLOAT, plane.channels, work->layer.width,
                               work->layer.height);
      part.target = gf_plane_reshape (spare, area.width, area.height);
    }
  gf_step_run (work->device, gaussian, &part);
  return part.target;
}

/* Fades a level in within `box`. `blend` gives the planes that it goes over and into. */
static void
add_level (Work *work, int level, GfStep *gaussian, GfRect box, GfBlendLayerOp blend)
{
  const GfStrip *strip = &work->strip;
  const int margin = level_margin (work, level);
  const double progress = (strip->progress_end - strip->progress_start) / work->n_levels;
  const GfStrip part = {
    .spans = { gf_span_new (strip->spans[0].image_size, box.x, box.width, margin, GF_EDGE_CLAMP),
               gf_span_new (strip->spans[1].image_size, box.y, box.height, margin, GF_EDGE_CLAMP) },
    .progress_start = strip->progress_end - (level + 1) * progress,
    .progress_end = strip->progress_end - level * progress
  };
  const GfRect window = window_of (&part);
  const float low = level_variance (work, level + 1), high = level_variance (work, level);
  const GfCutLayerOp cut = {
    .input = crop (&strip->input, window_of (strip), window),
    .map = crop (&work->map, window_of (work->whole), window),
    .ramp = { low, FULL_WEIGHT_VARIANCE * high },
    .layer = gf_plane_reshape (&work->layer, window.width, window.height),
    .weights = gf_plane_reshape (&work->weights, window.width, window.height),
  };

  if (!gf_device_stage (work->device, part.progress_start, part.progress_start))
    return;
  work->device->backend->cut_layer (work->device, &cut);
  blend.layer = blur (work, gaussian, part, cut.layer, &work->blurred);
  if (cut.weights.pixels)
    blend.weights = blur (work, gaussian, part, cut.weights, &work->blurred_weights);
  blend.map = crop (&work->map, window_of (work->whole), box);
  blend.ramp = (GfRamp){ low, high };
  if (gf_device_stage (work->device, part.progress_end, part.progress_end))
    work->device->backend->blend_layer (work->device, &blend);
}

static void
start_canvas (Work *work)
{
  const GfPlane picture = work->so_far, *whole = &work->whole->target;

  if (!work->canvas.pixels)
    work->canvas =
        gf_plane_new (work->device, GF_SAMPLE_FLOAT, whole->channels, whole->width, whole->height);
  work->so_far = gf_plane_reshape (&work->canvas, picture.width, picture.height);
  GF_DEVICE_CALL (work->device, convert, &(GfConvertOp){ picture, work->so_far });
}

static void
take_layer (Work *work, int width, int height)
{
  const int channels = work->whole->input.channels;

  work->layer =
      gf_plane_new (work->device, GF_SAMPLE_FLOAT, gf_color_count (channels) + 1, width, height);
  if (gf_has_alpha (channels))
    work->weights = gf_plane_new (work->device, GF_SAMPLE_FLOAT, 1, width, height);
}

static void
give_back_layers (const Work *work)
{
  gf_device_give_back (work->device, work->layer.pixels);
  gf_device_give_back (work->device, work->weights.pixels);
  gf_device_give_back (work->device, work->blurred.pixels);
  gf_device_give_back (work->device, work->blurred_weights.pixels);
}

/* Boxes within `area` around the greys where any of the levels from `first` to `last` shows, which
 * are those between their neighbours'. `first` is not 0. */
static GArray *
find_boxes (const Work *work, GfRect area, int first, int last)
{
  const GfSettings gaussian = level_settings (work->settings->sigma, first);
  const GfGreyRange greys = {
    .least = (guint16) floorf (GF_MAP_WHITE * sqrtf (level_variance (work, last + 1))),
    .most = (guint16) ceilf (GF_MAP_WHITE * sqrtf (level_variance (work, first - 1)))
  };
  const double overhead =
      box_overhead (work->device)
      * (gf_gaussian_works_in_place (&gaussian, &work->strip) ? MATRIX_OVERHEAD : 1);

  return gf_map_survey_find_boxes (&work->survey, &area, greys, level_margin (work, first),
                                   overhead);
}

/* All but level 0, each where it shows. */
static void
add_sharper_levels (Work *work, GfRect area)
{
  for (int level = work->n_levels - 1; level > 0; level--)
    {
      g_auto (GfStep) gaussian = { level_settings (work->settings->sigma, level) };
      g_autoptr (GArray) boxes = find_boxes (work, area, level, level);

      for (guint i = 0; i < boxes->len; i++)
        {
          const GfRect box = g_array_index (boxes, GfRect, i);
          const GfPlane canvas = crop (&work->so_far, output_of (&work->strip), box);

          add_level (work, level, &gaussian, box,
                     (GfBlendLayerOp){ .below = canvas, .target = canvas });
        }
    }
}

static void
add_to_small_area (GfDevice *own, int index, gpointer data)
{
  Work work = *(const Work *) data;
  const GfRect area = g_array_index (work.small_areas, GfRect, index);
  const int margin = level_margin (&work, 1);

  work.device = own;
  work.blurred.pixels = work.blurred_weights.pixels = NULL;
  take_layer (&work, area.width + 2 * margin, area.height + 2 * margin);
  add_sharper_levels (&work, area);
  give_back_layers (&work);
}

/* Along a selection's soft edge there are many small areas, and the CPU takes them side by side. */
static void
paint_greys (Work *work)
{
  const GfRect output = output_of (&work->strip);
  const double margin = level_margin (work, 1);
  g_autoptr (GArray) areas = find_boxes (work, output, 1, work->n_levels - 1);
  g_autoptr (GArray) small = g_array_new (FALSE, FALSE, sizeof (GfRect));

  if (areas->len == 0)
    return;
  start_canvas (work);
  if (!work->device->is_divisible)
    {
      add_sharper_levels (work, output);
      return;
    }
  for (guint i = 0; i < areas->len; i++)
    {
      const GfRect area = g_array_index (areas, GfRect, i);

      if ((area.width + 2 * margin) * (area.height + 2 * margin) <= SMALL_AREA_PIXELS)
        g_array_append_val (small, area);
      else
        add_sharper_levels (work, area);
    }
  work->small_areas = small;
  gf_device_divide (work->device, (int) small->len, add_to_small_area, work);
}

static GfStrip
narrow (const GfStrip *whole, const GfStretch *stretch, int margin)
{
  const GfSpan *all = &whole->spans[0];
  const double progress = (whole->progress_end - whole->progress_start) / all->length;
  GfStrip strip = *whole;

  strip.spans[0] = gf_span_new (all->image_size, stretch->x, stretch->width, margin, GF_EDGE_CLAMP);
  strip.input = crop (&whole->input, window_of (whole), window_of (&strip));
  strip.target = crop (&whole->target, output_of (whole), output_of (&strip));
  strip.progress_start += (stretch->x - all->start) * progress;
  strip.progress_end = strip.progress_start + stretch->width * progress;
  return strip;
}

/* Far from the subject, and deep within it, the same bits come without a layer. */
static void
filter_stretch (Work *work, GfStretchKind kind, GfStep *widest)
{
  const GfStrip *strip = &work->strip;
  const GfPlane picture = crop (&strip->input, window_of (strip), output_of (strip));
  GfBlendLayerOp blend = { .below = picture, .target = strip->target };

  if (picture.sample == strip->target.sample && picture.curves == strip->target.curves)
    blend.original = picture;
  if (kind == GF_STRETCH_WHITE)
    gf_step_run (work->device, widest, strip);
  else if (kind == GF_STRETCH_BLACK)
    {
      blend.map = crop (&work->map, window_of (work->whole), output_of (strip));
      blend.ramp = (GfRamp){ 0, 1 };
      GF_DEVICE_CALL (work->device, blend_layer, &blend);
    }
  else
    {
      work->so_far = picture;
      if (work->n_levels > 1)
        paint_greys (work);
      blend.below = work->so_far;
      add_level (work, 0, widest, output_of (strip), blend);
    }
}

static void
filter_stretches (Work *work, GfStep *widest)
{
  const GfRect output = output_of (work->whole);
  const int margin = level_margin (work, 0);
  const double overhead = MATRIX_OVERHEAD * box_overhead (work->device);
  g_autoptr (GArray) stretches =
      gf_stretches_find (&work->survey, &output, margin,
                         work->device->least_margins[0] / 2 * margin
                             + (int) MIN (overhead / output.height, output.width));

  for (guint i = 0; i < stretches->len; i++)
    {
      const GfStretch *stretch = &g_array_index (stretches, GfStretch, i);

      work->strip = narrow (work->whole, stretch, margin);
      filter_stretch (work, stretch->kind, widest);
    }
}

/* The state is the first level's Gaussian, whose matrices serve from strip to strip. */
static GfStep *
get_widest (GfStep *step)
{
  if (!step->state)
    {
      const GfStep widest = { level_settings (gf_background_blur_settings (&step->settings)->sigma,
                                              0) };

      step->state = g_memdup2 (&widest, sizeof widest);
    }
  return step->state;
}

static void
free_widest (gpointer widest)
{
  gf_step_clear (widest);
  g_free (widest);
}

static void
expect_strip (GfStep *step, const GfStrip *strip)
{
  gf_gaussian_neighborhood.expect_strip (get_widest (step), strip);
}

static void
filter_strip (GfDevice *device, GfStep *step, const GfStrip *strip)
{
  const GfBackgroundBlurSettings *settings = gf_background_blur_settings (&step->settings);
  const GfRect window = window_of (strip);
  Work work = { .device = device,
                .settings = settings,
                .whole = strip,
                .reader = { .source = settings->map.source,
                            .width = strip->spans[0].image_size,
                            .height = strip->spans[1].image_size,
                            .inverted = settings->invert,
                            .n_threads = device->n_threads },
                .survey = gf_map_survey_new (&window),
                .n_levels = count_levels (settings->sigma) };

  take_layer (&work, window.width, window.height);
  work.map = gf_plane_new (device, GF_SAMPLE_U16, 1, window.width, window.height);
  GF_DEVICE_CALL (device, upload, &work.map, window.x, window.y, read_map, &work);

  filter_stretches (&work, get_widest (step));

  give_back_layers (&work);
  gf_device_give_back (device, work.map.pixels);
  gf_device_give_back (device, work.canvas.pixels);
  g_free (work.survey.cells);
}

const GfNeighborhood gf_background_blur_neighborhood = {
  .needs = needs,
  .filter_strip = filter_strip,
  .expect_strip = expect_strip,
  .free_state = free_widest,
};
