/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the names of a scan's files tell. */

#pragma once

#include "engine/filters/tomography/storage.h"

enum
{
  GF_NAME_NUMBERS = 16, /* any before the last so many are ignored */
  GF_LEAST_FRAMES = 8   /* of a series that is likely to be a scan */
};

typedef struct
{
  char *path;
  char *name; /* from the scan's folder, so it may have a subfolder */
  char *stem; /* the name with # for each number */
  double numbers[GF_NAME_NUMBERS];
} GfNamedFile;

GfNamedFile *gf_named_file_new (const char *path, const char *name);
void gf_named_file_free (gpointer data);

/* A series is files whose names differ only in their numbers. Sorts GfNamedFiles by stem, and then
 * by their numbers. */
void gf_series_sort (GPtrArray *files);

/* What the name's last telling word says, as in "oak_flat_03.tif" or "Darks/1.tif". */
GfFrameKind gf_name_kind (const char *name);

/* Whether one of the words, given as "a|b|c", stands in the name with no letter beside it. */
gboolean gf_name_has_word (const char *name, const char *words);

/* Fails if sorted files are numbered in even steps but for a gap, which none of the `others`, an
 * array of GfNamedFiles, fills. */
gboolean gf_series_check_complete (const GPtrArray *files, const GPtrArray *others, GError **error);

/* Puts the flats last whose names or numbers say that they came after the scan. Counts the others.
 */
int gf_series_sort_flats (GPtrArray *flats, const GPtrArray *projections);

/* How many of these sorted files of one stem, each of so many pages, belong to the first run. The
 * first number that varies counts runs if it stays for many frames, as in run1/p000.tif. */
int gf_series_run_length (GfNamedFile *const *files, int count, int n_pages);

/* Whether `name` has a word or number that the names `first` and `last` share and `own` lacks. */
gboolean gf_name_sides_with (const char *name, const char *first, const char *last,
                             const char *own);

/* Names such as tomo_111.25_001.tif sort by their angle, while a list of angles may go by their
 * index. Puts such a list in the files' order, or fails if that cannot be told. */
gboolean gf_series_order_angles (const GPtrArray *files, double *angles, GError **error);
