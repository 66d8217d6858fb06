/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/card-jpeg.h"

#include "engine/chain/chain.h"
#include "engine/core/apply.h"
#include "files/codecs/jpeg-scan.h"
#include "gpu/jpeg.h"

/* Below these, the cores finish sooner than nvJPEG starts, or than its launches return. */
#define LEAST_FILES  8
#define LEAST_PIXELS (512L * 512)

/* So many are needed to feed the card. */
#define BUSY_CORES 4

static gboolean
suits (const GfFileJob *job, const GfReader *reader, int n_steps)
{
  const GfPage *page = gf_reader_page (reader, 0);

  return job->context->n_files >= LEAST_FILES && n_steps == job->n_steps
         && job->conversion.format == &gf_jpeg_codec
         && gf_reader_has_format (reader, &gf_jpeg_codec) && page->channels == 3
         && !page->is_progressive && (gint64) page->width * page->height >= LEAST_PIXELS
         && !(gf_steps_flags (gf_file_job_step (job, 0), n_steps)
              & (GF_FILTER_MOVES_PIXELS | GF_FILTER_MAKES_IMAGE))
         && gf_backend_has_card () && gf_card_jpeg_is_available ();
}

/* Returns what holds the pixels. While files wait for the card, further cores have time to decode.
 */
static GfCardJpeg *
decode_on_card (const GfFileJob *job, const GfReader *reader, GfSource *source)
{
  char *contents;
  gsize size;

  if ((gf_card_jpeg_has_queue () && g_get_num_processors () > BUSY_CORES)
      || gf_reader_page (reader, 0)->orientation != 1
      || !g_file_get_contents (gf_file_job_input (job), &contents, &size, NULL))
    return NULL;

  g_autoptr (GBytes) file = g_bytes_new_take (contents, size);

  return gf_jpeg_is_plain_and_sound (file, gf_card_jpeg_walk) ? gf_card_jpeg_decode (file, source)
                                                              : NULL;
}

GBytes *
gf_card_jpeg_filter (GfFileJob *job, GfReader *reader, GArray *settings, const GfStack *stack,
                     GfChange *change)
{
  const int n_steps = (int) settings->len;

  if (!suits (job, reader, n_steps))
    return NULL;

  GfSource source = *stack->pages;
  g_autoptr (GfCardJpeg) decoder = decode_on_card (job, reader, &source);
  g_autoptr (GfImage) picture = decoder ? NULL : gf_image_new_from_source (&source, NULL, NULL);
  g_autoptr (GArray) all = gf_steps_new ((GfSettings *) settings->data, n_steps);
  GfStep *steps = (GfStep *) all->data;
  const GfStack input = { &source, 1, .spacing = stack->spacing, .comment = stack->comment };
  GfRun run = job->run;
  GfSink sink;

  run.backend = GF_BACKEND_GPU;
  if (picture)
    source = gf_image_source (picture);
  if ((!decoder && !picture) || !gf_step_measure (steps, &input, &run, NULL))
    return NULL;

  g_autoptr (GfCardJpeg) encoder = gf_card_jpeg_open_sink (source.width, source.height, &sink);
  G_GNUC_UNUSED g_autoptr (GfCardJpeg) holder =
      encoder && picture ? gf_card_jpeg_hold (picture, &source) : NULL;

  if (!encoder || !gf_apply_steps (steps, n_steps, &input, NULL, &sink, &run, NULL))
    return NULL;
  *change = 0;
  for (int i = 0; i < n_steps; i++)
    *change |= gf_step_judge_change (&steps[i], &input);

  GBytes *encoded =
      *change ? gf_card_jpeg_encode (encoder, job->context->request->jpeg_quality) : NULL;

  if (!encoded)
    return NULL;
  for (int i = 0; i < n_steps; i++)
    gf_step_report (&steps[i], job->run.notes);
  g_debug ("nvJPEG has %s %s", decoder ? "decoded and encoded" : "encoded", job->conversion.input);
  job->was_coded_on_card = job->run.used_gpu = TRUE;
  return encoded;
}
