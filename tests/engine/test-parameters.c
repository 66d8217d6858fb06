/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The public promise. Scripts and XCF files depend on every name, position, range, default and
 * choice below: lines may be added at the end of a filter, under a new revision, and choices at the
 * end of a list, but none may change. */

#include "engine/filters/list.h"

#define EDGES       "edge choice clamp,mirror,wrap,ignore"
#define AMOUNT      "amount double -500..100 = 100"
#define START_ANGLE "start-angle double -360..360 = 0"
#define ANGLE_RANGE "angle-range double -360..360 not 0 = 180"
#define INCLUDE_END "include-end boolean = false"
#define BIN_WIDTH   "bin-width double 0.1..16 = 1"
#define OFFSET      "center-offset double -16384..16384 = 0"
#define LAYOUT      "layout choice rows,columns = rows"
#define RECORDED    " recorded"

/* clang-format off */
static const char *const promise[][48] = {
  {
    "bilateral plug-in-gpu-bilateral gpufilters:bilateral",
    "spatial-sigma double 0..100 = 4",
    "range-sigma double 0..1000 = 30",
    "radius int 0..300 = 0",
    "similarity choice color,channel = color",
    "quality choice auto,exact = auto",
    "iterations int 1..20 = 1",
    (EDGES " = clamp"),
    "affect choice all,color,brightness = all",
    AMOUNT,
  },
  {
    "gaussian plug-in-gpu-gaussian gpufilters:gaussian",
    "sigma-x double 0..1500 = 4",
    "sigma-y double 0..1500 = 4",
    "light choice linear,perceptual = linear",
    (EDGES ",transparent = clamp"),
    AMOUNT,
    "dither boolean = false revision 2",
  },
  {
    "radon plug-in-gpu-radon -",
    "angles int 0..32768 = 0",
    START_ANGLE,
    ANGLE_RANGE,
    INCLUDE_END,
    "bins int 0..32768 = 0",
    BIN_WIDTH,
    OFFSET,
    LAYOUT,
    "scale choice display,sum = display",
  },
  {
    "inverse-radon plug-in-gpu-inverse-radon -",
    "geometry choice recorded,manual = recorded",
    (START_ANGLE RECORDED),
    (ANGLE_RANGE RECORDED),
    (INCLUDE_END RECORDED),
    (BIN_WIDTH RECORDED),
    (OFFSET RECORDED),
    (LAYOUT RECORDED),
    ("input choice display,sum,transmission = display" RECORDED),
    "width int 0..32768 = 0",
    "height int 0..32768 = 0",
    "white-level double 0..3.40282e+38 = 0",
    "black-level double 0..3.40282e+38 = 0",
    "find-center boolean = false",
    "remove-rings int 0..101 = 0",
    "method choice fbp,backprojection,iterative,fourier = fbp",
    "filter choice ramp,shepp-logan,cosine,hamming,hann = ramp",
    "cutoff double 0.05..1 = 1",
    "iterations int 1..1000 = 20",
    "non-negative boolean = false",
    "stretch boolean = false",
    "smoothing double 0..100 = 0 revision 2",
    "force boolean = false revision 2",
  },
  {
    "denoise plug-in-gpu-denoise gpufilters:denoise",
    "luminance double 0..200 = 100",
    "color double 0..200 = 100",
    "noise-level double 0..100 = 0",
    "amount double 0..100 = 100",
    "method choice wiener = wiener",
    "hot-pixels boolean = false revision 2",
  },
  {
    "background-blur plug-in-gpu-background-blur -",
    "sigma double 0..300 = 15",
    "map map = -1",
    "invert boolean = false",
    "dither boolean = true",
    "focus double 0..100 = 0 revision 2",
    "focus-depth double 0..100 = 0 revision 2",
    "aperture choice gaussian,disc = gaussian revision 2",
    "highlights double 0..100 = 0 revision 2",
  },
  {
    "tone-map plug-in-gpu-tone-map gpufilters:tone-map",
    "compression double 0..100 = 50",
    "detail double -100..300 = 0",
    "exposure double -10..10 = 0",
    "highlights double 0..100 = 100",
  },
  {
    "frequency-separation plug-in-gpu-frequency-separation -",
    "sigma double 0.5..300 = 8",
    "fine-sigma double 0..300 = 0",
    "method choice gaussian,bilateral = gaussian",
    "range-sigma double 1..1000 = 30",
  },
  {
    "straighten plug-in-gpu-straighten -",
    "max-angle double 1..45 = 15",
    "crop boolean = false",
    "measure-only boolean = false",
    "find-angle boolean = true",
    ("angle double -45..45 = 0" RECORDED),
  },
  {
    "reconstruct plug-in-gpu-reconstruct -",
    "scan file = ",
    "output file = ",
    "projections list = ",
    "flats list = ",
    "darks list = ",
    "input choice transmission,sum = transmission",
    "white-level double 0..3.40282e+38 = 0",
    "black-level double 0..3.40282e+38 = 0",
    "angles-file file = ",
    "find-angles boolean = true",
    START_ANGLE,
    ("angle-range double -3600..3600 not 0 = 180" RECORDED),
    (INCLUDE_END RECORDED),
    "axis choice vertical,horizontal = vertical",
    "find-center boolean = true",
    (OFFSET RECORDED),
    "find-tilt boolean = true",
    ("tilt double -30..30 = 0" RECORDED),
    "pixel-size double 0..1000 = 0",
    "source-distance double 0..1e+06 = 0",
    "detector-distance double 0..1e+06 = 0",
    "repair choice auto,none = auto",
    "binning int 1..64 = 1",
    "first-slice int 0..32767 = 0",
    "last-slice int -1..32767 = -1",
    "remove-rings int 0..101 = 0",
    "method choice fbp,backprojection,iterative,fourier = fbp",
    "filter choice ramp,shepp-logan,cosine,hamming,hann = ramp",
    "cutoff double 0.05..1 = 1",
    "iterations int 1..1000 = 20",
    "non-negative boolean = false",
    "source-offset double -32768..32768 = 0 revision 2",
    "force boolean = false revision 2",
    "beam-hardening double 0..2 = 0 revision 2",
    "delta-beta double 0..100000 = 0 revision 2",
    "energy double 0..10000 = 0 revision 2",
    "propagation-distance double 0..1e+06 = 0 revision 2",
    "smoothing double 0..100 = 0 revision 2",
  },
  {
    "deblur plug-in-gpu-deblur gpufilters:deblur",
    "sigma double 0..8 = 0",
    "denoise double 0..200 = 100",
    "amount double 0..100 = 100",
  },
};
/* clang-format on */

static char *
signature (const GfSettings *defaults, const GfParam *param)
{
  static const char *const types[] = {
    "double", "int", "boolean", "choice", "file", "list", "map"
  };
  g_autofree char *initial = gf_settings_format (defaults, param);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s %s", param->name, types[param->type]);
  if (param->type == GF_PARAM_CHOICE)
    for (int i = 0; i <= param->maximum; i++)
      g_string_append_printf (text, "%c%s", i ? ',' : ' ', param->choices[i].name);
  else if (param->type == GF_PARAM_DOUBLE || param->type == GF_PARAM_INT)
    g_string_append_printf (text, " %g..%g", param->minimum, param->maximum);
  g_string_append_printf (text, "%s = %s%s", param->flags & GF_PARAM_NONZERO ? " not 0" : "",
                          initial, param->implies ? RECORDED : "");
  if (param->revision)
    g_string_append_printf (text, " revision %d", param->revision);
  return g_string_free (text, FALSE);
}

static void
test_promise (void)
{
  for (gsize id = 0; id < G_N_ELEMENTS (promise); id++)
    {
      const GfFilter *filter = gf_filters[id];
      const GfSettings defaults = gf_settings_default (filter);
      g_autofree char *names = g_strjoin (" ", filter->name, filter->procedure,
                                          filter->operation ? filter->operation : "-", NULL);

      g_assert_cmpstr (names, ==, promise[id][0]);
      g_assert_true (gf_filter_find (filter->name) == filter);
      for (int i = 0; i < filter->n_params; i++)
        {
          g_autofree char *actual = signature (&defaults, &filter->params[i]);

          g_assert_cmpstr (actual, ==, promise[id][i + 1]);
          g_assert_true (gf_param_find (filter, filter->params[i].name) == &filter->params[i]);
        }
      g_assert_null (promise[id][filter->n_params + 1]);
      g_assert_null (gf_param_find (filter, "unknown"));
    }
  g_assert_null (gf_filters[G_N_ELEMENTS (promise)]);
  g_assert_null (gf_filter_find ("unknown"));
}

static void
test_own_fields (void)
{
  for (const GfFilter *const *each = gf_filters, *filter; (filter = *each); each++)
    for (int changed = 0; changed < filter->n_params; changed++)
      {
        GfSettings settings = gf_settings_default (filter);

        gf_settings_set (&settings, &filter->params[changed], -7);
        for (int i = 0; i < filter->n_params; i++)
          g_assert_cmpfloat (gf_settings_get (&settings, &filter->params[i]), ==,
                             i == changed ? -7 : filter->params[i].default_value);
      }
}

static void
test_ready_for_dialogs (void)
{
  for (const GfFilter *const *each = gf_filters, *filter; (filter = *each); each++)
    for (const GfParam *param = filter->params; param < filter->params + filter->n_params; param++)
      {
        g_assert_true (param->label && *param->label && param->tooltip && *param->tooltip);
        if (param->type != GF_PARAM_DOUBLE && param->type != GF_PARAM_INT)
          continue;
        g_assert_cmpfloat (param->minimum, <=, param->slider_minimum);
        g_assert_cmpfloat (param->slider_minimum, <=, param->default_value);
        g_assert_cmpfloat (param->default_value, <=, param->slider_maximum);
        g_assert_cmpfloat (param->slider_maximum, <=, param->maximum);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/parameters/promise", test_promise);
  g_test_add_func ("/parameters/own-fields", test_own_fields);
  g_test_add_func ("/parameters/ready-for-dialogs", test_ready_for_dialogs);
  return g_test_run ();
}
