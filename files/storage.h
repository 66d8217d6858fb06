/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scans and volumes in files, for filters with files of their own.
 *
 * A scan is a folder of image files, one such file of many pages, or an HDF5 file. A
 * volume is a TIFF, an NRRD, or a folder of numbered TIFFs, as its name says. */

#pragma once

#include "engine/filters/tomography/storage.h"

extern const GfStorage gf_file_storage;
