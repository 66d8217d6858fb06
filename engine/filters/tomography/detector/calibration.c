/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Calibrating a detector: its dark level and gain, dead pixels, noise and the beam's drift. */

#include <glib/gi18n-lib.h>

#include "engine/core/tiles.h"
#include "engine/filters/tomography/detector/faults.h"

/* A pixel is dead if its flat - dark is below this fraction of its neighbours', or of the median
 * pixel's. */
#define FAINT_BESIDE_NEIGHBORS 0.25f
#define FAINT_ON_DETECTOR      0.02f

/* Of the middle of the views: ends that are darker than this are no open beam. */
#define DARK_SURROUND 0.35

/* Flats must be brighter than darks at this share of the pixels. By chance they are at half. */
#define LEAST_LIT 0.6

/* For the rows of all flats, or all darks, that are held at once. */
#define COMBINING_BYTES ((gsize) 512 << 20)

enum
{
  MIDDLE_ROWS = 9,
  MOST_BEAM_SAMPLES = 1 << 16,
  VIEWS_FOR_WHITE = 63,
  WIDEST_MEDIAN_RADIUS = 32,
  DEAD_RADIUS = 3,
  SHADOW_EDGE = 2,
  FLOATS_PER_CACHE_LINE = 16 /* keeps the workers' scratch apart */
};

/* Some rows of all the frames of one kind, and their median. */
typedef struct
{
  GfViewBatch frames;
  gsize width;
  float *scratch; /* a value of each frame, for each worker */
  float *median;
} Combining;

static void
combine_row (int row, int worker, gpointer data)
{
  const Combining *job = data;
  const GfViewBatch *frames = &job->frames;
  const gsize width = job->width, size = frames->rows.count * width;
  float *values = job->scratch + (gsize) worker * (frames->count + FLOATS_PER_CACHE_LINE);

  for (gsize x = 0; x < width; x++)
    {
      int count = 0;

      for (int i = 0; i < frames->count; i++)
        {
          values[count] = frames->values[i * size + row * width + x];
          count += isfinite (values[count]) != 0;
        }

      const float upper = count > 0 ? gf_median (values, count) : NAN;
      const float lower = count > 0 ? gf_value_of_rank (values, count, (count - 1) / 2) : NAN;

      job->median[(frames->rows.first + row) * width + x] = (lower + upper) / 2.0f;
    }
}

/* Fills `median` from `count` frames of one kind from the first, or with `level` if there are none.
 */
static gboolean
combine_frames (const GfDetector *detector, GfFrameKind kind, int first_frame, int count,
                float level, float *median, GfTask *task, GError **error)
{
  const gsize width = detector->full_width;
  const int height = detector->full_height;

  if (count == 0)
    {
      for (gsize i = 0; i < width * height; i++)
        median[i] = level;
      return TRUE;
    }

  const gsize row_size = count * width * sizeof (float);
  const int most_rows = gf_rows_that_fit (height, row_size, COMBINING_BYTES);
  g_auto (GfProjections) frames = gf_detector_counts (detector, kind);
  g_autofree float *scratch =
      g_new (float, (gsize) task->n_threads *(count + FLOATS_PER_CACHE_LINE));
  g_autofree float *values = gf_try_alloc (most_rows * row_size, error);
  Combining job = {
    { .first = first_frame, .count = count, .values = values }, width, scratch, median
  };

  for (int first = 0; values && first < height; first += most_rows)
    {
      job.frames.rows = (GfRowRange){ first, MIN (most_rows, height - first) };
      if (!gf_projections_read (&frames, &job.frames, task, error)
          || !gf_task_for (task, job.frames.rows.count, combine_row, &job, error))
        return FALSE;
    }
  return values != NULL;
}

/* The median of the lit pixels, or 0 if too few are lit. */
static float
usual_beam (const float *beams, gsize count)
{
  const gsize step = count / MOST_BEAM_SAMPLES | 1;
  g_autofree float *lit = g_new (float, count / step + 1);
  int n_lit = 0, n_seen = 0;

  for (gsize i = 0; i < count; i += step, n_seen++)
    if (beams[i] > 0.0f)
      lit[n_lit++] = beams[i];
  return n_lit > LEAST_LIT * n_seen ? gf_median (lit, n_lit) : 0.0f;
}

/* In a row of flat - dark. `beams` is room for a row. */
static void
mark_dead_pixels (const GfDetector *detector, float usual, float *row, float *beams)
{
  const int width = detector->full_width;
  const gboolean repair = detector->settings.repair == GF_REPAIR_AUTO;
  float window[2 * DEAD_RADIUS + 1];

  for (int x = 0; x < width; x++)
    beams[x] = row[x] > 0.0f ? row[x] : 0.0f;
  for (int x = 0; x < width; x++)
    if (beams[x] == 0.0f
        || (repair && beams[x] < 0.5f * usual
            && beams[x] < fmaxf (FAINT_ON_DETECTOR * usual,
                                 FAINT_BESIDE_NEIGHBORS
                                     * gf_median_around (beams, width, x, DEAD_RADIUS, window))))
      row[x] = NAN;
}

static gboolean
set_beam (GfDetector *detector, GError **error)
{
  static const char *const complaints[2][2] = {
    { N_ ("The open beam is no brighter than black-level"),
      N_ ("The open beam is no brighter than the darks") },
    { N_ ("The flats are no brighter than black-level"),
      N_ ("The flats are no brighter than the darks") },
  };
  const GfStack *stacks = detector->scan->stacks;
  const gsize size = (gsize) detector->full_width * detector->full_height;

  for (gsize i = 0; i < size; i++)
    {
      /* A pixel that fails in the later flats keeps its first beam. */
      if (detector->change)
        detector->change[i] = detector->change[i] > detector->dark[i]
                                  ? detector->change[i] - detector->beam[i]
                                  : 0.0f;
      detector->beam[i] -= detector->dark[i];
    }

  const float usual = usual_beam (detector->beam, size);

  if (usual == 0.0f)
    return gf_refuse_data (
        error, "%s",
        _ (complaints[stacks[GF_FRAME_FLAT].n_pages > 0][stacks[GF_FRAME_DARK].n_pages > 0]));
  /* Half a count, if these are counts. */
  detector->darkest = MAX (usual > 16.0f ? 0.5f / usual : 0.0f, GF_LEAST_TRANSMISSION);

  g_autofree float *scratch = g_new (float, detector->full_width);

  for (gsize start = 0; start < size; start += detector->full_width)
    mark_dead_pixels (detector, usual, detector->beam + start, scratch);
  return TRUE;
}

/* Medians over views and then over neighbouring bins keep noise and hot pixels out of it. */
double
gf_estimate_white (const GfImage *plane)
{
  const int bins = plane->width, views = MIN (plane->height, VIEWS_FOR_WHITE);
  const int radius = MIN (CLAMP (bins / 64, 2, WIDEST_MEDIAN_RADIUS), (bins - 1) / 2);
  g_autofree float *profile = g_new (float, bins);
  float scratch[MAX (VIEWS_FOR_WHITE, 2 * WIDEST_MEDIAN_RADIUS + 1)];
  double white = 0.0;

  for (int j = 0; j < bins; j++)
    {
      for (int v = 0; v < views; v++)
        scratch[v] = ((const float *) gf_image_row (plane, v * plane->height / views))[j];
      profile[j] = gf_median (scratch, views);
    }
  for (int j = radius; j < bins - radius; j++)
    white = fmax (white, gf_median_around (profile, bins, j, radius, scratch));
  return white;
}

/* The middle rows of each view, reduced to one by their median. */
typedef struct
{
  int n_rows;
  GfImage *sinogram;
  float *noise; /* for each view, or NULL */
} Middle;

static void
take_middle (int index, float *rows, gpointer data)
{
  const Middle *job = data;
  const gsize width = job->sinogram->width;
  float *line = gf_image_row (job->sinogram, index), column[MIDDLE_ROWS];

  for (gsize x = 0; x < width; x++)
    {
      for (int y = 0; y < job->n_rows; y++)
        column[y] = isfinite (rows[y * width + x]) ? rows[y * width + x] : 0.0f;
      line[x] = gf_median (column, job->n_rows);
    }
  if (!job->noise)
    return;
  for (gsize x = 0; x + 2 < width; x++)
    rows[x] = fabsf (rows[x] - 2.0f * rows[x + 1] + rows[x + 2]) / sqrtf (rows[x + 1]);
  job->noise[index] = width > 2 ? gf_median (rows, (int) width - 2) / GF_MEDIAN_BEND : 0.0f;
}

/* From so many views, spread over the scan. */
static GfImage *
read_middle_rows (const GfDetector *detector, GfProjections source, int count, float *noise,
                  GfTask *task, GError **error)
{
  const int n_rows = MIN (MIDDLE_ROWS, detector->full_height);
  g_auto (GfProjections) projections = source;
  g_autofree int *views = g_new (int, count);
  g_autoptr (GfImage) sinogram =
      gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, 1 }, detector->full_width, count, error);
  const GfViewBatch batch = { views,
                              0,
                              count,
                              { (detector->full_height - n_rows) / 2, n_rows },
                              .take = take_middle,
                              .data = &(Middle){ n_rows, sinogram, noise } };

  for (int i = 0; i < count; i++)
    views[i] = i * detector->n_views / count;
  if (!sinogram || !gf_projections_read (&projections, &batch, task, error))
    return NULL;
  return g_steal_pointer (&sinogram);
}

static float
brightest_in (const GfImage *light, const GfRect *area)
{
  float brightest = 0.0f;

  for (int y = area->y; y < area->y + area->height; y++)
    for (int x = area->x; x < area->x + area->width; x++)
      brightest = MAX (brightest, ((const float *) gf_image_row (light, y))[x]);
  return brightest;
}

static gboolean
check_views_are_lit (const GfDetector *detector, const GfImage *light, GError **error)
{
  for (int view = 0; view < light->height; view++)
    if (brightest_in (light, &(GfRect){ 0, view, light->width, 1 }) <= detector->darkest)
      return gf_projection_refuse (&detector->scan->stacks[GF_FRAME_PROJECTION].pages[view],
                                   _ ("This projection is blank"), error);
  return TRUE;
}

/* Columns at the detector's ends that stay dark in every view lie behind a slit. They count as
 * dead, with a few more for the shadow's soft edge. */
static void
ignore_shadows (GfDetector *detector, GfImage *light)
{
  const int width = light->width;

  for (int side = 0; side < 2; side++)
    {
      int count = 0;

      while (count < width / 4
             && brightest_in (light,
                              &(GfRect){ side ? width - 1 - count : count, 0, 1, light->height })
                    < FAINT_ON_DETECTOR)
        count++;
      if (count == 0 || count == width / 4)
        continue;
      count = MIN (count + SHADOW_EDGE, width / 4);
      detector->n_shadowed += count;

      const int start = side ? width - count : 0;

      for (gsize y = 0; y < (gsize) detector->full_height; y++)
        for (int x = start; x < start + count; x++)
          detector->beam[y * width + x] = NAN;
      for (int view = 0; view < light->height; view++)
        gf_row_bridge (gf_image_row (light, view), width, start, start + count);
    }
}

/* Attenuations fall to 0 in the air at the detector's ends, where counts are highest. */
static void
check_surround (const GfImage *counts, GfNotes *doubts)
{
  double sums[16] = { 0.0 };

  for (int view = 0; view < counts->height; view++)
    for (int x = 0; x < counts->width; x++)
      sums[16 * x / counts->width] += ((const float *) gf_image_row (counts, view))[x];
  if (counts->width >= 16 && sums[0] + sums[15] < DARK_SURROUND * (sums[7] + sums[8]))
    gf_notes_add (doubts, GF_NOTE_WARNING, "%s",
                  _ ("The projections are bright in the middle and dark around it. If they hold "
                     "attenuations, set input to sum; else give white-level"));
}

/* The user's levels are stored numbers, which a tone curve makes differ from light. */
static float
convert_level (const GfDetector *detector, double level, gboolean to_light)
{
  const GfFormat *format = &detector->scan->stacks[GF_FRAME_PROJECTION].pages->format;
  const GfCurve *curve = format->to_light[GF_LIGHT_LINEAR];
  const float scale = (float) gf_format_full_scale (format);

  return curve && level != 0.0
             ? scale
                   * gf_curve_lookup (to_light ? curve->tables->decode : curve->tables->encode,
                                      (float) level / scale)
             : (float) level;
}

static gboolean
calibrate (GfDetector *detector, GfTask *task, double share, GError **error)
{
  const GfDetectorSettings *settings = &detector->settings;
  const GfStack *stacks = detector->scan->stacks;
  const int n_later = detector->scan->n_later_flats,
            n_earlier = stacks[GF_FRAME_FLAT].n_pages - n_later;
  const gboolean has_flats = n_earlier > 0;
  const float black = convert_level (detector, settings->black_level, TRUE);
  float white = convert_level (detector, settings->white_level, TRUE);

  gf_task_step (task, 0.1 * share);
  if (!has_flats && white == 0.0)
    {
      g_autoptr (GfImage) counts =
          read_middle_rows (detector, gf_detector_counts (detector, GF_FRAME_PROJECTION),
                            MIN (detector->n_views, VIEWS_FOR_WHITE), NULL, task, error);

      if (!counts)
        return FALSE;
      white = (float) gf_estimate_white (counts);
      detector->estimated_white = convert_level (detector, white, FALSE);
      check_surround (counts, &detector->doubts);
    }
  gf_task_step (task, 0.4 * share);
  if (!combine_frames (detector, GF_FRAME_DARK, 0, stacks[GF_FRAME_DARK].n_pages, black,
                       detector->dark, task, error)
      || !combine_frames (detector, GF_FRAME_FLAT, 0, n_earlier, white, detector->beam, task, error)
      || (n_later > 0
          && !combine_frames (detector, GF_FRAME_FLAT, n_earlier, n_later, 0.0f, detector->change,
                              task, error))
      || !set_beam (detector, error))
    return FALSE;
  gf_task_step (task, 0.3 * share);

  g_autofree float *noise = g_new (float, detector->n_views);
  g_autoptr (GfImage) light = read_middle_rows (detector, gf_detector_transmissions (detector),
                                                detector->n_views, noise, task, error);

  if (!light || !check_views_are_lit (detector, light, error))
    return FALSE;
  gf_strays_check (detector->scan, light, &detector->doubts);
  if (settings->repair == GF_REPAIR_NONE)
    return TRUE;
  ignore_shadows (detector, light);
  detector->noise = gf_median (noise, detector->n_views);
  detector->most_drift = gf_drift_measure (light, has_flats, detector->drift);
  gf_task_step (task, 0.2 * share);
  if (!gf_spots_survey (detector, task, error))
    return FALSE;
  detector->n_dead = -detector->n_shadowed * detector->full_height;
  for (gsize i = 0; i < (gsize) detector->full_width * detector->full_height; i++)
    detector->n_dead += isnan (detector->beam[i]) != 0;
  return TRUE;
}

gboolean
gf_detector_outline (GfDetector *outline, const GfScanData *scan,
                     const GfDetectorSettings *settings, GError **error)
{
  const gboolean upright = settings->axis == GF_ROTATION_VERTICAL;
  const GfRect page = gf_stack_shape (&scan->stacks[GF_FRAME_PROJECTION]).region.area;
  const int width = upright ? page.width : page.height;
  const int height = upright ? page.height : page.width;
  const int n_views = scan->stacks[GF_FRAME_PROJECTION].n_pages;
  /* A scan of fewer rows, such as a fan beam's one, could not be binned at all. */
  const int least_side = MIN (width / 2, height);

  *outline = (GfDetector){ .scan = scan,
                           .settings = *settings,
                           .n_views = n_views,
                           .full_width = width,
                           .full_height = height,
                           .width = width / settings->binning,
                           .height = height / settings->binning };
  if (MAX (MAX (width, height), n_views) > GF_MAX_SCAN_SIZE || n_views < 2 || width < 2)
    return gf_refuse (
        error,
        _ ("Cannot reconstruct %d projections of %d × %d pixels: it takes from 2 to %d "
           "projections and columns, and at most as many rows"),
        n_views, width, height, GF_MAX_SCAN_SIZE);
  if (settings->binning > least_side)
    return gf_refuse (error, _ ("binning can be at most %d for projections of %d × %d pixels"),
                      least_side, width, height);
  return TRUE;
}

GfDetector *
gf_detector_new (const GfScanData *scan, const GfDetectorSettings *settings, GfTask *task,
                 double share, GError **error)
{
  g_autoptr (GfDetector) detector = g_new0 (GfDetector, 1);

  if (!gf_detector_outline (detector, scan, settings, error))
    return NULL;
  detector->drift = g_new0 (float, detector->n_views);
  if (settings->input == GF_INPUT_SUM)
    return g_steal_pointer (&detector);

  const gsize size = (gsize) detector->full_width * detector->full_height;

  detector->dark = gf_try_alloc ((scan->n_later_flats > 0 ? 3 : 2) * size * sizeof (float), error);
  if (!detector->dark)
    return NULL;
  detector->beam = detector->dark + size;
  if (scan->n_later_flats > 0)
    {
      detector->change = detector->beam + size;
      detector->times = g_new (float, detector->n_views);
      for (int view = 0; view < detector->n_views; view++)
        detector->times[view] = ((float) view + 0.5f) / (float) detector->n_views;
    }
  return calibrate (detector, task, share, error) ? g_steal_pointer (&detector) : NULL;
}

void
gf_detector_free (GfDetector *detector)
{
  g_free (detector->dark);
  gf_notes_clear (&detector->doubts);
  g_free (detector->times);
  g_free (detector->drift);
  g_free (detector);
}
