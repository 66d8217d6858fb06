/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/page.h"

const GfNumberInfo gf_numbers[] = {
  [GF_NUMBER_U8] = { 1, GF_SAMPLE_U8, G_MAXUINT8, 0, G_MAXUINT8 },
  [GF_NUMBER_S8] = { 1, GF_SAMPLE_FLOAT, G_MAXUINT8, G_MININT8, G_MAXINT8 },
  [GF_NUMBER_U16] = { 2, GF_SAMPLE_U16, G_MAXUINT16, 0, G_MAXUINT16 },
  [GF_NUMBER_S16] = { 2, GF_SAMPLE_FLOAT, G_MAXUINT16, G_MININT16, G_MAXINT16 },
  [GF_NUMBER_U32] = { 4, GF_SAMPLE_FLOAT, G_MAXUINT32, 0, G_MAXUINT32 },
  [GF_NUMBER_S32] = { 4, GF_SAMPLE_FLOAT, G_MAXUINT32, G_MININT32, G_MAXINT32 },
  [GF_NUMBER_HALF] = { 2, GF_SAMPLE_FLOAT },
  [GF_NUMBER_FLOAT] = { 4, GF_SAMPLE_FLOAT },
  [GF_NUMBER_DOUBLE] = { 8, GF_SAMPLE_FLOAT },
};

GfFormat
gf_page_format (const GfPage *page)
{
  const GfNumberInfo *number = &gf_numbers[page->number];
  const gboolean is_float = number->in_memory == GF_SAMPLE_FLOAT || page->has_no_data;

  return (GfFormat){
    .sample = is_float ? GF_SAMPLE_FLOAT : number->in_memory,
    .channels = page->channels + page->n_bands + page->has_mask,
    .full_scale = page->bits ? (double) ((G_GUINT64_CONSTANT (1) << page->bits) - 1)
                  : is_float ? number->full_scale
                             : 0,
    .n_bands = page->n_bands,
    .has_mask = page->has_mask,
    .is_premultiplied = page->is_premultiplied,
    .is_measurement = page->tone == GF_TONE_NONE,
  };
}

void
gf_page_transpose (GfPage *page)
{
  const GfPage old = *page;

  page->width = old.height;
  page->height = old.width;
  page->spacing.x = old.spacing.y;
  page->spacing.y = old.spacing.x;
}

gboolean
gf_page_is_deep_gray (const GfPage *page)
{
  return page->channels < 3 && gf_numbers[page->number].size > 1;
}

GfPage
gf_color_override_apply (const GfColorOverride *override, const GfPage *stored)
{
  GfPage page = *stored;

  if (override->tone != GF_TONE_PROFILE)
    page.tone = override->tone;
  if (override->tone == GF_TONE_LINEAR || override->drops_profile)
    page.profile = NULL;
  if (override->drops_profile && page.tone == GF_TONE_PROFILE && gf_page_is_deep_gray (&page))
    page.tone = GF_TONE_NONE;
  return page;
}

double
gf_spacing_unit_in_mm (const GfSpacing *spacing)
{
  static const struct
  {
    const char *name;
    double mm;
  } units[] = {
    { "m", 1000 },  { "meter", 1000 },  { "inch", 25.4 },     { "cm", 10 },
    { "mm", 1 },    { "micron", 1e-3 }, { "microns", 1e-3 },  { "um", 1e-3 },
    { "µm", 1e-3 }, { "nm", 1e-6 },     { "\\u00B5m", 1e-3 }, /* as ImageJ spells µm */
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_ascii_strcasecmp (spacing->unit, units[i].name) == 0)
      return units[i].mm;
  return 0;
}
