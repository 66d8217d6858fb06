/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Usage: gf-nvjpeg-alone THREADS WIDTH HEIGHT FOLDER FILE...
 *
 * Decodes JPEGs of one size with nvJPEG and encodes them again into the folder, with no filter, no
 * check for damage, no metadata and no flushing: the least that a job with that library takes. */

#include <stdlib.h>

#include "engine/core/apply.h"
#include "engine/core/settings.h"
#include "engine/filters/gaussian/gaussian.h"
#include "gpu/jpeg.h"

static void
recode (gpointer path, gpointer data)
{
  char **words = data;
  GfSource source = { { GF_SAMPLE_U8, 3 },
                      (int) strtol (words[2], NULL, 10),
                      (int) strtol (words[3], NULL, 10) };
  g_autoptr (GMappedFile) mapped = g_mapped_file_new (path, FALSE, NULL);
  g_autoptr (GBytes) file = g_mapped_file_get_bytes (mapped);
  g_auto (GfStep) copy = { gf_settings_default (&gf_gaussian_filter) };
  GfSink sink;
  g_autoptr (GfCardJpeg) decoder = gf_card_jpeg_decode (file, &source);
  g_autoptr (GfCardJpeg) encoder = gf_card_jpeg_open_sink (source.width, source.height, &sink);

  if (!decoder || !encoder || !gf_settings_parse_all (&copy.settings, "amount=0", NULL)
      || !gf_apply_steps (&copy, 1, &(GfStack){ &source, 1 }, NULL, &sink, NULL, NULL))
    g_error ("nvJPEG cannot decode %s", (char *) path);

  g_autoptr (GBytes) encoded = gf_card_jpeg_encode (encoder, 95);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *output = g_build_filename (words[4], name, NULL);

  if (!encoded
      || !g_file_set_contents_full (output, g_bytes_get_data (encoded, NULL),
                                    (gssize) g_bytes_get_size (encoded), G_FILE_SET_CONTENTS_NONE,
                                    0644, NULL))
    g_error ("nvJPEG cannot write %s", output);
}

int
main (int argc, char **argv)
{
  if (argc < 6 || !gf_gpu_name (NULL) || !gf_card_jpeg_is_available ())
    return 77;

  GThreadPool *pool =
      g_thread_pool_new (recode, argv, (int) strtol (argv[1], NULL, 10), FALSE, NULL);

  for (int i = 5; i < argc; i++)
    g_thread_pool_push (pool, argv[i], NULL);
  g_thread_pool_free (pool, FALSE, TRUE);
  return 0;
}
