/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/huffman.h"
#include "gpu/kernels/arguments.h"

GF_DECLARE_ARGUMENTS (GfHuffman);
