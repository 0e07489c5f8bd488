/* SPDX-License-Identifier: MIT */
#include "sources/linux/sysfs.h"

#include <string.h>

#include "util/error_numbers.h"
#include "util/text.h"

/* Some counters have 64 bits. This leaves room to add many up, and a double holds it exactly. */
#define MAX_ERROR_COUNT (UINT64_C(1) << 46)

struct path directory_path(const struct directory *directory, const char *name)
{
	struct path path;
	size_t length = strlen(directory->path.text);

	/* By hand, as printf's cost shows in the listing of a large machine. */
	path.text[0] = '\0';
	if (length + strlen(name) + 2 <= sizeof(path.text)) {
		memcpy(path.text, directory->path.text, length);
		path.text[length] = '/';
		text_copy(path.text + length + 1, sizeof(path.text) - length - 1, name);
	}
	return path;
}

struct directory directory_below(const struct directory *parent, const char *name)
{
	return (struct directory){ .host = parent->host,
				   .sink = parent->sink,
				   .path = directory_path(parent, name) };
}

bool directory_has(const struct directory *directory, const char *name)
{
	return host_exists(directory->host, directory_path(directory, name).text);
}

struct name_list directory_list(const struct directory *directory, const char *name,
				const char *prefix)
{
	struct path path = directory_path(directory, name);
	struct name_list list;
	int error = host_list(directory->host, path.text, prefix, &list);

	if (error)
		sysfs_failure(directory->sink, path.text, error);
	return list;
}

int directory_first_numbered(const struct directory *directory, const char *name,
			     const char *prefix)
{
	struct name_list list = directory_list(directory, name, prefix);
	int number = -1;

	for (size_t i = 0; i < list.count && number < 0; i++)
		number = text_numbered(list.names[i], prefix);
	name_list_free(&list);
	return number;
}

enum accel_status sysfs_failure(struct sink *sink, const char *path, int error)
{
	switch (-error) {
	case ERR_NOENT:
	case ERR_NOTDIR:
	case ERR_NOTTY:
	case ERR_INVAL:
	case ERR_NOTSUP:
		return ACCEL_STATUS_UNSUPPORTED;
	case ERR_ACCES:
		return ACCEL_STATUS_DENIED;
	case ERR_PERM: /* amdgpu's answer during a reset */
	case ERR_AGAIN:
	case ERR_BUSY:
	case ERR_NODATA:
	case ERR_NODEV:
	case ERR_NXIO:
		return ACCEL_STATUS_UNAVAILABLE;
	}
	if (!sink)
		return ACCEL_STATUS_UNAVAILABLE;
	if (error == -ERR_NOMEM)
		emit_no_memory(sink);
	else if (error == -ERR_FBIG)
		emit_problem(sink, ACCEL_ERROR_BAD_DATA, path, NO_NATIVE_CODE,
			     "%s is too large to be what the kernel wrote", path);
	else
		emit_problem(sink, ACCEL_ERROR_SYSTEM, path, -error, "cannot read %s: %s", path,
			     errno_text(-error).text);
	return ACCEL_STATUS_UNAVAILABLE;
}

void sysfs_report_bad_data(struct sink *sink, const char *path, const char *text)
{
	if (sink && text)
		emit_problem(sink, ACCEL_ERROR_BAD_DATA, path, NO_NATIVE_CODE,
			     "%s holds '%.40s', which makes no sense there", path, text);
	else if (sink)
		emit_problem(sink, ACCEL_ERROR_BAD_DATA, path, NO_NATIVE_CODE,
			     "%s holds bytes that make no sense there", path);
}

const char *sysfs_text(const struct directory *directory, const char *name, char *buffer,
		       size_t size)
{
	struct path path = directory_path(directory, name);

	if (directory->sink)
		set_operation(directory->sink, path.text);

	ptrdiff_t length = host_read(directory->host, path.text, buffer, size);

	if (length < 0) {
		sysfs_failure(directory->sink, path.text, (int)length);
		return NULL;
	}

	const char *text = text_from_file(buffer, (size_t)length);

	if (!text)
		sysfs_report_bad_data(directory->sink, path.text, NULL);
	return text && *text ? text : NULL;
}

int64_t sysfs_number(const struct directory *directory, const char *name, unsigned base,
		     int64_t highest)
{
	char buffer[SYSFS_PAGE_SIZE];
	const char *text = sysfs_text(directory, name, buffer, sizeof(buffer));
	uint64_t number;

	if (text_to_u64(text, base, &number) && number <= (uint64_t)highest)
		return (int64_t)number;
	if (text && !text_equal(text, "-1"))
		sysfs_report_bad_data(directory->sink, directory_path(directory, name).text, text);
	return -1;
}

int64_t sysfs_memory_size(const struct directory *directory, const char *name)
{
	int64_t bytes = sysfs_number(directory, name, 10, MAX_MEMORY_BYTES);

	return bytes ? bytes : -1;
}

int64_t sysfs_count_in(const char *text, const char *key, char separator)
{
	char value[24];
	uint64_t count;

	return text_to_u64(text_find_value(text, key, separator, value, sizeof(value)), 10,
			   &count) &&
			       count <= MAX_ERROR_COUNT
		       ? (int64_t)count
		       : -1;
}

void sysfs_emit_text(const struct directory *directory, const char *name, enum attribute_key key)
{
	char buffer[SYSFS_PAGE_SIZE];
	const char *text = sysfs_text(directory, name, buffer, sizeof(buffer));

	if (text && strlen(text) >= SYSFS_LINE_SIZE)
		sysfs_report_bad_data(directory->sink, directory_path(directory, name).text, text);
	else
		emit_text(directory->sink, key, text);
}
