/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A headless GIMP that evaluates calls of serve.scm, one at a time. It starts with the first call,
 * and again after a crash. */

#pragma once

#include "files/workspace.h"

#include <gio/gio.h>

typedef struct GfSession GfSession;

/* `kind` is the first word of a report of serve.scm's, and `text` the rest. For a message of GIMP
 * or of a plug-in, as the user would see it in a window, `kind` is "message". */
typedef void (*GfReportFunc) (const char *kind, const char *text, gpointer data);

/* GIMP will run in `folder`, or in a temporary one. With `verbose` its output is shown. */
GfSession *gf_session_new (const char *folder, gboolean verbose, GCancellable *cancellable);
void gf_session_free (GfSession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfSession, gf_session_free)

/* Any thread may call these. */

/* A temporary folder, on a file system that has links. */
const GfWorkspace *gf_session_scratch (GfSession *session, GError **error);

/* Fails with Script-Fu's error, or if GIMP does not start, crashes or is cancelled. */
gboolean gf_session_call (GfSession *session, const char *code, GfReportFunc report, gpointer data,
                          GError **error);

/* From gimp2.c or gimp3.c. The list of programs ends with NULL, and so may the arguments. */
extern const char *const gf_gimp_programs[];
extern const char *const gf_gimp_quit_arguments[2];
