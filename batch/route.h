/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes one file from input to output, with GIMP only for the formats and steps that need it. */

#pragma once

#include "batch/file-job.h"
#include "files/codecs/reader.h"

/* Makes the output, or sets the job's failure. Leaves nothing in the workspace. */
void gf_route_follow (GfFileJob *job);

/* For a job without a conversion: makes a TIFF in the workspace, and opens that. */
GfReader *gf_route_to_tiff (GfFileJob *job, const char *input, GError **error);
