/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/solve/slab.h"

GfSlab
gf_slab_in (const GfPlane *room, GfRowRange slices, const GfRect *area)
{
  return (GfSlab){ { gf_plane_corner (room, area->width, slices.count * area->height), area->height,
                     slices.first },
                   *area };
}

GfPlaneStack
gf_slab_views_in (const GfPlane *room, int n_views, GfRowRange rows)
{
  return (GfPlaneStack){ gf_plane_corner (room, room->width, n_views * rows.count), rows.count,
                         rows.first };
}

static GfCone
cone_beam (const GfGeometry *geometry, const GfSlab *slab)
{
  return (GfCone){ .distance = geometry->distance > 0.0 ? (float) geometry->distance : INFINITY,
                   .axis_bin = (float) geometry->axis_bin,
                   .middle_row = (float) geometry->middle_row,
                   .axis_pixel = (float) (slab->area.width - 1) / 2.0f };
}

void
gf_slab_back_project (GfDevice *device, const GfGeometry *geometry, const GfSlab *slab,
                      GfStackBackProjectOp op, bool by_distance)
{
  op.beam = gf_geometry_beam (geometry, &slab->area);
  op.slices = slab->slices;
  if (geometry->distance > 0.0)
    GF_DEVICE_CALL (device, cone_back_project,
                    &(GfConeBackProjectOp){ op.views, op.directions, cone_beam (geometry, slab),
                                            (float) op.radius, op.scale, by_distance, op.accumulate,
                                            op.non_negative, op.slices });
  else if (geometry->is_sinogram)
    GF_DEVICE_CALL (device, back_project,
                    &(GfBackProjectOp){ op.views.plane, op.directions, op.beam, op.radius, op.scale,
                                        op.accumulate, op.non_negative, op.slices.plane });
  else
    GF_DEVICE_CALL (device, stack_back_project, &op);
}

void
gf_slab_project (GfDevice *device, const GfGeometry *geometry, const GfSlab *slab,
                 const GfView *directions, const GfPlaneStack *views, bool accumulate)
{
  if (geometry->is_sinogram)
    GF_DEVICE_CALL (device, project,
                    &(GfProjectOp){ .image = slab->slices.plane,
                                    .views = directions,
                                    .beam = gf_geometry_beam (geometry, &slab->area),
                                    .scale = 1.0f,
                                    .accumulate = accumulate,
                                    .sinogram = views->plane });
  else /* Smoothing spreads the slices by a voxel. */
    GF_DEVICE_CALL (device, cone_project,
                    &(GfConeProjectOp){ slab->slices, directions, cone_beam (geometry, slab),
                                        (float) geometry->radius + 1.0f, *views });
}

gboolean
gf_slab_stage (GfDevice *device, const GfSolverJob *job, GfRowRange slices, double start,
               double end)
{
  const int first = MAX (slices.first, job->first);
  const double done = first - job->first, total = job->end - job->first;
  const double wanted = MIN (slices.first + slices.count, job->end) - first;

  return gf_device_stage (device, (done + start * wanted) / total, (done + end * wanted) / total);
}

GfImage *
gf_slab_new_slice (GfDevice *device, const GfSolverJob *job)
{
  GfImage *slice = gf_queue_reuse (job->queue);
  GError *error = NULL;

  if (!slice
      && !(slice = gf_image_new (&(GfFormat){ GF_SAMPLE_FLOAT, 1 }, job->area.width,
                                 job->area.height, &error)))
    gf_device_fail (device, error);
  return slice;
}

void
gf_slab_send_slice (GfDevice *device, GfSolverJob *job, GfImage *slice)
{
  GError *error = NULL;

  if (!gf_device_finish (device))
    gf_image_free (slice);
  else if (!gf_queue_send (job->queue, job->next++, slice, &error))
    gf_device_fail (device, error);
}

void
gf_slab_deliver (GfDevice *device, GfSolverJob *job, const GfSlab *slab)
{
  const GfPlaneStack *slices = &slab->slices;
  const int end = MIN (job->end, slices->first + gf_plane_stack_count (slices));
  const GfRect *made = &slab->area;
  const GfRect part = gf_rect_intersect (*made, job->area);
  GfImage *slice;

  for (int i = MAX (job->next, slices->first);
       i < end && part.width > 0 && part.height > 0 && !device->error; i++)
    {
      const GfPlane whole = gf_plane_stack_get (slices, i - slices->first);
      const GfPlane plane = gf_plane_crop (
          &whole, &(GfRect){ part.x - made->x, part.y - made->y, part.width, part.height });

      if (!job->queue)
        GF_DEVICE_CALL (device, download, &plane, part.x, part.y, gf_channel_write,
                        &job->channels[i]);
      else if ((slice = gf_slab_new_slice (device, job)))
        {
          GF_DEVICE_CALL (device, download, &plane, 0, 0, gf_image_write, slice);
          gf_slab_send_slice (device, job, slice);
        }
    }
}
