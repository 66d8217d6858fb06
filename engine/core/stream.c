/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Streams a stack through filters, a strip at a time. Between the filters a strip stays on the
 * device, as floats. */

#include "engine/core/step.h"
#include "engine/core/tiles.h"

/* The most that is read early, while CUDA starts. */
#define READ_AHEAD_LIMIT ((gsize) 256 << 20)

/* The golden ratio, as a fraction of 2³²: each slice of a volume gets other noise. */
#define PAGE_DITHER_PHASE 0x9e3779b9u

typedef struct
{
  const GfStream *stream;
  GfNeeds *needs;  /* of each step */
  GfStrip *strips; /* likewise, for the part in hand */
  GfNeeds total;
  gboolean in_float; /* the steps work on float copies of the source's and the sink's planes */
  GfSource source;   /* the first page, or what has been read of it */
  GfImage *read_ahead;
  GfPlane planes[2]; /* with room for the largest input and output */
  GfSpan pages;      /* of the strips in hand */
  GfOutlet *outlets; /* for each page of the region */
} Flow;

static void
add_up_needs (Flow *flow)
{
  const GfStream *stream = flow->stream;
  GfNeeds *total = &flow->total;

  for (int i = 0; i < stream->n_steps; i++)
    {
      const GfNeeds *needs = &flow->needs[i];

      flow->needs[i] = gf_settings_needs (&stream->steps[i].settings);
      for (int axis = 0; axis < 3; axis++)
        total->margins[axis] += needs->margins[axis];
      total->most_bytes = MAX (total->most_bytes, needs->most_bytes);
      total->core_seconds += needs->core_seconds;
      total->scratch_floats = MAX (total->scratch_floats, needs->scratch_floats);
      total->grid_bytes = MAX (total->grid_bytes, needs->grid_bytes);
    }

  /* A volume's filter need not convert, nor dither. */
  flow->in_float |= total->margins[2] > 0 && stream->shape.format.sample != GF_SAMPLE_FLOAT;
  if (flow->in_float)
    total->scratch_floats += 2 + (stream->shape.format.sample == GF_SAMPLE_FLOAT);
}

/* From the last step back, each one's output is the next one's window. Returns the first's. */
static GfRect
place_strips (Flow *flow, GfRect area)
{
  for (int i = flow->stream->n_steps - 1; i >= 0; i--)
    {
      const GfNeeds *needs = &flow->needs[i];
      GfSpan *x = &flow->strips[i].spans[0], *y = &flow->strips[i].spans[1];

      *x = gf_span_new (flow->source.width, area.x, area.width, needs->margins[0], needs->edge);
      *y = gf_span_new (flow->source.height, area.y, area.height, needs->margins[1], needs->edge);
      flow->strips[i].spans[2] = flow->pages;
      flow->strips[i].format = &flow->source.format;
      area = (GfRect){ x->window_start, y->window_start, x->window_length, y->window_length };
    }
  return area;
}

static void
read_ahead (gpointer data)
{
  Flow *flow = data;
  const GfRect window = place_strips (flow, flow->stream->region.area);

  if (flow->stream->stack->n_pages > 1 || window.x < 0
      || window.x + window.width > flow->source.width || window.y < 0
      || window.y + window.height > flow->source.height
      || gf_format_pixel_size (&flow->source.format) * window.width * window.height
             > READ_AHEAD_LIMIT)
    return;
  flow->read_ahead = gf_image_new_from_source (&flow->source, &window, NULL);
  if (!flow->read_ahead)
    return;
  flow->read_ahead->x = window.x;
  flow->read_ahead->y = window.y;
  flow->source.read = gf_image_source (flow->read_ahead).read;
  flow->source.data = flow->read_ahead;
}

static GfPlane
new_float_plane (GfDevice *device, const Flow *flow, int width, int height)
{
  return gf_plane_new (device, GF_SAMPLE_FLOAT, flow->source.format.channels, width, height);
}

/* The floats between the steps are stored numbers too, so that each can choose its own light. */
static void
run_in_float (GfDevice *device, Flow *flow, const GfPlane *input, const GfPlane *target)
{
  GfPlane plane = new_float_plane (device, flow, input->width, input->height);

  GF_DEVICE_CALL (device, convert, &(GfConvertOp){ *input, plane });
  for (int i = 0; i < flow->stream->n_steps; i++)
    {
      GfStrip *strip = &flow->strips[i];

      strip->input = plane;
      plane = new_float_plane (device, flow, strip->spans[0].length,
                               strip->spans[1].length * flow->pages.length);
      strip->target = plane;
      if (!flow->needs[i].changes_nothing)
        gf_strip_set_light (device, strip, flow->needs[i].light);
      gf_step_run (device, &flow->stream->steps[i], strip);
      gf_device_give_back (device, strip->input.pixels);
    }
  for (int i = 0, count = flow->pages.length; i < count; i++)
    {
      GfConvertOp op = { gf_strip_page (&plane, i, count), gf_strip_page (target, i, count) };

      op.target.dither_phase = target->dither_phase + PAGE_DITHER_PHASE * (flow->pages.start + i);
      GF_DEVICE_CALL (device, convert, &op);
    }
  gf_device_give_back (device, plane.pixels);
}

/* The pages that a strip yields: its layers, or one for each that it covers. */
static int
count_outputs (const Flow *flow, int n_pages)
{
  const GfShape *shape = &flow->stream->shape;

  return shape->layers ? shape->region.n_pages : n_pages;
}

static void
upload_window (GfDevice *device, const Flow *flow, const GfPlane *input, const GfRect *window)
{
  const GfStack *stack = flow->stream->stack;

  for (int i = 0; i < flow->pages.window_length; i++)
    {
      const GfPlane plane = gf_strip_page (input, i, flow->pages.window_length);
      const int page = gf_modulo (flow->pages.window_start + i, stack->n_pages);

      gf_device_upload (device, &plane, window->x, window->y,
                        page == 0 ? &flow->source : &stack->pages[page]);
    }
}

static void
download_part (GfDevice *device, const Flow *flow, const GfPlane *target, const GfRect *part)
{
  const GfRegion *region = &flow->stream->region;
  const int count = count_outputs (flow, flow->pages.length);

  for (int i = 0; i < count; i++)
    {
      const GfPlane plane = gf_strip_page (target, i, count);
      const int outlet = flow->pages.start + i - region->first_page;

      if (outlet >= 0 && outlet < region->n_pages)
        gf_device_download (device, &plane, part->x, part->y, &flow->outlets[outlet]);
    }
}

static void
filter_part (GfDevice *device, const GfRect *part, double progress_start, double progress_end,
             gpointer data)
{
  Flow *flow = data;
  const GfStream *stream = flow->stream;
  const GfRect window = place_strips (flow, *part);
  const GfPlane input =
      gf_plane_corner (&flow->planes[0], window.width, window.height * flow->pages.window_length);
  GfPlane target = gf_plane_corner (&flow->planes[1], part->width,
                                    part->height * count_outputs (flow, flow->pages.length));
  const double share = (progress_end - progress_start) / stream->n_steps;

  target.dithered = stream->dithers;
  target.dither_phase = GF_DITHER_PHASE (part->x, part->y);
  if (!flow->in_float)
    {
      flow->strips->input = input;
      flow->strips->target = target;
      if (!flow->needs->changes_nothing)
        gf_strip_set_light (device, flow->strips, flow->needs->light);
    }
  for (int i = 0; i < stream->n_steps; i++)
    {
      const GfWork *hooks = stream->steps[i].settings.filter->work;

      flow->strips[i].progress_start = progress_start + i * share;
      flow->strips[i].progress_end = progress_start + (i + 1) * share;
      if (hooks->expect_strip && !flow->needs[i].changes_nothing)
        hooks->expect_strip (&stream->steps[i], &flow->strips[i]);
    }
  upload_window (device, flow, &input, &window);
  if (flow->in_float)
    run_in_float (device, flow, &input, &target);
  else
    gf_step_run (device, stream->steps, flow->strips);
  download_part (device, flow, &target, part);
}

/* Wide margins can take even the smallest strip past the budget. Its passes would run short only
 * after hours of work, so all that it needs is asked for at once. */
static void
check_memory (GfDevice *device, const Flow *flow, const int size[3])
{
  const double bytes = gf_strip_count_bytes (flow->stream->stack, &flow->total, size);

  if (bytes <= device->memory_budget)
    return;
  gf_device_give_back (device, gf_device_take (device, (gsize) bytes));
  gf_device_trim (device);
}

static void
filter_parts (GfDevice *device, gpointer data)
{
  Flow *flow = data;
  const GfStream *stream = flow->stream;
  const GfSource *source = &flow->source;
  const int *margins = flow->total.margins, n_pages = stream->stack->n_pages;
  /* All layers come from one page. */
  const GfRegion region =
      stream->shape.layers ? (GfRegion){ stream->region.area, 0, 1 } : stream->region;
  int size[3];

  gf_strip_choose_size (device, stream->stack, &region, &flow->total, size);
  check_memory (device, flow, size);
  flow->planes[0] = gf_plane_new (device, source->format.sample, source->format.channels,
                                  MIN (size[0] + 2 * margins[0], source->width),
                                  MIN (size[1] + 2 * margins[1], source->height)
                                      * MIN (size[2] + 2 * margins[2], n_pages));
  flow->planes[1] = gf_plane_new (device, stream->shape.format.sample, source->format.channels,
                                  size[0], size[1] * count_outputs (flow, size[2]));

  const GfTiling tiling = gf_tiling_new_sized (&region.area, size[0], size[1]);

  for (int done = 0; done < region.n_pages; done += flow->pages.length)
    {
      flow->pages =
          gf_span_new (n_pages, region.first_page + done, MIN (size[2], region.n_pages - done),
                       margins[2], flow->needs->edge);
      gf_tiling_for_each (device, &tiling, (double) done / region.n_pages,
                          (double) (done + flow->pages.length) / region.n_pages, filter_part, flow);
    }
  for (int i = 0; i < stream->n_steps; i++)
    gf_step_leave_device (&stream->steps[i]);
}

gboolean
gf_stream_run (const GfStream *stream, GfRun *run, GError **error)
{
  const GfFormat *format = &stream->stack->pages->format;
  const GfRegion *region = &stream->region;
  g_autofree GfNeeds *needs = g_new (GfNeeds, stream->n_steps);
  g_autofree GfStrip *strips = g_new0 (GfStrip, stream->n_steps);
  g_autofree GfOutlet *outlets = g_new (GfOutlet, region->n_pages);
  Flow flow = { .stream = stream,
                .needs = needs,
                .strips = strips,
                .in_float = stream->n_steps > 1 || stream->shape.format.sample != format->sample,
                .source = *stream->stack->pages,
                .outlets = outlets };

  add_up_needs (&flow);
  for (int i = 0; i < region->n_pages; i++)
    outlets[i] = (GfOutlet){ stream->sink, region->first_page + i, stream->shape.format };

  const double n_samples = (double) region->area.width * region->area.height * format->channels
                           * (stream->shape.layers ? 1 : region->n_pages);
  const GfJob job = { .work = filter_parts,
                      .while_starting = read_ahead,
                      .data = &flow,
                      .core_seconds = n_samples * flow.total.core_seconds };
  const gboolean succeeded = gf_job_run (&job, run, error);

  gf_image_free (flow.read_ahead);
  return succeeded;
}
