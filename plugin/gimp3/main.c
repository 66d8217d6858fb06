/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The procedures in GIMP 3. libgimp keeps last values and binds the catalogues in locale/. */

#include "plugin/common/procedure.h"
#include "plugin/common/properties.h"

#define GF_TYPE_PLUG_IN (gf_plug_in_get_type ())
G_DECLARE_FINAL_TYPE (GfPlugIn, gf_plug_in, GF, PLUG_IN, GimpPlugIn)

struct _GfPlugIn
{
  GimpPlugIn parent_instance;
};

G_DEFINE_TYPE (GfPlugIn, gf_plug_in, GIMP_TYPE_PLUG_IN)

/* Fills in the rest of the call from the config. */
static GimpValueArray *
run (GimpProcedure *procedure, const GfProcedure *ours, GfCall *call)
{
  GError *error = NULL;

  if (ours->filter)
    call->settings = gf_settings_from_object (ours->filter, call->config);
  for (int i = 0; ours->texts[i].name; i++)
    {
      g_autofree char *text = NULL;

      g_object_get (call->config, ours->texts[i].name, &text, NULL);
      call->texts[i] = g_strdup (text ? text : "");
    }
  if (ours->overwrite.name)
    g_object_get (call->config, ours->overwrite.name, &call->overwrite, NULL);
  gimp_plug_in_set_pdb_error_handler (gimp_get_plug_in (), GIMP_PDB_ERROR_HANDLER_PLUGIN);
  if (!ours->run (call, &error))
    return gimp_procedure_new_return_values (procedure, gf_procedure_status (error), error);

  GimpValueArray *values = gimp_procedure_new_return_values (procedure, GIMP_PDB_SUCCESS, NULL);

  if (ours->makes_image)
    GIMP_VALUES_SET_IMAGE (values, 1, call->reply.image);
  for (int i = 0; ours->filter && i < ours->filter->n_results; i++)
    GIMP_VALUES_SET_DOUBLE (values, 1 + ours->makes_image + i, call->reply.results.values[i]);
  if (ours->answer.name)
    GIMP_VALUES_TAKE_STRING (values, 1, gf_call_answer (call));
  return values;
}

/* Moves those of `items`, or of their members, that are in `rest` to `sorted`. Frees `items`. */
static void
pick (GimpItem **items, GPtrArray *rest, GPtrArray *sorted)
{
  for (GimpItem **item = items; *item && rest->len > 0; item++)
    {
      if (g_ptr_array_remove (rest, *item))
        g_ptr_array_add (sorted, *item);
      if (GIMP_IS_GROUP_LAYER (*item))
        pick (gimp_item_get_children (*item), rest, sorted);
    }
  g_free (items);
}

/* GIMP lists selected layers in no fixed order, and a stack of slices must keep its own. */
static GimpValueArray *
run_on_image (GimpProcedure *procedure, GimpRunMode mode, GimpImage *image,
              GimpDrawable **drawables, GimpProcedureConfig *config, gpointer ours)
{
  GPtrArray *rest = g_ptr_array_new ();
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  for (GimpDrawable **drawable = drawables; drawable && *drawable; drawable++)
    g_ptr_array_add (rest, *drawable);
  pick ((GimpItem **) gimp_image_get_layers (image), rest, sorted);
  pick ((GimpItem **) gimp_image_get_channels (image), rest, sorted);
  g_ptr_array_extend_and_steal (sorted, rest);

  g_auto (GfCall)
      call = { mode, .image = image, sorted->pdata, (int) sorted->len, config, gf_delegate };

  return run (procedure, ours, &call);
}

static GimpValueArray *
run_without_image (GimpProcedure *procedure, GimpProcedureConfig *config, gpointer ours)
{
  g_auto (GfCall) call = { .config = config };

  g_object_get (config, "run-mode", &call.mode, NULL);
  return run (procedure, ours, &call);
}

static GimpChoice *
make_choice (const GfParam *param)
{
  GimpChoice *choice = gimp_choice_new ();

  for (int i = 0; i <= param->maximum; i++)
    gimp_choice_add (choice, param->choices[i].name, i, _ (param->choices[i].label), NULL);
  return choice;
}

static void
add_argument (GimpProcedure *procedure, const GfParam *param)
{
  const char *label = _ (param->label), *tooltip = _ (param->tooltip);

  switch (param->type)
    {
    case GF_PARAM_DOUBLE:
      gimp_procedure_add_double_argument (procedure, param->name, label, tooltip, param->minimum,
                                          param->maximum, param->default_value, G_PARAM_READWRITE);
      break;
    case GF_PARAM_INT:
      gimp_procedure_add_int_argument (procedure, param->name, label, tooltip, (int) param->minimum,
                                       (int) param->maximum, (int) param->default_value,
                                       G_PARAM_READWRITE);
      break;
    case GF_PARAM_BOOLEAN:
      gimp_procedure_add_boolean_argument (procedure, param->name, label, tooltip,
                                           param->default_value != 0, G_PARAM_READWRITE);
      break;
    case GF_PARAM_FILE: /* not a GFile, which would drop the slash that asks for a folder */
    case GF_PARAM_LIST:
      gimp_procedure_add_string_argument (procedure, param->name, label, tooltip, "",
                                          G_PARAM_READWRITE);
      break;
    case GF_PARAM_CHOICE:
      gimp_procedure_add_choice_argument (
          procedure, param->name, label, tooltip, make_choice (param),
          param->choices[(int) param->default_value].name, G_PARAM_READWRITE);
      break;
    case GF_PARAM_MAP:
      /* GIMP cannot save a drawable, and warns if it is asked to. */
      gimp_procedure_add_drawable_argument (procedure, param->name, label, tooltip, TRUE,
                                            G_PARAM_READWRITE | GIMP_PARAM_DONT_SERIALIZE);
      break;
    }
}

/* With the arguments that GIMP puts first. */
static GimpProcedure *
procedure_new (GimpPlugIn *plug_in, const GfProcedure *ours)
{
  GimpProcedure *procedure;

  if (ours->takes_image)
    {
      procedure = gimp_image_procedure_new (plug_in, ours->name, GIMP_PDB_PROC_TYPE_PLUGIN,
                                            run_on_image, (gpointer) ours, NULL);
      gimp_procedure_set_image_types (procedure, GF_IMAGE_TYPES);
      gimp_procedure_set_sensitivity_mask (procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE
                                                          | GIMP_PROCEDURE_SENSITIVE_DRAWABLES);
      return procedure;
    }
  procedure = gimp_procedure_new (plug_in, ours->name, GIMP_PDB_PROC_TYPE_PLUGIN, run_without_image,
                                  (gpointer) ours, NULL);
  if (ours->menu_label)
    gimp_procedure_set_sensitivity_mask (procedure, GIMP_PROCEDURE_SENSITIVE_ALWAYS);
  gimp_procedure_add_enum_argument (procedure, "run-mode", NULL, "The run mode", GIMP_TYPE_RUN_MODE,
                                    GIMP_RUN_NONINTERACTIVE, G_PARAM_READWRITE);
  return procedure;
}

static GimpProcedure *
create_procedure (GimpPlugIn *plug_in, const char *name)
{
  const GfProcedure *ours = gf_procedure_find (name);
  const GfFilter *filter = ours->filter;
  GimpProcedure *procedure = procedure_new (plug_in, ours);
  g_autofree char *path =
      g_strjoin ("/", GF_MENU_PATH, ours->submenu ? _ (ours->submenu) : NULL, NULL);

  gimp_procedure_set_documentation (procedure, _ (ours->blurb), NULL, NULL);
  gimp_procedure_set_attribution (procedure, GF_AUTHORS, GF_AUTHORS, GF_YEAR);
  if (ours->menu_label)
    {
      gimp_procedure_set_menu_label (procedure, _ (ours->menu_label));
      gimp_procedure_add_menu_path (procedure, path);
    }

  for (int i = 0; filter && i < ours->n_first; i++)
    add_argument (procedure, &filter->params[i]);
  for (const GfArgument *text = ours->texts; text->name; text++)
    gimp_procedure_add_string_argument (procedure, text->name, NULL, _ (text->blurb), "",
                                        G_PARAM_READWRITE);
  if (ours->overwrite.name)
    gimp_procedure_add_boolean_argument (procedure, ours->overwrite.name, NULL,
                                         _ (ours->overwrite.blurb), FALSE, G_PARAM_READWRITE);
  for (int i = ours->n_first; filter && i < filter->n_params; i++)
    add_argument (procedure, &filter->params[i]);

  if (ours->makes_image)
    gimp_procedure_add_image_return_value (procedure, "new-image", NULL, _ (GF_NEW_IMAGE_BLURB),
                                           FALSE, G_PARAM_READWRITE);
  for (int i = 0; filter && i < filter->n_results; i++)
    gimp_procedure_add_double_return_value (procedure, filter->results[i].name, NULL,
                                            _ (filter->results[i].blurb), -G_MAXDOUBLE, G_MAXDOUBLE,
                                            0, G_PARAM_READWRITE);
  if (ours->answer.name)
    gimp_procedure_add_string_return_value (procedure, ours->answer.name, NULL,
                                            _ (ours->answer.blurb), NULL, G_PARAM_READWRITE);
  return procedure;
}

static GList *
query_procedures (G_GNUC_UNUSED GimpPlugIn *plug_in)
{
  GList *names = NULL;

  for (const GfProcedure *ours = gf_procedures (); ours->name; ours++)
    names = g_list_append (names, g_strdup (ours->name));
  return names;
}

static void
gf_plug_in_class_init (GfPlugInClass *class)
{
  GIMP_PLUG_IN_CLASS (class)->query_procedures = query_procedures;
  GIMP_PLUG_IN_CLASS (class)->create_procedure = create_procedure;
}

static void
gf_plug_in_init (G_GNUC_UNUSED GfPlugIn *plug_in)
{
}

/* Before libgimp starts babl, which would take 150 ms to time look-up tables if its cache of
 * conversions has one that could use them. */
static void __attribute__ ((constructor)) forgo_babl_tables (void)
{
  g_setenv ("BABL_LUT", "0", FALSE);
}

GIMP_MAIN (GF_TYPE_PLUG_IN)
