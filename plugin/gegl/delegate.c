/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Does a procedure's work on a whole layer. Unlike a live filter's, it is one job, so that it
 * succeeds or fails as a whole and picks its back end as the procedure would. */

#include "plugin/gegl/operation.h"

#include <gegl-plugin.h>

#include "engine/filters/list.h"
#include "plugin/common/delegation.h"
#include "plugin/gegl/render.h"

enum
{
  PROP_REQUEST = 1,
  PROP_STATE
};

typedef struct
{
  GeglOperationFilter parent_instance;
  char *request;
} Delegate;

static GObjectClass *parent_class;
static GfDelegateState state = { .version = GF_VERSION };
G_LOCK_DEFINE_STATIC (state);

static void
record (const GfDelegateOutcome *outcome)
{
  G_LOCK (state);
  memmove (state.latest + 1, state.latest, sizeof state.latest - sizeof *outcome);
  state.latest[0] = *outcome;
  G_UNLOCK (state);
}

static char *
encode_state (void)
{
  GfBackendChoice choice;

  G_LOCK (state);
  GfDelegateState now = state;
  G_UNLOCK (state);

  now.has_card = gf_backend_has_card ();
  now.can_work =
      gf_backend_from_environment (&choice, NULL) && (choice != GF_BACKEND_GPU || now.has_card);
  g_object_get (gegl_config (), "threads", &now.n_threads, NULL);
  return g_base64_encode ((const guchar *) &now, sizeof now);
}

static gboolean
filter_whole (const GfFilter *filter, const char *settings, const GfChunk *chunk,
              GfDelegateOutcome *outcome, GError **error)
{
  g_auto (GfStep) step = { gf_settings_default (filter) };
  g_auto (GfNotes) notes = { 0 };
  GfRun run = { .notes = &notes, .skips_compiling = TRUE };

  g_debug ("Doing a procedure's work on %d x %d", chunk->area.width, chunk->area.height);
  if (!gf_settings_parse_all (&step.settings, settings, error)
      || !gf_render_once (&step, chunk, &run, error))
    return FALSE;
  outcome->results = gf_step_report (&step, &notes);

  g_autofree char *warnings = gf_notes_join (&notes, GF_NOTE_WARNING);

  g_utf8_strncpy (outcome->warnings, warnings ? warnings : "", (sizeof outcome->warnings - 1) / 4);
  return TRUE;
}

static gboolean
process (GeglOperation *operation, GeglBuffer *input, GeglBuffer *output, const GeglRectangle *area,
         int level)
{
  g_auto (GStrv) words = g_strsplit (((Delegate *) operation)->request, " ", 3);
  const GfFilter *filter = g_strv_length (words) == 3 ? gf_filter_find (words[1]) : NULL;
  GfDelegateOutcome outcome = { .ticket = filter ? (int) g_ascii_strtoll (words[0], NULL, 10) : 0 };
  g_autoptr (GError) error = NULL;

  if (!filter || !filter->operation || level != 0
      || !filter_whole (filter, words[2], &(GfChunk){ input, output, *area, *area }, &outcome,
                        &error))
    {
      gegl_buffer_copy (input, area, GEGL_ABYSS_NONE, output, area);
      if (!error)
        return TRUE;
      outcome.error_code = error->code;
      g_utf8_strncpy (outcome.error, error->message, (sizeof outcome.error - 1) / 4);
    }
  record (&outcome);
  return TRUE;
}

static GeglRectangle
get_whole (GeglOperation *operation, const GeglRectangle *area)
{
  const GeglRectangle *bounds = gegl_operation_source_get_bounding_box (operation, "input");

  return bounds && !gegl_rectangle_is_infinite_plane (bounds) ? *bounds : *area;
}

static GeglRectangle
get_required (GeglOperation *operation, G_GNUC_UNUSED const char *pad, const GeglRectangle *area)
{
  return get_whole (operation, area);
}

static void
set_property (GObject *object, guint id, const GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  Delegate *self = (Delegate *) object;

  if (id != PROP_REQUEST || !g_value_get_string (value))
    return;
  g_free (self->request);
  self->request = g_value_dup_string (value);
}

static void
get_property (GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  g_value_take_string (value, id == PROP_REQUEST ? g_strdup (((Delegate *) object)->request)
                                                 : encode_state ());
}

static void
finalize (GObject *object)
{
  g_free (((Delegate *) object)->request);
  parent_class->finalize (object);
}

static void
install_string (GObjectClass *class, guint id, const char *name)
{
  g_object_class_install_property (
      class, id, g_param_spec_string (name, name, name, "", G_PARAM_READWRITE | G_PARAM_CONSTRUCT));
}

static void
class_init (gpointer class, G_GNUC_UNUSED gpointer data)
{
  GObjectClass *object_class = class;
  GeglOperationClass *operation_class = class;

  g_type_plugin_use (g_type_get_plugin (G_TYPE_FROM_CLASS (class)));
  parent_class = g_type_class_peek_parent (class);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  operation_class->prepare = gf_render_prepare;
  operation_class->get_required_for_output = get_required;
  operation_class->get_invalidated_by_change = get_required;
  operation_class->get_cached_region = get_whole;
  operation_class->threaded = FALSE;
  GEGL_OPERATION_FILTER_CLASS (class)->process = process;

  gegl_operation_class_set_keys (operation_class, "name", GF_DELEGATE_OPERATION, "categories",
                                 "misc", "description", "For the plug-in's own use", NULL);
  install_string (class, PROP_REQUEST, GF_DELEGATE_REQUEST);
  install_string (class, PROP_STATE, GF_DELEGATE_STATE);
}

void
gf_delegate_register (GTypeModule *module)
{
  const GTypeInfo info = {
    .class_size = sizeof (GeglOperationFilterClass),
    .class_init = class_init,
    .instance_size = sizeof (Delegate),
  };

  g_type_module_register_type (module, GEGL_TYPE_OPERATION_FILTER, "GpuFiltersDelegate", &info, 0);
}
