/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checks a back end against the float64 reference on seeded random cases. A failure prints the case
 * and the command that reruns it alone. To place a crash, --verbose prints each before it runs. */

#include <signal.h>
#include <stdio.h>

#include "engine/filters/tomography/radon.h"
#include "tests/engine/harness/case.h"
#include "tests/engine/support/inverse-radon.h"

enum
{
  MOST_REPORTS = 10
};

/* Near the largest errors that were measured, and so well within what the manual promises. */
#define BLUR_TOLERANCE          8e-5
#define RADON_TOLERANCE         1e-5
#define INVERSE_RADON_TOLERANCE 4e-5

static int seed = 1, first_case = 0, n_cases = 400;
static char *only_filter;
static const char *volatile running_case;

static const GOptionEntry options[] = {
  { "seed", 0, 0, G_OPTION_ARG_INT, &seed, "Another seed draws other cases", "N" },
  { "first", 0, 0, G_OPTION_ARG_INT, &first_case, "The case to start from", "N" },
  { "cases", 0, 0, G_OPTION_ARG_INT, &n_cases, "How many cases of each filter to run", "N" },
  { "filter", 0, 0, G_OPTION_ARG_STRING, &only_filter, "Check this filter alone", "NAME" },
  { NULL }
};

/* Sharpening multiplies the error too. */
static double
blur_tolerance (const GfSettings *settings)
{
  const double amount = settings->filter == &gf_gaussian_filter
                            ? gf_gaussian_settings (settings)->amount
                            : gf_bilateral_settings (settings)->amount;

  return BLUR_TOLERANCE * fmax (-amount / 100, 1);
}

static GfDeviation
check_blur (const Case *job, GfRun *run)
{
  g_autoptr (GfImage) output = gf_test_blur (&job->settings, job->input, &job->area, run);
  const GfImage checked = gf_image_crop (output, job->checked);

  return gf_test_compare_blur (&job->settings, job->input, &checked,
                               blur_tolerance (&job->settings));
}

static GfDeviation
check_radon (const Case *job, GfRun *run)
{
  const GfSource source = gf_image_source (job->input);
  const GfSource selection = job->selection ? gf_image_source (job->selection) : source;
  g_autoptr (GError) error = NULL;
  g_autoptr (GfRaster) expected =
      gf_reference_radon (gf_radon_settings (&job->settings), job->input, job->selection);
  g_autoptr (GfImage) sinogram =
      gf_radon (&job->settings, &source, job->selection ? &selection : NULL, 1, run, &error);

  g_assert_no_error (error);
  g_assert_cmpint (sinogram->width, ==, expected->area.width);
  g_assert_cmpint (sinogram->height, ==, expected->area.height);
  return gf_test_compare_transform (expected, sinogram, 0, 0, RADON_TOLERANCE);
}

static GfDeviation
check_inverse_radon (const Case *job, GfRun *run)
{
  const GfSource source = gf_image_source (job->input);
  g_autoptr (GError) error = NULL;
  g_autoptr (GfRaster) expected =
      gf_reference_inverse_radon (gf_inverse_radon_settings (&job->settings), job->input);
  const gboolean whole = memcmp (&job->area, &expected->area, sizeof (GfRect)) == 0;
  g_autoptr (GPtrArray) slices = gf_test_inverse_radon (
      &job->settings, &source, 1, whole ? NULL : &job->area, NULL, run, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (slices->len, ==, 1);

  const GfImage *slice = slices->pdata[0];

  g_assert_cmpint (slice->width, ==, job->area.width);
  g_assert_cmpint (slice->height, ==, job->area.height);
  return gf_test_compare_transform (expected, slice, job->area.x, job->area.y,
                                    INVERSE_RADON_TOLERANCE);
}

typedef struct
{
  const GfFilter *filter;
  CaseDrawFunc draw;
  GfDeviation (*check) (const Case *job, GfRun *run);
} Subject;

static const Subject subjects[] = {
  { &gf_bilateral_filter, case_draw_bilateral, check_blur },
  { &gf_gaussian_filter, case_draw_gaussian, check_blur },
  { &gf_radon_filter, case_draw_radon, check_radon },
  { &gf_inverse_radon_filter, case_draw_inverse_radon, check_inverse_radon },
};

/* An axis beyond the detector leaves nothing in view, and so no work for either back end. */
static gboolean
has_work (const Case *job)
{
  if (job->settings.filter != &gf_inverse_radon_filter)
    return TRUE;

  const GfScan *scan = &gf_inverse_radon_settings (&job->settings)->scan;
  const int n_bins = scan->layout == GF_LAYOUT_ROWS ? job->input->width : job->input->height;

  return ABS (scan->center_offset) <= n_bins / 2.0;
}

static GfDeviation
check_case (const Subject *subject, const Case *job)
{
  GfRun run = gf_test_run ();

  run.n_threads = job->n_threads;
  run.strip_budget = job->strip_budget;

  const GfDeviation deviation = subject->check (job, &run);

  g_assert_cmpint (run.used_gpu, ==, has_work (job) && run.backend == GF_BACKEND_GPU);
  return deviation;
}

static char *
announce (const GfFilter *filter, int number, const Case *job)
{
  g_autofree char *description = case_describe (job);
  g_autofree char *command = gf_test_command ();

  return g_strdup_printf ("%s --filter=%s --seed=%d --first=%d --cases=1\n  %s\n", command,
                          filter->name, seed, number, description);
}

/* A failed assertion ends the program, so this is the last chance to name the case. */
static void
on_abort (G_GNUC_UNUSED int signal_number)
{
  if (running_case)
    fprintf (stderr, "FAILED: %s", running_case); /* NOLINT(bugprone-signal-handler) */
}

static void
test_filter (gconstpointer data)
{
  const Subject *subject = data;
  const GfFilter *filter = subject->filter;
  int n_failed = 0, n_run = 0;
  double worst = 0;

  for (; n_run < n_cases && n_failed < MOST_REPORTS; n_run++)
    {
      g_autoptr (Case) job = case_new (filter, subject->draw, seed, first_case + n_run);
      g_autofree char *announcement = announce (filter, first_case + n_run, job);

      if (g_test_verbose ())
        g_printerr ("%s", announcement);
      running_case = announcement;

      const GfDeviation deviation = check_case (subject, job);

      running_case = NULL;
      worst = MAX (worst, deviation.share);
      if (deviation.share > 1)
        {
          g_autofree char *finding = gf_deviation_describe (&deviation);

          g_printerr ("FAILED: %s  %s\n", announcement, finding);
          n_failed++;
          g_test_fail ();
        }
    }
  g_test_message ("%s: %d of %d cases failed; the worst used %.3g of its tolerance", filter->name,
                  n_failed, n_run, worst);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, options);
  if (n_cases < 1 || (only_filter && !gf_filter_find (only_filter)))
    {
      g_printerr ("--cases takes a positive number, and --filter a filter's name\n");
      return EXIT_FAILURE;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (subjects); i++)
    {
      g_autofree char *path = g_strconcat ("/harness/", subjects[i].filter->name, NULL);

      if (!only_filter || g_str_equal (only_filter, subjects[i].filter->name))
        g_test_add_data_func (path, &subjects[i], test_filter);
    }
  signal (SIGABRT, on_abort);
  return g_test_run ();
}
