/* SPDX-License-Identifier: GPL-3.0-or-later */

/* NVIDIA's driver library, opened at run time so that the binaries load where there is none. */

#pragma once

#include <cuda.h>

#include "engine/core/error.h"

/* The version in each symbol is spelled out: cuda.h maps some names to versions that older drivers
 * lack. */
#define GF_DRIVER_FUNCTIONS(F)                                                                     \
  F (init, "cuInit", unsigned)                                                                     \
  F (get_version, "cuDriverGetVersion", int *)                                                     \
  F (get_error_string, "cuGetErrorString", CUresult, const char **)                                \
  F (get_device, "cuDeviceGet", CUdevice *, int)                                                   \
  F (get_name, "cuDeviceGetName", char *, int, CUdevice)                                           \
  F (get_attribute, "cuDeviceGetAttribute", int *, CUdevice_attribute, CUdevice)                   \
  F (retain_context, "cuDevicePrimaryCtxRetain", CUcontext *, CUdevice)                            \
  F (release_context, "cuDevicePrimaryCtxRelease_v2", CUdevice)                                    \
  F (set_context_flags, "cuDevicePrimaryCtxSetFlags_v2", CUdevice, unsigned)                       \
  F (push_context, "cuCtxPushCurrent_v2", CUcontext)                                               \
  F (pop_context, "cuCtxPopCurrent_v2", CUcontext *)                                               \
  F (load_module, "cuModuleLoadData", CUmodule *, const void *)                                    \
  F (unload_module, "cuModuleUnload", CUmodule)                                                    \
  F (get_function, "cuModuleGetFunction", CUfunction *, CUmodule, const char *)                    \
  F (set_function_attribute, "cuFuncSetAttribute", CUfunction, CUfunction_attribute, int)          \
  F (get_occupancy, "cuOccupancyMaxActiveBlocksPerMultiprocessor", int *, CUfunction, int, size_t) \
  F (launch, "cuLaunchKernel", CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,       \
     unsigned, unsigned, CUstream, void **, void **)                                               \
  F (get_memory_info, "cuMemGetInfo_v2", size_t *, size_t *)                                       \
  F (allocate, "cuMemAlloc_v2", CUdeviceptr *, size_t)                                             \
  F (free, "cuMemFree_v2", CUdeviceptr)                                                            \
  F (allocate_pinned, "cuMemHostAlloc", void **, size_t, unsigned)                                 \
  F (free_pinned, "cuMemFreeHost", void *)                                                         \
  F (copy, "cuMemcpy2DAsync_v2", const CUDA_MEMCPY2D *, CUstream)                                  \
  F (create_stream, "cuStreamCreate", CUstream *, unsigned)                                        \
  F (destroy_stream, "cuStreamDestroy_v2", CUstream)                                               \
  F (wait_for_stream, "cuStreamSynchronize", CUstream)                                             \
  F (create_event, "cuEventCreate", CUevent *, unsigned)                                           \
  F (destroy_event, "cuEventDestroy_v2", CUevent)                                                  \
  F (record_event, "cuEventRecord", CUevent, CUstream)                                             \
  F (wait_for_event, "cuEventSynchronize", CUevent)

typedef struct
{
#define GF_DRIVER_MEMBER(member, symbol, ...) CUresult (CUDAAPI *(member)) (__VA_ARGS__);
  GF_DRIVER_FUNCTIONS (GF_DRIVER_MEMBER)
#undef GF_DRIVER_MEMBER

  /* Set by a sticky error: a kernel's fault, or the watchdog. CUDA may then refuse this process a
   * new context. It belongs to whoever has the card. */
  gboolean has_faulted;
} GfDriver;

/* Valid once gf_driver_open () has succeeded. */
extern GfDriver gf_driver;

/* Call once. *present says whether there is a driver at all, usable or not. */
gboolean gf_driver_open (gboolean *present, GError **error);

/* Turns a result other than success into an error, and logs it for G_MESSAGES_DEBUG. Cleaning up
 * passes no `error`: nothing more can be done there, and the first failure is the one to show. */
gboolean gf_driver_check (CUresult result, const char *call, GError **error);

#define GF_DRIVER_CALL(error, member, ...)                                                         \
  gf_driver_check (gf_driver.member (__VA_ARGS__), #member, (error))
