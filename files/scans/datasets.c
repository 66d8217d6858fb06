/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/datasets.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "files/scans/paths.h"

/* Holds a row of chunks of several frames, which else would be unpacked for each of them. */
#define CHUNK_CACHE_BYTES ((size_t) 256 << 20)
#define CHUNK_CACHE_SLOTS 20011

enum
{
  LONGEST_PATH = 4096,
  DEEPEST_SOURCE = 4 /* a source may be virtual itself */
};

static herr_t
keep_cause (G_GNUC_UNUSED unsigned depth, const H5E_error2_t *entry, void *cause)
{
  g_string_assign (cause, entry->desc ? entry->desc : "");
  /* Below a missing compression filter there is only the search for it. */
  return entry->desc && strstr (entry->desc, "required filter");
}

gboolean
gf_hdf5_fail (const char *path, GError **error)
{
  g_autoptr (GString) cause = g_string_new (NULL);

  H5Ewalk2 (H5E_DEFAULT, H5E_WALK_DOWNWARD, keep_cause, cause);

  g_autofree char *shown = g_utf8_make_valid (cause->str, -1);

  return gf_path_fail (path, error,
                       strstr (shown, "required filter") ? _ (
                           "Its compression needs a plug-in for HDF5 (%s). Install the packages "
                           "bitshuffle, hdf5-filter-plugin and hdf5-filter-plugin-blosc-serial, "
                           "or set HDF5_PLUGIN_PATH to such plug-ins")
                                                         : _ ("Cannot read it as HDF5: %s"),
                       shown);
}

hid_t
gf_dataset_open (hid_t file, const char *group, const char *name)
{
  g_autofree char *path = g_strconcat (group, name, NULL);
  const hid_t access = H5Pcreate (H5P_DATASET_ACCESS);

  H5Pset_chunk_cache (access, CHUNK_CACHE_SLOTS, CHUNK_CACHE_BYTES, H5D_CHUNK_CACHE_W0_DEFAULT);

  const hid_t dataset = H5Dopen2 (file, path, access);

  H5Pclose (access);
  return dataset;
}

static double
find_unit (hid_t dataset, GfQuantity quantity)
{
  static const struct
  {
    GfQuantity quantity;
    const char *pattern;
    double factor;
  } units[] = {
    { GF_QUANTITY_ANGLE, "^rad", 180.0 / G_PI },
    { GF_QUANTITY_LENGTH, "^(m|met(er|re)s?)$", 1e3 },
    { GF_QUANTITY_LENGTH, "^(cm$|centimet)", 10.0 },
    { GF_QUANTITY_LENGTH, "^(mm$|millimet)", 1.0 },
    { GF_QUANTITY_LENGTH, "^([uµμ]m$|micro[mn])", 1e-3 },
    { GF_QUANTITY_LENGTH, "^(nm$|nanomet)", 1e-6 },
    { GF_QUANTITY_ENERGY, "^(keV$|kiloelectron)", 1.0 },
    { GF_QUANTITY_ENERGY, "^(eV$|electron)", 1e-3 },
    { GF_QUANTITY_ENERGY, "^(J$|joule)", 6.241509e15 },
  };
  const hid_t attribute =
      H5Aopen (dataset, H5Aexists (dataset, "units") > 0 ? "units" : "unit", H5P_DEFAULT);
  const hid_t type = H5Aget_type (attribute), space = H5Aget_space (attribute);
  char fixed[32] = "", *variable = NULL;

  if (H5Tget_class (type) == H5T_STRING && H5Sget_simple_extent_npoints (space) == 1)
    {
      if (H5Tis_variable_str (type) > 0)
        H5Aread (attribute, type, (void *) &variable);
      else if (H5Tget_size (type) < sizeof fixed)
        H5Aread (attribute, type, fixed);
    }

  g_autofree char *name = g_strstrip (g_utf8_make_valid (variable ? variable : fixed, -1));

  H5free_memory (variable);
  H5Sclose (space);
  H5Tclose (type);
  H5Aclose (attribute);
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (units[i].quantity == quantity
        && g_regex_match_simple (units[i].pattern, name, G_REGEX_CASELESS, 0))
      return units[i].factor;
  return quantity <= GF_QUANTITY_ANGLE ? 1.0 : NAN;
}

GArray *
gf_dataset_read_list (hid_t file, const char *group, const char *name, GfQuantity quantity)
{
  const hid_t dataset = gf_dataset_open (file, group, name), space = H5Dget_space (dataset);
  const hssize_t count = H5Sget_simple_extent_npoints (space);
  GArray *list = NULL;

  if (count > 0 && count <= GF_LONGEST_LIST)
    {
      const double unit = find_unit (dataset, quantity);

      list = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (double)), count);
      if (H5Dread (dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, list->data) < 0)
        g_clear_pointer (&list, g_array_unref);
      for (guint i = 0; list && i < list->len; i++)
        g_array_index (list, double, i) *= unit;
    }
  H5Sclose (space);
  H5Dclose (dataset);
  return list;
}

/* Where the library looks for the source `name` of the file `own`. */
static hid_t
open_source (const char *own, const char *name)
{
  const gboolean is_absolute = g_path_is_absolute (name);
  g_autofree char *folder = g_path_get_dirname (own), *base = g_path_get_basename (name);
  g_autofree char *beside = g_build_filename (folder, is_absolute ? base : name, NULL);
  const gboolean is_beside = g_file_test (beside, G_FILE_TEST_EXISTS)
                             && !(is_absolute && g_file_test (name, G_FILE_TEST_EXISTS));

  return H5Fopen (g_str_equal (name, ".") ? own
                  : is_beside             ? beside
                                          : name,
                  H5F_ACC_RDONLY, H5P_DEFAULT);
}

static gboolean
check_sources (hid_t dataset, hsize_t first, hsize_t last, int depth, GError **error)
{
  const hid_t layout = H5Dget_create_plist (dataset);
  char own[LONGEST_PATH] = "", path[LONGEST_PATH] = "", name[LONGEST_PATH] = "";
  size_t count = 0;
  gboolean sound = TRUE;

  H5Fget_name (dataset, own, sizeof own);
  H5Pget_virtual_count (layout, &count);
  for (size_t i = 0; sound && depth > 0 && i < count; i++)
    {
      const hid_t space = H5Pget_virtual_vspace (layout, i);
      hsize_t start[H5S_MAX_RANK] = { 0 }, end[H5S_MAX_RANK] = { last };

      H5Sget_select_bounds (space, start, end);
      H5Sclose (space);
      H5Pget_virtual_filename (layout, i, path, sizeof path);
      H5Pget_virtual_dsetname (layout, i, name, sizeof name);
      /* A name with % is a pattern for any number of files. */
      if (start[0] > last || end[0] < first || strchr (path, '%') || strchr (name, '%'))
        continue;

      const hid_t file = open_source (own, path), source = gf_dataset_open (file, "", name);
      g_autofree char *shown = g_filename_display_name (path);

      sound = source >= 0 ? check_sources (source, 0, G_MAXINT, depth - 1, error)
                          : gf_path_fail (own, error,
                                          _ ("Some of its frames are in %s, which is missing or "
                                             "does not hold them"),
                                          shown);
      H5Dclose (source);
      H5Fclose (file);
    }
  H5Pclose (layout);
  return sound;
}

gboolean
gf_dataset_check_sources (hid_t dataset, hsize_t first, hsize_t last, GError **error)
{
  return check_sources (dataset, first, last, DEEPEST_SOURCE, error);
}
