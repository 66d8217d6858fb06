/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tomography/setup.h"

#include <glib/gi18n-lib.h>

static void
forget_detector (GfScanSetup *setup)
{
  setup->is_aligned = FALSE;
  gf_notes_clear (&setup->alignment.doubts);
  g_clear_pointer (&setup->geometry, gf_geometry_free);
  g_clear_pointer (&setup->detector, gf_detector_free);
}

void
gf_scan_setup_clear (GfScanSetup *setup)
{
  forget_detector (setup);
  g_clear_pointer (&setup->scan, gf_scan_data_free);
}

static gboolean
includes_end (const GfReconstructSettings *settings)
{
  return settings->geometry.include_end && !settings->geometry.find_angles
         && !settings->angles_file;
}

gboolean
gf_scan_setup_is_open (const GfScanSetup *setup, const GfReconstructSettings *settings)
{
  const GfReconstructSettings *opened = &setup->opened;

  /* The switch only matters to a scan that may have angles of its own. */
  return setup->scan && opened->scan == settings->scan
         && opened->angles_file == settings->angles_file
         && memcmp (opened->patterns, settings->patterns, sizeof opened->patterns) == 0
         && (!setup->scan->stated_in || includes_end (opened) == includes_end (settings))
         && (opened->geometry.find_angles == settings->geometry.find_angles
             || (opened->geometry.find_angles && !setup->scan->angles));
}

gboolean
gf_scan_setup_open (GfScanSetup *setup, const GfReconstructSettings *settings,
                    const GfStorage *storage, GfNotes *notes, GError **error)
{
  /* Angles that are named in a file outrank a range, and a range outranks the scan's own. */
  GfScanRequest request = { .path = gf_text_string (settings->scan),
                            .angles_file = gf_text_string (settings->angles_file),
                            .output = gf_text_string (settings->output),
                            .has_own_angles = settings->geometry.find_angles,
                            .includes_end = includes_end (settings) };

  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    request.patterns[kind] = gf_text_string (settings->patterns[kind]);
  if (!gf_scan_setup_is_open (setup, settings))
    {
      gf_scan_setup_clear (setup);
      setup->opened = *settings;
      if (!settings->scan)
        return gf_refuse (error, _ ("Name the scan's folder or file"));
      if (!(setup->scan = storage->open_scan (&request, error)))
        return FALSE;
    }
  gf_describe_scan (setup->scan, notes);
  return TRUE;
}

static gboolean
same_detector (const GfDetectorSettings *a, const GfDetectorSettings *b)
{
  return a->input == b->input && a->white_level == b->white_level
         && a->black_level == b->black_level && a->axis == b->axis && a->repair == b->repair
         && a->binning == b->binning;
}

gboolean
gf_scan_setup_calibrate (GfScanSetup *setup, const GfReconstructSettings *settings, GfTask *task,
                         double share, GfNotes *notes, GError **error)
{
  if (!setup->detector || !same_detector (&setup->detector->settings, &settings->detector))
    {
      forget_detector (setup);
      if (!(setup->detector =
                gf_detector_new (setup->scan, &settings->detector, task, share, error)))
        return FALSE;
    }
  gf_describe_detector (setup->detector, notes);
  return TRUE;
}

/* A centre that is given is only where the search for the tilt starts, so it can be dragged without
 * another search. */
static gboolean
is_measured (const GfScanSetup *setup, const GfGeometrySettings *wanted)
{
  const GfGeometrySettings *asked = &setup->asked, *measured = &setup->measured;
  const gboolean same_angles = wanted->find_angles
                                   ? asked->find_angles
                                   : wanted->angle_range == measured->angle_range
                                         && wanted->include_end == measured->include_end;

  return setup->is_aligned && same_angles && (asked->find_center || !wanted->find_center)
         && (wanted->find_tilt ? asked->find_tilt : wanted->tilt == measured->tilt)
         && wanted->force == asked->force && wanted->source_offset == asked->source_offset
         && gf_geometry_distance (wanted, 1) == gf_geometry_distance (asked, 1);
}

/* Where the open beam had to be guessed, it may well be a flat. */
static void
note_look_alike (const GfScanSetup *setup, GfNotes *doubts)
{
  const GfText *patterns = setup->opened.patterns;
  const gboolean is_doubt = setup->detector->estimated_white != 0.0 && !setup->scan->stated_in
                            && !patterns[GF_FRAME_PROJECTION] && !patterns[GF_FRAME_FLAT];
  g_autofree char *name =
      setup->scan->look_alike ? g_filename_display_name (setup->scan->look_alike) : NULL;

  if (name)
    gf_notes_add (doubts, is_doubt ? GF_NOTE_WARNING : GF_NOTE_DETAIL,
                  _ ("%s is passed over, though it has the projections' size. If it is part of the "
                     "scan, name it with flats, darks or projections; else set flats to none"),
                  name);
}

gboolean
gf_scan_setup_align (GfScanSetup *setup, GfReconstructSettings *settings, GfTask *task,
                     double share, GfNotes *notes, GfNotes *doubts, GError **error)
{
  GfGeometrySettings *wanted = &settings->geometry;
  const GfGeometrySettings *measured = &setup->measured;

  if (!gf_geometry_settings_check (wanted, error))
    return FALSE;
  if (!is_measured (setup, wanted))
    {
      gf_notes_clear (&setup->alignment.doubts);
      setup->asked = setup->measured = *wanted;
      setup->is_aligned = gf_alignment_measure (setup->detector, &setup->measured,
                                                &setup->alignment, task, share, error);
      if (!setup->is_aligned)
        return FALSE;
    }
  gf_doubts_settle (&setup->detector->doubts, TRUE, doubts, NULL);
  note_look_alike (setup, doubts);
  gf_doubts_settle (&setup->alignment.doubts, TRUE, doubts, NULL);
  wanted->angle_range = measured->angle_range;
  wanted->include_end = measured->include_end;
  wanted->listed_error = measured->listed_error;
  wanted->source_offset = measured->source_offset;
  wanted->tilt = measured->tilt;
  if (wanted->find_center)
    wanted->center_offset = measured->center_offset;
  else
    gf_alignment_check_center (&setup->alignment, setup->detector, wanted, doubts);
  wanted->find_angles &= measured->find_angles;
  wanted->find_center = wanted->find_tilt = FALSE;
  g_clear_pointer (&setup->geometry, gf_geometry_free);
  if (!(setup->geometry = gf_geometry_new (wanted, setup->detector, error)))
    return FALSE;
  gf_describe_geometry (settings, setup->scan, setup->geometry, notes);
  return TRUE;
}
