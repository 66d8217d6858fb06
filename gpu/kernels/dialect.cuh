/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The parts of CUDA that are not plain C++. The tests replace this file to run kernels on a CPU. */

#pragma once

#include <stdint.h>

#define GF_OUT_OF_LINE [[maybe_unused]] static __device__ __noinline__

#define GF_KERNEL(name, Arguments, max_threads, min_blocks, body)                                  \
  extern "C" __global__ void __launch_bounds__ (max_threads, min_blocks)                           \
      name (const Arguments arguments, unsigned first_block)                                       \
  {                                                                                                \
    const unsigned block = first_block + blockIdx.x;                                               \
    body (arguments, block % arguments.blocks_across, block / arguments.blocks_across);            \
  }

template <typename T>
static __device__ __forceinline__ T *
shared_memory ()
{
  extern __shared__ float4 dynamic_shared_memory[];

  return reinterpret_cast<T *> (dynamic_shared_memory);
}

/* One instruction, good to two units in the last place. Denormal results become 0. */
static __device__ __forceinline__ float
fast_exp2 (float x)
{
  float y;

  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

/* Likewise. */
static __device__ __forceinline__ float
fast_reciprocal (float x)
{
  float y;

  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

/* dp4a: adds the four products of unsigned with signed bytes. It is emulated before sm_61. */
static __device__ __forceinline__ int
dot_bytes (unsigned unsigned_bytes, unsigned signed_bytes, int sum)
{
#if __CUDA_ARCH__ >= 610
  asm("dp4a.u32.s32 %0, %1, %2, %3;"
      : "=r"(sum)
      : "r"(unsigned_bytes), "r"(signed_bytes), "r"(sum));
#else
  for (int shift = 0; shift < 32; shift += 8)
    sum += (uint8_t) (unsigned_bytes >> shift) * (int8_t) (signed_bytes >> shift);
#endif
  return sum;
}

/* Adds a 64-bit number to another, both in halves, in two instructions that the optimiser
 * leaves alone: its own way to step through an unrolled loop takes twice as many. */
static __device__ __forceinline__ void
add_halves (uint32_t &low, uint32_t &high, uint32_t other_low, uint32_t other_high)
{
  asm volatile("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, %3;"
               : "+r"(low), "+r"(high)
               : "r"(other_low), "r"(other_high));
}

/* Hides how an address was made, which the optimiser would otherwise repeat for each index. */
template <typename T>
static __device__ __forceinline__ T *
opaque (T *address)
{
  asm("" : "+l"(address));
  return address;
}
