/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The blurs across slices, against sums in double, and however a volume is cut into slabs. */

#include "engine/chain/chain.h"
#include "engine/filters/list.h"
#include "tests/engine/support/support.h"

enum
{
  MOST_PAGES = 200,
  N_PROBES = 40
};

typedef struct
{
  const char *filter, *arguments;
  int size[3];
  float z_spacing;
  GfSample sample;
  int channels;
  GfTone tone;
} Case;

typedef struct
{
  GfImage *image;
  int n_reads;
} Slice;

typedef struct
{
  const Case *recipe;
  GfSettings settings;
  Slice slices[MOST_PAGES];
  GfSource pages[MOST_PAGES];
} Volume;

static gboolean
read_slice (gpointer data, const GfRect *area, guint8 *pixels, gsize stride,
            G_GNUC_UNUSED GError **error)
{
  Slice *slice = data;

  slice->n_reads++;
  gf_image_read (slice->image, area, pixels, stride);
  return TRUE;
}

static double
argument (const Volume *volume, const char *name)
{
  return gf_settings_get (&volume->settings, gf_param_find (volume->settings.filter, name));
}

static GPtrArray *
filter (const Volume *volume, gsize budget)
{
  const GfStack stack = { volume->pages, volume->recipe->size[2],
                          .spacing = { 1, 1, volume->recipe->z_spacing } };
  GPtrArray *results = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);
  GfRun run = gf_test_run ();
  g_autoptr (GError) error = NULL;
  GfShape shape;

  run.strip_budget = budget;

  g_autoptr (GfChain) chain = gf_chain_new (&volume->settings, 1, &stack, &run);

  for (int z = 0; z < stack.n_pages; z++)
    {
      g_ptr_array_add (results, gf_chain_make_page (chain, z, &shape, &error));
      g_assert_no_error (error);
    }
  return results;
}

/* Straight colour and then alpha, in the filter's light. */
static void
decode (const Volume *volume, const GfImage *image, int x, int y, double values[4])
{
  const GfLight light = gf_settings_needs (&volume->settings).light;
  const int channels = image->format.channels;

  for (int c = 0; c < 3; c++)
    values[c] = c < gf_color_count (channels)
                    ? gf_test_decode (volume->recipe->tone, light, c, gf_test_get (image, x, y, c))
                    : 0;
  values[3] = gf_has_alpha (channels) ? gf_test_get (image, x, y, channels - 1) : 1;
}

/* What each position along an axis weighs for the one at `center`. */
static void
fold_kernel (double sigma, int radius, int center, int size, GfEdge edge, double *weights)
{
  double total = 0;

  memset (weights, 0, size * sizeof *weights);
  for (int d = -radius; d <= radius; d++)
    {
      const int index = gf_edge_index (center + d, size, edge);
      const double weight = d == 0 ? 1 : exp (-0.5 * pow (d / sigma, 2));

      total += index >= 0 || edge == GF_EDGE_TRANSPARENT ? weight : 0;
      if (index >= 0)
        weights[index] += weight;
    }
  for (int i = 0; i < size; i++)
    weights[i] /= total;
}

/* Premultiplied. Only an opaque volume may have an amount. */
static void
compute_voxel (const Volume *volume, const int at[3], double result[4])
{
  const gboolean is_gaussian = volume->settings.filter == &gf_gaussian_filter;
  const int *size = volume->recipe->size;
  const double range = is_gaussian ? INFINITY : argument (volume, "range-sigma") / 255;
  double weights[3][MOST_PAGES], center[4], tap[4], sums[4] = { 0 };

  for (int axis = 0; axis < 3; axis++)
    {
      const double sigma = argument (volume, !is_gaussian ? "spatial-sigma"
                                             : axis == 1  ? "sigma-y"
                                                          : "sigma-x")
                           / (axis == 2 ? volume->recipe->z_spacing : 1);

      fold_kernel (sigma, (int) ceil ((is_gaussian ? 8 : 3) * sigma), at[axis], size[axis],
                   (GfEdge) argument (volume, "edge"), weights[axis]);
    }
  decode (volume, volume->slices[at[2]].image, at[0], at[1], center);
  for (int z = 0; z < size[2]; z++)
    for (int y = 0; y < size[1]; y++)
      for (int x = 0; x < size[0]; x++)
        {
          double weight = weights[0][x] * weights[1][y] * weights[2][z];

          if (weight < 1e-13)
            continue;
          decode (volume, volume->slices[z].image, x, y, tap);
          for (int c = 0; c < 3; c++)
            weight *= exp (-0.5 * pow ((tap[c] - center[c]) / range, 2));
          for (int c = 0; c < 4; c++)
            sums[c] += weight * tap[3] * (c < 3 ? tap[c] : 1);
        }
  result[3] = is_gaussian && gf_has_alpha (volume->recipe->channels) ? sums[3] : center[3];
  for (int c = 0; c < 3; c++)
    {
      const double blurred = is_gaussian   ? sums[c]
                             : sums[3] > 0 ? sums[c] / sums[3] * center[3]
                                           : 0;

      result[c] = blurred + (1 - argument (volume, "amount") / 100) * (center[c] - blurred);
    }
}

static void
compare_with_sums (const Volume *volume, const GPtrArray *results, GRand *rand)
{
  const Case *recipe = volume->recipe;
  const double step =
      recipe->sample == GF_SAMPLE_FLOAT ? 0 : 2.3 / gf_test_full_scale (recipe->sample);

  for (int probe = 0; probe < N_PROBES; probe++)
    {
      double expected[4], actual[4];
      int at[3];

      /* The corners first. */
      for (int axis = 0; axis < 3; axis++)
        at[axis] = probe < 8 ? (probe >> axis & 1) * (recipe->size[axis] - 1)
                             : g_rand_int_range (rand, 0, recipe->size[axis]);
      compute_voxel (volume, at, expected);
      decode (volume, results->pdata[at[2]], at[0], at[1], actual);
      for (int c = 0; c < 4; c++)
        g_assert_cmpfloat_with_epsilon (actual[c] * (c < 3 ? actual[3] : 1), expected[c],
                                        GF_TEST_TOLERANCE + step);
    }
}

/* Each pass of several must equal a run of its own. */
static void
compare_with_single_passes (const Volume *volume, const GPtrArray *results)
{
  Volume once = *volume;

  gf_settings_parse_all (&once.settings, "iterations=1", NULL);

  g_autoptr (GPtrArray) last = filter (&once, 0);

  for (int pass = 1; pass < argument (volume, "iterations"); pass++)
    {
      g_autoptr (GPtrArray) before = last;

      for (guint z = 0; z < before->len; z++)
        once.pages[z] = gf_image_source (before->pdata[z]);
      last = filter (&once, 0);
    }
  for (guint z = 0; z < results->len; z++)
    g_assert_cmpfloat (gf_test_max_difference (results->pdata[z], last->pdata[z]), <, 1e-5);
}

/* A budget of the volume's own floats cuts both slabs and strips. */
static void
compare_with_slabs (const Volume *volume, const GPtrArray *whole, GfEdge edge)
{
  const int *size = volume->recipe->size;
  g_autoptr (GPtrArray) cut =
      filter (volume, sizeof (float) * size[0] * size[1] * size[2] * volume->recipe->channels);

  for (int z = 0; z < size[2]; z++)
    {
      /* Once for the whole, and once for the slabs. */
      g_assert_cmpint (volume->slices[z].n_reads, <=, edge == GF_EDGE_WRAP ? 3 : 2);
      g_assert_true (gf_test_same_bits (whole->pdata[z], cut->pdata[z]));
    }
}

static void
check_edge (const Case *recipe, GfEdge edge)
{
  const GfFormat format = gf_test_format (recipe->sample, recipe->channels, recipe->tone);
  const int depth = recipe->size[2];
  Volume volume = { recipe, gf_test_settings (gf_filter_find (recipe->filter), recipe->arguments) };
  g_autoptr (GRand) rand = g_rand_new_with_seed (edge);

  volume.settings.is_volume = TRUE;
  gf_settings_set (&volume.settings, gf_param_find (volume.settings.filter, "edge"), edge);
  for (int z = 0; z < depth; z++)
    {
      volume.slices[z].image =
          gf_test_image_random (format, recipe->size[0], recipe->size[1], z % GF_N_PATTERNS, rand);
      volume.pages[z] =
          (GfSource){ format, recipe->size[0], recipe->size[1], read_slice, &volume.slices[z] };
    }

  g_autoptr (GPtrArray) whole = filter (&volume, 0);

  if (edge == GF_EDGE_MIRROR || edge == GF_EDGE_WRAP)
    compare_with_slabs (&volume, whole, edge);
  if (strstr (recipe->arguments, "iterations"))
    compare_with_single_passes (&volume, whole);
  else
    compare_with_sums (&volume, whole, rand);
  for (int z = 0; z < depth; z++)
    gf_image_free (volume.slices[z].image);
}

static void
test_case (gconstpointer data)
{
  const Case *recipe = data;
  const GfParam *edges = gf_param_find (gf_filter_find (recipe->filter), "edge");

  for (int edge = 0; edge <= edges->maximum; edge++)
    check_edge (recipe, edge);
}

/* clang-format off */
static const Case cases[] = {
  { "gaussian", "sigma-x=1 sigma-y=1", { 70, 5, 14 }, 1, GF_SAMPLE_FLOAT, 1 },
  { "gaussian", "sigma-x=2 sigma-y=0.5", { 19, 8, 9 }, 3, GF_SAMPLE_U16, 4, GF_TONE_SRGB },
  { "gaussian", "sigma-x=1 sigma-y=1 dither=true", { 7, 11, 12 }, 1, GF_SAMPLE_U8, 3, GF_TONE_SRGB },
  { "gaussian", "sigma-x=7 sigma-y=7", { 35, 6, 7 }, 4, GF_SAMPLE_FLOAT, 2 },
  { "gaussian", "sigma-x=6 sigma-y=6", { 5, 3, 90 }, 1, GF_SAMPLE_FLOAT, 1 },
  { "gaussian", "sigma-x=2 sigma-y=2 amount=40", { 4, 2, 110 }, 0.25, GF_SAMPLE_FLOAT, 3, GF_TONE_SRGB },
  { "gaussian", "sigma-x=60 sigma-y=30", { 21, 6, 4 }, 1, GF_SAMPLE_FLOAT, 1 },
  { "gaussian", "sigma-x=1 sigma-y=1 amount=-100", { 6, 7, 13 }, 1, GF_SAMPLE_FLOAT, 1 },
  { "gaussian", "sigma-x=7.9 sigma-y=7.9 amount=-100", { 8, 2, 3 }, 1, GF_SAMPLE_FLOAT, 1 },
  { "bilateral", "spatial-sigma=0.3", { 35, 3, 5 }, 1, GF_SAMPLE_FLOAT, 1 },
  { "bilateral", "spatial-sigma=1 range-sigma=80", { 5, 9, 8 }, 1, GF_SAMPLE_U16, 2 },
  { "bilateral", "spatial-sigma=1 range-sigma=150 amount=-50", { 4, 5, 6 }, 2, GF_SAMPLE_FLOAT, 3 },
  { "bilateral", "spatial-sigma=4.5 range-sigma=60", { 4, 3, 3 }, 14, GF_SAMPLE_U8, 1 },
  { "bilateral", "spatial-sigma=0.3 iterations=3", { 3, 8, 9 }, 1, GF_SAMPLE_FLOAT, 1 },
};
/* clang-format on */

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/volumes/%s/%d", cases[i].filter, (int) i);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
