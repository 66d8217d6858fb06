/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Merging what a scan's files state into the arguments. */

#include "engine/filters/tomography/setup.h"

#include <glib/gi18n-lib.h>

static gboolean
is_named_zero (const GfSettings *settings, const char *argument)
{
  return gf_settings_is_named (settings, argument)
         && gf_settings_get (settings, gf_param_find (settings->filter, argument)) == 0.0;
}

gboolean
gf_stated_merge (const GfScanData *scan, GfSettings *settings, GfNotes *notes, GError **error)
{
  const gboolean is_parallel =
      is_named_zero (settings, "source-distance") || is_named_zero (settings, "detector-distance");
  g_autofree char *file = g_filename_display_basename (scan->stated_in ? scan->stated_in : "");
  g_autoptr (GString) used = g_string_new (NULL);
  double magnification = 1.0; /* of a cone that the user has made parallel */

  for (const GfStatedValue *stated = scan->stated; stated->argument; stated++)
    {
      const GfParam *param = gf_param_find (settings->filter, stated->argument);
      const gboolean is_source = g_str_equal (stated->argument, "source-distance");
      const gboolean is_detector = g_str_equal (stated->argument, "detector-distance");
      const double value =
          stated->value / (g_str_equal (stated->argument, "pixel-size") ? magnification : 1.0);

      if (is_parallel && (is_source || is_detector))
        magnification *= is_source ? 1.0 / value : value;
      else if (gf_settings_get (settings, param) != 0.0
               || gf_settings_is_named (settings, stated->argument)
               || (is_parallel && g_str_equal (stated->argument, "source-offset")))
        continue;
      else if (value >= param->minimum && value <= param->maximum)
        {
          gf_settings_set (settings, param, value);
          g_string_append_printf (used, "; %s %g (%s)", stated->argument, value, stated->key);
        }
      else if (stated->is_optional)
        gf_notes_add (notes, GF_NOTE_WARNING,
                      _ ("%s: %s is not used, as its value or its unit is unclear. Give %s"), file,
                      stated->key, stated->argument);
      else
        return gf_refuse_data (error, _ ("%s: %s is missing or invalid. Mend it, or give %s"), file,
                               stated->key, stated->argument);
    }
  if (used->len > 0)
    gf_notes_add (notes, GF_NOTE_DETAIL, _ ("From %s: %s"), file, used->str + 2);
  return TRUE;
}
