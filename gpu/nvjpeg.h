/* SPDX-License-Identifier: GPL-3.0-or-later */

/* NVIDIA's JPEG library, opened at run time. Its header is in no distribution's main archive, so
 * the few parts of its interface that are used are declared here. */

#pragma once

#include "gpu/driver.h"

enum
{
  GF_NVJPEG_GPU_HYBRID = 2,        /* Huffman decoding on the card too */
  GF_NVJPEG_INTERPOLATES = 1 << 5, /* chroma, as libjpeg does */
  GF_NVJPEG_RGB = 5,               /* interleaved */
  GF_NVJPEG_444 = 0
};

typedef struct
{
  guint8 *channels[4];
  size_t pitches[4];
} GfNvjpegImage;

/* Its objects are opaque pointers, and each call returns 0 for success. */
#define GF_NVJPEG_FUNCTIONS(F)                                                                     \
  F (create, "CreateEx", int, void *, void *, unsigned, void **)                                   \
  F (destroy, "Destroy", void *)                                                                   \
  F (create_decoder, "DecoderCreate", void *, int, void **)                                        \
  F (destroy_decoder, "DecoderDestroy", void *)                                                    \
  F (create_state, "DecoderStateCreate", void *, void *, void **)                                  \
  F (destroy_state, "JpegStateDestroy", void *)                                                    \
  F (create_pinned, "BufferPinnedCreate", void *, void *, void **)                                 \
  F (destroy_pinned, "BufferPinnedDestroy", void *)                                                \
  F (attach_pinned, "StateAttachPinnedBuffer", void *, void *)                                     \
  F (create_buffer, "BufferDeviceCreate", void *, void *, void **)                                 \
  F (destroy_buffer, "BufferDeviceDestroy", void *)                                                \
  F (attach_buffer, "StateAttachDeviceBuffer", void *, void *)                                     \
  F (create_file, "JpegStreamCreate", void *, void **)                                             \
  F (destroy_file, "JpegStreamDestroy", void *)                                                    \
  F (parse, "JpegStreamParse", void *, const guint8 *, size_t, int, int, void *)                   \
  F (get_size, "JpegStreamGetFrameDimensions", void *, unsigned *, unsigned *)                     \
  F (create_decoding, "DecodeParamsCreate", void *, void **)                                       \
  F (destroy_decoding, "DecodeParamsDestroy", void *)                                              \
  F (set_format, "DecodeParamsSetOutputFormat", void *, int)                                       \
  F (decode, "DecodeJpeg", void *, void *, void *, void *, GfNvjpegImage *, void *, CUstream)      \
  F (create_encoder, "EncoderStateCreate", void *, void **, CUstream)                              \
  F (destroy_encoder, "EncoderStateDestroy", void *)                                               \
  F (create_encoding, "EncoderParamsCreate", void *, void **, CUstream)                            \
  F (destroy_encoding, "EncoderParamsDestroy", void *)                                             \
  F (set_quality, "EncoderParamsSetQuality", void *, int, CUstream)                                \
  F (set_sampling, "EncoderParamsSetSamplingFactors", void *, int, CUstream)                       \
  F (encode, "EncodeImage", void *, void *, void *, const GfNvjpegImage *, int, int, int,          \
     CUstream)                                                                                     \
  F (retrieve, "EncodeRetrieveBitstream", void *, void *, guint8 *, size_t *, CUstream)

typedef struct
{
#define GF_NVJPEG_MEMBER(member, symbol, ...) int (*(member)) (__VA_ARGS__);
  GF_NVJPEG_FUNCTIONS (GF_NVJPEG_MEMBER)
#undef GF_NVJPEG_MEMBER
} GfNvjpeg;
