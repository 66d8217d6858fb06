/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Our own kernels, on data that is already on the card. */

#include "engine/core/tiles.h"
#include "tests/bench/bench.h"

static GfStrip
whole_strip (const Bench *bench)
{
  const int width = bench->from.width, height = bench->from.height;

  return (GfStrip){ { { width, 0, width, 0, width }, { height, 0, height, 0, height } },
                    bench->from,
                    bench->to,
                    &bench->input->format };
}

static void
run_filter (Bench *bench, gpointer step)
{
  GfDevice *device = bench->device;
  const GfStrip strip = whole_strip (bench);

  if (gf_filter_is_in_place (bench->settings.filter))
    gf_step_run (device, step, &strip);
  else if (bench->settings.filter == &gf_radon_filter)
    GF_DEVICE_CALL (device, project,
                    &(GfProjectOp){ bench->from, .views = bench->views, .beam = bench->beam,
                                    .scale = 1, .sinogram = bench->to });
  else
    GF_DEVICE_CALL (device, back_project,
                    &(GfBackProjectOp){ bench->from, bench->views, bench->beam,
                                        bench->from.width / 2.0, 1.0f / bench->from.height,
                                        .slice = bench->to });
}

void
bench_kernel (Bench *bench)
{
  g_auto (GfStep) step = { bench->settings };
  const GfSource source = gf_image_source (bench->input);

  if (gf_filter_is_in_place (bench->settings.filter))
    {
      bench->to.dithered = gf_settings_needs (&bench->settings).dithers;
      if (!gf_step_measure (&step, &(GfStack){ &source, 1 }, NULL, &bench->device->error))
        return;
    }
  bench_time (bench, run_filter, &step);
}

typedef struct
{
  GfStep step;
  GfStrip strip;
} Cube;

static void
run_cube (Bench *bench, gpointer data)
{
  Cube *cube = data;

  gf_step_run (bench->device, &cube->step, &cube->strip);
}

/* Slice z of the cube is the input from its row z on, and around. The output is the middle slice.
 */
void
bench_blur_volume (Bench *bench)
{
  const GfSource source = gf_image_source (bench->input);
  const int side = source.height;
  Cube cube = { { bench->settings }, whole_strip (bench) };

  cube.step.settings.slices_per_pixel = 1;
  cube.strip.spans[2] = cube.strip.spans[1];
  cube.strip.input = gf_plane_new (bench->device, GF_SAMPLE_FLOAT, 1, source.width, side * side);
  cube.strip.target = gf_plane_new (bench->device, GF_SAMPLE_FLOAT, 1, source.width, side * side);
  for (int z = 0; z < side; z++)
    {
      const GfPlane slice = gf_strip_page (&cube.strip.input, z, side);

      gf_device_upload (bench->device, &slice, 0, z, &source);
    }
  bench_time (bench, run_cube, &cube);
  bench->to = gf_strip_page (&cube.strip.target, side / 2, side);
  gf_step_clear (&cube.step);
}

static void
run_ramp (Bench *bench, gpointer op)
{
  GF_DEVICE_CALL (bench->device, filter_rows, op);
}

void
bench_filter_kernel (Bench *bench)
{
  const int n_bins = bench->from.width;
  g_autofree float *ramp = g_new0 (float, n_bins);
  g_autofree float *edge_weights = g_new0 (float, n_bins);

  ramp[0] = 0.25f;
  for (int i = 1; i < n_bins; i += 2)
    ramp[i] = (float) (-1 / (G_PI * G_PI * i * i));
  bench_time (bench, run_ramp, &(GfFilterRowsOp){ bench->from, ramp, edge_weights, bench->to });
}
