/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one way for an output to leave its workspace: flushed to the disk, each file whole or not at
 * all, and over an existing file only with `overwrite`, even if another run has made it meanwhile.
 */

#pragma once

#include <glib.h>

/* Makes the destination's folders if need be. A replaced file passes on its permissions. Neither
 * file nor new folders are more readable than those of `original`, which may be NULL. Follow the
 * last of a folder's files with gf_disk_flush_folder (). */
gboolean gf_publish_file (const char *path, const char *destination, const char *original,
                          gboolean overwrite, GError **error);

/* Whether files may join those that a folder has. */
typedef gboolean (*GfFolderCheck) (gpointer data, GError **error);

/* Publishes the files `names` of the folder `path`, with permissions as above; `original` is a
 * file or a folder. A new destination appears in one step. An existing one must pass `check`, and
 * keeps its other files. It changes a file at a time, and after a failure all moves are undone, as
 * far as the disk still allows. A kill or a power cut in between leaves some of the old files or
 * some of the new, never both; the replaced ones are then in `path`/replaced. */
gboolean gf_publish_folder (const char *path, const GPtrArray *names, const char *destination,
                            const char *original, gboolean overwrite, GfFolderCheck check,
                            gpointer data, GError **error);
