/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tone curves. Little CMS reads a profile's, since babl crashes once a process has converted from
 * about ten profiles, and a folder may hold any number. Curves stay for the life of the process. */

#include "files/color.h"

#include "engine/core/srgb.h"
#include "files/babl-curve.h"

#include <glib/gi18n-lib.h>
#include <lcms2.h>
#include <math.h>

#define MAX_BABL_PROFILES 6

#define N_LEVELS 256

/* Profiles store sRGB's curve rounded, and GIMP takes them to mean the exact one. */
#define SRGB_TOLERANCE 2e-4f

/* H.273's transfer functions. */
enum
{
  CICP_PQ = 16,
  CICP_HLG = 18
};

/* Neither babl's tables of spaces and formats nor ours of curves are safe for threads. */
static GMutex babl_lock;

double
gf_cicp_decode (int transfer, double value)
{
  const double pq = pow (value, 32.0 / 2523);

  switch (transfer)
    {
    case 1: /* BT.709, BT.601 and BT.2020 */
    case 6:
    case 14:
    case 15:
      return value < 0.081 ? value / 4.5 : pow ((value + 0.099) / 1.099, 1 / 0.45);
    case 4:
      return pow (value, 2.2);
    case 5:
      return pow (value, 2.8);
    case 8:
      return value;
    case 13:
      return gf_srgb_decode (value);
    case CICP_PQ:
      return pow (fmax (pq - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * pq), 8192.0 / 1305);
    case 17:
      return pow (value, 2.6);
    case CICP_HLG:
      return value <= 0.5 ? value * value / 3
                          : (exp ((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    default:
      return -1;
    }
}

/* Little CMS would round what it takes from a table to 16 bits, which flattens the shadows. */
static float
evaluate (const cmsToneCurve *tone, float value)
{
  if (cmsGetToneCurveParametricType (tone) != 0)
    return cmsEvalToneCurveFloat (tone, value);

  const cmsUInt16Number *table = cmsGetToneCurveEstimatedTable (tone);
  const guint last = cmsGetToneCurveEstimatedTableEntries (tone) - 1;
  const double place = fmin (value, 1) * last;
  const guint below = (guint) place, above = MIN (below + 1, last);

  return (float) ((table[below] + (place - below) * (table[above] - table[below])) / G_MAXUINT16);
}

static void
decode (float *rgb, int n_pixels, gpointer data)
{
  const cmsToneCurve *const *tones = data;

  for (int i = 0; i < 3 * n_pixels; i++)
    rgb[i] = copysignf (evaluate (tones[i % 3], fabsf (rgb[i])), rgb[i]);
}

static void
decode_hdr (float *rgb, int n_pixels, gpointer transfer)
{
  for (int i = 0; i < 3 * n_pixels; i++)
    rgb[i] = copysignf (
        (float) gf_cicp_decode (GPOINTER_TO_INT (transfer), fminf (fabsf (rgb[i]), 1)), rgb[i]);
}

/* A table of 16 bits is too coarse for the shadows of PQ and HLG. */
static const GfCurve *
find_hdr_curve (cmsHPROFILE profile)
{
  static const GfCurve *curves[2];
  guint8 tag[12] = { 0 };

  cmsReadRawTag (profile, GF_CICP_TAG, tag, sizeof tag);

  const int transfer = tag[9];
  const GfCurve **curve = &curves[transfer == CICP_HLG];

  if (transfer != CICP_PQ && transfer != CICP_HLG)
    return NULL;
  return *curve ? *curve : (*curve = gf_curve_new (decode_hdr, GINT_TO_POINTER (transfer)));
}

static const GfCurve *
find_or_make (const cmsToneCurve **tones, const GfCurve *srgb, GError **error)
{
  static GHashTable *curves; /* by their 8-bit levels */
  float levels[3 * N_LEVELS];
  gboolean is_srgb = TRUE;

  for (int i = 0; i < 3 * N_LEVELS; i++)
    {
      const int level = i / 3;

      levels[i] = evaluate (tones[i % 3], (float) level / (N_LEVELS - 1));
      is_srgb &= fabsf (levels[i] - srgb->tables[0].decode_u8[level]) < SRGB_TOLERANCE;
    }
  if (is_srgb)
    return srgb;
  if (!curves)
    curves = g_hash_table_new (g_bytes_hash, g_bytes_equal);

  g_autoptr (GBytes) key = g_bytes_new (levels, sizeof levels);
  GfCurve *curve = g_hash_table_lookup (curves, key);

  if (!curve && (curve = gf_curve_new (decode, (gpointer) tones)))
    g_hash_table_insert (curves, g_bytes_ref (key), curve);
  if (!curve)
    gf_set_memory_error (error, sizeof (GfCurveTables));
  return curve;
}

/* `srgb` for a profile that has that curve, and with a note for one that has none. */
static const GfCurve *
find_profile_curve (GBytes *icc, const GfCurve *srgb, GfNotes *notes, GError **error)
{
  static const cmsTagSignature tags[] = { cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag };
  cmsHPROFILE profile = cmsOpenProfileFromMem (g_bytes_get_data (icc, NULL),
                                               (cmsUInt32Number) g_bytes_get_size (icc));
  const gboolean is_gray = profile && cmsGetColorSpace (profile) == cmsSigGrayData;
  const cmsToneCurve *tones[3] = { NULL };
  const GfCurve *hdr = profile ? find_hdr_curve (profile) : NULL, *curve = srgb;

  for (int c = 0; profile && c < 3; c++)
    tones[c] = cmsReadTag (profile, is_gray ? cmsSigGrayTRCTag : tags[c]);
  if (hdr)
    curve = hdr;
  else if (tones[0] && tones[1] && tones[2])
    curve = find_or_make (tones, srgb, error);
  else
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  _ ("The color profile has no plain tone curve, so sRGB's stood in for it"));
  if (profile)
    cmsCloseProfile (profile);
  return curve;
}

static void
start_babl (void)
{
  static gboolean started;

  if (!started)
    babl_init ();
  started = TRUE;
}

/* NULL for no profile, for one without plain tone curves, and once babl has all that it can bear.
 */
static const Babl *
find_space (GBytes *profile)
{
  static GHashTable *spaces;
  const char *problem = NULL;

  if (!spaces)
    spaces = g_hash_table_new (g_bytes_hash, g_bytes_equal);
  if (!profile)
    return NULL;
  if (!g_hash_table_contains (spaces, profile) && g_hash_table_size (spaces) < MAX_BABL_PROFILES)
    g_hash_table_insert (spaces, g_bytes_ref (profile),
                         (gpointer) babl_space_from_icc (
                             g_bytes_get_data (profile, NULL), (int) g_bytes_get_size (profile),
                             BABL_ICC_INTENT_RELATIVE_COLORIMETRIC, &problem));
  return g_hash_table_lookup (spaces, profile);
}

static const GfCurve *
find_decoding (const GfPage *page, GfNotes *notes, GError **error)
{
  const GfCurve *srgb = gf_srgb_curve (GF_SRGB_DECODING, error);

  return srgb && page->profile ? find_profile_curve (page->profile, srgb, notes, error) : srgb;
}

static gboolean
is_linear (const GfCurve *decoding)
{
  return fabsf (decoding->tables[0].decode_u8[128] - 128 / 255.0f) < 1e-4f;
}

gboolean
gf_page_format_with_curves (const GfPage *page, GfFormat *format, GfNotes *notes, GError **error)
{
  *format = gf_page_format (page);
  if (page->tone == GF_TONE_NONE)
    return TRUE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&babl_lock);

  if (page->tone != GF_TONE_LINEAR)
    {
      const GfCurve *decoding = find_decoding (page, notes, error);

      if (!decoding || !is_linear (decoding))
        {
          format->to_light[GF_LIGHT_LINEAR] = decoding;
          return decoding != NULL;
        }
    }
  format->to_light[GF_LIGHT_PERCEPTUAL] = gf_srgb_curve (GF_SRGB_ENCODING, error);
  return format->to_light[GF_LIGHT_PERCEPTUAL] != NULL;
}

const Babl *
gf_page_babl_format (const GfPage *page)
{
  const GfFormat format = gf_page_format (page);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&babl_lock);

  start_babl ();
  return gf_babl_format (page->tone == GF_TONE_LINEAR ? GF_TRC_LINEAR : GF_TRC_SPACE,
                         format.channels, format.sample, find_space (page->profile));
}

void
gf_image_encode_srgb (GfImage *floats)
{
  g_mutex_lock (&babl_lock);
  start_babl ();

  const Babl *fish =
      babl_fish (gf_babl_format (GF_TRC_LINEAR, floats->format.channels, GF_SAMPLE_FLOAT, NULL),
                 gf_babl_format (GF_TRC_SPACE, floats->format.channels, GF_SAMPLE_FLOAT, NULL));

  g_mutex_unlock (&babl_lock);
  for (int y = 0; y < floats->height; y++)
    babl_process (fish, gf_image_row (floats, y), gf_image_row (floats, y), floats->width);
}
