/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The PREFIX.log of Bruker's SkyScan. Its pixel size is that at the axis, after any binning. */

#include "files/scans/scanner.h"

static void
convert (GfScanner *scanner, double *values, int height)
{
  values[GF_KEY_PIXEL_SIZE] *=
      values[GF_KEY_DETECTOR_DISTANCE] / values[GF_KEY_SOURCE_DISTANCE] / 1000.0;
  values[GF_KEY_SOURCE_OFFSET] -= (height - 1) / 2.0;
  if (gf_scanner_says (scanner, "Acquisition/Rotation Direction", "^CW"))
    values[GF_KEY_STEP] *= -1.0;
  scanner->n_uncounted = gf_scanner_says (scanner, "System/Scanner", "1172");
}

const GfScannerFormat gf_bruker_format = {
  .extension = "log",
  .signature = "^\\s*(Scanner\\s*=\\s*(Sky|Bruker)|(Object|Camera) to Source \\(mm\\)\\s*=)",
  .keys = { [GF_KEY_SOURCE_DISTANCE] = "Acquisition/Object to Source (mm)",
            [GF_KEY_DETECTOR_DISTANCE] = "Acquisition/Camera to Source (mm)",
            [GF_KEY_PIXEL_SIZE] = "Acquisition/Image Pixel Size (um)",
            [GF_KEY_SOURCE_OFFSET] = "Acquisition/Optical Axis (line)",
            [GF_KEY_COUNT] = "Acquisition/Number Of Files",
            [GF_KEY_STEP] = "Acquisition/Rotation Step (deg)",
            [GF_KEY_WIDTH] = "Acquisition/Number Of Columns",
            [GF_KEY_HEIGHT] = "Acquisition/Number Of Rows",
            [GF_KEY_PREFIX] = "Acquisition/Filename Prefix",
            [GF_KEY_DIGITS] = "Acquisition/Filename Index Length" },
  .convert = convert,
};
