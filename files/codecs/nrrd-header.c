/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/nrrd-header.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define MAX_AXES 16

/* Patterns for fields: those that are written anew or hold only for the old numbers, those that
 * GfPage tells other formats, and those that place the voxels. */
#define DROPPED_FIELDS   "type|dimension|sizes|endian|encoding|data ?file|(line|byte) ?skip|min|max"
#define DESCRIBED_FIELDS "space dimension|space directions|spacings|(space )?units|kinds|comment"
#define PLACED_FIELDS    "space origin|axis ?m(in|ax)s"

/* Blocks that only tell the writer of the input: the sizes after x and y, and that it was gzipped.
 */
#define LATER_SIZES "\nsizes"
#define GZIPPED     "\ngzip"

/* By GfNumber: the names of each type, with the one that is written first. */
static const char *const type_names[] = {
  [GF_NUMBER_U8] = "uint8|uint8_t|uchar|unsigned char",
  [GF_NUMBER_S8] = "int8|int8_t|signed char",
  [GF_NUMBER_U16] = "uint16|uint16_t|ushort|unsigned short( int)?",
  [GF_NUMBER_S16] = "int16|int16_t|(signed )?short( int)?",
  [GF_NUMBER_U32] = "uint32|uint32_t|uint|unsigned int",
  [GF_NUMBER_S32] = "int32|int32_t|(signed )?int",
  [GF_NUMBER_FLOAT] = "float",
  [GF_NUMBER_DOUBLE] = "double",
};

typedef struct
{
  double size, spacing;
  gboolean is_spatial;
} Axis;

static gboolean
matches (const char *text, const char *pattern)
{
  g_autofree char *whole = g_strdup_printf ("^(%s)$", pattern);

  return g_regex_match_simple (whole, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* By its name in lower case, without spaces. Empty if there is none. */
static const char *
get (GHashTable *fields, const char *name)
{
  const char *value = g_hash_table_lookup (fields, name);

  return value ? value : "";
}

static gboolean
refuse_field (GHashTable *fields, const char *name, const char *wanted, GError **error)
{
  g_autofree char *value = g_utf8_make_valid (get (fields, name), -1);

  return gf_refuse_data (error, _ ("Its header's “%s” is “%s”, and must be %s"), name, value,
                         wanted);
}

static void
keep_line (GfMetadata *metadata, const char *name, const char *line, GfBlockKind kind)
{
  GfMetadataBlock *block = gf_metadata_add (metadata, kind, 0, line, strlen (line));

  block->part = matches (name, PLACED_FIELDS) ? GF_PART_PLACED : GF_PART_PLAIN;
  g_strlcpy (block->name, name, sizeof block->name);
  if (matches (name, GF_COMMENT_NAME))
    {
      g_autofree char *text =
          g_strcompress (line + strcspn (line, ":") + strspn (strchr (line, ':'), ":="));

      block->text = g_utf8_make_valid (text, -1);
    }
}

/* A line is "field: value", "key:=value" or "# comment". */
static gboolean
take_line (GfReader *reader, GHashTable *fields, const char *line, GError **error)
{
  const char *colon = *line == '#' ? NULL : strchr (line, ':');
  g_autofree char *name = g_strchomp (g_strndup (line, colon ? colon - line : 1));
  const gboolean is_field = colon && colon[1] != '=';

  if (!colon && *line != '#')
    return gf_file_damaged (error, _ ("a line of its header is no field"));
  if (is_field)
    {
      g_autoptr (GString) key = g_string_ascii_down (g_string_new (name));

      g_string_replace (key, " ", "", 0);
      g_hash_table_insert (fields, g_strdup (key->str), g_strstrip (g_strdup (colon + 1)));
    }
  if (!is_field || !matches (name, DROPPED_FIELDS))
    keep_line (reader->metadata, name, line,
               matches (name, DESCRIBED_FIELDS) ? GF_BLOCK_DESCRIBED : GF_BLOCK_OPAQUE);
  return TRUE;
}

/* Up to an empty line, or a detached header's list of files. */
static gboolean
read_lines (GfReader *reader, GHashTable *fields, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (int number = 0, c = 0; c != EOF && !g_str_has_prefix (get (fields, "datafile"), "LIST");
       number++)
    {
      g_string_truncate (line, 0);
      while ((c = getc (reader->file)) != EOF && c != '\n' && line->len < GF_METADATA_MAX_SIZE)
        g_string_append_c (line, (char) c);
      if (!*g_strstrip (line->str))
        break;
      if (!gf_metadata_reserve (reader->metadata, line->len, error)
          || (number > 0 && !take_line (reader, fields, line->str, error)))
        return FALSE;
    }
  return TRUE;
}

/* A field's value for each axis: a word, a quoted text or a vector. */
static GStrv
split (GHashTable *fields, const char *name)
{
  return g_regex_split_simple ("[ \\t]+(?![^(]*\\))", get (fields, name), G_REGEX_RAW, 0);
}

/* Of a number or a vector; 0 for anything else. */
static double
measure (const char *text)
{
  g_auto (GStrv) parts = g_strsplit (text + (*text == '('), ",", -1);
  double length = 0;

  for (char **part = parts; *part; part++)
    length = hypot (length, g_ascii_strtod (*part, NULL));
  return isfinite (length) ? length : 0;
}

/* Returns their number, or 0. */
static int
read_axes (GHashTable *fields, Axis axes[MAX_AXES], GError **error)
{
  const char *spacing_field = *get (fields, "spacedirections") ? "spacedirections" : "spacings";
  g_auto (GStrv) sizes = split (fields, "sizes"), kinds = split (fields, "kinds"),
                 spacings = split (fields, spacing_field);
  const guint count = g_strv_length (sizes);

  if (count < 2 || count > MAX_AXES || count != measure (get (fields, "dimension"))
      || !matches (get (fields, "sizes"), "(0*[1-9]\\d{0,9}\\b\\s*)+"))
    return refuse_field (fields, "sizes",
                         _ ("a whole number for each of its two or more dimensions"), error);
  if (*spacings
      && (g_strv_length (spacings) != count
          || !matches (get (fields, spacing_field),
                       "((none|nan|[-+.\\de]++|\\([-+.\\de, ]+\\))\\s*)+")))
    return refuse_field (fields, spacing_field, _ ("a number or a vector for each dimension"),
                         error);
  for (guint i = 0; i < count; i++)
    axes[i] =
        (Axis){ measure (sizes[i]), *spacings ? measure (spacings[i]) : 0,
                (g_strv_length (kinds) != count || matches (kinds[i], "domain|space|none|\\?+"))
                    && !(*spacings && matches (spacings[i], "none")) };
  return (int) count;
}

static gboolean
add_pages (GfReader *reader, GHashTable *fields, GfPage page, GError **error)
{
  Axis axes[MAX_AXES] = { 0 };
  const int n_axes = read_axes (fields, axes, error);
  const char *units = get (fields, *get (fields, "spaceunits") ? "spaceunits" : "units");
  g_autoptr (GString) later = g_string_new (NULL);
  double n_pages = 1;

  if (n_axes == 0)
    return FALSE;

  /* Some writers name no kinds. */
  const gboolean is_rgb = n_axes > 2 && axes[0].size == 3 && (!axes[0].is_spatial || n_axes > 3);
  const Axis *x = axes + is_rgb, *y = x + 1;

  if (!x->is_spatial || !y->is_spatial)
    return gf_refuse_data (
        error, _ ("Its first axes are neither x and y, nor RGB, x and y. Put its other axes last"));
  page.channels = is_rgb ? 3 : 1;
  page.spacing = (GfSpacing){ x->spacing, y->spacing };
  sscanf (units + strspn (units, "\" "), "%23[a-zA-Zµ]", page.spacing.unit);
  reader->slicing = (GfSlicing){ 1, 1 };
  for (const Axis *axis = y + 1; axis < axes + n_axes; n_pages *= axis++->size)
    {
      g_string_append_printf (later, " %.0f", axis->size);
      if (axis->is_spatial && reader->slicing.count == 1
          && n_pages * axis->size <= GF_FILE_MAX_PAGES)
        {
          reader->slicing = (GfSlicing){ (int) n_pages, (int) axis->size };
          page.spacing.z = axis->spacing;
        }
    }
  if (n_pages > reader->slicing.count) /* for a TIFF result */
    reader->imagej = g_strdup_printf ("channels=%d\nslices=%d\nframes=%.0f\n",
                                      reader->slicing.stride, reader->slicing.count,
                                      n_pages / reader->slicing.stride / reader->slicing.count);
  keep_line (reader->metadata, LATER_SIZES, later->str, GF_BLOCK_DESCRIBED);
  for (int i = 0; i < n_pages; i++)
    if (!gf_reader_add_page (reader, &page, (gint64) x->size, (gint64) y->size, 1, error))
      return FALSE;
  return TRUE;
}

gboolean
gf_nrrd_header_read (GfReader *reader, GfNrrdLayout *layout, GError **error)
{
  g_autoptr (GHashTable) fields = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autofree char *folder = g_path_get_dirname (reader->path);
  GfPage page = { .tone = GF_TONE_NONE, .is_slice = TRUE };

  reader->metadata = gf_metadata_new (GF_CONTAINER_NRRD, reader->notes);
  if (!read_lines (reader, fields, error))
    return FALSE;

  const char *name = get (fields, "datafile");

  while (!type_names[page.number] || !matches (get (fields, "type"), type_names[page.number]))
    if (++page.number == G_N_ELEMENTS (type_names))
      return refuse_field (fields, "type", _ ("float, double or an integer of up to 32 bits"),
                           error);
  if (!matches (get (fields, "encoding"), "raw|gz|gzip"))
    return refuse_field (fields, "encoding", _ ("raw or gzip"), error);
  if (gf_numbers[page.number].size > 1 && !matches (get (fields, "endian"), "little|big"))
    return refuse_field (fields, "endian", _ ("little or big"), error);
  if (matches (name, "LIST( \\d+)?|.*%\\d*d.*( -?\\d+){3}"))
    return refuse_field (fields, "datafile", _ ("a single file"), error);
  *layout = (GfNrrdLayout){
    !*name ? NULL : g_build_filename (g_path_is_absolute (name) ? "" : folder, name, NULL),
    g_ascii_strtoll (get (fields, "lineskip"), NULL, 10),
    g_ascii_strtoll (get (fields, "byteskip"), NULL, 10),
    !matches (get (fields, "encoding"), "raw"),
    matches (get (fields, "endian"), "big") != (G_BYTE_ORDER == G_BIG_ENDIAN)
  };
  if (layout->is_gzipped)
    keep_line (reader->metadata, GZIPPED, "", GF_BLOCK_DESCRIBED);
  return add_pages (reader, fields, page, error);
}

/* What the file leaves open is taken to be cubic. */
static GfSpacing
complete_spacing (GfSpacing spacing, const GfSlicing *slicing)
{
  if (slicing->x > 0)
    spacing = (GfSpacing){ slicing->x, slicing->x, 0, "mm" };
  spacing.x = spacing.x > 0 ? spacing.x : 1;
  spacing.y = spacing.y > 0 ? spacing.y : spacing.x;
  spacing.z = slicing->z > 0 ? slicing->z : spacing.z > 0 ? spacing.z : spacing.x;
  return spacing;
}

/* For a file of another format. `later` gets the sizes after x and y. */
static void
describe_axes (GString *text, GString *later, const GfDocument *document, const GfPage *page)
{
  const GfSlicing *slicing = &document->slicing;
  const gboolean is_hyperstack =
      slicing->count > 0 && slicing->stride > 0
      && document->n_pages % ((gint64) slicing->stride * slicing->count) == 0;
  const int count = is_hyperstack ? slicing->count : document->n_pages;
  const int n_channels = is_hyperstack ? slicing->stride : 1,
            n_times = document->n_pages / n_channels / count;
  const gboolean is_rgb = page->channels > 1, has_channels = n_channels > 1;
  const GfSpacing spacing = complete_spacing (page->spacing, slicing);
  const double lengths[] = { spacing.x, spacing.y, spacing.z, spacing.z * document->first_page };
  char numbers[G_N_ELEMENTS (lengths)][G_ASCII_DTOSTR_BUF_SIZE];
  g_autoptr (GString) comment = g_string_new (document->comment);

  for (gsize i = 0; i < G_N_ELEMENTS (lengths); i++)
    g_ascii_formatd (numbers[i], sizeof numbers[i], "%.12g", lengths[i]);
  g_string_replace (comment, "\\", "\\\\", 0);
  g_string_replace (comment, "\n", "\\n", 0);
  g_string_replace (comment, "\r", "", 0);
  g_string_append_printf (text,
                          "space dimension: 3\n"
                          "space directions: %s(%s,0,0) (0,%s,0) %s(0,0,%s)%s\n"
                          "space origin: (0,0,%s)\n"
                          "kinds: %sdomain domain %sdomain%s\n"
                          "comment:=%s\n",
                          is_rgb ? "none " : "", numbers[0], numbers[1],
                          has_channels ? "none " : "", numbers[2], n_times > 1 ? " none" : "",
                          numbers[3], is_rgb ? "RGB-color " : "", has_channels ? "list " : "",
                          n_times > 1 ? " list" : "", comment->str);
  if (spacing.unit[0])
    g_string_append_printf (text, "space units: \"%s\" \"%s\" \"%s\"\n", spacing.unit, spacing.unit,
                            spacing.unit);
  if (has_channels)
    g_string_append_printf (later, " %d", n_channels);
  g_string_append_printf (later, n_times > 1 ? " %d %d" : " %d", count, n_times);
}

char *
gf_nrrd_header_format (const GfWriter *writer, const GfPage *page, gboolean *is_gzipped)
{
  const GfMetadata *carried = writer->carried;
  const char *type = type_names[page->number];
  g_autoptr (GString) text = g_string_new (NULL), later = g_string_new (NULL);

  if (!carried->keeps_format)
    describe_axes (text, later, &writer->document, page);
  for (guint i = 0; carried->keeps_format && i < carried->blocks->len; i++)
    {
      const GfMetadataBlock *block = carried->blocks->pdata[i];

      if (g_str_equal (block->name, LATER_SIZES))
        g_string_assign (later, block->data->str);
      else if (g_str_equal (block->name, GZIPPED))
        *is_gzipped = TRUE;
      else
        g_string_append_printf (text, "%s\n", block->data->str);
    }

  int n_axes = 2 + (page->channels > 1);

  for (const char *c = later->str; *c; c++)
    n_axes += *c == ' ';
  return g_strdup_printf (
      "NRRD000%d\ntype: %.*s\ndimension: %d\nsizes: %s%d %d%s\nendian: %s\nencoding: %s\n%s\n",
      carried->keeps_format ? 5 : 4, (int) strcspn (type, "|"), type, n_axes,
      page->channels > 1 ? "3 " : "", page->width, page->height, later->str,
      G_BYTE_ORDER == G_BIG_ENDIAN ? "big" : "little", *is_gzipped ? "gzip" : "raw", text->str);
}
