/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scans and volumes, which may be far larger than memory, as a filter sees them. The engine opens
 * no file itself: files/storage.h supplies these. Their errors name the file. */

#pragma once

#include "engine/core/step.h"

typedef enum
{
  GF_FRAME_PROJECTION,
  GF_FRAME_FLAT, /* the beam without the sample */
  GF_FRAME_DARK, /* no beam */
  GF_N_FRAME_KINDS
} GfFrameKind;

/* Where a scan is. All but the path may be empty. */
typedef struct
{
  const char *path;
  const char *patterns[GF_N_FRAME_KINDS]; /* lists, with GF_LIST_SEPARATOR between their items */
  const char *angles_file;
  const char *output;      /* which must be no part of the scan */
  gboolean has_own_angles; /* if no file is named, look for the scan's own */
  gboolean includes_end;   /* a scanner's extra last image is a projection */
} GfScanRequest;

/* What a scan's own files give for one of Reconstruct's arguments, in that argument's unit. */
typedef struct
{
  const char *argument; /* NULL ends a list */
  const char *key;      /* where in the file it is */
  double value;         /* NaN if it cannot be read */
  gboolean is_optional; /* the scan can do without it */
} GfStatedValue;

enum
{
  GF_MOST_STATED = 8 /* with the end of the list */
};

/* A scan as its scanner recorded it. */
typedef struct GfScanData GfScanData;
struct GfScanData
{
  /* All pages are of one size, and several threads may read them at once. */
  GfStack stacks[GF_N_FRAME_KINDS];

  double *angles;      /* degrees, one for each projection; or NULL */
  char *angles_origin; /* where they were found, for the user */
  int n_later_flats;   /* the last so many were taken after the scan, and the others before; or 0 */
  int n_passed_over;   /* other files in the scan's folder */
  const char *look_alike; /* one of those that has the frames' size, as a file name; or NULL */
  const char *original;   /* its file or folder that fewest may read; NULL for the request's path */

  GfStatedValue stated[GF_MOST_STATED];
  const char *stated_in; /* the path of that file */

  void (*free) (GfScanData *scan);
};

static inline void
gf_scan_data_free (GfScanData *scan)
{
  scan->free (scan);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfScanData, gf_scan_data_free)

/* Some of a volume's square slices, and where they go. */
typedef struct
{
  const char *path;
  const char *original; /* the volume is no more readable than this file or folder */
  gboolean overwrite;
  int side;
  int first, count, total;
  double voxel_size;  /* in mm, or 0 */
  const char *record; /* one line that says how the whole volume is made */
  const char *range;  /* what the record of one file adds about these slices */
} GfVolumePlan;

/* Nothing shows under the plan's path until `finish` succeeds. */
typedef struct GfVolumeFile GfVolumeFile;
struct GfVolumeFile
{
  GfSink sink;        /* takes whole slices of float grey, in rising order */
  const char *remark; /* a translated sentence that the user should see, or NULL */
  gboolean (*finish) (GfVolumeFile *file, GError **error);
  void (*free) (GfVolumeFile *file);
};

static inline void
gf_volume_file_free (GfVolumeFile *file)
{
  file->free (file);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfVolumeFile, gf_volume_file_free)

struct GfStorage
{
  GfScanData *(*open_scan) (const GfScanRequest *request, GError **error);

  /* Fails if the volume's name is taken or the disk is too small. The error is G_FILE_ERROR_EXIST
   * only if all of the volume is there. */
  GfVolumeFile *(*create_volume) (const GfVolumePlan *plan, GError **error);
};

/* How every volume's record begins, so that an earlier result is not taken for projections. */
#define GF_VOLUME_RECORD "GPU Filters volume v1: "

/* The pattern for no flats, or no darks. */
#define GF_NO_FILES "none"
