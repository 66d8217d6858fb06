/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A live operation that measures its whole input. The argument is the module's folder. */

#include "engine/core/run.h"
#include "engine/filters/deblur/deblur.h"
#include "engine/filters/denoise/denoise.h"
#include "tests/live/graph.h"

/* Off the origin by odd numbers, and across the border of a block. */
static const GeglRectangle extent = { -71, 33, 421, 203 };

static int n_measurements, n_computed;

static void
count_measurements (G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                    const char *message, G_GNUC_UNUSED gpointer data)
{
  n_measurements += g_str_has_prefix (message, "Measuring");
  if (g_str_has_prefix (message, "Computing"))
    {
      g_auto (GStrv) words = g_strsplit (message, " ", 0); /* "Computing W x H at ..." */

      n_computed +=
          (int) (g_ascii_strtoll (words[1], NULL, 10) * g_ascii_strtoll (words[3], NULL, 10));
    }
}

static void
assert_measures (const Graph *graph, const GfSettings *settings, int expected)
{
  n_measurements = 0;
  assert_renders_as_a_whole (graph, settings, 90);
  g_assert_cmpint (n_measurements, ==, expected);
}

static void
test_measures_once_for_each_input (void)
{
  GfSettings settings = gf_settings_default (&gf_denoise_filter);
  g_auto (Graph) graph = graph_new (&settings, "R'G'B'A u16", &extent);

  assert_measures (&graph, &settings, 1);

  gf_denoise_settings (&settings)->luminance = 150;
  gegl_node_set (graph.blur, "luminance", 150.0, NULL);
  assert_measures (&graph, &settings, 0);

  /* Over half of the layer, in pieces. */
  for (int x = -71; x < 160; x += 60)
    gegl_buffer_clear (graph.input, GEGL_RECTANGLE (x, 33, 60, 200));
  assert_measures (&graph, &settings, 1);

  gf_denoise_settings (&settings)->noise_level = 20;
  gegl_node_set (graph.blur, "noise-level", 20.0, NULL);
  paint_noise (graph.input, GEGL_RECTANGLE (0, 50, 9, 9));
  assert_measures (&graph, &settings, 0);

  gf_denoise_settings (&settings)->noise_level = 0;
  gegl_node_set (graph.blur, "noise-level", 0.0, NULL);
  assert_measures (&graph, &settings, 1);
}

static void
test_a_stroke_changes_only_what_it_reaches (void)
{
  GfSettings settings = gf_settings_default (&gf_denoise_filter);
  g_auto (Graph) graph = graph_new (&settings, "R'G'B'A u16", &extent);
  const GeglRectangle far = { -71 + 60 + 96, 33, 421 - 60 - 96, 203 };
  g_autoptr (GeglBuffer) before = render (&graph, 90);

  n_measurements = n_computed = 0;
  gegl_buffer_clear (graph.input, GEGL_RECTANGLE (-71, 33, 60, 200));

  g_autoptr (GeglBuffer) after = render (&graph, 90);

  g_assert_cmpint (n_measurements, ==, 0);
  g_assert_cmpint (n_computed, ==, (gint64) (extent.width - far.width) * extent.height);
  gegl_buffer_set_extent (before, &far);
  gegl_buffer_set_extent (after, &far);

  g_autoptr (GBytes) expected = get_bytes (before), got = get_bytes (after);

  g_assert_true (g_bytes_equal (got, expected));

  /* A new setting measures what was painted. */
  gf_denoise_settings (&settings)->color = 50;
  gegl_node_set (graph.blur, "color", 50.0, NULL);
  assert_measures (&graph, &settings, 1);
}

/* Otherwise the layer would look different once the file is opened again. */
static void
test_a_stroke_changes_a_measured_blur (void)
{
  for (int sigma = 0; sigma < 2; sigma++)
    {
      GfSettings settings = gf_settings_default (&gf_deblur_filter);

      gf_deblur_settings (&settings)->sigma = sigma;

      g_auto (Graph) graph = graph_new (&settings, "R'G'B'A u16", &extent);

      g_object_unref (render (&graph, 90));
      n_measurements = 0;
      paint_noise (graph.input, GEGL_RECTANGLE (0, 50, 9, 9));
      g_object_unref (render (&graph, 90));
      g_assert_cmpint (n_measurements, ==, sigma == 0);
    }
}

/* A computed input exists only where the operation asked for it. */
static void
test_asks_for_all_it_measures (void)
{
  const GfSettings settings = gf_settings_default (&gf_denoise_filter);
  g_auto (Graph) graph = graph_new (&settings, "RGBA float", GEGL_RECTANGLE (-30, 5, 1300, 70));

  gegl_node_link_many (
      gegl_node_get_producer (graph.blur, "input", NULL),
      gegl_node_new_child (graph.root, "operation", "gegl:multiply", "value", 1.0, NULL),
      graph.blur, NULL);
  assert_measures (&graph, &settings, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (argc, ==, 2);
  g_log_set_handler (G_LOG_DOMAIN, G_LOG_LEVEL_DEBUG, count_measurements, NULL);
  gegl_init (NULL, NULL);
  gegl_load_module_directory (argv[1]);

  /* This program's copy of the engine must use the back end that the module's does. */
  gf_backend_warm_up ();
  g_free (gf_backend_describe ());

  g_test_add_func ("/live/measures-once-for-each-input", test_measures_once_for_each_input);
  g_test_add_func ("/live/a-stroke-changes-only-what-it-reaches",
                   test_a_stroke_changes_only_what_it_reaches);
  g_test_add_func ("/live/a-stroke-changes-a-measured-blur", test_a_stroke_changes_a_measured_blur);
  g_test_add_func ("/live/asks-for-all-it-measures", test_asks_for_all_it_measures);
  return g_test_run ();
}
