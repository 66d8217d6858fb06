/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/gaussian/gaussian.h"

#include <glib/gi18n-lib.h>

typedef GfGaussianSettings Settings;

/* clang-format off */

static const GfChoice lights[] = {
  [GF_LIGHT_LINEAR] = { "linear", N_ ("Linear light") },
  [GF_LIGHT_PERCEPTUAL] = { "perceptual", N_ ("Perceptual") },
};

static const GfParam params[] = {
  { .name = "sigma-x", .label = N_ ("Size _X (px)"),
    .tooltip = N_ ("The horizontal standard deviation, in pixels; 0 leaves this direction alone"),
    GF_DOUBLE (sigma_x, 0, 1500, 4), GF_SLIDER (0, 200, 3, 2),
    .flags = GF_PARAM_LENGTH, .pair = "sigma" },
  { .name = "sigma-y", .label = N_ ("Size _Y (px)"),
    .tooltip = N_ ("The vertical standard deviation, in pixels; 0 leaves this direction alone"),
    GF_DOUBLE (sigma_y, 0, 1500, 4), GF_SLIDER (0, 200, 3, 2),
    .flags = GF_PARAM_LENGTH, .pair = "sigma" },
  { .name = "light", .label = N_ ("_Blur in"),
    .tooltip = N_ ("Linear light blurs as a lens does; perceptual blurs an ordinary image's stored numbers"),
    GF_CHOICE (light, lights, GF_LIGHT_PERCEPTUAL), .flags = GF_PARAM_ADVANCED },
  GF_EDGE_PARAM (edge, GF_EDGE_TRANSPARENT),
  { .name = "amount", .label = N_ ("_Amount (%)"),
    .tooltip = N_ ("How much of the blur is applied; below 0 it sharpens"),
    GF_DOUBLE (amount, -500, 100, 100), GF_SLIDER (-200, 100, 1, 0) },
  GF_DITHER_PARAM (dither, FALSE, .revision = 2),
};

static const GfPreset presets[] = {
  { .name = "sharpen", .label = N_ ("Sharpen"),
    .arguments = "sigma-x=1 sigma-y=1 light=perceptual amount=-100" },
};

static const char *const trials[] = {
  "sigma-x=0.7 sigma-y=0.7", "sigma-x=1.7 sigma-y=1.7", "sigma-x=3.5 sigma-y=3.5",
  "sigma-x=5 sigma-y=5", "sigma-x=6 sigma-y=6 amount=-100", "sigma-x=9 sigma-y=9",
  "sigma-x=30 sigma-y=30", "sigma-x=400 sigma-y=400", "sigma-x=7.9 sigma-y=7.9 amount=-100",
};

const GfFilter gf_gaussian_filter = {
  .name = "gaussian",
  .procedure = "plug-in-gpu-gaussian",
  .operation = "gpufilters:gaussian",
  .title = N_ ("Gaussian Blur"),
  .menu_label = N_ ("_Gaussian Blur..."),
  .blurb = N_ ("Blur or sharpen the image evenly"),
  GF_TABLE (params, params),
  GF_TABLE (trials, trials),
  GF_TABLE (presets, presets),
  .flags = GF_FILTER_TAKES_VOLUMES,
  .work = &gf_gaussian_work,
};

/* clang-format on */
