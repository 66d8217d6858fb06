pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3f)
target_sources(gf-engine PRIVATE device.c fft.c fourier.c gridding.c tile-loop.c)
target_link_libraries(gf-engine PRIVATE PkgConfig::FFTW)

# The kernels are written once and compiled for each instruction set. They fuse a multiply with an
# add only where they say so, which keeps a pixel's bits the same in every unrolled copy of a loop.
function(gf_add_cpu_path name)
  add_library(gf-cpu-${name} OBJECT
    band.c
    kernels.c
    kernels/average-similar.c
    kernels/back-project.c
    kernels/bilateral.c
    kernels/bilateral-sums.c
    kernels/cells.c
    kernels/components.c
    kernels/cone.c
    kernels/convert.c
    kernels/diffuse.c
    kernels/disc.c
    kernels/gain-map.c
    kernels/gaussian.c
    kernels/layers.c
    kernels/morphology.c
    kernels/pointwise.c
    kernels/project.c
    kernels/rotate.c
    kernels/shrink.c
    kernels/sinogram.c
    kernels/spans.c
    kernels/split-bands.c
    line.c
    row-sums.c)
  target_compile_definitions(gf-cpu-${name} PRIVATE GF_PATH=${name})
  target_compile_options(gf-cpu-${name} PRIVATE
    -O3 -fstrict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math ${ARGN}
    $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>) # vectorising is a hint, not a need
  target_link_libraries(gf-cpu-${name} PRIVATE PkgConfig::FFTW PkgConfig::GLIB)
  target_sources(gf-engine PRIVATE $<TARGET_OBJECTS:gf-cpu-${name}>)
endfunction()

gf_add_cpu_path(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  gf_add_cpu_path(avx2 -mavx2 -mfma)
  gf_add_cpu_path(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma)
  target_compile_definitions(gf-engine PRIVATE GF_HAVE_X86_PATHS)
endif()
