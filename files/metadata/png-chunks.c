/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/metadata/containers.h"

#include "files/metadata/photoshop.h"

#include <string.h>
#include <zlib.h>

#define XMP_KEYWORD "XML:com.adobe.xmp"
#define EXIF_START  "Exif\0"

/* ImageMagick's way to hold any block: a text of its name, its length and hexadecimal digits. */
#define RAW_KEYWORD "Raw profile type "

/* Longer texts are carried unread. */
#define LONGEST_TEXT (16 << 20)

/* Those that store the pixels or depend on their bytes, those that GfPage tells of, gain maps. */
#define PIXEL_CHUNKS     "PLTE IDAT IEND tRNS hIST fcTL fdAT iDOT dSIG"
#define DESCRIBED_CHUNKS "IHDR acTL gAMA cHRM sRGB iCCP cICP pHYs sBIT bKGD tIME"
#define ATTACHED_CHUNKS  "gmAP gdAT"

static const struct
{
  const char *keyword;
  guint16 tag;
} texts[] = {
  { "Author", TIFFTAG_ARTIST },      { "Copyright", TIFFTAG_COPYRIGHT },
  { "Title", TIFFTAG_DOCUMENTNAME }, { "Description", TIFFTAG_IMAGEDESCRIPTION },
  { "Software", TIFFTAG_SOFTWARE },  { "Source", TIFFTAG_MODEL },
};

static GString *
inflate_text (const char *bytes, gsize size)
{
  g_autofree Bytef *text = g_malloc (LONGEST_TEXT);
  uLongf length = LONGEST_TEXT;

  return uncompress (text, &length, (const Bytef *) bytes, (uLong) size) == Z_OK
             ? g_string_new_len ((char *) text, (gssize) length)
             : NULL;
}

/* The text of a tEXt, zTXt or iTXt chunk in UTF-8, or NULL. */
static GString *
read_text (const char *type, const GString *chunk)
{
  const char *end = chunk->str + chunk->len, *at = chunk->str + strlen (chunk->str) + 1;
  const gboolean is_compressed = *type == 'z' || (*type == 'i' && at < end && *at);

  at += *type == 'z' ? 1 : *type == 'i' ? 2 : 0;
  for (int i = 0; *type == 'i' && i < 2 && at <= end; i++) /* the language, and the keyword in it */
    at += strlen (at) + 1;
  if (at > end)
    return NULL;

  GString *text = is_compressed ? inflate_text (at, end - at) : g_string_new_len (at, end - at);
  g_autofree char *converted =
      text && *type != 'i' && !g_utf8_validate (text->str, -1, NULL)
          ? g_convert (text->str, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL)
          : NULL;

  return converted ? g_string_assign (text, converted) : text;
}

static void
decode_raw_profile (GString *text)
{
  const char *at = text->str + strspn (text->str, "\n");
  gsize size = 0;

  at += strcspn (at, "\n");
  at += strspn (at, "\n ");
  for (at += strcspn (at, "\n"); at[0] && at[1]; at++)
    if (g_ascii_isxdigit (at[0]) && g_ascii_isxdigit (at[1]))
      {
        text->str[size++] =
            (char) (g_ascii_xdigit_value (at[0]) << 4 | g_ascii_xdigit_value (at[1]));
        at++;
      }
  g_string_truncate (text, size);
}

static void
make_shared (GfMetadata *metadata, GfMetadataBlock *block, GfBlockKind kind, const GString *content)
{
  const GfMetadataBlock *first = gf_metadata_find (metadata, kind);
  const gsize skipped = content->len >= sizeof EXIF_START && g_str_equal (content->str, "Exif")
                            ? sizeof EXIF_START
                            : 0;
  GString *data = g_string_new_len (content->str + skipped, (gssize) (content->len - skipped));

  if (kind == GF_BLOCK_PHOTOSHOP && data->str[0] == 0x1c) /* bare IPTC */
    gf_photoshop_add_iptc (g_string_truncate (data, 0), (guint8 *) content->str, content->len);
  g_string_free (block->data, TRUE);
  block->data = data;
  if (first && kind == GF_BLOCK_EXIF)
    block->part = g_string_equal (first->data, data) ? GF_PART_PREVIEW : GF_PART_IMMOVABLE;
  else
    block->kind = kind;
}

static gboolean
interpret_text (GfMetadata *metadata, GfMetadataBlock *block, const char *type, GError **error)
{
  const char *keyword = block->name;
  const char *raw =
      g_str_has_prefix (block->data->str, RAW_KEYWORD) ? keyword + strlen (RAW_KEYWORD) : NULL;
  g_autoptr (GString) text = read_text (type, block->data);

  g_strlcpy (block->name, block->data->str, sizeof block->name);
  if (!text)
    {
      gf_metadata_note_damage (metadata, keyword);
      return TRUE;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (g_str_equal (keyword, texts[i].keyword))
      block->tag = texts[i].tag;
  if (raw)
    decode_raw_profile (text);
  if (block->tag || g_ascii_strcasecmp (keyword, GF_COMMENT_NAME) == 0)
    {
      block->kind = block->tag ? GF_BLOCK_TEXT : GF_BLOCK_DESCRIBED;
      block->text = g_utf8_make_valid (text->str, -1);
    }
  else if (g_str_equal (keyword, XMP_KEYWORD) || g_strcmp0 (raw, "xmp") == 0)
    make_shared (metadata, block, GF_BLOCK_XMP, text);
  else if (g_strcmp0 (raw, "exif") == 0 || (raw && g_str_equal (text->str, "Exif")))
    make_shared (metadata, block, GF_BLOCK_EXIF, text);
  else if (g_strcmp0 (raw, "iptc") == 0 || g_strcmp0 (raw, "8bim") == 0)
    make_shared (metadata, block, GF_BLOCK_PHOTOSHOP, text);
  return gf_metadata_reserve (metadata, text->len, error);
}

static gboolean
read_chunk (GfMetadata *metadata, FILE *file, const char *type, gsize size, gboolean follows_pixels,
            GError **error)
{
  if (!gf_metadata_reserve (metadata, size, error))
    return FALSE;

  GfMetadataBlock *block = gf_metadata_add (
      metadata, strstr (DESCRIBED_CHUNKS, type) ? GF_BLOCK_DESCRIBED : GF_BLOCK_OPAQUE,
      gf_number_get ((guint8 *) type, 4, TRUE), NULL, size);
  guint8 crc[4];

  g_strlcpy (block->name, type, sizeof block->name);
  block->follows_pixels = follows_pixels;
  block->part = strstr (ATTACHED_CHUNKS, type) ? GF_PART_ATTACHED : GF_PART_PLAIN;
  if (fread (block->data->str, 1, size, file) != size || fread (crc, 1, 4, file) != 4
      || crc32 (crc32 (0, (Bytef *) type, 4), (Bytef *) block->data->str, (uInt) size)
             != gf_number_get (crc, 4, TRUE))
    {
      gf_metadata_note_damage (metadata, type);
      g_ptr_array_remove_index (metadata->blocks, metadata->blocks->len - 1);
    }
  else if (g_str_equal (type, "eXIf"))
    make_shared (metadata, block, GF_BLOCK_EXIF, block->data);
  else if (strstr ("tEXt zTXt iTXt", type))
    return interpret_text (metadata, block, type, error);
  return TRUE;
}

gboolean
gf_png_chunks_read (GfMetadata *metadata, FILE *file, GError **error)
{
  const gint64 end = fseeko (file, 0, SEEK_END) == 0 ? ftello (file) : 0;
  gboolean follows_pixels = FALSE;
  char header[9] = "";
  const char *type = header + 4;

  /* A chunk has its length, its type, its data and a CRC. libpng reports a broken sequence. */
  for (gint64 at = 8, size; fseeko (file, at, SEEK_SET) == 0 && fread (header, 1, 8, file) == 8;
       at += size + 12)
    {
      size = (gint64) gf_number_get ((guint8 *) header, 4, TRUE);
      if (at + size + 12 > end || strspn (type, G_CSET_A_2_Z G_CSET_a_2_z) < 4)
        break;
      if (g_str_equal (type, "IEND"))
        return gf_metadata_add_trailer (metadata, file, at + size + 12, error);
      follows_pixels |= g_str_equal (type, "IDAT");
      if (!strstr (PIXEL_CHUNKS, type)
          && !read_chunk (metadata, file, type, size, follows_pixels, error))
        return FALSE;
    }
  return TRUE;
}

static void
append_raw_profile (GString *chunk, const char *keyword, const GfMetadataBlock *block)
{
  g_autoptr (GString) data =
      g_string_new_len (EXIF_START, block->kind == GF_BLOCK_EXIF ? sizeof EXIF_START : 0);

  g_string_append_len (data, block->data->str, (gssize) block->data->len);
  g_string_append_printf (chunk, "tEXt%s", keyword);
  g_string_append_c (chunk, '\0');
  g_string_append_printf (chunk, "\n%s\n%8u", keyword + strlen (RAW_KEYWORD), (guint) data->len);
  for (gsize i = 0; i < data->len; i++)
    g_string_append_printf (chunk, i % 36 ? "%02x" : "\n%02x", (guint8) data->str[i]);
  g_string_append_c (chunk, '\n');
}

void
gf_png_chunk_format (const GfMetadataBlock *block, GString *chunk)
{
  static const char xmp_start[] = "iTXt" XMP_KEYWORD "\0\0\0\0";
  const gboolean was_raw =
      block->kind > GF_BLOCK_TEXT && g_str_has_prefix (block->name, RAW_KEYWORD);

  g_string_truncate (chunk, 0);
  if (was_raw || block->kind == GF_BLOCK_PHOTOSHOP)
    {
      append_raw_profile (chunk, was_raw ? block->name : RAW_KEYWORD "iptc", block);
      return;
    }
  if (block->kind == GF_BLOCK_XMP)
    g_string_append_len (chunk, xmp_start, sizeof xmp_start);
  else if (block->kind == GF_BLOCK_EXIF)
    g_string_append (chunk, "eXIf");
  else
    gf_number_put ((guint8 *) g_string_set_size (chunk, 4)->str, 4, TRUE, block->id);
  g_string_append_len (chunk, block->data->str, (gssize) block->data->len);
}
