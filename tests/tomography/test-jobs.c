/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How a transform runs: in pieces, on threads, in part, over a stack, and until cancelled. */

#include <stdlib.h>

#include "tests/tomography/scans.h"

#define EVERY_STEP "input=transmission find-center=true remove-rings=3 stretch=true"

typedef struct
{
  const GfFilter *filter;
  const char *arguments;
} Job;

static const Job jobs[] = {
  { &gf_radon_filter, "angles=50 center-offset=3.3" },
  { &gf_radon_filter, "angles=37 layout=columns bin-width=0.7 angle-range=-360" },
  { &gf_inverse_radon_filter, "center-offset=-2.5 angle-range=270 non-negative=true" },
  { &gf_inverse_radon_filter, "method=backprojection layout=columns width=150 height=33" },
  { &gf_inverse_radon_filter, "method=iterative iterations=2 non-negative=true height=40" },
  { &gf_inverse_radon_filter, "method=iterative iterations=2 smoothing=50" },
  { &gf_inverse_radon_filter, EVERY_STEP },
};

/* A colour scan with alpha, which also serves as a picture for Radon. */
static GfImage *
make_input (void)
{
  g_autoptr (GfImage) scan = scan_object (shepp_logan, 36, "angles=70 bins=83 center-offset=2");
  GfImage *input = gf_test_image_noise ((GfFormat){ GF_SAMPLE_U16, 4 }, scan->width, scan->height);

  expose (scan, 1.0, NULL);
  for (int y = 0; y < scan->height; y++)
    for (int x = 0; x < scan->width; x++)
      for (int c = 0; c < 3; c++)
        gf_test_set (input, x, y, c, pow (*sample_at (scan, x, y), 1.0 - 0.3 * c));
  return input;
}

static GfImage *
run_job (const Job *job, const GfRect *area, GfRun *run, GError **error)
{
  const GfSettings settings = gf_test_settings (job->filter, job->arguments);
  g_autoptr (GfImage) input = make_input ();
  g_autoptr (GfImage) mask =
      gf_test_image_noise ((GfFormat){ GF_SAMPLE_U8, 1 }, input->width, input->height);
  const GfSource source = gf_image_source (input), selection = gf_image_source (mask);

  if (job->filter == &gf_radon_filter)
    return gf_radon (&settings, &source, &selection, 1, run, error);

  g_autoptr (GPtrArray) slices =
      gf_test_inverse_radon (&settings, &source, 1, area, NULL, run, error);

  return slices ? g_ptr_array_steal_index (slices, 0) : NULL;
}

static GfImage *
finish_job (const Job *job, const GfRect *area, int n_threads, gsize budget)
{
  g_autoptr (GError) error = NULL;
  GfRun run = gf_test_run ();

  run.n_threads = n_threads;
  run.strip_budget = budget;

  GfImage *result = run_job (job, area, &run, &error);

  g_assert_no_error (error);
  return result;
}

static void
test_pieces (void)
{
  static const gsize budgets[] = { 20000, 50000, 150000 };

  for (const Job *job = jobs; job < jobs + G_N_ELEMENTS (jobs); job++)
    {
      g_autoptr (GfImage) whole = finish_job (job, NULL, 0, 0);

      for (gsize b = 0; b < G_N_ELEMENTS (budgets); b++)
        {
          g_autoptr (GfImage) pieced = finish_job (job, NULL, 0, budgets[b]);

          g_test_message ("%s in %d bytes", job->arguments, (int) budgets[b]);
          assert_alike (pieced, whole);
        }
    }
}

static gboolean
read_and_measure (gpointer data, const GfRect *area, guint8 *pixels, gsize stride,
                  G_GNUC_UNUSED GError **error)
{
  int *widest = data;

  *widest = MAX (*widest, area->width);
  for (int y = 0; y < area->height; y++)
    memset (pixels + y * stride, G_MAXUINT8, area->width);
  return TRUE;
}

/* Even one row of this source is over the budget. */
static void
test_long_source (void)
{
  const GfSettings settings = gf_test_settings (&gf_radon_filter, "angles=2 bins=2 scale=sum");
  int widest = 0;
  const GfSource source = { { GF_SAMPLE_U8, 1 }, 300000, 2, read_and_measure, &widest };
  GfRun run = gf_test_run ();

  run.strip_budget = 200000;

  g_autoptr (GfImage) sinogram = gf_radon (&settings, &source, NULL, 1, &run, NULL);

  g_assert_nonnull (sinogram);
  g_assert_cmpuint (widest, <, run.strip_budget / 16);
  for (int j = 0; j < 2; j++)
    {
      g_assert_cmpfloat_with_epsilon (*sample_at (sinogram, j, 0), 2, 1e-3);
      g_assert_cmpfloat_with_epsilon (*sample_at (sinogram, j, 1), 3e5, 3e5 * GF_TEST_TOLERANCE);
    }
}

static void
test_threads (void)
{
  for (const Job *job = jobs; job < jobs + G_N_ELEMENTS (jobs); job++)
    {
      g_autoptr (GfImage) on_one = finish_job (job, NULL, 1, 0);
      g_autoptr (GfImage) on_seven = finish_job (job, NULL, 7, 0);

      g_assert_true (gf_test_same_bits (on_one, on_seven));
    }
}

static void
test_area (void)
{
  const GfRect area = { 21, 7, 45, 19 };

  for (const Job *job = jobs; job < jobs + G_N_ELEMENTS (jobs); job++)
    if (job->filter == &gf_inverse_radon_filter && !strstr (job->arguments, "stretch"))
      {
        g_autoptr (GfImage) whole = finish_job (job, NULL, 0, 0);
        g_autoptr (GfImage) part = finish_job (job, &area, 0, 0);
        const GfImage expected = gf_image_crop (whole, area);

        assert_alike (part, &expected);
      }
}

typedef struct
{
  GThread *thread;
  double fraction, cancel_at;
  gboolean cancelled;
} Watch;

static gboolean
watch_progress (double fraction, gpointer data)
{
  Watch *watch = data;

  g_assert_true (g_thread_self () == watch->thread);
  g_assert_false (watch->cancelled);
  g_assert_cmpfloat (fraction, >=, watch->fraction);
  g_assert_cmpfloat (fraction, <=, 1.0);
  watch->fraction = fraction;
  watch->cancelled = fraction >= watch->cancel_at;
  return !watch->cancelled;
}

static void
test_progress_and_cancel (void)
{
  static const double moments[] = { 0.0, 0.02, 0.05, 0.08, 0.3, 0.6, 0.95, INFINITY };

  for (const Job *job = jobs; job < jobs + G_N_ELEMENTS (jobs); job++)
    for (gsize m = 0; m < G_N_ELEMENTS (moments); m++)
      {
        Watch watch = { g_thread_self (), 0.0, moments[m] };
        g_autoptr (GError) error = NULL;
        GfRun run = gf_test_run ();

        run.progress = watch_progress;
        run.progress_data = &watch;
        run.strip_budget = m % 2 ? 50000 : 0;

        g_autoptr (GfImage) result = run_job (job, NULL, &run, &error);

        g_assert_cmpint (result == NULL, ==, isfinite (moments[m]) != 0);
        if (!result)
          g_assert_error (error, GF_ERROR, GF_ERROR_CANCELLED);
      }
}

static GPtrArray *
reconstruct_stack (GfImage *const *layers, const char *arguments)
{
  const GfSettings settings = gf_test_settings (&gf_inverse_radon_filter, arguments);
  const GfSource stack[] = { gf_image_source (layers[0]), gf_image_source (layers[1]) };
  GfRun run = gf_test_run ();
  GPtrArray *slices = gf_test_inverse_radon (&settings, stack, 2, NULL, NULL, &run, NULL);

  g_assert_nonnull (slices);
  g_assert_cmpuint (slices->len, ==, 2);
  return slices;
}

static int
compare_floats (const void *a, const void *b)
{
  return (*(const float *) a > *(const float *) b) - (*(const float *) a < *(const float *) b);
}

static void
test_stack_and_stretch (void)
{
  g_autoptr (GfImage) head = scan_object (shepp_logan, 45, "angles=90 bins=100");
  g_autoptr (GfImage) discs = scan_object (scattered_discs, 45, "angles=90 bins=100");
  GfImage *const layers[] = { head, discs };

  gf_test_rescale (discs, 0.2, 0.0);

  g_autoptr (GPtrArray) plain = reconstruct_stack (layers, "input=sum");
  g_autoptr (GPtrArray) stretched = reconstruct_stack (layers, "input=sum stretch=true");
  const gsize per_layer = (gsize) 100 * 100, outliers = 20;
  g_autofree float *sorted = g_new (float, 2 * per_layer);

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GfImage) alone = inverse (layers[i], "input=sum");

      g_assert_true (gf_test_same_bits (alone, plain->pdata[i]));
      memcpy (sorted + i * per_layer, alone->pixels, per_layer * sizeof (float));
    }
  qsort (sorted, 2 * per_layer, sizeof (float), compare_floats);

  const double low = sorted[outliers], high = sorted[2 * per_layer - 1 - outliers];

  for (int i = 0; i < 2; i++)
    {
      gf_test_rescale (plain->pdata[i], 1.0 / (high - low), -low / (high - low));
      g_assert_cmpfloat (gf_test_max_difference (plain->pdata[i], stretched->pdata[i]), <, 1e-6);
    }
}

/* An axis that misses the detector leaves nothing in view, and so nothing to stretch. */
static void
test_nothing_in_view (void)
{
  const Job job = { &gf_inverse_radon_filter, "center-offset=-42 stretch=true" };
  g_autoptr (GfImage) slice = finish_job (&job, NULL, 0, 0);

  g_assert_cmpfloat (summarize (slice).rms, ==, 0.0);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/jobs/pieces", test_pieces);
  g_test_add_func ("/jobs/long-source", test_long_source);
  g_test_add_func ("/jobs/threads", test_threads);
  g_test_add_func ("/jobs/area", test_area);
  g_test_add_func ("/jobs/progress-and-cancel", test_progress_and_cancel);
  g_test_add_func ("/jobs/stack-and-stretch", test_stack_and_stretch);
  g_test_add_func ("/jobs/nothing-in-view", test_nothing_in_view);
  return g_test_run ();
}
