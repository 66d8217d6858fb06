/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes the place of gpu/kernels/dialect.cuh, so that the kernels compile as plain C++. */

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "tests/faults/stand-in/blocks.h"

#define __device__
#define __forceinline__ inline
#define GF_OUT_OF_LINE  static inline

#define GF_KERNEL(name, Arguments, max_threads, min_blocks, body)                                  \
  static void run_##name (const void *data, unsigned block)                                        \
  {                                                                                                \
    const Arguments &arguments = *static_cast<const Arguments *> (data);                           \
    (body) (arguments, block % arguments.blocks_across, block / arguments.blocks_across);          \
  }                                                                                                \
  extern "C" __attribute__ ((visibility ("default")))                                              \
  const Kernel name = { #name, sizeof (Arguments), (max_threads), (min_blocks), run_##name };      \
  __attribute__ ((constructor)) static void announce_##name () { announce_kernel (&(name)); }

using std::max;
using std::min;

struct alignas (8) float2
{
  float x, y;
};

struct alignas (16) float4
{
  float x, y, z, w;
};

template <typename T>
static T *
shared_memory ()
{
  return static_cast<T *> (block_shared_memory);
}

static inline float
fast_exp2 (float x)
{
  return x < -126.0f ? 0.0f : exp2f (x);
}

static inline int
dot_bytes (unsigned unsigned_bytes, unsigned signed_bytes, int sum)
{
  for (int shift = 0; shift < 32; shift += 8)
    sum += (uint8_t) (unsigned_bytes >> shift) * (int8_t) (signed_bytes >> shift);
  return sum;
}

static inline void
add_halves (uint32_t &low, uint32_t &high, uint32_t other_low, uint32_t other_high)
{
  low += other_low;
  high += other_high + (low < other_low);
}

template <typename To, typename From>
static To
same_bits (From from)
{
  To to;

  memcpy (&to, &from, sizeof to);
  return to;
}

static inline float
round_down (double exact)
{
  const float nearest = (float) exact;

  return nearest > exact ? nextafterf (nearest, -INFINITY) : nearest;
}

static inline void
sin_cos_pi (float half_turns, float *sine, float *cosine)
{
  const double angle = acos (-1.0) * half_turns;

  *sine = (float) sin (angle);
  *cosine = (float) cos (angle);
}

#define __syncthreads          block_barrier
#define __float_as_uint        same_bits<unsigned, float>
#define __uint_as_float        same_bits<float, unsigned>
#define __fadd_rd(a, b)        round_down ((double) (a) + (b))
#define __fmul_rd(a, b)        round_down ((double) (a) * (b))
#define sincospif              sin_cos_pi
#define __log2f                log2f
#define __fdividef(a, b)       ((a) / (b))
#define __saturatef(x)         fminf (fmaxf ((x), 0.0f), 1.0f)
#define __ldg(address)         (*(address))
#define __usad(a, b, addition) (max ((a), (b)) - min ((a), (b)) + (addition))

template <typename T>
inline T *
opaque (T *address)
{
  return address;
}

inline float
fast_reciprocal (float x)
{
  const float y = 1.0f / x;

  return fabsf (y) < 0x1p-126f ? 0.0f : y;
}
