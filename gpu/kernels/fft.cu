/* SPDX-License-Identifier: GPL-3.0-or-later */

/* FFTs that each run within one block, and FBP's filter. For that a row is cut into pieces, and
 * each piece of the output sums a zero-padded convolution with each piece of the input.
 *
 * A second row could be transformed as the imaginary part, but a row's bits would then depend on
 * its partner, and so on how the work was cut. */

#include "gpu/kernels/pixels.cuh"
#include "gpu/kernels/tomography-arguments.h"

constexpr int RADIX = 16, LENGTH = GF_LONGEST_FFT;

static_assert (LENGTH == RADIX * RADIX * RADIX && LENGTH == RADIX * GF_FILTER_THREADS);

/* A thread's share of a sequence. Value k is at place_of (k), before a transform and after. */
using Values = float2[RADIX];

GF_DEVICE int
place_of (int k)
{
  return k * GF_FILTER_THREADS + (int) threadIdx.x;
}

GF_DEVICE float2
multiply (float2 a, float2 b)
{
  return { fmaf (a.x, b.x, -a.y * b.y), fmaf (a.x, b.y, a.y * b.x) };
}

/* Multiplies by exp (-2πi * sixteenths / 16), for sixteenths from 0 to 7. */
GF_DEVICE float2
times_root_of_unity (float2 value, int sixteenths)
{
  const float cosines[] = { 1.0f, 0.92387953251f, 0.70710678119f, 0.38268343237f, 0.0f };
  const int rest = sixteenths % 4;

  if (sixteenths >= 4)
    value = { value.y, -value.x };
  return rest == 0 ? value : multiply (value, { cosines[rest], -cosines[4 - rest] });
}

/* The 16-point FFT of a thread's own values: four radix-2 Stockham passes. */
GF_DEVICE void
transform_own (Values &values)
{
#pragma unroll
  for (int done = 1; done < RADIX; done *= 2)
    {
      Values next;

#pragma unroll
      for (int k = 0; k < RADIX / 2; k++)
        {
          const int to = 2 * k - k % done;
          const float2 first = values[k];
          const float2 second =
              times_root_of_unity (values[k + RADIX / 2], k % done * (RADIX / 2 / done));

          next[to] = { first.x + second.x, first.y + second.y };
          next[to + done] = { first.x - second.x, first.y - second.y };
        }
#pragma unroll
      for (int k = 0; k < RADIX; k++)
        values[k] = next[k];
    }
}

/* Multiplies value k by exp (-iπ * k * angle_over_pi). Four of the factors are computed, and the
 * others are their products, which keeps the rounding small. */
GF_DEVICE void
twiddle (Values &values, float angle_over_pi)
{
  Values factors;

#pragma unroll
  for (int k = 1; k < RADIX; k++)
    {
      const int lowest_bit = k & -k;

      if (k == lowest_bit)
        sincospif (-angle_over_pi * (float) k, &factors[k].y, &factors[k].x);
      else
        factors[k] = multiply (factors[lowest_bit], factors[k - lowest_bit]);
      values[k] = multiply (values[k], factors[k]);
    }
}

/* The padding keeps a warp's writes in different banks. */
GF_DEVICE float2 &
exchange_slot (int place)
{
  return shared_memory<float2> ()[place + place / RADIX];
}

/* A radix-16 Stockham FFT, by the whole block. */
GF_DEVICE void
transform (Values &values)
{
  const int thread = threadIdx.x;

  transform_own (values);
#pragma unroll
  for (int done = 1; done < GF_FILTER_THREADS; done *= RADIX)
    {
      __syncthreads ();
#pragma unroll
      for (int k = 0; k < RADIX; k++)
        exchange_slot ((thread / done * RADIX + k) * done + thread % done) = values[k];
      __syncthreads ();
#pragma unroll
      for (int k = 0; k < RADIX; k++)
        values[k] = exchange_slot (place_of (k));
      twiddle (values, (float) (thread % (done * RADIX)) * (2.0f / (float) (done * RADIX * RADIX)));
      transform_own (values);
    }
}

/* A shorter sequence is spread out with zeros, which only repeats its spectrum. An inverse is the
 * real part of the conjugates' transform. */
GF_DEVICE void
transform_row (const GfFftArguments &arguments, int, int y)
{
  const GfFftOp &op = arguments.op;
  const int length = 1 << arguments.length_bits, gaps = (LENGTH >> arguments.length_bits) - 1;
  float *row = pixel_address<float> (op.rows, 0, y),
        *spectrum = pixel_address<float> (op.spectra, 0, y);
  Values values = {};

#pragma unroll
  for (int k = 0; k < RADIX; k++)
    {
      const int j = (place_of (k) << arguments.length_bits) / LENGTH;
      const float count = j == 0 || 2 * j == length ? 1.0f : 2.0f;

      if ((place_of (k) & gaps) == 0 && !op.inverse)
        values[k].x = row[min (max (op.first + j, 0), op.rows.width - 1)];
      else if ((place_of (k) & gaps) == 0 && 2 * j <= length)
        values[k] = { count * spectrum[2 * j], -count * spectrum[2 * j + 1] };
    }
  transform (values);
#pragma unroll
  for (int k = 0; k < RADIX; k++)
    {
      const int j = place_of (k), x = op.first + j;

      if (op.inverse && j < length && x >= 0 && x < op.rows.width)
        row[x] = values[k].x;
      else if (!op.inverse && 2 * j <= length)
        reinterpret_cast<float2 *> (spectrum)[j] = values[k];
    }
}

/* The filter's spectrum for an output piece that lies `distance` pieces after the input piece. */
GF_DEVICE float2 *
spectrum_for (const GfFilterRowsArguments &arguments, int distance)
{
  return reinterpret_cast<float2 *> (arguments.spectra)
         + (size_t) (distance + arguments.n_pieces - 1) * LENGTH;
}

GF_DEVICE void
make_spectrum (const GfFilterRowsArguments &arguments, int block_x, int)
{
  const int distance = block_x - (arguments.n_pieces - 1);
  Values values;

#pragma unroll
  for (int k = 0; k < RADIX; k++)
    {
      const int tap =
          abs (distance * GF_FILTER_PIECE + place_of (k) - (k < RADIX / 2 ? 0 : LENGTH));

      values[k] = { tap < arguments.op.input.width ? arguments.op.kernel[tap] / LENGTH : 0.0f,
                    0.0f };
    }
  transform (values);
#pragma unroll
  for (int k = 0; k < RADIX; k++)
    spectrum_for (arguments, distance)[place_of (k)] = values[k];
}

GF_DEVICE void
filter_piece (const GfFilterRowsArguments &arguments, int piece, int y)
{
  const GfFilterRowsOp &op = arguments.op;
  const int n = op.input.width;
  const float *input = pixel_address<float> (op.input, 0, y);
  Values sums = {};

  for (int from = 0; from < arguments.n_pieces; from++)
    {
      Values values;

#pragma unroll
      for (int k = 0; k < RADIX; k++)
        {
          const int bin = from * GF_FILTER_PIECE + place_of (k);

          values[k] = { k < RADIX / 2 && bin < n ? input[bin] : 0.0f, 0.0f };
        }
      transform (values);
#pragma unroll
      for (int k = 0; k < RADIX; k++)
        {
          const float2 product =
              multiply (values[k], __ldg (spectrum_for (arguments, piece - from) + place_of (k)));

          /* Conjugated, so that the next transform is an inverse one. */
          sums[k] = { sums[k].x + product.x, sums[k].y - product.y };
        }
    }
  transform (sums);
#pragma unroll
  for (int k = 0; k < RADIX / 2; k++)
    {
      const int bin = piece * GF_FILTER_PIECE + place_of (k);

      if (bin < n)
        *pixel_address<float> (op.output, bin, y) = sums[k].x + op.edge_weights[bin] * input[0]
                                                    + op.edge_weights[n - 1 - bin] * input[n - 1];
    }
}

GF_KERNEL (fft, GfFftArguments, GF_FILTER_THREADS, 1, transform_row)
GF_KERNEL (filter_rows_make_spectra, GfFilterRowsArguments, GF_FILTER_THREADS, 1, make_spectrum)
GF_KERNEL (filter_rows, GfFilterRowsArguments, GF_FILTER_THREADS, 1, filter_piece)
