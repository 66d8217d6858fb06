# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
#
# The set-up that install, test and package share: system packages, then a build for this
# machine's GIMP in $build_dir.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# shellcheck disable=SC2034
ctest_options=(--output-on-failure --no-tests=error --parallel "$(nproc)")

# Debian's packages, apart from GIMP and its headers.
build_packages=(gcc g++ cmake ninja-build pkgconf gettext)
build_packages+=(lib{cfitsio,deflate,fftw3,hdf5,jpeg,lcms2,png,stb,tiff}-dev)
# For compressed HDF5 scans. Of these only bitshuffle has its filter, and it has LZF too.
# shellcheck disable=SC2034
hdf5_filters=(bitshuffle hdf5-filter-plugin hdf5-filter-plugin-blosc-serial)
test_packages=(gegl libavif-bin libimage-exiftool-perl libtiff-tools parallel procps strace time)
test_packages+=(python3-{h5py,numpy,pil,pytest,skimage,tifffile})
test_packages+=(adwaita-icon-theme fonts-dejavu-core locales openbox xauth xdotool xvfb)

# Installs GIMP, the build tools and any packages named. Sets gimp_major and build_dir.
set_up() {
  have apt-get || echo "There is no apt here: docs/install.md lists what the build needs."
  have gimp-console || install_packages gimp
  have gimp-console || die "GIMP is not installed: gimp-console is not on PATH"
  [[ $(LC_ALL=C gimp-console --version) =~ version\ ([23])\.([0-9]+) ]] || die "this needs GIMP 2.10 or 3"
  gimp_major=${BASH_REMATCH[1]}
  build_dir=$source_dir/build/gimp$gimp_major
  [[ ${BASH_REMATCH[2]} == 0 || $gimp_major == 2 ]] || build_dir+=.${BASH_REMATCH[2]}

  local packages=("${build_packages[@]}" "$@")
  local -A headers=([2]=libgimp2.0-dev [3]=libgimp-3.0-dev)
  pkg-config --exists "gimpui-$gimp_major.0" 2>/dev/null || packages+=("${headers[$gimp_major]}")
  # GIMP 2.10's themes need this, though its package does not ask for it.
  ((gimp_major == 3)) || packages+=(gtk2-engines-pixbuf)
  install_packages "${packages[@]}"
}

explain_missing_nvcc() {
  cat <<'TEXT'
nvcc, NVIDIA's CUDA compiler, was not found, so this build runs on the CPU only.
To use an NVIDIA card, install a CUDA 12 or 13 toolkit and run this again:
  sudo apt install nvidia-cuda-toolkit    (Ubuntu 24.04, or Debian 13 with non-free)
  https://developer.nvidia.com/cuda-downloads    (any other system)
TEXT
}

# Prints this machine's cards as "86;90", since compiling for every card takes minutes. Prints
# "portable" if there is no card, or one that the given nvcc does not know.
local_architectures() {
  local cards card known
  cards=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) || cards=
  cards=$(tr -d . <<<"$cards" | sort -nu)
  known=$("$1" --list-gpu-code)
  for card in $cards; do
    if ! grep -qx "sm_$card" <<<"$known"; then
      echo "$1 has no target for your card (sm_$card): see docs/install.md." >&2
      cards=
    fi
  done
  paste -sd ';' <<<"${cards:-portable}"
}

# Usage: build local-cards|all-cards [CMAKE-OPTION]...
build() {
  local nvcc user_options
  # What the last build learnt of the cards and the toolkit is forgotten, as they may have changed.
  local options=('-UGF_CUDA_*' -UGF_BIN2C -DGF_GIMP_MAJOR="$gimp_major" "${@:2}")
  step "Building for GIMP $gimp_major in $build_dir"
  if nvcc=$(find_nvcc); then
    options+=(-DGF_CUDA=ON -DGF_NVCC="$nvcc")
    if [[ $1 == local-cards ]]; then
      options+=(-DGF_CUDA_ARCHITECTURES="$(local_architectures "$nvcc")")
    fi
  else
    explain_missing_nvcc
    options+=(-DGF_CUDA=OFF)
  fi
  read -ra user_options <<<"${CMAKE_ARGS:-}"
  cmake -S "$source_dir" -B "$build_dir" -G Ninja --log-level=WARNING "${options[@]}" \
    "${user_options[@]}"
  cmake --build "$build_dir"
}
