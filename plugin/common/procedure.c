/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/procedure.h"

#include "batch/steps.h"
#include "engine/core/map.h"
#include "engine/filters/list.h"
#include "plugin/common/results.h"

/* Tiles pass through once. Left at GIMP's own size, this process's cache would come to hold the
 * whole drawable and the whole result. */
#define TILE_CACHE_SIZE ((guint64) 128 << 20)

#define STEPS_BLURB                                                                                \
  N_ ("Filters and their arguments, such as \"bilateral amount=80 then gaussian sigma=2\"")

/* clang-format off */
static const GfProcedure general_procedures[] = {
  { GF_PROCEDURE_STEPS, .name = "plug-in-gpu-filter",
    .blurb = N_ ("Apply GPU filters by name, one after another, as one undo step"),
    .takes_image = TRUE,
    .texts = { { "steps", STEPS_BLURB } },
    .answer = { "results", N_ ("A line “NAME VALUE” for each number that the steps measured") } },
  { GF_PROCEDURE_BATCH, .name = "plug-in-gpu-filters-batch",
    .blurb = N_ ("Filter every file of a folder into another folder"),
    .menu_label = N_ ("Filter Man_y Files..."),
    .texts = {
      [GF_BATCH_FILES] = { "files", N_ ("A folder, or a path with * and ? in its last part") },
      [GF_BATCH_FOLDER] = { "folder", N_ ("The folder for the outputs") },
      [GF_BATCH_STEPS] = { "steps", STEPS_BLURB },
      [GF_BATCH_FORMAT] = { "format", N_ ("The outputs' extension, or nothing to keep each input's") },
    },
    .overwrite = { "overwrite", N_ ("Replace outputs that exist") } },
  { GF_PROCEDURE_INFO, .name = "plug-in-gpu-filters-info",
    .blurb = N_ ("Tell the version of GPU Filters, and which card or CPU it uses"),
    .answer = { "status", N_ ("One line of status") } },
};
/* clang-format on */

static GfProcedure
describe_filter (const GfFilter *filter)
{
  GfProcedure procedure = { filter->own_files ? GF_PROCEDURE_OWN_FILES : GF_PROCEDURE_FILTER,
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

GArray *
gf_procedure_parse_steps (const char *text, GError **error)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (GfSettings));

  if (!gf_parse_steps (steps, text ? text : "", error))
    return NULL;
  for (guint i = 0; i < steps->len; i++)
    if (!adopt_step (&g_array_index (steps, GfSettings, i), error))
      return NULL;
  return g_steal_pointer (&steps);
}

gboolean
gf_procedure_ask (GfHandle image, const GfHandle *drawables, int n_drawables, GfSettings *settings,
                  gpointer config, GError **error)
{
  g_autoptr (GfDrawableSet) input =
      gf_drawable_set_new (settings->filter, image, drawables, n_drawables, error);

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

  return gf_dialog_run (settings, &preview_input, config);
}

static gboolean
do_work (const GfDrawableSet *input, const GfSettings *settings, int n_steps, GfReply *reply,
         GError **error)
{
  if (settings->filter->flags & GF_FILTER_MAKES_IMAGE)
    return gf_make_new_image (input, settings, reply, error);
  if (settings->filter->flags & GF_FILTER_MAKES_LAYERS)
    return gf_add_layer_groups (input, settings, reply, error);
  return gf_replace_pixels (input, settings, n_steps, reply, error);
}

void
gf_reply_show (const GfReply *reply, GimpRunMode mode)
{
  g_autofree char *warnings = gf_notes_join (&reply->notes, GF_NOTE_WARNING);

  if (warnings)
    gimp_message (warnings);
  if (mode != GIMP_RUN_NONINTERACTIVE)
    {
      if (reply->image != GF_NO_HANDLE)
        gimp_display_new (reply->image);
      gimp_displays_flush ();
    }
}

gboolean
gf_procedure_run (const GfDrawableSet *input, const GfSettings *settings, int n_steps,
                  GimpRunMode mode, GfReply *reply, GError **error)
{
  if (!gf_settings_validate (settings, error))
    return FALSE;
  g_object_set (gegl_config (), "tile-cache-size", TILE_CACHE_SIZE, NULL);
  *reply = (GfReply){ GF_NO_HANDLE };

  const GfStack stack = gf_drawable_set_stack (input);

  /* A dialog has said it already. */
  for (int i = 0; i < n_steps && mode != GIMP_RUN_INTERACTIVE; i++)
    gf_settings_inspect (&settings[i], &stack, &reply->notes);

  const gboolean done = do_work (input, settings, n_steps, reply, error);

  gf_reply_show (reply, mode);
  return done;
}

char *
gf_procedure_answer (const GfProcedure *procedure, const GfReply *reply)
{
  char *text = procedure->kind == GF_PROCEDURE_INFO ? gf_procedure_info ()
                                                    : gf_notes_join (&reply->notes, GF_NOTE_RESULT);

  return text ? text : g_strdup ("");
}

GimpPDBStatusType
gf_procedure_status (const GError *error)
{
  if (!error)
    return GIMP_PDB_CANCEL;
  return g_error_matches (error, GF_ERROR, GF_ERROR_ARGUMENT) ? GIMP_PDB_CALLING_ERROR
                                                              : GIMP_PDB_EXECUTION_ERROR;
}
