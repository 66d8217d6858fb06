/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/convert.h"
#include "engine/primitives/disc.h"
#include "engine/primitives/gain-map.h"
#include "engine/primitives/layers.h"
#include "engine/primitives/morphology.h"
#include "engine/primitives/pointwise.h"
#include "engine/primitives/split-bands.h"
#include "gpu/kernels/arguments.h"

GF_DECLARE_ARGUMENTS (GfConvert);
GF_DECLARE_ARGUMENTS (GfGainMap);
GF_DECLARE_ARGUMENTS (GfCutLayer);
GF_DECLARE_ARGUMENTS (GfBlendLayer);
GF_DECLARE_ARGUMENTS (GfSplitBands);
GF_DECLARE_ARGUMENTS (GfPointwise);
GF_DECLARE_ARGUMENTS (GfDilate);
GF_DECLARE_ARGUMENTS (GfDisc);
