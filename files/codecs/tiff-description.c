/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/tiff-description.h"

#include <math.h>
#include <string.h>

#define IMAGEJ_START "ImageJ="
#define SHAPE_KEY    "\"shape\": ["

static const char *
value_of (const char *line, const char *key)
{
  return g_str_has_prefix (line, key) ? line + strlen (key) : NULL;
}

static gboolean
is_setting (const char *line)
{
  const gsize length = strspn (line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);

  return length > 0 && line[length] == '=';
}

/* Settings come first, and a comment of ours follows an empty line. */
static void
parse_imagej (const char *text, GfTiffDescription *description)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GString *others = g_string_new (NULL);
  char **line = lines + 1;
  const char *value;

  for (; *line && is_setting (g_strchomp (*line)); line++)
    if ((value = value_of (*line, "images=")))
      description->n_images = g_ascii_strtod (value, NULL);
    else if ((value = value_of (*line, "unit=")))
      g_utf8_strncpy (description->spacing.unit, value,
                      g_utf8_strlen (value, sizeof description->spacing.unit - 1));
    else if ((value = value_of (*line, "spacing=")))
      description->spacing.z = g_ascii_strtod (value, NULL);
    else
      g_string_append_printf (others, "%s\n", *line);
  if (!isfinite (description->spacing.z))
    description->spacing.z = 0;
  description->imagej = g_string_free (others, FALSE);
  description->comment = g_strstrip (g_strjoinv ("\n", line));
}

static double
multiply_shape (const char *numbers)
{
  double product = 1;

  for (char *end; g_ascii_isdigit (*numbers); numbers = end + strspn (end, ", "))
    product *= g_ascii_strtod (numbers, &end);
  return product;
}

GfTiffDescription
gf_tiff_description_parse (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  const char *shape = valid[0] == '{' ? strstr (valid, SHAPE_KEY) : NULL;
  GfTiffDescription description = { NULL };

  /* A bare shape of tifffile's is dropped: it would be wrong for many results. */
  if (g_str_has_prefix (valid, IMAGEJ_START))
    parse_imagej (valid, &description);
  else if (shape && strstr (valid, "\"truncated\": true"))
    description.n_samples = multiply_shape (shape + strlen (SHAPE_KEY));
  else if (shape != valid + 1 || strchr (shape + strlen (SHAPE_KEY), '"'))
    description.comment = g_steal_pointer (&valid);
  if (description.comment && !*description.comment)
    g_clear_pointer (&description.comment, g_free);
  return description;
}

/* The pattern's first group, or an empty text. */
static char *
capture (const char *text, const char *pattern)
{
  g_auto (GStrv) parts = g_regex_split_simple (pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);

  return g_strdup (parts[0] && parts[1] ? parts[1] : "");
}

/* Of ImageJ's setting, or OME's attribute. */
static double
find_number (const char *text, const char *key, double otherwise)
{
  g_autofree char *pattern = g_strdup_printf ("\\s%s=[\"']?([-+.\\de]+)", key);
  g_autofree char *number = capture (text, pattern);

  return *number ? fabs (g_ascii_strtod (number, NULL)) : otherwise;
}

/* OME's pixel size along an axis, in mm; or 0. */
static double
find_physical_size (const char *text, char axis)
{
  g_autofree char *key = g_strdup_printf ("PhysicalSize%c", axis);
  g_autofree char *pattern = g_strdup_printf ("%sUnit=.(\\w+)[\"']", key);
  g_autofree char *unit = capture (text, pattern); /* empty for µm, however that is spelt */
  GfSpacing spacing = { 0 };

  g_strlcpy (spacing.unit, *unit && g_str_is_ascii (unit) ? unit : "um", sizeof spacing.unit);
  return find_number (text, key, 0) * gf_spacing_unit_in_mm (&spacing);
}

GfSlicing
gf_tiff_description_find_slices (const char *text)
{
  g_autofree char *order = capture (text, "DimensionOrder=.XY([CT]*Z)");
  g_autofree char *shape = capture (text, "^{.*\"shape\": \\[([\\d, ]+)");
  g_autofree char *axes = capture (text, "^{.*\"axes\": \"(\\w+)");
  g_auto (GStrv) sizes = g_strsplit (shape, ",", -1);
  double stride = 1, count = 0, x = 0, z = 0;

  if (gf_tiff_description_is_imagej (text))
    {
      stride = find_number (text, "channels", 1);
      count = find_number (text, "slices", stride * find_number (text, "frames", 1) > 1);
      z = strstr (text, "\nunit=") ? find_number (text, "spacing", 1) : 0;
    }
  else if (*order)
    {
      /* An RGB page holds three of OME's channels. */
      stride = (strchr (order, 'C')
                    ? find_number (text, "SizeC", 1) / find_number (text, "SamplesPerPixel", 1)
                    : 1)
               * (strchr (order, 'T') ? find_number (text, "SizeT", 1) : 1);
      count = find_number (text, "SizeZ", 1);
      x = find_physical_size (text, 'X');
      z = x > 0 ? find_physical_size (text, 'Z') : 0;
    }
  else if (strchr (axes, 'Z') && strlen (axes) == g_strv_length (sizes))
    {
      const int first = (int) strcspn (axes, "Z");

      count = g_ascii_strtod (sizes[first], NULL);
      for (int i = first + 1; axes[i] && !strchr ("YS", axes[i]); i++)
        stride *= g_ascii_strtod (sizes[i], NULL);
    }
  else if (g_regex_match_simple ("\\b(?!1,)\\d+, (1, )*(?!1,)\\d+, (1, )*\\d+, (?![1-4]$)\\d+",
                                 shape, 0, 0))
    stride = -1; /* two axes of pages, and no names for them */
  return (GfSlicing){ (int) MIN (stride, G_MAXINT), (int) MIN (count, G_MAXINT), x, z };
}

gboolean
gf_tiff_description_is_imagej (const char *text)
{
  return text && g_str_has_prefix (text, IMAGEJ_START);
}

gboolean
gf_tiff_description_is_layout (const char *text)
{
  return gf_tiff_description_is_imagej (text) || (text[0] == '{' && strstr (text, SHAPE_KEY))
         || (text[0] == '<' && strstr (text, "openmicroscopy.org") && strstr (text, " SizeX="));
}

/* `pattern` and `replacement` are freed. */
static void
substitute (char **text, char *pattern, char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  char *result = g_regex_replace_literal (regex, *text, -1, 0, replacement, 0, NULL);

  if (result)
    {
      g_free (*text);
      *text = result;
    }
  g_free (pattern);
  g_free (replacement);
}

char *
gf_tiff_description_update (const char *text, const int old[2], const int new[2])
{
  GString *whole = g_string_new (text);

  g_string_replace (whole, "\"truncated\": true", "\"truncated\": false", 1);

  char *result = g_string_free (whole, FALSE);

  for (int axis = 0; axis < 2; axis++)
    substitute (&result, g_strdup_printf ("(?<=\\sSize%c=.)%d\\b", 'X' + axis, old[axis]),
                g_strdup_printf ("%d", new[axis]));

  /* Colors may follow the rows and columns. */
  substitute (
      &result,
      g_strdup_printf ("\"shape\": \\[[\\d, ]*\\K\\b%d, %d(?=(, \\d+)*\\])", old[1], old[0]),
      g_strdup_printf ("%d, %d", new[1], new[0]));
  return result;
}

/* Whether only ImageJ's way can state this spacing. */
static gboolean
needs_imagej (const GfSpacing *spacing)
{
  return spacing->z != 0
         || (spacing->unit[0] && !g_str_equal (spacing->unit, "inch")
             && !g_str_equal (spacing->unit, "cm"));
}

static void
append_imagej (GString *text, const GfDocument *document, const GfSpacing *spacing)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (text, IMAGEJ_START "1.11a\n");
  if (document->n_pages > 1)
    g_string_append_printf (text, "images=%d\n", document->n_pages);
  if (document->imagej)
    g_string_append (text, document->imagej);
  else if (document->n_pages > 1)
    g_string_append_printf (text, "slices=%d\n", document->n_pages);
  if (spacing->unit[0])
    g_string_append_printf (text, "unit=%s\n", spacing->unit);
  if (spacing->z != 0)
    g_string_append_printf (text, "spacing=%s\n",
                            g_ascii_formatd (number, sizeof number, "%.12g", spacing->z));
}

char *
gf_tiff_description_format (const GfDocument *document, const GfSpacing *spacing,
                            const char *from_exif)
{
  GString *text = g_string_new (NULL);

  if (document->imagej || needs_imagej (spacing))
    append_imagej (text, document, spacing);

  /* A TIFF has one place for both. */
  if (from_exif && *from_exif && g_strcmp0 (from_exif, document->comment) != 0)
    g_string_append_printf (text, "%s%s", text->len ? "\n" : "", from_exif);
  if (document->comment)
    g_string_append_printf (text, "%s%s", text->len ? "\n" : "", document->comment);
  return g_string_free (text, text->len == 0);
}
