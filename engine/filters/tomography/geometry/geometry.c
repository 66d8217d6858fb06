/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/geometry/geometry.h"

#include <glib/gi18n-lib.h>

#define RADIANS_PER_DEGREE (G_PI / 180.0)

/* The source must stay this many half-widths of the detector from the axis. */
#define LEAST_DISTANCE 1.05

/* From this many voxels away the rays are parallel to a float, and much further would overflow it.
 */
#define FARTHEST_DISTANCE 1e12

/* In a full turn, an axis further than this fraction of the detector from its middle is an offset
 * axis, which widens the field of view. */
#define OFFSET_SHARE 0.05

/* In bins: the shortest transition of the redundancy weights. A sharper one would draw a ring where
 * opposite views differ a little. */
#define LEAST_FADE 32.0

gboolean
gf_geometry_settings_check (const GfGeometrySettings *settings, GError **error)
{
  const double source = settings->source_distance, detector = settings->detector_distance;

  if ((source > 0.0) != (detector > 0.0))
    return gf_refuse (error, _ ("A cone beam takes both source-distance and detector-distance"));
  if (detector < source)
    return gf_refuse (
        error,
        _ ("The detector cannot be nearer than the axis: detector-distance is %g mm and "
           "source-distance %g mm. Both are measured from the source"),
        detector, source);
  if (source > 0.0 && settings->pixel_size == 0.0)
    return gf_refuse (error,
                      _ ("A cone beam takes pixel-size, the size of the detector's pixels in mm"));
  return TRUE;
}

double
gf_geometry_distance (const GfGeometrySettings *settings, int binning)
{
  return settings->source_distance > 0.0 ? MIN (
             settings->detector_distance / (settings->pixel_size * binning), FARTHEST_DISTANCE)
                                         : 0.0;
}

double *
gf_geometry_angles (const GfGeometrySettings *settings, const GfScanData *scan)
{
  const int count = scan->stacks[GF_FRAME_PROJECTION].n_pages;
  const double step = settings->angle_range / (settings->include_end ? count - 1 : count);
  double *angles = g_new0 (double, count);

  for (int i = 0; i < count; i++)
    angles[i] = settings->start_angle
                + (scan->angles ? scan->angles[i] * (1.0 + settings->listed_error) : i * step);
  return angles;
}

double
gf_geometry_ray_distance (const GfGeometry *geometry, double bins)
{
  const double distance = geometry->distance;

  return distance > 0.0 ? bins * distance / hypot (distance, bins) : bins * geometry->bin_width;
}

static double
axis_offset (const GfGeometry *geometry)
{
  return geometry->axis - (geometry->width - 1) / 2.0;
}

/* Near the axis both rays count alike, which gives the least noise. */
double
gf_geometry_coverage (const GfGeometry *geometry, int bin)
{
  const double overlap = geometry->overlap, across = bin - geometry->axis_bin;

  if (overlap == 0.0)
    return 1.0;

  const double outwards = axis_offset (geometry) < 0.0 ? across : -across;
  const double fade = MAX (MIN (overlap, LEAST_FADE), overlap / 2.0);
  const double faded = CLAMP (1.0 - (overlap - fabs (outwards)) / fade, 0.0, 1.0);

  return 1.0 + copysign (0.5 - 0.5 * cos (G_PI * faded), outwards);
}

/* The field of view is the circle that all views see, but in a full turn about an offset axis the
 * circle that the detector's long side sweeps. */
static void
lay_out_detector (GfGeometry *geometry, gboolean full_turn)
{
  const double offset = fabs (axis_offset (geometry)), short_side = geometry->width / 2.0 - offset;

  geometry->bins = geometry->width;
  geometry->extent = short_side;
  if (full_turn && offset > OFFSET_SHARE * geometry->width && short_side > 0.5)
    {
      const int padding = (int) ceil (2.0 * offset);

      geometry->bins += padding;
      geometry->first_bin = axis_offset (geometry) < 0.0 ? padding : 0;
      geometry->overlap =
          MAX (short_side - fabs (tan (geometry->tilt)) * geometry->height / 2.0, short_side / 2.0);
      geometry->extent = geometry->width - short_side;
    }
  geometry->kept_radius = geometry->radius = gf_geometry_ray_distance (geometry, geometry->extent);
  geometry->axis_bin = geometry->axis + geometry->first_bin;
  geometry->coverage = g_new (float, geometry->bins);
  for (int bin = 0; bin < geometry->bins; bin++)
    geometry->coverage[bin] = (float) gf_geometry_coverage (geometry, bin);
}

/* Slices are as wide as the detector, unless the axis is far off its middle. */
static void
size_slices (GfGeometry *geometry)
{
  const int padding = geometry->bins - geometry->width;
  const gboolean is_far_off = fabs (axis_offset (geometry)) > geometry->width / 4.0;
  const int side = geometry->width + (is_far_off ? (padding + 1) / 2 * 2 : 0);

  geometry->slice_width = geometry->slice_height = side;
  if (geometry->overlap > 0.0)
    geometry->kept_radius = MIN (geometry->radius, side / 2.0);
}

/* Where directions are missing, the others make up for them, so that brightness is kept. */
static void
share_out_angles (GfGeometry *geometry)
{
  const GfArcs *arcs = geometry->arcs;
  const double whole =
      geometry->distance > 0.0 && !arcs->closed ? MAX (arcs->span + arcs->step, 180.0) : 180.0;
  double sum = 0.0;

  for (int i = 0; i < arcs->count; i++)
    sum += arcs->shares[i];
  for (int i = 0; i < arcs->count; i++)
    geometry->shares[i] = arcs->shares[i] * (whole / sum) * RADIANS_PER_DEGREE;
}

static gboolean
check (const GfGeometry *geometry, const GfGeometrySettings *settings, GError **error)
{
  if (geometry->axis <= 0.0 || geometry->axis >= geometry->width - 1.0)
    return gf_refuse (error, _ ("With a center-offset of %g the axis misses the detector"),
                      settings->center_offset);
  if (geometry->distance > 0.0 && geometry->distance < LEAST_DISTANCE * geometry->bins / 2.0)
    return gf_refuse (
        error,
        _ ("The detector is about twice as wide as its distance, or wider. Check that "
           "pixel-size (%g) and detector-distance (%g) are both in mm"),
        settings->pixel_size, settings->detector_distance);
  if (geometry->slice_width > GF_MAX_SCAN_SIZE)
    return gf_refuse (error, _ ("The slices would be %d pixels across, and the limit is %d"),
                      geometry->slice_width, GF_MAX_SCAN_SIZE);
  return TRUE;
}

GfGeometry *
gf_geometry_new (const GfGeometrySettings *settings, const GfDetector *detector, GError **error)
{
  const int binning = detector->settings.binning, n_views = detector->n_views;
  const double magnification =
      settings->source_distance > 0.0 ? settings->detector_distance / settings->source_distance : 1;
  const double tilt = settings->tilt * RADIANS_PER_DEGREE;
  const double sunk = settings->source_distance > 0.0 ? settings->source_offset : 0.0;
  g_autofree double *angles = gf_geometry_angles (settings, detector->scan);
  g_autoptr (GfGeometry) geometry = g_new (GfGeometry, 1);

  *geometry = (GfGeometry){
    .n_views = n_views,
    .directions = g_new (GfView, n_views),
    .shares = g_new (double, n_views),
    .arcs = gf_arcs_new (angles, n_views, 360.0),
    .distance = gf_geometry_distance (settings, binning),
    .width = detector->width,
    .height = detector->height,
    .axis = gf_detector_bin (detector, (detector->full_width - 1) / 2.0 + settings->center_offset
                                           + sunk * tan (tilt)),
    .middle_row = gf_detector_bin (detector, (detector->full_height - 1) / 2.0 + sunk),
    .tilt = tilt,
    .bin_width = 1.0,
    .voxel_size = binning * (settings->pixel_size > 0.0 ? settings->pixel_size / magnification : 1),
  };
  for (int i = 0; i < n_views; i++)
    geometry->directions[i] = gf_view_at (angles[i]);
  geometry->is_even = !detector->scan->angles || gf_arcs_are_even (geometry->arcs);
  lay_out_detector (geometry, geometry->arcs->closed);
  size_slices (geometry);
  if (geometry->distance == 0.0 && geometry->overlap == 0.0)
    {
      gf_arcs_free (geometry->arcs);
      geometry->arcs = gf_arcs_new (angles, n_views, 180.0);
    }

  if (detector->scan->angles || geometry->distance > 0.0)
    geometry->order = geometry->arcs->order;
  share_out_angles (geometry);
  return check (geometry, settings, error) ? g_steal_pointer (&geometry) : NULL;
}

GfGeometry *
gf_geometry_new_for_sinogram (const GfInverseRadonSettings *settings, int n_views, int bins,
                              int colors)
{
  const GfScan *scan = &settings->scan;
  GfGeometry *geometry = g_new (GfGeometry, 1);

  *geometry = (GfGeometry){
    .is_sinogram = TRUE,
    .n_views = n_views,
    .directions = gf_scan_views (scan, n_views),
    .shares = g_new (double, n_views),
    .is_even = TRUE,
    .width = bins,
    .height = colors,
    .axis = (bins - 1) / 2.0 + scan->center_offset,
    .bin_width = scan->bin_width,
    .slice_width = settings->width,
    .slice_height = settings->height,
    .voxel_size = 1.0 / gf_scan_unit (scan, bins),
  };
  lay_out_detector (geometry, gf_scan_step (scan, n_views) * (n_views + 0.5) > 360.0);
  for (int i = 0; i < n_views; i++)
    geometry->shares[i] =
        settings->solver.method == GF_METHOD_BACKPROJECTION
            ? G_PI / n_views
            : gf_scan_weight (scan, geometry->overlap > 0.0 ? 360.0 : 180.0, i, n_views);
  return geometry;
}

void
gf_geometry_free (GfGeometry *geometry)
{
  g_clear_pointer (&geometry->arcs, gf_arcs_free);
  g_free (geometry->directions);
  g_free (geometry->shares);
  g_free (geometry->coverage);
  g_free (geometry);
}

GfBeam
gf_geometry_beam (const GfGeometry *geometry, const GfRect *area)
{
  return (GfBeam){ .axis_x = (geometry->slice_width - 1) / 2.0 - area->x,
                   .axis_y = (geometry->slice_height - 1) / 2.0 - area->y,
                   .axis_bin = geometry->axis_bin,
                   .bin_width = geometry->bin_width };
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
gf_geometry_weigh (const GfGeometry *geometry, int view, float *restrict weights)
{
  const double share = geometry->shares[view];

  if (geometry->distance > 0.0 && !geometry->arcs->closed)
    for (int bin = 0; bin < geometry->bins; bin++)
      weights[bin] =
          (float) (share
                   * short_scan_weight (geometry->arcs, view,
                                        atan2 (bin - geometry->axis_bin, geometry->distance)));
  else
    for (int bin = 0; bin < geometry->bins; bin++)
      weights[bin] = (float) share * geometry->coverage[bin];
}

GfRowRange
gf_geometry_find_rows (const GfGeometry *geometry, GfRowRange slices)
{
  if (geometry->distance == 0.0)
    return slices;

  const double least = geometry->distance / (geometry->distance + geometry->kept_radius);
  const double most = geometry->distance / (geometry->distance - geometry->kept_radius);
  const double top = slices.first - geometry->middle_row, bottom = top + slices.count - 1;
  /* A row to spare at each end, for rounding. */
  const double first = floor (geometry->middle_row + MIN (top * least, top * most)) - 1;
  const double last = ceil (geometry->middle_row + MAX (bottom * least, bottom * most)) + 1;
  const int first_row = (int) CLAMP (first, 0, geometry->height - 1);

  return (GfRowRange){ first_row, (int) CLAMP (last, 0, geometry->height - 1) - first_row + 1 };
}
