/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stacks of several pages: failing sources and sinks, and chains. */

#include "engine/chain/chain.h"
#include "engine/core/map.h"
#include "engine/core/queue.h"
#include "engine/filters/list.h"
#include "tests/engine/support/support.h"

enum
{
  N_PAGES = 9,
  WIDTH = 150,
  HEIGHT = 140
};

typedef struct
{
  GfImage *images[N_PAGES];
  GfSource pages[N_PAGES];
  GfStack stack;
} Fixture;

static void
set_up (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  for (int i = 0; i < N_PAGES; i++)
    {
      fixture->images[i] =
          gf_test_image_noise (gf_test_format (GF_SAMPLE_U16, 1, GF_TONE_PLAIN), WIDTH, HEIGHT);
      gf_test_set (fixture->images[i], 0, 0, 0, (double) i / N_PAGES);
      fixture->pages[i] = gf_image_source (fixture->images[i]);
    }
  fixture->stack = (GfStack){ fixture->pages, N_PAGES, .spacing = { 2, 2, 5, "mm" } };
}

static void
tear_down (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  for (int i = 0; i < N_PAGES; i++)
    gf_image_free (fixture->images[i]);
}

/* With the number that GF_ERROR_GPU has in its own domain. */
static gboolean
fail (GError **error)
{
  g_set_error_literal (error, G_FILE_ERROR, GF_ERROR_GPU, "unplugged");
  return FALSE;
}

static gboolean
fail_to_read (G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED const GfRect *area,
              G_GNUC_UNUSED guint8 *pixels, G_GNUC_UNUSED gsize stride, GError **error)
{
  return fail (error);
}

static gboolean
fail_to_write (gpointer n_calls, G_GNUC_UNUSED int page, G_GNUC_UNUSED const GfImage *part,
               GError **error)
{
  ++*(int *) n_calls;
  return fail (error);
}

static void
test_failures_reach_the_caller (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  GfSource unreadable = fixture->pages[0];

  unreadable.read = fail_to_read;
  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    for (int reads = 0; reads < 2 && !(*filter)->own_files; reads++)
      {
        g_auto (GfStep)
            step = { gf_test_settings (*filter, (*filter)->trials ? (*filter)->trials[0] : "") };
        GfMapArgument *map = gf_settings_find_map (&step.settings);
        g_autoptr (GError) error = NULL;
        GfRun run = gf_test_run ();
        int n_writes = 0;

        if (map)
          map->source = fixture->pages;
        g_assert_false (gf_apply_steps (&step, 1,
                                        &(GfStack){ reads ? fixture->pages : &unreadable, 1 }, NULL,
                                        &(GfSink){ fail_to_write, &n_writes }, &run, &error));
        g_assert_error (error, G_FILE_ERROR, GF_ERROR_GPU);
        g_assert_cmpint (n_writes > 0, ==, reads);
        g_assert_cmpstr (run.fallback, ==, "");
      }
}

static void
test_queue_stops_at_a_failure (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  for (int length = 0; length < 3; length++)
    {
      int n_writes = 0, n_sent = 0;
      g_autoptr (GfQueue) queue = gf_queue_new (&(GfSink){ fail_to_write, &n_writes }, length);
      g_autoptr (GError) error = NULL;

      while (gf_queue_send (queue, n_sent, gf_image_new_from_source (fixture->pages, NULL, NULL),
                            &error))
        g_assert_cmpint (++n_sent, <=, length);
      g_assert_error (error, G_FILE_ERROR, GF_ERROR_GPU);
      g_assert_cmpint (n_writes, ==, 1);
    }
}

/* A page at a time, with a measurement of the whole stack on the way, and all in memory. */
static void
test_chain_equals_steps (Fixture *fixture, G_GNUC_UNUSED gconstpointer data)
{
  const GfSettings settings[] = {
    gf_test_settings (gf_filter_find ("gaussian"), "sigma-x=2 sigma-y=2"),
    gf_test_settings (gf_filter_find ("radon"), "angles=60 bin-width=2"),
    gf_test_settings (gf_filter_find ("inverse-radon"), "stretch=true"),
    gf_test_settings (gf_filter_find ("bilateral"), "spatial-sigma=1"),
  };
  g_autoptr (GArray) steps = gf_steps_new (settings, G_N_ELEMENTS (settings));
  g_auto (GfMemorySink) expected = { 0 };
  const GfSink sink = gf_memory_sink (&expected);
  GfRun run = gf_test_run ();

  g_assert_true (gf_apply_steps ((GfStep *) steps->data, (int) steps->len, &fixture->stack, NULL,
                                 &sink, &run, NULL));

  g_autoptr (GfChain) chain =
      gf_chain_new (settings, G_N_ELEMENTS (settings), &fixture->stack, &run);

  for (int i = 0; i < N_PAGES; i++)
    {
      GfShape shape;
      g_autoptr (GfImage) page = gf_chain_make_page (chain, i, &shape, NULL);

      g_assert_true (gf_test_same_bits (page, expected.images->pdata[i]));
      g_assert_cmpint (page->width, ==, WIDTH);
      g_assert_cmpfloat (shape.spacing.x, ==, 2);
      g_assert_cmpfloat (shape.spacing.z, ==, 5);
    }
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add ("/stacks/failures", Fixture, NULL, set_up, test_failures_reach_the_caller, tear_down);
  g_test_add ("/stacks/queue", Fixture, NULL, set_up, test_queue_stops_at_a_failure, tear_down);
  g_test_add ("/stacks/chain", Fixture, NULL, set_up, test_chain_equals_steps, tear_down);
  return g_test_run ();
}
