/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/pass.h"

#include "batch/card-jpeg.h"
#include "batch/held-map.h"
#include "engine/chain/bands.h"
#include "engine/chain/chain.h"
#include "engine/chain/volume.h"
#include "engine/core/queue.h"
#include "files/codecs/reader.h"
#include "files/codecs/writer.h"
#include "files/color.h"
#include "files/samples.h"

#include <glib/gi18n-lib.h>

/* The engine's working memory: at most this, and for a small page this much for each sample. */
#define ENGINE_BYTES            (512.0 * (1 << 20))
#define ENGINE_BYTES_PER_SAMPLE 16

/* The most of a volume that a preview holds. */
#define PREVIEW_SLICES  129
#define PREVIEW_SAMPLES (64.0 * 2048 * 2048)

typedef struct
{
  GfFileJob *job;
  const GfCodec *format; /* of the final result */
  GArray *steps;         /* of GfSettings, with maps that suit this file */
  gboolean makes_image;
  GfReader *reader;
  GfDocument document;   /* of the output; the writer's thread changes it */
  GfShape shape;         /* of its first page */
  GfWriter *writer;      /* NULL until that page is made */
  GfChange *changes;     /* for each page */
  GBytes *encoded;       /* the only page, if the card has encoded it */
  gboolean joins_planes; /* the reader's three pages are one RGB picture */
  int first, stride;     /* of the pages that are written */
} Work;

static GfPage
read_page_header (const Work *work, int index)
{
  GfPage page =
      gf_color_override_apply (&work->job->override, gf_reader_page (work->reader, index));

  page.channels = work->joins_planes ? 3 : page.channels;
  return page;
}

static double
count_samples (const GfPage *page)
{
  return (double) page->width * page->height * gf_page_format (page).channels;
}

/* The size chooses between TIFF and BigTIFF, so it may be too high but never too low: a new image's
 * pages are all like `first`, and other results are no larger than their inputs. */
static gboolean
start_writing (Work *work, const GfImage *first, GError **error)
{
  GfFileJob *job = work->job;
  GfEncoding encoding = { .codec = work->format->encoder ? work->format : &gf_tiff_codec,
                          .then = work->format->encoder ? NULL : work->format,
                          .converts = job->temporary_input != NULL,
                          .is_streamed = work->document.n_pages > 1,
                          .n_threads = job->n_cores,
                          .jpeg_quality = job->context->request->jpeg_quality };

  for (int i = 0; i < work->document.n_pages; i++)
    {
      const GfPage *page = gf_reader_page (work->reader, i);
      const int size = work->format->encoder
                           ? gf_numbers[gf_codec_fit_number (work->format, page->number)].size
                           : (int) sizeof (float);

      encoding.n_bytes += work->makes_image ? (gint64) first->stride * first->height
                                            : (gint64) count_samples (page) * size;
    }
  if (work->makes_image && work->document.metadata)
    job->may_lack_something |= gf_metadata_has_content (work->document.metadata);
  if (work->makes_image)
    work->document =
        (GfDocument){ .n_pages = work->document.n_pages, .comment = work->shape.comment };
  work->writer = gf_writer_new (job->output, &encoding, &work->document, &job->about_output, error);
  return work->writer != NULL;
}

/* For a new image, or a format without GF_HOLDS_BANDS. */
static void
keep_only_picture (const Work *work, GfPage *page)
{
  GfNotes *notes = &work->job->about_output;

  if (page->n_bands > 0)
    gf_notes_add (notes, GF_NOTE_LOSS, _ ("Extra bands that were left out: %d"), page->n_bands);
  if (page->white_is_zero && !work->makes_image)
    gf_notes_add (
        notes, GF_NOTE_LOSS,
        _ ("Its numbers were kept, but this format cannot say that 0 is white. TIFF can"));
  page->n_bands = page->n_bands_before_alpha = 0;
  page->is_premultiplied = page->white_is_zero = page->has_no_data = page->has_mask = FALSE;
}

/* In one of the few kinds that GIMP's TIFF loader gets right, and that it exports rightly. */
static gboolean
write_page_for_gimp (const Work *work, GfPage page, const GfImage *pixels, GError **error)
{
  g_autofree char *name = g_filename_display_basename (work->job->conversion.input);
  GfSample sample = gf_numbers[page.number].in_memory;
  gboolean any_rgb = FALSE;

  /* GIMP makes its image from the first page, and drops or narrows those that differ. */
  for (int i = 0; i < gf_reader_document (work->reader)->n_pages; i++)
    {
      sample = MAX (sample, gf_numbers[gf_reader_page (work->reader, i)->number].in_memory);
      any_rgb |= gf_reader_page (work->reader, i)->channels >= 3;
    }
  page.number = gf_number_of_sample (sample);
  page.name = page.name || work->document.n_pages > 1 ? page.name : name;

  /* Measurements are declared linear, so that the exporter leaves their numbers alone. */
  if (work->format->holds & GF_HOLDS_ONLY_LINEAR
      && (work->makes_image || page.tone == GF_TONE_NONE))
    {
      page.tone = GF_TONE_LINEAR;
      page.number = GF_NUMBER_FLOAT;
    }
  if (!any_rgb || pixels->format.channels >= 3)
    return gf_writer_add (work->writer, &page, pixels, error);

  const GfFormat format = { pixels->format.sample, pixels->format.channels + 2 };
  g_autoptr (GfImage) rgb = gf_image_new (&format, pixels->width, pixels->height, error);

  for (int c = 0; rgb && c < format.channels; c++)
    gf_image_copy_channels (pixels, c == 3, 1, rgb, c);
  page.profile = NULL;
  return rgb && gf_writer_add (work->writer, &page, rgb, error);
}

static gboolean
write_page (gpointer data, int index, const GfImage *pixels, GError **error)
{
  Work *work = data;
  GfPage page = read_page_header (work, index);
  g_autoptr (GfImage) picture = NULL;

  if (work->makes_image || !(work->format->holds & GF_HOLDS_BANDS))
    {
      const gboolean keeps_nan = gf_codec_holds_float (work->format)
                                 && (work->makes_image || gf_numbers[page.number].full_scale == 0);

      if (gf_format_has_extras (&pixels->format) || (!keeps_nan && gf_image_has_holes (pixels)))
        {
          if (!(picture =
                    gf_picture_new (pixels, GF_UNIT_RANGE, gf_image_has_holes (pixels), error)))
            return FALSE;
          pixels = picture;
        }
      keep_only_picture (work, &page);
    }
  if (work->makes_image)
    {
      page.number = GF_NUMBER_FLOAT;
      page.bits = 0;
      page.spacing = work->shape.spacing;
      if (page.tone == GF_TONE_LINEAR && !gf_codec_holds_float (work->format))
        page.tone = GF_TONE_NONE;
    }
  page.change = work->changes[index];
  page.encoded = work->encoded;
  if (!work->writer && !start_writing (work, pixels, error))
    return FALSE;
  return work->format->encoder ? gf_writer_add (work->writer, &page, pixels, error)
                               : write_page_for_gimp (work, page, pixels, error);
}

static gboolean
read_joined_planes (gpointer reader, const GfRect *area, guint8 *pixels, gsize stride,
                    GError **error)
{
  GfImage rgb = { { gf_reader_source (reader, 0).format.sample, 3 },
                  .stride = stride,
                  .pixels = pixels };

  for (int c = 0; c < 3; c++)
    {
      const GfSource source = gf_reader_source (reader, c);
      g_autoptr (GfImage) plane = gf_image_new_from_source (&source, area, error);

      if (!plane)
        return FALSE;
      gf_image_copy_channels (plane, 0, 1, &rgb, c);
    }
  return TRUE;
}

static gboolean
open_pages (const Work *work, GfSource *sources, int n_pages, GError **error)
{
  const gboolean needs_curves = work->steps->len > 1 || !work->makes_image;
  gboolean curves_measurements = FALSE;

  for (guint i = 0; i < work->steps->len; i++)
    curves_measurements |= gf_settings_wants_curve (&g_array_index (work->steps, GfSettings, i));
  for (int i = 0; i < n_pages; i++)
    {
      GfPage page = read_page_header (work, i);
      const gboolean is_measurement = page.tone == GF_TONE_NONE;

      sources[i] = work->joins_planes ? (GfSource){ gf_page_format (&page), page.width, page.height,
                                                    read_joined_planes, work->reader }
                                      : gf_reader_source (work->reader, i);
      if (is_measurement && curves_measurements)
        page.tone = GF_TONE_PROFILE;
      if (needs_curves
          && !gf_page_format_with_curves (&page, &sources[i].format, &work->job->about_input,
                                          error))
        return FALSE;
      sources[i].format.is_measurement = is_measurement;
    }
  return TRUE;
}

static double
estimate_memory (const Work *work)
{
  const gboolean keeps_sample_type = work->steps->len == 1 && !work->makes_image;
  double most = 0;

  for (int i = 0; i < work->document.n_pages; i++)
    {
      const GfPage *page = gf_reader_page (work->reader, i);
      const GfFormat format = gf_page_format (page);
      const gboolean is_taken_apart = format.is_measurement || gf_format_has_extras (&format);
      const int size = keeps_sample_type && !is_taken_apart ? gf_numbers[page->number].size
                                                            : (int) sizeof (float);
      const double n_samples = count_samples (page) * (work->joins_planes ? 3 : 1);

      /* The page, its result, a copy on its way in or out, and a part of each with alpha. */
      most = MAX (most, (is_taken_apart ? 6 : 3) * size * n_samples
                            + MIN (ENGINE_BYTES_PER_SAMPLE * n_samples, ENGINE_BYTES));
    }

  const double all_bytes = count_samples (gf_reader_page (work->reader, 0)) * sizeof (float)
                           * gf_reader_document (work->reader)->n_pages;

  return most
         + (gf_request_takes_volumes (work->job->context->request)
                ? MIN (3 * all_bytes, GF_VOLUME_BYTES)
                : 0);
}

static gboolean
choose_middle_slices (Work *work, const GfStack *stack, GError **error)
{
  const double fitting = PREVIEW_SAMPLES / count_samples (gf_reader_page (work->reader, 0));
  GfSlicing slicing;

  if (!gf_stack_check_slices (stack, error)
      || !gf_stack_find_slices (stack, &stack->spacing, &slicing, NULL, error))
    return FALSE;
  work->document = (GfDocument){ (int) CLAMP (fitting, 1, MIN (slicing.count, PREVIEW_SLICES)),
                                 work->document.comment };
  work->first = (slicing.count - work->document.n_pages) / 2 * slicing.stride;
  work->stride = slicing.stride;
  work->job->slices_per_pixel = slicing.count > 1 ? slicing.x / slicing.z : 0;
  return TRUE;
}

/* Waits until there is room, and returns the size to release. What is larger than all the memory
 * gets all of it. */
static gsize
claim_memory (GfContext *context, double size)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&context->memory_lock);
  const gsize claim = size < (double) context->memory ? (gsize) size : context->memory;

  while (claim > context->memory - context->memory_taken)
    g_cond_wait (&context->memory_given_back, &context->memory_lock);
  context->memory_taken += claim;
  return claim;
}

static void
release_memory (GfContext *context, gsize claim)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&context->memory_lock);

  context->memory_taken -= claim;
  g_cond_broadcast (&context->memory_given_back);
}

static gboolean
filter_pages (Work *work, const GfStack *stack, GError **error)
{
  GfFileJob *job = work->job;
  const GfSettings *steps = (GfSettings *) work->steps->data;
  const int n_steps = (int) work->steps->len;
  gboolean writes = n_steps == 0 || !gf_settings_is_dry_run (&steps[n_steps - 1]);
  g_autoptr (GArray) array = g_array_sized_new (FALSE, FALSE, sizeof (GfChange), stack->n_pages);
  GfChange *changes = work->changes = (GfChange *) array->data;
  g_autoptr (GfChain) chain = gf_chain_new (steps, n_steps, stack, &job->run);
  g_autoptr (GfQueue) queue = NULL;
  g_autoptr (GBytes) encoded = work->encoded =
      gf_card_jpeg_filter (job, work->reader, work->steps, stack, changes);

  if (encoded)
    {
      const GfImage outline = { stack->pages->format, .width = stack->pages->width,
                                .height = stack->pages->height };

      job->is_copy = FALSE;
      return write_page (work, 0, &outline, error) && gf_writer_finish (work->writer, error);
    }
  if (job->previews_volume && !choose_middle_slices (work, stack, error))
    return FALSE;
  if ((job->first_page_only || n_steps < job->n_steps)
      && !gf_chain_find_range (chain, &job->range, error))
    return FALSE;
  for (int i = work->first, end = i + work->document.n_pages * work->stride; i < end;
       i += work->stride)
    {
      GfShape later;
      GfImage *page = gf_chain_make_page (chain, i, queue ? &later : &work->shape, error);

      if (!queue)
        queue = gf_queue_new (&(GfSink){ write_page, work },
                              stack->n_pages > 1 ? gf_chain_count_slab_pages (chain) : 0);
      changes[i] = gf_chain_last_change (chain);
      job->is_copy &= changes[i] == 0;
      writes &= !job->is_copy || stack->n_pages > 1;
      if (!page || (writes && !gf_queue_send (queue, i, page, error)))
        return FALSE;
      if (!writes)
        gf_image_free (page);
    }
  return !writes || (gf_queue_finish (queue, error) && gf_writer_finish (work->writer, error));
}

gboolean
gf_pass_run (GfFileJob *job, int n_steps, GError **error)
{
  g_autoptr (GfReader) reader = gf_reader_open (gf_file_job_input (job), &job->about_input, error);

  if (!reader)
    return FALSE;
  gf_reader_set_threads (reader, job->n_cores);

  const GfPage *first = gf_reader_page (reader, 0);
  g_autoptr (GArray) steps = g_array_set_size (g_array_copy (job->context->steps), n_steps);
  g_autoptr (GPtrArray) maps = gf_held_maps_new ();
  Work work = { .job = job,
                .format = job->conversion.format,
                .steps = steps,
                .makes_image =
                    (gf_steps_flags (gf_file_job_step (job, 0), n_steps) & GF_FILTER_MAKES_IMAGE)
                    != 0,
                .reader = reader,
                .document = *gf_reader_document (reader),
                .stride = 1 };

  work.joins_planes =
      work.document.n_pages == 3 && first->is_color_plane && !(work.format->holds & GF_HOLDS_PAGES);

  /* Even a preview of the first page needs the range of all, but is spared a transform's work. */
  const int n_pages = work.joins_planes
                              || (job->first_page_only && work.makes_image
                                  && !gf_request_takes_volumes (job->context->request))
                          ? 1
                          : work.document.n_pages;

  work.document.n_pages = job->first_page_only ? 1 : n_pages;
  job->first_page = (GfPage){ first->width, first->height, .orientation = first->orientation };
  if (!gf_writer_check_pages (work.format, work.document.n_pages, error)
      || !gf_held_maps_orient ((GfSettings *) steps->data, n_steps, first, maps, error))
    return FALSE;

  const gsize claim = claim_memory (job->context, estimate_memory (&work));
  g_autofree GfSource *sources = g_new (GfSource, n_pages);
  const GfStack stack = { .pages = sources,
                          .n_pages = n_pages,
                          .spacing = first->spacing,
                          .comment = work.document.comment,
                          .path = job->conversion.input,
                          .n_files = job->context->n_files,
                          .is_aligned = first->is_slice,
                          .slicing = work.document.slicing };

  /* GIMP 3 makes up some for a file that had none. */
  if (job->temporary_input && !work.format->encoder
      && !(gf_codec_of_file (stack.path)->holds & GF_HOLDS_METADATA))
    work.document.metadata = NULL;

  /* The contents count: a PNG that is named as a JPEG must not become one in place. */
  const gboolean keeps_format =
      job->temporary_input ? !work.format->decoder : gf_reader_has_format (reader, work.format);

  job->is_copy &= keeps_format;
  job->may_lack_something |= !keeps_format;
  job->run.notes = &job->about_input;

  const gboolean done =
      open_pages (&work, sources, n_pages, error) && filter_pages (&work, &stack, error);

  g_clear_pointer (&work.writer, gf_writer_free);
  release_memory (job->context, claim);
  if (!work.shape.format.is_measurement)
    job->range = (GfRange){ 0 };
  job->override.tone = read_page_header (&work, 0).tone;
  return done;
}
