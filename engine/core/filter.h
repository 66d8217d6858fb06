/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How a filter describes itself. Procedures, live operations, dialogs, the command and the script
 * are all built from this. Names, order, defaults and the numbers of choices are public.
 *
 * Titles, labels, tooltips and blurbs are untranslated: pass them through _(). */

#pragma once

#include "engine/core/error.h"

enum
{
  GF_SETTINGS_SIZE = 256,
  GF_MAX_RESULTS = 4
};

typedef struct GfFilter GfFilter;
typedef struct GfSource GfSource;
typedef struct GfWork GfWork;

/* A value for each of a filter's arguments. It owns nothing, so it is copied by assignment. */
typedef struct
{
  const GfFilter *filter;
  _Alignas(double) guint8 values[GF_SETTINGS_SIZE]; /* the filter's own struct */
  guint64 named; /* a bit for each argument that a command or a text of steps has named */

  /* For a batch, and a filter flagged GF_FILTER_TAKES_VOLUMES. */
  gboolean is_volume;      /* a file's pages are to be taken as slices */
  double slices_per_pixel; /* a pixel's width over the slices' spacing; 0 for no reach across */
} GfSettings;

typedef enum
{
  GF_PARAM_DOUBLE,
  GF_PARAM_INT,
  GF_PARAM_BOOLEAN,
  GF_PARAM_CHOICE,
  GF_PARAM_FILE, /* a path, or empty */
  GF_PARAM_LIST, /* texts, with GF_LIST_SEPARATOR between them */
  GF_PARAM_MAP   /* a GfMapArgument. A filter has at most one, and then no live operation */
} GfParamType;

#define GF_LIST_SEPARATOR ";"

/* A file or a list in a filter's struct. The text is interned, so settings still own nothing. */
typedef GQuark GfText;

static inline GfText
gf_text_new (const char *text)
{
  return text && *text ? g_quark_from_string (text) : 0;
}

static inline const char *
gf_text_string (GfText text)
{
  return text ? g_quark_to_string (text) : "";
}

/* As GIMP writes "no drawable". */
#define GF_MAP_SELECTION (-1)

/* A second picture that steers a filter; see map.h. */
typedef struct
{
  int drawable;           /* its ID in GIMP, which is the argument's value; or GF_MAP_SELECTION */
  GfText file;            /* what a batch has in its place */
  const GfSource *source; /* lent by whoever runs the filter, and read on the job's thread */
} GfMapArgument;

typedef enum
{
  GF_PARAM_INPUT = 1 << 8,    /* see GfOwnFiles; the command's last argument */
  GF_PARAM_OUTPUT = 1 << 9,   /* likewise; the command's -o */
  GF_PARAM_ADVANCED = 1 << 0, /* dialogs put it under the expander */
  GF_PARAM_NONZERO = 1 << 1,
  GF_PARAM_LENGTH = 1 << 2,   /* in pixels, so it shrinks with a reduced picture */
  GF_PARAM_MEASURED = 1 << 3, /* the filter's measurement depends on it */
  GF_PARAM_DRY_RUN = 1 << 4,  /* a switch that makes the filter only report; dialogs hide it */
} GfParamFlags;

typedef struct
{
  const char *name, *label;
} GfChoice;

typedef struct
{
  const char *name;
  const char *label; /* with a mnemonic */
  const char *tooltip;
  GfParamType type;
  int revision; /* 2 if the filter was released without it: GIMP 2.10's procedure lacks it */
  gsize offset; /* in the filter's own struct */
  double minimum, maximum, default_value;
  const GfChoice *choices; /* maximum + 1 of them; a choice's value is its index */
  double slider_minimum, slider_maximum;
  double slider_gamma; /* above 1 gives finer control at small values; 0 means 1 */
  int digits;
  GfParamFlags flags;
  const char *pair;    /* for the arguments PAIR-x and PAIR-y: the name that sets both */
  const char *implies; /* "name=value", which naming this argument in a batch sets too */
} GfParam;

/* XCF stores a live filter's preset by number, so new ones go last and old ones keep their values.
 */
typedef struct
{
  const char *name, *label;
  const char *arguments; /* "name=value" pairs that differ from the defaults */
} GfPreset;

/* A number that the procedure returns, and that a batch prints as "FILE: NAME VALUE". */
typedef struct
{
  const char *name, *blurb;
  int digits;
  const char *printed_if; /* the switch that must be on for that, or NULL for always */
} GfResult;

/* What one run measured, in the order of the filter's table of results. */
typedef struct
{
  double values[GF_MAX_RESULTS];
} GfResults;

/* How the result relates to the input. */
typedef enum
{
  /* So a layer's mask goes along, and the selection does not count. It may crop. */
  GF_FILTER_MOVES_PIXELS = 1 << 0,

  /* They look together as the input did. The lowest has its alpha. The others are opaque, and each
   * adds 2 × value − 1 to the stored numbers below it, which is GIMP's Linear light mode. */
  GF_FILTER_MAKES_LAYERS = 1 << 1,

  /* From the stored numbers of all pages, as one stack: floats without alpha, which are no longer
   * colours. */
  GF_FILTER_MAKES_IMAGE = 1 << 2,

  GF_FILTER_READS_SELECTION = 1 << 3, /* as GfStack's `selections` */
  GF_FILTER_OPENS_GROUPS = 1 << 4,    /* a layer group is the stack of its members, not one page */
  GF_FILTER_FOR_LOOKING = 1 << 5,     /* it takes even measurements for a picture, and leaves one */
  GF_FILTER_TAKES_VOLUMES = 1 << 6,   /* it can reach across pages; see GfSettings */

  /* It only cleans or sharpens, so a gain map or a motion photo's video still fits the result. */
  GF_FILTER_RESTORES = 1 << 10
} GfFilterFlags;

/* What some steps did to a page: 0 for nothing. It decides which of a file's metadata stays true.
 */
typedef enum
{
  GF_CHANGE_RESTORED = 1 << 0,
  GF_CHANGE_MOVED = 1 << 1,
  GF_CHANGE_ALTERED = 1 << 2 /* in any other way */
} GfChange;

/* For a filter that takes no image: it reads and writes the files that two of its arguments name,
 * which are flagged GF_PARAM_INPUT and GF_PARAM_OUTPUT. Its sink gets only some pages, to view. */
typedef struct
{
  const char *input_name; /* for the usage line, such as "SCAN" */
  const char *help;       /* what the input and the output may be */
} GfOwnFiles;

struct GfFilter
{
  const char *name;      /* on the command line */
  const char *procedure; /* in GIMP's procedure database */
  const char *operation; /* in GEGL, or NULL */
  gboolean enhances;     /* GIMP lists the operation under Enhance, not under Blur */
  const char *title, *menu_label;
  const char *submenu; /* its label, or NULL for our own menu */
  const char *blurb;   /* GIMP's search finds words of three letters or more in it */

  const GfParam *params;
  int n_params;
  const GfPreset *presets;
  int n_presets;
  const GfResult *results;
  int n_results;

  /* Optional: arguments that between them use each of its kernels, for trial.h. */
  const char *const *trials;
  int n_trials;

  /* Optional: FALSE where the other arguments leave this one without effect. */
  gboolean (*applies) (const GfSettings *settings, const GfParam *param);

  /* Optional: refuses arguments that are each in range, but do not go together. */
  gboolean (*validate) (const GfSettings *settings, GError **error);

  GfFilterFlags flags;
  const GfOwnFiles *own_files; /* or NULL */
  const GfWork *work;          /* see step.h */
};

/* Whether each pixel of the result replaces the same one of the input, where that is selected. */
static inline gboolean
gf_filter_is_in_place (const GfFilter *filter)
{
  return !(filter->flags
           & (GF_FILTER_MOVES_PIXELS | GF_FILTER_MAKES_LAYERS | GF_FILTER_MAKES_IMAGE));
}

/* Declares gf_NAME_filter, and gf_NAME_settings (), which finds the filter's own struct in a
 * GfSettings. As with strchr (), the caller keeps it const if the argument is. */
#define GF_DECLARE_FILTER(name, Type)                                                              \
  extern const GfFilter gf_##name##_filter;                                                        \
  static inline Type *gf_##name##_settings (const GfSettings *settings) /* NOLINT: a type */       \
  {                                                                                                \
    g_assert (settings->filter == &gf_##name##_filter);                                            \
    return (gpointer) settings->values;                                                            \
  }                                                                                                \
  _Static_assert(sizeof (Type) <= GF_SETTINGS_SIZE, "raise GF_SETTINGS_SIZE")

/* Fills GfFilter's `params`, `presets`, `results` or `trials`, and its count, from an array. */
#define GF_TABLE(member, array) .member = (array), .n_##member = G_N_ELEMENTS (array)

/* Parts of a GfParam. The file that uses them names its struct `Settings` with a typedef. */
#define GF_NUMBER(kind, field, low, high, initial)                                                 \
  .type = (kind), .offset = offsetof (Settings, field), .minimum = (low), .maximum = (high),       \
  .default_value = (initial)
#define GF_DOUBLE(field, low, high, initial) GF_NUMBER (GF_PARAM_DOUBLE, field, low, high, initial)
#define GF_INT(field, low, high, initial)    GF_NUMBER (GF_PARAM_INT, field, low, high, initial)
#define GF_BOOLEAN(field, initial)           GF_NUMBER (GF_PARAM_BOOLEAN, field, 0, 1, initial)
#define GF_MAP(field)                                                                              \
  GF_NUMBER (GF_PARAM_MAP, field, GF_MAP_SELECTION, G_MAXINT - 1, GF_MAP_SELECTION)
/* The default is the first choice. */
#define GF_CHOICE(field, list, last)                                                               \
  GF_NUMBER (GF_PARAM_CHOICE, field, 0, last, 0), .choices = (list)
#define GF_FILE(field) GF_NUMBER (GF_PARAM_FILE, field, 0, G_MAXINT, 0)
#define GF_LIST(field) GF_NUMBER (GF_PARAM_LIST, field, 0, G_MAXINT, 0)
#define GF_SLIDER(low, high, gamma, decimals)                                                      \
  .slider_minimum = (low), .slider_maximum = (high), .slider_gamma = (gamma), .digits = (decimals)
