/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "gpu/jpeg.h"

#include <gmodule.h>

#include "engine/core/backend.h"
#include "gpu/nvjpeg.h"

/* For both pictures, and nvJPEG's coefficients and scratch. */
#define BYTES_PER_PIXEL 32

/* More would only wait for the card. */
#define MOST_CODERS 16

struct GfCardJpeg
{
  CUdevice device;
  CUcontext context;
  CUstream stream;
  CUevent done;
  void *library, *decoder, *state, *pinned, *buffer, *file, *decoding, *encoder, *encoding;
  CUdeviceptr memory;
  gsize size;
  GfPlane input, output;
  gboolean has_failed;
};

static GfNvjpeg nvjpeg;

static GMutex lock;
static GSList *idle;
static int n_coders;
static gboolean is_broken; /* a coder could not be made, so no more are tried */

#define DRIVER(member, ...) GF_DRIVER_CALL (NULL, member, __VA_ARGS__)
#define NVJPEG(member, ...) check (nvjpeg.member (__VA_ARGS__), #member)

static gboolean
check (int status, const char *call)
{
  if (status != 0)
    g_debug ("nvJPEG error %d in %s", status, call);
  return status == 0;
}

/* The newest that the driver can run. Before 12 it cannot interpolate chroma. */
static gpointer
open_library (G_GNUC_UNUSED gpointer data)
{
  GModule *library = NULL;
  int version = 0;

  DRIVER (get_version, &version);
  for (int major = version / 1000; !library && major >= 12; major--)
    {
      g_autofree char *name = g_strdup_printf (GF_NVJPEG_LIBRARY, major);

      library = g_module_open (name, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    }
#define FIND(member, symbol, ...)                                                                  \
  &&g_module_symbol (library, "nvjpeg" symbol, (gpointer *) &nvjpeg.member)
  return library GF_NVJPEG_FUNCTIONS (FIND) ? library : NULL;
#undef FIND
}

gboolean
gf_card_jpeg_is_available (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, open_library, NULL) != NULL;
}

static gboolean
enter (GfCardJpeg *coder)
{
  coder->has_failed |= !DRIVER (push_context, coder->context);
  return !coder->has_failed;
}

static gboolean
leave (GfCardJpeg *coder, gboolean succeeded)
{
  CUcontext popped;

  DRIVER (pop_context, &popped);
  coder->has_failed |= !succeeded;
  return succeeded;
}

/* Asleep, as the cores have files to check meanwhile. */
static gboolean
wait_for_card (const GfCardJpeg *coder)
{
  return DRIVER (record_event, coder->done, coder->stream) && DRIVER (wait_for_event, coder->done);
}

static gboolean
set_up (GfCardJpeg *it)
{
  return DRIVER (create_stream, &it->stream, CU_STREAM_NON_BLOCKING)
         && DRIVER (create_event, &it->done, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)
         && NVJPEG (create, GF_NVJPEG_GPU_HYBRID, NULL, NULL, GF_NVJPEG_INTERPOLATES, &it->library)
         && NVJPEG (create_decoder, it->library, GF_NVJPEG_GPU_HYBRID, &it->decoder)
         && NVJPEG (create_state, it->library, it->decoder, &it->state)
         && NVJPEG (create_pinned, it->library, NULL, &it->pinned)
         && NVJPEG (attach_pinned, it->state, it->pinned)
         && NVJPEG (create_buffer, it->library, NULL, &it->buffer)
         && NVJPEG (attach_buffer, it->state, it->buffer)
         && NVJPEG (create_file, it->library, &it->file)
         && NVJPEG (create_decoding, it->library, &it->decoding)
         && NVJPEG (set_format, it->decoding, GF_NVJPEG_RGB)
         && NVJPEG (create_encoder, it->library, &it->encoder, it->stream)
         && NVJPEG (create_encoding, it->library, &it->encoding, it->stream)
         && NVJPEG (set_sampling, it->encoding, GF_NVJPEG_444, it->stream);
}

static void
free_coder (gpointer data)
{
  GfCardJpeg *coder = data;

  if (coder->context && DRIVER (push_context, coder->context))
    {
#define DESTROY(part) (void) (coder->part && NVJPEG (destroy_##part, coder->part))
      DESTROY (encoding);
      DESTROY (encoder);
      DESTROY (decoding);
      DESTROY (file);
      DESTROY (state);
      DESTROY (buffer);
      DESTROY (pinned);
      DESTROY (decoder);
#undef DESTROY
      (void) (coder->library && NVJPEG (destroy, coder->library));
      (void) (coder->memory && DRIVER (free, coder->memory));
      (void) (coder->done && DRIVER (destroy_event, coder->done));
      (void) (coder->stream && DRIVER (destroy_stream, coder->stream));
      leave (coder, TRUE);
    }
  if (coder->context)
    DRIVER (release_context, coder->device);
  g_free (coder);
  g_atomic_int_add (&n_coders, -1);
}

/* Half of the card stays free for the filters. */
static gboolean
make_room (GfCardJpeg *coder, int width, int height)
{
  const gsize stride = gf_plane_stride (GF_SAMPLE_U8, 3, width), size = stride * height;
  size_t available, total;

  if (size > coder->size)
    {
      if (!DRIVER (get_memory_info, &available, &total)
          || available < total / 2 + (gsize) BYTES_PER_PIXEL * width * height
          || (coder->memory && !DRIVER (free, coder->memory)))
        return FALSE;
      coder->memory = 0;
      if (!DRIVER (allocate, &coder->memory, 2 * size))
        return FALSE;
      coder->size = size;
    }
  coder->output = coder->input =
      (GfPlane){ (gpointer) coder->memory, stride, width, height, GF_SAMPLE_U8, 3 };
  coder->output.pixels = (gpointer) (coder->memory + size);
  return TRUE;
}

GfCardJpeg *
gf_card_jpeg_take (int width, int height)
{
  g_autoptr (GfCardJpeg) coder = NULL;

  if (!gf_card_jpeg_is_available ())
    return NULL;
  g_mutex_lock (&lock);
  if (idle)
    {
      coder = idle->data;
      idle = g_slist_delete_link (idle, idle);
    }
  else if (!g_atomic_int_get (&is_broken) && g_atomic_int_get (&n_coders) < MOST_CODERS)
    {
      coder = g_new0 (GfCardJpeg, 1);
      g_atomic_int_inc (&n_coders);
    }
  g_mutex_unlock (&lock);
  if (!coder)
    return NULL;

  const gboolean is_new = !coder->context;

  if (is_new)
    coder->has_failed = !DRIVER (get_device, &coder->device, 0)
                        || !DRIVER (retain_context, &coder->context, coder->device);
  if (coder->has_failed || !enter (coder))
    return NULL;

  const gboolean has_room = make_room (coder, width, height);
  const gboolean is_ready = has_room && (!is_new || set_up (coder));

  if (has_room && !is_ready)
    g_atomic_int_set (&is_broken, TRUE);
  return leave (coder, is_ready) ? g_steal_pointer (&coder) : NULL;
}

void
gf_card_jpeg_give_back (GfCardJpeg *coder)
{
  if (coder->has_failed)
    {
      free_coder (coder);
      return;
    }
  g_mutex_lock (&lock);
  idle = g_slist_prepend (idle, coder);
  g_mutex_unlock (&lock);
}

void
gf_card_jpeg_trim (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  g_slist_free_full (g_steal_pointer (&idle), free_coder);
}

/* For what a filter measures on the host, and for the CPU if it takes over. */
static gboolean
copy (GfCardJpeg *coder, const CUDA_MEMCPY2D *how, GError **error)
{
  return GF_DRIVER_CALL (error, push_context, coder->context)
         && leave (coder, GF_DRIVER_CALL (error, copy, how, coder->stream)
                              && GF_DRIVER_CALL (error, wait_for_stream, coder->stream));
}

static gboolean
read_input (gpointer data, const GfRect *area, guint8 *pixels, gsize stride, GError **error)
{
  const GfPlane *plane = &((GfCardJpeg *) data)->input;

  return copy (data,
               &(CUDA_MEMCPY2D){ .srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                 .srcDevice = (CUdeviceptr) plane->pixels + area->y * plane->stride
                                              + (gsize) 3 * area->x,
                                 .srcPitch = plane->stride,
                                 .dstMemoryType = CU_MEMORYTYPE_HOST,
                                 .dstHost = pixels,
                                 .dstPitch = stride,
                                 .WidthInBytes = (gsize) 3 * area->width,
                                 .Height = area->height },
               error);
}

static gboolean
write_output (gpointer data, G_GNUC_UNUSED int page, const GfImage *part, GError **error)
{
  const GfPlane *plane = &((GfCardJpeg *) data)->output;

  return copy (data,
               &(CUDA_MEMCPY2D){ .srcMemoryType = CU_MEMORYTYPE_HOST,
                                 .srcHost = part->pixels,
                                 .srcPitch = part->stride,
                                 .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                 .dstDevice = (CUdeviceptr) plane->pixels + part->y * plane->stride
                                              + (gsize) 3 * part->x,
                                 .dstPitch = plane->stride,
                                 .WidthInBytes = (gsize) 3 * part->width,
                                 .Height = part->height },
               error);
}

const GfPlane *
gf_card_jpeg_source_plane (const GfSource *source)
{
  return source->read == read_input ? &((GfCardJpeg *) source->data)->input : NULL;
}

const GfPlane *
gf_card_jpeg_sink_plane (const GfSink *sink)
{
  return sink->write == write_output ? &((GfCardJpeg *) sink->data)->output : NULL;
}

gboolean
gf_card_jpeg_decode (GfCardJpeg *coder, GBytes *file, GfSource *source, GfSink *sink)
{
  const GfPlane *plane = &coder->input;
  GfNvjpegImage image = { { plane->pixels }, { plane->stride } };
  unsigned width, height;

  source->read = read_input;
  source->data = coder;
  *sink = (GfSink){ write_output, coder };
  return enter (coder)
         && leave (coder, NVJPEG (parse, coder->library, g_bytes_get_data (file, NULL),
                                  g_bytes_get_size (file), 0, 0, coder->file)
                              && NVJPEG (get_size, coder->file, &width, &height)
                              && width == (unsigned) plane->width
                              && height == (unsigned) plane->height
                              && NVJPEG (decode, coder->library, coder->decoder, coder->state,
                                         coder->file, &image, coder->decoding, coder->stream)
                              && wait_for_card (coder));
}

GBytes *
gf_card_jpeg_encode (GfCardJpeg *coder, int quality)
{
  const GfPlane *plane = &coder->output;
  const GfNvjpegImage image = { { plane->pixels }, { plane->stride } };
  g_autofree guint8 *bytes = NULL;
  size_t size = 0;

  if (!enter (coder))
    return NULL;

  const gboolean done =
      NVJPEG (set_quality, coder->encoding, quality, coder->stream)
      && NVJPEG (encode, coder->library, coder->encoder, coder->encoding, &image, GF_NVJPEG_RGB,
                 plane->width, plane->height, coder->stream)
      && wait_for_card (coder)
      && NVJPEG (retrieve, coder->library, coder->encoder, NULL, &size, coder->stream)
      && (bytes = g_try_malloc (size))
      && NVJPEG (retrieve, coder->library, coder->encoder, bytes, &size, coder->stream)
      && wait_for_card (coder);

  return leave (coder, done) ? g_bytes_new_take (g_steal_pointer (&bytes), size) : NULL;
}
