target_sources(gf-engine PRIVATE
  align/alignment.c
  align/axis.c
  align/center.c
  align/check.c
  align/gap-ends.c
  align/gap.c
  align/neighbors.c
  align/opposites.c
  align/seam.c
  align/shadows.c
  align/sketch.c
  align/source.c
  align/survey.c
  align/tilt.c
  describe.c
  detector/calibration.c
  detector/detector.c
  detector/drift.c
  detector/phase.c
  detector/projections.c
  detector/rings.c
  detector/sinogram.c
  detector/spots.c
  detector/strays.c
  geometry/arcs.c
  geometry/geometry.c
  geometry/stepped.c
  inverse-filter.c
  inverse.c
  job.c
  radon-filter.c
  radon.c
  reconstruct-filter.c
  record.c
  scan-params.c
  setup.c
  stated.c
  solve/fbp.c
  solve/field.c
  solve/fourier.c
  solve/iterative.c
  solve/ramp.c
  solve/slab.c
  solve/views.c
  solve/volume.c
  stretch.c)

# These touch every sample of a scan on the host, in loops that the compiler can vectorise.
set_source_files_properties(
  align/opposites.c
  align/sketch.c
  detector/projections.c
  detector/sinogram.c
  detector/strays.c
  geometry/geometry.c
  TARGET_DIRECTORY gf-engine
  PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-math-errno;-fno-trapping-math")
