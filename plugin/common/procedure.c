/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/procedure.h"

#include "batch/steps.h"
#include "engine/core/map.h"
#include "engine/filters/list.h"
#include "plugin/common/results.h"

/* Tiles pass through once. Left at GIMP's own size, this process's cache would come to hold the
 * whole drawable and the whole result. */
#define TILE_CACHE_SIZE ((guint64) 128 << 20)

/* Refuses what plug-in-gpu-filter does not do, and reads a map's text as an ID. */
static gboolean
adopt_step (GfSettings *step, GError **error)
{
  const GfFilter *filter = step->filter;
  const GfParam *map = gf_filter_find_map (filter);
  const char *id = map ? gf_settings_get_text (step, map) : "";
  gint64 drawable = GF_MAP_SELECTION;

  if (filter->own_files || filter->flags & (GF_FILTER_MAKES_IMAGE | GF_FILTER_MAKES_LAYERS))
    return gf_refuse (error, _ ("“%s” makes new layers or an image. Call %s for it"), filter->name,
                      filter->procedure);
  if (step->is_volume)
    return gf_refuse (error, _ ("“%s” is for the pages of files, not for layers"), "volume");
  if (*id && !g_ascii_string_to_signed (id, 10, GF_MAP_SELECTION, G_MAXINT - 1, &drawable, NULL))
    return gf_refuse (error, _ ("“%s” must be the ID of a layer, mask or channel, not “%s”"),
                      map->name, id);
  if (map)
    *gf_settings_find_map (step) = (GfMapArgument){ (int) drawable };
  return TRUE;
}

/* Loading GEGL's operations would be most of a script's wait, and only buffers are used here. */
void
gf_start_gegl (void)
{
  static gboolean has_started;

  /* Only once: after a dialog, other threads may be reading the environment. */
  if (has_started)
    return;
  has_started = TRUE;

  g_autofree char *folders = g_strdup (g_getenv ("GEGL_PATH"));

  g_setenv ("GEGL_PATH", G_SEARCHPATH_SEPARATOR_S, TRUE);
  gegl_init (NULL, NULL);
  if (folders)
    g_setenv ("GEGL_PATH", folders, TRUE);
  else
    g_unsetenv ("GEGL_PATH");
}

static GfDrawableSet *
open_drawables (const GfCall *call, const GfFilter *filter, GError **error)
{
  gf_start_gegl ();
  return gf_drawable_set_new (filter, call->image, call->drawables, call->n_drawables, error);
}

/* Runs the dialog, with a preview of the drawables. */
static gboolean
ask (GfCall *call, GError **error)
{
  g_autoptr (GfDrawableSet) input = open_drawables (call, call->settings.filter, error);

  if (!input)
    return FALSE;

  const GfDrawable *first = &input->drawables[0];
  const GfPreviewInput preview_input = {
    .sources = input->sources,
    .n_sources = input->n_drawables,
    .format = first->pixels.transfer_format,
    .selection = input->selections,
    .alpha_locked = gimp_item_is_layer (first->handle) && gimp_layer_get_lock_alpha (first->handle),
    .has_live_filters = gf_gimp_has_live_filters (first->handle),
    .comment = input->comment,
    .open_map = gf_map_source_new,
    .close_map = gf_map_source_free,
  };

  return gf_dialog_run (&call->settings, &preview_input, call->config);
}

static gboolean
filter_here (GfCall *call, const GfSettings *settings, int n_steps, GError **error)
{
  g_autoptr (GfDrawableSet) input = open_drawables (call, settings->filter, error);
  GfReply *reply = &call->reply;

  if (!input || !gf_settings_validate (settings, error))
    return FALSE;
  g_object_set (gegl_config (), "tile-cache-size", TILE_CACHE_SIZE, NULL);

  const GfStack stack = gf_drawable_set_stack (input);

  /* A dialog has said it already. */
  for (int i = 0; i < n_steps && call->mode != GIMP_RUN_INTERACTIVE; i++)
    gf_settings_inspect (&settings[i], &stack, &reply->notes);
  if (settings->filter->flags & GF_FILTER_MAKES_IMAGE)
    return gf_make_new_image (input, settings, reply, error);
  if (settings->filter->flags & GF_FILTER_MAKES_LAYERS)
    return gf_add_layer_groups (input, settings, reply, error);
  return gf_replace_pixels (input, settings, n_steps, reply, error);
}

/* After a failure everything is as it was. Only filters that replace pixels can be several steps.
 */
static gboolean
apply (GfCall *call, const GfSettings *settings, int n_steps, GError **error)
{
  const gboolean delegated = call->delegate && n_steps == 1 && call->n_drawables == 1
                             && call->delegate (call, settings, error);
  const gboolean done = delegated ? !*error : filter_here (call, settings, n_steps, error);

  gf_call_show_reply (call);
  return done;
}

static gboolean
run_filter (GfCall *call, GError **error)
{
  return (call->mode != GIMP_RUN_INTERACTIVE || ask (call, error))
         && apply (call, &call->settings, 1, error);
}

static gboolean
run_steps (GfCall *call, GError **error)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (GfSettings));

  if (!gf_parse_steps (steps, call->texts[0], error))
    return FALSE;
  for (guint i = 0; i < steps->len; i++)
    if (!adopt_step (&g_array_index (steps, GfSettings, i), error))
      return FALSE;
  return apply (call, (GfSettings *) steps->data, (int) steps->len, error);
}

#define STEPS_BLURB                                                                                \
  N_ ("Filters and their arguments, such as \"bilateral amount=80 then gaussian sigma=2\"")

/* clang-format off */
static const GfProcedure general_procedures[] = {
  { run_steps, .name = "plug-in-gpu-filter",
    .blurb = N_ ("Apply GPU filters by name, one after another, as one undo step"),
    .takes_image = TRUE,
    .texts = { { "steps", STEPS_BLURB } },
    .answer = { "results", N_ ("A line “NAME VALUE” for each number that the steps measured") } },
  { gf_batch_procedure_run, .name = "plug-in-gpu-filters-batch",
    .blurb = N_ ("Filter every file of a folder into another folder"),
    .menu_label = N_ ("Filter Man_y Files..."),
    .texts = {
      [GF_BATCH_FILES] = { "files", N_ ("A folder, or a path with * and ? in its last part") },
      [GF_BATCH_FOLDER] = { "folder", N_ ("The folder for the outputs") },
      [GF_BATCH_STEPS] = { "steps", STEPS_BLURB },
      [GF_BATCH_FORMAT] = { "format", N_ ("The outputs' extension, or nothing to keep each input's") },
    },
    .overwrite = { "overwrite", N_ ("Replace outputs that exist") } },
  { gf_info_run, .name = "plug-in-gpu-filters-info",
    .blurb = N_ ("Tell the version of GPU Filters, and which card or CPU it uses"),
    .answer = { "status", N_ ("One line of status") } },
};
/* clang-format on */

static GfProcedure
describe_filter (const GfFilter *filter)
{
  GfProcedure procedure = { filter->own_files ? gf_own_files_run : run_filter,
                            .name = filter->procedure,
                            .blurb = filter->blurb,
                            .menu_label = filter->menu_label,
                            .submenu = filter->submenu,
                            .takes_image = !filter->own_files,
                            .filter = filter,
                            .makes_image = (filter->flags & GF_FILTER_MAKES_IMAGE) != 0 };

  while (procedure.n_first < filter->n_params && !filter->params[procedure.n_first].revision)
    procedure.n_first++;
  if (filter->own_files)
    procedure.overwrite =
        (GfArgument){ "overwrite", N_ ("Whether an output that exists is replaced") };
  return procedure;
}

const GfProcedure *
gf_procedures (void)
{
  static GArray *all;

  if (!all)
    {
      all = g_array_new (TRUE, FALSE, sizeof (GfProcedure));
      for (const GfFilter *const *filter = gf_filters; *filter; filter++)
        g_array_append_vals (all, (GfProcedure[]){ describe_filter (*filter) }, 1);
      g_array_append_vals (all, general_procedures, G_N_ELEMENTS (general_procedures));
    }
  return (const GfProcedure *) all->data;
}

const GfProcedure *
gf_procedure_find (const char *name)
{
  const GfProcedure *procedure = gf_procedures ();

  while (procedure[1].name && !g_str_equal (procedure->name, name))
    procedure++;
  return procedure;
}

void
gf_call_show_reply (const GfCall *call)
{
  g_autofree char *warnings = gf_notes_join (&call->reply.notes, GF_NOTE_WARNING);

  if (warnings)
    gimp_message (warnings);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    {
      if (call->reply.image != GF_NO_HANDLE)
        gimp_display_new (call->reply.image);
      gimp_displays_flush ();
    }
}

char *
gf_call_answer (const GfCall *call)
{
  char *text = gf_notes_join (&call->reply.notes, GF_NOTE_RESULT);

  return text ? text : g_strdup ("");
}

void
gf_call_clear (GfCall *call)
{
  for (int i = 0; i < GF_BATCH_N_TEXTS; i++)
    g_free (call->texts[i]);
  gf_notes_clear (&call->reply.notes);
}

GimpPDBStatusType
gf_procedure_status (const GError *error)
{
  if (!error)
    return GIMP_PDB_CANCEL;
  return g_error_matches (error, GF_ERROR, GF_ERROR_ARGUMENT) ? GIMP_PDB_CALLING_ERROR
                                                              : GIMP_PDB_EXECUTION_ERROR;
}
