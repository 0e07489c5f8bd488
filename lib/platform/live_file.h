/* SPDX-License-Identifier: MIT */
/*
 * A live file tells other users' processes something that is true only while its writer runs. The
 * writer holds a lock on it, which shows that it has not ended, and a thread renews its time, which
 * shows that it is not stopped or frozen.
 */
#pragma once

#include "platform/file.h"

struct live_file;

/* The file is empty, and must not exist yet. */
int live_file_create(file_handle directory, const char *name, struct live_file **file);

/* A reader may see part of it, so the text should show where it ends. */
int live_file_write(struct live_file *file, const struct buffer *text);

/* Call at least once a second. False if the name no longer leads to the file. */
bool live_file_check(struct live_file *file, file_handle directory, const char *name);

/* From the directory that it was made in. Does nothing with NULL. */
void live_file_remove(struct live_file *file, const char *name);

/*
 * -ERR_NOENT if the writer has ended, in which case the file is removed if this user may do so.
 * -ERR_TIMEDOUT if the writer has not run for three seconds.
 */
int live_file_read(file_handle directory, const char *name, size_t limit, struct buffer *text);
