/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Telling a scan's projections, flats and darks from the other files around them. */

#pragma once

#include "files/scans/scanner.h"
#include "files/scans/series.h"

typedef struct
{
  GPtrArray *files[GF_N_FRAME_KINDS]; /* of GfNamedFile, in order; they belong to `all` */
  GPtrArray *all;
  char *folder;
  GfScanner *scanner; /* or NULL */
  int n_passed_over;
  const char
      *look_alike; /* the name of a file like the projections that was passed over, or NULL */
} GfListing;

/* Looks in the scan's folder and its subfolders, or beside a scan that is one file. A
 * scanner's settings stand for their folder. Clear the
 * listing whether or not this succeeds. */
gboolean gf_listing_make (GfListing *listing, const GfScanRequest *request, GError **error);
void gf_listing_clear (GfListing *listing);
