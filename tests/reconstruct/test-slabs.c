/* SPDX-License-Identifier: GPL-3.0-or-later */

/* However a volume is cut into ranges, slabs and threads, one back end gives the same bits. */

#include "engine/filters/tomography/solve/volume.h"
#include "tests/engine/support/support.h"

enum
{
  WIDTH = 30,
  HEIGHT = 21,
  N_VIEWS = 36,
  SMALL_BUDGET = 20 << 10
};

#define PHASE "delta-beta=200 energy=20 "
#define CONE  "source-distance=60 detector-distance=90 pixel-size=1 "

/* Noisy counts behind a blob that circles the axis. */
static gboolean
read_view (gpointer data, const GfRect *area, guint8 *pixels, gsize stride,
           G_GNUC_UNUSED GError **error)
{
  const int index = GPOINTER_TO_INT (data);

  g_assert_true (area->x >= 0 && area->x + area->width <= WIDTH);
  g_assert_true (area->y >= 0 && area->y + area->height <= HEIGHT);
  for (int y = area->y; y < area->y + area->height; y++)
    for (int x = area->x; x < area->x + area->width; x++)
      {
        const double away = hypot (x - 15 - 4 * cos (index * 2 * G_PI / N_VIEWS), (y - 9) / 3.0);
        const guint noise = (guint) ((index * HEIGHT + y) * WIDTH + x) * 2654435761U >> 22;

        ((float *) (pixels + (y - area->y) * stride))[x - area->x] =
            (float) (1000 * exp (-exp (-away * away / 20)) + noise / 64.0
                     + (noise == 7 ? 2000 : 0));
      }
  return TRUE;
}

static GfSource views[N_VIEWS];
static const GfScanData scan = { { { views, N_VIEWS } } };

typedef struct
{
  int next, refused; /* slices */
  GByteArray *bytes;
} Slices;

static gboolean
keep_slice (gpointer data, int index, const GfImage *slice, GError **error)
{
  Slices *slices = data;

  g_assert_cmpint (index, ==, slices->next++);
  if (index == slices->refused)
    g_set_error_literal (error, GF_ERROR, GF_ERROR_DATA, "refused");
  g_byte_array_append (slices->bytes, slice->pixels, slice->stride * slice->height);
  return index != slices->refused;
}

static gboolean
reconstruct (const char *arguments, int first, int last, GfRun *run, Slices *slices, GError **error)
{
  const GfSettings settings = gf_test_settings (&gf_reconstruct_filter, arguments);
  GfReconstructSettings *own = gf_reconstruct_settings (&settings);
  GfTask task = gf_task_new (run);
  g_autoptr (GfDetector) detector = gf_detector_new (&scan, &own->detector, &task, 0, NULL);
  g_autoptr (GfGeometry) geometry = gf_geometry_new (&own->geometry, detector, NULL);
  GfReconstructSettings range = *own;

  range.first_slice = slices->next = first;
  range.last_slice = last;
  return gf_volume_reconstruct (&range, detector, geometry, &(GfSink){ keep_slice, slices }, &task,
                                1, error);
}

static void
test_cuts (gconstpointer arguments)
{
  static const int starts[] = { 0, 1, 3, 16, HEIGHT };
  g_autoptr (GByteArray) whole = g_byte_array_new (), pieces = g_byte_array_new ();
  GfRun run = gf_test_run ();
  double sum = 0;

  g_assert_true (reconstruct (arguments, 0, -1, &run, &(Slices){ 0, -1, whole }, NULL));
  for (gsize i = 0; i + 1 < G_N_ELEMENTS (starts); i++)
    {
      run.strip_budget = i % 2 ? 0 : SMALL_BUDGET;
      run.n_threads = (int) i + 1;
      g_assert_true (reconstruct (arguments, starts[i], starts[i + 1] - 1, &run,
                                  &(Slices){ 0, -1, pieces }, NULL));
    }
  g_assert_cmpmem (whole->data, whole->len, pieces->data, pieces->len);
  for (gsize i = 0; i < whole->len / sizeof (float); i++)
    sum += ((const float *) whole->data)[i];
  g_assert_true (sum > 1 && isfinite (sum));
}

static gboolean
stop_halfway (double fraction, G_GNUC_UNUSED gpointer data)
{
  return fraction < 0.5;
}

static void
test_stopping (void)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (GError) error = NULL;
  Slices slices = { 0, 4, bytes };
  GfRun run = gf_test_run ();

  run.strip_budget = SMALL_BUDGET;
  g_assert_false (reconstruct (CONE "tilt=0", 0, -1, &run, &slices, &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_DATA);
  g_assert_cmpint (slices.next, ==, 5);
  g_clear_error (&error);

  slices.refused = -1;
  run.progress = stop_halfway;
  g_assert_false (reconstruct (CONE "tilt=0", 0, -1, &run, &slices, &error));
  g_assert_error (error, GF_ERROR, GF_ERROR_CANCELLED);
  g_assert_cmpint (slices.next, <, HEIGHT);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  for (int i = 0; i < N_VIEWS; i++)
    views[i] = (GfSource){ { GF_SAMPLE_FLOAT, 1 }, WIDTH, HEIGHT, read_view, GINT_TO_POINTER (i) };
  g_test_add_data_func ("/slabs/parallel", "center-offset=0.7", test_cuts);
  g_test_add_data_func ("/slabs/tilted", "tilt=-9 remove-rings=3 non-negative=true", test_cuts);
  g_test_add_data_func ("/slabs/iterative", "tilt=1 method=iterative iterations=1 smoothing=50",
                        test_cuts);
  g_test_add_data_func ("/slabs/cone", CONE "angle-range=360 tilt=2 remove-rings=3", test_cuts);
  g_test_add_data_func ("/slabs/short-scan", CONE "angle-range=-220", test_cuts);
  g_test_add_data_func ("/slabs/offset-axis", CONE "angle-range=360 center-offset=-9", test_cuts);
  g_test_add_data_func (
      "/slabs/phase",
      PHASE "pixel-size=0.02 propagation-distance=90 remove-rings=3 beam-hardening=0.2", test_cuts);
  /* The stand-in driver would take a minute over its transforms. */
  if (gf_test_run ().backend == GF_BACKEND_CPU || g_test_thorough ())
    g_test_add_data_func ("/slabs/cone-phase", CONE PHASE "angle-range=360 tilt=2", test_cuts);
  g_test_add_func ("/slabs/stopping", test_stopping);
  return g_test_run ();
}
