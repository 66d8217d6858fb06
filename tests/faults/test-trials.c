/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What `info --check` runs, at a size that suits the stand-in. */

#include <dlfcn.h>

#include "engine/filters/trial.h"
#include "tests/engine/support/support.h"
#include "tests/faults/stand-in/control.h"

/* Fills its two multiprocessors. */
#define WIDTH 128

static void
test_every_kernel_is_tried (void)
{
  const GfStandIn *stand_in = dlsym (dlopen ("libcuda.so.1", RTLD_NOW), "gf_stand_in");

  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    {
      g_autoptr (GError) error = NULL;
      GfAgreement found;

      gf_trials_compare (*filter, WIDTH, &found, &error);
      g_test_message ("%s: %.3f levels on %s, %.1f s", (*filter)->name, found.difference,
                      found.worst, found.gpu_seconds);
      g_assert_no_error (error);
      if (!found.agrees)
        g_test_fail ();
    }
  /* That one is no filter's: it serves nvJPEG. */
  g_assert_cmpstr (stand_in->find_unused_kernel ("huffman_walk"), ==, NULL);
}

int
main (int argc, char **argv)
{
  gf_test_init (&argc, &argv, NULL);
  g_test_add_func ("/trials/every-kernel-is-tried", test_every_kernel_is_tried);
  return g_test_run ();
}
