/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/storage.h"

#include <glib/gstdio.h>
#include <stdio.h>

#include "files/scans/layouts.h"
#include "files/scans/paths.h"

static gboolean
is_hdf5 (const char *path)
{
  static const char signature[] = "\x89HDF\r\n\x1a\n";
  char start[sizeof signature] = "";
  FILE *file = g_fopen (path, "rb");

  if (file)
    {
      start[fread (start, 1, sizeof start - 1, file)] = '\0';
      fclose (file);
    }
  /* The signature may also stand behind a block of the user's. */
  return g_str_equal (start, signature) || gf_path_has_extension (path, "h5|hdf5?|nxs?");
}

static GfScanData *
open_scan (const GfScanRequest *request, GError **error)
{
  GStatBuf status;

  if (g_stat (request->path, &status) != 0)
    {
      gf_path_fail_with_errno (request->path, error);
      return NULL;
    }
  return g_file_test (request->path, G_FILE_TEST_IS_REGULAR) && is_hdf5 (request->path)
             ? gf_hdf5_scan_open (request, error)
             : gf_image_scan_open (request, error);
}

const GfStorage gf_file_storage = { .open_scan = open_scan, .create_volume = gf_volume_file_new };
