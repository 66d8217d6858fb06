/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Flats and darks that are numbered along with the projections. Neighbouring views look alike, and
 * hold about the same attenuation. A change in the beam's strength alters only the second. */

#include <glib/gi18n-lib.h>

#include "engine/core/rank.h"
#include "engine/filters/tomography/detector/faults.h"

#define ABRUPT 2.0f /* times the median change of shape from view to view */
#define EMPTY  0.6f /* of the median view's attenuation, which a flat stays below */
#define OPAQUE 2.0f /* more than that attenuation, which a dark exceeds */

void
gf_strays_check (const GfScanData *scan, const GfImage *light, GfNotes *doubts)
{
  const gsize count = light->height, width = light->width;
  g_autofree float *means = g_new0 (float, 2 * count + width);
  float *changes = means + count, *before = changes + count;

  for (gsize view = 0; view < count; view++)
    {
      const float *row = gf_image_row (light, (int) view);
      double sum = 0.0, squares = 0.0;

      for (gsize x = 0; x < width; x++)
        {
          const float value = -logf (MAX (row[x], GF_LEAST_TRANSMISSION));

          means[view] += value / (float) width;
          sum += value - before[x];
          squares += (value - before[x]) * (value - before[x]);
          before[x] = value;
        }
      changes[view] = (float) sqrt (MAX (squares - sum * sum / (double) width, 0.0));
    }

  g_autofree float *copy = g_memdup2 (means, 2 * count * sizeof (float));
  const float mean = gf_median (copy, (int) count), change = gf_median (copy + count, (int) count);

  for (gsize view = 1; !scan->angles && view < count; view++)
    {
      const float low = MIN (means[view - 1], means[view]),
                  high = MAX (means[view - 1], means[view]);

      if (changes[view] > ABRUPT * change && high - low > (1.0f - EMPTY) * fabsf (mean)
          && (low < EMPTY * mean || high > mean + OPAQUE))
        {
          const char *name = scan->stacks[GF_FRAME_PROJECTION].pages[view].name;

          gf_notes_add (doubts, GF_NOTE_WARNING,
                        _ ("Flats or darks seem to begin or end at %s, among the projections. Name "
                           "them with flats and darks"),
                        name ? name : "?");
          break;
        }
    }
}
