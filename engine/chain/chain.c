/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/chain/chain.h"

#include "engine/chain/bands.h"
#include "engine/chain/volume.h"
#include "engine/core/apply.h"

/* Slices in which a step looks for the way to move an aligned stack. */
#define MOST_TRIED_SLICES 7

typedef struct Stage Stage;

typedef struct
{
  Stage *stage;
  int page;
} InputPage;

/* One step that makes a new image or takes a volume, or any number of others. The first stage has
 * none, and only brings pages into memory, so that no job holds the card while it waits for a
 * decoder. */
struct Stage
{
  GfChain *chain;
  Stage *previous;
  GfStep *steps;
  int n_steps;
  int n_reported; /* pages, as measuring a later stage makes them twice */

  /* The last page made. */
  GfImage *image;
  GfShape shape;
  GfChange change;
  int page;

  GfRange *ranges; /* of all its pages, once a later step has wanted them */
  GfVolume *volume;

  /* For a step that makes a new image: its input, once that is measured. */
  GfStack input;
  GfSource *sources;
  InputPage *pages;
};

struct GfChain
{
  const GfStack *stack;
  GfTask task;
  GArray *steps; /* of GfStep */
  Stage *stages;
  int n_stages;
  gboolean has_measurements, has_extras; /* in any page */
  gboolean is_aligned;                   /* as the stack says, or a step that takes a volume */
  int slab_pages;                        /* the most that a stage makes together */
  double page_share;                     /* of the progress; 0 until the stack is measured */
};

static gboolean make_page (Stage *stage, int page, GError **error);

static gboolean
makes_image (const GfStep *step)
{
  return (step->settings.filter->flags & GF_FILTER_MAKES_IMAGE) != 0;
}

static gboolean
takes_volume (const GfChain *chain, const GfStep *step)
{
  return step->settings.is_volume && chain->stack->n_pages > 1
         && !gf_settings_needs (&step->settings).changes_nothing;
}

static gboolean
stands_alone (const GfChain *chain, const GfStep *step)
{
  return makes_image (step) || takes_volume (chain, step);
}

static gboolean
reads_stack_directly (const Stage *stage)
{
  return stage == stage->chain->stages + 1 && makes_image (stage->steps)
         && stage->chain->stack->n_pages > 1 && !stage->chain->has_extras;
}

static GfNotes *
notes_of (const GfChain *chain)
{
  return chain->task.run ? chain->task.run->notes : NULL;
}

/* For a step that makes a new image, which is of the pictures alone. */
static gboolean
make_input (Stage *stage, int page, GError **error)
{
  Stage *previous = stage->previous;

  if (!make_page (previous, page, error))
    return FALSE;
  if (!gf_format_has_extras (&previous->image->format))
    return TRUE;

  g_autoptr (GfImage) whole = previous->image;

  if ((previous->image = gf_picture_new (whole, GF_UNIT_RANGE, FALSE, error)))
    previous->image->format.is_measurement = whole->format.is_measurement;
  return previous->image != NULL;
}

static gboolean
read_made_page (gpointer data, const GfRect *area, guint8 *pixels, gsize stride, GError **error)
{
  const InputPage *wanted = data;
  Stage *previous = wanted->stage->previous;

  if (!make_input (wanted->stage, wanted->page, error))
    return FALSE;

  const GfSource pair[] = { *wanted->stage->sources, gf_image_source (previous->image) };

  /* Each page may have been cropped in its own way. */
  if (!gf_stack_check_pages (&(GfStack){ pair, 2 }, error))
    return FALSE;
  gf_image_read (previous->image, area, pixels, stride);
  return TRUE;
}

/* What make_input () gives for a page of the chain's own stack. */
static GfFormat
predict_format (const GfFormat *page, gboolean is_filtered)
{
  const GfFormat floats = gf_format_as_float (page);

  if (!is_filtered && !gf_format_has_extras (page))
    return *page;
  return (GfFormat){ GF_SAMPLE_FLOAT,
                     gf_format_picture_channels (page),
                     { page->to_light[0], page->to_light[1] },
                     floats.full_scale,
                     .is_measurement = page->is_measurement };
}

/* The chain's own stack is read as it is wanted. Any other has the size of its first page. */
static gboolean
open_input (Stage *stage, GError **error)
{
  Stage *previous = stage->previous;

  stage->input = *stage->chain->stack;
  if (!(stage->input.is_checked = gf_stack_check_pages (&stage->input, error)))
    return FALSE;
  if (reads_stack_directly (stage))
    return TRUE;
  if (!make_input (stage, 0, error))
    return FALSE;
  stage->input.pages = stage->sources = g_new (GfSource, stage->input.n_pages);
  stage->input.spacing = previous->shape.spacing;
  stage->input.comment = previous->shape.comment;
  stage->pages = g_new (InputPage, stage->input.n_pages);
  for (int i = 0; i < stage->input.n_pages; i++)
    {
      stage->pages[i] = (InputPage){ stage, i };
      stage->sources[i] = gf_image_source (previous->image);
      if (!previous->previous
          || (previous == stage->chain->stages + 1 && !makes_image (previous->steps)))
        stage->sources[i].format =
            predict_format (&stage->chain->stack->pages[i].format, previous->n_steps > 0);
      stage->sources[i].read = read_made_page;
      stage->sources[i].data = &stage->pages[i];
    }
  return TRUE;
}

/* Takes its part out of `share` of the progress. */
static gboolean
measure_stack (Stage *stage, double *share, GError **error)
{
  if (!open_input (stage, error))
    return FALSE;
  gf_settings_inspect (&stage->steps->settings, &stage->input, notes_of (stage->chain));
  if (!gf_step_measure_in_task (stage->steps, &stage->input, &stage->chain->task, share, error))
    return FALSE;
  gf_step_report (stage->steps, notes_of (stage->chain));
  return TRUE;
}

static gboolean
is_last (const Stage *stage)
{
  return stage == &stage->chain->stages[stage->chain->n_stages - 1];
}

static gboolean
make_page_of_new_image (Stage *stage, int page, GError **error)
{
  g_auto (GfMemorySink) memory = { 0 };
  const GfSink sink = gf_memory_sink (&memory);
  GfShape shape;

  /* The input is made now, as it cannot be while this step has the card. */
  if (!(reads_stack_directly (stage) || make_input (stage, page, error))
      || !gf_step_shape (stage->steps, &stage->input, &shape, error))
    return FALSE;

  GfRun run = gf_task_begin_run (&stage->chain->task);
  const gboolean done =
      gf_apply_steps (stage->steps, 1, &stage->input, &(GfRegion){ shape.region.area, page, 1 },
                      &sink, &run, error);

  gf_task_end_run (&stage->chain->task, &run);
  stage->change = GF_CHANGE_MOVED | GF_CHANGE_ALTERED;
  stage->shape = memory.shape;
  stage->image = done ? g_ptr_array_steal_index (memory.images, 0) : NULL;
  return done;
}

GfChange
gf_step_judge_change (const GfStep *step, const GfStack *input)
{
  const GfFilterFlags flags = step->settings.filter->flags;
  const GfNeeds needs = gf_settings_needs (&step->settings);
  GfShape shape;

  if (needs.changes_nothing || (gf_step_shape (step, input, &shape, NULL) && shape.changes_nothing))
    return 0;
  if (flags & GF_FILTER_MOVES_PIXELS)
    return GF_CHANGE_MOVED;
  return flags & GF_FILTER_RESTORES || needs.sharpens ? GF_CHANGE_RESTORED : GF_CHANGE_ALTERED;
}

static gboolean
measure_ranges (Stage *stage, GError **error)
{
  GfChain *chain = stage->chain;

  if (stage->ranges || !chain->has_measurements)
    return TRUE;

  g_autoptr (GPtrArray) samples = gf_range_samples_new ();

  for (int i = 0; i < chain->stack->n_pages; i++)
    {
      if (!gf_task_report (&chain->task, 0, error) || !make_page (stage, i, error))
        return FALSE;
      if (stage->image->format.is_measurement)
        gf_range_samples_add (samples, stage->image, chain->stack->n_pages);
    }
  stage->ranges = gf_ranges_new (samples);
  return TRUE;
}

static gboolean
moves_whole_stack (const Stage *stage, const GfStep *step)
{
  return stage->chain->is_aligned && step->settings.filter->flags & GF_FILTER_MOVES_PIXELS;
}

static gboolean
filter_page (Stage *stage, int page, GError **error)
{
  Stage *previous = stage->previous;

  for (GfStep *step = stage->steps; step < stage->steps + stage->n_steps; step++)
    {
      if (gf_settings_wants_range (&step->settings) && !measure_ranges (previous, error))
        return FALSE;
      if (!moves_whole_stack (stage, step))
        gf_step_clear (step);
    }
  if (!make_page (previous, page, error))
    return FALSE;
  stage->image = g_steal_pointer (&previous->image);
  stage->shape = previous->shape;

  const GfSource size = { stage->image->format, stage->image->width, stage->image->height };
  GfRun run = gf_task_begin_run (&stage->chain->task);
  const gboolean done =
      gf_apply_to_page (stage->steps, stage->n_steps, &stage->image, &stage->shape,
                        previous->ranges, !is_last (stage), &run, error);

  gf_task_end_run (&stage->chain->task, &run);
  if (!done)
    {
      g_clear_pointer (&stage->image, gf_image_free);
      return FALSE;
    }
  stage->change = previous->change;
  for (int i = 0; i < stage->n_steps; i++)
    stage->change |= gf_step_judge_change (&stage->steps[i], &(GfStack){ &size, 1 });
  for (int i = 0; page == stage->n_reported && i < stage->n_steps; i++)
    gf_step_report (&stage->steps[i], notes_of (stage->chain));
  stage->n_reported += page == stage->n_reported;
  return TRUE;
}

static gboolean
open_volume (Stage *stage, GError **error)
{
  GfChain *chain = stage->chain;
  Stage *previous = stage->previous;
  GfSlicing slicing;

  if (!make_page (previous, 0, error)
      || !gf_stack_find_slices (chain->stack, &previous->shape.spacing, &slicing, notes_of (chain),
                                error)
      || !(stage->volume = gf_volume_new (stage->steps, &slicing, chain->stack->n_pages,
                                          previous->image, chain->task.run, error)))
    return FALSE;
  chain->slab_pages = MAX (chain->slab_pages, gf_volume_count_slab_pages (stage->volume));
  stage->shape = previous->shape;
  stage->change = gf_step_judge_change (stage->steps, chain->stack);
  return !gf_settings_wants_range (&stage->steps->settings) || measure_ranges (previous, error);
}

static GfImage *
take_input_page (gpointer data, int page, GError **error)
{
  Stage *stage = data;

  if (!gf_task_report (&stage->chain->task, 0, error) || !make_page (stage->previous, page, error))
    return NULL;
  stage->change |= stage->previous->change;
  return g_steal_pointer (&stage->previous->image);
}

/* The progress runs ahead by the whole slab. */
static gboolean
make_slab (Stage *stage, int page, GError **error)
{
  GfChain *chain = stage->chain;
  const double end = chain->task.end;

  if (!gf_volume_load (stage->volume, page, take_input_page, stage, error))
    return FALSE;
  chain->task.end =
      MIN (end + chain->page_share * (gf_volume_count_slab_pages (stage->volume) - 1), 1);

  GfRun run = gf_task_begin_run (&chain->task);
  const gboolean done =
      gf_volume_filter (stage->volume, stage->previous->ranges, !is_last (stage), &run, error);

  gf_task_end_run (&chain->task, &run);
  chain->task.end = end;
  return done;
}

static gboolean
take_slice (Stage *stage, int page, GError **error)
{
  stage->image = gf_volume_take (stage->volume, page);
  if (!stage->image && make_slab (stage, page, error))
    stage->image = gf_volume_take (stage->volume, page);
  if (stage->image)
    stage->shape.format = stage->image->format;
  return stage->image != NULL;
}

static gboolean
has_page (const Stage *stage, int page)
{
  return stage->image && stage->page == page;
}

static gboolean
make_page (Stage *stage, int page, GError **error)
{
  const GfStack *stack = stage->chain->stack;

  if (has_page (stage, page))
    return TRUE;
  g_clear_pointer (&stage->image, gf_image_free);
  stage->page = page;
  if (stage->volume)
    return take_slice (stage, page, error);
  if (stage->previous)
    return (makes_image (stage->steps) ? make_page_of_new_image : filter_page) (stage, page, error);
  stage->shape = gf_stack_shape (stack);
  stage->image = gf_image_new_from_source (&stack->pages[page], NULL, error);
  return stage->image != NULL;
}

GfChain *
gf_chain_new (const GfSettings *steps, int n_steps, const GfStack *stack, GfRun *run)
{
  GfChain *chain = g_new (GfChain, 1);

  *chain = (GfChain){ .stack = stack,
                      .task = gf_task_new (run),
                      .steps = gf_steps_new (steps, n_steps),
                      .stages = g_new (Stage, n_steps + 1),
                      .n_stages = 1,
                      .is_aligned = stack->is_aligned,
                      .slab_pages = 1 };
  chain->stages[0] = (Stage){ chain };
  for (int i = 0; i < stack->n_pages; i++)
    {
      chain->has_measurements |= stack->pages[i].format.is_measurement;
      chain->has_extras |= gf_format_has_extras (&stack->pages[i].format);
    }
  for (int i = 0; i < n_steps; i++)
    {
      GfStep *step = &g_array_index (chain->steps, GfStep, i);
      Stage *last = &chain->stages[chain->n_stages - 1];

      chain->is_aligned |= step->settings.is_volume;
      if (i > 0 && !stands_alone (chain, step) && !stands_alone (chain, step - 1))
        last->n_steps++;
      else
        chain->stages[chain->n_stages++] = (Stage){ chain, last, step, 1 };
    }
  return chain;
}

void
gf_chain_free (GfChain *chain)
{
  for (int i = 0; i < chain->n_stages; i++)
    {
      gf_image_free (chain->stages[i].image);
      g_clear_pointer (&chain->stages[i].volume, gf_volume_free);
      g_free (chain->stages[i].ranges);
      g_free (chain->stages[i].sources);
      g_free (chain->stages[i].pages);
    }
  g_array_unref (chain->steps);
  g_free (chain->stages);
  g_free (chain);
}

/* A step that found nothing to go by warns of it. */
static gboolean
has_found_moves (const Stage *stage)
{
  g_auto (GfNotes) notes = { 0 };

  for (int i = 0; i < stage->n_steps; i++)
    if (moves_whole_stack (stage, &stage->steps[i]))
      gf_step_report (&stage->steps[i], &notes);
  return !(notes.kinds & GF_NOTE_WARNING);
}

/* From the middle outwards, since end slices are often blank. An odd stride also meets both of two
 * interleaved channels. */
static gboolean
measure_moves (Stage *stage, GError **error)
{
  const int n_pages = stage->chain->stack->n_pages;
  const int stride = n_pages / (MOST_TRIED_SLICES + 1) | 1;
  gboolean must_look = FALSE;

  for (int i = 0; n_pages > 1 && i < stage->n_steps; i++)
    must_look |= moves_whole_stack (stage, &stage->steps[i]);
  stage->n_reported = -1; /* a trial reports nothing */
  for (int i = 0; must_look && i < MIN (n_pages, MOST_TRIED_SLICES); i++)
    {
      const int page = (n_pages - 1) / 2 + (i % 2 ? i + 1 : -i) / 2 * stride;

      for (int j = 0; j < stage->n_steps; j++)
        gf_step_clear (&stage->steps[j]);
      if (!gf_task_report (&stage->chain->task, 0, error) || !make_page (stage, page, error))
        return FALSE;
      g_clear_pointer (&stage->image, gf_image_free);
      must_look = !has_found_moves (stage);
    }
  stage->n_reported = 0;
  return TRUE;
}

/* Once, before any page is made. */
static gboolean
measure_stacks (GfChain *chain, GError **error)
{
  double share = 1;

  if (chain->page_share > 0)
    return TRUE;
  for (int i = 1; i < chain->n_stages; i++)
    if (takes_volume (chain, chain->stages[i].steps)
        && !gf_stack_check_slices (chain->stack, error))
      return FALSE;
  for (Stage *stage = chain->stages + 1; stage < chain->stages + chain->n_stages; stage++)
    if (!(makes_image (stage->steps)           ? measure_stack (stage, &share, error)
          : takes_volume (chain, stage->steps) ? open_volume (stage, error)
                                               : measure_moves (stage, error)))
      return FALSE;
  chain->page_share = share / chain->stack->n_pages;
  return TRUE;
}

gboolean
gf_chain_find_range (GfChain *chain, GfRange *range, GError **error)
{
  Stage *stage = &chain->stages[chain->n_stages - 1];

  if (stage->previous && !makes_image (stage->steps))
    stage = stage->previous;
  if (!measure_stacks (chain, error) || !measure_ranges (stage, error))
    return FALSE;
  *range = stage->ranges ? stage->ranges[0] : GF_UNIT_RANGE;
  return TRUE;
}

GfImage *
gf_chain_make_page (GfChain *chain, int page, GfShape *shape, GError **error)
{
  Stage *last = &chain->stages[chain->n_stages - 1];

  if (!measure_stacks (chain, error))
    return NULL;

  /* In order, for the sake of the progress. Measuring may have left a stage with this page. */
  Stage *first = last;

  while (first > chain->stages + 1 && !first->volume && !has_page (first, page))
    first--;
  for (Stage *stage = first; stage <= last; stage++)
    {
      gf_task_step (&chain->task, chain->page_share / (double) (last + 1 - first));
      if (!gf_task_report (&chain->task, 0, error) || !make_page (stage, page, error))
        return NULL;
    }
  *shape = last->shape;
  return g_steal_pointer (&last->image);
}

int
gf_chain_count_slab_pages (const GfChain *chain)
{
  return chain->slab_pages;
}

GfChange
gf_chain_last_change (const GfChain *chain)
{
  return chain->stages[chain->n_stages - 1].change;
}
