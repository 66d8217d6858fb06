/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The two ways in which a scan is stored, the lists of angles that go with either, and volumes. */

#pragma once

#include "engine/filters/tomography/storage.h"

/* Its frames are the pages of image files. Checks every file's header, and finds
 * angles.txt if the request names no other angles. */
GfScanData *gf_image_scan_open (const GfScanRequest *request, GError **error);

/* An HDF5 file, laid out as Data Exchange or NXtomo. A build without libhdf5 gives an error that
 * says so. */
GfScanData *gf_hdf5_scan_open (const GfScanRequest *request, GError **error);

/* In angles.c. Reads a list as people save it. An array of doubles, in degrees. The file has an
 * angle on each line, or all on one. It may have a header, comments, other columns and decimal
 * commas. */
GArray *gf_angles_read (const char *path, GError **error);

/* Whether they span no more than a full turn in radians would, and too much to be a scan in
 * degrees. */
gboolean gf_angles_look_like_radians (const double *angles, int count);

/* Copies the angles, which are from `path`, into the scan. Refuses them if they are all alike,
 * look like radians, or are not as many as the projections. */
gboolean gf_angles_give (GfScanData *scan, const char *path, const GArray *angles, GError **error);

/* In volume.c. Writes one file, or a folder with a TIFF for each slice. */
GfVolumeFile *gf_volume_file_new (const GfVolumePlan *plan, GError **error);
