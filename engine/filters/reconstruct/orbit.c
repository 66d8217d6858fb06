/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/reconstruct/orbit.h"

#include <glib/gi18n-lib.h>

#include "engine/filters/tomography/geometry.h"

#define RADIANS_PER_DEGREE (G_PI / 180.0)

/* The source must stay this many half-widths of the detector from the axis. */
#define LEAST_DISTANCE 1.05

/* From this many voxels away the rays are parallel to a float, and much further would overflow it.
 */
#define FARTHEST_DISTANCE 1e12

gboolean
gf_orbit_settings_check (const GfOrbitSettings *settings, GError **error)
{
  const double source = settings->source_distance, detector = settings->detector_distance;

  if ((source > 0.0) != (detector > 0.0))
    g_set_error_literal (error, GF_ERROR, GF_ERROR_ARGUMENT,
                         _ ("A cone beam takes both source-distance and detector-distance"));
  else if (detector < source)
    g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                 _ ("The detector cannot be nearer than the axis: detector-distance is %g mm and "
                    "source-distance %g mm. Both are measured from the source"),
                 detector, source);
  else if (source > 0.0 && settings->pixel_size == 0.0)
    g_set_error_literal (
        error, GF_ERROR, GF_ERROR_ARGUMENT,
        _ ("A cone beam takes pixel-size, the size of the detector's pixels in mm"));
  else
    return TRUE;
  return FALSE;
}

double
gf_orbit_distance (const GfOrbitSettings *settings, int binning)
{
  return settings->source_distance > 0.0 ? MIN (
             settings->detector_distance / (settings->pixel_size * binning), FARTHEST_DISTANCE)
                                         : 0.0;
}

double *
gf_orbit_angles (const GfOrbitSettings *settings, const GfFrames *frames)
{
  const int count = frames->counts[GF_FRAME_PROJECTION];
  const double step = settings->angle_range / (settings->include_end ? count - 1 : count);
  double *angles = g_new0 (double, count);

  for (int i = 0; i < count; i++)
    angles[i] = settings->start_angle + (frames->angles ? frames->angles[i] : i * step);
  return angles;
}

/* How near to the axis the ray passes that meets the detector this far from it. */
static double
reach (const GfOrbit *orbit, double extent)
{
  return orbit->distance > 0.0 ? extent * orbit->distance / hypot (orbit->distance, extent)
                               : extent;
}

static void
lay_out (GfOrbit *orbit, gboolean full_turn)
{
  const double offset = orbit->axis - (orbit->width - 1) / 2.0;
  const double near = orbit->width / 2.0 - fabs (offset), far = orbit->width - near;

  orbit->bins = orbit->side = orbit->width;
  orbit->radius = reach (orbit, near);
  if (full_turn && gf_axis_is_offset (orbit->width, offset))
    {
      const int padding = (int) ceil (far - near);

      orbit->bins += padding;
      orbit->first_bin = offset < 0.0 ? padding : 0;
      orbit->overlap = MAX (near - fabs (tan (orbit->tilt)) * orbit->height / 2.0, near / 2.0);
      if (fabs (offset) > orbit->width / 4.0)
        orbit->side += (padding + 1) / 2 * 2;
      orbit->radius = MIN (reach (orbit, far), orbit->side / 2.0);
    }
  orbit->kept_radius = orbit->radius;
  if (orbit->distance > 0.0 && full_turn && orbit->overlap == 0.0)
    orbit->kept_radius /= sin (3.0 / 4.0 * G_PI / 2.0);
  orbit->axis_bin = orbit->axis + orbit->first_bin;
}

static gboolean
check (const GfOrbit *orbit, const GfOrbitSettings *settings, GError **error)
{
  if (orbit->axis <= 0.0 || orbit->axis >= orbit->width - 1.0)
    g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                 _ ("With a center-offset of %g the axis misses the detector"),
                 settings->center_offset);
  else if (orbit->distance > 0.0 && orbit->distance < LEAST_DISTANCE * orbit->bins / 2.0)
    g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                 _ ("The detector is about twice as wide as its distance, or wider. Check that "
                    "pixel-size (%g) and detector-distance (%g) are both in mm"),
                 settings->pixel_size, settings->detector_distance);
  else if (orbit->side > GF_MAX_SCAN_SIZE)
    g_set_error (error, GF_ERROR, GF_ERROR_ARGUMENT,
                 _ ("The slices would be %d pixels across, and the limit is %d"), orbit->side,
                 GF_MAX_SCAN_SIZE);
  else
    return TRUE;
  return FALSE;
}

GfOrbit *
gf_orbit_new (const GfOrbitSettings *settings, const GfDetector *detector, GError **error)
{
  const int binning = detector->settings.binning, n_views = detector->n_views;
  const double magnification =
      settings->source_distance > 0.0 ? settings->detector_distance / settings->source_distance : 1;
  g_autofree double *angles = gf_orbit_angles (settings, detector->frames);
  g_autoptr (GfOrbit) orbit = g_new (GfOrbit, 1);

  *orbit = (GfOrbit){
    .n_views = n_views,
    .directions = g_new (GfView, n_views),
    .arcs = gf_arcs_new (angles, n_views, 360.0),
    .distance = gf_orbit_distance (settings, binning),
    .width = detector->width,
    .height = detector->height,
    .axis = gf_detector_bin (detector, (detector->full_width - 1) / 2.0 + settings->center_offset),
    .middle_row = gf_detector_bin (detector, (detector->full_height - 1) / 2.0),
    .tilt = settings->tilt * RADIANS_PER_DEGREE,
    .voxel_size = binning * (settings->pixel_size > 0.0 ? settings->pixel_size / magnification : 1),
  };
  for (int i = 0; i < n_views; i++)
    orbit->directions[i] = gf_view_at (angles[i]);
  orbit->is_even = !detector->frames->angles || gf_arcs_are_even (orbit->arcs);
  lay_out (orbit, orbit->arcs->closed);
  if (orbit->distance == 0.0 && orbit->overlap == 0.0)
    {
      gf_arcs_free (orbit->arcs);
      orbit->arcs = gf_arcs_new (angles, n_views, 180.0);
    }

  /* With directions missing, the others make up for them, so that brightness is kept. */
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot see automatic cleanup */
  const double whole = orbit->distance > 0.0 && !orbit->arcs->closed
                           ? MAX (orbit->arcs->span + orbit->arcs->step, 180.0)
                           : 180.0;
  double sum = 0.0;

  for (int i = 0; i < n_views; i++)
    sum += orbit->arcs->shares[i];
  for (int i = 0; i < n_views; i++)
    orbit->arcs->shares[i] *= whole / sum;
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot see automatic cleanup */
  return check (orbit, settings, error) ? g_steal_pointer (&orbit) : NULL;
}

void
gf_orbit_free (GfOrbit *orbit)
{
  gf_arcs_free (orbit->arcs);
  g_free (orbit->directions);
  g_free (orbit);
}

GfBeam
gf_orbit_parallel_beam (const GfOrbit *orbit)
{
  const double middle = (orbit->side - 1) / 2.0;

  return (
      GfBeam){ .axis_x = middle, .axis_y = middle, .axis_bin = orbit->axis_bin, .bin_width = 1 };
}

double
gf_orbit_coverage (const GfOrbit *orbit, int bin)
{
  const double outwards = orbit->first_bin > 0 ? bin - orbit->axis_bin : orbit->axis_bin - bin;

  return orbit->overlap > 0.0 ? gf_offset_axis_coverage (outwards, orbit->overlap) : 1.0;
}

static double
fade_in (double position, double length)
{
  const double sine = position < length ? sin (G_PI / 2.0 * position / length) : 1.0;

  return sine * sine;
}

/* Parker's weight, for a scan of any length below a full turn. The ray at `fan` to the middle one
 * is seen again π - 2 fan later. */
static double
short_scan_weight (const GfArcs *arcs, int view, double fan)
{
  const double length = (arcs->span + arcs->step) * RADIANS_PER_DEGREE;
  const double position = (arcs->positions[view] + arcs->step / 2.0) * RADIANS_PER_DEGREE;

  return fade_in (position, length - G_PI + 2.0 * fan)
         * fade_in (length - position, length - G_PI - 2.0 * fan);
}

void
gf_orbit_weigh (const GfOrbit *orbit, int view, float *weights)
{
  const gboolean short_scan = orbit->distance > 0.0 && !orbit->arcs->closed;
  const double share = orbit->arcs->shares[view] * RADIANS_PER_DEGREE;

  for (int bin = 0; bin < orbit->bins; bin++)
    weights[bin] =
        (float) (share
                 * (short_scan ? short_scan_weight (orbit->arcs, view,
                                                    atan2 (bin - orbit->axis_bin, orbit->distance))
                               : gf_orbit_coverage (orbit, bin)));
}

void
gf_orbit_find_rows (const GfOrbit *orbit, int first_slice, int n_slices, int *first_row,
                    int *n_rows)
{
  *first_row = first_slice;
  *n_rows = n_slices;
  if (orbit->distance == 0.0)
    return;

  const double least = orbit->distance / (orbit->distance + orbit->kept_radius);
  const double most = orbit->distance / (orbit->distance - orbit->kept_radius);
  const double top = first_slice - orbit->middle_row, bottom = top + n_slices - 1;
  /* A row to spare at each end, for rounding. */
  const double first = floor (orbit->middle_row + MIN (top * least, top * most)) - 1;
  const double last = ceil (orbit->middle_row + MAX (bottom * least, bottom * most)) + 1;

  *first_row = (int) CLAMP (first, 0, orbit->height - 1);
  *n_rows = (int) CLAMP (last, 0, orbit->height - 1) - *first_row + 1;
}
