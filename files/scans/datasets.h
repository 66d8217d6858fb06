/* SPDX-License-Identifier: GPL-3.0-or-later */

/* HDF5's datasets. The caller keeps other threads out of the library. */

#pragma once

#include <glib.h>
#include <hdf5.h>

#define GF_LONGEST_LIST (1 << 20)

typedef enum
{
  GF_QUANTITY_NUMBER,
  GF_QUANTITY_ANGLE,  /* in degrees, which is what no units mean */
  GF_QUANTITY_LENGTH, /* in mm */
  GF_QUANTITY_ENERGY  /* in keV */
} GfQuantity;

/* Sets an error with the library's reason for its last failure, and returns FALSE. */
gboolean gf_hdf5_fail (const char *path, GError **error);

/* Negative if there is none. `group` ends with a slash, or is empty. */
hid_t gf_dataset_open (hid_t file, const char *group, const char *name);

/* An array of doubles, converted by its `units`: NaN where those are unknown. NULL if there is no
 * such list. */
GArray *gf_dataset_read_list (hid_t file, const char *group, const char *name, GfQuantity quantity);

/* The library reads zeros from a virtual dataset where a source is missing. Fails if any is, of
 * those that hold a frame from `first` to `last`. */
gboolean gf_dataset_check_sources (hid_t dataset, hsize_t first, hsize_t last, GError **error);
