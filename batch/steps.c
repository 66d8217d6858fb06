/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/steps.h"

#include "engine/filters/list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define CHAIN_WORD "then"

/* What the assignment gives to `name`, or NULL if it is about something else. */
static const char *
value_for (const char *assignment, const char *name)
{
  const char *rest = name && g_str_has_prefix (assignment, name) ? assignment + strlen (name) : "?";

  return *rest == '=' ? rest + 1 : *rest == '\0' ? "true" : NULL;
}

static const char *
last_value_for (const char *const *assignments, const char *name)
{
  const char *last = NULL;

  for (; *assignments; assignments++)
    last = value_for (*assignments, name) ? value_for (*assignments, name) : last;
  return last;
}

static gboolean
check_name (const GfFilter *filter, const char *assignment, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *name = g_strndup (assignment, strcspn (assignment, "="));

  if (g_str_equal (name, "preset") || g_str_equal (name, "volume"))
    return TRUE;
  for (int i = 0; i < filter->n_params; i++)
    {
      if (g_str_equal (name, filter->params[i].name) || !g_strcmp0 (name, filter->params[i].pair))
        return TRUE;
      g_string_append_printf (names, "%s%s", i ? ", " : "", filter->params[i].name);
    }
  return gf_refuse (error, _ ("%s has no argument “%s”. It has %s"), filter->name, name,
                    names->str);
}

static gboolean
parse_volume (GfSettings *settings, const char *text, GError **error)
{
  settings->is_volume = g_str_equal (text, "true");
  if (!settings->is_volume && !g_str_equal (text, "false"))
    return gf_refuse (error, _ ("%s cannot be \"%s\": it takes %s"), "volume", text, "true, false");
  return !settings->is_volume || settings->filter->flags & GF_FILTER_TAKES_VOLUMES
         || gf_refuse (
             error, _ ("%s cannot reach across slices. Only gaussian and bilateral take “volume”"),
             settings->filter->name);
}

gboolean
gf_parse_assignments (GfSettings *settings, const char *const *assignments, GError **error)
{
  const GfFilter *filter = settings->filter;
  const GfParam *end = filter->params + filter->n_params;
  const char *preset = last_value_for (assignments, "preset");
  const char *volume = last_value_for (assignments, "volume");

  for (const char *const *assignment = assignments; *assignment; assignment++)
    if (!check_name (filter, *assignment, error))
      return FALSE;
  if ((preset && !gf_settings_apply_preset (settings, preset, error))
      || (volume && !parse_volume (settings, volume, error)))
    return FALSE;
  for (const GfParam *param = filter->params; param < end; param++)
    {
      const char *own = last_value_for (assignments, param->name);
      const char *text = own ? own : last_value_for (assignments, param->pair);

      settings->named |= (guint64) (text != NULL) << (param - filter->params);
      if (param->type == GF_PARAM_MAP)
        gf_settings_set_text (settings, param, text);
      else if (text && !gf_settings_parse (settings, param, text, error))
        return FALSE;
    }
  for (const GfParam *param = filter->params; param < end; param++)
    if (param->implies && last_value_for (assignments, param->name)
        && !gf_settings_parse_all (settings, param->implies, error))
      return FALSE;
  return TRUE;
}

void
gf_settings_name_light (GfSettings *settings, gboolean is_named)
{
  const GfParam *light = gf_param_find (settings->filter, "light");

  settings->named =
      light && is_named ? G_GUINT64_CONSTANT (1) << (light - settings->filter->params) : 0;
}

static gboolean
check_takes_images (const GfFilter *filter, GError **error)
{
  return !filter->own_files
         || gf_refuse (error, _ ("%s reads and writes its own files, so it runs alone"),
                       filter->name);
}

gboolean
gf_check_chain (const GArray *steps, GError **error)
{
  for (guint i = 0; i < steps->len; i++)
    {
      const GfSettings *step = &g_array_index (steps, GfSettings, i);
      const char *name = step->filter->name;

      if (steps->len > 1 && !check_takes_images (step->filter, error))
        return FALSE;
      if (i + 1 < steps->len && gf_settings_is_dry_run (step))
        return gf_refuse (error, _ ("“%s” only measures, so it must be the last step"), name);
      if (i + 1 < steps->len && step->filter->flags & GF_FILTER_MAKES_LAYERS)
        return gf_refuse (error, _ ("“%s” makes layers, so it must be the last step"), name);
      if (!gf_settings_validate (step, error))
        return FALSE;
    }
  return TRUE;
}

static const GfFilter *
find_filter (const char *name, GError **error)
{
  const GfFilter *found = gf_filter_find (name);
  g_autoptr (GString) names = g_string_new (NULL);

  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    g_string_append_printf (names, "%s%s", names->len ? ", " : "", (*filter)->name);
  if (!found)
    gf_refuse (error, _ ("There is no filter named “%s”. There are %s"), name, names->str);
  return found;
}

gboolean
gf_parse_steps (GArray *steps, const char *text, GError **error)
{
  g_auto (GStrv) words = NULL;
  int n_words = 0;

  /* As in a shell, so that a file's name can be quoted. */
  if (*text && !g_shell_parse_argv (text, &n_words, &words, error))
    return FALSE;
  for (int first = 0, end; first <= n_words; first = end + 1)
    {
      g_autoptr (GPtrArray) assignments = g_ptr_array_new ();
      const GfFilter *filter = find_filter (first < n_words ? words[first] : "", error);

      if (!filter)
        return FALSE;

      GfSettings settings = gf_settings_default (filter);

      for (end = first + 1; end < n_words && !g_str_equal (words[end], CHAIN_WORD); end++)
        g_ptr_array_add (assignments, words[end]);
      g_ptr_array_add (assignments, NULL);
      if (!gf_parse_assignments (&settings, (const char *const *) assignments->pdata, error))
        return FALSE;
      g_array_append_val (steps, settings);
    }
  return gf_check_chain (steps, error);
}
