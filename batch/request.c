/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/request.h"

#include "batch/steps.h"
#include "engine/core/map.h"

#include <glib/gi18n-lib.h>

GfRequest
gf_request_new (void)
{
  return (GfRequest){ .steps = g_array_new (FALSE, FALSE, sizeof (GfSettings)),
                      .inputs = g_ptr_array_new_with_free_func (g_free),
                      .jpeg_quality = GF_DEFAULT_JPEG_QUALITY };
}

void
gf_request_clear (GfRequest *request)
{
  g_clear_pointer (&request->steps, g_array_unref);
  g_clear_pointer (&request->inputs, g_ptr_array_unref);
  g_clear_pointer (&request->output, g_free);
  g_clear_pointer (&request->format, g_free);
}

GfRequest *
gf_request_copy (const GfRequest *request)
{
  GfRequest *copy = g_memdup2 (request, sizeof *request);

  copy->steps = g_array_copy (request->steps);
  copy->inputs = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < request->inputs->len; i++)
    g_ptr_array_add (copy->inputs, g_strdup (request->inputs->pdata[i]));
  copy->output = g_strdup (request->output);
  copy->format = g_strdup (request->format);
  return copy;
}

void
gf_request_free (GfRequest *copy)
{
  gf_request_clear (copy);
  g_free (copy);
}

gboolean
gf_request_check_steps (const GfRequest *request, GError **error)
{
  if (!gf_check_chain (request->steps, error))
    return FALSE;

  /* A batch has neither drawables nor a selection. */
  for (guint i = 0; i < request->steps->len; i++)
    {
      const GfSettings *step = gf_request_step (request, i);
      const GfParam *map = gf_filter_find_map (step->filter);

      if (map && !*gf_settings_get_text (step, map))
        return gf_refuse (error,
                          _ ("%s needs “%s”: an image file that is white where it should work"),
                          step->filter->name, map->name);
    }
  return TRUE;
}

gboolean
gf_request_add_step (GfRequest *request, const GfFilter *filter, const char *const *assignments,
                     GError **error)
{
  GfSettings settings = gf_settings_default (filter);

  if (!gf_parse_assignments (&settings, assignments, error))
    return FALSE;
  g_array_append_val (request->steps, settings);
  return gf_request_check_steps (request, error);
}

GfFilterFlags
gf_steps_flags (const GfSettings *steps, int n_steps)
{
  GfFilterFlags flags = 0;

  for (int i = 0; i < n_steps; i++)
    flags |= steps[i].filter->flags;
  return flags;
}

gboolean
gf_request_takes_volumes (const GfRequest *request)
{
  for (guint i = 0; i < request->steps->len; i++)
    if (gf_request_step (request, i)->is_volume)
      return TRUE;
  return FALSE;
}

gboolean
gf_request_is_dry_run (const GfRequest *request)
{
  return request->steps->len > 0
         && gf_settings_is_dry_run (gf_request_step (request, request->steps->len - 1));
}
