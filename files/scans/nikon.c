/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Nikon's NAME.xtekct. Like CIL, this leaves aside the angles in NAME.ang and NAME_ctdata.txt. */

#include "files/scans/scanner.h"

static void
convert (G_GNUC_UNUSED GfScanner *scanner, double *values, G_GNUC_UNUSED int height)
{
  const double offset = values[GF_KEY_SOURCE_OFFSET];

  values[GF_KEY_SOURCE_OFFSET] = isnan (offset) ? 0.0 : offset / values[GF_KEY_PIXEL_SIZE];
  values[GF_KEY_START_ANGLE] = fmod (-values[GF_KEY_START_ANGLE], 360.0);
  values[GF_KEY_STEP] *= -1.0;
}

const GfScannerFormat gf_nikon_format = {
  .extension = "xtekct",
  .keys = { [GF_KEY_SOURCE_DISTANCE] = "XTekCT/SrcToObject",
            [GF_KEY_DETECTOR_DISTANCE] = "XTekCT/SrcToDetector",
            [GF_KEY_PIXEL_SIZE] = "XTekCT/DetectorPixelSizeX",
            [GF_KEY_SOURCE_OFFSET] = "XTekCT/DetectorOffsetY",
            [GF_KEY_WHITE_LEVEL] = "XTekCT/WhiteLevel",
            [GF_KEY_COUNT] = "XTekCT/Projections",
            [GF_KEY_STEP] = "XTekCT/AngularStep",
            [GF_KEY_START_ANGLE] = "XTekCT/InitialAngle",
            [GF_KEY_WIDTH] = "XTekCT/DetectorPixelsX",
            [GF_KEY_HEIGHT] = "XTekCT/DetectorPixelsY",
            [GF_KEY_PIXEL_HEIGHT] = "XTekCT/DetectorPixelSizeY",
            [GF_KEY_PREFIX] = "XTekCT/Name",
            [GF_KEY_SUBFOLDER] = "XTekCT/InputFolderName" },
  .convert = convert,
};
