/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments of Radon, Inverse Radon and Reconstruct. */

#pragma once

#include "engine/filters/tomography/storage.h"

enum
{
  GF_MAX_SCAN_SIZE = 32768 /* angles, bins, and a slice's side */
};

typedef enum
{
  GF_LAYOUT_ROWS,
  GF_LAYOUT_COLUMNS
} GfLayout;

/* Radon's `scale` and the inverse's `input`. */
typedef enum
{
  GF_VALUES_DISPLAY,
  GF_VALUES_SUM,
  GF_VALUES_TRANSMISSION
} GfValues;

typedef enum
{
  GF_GEOMETRY_RECORDED,
  GF_GEOMETRY_MANUAL
} GfGeometrySource;

typedef enum
{
  GF_METHOD_FBP,
  GF_METHOD_BACKPROJECTION,
  GF_METHOD_ITERATIVE,
  GF_METHOD_FOURIER
} GfMethod;

/* Whether it applies the ramp filter. */
static inline gboolean
gf_method_filters (GfMethod method)
{
  return method == GF_METHOD_FBP || method == GF_METHOD_FOURIER;
}

typedef enum
{
  GF_WINDOW_RAMP,
  GF_WINDOW_SHEPP_LOGAN,
  GF_WINDOW_COSINE,
  GF_WINDOW_HAMMING,
  GF_WINDOW_HANN
} GfWindow;

typedef struct
{
  GfMethod method;
  GfWindow window;
  double cutoff;
  int iterations;
  gboolean non_negative;
  double smoothing;
} GfSolverSettings;

static inline gboolean
gf_solver_smooths (const GfSolverSettings *solver)
{
  return solver->method == GF_METHOD_ITERATIVE && solver->smoothing > 0.0;
}

/* A sinogram's geometry: a parallel beam, at evenly stepped angles. */
typedef struct
{
  double start_angle, angle_range;
  gboolean include_end;
  double bin_width, center_offset;
  GfLayout layout;
  GfValues values;
} GfScan;

typedef struct
{
  int angles, bins;
  GfScan scan;
} GfRadonSettings;

typedef struct
{
  GfGeometrySource geometry;
  GfScan scan;
  int width, height;
  double white_level, black_level;
  gboolean find_center;
  int remove_rings;
  GfSolverSettings solver;
  gboolean stretch, force;
} GfInverseRadonSettings;

typedef enum
{
  GF_INPUT_TRANSMISSION,
  GF_INPUT_SUM
} GfProjectionValues;

typedef enum
{
  GF_ROTATION_VERTICAL,
  GF_ROTATION_HORIZONTAL
} GfRotationAxis;

typedef enum
{
  GF_REPAIR_AUTO,
  GF_REPAIR_NONE
} GfRepair;

/* How frames are converted to attenuations. */
typedef struct
{
  GfProjectionValues input;
  double white_level, black_level;
  GfRotationAxis axis;
  GfRepair repair;
  int binning;
} GfDetectorSettings;

/* Where the detector stood for each view. Lengths are in unbinned pixels, or in mm. */
typedef struct
{
  gboolean find_angles, find_center, find_tilt;
  double start_angle, angle_range;
  gboolean include_end;
  double center_offset, tilt;
  double pixel_size, source_distance, detector_distance;
  double source_offset; /* rows from the detector's middle down to a cone's central ray */
  gboolean force;       /* doubts do not stop the job, and what a scan states is not corrected */

  /* No argument: the views have shown that listed angles must be multiplied by 1 plus this. */
  double listed_error;
} GfGeometrySettings;

/* Paganin's phase retrieval, unless delta_beta is 0. */
typedef struct
{
  double delta_beta;
  double energy;   /* keV */
  double distance; /* mm from the sample to the detector, in a parallel beam */
} GfPhaseSettings;

typedef struct
{
  GfText scan, output;
  GfText patterns[GF_N_FRAME_KINDS];
  GfText angles_file;
  GfDetectorSettings detector;
  GfGeometrySettings geometry;
  int first_slice, last_slice; /* -1 is the last that there is */
  int remove_rings;
  GfSolverSettings solver;
  double beam_hardening;
  GfPhaseSettings phase;
} GfReconstructSettings;

GF_DECLARE_FILTER (reconstruct, GfReconstructSettings);
GF_DECLARE_FILTER (radon, GfRadonSettings);
GF_DECLARE_FILTER (inverse_radon, GfInverseRadonSettings);

enum
{
  GF_RECONSTRUCT_CENTER_OFFSET, /* places in GfResults */
  GF_RECONSTRUCT_TILT
};

/* A stack that has pages is taken for the projections, in place of the files, and must let several
 * threads read it. With an output file, the sink gets slices stretched for viewing: all, or the
 * middle one of many. */
extern const GfWork gf_reconstruct_work;
