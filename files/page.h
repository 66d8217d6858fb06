/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a file says about a picture besides its pixels, in terms that all formats share. */

#pragma once

#include "engine/core/filter.h"
#include "engine/core/notes.h"
#include "engine/core/stack.h"

/* A header that claims more is refused before anything is allocated. */
#define GF_FILE_MAX_SIDE   (1 << 20)
#define GF_FILE_MAX_PIXELS ((gint64) 1 << 31)
#define GF_FILE_MAX_PAGES  1000000

/* How a file stores a sample. In memory U8 and U16 are themselves and the others are float, with
 * 1.0 for the largest unsigned integer of their size: an S16 count is worth what a U16 count is. */
typedef enum
{
  GF_NUMBER_U8,
  GF_NUMBER_S8,
  GF_NUMBER_U16,
  GF_NUMBER_S16,
  GF_NUMBER_U32,
  GF_NUMBER_S32,
  GF_NUMBER_HALF,
  GF_NUMBER_FLOAT,
  GF_NUMBER_DOUBLE
} GfNumber;

typedef struct
{
  int size;
  GfSample in_memory;
  double full_scale; /* the number that is 1.0 in memory; 0 for floating point */
  double minimum, maximum;
} GfNumberInfo;

/* By GfNumber. */
extern const GfNumberInfo gf_numbers[];

typedef enum
{
  GF_TONE_PROFILE, /* as the page's profile says, or sRGB if it has none */
  GF_TONE_LINEAR,  /* linear light with sRGB's primaries */
  GF_TONE_NONE     /* measurements, which no curve may touch */
} GfTone;

/* Borrows what it points to. All but the size and the channels may be zero. */
typedef struct
{
  int width, height, channels; /* upright; Y, YA, RGB or RGBA */
  GfNumber number;
  int bits; /* in the file, if fewer than `number` has; the samples are scaled up to fill it */
  GfTone tone;
  GBytes *profile; /* ICC */
  GfSpacing spacing;
  const char *name;

  int orientation;         /* Exif's number for how the file stores it */
  gboolean is_progressive; /* or interlaced */
  guint64 directory;       /* where a TIFF has its tags */
  GfChange change;         /* since it was read */
  GBytes *encoded;         /* a whole JPEG, which its encoder takes in place of the pixels */

  gboolean is_from_camera; /* as its Exif shows */
  gboolean is_indexed;     /* its colours come from a palette */
  gboolean was_inverted;   /* in reading, since the file has 0 for white */

  gboolean is_slice;       /* or channel, of a stack that shows one scene */
  gboolean is_color_plane; /* R, G or B of a picture whose three pages follow each other */

  /* The rest is for a format with GF_HOLDS_BANDS. */
  int n_bands;              /* beyond `channels`; in memory they follow the alpha */
  int n_bands_before_alpha; /* in the file */
  gboolean is_premultiplied, white_is_zero;
  gboolean has_no_data; /* then the pixels are floats in memory, with NaN for this number: */
  double no_data;
  gboolean has_mask;   /* the last channel in memory */
  const GfImage *mask; /* where an encoder gets that channel */
} GfPage;

/* Corrects a page that came through a TIFF from GIMP, which states its tone curve and profile
 * unreliably. Zeros change nothing. */
typedef struct
{
  GfTone tone;
  gboolean drops_profile;
} GfColorOverride;

GfPage gf_color_override_apply (const GfColorOverride *override, const GfPage *stored);

typedef struct GfMetadata GfMetadata;

/* How a format lays out what it holds besides the pixels. */
typedef enum
{
  GF_CONTAINER_NONE,
  GF_CONTAINER_JPEG,
  GF_CONTAINER_PNG,
  GF_CONTAINER_TIFF,
  GF_CONTAINER_NRRD
} GfContainer;

/* What belongs to a whole file. Borrows what it points to, and zeros are valid. */
typedef struct
{
  int n_pages;
  const char *comment;  /* UTF-8; a TIFF's description, less what ImageJ wrote there */
  const char *imagej;   /* ImageJ's other lines, such as "channels=2\n" */
  GfMetadata *metadata; /* all else that it holds */
  int first_page;       /* its place in the volume that this file is a range of */
  GfSlicing slicing;
} GfDocument;

/* The page's pixels in memory, as plain numbers: with `full_scale`, and without tone curves. */
GfFormat gf_page_format (const GfPage *page);

/* Swaps its axes. */
void gf_page_transpose (GfPage *page);

/* Such a page is a measurement unless it has a profile. */
gboolean gf_page_is_deep_gray (const GfPage *page);

/* The length of the spacing's unit in millimetres, or 0 if that is not known. */
double gf_spacing_unit_in_mm (const GfSpacing *spacing);
