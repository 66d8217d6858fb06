/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/denoise/blocks.h"

#include "engine/core/rank.h"
#include "engine/primitives/one-lane.h"

#include "engine/primitives/dct.h"

enum
{
  PATCH_SIDE = 64,
  PATCH_BLOCKS = PATCH_SIDE / GF_DCT_SIZE, /* on a side */
  LEAST_SPACING = 27, /* between the patches of a small picture, which overlap */

  /* Where most of a picture is transparent or blank, further rounds look between the first. */
  MOST_ROUNDS = 16,
  ENOUGH_BLOCKS = GF_MOST_REGIONS * PATCH_BLOCKS * PATCH_BLOCKS / 4,

  /* Of a block's 49 pixels that have a left and an upper neighbour, how many equal both. */
  FEW_REPEATS = 10,
  MANY_REPEATS = 25,
  ALL_REPEATS = 49
};

/* A range of brightness, where white is 1, at which noise would leave hardly any pixels equal. */
#define STRONG_RANGE 0.125f

/* A block's weight in a mean falls to 0 over this share of the upper limit. With a sharp limit,
 * merely rounding a small picture can move its noise level by 3%. */
#define FADE 0.05f

typedef enum
{
  BLOCK_BLANK, /* constant or partly transparent */
  BLOCK_DRAWN,
  BLOCK_USABLE
} BlockKind;

typedef float Values[3][PATCH_SIDE][PATCH_SIDE];

typedef struct
{
  GfBlockSample *sample;
  GPtrArray *patches; /* a GfImage for each region */
} Round;

static BlockKind
classify (Values values, int count, int left, int top)
{
  float least = G_MAXFLOAT, most = -G_MAXFLOAT;
  int repeats = 0;

  for (int y = top; y < top + GF_DCT_SIZE; y++)
    for (int x = left; x < left + GF_DCT_SIZE; x++)
      {
        gboolean same = x > left && y > top;

        if (values[0][y][x] == GF_HIDDEN_BRIGHTNESS)
          return BLOCK_BLANK;
        least = MIN (least, values[0][y][x]);
        most = MAX (most, values[0][y][x]);
        for (int c = 0; c < count && same; c++)
          same = values[c][y][x] == values[c][y][x - 1] && values[c][y][x] == values[c][y - 1][x];
        repeats += same;
      }
  if (repeats == ALL_REPEATS)
    return BLOCK_BLANK;
  return repeats >= (most - least > STRONG_RANGE ? FEW_REPEATS : MANY_REPEATS) ? BLOCK_DRAWN
                                                                               : BLOCK_USABLE;
}

/* The standardized moment of that order, 3 or 4, about 0. */
static inline float
moment (const float *values, int count, int order)
{
  float squares = 0.0f, powers = 0.0f;

  for (int i = 0; i < count; i++)
    squares += values[i] * values[i];

  const float scale = 1.0f / sqrtf (squares / (float) count + GF_LEAST_VARIANCE);

  for (int i = 0; i < count; i++)
    {
      const float value = scale * values[i];

      powers += value * value * value * (order == 4 ? value : 1.0f);
    }
  return powers / (float) count;
}

/* The signs of texture that a spectrum does not show. */
static void
find_shape (GfBlock *block, Values values, int left, int top)
{
  float twists[49], laplacians[36];
  float xx = 0.0f, xy = 0.0f, yy = 0.0f;
  int count = 0, n_inner = 0;

  for (int y = top + 1; y < top + GF_DCT_SIZE; y++)
    for (int x = left + 1; x < left + GF_DCT_SIZE; x++)
      {
        const float *at = &values[0][y][x], *above = &values[0][y - 1][x];
        const float falling = at[0] - above[-1], rising = above[0] - at[-1];

        xx += falling * falling;
        xy += falling * rising;
        yy += rising * rising;
        twists[count++] = (at[0] - at[-1]) - (above[0] - above[-1]);
        if (x + 1 < left + GF_DCT_SIZE && y + 1 < top + GF_DCT_SIZE)
          laplacians[n_inner++] = 4 * at[0] - at[-1] - at[1] - above[0] - values[0][y + 1][x];
      }
  block->kurtosis = moment (twists, count, 4);
  block->skewness = moment (laplacians, n_inner, 3);
  block->coherence = sqrtf ((xx - yy) * (xx - yy) + 4 * xy * xy) / (xx + yy + GF_LEAST_VARIANCE);
}

/* Takes in frequency (u, v) of each component. */
static inline void
add_coefficients (GfBlock *block, int u, int v, const float values[3])
{
  const int band = gf_noise_band (u, v);

  for (int c = 0; c < 3; c++)
    {
      block->halves[(u + v) % 2].at[c][band] += values[c] * values[c];
      if (band > 0)
        block->covariances[c] += values[c] * values[0];
    }
}

GfSpectrum
gf_block_spectrum (const GfBlock *block, float offset)
{
  GfSpectrum spectrum;

  GF_FOR_EACH_BAND (c, band)
    spectrum.at[c][band] =
        (block->halves[0].at[c][band] + block->halves[1].at[c][band]) / gf_band_size (band)
        + offset;
  return spectrum;
}

static GfBlock
transform (Values values, int count, int left, int top)
{
  GfBlock block = { 0 };
  float rows[3][GF_DCT_SIZE][GF_DCT_SIZE];

  for (int c = 0; c < count; c++)
    for (int y = 0; y < GF_DCT_SIZE; y++)
      {
        memcpy (rows[c][y], &values[c][top + y][left], sizeof rows[c][y]);
        gf_dct (rows[c][y]);
      }
  GF_UNROLLED
  for (int u = 0; u < GF_DCT_SIZE; u++)
    {
      float columns[3][GF_DCT_SIZE] = { 0 };

      for (int c = 0; c < count; c++)
        {
          for (int y = 0; y < GF_DCT_SIZE; y++)
            columns[c][y] = rows[c][y][u];
          gf_dct (columns[c]);
          if (u == 0)
            block.color[c] = columns[c][0] / GF_DCT_SIZE;
        }
      GF_UNROLLED
      for (int v = u == 0; v < GF_DCT_SIZE; v++)
        add_coefficients (&block, u, v, (float[]){ columns[0][v], columns[1][v], columns[2][v] });
    }

  const GfSpectrum spectrum = gf_block_spectrum (&block, 0);

  find_shape (&block, values, left, top);
  block.detail = gf_spectrum_detail (&spectrum) + GF_LEAST_VARIANCE;
  block.free_color = gf_spectrum_variance (&spectrum, GF_OF_ALL, 1, GF_LAST_BAND);
  for (int c = 0; c < 3; c++)
    {
      block.covariances[c] /= GF_DCT_SIZE * GF_DCT_SIZE - 1 - gf_band_size (0);
      block.free_color -=
          block.covariances[c] * block.covariances[c] / (block.covariances[0] + GF_LEAST_VARIANCE);
    }
  return block;
}

/* In place. A coarse block is usable if all four of its quarters are. */
static void
halve (Values values, int count, gboolean usable[PATCH_BLOCKS][PATCH_BLOCKS], int columns, int rows)
{
  for (int c = 0; c < count; c++)
    for (int y = 0; y < rows * GF_DCT_SIZE; y += 2)
      for (int x = 0; x < columns * GF_DCT_SIZE; x += 2)
        values[c][y / 2][x / 2] =
            (values[c][y][x] + values[c][y + 1][x] + values[c][y][x + 1] + values[c][y + 1][x + 1])
            / 4;
  for (int y = 0; y + 1 < rows; y += 2)
    for (int x = 0; x + 1 < columns; x += 2)
      usable[y / 2][x / 2] =
          usable[y][x] && usable[y + 1][x] && usable[y][x + 1] && usable[y + 1][x + 1];
}

static GfPixel
pixel_at (const GfImage *image, int x, int y)
{
  return gf_pixel_at (gf_image_row (image, y), &image->format, x,
                      image->format.to_light[GF_LIGHT_PERCEPTUAL]);
}

/* The 99.9th percentile of the magnitudes, among a 64th of the visible pixels that are not 0. */
static float
find_white (const GPtrArray *patches)
{
  float magnitudes[GF_MOST_REGIONS * PATCH_BLOCKS * PATCH_BLOCKS];
  int count = 0;

  for (guint i = 0; i < patches->len; i++)
    {
      const GfImage *image = patches->pdata[i];

      for (int y = 0; y < image->height; y += GF_DCT_SIZE)
        for (int x = 0; x < image->width; x += GF_DCT_SIZE)
          {
            const GfPixel pixel = pixel_at (image, x, y);

            magnitudes[count] =
                MAX (fabsf (pixel.color[0]), MAX (fabsf (pixel.color[1]), fabsf (pixel.color[2])));
            count += pixel.alpha > 0.0f && magnitudes[count] > GF_LEAST_ALPHA;
          }
    }
  return count > 0 ? gf_value_of_rank (magnitudes, count, (count - 1) * 999 / 1000) : 0.0f;
}

static void
analyze_patch (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  static const guint64 footprints[GF_NOISE_SCALES] = { 0x1, 0x0303, 0x0f0f0f0f };
  const Round *round = data;
  const GfImage *patch = round->patches->pdata[index];
  GfSampledRegion *region = &round->sample->regions[index];
  const float gain = 1.0f / round->sample->white;
  const int count = gf_color_count (patch->format.channels);
  int columns = patch->width / GF_DCT_SIZE, rows = patch->height / GF_DCT_SIZE;
  gboolean usable[PATCH_BLOCKS][PATCH_BLOCKS] = { 0 };
  Values values = { 0 };

  for (int y = 0; y < rows * GF_DCT_SIZE; y++)
    for (int x = 0; x < columns * GF_DCT_SIZE; x++)
      {
        const GfPixel pixel = gf_split_color (pixel_at (patch, x, y), count, gain);

        for (int c = 0; c < count; c++)
          values[c][y][x] = pixel.color[c];
      }

  for (int scale = 0; scale < GF_NOISE_SCALES; scale++, columns /= 2, rows /= 2)
    {
      for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
          {
            if (scale == 0)
              {
                const BlockKind kind = classify (values, count, x * GF_DCT_SIZE, y * GF_DCT_SIZE);

                usable[y][x] = kind == BLOCK_USABLE;
                region->n_drawn += kind == BLOCK_DRAWN;
              }
            if (usable[y][x])
              {
                GfBlock block = transform (values, count, x * GF_DCT_SIZE, y * GF_DCT_SIZE);

                block.footprint = footprints[scale] << ((y * PATCH_BLOCKS + x) << scale);
                g_array_append_val (region->blocks[scale], block);
              }
          }
      halve (values, count, usable, columns, rows);
    }
}

static int
count_places (int size, int most)
{
  return CLAMP (MAX (size - PATCH_SIDE, 0) / LEAST_SPACING + 1, 1, MAX (most, 1));
}

/* Where patch `index` of `count` starts, `phase` of the way through its share of the axis. `nudge`
 * keeps the blocks from all falling on a JPEG's grid, where its noise looks different. */
static int
place_patch (int size, int index, int count, double phase, int nudge)
{
  const int room = MAX (size - PATCH_SIDE, 0);

  return MIN ((int) ((index + phase) / count * room) + nudge % GF_DCT_SIZE, room);
}

/* Reads a grid of patches from the top down, which suits both tiles and files. */
static gboolean
take_round (GfBlockSample *sample, const GfSource *source, int round, GfTask *task, GError **error)
{
  /* Roberts's R2 low-discrepancy sequence, so that later rounds fall between earlier ones. */
  const double phase_x = fmod (0.5 + round * 0.75487767, 1);
  const double phase_y = fmod (0.5 + round * 0.56984029, 1);
  const double share = 0.25 / (1 << round);
  const int grid[2] = { sample->grid.columns, sample->grid.rows };
  g_autoptr (GPtrArray) patches = g_ptr_array_new_with_free_func ((GDestroyNotify) gf_image_free);

  gf_task_step (task, share);
  for (int i = 0; i < grid[0] * grid[1]; i++)
    {
      const int column = i % grid[0], row = i / grid[0];
      const GfRect area = { place_patch (source->width, column, grid[0], phase_x, 3 * row),
                            place_patch (source->height, row, grid[1], phase_y, 3 * column),
                            MIN (PATCH_SIDE, source->width), MIN (PATCH_SIDE, source->height) };

      g_ptr_array_add (patches, gf_image_new_from_source (source, &area, error));
      if (!patches->pdata[i] || !gf_task_report (task, (double) row / grid[1], error))
        return FALSE;
    }

  gf_task_step (task, share);
  if (sample->white == 0.0f)
    sample->white = find_white (patches);
  if (sample->white > 0.0f
      && !gf_task_for (task, sample->n_regions, analyze_patch, &(Round){ sample, patches }, error))
    return FALSE;
  sample->n_usable = sample->n_drawn = 0;
  for (int i = 0; i < sample->n_regions; i++)
    {
      sample->n_usable += (int) sample->regions[i].blocks[0]->len;
      sample->n_drawn += sample->regions[i].n_drawn;
    }
  return TRUE;
}

GfBlock
gf_blocks_mean (const GArray *blocks, const float *scores, float least, float most)
{
  const gsize n_floats = offsetof (GfBlock, coherence) / sizeof (float) + 1;
  GfBlock mean = { 0 };
  float *sums = (float *) &mean, count = 0.0f;

  for (guint i = 0; i < blocks->len; i++)
    {
      const float excess = scores ? (scores[i] - most) / (FADE * most + FLT_MIN) : 0.0f;
      const float weight = MIN (1.0f - excess, 1.0f);

      if (weight <= 0.0f || (scores && scores[i] < least))
        continue;
      for (gsize j = 0; j < n_floats; j++)
        sums[j] += weight * ((const float *) &g_array_index (blocks, GfBlock, i))[j];
      count += weight;
    }
  for (gsize j = 0; j < n_floats; j++)
    sums[j] /= count;
  return mean;
}

void
gf_blocks_append_apart (GArray *list, const GArray *blocks, guint64 footprint)
{
  const guint64 first_column = 0x0101010101010101;

  footprint |= (footprint << 1 & ~first_column) | (footprint & ~first_column) >> 1;
  footprint |= footprint << PATCH_BLOCKS | footprint >> PATCH_BLOCKS;
  GF_FOR_EACH_BLOCK (block, blocks)
    if (!(block->footprint & footprint))
      g_array_append_vals (list, block, 1);
}

gboolean
gf_block_sample_take (GfBlockSample *sample, const GfSource *source, GfTask *task, GError **error)
{
  const double even_rows = sqrt ((double) GF_MOST_REGIONS * source->height / source->width);
  const int rows = count_places (source->height, (int) MIN (even_rows, GF_MOST_REGIONS));
  const int grid[2] = { count_places (source->width, GF_MOST_REGIONS / rows), rows };
  const double patches_to_cover = (double) source->width * source->height / PATCH_SIDE / PATCH_SIDE;
  const int n_rounds = (int) CLAMP (2 * patches_to_cover / (grid[0] * grid[1]), 1, MOST_ROUNDS);

  *sample = (GfBlockSample){ .grid = { grid[0], grid[1] }, .n_regions = grid[0] * grid[1] };
  for (int axis = 0; axis < 2; axis++)
    {
      const int room = MAX ((axis == 0 ? source->width : source->height) - PATCH_SIDE, 1);

      /* The first round's patches have their middles on the nodes. */
      sample->grid.per_pixel[axis] = (float) grid[axis] / (float) room;
      sample->grid.start[axis] =
          -0.5f - sample->grid.per_pixel[axis] * (PATCH_SIDE + GF_DCT_SIZE) / 2;
    }
  for (int i = 0; i < sample->n_regions; i++)
    for (int scale = 0; scale < GF_NOISE_SCALES; scale++)
      sample->regions[i].blocks[scale] = g_array_new (FALSE, FALSE, sizeof (GfBlock));
  for (int round = 0; round < n_rounds; round++)
    if (sample->n_usable + sample->n_drawn < ENOUGH_BLOCKS
        && !take_round (sample, source, round, task, error))
      return FALSE;
  return TRUE;
}

void
gf_block_sample_clear (GfBlockSample *sample)
{
  for (int i = 0; i < sample->n_regions; i++)
    for (int scale = 0; scale < GF_NOISE_SCALES; scale++)
      g_array_unref (sample->regions[i].blocks[scale]);
}
