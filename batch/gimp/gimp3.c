/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/gimp/session.h"

const char *const gf_gimp_programs[] = { "gimp-console-3", "gimp-console-3.2", "gimp-console-3.0",
                                         "gimp-console", NULL };

const char *const gf_gimp_quit_arguments[] = { "--quit", NULL };
