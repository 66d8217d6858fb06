/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Inverse Radon Transform, as a filter. */

#include "engine/filters/tomography/radon.h"
#include "engine/filters/tomography/scan-params.h"

typedef GfInverseRadonSettings Settings;

#define IS_FIELD(param, field) ((param)->offset == offsetof (Settings, field))

static gboolean
applies (const GfSettings *settings, const GfParam *param)
{
  const GfInverseRadonSettings *inverse = gf_inverse_radon_settings (settings);

  if (IS_FIELD (param, white_level) || IS_FIELD (param, black_level))
    return inverse->scan.values == GF_VALUES_TRANSMISSION;
  if (IS_FIELD (param, force))
    return inverse->find_center;
  if (IS_FIELD (param, scan.center_offset))
    return !inverse->find_center;
  if (IS_FIELD (param, solver.window) || IS_FIELD (param, solver.cutoff))
    return gf_method_filters (inverse->solver.method);
  if (IS_FIELD (param, solver.iterations) || IS_FIELD (param, solver.smoothing))
    return inverse->solver.method == GF_METHOD_ITERATIVE;
  return TRUE;
}

/* Whoever names part of the geometry does not want the record's. */
#define MANUAL "geometry=manual"

/* clang-format off */

static const GfChoice geometries[] = {
  [GF_GEOMETRY_RECORDED] = { "recorded", N_ ("As recorded") },
  [GF_GEOMETRY_MANUAL] = { "manual", N_ ("Manual") },
};

static const GfParam params[] = {
  { .name = "geometry", .label = N_ ("Geo_metry"),
    .tooltip = N_ ("Whether the geometry recorded in the image's comment is used, where it still fits"),
    GF_CHOICE (geometry, geometries, GF_GEOMETRY_MANUAL) },
  GF_SCAN_START_ANGLE (MANUAL),
  GF_SCAN_ANGLE_RANGE (MANUAL),
  GF_SCAN_INCLUDE_END (MANUAL),
  GF_SCAN_BIN_WIDTH (MANUAL),
  GF_SCAN_CENTER_OFFSET (MANUAL, 0),
  GF_SCAN_LAYOUT (MANUAL),
  { .name = "input", .label = N_ ("Val_ues"),
    .tooltip = N_ ("What the sinogram holds; a scanner's raw counts, bright in the open beam, are transmission"),
    GF_CHOICE (scan.values, gf_values_choices, GF_VALUES_TRANSMISSION), .implies = MANUAL },
  { .name = "width", .label = N_ ("_Width (px)"),
    .tooltip = N_ ("The slice's width; 0 means as recorded, else the detector's"),
    GF_INT (width, 0, 32768, 0), GF_SLIDER (0, 4096, 2, 0), .flags = GF_PARAM_ADVANCED },
  { .name = "height", .label = N_ ("Height (p_x)"),
    .tooltip = N_ ("The slice's height; 0 means as recorded, else the detector's"),
    GF_INT (height, 0, 32768, 0), GF_SLIDER (0, 4096, 2, 0), .flags = GF_PARAM_ADVANCED },
  { .name = "white-level", .label = N_ ("_White level"),
    .tooltip = N_ ("The open beam's value, in the layer's own numbers; 0 estimates it"),
    GF_DOUBLE (white_level, 0, G_MAXFLOAT, 0), GF_SLIDER (0, 65535, 3, 3),
    .flags = GF_PARAM_ADVANCED },
  { .name = "black-level", .label = N_ ("Blac_k level"),
    .tooltip = N_ ("The value with no beam, in the layer's own numbers"),
    GF_DOUBLE (black_level, 0, G_MAXFLOAT, 0), GF_SLIDER (0, 65535, 3, 3),
    .flags = GF_PARAM_ADVANCED },
  { .name = "find-center", .label = N_ ("Always _find the center"),
    .tooltip = N_ ("Measures the center offset from the data; needs a scan of 180 degrees or more"),
    GF_BOOLEAN (find_center, FALSE), .flags = GF_PARAM_ADVANCED },
  GF_SOLVER_PARAMS (N_ ("Filt_er"), N_ ("_Iterations")),
  { .name = "stretch", .label = N_ ("Stretch contr_ast"),
    .tooltip = N_ ("Maps the 0.1st and 99.9th percentiles to black and white, for viewing"),
    GF_BOOLEAN (stretch, FALSE) },
  GF_SMOOTHING_PARAM,
  GF_FORCE_PARAM (force),
};

static const GfResult results[] = {
  { .name = "center-offset", .blurb = N_ ("The center offset that was used, in bins"),
    .digits = 3, .printed_if = "find-center" },
};

static const char *const trials[] = {
  "method=fbp",
  "method=iterative iterations=2 width=100 height=100",
};

const GfFilter gf_inverse_radon_filter = {
  .name = "inverse-radon",
  .procedure = "plug-in-gpu-inverse-radon",
  .title = N_ ("Inverse Radon Transform"),
  .menu_label = N_ ("_Inverse Radon Transform..."),
  .submenu = N_ ("To_mography"),
  .blurb = N_ ("Reconstruct a slice from a sinogram"),
  GF_TABLE (params, params),
  GF_TABLE (trials, trials),
  GF_TABLE (results, results),
  .applies = applies,
  .flags = GF_FILTER_MAKES_IMAGE | GF_FILTER_OPENS_GROUPS,
  .work = &gf_inverse_radon_work,
};

/* clang-format on */
