/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Steps as users write them: "denoise amount=80 then gaussian preset=sharpen". */

#pragma once

#include "engine/core/settings.h"

/* Each is "name=value", or the bare name of a switch. A preset counts first, then the names of
 * pairs, and then the rest. A map is kept as its text. */
gboolean gf_parse_assignments (GfSettings *settings, const char *const *assignments,
                               GError **error);

/* Appends to an array of GfSettings, and checks the chain. */
gboolean gf_parse_steps (GArray *steps, const char *text, GError **error);

/* For a step from a dialog, which names no argument: names its `light`, if it has one, or not. */
void gf_settings_name_light (GfSettings *settings, gboolean is_named);

/* Refuses invalid settings, and steps that cannot follow each other. */
gboolean gf_check_chain (const GArray *steps, GError **error);
