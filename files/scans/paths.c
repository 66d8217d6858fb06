/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/paths.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <math.h>

#define LARGEST_TEXT (16 << 20)

gboolean
gf_path_blame (const char *path, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", shown);
  return FALSE;
}

gboolean
gf_path_fail (const char *path, GError **error, const char *format, ...)
{
  va_list values;

  va_start (values, format);
  g_propagate_error (error, g_error_new_valist (GF_ERROR, GF_ERROR_DATA, format, values));
  va_end (values);
  return gf_path_blame (path, error);
}

gboolean
gf_path_fail_with_errno (const char *path, GError **error)
{
  return gf_path_fail (path, error, "%s", g_strerror (errno));
}

gboolean
gf_path_has_extension (const char *path, const char *extensions)
{
  g_autofree char *pattern = g_strdup_printf ("\\.(%s)$", extensions);

  return g_regex_match_simple (pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void
gf_name_list_add (GString *list, const char *name)
{
  g_autofree char *shown = g_filename_display_name (name);

  g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", shown);
}

void
gf_text_edit (char **text, const char *const *edits)
{
  for (; *edits; edits += 2)
    {
      g_autoptr (GRegex) regex = g_regex_new (edits[0], G_REGEX_MULTILINE, 0, NULL);
      g_autofree char *before = *text;
      char *after = g_regex_replace (regex, before, -1, 0, edits[1], 0, NULL);

      *text = after ? after : g_steal_pointer (&before);
    }
}

char *
gf_text_read (const char *path, GError **error)
{
  static const char *const edits[] = { "\ufeff", "",      "\u00a0", " ", "\u2212",
                                       "-",      "\r\n?", "\n",     NULL };
  g_autofree char *bytes = NULL;
  GStatBuf status;
  gsize size;

  if (g_stat (path, &status) != 0)
    gf_path_fail_with_errno (path, error);
  else if (status.st_size > LARGEST_TEXT)
    gf_path_fail (path, error, _ ("Too large for a scan's settings or angles"));
  else if (g_file_get_contents (path, &bytes, &size, error))
    {
      const gboolean wide =
          g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff");
      const char *encoding = wide                                           ? "UTF-16"
                             : g_utf8_validate (bytes, (gssize) size, NULL) ? "UTF-8"
                                                                            : "ISO-8859-1";
      char *text = g_convert (bytes, (gssize) size, "UTF-8", encoding, NULL, NULL, error);

      if (text)
        gf_text_edit (&text, edits);
      else
        gf_path_blame (path, error);
      return text;
    }
  return NULL;
}

double
gf_parse_number (const char *text)
{
  g_autofree char *plain = g_strdelimit (g_strdup (text), ",", '.');
  char *end;
  const double value = g_ascii_strtod (plain, &end);

  return end != plain && (!*end || g_str_equal (end, "°") || g_str_equal (end, "deg"))
                 && isfinite (value)
             ? value
             : NAN;
}
