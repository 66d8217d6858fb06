/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes a stack of any size through filters, holding only a page or a slab at a time.
 *
 * Most filters take each page as a picture of its own. One that makes a new image measures the
 * whole stack; the pages that it reads are made by the steps before it as it asks for them. */

#pragma once

#include "engine/chain/range.h"
#include "engine/core/step.h"

typedef struct GfChain GfChain;

/* Borrows all three. The run's notes get each step's remarks and results. */
GfChain *gf_chain_new (const GfSettings *steps, int n_steps, const GfStack *stack, GfRun *run);
void gf_chain_free (GfChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GfChain, gf_chain_free)

/* What a further step would take for the range of the result's pictures, if they are measurements.
 */
gboolean gf_chain_find_range (GfChain *chain, GfRange *range, GError **error);

/* One page of the result, and its shape. Ask for them in rising order. */
GfImage *gf_chain_make_page (GfChain *chain, int page, GfShape *shape, GError **error);

/* Once a page is made: how many come at a time. */
int gf_chain_count_slab_pages (const GfChain *chain);

/* What the steps did to the page that was made last. */
GfChange gf_chain_last_change (const GfChain *chain);

/* The same of one step, once it has run. */
GfChange gf_step_judge_change (const GfStep *step, const GfStack *input);
