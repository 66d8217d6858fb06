/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "plugin/common/buffer.h"

#include "files/babl-curve.h"

/* Waking a thread takes about as long as copying this many pixels. */
#define THREAD_COST 32768.0

gboolean
gf_buffer_port_init (GfBufferPort *port, GeglBuffer *buffer, const GeglRectangle *bounds,
                     const Babl *format, gboolean plain_numbers, GError **error)
{
  static const GfTrc trc_of_light[] = { GF_TRC_LINEAR, GF_TRC_SPACE };
  const BablModelFlag flags = babl_get_model_flags (format);
  const Babl *type = babl_format_get_type (format, 0);
  /* A CMYK space has no RGB formats. */
  const Babl *space = flags & BABL_MODEL_FLAG_CMYK ? NULL : babl_format_get_space (format);
  const GfTrc trc = gf_babl_trc (format);
  /* Integers cannot hold premultiplied or foreign colour once it is straight RGB. */
  const gboolean native =
      flags & (BABL_MODEL_FLAG_GRAY | BABL_MODEL_FLAG_RGB) && !(flags & BABL_MODEL_FLAG_ASSOCIATED);
  GfFormat *ours = &port->format;

  *port = (GfBufferPort){ buffer, *bounds };
  ours->channels = (flags & BABL_MODEL_FLAG_GRAY ? 1 : 3) + !!babl_format_has_alpha (format);
  ours->sample = native && type == babl_type ("u8")    ? GF_SAMPLE_U8
                 : native && type == babl_type ("u16") ? GF_SAMPLE_U16
                                                       : GF_SAMPLE_FLOAT;
  ours->is_half = type == babl_type ("half");
  ours->full_scale = type == babl_type ("u32") ? G_MAXUINT32 : 0;
  port->transfer_format = gf_babl_format (trc, ours->channels, ours->sample, space);

  for (gsize light = 0; light < G_N_ELEMENTS (trc_of_light) && !plain_numbers; light++)
    if (trc != trc_of_light[light])
      {
        ours->to_light[light] =
            gf_babl_curve (gf_babl_format (trc, 3, GF_SAMPLE_FLOAT, space),
                           gf_babl_format (trc_of_light[light], 3, GF_SAMPLE_FLOAT, space), error);
        if (!ours->to_light[light])
          return FALSE;
      }
  return TRUE;
}

typedef struct
{
  const GfBufferPort *port;
  GfImage part;
  gboolean writes;
} Transfer;

static void
transfer_rows (const GeglRectangle *rows, gpointer data)
{
  const Transfer *job = data;
  const GfBufferPort *port = job->port;
  const GeglRectangle placed = { port->bounds.x + rows->x, port->bounds.y + rows->y, rows->width,
                                 rows->height };
  guint8 *pixels = gf_image_row (&job->part, rows->y - job->part.y);
  const int stride = (int) job->part.stride;

  if (job->writes)
    gegl_buffer_set (port->buffer, &placed, port->level, port->transfer_format, pixels, stride);
  else
    gegl_buffer_get (port->buffer, &placed, 1.0 / (1 << port->level), port->transfer_format, pixels,
                     stride, GEGL_ABYSS_NONE | GEGL_BUFFER_FILTER_NEAREST);
}

/* On a card, copying tiles is most of the job. */
static gboolean
transfer (Transfer job)
{
  const GeglRectangle area = { job.part.x, job.part.y, job.part.width, job.part.height };

  if (job.port->is_parallel)
    gegl_parallel_distribute_area (&area, THREAD_COST, GEGL_SPLIT_STRATEGY_HORIZONTAL,
                                   transfer_rows, &job);
  else
    transfer_rows (&area, &job);
  return TRUE;
}

static gboolean
read_buffer (gpointer port, const GfRect *area, guint8 *pixels, gsize stride,
             G_GNUC_UNUSED GError **error)
{
  return transfer ((Transfer){ port, gf_image_wrap ((GfFormat){ 0 }, *area, pixels, stride) });
}

static gboolean
write_buffer (gpointer ports, int page, const GfImage *part, G_GNUC_UNUSED GError **error)
{
  return transfer ((Transfer){ (const GfBufferPort *) ports + page, *part, .writes = TRUE });
}

GfSource
gf_buffer_port_source (GfBufferPort *port)
{
  return (GfSource){ port->format, port->bounds.width, port->bounds.height, read_buffer, port };
}

GfSink
gf_buffer_port_sink (GfBufferPort *ports)
{
  return (GfSink){ write_buffer, ports };
}
