/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "gpu/jpeg.h"

#include <gmodule.h>

#include "engine/core/backend.h"
#include "gpu/gpu.h"
#include "gpu/kernels/huffman-arguments.h"
#include "gpu/nvjpeg.h"

/* For the picture, and nvJPEG's coefficients and scratch. */
#define BYTES_PER_PIXEL 24

typedef struct
{
  int most; /* more would only wait for the card; it falls if one cannot be made */
  int count;
  GSList *idle;
} Pool;

struct GfCardJpeg
{
  Pool *pool;
  CUstream stream;
  void *decoder, *state, *pinned, *buffer, *file, *decoding, *encoder, *encoding;
  void *slot; /* pinned, as a copy from other memory holds up the launches of every thread */
  CUdeviceptr memory;
  gsize size;
  GfPlane plane;
  gboolean has_failed;
};

extern const unsigned long long gf_huffman_code[];

static GfNvjpeg nvjpeg;

/* The context and the library's handle exist while any coder does. */
static struct
{
  GMutex lock;
  GCond given_back;
  Pool decoders, encoders, holders, walkers;
  int n_waiting;
  CUdevice device;
  CUcontext context;
  void *library;
  CUmodule huffman;
} shared = { .decoders.most = 6, .encoders.most = 4, .holders.most = 4, .walkers.most = 4 };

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

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  return g_once (&once, open_library, NULL) && shared.encoders.most > 0;
}

gboolean
gf_card_jpeg_has_queue (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  return shared.n_waiting > 0;
}

static gboolean
leave (gboolean result)
{
  DRIVER (pop_context, &(CUcontext){ NULL });
  return result;
}

/* In the context. A coder is not used again after a failure. */
#define TRY(coder, calls)                                                                          \
  (!((coder)->has_failed |= !(DRIVER (push_context, shared.context) && leave (calls))))

/* Waits sleep from here on, those in nvJPEG too, as the cores have files to work on meanwhile. */
static gboolean
start_library (void)
{
  return shared.library
         || ((shared.context
              || (DRIVER (get_device, &shared.device, 0)
                  && DRIVER (retain_context, &shared.context, shared.device)))
             && DRIVER (set_context_flags, shared.device, CU_CTX_SCHED_BLOCKING_SYNC)
             && DRIVER (push_context, shared.context)
             && leave ((shared.huffman || DRIVER (load_module, &shared.huffman, gf_huffman_code))
                       && NVJPEG (create, GF_NVJPEG_GPU_HYBRID, NULL, NULL, GF_NVJPEG_INTERPOLATES,
                                  &shared.library)));
}

static gboolean
set_up (GfCardJpeg *it)
{
  if (!DRIVER (create_stream, &it->stream, CU_STREAM_NON_BLOCKING))
    return FALSE;
  if (it->pool == &shared.holders || it->pool == &shared.walkers)
    return DRIVER (allocate_pinned, &it->slot, GF_SLOT_SIZE, 0);
  if (it->pool == &shared.encoders)
    return NVJPEG (create_encoder, shared.library, &it->encoder, it->stream)
           && NVJPEG (create_encoding, shared.library, &it->encoding, it->stream)
           && NVJPEG (set_sampling, it->encoding, GF_NVJPEG_444, it->stream);
  return NVJPEG (create_decoder, shared.library, GF_NVJPEG_GPU_HYBRID, &it->decoder)
         && NVJPEG (create_state, shared.library, it->decoder, &it->state)
         && NVJPEG (create_pinned, shared.library, NULL, &it->pinned)
         && NVJPEG (attach_pinned, it->state, it->pinned)
         && NVJPEG (create_buffer, shared.library, NULL, &it->buffer)
         && NVJPEG (attach_buffer, it->state, it->buffer)
         && NVJPEG (create_file, shared.library, &it->file)
         && NVJPEG (create_decoding, shared.library, &it->decoding)
         && NVJPEG (set_format, it->decoding, GF_NVJPEG_RGB);
}

/* With the lock. */
static void
free_coder (gpointer data)
{
  GfCardJpeg *coder = data;

  if (DRIVER (push_context, shared.context))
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
      (void) (coder->slot && DRIVER (free_pinned, coder->slot));
      (void) (coder->memory && DRIVER (free, coder->memory));
      leave (coder->stream && DRIVER (destroy_stream, coder->stream));
    }
  coder->pool->count--;
  g_free (coder);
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
      if (!DRIVER (allocate, &coder->memory, size))
        return FALSE;
      coder->size = size;
    }
  coder->plane = (GfPlane){ (gpointer) coder->memory, stride, width, height, GF_SAMPLE_U8, 3 };
  return TRUE;
}

static GfCardJpeg *
wait_for_coder (Pool *pool)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);

  if (pool->most > 0 && !start_library ())
    shared.decoders.most = shared.encoders.most = shared.walkers.most = 0;
  for (shared.n_waiting++; !pool->idle && pool->count >= pool->most && pool->most > 0;)
    g_cond_wait (&shared.given_back, &shared.lock);
  shared.n_waiting--;
  if (pool->most == 0)
    return NULL;

  GfCardJpeg *coder = pool->idle ? pool->idle->data : g_new0 (GfCardJpeg, 1);

  pool->count += !pool->idle;
  pool->idle = g_slist_remove (pool->idle, coder);
  coder->pool = pool;
  return coder;
}

static GfCardJpeg *
take (Pool *pool, int width, int height)
{
  g_autoptr (GfCardJpeg) coder = wait_for_coder (pool);

  return coder && TRY (coder, make_room (coder, width, height) && (coder->stream || set_up (coder)))
             ? g_steal_pointer (&coder)
             : NULL;
}

void
gf_card_jpeg_give_back (GfCardJpeg *coder)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);
  Pool *pool = coder->pool;

  if (coder->has_failed)
    {
      pool->most--;
      free_coder (coder);
    }
  else
    pool->idle = g_slist_prepend (pool->idle, coder);
  g_cond_broadcast (&shared.given_back);
}

void
gf_card_jpeg_trim (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared.lock);
  Pool *pools[] = { &shared.decoders, &shared.encoders, &shared.holders, &shared.walkers };
  int n_in_use = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (pools); i++)
    {
      g_slist_free_full (g_steal_pointer (&pools[i]->idle), free_coder);
      n_in_use += pools[i]->count;
    }
  if (!shared.context || n_in_use > 0)
    return;
  if (shared.huffman && DRIVER (push_context, shared.context))
    {
      DRIVER (unload_module, shared.huffman);
      leave (shared.library && NVJPEG (destroy, shared.library));
    }
  DRIVER (release_context, shared.device);
  shared.library = shared.context = NULL;
  shared.huffman = NULL;
}

/* For what a filter measures on the host, and for the CPU if it takes over. */
static gboolean
copy (GfCardJpeg *coder, const CUDA_MEMCPY2D *how, GError **error)
{
  return GF_DRIVER_CALL (error, push_context, shared.context)
         && leave (GF_DRIVER_CALL (error, copy, how, coder->stream)
                   && GF_DRIVER_CALL (error, wait_for_stream, coder->stream));
}

static gboolean
read_input (gpointer data, const GfRect *area, guint8 *pixels, gsize stride, GError **error)
{
  const GfPlane *plane = &((GfCardJpeg *) data)->plane;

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
  const GfPlane *plane = &((GfCardJpeg *) data)->plane;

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
  return source->read == read_input ? &((GfCardJpeg *) source->data)->plane : NULL;
}

const GfPlane *
gf_card_jpeg_sink_plane (const GfSink *sink)
{
  return sink->write == write_output ? &((GfCardJpeg *) sink->data)->plane : NULL;
}

/* Copies bytes through the coder's slot. */
static gboolean
relay (GfCardJpeg *coder, gpointer host, CUdeviceptr card, gsize size, gboolean uploads)
{
  for (gsize done = 0, count; done < size; done += count)
    {
      count = MIN (size - done, GF_SLOT_SIZE);
      if (uploads)
        memcpy (coder->slot, (guint8 *) host + done, count);
      if (!copy (coder,
                 &(CUDA_MEMCPY2D){
                     .srcMemoryType = uploads ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                     .srcHost = coder->slot,
                     .srcDevice = card + done,
                     .srcPitch = count,
                     .dstMemoryType = uploads ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
                     .dstHost = coder->slot,
                     .dstDevice = card + done,
                     .dstPitch = count,
                     .WidthInBytes = count,
                     .Height = 1 },
                 NULL))
        return FALSE;
      if (!uploads)
        memcpy ((guint8 *) host + done, coder->slot, count);
    }
  return TRUE;
}

gboolean
gf_card_jpeg_walk (const GfHuffmanOp *op)
{
  const gsize pieces_size = op->n_pieces * sizeof *op->pieces;
  const gsize size = sizeof *op->tables + pieces_size + op->n_bytes;
  /* Whole rows of 3 MB, so that the memory seldom has to grow. */
  g_autoptr (GfCardJpeg) coder = take (&shared.walkers, 1 << 20, (int) (size / (3 << 20)) + 1);

  if (!coder)
    return FALSE;

  const CUdeviceptr pieces = coder->memory + sizeof *op->tables, bytes = pieces + pieces_size;
  GfHuffmanArguments arguments = { *op, gf_divide_up ((int) op->n_pieces, GF_WARP) };
  CUfunction kernel;

  arguments.op.tables = (gpointer) coder->memory;
  arguments.op.pieces = (gpointer) pieces;
  arguments.op.bytes = (gpointer) bytes;
  return relay (coder, (gpointer) op->tables, coder->memory, sizeof *op->tables, TRUE)
         && relay (coder, op->pieces, pieces, pieces_size, TRUE)
         && relay (coder, (gpointer) op->bytes, bytes, op->n_bytes, TRUE)
         && TRY (coder,
                 DRIVER (get_function, &kernel, shared.huffman, "huffman_walk")
                     && DRIVER (launch, kernel, arguments.blocks_across, 1, 1, GF_WARP, 1, 1, 0,
                                coder->stream, (void *[]){ &arguments, &(unsigned){ 0 } }, NULL))
         && relay (coder, op->pieces, pieces, pieces_size, FALSE);
}

GfCardJpeg *
gf_card_jpeg_decode (GBytes *file, GfSource *source)
{
  g_autoptr (GfCardJpeg) coder = take (&shared.decoders, source->width, source->height);
  unsigned width, height;

  if (!coder
      || !TRY (coder,
               NVJPEG (parse, shared.library, g_bytes_get_data (file, NULL),
                       g_bytes_get_size (file), 0, 0, coder->file)
                   && NVJPEG (get_size, coder->file, &width, &height)
                   && width == (unsigned) source->width && height == (unsigned) source->height
                   && NVJPEG (decode, shared.library, coder->decoder, coder->state, coder->file,
                              &(GfNvjpegImage){ { coder->plane.pixels }, { coder->plane.stride } },
                              coder->decoding, coder->stream)
                   && DRIVER (wait_for_stream, coder->stream)))
    return NULL;
  source->read = read_input;
  source->data = coder;
  return g_steal_pointer (&coder);
}

GfCardJpeg *
gf_card_jpeg_hold (const GfImage *picture, GfSource *source)
{
  g_autoptr (GfCardJpeg) coder = take (&shared.holders, picture->width, picture->height);
  const int rows = (int) (GF_SLOT_SIZE / picture->stride);

  if (!coder)
    return NULL;
  for (int y = 0; y < picture->height; y += rows)
    {
      const GfRect area = { 0, y, picture->width, MIN (rows, picture->height - y) };
      const GfImage part = gf_image_wrap (picture->format, area, coder->slot, picture->stride);

      memcpy (part.pixels, gf_image_row (picture, y), part.stride * part.height);
      if (!write_output (coder, 0, &part, NULL))
        return NULL;
    }
  source->read = read_input;
  source->data = coder;
  return g_steal_pointer (&coder);
}

GfCardJpeg *
gf_card_jpeg_open_sink (int width, int height, GfSink *sink)
{
  *sink = (GfSink){ write_output, take (&shared.encoders, width, height) };
  return sink->data;
}

GBytes *
gf_card_jpeg_encode (GfCardJpeg *coder, int quality)
{
  const GfPlane *plane = &coder->plane;
  const GfNvjpegImage image = { { plane->pixels }, { plane->stride } };
  g_autofree guint8 *bytes = NULL;
  size_t size = 0;
  const gboolean done = TRY (
      coder, NVJPEG (set_quality, coder->encoding, quality, coder->stream)
                 && NVJPEG (encode, shared.library, coder->encoder, coder->encoding, &image,
                            GF_NVJPEG_RGB, plane->width, plane->height, coder->stream)
                 && DRIVER (wait_for_stream, coder->stream)
                 && NVJPEG (retrieve, shared.library, coder->encoder, NULL, &size, coder->stream)
                 && (bytes = g_try_malloc (size))
                 && NVJPEG (retrieve, shared.library, coder->encoder, bytes, &size, coder->stream)
                 && DRIVER (wait_for_stream, coder->stream));

  return done ? g_bytes_new_take (g_steal_pointer (&bytes), size) : NULL;
}
