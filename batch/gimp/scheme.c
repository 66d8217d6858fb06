/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/gimp/scheme.h"

#include <string.h>

/* TinyScheme's buffer has 1024 bytes, and it checks for the end after writing a character. */
#define LONGEST_STRING 1000

gboolean
gf_scheme_can_read (const char *text)
{
  return strlen (text) <= LONGEST_STRING && g_utf8_validate (text, -1, NULL);
}

void
gf_scheme_string (GString *code, const char *text)
{
  g_string_append (code, " \"");
  for (const char *c = text; *c; c++)
    if (*c == '"' || *c == '\\' || g_ascii_iscntrl (*c))
      g_string_append_printf (code, "\\x%02x", (unsigned) *c);
    else
      g_string_append_c (code, *c);
  g_string_append_c (code, '"');
}

/* The procedure's name, and (name . value) for each of its arguments. */
static void
append_own_call (GString *code, const GfSettings *settings)
{
  const GfFilter *filter = settings->filter;

  gf_scheme_string (code, filter->procedure);
  for (const GfParam *param = filter->params; param < filter->params + filter->n_params; param++)
    {
      const double value = gf_settings_get (settings, param);
      char number[G_ASCII_DTOSTR_BUF_SIZE];

      g_string_append_printf (code, " (\"%s\" . ", param->name);
      if (param->type == GF_PARAM_CHOICE)
        gf_scheme_string (code, param->choices[(int) value].name);
      else
        g_string_append (code, g_ascii_dtostr (number, sizeof number, value));
      g_string_append_c (code, ')');
    }
}

/* Naming an argument can mean more than its value, and sets what it implies. Where that does not
 * hold, the argument has no effect. */
static gboolean
is_stated (const GfSettings *settings, const GfParam *param)
{
  GfSettings after = *settings;

  if (gf_settings_get (settings, param) == param->default_value
      && !gf_settings_is_named (settings, param->name))
    return FALSE;
  return !param->implies
         || (gf_settings_parse_all (&after, param->implies, NULL)
             && gf_settings_equal (&after, settings));
}

/* One step of plug-in-gpu-filter's text, as a string for each word. A map is its file, in a list.
 */
static void
append_words (GString *code, const GfSettings *settings)
{
  const GfFilter *filter = settings->filter;

  gf_scheme_string (code, filter->name);
  for (const GfParam *param = filter->params; param < filter->params + filter->n_params; param++)
    if (param->type == GF_PARAM_MAP)
      {
        g_string_append_printf (code, " (\"%s=\"", param->name);
        gf_scheme_string (code, gf_settings_get_text (settings, param));
        g_string_append_c (code, ')');
      }
    else if (is_stated (settings, param))
      {
        g_autofree char *pair = gf_settings_format_pair (settings, param);

        gf_scheme_string (code, pair);
      }
}

void
gf_scheme_call (GString *code, const GfSettings *steps, int n_steps)
{
  g_string_append (code, " '(");
  if (n_steps == 1 && steps->filter->flags & GF_FILTER_MAKES_LAYERS)
    append_own_call (code, steps);
  else if (n_steps > 0)
    {
      g_string_append (code, "\"plug-in-gpu-filter\" (\"steps\"");
      for (int i = 0; i < n_steps; i++)
        {
          if (i > 0)
            gf_scheme_string (code, "then");
          append_words (code, &steps[i]);
        }
      g_string_append_c (code, ')');
    }
  g_string_append_c (code, ')');
}
