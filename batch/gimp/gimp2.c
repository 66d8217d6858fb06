/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/gimp/session.h"

const char *const gf_gimp_programs[] = { "gimp-console-2.10", "gimp-console", NULL };

/* A command of its own, which still runs if the one before it fails. */
const char *const gf_gimp_quit_arguments[] = { "-b", "(gimp-quit TRUE)" };
