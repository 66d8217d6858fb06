/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/core/apply.h"

/* Whether the step cannot exchange strips with its neighbours in a chain. */
static gboolean
stands_alone (const GfStep *step)
{
  const GfFilter *filter = step->settings.filter;
  const GfNeeds needs = gf_settings_needs (&step->settings);

  return filter->work->run || filter->work->shape || needs.edge == GF_EDGE_WRAP
         || needs.margins[2] > 0;
}

/* How many of the steps, from the first, can hand each other strips. */
static int
count_streaming (const GfStep *steps, int n_steps)
{
  int count = 1;

  while (count < n_steps && !stands_alone (steps) && !stands_alone (&steps[count])
         && !gf_step_must_measure (&steps[count]))
    count++;
  return count;
}

static gboolean
any_dithers (const GfStep *steps, int n_steps)
{
  for (int i = 0; i < n_steps; i++)
    if (gf_settings_needs (&steps[i].settings).dithers)
      return TRUE;
  return FALSE;
}

static gboolean
run_stream (GfStream stream, const GfRegion *region, const GfSink *sink, GfTask *task,
            GError **error)
{
  const GfWork *work = stream.steps->settings.filter->work;
  GfShape written = stream.shape;

  stream.region = written.region = region ? *region : stream.shape.region;
  stream.sink = sink;
  if (sink && sink->open && !sink->open (sink->data, &written, error))
    return FALSE;
  if (written.region.area.width <= 0 || written.region.area.height <= 0)
    return TRUE;

  GfRun run = gf_task_begin_run (task);
  const gboolean done = (work->run ? work->run : gf_stream_run) (&stream, &run, error);

  gf_task_end_run (task, &run);
  return done;
}

/* The result of the steps so far. */
typedef struct
{
  GfMemorySink memory;
  GfSource *pages;
  GfStack stack;
} Held;

static void
held_clear (Held *held)
{
  gf_memory_sink_clear (&held->memory);
  g_clear_pointer (&held->pages, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Held, held_clear)

static gboolean
run_into_memory (const GfStream *stream, Held *held, GfTask *task, GError **error)
{
  g_auto (GfMemorySink) memory = { 0 };
  const GfSink sink = gf_memory_sink (&memory);

  if (!run_stream (*stream, NULL, &sink, task, error))
    return FALSE;
  held_clear (held);
  held->memory.images = g_steal_pointer (&memory.images);
  held->pages = g_new (GfSource, held->memory.images->len);
  for (guint i = 0; i < held->memory.images->len; i++)
    held->pages[i] = gf_image_source (held->memory.images->pdata[i]);
  held->stack = (GfStack){ held->pages, (int) held->memory.images->len,
                           .spacing = memory.shape.spacing, .comment = memory.shape.comment };
  return TRUE;
}

gboolean
gf_apply_steps (GfStep *steps, int n_steps, const GfStack *stack, const GfRegion *region,
                const GfSink *sink, GfRun *run, GError **error)
{
  GfFormat rounded = gf_stack_shape (stack).format;
  GfTask task = gf_task_new (run);
  g_auto (Held) held = { .stack = *stack };

  for (int i = 0; i < n_steps; i++)
    if (!gf_step_check (&steps[i], stack, error))
      return FALSE;
  for (int first = 0, end;; first = end)
    {
      GfStream stream = { steps + first, count_streaming (steps + first, n_steps - first),
                          &held.stack };
      double share = (double) stream.n_steps / n_steps;

      end = first + stream.n_steps;
      if (steps[first].settings.filter->flags & GF_FILTER_MAKES_IMAGE)
        rounded = (GfFormat){ GF_SAMPLE_FLOAT };
      if (!gf_step_measure_in_task (stream.steps, stream.stack, &task, &share, error)
          || !gf_step_shape (stream.steps, stream.stack, &stream.shape, error))
        return FALSE;
      gf_task_step (&task, share);

      /* Layers must add up to the rounded numbers exactly. */
      if (end == n_steps ? !(sink && sink->takes_floats)
                         : steps[end].settings.filter->flags & GF_FILTER_MAKES_LAYERS)
        {
          stream.shape.format.sample = rounded.sample;
          stream.shape.format.full_scale = rounded.full_scale;
          stream.dithers = any_dithers (steps, end);
        }
      else
        stream.shape.format = gf_format_as_float (&stream.shape.format);
      if (end == n_steps)
        return run_stream (stream, region, sink, &task, error);
      if (!run_into_memory (&stream, &held, &task, error))
        return FALSE;
    }
}
