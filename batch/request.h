/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a batch is asked to do, whether by the command, the dialog or a script. */

#pragma once

#include "engine/core/settings.h"

#define GF_DEFAULT_JPEG_QUALITY 95

typedef struct
{
  GArray *steps; /* of GfSettings */
  GPtrArray *inputs;
  char *output;
  char *format; /* an extension that gf_codec_find_output () knows, or NULL */
  int jpeg_quality;
  int n_jobs;           /* files at a time; 0 for as many as there are cores */
  gboolean into_folder; /* `output` is one, even if it neither exists nor ends in a slash */
  gboolean overwrite, skip_existing, recursive, verbose;
  gboolean checks_card; /* `info --check` */
} GfRequest;

GfRequest gf_request_new (void);
void gf_request_clear (GfRequest *request);

GfRequest *gf_request_copy (const GfRequest *request);
void gf_request_free (GfRequest *copy);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfRequest, gf_request_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfRequest, gf_request_free)

static inline const GfSettings *
gf_request_step (const GfRequest *request, guint index)
{
  return &g_array_index (request->steps, GfSettings, index);
}

/* Appends a step, as gf_parse_assignments () reads it, and checks them all. */
gboolean gf_request_add_step (GfRequest *request, const GfFilter *filter,
                              const char *const *assignments, GError **error);

/* Refuses steps that a batch cannot do. */
gboolean gf_request_check_steps (const GfRequest *request, GError **error);

/* The flags of all their filters together. */
GfFilterFlags gf_steps_flags (const GfSettings *steps, int n_steps);

gboolean gf_request_takes_volumes (const GfRequest *request);
gboolean gf_request_is_dry_run (const GfRequest *request);
