/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "batch/command/command.h"

#include "engine/core/backend.h"
#include "engine/filters/list.h"
#include "engine/filters/trial.h"

static gboolean
check_filter (const GfFilter *filter)
{
  g_autoptr (GError) error = NULL;
  GfAgreement found;

  if (!gf_trials_compare (filter, GF_TRIAL_WIDTH, &found, &error))
    {
      g_print ("%-21s FAILED on %s: %s\n", filter->name, found.worst, error->message);
      return FALSE;
    }
  g_print ("%-21s %4d %8.0f %8.0f %7.3f  %s%s\n", filter->name, found.n_runs,
           1000 * found.gpu_seconds, 1000 * found.cpu_seconds, found.difference,
           found.agrees ? "agrees" : "DIFFERS on ", found.agrees ? "" : found.worst);
  return found.agrees;
}

gboolean
gf_check_card (void)
{
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  g_autoptr (GError) error = NULL;
  const char *card = gf_gpu_name (&error);
  gboolean all_agree = TRUE;

  g_print ("GPU Filters %s on %s\n", GF_VERSION, system ? system : "an unknown system");
  g_print ("CPU: %s, %u threads\n", gf_cpu_path_name (), g_get_num_processors ());
  g_print ("GPU: %s\n", card ? card : error->message);
  if (*gf_gpu_details ())
    g_print ("     %s\n", gf_gpu_details ());
  if (!card)
    return FALSE;

  g_print ("\n%-21s %4s %8s %8s %7s\n", "Filter", "Runs", "GPU, ms", "CPU, ms", "Levels");
  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    all_agree &= check_filter (*filter);
  g_print ("\nLevels is the largest difference from the CPU, out of 255. %s\n",
           all_agree ? "All agree." : "Please report this.");
  return all_agree;
}
