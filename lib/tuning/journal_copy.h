/* SPDX-License-Identifier: MIT */
/*
 * A job keeps a second file with its journal open, and so does its monitor. They can still read it
 * after the state directory has been emptied. Whoever saves the journal updates that copy in place.
 */
#pragma once

#include "host/state_dir.h"
#include "tuning/journal.h"

/* Makes it if need be, empty. Returns a handle to close with file_close(), or an error. */
file_handle journal_copy_open(const char *owner);
void journal_copy_remove(const char *owner);

/* Does nothing if nobody has made one. With no text, it is emptied and removed. */
void journal_copy_write(const struct state_dir *owners, const char *owner,
			const struct buffer *text);

/* 0 if nothing is changed, or if the handle is negative. */
uint64_t journal_copy_size(file_handle copy);

/* Its name may then be that of a later copy. */
bool journal_copy_is_removed(file_handle copy);

/* As journal_parse(). The journal must be released either way. */
int journal_copy_read(file_handle copy, struct journal *journal);
