/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A scan's geometry as the solvers want it, and the weight of each ray.
 *
 * Lengths are in voxels. Views are resampled to an upright detector, whose columns are parallel to
 * the axis, and slice k is level with its row k. */

#pragma once

#include "engine/filters/tomography/detector/detector.h"
#include "engine/filters/tomography/geometry/arcs.h"
#include "engine/primitives/tomography.h"

typedef struct
{
  /* Then the rows are a layer's colours. Their slices are made one at a time, with the kernels for
   * single slices, and in tiles if they are too large. */
  gboolean is_sinogram;

  int n_views;
  GfView *directions;
  double *shares;   /* for each view, the radians that it stands for in FBP's integral */
  GfArcs *arcs;     /* modulo 360°, or 180° where opposite views are alike; NULL for a sinogram */
  const int *order; /* the views by angle, or NULL to take them as they come */
  gboolean is_even; /* neighbouring views are one step apart */
  double distance;  /* from the source to the axis; 0 for a parallel beam */

  /* The real detector, after binning. */
  int width, height;
  double axis, middle_row; /* where the source's central ray meets it, or the axis its middle */
  double tilt;             /* in radians */
  double bin_width;        /* at the axis; 1 unless this is a sinogram */

  /* The upright one. In a full turn about an offset axis it has blank bins on the short side, for
   * the filter to spread into. */
  int bins, first_bin; /* the real one starts at first_bin */
  double axis_bin;
  double
      overlap; /* in such a turn, the bins to each side of the axis that are seen twice; else 0 */
  float *coverage; /* gf_geometry_coverage () of each bin */

  int slice_width, slice_height;
  double extent, radius; /* of the field of view: in bins on the detector, and in voxels */
  double kept_radius;    /* beyond which FBP's slices are 0 */
  double voxel_size;     /* in the unit of length that the slices' attenuations are given per */
} GfGeometry;

/* Refuses distances that make no sense, which can be known before anything is read. */
gboolean gf_geometry_settings_check (const GfGeometrySettings *settings, GError **error);

/* The source's distance in voxels, or 0. */
double gf_geometry_distance (const GfGeometrySettings *settings, int binning);

/* Each view's angle: the scan's own if it has them, else evenly spaced. Free it with
 * g_free (). */
double *gf_geometry_angles (const GfGeometrySettings *settings, const GfScanData *scan);

GfGeometry *gf_geometry_new (const GfGeometrySettings *settings, const GfDetector *detector,
                             GError **error);

/* The settings have their centre and the slice's size filled in. The radius is negative if the axis
 * misses the detector. */
GfGeometry *gf_geometry_new_for_sinogram (const GfInverseRadonSettings *settings, int n_views,
                                          int bins, int colors);

void gf_geometry_free (GfGeometry *geometry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfGeometry, gf_geometry_free)

/* For a plane that holds this area of a slice. */
GfBeam gf_geometry_beam (const GfGeometry *geometry, const GfRect *area);

/* How near to the axis, in voxels, a ray passes that meets the detector so many bins from it. */
double gf_geometry_ray_distance (const GfGeometry *geometry, double bins);

/* The redundancy weight of an upright bin in a full turn: 1, unless the axis is offset. Then it is
 * 2 where only the long side sees the ray, and 0 beyond the short side; opposite rays sum to 2. */
double gf_geometry_coverage (const GfGeometry *geometry, int bin);

/* For each upright bin, the view's share times the ray's redundancy weight. */
void gf_geometry_weigh (const GfGeometry *geometry, int view, float *weights);

/* The upright rows that some slices project to. */
GfRowRange gf_geometry_find_rows (const GfGeometry *geometry, GfRowRange slices);

/* The rest is in stepped.c, for a sinogram, whose views are evenly stepped. This is in degrees. */
double gf_scan_angle (const GfScan *scan, int index, int n_angles);

/* The degrees from one view to the next, without sign. */
double gf_scan_step (const GfScan *scan, int n_angles);

/* The direction at so many degrees, exact at right angles. */
GfView gf_view_at (double degrees);

/* Every view's direction. Free with g_free (). */
GfView *gf_scan_views (const GfScan *scan, int n_angles);

/* A view's share, in radians, of the half turn that FBP integrates over. Each view stands for an
 * arc of one step. Where m arcs cover the same direction, modulo `period` degrees, each counts 1/m
 * there. A shorter scan is weighted evenly. The weights always sum to π. */
double gf_scan_weight (const GfScan *scan, double period, int index, int n_angles);

/* A stored value times this is a line integral in pixels. */
double gf_scan_unit (const GfScan *scan, int bins);
