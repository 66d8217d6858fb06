/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tests/primitives/check.h"

void
gf_check_fft (GfCheck *check)
{
  const int length = 1 << gf_check_int (check, 4, gf_check_one_in (check, 4) ? 12 : 8);
  const int width = gf_check_length (check, length), height = gf_check_length (check, 3);
  const int first = gf_check_int (check, 1 - length, width - 1);
  const GfCheckInput rows = gf_check_input (check, gf_check_floats (1), width, height);
  const gsize stride = (length + 2) * sizeof (float);
  const GfPlane spectra = { gf_check_upload_bytes (check, NULL, stride * height),
                            stride,
                            length / 2 + 1,
                            height,
                            GF_SAMPLE_FLOAT,
                            2 };
  const int start = MAX (first, 0), count = MIN (first + length, width) - start;
  const GfPlane back = gf_check_target (check, gf_check_floats (1), count, height);
  GfRaster *expected = gf_check_raster (check, 1, count, height);

  gf_check_note (check, "length %d from column %d", length, first);
  GF_DEVICE_CALL (check->device, fft, &(GfFftOp){ rows.plane, first, spectra });
  GF_DEVICE_CALL (check->device, fft, &(GfFftOp){ back, first - start, spectra, true });

  const float *found = gf_check_download_bytes (check, spectra.pixels, stride * height);

  for (int y = 0; y < height; y++, found += length + 2)
    {
      for (int i = 0; i < 12; i++)
        {
          const gsize k = i < 2 ? i * length / 2 : gf_check_int (check, 1, length / 2);
          double real = 0.0, imaginary = 0.0;

          for (int j = 0; j < length; j++)
            {
              const double value = *gf_raster_at (rows.values, CLAMP (first + j, 0, width - 1), y);

              real += value * cos (2.0 * G_PI * j * k / length);
              imaginary -= value * sin (2.0 * G_PI * j * k / length);
            }
          gf_check_number (check, "a real part", found[2 * k], real, 5e-7 * length);
          gf_check_number (check, "an imaginary part", found[2 * k + 1], imaginary, 5e-7 * length);
        }
      for (int x = 0; x < count; x++)
        *gf_raster_at (expected, x, y) = length * *gf_raster_at (rows.values, start + x, y);
    }
  gf_check_samples (check, &back, expected, 3e-6 * length);
}
