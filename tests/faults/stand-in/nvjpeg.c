/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stand-in for nvJPEG, made of libjpeg: the stand-in driver's memory is the host's. Like the real
 * one, it says nothing of damage. The call that GF_STAND_IN_FAIL names fails. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#define EXPORT __attribute__ ((visibility ("default"))) int
#define ENTER()                                                                                    \
  if (fails (__func__))                                                                            \
  return 1

typedef struct
{
  unsigned char *channels[4];
  size_t pitches[4];
} Image;

/* Serves as every kind of object. */
typedef struct
{
  struct jpeg_decompress_struct file;
  struct jpeg_error_mgr errors;
  int quality;
  unsigned char *bytes;
  unsigned long size;
} Object;

static int
fails (const char *name)
{
  const char *failing = getenv ("GF_STAND_IN_FAIL");

  return failing && strcmp (failing, name) == 0;
}

static int
create (const char *name, Object **object)
{
  return fails (name) || !(*object = calloc (1, sizeof **object));
}

static void
stay_silent (j_common_ptr jpeg, int level)
{
}

#define CREATE(name, ...)                                                                          \
  EXPORT name (__VA_ARGS__) { return create (__func__, object); }
#define DESTROY(name)                                                                              \
  EXPORT name (Object *object)                                                                     \
  {                                                                                                \
    jpeg_destroy_decompress (&object->file);                                                       \
    free (object->bytes);                                                                          \
    free (object);                                                                                 \
    return 0;                                                                                      \
  }
#define ACCEPT(name, ...)                                                                          \
  EXPORT name (__VA_ARGS__) { return fails (__func__); }

CREATE (nvjpegCreateEx, int backend, void *device, void *pinned, unsigned flags, Object **object)
CREATE (nvjpegDecoderCreate, void *library, int backend, Object **object)
CREATE (nvjpegDecoderStateCreate, void *library, void *decoder, Object **object)
CREATE (nvjpegBufferPinnedCreate, void *library, void *allocator, Object **object)
CREATE (nvjpegBufferDeviceCreate, void *library, void *allocator, Object **object)
CREATE (nvjpegJpegStreamCreate, void *library, Object **object)
CREATE (nvjpegDecodeParamsCreate, void *library, Object **object)
CREATE (nvjpegEncoderStateCreate, void *library, Object **object, void *stream)
CREATE (nvjpegEncoderParamsCreate, void *library, Object **object, void *stream)
DESTROY (nvjpegDestroy)
DESTROY (nvjpegDecoderDestroy)
DESTROY (nvjpegJpegStateDestroy)
DESTROY (nvjpegBufferPinnedDestroy)
DESTROY (nvjpegBufferDeviceDestroy)
DESTROY (nvjpegJpegStreamDestroy)
DESTROY (nvjpegDecodeParamsDestroy)
DESTROY (nvjpegEncoderStateDestroy)
DESTROY (nvjpegEncoderParamsDestroy)
ACCEPT (nvjpegStateAttachPinnedBuffer, void *state, void *buffer)
ACCEPT (nvjpegStateAttachDeviceBuffer, void *state, void *buffer)
ACCEPT (nvjpegDecodeParamsSetOutputFormat, void *decoding, int format)
ACCEPT (nvjpegEncoderParamsSetSamplingFactors, void *encoding, int sampling, void *stream)

EXPORT
nvjpegJpegStreamParse (void *library, const unsigned char *bytes, size_t size, int saves_metadata,
                       int saves_stream, Object *stream)
{
  ENTER ();
  jpeg_destroy_decompress (&stream->file);
  stream->file.err = jpeg_std_error (&stream->errors);
  stream->errors.emit_message = stay_silent;
  jpeg_create_decompress (&stream->file);
  jpeg_mem_src (&stream->file, bytes, size);
  return jpeg_read_header (&stream->file, TRUE) != JPEG_HEADER_OK;
}

EXPORT
nvjpegJpegStreamGetFrameDimensions (const Object *stream, unsigned *width, unsigned *height)
{
  *width = stream->file.image_width;
  *height = stream->file.image_height;
  return 0;
}

EXPORT
nvjpegDecodeJpeg (void *library, void *decoder, void *state, Object *stream, const Image *image,
                  void *decoding, void *queue)
{
  ENTER ();
  jpeg_start_decompress (&stream->file);
  for (size_t y = 0; y < stream->file.output_height; y++)
    jpeg_read_scanlines (&stream->file, &(JSAMPROW){ image->channels[0] + y * image->pitches[0] },
                         1);
  return 0;
}

EXPORT
nvjpegEncoderParamsSetQuality (Object *encoding, int quality, void *stream)
{
  encoding->quality = quality;
  return 0;
}

EXPORT
nvjpegEncodeImage (void *library, Object *encoder, const Object *encoding, const Image *image,
                   int format, int width, int height, void *stream)
{
  struct jpeg_compress_struct jpeg = { .err = jpeg_std_error (&encoder->errors) };

  ENTER ();
  free (encoder->bytes);
  encoder->bytes = NULL;
  jpeg_create_compress (&jpeg);
  jpeg_mem_dest (&jpeg, &encoder->bytes, &encoder->size);
  jpeg.image_width = width;
  jpeg.image_height = height;
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults (&jpeg);
  jpeg_set_quality (&jpeg, encoding->quality, TRUE);
  jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress (&jpeg, TRUE);
  for (size_t y = 0; y < jpeg.image_height; y++)
    jpeg_write_scanlines (&jpeg, &(JSAMPROW){ image->channels[0] + y * image->pitches[0] }, 1);
  jpeg_finish_compress (&jpeg);
  jpeg_destroy_compress (&jpeg);
  return 0;
}

EXPORT
nvjpegEncodeRetrieveBitstream (void *library, const Object *encoder, unsigned char *bytes,
                               size_t *size, void *stream)
{
  ENTER ();
  if (bytes)
    memcpy (bytes, encoder->bytes, encoder->size);
  *size = encoder->size;
  return 0;
}
