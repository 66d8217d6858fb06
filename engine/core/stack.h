/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What every filter reads and writes: a stack of pages. Files, GIMP's drawables and memory are only
 * sources and sinks of them. A photograph is a stack of one page. */

#pragma once

#include "engine/core/image.h"

/* One page. The engine reads only areas inside it, and only on the thread that started the job. */
typedef struct GfSource
{
  GfFormat format;
  int width, height;
  gboolean (*read) (gpointer data, const GfRect *area, guint8 *pixels, gsize stride,
                    GError **error);
  gpointer data;
  const char *name; /* optional: for messages, in UTF-8 */
} GfSource;

/* Distances from pixel to pixel and from page to page. Unknown ones are 0. */
typedef struct
{
  double x, y, z;
  char unit[24]; /* "inch", "cm", "mm", "micron" and so on; empty if x and y are only a ratio */
} GfSpacing;

/* Which pages are the slices of one volume. In a hyperstack they alternate with those of other
 * channels, and other times follow. Zeros mean all pages, at the file's spacing. */
typedef struct
{
  int stride;  /* in pages, from slice to slice; below 0 if the file leaves that open */
  int count;   /* of slices */
  double x, z; /* where above 0, in place of the spacing's */
} GfSlicing;

/* An image's layers, a file's pages or a volume's slices. Beyond the first line, zeros are valid.
 */
typedef struct
{
  const GfSource *pages;
  int n_pages;

  const GfSource *selections; /* one channel for each page */
  GfSpacing spacing;
  const char *comment; /* UTF-8 */
  const char *path;    /* of the user's file that it came from */
  guint n_files;       /* in the batch that this file is part of */
  gboolean is_aligned; /* its pages are slices or channels of one scene, so they move together */
  GfSlicing slicing;
  gboolean is_checked; /* gf_stack_check_pages () need not walk the pages again */
} GfStack;

/* The same area of some pages. */
typedef struct
{
  GfRect area;
  int first_page, n_pages;
} GfRegion;

typedef struct
{
  const char *name;  /* untranslated */
  gboolean has_mask; /* a white one, for the user to paint on */
} GfLayerRole;

/* What a filter makes of a stack, known before any of it is made. */
typedef struct
{
  GfFormat format;
  GfRegion region; /* a crop's area is the part of the input that remains */
  GfSpacing spacing;
  const char *comment;       /* static, interned, or the input's */
  const GfLayerRole *layers; /* one for each page if they are layers, from the bottom up */
  gboolean changes_nothing;
} GfShape;

typedef struct
{
  /* `part` lies at its x and y, and lasts until this returns. A part comes twice if the card fails.
   */
  gboolean (*write) (gpointer data, int page, const GfImage *part, GError **error);
  gpointer data;

  /* Optional: hears first what will be written. */
  gboolean (*open) (gpointer data, const GfShape *shape, GError **error);

  gboolean takes_floats; /* so the result is not rounded to the input's type */

  /* Optional: what a GfQueue's thread does while the first page is made. */
  void (*get_ready) (gpointer data);
} GfSink;

static inline gboolean
gf_source_read (const GfSource *source, const GfRect *area, guint8 *pixels, gsize stride,
                GError **error)
{
  return source->read (source->data, area, pixels, stride, error);
}

/* Reads `area`, or the whole page for NULL. */
GfImage *gf_image_new_from_source (const GfSource *source, const GfRect *area, GError **error);

/* Both borrow the image. Any number of threads may read the source at once. */
GfSource gf_image_source (const GfImage *image);
GfSink gf_image_sink (GfImage *image);

/* The shape of a stack left as it is, by its first page. */
GfShape gf_stack_shape (const GfStack *stack);

/* Refuses pages that differ in size, or that mix grey with colour. */
gboolean gf_stack_check_pages (const GfStack *stack, GError **error);

/* A sink that keeps all its pages. All zeros is empty. */
typedef struct
{
  GfShape shape;
  GPtrArray *images; /* a GfImage for each page that has been written */
} GfMemorySink;

GfSink gf_memory_sink (GfMemorySink *memory);
void gf_memory_sink_clear (GfMemorySink *memory);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfMemorySink, gf_memory_sink_clear)

/* Writes all that is wanted of a page, and frees the image. A GfMemorySink keeps it in place of a
 * copy. */
gboolean gf_sink_take_page (const GfSink *sink, int page, GfImage *image, GError **error);
