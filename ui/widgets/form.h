/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A row of controls for each of a filter's arguments, and the settings that they show. */

#pragma once

#include "engine/core/settings.h"
#include "ui/widgets/toolkit.h"

/* Signals:
 *   adjust (GfSettings *proposed, const GfParam *edited)
 *       lets handlers alter new settings; `edited` is NULL unless the user changed one control
 *   changed ()
 *       the rows show new settings */
#define GF_TYPE_FORM (gf_form_get_type ())
G_DECLARE_FINAL_TYPE (GfForm, gf_form, GF, FORM, GObject)

GfForm *gf_form_new (const GfSettings *settings);

const GfSettings *gf_form_get_settings (GfForm *form);
void gf_form_set_settings (GfForm *form, const GfSettings *settings);

/* Shows its named values in place of arguments that are 0 and not named. They stay out of the
 * form's settings, so none is saved; the user's edit names the argument. */
void gf_form_set_stand_ins (GfForm *form, const GfSettings *stand_ins);

/* The row of the argument with this name, for the caller to pack. */
GtkWidget *gf_form_get_row (GfForm *form, const char *name);

/* A row for another control, with its label lined up with the arguments' labels. */
GtkWidget *gf_form_label_row (GfForm *form, const char *label, GtkWidget *control);

/* A row that offers the presets of the form's filter, and shows which one the settings match. */
GtkWidget *gf_presets_row_new (GfForm *form);

/* Rows with `entry` in them, and buttons that browse for a path. A GF_PARAM_INPUT may also be a
 * folder, and a GF_PARAM_OUTPUT need not exist. */
GtkWidget *gf_file_entry_new (const GfParam *param, GtkWidget *entry);
GtkWidget *gf_folder_entry_new (GtkWidget *entry);
