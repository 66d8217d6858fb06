/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a file format declares about itself. Nothing else knows what a format holds. */

#pragma once

#include "files/page.h"

/* Sets of GfNumber. */
#define GF_NUMBERS_8_BITS  (1 << GF_NUMBER_U8)
#define GF_NUMBERS_16_BITS (GF_NUMBERS_8_BITS | 1 << GF_NUMBER_U16)
#define GF_NUMBERS_ALL     (~(1 << GF_NUMBER_HALF)) /* which is read, but written as float */

typedef enum
{
  GF_HOLDS_ALPHA = 1 << 0,
  GF_HOLDS_PAGES = 1 << 1,       /* several pages or layers */
  GF_HOLDS_COMPOSITION = 1 << 2, /* its layers make one picture together, unlike pages */
  GF_HOLDS_ONLY_LINEAR = 1 << 3, /* so GIMP's exporter removes any tone curve */
  GF_HOLDS_METADATA = 1 << 4,    /* Exif and XMP, by way of GIMP */
  GF_HOLDS_IPTC = 1 << 5,        /* likewise */
  GF_HOLDS_BANDS = 1 << 6        /* and holes, premultiplied alpha and 0 for white */
} GfHolds;

/* What GIMP's loader may get wrong without an error. */
typedef enum
{
  GF_LOADER_MISSES_END = 1 << 0,      /* it takes a cut-off file for a whole one */
  GF_LOADER_WARNS_OF_DAMAGE = 1 << 1, /* any warning from it means that part of the file is lost */
  GF_LOADER_MISREADS_DEPTH = 1 << 2   /* it reads a deeper file as 8 bits, and wrongly */
} GfLoaderFaults;

typedef struct
{
  const char *name;
  const char *extensions[9]; /* in lower case, the usual one first; ends with NULL */
  gboolean is_output;        /* a batch offers to write it */

  /* What a written file can hold. */
  int numbers; /* a bit for each GfNumber */
  GfHolds holds;
  GfContainer container; /* of our own encoder's metadata */

  /* A format with neither is left to GIMP. */
  const struct GfDecoder *decoder;
  const struct GfEncoder *encoder;

  /* For those left to GIMP. */
  GfLoaderFaults faults;
  gboolean is_camera_raw;  /* not taken from a folder, nor read as the TIFF that it looks like */
  const char *silent_loss; /* untranslated: what GIMP may drop without a warning */
} GfCodec;

static inline gboolean
gf_codec_holds_float (const GfCodec *codec)
{
  return (codec->numbers & 1 << GF_NUMBER_FLOAT) != 0;
}

/* What the format stores in place of `number`: the same if it can, else the widest that it has. */
GfNumber gf_codec_fit_number (const GfCodec *codec, GfNumber number);

/* Adds a note for each thing that such pixels lose in this format. */
void gf_codec_note_losses (const GfCodec *codec, GfNumber number, gboolean has_alpha,
                           GfNotes *notes);
