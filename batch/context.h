/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sets up what the files of a batch or a preview share. */

#pragma once

#include "batch/file-job.h"

/* `context` starts as zeros, but for `n_files`. Makes a workspace in `folder`, and reads each
 * step's map. */
gboolean gf_context_open (GfContext *context, const GfRequest *request, const char *folder,
                          GCancellable *cancellable, GError **error);
void gf_context_clear (GfContext *context);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfContext, gf_context_clear)
