/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

typedef gint32 GfHandle;

#define GF_NO_HANDLE (-1)

/* Calls that GIMP 3 has only renamed. */
#define gimp_drawable_get_offsets gimp_drawable_offsets
#define gimp_image_get_width      gimp_image_width
#define gimp_image_get_height     gimp_image_height
