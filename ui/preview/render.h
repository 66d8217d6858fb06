/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One request to a preview, worked out on a thread of its own. */

#pragma once

#include "engine/core/step.h"
#include "ui/preview/frame.h"
#include "ui/preview/scene.h"
#include "ui/preview/viewport.h"

enum
{
  GF_MAX_OPTIONS = 4
};

typedef struct
{
  GfSettings settings; /* as the previewer planned them */
  GfViewport viewport;
  int layer; /* which of a stack, or of the layers that the filter makes, to show */
  double options[GF_MAX_OPTIONS]; /* the previewer's own */
} GfRenderRequest;

/* A layer and its selection, which may be NULL, smaller by a factor. All zeros is empty. */
typedef struct
{
  GfImage *layer, *selection;
  int factor;
} GfReduced;

void gf_reduced_clear (GfReduced *reduced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfReduced, gf_reduced_clear)

/* `from`, a further `factor` smaller, with its layer averaged as gf_reduce () does for `format`. It
 * lasts while `kept` does, which is made anew unless it has that size already. NULL on an error. */
const GfReduced *gf_reduced_get (const GfReduced *from, int factor, const Babl *format,
                                 GfReduced *kept, GError **error);

/* What a render leaves for the next. All zeros is empty. One render uses it at a time. */
typedef struct
{
  GfReduced reduced;

  gpointer kept; /* the previewer's own */
  GDestroyNotify free_kept;
} GfRenderCache;

typedef struct _GfRender GfRender;
typedef gboolean (*GfRenderFunc) (GfRender *render, GError **error);

/* How one kind of filter is previewed. */
typedef struct
{
  GfRenderFunc render;

  /* Optional, on the main thread: works out automatic values in valid settings, and the size of the
   * picture, which starts as the input's. Fails if the engine would refuse them. */
  gboolean (*plan) (GfSettings *settings, const GfPreviewInput *input, int size[2], GError **error);

  /* Optional, for gf_preview_measure (): only fills the results and notes. It has no cache. */
  GfRenderFunc measure;

  gboolean starts_zoomed_out; /* else at 100%, on the selection */
  gboolean reads_stack;       /* else the first layer alone */

  /* The picture is always made whole, whatever the viewport, and its size is only known then. */
  gboolean renders_whole;
} GfPreviewer;

/* Suits any filter that keeps the layer's size. */
extern const GfPreviewer gf_in_place_previewer, gf_zoomed_out_previewer;

/* For one that moves pixels: measures the full-size layer once, and works on a copy that is only as
 * large as the screen needs. */
extern const GfPreviewer gf_moving_previewer;

struct _GfRender
{
  const GfScene *scene;
  GfRenderRequest request;
  GfReduced whole; /* the scene's first layer, if it has one */
  GfRenderCache *cache;
  GfRun run;

  /* For the main thread once the render has finished. */
  GfResults results;
  GfNotes notes;
  GError *error;

  /* Private. */
  GfRenderFunc func;
  GThread *thread;
  gint64 start_time;
  GMutex mutex; /* guards the rest */
  gint64 deadline;
  GfFrame frames[GF_N_FRAMES];
  GBytes *report;
  double progress;
  gboolean finished;
};

/* Borrows the scene, which must be loaded, and the cache. */
GfRender *gf_render_start (GfRenderFunc func, const GfScene *scene, const GfRenderRequest *request,
                           GfRenderCache *cache, GError **error);

/* Says that a newer request waits. A render that is all but done may still finish, so that the
 * picture follows a slider while it is dragged. */
void gf_render_supersede (GfRender *render);

/* Moves any new frames and report to the caller's. Returns whether the render has finished. */
gboolean gf_render_collect (GfRender *render, GfFrame frames[GF_N_FRAMES], GBytes **report,
                            double *progress);

/* Cancels, and waits for the thread. */
void gf_render_free (GfRender *render);

void gf_render_cache_clear (GfRenderCache *cache);

/* The rest is for the render's own thread. */

void gf_render_show (GfRender *render, GfFrameRole role, GfFrame frame);

/* Passes data to the filter's panel, replacing any earlier report. Takes the reference. */
void gf_render_report (GfRender *render, GBytes *report);

/* Between steps: FALSE, with an error, if the render should stop. */
gboolean gf_render_continue (GfRender *render, GError **error);

/* The previewer's own part of the cache, which starts as `size` zeros. */
gpointer gf_render_get_kept (GfRender *render, gsize size, GDestroyNotify free_kept);

/* The first layer, no larger than the viewport needs. NULL on an error. */
const GfReduced *gf_render_get_layer (GfRender *render, GError **error);
