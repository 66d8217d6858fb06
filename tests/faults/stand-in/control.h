/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A stand-in for NVIDIA's driver library, for tests alone. It runs the real kernels on the CPU,
 * holds its callers to the driver's rules, and fails on request. Like a card, it does queued work
 * late: only when someone waits for it. */

#pragma once

#include <stddef.h>

/* A multiprocessor's limits, with shared memory in bytes. */
typedef struct
{
  int block_shared_memory, shared_memory;
  int reserved_shared_memory; /* for each block */
  int threads;
} GfStandInLimits;

/* Exported as gf_stand_in. Change it only while no job runs. */
typedef struct
{
  int version; /* as cuDriverGetVersion gives it */
  GfStandInLimits limits;
  size_t memory; /* the card's */

  /* Call number `failing_call`, or each call named `failing_name`, returns `failure`. The variable
   * GF_STAND_IN_FAIL gives `failing_name` its first value. */
  int failing_call;
  const char *failing_name;
  int failure;
  int failure_is_sticky; /* every later call fails too, as after a fault in a kernel */
  int context_is_lost;   /* calls in it fail until it is released, as after a suspend */
  int is_compiling;      /* loading any module but the first waits until this is 0 */
  int skips_kernels;     /* for jobs too large to compute here */

  /* Kept by the stand-in. */
  int n_calls, n_launches;
  const char *failed_name;
  size_t memory_used, memory_peak;
  int n_allocations; /* device memory, pinned memory and events */
  int n_contexts_retained, n_contexts_pushed;
  int n_handles;      /* modules and streams */
  int resident_warps; /* on a multiprocessor, in the last launch */
  const char *(*find_unused_kernel) (const char *except); /* one never launched, or NULL */
} GfStandIn;
