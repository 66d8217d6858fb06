/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stack is read, prepared and reconstructed one page at a time. Finding its centre takes a pass
 * over the pages before that. */

#include "engine/filters/tomography/radon.h"

#include <glib/gi18n-lib.h>

#include "engine/filters/tomography/align/center.h"
#include "engine/filters/tomography/align/check.h"
#include "engine/filters/tomography/detector/sinogram.h"
#include "engine/filters/tomography/solve/volume.h"
#include "engine/filters/tomography/stretch.h"

#define SECONDS_PER_SAMPLE 0.4e-9

/* Shares of the progress. */
#define CENTER_SHARE  0.1
#define PREPARE_SHARE 0.15
#define STRETCH_SHARE 0.02

#define LEAST_PROJECTIONS 8

/* What holds for the whole stack. */
typedef struct
{
  GfSettings settings; /* with the record's geometry, the slice's size and the centre found */
  GfNotes remarks;
  GfSinogram *first; /* the first page, if finding the centre has prepared it */
  GPtrArray *slices; /* all of them, if they are stretched */
} Measurement;

static int
count_bins (const GfScan *scan, int width, int height)
{
  return scan->layout == GF_LAYOUT_ROWS ? width : height;
}

static int
count_angles (const GfScan *scan, int width, int height)
{
  return scan->layout == GF_LAYOUT_ROWS ? height : width;
}

/* In pixels across. */
static int
field_of_view (const GfScan *scan, int bins)
{
  return MAX ((int) lround (bins * scan->bin_width), 1);
}

/* In pixels across: what the iterative method solves, for a sample that does not overflow it. It is
 * 0 for the other methods. */
static int
solved_field (const GfInverseRadonSettings *settings, int width, int height)
{
  const GfScan *scan = &settings->scan;

  if (settings->solver.method != GF_METHOD_ITERATIVE)
    return 0;

  g_autoptr (GfGeometry) geometry = gf_geometry_new_for_sinogram (
      settings, count_angles (scan, width, height), count_bins (scan, width, height), 1);

  return field_of_view (scan, geometry->bins);
}

gboolean
gf_inverse_radon_size (const GfSettings *settings, int sinogram_width, int sinogram_height,
                       int *width, int *height, GError **error)
{
  const GfInverseRadonSettings *inverse = gf_inverse_radon_settings (settings);

  if (!gf_settings_validate (settings, error))
    return FALSE;
  if (MAX (sinogram_width, sinogram_height) > GF_MAX_SCAN_SIZE)
    return gf_refuse (
        error, _ ("The sinogram is %d × %d pixels, and the limit is %d angles and as many bins"),
        sinogram_width, sinogram_height, GF_MAX_SCAN_SIZE);
  if (inverse->scan.values == GF_VALUES_TRANSMISSION && inverse->white_level > 0.0
      && inverse->white_level <= inverse->black_level)
    return gf_refuse (error, _ ("white-level, %g, must be above black-level, %g"),
                      inverse->white_level, inverse->black_level);

  const int bins = count_bins (&inverse->scan, sinogram_width, sinogram_height);
  const int side = field_of_view (&inverse->scan, bins);
  const int field = solved_field (inverse, sinogram_width, sinogram_height);

  *width = inverse->width ? inverse->width : side;
  *height = inverse->height ? inverse->height : side;
  if (MAX (*width, *height) > GF_MAX_SCAN_SIZE)
    return gf_refuse (error,
                      _ ("The slice would be %d × %d pixels, and the limit is %d a side. Set width "
                         "and height, or lower bin-width"),
                      *width, *height, GF_MAX_SCAN_SIZE);
  if (field > GF_MAX_SCAN_SIZE)
    return gf_refuse (error,
                      _ ("The iterative method solves the whole field of view, which is %d pixels "
                         "across, and the limit is %d. Lower bin-width"),
                      field, GF_MAX_SCAN_SIZE);
  return TRUE;
}

/* One page as attenuations, with the detector's faults repaired. */
static GfSinogram *
prepare (const GfInverseRadonSettings *settings, const GfSource *source, GfTask *task, double share,
         GError **error)
{
  const gboolean transmission = settings->scan.values == GF_VALUES_TRANSMISSION;
  const double each = share / (1 + transmission + (settings->remove_rings > 0));

  gf_task_step (task, each);

  g_autoptr (GfSinogram) sinogram = gf_sinogram_read (source, settings->scan.layout, task, error);

  if (!sinogram)
    return NULL;
  if (transmission)
    {
      gf_task_step (task, each);
      if (!gf_sinogram_take_logarithm (sinogram, &source->format, settings->white_level,
                                       settings->black_level, task, error))
        return NULL;
    }
  gf_task_step (task, settings->remove_rings > 0 ? each : 0.0);
  if (settings->remove_rings > 0
      && !gf_sinogram_remove_stripes (sinogram, settings->remove_rings, task, error))
    return NULL;
  return g_steal_pointer (&sinogram);
}

/* A centre means nothing unless the angles are right too. */
static void
check_center (const GfScan *scan, const GfSinogram *sinogram, GfCenter center, GfNotes *doubts)
{
  const GfImage *plane = sinogram->planes[sinogram->colors / 2];
  const double step = gf_scan_step (scan, sinogram->angles);
  g_autofree double *positions = g_new (double, sinogram->angles);
  const GfProfiles profiles = { (const float *) plane->pixels,
                                plane->stride / sizeof (float),
                                sinogram->angles,
                                1,
                                sinogram->bins,
                                positions,
                                step };

  for (int view = 0; view < sinogram->angles; view++)
    positions[view] = view * step;

  const double axis = (sinogram->bins - 1) / 2.0 + center.offset;
  const GfVerdict verdict =
      gf_check_orbit (&profiles, (GfOrbit){ axis, 1.0 }, GF_ANGLE_TOLERANCE / 180.0);
  const GfAngleRange range = { scan->angle_range, scan->include_end };

  gf_check_neighbors (&profiles, 1, doubts);
  gf_verdict_note (
      &verdict, gf_angle_range_stretch (range, sinogram->angles, verdict.orbit.stretch), 1, doubts);
  center.error = gf_verdict_center_error (&verdict, axis, center.error);
  gf_center_note_doubt (&center, doubts);
}

/* Goes through the stack backwards, so that the page left over is the one needed next. */
static gboolean
measure_center (Measurement *measurement, const GfStack *stack, GfTask *task, double share,
                GError **error)
{
  GfInverseRadonSettings *settings = gf_inverse_radon_settings (&measurement->settings);
  const GfScan *scan = &settings->scan;
  const int width = stack->pages->width, height = stack->pages->height;
  g_autoptr (GfCenterFinder) finder = gf_center_finder_new (
      scan, count_angles (scan, width, height), count_bins (scan, width, height), error);
  GfCenter center;

  for (int i = stack->n_pages - 1; finder && i >= 0; i--)
    {
      g_clear_pointer (&measurement->first, gf_sinogram_free);
      measurement->first =
          prepare (settings, &stack->pages[i], task, 0.9 * share / stack->n_pages, error);
      gf_task_step (task, 0.1 * share / stack->n_pages);
      if (!measurement->first || !gf_center_finder_add (finder, measurement->first, task, error))
        return FALSE;
    }
  if (!finder || !gf_center_finder_solve (finder, &center, error))
    return FALSE;

  g_auto (GfNotes) doubts = { 0 };

  check_center (scan, measurement->first, center, &doubts);
  if (!gf_doubts_settle (&doubts, settings->force, &measurement->remarks, error))
    return FALSE;
  settings->scan.center_offset = center.offset;
  if (center.shadowed[0] > 0 || center.shadowed[1] > 0)
    gf_notes_add (
        &measurement->remarks, GF_NOTE_WARNING,
        _ ("The detector's ends look shadowed, so the center was found without them (bins "
           "at the start: %d, at the end: %d). Crop a shadow off for right values in the "
           "slice"),
        center.shadowed[0], center.shadowed[1]);
  return TRUE;
}

/* Systems that overcommit grant slice after slice and then kill the process, but they do refuse a
 * single request that cannot be met. So all that will be held together is first asked for at once.
 */
static gboolean
check_memory (const GfInverseRadonSettings *settings, const GfStack *stack, GError **error)
{
  const GfSource *page = stack->pages;
  const gsize field = solved_field (settings, page->width, page->height);
  const gsize per_color =
      (gsize) page->width * page->height
      + (gsize) settings->width * settings->height * (settings->stretch ? stack->n_pages : 1);
  g_autofree gpointer everything = gf_try_alloc (
      (per_color * gf_color_count (page->format.channels) + field * field) * sizeof (float), error);

  return everything != NULL;
}

/* Of the whole stack, so that "auto" picks one back end for all its pages. */
static double
estimate_core_seconds (const GfInverseRadonSettings *settings, const GfGeometry *geometry,
                       const GfRect *area, int n_pages)
{
  const double field = field_of_view (&settings->scan, geometry->bins);
  const double samples_per_view = settings->solver.method == GF_METHOD_ITERATIVE
                                      ? 2.0 * settings->solver.iterations * field * field
                                      : (double) area->width * area->height;

  return SECONDS_PER_SAMPLE * samples_per_view * geometry->n_views * geometry->height * n_pages;
}

/* The image lies at the area's x and y. Takes `share` of the task's progress. */
static GfImage *
make_slice (const Measurement *measurement, const GfStack *stack, int page, const GfRect *area,
            GfTask *task, double share, GError **error)
{
  const GfInverseRadonSettings *settings = gf_inverse_radon_settings (&measurement->settings);
  const GfSinogram *sinogram = page == 0 ? measurement->first : NULL;
  const double preparing = sinogram ? 0.0 : PREPARE_SHARE * share;
  g_autoptr (GfSinogram) prepared =
      sinogram ? NULL : prepare (settings, &stack->pages[page], task, preparing, error);

  if (!sinogram && !(sinogram = prepared))
    return NULL;

  g_autoptr (GfGeometry) geometry =
      gf_geometry_new_for_sinogram (settings, sinogram->angles, sinogram->bins, sinogram->colors);
  g_autoptr (GfImage) slice = gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, sinogram->colors },
                                            area->width, area->height, error);

  if (!slice)
    return NULL;
  slice->x = area->x;
  slice->y = area->y;
  gf_task_step (task, share - preparing);
  return gf_sinogram_reconstruct (&settings->solver, sinogram, geometry, slice,
                                  estimate_core_seconds (settings, geometry, area, stack->n_pages),
                                  task, error)
             ? g_steal_pointer (&slice)
             : NULL;
}

static gboolean
stretch_slices (Measurement *measurement, const GfStack *stack, GfTask *task, GError **error)
{
  const GfInverseRadonSettings *settings = gf_inverse_radon_settings (&measurement->settings);
  const GfRect area = { 0, 0, settings->width, settings->height };
  const double per_page = (1.0 - task->end - STRETCH_SHARE) / stack->n_pages;

  measurement->slices = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);
  for (int i = 0; i < stack->n_pages; i++)
    {
      GfImage *slice = make_slice (measurement, stack, i, &area, task, per_page, error);

      if (!slice)
        return FALSE;
      g_ptr_array_add (measurement->slices, slice);
      g_clear_pointer (&measurement->first, gf_sinogram_free);
    }
  gf_task_step (task, STRETCH_SHARE);
  return gf_stretch (measurement->slices, task, error);
}

static void
free_measurement (gpointer data)
{
  Measurement *measurement = data;

  gf_notes_clear (&measurement->remarks);
  g_clear_pointer (&measurement->first, gf_sinogram_free);
  g_clear_pointer (&measurement->slices, g_ptr_array_unref);
  g_free (measurement);
}

static const Measurement *
measurement_of (const GfStep *step)
{
  return g_bytes_get_data (step->measurement, NULL);
}

static GfNeeds
needs (const GfSettings *settings)
{
  const GfInverseRadonSettings *own = gf_inverse_radon_settings (settings);

  return (GfNeeds){ .measures = TRUE,
                    .measuring_share = own->stretch       ? 0.98
                                       : own->find_center ? CENTER_SHARE
                                                          : 0.001 };
}

static GBytes *
measure (const GfStep *step, const GfStack *stack, GfRun *run, GError **error)
{
  Measurement *measurement = g_memdup2 (&(Measurement){ step->settings }, sizeof *measurement);
  g_autoptr (GBytes) bytes =
      g_bytes_new_with_free_func (measurement, sizeof *measurement, free_measurement, measurement);
  GfSettings *settings = &measurement->settings;
  GfInverseRadonSettings *own = gf_inverse_radon_settings (settings);
  const GfSource *page = stack->pages;
  GfTask task = gf_task_new (run);

  if (stack->n_pages == 0)
    {
      gf_refuse (error, _ ("There is no sinogram to reconstruct"));
      return NULL;
    }
  gf_record_apply (stack->comment, page->width, page->height, settings);
  if (!gf_inverse_radon_size (settings, page->width, page->height, &own->width, &own->height, error)
      || !check_memory (own, stack, error)
      || (own->find_center
          && !measure_center (measurement, stack, &task, own->stretch ? CENTER_SHARE : 1.0, error))
      || (own->stretch && !stretch_slices (measurement, stack, &task, error)))
    return NULL;
  return g_steal_pointer (&bytes);
}

static void
report (const GfStep *step, GfResults *results, GfNotes *notes)
{
  const Measurement *measurement = measurement_of (step);

  results->values[0] = gf_inverse_radon_settings (&measurement->settings)->scan.center_offset;
  gf_doubts_settle (&measurement->remarks, TRUE, notes, NULL);
}

/* A slice's pixels are square, and a bin is `bin-width` of them wide. */
static gboolean
shape (const GfStep *step, GfShape *result, GError **error)
{
  const GfSettings *settings = &measurement_of (step)->settings;
  const GfScan *scan = &gf_inverse_radon_settings (settings)->scan;
  GfSpacing *spacing = &result->spacing;
  GfRect *area = &result->region.area;

  spacing->x = spacing->y =
      (scan->layout == GF_LAYOUT_ROWS ? spacing->x : spacing->y) / scan->bin_width;
  return gf_inverse_radon_size (settings, area->width, area->height, &area->width, &area->height,
                                error);
}

static gboolean
write_slices (const GfStream *stream, GfRun *run, GError **error)
{
  const Measurement *measurement = measurement_of (stream->steps);
  const GfRegion *region = &stream->region;
  GfTask task = gf_task_new (run);
  gboolean written = TRUE;

  for (int i = region->first_page; written && i < region->first_page + region->n_pages; i++)
    if (measurement->slices)
      {
        const GfImage part = gf_image_crop (measurement->slices->pdata[i], region->area);

        written = stream->sink->write (stream->sink->data, i, &part, error);
      }
    else
      {
        GfImage *slice = make_slice (measurement, stream->stack, i, &region->area, &task,
                                     1.0 / region->n_pages, error);

        written = slice && gf_sink_take_page (stream->sink, i, slice, error);
      }
  return written;
}

/* A scanner writes a long numbered series. Pixels alone do not tell projections from sinograms. */
static gboolean
looks_like_projection (const GfStack *stack)
{
  if (stack->n_files < LEAST_PROJECTIONS)
    return FALSE;

  g_autofree char *parent = g_path_get_dirname (stack->path);
  g_autofree char *folder = g_filename_display_basename (parent);
  g_autofree char *name = g_filename_display_basename (stack->path);

  return strpbrk (name, "0123456789") && !g_str_match_string ("sino", name, FALSE)
         && !g_str_match_string ("sino", folder, FALSE);
}

static void
inspect (const GfSettings *settings, const GfStack *stack, GfNotes *notes)
{
  GfRecord record;
  const GfRecordState state =
      gf_record_parse (stack->comment, stack->pages->width, stack->pages->height, &record);

  if (state == GF_RECORD_ABSENT && looks_like_projection (stack))
    gf_notes_add (
        notes, GF_NOTE_ADVICE, "%s",
        _ ("Each file is taken as a sinogram. If these are a scanner's projections, give their "
           "folder to “gpu-filters reconstruct” instead"));
  else if (state != GF_RECORD_FITS
           && gf_inverse_radon_settings (settings)->geometry != GF_GEOMETRY_MANUAL)
    /* A scanner's sinogram never had a record to miss. */
    gf_notes_add (notes, state == GF_RECORD_ABSENT ? GF_NOTE_DETAIL : GF_NOTE_WARNING, "%s",
                  gf_record_state_describe (state));
}

const GfWork gf_inverse_radon_work = {
  .needs = needs,
  .run = write_slices,
  .inspect = inspect,
  .measure = measure,
  .report = report,
  .shape = shape,
};
