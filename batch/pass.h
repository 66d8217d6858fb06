/* SPDX-License-Identifier: GPL-3.0-or-later */

/* From one file to another without GIMP, a page at a time, so that no stack is held in memory. */

#pragma once

#include "batch/file-job.h"

/* Does the first `n_steps` steps. The output is a TIFF if only GIMP writes the job's format, and
 * may be missing if the job is still a copy. */
gboolean gf_pass_run (GfFileJob *job, int n_steps, GError **error);
