/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/background-blur/stretches.h"

static GfStretchKind
classify (const GfMapSurvey *survey, GfRect area, int margin)
{
  const GfRect window = { area.x - margin, area.y - margin, area.width + 2 * margin,
                          area.height + 2 * margin };

  if (gf_map_survey_merge (survey, &area).most == 0)
    return GF_STRETCH_BLACK;
  return gf_map_survey_merge (survey, &window).least == GF_MAP_WHITE ? GF_STRETCH_WHITE
                                                                     : GF_STRETCH_MIXED;
}

static void
append (GArray *stretches, GfStretch next)
{
  GfStretch *last =
      stretches->len ? &g_array_index (stretches, GfStretch, stretches->len - 1) : NULL;

  if (last && last->kind == next.kind)
    last->width += next.width;
  else
    g_array_append_val (stretches, next);
}

GArray *
gf_stretches_find (const GfMapSurvey *survey, const GfRect *area, int margin, int least_width)
{
  g_autoptr (GArray) exact = g_array_new (FALSE, FALSE, sizeof (GfStretch));
  GArray *stretches = g_array_new (FALSE, FALSE, sizeof (GfStretch));
  GfRect column = *area;

  for (; column.x < area->x + area->width; column.x += column.width)
    {
      column.width = MIN (GF_SURVEY_CELL - (column.x - survey->area.x) % GF_SURVEY_CELL,
                          area->x + area->width - column.x);
      append (exact, (GfStretch){ classify (survey, column, margin), column.x, column.width });
    }
  for (guint i = 0; i < exact->len; i++)
    {
      GfStretch stretch = g_array_index (exact, GfStretch, i);

      if (stretch.width < MIN (least_width, area->width))
        stretch.kind = GF_STRETCH_MIXED;
      append (stretches, stretch);
    }
  return stretches;
}
