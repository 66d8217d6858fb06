/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A sharp scene's power falls as a power of the frequency ω, be it of edges, grass or clouds. A
 * Gaussian blur multiplies that by exp (−σ² ω²). So σ is fitted to the highest frequencies that
 * stand above the noise. At each frequency only the strongest patch counts: one sharp patch is
 * enough to leave the picture alone. */

#include "engine/filters/deblur/softness.h"

#include "engine/primitives/gain-map.h"

enum
{
  SIDE = 64,              /* of a patch */
  N_BANDS = SIDE / 2 + 1, /* rings of the spectrum, by cycles per patch */
  FIRST_BAND = 2,         /* lower ones are the window's own */
  MOST_PATCHES = 512,
  BLOCK = 8 /* JPEG's */
};

/* These were chosen by what tests/bench/defaults_deblur.py prints. */
#define SCENE_EXPONENT 2.7

/* A band stands above the noise at this multiple of the weakest band's power. It also needs this
 * power, in squared 8-bit levels, which a JPEG's errors do not reach. */
#define LEAST_SIGNAL_TO_NOISE 4
#define LEAST_POWER           10

/* The fit goes from this fraction of the highest such frequency up to it. */
#define FIT_START 0.34

/* In pixels: sharp photographs measure up to this. */
#define LEAST_SIGMA 0.75

/* A scene's own spectrum can bend as far as this value of σ² ω², at the top of the fit. */
#define LEAST_DECAY 2

/* A scene with less power than this at 10 cycles per patch, once restored, has no crisp outline.
 * Like a sky of clouds, it may be soft of itself. */
#define LEAST_SCENE_POWER 1000

/* From this multiple of the fit's top on, the blur has left only grain. White noise in R, G and B
 * has this share of its variance in the luminance. */
#define GRAIN_START     1.5
#define LUMINANCE_SHARE 0.56

/* Darker patches are scaled as if they had this luminance. */
#define DARKEST 0.01f

/* The noise level for each level of the root-mean-square step between blocks. */
#define NOISE_PER_BLOCK_STEP 2

/* A larger third difference, in the square root of luminance, is the picture's own. By chance, one
 * position in a block can be this many times as rough as another. */
#define MOST_BLOCK_ROUGHNESS 0.2f
#define CHANCE_ROUGHNESS     1.25

typedef float Square[SIDE][SIDE];

typedef struct
{
  GfImage *image;
  float power[N_BANDS];      /* white noise of n 8-bit levels has n² */
  float roughness[2][BLOCK]; /* mean squared third differences, by axis and position in a block */
} Patch;

typedef struct
{
  Patch patches[MOST_PATCHES];
  int n_patches;
  Square basis; /* the DCT's cosines under a Hann window, by position and then frequency */
} Survey;

/* Transforms the columns, and transposes. */
static void
transform (float (*restrict to)[SIDE], const float (*restrict from)[SIDE], const Square basis)
{
  memset (to, 0, sizeof (Square));
  for (int x = 0; x < SIDE; x++)
    for (int y = 0; y < SIDE; y++)
      for (int v = 0; v < SIDE; v++)
        to[x][v] += from[y][x] * basis[y][v];
}

/* The square root of luminance is about perceptual, so its slope at the mean gives 8-bit levels. */
static void
measure_power (Patch *patch, Square light, const Square basis)
{
  Square half;
  float sum = 0, weight = 0, counts[N_BANDS] = { 0 };

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      {
        sum += basis[y][0] * basis[x][0] * light[y][x];
        weight += basis[y][0] * basis[x][0];
      }
  for (int i = 0; i < SIDE * SIDE; i++)
    light[i / SIDE][i % SIDE] -= sum / weight;
  transform (half, light, basis);
  transform (light, half, basis);
  for (int v = 0; v < SIDE; v++)
    for (int u = 0; u < SIDE; u++)
      {
        const int band = (1 + (int) sqrtf ((float) (u * u + v * v))) / 2;

        if (band < N_BANDS)
          {
            patch->power[band] += light[v][u] * light[v][u];
            counts[band]++;
          }
      }
  for (int band = 0; band < N_BANDS; band++)
    patch->power[band] *= 255 * 255 / (4 * MAX (sum / weight, DARKEST) * counts[band]);
}

/* A third difference is near 0 in a soft picture, and twice the height of a step in its middle. */
static void
measure_roughness (Patch *patch, Square roots, int axis)
{
  for (int across = 0; across < SIDE; across++)
    for (int i = 0; i < SIDE - BLOCK; i++)
      {
        float at[4];

        for (int j = 0; j < 4; j++)
          at[j] = axis ? roots[i + j][across] : roots[across][i + j];

        const float third = at[3] - at[0] - 3 * (at[2] - at[1]);

        if (fabsf (third) < MOST_BLOCK_ROUGHNESS)
          patch->roughness[axis][i % BLOCK] += third * third * BLOCK / (SIDE * (SIDE - BLOCK));
      }
}

/* A patch with hidden pixels is left at 0. */
static void
measure_patch (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  Survey *survey = data;
  Patch *patch = &survey->patches[index];
  const GfFormat *format = &patch->image->format;
  Square light, roots;

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      {
        const GfPixel pixel = gf_pixel_at (gf_image_row (patch->image, y), format, x,
                                           format->to_light[GF_LIGHT_LINEAR]);

        if (pixel.alpha <= 0)
          return;
        light[y][x] = gf_luminance (pixel, gf_color_count (format->channels));
        roots[y][x] = sqrtf (light[y][x]);
      }
  measure_roughness (patch, roots, 0);
  measure_roughness (patch, roots, 1);
  measure_power (patch, light, survey->basis);
}

/* In 8-bit levels. The grid may lie anywhere in a cropped picture, so this takes the position that
 * is most clearly rougher than all that its step does not reach. */
static double
find_block_step (const Survey *survey, int axis)
{
  double means[BLOCK] = { 0 }, excess = 0;

  for (int i = 0; i < survey->n_patches; i++)
    for (int at = 0; at < BLOCK; at++)
      means[at] += survey->patches[i].roughness[axis][at] / (double) survey->n_patches;
  for (int at = 0; at < BLOCK; at++)
    {
      const double others =
          fmax (means[(at + 4) % BLOCK], fmax (means[(at + 3) % BLOCK], means[(at + 5) % BLOCK]));

      excess = fmax (excess, means[at] - CHANCE_ROUGHNESS * others);
    }
  return 255 * sqrt (excess) / 2;
}

/* Least squares, for log (power × (band / 10)^exponent) = c − σ² ω². */
static GfSoftness
fit_spectrum (const Survey *survey)
{
  double power[N_BANDS] = { 0 }, noise = INFINITY, n = 0, x = 0, y = 0, xx = 0, xy = 0;
  int top = N_BANDS - 1;

  for (int band = FIRST_BAND; band < N_BANDS; band++)
    {
      for (int i = 0; i < survey->n_patches; i++)
        power[band] = fmax (power[band], survey->patches[i].power[band]);
      noise = fmin (noise, power[band]);
    }
  while (top > 0 && power[top] <= fmax (LEAST_SIGNAL_TO_NOISE * noise, LEAST_POWER))
    top--;
  for (int band = MAX ((int) (FIT_START * top), FIRST_BAND); band <= top; band++)
    {
      const double square = pow (2 * G_PI * band / SIDE, 2);
      const double flattened = log (power[band] - noise) + SCENE_EXPONENT * log (band / 10.0);

      n++;
      x += square;
      y += flattened;
      xx += square * square;
      xy += square * flattened;
    }

  const double variance = (x * y - n * xy) / (n * xx - x * x);
  const gboolean is_sure = n > 3 && variance * pow (2 * G_PI * top / SIDE, 2) >= LEAST_DECAY
                           && exp ((y + variance * x) / n) >= LEAST_SCENE_POWER;

  if (!is_sure || variance < pow (LEAST_SIGMA, 2))
    return (GfSoftness){ 0 };
  for (int band = (int) ceil (GRAIN_START * top); band < N_BANDS; band++)
    noise = fmax (noise, power[band]);
  return (GfSoftness){ fmin (sqrt (variance), GF_MOST_MEASURED_SIGMA),
                       sqrt (noise / LUMINANCE_SHARE) };
}

/* The patches overlap by up to half, and all lie alike on a JPEG's grid. */
static gboolean
read_patches (Survey *survey, const GfSource *source, GfTask *task, GError **error)
{
  const int even_rows = (int) sqrt ((double) MOST_PATCHES * source->height / source->width);
  const int rows = MIN (2 * source->height / SIDE, CLAMP (even_rows, 1, MOST_PATCHES));
  const int columns = MIN (2 * source->width / SIDE, MOST_PATCHES / rows);

  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      {
        const GfRect area = {
          BLOCK * (int) ((column + 0.5) / columns * (source->width - SIDE) / BLOCK),
          BLOCK * (int) ((row + 0.5) / rows * (source->height - SIDE) / BLOCK), SIDE, SIDE
        };
        Patch *patch = &survey->patches[survey->n_patches++];

        patch->image = gf_image_new_from_source (source, &area, error);
        if (!patch->image || !gf_task_report (task, (double) row / rows, error))
          return FALSE;
      }
  return TRUE;
}

gboolean
gf_measure_softness (const GfSource *source, GfTask *task, GfSoftness *softness, GError **error)
{
  g_autofree Survey *survey = g_new0 (Survey, 1);

  for (int x = 0; x < SIDE; x++)
    for (int u = 0; u < SIDE; u++)
      survey->basis[x][u] = (float) (pow (sin (G_PI * (x + 0.5) / SIDE), 2)
                                     * cos (G_PI * (x + 0.5) * u / SIDE) * sqrt (16.0 / 3 / SIDE));
  gf_task_step (task, 0.25);

  gboolean done =
      MIN (source->width, source->height) < SIDE || read_patches (survey, source, task, error);

  gf_task_step (task, 0.25);
  done = done && gf_task_for (task, survey->n_patches, measure_patch, survey, error);
  *softness = fit_spectrum (survey);
  softness->noise =
      fmax (softness->noise,
            NOISE_PER_BLOCK_STEP * fmin (find_block_step (survey, 0), find_block_step (survey, 1)));
  for (int i = 0; i < survey->n_patches; i++)
    gf_image_free (survey->patches[i].image);
  return done;
}
