/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The route from JPEG to JPEG on which nvJPEG encodes, and decodes too if it can. */

#pragma once

#include "batch/file-job.h"
#include "files/codecs/reader.h"

/* The filtered picture, encoded. NULL if the file does not suit this route, or anything fails: the
 * usual route then gives the result or the message. */
GBytes *gf_card_jpeg_filter (GfFileJob *job, GfReader *reader, GArray *settings,
                             const GfStack *stack, GfChange *change);
