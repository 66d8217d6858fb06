/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/chain/volume.h"

#include <glib/gi18n-lib.h>

#include "engine/chain/bands.h"
#include "engine/core/memory.h"

/* Enough to fill a card, and to make the cost of starting a job small. */
#define LEAST_SLAB_BYTES 64e6

/* Each slab sends its margins to the device again. Its length, in margins: if memory allows, and at
 * the least. */
#define USUAL_SLAB_MARGINS 4
#define LEAST_SLAB_MARGINS 0.125

/* Beyond this, a spacing is rather in the wrong unit. */
#define MAX_SLICES_PER_PIXEL 100

struct GfVolume
{
  GfStep *step;
  GfSlicing slicing;
  GfImage like; /* without pixels */
  int length;   /* of a slab, in slices */

  /* By page: the input that is held, and the results that have not been taken. */
  GPtrArray *inputs, *results;
  gboolean *has_holes;

  /* The slab in hand. */
  int origin; /* the first page of its first channel's volume */
  GfSpan span;
};

gboolean
gf_stack_check_slices (const GfStack *stack, GError **error)
{
  const GfFormat *first = &stack->pages->format;

  if (!gf_stack_check_pages (stack, error))
    return FALSE;
  for (const GfSource *page = stack->pages; page < stack->pages + stack->n_pages; page++)
    if (page->format.sample != first->sample || page->format.channels != first->channels
        || page->format.n_bands != first->n_bands || page->format.full_scale != first->full_scale)
      return gf_refuse (
          error,
          _ ("The pages differ in their channels or type of number, so they make no volume"));
  return TRUE;
}

gboolean
gf_stack_find_slices (const GfStack *stack, const GfSpacing *spacing, GfSlicing *slicing,
                      GfNotes *notes, GError **error)
{
  *slicing = stack->slicing;
  slicing->stride = slicing->stride ? slicing->stride : 1;
  slicing->count = slicing->count ? slicing->count : stack->n_pages;
  slicing->x = slicing->x > 0 ? slicing->x : spacing->x > 0 ? spacing->x : 1;
  slicing->z = slicing->z > 0 ? slicing->z : fabs (spacing->z);
  if (slicing->stride < 0 || stack->n_pages % ((gint64) slicing->stride * slicing->count) != 0)
    return gf_refuse (error,
                      _ ("The file does not say which of its pages are the slices of a volume"));
  if (slicing->count == 1 && stack->n_pages > 1)
    return gf_refuse (error, _ ("The file says that its pages are channels or times, not slices"));
  if (slicing->z > 0)
    return slicing->x / slicing->z <= MAX_SLICES_PER_PIXEL
           || gf_refuse (error,
                         _ ("The file says that its pixels are %g wide and its slices only %g "
                            "apart. Correct its spacing"),
                         slicing->x, slicing->z);
  slicing->z = slicing->x;
  if (stack->n_pages > 1)
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  _ ("It states no spacing for its slices, so its voxels were taken as cubes"));
  return TRUE;
}

static GPtrArray *
new_pages (int count)
{
  GPtrArray *pages = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);

  g_ptr_array_set_size (pages, count);
  return pages;
}

GfVolume *
gf_volume_new (GfStep *step, const GfSlicing *slicing, int n_pages, const GfImage *first,
               const GfRun *run, GError **error)
{
  step->settings.slices_per_pixel = slicing->x / slicing->z;
  if (!gf_settings_validate (&step->settings, error))
    return NULL;

  /* In slices of all channels. A slab is held three times: as input, as result, and while the last
   * result is written. */
  const double pixels = (double) first->width * first->height * slicing->stride;
  const double input_bytes = pixels * (double) gf_format_pixel_size (&first->format);
  const double result_bytes = pixels * first->format.channels * sizeof (float);
  const double available = (double) gf_memory_available ();
  const double margin = gf_settings_needs (&step->settings).margins[2];
  const double budget =
      run && run->strip_budget ? (double) run->strip_budget : MIN (GF_VOLUME_BYTES, available / 2);
  const double fitting = (budget - 2 * margin * input_bytes) / (input_bytes + 2 * result_bytes);
  const double wanted = MAX (USUAL_SLAB_MARGINS * margin, LEAST_SLAB_BYTES / result_bytes);
  const int length =
      (int) CLAMP (MAX (MIN (wanted, fitting), LEAST_SLAB_MARGINS * margin), 1, slicing->count);
  const double bytes = MIN (length + 2 * margin, slicing->count) * input_bytes
                       + MIN (2 * length, n_pages / slicing->stride) * result_bytes;

  if (bytes > available)
    {
      g_autofree char *size = g_format_size ((guint64) bytes);

      g_set_error (error, GF_ERROR, GF_ERROR_MEMORY,
                   _ ("There is not enough memory: reaching %.0f slices each way needs %s. Choose "
                      "a smaller size"),
                   MIN (margin, slicing->count), size);
      return NULL;
    }

  const GfVolume volume = { step,
                            *slicing,
                            { first->format, 0, 0, first->width, first->height },
                            length,
                            new_pages (n_pages),
                            new_pages (n_pages),
                            g_new (gboolean, n_pages) };

  return g_memdup2 (&volume, sizeof volume);
}

void
gf_volume_free (GfVolume *volume)
{
  g_ptr_array_unref (volume->inputs);
  g_ptr_array_unref (volume->results);
  g_free (volume->has_holes);
  g_free (volume);
}

int
gf_volume_count_slab_pages (const GfVolume *volume)
{
  return volume->length * volume->slicing.stride;
}

GfImage *
gf_volume_take (GfVolume *volume, int page)
{
  return g_steal_pointer (&volume->results->pdata[page]);
}

static gboolean
is_within_reach (const GfVolume *volume, int page)
{
  const int slice = (page - volume->origin) / volume->slicing.stride;

  return page >= volume->origin && slice < volume->slicing.count
         && gf_modulo (slice - volume->span.window_start, volume->slicing.count)
                < volume->span.window_length;
}

static gboolean
load_page (GfVolume *volume, int page, GfPageFunc func, gpointer data, GError **error)
{
  g_autoptr (GfImage) image = func (data, page, error);

  if (!image)
    return FALSE;

  const GfSource pair[] = { gf_image_source (&volume->like), gf_image_source (image) };

  if (!gf_stack_check_slices (&(GfStack){ pair, 2 }, error))
    return FALSE;

  /* Black would have to weigh something beyond the border, and holes nothing. */
  volume->has_holes[page] = gf_image_has_holes (image);
  if (volume->has_holes[page]
      && gf_settings_needs (&volume->step->settings).edge == GF_EDGE_TRANSPARENT)
    return gf_refuse (error, _ ("A volume with holes cannot have “%s”"), "edge=transparent");
  volume->inputs->pdata[page] = g_steal_pointer (&image);
  return TRUE;
}

gboolean
gf_volume_load (GfVolume *volume, int page, GfPageFunc func, gpointer data, GError **error)
{
  const GfNeeds needs = gf_settings_needs (&volume->step->settings);
  const int n_pages = (int) volume->inputs->len, count = volume->slicing.count;
  const int slice = page / volume->slicing.stride % count, start = slice - slice % volume->length;

  volume->origin = page - page % (volume->slicing.stride * count);
  volume->span =
      gf_span_new (count, start, MIN (volume->length, count - start), needs.margins[2], needs.edge);
  for (int i = 0; i < n_pages; i++)
    {
      gf_image_free (gf_volume_take (volume, i));
      if (!is_within_reach (volume, i))
        gf_image_free (g_steal_pointer (&volume->inputs->pdata[i]));
    }
  for (int i = 0; i < n_pages; i++)
    if (is_within_reach (volume, i) && !volume->inputs->pdata[i]
        && !load_page (volume, i, func, data, error))
      return FALSE;
  return TRUE;
}

gboolean
gf_volume_filter (GfVolume *volume, const GfRange *ranges, gboolean takes_floats, GfRun *run,
                  GError **error)
{
  const int stride = volume->slicing.stride, count = volume->slicing.count;
  g_autoptr (GPtrArray) borrowed = g_ptr_array_sized_new (count);
  GfImage **pages = (GfImage **) borrowed->pdata;
  GfTask task = gf_task_new (run);

  for (int first = volume->origin; first < volume->origin + stride; first++)
    {
      GfSlices slices = { pages, count, volume->span.start, volume->span.length };

      for (int i = 0; i < count; i++)
        if ((pages[i] = volume->inputs->pdata[first + i * stride]))
          slices.has_holes |= volume->has_holes[first + i * stride];

      g_autoptr (GPtrArray) made = gf_apply_to_slices (volume->step, &slices, ranges, takes_floats,
                                                       &task, 1.0 / stride, error);

      if (!made)
        return FALSE;
      for (int i = 0; i < slices.count; i++)
        volume->results->pdata[first + (slices.first + i) * stride] =
            g_steal_pointer (&made->pdata[i]);
    }
  return TRUE;
}
