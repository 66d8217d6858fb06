/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The arguments that describe a scan, for the table of a filter whose Settings has a `scan`. */

#pragma once

#include <glib/gi18n-lib.h>

#include "engine/filters/tomography/settings.h"

extern const GfChoice gf_layout_choices[], gf_values_choices[], gf_method_choices[],
    gf_window_choices[];

/* clang-format off */

#define GF_SCAN_START_ANGLE(implied) \
  { .name = "start-angle", .label = N_ ("Start an_gle (°)"), \
    .tooltip = N_ ("The first projection's angle, in degrees counter-clockwise; 0 sums the columns"), \
    GF_DOUBLE (scan.start_angle, -360, 360, 0), GF_SLIDER (-360, 360, 1, 2), .flags = GF_PARAM_ADVANCED, \
    .implies = (implied) }
#define GF_SCAN_ANGLE_RANGE(implied) \
  { .name = "angle-range", .label = N_ ("Angle ra_nge (°)"), \
    .tooltip = N_ ("How far the scan turns, in degrees; negative turns clockwise"), \
    GF_DOUBLE (scan.angle_range, -360, 360, 180), GF_SLIDER (-360, 360, 1, 2), .flags = GF_PARAM_NONZERO, \
    .implies = (implied) }
#define GF_SCAN_INCLUDE_END(implied) \
  { .name = "include-end", .label = N_ ("Include the _end angle"), \
    .tooltip = N_ ("The last projection lies at the end of the range, not one step before it"), \
    GF_BOOLEAN (scan.include_end, FALSE), .flags = GF_PARAM_ADVANCED, \
    .implies = (implied) }
#define GF_SCAN_BIN_WIDTH(implied) \
  { .name = "bin-width", .label = N_ ("Bin wi_dth (px)"), \
    .tooltip = N_ ("The width of a detector bin, in pixels"), \
    GF_DOUBLE (scan.bin_width, 0.1, 16, 1), GF_SLIDER (0.1, 16, 2, 3), .flags = GF_PARAM_ADVANCED, \
    .implies = (implied) }
#define GF_SCAN_CENTER_OFFSET(implied, param_flags) \
  { .name = "center-offset", .label = N_ ("Center offset (_bins)"), \
    .tooltip = N_ ("How far the axis of rotation lies from the middle of the detector, in bins"), \
    GF_DOUBLE (scan.center_offset, -16384, 16384, 0), GF_SLIDER (-100, 100, 1, 2), \
    .flags = (param_flags), .implies = (implied) }
#define GF_SCAN_LAYOUT(implied) \
  { .name = "layout", .label = N_ ("La_yout"), \
    .tooltip = N_ ("Whether each projection is a row or a column of the sinogram"), \
    GF_CHOICE (scan.layout, gf_layout_choices, GF_LAYOUT_COLUMNS), .flags = GF_PARAM_ADVANCED, \
    .implies = (implied) }

#define GF_FORCE_PARAM(field) \
  { .name = "force", .label = N_ ("Go on despite doubts"), \
    .tooltip = N_ ("Reconstructs even if the projections contradict the geometry, or leave it open"), \
    GF_BOOLEAN (field, FALSE), .flags = GF_PARAM_ADVANCED, .revision = 2 }

/* For a Settings with `remove_rings` and a `solver`. Each dialog has its own mnemonics free. */
#define GF_SOLVER_PARAMS(filter_label, iterations_label) \
  { .name = "remove-rings", .label = N_ ("Remove r_ings (bins)"), \
    .tooltip = N_ ("The width of the widest stripe to remove, in bins; dead bins are repaired too"), \
    GF_INT (remove_rings, 0, 101, 0), GF_SLIDER (0, 101, 2, 0) }, \
  { .name = "method", .label = N_ ("Me_thod"), \
    .tooltip = N_ ("Filtered back-projection suits full scans; Fourier does the same sooner without a card; iterative suits few or missing angles"), \
    GF_CHOICE (solver.method, gf_method_choices, GF_METHOD_FOURIER) }, \
  { .name = "filter", .label = (filter_label), \
    .tooltip = N_ ("Ramp is the sharpest; each later one trades more detail for less noise"), \
    GF_CHOICE (solver.window, gf_window_choices, GF_WINDOW_HANN) }, \
  { .name = "cutoff", .label = N_ ("Cutoff fre_quency"), \
    .tooltip = N_ ("The highest frequency kept, as a fraction of the finest possible"), \
    GF_DOUBLE (solver.cutoff, 0.05, 1, 1), GF_SLIDER (0.05, 1, 1, 2), .flags = GF_PARAM_ADVANCED }, \
  { .name = "iterations", .label = (iterations_label), \
    .tooltip = N_ ("More passes give more detail, and more noise"), \
    GF_INT (solver.iterations, 1, 1000, 20), GF_SLIDER (1, 200, 2, 0), .flags = GF_PARAM_ADVANCED }, \
  { .name = "non-negative", .label = N_ ("Nothing below _zero"), \
    .tooltip = N_ ("Keeps the slice at 0 or above"), \
    GF_BOOLEAN (solver.non_negative, FALSE), .flags = GF_PARAM_ADVANCED }

#define GF_SMOOTHING_PARAM \
  { .name = "smoothing", .label = N_ ("Smoothing"), \
    .tooltip = N_ ("Flattens streaks and noise, and keeps edges; 50 suits few views"), \
    GF_DOUBLE (solver.smoothing, 0, 100, 0), GF_SLIDER (0, 100, 1, 0), .revision = 2 }

/* clang-format on */
