/* SPDX-License-Identifier: MIT */
/*
 * Reading kernel files. A file that is missing, empty or forbidden is simply unknown. One that is
 * oversized, broken or invalid is unknown too, and a problem names it.
 */
#pragma once

#include "host/host.h"
#include "model/fact.h"

/* No sysfs file is longer than a page, and most hold one word. */
#define SYSFS_PAGE_SIZE 4097
#define SYSFS_LINE_SIZE 256

struct directory {
	struct host *host;
	struct sink *sink; /* for problems; NULL keeps them quiet */
	struct path path;
};

struct directory directory_below(const struct directory *parent, const char *name);
struct path directory_path(const struct directory *directory, const char *name);
bool directory_has(const struct directory *directory, const char *name);

/* The entries of a subdirectory that start with the prefix; none if it cannot be read. */
struct name_list directory_list(const struct directory *directory, const char *name,
				const char *prefix);

/* The lowest N for which the subdirectory has an entry of the prefix and N, or -1. */
int directory_first_numbered(const struct directory *directory, const char *name,
			     const char *prefix);

/* The file's trimmed text, which lies in the buffer, or NULL. */
const char *sysfs_text(const struct directory *directory, const char *name, char *buffer,
		       size_t size);

/* A number up to highest, or -1, which is also how the kernel writes "none". */
int64_t sysfs_number(const struct directory *directory, const char *name, unsigned base,
		     int64_t highest);

/* The size of some memory in bytes, or -1. */
int64_t sysfs_memory_size(const struct directory *directory, const char *name);

/* The count on the line "KEY<separator> count" of a text that may be NULL, or -1. */
int64_t sysfs_count_in(const char *text, const char *key, char separator);

/* Emits a one-line file as an attribute. */
void sysfs_emit_text(const struct directory *directory, const char *name, enum attribute_key key);

/*
 * What a failed read or query (a negative error number) means for a reading. Reports what is
 * unusual.
 */
enum accel_status sysfs_failure(struct sink *sink, const char *path, int error);
void sysfs_report_bad_data(struct sink *sink, const char *path, const char *text);
