/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/background-blur/survey.h"

#include "engine/core/parallel.h"

static const GfMapCell empty_cell = { .greys = { GF_MAP_WHITE, 0 }, .least = GF_MAP_WHITE };

GfMapSurvey
gf_map_survey_new (const GfRect *area)
{
  GfMapSurvey survey = { *area, gf_divide_up (area->width, GF_SURVEY_CELL),
                         gf_divide_up (area->height, GF_SURVEY_CELL) };
  const gsize n_cells = (gsize) survey.columns * survey.rows;

  survey.cells = g_new (GfMapCell, n_cells);
  for (gsize i = 0; i < n_cells; i++)
    survey.cells[i] = empty_cell;
  return survey;
}

static inline void
widen_range (GfGreyRange *range, const guint16 *values, int count)
{
  /* Unsigned wrap-around keeps black out of the minimum, and white out of the maximum. */
  guint16 below_least = range->least - 1, above_most = range->most + 1;

  for (int i = 0; i < count; i++)
    {
      below_least = MIN (below_least, (guint16) (values[i] - 1));
      above_most = MAX (above_most, (guint16) (values[i] + 1));
    }
  *range = (GfGreyRange){ below_least + 1, above_most - 1 };
}

static inline void
add_to_cell (GfMapCell *cell, const guint16 *values, int count)
{
  guint16 least = GF_MAP_WHITE, most = 0;

  for (int i = 0; i < count; i++)
    {
      least = MIN (least, values[i]);
      most = MAX (most, values[i]);
    }
  cell->least = MIN (cell->least, least);
  cell->most = MAX (cell->most, most);
  if (most > 0 && least < GF_MAP_WHITE)
    widen_range (&cell->greys, values, count);
}

typedef struct
{
  GfMapSurvey *survey;
  const guint8 *pixels;
  gsize stride;
  int top, bottom; /* of the pixels, in the survey */
} Rows;

static gboolean
add_row_of_cells (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  const Rows *rows = data;
  const GfMapSurvey *survey = rows->survey;
  const int row = rows->top / GF_SURVEY_CELL + index, width = survey->area.width;
  const int end = MIN ((row + 1) * GF_SURVEY_CELL, rows->bottom);

  for (int y = MAX (row * GF_SURVEY_CELL, rows->top); y < end; y++)
    {
      const guint16 *values = (const guint16 *) (rows->pixels + (y - rows->top) * rows->stride);
      GfMapCell *cell = survey->cells + (gsize) row * survey->columns;
      int x = 0;

      for (; x + GF_SURVEY_CELL < width; x += GF_SURVEY_CELL)
        add_to_cell (cell++, values + x, GF_SURVEY_CELL);
      add_to_cell (cell, values + x, width - x);
    }
  return TRUE;
}

void
gf_map_survey_add (GfMapSurvey *survey, const GfRect *part, const guint8 *pixels, gsize stride,
                   int n_threads)
{
  const int top = part->y - survey->area.y;
  Rows rows = { survey, pixels, stride, top, top + part->height };

  gf_parallel_for (n_threads, gf_divide_up (rows.bottom, GF_SURVEY_CELL) - top / GF_SURVEY_CELL,
                   add_row_of_cells, &rows);
}

static GfRect
find_cells (const GfMapSurvey *survey, const GfRect *area)
{
  const GfRect inside = gf_rect_intersect (*area, survey->area);
  const int x = inside.x - survey->area.x, y = inside.y - survey->area.y;
  const int column = x / GF_SURVEY_CELL, row = y / GF_SURVEY_CELL;

  return (GfRect){ column, row, gf_divide_up (x + inside.width, GF_SURVEY_CELL) - column,
                   gf_divide_up (y + inside.height, GF_SURVEY_CELL) - row };
}

static const GfMapCell *
cell_at (const GfMapSurvey *survey, int column, int row)
{
  return &survey->cells[(gsize) row * survey->columns + column];
}

GfMapCell
gf_map_survey_merge (const GfMapSurvey *survey, const GfRect *area)
{
  const GfRect cells = find_cells (survey, area);
  GfMapCell sum = empty_cell;

  for (int y = cells.y; y < cells.y + cells.height; y++)
    for (int x = cells.x; x < cells.x + cells.width; x++)
      {
        sum.least = MIN (sum.least, cell_at (survey, x, y)->least);
        sum.most = MAX (sum.most, cell_at (survey, x, y)->most);
      }
  return sum;
}

GfRect
gf_rect_halve (GfRect *rect)
{
  GfRect rest = *rect;

  if (rect->width > rect->height)
    {
      rect->width /= 2;
      rest.x += rect->width;
      rest.width -= rect->width;
    }
  else
    {
      rect->height /= 2;
      rest.y += rect->height;
      rest.height -= rect->height;
    }
  return rest;
}

typedef struct
{
  const GfMapSurvey *survey;
  GfRect area;
  GfGreyRange range;
  int margin;
  double overhead;
  GArray *boxes;
} Search;

/* The bounding box of those of `cells` that have a value in the range. It may be empty. */
static GfRect
shrink (const Search *search, GfRect cells)
{
  int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;

  for (int y = cells.y; y < cells.y + cells.height; y++)
    for (int x = cells.x; x < cells.x + cells.width; x++)
      {
        const GfGreyRange cell = cell_at (search->survey, x, y)->greys;

        if (MAX (cell.least, search->range.least) <= MIN (cell.most, search->range.most))
          {
            left = MIN (left, x);
            top = MIN (top, y);
            right = MAX (right, x + 1);
            bottom = y + 1;
          }
      }
  return right > 0 ? (GfRect){ left, top, right - left, bottom - top } : (GfRect){ 0 };
}

/* Adds one box for the cells, or those for their halves if they are cheaper. Returns the cost. */
static double
cover (Search *search, GfRect cells)
{
  const GfRect *surveyed = &search->survey->area;

  cells = shrink (search, cells);
  if (cells.width == 0)
    return 0;

  const GfRect box = gf_rect_intersect (
      search->area,
      (GfRect){ surveyed->x + cells.x * GF_SURVEY_CELL, surveyed->y + cells.y * GF_SURVEY_CELL,
                cells.width * GF_SURVEY_CELL, cells.height * GF_SURVEY_CELL });
  const double least_cost = search->overhead + 4.0 * search->margin * search->margin;
  const double cost =
      search->overhead + (box.width + 2.0 * search->margin) * (box.height + 2.0 * search->margin);

  if (cost > 2 * least_cost && MAX (cells.width, cells.height) > 1)
    {
      const guint n_before = search->boxes->len;
      const GfRect second = gf_rect_halve (&cells);
      const double cost_of_halves = cover (search, cells) + cover (search, second);

      if (cost_of_halves < cost)
        return cost_of_halves;
      g_array_set_size (search->boxes, n_before);
    }
  g_array_append_val (search->boxes, box);
  return cost;
}

GArray *
gf_map_survey_find_boxes (const GfMapSurvey *survey, const GfRect *area, GfGreyRange range,
                          int margin, double overhead)
{
  Search search = { survey, *area,    range,
                    margin, overhead, g_array_new (FALSE, FALSE, sizeof (GfRect)) };

  cover (&search, find_cells (survey, area));
  return search.boxes;
}
