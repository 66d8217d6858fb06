# nvcc only makes fat binaries, which are embedded. Nothing is linked against CUDA.
set(GF_CUDA_ARCHITECTURES "" CACHE STRING
    "Compute capabilities to compile for, such as 86;90, or portable. Empty means every family")
set(GF_CUDA_FLAGS "" CACHE STRING "More options for nvcc")

if(GF_CUDA)
  find_program(GF_NVCC nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin)
endif()
if(NOT GF_CUDA OR NOT GF_NVCC)
  message(STATUS "Building without CUDA")
  target_sources(gf-engine PRIVATE absent.c)
  return()
endif()

file(REAL_PATH ${GF_NVCC} nvcc_path)
cmake_path(GET nvcc_path PARENT_PATH toolkit_bin)
find_program(GF_BIN2C bin2c HINTS ${toolkit_bin} REQUIRED)
find_path(GF_CUDA_INCLUDE_DIR cuda.h REQUIRED
          HINTS ${toolkit_bin}/../include ${toolkit_bin}/../targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)

execute_process(COMMAND ${GF_NVCC} --list-gpu-arch OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)

# The driver compiles PTX for any later card at first use. A portable build is only PTX, for the
# oldest architecture; in the others the newest also gets it.
if(GF_CUDA_ARCHITECTURES STREQUAL "portable")
  string(REGEX MATCH "compute_[0-9]+" oldest "${known}")
  set(nvcc_targets -gencode=arch=${oldest},code=${oldest} -Wno-deprecated-gpu-targets)
elseif(GF_CUDA_ARCHITECTURES)
  foreach(architecture IN LISTS GF_CUDA_ARCHITECTURES)
    list(APPEND nvcc_targets -gencode=arch=compute_${architecture},code=sm_${architecture})
  endforeach()
  list(GET GF_CUDA_ARCHITECTURES -1 newest)
  list(APPEND nvcc_targets -gencode=arch=compute_${newest},code=compute_${newest})
else()
  set(nvcc_targets -arch=all-major -Wno-deprecated-gpu-targets)
  # GTX 10 cards would take the code for 6.0, which has to emulate dp4a.
  if(known MATCHES compute_61)
    list(APPEND nvcc_targets -gencode=arch=compute_61,code=sm_61)
  endif()
endif()

set(GF_NVCC_TARGETS ${nvcc_targets} CACHE INTERNAL "")

# Adds NAME.cu to a target as the array gf_NAME_code. Under _GNU_SOURCE, glibc 2.41 declares cospi
# and its like in a way that clashes with CUDA 12's.
function(gf_embed_kernels target source)
  cmake_path(GET source STEM name)
  string(MAKE_C_IDENTIFIER ${name} name)
  add_custom_command(
    OUTPUT ${name}-code.c
    BYPRODUCTS ${name}.fatbin
    COMMAND ${GF_NVCC} -fatbin -std=c++17 ${GF_NVCC_TARGETS} --threads=0 -Xfatbin=-compress-all
            --prec-div=false --prec-sqrt=false -U_GNU_SOURCE -D_DEFAULT_SOURCE ${GF_CUDA_FLAGS}
            $<$<BOOL:${GF_WERROR}>:-Werror=all-warnings>
            -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/gpu/kernels
            -MD -MF ${name}.d -MT ${CMAKE_CURRENT_BINARY_DIR}/${name}-code.c
            -o ${name}.fatbin ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    COMMAND ${GF_BIN2C} --const --type longlong --name gf_${name}_code ${name}.fatbin
            > ${name}-code.c
    DEPENDS ${source}
    DEPFILE ${name}.d
    COMMENT "Compiling the ${name} kernels"
    COMMAND_EXPAND_LISTS)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}-code.c)
endfunction()

# What any code that includes gpu/driver.h needs.
add_library(gf-driver-headers INTERFACE)
target_include_directories(gf-driver-headers SYSTEM INTERFACE ${GF_CUDA_INCLUDE_DIR})
target_include_directories(gf-driver-headers INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(gf-driver-headers INTERFACE
                           GF_DRIVER_LIBRARY="$<IF:$<BOOL:${WIN32}>,nvcuda.dll,libcuda.so.1>"
                           GF_NVJPEG_LIBRARY="$<IF:$<BOOL:${WIN32}>,nvjpeg64_%d.dll,libnvjpeg.so.%d>")

add_library(gf-gpu OBJECT
  bilateral.c
  card.c
  cone.c
  denoise.c
  device.c
  driver.c
  gaussian.c
  jpeg.c
  launch.c
  lifetime.c
  memory.c
  per-pixel.c
  rotate.c
  tomography.c
  transfer.c)
target_link_libraries(gf-gpu PRIVATE gf-driver-headers PkgConfig::GLIB)

# Each kernels/NAME.cu is the module GF_MODULE_NAME.
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kernels/*.cu)
foreach(source IN LISTS kernels)
  gf_embed_kernels(gf-gpu ${source})
  cmake_path(GET source STEM name)
  string(MAKE_C_IDENTIFIER ${name} name)
  string(TOUPPER ${name} capitals)
  string(APPEND modules " X (${capitals}, ${name})")
endforeach()
file(CONFIGURE OUTPUT gpu-modules.h CONTENT "#define GF_GPU_MODULES(X)${modules}\n")
target_sources(gf-engine PRIVATE $<TARGET_OBJECTS:gf-gpu>)
