/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What only a real card shows: its memory. "-m thorough" also fills the card. */

#include "engine/filters/trial.h"
#include "gpu/gpu.h"
#include "tests/engine/support/support.h"

#define MEGABYTE  ((gsize) 1 << 20)
#define N_THREADS 4

static gsize
free_memory (void)
{
  size_t available, total;

  g_assert_true (GF_DRIVER_CALL (NULL, get_memory_info, &available, &total));
  return available;
}

/* Takes all but about `spared` bytes, as another program might. */
static GArray *
fill_card (gsize spared)
{
  GArray *taken = g_array_new (FALSE, FALSE, sizeof (CUdeviceptr));
  CUdeviceptr memory;

  for (gsize size = 4096 * MEGABYTE; size >= 2 * MEGABYTE; size /= 2)
    while (free_memory () >= spared + size && gf_driver.allocate (&memory, size) == CUDA_SUCCESS)
      g_array_append_val (taken, memory);
  return taken;
}

static void
test_nearly_full (void)
{
  const GfSettings settings = gf_test_settings (&gf_gaussian_filter, "sigma-x=50 sigma-y=50");
  g_autoptr (GfImage) input =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_FLOAT, 4, GF_TONE_PLAIN), 3000, 2000);
  g_autoptr (GfImage) small = gf_test_image_noise (input->format, 8, 8);

  /* The kernels load on first use, and need memory too. */
  gf_image_free (gf_test_blur (&settings, small, NULL, NULL));

  g_autoptr (GArray) taken = fill_card (48 * MEGABYTE);

  g_assert_cmpuint (free_memory (), <, input->stride * input->height);

  g_autoptr (GfImage) cramped = gf_test_blur (&settings, input, NULL, NULL);

  for (guint i = 0; i < taken->len; i++)
    g_assert_true (GF_DRIVER_CALL (NULL, free, g_array_index (taken, CUdeviceptr, i)));

  g_autoptr (GfImage) roomy = gf_test_blur (&settings, input, NULL, NULL);

  g_assert_true (gf_test_same_bits (roomy, cramped));
}

static gpointer
call_often (gpointer input)
{
  for (int i = 0; i < 100 / N_THREADS; i++)
    for (const GfFilter *const *filter = gf_filters; *filter; filter++)
      {
        const GfSettings settings =
            gf_test_settings (*filter, (*filter)->trials ? *(*filter)->trials : "");
        GfRun run = gf_test_run ();
        g_autoptr (GfImage) output = gf_trial_run (&settings, input, &run, NULL);

        g_assert_nonnull (output);
      }
  return NULL;
}

static void
test_no_growth (void)
{
  g_autoptr (GfImage) input =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_U8, 3, GF_TONE_SRGB), 200, 150);
  GThread *threads[N_THREADS];

  call_often (input);

  const gsize before = free_memory ();

  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new (NULL, call_often, input);
  for (int i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
  g_assert_cmpuint (free_memory (), >=, before);
}

static gboolean
watch_memory (gpointer data, G_GNUC_UNUSED int page, G_GNUC_UNUSED const GfImage *part,
              G_GNUC_UNUSED GError **error)
{
  gsize *least = data;
  const gsize now = free_memory ();

  *least = MIN (*least, now);
  return TRUE;
}

/* Of the filters that keep the picture's size. The others have tests of their own limits. */
static void
test_working_memory (void)
{
  const gsize before = free_memory ();

  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    if (!((*filter)->flags & GF_FILTER_MAKES_IMAGE))
      {
        gsize least = before;
        GfRun run = gf_test_run ();
        g_autoptr (GError) error = NULL;

        gf_test_stream_filter (*filter, GF_SAMPLE_FLOAT, 200000, 500,
                               &(GfSink){ watch_memory, &least }, &run, &error);
        g_assert_no_error (error);
        g_test_message ("%s: %" G_GSIZE_FORMAT " MB", (*filter)->name, (before - least) / MEGABYTE);
        g_assert_cmpuint (before - least, <, 512 * MEGABYTE);
      }
}

int
main (int argc, char **argv)
{
  CUcontext context;

  gf_test_init (&argc, &argv, NULL);
  g_assert_true (GF_DRIVER_CALL (NULL, retain_context, &context, 0));
  g_assert_true (GF_DRIVER_CALL (NULL, push_context, context));
  g_test_add_func ("/card/working-memory", test_working_memory);
  g_test_add_func ("/card/no-growth", test_no_growth);
  /* It would upset anything else that is using the card. */
  if (g_test_thorough ())
    g_test_add_func ("/card/nearly-full", test_nearly_full);
  return g_test_run ();
}
