/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/held-map.h"

#include "engine/core/map.h"
#include "files/orientation.h"

#include <math.h>

/* Of the aspect ratio. Networks round their maps' sides to multiples of 14 or 32 pixels. */
#define SHAPE_TOLERANCE 0.08

static void
free_map (gpointer source)
{
  gf_image_free (((GfSource *) source)->data);
  g_free (source);
}

GPtrArray *
gf_held_maps_new (void)
{
  return g_ptr_array_new_with_free_func (free_map);
}

void
gf_held_map_lend (GfMapArgument *map, GfImage *pixels, GPtrArray *held)
{
  const GfSource source = gf_image_source (pixels);

  map->source = g_memdup2 (&source, sizeof source);
  g_ptr_array_add (held, (gpointer) map->source);
}

static double
misfit (const GfSource *map, double width, double height)
{
  return fabs (log (map->width * height / (map->height * width)));
}

gboolean
gf_held_maps_orient (GfSettings *steps, int n_steps, const GfPage *page, GPtrArray *held,
                     GError **error)
{
  for (int i = 0; i < n_steps && gf_orientation_transposes (page->orientation); i++)
    {
      GfMapArgument *map = gf_settings_find_map (&steps[i]);

      if (!map || !map->source
          || misfit (map->source, page->height, page->width)
                 >= MIN (SHAPE_TOLERANCE, misfit (map->source, page->width, page->height)))
        continue;

      GfImage *upright = gf_image_new_oriented (map->source->data, page->orientation, error);

      if (!upright)
        return FALSE;
      gf_held_map_lend (map, upright, held);
    }
  return TRUE;
}
