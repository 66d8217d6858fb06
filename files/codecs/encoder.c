/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/encoder.h"

#include "engine/core/parallel.h"

/* Bytes, from one start of the disk to the next. */
#define WRITE_BACK_SIZE (4 << 20)

typedef struct
{
  const GfWriter *writer;
  GfCodingFunc encode, store;
  gpointer data;

  GMutex lock;
  GCond stored;
  int n_stored, failure; /* errno's value */
  gboolean has_failed;
  gint64 written_back; /* an offset in the file */
} Pieces;

static gboolean
do_piece (int piece, int worker, gpointer data)
{
  Pieces *pieces = data;
  FILE *file = pieces->writer->file;
  g_autoptr (GString) bytes = g_string_new (NULL);
  const gboolean is_encoded = (errno = 0, pieces->encode (piece, worker, bytes, pieces->data));
  const int failure = is_encoded ? 0 : errno;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pieces->lock);

  while (pieces->n_stored < piece)
    g_cond_wait (&pieces->stored, &pieces->lock);
  errno = failure;
  if (!pieces->has_failed && !(is_encoded && pieces->store (piece, worker, bytes, pieces->data)))
    {
      pieces->has_failed = TRUE;
      pieces->failure = errno;
    }
  if (!pieces->writer->encoding.then && ftello (file) > pieces->written_back + WRITE_BACK_SIZE)
    {
      pieces->written_back = ftello (file);
      gf_disk_start_writing (fileno (file));
    }
  pieces->n_stored++;
  g_cond_broadcast (&pieces->stored);
  return !pieces->has_failed;
}

gboolean
gf_encode_pieces (const GfWriter *writer, int n_threads, int n_pieces, GfCodingFunc encode,
                  GfCodingFunc store, gpointer data)
{
  Pieces pieces = { writer, encode, store, data, .written_back = ftello (writer->file) };

  g_mutex_init (&pieces.lock);
  g_cond_init (&pieces.stored);
  gf_parallel_for (n_threads, n_pieces, do_piece, &pieces);
  g_mutex_clear (&pieces.lock);
  g_cond_clear (&pieces.stored);
  errno = pieces.failure;
  return !pieces.has_failed;
}
