/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A line holds, between tabs: the runner, the filter, the input and output files of raw pixels, the
 * input's width, height, GfSample and channels, 1 if it is sRGB, the filter's arguments, and
 * perhaps a file of as many bytes as pixels for its map. The reply is the time in milliseconds, or
 * "-" and the reason why there is none. */

#include <stdio.h>
#include <stdlib.h>

#include "engine/core/map.h"
#include "engine/filters/tomography/radon.h"
#include "tests/bench/bench.h"
#include "tests/engine/support/support.h"

#define MAX_REPEATS         21
#define ENOUGH_MICROSECONDS 400000

typedef struct
{
  Bench bench;
  void (*on_card) (Bench *bench);
  GfRun run;
  GError *error;
} Job;

static int
compare_times (const void *a, const void *b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

void
bench_time (Bench *bench, void (*step) (Bench *bench, gpointer data), gpointer data)
{
  gint64 times[MAX_REPEATS + 1], total = 0;
  int count = 0;

  /* The first call warms up and is left out. */
  for (; count <= MAX_REPEATS && (count < 4 || total < ENOUGH_MICROSECONDS); count++)
    {
      const gint64 start = g_get_monotonic_time ();

      step (bench, data);
      if (bench->device)
        gf_device_finish (bench->device);
      times[count] = g_get_monotonic_time () - start;
      total += count ? times[count] : 0;
    }
  qsort (times + 1, count - 1, sizeof *times, compare_times);

  const gint64 median = times[1 + (count - 1) / 2];

  bench->milliseconds = median / 1000.0;
}

static void
run_whole (Bench *bench, gpointer data)
{
  Job *job = data;
  const GfSource source = gf_image_source (bench->input);
  const GfSink sink = gf_image_sink (bench->output);

  if (job->error)
    return;
  if (gf_filter_is_in_place (bench->settings.filter))
    gf_apply (&bench->settings, &source, NULL, &sink, &job->run, &job->error);
  else
    {
      gf_image_free (bench->output);
      bench->output = gf_test_apply (&bench->settings, bench->input, &job->run, &job->error);
    }
}

static void
run_on_card (GfDevice *device, gpointer data)
{
  Job *job = data;
  Bench *bench = &job->bench;
  const GfImage *input = bench->input;
  const GfFormat *format = &input->format;
  const GfCurve *curve = format->to_light[GF_LIGHT_LINEAR];
  /* The transforms are timed with as many angles and bins as the square image has rows. */
  const double middle = (input->width - 1) / 2.0;
  g_autofree GfView *views = g_new (GfView, input->height);

  for (int i = 0; i < input->height; i++)
    views[i] = (GfView){ cos (G_PI * i / input->height), sin (G_PI * i / input->height) };
  bench->views = views;
  bench->beam = (GfBeam){ middle, middle, middle, 1 };
  bench->device = device;
  bench->from =
      gf_plane_new (device, format->sample, format->channels, input->width, input->height);
  bench->to = gf_plane_new (device, format->sample, format->channels, input->width, input->height);
  if (curve && !device->error)
    bench->from.curves = bench->to.curves = device->backend->load_curve (device, curve);

  /* The output starts poisoned, so that an earlier job's result cannot pass for this one's. */
  GF_DEVICE_CALL (device, upload, &bench->to, 0, 0, gf_image_read, bench->output);
  GF_DEVICE_CALL (device, upload, &bench->from, 0, 0, gf_image_read, bench->input);
  if (gf_device_finish (device))
    job->on_card (bench);
  GF_DEVICE_CALL (device, download, &bench->to, 0, 0, gf_image_write, bench->output);
}

static void
run (Job *job, const char *runner)
{
  static const struct
  {
    const char *name;
    void (*run) (Bench *bench);
  } on_card[] = { { "kernel", bench_kernel }, { "filter-kernel", bench_filter_kernel },
                  { "volume", bench_volume }, { "host-volume", bench_host_volume },
                  { "phase", bench_phase },   { "blur-volume", bench_blur_volume },
#ifdef GF_BENCH_PEERS
                  { "npp", bench_npp },       { "baseline", bench_baseline }
#endif
  };

  job->run.backend = g_str_equal (runner, "cpu") ? GF_BACKEND_CPU : GF_BACKEND_GPU;
  for (gsize i = 0; i < G_N_ELEMENTS (on_card); i++)
    if (g_str_equal (runner, on_card[i].name))
      job->on_card = on_card[i].run;

  if (job->on_card)
    gf_job_run (&(GfJob){ run_on_card, NULL, job }, &job->run, &job->error);
  else if (g_str_equal (runner, "plain"))
    bench_time (&job->bench, bench_plain_bilateral, NULL);
  else if (g_str_equal (runner, "cpu") || g_str_equal (runner, "gpu"))
    bench_time (&job->bench, run_whole, job);
  else
    g_set_error (&job->error, GF_ERROR, GF_ERROR_ARGUMENT, "%s is not in this build", runner);
}

static int
number (const char *text)
{
  return (int) g_ascii_strtoll (text, NULL, 10);
}

static void
serve (char **fields)
{
  const GfFormat format = gf_test_format (number (fields[6]), number (fields[7]),
                                          number (fields[8]) ? GF_TONE_SRGB : GF_TONE_PLAIN);
  const int width = number (fields[4]), height = number (fields[5]);
  g_autoptr (GMappedFile) file = g_mapped_file_new (fields[2], FALSE, NULL);
  Job job = { { gf_test_settings (gf_filter_find (fields[1]), fields[9]),
                gf_test_image_new (format, width, height),
                gf_test_image_new (format, width, height) } };
  Bench *bench = &job.bench;

  memcpy (bench->input->pixels, g_mapped_file_get_contents (file), bench->input->stride * height);
  gf_test_poison (bench->output);

  GfMapArgument *map = gf_settings_find_map (&bench->settings);
  g_autoptr (GMappedFile) map_file = map ? g_mapped_file_new (fields[10], FALSE, NULL) : NULL;
  GfImage grey = {
    .format = { GF_SAMPLE_U8, 1 }, .width = width, .height = height, .stride = width
  };
  const GfSource map_source = gf_image_source (&grey);

  if (map)
    {
      grey.pixels = (guint8 *) g_mapped_file_get_contents (map_file);
      map->source = &map_source;
    }
  run (&job, fields[0]);
  if (!job.error)
    g_file_set_contents_full (fields[3], (const char *) bench->output->pixels,
                              (gssize) (bench->output->stride * bench->output->height),
                              G_FILE_SET_CONTENTS_NONE, 0600, &job.error);
  if (job.error)
    printf ("- %s\n", job.error->message);
  else
    printf ("%g\n", bench->milliseconds);
  g_clear_error (&job.error);
  gf_image_free (bench->input);
  gf_image_free (bench->output);
}

int
main (void)
{
  g_autofree char *backend = gf_backend_describe ();
  char line[8192];

  printf ("%s; CPU path %s, %u threads\n", backend, gf_cpu_path_name (), g_get_num_processors ());
  while (fflush (stdout) == 0 && fgets (line, sizeof line, stdin))
    {
      g_auto (GStrv) fields = g_strsplit_set (line, "\t\n", -1);

      g_assert_cmpuint (g_strv_length (fields), >=, 10);
      serve (fields);
    }
  return EXIT_SUCCESS;
}
