/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reconstruct Scan: from a scanner's files to a volume. */

#include "engine/filters/tomography/scan-params.h"

typedef GfReconstructSettings Settings;

#define IS_FIELD(param, field) ((param)->offset == offsetof (Settings, field))

static gboolean
applies (const GfSettings *settings, const GfParam *param)
{
  const Settings *own = gf_reconstruct_settings (settings);

  if (IS_FIELD (param, detector.white_level) || IS_FIELD (param, detector.black_level)
      || IS_FIELD (param, detector.repair) || IS_FIELD (param, phase.delta_beta))
    return own->detector.input == GF_INPUT_TRANSMISSION;
  if (IS_FIELD (param, geometry.angle_range) || IS_FIELD (param, geometry.include_end))
    return !own->geometry.find_angles && !own->angles_file;
  if (IS_FIELD (param, geometry.center_offset))
    return !own->geometry.find_center;
  if (IS_FIELD (param, geometry.tilt))
    return !own->geometry.find_tilt;
  if (IS_FIELD (param, phase.energy) || IS_FIELD (param, phase.distance))
    return own->phase.delta_beta > 0.0
           && (IS_FIELD (param, phase.energy) || own->geometry.source_distance == 0.0);
  if (IS_FIELD (param, solver.window) || IS_FIELD (param, solver.cutoff))
    return gf_method_filters (own->solver.method);
  if (IS_FIELD (param, solver.iterations) || IS_FIELD (param, solver.smoothing))
    return own->solver.method == GF_METHOD_ITERATIVE;
  return TRUE;
}

/* clang-format off */

static const GfChoice inputs[] = {
  [GF_INPUT_TRANSMISSION] = { "transmission", N_ ("Transmission") },
  [GF_INPUT_SUM] = { "sum", N_ ("Line integrals") },
};

static const GfChoice axes[] = {
  [GF_ROTATION_VERTICAL] = { "vertical", N_ ("Vertical") },
  [GF_ROTATION_HORIZONTAL] = { "horizontal", N_ ("Horizontal") },
};

static const GfChoice repairs[] = {
  [GF_REPAIR_AUTO] = { "auto", N_ ("Automatic") },
  [GF_REPAIR_NONE] = { "none", N_ ("None") },
};

static const GfParam params[] = {
  { .name = "scan", .label = N_ ("Sc_an"),
    .tooltip = N_ ("A folder of projections, its scanner's settings file, a TIFF of many pages, or an HDF5 file"),
    GF_FILE (scan), .flags = GF_PARAM_INPUT },
  { .name = "output", .label = N_ ("O_utput"),
    .tooltip = N_ ("A .tif file, an .nrrd file, or a folder for numbered TIFFs"),
    GF_FILE (output), .flags = GF_PARAM_OUTPUT },
  { .name = "projections", .label = N_ ("Projections"),
    .tooltip = N_ ("Patterns for the projections' files, such as proj_*.tif; empty finds them"),
    GF_LIST (patterns[GF_FRAME_PROJECTION]), .flags = GF_PARAM_ADVANCED },
  { .name = "flats", .label = N_ ("Flats"),
    .tooltip = N_ ("Patterns for pictures of the open beam, or none; empty finds them by their usual names"),
    GF_LIST (patterns[GF_FRAME_FLAT]), .flags = GF_PARAM_ADVANCED },
  { .name = "darks", .label = N_ ("Darks"),
    .tooltip = N_ ("Patterns for pictures with no beam, or none; empty finds them by their usual names"),
    GF_LIST (patterns[GF_FRAME_DARK]), .flags = GF_PARAM_ADVANCED },
  { .name = "input", .label = N_ ("Values"),
    .tooltip = N_ ("What the projections hold: a scanner's raw counts, or attenuations"),
    GF_CHOICE (detector.input, inputs, GF_INPUT_SUM), .flags = GF_PARAM_ADVANCED },
  { .name = "white-level", .label = N_ ("_White level"),
    .tooltip = N_ ("The open beam's value, where there are no flats; 0 estimates it"),
    GF_DOUBLE (detector.white_level, 0, G_MAXFLOAT, 0), GF_SLIDER (0, 65535, 3, 3),
    .flags = GF_PARAM_ADVANCED },
  { .name = "black-level", .label = N_ ("Blac_k level"),
    .tooltip = N_ ("The value with no beam, where there are no darks"),
    GF_DOUBLE (detector.black_level, 0, G_MAXFLOAT, 0), GF_SLIDER (0, 65535, 3, 3),
    .flags = GF_PARAM_ADVANCED },
  { .name = "angles-file", .label = N_ ("Angles file"),
    .tooltip = N_ ("A list of degrees, one for each projection; empty takes the scan's own, or its angles.txt"),
    GF_FILE (angles_file), .flags = GF_PARAM_ADVANCED },
  { .name = "find-angles", .label = N_ ("Fin_d the angles"),
    .tooltip = N_ ("Takes the scan's own angles, or tells a half turn from a full one by the projections"),
    GF_BOOLEAN (geometry.find_angles, TRUE) },
  { .name = "start-angle", .label = N_ ("Start an_gle (°)"),
    .tooltip = N_ ("Degrees that are added to every angle, which turns the slices"),
    GF_DOUBLE (geometry.start_angle, -360, 360, 0), GF_SLIDER (-360, 360, 1, 2),
    .flags = GF_PARAM_ADVANCED },
  { .name = "angle-range", .label = N_ ("Angle ra_nge (°)"),
    .tooltip = N_ ("How far the scan turns, in degrees; negative turns clockwise"),
    GF_DOUBLE (geometry.angle_range, -3600, 3600, 180), GF_SLIDER (-360, 360, 1, 2),
    .flags = GF_PARAM_NONZERO, .implies = "find-angles=false" },
  { .name = "include-end", .label = N_ ("Include the _end angle"),
    .tooltip = N_ ("The last projection lies at the end of the range, not one step before it"),
    GF_BOOLEAN (geometry.include_end, FALSE), .implies = "find-angles=false" },
  { .name = "axis", .label = N_ ("A_xis"),
    .tooltip = N_ ("How the axis of rotation lies in the projections"),
    GF_CHOICE (detector.axis, axes, GF_ROTATION_HORIZONTAL) },
  { .name = "find-center", .label = N_ ("_Find the center"),
    .tooltip = N_ ("Measures the center offset from the projections"),
    GF_BOOLEAN (geometry.find_center, TRUE) },
  { .name = "center-offset", .label = N_ ("Center offset (_bins)"),
    .tooltip = N_ ("How far the axis of rotation lies from the middle of the detector's middle row, in pixels"),
    GF_DOUBLE (geometry.center_offset, -16384, 16384, 0), GF_SLIDER (-100, 100, 1, 2),
    .implies = "find-center=false" },
  { .name = "find-tilt", .label = N_ ("Find the tilt"),
    .tooltip = N_ ("Measures the tilt from the projections"),
    GF_BOOLEAN (geometry.find_tilt, TRUE) },
  { .name = "tilt", .label = N_ ("Tilt (°)"),
    .tooltip = N_ ("How far the axis leans, in degrees; above 0 it lies further right in lower rows"),
    GF_DOUBLE (geometry.tilt, -30, 30, 0), GF_SLIDER (-3, 3, 1, 3), .implies = "find-tilt=false" },
  { .name = "pixel-size", .label = N_ ("Pixel size (mm)"),
    .tooltip = N_ ("The size of the detector's pixels, in mm, which gives attenuations in 1/mm; 0 if it is not known"),
    GF_DOUBLE (geometry.pixel_size, 0, 1000, 0), GF_SLIDER (0, 2, 3, 6) },
  { .name = "source-distance", .label = N_ ("Source to axis (mm)"),
    .tooltip = N_ ("From a cone beam's source to the axis, in mm; 0 for a parallel beam"),
    GF_DOUBLE (geometry.source_distance, 0, 1e6, 0), GF_SLIDER (0, 2000, 2, 3) },
  { .name = "detector-distance", .label = N_ ("Source to detector (mm)"),
    .tooltip = N_ ("From a cone beam's source to the detector, in mm; 0 for a parallel beam"),
    GF_DOUBLE (geometry.detector_distance, 0, 1e6, 0), GF_SLIDER (0, 2000, 2, 3) },
  { .name = "repair", .label = N_ ("Repair"),
    .tooltip = N_ ("Whether bright spots, dead and erratic pixels and the beam's drift are mended"),
    GF_CHOICE (detector.repair, repairs, GF_REPAIR_NONE), .flags = GF_PARAM_ADVANCED },
  { .name = "binning", .label = N_ ("Binning"),
    .tooltip = N_ ("Averages so many pixels each way; other arguments stay in unbinned pixels"),
    GF_INT (detector.binning, 1, 64, 1), GF_SLIDER (1, 8, 1, 0) },
  { .name = "first-slice", .label = N_ ("First slice"),
    .tooltip = N_ ("The detector row of the first slice, counted from 0"),
    GF_INT (first_slice, 0, 32767, 0), GF_SLIDER (0, 4096, 2, 0), .flags = GF_PARAM_ADVANCED },
  { .name = "last-slice", .label = N_ ("Last slice"),
    .tooltip = N_ ("The detector row of the last slice, counted from 0; -1 is the last there is"),
    GF_INT (last_slice, -1, 32767, -1), GF_SLIDER (-1, 4096, 2, 0), .flags = GF_PARAM_ADVANCED },
  GF_SOLVER_PARAMS (N_ ("Filter"), N_ ("Iterations")),
  { .name = "source-offset", .label = N_ ("Source offset (rows)"),
    .tooltip = N_ ("From the detector's middle down to where a cone beam's central ray meets it, in pixels"),
    GF_DOUBLE (geometry.source_offset, -32768, 32768, 0), GF_SLIDER (-1000, 1000, 1, 2),
    .flags = GF_PARAM_ADVANCED, .revision = 2 },
  GF_FORCE_PARAM (geometry.force),
  { .name = "beam-hardening", .label = N_ ("Beam hardening"),
    .tooltip = N_ ("Raise it until an even material is as bright in its middle as at its rim"),
    GF_DOUBLE (beam_hardening, 0, 2, 0), GF_SLIDER (0, 2, 2, 3), .revision = 2 },
  { .name = "delta-beta", .label = N_ ("Phase retrieval (δ/β)"),
    .tooltip = N_ ("The material's δ/β, for Paganin's method; raise it until the fringes at edges are gone. 0 is off"),
    GF_DOUBLE (phase.delta_beta, 0, 1e5, 0), GF_SLIDER (0, 5000, 3, 1), .flags = GF_PARAM_ADVANCED,
    .revision = 2 },
  { .name = "energy", .label = N_ ("Energy (keV)"),
    .tooltip = N_ ("The beam's energy, for phase retrieval"),
    GF_DOUBLE (phase.energy, 0, 1e4, 0), GF_SLIDER (0, 200, 2, 3), .flags = GF_PARAM_ADVANCED,
    .revision = 2 },
  { .name = "propagation-distance", .label = N_ ("Sample to detector (mm)"),
    .tooltip = N_ ("For phase retrieval in a parallel beam; a cone beam takes it from its geometry"),
    GF_DOUBLE (phase.distance, 0, 1e6, 0), GF_SLIDER (0, 5000, 2, 3), .flags = GF_PARAM_ADVANCED,
    .revision = 2 },
  GF_SMOOTHING_PARAM,
};

static const GfResult results[] = {
  [GF_RECONSTRUCT_CENTER_OFFSET] = {
    .name = "center-offset", .blurb = N_ ("The center offset that was used, in bins"), .digits = 3 },
  [GF_RECONSTRUCT_TILT] = {
    .name = "tilt", .blurb = N_ ("The tilt that was used, in degrees"), .digits = 3 },
};

static const GfOwnFiles own_files = {
  .input_name = N_ ("SCAN"),
  .help = N_ ("SCAN is a folder of TIFF, PNG, JPEG or FITS projections, a Nikon, Bruker or Waygate "
             "scanner's folder or settings file, a TIFF of many pages, or an HDF5 file "
             "(Data Exchange or NXtomo). OUT is a .tif, an .nrrd, or a folder for numbered TIFFs."),
};

#define GIVEN "force=true input=sum find-angles=false angle-range=360 find-center=false find-tilt=false "

static const char *const trials[] = {
  GIVEN "binning=8 pixel-size=0.1 source-distance=500 detector-distance=700 method=iterative iterations=1",
  GIVEN "binning=8 method=iterative iterations=1 smoothing=50",
  GIVEN "binning=4 pixel-size=0.1 source-distance=500 detector-distance=700",
  GIVEN "first-slice=9 last-slice=9 pixel-size=0.1 source-distance=500 detector-distance=700",
  GIVEN "binning=4",
  GIVEN "input=transmission white-level=300 binning=2 first-slice=8 last-slice=9 tilt=1 remove-rings=3 "
        "beam-hardening=0.1 delta-beta=100 energy=20 propagation-distance=50 pixel-size=0.002",
  GIVEN "first-slice=9 last-slice=9",
};

const GfFilter gf_reconstruct_filter = {
  .name = "reconstruct",
  .procedure = "plug-in-gpu-reconstruct",
  .title = N_ ("Reconstruct Scan"),
  .menu_label = N_ ("Reconstruct _Scan (CT)..."),
  .submenu = N_ ("To_mography"),
  .blurb = N_ ("Reconstruct a volume from a scanner's files"),
  GF_TABLE (params, params),
  GF_TABLE (trials, trials),
  GF_TABLE (results, results),
  .applies = applies,
  .flags = GF_FILTER_MAKES_IMAGE,
  .own_files = &own_files,
  .work = &gf_reconstruct_work,
};

/* clang-format on */
