/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The card as a device: its table of functions, and a job's budgets. */

#include "gpu/gpu.h"

/* A strip's upload and download then fit in the pinned slots together. */
#define STRIP_BUDGET (4 * GF_SLOT_SIZE)

/* The least size of a strip, in multiples of the filter's margin. Smaller strips only overlap the
 * kernels with the copies, which take longer, and each cut copies its margins twice. Vertical cuts
 * also make the copies slower. With larger values, default settings could need over 512 MB. */
#define LEAST_MARGINS_DOWN   56
#define LEAST_MARGINS_ACROSS 256

/* Leaves the rest of a large card to others, and keeps the kernels' indices within 32 bits. */
#define MAX_MEMORY_BUDGET ((gsize) 2 << 30)

/* Without copies to overlap, larger strips are faster. But nvJPEG's coders need room too. */
#define RESIDENT_SHARE 16

static void
close_device (GfDevice *device)
{
  GfGpu *gpu = (GfGpu *) device;

  GF_DRIVER_CALL (NULL, wait_for_stream, gpu->card->stream);
  gf_gpu_abandon_transfers (gpu);
  gf_gpu_unlock ();
}

#define MEMBER(name, Op) .name = gf_gpu_##name,

static const GfBackend backend = { .allocate = gf_gpu_allocate,
                                   .release = gf_gpu_release,
                                   .load_curve = gf_gpu_load_curve,
                                   .upload_tables = gf_gpu_upload_tables,
                                   .upload = gf_gpu_upload,
                                   .download = gf_gpu_download,
                                   .finish = gf_gpu_finish,
                                   .close = close_device,
                                   GF_PRIMITIVES (MEMBER) };

GfDevice *
gf_gpu_open (gboolean *present, GError **error)
{
  GfGpu *gpu = gf_gpu_lock (present, error);
  size_t available, total;

  if (!gpu)
    return NULL;

  GfDevice *device = &gpu->device;

  device->backend = &backend;
  device->kind = GF_DEVICE_GPU;
  if (!GF_GPU_CALL (gpu, get_memory_info, &available, &total))
    {
      g_propagate_error (error, g_error_copy (device->error));
      close_device (device);
      return NULL;
    }
  available += gf_device_count_bytes (device);
  device->memory_budget = MIN (available / 4 * 3, MAX_MEMORY_BUDGET);
  device->strip_budget = MIN (STRIP_BUDGET, device->memory_budget);
  device->resident_budget = total / RESIDENT_SHARE;
  device->least_margins[0] = LEAST_MARGINS_ACROSS;
  device->least_margins[1] = LEAST_MARGINS_DOWN;
  return device;
}
