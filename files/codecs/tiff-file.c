/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/tiff-file.h"

static int G_GNUC_PRINTF (4, 0)
    keep_error (G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
                const char *format, va_list values)
{
  GfTiffFile *file = data;

  if (!file->complaint[0])
    g_vsnprintf (file->complaint, sizeof file->complaint, format, values);
  return TRUE;
}

/* These codecs only warn of missing data, and make up the pixels. */
static int G_GNUC_PRINTF (4, 0)
    judge_warning (TIFF *tiff, void *data, const char *module, const char *format, va_list values)
{
  if (module && (g_str_equal (module, "JPEGLib") || g_str_has_prefix (module, "Fax")))
    keep_error (tiff, data, module, format, values);
  return TRUE;
}

static TIFFOpenOptions *
new_options (GfTiffFile *file)
{
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc ();

  TIFFOpenOptionsSetErrorHandlerExtR (options, keep_error, file);
  TIFFOpenOptionsSetWarningHandlerExtR (options, judge_warning, file);
  file->complaint[0] = '\0';
  return options;
}

gboolean
gf_tiff_file_open (GfTiffFile *file, const char *path, const char *mode)
{
  TIFFOpenOptions *options = new_options (file);

  file->tiff = TIFFOpenExt (path, mode, options);
  TIFFOpenOptionsFree (options);
  return file->tiff != NULL;
}

static tmsize_t
read_nothing (G_GNUC_UNUSED thandle_t data, G_GNUC_UNUSED void *bytes, G_GNUC_UNUSED tmsize_t size)
{
  return 0;
}

static int
close_nothing (G_GNUC_UNUSED thandle_t data)
{
  return 0;
}

static toff_t
measure_nothing (G_GNUC_UNUSED thandle_t data)
{
  return 0;
}

gboolean
gf_tiff_file_open_sink (GfTiffFile *file, const char *mode, TIFFReadWriteProc write,
                        TIFFSeekProc seek, gpointer data)
{
  TIFFOpenOptions *options = new_options (file);

  file->tiff = TIFFClientOpenExt ("", mode, data, read_nothing, write, seek, close_nothing,
                                  measure_nothing, NULL, NULL, options);
  TIFFOpenOptionsFree (options);
  return file->tiff != NULL;
}

void
gf_tiff_file_close (GfTiffFile *file)
{
  g_clear_pointer (&file->tiff, TIFFClose);
}

guint16
gf_tiff_get_short (TIFF *tiff, ttag_t tag)
{
  guint16 value = 0;

  TIFFGetFieldDefaulted (tiff, tag, &value);
  return value;
}

guint32
gf_tiff_get_long (TIFF *tiff, ttag_t tag)
{
  guint32 value = 0;

  TIFFGetFieldDefaulted (tiff, tag, &value);
  return value;
}

const char *
gf_tiff_get_description (TIFF *tiff)
{
  const char *text = "";

  TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
  return text;
}

/* libtiff makes up a field, with a count, for each tag that it meets and does not know. */
const void *
gf_tiff_get_values (TIFF *tiff, ttag_t tag, guint32 *count)
{
  const TIFFField *field = TIFFFindField (tiff, tag, TIFF_ANY);
  guint16 short_count = 0;
  const void *values = NULL;

  *count = 0;
  if (field && !TIFFFieldPassCount (field))
    TIFFGetField (tiff, tag, &values);
  else if (field && TIFFFieldReadCount (field) == TIFF_VARIABLE2)
    TIFFGetField (tiff, tag, count, &values);
  else if (field && TIFFGetField (tiff, tag, &short_count, &values))
    *count = short_count;
  return values;
}
