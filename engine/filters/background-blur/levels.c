/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A blur whose size follows a map, from a few Gaussians.
 *
 * Level 0 has the full sigma, and each further level half the variance, down to a sigma of 1 px.
 * Each is a normalised convolution: pixels that the map wants sharper than the level get weight 0,
 * so the subject does not bleed into the background. The levels are composited from the sharpest
 * to the widest, which interpolates linearly in variance between the two nearest to a pixel's.
 *
 * With the disc, the levels only say which pixels mix. Each blurs at every pixel's own radius,
 * since a blend of two discs would show both rims. */

#include "engine/filters/background-blur/levels.h"

#include "engine/filters/background-blur/disc.h"
#include "engine/filters/gaussian/gaussian.h"

/* A pixel's weight in a level rises from 0 at half the level's variance to 1 at this fraction of
 * it. Closer to 1, the weights would be lopsided wherever the map slopes, and shift the picture. */
#define FULL_WEIGHT_VARIANCE 0.7f

/* The factor on box_overhead () for a Gaussian that must first build its matrices. */
#define MATRIX_OVERHEAD 4

/* An area of at most this many pixels, margins included, is filtered by a single thread. */
#define SMALL_AREA_PIXELS 160000

/* Small areas are split until each thread has this many, to balance the load. */
#define AREAS_PER_THREAD 2

/* A disc of this many sigmas has the Gaussian's variance. */
#define DISC_SIGMAS 2

/* A box of more pixels than this, times the nodes' spacing, is split, to bound the disc's memory.
 */
#define MOST_DISC_PIXELS (2 << 20)

/* With `highlights` at 100, a clipped light is taken to be this many stops brighter. */
#define MOST_BLOOM_STOPS 6

/* The fixed cost of filtering one more box, as a number of pixels. */
static double
box_overhead (const GfDevice *device)
{
  return device->kind == GF_DEVICE_GPU ? 1 << 19 : 1 << 9;
}

/* As a fraction of level 0's, so the square of the map's value. The unblurred picture has 0. */
static float
level_variance (const GfBlurLevels *levels, int level)
{
  return level < levels->n_levels ? ldexpf (1, -level) : 0;
}

/* Up to this value of the map, a level has no share. */
static guint16
highest_grey_without (const GfBlurLevels *levels, int level)
{
  return (guint16) floorf (GF_MAP_WHITE * sqrtf (level_variance (levels, level + 1)));
}

GfSettings
gf_blur_level_gaussian (double sigma, int level)
{
  GfSettings settings = gf_settings_default (&gf_gaussian_filter);
  GfGaussianSettings *gaussian = gf_gaussian_settings (&settings);

  gaussian->sigma_x = gaussian->sigma_y = sigma * exp2 (-0.5 * level);
  gaussian->long_tails = level == 0;
  return settings;
}

/* A level shows as far as the next wider one's size. */
static double
largest_radius (const GfBackgroundBlurSettings *settings, int level)
{
  return DISC_SIGMAS * settings->sigma * exp2 (-0.5 * MAX (level - 1, 0));
}

int
gf_blur_level_margin (const GfBackgroundBlurSettings *settings, int level)
{
  const GfSettings gaussian = gf_blur_level_gaussian (settings->sigma, level);

  return settings->aperture == GF_APERTURE_DISC ? gf_disc_margin (largest_radius (settings, level))
                                                : gf_settings_needs (&gaussian).margins[0];
}

/* In place. Below the sharpest level's size, that level fades out and its disc stays the same. */
static GfPlane
blur_with_disc (const GfBlurLevels *levels, int level, const GfStrip *part, const GfCutLayerOp *cut,
                GfRamp ramp)
{
  const double largest = largest_radius (levels->settings, level);
  const GfDiscOp op = { .layer = cut->layer,
                        .weights = cut->weights,
                        .map = cut->map,
                        .area = gf_strip_output_area (part),
                        .ramp = ramp,
                        .radius = (float) largest_radius (levels->settings, 0),
                        .least_radius = (float) largest_radius (levels->settings, levels->n_levels),
                        .spacing = gf_disc_spacing (largest) };

  gf_disc_blur (levels->device, op, largest, part->spans[0].window_start,
                part->spans[1].window_start);
  return gf_plane_crop (&op.layer, &op.area);
}

/* Blurs `plane`, which holds the window of `part`. `spare` is for a result that needs room. */
static GfPlane
blur (const GfBlurLevels *levels, GfStep *gaussian, GfStrip part, GfPlane plane, GfPlane *spare)
{
  const GfRect area = gf_strip_output_area (&part);

  part.input = plane;
  if (gf_gaussian_works_in_place (&gaussian->settings, &part))
    part.target = gf_plane_crop (&plane, &area);
  else
    {
      if (!spare->pixels)
        *spare = gf_plane_new (levels->device, GF_SAMPLE_FLOAT, plane.channels, levels->layer.width,
                               levels->layer.height);
      part.target = gf_plane_reshape (spare, area.width, area.height);
    }
  gf_step_run (levels->device, gaussian, &part);
  return part.target;
}

/* Composites a level within `box`, over `blend.below` and into `blend.target`. */
static void
add_box (GfBlurLevels *levels, int level, GfStep *gaussian, GfRect box, GfBlendLayerOp blend)
{
  const GfStrip *strip = &levels->strip;
  const int margin = gf_blur_level_margin (levels->settings, level);
  const double progress = (strip->progress_end - strip->progress_start) / levels->n_levels;
  const GfStrip part = {
    .spans = { gf_span_new (strip->spans[0].image_size, box.x, box.width, margin, GF_EDGE_CLAMP),
               gf_span_new (strip->spans[1].image_size, box.y, box.height, margin, GF_EDGE_CLAMP) },
    .progress_start = strip->progress_end - (level + 1) * progress,
    .progress_end = strip->progress_end - level * progress
  };
  const GfRect window = window_of (&part);
  const float low = level_variance (levels, level + 1), high = level_variance (levels, level);
  const GfCutLayerOp cut = {
    .input = crop (&strip->input, window_of (strip), window),
    .map = crop (&levels->map, window_of (levels->whole), window),
    .ramp = { low, FULL_WEIGHT_VARIANCE * high },
    .layer = gf_plane_reshape (&levels->layer, window.width, window.height),
    .weights = gf_plane_reshape (&levels->weights, window.width, window.height),
    .bloom = (float) exp2 (MOST_BLOOM_STOPS * levels->settings->highlights / 100) - 1,
  };
  const gboolean shows =
      gf_map_survey_merge (&levels->survey, &box).most > highest_grey_without (levels, level);

  if (!gf_device_stage (levels->device, part.progress_start, part.progress_start))
    return;
  blend.map = crop (&levels->map, window_of (levels->whole), box);
  blend.ramp = (GfRamp){ low, high };
  if (shows)
    levels->device->backend->cut_layer (levels->device, &cut);
  if (shows && levels->settings->aperture == GF_APERTURE_DISC)
    blend.layer = blur_with_disc (levels, level, &part, &cut, blend.ramp);
  else if (shows)
    {
      blend.layer = blur (levels, gaussian, part, cut.layer, &levels->blurred);
      if (cut.weights.pixels)
        blend.weights = blur (levels, gaussian, part, cut.weights, &levels->blurred_weights);
    }
  if (gf_device_stage (levels->device, part.progress_end, part.progress_end))
    levels->device->backend->blend_layer (levels->device, &blend);
}

/* The same for a box of any size. */
static void
add_level (GfBlurLevels *levels, int level, GfStep *gaussian, GfRect box, GfBlendLayerOp blend)
{
  const double largest = largest_radius (levels->settings, level),
               rim = 2 * gf_disc_margin (largest);
  GfRect halves[2] = { box };

  if (levels->settings->aperture != GF_APERTURE_DISC || MAX (box.width, box.height) < rim
      || (box.width + rim) * (box.height + rim) <= MOST_DISC_PIXELS * gf_disc_spacing (largest))
    {
      add_box (levels, level, gaussian, box, blend);
      return;
    }
  halves[1] = gf_rect_halve (&halves[0]);
  for (int i = 0; i < 2; i++)
    add_level (levels, level, gaussian, halves[i],
               (GfBlendLayerOp){ .below = crop (&blend.below, box, halves[i]),
                                 .target = crop (&blend.target, box, halves[i]),
                                 .original = crop (&blend.original, box, halves[i]) });
}

static void
start_canvas (GfBlurLevels *levels)
{
  const GfPlane picture = levels->composite, *whole = &levels->whole->target;

  if (!levels->canvas.pixels)
    levels->canvas = gf_plane_new (levels->device, GF_SAMPLE_FLOAT, whole->channels, whole->width,
                                   whole->height);
  levels->composite = gf_plane_reshape (&levels->canvas, picture.width, picture.height);
  GF_DEVICE_CALL (levels->device, convert, &(GfConvertOp){ picture, levels->composite });
}

void
gf_blur_levels_take_layer (GfBlurLevels *levels, int width, int height)
{
  const int channels = levels->whole->input.channels;

  levels->layer =
      gf_plane_new (levels->device, GF_SAMPLE_FLOAT, gf_color_count (channels) + 1, width, height);
  if (gf_has_alpha (channels))
    levels->weights = gf_plane_new (levels->device, GF_SAMPLE_FLOAT, 1, width, height);
}

void
gf_blur_levels_give_back_layers (const GfBlurLevels *levels)
{
  gf_device_give_back (levels->device, levels->layer.pixels);
  gf_device_give_back (levels->device, levels->weights.pixels);
  gf_device_give_back (levels->device, levels->blurred.pixels);
  gf_device_give_back (levels->device, levels->blurred_weights.pixels);
}

/* Boxes that cover the pixels of `area` to which any level from `first` to `last` contributes:
 * those whose variance lies between that of levels `last + 1` and `first - 1`. `first` is not 0. */
static GArray *
find_boxes (const GfBlurLevels *levels, GfRect area, int first, int last)
{
  const GfSettings gaussian = gf_blur_level_gaussian (levels->settings->sigma, first);
  const GfGreyRange greys = { .least = highest_grey_without (levels, last),
                              .most = (guint16) ceilf (
                                  GF_MAP_WHITE * sqrtf (level_variance (levels, first - 1))) };
  const double overhead =
      box_overhead (levels->device)
      * (gf_gaussian_works_in_place (&gaussian, &levels->strip) ? MATRIX_OVERHEAD : 1);

  return gf_map_survey_find_boxes (&levels->survey, &area, greys,
                                   gf_blur_level_margin (levels->settings, first), overhead);
}

/* Composites every level but 0, each only where it contributes. */
static void
add_sharper_levels (GfBlurLevels *levels, GfRect area)
{
  for (int level = levels->n_levels - 1; level > 0; level--)
    {
      g_auto (GfStep) gaussian = { gf_blur_level_gaussian (levels->settings->sigma, level) };
      g_autoptr (GArray) boxes = find_boxes (levels, area, level, level);

      for (guint i = 0; i < boxes->len; i++)
        {
          const GfRect box = g_array_index (boxes, GfRect, i);
          const GfPlane canvas = crop (&levels->composite, output_of (&levels->strip), box);

          add_level (levels, level, &gaussian, box,
                     (GfBlendLayerOp){ .below = canvas, .target = canvas });
        }
    }
}

static void
add_to_small_area (GfDevice *own, int index, gpointer data)
{
  GfBlurLevels levels = *(const GfBlurLevels *) data;
  const GfRect area = g_array_index (levels.small_areas, GfRect, index);
  const int margin = gf_blur_level_margin (levels.settings, 1);

  levels.device = own;
  levels.blurred.pixels = levels.blurred_weights.pixels = NULL;
  gf_blur_levels_take_layer (&levels, area.width + 2 * margin, area.height + 2 * margin);
  add_sharper_levels (&levels, area);
  gf_blur_levels_give_back_layers (&levels);
}

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  const GfRect *first = a, *second = b;

  return MAX (second->width, second->height) - MAX (first->width, first->height);
}

/* Halves the longest areas until there are `count`, and sorts them from the longest down. */
static void
halve_areas (GArray *areas, guint count)
{
  for (g_array_sort (areas, compare_lengths); areas->len > 0 && areas->len < count;
       g_array_sort (areas, compare_lengths))
    {
      GfRect *longest = &g_array_index (areas, GfRect, 0);

      if (MAX (longest->width, longest->height) < 2 * GF_SURVEY_CELL)
        return;

      const GfRect other = gf_rect_halve (longest);

      g_array_append_val (areas, other);
    }
}

/* Adds the sharper levels where the map is grey. A feathered selection gives many small areas,
 * which the CPU filters in parallel, one to a thread. */
static void
add_transitions (GfBlurLevels *levels)
{
  const GfRect output = output_of (&levels->strip);
  const double margin = gf_blur_level_margin (levels->settings, 1);
  g_autoptr (GArray) areas = find_boxes (levels, output, 1, levels->n_levels - 1);
  g_autoptr (GArray) small = g_array_new (FALSE, FALSE, sizeof (GfRect));

  if (areas->len == 0)
    return;
  start_canvas (levels);
  if (levels->device->kind != GF_DEVICE_CPU)
    {
      add_sharper_levels (levels, output);
      return;
    }
  for (guint i = 0; i < areas->len; i++)
    {
      const GfRect area = g_array_index (areas, GfRect, i);

      if ((area.width + 2 * margin) * (area.height + 2 * margin) <= SMALL_AREA_PIXELS)
        g_array_append_val (small, area);
      else
        add_sharper_levels (levels, area);
    }
  if (levels->device->n_threads > 1)
    halve_areas (small, AREAS_PER_THREAD * levels->device->n_threads);
  levels->small_areas = small;
  gf_device_divide (levels->device, (int) small->len, add_to_small_area, levels);
}

int
gf_blur_levels_least_stretch_width (const GfBlurLevels *levels)
{
  const GfRect output = output_of (levels->whole);
  const double overhead = MATRIX_OVERHEAD * box_overhead (levels->device);

  return levels->device->least_margins[0] / 2 * gf_blur_level_margin (levels->settings, 0)
         + (int) MIN (overhead / output.height, output.width);
}

/* Under a white map the result may be a plain Gaussian, and under a black one a copy. Both give the
 * same bits as the general case. */
void
gf_blur_levels_filter_stretch (GfBlurLevels *levels, GfStretchKind kind, GfStep *widest)
{
  const GfStrip *strip = &levels->strip;
  const GfPlane picture = crop (&strip->input, window_of (strip), output_of (strip));
  GfBlendLayerOp blend = { .below = picture, .target = strip->target };

  if (picture.sample == strip->target.sample && picture.curves == strip->target.curves)
    blend.original = picture;
  if (kind == GF_STRETCH_WHITE && levels->settings->aperture == GF_APERTURE_GAUSSIAN
      && levels->settings->highlights == 0)
    gf_step_run (levels->device, widest, strip);
  else if (kind == GF_STRETCH_BLACK)
    {
      blend.map = crop (&levels->map, window_of (levels->whole), output_of (strip));
      blend.ramp = (GfRamp){ 0, 1 };
      GF_DEVICE_CALL (levels->device, blend_layer, &blend);
    }
  else
    {
      levels->composite = picture;
      if (levels->n_levels > 1)
        add_transitions (levels);
      blend.below = levels->composite;
      add_level (levels, 0, widest, output_of (strip), blend);
    }
}
