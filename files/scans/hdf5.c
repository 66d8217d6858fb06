/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/scans/layouts.h"

#include <glib/gi18n-lib.h>

#include "files/scans/datasets.h"
#include "files/scans/paths.h"

#define NXTOMO_DETECTOR "/instrument/detector/"

/* The library may have been built for one thread. */
G_LOCK_DEFINE_STATIC (library);

typedef struct Scan Scan;

/* The data of a page's GfSource. */
typedef struct
{
  const Scan *scan;
  hid_t dataset;
  int place; /* in the dataset */
} Frame;

struct Scan
{
  GfScanData data;
  char *path;
  hid_t file;
  int width, height;
  hid_t datasets[GF_N_FRAME_KINDS]; /* or negative */
  GArray *frames[GF_N_FRAME_KINDS]; /* of Frame */
  GStringChunk *names;
};

static void
free_scan (GfScanData *data)
{
  Scan *scan = (Scan *) data;

  G_LOCK (library);
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    {
      if (scan->datasets[kind] >= 0)
        H5Dclose (scan->datasets[kind]);
      g_array_unref (scan->frames[kind]);
      g_free ((gpointer) data->stacks[kind].pages);
    }
  if (scan->file >= 0)
    H5Fclose (scan->file);
  G_UNLOCK (library);
  g_string_chunk_free (scan->names);
  g_free (data->angles);
  g_free (data->angles_origin);
  g_free (scan->path);
  g_free (scan);
}

static gboolean
read_frame (gpointer data, const GfRect *area, guint8 *pixels, gsize stride, GError **error)
{
  const Frame *frame = data;
  const hsize_t start[] = { frame->place, area->y, area->x }, corner[] = { 0, 0, 0 };
  const hsize_t size[] = { 1, area->height, area->width };
  const hsize_t room[] = { 1, area->height, stride / sizeof (float) };

  G_LOCK (library);
  H5Eset_auto2 (H5E_DEFAULT, NULL, NULL);

  const hid_t stored = H5Dget_space (frame->dataset);
  const int rank = H5Sget_simple_extent_ndims (stored), skipped = 3 - rank;
  const hid_t wanted = H5Screate_simple (rank, room + skipped, NULL);
  const gboolean done =
      (H5Sselect_hyperslab (stored, H5S_SELECT_SET, start + skipped, NULL, size + skipped, NULL)
           >= 0
       && H5Sselect_hyperslab (wanted, H5S_SELECT_SET, corner, NULL, size + skipped, NULL) >= 0
       && H5Dread (frame->dataset, H5T_NATIVE_FLOAT, wanted, stored, H5P_DEFAULT, pixels) >= 0)
      || gf_hdf5_fail (frame->scan->path, error);

  H5Sclose (wanted);
  H5Sclose (stored);
  G_UNLOCK (library);
  return done;
}

static void
add_frame (Scan *scan, GfFrameKind kind, int place)
{
  g_array_append_vals (scan->frames[kind], &(Frame){ scan, scan->datasets[kind], place }, 1);
}

static GfStack
make_stack (const Scan *scan, GArray *frames)
{
  g_autofree char *path = g_filename_display_name (scan->path);
  GfSource *pages = g_new (GfSource, frames->len);

  for (guint i = 0; i < frames->len; i++)
    {
      Frame *frame = &g_array_index (frames, Frame, i);
      g_autofree char *name = g_strdup_printf (_ ("%s, frame %d"), path, frame->place);

      pages[i] = (GfSource){ { GF_SAMPLE_FLOAT, 1 },
                             scan->width,
                             scan->height,
                             read_frame,
                             frame,
                             g_string_chunk_insert (scan->names, name) };
    }
  return (GfStack){ pages, (int) frames->len };
}

/* For what cannot be opened: fails if it is a link to another file. */
static gboolean
check_link (const Scan *scan, const char *group, const char *name, GError **error)
{
  g_autofree char *path = g_strconcat (group, name, NULL);
  char link[4096] = "";
  const char *file = NULL;

  if (H5Lget_val (scan->file, path, link, sizeof link - 1, H5P_DEFAULT) < 0
      || H5Lunpack_elink_val (link, sizeof link, NULL, &file, NULL) < 0)
    return TRUE;

  g_autofree char *shown = g_filename_display_name (file);

  return gf_path_fail (scan->path, error,
                       _ ("Some of its frames are in %s, which is missing or does not hold them"),
                       shown);
}

/* Opens the frames of one kind, and counts them. A missing stack has none, and a faulty one -1. */
static int
open_stack (Scan *scan, GfFrameKind kind, const char *group, const char *name, GError **error)
{
  hsize_t size[3] = { 1 };

  scan->datasets[kind] = gf_dataset_open (scan->file, group, name);
  if (scan->datasets[kind] < 0)
    return check_link (scan, group, name, error) ? 0 : -1;

  const hid_t space = H5Dget_space (scan->datasets[kind]);
  const int rank = H5Sget_simple_extent_ndims (space);
  const gboolean is_stack = (rank == 3 || (rank == 2 && kind != GF_FRAME_PROJECTION))
                            && H5Sget_simple_extent_dims (space, size + 3 - rank, NULL) >= 0
                            && MAX (size[0], MAX (size[1], size[2])) <= GF_LONGEST_LIST;

  H5Sclose (space);
  if (is_stack && kind == GF_FRAME_PROJECTION)
    {
      scan->height = (int) size[1];
      scan->width = (int) size[2];
    }
  if (is_stack && (size[0] == 0 || ((int) size[1] == scan->height && (int) size[2] == scan->width)))
    return (int) size[0];
  gf_path_fail (scan->path, error, _ ("%s is not a stack of frames as large as the projections"),
                name);
  return -1;
}

static gboolean
open_data_exchange (Scan *scan, GArray **angles, GError **error)
{
  static const char *const names[] = { "data", "data_white", "data_dark" };

  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    {
      const int count = open_stack (scan, kind, "exchange/", names[kind], error);

      if (count < 0)
        return FALSE;
      if (count == 0 && kind == GF_FRAME_PROJECTION)
        return gf_path_fail (scan->path, error,
                             _ ("It has neither Data Exchange's exchange/data nor NXtomo's %s"),
                             "instrument/detector/image_key");
      for (int i = 0; i < count; i++)
        add_frame (scan, kind, i);
    }
  *angles = gf_dataset_read_list (scan->file, "exchange/", "theta", GF_QUANTITY_ANGLE);
  return TRUE;
}

/* The first that there is of these places, in the entry or, after a dot, in the detector. */
static GArray *
read_first (const Scan *scan, const char *detector, const char *const *places, GfQuantity quantity,
            const char **place)
{
  g_autofree char *entry =
      g_strndup (detector, g_strrstr (detector, "/instrument/") - detector + 1);
  GArray *list = NULL;

  for (; !list && *places; places++)
    {
      *place = *places + (**places == '.');
      list =
          gf_dataset_read_list (scan->file, **places == '.' ? detector : entry, *place, quantity);
    }
  return list;
}

static void
read_stated (Scan *scan, const char *detector)
{
  static const struct
  {
    const char *argument, *places[5];
    GfQuantity quantity;
  } values[] = {
    /* Behind a microscope's optics, the pixel at the sample is the one that counts. */
    { "pixel-size",
      { "sample/x_pixel_size", ".x_pixel_size", ".y_pixel_size" },
      GF_QUANTITY_LENGTH },
    { "propagation-distance", { "sample/propagation_distance", ".distance" }, GF_QUANTITY_LENGTH },
    { "energy",
      { "instrument/beam/incident_energy", "beam/incident_energy", "sample/beam/incident_energy",
        "instrument/monochromator/energy" },
      GF_QUANTITY_ENERGY },
  };
  GfStatedValue *stated = scan->data.stated;

  scan->data.stated_in = scan->path;
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      const char *key;
      g_autoptr (GArray) list =
          read_first (scan, detector, values[i].places, values[i].quantity, &key);

      if (list && g_array_index (list, double, 0) != 0.0)
        *stated++ =
            (GfStatedValue){ values[i].argument, key, g_array_index (list, double, 0), TRUE };
    }
}

/* All frames are in one stack, and a key of 0, 1 or 2 gives each its kind. Others are invalid, or
 * in image_key_control views for alignment. Diamond names its angles after its motor. */
static gboolean
open_nxtomo (Scan *scan, const char *detector, GArray **angles, GError **error)
{
  static const char *const key_places[] = { ".image_key_control", ".image_key", NULL };
  static const char *const angle_places[] = { "sample/rotation_angle", "data/rotation_angle",
                                              "imaging/gts_theta_value", NULL };
  const char *place;
  g_autoptr (GArray) keys = read_first (scan, detector, key_places, GF_QUANTITY_NUMBER, &place);
  g_autoptr (GArray) rotations =
      read_first (scan, detector, angle_places, GF_QUANTITY_ANGLE, &place);

  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    {
      const int count = open_stack (scan, kind, detector, "data", error);

      if (count < 0)
        return FALSE;
      if (!keys || count != (int) keys->len || (rotations && rotations->len != keys->len))
        return gf_path_fail (scan->path, error,
                             _ ("It has %d frames, %u image keys and %u rotation angles"), count,
                             keys ? keys->len : 0, rotations ? rotations->len : 0);
      for (int i = 0; i < count; i++)
        if (g_array_index (keys, double, i) == kind)
          add_frame (scan, kind, i);
    }

  const GArray *projections = scan->frames[GF_FRAME_PROJECTION];
  const GArray *flats = scan->frames[GF_FRAME_FLAT];

  for (guint i = 1; projections->len > 0 && i < flats->len; i++)
    {
      const int middle = g_array_index (projections, Frame, projections->len / 2).place;

      scan->data.n_later_flats += g_array_index (flats, Frame, 0).place < middle
                                  && g_array_index (flats, Frame, i).place > middle;
    }
  *angles = rotations ? g_array_new (FALSE, FALSE, sizeof (double)) : NULL;
  for (guint i = 0; rotations && i < projections->len; i++)
    g_array_append_val (
        *angles, g_array_index (rotations, double, g_array_index (projections, Frame, i).place));
  read_stated (scan, detector);
  return TRUE;
}

typedef struct
{
  const char *wanted; /* the name of an entry, or empty */
  char *detector;     /* its group, with a last slash */
  GString *entries;
  char *entry; /* the last of those */
} Search;

/* An entry may have any name, and its groups may be reached first by other links. So may a
 * detector's group, if none has the standard one. */
static herr_t
find_detector (hid_t file, const char *name, const H5L_info_t *link, void *data)
{
  Search *search = data;
  const char *parent = g_strrstr (name, "/instrument/");
  const gboolean is_standard = !parent || strchr (parent + strlen ("/instrument/"), '/');
  g_autofree char *entry = g_strndup (name, strcspn (name, "/"));
  g_autofree char *group = g_strconcat (name, is_standard ? NXTOMO_DETECTOR : "/", NULL);
  g_autofree char *keys = g_strconcat (group, "image_key", NULL);

  if ((*search->wanted && !g_str_equal (entry, search->wanted)) || link->type == H5L_TYPE_SOFT
      || H5Lexists (file, keys, H5P_DEFAULT) <= 0)
    return 0;
  if (g_strcmp0 (entry, search->entry) != 0)
    gf_name_list_add (search->entries, entry);
  g_free (search->entry);
  search->entry = g_steal_pointer (&entry);
  if (!search->detector || !g_str_has_suffix (search->detector, NXTOMO_DETECTOR))
    {
      g_free (search->detector);
      search->detector = g_steal_pointer (&group);
    }
  return 0;
}

static gboolean
open_layout (Scan *scan, const char *wanted, GArray **angles, GError **error)
{
  g_autoptr (GString) entries = g_string_new (NULL);
  Search search = { wanted, NULL, entries };

  H5Lvisit (scan->file, H5_INDEX_NAME, H5_ITER_INC, find_detector, &search);
  g_free (search.entry);

  g_autofree char *detector = search.detector;

  if (!detector && *wanted)
    return gf_path_fail (scan->path, error, _ ("It has no NXtomo entry \"%s\""), wanted);
  if (detector && strstr (entries->str, ", "))
    return gf_path_fail (scan->path, error,
                         _ ("It holds several scans: %s. Name one with projections"), entries->str);
  return detector ? open_nxtomo (scan, detector, angles, error)
                  : open_data_exchange (scan, angles, error);
}

static gboolean
open_file (Scan *scan, const GfScanRequest *request, GArray **angles, GError **error)
{
  H5Eset_auto2 (H5E_DEFAULT, NULL, NULL);
  scan->file = H5Fopen (scan->path, H5F_ACC_RDONLY, H5P_DEFAULT);
  if (scan->file < 0)
    return gf_hdf5_fail (scan->path, error);
  if (!open_layout (scan, request->patterns[GF_FRAME_PROJECTION], angles, error))
    return FALSE;
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    {
      const GArray *frames = scan->frames[kind];
      const char *patterns = kind == GF_FRAME_PROJECTION ? "" : request->patterns[kind];

      if (*patterns && !g_str_equal (patterns, GF_NO_FILES))
        return gf_path_fail (
            scan->path, error,
            _ ("An HDF5 file has its own flats and darks, so it takes no patterns"));
      if (*patterns || frames->len == 0)
        continue;
      if (!gf_dataset_check_sources (scan->datasets[kind], g_array_index (frames, Frame, 0).place,
                                     g_array_index (frames, Frame, frames->len - 1).place, error))
        return FALSE;
      scan->data.stacks[kind] = make_stack (scan, scan->frames[kind]);
    }
  return TRUE;
}

static gboolean
give_angles (Scan *scan, const GfScanRequest *request, GArray *own, GError **error)
{
  if (*request->angles_file)
    {
      g_autoptr (GArray) given = gf_angles_read (request->angles_file, error);

      return given && gf_angles_give (&scan->data, request->angles_file, given, error);
    }
  if (!own || !request->has_own_angles)
    return TRUE;
  /* Programs write radians without saying so, and the user cannot well edit them. */
  if (gf_angles_look_like_radians ((const double *) own->data, (int) own->len))
    for (guint i = 0; i < own->len; i++)
      g_array_index (own, double, i) *= 180.0 / G_PI;
  return gf_angles_give (&scan->data, scan->path, own, error);
}

GfScanData *
gf_hdf5_scan_open (const GfScanRequest *request, GError **error)
{
  Scan *scan = g_new0 (Scan, 1);
  g_autoptr (GfScanData) data = &scan->data;
  g_autoptr (GArray) angles = NULL;

  data->free = free_scan;
  scan->names = g_string_chunk_new (4096);
  scan->path = g_strdup (request->path);
  for (int kind = 0; kind < GF_N_FRAME_KINDS; kind++)
    {
      scan->datasets[kind] = H5I_INVALID_HID;
      scan->frames[kind] = g_array_new (FALSE, FALSE, sizeof (Frame));
    }
  G_LOCK (library);

  const gboolean opened = open_file (scan, request, &angles, error);

  G_UNLOCK (library);
  return opened && give_angles (scan, request, angles, error) ? g_steal_pointer (&data) : NULL;
}
