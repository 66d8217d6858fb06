/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Errors that name their file, and small text files. */

#pragma once

#include "engine/core/error.h"

/* All return FALSE. The first puts the path before an error that is already set. */
gboolean gf_path_blame (const char *path, GError **error);
gboolean gf_path_fail (const char *path, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
gboolean gf_path_fail_with_errno (const char *path, GError **error);

/* `extensions` is a list such as "tif|tiff", in any letter case. */
gboolean gf_path_has_extension (const char *path, const char *extensions);

/* Adds a file's name to a list for the user. */
void gf_name_list_add (GString *list, const char *name);

/* In UTF-8, with \n for every line's end. */
char *gf_text_read (const char *path, GError **error);

/* Replaces the text by one with these edits: pairs of a regular expression, which works by lines,
 * and its replacement. NULL ends them. */
void gf_text_edit (char **text, const char *const *edits);

/* With a decimal point or comma, and maybe marked as degrees. NaN if the text is no number. */
double gf_parse_number (const char *text);
