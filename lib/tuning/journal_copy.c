/* SPDX-License-Identifier: MIT */
#include "tuning/journal_copy.h"

#include <string.h>

#include "platform/platform.h"

#define LAST_LINE "\nend\n"

static struct path name_of(const char *owner)
{
	return path_of("copy-%s", owner);
}

file_handle journal_copy_open(const char *owner)
{
	struct state_dir owners;

	if (state_dir_open(&owners, "owners", false, NULL))
		return -ERR_ACCES;

	file_handle copy = state_lock(&owners, name_of(owner).text, LOCK_SHARED, false);

	state_dir_close(&owners);
	return copy;
}

void journal_copy_remove(const char *owner)
{
	struct state_dir owners;

	if (!state_dir_open(&owners, "owners", false, NULL))
		state_remove(&owners, name_of(owner).text);
	state_dir_close(&owners);
}

void journal_copy_write(const struct state_dir *owners, const char *owner,
			const struct buffer *text)
{
	file_handle file = file_open_at(owners->fd, name_of(owner).text, OPEN_WRITE);

	if (file < 0)
		return;
	if (!text->size || write_fully(file, text->data, text->size))
		file_truncate(file, text->size);
	file_close(file);
	if (!text->size)
		state_remove(owners, name_of(owner).text);
}

uint64_t journal_copy_size(file_handle copy)
{
	struct file_info info;

	return copy < 0 || file_get_info(copy, &info) ? 0 : info.size;
}

bool journal_copy_is_removed(file_handle copy)
{
	struct file_info info;

	return !file_get_info(copy, &info) && !info.link_count;
}

int journal_copy_read(file_handle copy, struct journal *journal)
{
	size_t size = (size_t)journal_copy_size(copy);
	char *text = calloc(size + 1, 1);

	*journal = (struct journal){ 0 };
	if (!text)
		return -ERR_NOMEM;
	file_read_at(copy, text, size, 0);

	/* A writer that was killed may have left the end of a longer text. */
	char *last = strstr(text, LAST_LINE);

	if (last)
		last[strlen(LAST_LINE)] = '\0';

	int result = journal_parse(journal, text, strlen(text));

	free(text);
	return result;
}
