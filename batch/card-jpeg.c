/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/card-jpeg.h"

#include "engine/chain/chain.h"
#include "engine/core/apply.h"
#include "files/codecs/jpeg.h"
#include "gpu/jpeg.h"

/* Below these, the cores finish sooner than nvJPEG starts, or than its launches return. */
#define LEAST_FILES  8
#define LEAST_PIXELS (512 * 512)

static gboolean
suits (const GfFileJob *job, const GfReader *reader, int n_steps)
{
  const GfPage *page = gf_reader_page (reader, 0);

  return job->context->n_files >= LEAST_FILES && n_steps == job->n_steps
         && job->conversion.format == &gf_jpeg_codec
         && gf_reader_has_format (reader, &gf_jpeg_codec) && gf_jpeg_is_plain (reader)
         && page->orientation == 1 && (gint64) page->width * page->height >= LEAST_PIXELS
         && !(gf_steps_flags (gf_file_job_step (job, 0), n_steps)
              & (GF_FILTER_MOVES_PIXELS | GF_FILTER_MAKES_IMAGE))
         && gf_backend_has_card ();
}

GBytes *
gf_card_jpeg_filter (GfFileJob *job, GfReader *reader, GArray *settings, const GfStack *stack,
                     GfChange *change)
{
  const int n_steps = (int) settings->len;
  GfSource source = *stack->pages;
  g_autoptr (GfCardJpeg) coder =
      suits (job, reader, n_steps) ? gf_card_jpeg_take (source.width, source.height) : NULL;
  char *contents;
  gsize size;

  if (!coder || !gf_jpeg_is_sound (reader)
      || !g_file_get_contents (gf_file_job_input (job), &contents, &size, NULL))
    return NULL;

  g_autoptr (GBytes) file = g_bytes_new_take (contents, size);
  g_autoptr (GArray) all = gf_steps_new ((GfSettings *) settings->data, n_steps);
  GfStep *steps = (GfStep *) all->data;
  const GfStack input = { &source, 1, .spacing = stack->spacing, .comment = stack->comment };
  GfSink sink;

  if (!gf_card_jpeg_decode (coder, file, &source, &sink)
      || !gf_apply_steps (steps, n_steps, &input, NULL, &sink, &job->run, NULL))
    return NULL;
  *change = 0;
  for (int i = 0; i < n_steps; i++)
    *change |= gf_step_judge_change (&steps[i], &input);

  GBytes *encoded =
      *change ? gf_card_jpeg_encode (coder, job->context->request->jpeg_quality) : NULL;

  for (int i = 0; encoded && i < n_steps; i++)
    gf_step_report (&steps[i], job->run.notes);
  if (encoded)
    g_debug ("nvJPEG has done %s", job->conversion.input);
  return encoded;
}
