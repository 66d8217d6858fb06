/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reconstruct's whole job, from a scanner's files to a volume: setup.h, then solve/volume.h. */

#include <glib/gi18n-lib.h>

#include "engine/filters/tomography/detector/phase.h"
#include "engine/filters/tomography/setup.h"
#include "engine/filters/tomography/solve/volume.h"
#include "engine/filters/tomography/stretch.h"

/* Shares of the progress. */
#define CALIBRATION_SHARE 0.33 /* of the measuring, whose rest is the alignment */
#define STRETCH_SHARE     0.01

/* A job that would take the CPU this long goes to the card, which can start while it is measured.
 */
#define LONG_SECONDS 1.0

#define MOST_SHOWN_BYTES  ((gsize) 256 << 20)
#define MOST_SHOWN_SLICES 256

/* The step's measurement. */
typedef struct
{
  GfSettings settings; /* whose measured values are filled in on the way */
  GfReconstructSettings *own;
  GfScanSetup setup;
  GfVolumePlan plan;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  gf_scan_setup_clear (&job->setup);
  g_free (job);
}

static const Job *
job_of (const GfStep *step)
{
  return g_bytes_get_data (step->measurement, NULL);
}

static gboolean
plan_volume (Job *job, const GfStep *step, const GfDetector *detector, const GfGeometry *geometry,
             GError **error)
{
  const GfReconstructSettings *own = job->own;
  const char *original = job->setup.scan->original;

  job->plan =
      (GfVolumePlan){ .path = gf_text_string (own->output),
                      .original = original ? original : gf_text_string (own->scan),
                      .overwrite = step->overwrites,
                      .side = geometry->slice_width,
                      .total = geometry->height,
                      .voxel_size = own->geometry.pixel_size > 0.0 ? geometry->voxel_size : 0.0 };
  return gf_volume_find_slices (own, detector, &job->plan.first, &job->plan.count, error)
         && gf_phase_find_blur (own, detector, &(double){ 0 }, error)
         && gf_volume_check_method (own, geometry, error);
}

static GfVolumeFile *
create_volume (const Job *job, const GfStorage *storage, GError **error)
{
  GfSettings used = job->settings;

  gf_describe_as_range (&gf_reconstruct_settings (&used)->geometry, job->setup.scan);

  g_autofree char *record = gf_describe_for_record (&used);
  g_autofree char *range =
      g_strdup_printf ("first-slice=%d last-slice=%d", job->own->first_slice, job->own->last_slice);
  GfVolumePlan plan = job->plan;

  plan.record = record;
  plan.range = range;
  return storage->create_volume (&plan, error);
}

/* Finds the faults that can be known before any pixel is read, such as a full disk. */
static gboolean
rehearse (Job *job, const GfStep *step, const GfTask *task, GError **error)
{
  GfGeometrySettings guess = job->own->geometry;
  GfDetector outline;

  if (!gf_detector_outline (&outline, job->setup.scan, &job->own->detector, error))
    return FALSE;
  if (guess.find_center)
    guess.center_offset = 0.0;

  g_autoptr (GfGeometry) geometry = gf_geometry_new (&guess, &outline, error);
  g_autoptr (GfVolumeFile) file = geometry && plan_volume (job, step, &outline, geometry, error)
                                      ? create_volume (job, step->storage, error)
                                      : NULL;

  if (file && gf_volume_core_seconds (job->own, geometry) > LONG_SECONDS * task->n_threads)
    gf_backend_warm_up ();
  return file != NULL;
}

static gboolean
open_scan (Job *job, const GfStep *step, const GfStack *stack, const GfTask *task, GfNotes *notes,
           GError **error)
{
  if (stack->n_pages > 0)
    {
      const GfScanData scan = { { *stack }, .free = (void (*) (GfScanData *)) g_free };

      job->setup.scan = g_memdup2 (&scan, sizeof scan);
      return TRUE;
    }
  if (!job->own->output)
    return gf_refuse (error, _ ("Name the output file or folder"));
  return gf_scan_setup_open (&job->setup, job->own, step->storage, notes, error)
         && gf_stated_merge (job->setup.scan, &job->settings, notes, error)
         && gf_geometry_settings_check (&job->own->geometry, error)
         && rehearse (job, step, task, error);
}

static GBytes *
measure (const GfStep *step, const GfStack *stack, GfRun *run, GError **error)
{
  Job *job = g_memdup2 (&(Job){ step->settings }, sizeof *job);
  g_autoptr (GBytes) measurement = g_bytes_new_with_free_func (job, sizeof *job, free_job, job);
  GfReconstructSettings *own = job->own = gf_reconstruct_settings (&job->settings);
  GfScanSetup *setup = &job->setup;
  GfNotes *notes = run ? run->notes : NULL;
  g_auto (GfNotes) doubts = { 0 };
  GfTask task = gf_task_new (run);

  if (!open_scan (job, step, stack, &task, notes, error)
      || !gf_scan_setup_calibrate (setup, own, &task, CALIBRATION_SHARE, notes, error)
      || !gf_scan_setup_align (setup, own, &task, 1 - CALIBRATION_SHARE, notes, &doubts, error)
      || !gf_doubts_settle (&doubts, own->geometry.force, notes, error)
      || !plan_volume (job, step, setup->detector, setup->geometry, error))
    return NULL;
  return g_steal_pointer (&measurement);
}

static void
report (const GfStep *step, GfResults *results, G_GNUC_UNUSED GfNotes *notes)
{
  const GfGeometrySettings *geometry = &job_of (step)->own->geometry;

  results->values[GF_RECONSTRUCT_CENTER_OFFSET] = geometry->center_offset;
  results->values[GF_RECONSTRUCT_TILT] = geometry->tilt;
}

static gboolean
shape (const GfStep *step, GfShape *result, G_GNUC_UNUSED GError **error)
{
  const GfVolumePlan *plan = &job_of (step)->plan;
  const gsize size = sizeof (float) * plan->side * plan->side * plan->count;

  result->format = (GfFormat){ GF_SAMPLE_FLOAT, 1 };
  result->region = (GfRegion){ { 0, 0, plan->side, plan->side }, plan->first, plan->count };
  if (*plan->path && (size > MOST_SHOWN_BYTES || plan->count > MOST_SHOWN_SLICES))
    result->region = (GfRegion){ result->region.area, plan->first + plan->count / 2, 1 };
  return TRUE;
}

/* Slices go to the file, and those that the stream wants are kept too. */
typedef struct
{
  const GfStream *stream;
  GfVolumeFile *file;
  GPtrArray *shown; /* of GfImage */
} Tee;

static gboolean
write_slice (gpointer data, int index, const GfImage *slice, GError **error)
{
  const Tee *tee = data;
  const GfRegion *wanted = &tee->stream->region;

  if (tee->stream->sink && index >= wanted->first_page
      && index < wanted->first_page + wanted->n_pages)
    {
      const GfSource source = gf_image_source (slice);
      GfImage *copy = gf_image_new_from_source (&source, NULL, error);

      if (!copy)
        return FALSE;
      g_ptr_array_add (tee->shown, copy);
    }
  return tee->file->sink.write (tee->file->sink.data, index, slice, error);
}

static void
get_ready (gpointer data)
{
  const GfSink *file = &((const Tee *) data)->file->sink;

  if (file->get_ready)
    file->get_ready (file->data);
}

static gboolean
write_volume (const GfStream *stream, GfRun *run, GError **error)
{
  const Job *job = job_of (stream->steps);
  GfTask task = gf_task_new (run);

  if (!*job->plan.path)
    return gf_volume_reconstruct (job->own, job->setup.detector, job->setup.geometry, stream->sink,
                                  &task, 1, error);

  g_autoptr (GfVolumeFile) file = create_volume (job, stream->steps->storage, error);
  g_autoptr (GPtrArray) shown = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);

  if (!file)
    return FALSE;
  gf_describe_volume (&job->plan, run->notes);
  if (file->remark)
    gf_notes_add (run->notes, GF_NOTE_WARNING, "%s", file->remark);
  if (!gf_volume_reconstruct (
          job->own, job->setup.detector, job->setup.geometry,
          &(GfSink){ write_slice, &(Tee){ stream, file, shown }, .get_ready = get_ready }, &task,
          1.0 - STRETCH_SHARE, error))
    return FALSE;
  gf_task_step (&task, STRETCH_SHARE);
  if ((shown->len > 0 && !gf_stretch (shown, &task, error)) || !file->finish (file, error))
    return FALSE;
  for (int page = stream->region.first_page; shown->len > 0; page++)
    if (!gf_sink_take_page (stream->sink, page, g_ptr_array_steal_index (shown, 0), error))
      return FALSE;
  return TRUE;
}

const GfWork gf_reconstruct_work = {
  .run = write_volume, .measure = measure, .report = report, .shape = shape
};
