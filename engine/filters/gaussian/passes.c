/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Gaussian's passes over one strip. A volume is blurred along z first, down the columns of its
 * sections from front to back, and then each slice is. */

#include "engine/filters/gaussian/gaussian.h"

#include "engine/filters/gaussian/gaussian-axis.h"

#define CORE_SECONDS_PER_SAMPLE 4e-9

/* Up to this product of the image's pixels and the kernel's radius, a plain convolution takes less
 * time than building matrices and launching six passes. */
static double direct_pixels_times_radius = 512 * 512 * 48;

/* Keeps its matrices from one strip to the next. */
typedef struct
{
  GfGaussianAxis axes[3];
  float amount;
  GfStrip coming;
  GThread *preparing;
} Plan;

typedef struct
{
  int axis;
  GfGaussianStep step;
} Pass;

static double
inverse_central_tap (double sigma)
{
  return MAX (sqrt (2 * G_PI) * sigma, 1);
}

void
gf_gaussian_treat_all_as_large (void)
{
  direct_pixels_times_radius = 0;
}

/* Depends on the image's size and not the strip's, so that every strip uses the same method. */
static int
find_direct_radius (const GfSettings *all, const GfStrip *strip)
{
  const double pixels = (double) strip->spans[0].image_size * strip->spans[1].image_size
                        * (all->slices_per_pixel > 0 ? strip->spans[2].image_size : 1);

  return (int) MIN (direct_pixels_times_radius / pixels, GF_MAX_GAUSSIAN_RADIUS);
}

static Plan
make_plan (const GfSettings *all, int direct_radius)
{
  const GfGaussianSettings *settings = gf_gaussian_settings (all);
  const double sigmas[] = { settings->sigma_x, settings->sigma_y,
                            settings->sigma_x * all->slices_per_pixel };
  const double amount = settings->amount / 100;
  /* Sharpening divides by the blurred alpha, which at an isolated pixel is the central tap. */
  const double impulse_gain = inverse_central_tap (sigmas[0]) * inverse_central_tap (sigmas[1])
                              * inverse_central_tap (sigmas[2]);
  const double gain = amount < 0 ? -amount * impulse_gain : 1;
  const double tail_gain = settings->long_tails ? MAX (gain, impulse_gain) : gain;
  Plan plan = { .amount = (float) amount };

  for (int axis = 0; axis < 3; axis++)
    plan.axes[axis] =
        gf_gaussian_axis_new (sigmas[axis], settings->edge, gain, tail_gain, direct_radius);
  return plan;
}

static Plan *
get_plan (GfStep *step, const GfStrip *strip)
{
  if (!step->state)
    {
      const Plan plan = make_plan (&step->settings, find_direct_radius (&step->settings, strip));

      step->state = g_memdup2 (&plan, sizeof plan);
    }
  return step->state;
}

static void
free_plan (gpointer data)
{
  Plan *plan = data;

  g_clear_pointer (&plan->preparing, g_thread_join);
  for (int axis = 0; axis < 3; axis++)
    gf_gaussian_axis_clear (&plan->axes[axis]);
  g_free (plan);
}

/* The axis of the first and last passes, the only ones at full resolution. Vertical passes are
 * faster, so it is 1 whenever that axis uses nodes. */
static int
outer_axis (const Plan *plan)
{
  return plan->axes[1].spacing > 1;
}

static gboolean
has_matrices (const Plan *plan)
{
  return plan->axes[outer_axis (plan)].spacing > 1;
}

/* With matrices, the first pass has read all of the input before the last one writes. */
gboolean
gf_gaussian_works_in_place (const GfSettings *settings, const GfStrip *strip)
{
  const Plan plan = make_plan (settings, find_direct_radius (settings, strip));

  return has_matrices (&plan);
}

static GfNeeds
needs (const GfSettings *all)
{
  const GfGaussianSettings *settings = gf_gaussian_settings (all);
  /* Nodes need wider margins and more scratch than a convolution, so this suits any image. */
  const Plan plan = make_plan (all, 0);
  const int spacing = plan.axes[outer_axis (&plan)].spacing;
  const GfGaussianAxis *across = &plan.axes[2];
  const double node_floats =
      MAX (spacing > 1 ? 2.0 / spacing : 0, across->spacing > 1 ? 2.0 / across->spacing : 0);

  return (GfNeeds){ .margins = { plan.axes[0].margin, plan.axes[1].margin, across->margin },
                    .edge = settings->edge,
                    .light = settings->light,
                    .dithers = settings->dither,
                    .sharpens = settings->amount < 0,
                    .changes_nothing =
                        settings->amount == 0 || (settings->sigma_x == 0 && settings->sigma_y == 0),
                    .scratch_floats = node_floats + (across->margin > 0),
                    .core_seconds = CORE_SECONDS_PER_SAMPLE,
                    .margins_per_block = 4 };
}

static void
convolve (GfDevice *device, const GfGaussianAxis *along_x, const GfGaussianAxis *along_y,
          const GfStrip *strip, const GfOutput *result)
{
  const GfRect area = gf_strip_output_area (strip);
  GfGaussianOp op = {
    strip->input,     area.x, area.y, along_y->edge, { along_x->radius, along_y->radius },
    .output = *result
  };

  memcpy (op.taps[0], along_x->taps, sizeof op.taps[0]);
  memcpy (op.taps[1], along_y->taps, sizeof op.taps[1]);
  if (gf_strip_stage (device, strip, 0, 1))
    device->backend->gaussian (device, &op);
}

static int
order_passes (const Plan *plan, Pass passes[2 * GF_N_STEPS])
{
  const int outer = outer_axis (plan), inner = !outer;
  int count = 0;

  passes[count++] = (Pass){ outer, GF_STEP_SHRINK };
  if (plan->axes[inner].spacing > 1)
    passes[count++] = (Pass){ inner, GF_STEP_SHRINK };
  passes[count++] = (Pass){ outer, GF_STEP_BLUR };
  passes[count++] = (Pass){ inner, GF_STEP_BLUR };
  if (plan->axes[inner].spacing > 1)
    passes[count++] = (Pass){ inner, GF_STEP_ENLARGE };
  passes[count++] = (Pass){ outer, GF_STEP_ENLARGE };
  return count;
}

/* Passes along z run down the columns too. */
static void
blur_through_nodes (GfDevice *device, Plan *plan, const Pass *passes, int n_passes,
                    const GfStrip *strip, const GfOutput *result)
{
  int size[2] = { strip->input.width, strip->input.height };
  int sizes[2 * GF_N_STEPS][2];
  gsize largest = 0;
  GError *error = NULL;

  for (const Pass *pass = passes; pass < passes + n_passes; pass++)
    {
      if (!gf_gaussian_axis_prepare (&plan->axes[pass->axis], &strip->spans[pass->axis]))
        {
          gf_set_memory_error (&error, strip->input.stride * strip->input.height);
          gf_device_fail (device, error);
          return;
        }
      gf_gaussian_axis_upload (&plan->axes[pass->axis], device);
    }
  for (int i = 0; i < n_passes - 1; i++)
    {
      size[passes[i].axis > 0] = plan->axes[passes[i].axis].lengths[passes[i].step];
      memcpy (sizes[i], size, sizeof size);
      for (int axis = 0; axis < 2; axis++)
        largest = MAX (largest, gf_plane_stride (GF_SAMPLE_FLOAT, strip->input.channels, size[axis])
                                    * size[!axis]);
    }

  const int depth = strip->input.depth;
  guint8 *scratch[2] = { gf_device_take (device, largest * depth),
                         gf_device_take (device, largest * depth) };
  GfMatrixOp op = { .input = strip->input };

  for (int i = 0; i < n_passes && gf_strip_stage (device, strip, i, n_passes); i++)
    {
      op.matrix = plan->axes[passes[i].axis].on_device[passes[i].step];
      op.vertical = passes[i].axis > 0;
      op.next_vertical = i == n_passes - 1 || passes[i + 1].axis > 0;
      op.output = *result;
      if (i < n_passes - 1)
        op.output.target = (GfPlane){
          scratch[i % 2],        gf_plane_stride (GF_SAMPLE_FLOAT, op.input.channels, sizes[i][0]),
          sizes[i][0],           sizes[i][1],
          GF_SAMPLE_FLOAT,       op.input.channels,
          .intermediate = true,  .depth = depth,
          .page_stride = largest
        };
      device->backend->apply_matrix (device, &op);
      op.input = op.output.target;
    }
  gf_device_give_back (device, scratch[0]);
  gf_device_give_back (device, scratch[1]);
}

static gpointer
prepare_early (gpointer data)
{
  Plan *plan = data;

  /* If this fails, filter_strip () tries again and reports it. */
  for (int axis = 0; axis < 2; axis++)
    gf_gaussian_axis_prepare (&plan->axes[axis], &plan->coming.spans[axis]);
  return NULL;
}

/* A large Gaussian's matrices take milliseconds to make, so a thread starts on them. */
static void
expect_strip (GfStep *step, const GfStrip *strip)
{
  Plan *plan = get_plan (step, strip);

  g_clear_pointer (&plan->preparing, g_thread_join);
  plan->coming = *strip;
  if (has_matrices (plan))
    plan->preparing = g_thread_try_new ("gaussian-plan", prepare_early, plan, NULL);
}

/* The same voxels with y and z exchanged. */
static GfPlane
as_sections (const GfPlane *volume)
{
  GfPlane sections = *volume;

  sections.height = volume->depth;
  sections.depth = volume->height;
  sections.stride = volume->page_stride;
  sections.page_stride = volume->stride;
  return sections;
}

/* Returns the slices of the output, with their margins along x and y, as working values. */
static GfPlane
blur_along_z (GfDevice *device, Plan *plan, const GfStrip *strip)
{
  static const GfGaussianAxis unchanged = { .taps = { 1 } };
  static const Pass passes[] = { { 2, GF_STEP_SHRINK },
                                 { 2, GF_STEP_BLUR },
                                 { 2, GF_STEP_ENLARGE } };
  const GfSpan *z = &strip->spans[2];
  const GfPlane *input = &strip->input;
  const GfPlane pages = gf_plane_new (device, GF_SAMPLE_FLOAT, input->channels, input->width,
                                      input->height * z->length);
  const GfPlane slices = gf_strip_volume (&pages, z->length);
  const GfPlane original = gf_plane_page (*input, z->start - z->window_start);
  const GfOutput result = { as_sections (&slices), as_sections (&original), 1.0f };
  const GfStrip sections = { { { 0 }, *z, *z },
                             as_sections (input),
                             .progress_start = strip->progress_start,
                             .progress_end = strip->progress_start };

  if (plan->axes[2].spacing == 1)
    convolve (device, &unchanged, &plan->axes[2], &sections, &result);
  else
    blur_through_nodes (device, plan, passes, G_N_ELEMENTS (passes), &sections, &result);
  return slices;
}

static void
filter_strip (GfDevice *device, GfStep *step, const GfStrip *stacked)
{
  Plan *plan = get_plan (step, stacked);
  const GfSpan *z = &stacked->spans[2];
  const GfRect area = gf_strip_output_area (stacked);
  GfStrip strip = *stacked;
  Pass passes[2 * GF_N_STEPS];

  strip.input = gf_strip_volume (&stacked->input, z->window_length);

  const GfOutput result = {
    gf_strip_volume (&stacked->target, z->length),
    gf_plane_page (gf_plane_crop (&strip.input, &area), z->start - z->window_start), plan->amount
  };

  if (plan->axes[2].margin > 0)
    strip.input = blur_along_z (device, plan, &strip);
  g_clear_pointer (&plan->preparing, g_thread_join);
  if (!has_matrices (plan))
    convolve (device, &plan->axes[0], &plan->axes[1], &strip, &result);
  else
    blur_through_nodes (device, plan, passes, order_passes (plan, passes), &strip, &result);
  if (plan->axes[2].margin > 0)
    gf_device_give_back (device, strip.input.pixels);
}

const GfWork gf_gaussian_work = {
  .needs = needs,
  .filter_strip = filter_strip,
  .expect_strip = expect_strip,
  .free_state = free_plan,
};
