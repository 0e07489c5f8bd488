/* SPDX-License-Identifier: MIT */
#include "host/write.h"

#include <stdio.h>
#include <string.h>

#include "host/files.h"
#include "host/record.h"
#include "util/text.h"

#define ANYONE_MAY_WRITE 0222

/* A device file or a second link in a copied tree would lead out of it. */
static file_handle open_for_writing(struct host *host, const char *path)
{
	struct file_info info;
	int result = host->replay ? -ERR_ROFS : files_get_info(host, path, &info);

	if (result)
		return result;
	if (!info.is_regular)
		return -ERR_NOTSUP;

	file_handle file = files_open(host, path, OPEN_WRITE);

	if (file < 0 || (!file_get_info(file, &info) && info.is_regular && info.link_count <= 1))
		return file;
	file_close(file);
	return -ERR_MLINK;
}

bool host_is_settable(struct host *host, const char *path)
{
	struct file_info info;
	bool settable = !host->replay && !files_get_info(host, path, &info) &&
			(info.mode & ANYONE_MAY_WRITE);

	return host_note_number(host, strfmt("settable %s", path).text, settable) > 0;
}

int host_check_write(struct host *host, const char *path)
{
	file_handle file = open_for_writing(host, path);

	file_close(file);
	return file < 0 ? file : 0;
}

static int write_value(file_handle file, const char *text)
{
	/* The kernel takes each call as a whole value. */
	ptrdiff_t written = file_write(file, text, strlen(text));

	if (written < 0)
		return (int)written;
	if ((size_t)written < strlen(text))
		return -ERR_IO;

	/* Only afterwards, so that a failed write leaves a copy as it was. Sysfs ignores it. */
	return file_truncate(file, (uint64_t)written);
}

int host_write(struct host *host, const char *path, const char *text)
{
	file_handle file = open_for_writing(host, path);
	int result = file < 0 ? file : write_value(file, text);

	file_close(file);
	return result;
}

int host_machine_name(struct host *host, char name[MACHINE_NAME_SIZE])
{
	struct file_info info;

	if (host->replay)
		return -ERR_ROFS;
	if (host->root < 0) {
		text_copy(name, MACHINE_NAME_SIZE, "live");
		return 0;
	}

	int result = file_get_info(host->root, &info);

	if (!result)
		snprintf(name, MACHINE_NAME_SIZE, "directory-%llu-%llu",
			 (unsigned long long)info.volume, (unsigned long long)info.id);
	return result;
}
