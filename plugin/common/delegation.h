/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Moving a large layer to the plug-in and back takes longer than filtering it. So in GIMP 3 a
 * procedure can delegate its work to an operation in our GEGL module, inside GIMP's process.
 *
 * An operation returns nothing, so it answers through a property, which any new instance shows.
 * All of this is private to one version of ours. */

#pragma once

#include "engine/core/filter.h"

/* GIMP leaves names that start with "gimp" out of its menus. The categories "core" and "hidden"
 * have that effect too, but GIMP 3.2 refuses to merge such operations. */
#define GF_DELEGATE_OPERATION "gimpfilter:private-delegate"

/* Its properties: "TICKET FILTER SETTINGS", and a GfDelegateState in base64. */
#define GF_DELEGATE_REQUEST "request"
#define GF_DELEGATE_STATE   "state"

/* After an error the pixels are as they were. */
typedef struct
{
  int ticket;
  GfResults results;
  char warnings[2048];
  GfError error_code;
  char error[2048]; /* or empty */
} GfDelegateOutcome;

typedef struct
{
  char version[32];
  gboolean can_work; /* GPU_FILTERS_BACKEND asks for nothing that it lacks */
  gboolean has_card;
  int n_threads;
  GfDelegateOutcome latest[4]; /* another procedure may end before ours has asked */
} GfDelegateState;
