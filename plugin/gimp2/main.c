/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The procedures in GIMP 2.10, which checks no argument's range and keeps no last values. */

#include <locale.h>

#include "batch/steps.h"
#include "plugin/common/procedure.h"

/* A procedure that takes no image has only the first. */
static const GimpParamDef leading_arguments[] = {
  { GIMP_PDB_INT32, "run-mode",
    "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }" },
  { GIMP_PDB_IMAGE, "image", "The input image" },
  { GIMP_PDB_DRAWABLE, "drawable", "The input drawable" },
};

static const GimpPDBArgType argument_types[] = {
  [GF_PARAM_FILE] = GIMP_PDB_STRING,   [GF_PARAM_LIST] = GIMP_PDB_STRING,
  [GF_PARAM_DOUBLE] = GIMP_PDB_FLOAT,  [GF_PARAM_INT] = GIMP_PDB_INT32,
  [GF_PARAM_BOOLEAN] = GIMP_PDB_INT32, [GF_PARAM_CHOICE] = GIMP_PDB_STRING,
  [GF_PARAM_MAP] = GIMP_PDB_DRAWABLE,
};

static char *
find_catalogues (void)
{
  g_autofree char *folder = g_path_get_dirname (gimp_get_progname ());

  return g_build_filename (folder, "locale", NULL);
}

static void
define (GArray *list, GimpPDBArgType type, const char *name, const char *blurb)
{
  if (name)
    g_array_append_vals (list, &(GimpParamDef){ type, (char *) name, (char *) blurb }, 1);
}

/* The dialog and the last values have a filter's later arguments too. */
static void
install (const GfProcedure *procedure)
{
  const GfFilter *filter = procedure->filter;
  g_autoptr (GArray) arguments = g_array_new (FALSE, FALSE, sizeof (GimpParamDef));
  g_autoptr (GArray) results = g_array_new (FALSE, FALSE, sizeof (GimpParamDef));
  g_autofree char *path = g_strjoin ("/", GF_MENU_PATH, procedure->submenu, NULL);

  g_array_append_vals (arguments, leading_arguments,
                       procedure->takes_image ? G_N_ELEMENTS (leading_arguments) : 1);
  for (int i = 0; filter && i < procedure->n_first; i++)
    {
      const GfParam *param = &filter->params[i];
      g_autofree char *range = gf_param_describe_range (param);
      g_autofree char *blurb = g_strdup_printf ("%s (%s)", param->tooltip, range);

      define (arguments, argument_types[param->type], param->name, g_intern_string (blurb));
    }
  for (const GfArgument *text = procedure->texts; text->name; text++)
    define (arguments, GIMP_PDB_STRING, text->name, text->blurb);
  define (arguments, GIMP_PDB_INT32, procedure->overwrite.name, procedure->overwrite.blurb);

  if (procedure->makes_image)
    define (results, GIMP_PDB_IMAGE, "new-image", GF_NEW_IMAGE_BLURB);
  for (int i = 0; filter && i < filter->n_results; i++)
    define (results, GIMP_PDB_FLOAT, filter->results[i].name, filter->results[i].blurb);
  define (results, GIMP_PDB_STRING, procedure->answer.name, procedure->answer.blurb);

  gimp_install_procedure (procedure->name, procedure->blurb, "", GF_AUTHORS, GF_AUTHORS, GF_YEAR,
                          procedure->menu_label, procedure->takes_image ? GF_IMAGE_TYPES : NULL,
                          GIMP_PLUGIN, (int) arguments->len, (int) results->len,
                          (GimpParamDef *) arguments->data, (GimpParamDef *) results->data);
  if (procedure->submenu)
    gimp_plugin_menu_branch_register (GF_MENU_PATH, procedure->submenu);
  if (procedure->menu_label)
    gimp_plugin_menu_register (procedure->name, path);
}

/* GIMP itself translates the labels and blurbs. */
static void
query (void)
{
  g_autofree char *catalogues = find_catalogues ();

  gimp_plugin_domain_register (GETTEXT_PACKAGE, catalogues);
  for (const GfProcedure *procedure = gf_procedures (); procedure->name; procedure++)
    install (procedure);
}

/* A choice may be followed by "name=value" pairs. That is how a call by position reaches the
 * arguments that were added later. */
static gboolean
read_arguments (GfSettings *settings, const GimpParam *values, int n_values, GError **error)
{
  const GfFilter *filter = settings->filter;
  g_autoptr (GString) named = g_string_new (NULL);
  g_auto (GStrv) assignments = NULL;

  for (int i = 0; i < MIN (n_values, filter->n_params); i++)
    {
      const GfParam *param = &filter->params[i];
      const GimpParamData *value = &values[i].data;

      if (argument_types[param->type] != GIMP_PDB_STRING)
        {
          gf_settings_set (settings, param,
                           param->type == GF_PARAM_DOUBLE ? value->d_float : value->d_int32);
          continue;
        }

      g_autofree char *text = g_strdup (value->d_string ? value->d_string : "");
      char *pairs =
          param->type == GF_PARAM_CHOICE && strchr (text, '=') ? strchr (text, ' ') : NULL;

      if (pairs)
        {
          g_string_append (named, pairs);
          *pairs = '\0';
        }
      if (!gf_settings_parse (settings, param, text, error))
        return FALSE;
    }
  return named->len == 0
         || (g_shell_parse_argv (named->str, NULL, &assignments, error)
             && gf_parse_assignments (settings, (const char *const *) assignments, error));
}

/* What the dialog last saved. A script starts from the defaults. */
static GfSettings
load_last_values (const GfFilter *filter, GimpRunMode mode)
{
  GfSettings settings = gf_settings_default (filter);
  const int size = mode == GIMP_RUN_NONINTERACTIVE ? 0 : gimp_get_data_size (filter->procedure);
  g_autofree char *text = g_malloc0 (size + 1);

  if (size > 0 && gimp_get_data (filter->procedure, text))
    gf_settings_parse_all (&settings, text, NULL);
  return settings;
}

static gboolean
unpack (const GfProcedure *procedure, const GimpParam *values, int n_values, GfCall *call,
        GError **error)
{
  const GimpParam *end = values + n_values;

  call->mode = n_values > 0 ? (values++)->data.d_int32 : GIMP_RUN_NONINTERACTIVE;
  if (procedure->takes_image)
    {
      call->image = (values++)->data.d_image;
      call->drawables = &(values++)->data.d_drawable;
      call->n_drawables = *call->drawables != GF_NO_HANDLE;
    }
  for (int i = 0; procedure->texts[i].name; i++)
    call->texts[i] =
        g_strdup (values + i < end && values[i].data.d_string ? values[i].data.d_string : "");
  if (procedure->filter)
    call->settings = load_last_values (procedure->filter, call->mode);
  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    return TRUE;
  if (procedure->overwrite.name)
    call->overwrite = values < end && (--end)->type == GIMP_PDB_INT32 && end->data.d_int32;
  return !procedure->filter
         || read_arguments (&call->settings, values, (int) (end - values), error);
}

static void
run (const char *name, int n_values, const GimpParam *values, int *n_returned, GimpParam **returned)
{
  /* libgimp reads these, and the strings in them, after we return. */
  static GimpParam answer[2 + GF_MAX_RESULTS];
  const GfProcedure *procedure = gf_procedure_find (name);
  g_autofree char *catalogues = find_catalogues ();
  g_autoptr (GError) error = NULL;
  g_auto (GfCall) call = { .reply = { GF_NO_HANDLE } };
  GimpParam *next = answer;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, catalogues);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  gimp_plugin_set_pdb_error_handler (GIMP_PDB_ERROR_HANDLER_PLUGIN);
  if (unpack (procedure, values, n_values, &call, &error) && procedure->run (&call, &error))
    {
      *next++ = (GimpParam){ GIMP_PDB_STATUS, { .d_status = GIMP_PDB_SUCCESS } };
      if (procedure->makes_image)
        *next++ = (GimpParam){ GIMP_PDB_IMAGE, { .d_image = call.reply.image } };
      for (int i = 0; procedure->filter && i < procedure->filter->n_results; i++)
        *next++ = (GimpParam){ GIMP_PDB_FLOAT, { .d_float = call.reply.results.values[i] } };
      if (procedure->answer.name)
        *next++ = (GimpParam){ GIMP_PDB_STRING, { .d_string = gf_call_answer (&call) } };
    }
  else
    {
      *next++ = (GimpParam){ GIMP_PDB_STATUS, { .d_status = gf_procedure_status (error) } };
      if (error)
        *next++ = (GimpParam){ GIMP_PDB_STRING, { .d_string = g_strdup (error->message) } };
    }
  *returned = answer;
  *n_returned = (int) (next - answer);
}

const GimpPlugInInfo PLUG_IN_INFO = { .query_proc = query, .run_proc = run };

MAIN ()
