/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/version.h"

#include <gmodule.h>

GArray *
gf_gimp_list_layers (GfHandle image, GfHandle group)
{
  g_autofree gpointer layers =
      group ? (gpointer) gimp_item_get_children (group) : gimp_image_get_layers (image);

  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (GfHandle)), layers,
                              gimp_core_object_array_get_length (layers));
}

void
gf_gimp_select_layer (GfHandle image, GfHandle layer)
{
  gimp_image_set_selected_layers (image, (const GimpLayer *[]){ layer, NULL });
}

GfHandle
gf_gimp_find_drawable (int id)
{
  return gimp_item_id_is_valid (id) ? gimp_drawable_get_by_id (id) : GF_NO_HANDLE;
}

gboolean
gf_gimp_has_live_filters (GfHandle drawable)
{
  g_autofree GimpDrawableFilter **filters = gimp_drawable_get_filters (drawable);

  for (GimpDrawableFilter **filter = filters; filter && *filter; filter++)
    if (gimp_drawable_filter_get_visible (*filter))
      return TRUE;
  return FALSE;
}

/* Calls a function that came with GIMP 3.2. It is looked up, so that 3.0 loads the plug-in. */
static gboolean
call_if_present (const char *function, GfHandle item)
{
  GModule *program = g_module_open (NULL, G_MODULE_BIND_LAZY);
  gboolean (*call) (GfHandle item);
  const gboolean answer = g_module_symbol (program, function, (gpointer *) &call) && call (item);

  g_module_close (program);
  return answer;
}

/* In GIMP 3.2 a layer keeps its kind once it is rasterized, so that this can be reverted. */
gboolean
gf_gimp_is_drawn_from_source (GfHandle drawable)
{
  return (gimp_item_is_text_layer (drawable)
          || call_if_present ("gimp_item_is_vector_layer", drawable)
          || call_if_present ("gimp_item_is_link_layer", drawable))
         && !call_if_present ("gimp_rasterizable_is_rasterized", drawable);
}

void
gf_gimp_rasterize (GfHandle layer)
{
  call_if_present ("gimp_rasterizable_rasterize", layer);
}

GfHandle
gf_gimp_new_group (GfHandle image, const char *name)
{
  return gimp_group_layer_new (image, name);
}

/* GimpPrecision counts sample types in hundreds, and tone curves within each hundred. */
GimpLayerColorSpace
gf_gimp_get_stored_space (GfHandle image)
{
  const GimpPrecision at_8_bits = GIMP_PRECISION_U8_LINEAR + gimp_image_get_precision (image) % 100;

  if (at_8_bits == GIMP_PRECISION_U8_LINEAR)
    return GIMP_LAYER_COLOR_SPACE_RGB_LINEAR;
  return at_8_bits == GIMP_PRECISION_U8_NON_LINEAR ? GIMP_LAYER_COLOR_SPACE_RGB_NON_LINEAR
                                                   : GIMP_LAYER_COLOR_SPACE_RGB_PERCEPTUAL;
}

const char *
gf_gimp_last_failure (void)
{
  GimpPDB *pdb = gimp_get_pdb ();

  return gimp_pdb_get_last_status (pdb) == GIMP_PDB_SUCCESS ? NULL : gimp_pdb_get_last_error (pdb);
}
