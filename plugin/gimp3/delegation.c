/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The plug-in's side of plugin/common/delegation.h. */

#include "plugin/common/delegation.h"
#include "plugin/common/procedure.h"

/* A smaller layer travels to the plug-in and back within 20 ms. */
#define LEAST_PIXELS 1e6

/* GIMP stands still while it does the work, with no progress and no Cancel. */
#define MOST_SECONDS 3.0

/* A modest card is as fast as this many cores. */
#define CORES_PER_CARD 100

/* Merging a filter is then the same as merging a shadow buffer. */
static gboolean
is_plain_layer (GfHandle drawable)
{
  GimpImage *image = gimp_item_get_image (drawable);
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters (drawable);

  return gimp_item_is_layer (drawable) && !(filters && *filters) && gimp_selection_is_empty (image)
         && !gimp_image_get_floating_sel (image) && !gf_gimp_is_drawn_from_source (drawable);
}

/* FALSE if GIMP has not loaded our module, or has loaded another version's. */
static gboolean
read_state (GfHandle drawable, GfDelegateState *state)
{
  GimpDrawableFilter *filter = gimp_drawable_filter_new (drawable, GF_DELEGATE_OPERATION, "");
  g_autofree char *text = NULL;
  gsize size = 0;

  if (!filter)
    return FALSE;
  g_object_get (gimp_drawable_filter_get_config (filter), GF_DELEGATE_STATE, &text, NULL);
  gimp_drawable_filter_delete (filter);
  if (!text || !*text)
    return FALSE;
  g_base64_decode_inplace (text, &size);
  if (size != sizeof *state || strncmp (text, GF_VERSION, sizeof state->version) != 0)
    return FALSE;
  memcpy (state, text, size);
  return TRUE;
}

static gboolean
is_worth_delegating (GfHandle drawable, const GfSettings *settings)
{
  const double pixels =
      (double) gimp_drawable_get_width (drawable) * gimp_drawable_get_height (drawable);
  GfDelegateState state;

  if (pixels < LEAST_PIXELS || !is_plain_layer (drawable) || !read_state (drawable, &state)
      || !state.can_work)
    return FALSE;

  const int channels =
      (gimp_drawable_is_gray (drawable) ? 1 : 3) + gimp_drawable_has_alpha (drawable);

  return pixels * channels * gf_settings_needs (settings).core_seconds
         < MOST_SECONDS * (state.has_card ? CORES_PER_CARD : state.n_threads);
}

static void
take_outcome (const GfDelegateOutcome *outcome, GfReply *reply, GError **error)
{
  if (outcome->error[0])
    g_set_error_literal (error, GF_ERROR, outcome->error_code, outcome->error);
  else if (outcome->warnings[0])
    gf_notes_add (&reply->notes, GF_NOTE_WARNING, "%s", outcome->warnings);
  reply->results = outcome->results;
}

gboolean
gf_delegate (GfCall *call, const GfSettings *settings, GError **error)
{
  const GfHandle drawable = call->drawables[0];
  GfReply *reply = &call->reply;

  if (!settings->filter->operation
      || !gf_check_drawable (settings->filter, call->image, drawable, NULL)
      || !gf_settings_validate (settings, NULL) || !is_worth_delegating (drawable, settings)
      || gf_image_is_measurement (call->image))
    return FALSE;

  const int ticket = g_random_int_range (1, G_MAXINT);
  g_autofree char *text = gf_settings_format_all (settings);
  g_autofree char *request = g_strdup_printf ("%d %s %s", ticket, settings->filter->name, text);
  GfDelegateState state;

  gimp_drawable_merge_new_filter (drawable, GF_DELEGATE_OPERATION, _ (settings->filter->title),
                                  GIMP_LAYER_MODE_REPLACE, 1.0, GF_DELEGATE_REQUEST, request, NULL);
  if (!read_state (drawable, &state))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (state.latest); i++)
    if (state.latest[i].ticket == ticket)
      {
        take_outcome (&state.latest[i], reply, error);
        gf_results_note (&reply->results, settings, &reply->notes);
        return TRUE;
      }
  return FALSE;
}
