/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The settings file of a lab's cone-beam scanner: an INI file beside its projections. */

#pragma once

#include "engine/filters/tomography/storage.h"

/* Lengths are in mm and angles in degrees, as Reconstruct takes them. */
typedef enum
{
  GF_KEY_SOURCE_DISTANCE,
  GF_KEY_DETECTOR_DISTANCE,
  GF_KEY_PIXEL_SIZE,
  GF_KEY_SOURCE_OFFSET,
  GF_KEY_WHITE_LEVEL,
  GF_KEY_START_ANGLE,
  GF_KEY_STEP,
  GF_KEY_COUNT,
  GF_KEY_WIDTH, /* a file may lack this and those after it */
  GF_KEY_HEIGHT,
  GF_KEY_PIXEL_HEIGHT,
  GF_KEY_PREFIX, /* of the projections' names */
  GF_KEY_DIGITS, /* after that */
  GF_KEY_SUBFOLDER,
  GF_N_KEYS
} GfScannerKey;

typedef struct GfScanner GfScanner;

typedef struct
{
  const char *extension;
  const char *signature;       /* a regular expression, if other programs use the extension too */
  const char *keys[GF_N_KEYS]; /* "Group/Key", or NULL */

  /* Turns the values from the scanner's terms into ours, for projections of so many rows. */
  void (*convert) (GfScanner *scanner, double *values, int height);
} GfScannerFormat;

extern const GfScannerFormat gf_nikon_format, gf_bruker_format, gf_waygate_format;

struct GfScanner
{
  const GfScannerFormat *format;
  char *path;
  GKeyFile *keys;
  GPtrArray *projections; /* borrowed GfNamedFiles whose names it accounts for; maybe none */
  int n_uncounted;        /* files of its count that need not be projections */
};

void gf_scanner_free (GfScanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfScanner, gf_scanner_free)

/* By its extension. NULL if the file is no scanner's settings. */
const GfScannerFormat *gf_scanner_format_of (const char *path);

/* Finds the one scan that any of the `files` describe, or leaves NULL. It must account for the file
 * `wanted` or for none of the `images`, unless that is NULL. Both arrays hold GfNamedFiles, and a
 * file with an empty name is one that the user named. */
gboolean gf_scanner_find (GPtrArray *files, const GPtrArray *images, const char *wanted,
                          GfScanner **found, GError **error);

/* Whether the key is there, and its value matches a regular expression in any letter case. */
gboolean gf_scanner_says (const GfScanner *scanner, const char *key, const char *pattern);

/* Checks the settings against the projections, and gives the scan what they state. A scan that has
 * its angles already may have any number of projections. */
gboolean gf_scanner_describe (GfScanner *scanner, const GfScanRequest *request, GfScanData *scan,
                              GError **error);
