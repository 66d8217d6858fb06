/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Has GIMP open one file and write another. Success is judged by the result, and by whether the
 * loader warned at all: never by a warning's words, which are translated. */

#pragma once

#include "batch/file-job.h"

/* What becomes of the layers before they are written. */
typedef enum
{
  GF_ARRANGE_AS_IS,
  GF_ARRANGE_MERGED,  /* the visible ones make one page */
  GF_ARRANGE_PAGES,   /* each top-level one is a page, as its mask shows it */
  GF_ARRANGE_STACK,   /* the same, without masks and offsets */
  GF_ARRANGE_MEMBERS, /* a stack in which a group stands for its members */
} GfArrangement;

/* Applies the steps to each layer. Writes the job's format, or a
 * TIFF if the layers are arranged for one. `error` may not be NULL. */
gboolean gf_gimp_convert (GfFileJob *job, GfArrangement arrangement, const GfSettings *steps,
                          int n_steps, GError **error);

/* The plug-in's line of status, as GIMP sees it. */
char *gf_gimp_ask_info (GfSession *session, GError **error);
