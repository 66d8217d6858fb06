/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a job does when the driver fails, through the stand-in. CUDA starts once in a process, so
 * every trial runs in a child of its own. */

#include <cuda.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/core/backend.h"
#include "tests/engine/support/support.h"
#include "tests/faults/stand-in/control.h"

enum
{
  EXIT_NO_SUCH_CALL = 9
};

typedef struct
{
  const GfFilter *filter;
  const char *arguments;
  gsize strip_budget;
} Job;

typedef struct
{
  const Job *job;
  GfBackendChoice backend;
  GfStandIn fault;
  const char *explanation; /* part of it, if this fault has words of its own */
} Trial;

/* Between them they make every kind of call, and the first needs two strips. */
static const Job jobs[] = {
  { &gf_gaussian_filter, "sigma-x=1 sigma-y=1", 700 },
  { &gf_gaussian_filter, "sigma-x=9 sigma-y=2" },
  { &gf_bilateral_filter, "iterations=2" },
  { &gf_radon_filter, "angles=5" },
  { &gf_inverse_radon_filter, "method=fbp" },
};

static GfStandIn *stand_in;

static GfImage *
new_input (const Job *job, int width, int height)
{
  const int channels = gf_filter_is_in_place (job->filter) ? 3 : 1;

  return gf_test_image_noise (gf_test_format (GF_SAMPLE_U8, channels, GF_TONE_SRGB), width, height);
}

static GfImage *
apply (const Job *job, const GfImage *input, GfRun *run, GError **error)
{
  const GfSettings settings = gf_test_settings (job->filter, job->arguments);

  run->strip_budget = job->strip_budget;
  run->n_threads = 1;
  return gf_test_apply (&settings, input, run, error);
}

static void
assert_same_picture (const Job *job, const GfImage *input, const GfImage *output, gboolean exactly)
{
  g_autoptr (GfImage) expected = apply (job, input, &(GfRun){ .backend = GF_BACKEND_CPU }, NULL);
  const double step = output->format.sample == GF_SAMPLE_U8 ? 1.001 / 255 : 0;

  g_assert_cmpfloat (gf_test_max_difference (expected, output), <=,
                     exactly ? 0 : MAX (step, GF_TEST_TOLERANCE));
}

/* Faults that strike while the job only tidies up, or that a second try gets past, do no harm. */
static void
check_outcome (const Trial *trial)
{
  g_autoptr (GfImage) input = new_input (trial->job, 14, 9);
  g_autoptr (GError) error = NULL;
  GfRun run = { .backend = trial->backend };

  /* Until CUDA has started, "auto" would keep a job this small on the CPU. */
  g_free (gf_backend_describe ());

  g_autoptr (GfImage) output = apply (trial->job, input, &run, &error);
  const char *said = error ? error->message : run.fallback;

  if (trial->backend == GF_BACKEND_AUTO)
    g_assert_no_error (error);
  g_assert_true (!output == (error != NULL));
  g_assert_true (run.used_gpu == (*said == '\0'));
  if (output)
    assert_same_picture (trial->job, input, output, !run.used_gpu);
  if (trial->explanation)
    g_assert_nonnull (strstr (said, trial->explanation));
  if (!run.used_gpu)
    g_assert_cmpint (stand_in->n_allocations, ==, 0);
  g_assert_cmpint (stand_in->n_contexts_pushed, ==, 0);
}

static void
set_fault (const GfStandIn *fault)
{
  stand_in->failing_call = fault->failing_call;
  stand_in->failing_name = fault->failing_name;
  stand_in->failure = fault->failure;
  stand_in->failure_is_sticky = fault->failure_is_sticky;
  stand_in->version = fault->version ? fault->version : CUDA_VERSION;
}

/* Returns FALSE if the job ended before the call that was to fail. */
static gboolean
run_trial (const Trial *trial)
{
  const pid_t child = fork ();
  int status;

  if (child == 0)
    {
      set_fault (&trial->fault);
      check_outcome (trial);
      _exit (stand_in->failed_name ? 0 : EXIT_NO_SUCH_CALL);
    }
  waitpid (child, &status, 0);
  if (WIFEXITED (status) && WEXITSTATUS (status) == EXIT_NO_SUCH_CALL)
    return FALSE;
  if (status != 0)
    g_error ("%s %s, back end %d, call %d, error %d", trial->job->filter->name,
             trial->job->arguments, trial->backend, trial->fault.failing_call,
             trial->fault.failure);
  return TRUE;
}

static void
test_each_call_in_turn (gconstpointer job)
{
  const Trial kinds[] = {
    { job, GF_BACKEND_AUTO, { .failure = CUDA_ERROR_UNKNOWN } },
    { job, GF_BACKEND_AUTO, { .failure = CUDA_ERROR_ILLEGAL_ADDRESS, .failure_is_sticky = TRUE } },
    { job, GF_BACKEND_GPU, { .failure = CUDA_ERROR_LAUNCH_FAILED, .failure_is_sticky = TRUE } },
    { job, GF_BACKEND_GPU, { .failure = CUDA_ERROR_OUT_OF_MEMORY } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      Trial trial = kinds[i];

      do
        trial.fault.failing_call++;
      while (run_trial (&trial));
      g_assert_cmpint (trial.fault.failing_call, >, 30);
    }
}

static void
test_explanations (void)
{
  static const Trial trials[] = {
    { .fault = { .version = CUDA_VERSION - 1000 }, "driver is too old" },
    { .fault = { .failing_name = "cuInit", CUDA_ERROR_SYSTEM_DRIVER_MISMATCH }, "restart" },
    { .fault = { .failing_name = "cuInit", CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE }, "compat" },
    { .fault = { .failing_name = "cuModuleLoadData", CUDA_ERROR_NO_BINARY_FOR_GPU },
      "no code for" },
    { .fault = { .failing_name = "cuMemAlloc_v2", CUDA_ERROR_OUT_OF_MEMORY }, "out of memory" },
    { .fault = { .failing_name = "cuMemHostAlloc", CUDA_ERROR_OUT_OF_MEMORY }, "out of memory" },
    { .fault = { .failing_name = "cuLaunchKernel", CUDA_ERROR_LAUNCH_FAILED }, "719 in launch" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (trials); i++)
    for (GfBackendChoice backend = GF_BACKEND_AUTO; backend <= GF_BACKEND_GPU; backend++)
      run_trial (&(Trial){ jobs, backend, trials[i].fault, trials[i].explanation });
}

/* Having no card is no fault: it is said once, on the terminal, and in the status line. */
static void
test_no_card (void)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      g_test_trap_assert_stderr ("*Using the CPU: no NVIDIA card*");
      g_test_trap_assert_stderr_unmatched ("*Using the CPU*Using the CPU*");
      return;
    }
  set_fault (&(GfStandIn){ .failing_name = "cuInit", CUDA_ERROR_NO_DEVICE });

  g_autofree char *status = gf_backend_describe ();
  g_autoptr (GfImage) input = new_input (jobs, 14, 9);
  g_autoptr (GError) error = NULL;

  g_assert_true (g_pattern_match_simple ("CPU: *no NVIDIA card*", status));
  for (int i = 0; i < 2; i++)
    {
      GfRun run = { .backend = GF_BACKEND_AUTO };
      g_autoptr (GfImage) output = apply (jobs, input, &run, NULL);

      assert_same_picture (jobs, input, output, TRUE);
      g_assert_cmpstr (run.fallback, ==, "");
    }
  g_assert_null (apply (jobs, input, &(GfRun){ .backend = GF_BACKEND_GPU }, &error));
  g_assert_nonnull (strstr (error->message, "no NVIDIA card"));
}

static void
check_small_card (void)
{
  const Job job = { &gf_gaussian_filter, "sigma-x=1 sigma-y=1 light=perceptual" };
  g_autoptr (GfImage) input = new_input (&job, 600, 500);
  GfRun run = { .backend = GF_BACKEND_GPU };

  stand_in->memory = 1 << 20;

  g_autoptr (GfImage) output = apply (&job, input, &run, NULL);

  g_assert_nonnull (output);
  g_assert_cmpint (stand_in->n_launches, >, 1);
  assert_same_picture (&job, input, output, FALSE);
}

static gboolean
runs_on_gpu (GfBackendChoice backend)
{
  GfRun run = { .backend = backend };
  g_autoptr (GfImage) input = new_input (jobs, 14, 9);
  g_autoptr (GfImage) output = apply (jobs, input, &run, NULL);

  assert_same_picture (jobs, input, output, !run.used_gpu);
  return run.used_gpu;
}

/* The first round has no job, as when a dialog is opened and left alone. */
static void
check_idle (void)
{
  gf_gpu_set_idle_timeout (0);
  g_free (gf_backend_describe ());
  for (int round = 0; round < 3; round++)
    {
      g_assert_true (round == 0 || runs_on_gpu (GF_BACKEND_AUTO));
      /* CTest's time limit ends this if the context is never released. */
      while (g_atomic_int_get (&stand_in->n_contexts_retained) > 0)
        g_usleep (G_USEC_PER_SEC / 20);
      g_assert_cmpint (stand_in->n_allocations, ==, 0);
      g_assert_cmpint (stand_in->n_handles, ==, 0);
    }
  g_assert_cmpuint (stand_in->memory_peak, >, 0);
}

static void
check_lost_context (void)
{
  g_assert_true (runs_on_gpu (GF_BACKEND_GPU));
  for (int round = 0; round < 3; round++)
    {
      stand_in->context_is_lost = TRUE;
      g_assert_false (runs_on_gpu (GF_BACKEND_AUTO));
      g_assert_cmpint (stand_in->n_allocations + stand_in->n_handles, ==, 0);
      g_assert_true (runs_on_gpu (GF_BACKEND_AUTO));
    }
}

static void
fail_twice (GTimeSpan idle_timeout)
{
  gf_gpu_set_idle_timeout (idle_timeout);
  g_assert_true (runs_on_gpu (GF_BACKEND_GPU));
  stand_in->failing_name = "cuLaunchKernel";
  for (int i = 0; i < 2; i++)
    g_assert_false (runs_on_gpu (GF_BACKEND_AUTO));
  stand_in->failing_name = NULL;
}

static void
check_failing_card_rests (void)
{
  fail_twice (G_TIME_SPAN_HOUR);

  const int n_calls = stand_in->n_calls;

  g_assert_false (runs_on_gpu (GF_BACKEND_AUTO));
  g_assert_cmpint (stand_in->n_calls, ==, n_calls);
}

static void
check_rested_card_is_used_again (void)
{
  fail_twice (G_TIME_SPAN_SECOND / 10);
  g_usleep (G_USEC_PER_SEC / 5);
  g_assert_true (runs_on_gpu (GF_BACKEND_AUTO));
}

/* Loses the context to `fault`, and fails the next job's attempt at a new one with `refusal`. */
static GfRun
refuse_new_context (CUresult fault, CUresult refusal)
{
  GfRun run = { .backend = GF_BACKEND_AUTO };
  g_autoptr (GfImage) input = new_input (jobs, 14, 9);

  gf_gpu_set_idle_timeout (0);
  g_assert_true (runs_on_gpu (GF_BACKEND_GPU));
  set_fault (&(GfStandIn){ .failing_name = "cuLaunchKernel", fault });
  g_assert_false (runs_on_gpu (GF_BACKEND_AUTO));
  set_fault (&(GfStandIn){ .failing_name = "cuDevicePrimaryCtxRetain", refusal });

  g_autoptr (GfImage) output = apply (jobs, input, &run, NULL);

  assert_same_picture (jobs, input, output, TRUE);
  stand_in->failing_name = NULL;
  return run;
}

static void
test_restart_is_asked_for_once (gconstpointer fault)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      g_test_trap_assert_stderr ("*must be restarted*");
      g_test_trap_assert_stderr_unmatched ("*must be restarted*must be restarted*");
      return;
    }

  GfRun run = refuse_new_context (GPOINTER_TO_INT (fault), CUDA_ERROR_UNKNOWN);
  const int n_calls = stand_in->n_calls;
  g_autoptr (GfImage) input = new_input (jobs, 14, 9);
  g_autoptr (GError) error = NULL;
  g_autofree char *status = gf_backend_describe ();

  g_assert_nonnull (strstr (run.fallback, "must be restarted"));
  g_assert_true (g_pattern_match_simple ("CPU: *must be restarted*", status));
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GfImage) output = apply (jobs, input, &run, NULL);

      assert_same_picture (jobs, input, output, TRUE);
      g_assert_cmpstr (run.fallback, ==, "");
    }
  g_assert_null (apply (jobs, input, &(GfRun){ .backend = GF_BACKEND_GPU }, &error));
  g_assert_nonnull (strstr (error->message, "must be restarted"));
  g_assert_cmpint (stand_in->n_calls, ==, n_calls);
}

/* A suspend leaves no sticky error, and a lack of memory passes. */
static void
check_no_needless_restart (void)
{
  static const CUresult cases[][2] = { { CUDA_ERROR_UNKNOWN, CUDA_ERROR_UNKNOWN },
                                       { CUDA_ERROR_LAUNCH_TIMEOUT, CUDA_ERROR_OUT_OF_MEMORY } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const GfRun run = refuse_new_context (cases[i][0], cases[i][1]);

      g_assert_null (strstr (run.fallback, "restarted"));
      g_assert_true (runs_on_gpu (GF_BACKEND_AUTO));
    }
}

static void
check_cpu_works_while_driver_compiles (void)
{
  stand_in->is_compiling = TRUE;
  g_assert_false (runs_on_gpu (gf_backend_settle ()));
  g_atomic_int_set (&stand_in->is_compiling, FALSE);
  while (gf_backend_settle () == GF_BACKEND_CPU)
    g_usleep (G_USEC_PER_SEC / 20);
  g_assert_true (runs_on_gpu (gf_backend_settle ()));
}

static void
check_no_growth (void)
{
  size_t peak = 0;

  for (int round = 0; round < 20; round++)
    {
      for (const Job *job = jobs; job < jobs + G_N_ELEMENTS (jobs); job++)
        {
          g_autoptr (GfImage) input = new_input (job, 14, 9);
          g_autoptr (GError) error = NULL;

          gf_image_free (apply (job, input, &(GfRun){ .backend = GF_BACKEND_GPU }, &error));
          g_assert_no_error (error);
        }
      peak = round < 2 ? stand_in->memory_peak : peak;
    }
  g_assert_cmpuint (stand_in->memory_peak, ==, peak);
}

static gboolean
discard (G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED int page, G_GNUC_UNUSED const GfImage *part,
         G_GNUC_UNUSED GError **error)
{
  return TRUE;
}

/* Each filter also inherits the last one's allocations. */
static void
check_working_memory (void)
{
  stand_in->skips_kernels = TRUE;
  for (const GfFilter *const *filter = gf_filters; *filter; filter++)
    if (!((*filter)->flags & GF_FILTER_MAKES_IMAGE))
      {
        g_assert_true (gf_test_stream_filter (*filter, GF_SAMPLE_FLOAT, 50000, 500,
                                              &(GfSink){ discard },
                                              &(GfRun){ .backend = GF_BACKEND_GPU }, NULL));
        g_assert_cmpuint (stand_in->memory_peak, <, 512 << 20);
      }
}

static void
check_no_cuda_for_small_jobs (void)
{
  g_autoptr (GfImage) input = new_input (jobs, 14, 9);
  g_autoptr (GfImage) output = apply (jobs, input, &(GfRun){ .backend = GF_BACKEND_AUTO }, NULL);

  g_assert_nonnull (output);
  g_assert_cmpint (stand_in->n_calls, ==, 0);
}

static void
in_subprocess (gconstpointer check)
{
  if (g_test_subprocess ())
    {
      ((GTestFunc) check) ();
      return;
    }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("GPU_FILTERS_BACKEND");
  stand_in = dlsym (dlopen ("libcuda.so.1", RTLD_NOW), "gf_stand_in");
  g_assert_nonnull (stand_in);
  /* Builds the tone curve once for all the children. */
  gf_image_free (new_input (jobs, 1, 1));

  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++)
    {
      g_autofree char *path = g_strdup_printf ("/faults/each-call/%zu-%s", i, jobs[i].filter->name);

      g_test_add_data_func (path, &jobs[i], test_each_call_in_turn);
    }
  g_test_add_func ("/faults/explanations", test_explanations);
  g_test_add_func ("/faults/no-card", test_no_card);
  g_test_add_data_func ("/faults/small-card", check_small_card, in_subprocess);
  g_test_add_data_func ("/faults/idle", check_idle, in_subprocess);
  g_test_add_data_func ("/faults/lost-context", check_lost_context, in_subprocess);
  g_test_add_data_func ("/faults/failing-card-rests", check_failing_card_rests, in_subprocess);
  g_test_add_data_func ("/faults/rested-card", check_rested_card_is_used_again, in_subprocess);
  g_test_add_data_func ("/faults/restart/700", GINT_TO_POINTER (CUDA_ERROR_ILLEGAL_ADDRESS),
                        test_restart_is_asked_for_once);
  g_test_add_data_func ("/faults/restart/702", GINT_TO_POINTER (CUDA_ERROR_LAUNCH_TIMEOUT),
                        test_restart_is_asked_for_once);
  g_test_add_data_func ("/faults/restart/needless", check_no_needless_restart, in_subprocess);
  g_test_add_data_func ("/faults/compiling", check_cpu_works_while_driver_compiles, in_subprocess);
  g_test_add_data_func ("/faults/no-growth", check_no_growth, in_subprocess);
  g_test_add_data_func ("/faults/working-memory", check_working_memory, in_subprocess);
  g_test_add_data_func ("/faults/no-cuda-for-small-jobs", check_no_cuda_for_small_jobs,
                        in_subprocess);
  return g_test_run ();
}
