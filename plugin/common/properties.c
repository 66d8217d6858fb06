/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/properties.h"

#include <gegl.h>
#include <glib/gi18n-lib.h>

#include <gegl-plugin.h>

static GType
choice_type (const GfFilter *filter, const GfParam *param)
{
  g_autofree char *name = g_strdup_printf ("GpuFilters-%s-%s", filter->name, param->name);

  /* The plug-in and the GEGL module each hold a copy of this code, and share a process. */
  const GType registered = g_type_from_name (name);

  if (registered)
    return registered;

  const int n_choices = (int) param->maximum + 1;
  GEnumValue *values = g_new0 (GEnumValue, n_choices + 1);

  for (int i = 0; i < n_choices; i++)
    values[i] = (GEnumValue){ i, _ (param->choices[i].label), param->choices[i].name };

  return g_enum_register_static (g_intern_string (name), values);
}

GParamSpec *
gf_param_spec_new (const GfFilter *filter, const GfParam *param)
{
  g_autofree char *label = gf_param_plain_label (param);
  const char *tooltip = _ (param->tooltip);
  const double gamma = param->slider_gamma > 0.0 ? param->slider_gamma : 1.0;
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT;

  if (param->type == GF_PARAM_BOOLEAN)
    return g_param_spec_boolean (param->name, label, tooltip, param->default_value != 0.0, flags);
  if (param->type == GF_PARAM_CHOICE)
    return gegl_param_spec_enum (param->name, label, tooltip, choice_type (filter, param),
                                 (int) param->default_value, flags);
  if (param->type == GF_PARAM_INT)
    return gegl_param_spec_int (param->name, label, tooltip, (int) param->minimum,
                                (int) param->maximum, (int) param->default_value,
                                (int) param->slider_minimum, (int) param->slider_maximum, gamma,
                                flags);

  GParamSpec *spec = gegl_param_spec_double (
      param->name, label, tooltip, param->minimum, param->maximum, param->default_value,
      param->slider_minimum, param->slider_maximum, gamma, flags);
  const double step = gf_param_step (param);

  gegl_param_spec_double_set_digits (GEGL_PARAM_SPEC_DOUBLE (spec), param->digits);
  gegl_param_spec_double_set_steps (GEGL_PARAM_SPEC_DOUBLE (spec), step, 10.0 * step);

  /* GIMP puts a chain between an "x" and a "y". */
  if (param->pair)
    gegl_param_spec_set_property_key (spec, "axis", param->name + strlen (param->pair) + 1);
  return spec;
}

/* Through its property, because the live operations share this file and have no libgimp. */
static int
get_drawable_id (GObject *drawable)
{
  int id = GF_MAP_SELECTION;

  if (drawable)
    g_object_get (drawable, "id", &id, NULL);
  return id;
}

void
gf_settings_set_value (GfSettings *settings, const GfParam *param, const GValue *value)
{
  if (G_VALUE_HOLDS_STRING (value))
    gf_settings_parse (settings, param, g_value_get_string (value), NULL);
  else if (G_VALUE_HOLDS_OBJECT (value))
    gf_settings_set (settings, param, get_drawable_id (g_value_get_object (value)));
  else if (G_VALUE_HOLDS_ENUM (value))
    gf_settings_set (settings, param, g_value_get_enum (value));
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    gf_settings_set (settings, param, g_value_get_boolean (value));
  else if (G_VALUE_HOLDS_INT (value))
    gf_settings_set (settings, param, g_value_get_int (value));
  else
    gf_settings_set (settings, param, g_value_get_double (value));
}

void
gf_settings_get_value (const GfSettings *settings, const GfParam *param, GValue *value)
{
  const double number = gf_settings_get (settings, param);

  if (G_VALUE_HOLDS_STRING (value))
    g_value_take_string (value, gf_settings_format (settings, param));
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, (int) number);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, number != 0.0);
  else if (G_VALUE_HOLDS_INT (value))
    g_value_set_int (value, (int) number);
  else
    g_value_set_double (value, number);
}

GfSettings
gf_settings_from_object (const GfFilter *filter, GObject *object)
{
  GfSettings settings = gf_settings_default (filter);

  for (int i = 0; i < filter->n_params; i++)
    {
      const GfParam *param = &filter->params[i];
      g_auto (GValue) value = G_VALUE_INIT;

      g_object_get_property (object, param->name, &value);
      gf_settings_set_value (&settings, param, &value);
    }
  return settings;
}

void
gf_settings_to_object (const GfSettings *settings, GObject *object)
{
  const GfFilter *filter = settings->filter;
  const GfSettings before = gf_settings_from_object (settings->filter, object);

  g_object_freeze_notify (object);
  for (int i = 0; i < filter->n_params; i++)
    {
      const GfParam *param = &filter->params[i];
      g_auto (GValue) value = G_VALUE_INIT;

      if (param->type == GF_PARAM_MAP
          || gf_settings_get (settings, param) == gf_settings_get (&before, param))
        continue;
      g_object_get_property (object, param->name, &value);
      gf_settings_get_value (settings, param, &value);
      g_object_set_property (object, param->name, &value);
    }
  g_object_thaw_notify (object);
}
