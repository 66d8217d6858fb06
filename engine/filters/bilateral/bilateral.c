/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/bilateral/bilateral.h"

#include <glib/gi18n-lib.h>

typedef GfBilateralSettings Settings;

/* clang-format off */

static const GfChoice similarities[] = {
  [GF_SIMILARITY_COLOR] = { "color", N_ ("Whole color") },
  [GF_SIMILARITY_CHANNEL] = { "channel", N_ ("Each channel") },
};
static const GfChoice qualities[] = {
  [GF_QUALITY_AUTO] = { "auto", N_ ("Automatic") },
  [GF_QUALITY_EXACT] = { "exact", N_ ("Exact") },
};
static const GfChoice affects[] = {
  [GF_AFFECT_ALL] = { "all", N_ ("Everything") },
  [GF_AFFECT_COLOR] = { "color", N_ ("Color only") },
  [GF_AFFECT_BRIGHTNESS] = { "brightness", N_ ("Brightness only") },
};

static const GfParam params[] = {
  { .name = "spatial-sigma", .label = N_ ("Si_ze (px)"),
    .tooltip = N_ ("How far the smoothing reaches: the standard deviation, in pixels"),
    GF_DOUBLE (spatial_sigma, 0, 100, 4), GF_SLIDER (0, 100, 3, 2), .flags = GF_PARAM_LENGTH },
  { .name = "range-sigma", .label = N_ ("_Threshold (levels)"),
    .tooltip = N_ ("Differences well below this many 8-bit levels are smoothed; larger ones stay as edges"),
    GF_DOUBLE (range_sigma, 0, 1000, 30), GF_SLIDER (0, 255, 2, 1) },
  { .name = "radius", .label = N_ ("_Window radius (px)"),
    .tooltip = N_ ("Half the width of the square window; 0 means three times the size"),
    GF_INT (radius, 0, 300, 0), GF_SLIDER (0, 300, 2, 0),
    .flags = GF_PARAM_ADVANCED | GF_PARAM_LENGTH },
  { .name = "similarity", .label = N_ ("Co_mpare"),
    .tooltip = N_ ("Whether neighbors are compared by their whole color or in each channel on its own"),
    GF_CHOICE (similarity, similarities, GF_SIMILARITY_CHANNEL),
    .flags = GF_PARAM_ADVANCED },
  { .name = "quality", .label = N_ ("_Quality"),
    .tooltip = N_ ("Automatic is exact up to a radius of 12 and may approximate above it, which is far faster"),
    GF_CHOICE (quality, qualities, GF_QUALITY_EXACT), .flags = GF_PARAM_ADVANCED },
  { .name = "iterations", .label = N_ ("_Iterations"),
    .tooltip = N_ ("How many times the filter is applied"),
    GF_INT (iterations, 1, 20, 1), GF_SLIDER (1, 20, 1, 0), .flags = GF_PARAM_ADVANCED },
  GF_EDGE_PARAM (edge, GF_EDGE_IGNORE),
  { .name = "affect", .label = N_ ("A_ffect"),
    .tooltip = N_ ("Which part of the change is kept"),
    GF_CHOICE (affect, affects, GF_AFFECT_BRIGHTNESS), .flags = GF_PARAM_ADVANCED },
  { .name = "amount", .label = N_ ("_Amount (%)"),
    .tooltip = N_ ("How much of the smoothing is applied; below 0 it enhances detail"),
    GF_DOUBLE (amount, -500, 100, 100), GF_SLIDER (-200, 100, 1, 0) },
};

static const GfPreset presets[] = {
  { .name = "denoise", .label = N_ ("Denoise"),
    .arguments = "spatial-sigma=1.5 range-sigma=20" },
  { .name = "color-noise", .label = N_ ("Remove color noise"),
    .arguments = "spatial-sigma=6 range-sigma=45 affect=color" },
  { .name = "smooth-skin", .label = N_ ("Smooth skin"),
    .arguments = "range-sigma=25 amount=55" },
  { .name = "cartoon", .label = N_ ("Cartoon"),
    .arguments = "spatial-sigma=3 range-sigma=20 iterations=4" },
  { .name = "enhance-detail", .label = N_ ("Enhance detail"),
    .arguments = "amount=-100" },
};

static const char *const trials[] = {
  "radius=1", "radius=1 similarity=channel", "radius=1 edge=ignore", "radius=2", "radius=3", "radius=4",
  "radius=5", "radius=5 similarity=channel", "radius=5 edge=ignore",
  "spatial-sigma=12",
  "spatial-sigma=12 similarity=channel",
};

const GfFilter gf_bilateral_filter = {
  .name = "bilateral",
  .procedure = "plug-in-gpu-bilateral",
  .operation = "gpufilters:bilateral",
  .title = N_ ("Bilateral Blur"),
  .menu_label = N_ ("_Bilateral Blur..."),
  .blurb = N_ ("Smooth skin or noise and keep edges: a surface blur"),
  GF_TABLE (params, params),
  GF_TABLE (trials, trials),
  GF_TABLE (presets, presets),
  .validate = gf_bilateral_validate,
  .flags = GF_FILTER_TAKES_VOLUMES,
  .work = &gf_bilateral_work,
};

/* clang-format on */
