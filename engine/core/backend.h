/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a back end implements, and the engine's functions that it may call.
 *
 * A device is one job's handle on a back end. Its primitives run in order, perhaps asynchronously;
 * the caller may reuse arrays in host memory on return. As in cairo, the first error stays in the
 * device, and the engine checks it once, at the end. */

#pragma once

#include "engine/core/image.h"
#include "engine/core/parallel.h"
#include "engine/primitives/list.h"
#include "engine/primitives/pixel-math.h"

/* The most bytes that an upload or a download moves between two chances to cancel. */
#define GF_LARGEST_TRANSFER ((gsize) 64 << 20)

typedef struct GfDevice GfDevice;

/* An array in host memory, and where upload_tables has put it. */
typedef struct
{
  gconstpointer host;
  gsize size;
  gpointer on_device;
} GfTable;

/* GfFilterRowsOp and then GfBackProjectOp, without linear interpolation's aliases above 0.625
 * cycles a bin. The callback is called from several threads at once. */
typedef struct
{
  GfPlane sinogram; /* weighted */
  const float *kernel, *edge_weights;
  const GfView *views;
  GfBeam beam;
  double radius;
  bool non_negative;
  GfRect area;          /* the beam's pixel (0, 0) is its corner */
  GfTransferFunc write; /* the slice, as one float channel */
  gpointer target;
} GfFourierOp;

/* The engine calls none of these on a device that has failed, but for release and close. */
typedef struct
{
  /* Returns 64-byte aligned memory, or fails the device with GF_ERROR_MEMORY. */
  gpointer (*allocate) (GfDevice *device, gsize size);
  void (*release) (GfDevice *device, gpointer memory);

  /* The curve's tables where this back end can read them, until the next call. */
  const GfCurveTables *(*load_curve) (GfDevice *device, const GfCurve *curve);

  /* Puts tables where this back end can read them, which may be where they are. Returns the memory
   * to give back when they are done with, or NULL. */
  gpointer (*upload_tables) (GfDevice *device, GfTable *tables, int n_tables);

  /* Moves a whole plane. `func` runs on the calling thread, and sees the plane's first pixel as (x,
   * y). A download may defer calling it until a later call or finish. */
  void (*upload) (GfDevice *device, const GfPlane *plane, int x, int y, GfTransferFunc func,
                  gpointer data);
  void (*download) (GfDevice *device, const GfPlane *plane, int x, int y, GfTransferFunc func,
                    gpointer data);

#define GF_MEMBER(name, Op) void (*(name)) (GfDevice * device, const Op *op);
  GF_PRIMITIVES (GF_MEMBER)
#undef GF_MEMBER

  /* NULL on the card: see GfJob's `cpu_only`. */
  void (*fourier) (GfDevice *device, const GfFourierOp *op);

  /* Waits for everything, downloads included. */
  void (*finish) (GfDevice *device);

  /* Call it once all memory is given back. It also frees the error. */
  void (*close) (GfDevice *device);
} GfBackend;

typedef enum
{
  GF_DEVICE_GPU,
  GF_DEVICE_CPU,
  GF_DEVICE_CPU_PART /* one thread of a CPU device, from gf_device_divide () */
} GfDeviceKind;

typedef struct GfAllocation GfAllocation;

/* A back end puts this first in its own struct, sets the fields before n_threads, and zeroes the
 * rest. */
struct GfDevice
{
  const GfBackend *backend;
  GfDeviceKind kind;
  gsize strip_budget;    /* bytes of working memory at which the back end is fastest */
  gsize resident_budget; /* likewise, for a picture that is whole on the card already */
  gsize memory_budget;   /* the most bytes that a job should plan to hold */
  /* A strip's least width and height, in multiples of the filter's margin, which each cut
   * repeats. */
  int least_margins[2];

  int n_threads;
  GError *error;
  GfAllocation *allocations;
  GfDevice *parts; /* once it has been divided */
  gboolean (*progress) (double fraction, gpointer data);
  gpointer progress_data;
  double stage_start, stage_end;
};

/* Takes `error`, and keeps it if it is the first. */
void gf_device_fail (GfDevice *device, GError *error);

/* Reports how much of the current primitive is done. Call it at least every 100 ms, on the job's
 * thread, and stop if it returns FALSE. */
gboolean gf_device_report (GfDevice *device, double fraction);

/* The back end's memory, kept for reuse when given back. NULL if the device has failed. */
gpointer gf_device_take (GfDevice *device, gsize size);
void gf_device_give_back (GfDevice *device, gpointer memory);

/* Releases the memory that was given back. */
void gf_device_trim (GfDevice *device);

/* The bytes that the device holds, in use or not. */
gsize gf_device_count_bytes (const GfDevice *device);

gsize gf_plane_stride (GfSample sample, int channels, int width);

/* cpu/ */
GfDevice *gf_cpu_open (void);
const char *gf_cpu_path_name (void); /* "AVX2", say */

/* gpu/. Starting returns at once; the name and opening wait for it. A missing driver or card gives
 * an error with *present FALSE. */
void gf_gpu_start (void);
gboolean gf_gpu_has_started (void);
const char *gf_gpu_name (GError **error);
const char *gf_gpu_details (void); /* of the card and the driver, or empty */
GfDevice *gf_gpu_open (gboolean *present, GError **error);

/* Waits for the start, and briefly for all kernels to load. TRUE if they are still loading, as when
 * the driver must compile them for a card that is newer than this copy. */
gboolean gf_gpu_is_compiling (void);

/* Before any job, tests can make a large card behave like a small one, and shorten the time until
 * an idle card is released or a failing one is retried. */
void gf_gpu_limit_shared_memory (int bytes);
void gf_gpu_limit_multiprocessors (int count);
void gf_gpu_set_idle_timeout (GTimeSpan idle_timeout);
