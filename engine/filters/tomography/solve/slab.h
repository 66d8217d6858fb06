/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the solvers share: a slab of neighbouring slices on a device, and the ways between it, its
 * views and the host, for any beam. */

#pragma once

#include "engine/core/queue.h"
#include "engine/core/tiles.h"
#include "engine/filters/tomography/geometry/geometry.h"

/* The views of a scan that are back-projected at a time. That sets the order of each voxel's sum,
 * so it depends on nothing but the beam. */
enum
{
  GF_PARALLEL_BATCH = 128,
  GF_CONE_BATCH = 32
};

/* Slices in the making. This outlasts a device, so that after the card fails the CPU goes on from
 * the first slice that was not sent. */
typedef struct
{
  const GfSolverSettings *settings;
  const GfGeometry *geometry;
  const GfProjections *attenuations;
  int first, next, end;    /* slices */
  GfRect area;             /* that is wanted of each */
  const guint8 *overflows; /* for `iterative`: by slice from `first`; see field.c */

  /* Where the slices go: whole to a queue, or for a sinogram each to its channel of an image. */
  GfQueue *queue;
  GfChannel channels[3];

  double level; /* for `smoothing`: from gf_field_measure_level () */
} GfSolverJob;

/* The work of a GfJob whose data is a GfSolverJob, in fbp.c, fourier.c and iterative.c. */
void gf_solve_by_back_projection (GfDevice *device, gpointer data);
void gf_solve_by_fourier (GfDevice *device, gpointer data);
void gf_solve_iteratively (GfDevice *device, gpointer data);

/* The bytes that the last holds on the device for so many slices of this field at once. */
gsize gf_solve_iterating_memory (const GfSolverSettings *settings, const GfGeometry *field,
                                 int n_slices);

/* In views.c. Adds a projection's last stages to a copy of attenuations: from the real detector
 * onto the upright one, and weighted. Borrows the geometry. */
GfProjections gf_views_new (const GfProjections *attenuations, const GfGeometry *geometry,
                            GfMethod method);

/* In ramp.c. Fills GfFilterRowsOp's arrays, `bins` of each, so that a row is filtered as if
 * ⌈bins/2⌉ copies of each end value, and then zeros, lay beyond it. */
void gf_ramp_build (GfWindow window, double cutoff, int bins, float *kernel, float *edge_weights);

/* In field.c. For each of these rows of the attenuations, whether the sample overflows there. The
 * answer does not depend on the other rows asked about, but for a cone beam or a sinogram, whose
 * rows are all judged together. Free with g_free (). */
guint8 *gf_field_find_overflows (const GfProjections *attenuations, const GfGeometry *geometry,
                                 GfRowRange rows, GfTask *task, GError **error);

/* A typical line integral through the sample, in voxels. It is of whole views, and so the same
 * whichever slices are made. */
gboolean gf_field_measure_level (const GfProjections *attenuations, const GfGeometry *geometry,
                                 double *level, GfTask *task, GError **error);

/* The geometry with the disc that `iterative` solves for its field of view. It borrows the
 * original's arrays. */
GfGeometry gf_field_new (const GfGeometry *geometry, gboolean overflows);

/* The pixels around the disc, in the slice's coordinates. */
GfRect gf_field_area (const GfGeometry *field);

/* The reciprocal of a ray's length in the disc, or less for a ray that counts for less. */
float gf_field_weigh_ray (const GfGeometry *field, int bin, int row);

/* Some slices, or the same area of each. */
typedef struct
{
  GfPlaneStack slices;
  GfRect area;
} GfSlab;

/* Both use the top left corner of `room`. */
GfSlab gf_slab_in (const GfPlane *room, GfRowRange slices, const GfRect *area);
GfPlaneStack gf_slab_views_in (const GfPlane *room, int n_views, GfRowRange rows);

/* The op's beam and slices are filled in here. `by_distance` is as in GfConeBackProjectOp. */
void gf_slab_back_project (GfDevice *device, const GfGeometry *geometry, const GfSlab *slab,
                           GfStackBackProjectOp op, bool by_distance);

/* Only a sinogram's slice can add to the views. */
void gf_slab_project (GfDevice *device, const GfGeometry *geometry, const GfSlab *slab,
                      const GfView *directions, const GfPlaneStack *views, bool accumulate);

/* gf_device_stage (), with fractions of the work on these slices. */
gboolean gf_slab_stage (GfDevice *device, const GfSolverJob *job, GfRowRange slices, double start,
                        double end);

/* Memory for the queue's next slice, or NULL if the device has failed; and sending it, filled. */
GfImage *gf_slab_new_slice (GfDevice *device, const GfSolverJob *job);
void gf_slab_send_slice (GfDevice *device, GfSolverJob *job, GfImage *slice);

/* Downloads what the job wants of the slab. */
void gf_slab_deliver (GfDevice *device, GfSolverJob *job, const GfSlab *slab);
