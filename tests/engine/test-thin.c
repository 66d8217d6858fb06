/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Images far longer than a CUDA grid or a 16-bit index, and two pixels across. */

#include "tests/engine/support/support.h"

enum
{
  LENGTH = 300000,
  PROBE = 12
};

typedef struct
{
  const GfFilter *filter;
  const char *arguments;
  GfSample sample;
  int channels;
} Blur;

static const Blur blurs[] = {
  { &gf_gaussian_filter, "", GF_SAMPLE_U8, 3 },
  { &gf_gaussian_filter, "sigma-x=30 sigma-y=30 edge=wrap", GF_SAMPLE_U16, 2 },
  { &gf_gaussian_filter, "sigma-x=1500 sigma-y=1500 edge=mirror", GF_SAMPLE_FLOAT, 1 },
  { &gf_bilateral_filter, "radius=2 edge=wrap", GF_SAMPLE_U8, 4 },
  { &gf_bilateral_filter, "radius=3 edge=ignore", GF_SAMPLE_FLOAT, 1 },
};

static void
test_thin (gconstpointer vertical)
{
  static const int probes[] = { 0, 32768 - PROBE / 2, 65536 - PROBE / 2, 262144 - PROBE / 2,
                                LENGTH - PROBE };
  const int width = vertical ? 2 : LENGTH, height = vertical ? LENGTH : 2;

  for (const Blur *blur = blurs; blur < blurs + G_N_ELEMENTS (blurs); blur++)
    {
      const GfSettings settings = gf_test_settings (blur->filter, blur->arguments);
      g_autoptr (GfImage) input = gf_test_image_noise (
          gf_test_format (blur->sample, blur->channels, GF_TONE_PLAIN), width, height);
      g_autoptr (GfImage) output = gf_test_blur (&settings, input, NULL, NULL);

      for (gsize i = 0; i < G_N_ELEMENTS (probes); i++)
        {
          const GfImage part =
              gf_image_crop (output, vertical ? (GfRect){ 0, probes[i], 2, PROBE }
                                              : (GfRect){ probes[i], 0, PROBE, 2 });
          const GfDeviation deviation =
              gf_test_compare_blur (&settings, input, &part, GF_TEST_TOLERANCE);

          if (deviation.share > 1)
            g_error ("with \"%s\", %s", blur->arguments, gf_deviation_describe (&deviation));
        }

      /* Cut elsewhere, the pixels between the probes must come out the same. */
      GfRun run = gf_test_run ();

      run.strip_budget = 1 << 20;

      g_autoptr (GfImage) in_strips = gf_test_blur (&settings, input, NULL, &run);

      g_assert_true (gf_test_same_bits (output, in_strips));
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/thin/wide", GINT_TO_POINTER (FALSE), test_thin);
  g_test_add_data_func ("/thin/tall", GINT_TO_POINTER (TRUE), test_thin);
  return g_test_run ();
}
