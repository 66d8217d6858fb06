/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The NAME.pca of Waygate's Phoenix. VoxelSizeX allows for binning, which PixelsizeX may not. */

#include "files/scans/scanner.h"

static void
convert (G_GNUC_UNUSED GfScanner *scanner, double *values, int height)
{
  const double magnification = values[GF_KEY_DETECTOR_DISTANCE] / values[GF_KEY_SOURCE_DISTANCE];

  values[GF_KEY_PIXEL_SIZE] *= magnification;
  values[GF_KEY_PIXEL_HEIGHT] *= magnification;
  values[GF_KEY_SOURCE_OFFSET] -= (height - 1) / 2.0;
  values[GF_KEY_STEP] /= values[GF_KEY_COUNT];
}

const GfScannerFormat gf_waygate_format = {
  .extension = "pca",
  .keys = { [GF_KEY_SOURCE_DISTANCE] = "Geometry/FOD",
            [GF_KEY_DETECTOR_DISTANCE] = "Geometry/FDD",
            [GF_KEY_PIXEL_SIZE] = "Geometry/VoxelSizeX",
            [GF_KEY_SOURCE_OFFSET] = "Geometry/cy",
            [GF_KEY_WHITE_LEVEL] = "Image/FreeRay",
            [GF_KEY_COUNT] = "CT/NumberImages",
            [GF_KEY_STEP] = "CT/RotationSector",
            [GF_KEY_WIDTH] = "Image/DimX",
            [GF_KEY_HEIGHT] = "Image/DimY",
            [GF_KEY_PIXEL_HEIGHT] = "Geometry/VoxelSizeY" },
  .convert = convert,
};
