/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/chain/bands.h"

#include "engine/core/apply.h"
#include "engine/core/parallel.h"

/* A moved pixel with less weight from outside holes is a hole. A lone hole weighs at least 0.31 in
 * some cubic sample, so it never vanishes. */
#define LEAST_COVERAGE 0.75f

/* The channels of a page that are filtered together. */
typedef struct
{
  const GfImage *page;
  int first, n_colors;
  int alpha; /* the channel that weights them, or 0 */
  gboolean hides_holes;
  GfRange range;
  const GfImage *picture; /* what the filter reads, and later what it wrote */
  GfImage *result;        /* the new page */
  gboolean moves;
} Part;

typedef struct
{
  GfStep *step;
  int n_steps;           /* more than one only for plain pictures */
  GfImage *const *pages; /* NULL where the result does not depend on them */
  int n_pages;
  GfFormat format; /* theirs, as the step is to see it */
  GfRegion region; /* to be made; the area is the pages' own */
  GfShape input, output;
  GfTask *task;
  double share;       /* of the progress, for each run */
  GPtrArray *results; /* a GfImage for each page of the region */
  Part *parts;        /* the one that is being filtered, for each page */
} Work;

static gboolean
is_hole (const Part *part, gconstpointer pixel)
{
  gboolean hole = gf_pixel_is_masked (pixel, &part->page->format);

  for (int c = 0; c < part->n_colors; c++)
    hole |= !isfinite (gf_number_at (pixel, part->page->format.sample, part->first + c));
  return hole;
}

/* Light beyond what its alpha covers, as in a rendered flame, has no straight form. */
static gboolean
is_glowing (const Part *part, gconstpointer pixel)
{
  const GfSample sample = part->page->format.sample;
  const float alpha = gf_sample_at (pixel, sample, part->alpha);
  gboolean glows = FALSE;

  for (int c = 0; c < part->n_colors; c++)
    glows |= alpha < 1 && gf_sample_at (pixel, sample, c) > alpha;
  return glows;
}

static inline gboolean
any_pixel (const Part *part, gboolean (*test) (const Part *, gconstpointer))
{
  for (int y = 0; y < part->page->height; y++)
    for (int x = 0; x < part->page->width; x++)
      if (test (part, gf_image_pixel (part->page, x, y)))
        return TRUE;
  return FALSE;
}

/* Vectorised, since every photograph in floats passes through it. */
static gboolean
is_all_finite (const GfImage *floats)
{
  gboolean is_finite = TRUE;

  for (int y = 0; is_finite && y < floats->height; y++)
    for (gsize i = 0; i < (gsize) floats->width * floats->format.channels; i++)
      is_finite &= fabsf (((const float *) gf_image_row (floats, y))[i]) <= G_MAXFLOAT;
  return is_finite;
}

static gboolean
has_holes (const Part *part)
{
  const GfFormat *format = &part->page->format;

  return (format->has_mask
          || (format->sample == GF_SAMPLE_FLOAT
              && (format->n_bands > 0 || !is_all_finite (part->page))))
         && any_pixel (part, is_hole);
}

static gboolean
has_glow (const Part *part)
{
  return part->page->format.is_premultiplied && any_pixel (part, is_glowing);
}

static gboolean
any_page (const Work *work, Part part, gboolean (*test) (const Part *))
{
  for (int i = 0; i < work->n_pages; i++)
    if ((part.page = work->pages[i]) && test (&part))
      return TRUE;
  return FALSE;
}

static Part
picture_part (const GfImage *page, GfRange range)
{
  const int channels = gf_format_picture_channels (&page->format);

  return (Part){ .page = page,
                 .n_colors = gf_color_count (channels),
                 .alpha = gf_has_alpha (channels) ? channels - 1 : 0,
                 .range = range };
}

gboolean
gf_image_has_holes (const GfImage *page)
{
  const Part part = picture_part (page, GF_UNIT_RANGE);

  return has_holes (&part);
}

gboolean
gf_settings_wants_curve (const GfSettings *settings)
{
  return settings->filter->flags & GF_FILTER_FOR_LOOKING
         || (gf_settings_is_named (settings, "light")
             && gf_settings_needs (settings).light == GF_LIGHT_LINEAR);
}

/* A filter with a choice of light is linear, so no scale matters to it. */
gboolean
gf_settings_wants_range (const GfSettings *settings)
{
  return !(settings->filter->flags & (GF_FILTER_FOR_LOOKING | GF_FILTER_MAKES_IMAGE))
         && !gf_param_find (settings->filter, "light");
}

/* Whether it is all of its page and has no holes, so that a row is one run of numbers. */
static gboolean
is_plain (const Part *part)
{
  return part->n_colors == part->page->format.channels && !part->hides_holes;
}

static void
rescale (const float *from, float *to, int count, double factor, double offset)
{
  for (int i = 0; i < count; i++)
    to[i] = gf_finite_or_zero ((float) (from[i] * factor + offset));
}

static gboolean
take_row (int y, G_GNUC_UNUSED int worker, gpointer data)
{
  const Part *part = data;
  const GfFormat *format = &part->page->format;
  float *to = gf_image_row (part->picture, y);

  if (is_plain (part))
    {
      const int count = part->page->width * part->n_colors;

      gf_row_decode (gf_image_row (part->page, y), &(GfFormat){ format->sample, 1 }, 0, 1, 1, count,
                     to);
      rescale (to, to, count, 1 / part->range.span, -part->range.low / part->range.span);
      return TRUE;
    }
  for (int x = 0; x < part->page->width; x++)
    {
      gconstpointer pixel = gf_image_pixel (part->page, x, y);
      const float alpha = part->alpha ? gf_sample_at (pixel, format->sample, part->alpha) : 1;
      const double divisor = format->is_premultiplied && alpha > 0 ? alpha : 1;

      for (int c = 0; c < part->n_colors; c++)
        {
          const double value = gf_number_at (pixel, format->sample, part->first + c) / divisor;

          *to++ = isfinite (value) && !gf_pixel_is_masked (pixel, format)
                      ? (float) ((value - part->range.low) / part->range.span)
                      : 0;
        }
      if (part->alpha || part->hides_holes)
        *to++ = part->hides_holes && is_hole (part, pixel) ? 0 : alpha;
    }
  return TRUE;
}

static GfImage
crop (const GfImage *image, const GfRect *area)
{
  return (GfImage){ image->format,
                    0,
                    0,
                    area->width,
                    area->height,
                    image->stride,
                    gf_image_pixel (image, area->x, area->y) };
}

static gboolean
read_part (gpointer data, const GfRect *area, guint8 *pixels, gsize stride,
           G_GNUC_UNUSED GError **error)
{
  Part part = *(const Part *) data;
  const GfImage page = crop (part.page, area);

  part.page = &page;
  part.picture = &(GfImage){ .stride = stride, .pixels = pixels };
  gf_parallel_for ((int) g_get_num_processors (), area->height, take_row, &part);
  return TRUE;
}

/* For a part of a page like `whole`. */
static GfSource
part_source (Part *part, const GfFormat *whole, const GfRect *area)
{
  GfFormat format = { GF_SAMPLE_FLOAT, part->n_colors + (part->alpha || part->hides_holes),
                      .full_scale = gf_format_as_float (whole).full_scale };

  if (part->first == 0)
    memcpy (format.to_light, whole->to_light, sizeof format.to_light);
  return (GfSource){ format, area->width, area->height, read_part, part };
}

GfImage *
gf_picture_new (const GfImage *page, GfRange range, gboolean hides_holes, GError **error)
{
  Part part = picture_part (page, range);

  part.hides_holes = hides_holes;

  const GfSource source =
      part_source (&part, &page->format, &(GfRect){ 0, 0, page->width, page->height });

  return gf_image_new_from_source (&source, NULL, error);
}

/* Only a picture with no hidden holes gives the result its alpha, so that one is put back first. */
static gboolean
put_row (int y, G_GNUC_UNUSED int worker, gpointer data)
{
  const Part *part = data;
  const GfFormat *format = &part->page->format;

  if (is_plain (part))
    {
      rescale (gf_image_row (part->picture, y), gf_image_row (part->result, y),
               part->result->width * part->n_colors, part->range.span, part->range.low);
      return TRUE;
    }
  for (int x = 0; x < part->result->width; x++)
    {
      const float *from = gf_image_pixel (part->picture, x, y);
      const float weight = part->alpha || part->hides_holes ? from[part->n_colors] : 1;
      gconstpointer old = part->moves ? NULL : gf_image_pixel (part->page, x, y);
      float *to = gf_image_pixel (part->result, x, y);

      if (part->first == 0 && part->alpha && !part->hides_holes)
        to[part->alpha] = weight;

      const float alpha = part->alpha ? to[part->alpha] : 1;
      const gboolean hole = old ? gf_pixel_is_masked (old, format)
                                : part->hides_holes && weight < LEAST_COVERAGE * alpha;

      for (int c = 0; c < part->n_colors; c++)
        {
          const float before = old ? gf_number_at (old, format->sample, part->first + c)
                               : format->has_mask ? 0
                                                  : NAN;

          to[part->first + c] = hole || (old && (!isfinite (before) || weight <= 0))
                                    ? before
                                    : (float) ((part->range.low + part->range.span * from[c])
                                               * (format->is_premultiplied ? alpha : 1));
        }
      if (part->first == 0 && format->has_mask)
        to[format->channels - 1] = hole ? 0 : 1;
    }
  return TRUE;
}

static gboolean
open_results (gpointer data, const GfShape *shape, G_GNUC_UNUSED GError **error)
{
  ((Work *) data)->output = *shape;
  return TRUE;
}

static gboolean
write_part (gpointer data, int index, const GfImage *picture, GError **error)
{
  const Work *work = data;
  const GfFormat format = gf_format_as_float (&work->format);
  const GfRect *whole = &work->output.region.area;
  const GfRect area = { picture->x - whole->x, picture->y - whole->y, picture->width,
                        picture->height };
  gpointer *made = &work->results->pdata[index - work->region.first_page];

  if (!*made && !(*made = gf_image_new (&format, whole->width, whole->height, error)))
    return FALSE;

  Part part = work->parts[index];
  const GfImage page = part.moves ? *part.page : crop (part.page, &area);
  GfImage result = crop (*made, &area);

  part.page = &page;
  part.picture = picture;
  part.result = &result;
  gf_parallel_for (work->task->n_threads, area.height, put_row, &part);
  return TRUE;
}

static gboolean
filter_sources (Work *work, GfStep *step, const GfSource *sources, const GfSink *sink,
                GError **error)
{
  const GfStack stack = { sources, work->n_pages, .spacing = work->input.spacing,
                          .comment = work->input.comment };

  gf_task_step (work->task, work->share);

  GfRun run = gf_task_begin_run (work->task);
  const gboolean done = gf_apply_steps (
      step, work->n_steps, &stack, work->n_pages > 1 ? &work->region : NULL, sink, &run, error);

  gf_task_end_run (work->task, &run);
  return done;
}

static gboolean
filter_pictures (Work *work, gboolean takes_floats, GError **error)
{
  const GfRect *area = &work->region.area;
  g_autofree GfSource *sources = g_new (GfSource, work->n_pages);
  GfMemorySink memory = { 0 };
  GfSink sink = gf_memory_sink (&memory);

  for (int i = 0; i < work->n_pages; i++)
    sources[i] =
        (GfSource){ work->format, area->width, area->height,
                    gf_image_source (work->pages[work->region.first_page]).read, work->pages[i] };
  sink.takes_floats = takes_floats;

  const gboolean done = filter_sources (work, work->step, sources, &sink, error);

  work->output = memory.shape;
  work->results = memory.images;
  return done;
}

/* The step keeps the picture's measurement. Other parts get their own, unless they move with it. */
static gboolean
filter_part (Work *work, Part part, gboolean is_main, GError **error)
{
  g_auto (GfStep) own = { work->step->settings };
  g_autofree GfSource *sources = g_new (GfSource, work->n_pages);
  g_autofree Part *parts = work->parts = g_new (Part, work->n_pages);

  part.moves = (own.settings.filter->flags & GF_FILTER_MOVES_PIXELS) != 0;
  for (int i = 0; i < work->n_pages; i++)
    {
      parts[i] = part;
      parts[i].page = work->pages[i];
      sources[i] = part_source (&parts[i], &work->format, &work->region.area);
    }
  return filter_sources (work, is_main || part.moves ? work->step : &own, sources,
                         &(GfSink){ write_part, work, open_results, .takes_floats = TRUE }, error);
}

static gboolean
filter_parts (Work *work, const GfRange *ranges, GError **error)
{
  const GfFormat *format = &work->format;
  const Part plain =
      picture_part (work->pages[work->region.first_page], ranges ? ranges[0] : GF_UNIT_RANGE);
  const gboolean glows = any_page (work, plain, has_glow);
  Part picture = plain;

  work->results = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);
  g_ptr_array_set_size (work->results, work->region.n_pages);
  picture.hides_holes = any_page (work, plain, has_holes);
  picture.alpha = glows ? 0 : plain.alpha;

  const gboolean alpha_goes_apart = plain.alpha && (glows || picture.hides_holes);

  work->share /= alpha_goes_apart + 1 + format->n_bands;
  if ((alpha_goes_apart && !filter_part (work, plain, FALSE, error))
      || !filter_part (work, picture, TRUE, error))
    return FALSE;
  for (int i = 0; i < format->n_bands; i++)
    {
      /* GDAL's alpha is for all bands, but a photograph's is for its colours. */
      Part band = { .first = gf_format_picture_channels (format) + i,
                    .n_colors = 1,
                    .alpha = format->is_measurement ? picture.alpha : 0,
                    .range = ranges ? ranges[1 + i] : GF_UNIT_RANGE };

      band.hides_holes = any_page (work, band, has_holes);
      if (!filter_part (work, band, FALSE, error))
        return FALSE;
    }
  return TRUE;
}

/* For floats that stand for integers, and so will be rounded by whoever writes them. */
static void
dither (GfImage *image, int page)
{
  const GfFormat *format = &image->format;
  const GfSample sample = format->full_scale == G_MAXUINT8 ? GF_SAMPLE_U8 : GF_SAMPLE_U16;

  if (format->sample != GF_SAMPLE_FLOAT || format->full_scale == 0
      || format->full_scale > G_MAXUINT16)
    return;
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      for (int c = 0; c < format->channels - format->has_mask; c++)
        ((float *) gf_image_pixel (image, x, y))[c] +=
            gf_dither_noise (sample, GF_DITHER_PHASE (x, page * image->height + y));
}

/* Leaves `results` to the caller, even after a failure. */
static gboolean
filter_region (Work *work, const GfRange *ranges, gboolean has_holes, gboolean takes_floats,
               GError **error)
{
  const GfSettings *settings = &work->step->settings;
  const GfImage *page = work->pages[work->region.first_page];

  work->format = page->format;
  work->region.area = (GfRect){ 0, 0, page->width, page->height };
  if (!page->format.is_measurement || !gf_settings_wants_range (settings))
    ranges = NULL;
  if (page->format.is_measurement && !gf_settings_wants_curve (settings))
    memset (work->format.to_light, 0, sizeof work->format.to_light);
  return ranges || gf_format_has_extras (&page->format) || has_holes
             ? filter_parts (work, ranges, error)
             : filter_pictures (work, takes_floats, error);
}

GPtrArray *
gf_apply_to_slices (GfStep *step, const GfSlices *slices, const GfRange *ranges,
                    gboolean takes_floats, GfTask *task, double share, GError **error)
{
  Work work = { step,
                1,
                slices->pages,
                slices->n_pages,
                .region = { .first_page = slices->first, .n_pages = slices->count },
                .task = task,
                .share = share };
  const gboolean done = filter_region (&work, ranges, slices->has_holes, takes_floats, error);
  g_autoptr (GPtrArray) results = work.results;

  for (int i = 0; done && i < slices->count; i++)
    {
      memcpy (((GfImage *) results->pdata[i])->format.to_light,
              slices->pages[slices->first]->format.to_light, sizeof work.format.to_light);
      if (!takes_floats && gf_settings_needs (&step->settings).dithers)
        dither (results->pdata[i], slices->first + i);
    }
  return done ? g_steal_pointer (&results) : NULL;
}

/* Steps that see a page as the same plain picture hand each other strips. */
static int
count_joint_steps (const GfStep *steps, int n_steps, const GfFormat *format)
{
  for (int i = 0; format->is_measurement && i < n_steps; i++)
    if (gf_settings_wants_range (&steps[i].settings)
        || gf_settings_wants_curve (&steps[i].settings))
      return 1;
  return gf_format_has_extras (format) ? 1 : n_steps;
}

/* Takes over the result. Scaling there and back is exact only to an integer's precision, so floats
 * that no step changed stay. */
static void
replace_page (const Work *work, GfImage **page, GfImage *result)
{
  const GfSettings *settings = &work->step->settings;
  const gboolean changes =
      work->n_steps > 1
      || (!work->output.changes_nothing && !gf_settings_needs (settings).changes_nothing);
  const GfFormat *format = &(*page)->format;

  if (!changes && format->sample == GF_SAMPLE_FLOAT)
    {
      gf_image_free (result);
      return;
    }
  result->format = result->format.sample == GF_SAMPLE_FLOAT ? gf_format_as_float (format) : *format;
  result->format.is_measurement &= !(changes && settings->filter->flags & GF_FILTER_FOR_LOOKING);
  gf_image_free (*page);
  *page = result;
}

gboolean
gf_apply_to_page (GfStep *steps, int n_steps, GfImage **page, GfShape *shape, const GfRange *ranges,
                  gboolean takes_floats, GfRun *run, GError **error)
{
  GfTask task = gf_task_new (run);
  gboolean dithers = FALSE;

  for (int i = 0, count; i < n_steps; i += count)
    {
      const gboolean has_holes = gf_image_has_holes (*page);

      count = has_holes ? 1 : count_joint_steps (steps + i, n_steps - i, &(*page)->format);

      Work work = {
        steps + i,           count,           page,          1,
        .region.n_pages = 1, .input = *shape, .task = &task, .share = (double) count / n_steps
      };
      const gboolean done =
          filter_region (&work, ranges, has_holes, takes_floats || i + count < n_steps, error);
      g_autoptr (GPtrArray) results = work.results;

      if (!done)
        return FALSE;
      replace_page (&work, page, g_ptr_array_steal_index (results, 0));
      *shape = work.output;
      shape->format = (*page)->format;
    }
  for (int i = 0; i < n_steps; i++)
    dithers |= gf_settings_needs (&steps[i].settings).dithers;
  if (dithers && !takes_floats)
    dither (*page, 0);
  return TRUE;
}
