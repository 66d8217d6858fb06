/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/color.h"

#include "files/babl-curve.h"
#include "files/cicp.h"
#include "files/profile-curve.h"
#include "files/samples.h"

#include <glib/gi18n-lib.h>
#include <lcms2.h>
#include <math.h>
#include <string.h>

/* Where a profile's header has its date and time. */
#define DATE_OFFSET 24
#define DATE_SIZE   12

/* See profile-curve.h. */
#define MAX_BABL_PROFILES 6

struct GfInks
{
  cmsHTRANSFORM transform; /* NULL without a profile */
  GfSample sample;
  gboolean has_alpha;
};

/* babl's tables of spaces and formats are not safe for threads. */
static GMutex babl_lock;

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
  const GfCurve *srgb =
      gf_babl_curve (babl_format ("R'G'B' float"), babl_format ("RGB float"), error);

  return srgb && page->profile ? gf_profile_curve (page->profile, srgb, notes, error) : srgb;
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

  start_babl ();
  if (page->tone != GF_TONE_LINEAR)
    {
      const GfCurve *decoding = find_decoding (page, notes, error);

      if (!decoding || !is_linear (decoding))
        {
          format->to_light[GF_LIGHT_LINEAR] = decoding;
          return decoding != NULL;
        }
    }
  format->to_light[GF_LIGHT_PERCEPTUAL] =
      gf_babl_curve (babl_format ("RGB float"), babl_format ("R~G~B~ float"), error);
  return format->to_light[GF_LIGHT_PERCEPTUAL] != NULL;
}

static const Babl *
find_format (const GfFormat *format, gboolean is_linear_light, const Babl *space)
{
  static const char *const models[][4] = { { "Y'", "Y'A", "R'G'B'", "R'G'B'A" },
                                           { "Y", "YA", "RGB", "RGBA" } };
  static const char *const samples[] = { "u8", "u16", "float" };
  g_autofree char *name =
      g_strjoin (" ", models[is_linear_light][format->channels - 1], samples[format->sample], NULL);

  return babl_format_with_space (name, space);
}

const Babl *
gf_page_babl_format (const GfPage *page)
{
  const GfFormat format = gf_page_format (page);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&babl_lock);

  start_babl ();
  return find_format (&format, page->tone == GF_TONE_LINEAR, find_space (page->profile));
}

void
gf_image_encode_srgb (GfImage *floats)
{
  g_mutex_lock (&babl_lock);
  start_babl ();

  const Babl *fish = babl_fish (find_format (&floats->format, TRUE, NULL),
                                find_format (&floats->format, FALSE, NULL));

  g_mutex_unlock (&babl_lock);
  for (int y = 0; y < floats->height; y++)
    babl_process (fish, gf_image_row (floats, y), gf_image_row (floats, y), floats->width);
}

static cmsHPROFILE
open_profile (const void *data, gsize size, cmsColorSpaceSignature model)
{
  cmsHPROFILE profile = data ? cmsOpenProfileFromMem (data, (cmsUInt32Number) size) : NULL;

  if (profile && cmsGetColorSpace (profile) != model)
    g_clear_pointer (&profile, cmsCloseProfile);
  return profile;
}

/* babl aborts on a curve that does not rise, or whose straight part reaches white or is negative.
 */
static gboolean
curve_is_sound (cmsHPROFILE profile, cmsTagSignature tag)
{
  /* ICC's parametricCurveType, in big-endian fixed point. From type 3 on, y = c x below d. */
  struct
  {
    char signature[8];
    guint16 type, reserved;
    gint32 gamma, a, b, c, d;
  } formula = { 0 };
  const cmsToneCurve *curve = cmsReadTag (profile, tag);

  cmsReadRawTag (profile, tag, &formula, sizeof formula);

  const gboolean has_straight_part =
      memcmp (formula.signature, "para", 4) == 0 && GUINT16_FROM_BE (formula.type) >= 3;
  const double x = GINT32_FROM_BE (formula.d) / 65536.0;
  const double y = GINT32_FROM_BE (formula.c) / 65536.0 * x;

  return cmsEvalToneCurveFloat (curve, 0.25f) < cmsEvalToneCurveFloat (curve, 1)
         && (!has_straight_part || (MIN (x, y) >= 0 && MAX (x, y) < 0.99));
}

/* babl trusts the tags that it reads, so Little CMS looks at them first. */
static gboolean
tags_are_sound (cmsHPROFILE profile)
{
  static const cmsTagSignature tags[] = { cmsSigRedTRCTag,      cmsSigGreenTRCTag,
                                          cmsSigBlueTRCTag,     cmsSigGrayTRCTag,
                                          cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                          cmsSigBlueColorantTag };
  const gsize n_curves = 4;
  gboolean any = cmsIsTag (profile, cmsSigAToB0Tag);

  for (gsize i = 0; i < G_N_ELEMENTS (tags); i++)
    if (cmsIsTag (profile, tags[i])
        && (!cmsReadTag (profile, tags[i]) || (i < n_curves && !curve_is_sound (profile, tags[i]))))
      return FALSE;
  return any || cmsIsMatrixShaper (profile);
}

GBytes *
gf_profile_new_checked (const void *data, gsize size, int channels, GfNotes *notes)
{
  cmsHPROFILE profile = open_profile (data, size, channels < 3 ? cmsSigGrayData : cmsSigRgbData);
  const gboolean sound = profile && tags_are_sound (profile);

  if (profile)
    cmsCloseProfile (profile);
  if (data && !sound)
    gf_notes_add (notes, GF_NOTE_LOSS,
                  _ ("The color profile is damaged or does not fit, and was left out"));
  return sound ? g_bytes_new (data, size) : NULL;
}

static GBytes *
save_and_close (cmsHPROFILE profile)
{
  cmsUInt32Number size = 0;

  cmsSaveProfileToMem (profile, NULL, &size);

  guint8 *data = g_malloc0 (size);

  cmsSaveProfileToMem (profile, data, &size);
  cmsCloseProfile (profile);
  memset (data + DATE_OFFSET, 0, DATE_SIZE); /* so that the same input gives the same file */
  return g_bytes_new_take (data, size);
}

/* Frees the curve. */
static cmsHPROFILE
create_profile (cmsToneCurve *curve, const double *chromaticities, int channels)
{
  static const double srgb[] = { 0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06 };
  const double *c = chromaticities ? chromaticities : srgb;
  const cmsCIExyY white = { c[0], c[1], 1 };
  const cmsCIExyYTRIPLE primaries = { { c[2], c[3], 1 }, { c[4], c[5], 1 }, { c[6], c[7], 1 } };
  cmsToneCurve *const curves[] = { curve, curve, curve };
  cmsHPROFILE profile = channels < 3 ? cmsCreateGrayProfile (cmsD50_xyY (), curve)
                                     : cmsCreateRGBProfile (&white, &primaries, curves);

  cmsFreeToneCurve (curve);
  return profile;
}

GBytes *
gf_profile_new_from_gamma (double gamma, const double *chromaticities, int channels)
{
  cmsHPROFILE profile = create_profile (cmsBuildGamma (NULL, gamma), chromaticities, channels);

  return profile ? save_and_close (profile) : NULL;
}

GBytes *
gf_profile_new_from_cicp (const guint8 *codes, int channels)
{
  const double *chromaticities = gf_cicp_chromaticities (codes[0]);
  guint8 tag[12] = "cicp";
  guint16 levels[4096];
  const int last = G_N_ELEMENTS (levels) - 1;

  if (!chromaticities || gf_cicp_decode (codes[1], 1) < 0 || codes[2] != 0 || codes[3] != 1)
    return NULL;
  for (int i = 0; i <= last; i++)
    levels[i] =
        (guint16) lround (G_MAXUINT16 * fmin (gf_cicp_decode (codes[1], (double) i / last), 1));

  cmsHPROFILE profile = create_profile (cmsBuildTabulatedToneCurve16 (NULL, last + 1, levels),
                                        chromaticities, channels);

  memcpy (tag + 8, codes, 4);
  cmsWriteRawTag (profile, GF_CICP_TAG, tag, sizeof tag);
  return save_and_close (profile);
}

GBytes *
gf_profile_new_with_curve (GBytes *profile)
{
  static const cmsTagSignature primaries[] = { cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                               cmsSigBlueColorantTag };
  GfFormat format;

  if (!profile || !gf_page_format_with_curves (&(GfPage){ .profile = profile }, &format, NULL, NULL)
      || format.to_light[GF_LIGHT_LINEAR])
    return NULL;

  cmsHPROFILE linear =
      open_profile (g_bytes_get_data (profile, NULL), g_bytes_get_size (profile), cmsSigRgbData);
  cmsHPROFILE curved = cmsCreate_sRGBProfile ();
  cmsMLU *name = cmsMLUalloc (NULL, 1);

  for (gsize i = 0; linear && i < G_N_ELEMENTS (primaries); i++)
    cmsWriteTag (curved, primaries[i], cmsReadTag (linear, primaries[i]));
  cmsWriteTag (curved, cmsSigChromaticityTag, NULL);
  cmsMLUsetASCII (name, "en", "US", "The original's primaries with sRGB's curve");
  cmsWriteTag (curved, cmsSigProfileDescriptionTag, name);
  cmsMLUfree (name);
  if (linear)
    cmsCloseProfile (linear);
  return save_and_close (curved);
}

GfInks *
gf_inks_new (const void *profile, gsize size, GfSample sample, gboolean has_alpha, GfNotes *notes)
{
  cmsHPROFILE press = open_profile (profile, size, cmsSigCmykData);
  GfInks *inks = g_new (GfInks, 1);

  *inks = (GfInks){ .sample = sample, .has_alpha = has_alpha };
  if (press)
    {
      const gboolean deep = sample == GF_SAMPLE_U16;
      cmsHPROFILE screen = cmsCreate_sRGBProfile ();

      inks->transform = cmsCreateTransform (
          press, (deep ? TYPE_CMYK_16 : TYPE_CMYK_8) | EXTRA_SH (has_alpha), screen,
          (deep ? TYPE_RGB_16 : TYPE_RGB_8) | EXTRA_SH (has_alpha), INTENT_RELATIVE_COLORIMETRIC,
          cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_COPY_ALPHA);
      cmsCloseProfile (screen);
      cmsCloseProfile (press);
    }
  if (inks->transform)
    gf_notes_add (notes, GF_NOTE_LOSS, _ ("CMYK became RGB, by the file's profile"));
  else
    gf_notes_add (notes, GF_NOTE_LOSS,
                  _ ("CMYK became RGB, by a plain formula for want of a profile"));
  return inks;
}

void
gf_inks_convert (const GfInks *inks, const void *cmyk, void *rgb, int n_pixels)
{
  const GfSample sample = inks->sample;

  if (inks->transform)
    {
      cmsDoTransform (inks->transform, cmyk, rgb, n_pixels);
      return;
    }
  for (int x = 0; x < n_pixels; x++)
    {
      const int from = x * (4 + inks->has_alpha), to = x * (3 + inks->has_alpha);
      const float paper = 1 - gf_number_at (cmyk, sample, from + 3);

      for (int c = 0; c < 3; c++)
        gf_sample_set (sample, rgb, to + c, paper * (1 - gf_number_at (cmyk, sample, from + c)));
      if (inks->has_alpha)
        gf_sample_set (sample, rgb, to + 3, gf_number_at (cmyk, sample, from + 4));
    }
}

void
gf_inks_free (GfInks *inks)
{
  if (inks->transform)
    cmsDeleteTransform (inks->transform);
  g_free (inks);
}
