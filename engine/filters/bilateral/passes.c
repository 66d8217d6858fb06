/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bilateral's passes over one strip. */

#include "engine/filters/bilateral/bilateral.h"

#include <glib/gi18n-lib.h>

#include "engine/filters/bilateral/bilateral-cells.h"

/* Caps exp2_scale () so that its square is finite. Only equal values have weight by then. */
#define MAX_SCALE 1e9

#define CORE_SECONDS_PER_TAP 2e-10

/* `auto` is exact up to this radius. Above it, the window is cut at AUTO_SIGMAS sigmas. */
#define EXACT_RADIUS 12
#define AUTO_SIGMAS  4

/* With more taps than in such a cube, one block of threads would freeze a desktop's card. */
#define MAX_CUBE_SIDE 101

typedef struct
{
  int radius;
  int cell_size; /* 0 for the exact filter */
  int margin;    /* how far a pass reads */
  int z_radius;  /* in slices */
} Window;

static Window
choose_window (const GfSettings *all)
{
  const GfBilateralSettings *settings = gf_bilateral_settings (all);
  const double sigma = settings->spatial_sigma;
  int radius = settings->radius ? settings->radius : (int) ceil (3 * sigma);
  int cell_size = 0;

  if (sigma == 0 || settings->range_sigma == 0)
    return (Window){ 0 };
  if (settings->quality == GF_QUALITY_AUTO && radius > EXACT_RADIUS)
    {
      radius = CLAMP ((int) ceil (AUTO_SIGMAS * sigma), EXACT_RADIUS, radius);
      cell_size = all->slices_per_pixel > 0 ? 0 : gf_cells_choose_size (sigma, radius);
    }

  /* Rounding in a file's spacing must not add a slice. */
  const double slices =
      (settings->radius ? radius : 3 * sigma) * all->slices_per_pixel * (1 - 1e-6);

  return (Window){ radius, cell_size, cell_size ? gf_cells_margin (radius, cell_size) : radius,
                   (int) ceil (slices) };
}

static double
count_taps (const Window *window)
{
  return window->cell_size ? gf_cells_cost (window->radius, window->cell_size)
                           : pow (2 * window->radius + 1, 2) * (2 * window->z_radius + 1);
}

gboolean
gf_bilateral_validate (const GfSettings *settings, GError **error)
{
  const Window window = choose_window (settings);

  return count_taps (&window) <= pow (MAX_CUBE_SIDE, 3)
         || gf_refuse (error,
                       _ ("The window would be %d × %d × %d voxels, and the limit is %d³. Lower "
                          "“spatial-sigma” or “radius”"),
                       2 * window.radius + 1, 2 * window.radius + 1, 2 * window.z_radius + 1,
                       MAX_CUBE_SIDE);
}

/* The s for which exp2 (-(s x)²) is a Gaussian of this sigma. */
static float
exp2_scale (double sigma)
{
  return (float) fmin (sqrt (0.5 / G_LN2) / sigma, MAX_SCALE);
}

static GfNeeds
needs (const GfSettings *all)
{
  const GfBilateralSettings *settings = gf_bilateral_settings (all);
  const Window window = choose_window (all);
  const int passes = settings->iterations;

  return (GfNeeds){
    .margins = { window.margin * passes, window.margin * passes, window.z_radius * passes },
    .edge = settings->edge,
    .light = GF_LIGHT_PERCEPTUAL,
    .sharpens = settings->amount < 0,
    .changes_nothing = settings->amount == 0 || window.radius == 0,
    .scratch_floats = MIN (passes - 1, 2),
    .grid_bytes = window.cell_size ? sizeof (GfCell) / pow (window.cell_size, 2) : 0,
    .core_seconds = count_taps (&window) * passes * CORE_SECONDS_PER_TAP,
    .margins_per_block = settings->quality == GF_QUALITY_EXACT ? 0 : 2
  };
}

/* Pixels along one axis of a plane. */
typedef struct
{
  int start, length;
} Extent;

/* With a margin, as far as later passes can read it in a plane of this size. */
static Extent
grow (Extent extent, int margin, int size, GfEdge edge)
{
  const int first = extent.start - margin, end = extent.start + extent.length + margin;

  if (edge == GF_EDGE_WRAP && (first < 0 || end > size))
    return (Extent){ 0, size };
  return (Extent){ MAX (first, 0), MIN (end, size) - MAX (first, 0) };
}

static GfPlane
crop (const GfPlane *volume, const Extent box[3])
{
  return gf_plane_page (
      gf_plane_crop (volume, &(GfRect){ box[0].start, box[1].start, box[0].length, box[1].length }),
      box[2].start);
}

/* The output starts at (x, y) in the image. Under GF_EDGE_WRAP an early pass extends beyond the
 * image, so it is cut at the borders, and each part uses the grid of the place that it wraps to. */
static void
approximate (GfDevice *device, const GfStrip *strip, const GfBilateralOp *op, int cell_size, int x,
             int y)
{
  const int image_width = strip->spans[0].image_size, image_height = strip->spans[1].image_size;
  const GfPlane *target = &op->output.target;
  const double progress_per_pixel =
      (device->stage_end - device->stage_start) / target->width / target->height;
  double done = device->stage_start;
  GfRect part;

  for (part.y = 0; part.y < target->height; part.y += part.height)
    {
      const int image_y = gf_modulo (y + part.y, image_height);

      part.height = MIN (target->height - part.y, image_height - image_y);
      for (part.x = 0; part.x < target->width; part.x += part.width)
        {
          const int image_x = gf_modulo (x + part.x, image_width);
          const double start = done;
          GfBilateralOp cropped = *op;

          part.width = MIN (target->width - part.x, image_width - image_x);
          cropped.x += part.x;
          cropped.y += part.y;
          cropped.output.target = gf_plane_crop (target, &part);
          cropped.output.original = gf_plane_crop (&op->output.original, &part);
          done += progress_per_pixel * part.width * part.height;
          if (gf_device_stage (device, start, MIN (done, strip->progress_end)))
            gf_cells_filter (device, &cropped, cell_size, image_x, image_y);
        }
    }
}

static void
filter_strip (GfDevice *device, GfStep *step, const GfStrip *strip)
{
  const GfBilateralSettings *settings = gf_bilateral_settings (&step->settings);
  const Window window = choose_window (&step->settings);
  const int margins[] = { window.margin, window.margin, window.z_radius };
  GfBilateralOp op = { .input = gf_strip_volume (&strip->input, strip->spans[2].window_length),
                       .edge = settings->edge,
                       .radius = window.radius,
                       .spatial_scale = exp2_scale (settings->spatial_sigma),
                       .range_scale = exp2_scale (settings->range_sigma / 255),
                       .per_channel = settings->similarity == GF_SIMILARITY_CHANNEL,
                       .z_radius = window.z_radius,
                       .z_scale =
                           exp2_scale (settings->spatial_sigma * step->settings.slices_per_pixel) };
  Extent wanted[3], box[3];

  for (int axis = 0; axis < 3; axis++)
    wanted[axis] = (Extent){ strip->spans[axis].start - strip->spans[axis].window_start,
                             MAX (strip->spans[axis].length, 1) };

  const GfOutput result = { gf_strip_volume (&strip->target, wanted[2].length),
                            crop (&op.input, wanted), (float) (settings->amount / 100),
                            settings->affect };

  for (int pass = 0; pass < settings->iterations; pass++)
    {
      const int remaining = settings->iterations - 1 - pass;
      const int sizes[] = { op.input.width, op.input.height, op.input.depth };

      for (int axis = 0; axis < 3; axis++)
        {
          box[axis] = grow (wanted[axis], remaining * margins[axis], sizes[axis], op.edge);
          wanted[axis].start -= box[axis].start;
        }
      op.x = box[0].start;
      op.y = box[1].start;
      op.z = box[2].start;
      op.output = result;
      if (remaining > 0)
        {
          const GfPlane pages = gf_plane_new (device, GF_SAMPLE_FLOAT, op.input.channels,
                                              box[0].length, box[1].length * box[2].length);

          op.output = (GfOutput){ gf_strip_volume (&pages, box[2].length), crop (&op.input, box),
                                  1.0f, GF_AFFECT_ALL };
        }
      if (gf_strip_stage (device, strip, pass, settings->iterations))
        {
          if (window.cell_size)
            approximate (device, strip, &op, window.cell_size,
                         strip->spans[0].start - wanted[0].start,
                         strip->spans[1].start - wanted[1].start);
          else
            device->backend->bilateral (device, &op);
        }
      if (pass > 0)
        gf_device_give_back (device, op.input.pixels);
      op.input = op.output.target;
    }
}

const GfWork gf_bilateral_work = { .needs = needs, .filter_strip = filter_strip };
