/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A filter as a GEGL operation, which GIMP shows as a live filter. All are this one class, with a
 * GfFilter as its data.
 *
 * GIMP asks for chunks as small as a tile, whose margins can be the whole layer. So requests grow
 * to large blocks, which GEGL caches. GEGL asks for all of a block again if any of it is missing,
 * so the operation remembers what is still good, and a brush stroke costs only what it reaches. */

#include "plugin/gegl/operation.h"

#include <cairo.h>
#include <gegl-plugin.h>
#include <glib/gi18n-lib.h>

#include "plugin/common/properties.h"
#include "plugin/gegl/regions.h"
#include "plugin/gegl/render.h"

/* GIMP drops a saved filter whose version differs at all. Never change this. */
#define OPERATION_VERSION "1:0"

enum
{
  PROP_PRESET = 1,
  PROP_FIRST_PARAM
};

typedef struct
{
  GeglOperationFilter parent_instance;
  GfSettings custom;   /* the properties, but for the preset */
  int preset;          /* 0 is "custom", and n the filter's n-th. XCF stores that number */
  GfSettings settings; /* in effect */
  gboolean warned;

  GMutex lock;           /* guards the fields below */
  GWeakRef last_output;  /* the node's cache, if it has one */
  cairo_region_t *valid; /* the up-to-date part of last_output */
  GfStep measured;       /* keeps the input's measurement from chunk to chunk */
  int measured_level;
  GeglRectangle measured_bounds;
  cairo_region_t *retouched; /* the part of the result that is affected, since measuring */
} Operation;

typedef struct
{
  GeglOperationFilterClass parent_class;
  const GfFilter *filter;
} OperationClass;

static GeglOperationClass *parent_class;

static const GfSettings *
get_settings (GeglOperation *operation)
{
  return &((Operation *) operation)->settings;
}

static const GeglRectangle *
get_bounds (GeglOperation *operation)
{
  static const GeglRectangle nothing;
  const GeglRectangle *bounds = gegl_operation_source_get_bounding_box (operation, "input");

  return bounds ? bounds : &nothing;
}

static cairo_rectangle_int_t
to_cairo (const GeglRectangle *area)
{
  return (cairo_rectangle_int_t){ area->x, area->y, area->width, area->height };
}

static void
forget (Operation *self, const GeglRectangle *area)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const cairo_rectangle_int_t changed = to_cairo (area);

  cairo_region_subtract_rectangle (self->valid, &changed);
}

/* The box around what `output` lacks of `area`, which the caller must then write. */
static GeglRectangle
claim (Operation *self, GeglBuffer *output, const GeglRectangle *area)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GObject) last_output = g_weak_ref_get (&self->last_output);
  cairo_rectangle_int_t box = to_cairo (area);
  cairo_region_t *missing = cairo_region_create_rectangle (&box);

  if (last_output != G_OBJECT (output))
    {
      cairo_region_destroy (self->valid);
      self->valid = cairo_region_create ();
      g_weak_ref_set (&self->last_output, output);
    }
  if (cairo_region_subtract (missing, self->valid) == CAIRO_STATUS_SUCCESS)
    cairo_region_get_extents (missing, &box);
  cairo_region_union (self->valid, missing);
  cairo_region_destroy (missing);
  return (GeglRectangle){ box.x, box.y, box.width, box.height };
}

/* A step with any measurement that still holds. */
static GfStep
begin_step (Operation *self, int level)
{
  const GeglRectangle *bounds = get_bounds (GEGL_OPERATION (self));
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const GfSettings settings = gf_settings_reduce (&self->settings, 1 << level);

  if (level != self->measured_level || !gegl_rectangle_equal (bounds, &self->measured_bounds))
    gf_step_clear (&self->measured);
  if (!self->measured.measurement)
    cairo_region_subtract (self->retouched, self->retouched);
  self->measured_bounds = *bounds;
  self->measured_level = level;
  gf_step_set_settings (&self->measured, &settings);
  return (GfStep){ settings,
                   self->measured.measurement ? g_bytes_ref (self->measured.measurement) : NULL };
}

/* Takes over the step, for its measurement. */
static void
end_step (Operation *self, const GfStep *step)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  gf_step_clear (&self->measured);
  self->measured = *step;
}

/* At a reduced mipmap level, the input may have pixels at that level only. GEGL's rectangles are in
 * full-size coordinates all the same. */
static gboolean
process (GeglOperation *operation, GeglBuffer *input, GeglBuffer *output,
         const GeglRectangle *result, int level)
{
  Operation *self = (Operation *) operation;
  const GeglRectangle bounds = gf_region_at_level (get_bounds (operation), level);
  GfChunk chunk = { .input = input, .output = output, .level = level };
  g_autoptr (GError) error = NULL;

  gegl_rectangle_intersect (&chunk.area, result, get_bounds (operation));
  chunk.area =
      level == 0 ? claim (self, output, &chunk.area) : gf_region_at_level (&chunk.area, level);
  if (gegl_rectangle_is_empty (&chunk.area))
    return TRUE;
  g_debug ("Computing %d x %d at %d, %d in %s", chunk.area.width, chunk.area.height, chunk.area.x,
           chunk.area.y, babl_get_name (gegl_buffer_get_format (output)));

  GfStep step = begin_step (self, level);

  if (!step.measurement && gf_settings_needs (&step.settings).measures)
    g_debug ("Measuring the input");
  chunk.image = gf_region_image (&step.settings, &bounds, &chunk.area);
  if (!gf_render (&step, &chunk, &error) && !self->warned)
    {
      g_warning (GF_LIVE_FAILURE " %s", error->message);
      self->warned = TRUE;
    }
  end_step (self, &step);
  return TRUE;
}

static gboolean
measures_input (GeglOperation *operation)
{
  return gf_settings_needs (get_settings (operation)).measures
         && !gegl_rectangle_is_infinite_plane (get_bounds (operation));
}

/* Whether the next chunk is sure to find its measurement, though its level is not known yet. */
static gboolean
has_measured (Operation *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean has_levels;

  g_object_get (gegl_config (), "mipmap-rendering", &has_levels, NULL);
  return self->measured.measurement && self->measured_level == 0 && !has_levels
         && gegl_rectangle_equal (get_bounds (GEGL_OPERATION (self)), &self->measured_bounds)
         && gf_settings_agree (&self->measured.settings, &self->settings, GF_PARAM_MEASURED);
}

/* An input without a cache is computed again for each request, so all of it is asked for once. */
static GeglRectangle
get_required (GeglOperation *operation, G_GNUC_UNUSED const char *pad, const GeglRectangle *area)
{
  if (measures_input (operation) && !has_measured ((Operation *) operation))
    return *get_bounds (operation);
  return gf_region_reach (get_settings (operation), get_bounds (operation), area);
}

static double
count_pixels (const cairo_region_t *region)
{
  cairo_rectangle_int_t part;
  double count = 0;

  for (int i = 0; i < cairo_region_num_rectangles (region); i++)
    {
      cairo_region_get_rectangle (region, i, &part);
      count += (double) part.width * part.height;
    }
  return count;
}

/* A new measurement changes every pixel, so a filter that can keep its old one does, until half of
 * the result is affected. GIMP reports a large change tile by tile, and on several threads some
 * tiles go missing. Their neighbours' margins cover them. */
static GeglRectangle
get_invalidated (GeglOperation *operation, const char *pad, const GeglRectangle *area)
{
  Operation *self = (Operation *) operation;
  const GeglRectangle *bounds = get_bounds (operation);
  GeglRectangle reach = gf_region_reach (&self->settings, bounds, area);

  gegl_rectangle_intersect (&reach, &reach, bounds);

  const cairo_rectangle_int_t changed = to_cairo (&reach);

  g_mutex_lock (&self->lock);
  if (self->measured.measurement)
    cairo_region_union_rectangle (self->retouched, &changed);
  if (!gf_settings_needs (&self->settings).outlasts_retouching
      || 2 * count_pixels (self->retouched) >= (double) bounds->width * bounds->height)
    gf_step_clear (&self->measured);
  g_mutex_unlock (&self->lock);
  return get_required (operation, pad, area);
}

static GeglRectangle
get_cached_region (GeglOperation *operation, const GeglRectangle *area)
{
  return gf_region_blocks (get_settings (operation), get_bounds (operation), area);
}

static void
attach (GeglOperation *operation)
{
  parent_class->attach (operation);
  g_signal_connect_object (operation->node, "invalidated", G_CALLBACK (forget), operation,
                           G_CONNECT_SWAPPED);
}

static void
set_property (GObject *object, guint id, const GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  Operation *self = (Operation *) object;
  GfSettings *custom = &self->custom;

  if (id == PROP_PRESET)
    self->preset = g_value_get_enum (value);
  else
    gf_settings_set_value (custom, &custom->filter->params[id - PROP_FIRST_PARAM], value);
  self->settings = *custom;
  if (self->preset > 0)
    gf_settings_apply_preset (&self->settings, custom->filter->presets[self->preset - 1].name,
                              NULL);

  /* All is computed again now, so a new measurement costs little. */
  g_mutex_lock (&self->lock);
  if (!cairo_region_is_empty (self->retouched))
    gf_step_clear (&self->measured);
  g_mutex_unlock (&self->lock);
}

static void
get_property (GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  const Operation *self = (Operation *) object;
  const GfSettings *custom = &self->custom;

  if (id == PROP_PRESET)
    g_value_set_enum (value, self->preset);
  else
    gf_settings_get_value (custom, &custom->filter->params[id - PROP_FIRST_PARAM], value);
}

static void
finalize (GObject *object)
{
  Operation *self = (Operation *) object;

  gf_step_clear (&self->measured);
  cairo_region_destroy (self->valid);
  cairo_region_destroy (self->retouched);
  g_weak_ref_clear (&self->last_output);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
instance_init (GTypeInstance *instance, gpointer class)
{
  Operation *self = (Operation *) instance;

  self->settings = self->custom = gf_settings_default (((OperationClass *) class)->filter);
  self->valid = cairo_region_create ();
  self->retouched = cairo_region_create ();
  g_weak_ref_init (&self->last_output, NULL);
  g_mutex_init (&self->lock);
}

static void
describe (GeglOperationClass *class, const GfFilter *filter)
{
  /* TRANSLATORS: a filter's name, as it stands beside GIMP's own blurs. */
  g_autofree char *title = g_strdup_printf (_ ("%s (GPU)"), _ (filter->title));
  g_autofree char *menu_label = g_strconcat (title, "...", NULL);
  const char *category = filter->enhances ? "enhance" : "blur";
  const char *menu = filter->enhances ? "<Image>/Filters/Enhance" : "<Image>/Filters/Blur";

  gegl_operation_class_set_keys (class, "name", filter->operation, "op-version", OPERATION_VERSION,
                                 "title", title, "description", _ (filter->blurb), "categories",
                                 category, "gimp:menu-path", menu, "gimp:menu-label", menu_label,
                                 NULL);
}

/* GIMP only ever writes to an operation, so a preset cannot move the other controls as it does in
 * our dialogs. It stands in for them, and they turn grey. */
static GParamSpec *
preset_spec_new (const GfFilter *filter)
{
  g_autofree GfChoice *choices = g_new (GfChoice, filter->n_presets + 1);
  GfParam param = {
    .name = "preset", .type = GF_PARAM_CHOICE, .maximum = filter->n_presets, .choices = choices
  };

  param.label = N_ ("Pr_eset");
  param.tooltip = N_ ("Settings for a common job. Choose Custom to set your own");
  choices[0] = (GfChoice){ "custom", N_ ("Custom") };
  for (int i = 0; i < filter->n_presets; i++)
    choices[i + 1] = (GfChoice){ filter->presets[i].name, filter->presets[i].label };
  return gf_param_spec_new (filter, &param);
}

static void
install_properties (GObjectClass *class, const GfFilter *filter)
{
  if (filter->n_presets > 0)
    g_object_class_install_property (class, PROP_PRESET, preset_spec_new (filter));
  for (int i = 0; i < filter->n_params; i++)
    {
      GParamSpec *spec = gf_param_spec_new (filter, &filter->params[i]);

      if (filter->n_presets > 0)
        gegl_param_spec_set_property_key (spec, "sensitive", "preset {custom}");
      g_object_class_install_property (class, PROP_FIRST_PARAM + i, spec);
    }
}

static void
class_init (gpointer class, gpointer filter)
{
  GObjectClass *object_class = class;
  GeglOperationClass *operation_class = class;

  /* From here on, types and the engine's threads point into the module: it must stay loaded. */
  g_type_plugin_use (g_type_get_plugin (G_TYPE_FROM_CLASS (class)));

  parent_class = g_type_class_peek_parent (class);
  ((OperationClass *) class)->filter = filter;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  operation_class->attach = attach;
  operation_class->prepare = gf_render_prepare;
  operation_class->get_required_for_output = get_required;
  operation_class->get_invalidated_by_change = get_invalidated;
  operation_class->get_cached_region = get_cached_region;
  operation_class->threaded = FALSE; /* the engine divides the work itself */
  GEGL_OPERATION_FILTER_CLASS (class)->process = process;
  describe (operation_class, filter);
  install_properties (object_class, filter);
}

void
gf_operation_register (GTypeModule *module, const GfFilter *filter)
{
  g_autofree char *name = g_strconcat ("GpuFilters-", filter->name, NULL);
  const GTypeInfo info = {
    .class_size = sizeof (OperationClass),
    .class_init = class_init,
    .class_data = filter,
    .instance_size = sizeof (Operation),
    .instance_init = instance_init,
  };

  g_type_module_register_type (module, GEGL_TYPE_OPERATION_FILTER, name, &info, 0);
}
