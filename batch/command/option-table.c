/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/command/option-table.h"

#include "batch/request.h"
#include "files/codecs/table.h"

#include <glib/gi18n-lib.h>

/* Takes over the description. The option is good until the next is added. */
static GfOption *
add (GArray *options, const char *name, const char *placeholder, char *description)
{
  const GfOption option = { .name = g_intern_string (name),
                            .placeholder = placeholder,
                            .description = g_intern_string (description) };

  g_free (description);
  g_array_append_val (options, option);
  return &g_array_index (options, GfOption, options->len - 1);
}

static void
add_choice (GArray *options, const char *name, const char *purpose, const char *choices)
{
  GfOption *option = add (options, name, _ ("NAME"), g_strdup_printf ("%s [%s]", purpose, choices));

  option->choices = g_intern_string (choices);
}

static void
add_switch (GArray *options, const GfParam *param)
{
  g_autofree char *opposite = g_strconcat ("no-", param->name, NULL);

  add (options, param->name, NULL, g_strdup (_ (param->tooltip)));
  add (options, opposite, NULL,
       param->default_value != 0
           ? g_strdup_printf (_ ("Turn off --%s, which is on by default"), param->name)
           : NULL);
}

static void
add_value (GArray *options, const GfFilter *filter, const GfParam *param)
{
  const GfSettings defaults = gf_settings_default (filter);
  const gboolean is_choice = param->type == GF_PARAM_CHOICE;
  g_autofree char *range = gf_param_describe_range (param);
  g_autofree char *value = gf_settings_format (&defaults, param);
  /* Translators: an option's description, the values that it takes, and its default. */
  char *description =
      g_strdup_printf (_ ("%s [%s; default: %s]"), _ (param->tooltip), range, value);

  add (options, param->name, is_choice ? _ ("NAME") : _ ("NUMBER"), description)->choices =
      is_choice ? g_intern_string (range) : NULL;
}

static void
add_text (GArray *options, const GfParam *param)
{
  g_autofree char *range = gf_param_describe_range (param);
  const gboolean is_file = param->type != GF_PARAM_LIST;

  add (options, param->name, is_file ? _ ("FILE") : _ ("LIST"),
       is_file ? g_strdup (_ (param->tooltip))
               : g_strdup_printf ("%s [%s]", _ (param->tooltip), range))
      ->takes_file = TRUE;
}

GArray *
gf_filter_options (const GfFilter *filter)
{
  GArray *options = g_array_new (FALSE, TRUE, sizeof (GfOption));
  g_autoptr (GString) presets = g_string_new (NULL);

  for (int i = 0; i < filter->n_presets; i++)
    g_string_append_printf (presets, "%s%s", i ? ", " : "", filter->presets[i].name);
  if (filter->n_presets > 0)
    add_choice (options, "preset", _ ("Start from a preset"), presets->str);

  for (const GfParam *param = filter->params; param < filter->params + filter->n_params; param++)
    {
      if (param->flags & (GF_PARAM_INPUT | GF_PARAM_OUTPUT))
        continue;
      if (param->pair && g_str_has_suffix (param->name, "-x"))
        add (options, param->pair, _ ("NUMBER"),
             g_strdup_printf (_ ("Set both --%s and --%s"), param[0].name, param[1].name));
      if (param->type == GF_PARAM_BOOLEAN)
        add_switch (options, param);
      else if (gf_param_is_text (param) || param->type == GF_PARAM_MAP)
        add_text (options, param);
      else
        add_value (options, filter, param);
    }

  /* Other filters hide it, and say why they refuse it. */
  add (options, "volume", NULL,
       filter->flags & GF_FILTER_TAKES_VOLUMES
           ? g_strdup (_ ("Take a file's pages as the slices of a volume, and reach across them"))
           : NULL);
  return options;
}

GArray *
gf_general_options (void)
{
  GArray *options = g_array_new (FALSE, TRUE, sizeof (GfOption));
  g_autofree char *formats = gf_codecs_describe_outputs ();
  GfOption *output = add (options, "output", _ ("OUT"),
                          g_strdup (_ ("The output file, or a folder if it is one or ends in /")));

  output->letter = 'o';
  output->takes_file = TRUE;
  add (options, "overwrite", NULL, g_strdup (_ ("Replace outputs that exist")));
  add (options, "skip-existing", NULL, g_strdup (_ ("Pass over inputs whose outputs exist")));
  add_choice (options, "backend", _ ("Where to compute, in place of GPU_FILTERS_BACKEND"),
              "auto, gpu, cpu");

  const guint first_for_images = options->len;

  add (options, "then", _ ("FILTER"),
       g_strdup (_ ("Apply another filter to the result, with the options that follow")));
  add (options, "recursive", NULL, g_strdup (_ ("Filter subfolders too, into the same tree")))
      ->letter = 'r';
  add_choice (options, "format", _ ("The format of the outputs"), formats);
  add (options, "jpeg-quality", _ ("NUMBER"),
       g_strdup_printf (_ ("The quality of JPEG and WebP outputs [1 to 100; default: %d]"),
                        GF_DEFAULT_JPEG_QUALITY));
  add (options, "jobs", _ ("NUMBER"),
       g_strdup (_ ("Files to work on at a time [default: as the cores and the memory allow]")));
  add (options, "verbose", NULL, g_strdup (_ ("Show GIMP's own messages")));
  for (guint i = first_for_images; i < options->len; i++)
    g_array_index (options, GfOption, i).for_images = TRUE;
  add (options, "version", NULL, g_strdup (_ ("Show the version")));
  return options;
}

void
gf_add_info_options (GArray *options)
{
  add (options, "check", NULL,
       g_strdup (_ ("Run every kernel on the card, and compare with the CPU")));
}
