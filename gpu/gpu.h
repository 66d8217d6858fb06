/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The CUDA back end's device, and what its files offer each other. All work goes down one stream.
 */

#pragma once

#include "engine/core/backend.h"
#include "gpu/card.h"
#include "gpu/kernels/arguments.h"

/* Enough pinned memory for one strip coming back while the next goes out. Pinning is slow, so it is
 * small and reused. */
#define GF_N_SLOTS   6
#define GF_SLOT_SIZE ((gsize) 4 << 20)

/* A piece of pinned memory, and the copy that last used it. */
typedef struct
{
  guint8 *memory;
  CUevent copied;
  gboolean busy;

  /* For a download: the callback that gets the pixels. */
  GfTransferFunc deliver;
  gpointer data;
  GfRect area;
  gsize stride;
} GfSlot;

typedef struct
{
  GfDevice device;
  GfCard *card;

  GfSlot slots[GF_N_SLOTS];
  int next_slot;

  gpointer curve_tables;
  guint curve_serial;

  double rates[GF_N_MODULES]; /* measured, in GfLaunch's instructions a second */
  double queued_seconds;      /* an estimate of the work that the card may still have to do */
} GfGpu;

/* Calls the driver unless the device has failed, and fails the device if the call does. */
#define GF_GPU_CALL(gpu, member, ...)                                                              \
  (!(gpu)->device.error && GF_DRIVER_CALL (&(gpu)->device.error, member, __VA_ARGS__))

/* lifetime.c */

/* Starts CUDA if need be, waits until no other job has the card, and makes its context current. */
GfGpu *gf_gpu_lock (gboolean *present, GError **error);

/* Frees the device's error. If that was the card's failure, the context is given up too. */
void gf_gpu_unlock (void);

/* memory.c */

gpointer gf_gpu_allocate (GfDevice *device, gsize size);
void gf_gpu_release (GfDevice *device, gpointer memory);
const GfCurveTables *gf_gpu_load_curve (GfDevice *device, const GfCurve *curve);

/* Frees all that is kept between jobs, on the card and pinned. */
void gf_gpu_release_all (GfGpu *gpu);

/* launch.c */

typedef struct
{
  GfModule module;
  const char *kernel;
  int blocks[2];  /* across and down */
  int threads[3]; /* 0 means 1 */
  int shared_memory;
  double instructions; /* a rough count for each thread, to predict the launch's time */
  gpointer arguments;
} GfLaunch;

/* How many of the launch's blocks the card runs at once, or 1 if the device has failed. */
int gf_gpu_count_resident_blocks (GfGpu *gpu, const GfLaunch *launch);

/* Runs the grid in launches that are short enough not to freeze the desktop, reporting progress. */
void gf_gpu_launch (GfGpu *gpu, const GfLaunch *launch);

/* transfer.c */

void gf_gpu_upload (GfDevice *device, const GfPlane *plane, int x, int y, GfTransferFunc func,
                    gpointer data);
void gf_gpu_download (GfDevice *device, const GfPlane *plane, int x, int y, GfTransferFunc func,
                      gpointer data);
gpointer gf_gpu_upload_tables (GfDevice *device, GfTable *tables, int n_tables);
void gf_gpu_finish (GfDevice *device);

/* Forgets the copies under way, once the stream is idle. */
void gf_gpu_abandon_transfers (GfGpu *gpu);
void gf_gpu_free_slots (GfGpu *gpu);

/* The primitives, in a file for each family. */

#define GF_DECLARE(name, Op) void gf_gpu_##name (GfDevice *device, const Op *op);
GF_PRIMITIVES (GF_DECLARE)
#undef GF_DECLARE
