/* SPDX-License-Identifier: GPL-3.0-or-later */

/* `find-center`, on simulated scans. */

#include "tests/tomography/scans.h"

typedef struct
{
  const Ellipse *object;
  double width; /* as a share of the detector's, or 0 to fill the field of view */
  double counts;
} Subject;

typedef struct
{
  double offset;
  char remark[512];
} Found;

/* Both ways in must agree. */
static Found
measure (const GfSource *sinograms, int count, const char *arguments)
{
  GfSettings settings = gf_test_settings (&gf_inverse_radon_filter, arguments);
  g_autoptr (GError) error = NULL;
  GfRun run = gf_test_run ();
  g_auto (GfNotes) notes = { 0 };
  Found alone = { NAN };
  double used = NAN;

  gf_test_find_center (&settings, sinograms, count, &alone.offset, &notes, &run, &error);
  g_assert_no_error (error);
  if (notes.kinds)
    g_strlcpy (alone.remark, gf_notes_get (&notes, 0)->text, sizeof alone.remark);
  gf_inverse_radon_settings (&settings)->find_center = TRUE;

  g_autoptr (GPtrArray) slices = gf_test_inverse_radon (
      &settings, sinograms, count, &(GfRect){ 0, 0, 1, 1 }, &used, &run, &error);

  g_assert_nonnull (slices);
  g_assert_cmpfloat (used, ==, alone.offset);
  return alone;
}

static double
find_center_of (const GfImage *sinogram, const char *arguments)
{
  const GfSource source = gf_image_source (sinogram);

  return measure (&source, 1, arguments).offset;
}

static void
test_quarter_bin (gconstpointer data)
{
  static const int ranges[] = { 180, 360, -180, 230 }, bin_counts[] = { 161, 256, 401, 640 };
  static const double offsets[] = { -0.2, -0.07, 0.0, 0.13, 0.2 };
  const Subject *subject = data;
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int i = 0; i < 5 * 2 * 4; i++)
    {
      const int bins = bin_counts[g_rand_int_range (rand, 0, G_N_ELEMENTS (bin_counts))];
      const int angles = i % 3 ? 180 : g_rand_int_range (rand, 181, 500);
      const double offset = offsets[i % 5] * (bins - g_rand_double_range (rand, 0, 5));
      const double radius = subject->width ? subject->width * bins / 2 : bins / 2.0 - fabs (offset);
      g_autofree char *geometry = g_strdup_printf ("include-end=%s angle-range=%d start-angle=%d",
                                                   i / 5 % 2 ? "true" : "false", ranges[i / 10],
                                                   i % 2 ? g_rand_int_range (rand, 0, 360) : 0);
      g_autofree char *arguments = g_strconcat ("input=transmission ", geometry, NULL);
      g_autoptr (GfImage) scan =
          scan_object (subject->object, radius, "bins=%d angles=%d center-offset=%f %s", bins,
                       angles, offset, geometry);

      expose (scan, subject->counts, rand);

      const double found = find_center_of (scan, arguments);

      g_test_message ("%d x %d, %s: %g is off by %.2f", bins, angles, geometry, found,
                      found - offset);
      g_assert_cmpfloat_with_epsilon (found, offset, 0.25);
    }
}

static void
test_own_sinograms (void)
{
  g_autoptr (GfImage) head = draw_object (shepp_logan, 64, 128);
  g_autoptr (GfImage) centered = radon (head, "layout=columns");
  g_autoptr (GfImage) narrow_bins = radon (head, "bin-width=0.5 center-offset=-31.4");
  g_autoptr (GfImage) few_angles = radon (head, "angles=45 center-offset=6.25");

  g_assert_cmpfloat_with_epsilon (find_center_of (centered, "layout=columns"), 0.0, 0.1);
  g_assert_cmpfloat_with_epsilon (find_center_of (narrow_bins, "bin-width=0.5"), -31.4, 0.1);
  g_assert_cmpfloat_with_epsilon (find_center_of (few_angles, "center-offset=-9"), 6.25, 0.25);

  /* 0° to 179° inclusive is half a turn too. */
  g_assert_cmpfloat_with_epsilon (
      find_center_of (centered, "layout=columns angle-range=179 include-end=true"), 0.0, 0.1);
}

static void
test_offset_is_used (void)
{
  g_autoptr (GfImage) scan = scan_object (shepp_logan, 50, "angles=180 bins=128 center-offset=9.4");
  g_autoptr (GfImage) found = inverse (scan, "find-center=true center-offset=-20");
  g_autoptr (GfImage) given = inverse (scan, "center-offset=%g", find_center_of (scan, ""));

  g_assert_true (gf_test_same_bits (found, given));
}

/* Gain errors, a dead bin, a stuck one, and a beam that fades by a tenth during the scan. */
static void
test_faulty_detector (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (GfImage) scan =
      scan_object (shepp_logan, 160, "angles=360 bins=401 center-offset=-27.3");

  expose (scan, 1e4, rand);
  for (int j = 0; j < scan->width; j++)
    {
      const double gain = j == 120 ? 0.0 : 1.0 + 0.02 * random_normal (rand);

      for (int i = 0; i < scan->height; i++)
        *sample_at (scan, j, i) *= (float) (gain * (1.0 - 0.1 * i / scan->height));
    }
  g_assert_cmpfloat_with_epsilon (find_center_of (scan, "input=transmission"), -27.3, 0.25);
  for (int i = 0; i < scan->height; i++)
    *sample_at (scan, 200, i) = 65535.0f;
  g_assert_cmpfloat_with_epsilon (find_center_of (scan, "input=transmission remove-rings=5"), -27.3,
                                  0.25);
}

/* Over a few bins at `edge`, light rises from `share` of the beam to all of it. */
static double
past_a_slit (double position, double edge, double softness, double share)
{
  return share + (1.0 - share) * (1.0 + tanh ((position - edge) / softness)) / 2.0;
}

static void
add_noise (GfImage *scan, GRand *rand)
{
  for (int i = 0; i < scan->height; i++)
    for (int j = 0; j < scan->width; j++)
      {
        float *count = sample_at (scan, j, i);

        *count = (float) round (*count + sqrtf (*count) * random_normal (rand));
      }
}

static void
test_shadowed_ends (void)
{
  static const struct
  {
    double start, end, softness, share;
  } slits[] = {
    { 11.5, 11.5, 0.01, 30 / 2e4 }, { 2.5, 2.5, 0.01, 0.0 }, { 20, 8, 2.0, 0.01 },
    { 25, -50, 0.5, 30 / 2e4 },     { -50, 14, 1.0, 0.05 },  { 15, 15, 1.0, 0.3 },
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (10);

  for (gsize i = 0; i < 4 * G_N_ELEMENTS (slits); i++)
    {
      const int range = i % 2 ? 180 : 360, slit = (int) i / 4;
      g_autofree char *arguments = g_strdup_printf ("input=transmission angle-range=%d", range);
      g_autoptr (GfImage) scan =
          scan_object (shepp_logan, i % 4 < 2 ? 95 : 150,
                       "bins=256 angles=360 center-offset=6.3 angle-range=%d", range);
      const GfSource source = gf_image_source (scan);

      expose (scan, 2e4, NULL);
      for (int view = 0; view < 360; view++)
        for (int j = 0; j < 256; j++)
          *sample_at (scan, j, view) *=
              (float) (past_a_slit (j, slits[slit].start, slits[slit].softness, slits[slit].share)
                       * past_a_slit (255 - j, slits[slit].end, slits[slit].softness,
                                      slits[slit].share));
      add_noise (scan, rand);

      const Found found = measure (&source, 1, arguments);

      g_test_message ("Case %d: %g. %s", (int) i, found.offset, found.remark);
      g_assert_cmpfloat_with_epsilon (found.offset, 6.3, 0.25);
      if (i == 0)
        g_assert_nonnull (strstr (found.remark, "shadowed"));
    }
}

/* Its mean profile looks like a shadow. */
static void
test_dense_core_at_an_end (void)
{
  static const Ellipse cored[] = {
    { 0.02, 1.0, 1.0 }, { 1.0, 0.15, 0.15, 0.01 }, { 0.1, 0.1, 0.1, 0.5, 0.2 }, { 0.0 }
  };
  g_autoptr (GfImage) scan =
      scan_object (cored, 200, "bins=256 angles=360 angle-range=360 center-offset=-105.2");

  g_assert_cmpfloat_with_epsilon (find_center_of (scan, "angle-range=360"), -105.2, 0.25);
}

/* In a beam that is 5% weaker at the ends. Plain rods may be in doubt, but none is silently wrong.
 */
static void
test_wide_objects (void)
{
  static const Ellipse plain[] = { { 1.0, 1.0, 0.8, 0.03, 0.02, 20.0 }, { 0.0 } };
  static const Ellipse porous[] = { { 1.0, 1.0, 1.0 },
                                    { -1.0, 0.08, 0.08, 0.2, 0.1 },
                                    { -1.0, 0.05, 0.05, -0.1, 0.3 },
                                    { 1.0, 0.06, 0.04, -0.25, -0.2 },
                                    { 0.0 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (11);
  int doubts = 0;

  for (int i = 0; i < 32; i++)
    {
      const gboolean is_plain = i % 2, uneven = i / 2 % 2;
      const int range = i / 4 % 2 ? 180 : 360;
      const double offset = g_rand_double_range (rand, -35, 35), radius = i / 8 % 2 ? 170 : 280;
      g_autofree char *arguments =
          g_strdup_printf ("input=transmission angle-range=%d force=true", range);
      g_autoptr (GfImage) scan =
          scan_object (is_plain ? plain : porous, radius,
                       "bins=256 angles=360 center-offset=%f angle-range=%d", offset, range);
      const GfSource source = gf_image_source (scan);

      expose (scan, 1e5, NULL);
      for (int view = 0; uneven && view < 360; view++)
        for (int j = 0; j < 256; j++)
          *sample_at (scan, j, view) *= (float) (1.0 - 0.05 * pow (j / 128.0 - 1.0, 2));
      add_noise (scan, rand);

      const Found found = measure (&source, 1, arguments);

      g_test_message ("Case %d is off by %.2f. %s", i, found.offset - offset, found.remark);
      if (is_plain && strstr (found.remark, "unsure"))
        doubts++;
      else
        {
          g_assert_cmpstr (found.remark, ==, "");
          g_assert_cmpfloat_with_epsilon (found.offset, offset, is_plain ? 0.5 : 0.25);
        }
    }
  g_assert_cmpint (doubts, >, 0);
}

static void
test_stack_with_blank_layers (void)
{
  g_autoptr (GfImage) blank = grey_new (200, 180);
  g_autoptr (GfImage) scan =
      scan_object (shepp_logan, 80, "angles=180 bins=200 center-offset=12.7");

  for (int position = 0; position < 3; position++)
    {
      GfSource stack[3];

      for (int i = 0; i < 3; i++)
        stack[i] = gf_image_source (i == position ? scan : blank);
      g_assert_cmpfloat_with_epsilon (measure (stack, 3, "").offset, 12.7, 0.25);
    }
}

static void
assert_cannot_tell (const GfImage *sinogram, const char *arguments, const char *words)
{
  const GfSource source = gf_image_source (sinogram);
  g_autofree char *all = g_strconcat ("find-center=true ", arguments, NULL);

  assert_inverse_fails (&source, 1, all, GF_ERROR_DATA, words);
}

static void
test_blank (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  for (int i = 0; i < 60; i++)
    {
      const char *range = i % 2 ? "angle-range=180" : "angle-range=360 input=transmission";
      g_autoptr (GfImage) blank =
          grey_new (g_rand_int_range (rand, 16, 400), g_rand_int_range (rand, 16, 300));

      assert_cannot_tell (blank, range, "blank");
      gf_test_rescale (blank, 1.0, g_rand_double (rand));
      assert_cannot_tell (blank, range, "blank");
      expose (blank, 1e4, rand);
      assert_cannot_tell (blank, range, "blank");
    }
}

static void
test_unfit_geometry (void)
{
  g_autoptr (GfImage) scan = scan_object (scattered_discs, 90, "angles=180 bins=200");
  g_autoptr (GfImage) few = scan_object (scattered_discs, 90, "angles=8 bins=200");

  assert_cannot_tell (scan, "angle-range=120", "180°");
  assert_cannot_tell (scan, "angle-range=-179", "180°");
  assert_cannot_tell (few, "angle-range=180", "8 angles");
}

/* Where the views hardly overlap there may be a doubt or an error, but never a wrong answer. */
static void
test_axis_near_the_end (void)
{
  const GfSettings settings = gf_test_settings (&gf_inverse_radon_filter, "force=true");

  for (int offset = 80; offset <= 126; offset += 2)
    {
      g_autoptr (GfImage) scan =
          scan_object (shepp_logan, 200, "angles=180 bins=256 center-offset=%d", offset);
      const GfSource source = gf_image_source (scan);
      Found found;

      if (gf_test_find_center (&settings, &source, 1, &found.offset, NULL, NULL, NULL))
        g_assert_cmpfloat_with_epsilon (found.offset, offset, 1.0);
      else
        g_assert_cmpint (offset, >, 96);
    }
}

int
main (int argc, char **argv)
{
  static const Subject head = { shepp_logan, 0.0, 1e4 }, discs = { scattered_discs, 0.0, 1e4 };
  static const Subject wide_head = { shepp_logan, 1.6, 1e5 };

  gf_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/center/quarter-bin/head", &head, test_quarter_bin);
  g_test_add_data_func ("/center/quarter-bin/discs", &discs, test_quarter_bin);
  g_test_add_data_func ("/center/quarter-bin/wide-head", &wide_head, test_quarter_bin);
  g_test_add_func ("/center/own-sinograms", test_own_sinograms);
  g_test_add_func ("/center/offset-is-used", test_offset_is_used);
  g_test_add_func ("/center/faulty-detector", test_faulty_detector);
  g_test_add_func ("/center/shadowed-ends", test_shadowed_ends);
  g_test_add_func ("/center/dense-core-at-an-end", test_dense_core_at_an_end);
  g_test_add_func ("/center/wide-objects", test_wide_objects);
  g_test_add_func ("/center/stack-with-blank-layers", test_stack_with_blank_layers);
  g_test_add_func ("/center/blank", test_blank);
  g_test_add_func ("/center/unfit-geometry", test_unfit_geometry);
  g_test_add_func ("/center/axis-near-the-end", test_axis_near_the_end);
  return g_test_run ();
}
