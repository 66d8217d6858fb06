/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checks ICC profiles, makes new ones, and converts from CMYK. */

#include "files/color.h"

#include "files/samples.h"

#include <glib/gi18n-lib.h>
#include <lcms2.h>
#include <math.h>
#include <string.h>

/* Where a profile's header has its date and time. */
#define DATE_OFFSET 24
#define DATE_SIZE   12

struct GfInks
{
  cmsHTRANSFORM transform; /* NULL without a profile */
  GfSample sample;
  gboolean has_alpha;
};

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
  static const double primaries[][8] = {
    [1] = { 0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06 },
    [5] = { 0.3127, 0.3290, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06 },
    [6] = { 0.3127, 0.3290, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07 },
    [9] = { 0.3127, 0.3290, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046 },
    [11] = { 0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06 },
    [12] = { 0.3127, 0.3290, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06 },
  };
  const double *chromaticities = primaries[codes[0] < G_N_ELEMENTS (primaries) ? codes[0] : 0];
  guint8 tag[12] = "cicp";
  guint16 levels[4096];
  const int last = G_N_ELEMENTS (levels) - 1;

  if (chromaticities[0] == 0 || gf_cicp_decode (codes[1], 1) < 0 || codes[2] != 0 || codes[3] != 1)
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
