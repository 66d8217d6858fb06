/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Every file format that is known by name, whether we or GIMP read and write it. */

#pragma once

#include "files/codecs/codec.h"

/* Ends with NULL. */
extern const GfCodec *const gf_codecs[];

/* It holds any page, so it is also what passes to and from GIMP. */
extern const GfCodec gf_jpeg_codec, gf_tiff_codec;

/* By the file's extension, in any letter case. An unknown format has no name and holds nothing. */
const GfCodec *gf_codec_of_file (const char *path);

/* A format that a batch writes, or NULL. */
const GfCodec *gf_codec_find_output (const char *extension);
const GfCodec *gf_codec_nth_output (int index);

/* Their extensions: "png, jpg, jpeg, ..." */
char *gf_codecs_describe_outputs (void);

/* What follows the last dot of the file's name, or the path's empty end. */
const char *gf_file_extension (const char *path);

/* Whether a file in an input folder is taken for an image. */
gboolean gf_file_is_image (const char *path);
