/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A filter at work on one stack, and the hooks through which it works. */

#pragma once

#include "engine/core/settings.h"
#include "engine/core/strip.h"
#include "engine/core/task.h"

/* Twice the largest image that GIMP makes. */
#define GF_MAX_SIDE 1048576

typedef struct GfStorage GfStorage;

/* All but `settings` starts as zeros. */
typedef struct
{
  GfSettings settings;
  GBytes *measurement; /* what the filter's `measure` made of the whole stack */
  gpointer state;      /* the filter's own, kept from strip to strip on one device */

  /* For a filter with files of its own, since the engine opens none itself. */
  const GfStorage *storage;
  gboolean overwrites;
} GfStep;

/* A region of a result to make. */
typedef struct
{
  GfStep *steps; /* measured already; several only if they hand each other strips */
  int n_steps;
  const GfStack *stack;
  GfShape shape;   /* of the whole result, in the sink's format */
  GfRegion region; /* not empty */
  const GfSink *sink;
  gboolean dithers;
} GfStream;

/* A filter has `filter_strip`, with `needs`, or else `run`. The other hooks are optional. */
struct GfWork
{
  GfNeeds (*needs) (const GfSettings *settings);

  /* For a filter that computes each pixel from those around it. Fills strip->target from
   * strip->input, which have one sample type. A pixel's value must not depend on how the stack is
   * cut. Gives back the memory that it takes, unless its state has it. */
  void (*filter_strip) (GfDevice *device, GfStep *step, const GfStrip *strip);

  /* For any other: writes the region to the sink. The stack need not be the one that was measured:
   * a layer's mask is turned by the layer's angle. */
  gboolean (*run) (const GfStream *stream, GfRun *run, GError **error);

  /* Notes how the stack will be understood, without reading a pixel. */
  void (*inspect) (const GfSettings *settings, const GfStack *stack, GfNotes *notes);

  /* Looks at the whole stack first, unless the needs say otherwise. Its result is kept while
   * arguments that are not flagged GF_PARAM_MEASURED change. It must not read a page during a job
   * on a device: reading may run the step before it, which would wait for the card. */
  GBytes *(*measure) (const GfStep *step, const GfStack *stack, GfRun *run, GError **error);

  /* The rest are for a measured step. */

  void (*report) (const GfStep *step, GfResults *results, GfNotes *notes);

  /* Turns the stack's shape into the result's, or refuses the stack. */
  gboolean (*shape) (const GfStep *step, GfShape *shape, GError **error);

  /* Lets work on the host start while the strip's pixels arrive. filter_strip always follows. */
  void (*expect_strip) (GfStep *step, const GfStrip *strip);

  GDestroyNotify free_state;
};

/* In stream.c. The `run` of steps that have `filter_strip`. Only a step on its own may wrap around,
 * reach across pages or make layers. */
gboolean gf_stream_run (const GfStream *stream, GfRun *run, GError **error);

/* The choices for a GfEdge. */
extern const GfChoice gf_edge_choices[];

#define GF_EDGE_PARAM(field, last)                                                                 \
  {                                                                                                \
    .name = "edge", .label = N_ ("E_dges"), .tooltip = N_ ("What lies beyond the layer's border"), \
    GF_CHOICE (field, gf_edge_choices, last), .flags = GF_PARAM_ADVANCED                           \
  }

/* For a filter whose needs say `dithers`. */
#define GF_DITHER_PARAM(field, initial, ...)                                                       \
  {                                                                                                \
    .name = "dither", .label = N_ ("Di_ther"),                                                     \
    .tooltip = N_ ("Round with a trace of noise, so that smooth areas show no bands"),             \
    GF_BOOLEAN (field, initial), __VA_ARGS__                                                       \
  }

/* For valid settings. Those that change nothing have no margins and no cost. */
GfNeeds gf_settings_needs (const GfSettings *settings);

/* Calls the filter's `inspect`, if it has one. */
void gf_settings_inspect (const GfSettings *settings, const GfStack *stack, GfNotes *notes);

/* Refuses settings or a stack that the filter cannot take. */
gboolean gf_step_check (const GfStep *step, const GfStack *stack, GError **error);

gboolean gf_step_must_measure (const GfStep *step);

/* Measures the stack, unless the step has its measurement or needs none. `run` may be NULL. */
gboolean gf_step_measure (GfStep *step, const GfStack *stack, GfRun *run, GError **error);

/* The same as a step of the task, which takes its part out of `share` of the progress. */
gboolean gf_step_measure_in_task (GfStep *step, const GfStack *stack, GfTask *task, double *share,
                                  GError **error);

/* Keeps the measurement if it holds for the new settings too. Not while the step has a state. */
void gf_step_set_settings (GfStep *step, const GfSettings *settings);

/* After measuring: the results, which are also added to `notes` with any remarks, unless that is
 * NULL. */
GfResults gf_step_report (const GfStep *step, GfNotes *notes);

/* After measuring: what the step makes of this stack. */
gboolean gf_step_shape (const GfStep *step, const GfStack *stack, GfShape *shape, GError **error);

/* Filters plane to plane, in the light that the planes' curves give. This is how one filter uses
 * another: with a copy of its own strip, whose planes it has replaced. */
void gf_step_run (GfDevice *device, GfStep *step, const GfStrip *strip);

/* Frees the state, as must be done before the step meets another device. */
void gf_step_leave_device (GfStep *step);

/* An array of GfStep that clears them. */
GArray *gf_steps_new (const GfSettings *settings, int count);

void gf_step_clear (GfStep *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfStep, gf_step_clear)
