/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Pixels as a back end holds them. Free of GLib, because the CUDA kernels include it too. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct
{
  int x, y, width, height;
} GfRect;

static inline int
gf_divide_up (int count, int size)
{
  return (count + size - 1) / size;
}

static inline int
gf_round_up (int count, int size)
{
  return gf_divide_up (count, size) * size;
}

typedef enum
{
  GF_SAMPLE_U8,
  GF_SAMPLE_U16,
  GF_SAMPLE_FLOAT
} GfSample;

/* XCF files store the numbers of GfEdge and GfAffect: new values go last. */
typedef enum
{
  GF_EDGE_CLAMP,
  GF_EDGE_MIRROR,
  GF_EDGE_WRAP,
  GF_EDGE_IGNORE,
  GF_EDGE_TRANSPARENT
} GfEdge;

typedef enum
{
  GF_AFFECT_ALL,
  GF_AFFECT_COLOR,
  GF_AFFECT_BRIGHTNESS
} GfAffect;

/* A curve table is indexed by a float's exponent and leading mantissa bits, so that it is equally
 * precise in shadows and far above white. Positive arguments fill the first half, negative ones
 * the second. 256 steps an octave bring every 16-bit level back unchanged. */
enum
{
  GF_CURVE_STEP_BITS = 8,
  GF_CURVE_MIN_EXPONENT = -48,
  GF_CURVE_MAX_EXPONENT = 112,
  GF_CURVE_HALF = ((GF_CURVE_MAX_EXPONENT - GF_CURVE_MIN_EXPONENT) << GF_CURVE_STEP_BITS) + 2
};

/* One colour channel's tone curve: from stored values to the working values (linear light, say)
 * that a filter computes with, and back. */
typedef struct
{
  float decode_u8[256];
  float decode[2 * GF_CURVE_HALF];
  float encode[2 * GF_CURVE_HALF];
} GfCurveTables;

/* Interleaved pixels in a back end's memory, which the host may not be able to read. */
typedef struct
{
  uint8_t *pixels;
  size_t stride; /* bytes from row to row */
  int width, height;
  GfSample sample;
  int channels;                /* Y, YA, RGB or RGBA: an even count has alpha */
  const GfCurveTables *curves; /* NULL if the stored numbers are the working values */
  int curve_step;              /* colour c uses curves[c * curve_step] */
  bool intermediate;           /* floats between a filter's passes, in the back end's own layout */
  bool dithered;               /* integers are stored with gf_dither_noise () */
  uint32_t dither_phase;       /* GF_DITHER_PHASE () of the first pixel, in the image */

  /* A plane may be the first page of a volume, for the primitives that say so. */
  int depth;          /* in pages; 0 means 1 */
  size_t page_stride; /* in bytes */
} GfPlane;

/* Roberts's R2 low-discrepancy sequence, as a fraction of 2³². It has little energy at low
 * frequencies, and is linear in x and y, so a crop's phase is a sum. */
#define GF_DITHER_PHASE(x, y) ((uint32_t) (x) *0xc13fa9a9u + (uint32_t) (y) *0x91e10da5u)

/* Where a blur's pass puts its result. Unless target is intermediate, each pixel is first mixed
 * with the same pixel of original, which has target's size, and then encoded. */
typedef struct
{
  GfPlane target;
  GfPlane original;
  float amount;    /* 1 is the filtered value */
  GfAffect affect; /* bilateral only */
} GfOutput;
