/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/version.h"

GArray *
gf_gimp_list_layers (GfHandle image, GfHandle group)
{
  int n_layers = 0;
  g_autofree gint32 *layers = group != GF_NO_HANDLE ? gimp_item_get_children (group, &n_layers)
                                                    : gimp_image_get_layers (image, &n_layers);

  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (GfHandle)), layers, n_layers);
}

void
gf_gimp_select_layer (GfHandle image, GfHandle layer)
{
  gimp_image_set_active_layer (image, layer);
}

GfHandle
gf_gimp_find_drawable (int id)
{
  return gimp_item_is_valid (id) && gimp_item_is_drawable (id) ? id : GF_NO_HANDLE;
}

gboolean
gf_gimp_has_live_filters (G_GNUC_UNUSED GfHandle drawable)
{
  return FALSE;
}

gboolean
gf_gimp_is_drawn_from_source (GfHandle drawable)
{
  return gimp_item_is_text_layer (drawable);
}

void
gf_gimp_rasterize (G_GNUC_UNUSED GfHandle layer)
{
}

GfHandle
gf_gimp_new_group (GfHandle image, const char *name)
{
  const GfHandle group = gimp_layer_group_new (image);

  gimp_item_set_name (group, name);
  return group;
}

/* GimpPrecision counts sample types in hundreds, and tone curves within each hundred. */
GimpLayerColorSpace
gf_gimp_get_stored_space (GfHandle image)
{
  return gimp_image_get_precision (image) % 100 == 0 ? GIMP_LAYER_COLOR_SPACE_RGB_LINEAR
                                                     : GIMP_LAYER_COLOR_SPACE_RGB_PERCEPTUAL;
}

const char *
gf_gimp_last_failure (void)
{
  return gimp_get_pdb_status () == GIMP_PDB_SUCCESS ? NULL : gimp_get_pdb_error ();
}
