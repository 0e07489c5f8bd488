/* SPDX-License-Identifier: MIT */
#include "textfile.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/thread.h"

bool textfile_check(const char *path)
{
	struct stat status;

	if (stat(path, &status) || S_ISREG(status.st_mode))
		return can_write(path);
	complain("cannot write '%s': it is not a regular file", path);
	return false;
}

/* Whether it worked. A failure that lasts is told once. */
static bool write_snapshot(const char *path, const struct snapshot *snapshot, bool worked_before)
{
	char *text = must_have(malloc(snapshot->parts[0].size + snapshot->parts[1].size));
	struct accel_error *error = NULL;
	size_t size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(snapshot->parts) && snapshot->parts[i].size; i++) {
		memcpy(text + size, snapshot->parts[i].text, snapshot->parts[i].size);
		size += snapshot->parts[i].size;
	}

	bool worked = !accel_replace_file(path, text, size, &error);

	if (!worked && worked_before)
		complain_of_problem(error);
	accel_error_free(error);
	free(text);
	return worked;
}

static void *run(void *data)
{
	const struct textfile *textfile = data;
	bool worked = true, stopped = false;
	uint64_t seen = 0;

	while (!stopped) {
		struct snapshot snapshot;

		bulletin_await(textfile->bulletin, &seen);
		snapshot_take(&snapshot, textfile->bulletin);
		stopped = snapshot.state == SAMPLER_STOPPED;
		worked = write_snapshot(textfile->path, &snapshot, worked);
		snapshot_release(&snapshot);
	}
	return NULL;
}

void textfile_start(struct textfile *textfile, const char *path, struct bulletin *bulletin)
{
	*textfile = (struct textfile){ .path = path, .bulletin = bulletin };
	textfile->thread = thread_start(run, textfile);
}
