/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/trial.h"

#include "engine/core/apply.h"
#include "engine/core/map.h"

/* The back ends round differently, which can move an 8-bit sample by a level. */
#define ALLOWED_LEVELS 1.01

#define SMALL_WIDTH   64
#define N_PROJECTIONS 24

/* Between them they reach every kernel. Filters that make floats get only the first. */
static const struct
{
  const char *name;
  GfFormat format;
} formats[] = {
  { "grey 8-bit", { GF_SAMPLE_U8, 1 } },
  { "RGB 8-bit", { GF_SAMPLE_U8, 3 } },
  { "RGBA 16-bit", { GF_SAMPLE_U16, 4 } },
  { "RGB float", { GF_SAMPLE_FLOAT, 3 } },
};

/* A ramp under a checkerboard, with grain. */
static GfImage *
draw_picture (const GfFormat *format, int width, GError **error)
{
  GfImage *picture = gf_image_new (format, width, width / 2 - 1, error);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int y = 0; picture && y < picture->height; y++)
    for (int i = 0; i < width * format->channels; i++)
      {
        const int x = i / format->channels, channel = i % format->channels;
        const double value = 0.1 + 0.4 * x / width + 0.3 * ((x / 23 + y / 17 + channel) % 2)
                             + g_rand_double_range (random, 0.0, 0.1);
        gpointer row = gf_image_row (picture, y);

        if (format->sample == GF_SAMPLE_U8)
          ((guint8 *) row)[i] = (guint8) (value * G_MAXUINT8);
        else if (format->sample == GF_SAMPLE_U16)
          ((guint16 *) row)[i] = (guint16) (value * G_MAXUINT16);
        else
          ((float *) row)[i] = (float) value;
      }
  return picture;
}

GfImage *
gf_trial_run (const GfSettings *settings, const GfImage *picture, GfRun *run, GError **error)
{
  g_auto (GfStep) step = { *settings };
  g_auto (GfMemorySink) memory = { 0 };
  const GfSink sink = gf_memory_sink (&memory);
  GfMapArgument *map = gf_settings_find_map (&step.settings);
  GfSource pages[N_PROJECTIONS];

  for (int i = 0; i < N_PROJECTIONS; i++)
    pages[i] = gf_image_source (picture);
  if (map && !map->source)
    map->source = pages;
  if (!gf_apply_steps (&step, 1,
                       &(GfStack){ pages, settings->filter->own_files ? N_PROJECTIONS : 1 }, NULL,
                       &sink, run, error))
    return NULL;
  /* A middle layer is the difference of two rounded blurs, and so has the error of both. */
  if (memory.images->len == 1 || memory.shape.layers)
    return g_ptr_array_steal_index (memory.images, memory.images->len - 1);

  const GfRegion *made = &memory.shape.region;
  GfImage *all = gf_image_new (&memory.shape.format, made->area.width,
                               made->area.height * made->n_pages, error);

  for (int i = 0; all && i < made->n_pages; i++)
    gf_image_read (memory.images->pdata[i], &(GfRect){ 0, 0, made->area.width, made->area.height },
                   gf_image_row (all, i * made->area.height), all->stride);
  return all;
}

static GfImage *
run_timed (const GfSettings *settings, const GfImage *picture, GfBackendChoice backend,
           double *seconds, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  GfImage *result = gf_trial_run (settings, picture, &(GfRun){ .backend = backend }, error);

  *seconds += (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;
  return result;
}

/* Infinite if the sizes differ. A NaN reads as 0, and so differs from a true result too. */
static double
measure_difference (const GfImage *result, const GfImage *expected)
{
  const GfSample sample = expected->format.sample;
  double difference = 0.0, range = sample == GF_SAMPLE_FLOAT ? FLT_MIN : 1.0;

  if (result->width != expected->width || result->height != expected->height)
    return INFINITY;
  for (int y = 0; y < expected->height; y++)
    for (int i = 0; i < expected->width * expected->format.channels; i++)
      {
        const double value = gf_sample_at (gf_image_row (expected, y), sample, i);
        const double error = fabs (gf_sample_at (gf_image_row (result, y), sample, i) - value);

        difference = MAX (difference, error);
        range = MAX (range, fabs (value));
      }
  return G_MAXUINT8 * difference / range;
}

static gboolean
compare (const GfFilter *filter, const char *arguments, int format, int width,
         GfAgreement *agreement, GError **error)
{
  GfSettings settings = gf_settings_default (filter);
  g_autoptr (GfImage) picture = draw_picture (&formats[format].format, width, error);
  g_autoptr (GfImage) on_gpu = NULL, on_cpu = NULL;

  if (!picture || !gf_settings_parse_all (&settings, arguments, error))
    return FALSE;
  on_gpu = run_timed (&settings, picture, GF_BACKEND_GPU, &agreement->gpu_seconds, error);
  if (on_gpu)
    on_cpu = run_timed (&settings, picture, GF_BACKEND_CPU, &agreement->cpu_seconds, error);

  const double difference = on_cpu ? measure_difference (on_gpu, on_cpu) : INFINITY;

  agreement->n_runs++;
  if (difference >= agreement->difference)
    {
      agreement->difference = difference;
      g_snprintf (agreement->worst, sizeof agreement->worst, "%s, %d wide: %s",
                  formats[format].name, width, arguments);
    }
  return on_cpu != NULL;
}

gboolean
gf_trials_compare (const GfFilter *filter, int width, GfAgreement *agreement, GError **error)
{
  static const char *const defaults[] = { "" };
  const char *const *trials = filter->trials ? filter->trials : defaults;
  const int n_formats = filter->flags & GF_FILTER_MAKES_IMAGE ? 1 : G_N_ELEMENTS (formats);

  *agreement = (GfAgreement){ 0 };
  for (int trial = 0; trial < MAX (filter->n_trials, 1); trial++)
    for (int format = 0; format < n_formats; format++)
      if (!compare (filter, trials[trial], format, SMALL_WIDTH, agreement, error)
          || !compare (filter, trials[trial], format, width, agreement, error))
        return FALSE;
  agreement->agrees = agreement->difference <= ALLOWED_LEVELS;
  return TRUE;
}
