/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Filtered back-projection of a whole volume, on the card or from host memory to host memory.
 * Each view is the input image, so the object is round. The output is the middle of the middle
 * slice. */

#include "engine/filters/tomography/detector/phase.h"
#include "engine/filters/tomography/geometry/geometry.h"
#include "engine/filters/tomography/solve/slab.h"
#include "tests/bench/bench.h"

typedef struct
{
  GfGeometry geometry;
  int batch_size;
  float *kernel;
  GfPlaneStack views, filtered, slices;
  GfImage *host_views, *host_slices; /* or NULL */
} Volume;

static void
upload (GfDevice *device, const GfPlane *plane, int y, const GfImage *image)
{
  GF_DEVICE_CALL (device, upload, plane, 0, y, gf_image_read, (gpointer) image);
}

static void
reconstruct (Bench *bench, gpointer data)
{
  const Volume *volume = data;
  const GfGeometry *geometry = &volume->geometry;

  for (int first = 0; first < geometry->n_views; first += volume->batch_size)
    {
      const GfRect batch = { 0, first * geometry->height, geometry->bins,
                             volume->filtered.plane.height };
      const GfPlane views = gf_plane_crop (&volume->views.plane, &batch);

      if (volume->host_views)
        upload (bench->device, &views, batch.y, volume->host_views);
      GF_DEVICE_CALL (bench->device, filter_rows,
                      &(GfFilterRowsOp){ views, volume->kernel, volume->kernel + geometry->bins,
                                         volume->filtered.plane });
      gf_slab_back_project (bench->device, geometry,
                            &(GfSlab){ volume->slices, { 0, 0, geometry->bins, geometry->bins } },
                            (GfStackBackProjectOp){ .views = volume->filtered,
                                                    .directions = geometry->directions + first,
                                                    .radius = geometry->bins / 2.0,
                                                    .scale = (float) (G_PI / geometry->n_views),
                                                    .accumulate = first > 0 },
                            true);
    }
  if (volume->host_slices)
    GF_DEVICE_CALL (bench->device, download, &volume->slices.plane, 0, 0, gf_image_write,
                    volume->host_slices);
}

static GfImage *
copy_to_host (GfDevice *device, const GfPlane *plane)
{
  GfImage *image =
      gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, 1 }, plane->width, plane->height, NULL);

  g_assert (image);
  GF_DEVICE_CALL (device, download, plane, 0, 0, gf_image_write, image);
  gf_device_finish (device);
  return image;
}

static GfPlaneStack
new_stack (GfDevice *device, int width, int height, int count)
{
  return (GfPlaneStack){ gf_plane_new (device, GF_SAMPLE_FLOAT, 1, width, height * count), height };
}

/* From as many views as bins, which must be a multiple of either batch. */
static void
time_volume (Bench *bench, gboolean through_host)
{
  GfDevice *device = bench->device;
  const GfReconstructSettings *settings = gf_reconstruct_settings (&bench->settings);
  const int side = bench->input->width, rows = bench->input->height;
  const double distance = settings->geometry.source_distance;
  g_autofree GfView *views =
      gf_scan_views (&(GfScan){ .angle_range = distance > 0.0 ? 360.0 : 180.0 }, side);
  g_autofree float *kernel = g_new (float, (gsize) 2 * side);
  Volume volume = { .geometry = { .n_views = side,
                                  .directions = views,
                                  .distance = distance,
                                  .height = rows,
                                  .middle_row = (rows - 1) / 2.0,
                                  .bins = side,
                                  .axis_bin = (side - 1) / 2.0,
                                  .bin_width = 1.0,
                                  .slice_width = side,
                                  .slice_height = side },
                    .batch_size = distance > 0.0 ? GF_CONE_BATCH : GF_PARALLEL_BATCH,
                    .kernel = kernel,
                    .views = new_stack (device, side, rows, side),
                    .slices = new_stack (device, side, side, rows) };

  volume.filtered = new_stack (device, side, rows, volume.batch_size);
  gf_ramp_build (GF_WINDOW_RAMP, 1.0, side, kernel, kernel + side);
  for (int view = 0; view < side; view++)
    {
      const GfPlane plane =
          gf_plane_crop (&volume.views.plane, &(GfRect){ 0, view * rows, side, rows });

      upload (device, &plane, 0, bench->input);
    }
  if (through_host)
    {
      volume.host_views = copy_to_host (device, &volume.views.plane);
      volume.host_slices = copy_to_host (device, &volume.slices.plane);
    }
  bench_time (bench, reconstruct, &volume);
  g_clear_pointer (&volume.host_views, gf_image_free);
  g_clear_pointer (&volume.host_slices, gf_image_free);
  bench->to = gf_plane_crop (&volume.slices.plane,
                             &(GfRect){ 0, rows / 2 * side + (side - rows) / 2, side, rows });
}

void
bench_volume (Bench *bench)
{
  time_volume (bench, FALSE);
}

void
bench_host_volume (Bench *bench)
{
  time_volume (bench, TRUE);
}

typedef struct
{
  GfStage stage;
  GfStageViews views;
} Retrieval;

static void
retrieve (Bench *bench, gpointer data)
{
  const Retrieval *job = data;
  GfStageViews views = job->views;

  job->stage.apply (job->stage.data, &views);
  while (views.n_tables > 0)
    gf_device_give_back (bench->device, views.tables[--views.n_tables]);
}

/* For each view of a batch whose views are all the input. */
void
bench_phase (Bench *bench)
{
  const int width = bench->input->width, height = bench->input->height, n_views = 8;
  GfProjections projections = { .width = width, .height = height };
  double blur;

  g_assert_true (gf_phase_find_blur (gf_reconstruct_settings (&bench->settings), &(GfDetector){ 0 },
                                     &blur, NULL));

  g_autoptr (GfPhaseFilter) filter = gf_phase_filter_new (&projections, blur);
  Retrieval job = { projections.stages[0],
                    { bench->device, NULL, new_stack (bench->device, width, height, n_views),
                      new_stack (bench->device, width, height, n_views) } };

  g_assert_nonnull (filter);
  for (int view = 0; view < n_views; view++)
    {
      const GfPlane plane = gf_plane_stack_get (&job.views.input, view);

      upload (bench->device, &plane, 0, bench->input);
    }
  bench_time (bench, retrieve, &job);
  bench->milliseconds /= n_views;
  bench->to = gf_plane_stack_get (&job.views.output, n_views - 1);
}
