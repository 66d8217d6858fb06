/* SPDX-License-Identifier: GPL-3.0-or-later */

#include <math.h>

#include <glib/gi18n-lib.h>

#include "engine/core/memory.h"
#include "engine/filters/tomography/setup.h"
#include "engine/filters/tomography/stretch.h"
#include "ui/filters/reconstruct/caches.h"
#include "ui/filters/reconstruct/previewer.h"
#include "ui/preview/pixels.h"

/* Shares of the progress. */
#define CALIBRATION_SHARE 0.15
#define ALIGNMENT_SHARE   0.35

/* A path is typed a letter at a time, and most of its beginnings are not worth listing. */
#define TYPING_PAUSE (200 * G_TIME_SPAN_MILLISECOND)

#define MOST_CACHED_BYTES ((gsize) 1 << 30)

/* Larger pictures are reduced. */
#define LARGEST_PROJECTION 1024
#define LARGEST_SLICE      8192

typedef struct
{
  GfScanSetup setup;
  GfSliceCache slices;
  int shown_view; /* or -1 */
} Kept;

typedef struct
{
  GfRender *render;
  Kept *kept;
  GfSettings settings;
  GfReconstructSettings *own;
  GfTask task;
  GfNotes notes;
  GfScanReport report;
} Work;

static void
free_kept (gpointer kept)
{
  gf_slice_cache_clear (&((Kept *) kept)->slices);
  gf_scan_setup_clear (&((Kept *) kept)->setup);
  g_free (kept);
}

const GfScanReport *
gf_scan_report (GBytes *bytes)
{
  static const GfScanReport blank;

  return bytes ? g_bytes_get_data (bytes, NULL) : &blank;
}

static void
publish (Work *work)
{
  GfScanReport *report = &work->report;
  g_autofree char *summary = gf_notes_join (&work->notes, GF_NOTE_DETAIL);
  g_autofree char *doubts = gf_notes_join (&work->notes, GF_NOTE_WARNING);

  /* The summary's last line is then the geometry's. */
  if (report->is_aligned)
    g_snprintf (report->summary, sizeof report->summary, _ ("%s; center offset: %.2f; tilt: %.2f°"),
                summary, report->geometry.center_offset, report->geometry.tilt);
  else
    g_strlcpy (report->summary, summary ? summary : "", sizeof report->summary);
  g_strlcpy (report->doubts, doubts ? doubts : "", sizeof report->doubts);
  gf_render_report (work->render, g_bytes_new (report, sizeof *report));
}

static gboolean
open_scan (Work *work, GError **error)
{
  GfScanSetup *setup = &work->kept->setup;
  const gboolean was_open = gf_scan_setup_is_open (setup, work->own);

  if (!was_open)
    {
      publish (work);
      g_usleep (TYPING_PAUSE);
    }
  if (!gf_render_continue (work->render, error)
      || !gf_scan_setup_open (setup, work->own, work->render->scene->input->storage, &work->notes,
                              error))
    return FALSE;
  if (!was_open)
    setup->scan =
        gf_row_cache_new (setup->scan, MIN (gf_memory_available () / 4, MOST_CACHED_BYTES));

  const gboolean merged = gf_stated_merge (setup->scan, &work->settings, &work->notes, error);
  GfSettings *stated = &work->report.stated;

  *stated = work->settings;
  stated->named = 0;
  for (const GfStatedValue *value = setup->scan->stated; value->argument; value++)
    stated->named |=
        (guint64) 1 << (gf_param_find (stated->filter, value->argument) - stated->filter->params);
  return merged;
}

static gboolean
show (const Work *work, GfFrameRole role, const GfImage *image, int factor_x, int factor_y,
      GfLevels levels, GError **error)
{
  g_autoptr (GfImage) picture = gf_reduce (image, NULL, factor_x, factor_y, error);

  if (!picture)
    return FALSE;
  gf_levels_apply (picture, levels);
  gf_render_show (work->render, role, gf_frame_new (picture, babl_format ("Y' float"), factor_x));
  return TRUE;
}

static gboolean
show_projection (Work *work, GError **error)
{
  const GfDetector *detector = work->kept->setup.detector;
  const int view = work->report.view;

  if (work->kept->shown_view == view)
    return TRUE;

  g_auto (GfProjections) projections = gf_detector_attenuations (detector);
  g_autoptr (GfImage) image =
      gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, 1 }, detector->width, detector->height, error);

  if (!image
      || !gf_projections_read (
          &projections,
          &(GfViewBatch){ NULL, view, 1, { 0, image->height }, (float *) image->pixels },
          &(GfTask){ .n_threads = 1 }, error)
      || !show (work, GF_FRAME_SINOGRAM, image, gf_divide_up (image->width, LARGEST_PROJECTION),
                gf_divide_up (image->height, LARGEST_PROJECTION), gf_levels_measure (image), error))
    return FALSE;
  work->kept->shown_view = view;
  return TRUE;
}

static gboolean
calibrate (Work *work, GError **error)
{
  GfScanSetup *setup = &work->kept->setup;
  const double *options = work->render->request.options;
  const int slice = (int) options[GF_SCAN_OPTION_SLICE] - 1;
  GfScanReport *report = &work->report;

  if (!gf_scan_setup_calibrate (setup, work->own, &work->task, CALIBRATION_SHARE, &work->notes,
                                error))
    return FALSE;
  /* So it is with a new detector, which outdates the pictures. */
  if (!setup->is_aligned)
    {
      work->kept->shown_view = -1;
      gf_slice_cache_clear (&work->kept->slices);
    }
  report->n_views = setup->detector->n_views;
  report->width = setup->detector->full_width;
  report->height = setup->detector->full_height;
  report->view = MIN ((int) options[GF_SCAN_OPTION_VIEW], report->n_views - 1);
  report->slice = slice < 0 ? report->height / 2 : MIN (slice, report->height - 1);
  if (!show_projection (work, error))
    return FALSE;
  publish (work);
  return TRUE;
}

static void
choose_variants (Work *work)
{
  GfScanReport *report = &work->report;
  const double *options = work->render->request.options;
  const GfComparison comparison = (int) options[GF_SCAN_OPTION_COMPARISON];

  report->variants[0] = report->variants[1] = report->geometry;
  if (comparison == GF_COMPARE_CENTERS)
    {
      report->n_variants = 2;
      report->variants[0].center_offset -= options[GF_SCAN_OPTION_STEP];
      report->variants[1].center_offset += options[GF_SCAN_OPTION_STEP];
    }
  else if (comparison == GF_COMPARE_DIRECTIONS && work->kept->setup.scan->angles)
    gf_notes_add (&work->notes, GF_NOTE_WARNING, "%s",
                  _ ("The listed angles fix the direction. To try the other, name no angles file "
                     "and turn off Find the angles."));
  else if (comparison == GF_COMPARE_DIRECTIONS)
    {
      report->n_variants = 1;
      report->variants[0].angle_range *= -1.0;
    }
}

static gboolean
align (Work *work, GError **error)
{
  GfScanSetup *setup = &work->kept->setup;
  GfScanReport *report = &work->report;
  g_auto (GfNotes) doubts = { 0 };

  if (!gf_scan_setup_align (setup, work->own, &work->task, ALIGNMENT_SHARE, &work->notes, &doubts,
                            error))
    return FALSE;
  /* Comparing is how a doubt is settled, and its buttons must not move as doubts come and go. */
  if (work->render->request.options[GF_SCAN_OPTION_COMPARISON] != GF_COMPARE_NOTHING)
    gf_notes_clear (&doubts);
  gf_doubts_settle (&doubts, TRUE, &work->notes, NULL);
  if ((doubts.kinds & GF_NOTE_WARNING) && !work->own->geometry.force)
    gf_notes_add (&work->notes, GF_NOTE_WARNING, "%s",
                  _ ("No volume is written until that is settled, or Go on despite doubts is on."));
  report->is_aligned = TRUE;
  report->geometry = work->own->geometry;
  gf_describe_as_range (&report->geometry, setup->scan);
  choose_variants (work);
  publish (work);
  return TRUE;
}

/* Each point is the mean of a patch, which keeps noise from hiding a cupped middle. */
static void
measure_profile (const GfImage *slice, float *profile)
{
  const int side = gf_divide_up (slice->width, GF_PROFILE_POINTS),
            n_rows = MIN (5 * side, slice->height);

  for (int i = 0; i < GF_PROFILE_POINTS; i++)
    {
      profile[i] = 0.0f;
      for (int y = (slice->height - n_rows) / 2; y < (slice->height + n_rows) / 2; y++)
        for (int x = 0; x < side; x++)
          profile[i] +=
              ((const float *) gf_image_row (slice, y))[i * slice->width / GF_PROFILE_POINTS + x];
    }
}

/* All are stretched as the first is, so that they can be compared. */
static gboolean
show_slices (Work *work, GError **error)
{
  const GfScanReport *report = &work->report;
  const double share = (1.0 - work->task.end) / (1 + report->n_variants);
  GfLevels levels = { 0 };

  work->own->first_slice = report->slice;
  for (int i = -1; i < report->n_variants; i++)
    {
      work->own->geometry = i < 0 ? report->geometry : report->variants[i];

      const GfImage *slice = gf_slice_cache_get (&work->kept->slices, work->kept->setup.detector,
                                                 &work->settings, &work->task, share, error);

      if (!slice)
        return FALSE;

      const int factor = gf_divide_up (slice->width, LARGEST_SLICE);

      if (i < 0)
        {
          levels = gf_levels_measure (slice);
          measure_profile (slice, work->report.profile);
          publish (work);
        }
      if (!show (work, i < 0 ? GF_FRAME_PICTURE : GF_FRAME_VARIANT + i, slice, factor, factor,
                 levels, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
render_scan (GfRender *render, GError **error)
{
  Work work = { render, gf_render_get_kept (render, sizeof (Kept), free_kept),
                render->request.settings, .task = gf_task_new (&render->run) };

  work.own = gf_reconstruct_settings (&work.settings);

  const gboolean done = open_scan (&work, error) && calibrate (&work, error) && align (&work, error)
                        && show_slices (&work, error);

  if (!done && !g_error_matches (*error, GF_ERROR, GF_ERROR_CANCELLED))
    publish (&work);
  gf_notes_clear (&work.notes);
  return done;
}

/* Leaves out what has no bearing on the pictures, so that they are not made again for it. */
static gboolean
plan (GfSettings *settings, G_GNUC_UNUSED const GfPreviewInput *input, G_GNUC_UNUSED int size[2],
      G_GNUC_UNUSED GError **error)
{
  GfReconstructSettings *own = gf_reconstruct_settings (settings);

  own->output = 0;
  own->first_slice = own->last_slice = 0;
  return TRUE;
}

const GfPreviewer gf_reconstruct_previewer = {
  .render = render_scan,
  .plan = plan,
  .starts_zoomed_out = TRUE,
  .renders_whole = TRUE,
};
