/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The driver's entry points. Breaking one of the driver's rules aborts. */

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <dlfcn.h>
#include <functional>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <thread>
#include <vector>

#pragma GCC visibility push(default)
#include <cuda.h>

#include "tests/faults/stand-in/control.h"

GfStandIn gf_stand_in = { CUDA_VERSION,
                          { 227 << 10, 228 << 10, 1 << 10, 2048 },
                          (size_t) 1 << 30,
                          0,
                          getenv ("GF_STAND_IN_FAIL"),
                          CUDA_ERROR_LAUNCH_FAILED };
#pragma GCC visibility pop

#include "tests/faults/stand-in/blocks.h"

#define REQUIRE(condition)                                                                         \
  ((condition) ? (void) 0                                                                          \
               : (fprintf (stderr, "stand-in driver: broken rule: %s\n", #condition), abort ()))

/* Every entry point starts with one of these. */
#define ENTER()                                                                                    \
  const std::lock_guard<std::mutex> guard (lock);                                                  \
  if (fails (__func__))                                                                            \
  return (CUresult) gf_stand_in.failure
#define ENTER_CONTEXT()                                                                            \
  REQUIRE (context_depth > 0 || gf_stand_in.failed_name);                                          \
  ENTER ()

namespace
{

std::mutex lock;
thread_local int context_depth;
char handle;

/* Never destroyed: the back end's idle thread may still call while the process exits. */
auto &queue = *new std::deque<std::function<void ()>>;
auto &device_memory = *new std::map<CUdeviceptr, size_t>;
auto &shared_memory_limits = *new std::map<CUfunction, int>;
size_t n_completed;

/* Made on first use, since kernels announce themselves while the library loads. */
std::set<const Kernel *> &
unused_kernels ()
{
  static std::set<const Kernel *> kernels;

  return kernels;
}

bool
fails (const char *name)
{
  GfStandIn &state = gf_stand_in;
  const bool failing = ++state.n_calls == state.failing_call
                       || (state.failing_name && strcmp (state.failing_name, name) == 0);

  if (state.context_is_lost && context_depth > 0)
    {
      queue.clear ();
      return true;
    }
  if (failing && !state.failed_name)
    state.failed_name = name;
  if (state.failed_name && state.failure_is_sticky)
    queue.clear ();
  return failing || (state.failed_name && state.failure_is_sticky);
}

void
complete (size_t count)
{
  for (; n_completed < count && !queue.empty (); n_completed++)
    {
      queue.front () ();
      queue.pop_front ();
    }
}

bool
is_allocated (CUdeviceptr start, size_t size)
{
  auto allocation = device_memory.upper_bound (start);

  return allocation != device_memory.begin ()
         && start + size <= std::prev (allocation)->first + std::prev (allocation)->second;
}

template <typename Handle>
CUresult
give_handle (Handle *result)
{
  *result = reinterpret_cast<Handle> (&handle);
  return CUDA_SUCCESS;
}

/* A kernel is taken to use all the registers that its launch bounds allow. */
int
count_resident_blocks (CUfunction function, int threads, size_t shared_memory)
{
  const Kernel *kernel = reinterpret_cast<const Kernel *> (function);
  const GfStandInLimits &limits = gf_stand_in.limits;
  const int bytes = (int) shared_memory + limits.reserved_shared_memory;

  return std::min ({ (int) (kernel->min_blocks * kernel->max_threads) / threads,
                     limits.threads / threads, limits.shared_memory / std::max (bytes, 1) });
}

/* Calls that free take effect even when they report a failure, since the caller has no other way to
 * be rid of the thing. Once a call has failed, the context may not have become current. */
CUresult
drop (const char *name, int *count)
{
  REQUIRE (context_depth > 0 || gf_stand_in.failed_name);
  REQUIRE ((*count)-- > 0);
  return fails (name) ? (CUresult) gf_stand_in.failure : CUDA_SUCCESS;
}

}

void
announce_kernel (const Kernel *kernel)
{
  unused_kernels ().insert (kernel);
}

CUresult
cuInit (unsigned)
{
  ENTER ();
  gf_stand_in.find_unused_kernel = [] (const char *except) -> const char * {
    for (const Kernel *kernel : unused_kernels ())
      if (strcmp (kernel->name, except) != 0)
        return kernel->name;
    return nullptr;
  };
  return CUDA_SUCCESS;
}

CUresult
cuDriverGetVersion (int *driverVersion)
{
  ENTER ();
  *driverVersion = gf_stand_in.version;
  return CUDA_SUCCESS;
}

CUresult
cuGetErrorString (CUresult, const char **pStr)
{
  *pStr = "the stand-in driver was told to fail";
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGet (CUdevice *device, int ordinal)
{
  ENTER ();
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetName (char *name, int len, CUdevice)
{
  ENTER ();
  snprintf (name, len, "Stand-in");
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetAttribute (int *pi, CUdevice_attribute attrib, CUdevice)
{
  ENTER ();
  *pi = attrib == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
            ? gf_stand_in.limits.block_shared_memory
            : 2;
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRetain (CUcontext *pctx, CUdevice)
{
  ENTER ();
  gf_stand_in.n_contexts_retained++;
  return give_handle (pctx);
}

CUresult
cuDevicePrimaryCtxSetFlags (CUdevice, unsigned)
{
  ENTER ();
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRelease (CUdevice)
{
  const std::lock_guard<std::mutex> guard (lock);

  REQUIRE (gf_stand_in.n_contexts_retained-- > 0);
  gf_stand_in.context_is_lost = false;
  return fails (__func__) ? (CUresult) gf_stand_in.failure : CUDA_SUCCESS;
}

CUresult
cuCtxPushCurrent (CUcontext)
{
  ENTER ();
  REQUIRE (gf_stand_in.n_contexts_retained > 0);
  context_depth++;
  gf_stand_in.n_contexts_pushed++;
  return CUDA_SUCCESS;
}

/* This too takes effect even when it reports a failure. */
CUresult
cuCtxPopCurrent (CUcontext *pctx)
{
  const std::lock_guard<std::mutex> guard (lock);

  REQUIRE (context_depth-- > 0);
  gf_stand_in.n_contexts_pushed--;
  return fails (__func__) ? (CUresult) gf_stand_in.failure : give_handle (pctx);
}

CUresult
cuModuleLoadData (CUmodule *module, const void *image)
{
  const unsigned fat_binary_magic = 0xba55ed50;

  while (__atomic_load_n (&gf_stand_in.is_compiling, __ATOMIC_SEQ_CST) && gf_stand_in.n_handles)
    std::this_thread::sleep_for (std::chrono::milliseconds (10));
  ENTER_CONTEXT ();
  REQUIRE (*static_cast<const unsigned *> (image) == fat_binary_magic);
  gf_stand_in.n_handles++;
  return give_handle (module);
}

CUresult
cuModuleUnload (CUmodule)
{
  const std::lock_guard<std::mutex> guard (lock);

  return drop (__func__, &gf_stand_in.n_handles);
}

CUresult
cuModuleGetFunction (CUfunction *hfunc, CUmodule, const char *name)
{
  static void *library = dlopen ("libcuda.so.1", RTLD_NOW);

  ENTER_CONTEXT ();
  *hfunc = static_cast<CUfunction> (dlsym (library, name));
  return *hfunc ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult
cuFuncSetAttribute (CUfunction hfunc, CUfunction_attribute, int value)
{
  ENTER_CONTEXT ();
  REQUIRE (value <= gf_stand_in.limits.block_shared_memory);
  shared_memory_limits[hfunc] = value;
  return CUDA_SUCCESS;
}

CUresult
cuOccupancyMaxActiveBlocksPerMultiprocessor (int *numBlocks, CUfunction func, int blockSize,
                                             size_t dynamicSMemSize)
{
  ENTER_CONTEXT ();
  *numBlocks = count_resident_blocks (func, blockSize, dynamicSMemSize);
  return CUDA_SUCCESS;
}

CUresult
cuLaunchKernel (CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                CUstream, void **kernelParams, void **)
{
  const Kernel *kernel = reinterpret_cast<const Kernel *> (f);
  const char *bytes = static_cast<const char *> (kernelParams[0]);
  const std::vector<char> arguments (bytes, bytes + kernel->arguments_size);
  const unsigned first = *static_cast<const unsigned *> (kernelParams[1]);
  const int threads = (int) (blockDimX * blockDimY * blockDimZ);

  ENTER_CONTEXT ();
  REQUIRE (gridDimX > 0 && gridDimX <= INT32_MAX && gridDimY == 1 && gridDimZ == 1);
  REQUIRE (threads <= (int) kernel->max_threads);
  REQUIRE ((int) sharedMemBytes <= std::max (shared_memory_limits[f], 48 << 10));
  gf_stand_in.n_launches++;
  gf_stand_in.resident_warps = count_resident_blocks (f, threads, sharedMemBytes) * threads / 32;
  unused_kernels ().erase (kernel);
  if (gf_stand_in.skips_kernels)
    return CUDA_SUCCESS;
  queue.emplace_back ([=] {
    for (unsigned block = first; block < first + gridDimX; block++)
      run_block (*kernel, arguments.data (), block, { blockDimX, blockDimY, blockDimZ },
                 sharedMemBytes);
  });
  return CUDA_SUCCESS;
}

/* Claims more than there is, as when another program takes memory a moment later. */
CUresult
cuMemGetInfo (size_t *free, size_t *total)
{
  ENTER_CONTEXT ();
  *free = *total = (size_t) 1 << 30;
  return CUDA_SUCCESS;
}

static constexpr std::align_val_t alignment{ 256 };

static void *
allocate (size_t size)
{
  return operator new (size, alignment, std::nothrow);
}

CUresult
cuMemAlloc (CUdeviceptr *dptr, size_t bytesize)
{
  void *memory;

  ENTER_CONTEXT ();
  REQUIRE (bytesize > 0);
  if (gf_stand_in.memory_used + bytesize > gf_stand_in.memory || !(memory = allocate (bytesize)))
    return CUDA_ERROR_OUT_OF_MEMORY;
  *dptr = reinterpret_cast<CUdeviceptr> (memset (memory, 0xff, bytesize));
  device_memory[*dptr] = bytesize;
  gf_stand_in.memory_used += bytesize;
  gf_stand_in.memory_peak = std::max (gf_stand_in.memory_peak, gf_stand_in.memory_used);
  gf_stand_in.n_allocations++;
  return CUDA_SUCCESS;
}

static CUresult
free_memory (const char *name, void *memory)
{
  const std::lock_guard<std::mutex> guard (lock);
  const auto on_device = device_memory.find (reinterpret_cast<CUdeviceptr> (memory));

  if (gf_stand_in.context_is_lost)
    queue.clear ();
  complete (SIZE_MAX);
  if (on_device != device_memory.end ())
    {
      gf_stand_in.memory_used -= on_device->second;
      device_memory.erase (on_device);
    }
  operator delete (memory, alignment);
  return drop (name, &gf_stand_in.n_allocations);
}

CUresult
cuMemFree (CUdeviceptr dptr)
{
  return free_memory (__func__, reinterpret_cast<void *> (dptr));
}

CUresult
cuMemHostAlloc (void **pp, size_t bytesize, unsigned)
{
  ENTER_CONTEXT ();
  *pp = allocate (bytesize);
  gf_stand_in.n_allocations++;
  return CUDA_SUCCESS;
}

CUresult
cuMemFreeHost (void *p)
{
  return free_memory (__func__, p);
}

CUresult
cuMemcpy2DAsync (const CUDA_MEMCPY2D *pCopy, CUstream)
{
  const CUDA_MEMCPY2D copy = *pCopy;
  const bool upload = copy.dstMemoryType == CU_MEMORYTYPE_DEVICE;
  const char *from = upload ? static_cast<const char *> (copy.srcHost)
                            : reinterpret_cast<const char *> (copy.srcDevice);
  char *to =
      upload ? reinterpret_cast<char *> (copy.dstDevice) : static_cast<char *> (copy.dstHost);

  ENTER_CONTEXT ();
  REQUIRE (copy.srcPitch >= copy.WidthInBytes && copy.dstPitch >= copy.WidthInBytes);
  REQUIRE (is_allocated (upload ? copy.dstDevice : copy.srcDevice,
                         (copy.Height - 1) * (upload ? copy.dstPitch : copy.srcPitch)
                             + copy.WidthInBytes));
  queue.emplace_back ([=] {
    for (size_t row = 0; row < copy.Height; row++)
      memcpy (to + row * copy.dstPitch, from + row * copy.srcPitch, copy.WidthInBytes);
  });
  return CUDA_SUCCESS;
}

CUresult
cuStreamCreate (CUstream *phStream, unsigned)
{
  ENTER_CONTEXT ();
  gf_stand_in.n_handles++;
  return give_handle (phStream);
}

CUresult
cuStreamDestroy (CUstream)
{
  const std::lock_guard<std::mutex> guard (lock);

  return drop (__func__, &gf_stand_in.n_handles);
}

CUresult
cuStreamSynchronize (CUstream)
{
  ENTER_CONTEXT ();
  complete (SIZE_MAX);
  return CUDA_SUCCESS;
}

/* An event is the number of operations that come before it. */
CUresult
cuEventCreate (CUevent *phEvent, unsigned)
{
  ENTER_CONTEXT ();

  size_t *n_before = new (allocate (sizeof (size_t))) size_t ();

  *phEvent = reinterpret_cast<CUevent> (n_before);
  gf_stand_in.n_allocations++;
  return CUDA_SUCCESS;
}

CUresult
cuEventDestroy (CUevent hEvent)
{
  return free_memory (__func__, hEvent);
}

CUresult
cuEventRecord (CUevent hEvent, CUstream)
{
  ENTER_CONTEXT ();
  *reinterpret_cast<size_t *> (hEvent) = n_completed + queue.size ();
  return CUDA_SUCCESS;
}

CUresult
cuEventSynchronize (CUevent hEvent)
{
  ENTER_CONTEXT ();
  complete (*reinterpret_cast<size_t *> (hEvent));
  return CUDA_SUCCESS;
}
