/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/disk.h"

#include <gio/gio.h>
#include <windows.h>

void
gf_disk_reserve (G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED gint64 size)
{
}

void
gf_disk_start_writing (G_GNUC_UNUSED int descriptor)
{
}

void
gf_disk_flush_folder (G_GNUC_UNUSED const char *path)
{
}

int
gf_disk_lock_folder (G_GNUC_UNUSED const char *path)
{
  return -1;
}

int
gf_disk_rename_new (const char *from, const char *to)
{
  g_autofree gunichar2 *wide_from = g_utf8_to_utf16 (from, -1, NULL, NULL, NULL);
  g_autofree gunichar2 *wide_to = g_utf8_to_utf16 (to, -1, NULL, NULL, NULL);

  if (!wide_from || !wide_to)
    return EINVAL;
  if (MoveFileExW (wide_from, wide_to, MOVEFILE_WRITE_THROUGH))
    return 0;

  const DWORD code = GetLastError ();

  return code == ERROR_ALREADY_EXISTS || code == ERROR_FILE_EXISTS ? EEXIST
         : code == ERROR_DISK_FULL                                 ? ENOSPC
         : code == ERROR_INVALID_NAME                              ? EINVAL
                                                                   : EACCES;
}

static void
copy_access_list (const char *path, const char *original, gboolean only_if_protected)
{
  g_autofree gunichar2 *from = g_utf8_to_utf16 (original, -1, NULL, NULL, NULL);
  g_autofree gunichar2 *to = g_utf8_to_utf16 (path, -1, NULL, NULL, NULL);
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD size = 0, revision;

  if (!from || !to)
    return;
  GetFileSecurityW (from, DACL_SECURITY_INFORMATION, NULL, 0, &size);

  g_autofree void *security = g_malloc (size);

  if (size > 0 && GetFileSecurityW (from, DACL_SECURITY_INFORMATION, security, size, &size)
      && GetSecurityDescriptorControl (security, &control, &revision)
      && (!only_if_protected || control & SE_DACL_PROTECTED))
    SetFileSecurityW (to, DACL_SECURITY_INFORMATION, security);
}

/* A list that merely follows its folder's was nobody's choice for this file. */
void
gf_disk_limit_access (const char *path, const char *original)
{
  copy_access_list (path, original, TRUE);
}

void
gf_disk_copy_access (const char *path, const char *replaced)
{
  copy_access_list (path, replaced, FALSE);
}

/* GStatBuf's inode number is always zero here. */
static char *
identify (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  return info ? g_file_info_get_attribute_as_string (info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
}

gboolean
gf_same_file (const char *a, const char *b)
{
  g_autofree char *first = identify (a);
  g_autofree char *second = identify (b);

  return first && g_strcmp0 (first, second) == 0;
}
