/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Launching the parallel-beam projectors, FFTs and FBP's filter. */

#include "gpu/gpu.h"
#include "gpu/kernels/tomography-arguments.h"

/* A block of rays. A warp is 8 bins of 4 views. */
#define PROJECT_WARP_BINS   8
#define PROJECT_BLOCK_BINS  32
#define PROJECT_BLOCK_VIEWS 8

/* Small enough for four resident blocks on a multiprocessor with 96 KB of shared memory. */
#define BACK_PROJECT_WINDOW_BYTES (23 << 10)

#define SEGMENT_SIZE   ((int) sizeof (float[2]))
#define COMPLEX_SIZE   sizeof (float[2])
#define FOOTPRINT_SIZE 16

#define TRANSFORM_INSTRUCTIONS 1400

static gpointer
upload_views (GfGpu *gpu, const GfView *views, int n_views)
{
  return gf_gpu_upload_tables (&gpu->device, &(GfTable){ views, n_views * sizeof *views }, 1);
}

static GfSegmentLines
take_lines (GfDevice *device, int length, int count)
{
  GfSegmentLines lines = { NULL, length, gf_round_up (length + 2 * GF_PROJECT_PADDING, 4),
                           gf_round_up (count, GF_PROJECT_RUN) };

  lines.segments = gf_device_take (device, (gsize) lines.pitch * lines.n_lines * SEGMENT_SIZE);
  return lines;
}

void
gf_gpu_project (GfDevice *device, const GfProjectOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const GfPlane *image = &op->image, *sinogram = &op->sinogram;
  gpointer views = upload_views (gpu, op->views, sinogram->height);
  GfProjectArguments arguments = { *op, take_lines (device, image->width, image->height),
                                   take_lines (device, image->height, image->width) };

  arguments.op.views = views;
  arguments.blocks_across = gf_divide_up (arguments.rows.pitch, 8);
  gf_gpu_launch (
      gpu, &(GfLaunch){ GF_MODULE_TOMOGRAPHY,
                        "tomography_make_lines",
                        { arguments.blocks_across, gf_divide_up (arguments.columns.pitch, 32) },
                        { 8, 32 },
                        .instructions = 400,
                        .arguments = &arguments });

  arguments.blocks_across = gf_divide_up (sinogram->width, PROJECT_BLOCK_BINS);
  gf_gpu_launch (
      gpu,
      &(GfLaunch){
          GF_MODULE_TOMOGRAPHY,
          "tomography_project",
          { arguments.blocks_across, gf_divide_up (sinogram->height, PROJECT_BLOCK_VIEWS) },
          { PROJECT_WARP_BINS, PROJECT_BLOCK_VIEWS, PROJECT_BLOCK_BINS / PROJECT_WARP_BINS },
          /* Wide bins use little of each line of the cache. */
          .instructions = 200 + MAX (image->width, image->height) * (8 + 4 * op->beam.bin_width),
          .arguments = &arguments });

  gf_device_give_back (device, arguments.rows.segments);
  gf_device_give_back (device, arguments.columns.segments);
  gf_device_give_back (device, views);
}

void
gf_gpu_fft (GfDevice *device, const GfFftOp *op)
{
  GfFftArguments arguments = { *op, 1, (int) g_bit_storage (op->spectra.width) };

  gf_gpu_launch ((GfGpu *) device, &(GfLaunch){ GF_MODULE_FFT,
                                                "fft",
                                                { 1, op->rows.height },
                                                { GF_FILTER_THREADS },
                                                GF_FILTER_EXCHANGE * COMPLEX_SIZE,
                                                TRANSFORM_INSTRUCTIONS,
                                                &arguments });
}

void
gf_gpu_filter_rows (GfDevice *device, const GfFilterRowsOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const int n_bins = op->input.width;
  GfTable tables[] = { { op->kernel, n_bins * sizeof (float) },
                       { op->edge_weights, n_bins * sizeof (float) } };
  gpointer memory = gf_gpu_upload_tables (device, tables, G_N_ELEMENTS (tables));
  const int n_pieces = gf_divide_up (n_bins, GF_FILTER_PIECE), n_spectra = 2 * n_pieces - 1;
  GfFilterRowsArguments arguments = {
    .op = { op->input, tables[0].on_device, tables[1].on_device, op->output },
    .blocks_across = n_spectra,
    .n_pieces = n_pieces,
    .spectra = gf_device_take (device, COMPLEX_SIZE * 2 * GF_FILTER_PIECE * n_spectra),
  };
  GfLaunch launch = { .module = GF_MODULE_FFT,
                      .kernel = "filter_rows_make_spectra",
                      .blocks = { n_spectra, 1 },
                      .threads = { GF_FILTER_THREADS },
                      .shared_memory = GF_FILTER_EXCHANGE * COMPLEX_SIZE,
                      .instructions = TRANSFORM_INSTRUCTIONS,
                      .arguments = &arguments };

  gf_gpu_launch (gpu, &launch);
  launch.kernel = "filter_rows";
  launch.blocks[0] = arguments.blocks_across = n_pieces;
  launch.blocks[1] = op->input.height;
  launch.instructions *= n_pieces + 1;
  gf_gpu_launch (gpu, &launch);
  gf_device_give_back (device, arguments.spectra);
  gf_device_give_back (device, memory);
}

void
gf_gpu_back_project (GfDevice *device, const GfBackProjectOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const int n_views = op->sinogram.height;
  /* Large tiles load fewer windows, if there are enough of them to fill the card. */
  const int tile = (gint64) op->slice.width * op->slice.height
                           >= (gint64) gpu->card->n_multiprocessors * 2 * 64 * 64
                       ? 64
                       : 32;
  /* The tile's diagonal, and a bin to spare at each end for rounding. */
  const int window = (int) ceil ((tile - 1) * G_SQRT2 / op->beam.bin_width) + 3;
  const int chunk =
      MIN (BACK_PROJECT_WINDOW_BYTES / (window * SEGMENT_SIZE), GF_BACK_PROJECT_MAX_VIEWS);
  gpointer views = upload_views (gpu, op->views, n_views);
  GfBackProjectArguments arguments = { *op, gf_divide_up (op->slice.width, tile), window, chunk };

  arguments.op.views = views;
  gf_gpu_launch (
      gpu, &(GfLaunch){ GF_MODULE_TOMOGRAPHY,
                        tile == 64 ? "tomography_back_project_64" : "tomography_back_project_32",
                        { arguments.blocks_across, gf_divide_up (op->slice.height, tile) },
                        { GF_BACK_PROJECT_THREADS },
                        GF_BACK_PROJECT_MAX_VIEWS * FOOTPRINT_SIZE + chunk * window * SEGMENT_SIZE,
                        500 + n_views * (12 + tile * tile / 32.0 + window / 4.0),
                        &arguments });
  gf_device_give_back (device, views);
}

void
gf_gpu_stack_back_project (GfDevice *device, const GfStackBackProjectOp *op)
{
  GfGpu *gpu = (GfGpu *) device;
  const int n_views = gf_plane_stack_count (&op->views), n_slices = op->views.height;
  const int per_thread = n_slices > 8 ? 16 : 4;
  const int tiles_down = gf_divide_up (op->slices.height, GF_STACK_TILE);
  gpointer views = upload_views (gpu, op->directions, n_views);
  GfStackArguments arguments = { *op, gf_divide_up (op->slices.plane.width, GF_STACK_TILE) };

  arguments.op.directions = views;
  gf_gpu_launch (
      gpu,
      &(GfLaunch){
          .module = GF_MODULE_STACK,
          .kernel = per_thread == 16 ? "stack_back_project_16" : "stack_back_project_4",
          .blocks = { arguments.blocks_across, tiles_down * gf_divide_up (n_slices, per_thread) },
          .threads = { GF_STACK_THREADS },
          .shared_memory = GF_STACK_FOOTPRINTS * FOOTPRINT_SIZE
                           + GF_STACK_VIEWS * GF_STACK_WINDOW * per_thread * (int) sizeof (float),
          .instructions = 60.0 * per_thread + n_views * (30 + 13.0 * per_thread),
          .arguments = &arguments });
  gf_device_give_back (device, views);
}
