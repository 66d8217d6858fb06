/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Filter Many Files previews a step on what a run would give it. */

#include "batch/preview-page.h"
#include "batch/steps.h"
#include "files/codecs/table.h"
#include "files/codecs/writer.h"
#include "files/workspace.h"

/* The first page runs from 100 to 200 around a hole, and the second reaches 500. */
static GfPreviewPage *
preview (const char *steps)
{
  static const float values[][3] = { { 100, NAN, 200 }, { 100, 300, 500 } };
  const GfPage page = { .number = GF_NUMBER_FLOAT };
  g_autoptr (GfWorkspace) folder = gf_workspace_new (g_get_tmp_dir (), NULL);
  char *path = gf_workspace_file (folder, "counts.tif");
  g_autoptr (GfWriter) writer = gf_writer_new (path, &(GfEncoding){ &gf_tiff_codec },
                                               &(GfDocument){ .n_pages = 2 }, NULL, NULL);
  g_auto (GfRequest) request = gf_request_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_ptr_array_add (request.inputs, path);
  for (int i = 0; i < 2; i++)
    {
      const GfImage pixels = { { GF_SAMPLE_FLOAT, 1 }, 0, 0, 3, 1, sizeof values[i],
                               (guint8 *) values[i] };

      g_assert_true (gf_writer_add (writer, &page, &pixels, NULL));
    }
  g_assert_true (gf_writer_finish (writer, NULL));
  g_assert_true (gf_parse_steps (request.steps, steps, NULL));
  return gf_preview_page_new (&request, cancellable, NULL);
}

static void
test_range (gconstpointer steps)
{
  static const float expected[] = { 0, 1, 0, 0, 0.25f, 1 };
  GfPreviewPage *page = preview (steps);

  g_assert_cmpint (page->pixels->format.channels, ==, 2);
  g_assert_null (page->pixels->format.to_light[GF_LIGHT_LINEAR]);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpfloat_with_epsilon (((float *) page->pixels->pixels)[i], expected[i], 1e-5);
  gf_preview_page_free (page);
}

static void
test_curve (gconstpointer steps)
{
  GfPreviewPage *page = preview (steps);

  g_assert_nonnull (page->pixels->format.to_light[GF_LIGHT_LINEAR]);
  gf_preview_page_free (page);
}

static void
test_new_image (gconstpointer steps)
{
  GfPreviewPage *page = preview (steps);

  g_assert_nonnull (page);
  g_assert_cmpint (page->pixels->height, >, 1);
  gf_preview_page_free (page);
}

/* The photograph is stored on its side, and the map is made for it so. */
static void
test_turned_map (void)
{
  static const guint8 tiff[] = "II*\0\x08\0\0\0\x06\0"
                               "\x00\x01\3\0\1\0\0\0\2\0\0\0"   /* width */
                               "\x01\x01\3\0\1\0\0\0\1\0\0\0"   /* height */
                               "\x02\x01\3\0\1\0\0\0\x08\0\0\0" /* bits */
                               "\x11\x01\3\0\1\0\0\0\x56\0\0\0" /* the strip's offset */
                               "\x12\x01\3\0\1\0\0\0\6\0\0\0"   /* orientation */
                               "\x17\x01\3\0\1\0\0\0\2\0\0\0"   /* the strip's size */
                               "\0\0\0\0\xff";
  g_autofree char *upright = g_memdup2 (tiff, sizeof tiff);
  g_autoptr (GfWorkspace) folder = gf_workspace_new (g_get_tmp_dir (), NULL);
  g_autofree char *map = gf_workspace_file (folder, "map.tif");
  g_autofree char *quoted = g_shell_quote (map);
  g_autofree char *steps = g_strconcat ("background-blur map=", quoted, NULL);
  g_auto (GfRequest) request = gf_request_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  *(char *) memchr (upright + 10, 6, sizeof tiff - 10) = 1;
  g_ptr_array_add (request.inputs, gf_workspace_file (folder, "photo.tif"));
  g_assert_true (g_file_set_contents (request.inputs->pdata[0], (char *) tiff, sizeof tiff, NULL));
  g_assert_true (g_file_set_contents (map, upright, sizeof tiff, NULL));
  g_assert_true (gf_parse_steps (request.steps, steps, NULL));

  GfPreviewPage *page = gf_preview_page_new (&request, cancellable, NULL);

  g_assert_cmpmem (page->map->pixels, page->map->height * page->map->stride, "\xff\xff\0", 4);
  gf_preview_page_free (page);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/preview-page/range", "bilateral", test_range);
  g_test_add_data_func ("/preview-page/range-after-a-step", "gaussian sigma=0.1 then denoise",
                        test_range);
  g_test_add_data_func ("/preview-page/tone-map", "tone-map", test_curve);
  g_test_add_data_func ("/preview-page/after-tone-map", "tone-map then gaussian", test_curve);
  g_test_add_data_func ("/preview-page/after-radon", "radon then denoise", test_new_image);
  g_test_add_data_func ("/preview-page/after-inverse-radon", "inverse-radon then denoise",
                        test_new_image);
  g_test_add_func ("/preview-page/turned-map", test_turned_map);
  return g_test_run ();
}
