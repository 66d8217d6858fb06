/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/setup.h"

#include <glib/gi18n-lib.h>

void
gf_describe_scan (const GfScanData *scan, GfNotes *notes)
{
  const GfStack *stacks = scan->stacks;
  const GfRegion projections = gf_stack_shape (&stacks[GF_FRAME_PROJECTION]).region;

  gf_notes_add (notes, GF_NOTE_DETAIL,
                _ ("Projections: %d of %d × %d pixels; flats: %d; darks: %d; other files "
                   "passed over: %d"),
                projections.n_pages, projections.area.width, projections.area.height,
                stacks[GF_FRAME_FLAT].n_pages, stacks[GF_FRAME_DARK].n_pages, scan->n_passed_over);
  if (stacks[GF_FRAME_PROJECTION].n_pages > 0 && stacks->pages->format.to_light[GF_LIGHT_LINEAR])
    gf_notes_add (notes, GF_NOTE_DETAIL, "%s",
                  _ ("They are photographs, so their tone curve is undone unless input is sum"));
}

void
gf_describe_detector (const GfDetector *detector, GfNotes *notes)
{
  if (detector->estimated_white != 0.0)
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  _ ("Open beam: estimated as %g, since there are neither flats nor white-level"),
                  detector->estimated_white);
  if (detector->change)
    gf_notes_add (notes, GF_NOTE_DETAIL, "%s",
                  _ ("Flats: interpolated between those before and after the scan"));
  if (detector->n_dead > 0 || detector->n_shadowed > 0 || detector->spot_share > 0.0
      || detector->most_drift > 0.0f)
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  _ ("Repair: dead or erratic pixels: %d; shadowed columns: %d; bright spots: "
                     "%.2g%% of the samples; the beam's drift: up to %.1f%%"),
                  detector->n_dead, detector->n_shadowed, 100.0 * detector->spot_share,
                  100.0 * detector->most_drift);
  if (detector->least_spot > 1.0f)
    gf_notes_add (notes, GF_NOTE_DETAIL, "%s",
                  _ ("Repair: small bright details turn with the sample, so only spots well above "
                     "the open beam are mended"));
}

static void
describe_angles (const GfGeometrySettings *settings, const GfScanData *scan, GfNotes *notes)
{
  g_autofree double *angles = gf_geometry_angles (settings, scan);
  double least = angles[0], most = angles[0];

  for (int i = 1; i < scan->stacks[GF_FRAME_PROJECTION].n_pages; i++)
    {
      least = MIN (least, angles[i]);
      most = MAX (most, angles[i]);
    }
  if (scan->angles)
    gf_notes_add (notes, GF_NOTE_DETAIL, _ ("Angles: between %g° and %g°, from %s"), least, most,
                  scan->angles_origin);
  else
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  settings->include_end
                      ? _ ("Angles: from %g° over %g°, with the end, in steps of %.4g°")
                      : _ ("Angles: from %g° over %g°, without the end, in steps of %.4g°"),
                  settings->start_angle, settings->angle_range, angles[1] - angles[0]);
}

void
gf_describe_geometry (const GfReconstructSettings *settings, const GfScanData *scan,
                      const GfGeometry *geometry, GfNotes *notes)
{
  const GfArcs *arcs = geometry->arcs;
  const gboolean is_cone = geometry->distance > 0.0;
  const double fan =
      is_cone ? 2.0 * asin (geometry->radius / geometry->distance) * 180.0 / G_PI : 0.0;
  const char *kind = geometry->overlap > 0.0    ? _ (", in a full turn about an offset axis")
                     : is_cone && !arcs->closed ? _ (", in a short scan")
                                                : "";

  describe_angles (&settings->geometry, scan, notes);
  if (is_cone)
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  geometry->height > 1
                      ? _ ("Geometry: a cone beam, %g mm to the axis and %g mm to the detector%s")
                      : _ ("Geometry: a fan beam, %g mm to the axis and %g mm to the detector%s"),
                  settings->geometry.source_distance, settings->geometry.detector_distance, kind);
  else
    gf_notes_add (notes, GF_NOTE_DETAIL, _ ("Geometry: a parallel beam%s"), kind);
  if (gf_method_filters (settings->solver.method) && !arcs->closed
      && arcs->span + 2.0 * arcs->step < 179.0 + fan)
    gf_notes_add (
        notes, GF_NOTE_WARNING, "%s",
        _ ("Some directions are missing, so the slices will be smeared: it takes 180° "
           "and the angle of the beam's fan. The method iterative does better with fewer"));
}

void
gf_describe_volume (const GfVolumePlan *plan, GfNotes *notes)
{
  const int last = plan->first + plan->count - 1;

  if (plan->voxel_size == 0.0)
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  _ ("Volume: slices %d to %d, of %d × %d voxels; attenuation per pixel"),
                  plan->first, last, plan->side, plan->side);
  else
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  _ ("Volume: slices %d to %d, of %d × %d voxels of %g mm; attenuation in 1/mm"),
                  plan->first, last, plan->side, plan->side, plan->voxel_size);
}

void
gf_describe_as_range (GfGeometrySettings *settings, const GfScanData *scan)
{
  const int count = scan->stacks[GF_FRAME_PROJECTION].n_pages;
  g_autofree double *angles = gf_geometry_angles (settings, scan);
  const double step = (angles[count - 1] - angles[0]) / (count - 1);
  gboolean is_even = scan->angles && fabs (step * count) >= 1.0 && fabs (step * count) <= 3600.0;

  for (int i = 1; i < count; i++)
    is_even &= fabs (angles[i] - angles[0] - i * step) < fabs (step) / 2.0;
  if (is_even)
    {
      settings->angle_range = round (step * count * 100.0) / 100.0;
      settings->include_end = FALSE;
    }
}

char *
gf_describe_for_record (const GfSettings *settings)
{
  const GfFilter *filter = settings->filter;
  GString *record = g_string_new (GF_VOLUME_RECORD);

  for (const GfParam *param = filter->params; param < filter->params + filter->n_params; param++)
    if (!(param->flags & (GF_PARAM_INPUT | GF_PARAM_OUTPUT))
        && param->offset != offsetof (GfReconstructSettings, first_slice)
        && param->offset != offsetof (GfReconstructSettings, last_slice)
        && !(param->revision && gf_settings_get (settings, param) == param->default_value))
      {
        g_autofree char *pair = gf_settings_format_pair (settings, param);

        g_string_append_printf (record, "%s ", pair);
      }
  return g_strchomp (g_string_free (record, FALSE));
}
