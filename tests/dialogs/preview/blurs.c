/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/apply.h"
#include "tests/dialogs/preview/stage.h"
#include "tests/engine/support/setup.h"

enum
{
  WIDTH = 301,
  HEIGHT = 203
};

static GfImage *
noise (GfSample sample, int channels, GfTone tone)
{
  return gf_test_image_noise (gf_test_format (sample, channels, tone), WIDTH, HEIGHT);
}

/* What OK gives. */
static GfImage *
blur (const GfSettings *settings, const GfImage *layer)
{
  GfImage *result = gf_test_image_new (layer->format, layer->width, layer->height);
  const GfSource source = gf_image_source (layer);
  const GfSink sink = gf_image_sink (result);

  g_assert_true (gf_apply (settings, &source, NULL, &sink, NULL, NULL));
  return result;
}

static void
assert_shows (Stage *stage, const GfImage *expected, int tolerance)
{
  const GfPreviewState *state = stage_settle (stage);

  g_assert_cmpstr (state->problem, ==, NULL);
  g_assert_cmpint (
      frame_difference (&state->frames[GF_FRAME_PICTURE], expected, stage->input.format), <=,
      tolerance);
}

static void
test_equals_result (void)
{
  static const struct
  {
    const char *name;
    GfSample sample;
    int channels;
    GfTone tone;
  } formats[] = { { "R'G'B' u8", GF_SAMPLE_U8, 3, GF_TONE_SRGB },
                  { "R'G'B'A u16", GF_SAMPLE_U16, 4, GF_TONE_SRGB },
                  { "YA float", GF_SAMPLE_FLOAT, 2, GF_TONE_LINEAR_SRGB } };
  static const GfFilter *const blurs[] = { &gf_bilateral_filter, &gf_gaussian_filter };
  static const int places[][2] = { { 0, 0 }, { 150, 90 }, { WIDTH, HEIGHT } };

  for (guint i = 0; i < G_N_ELEMENTS (blurs); i++)
    for (guint f = 0; f < G_N_ELEMENTS (formats); f++)
      {
        const GfSettings settings = gf_settings_default (blurs[i]);
        g_autoptr (GfImage) layer = noise (formats[f].sample, formats[f].channels, formats[f].tone);
        g_autoptr (GfImage) result = blur (&settings, layer);
        g_autoptr (Stage) stage = stage_new (layer, formats[f].name);

        stage_open (stage, &settings);
        stage_settle (stage);
        for (guint p = 0; p < G_N_ELEMENTS (places); p++)
          {
            stage_look (stage, 1.0, places[p][0], places[p][1]);
            assert_shows (stage, result, 0);

            const GfFrame *original = &stage_settle (stage)->frames[GF_FRAME_ORIGINAL];

            g_assert_cmpint (cairo_image_surface_get_width (original->surface), ==, VIEW_WIDTH);
            g_assert_cmpint (frame_difference (original, layer, stage->input.format), ==, 0);
          }
      }
}

static void
test_selection_and_alpha_lock (gconstpointer alpha_locked)
{
  const GfSettings settings = gf_settings_default (&gf_gaussian_filter);
  g_autoptr (GfImage) layer = noise (GF_SAMPLE_FLOAT, 2, GF_TONE_LINEAR_SRGB);
  g_autoptr (GfImage) selection = noise (GF_SAMPLE_U8, 1, GF_TONE_PLAIN);
  g_autoptr (GfImage) result = blur (&settings, layer);
  g_autoptr (Stage) stage = stage_new (layer, "YA float");

  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      {
        const double selected = gf_test_get (selection, x, y, 0);
        const double kept = (1.0 - selected) * gf_test_get (layer, x, y, 1);
        const double taken = selected * gf_test_get (result, x, y, 1);
        const double sum =
            kept * gf_test_get (layer, x, y, 0) + taken * gf_test_get (result, x, y, 0);

        gf_test_set (result, x, y, 0, kept + taken > 0.0 ? sum / (kept + taken) : 0.0);
        gf_test_set (result, x, y, 1, alpha_locked ? gf_test_get (layer, x, y, 1) : kept + taken);
      }
  stage_select (stage, selection);
  stage->input.alpha_locked = alpha_locked != NULL;
  stage_open (stage, &settings);

  /* Doubles here and floats there may round to neighbouring levels. */
  assert_shows (stage, result, 1);
}

static void
test_starts_on_selection (void)
{
  const GfSettings settings = gf_settings_default (&gf_gaussian_filter);
  g_autoptr (GfImage) layer = noise (GF_SAMPLE_U8, 3, GF_TONE_SRGB);
  g_autoptr (GfImage) selection =
      gf_test_image_new (gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN), WIDTH, HEIGHT);
  g_autoptr (Stage) stage = stage_new (layer, "R'G'B' u8");

  gf_test_set (selection, 200, 40, 0, 1.0);
  gf_test_set (selection, 219, 59, 0, 0.5);
  stage_select (stage, selection);
  stage_open (stage, &settings);

  const GfViewport *viewport = &stage_settle (stage)->viewport;

  g_assert_cmpfloat (viewport->zoom, ==, 1.0);
  g_assert_cmpfloat (viewport->center_x, ==, 210.0);
  g_assert_cmpfloat (viewport->center_y, ==, 50.0);
}

/* Filtering the reduced layer would fail this: averaged noise lies within the threshold. */
static void
test_zoomed_out (void)
{
  const GfSettings settings = gf_settings_default (&gf_bilateral_filter);
  g_autoptr (GfImage) layer = noise (GF_SAMPLE_FLOAT, 3, GF_TONE_LINEAR_SRGB);
  g_autoptr (GfImage) result = blur (&settings, layer);
  g_autoptr (Stage) stage = stage_new (layer, "RGB float");

  stage_open (stage, &settings);
  stage_settle (stage);
  for (int factor = 2; factor <= 3; factor++)
    {
      g_autoptr (GfImage) reduced = block_means (result, factor);

      stage_look (stage, 1.0 / factor, WIDTH, HEIGHT);
      assert_shows (stage, reduced, 1);
      g_assert_cmpint (stage_settle (stage)->frames[GF_FRAME_PICTURE].factor, ==, factor);
    }
}

static void
test_only_last_request (void)
{
  GfSettings settings = gf_settings_default (&gf_gaussian_filter);
  g_autoptr (GfImage) layer = noise (GF_SAMPLE_U8, 3, GF_TONE_SRGB);
  g_autoptr (Stage) stage = stage_new (layer, "R'G'B' u8");
  const gint64 read_before = pixels_read ();

  stage_open (stage, &settings);

  const int n_renders = stage_settle (stage)->n_renders;

  for (int i = 1; i <= 100; i++)
    {
      gf_gaussian_settings (&settings)->sigma_x = 10.0 / i;
      gf_preview_set_settings (stage->preview, &settings);
    }

  g_autoptr (GfImage) result = blur (&settings, layer);

  assert_shows (stage, result, 0);
  g_assert_cmpint (stage_settle (stage)->n_renders - n_renders, ==, 2);
  g_assert_cmpint (pixels_read () - read_before, ==, (gint64) WIDTH * HEIGHT);
}

/* Left to finish, the slow request would take over 10¹² taps, and the test would time out. */
static void
test_slow_request_is_dropped (void)
{
  GfSettings quick = gf_settings_default (&gf_bilateral_filter), slow = quick;
  g_autoptr (GfImage) layer =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_U8, 1, GF_TONE_SRGB), 1200, 1200);
  g_autoptr (Stage) stage = stage_new (layer, "Y' u8");

  gf_bilateral_settings (&quick)->spatial_sigma = 0.5;
  gf_bilateral_settings (&slow)->spatial_sigma = 100.0;
  gf_bilateral_settings (&slow)->quality = GF_QUALITY_EXACT;
  gf_bilateral_settings (&slow)->iterations = 20;

  g_autoptr (GfImage) result = blur (&quick, layer);

  stage_open (stage, &quick);
  stage_settle (stage);
  gf_preview_set_settings (stage->preview, &slow);
  gf_preview_set_settings (stage->preview, &quick);
  assert_shows (stage, result, 0);

  /* Closing the dialog does not wait for it either. */
  gf_preview_set_settings (stage->preview, &slow);
  g_assert_true (gf_preview_get_state (stage->preview)->busy);
}

static gboolean
dawdle (G_GNUC_UNUSED double fraction, G_GNUC_UNUSED gpointer data)
{
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  return TRUE;
}

static void
test_sketch_after_slow_picture (void)
{
  const GfSettings settings =
      gf_test_settings (&gf_gaussian_filter, "sigma-x=4 sigma-y=4 edge=mirror");
  g_autoptr (GfImage) layer =
      gf_test_image_noise (gf_test_format (GF_SAMPLE_FLOAT, 1, GF_TONE_PLAIN), 120, 80);
  g_autoptr (GfImage) result = blur (&settings, layer), expected = block_means (result, 2);
  g_autoptr (Stage) stage = stage_new (layer, "Y float");
  GfScene *scene = gf_scene_new (&stage->input, 1);
  GfRenderCache cache = { 0 };
  GfRender render = { .scene = scene,
                      .request = { settings, { 120, 80, 120, 80, .zoom = 1 } },
                      .cache = &cache,
                      .run = { dawdle },
                      .deadline = G_MAXINT64 };
  GfFrame *picture = &render.frames[GF_FRAME_PICTURE];

  gf_viewport_settle (&render.request.viewport);
  while (gf_scene_loaded (scene) < 1.0)
    g_assert_true (gf_scene_load_some (scene, NULL));
  render.whole = (GfReduced){ scene->layers->pdata[0], .factor = 1 };
  g_assert_true (gf_in_place_previewer.render (&render, NULL));
  g_assert_cmpint (picture->factor, ==, 1);

  gf_frame_clear (picture);
  render.run = (GfRun){ until_first_picture, &render };
  g_assert_false (gf_in_place_previewer.render (&render, NULL));
  g_assert_cmpint (picture->factor, ==, 2);
  g_assert_cmpint (render.frames[GF_FRAME_ORIGINAL].factor, ==, 1);
  g_assert_cmpint (frame_difference (picture, expected, stage->input.format), <=, 2);

  for (int role = 0; role < GF_N_FRAMES; role++)
    gf_frame_clear (&render.frames[role]);
  gf_render_cache_clear (&cache);
  gf_scene_free (scene);
}

static void
test_layer_too_large (void)
{
  const GfSettings settings = gf_settings_default (&gf_gaussian_filter);
  const GfImage layer = { gf_test_format (GF_SAMPLE_FLOAT, 4, GF_TONE_PLAIN), .width = 1 << 26,
                          .height = 1 << 26 };
  g_autoptr (Stage) stage = stage_new (&layer, "RGBA float");

  stage_open (stage, &settings);

  /* The filter itself works in strips, so OK stays possible. */
  g_assert_nonnull (stage_settle (stage)->problem);
  g_assert_false (stage_settle (stage)->refused);
}

void
add_blur_tests (void)
{
  g_test_add_func ("/blur/equals-result", test_equals_result);
  g_test_add_data_func ("/blur/selection", NULL, test_selection_and_alpha_lock);
  g_test_add_data_func ("/blur/alpha-lock", "locked", test_selection_and_alpha_lock);
  g_test_add_func ("/blur/starts-on-selection", test_starts_on_selection);
  g_test_add_func ("/blur/zoomed-out", test_zoomed_out);
  g_test_add_func ("/blur/only-last-request", test_only_last_request);
  g_test_add_func ("/blur/slow-request-is-dropped", test_slow_request_is_dropped);
  g_test_add_func ("/blur/sketch-after-slow-picture", test_sketch_after_slow_picture);
  g_test_add_func ("/blur/layer-too-large", test_layer_too_large);
}
