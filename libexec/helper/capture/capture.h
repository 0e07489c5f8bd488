/* SPDX-License-Identifier: MIT */
/* The capture's file format, which docs/captures.md describes. */
#pragma once

#include <jansson.h>

#include "helper.h"

#define CAPTURE_VERSION 1
#define CAPTURE_VERSION_KEY "accelctl_capture"

/* The "ask" of the record that ends each reading. Release 0.1 skips it, as an unknown request. */
#define CAPTURE_COMPLETE_KEY "complete"

/* Where in a clean text a capture's first line is, or NULL. */
const char *capture_start(const char *text);

/* Appends the capture's entries. Of one that was cut short, only the complete readings count. */
bool capture_read(const char *text, struct buffer *entries, struct parse_error *error);

/* The text of a record's "stall", and back. Unknown text means a stopped thread. */
struct strbuf stall_format(struct fault fault);
struct fault stall_parse(const char *text);

/* Maps each secret to the text that replaces it. */
struct mask {
	json_t *replacements;
};

/* Adds the secrets of these entries, so that each is replaced wherever it appears from now on. */
void mask_find_secrets(struct mask *mask, struct value_reader entries);

/* Adds the names of this machine and of this user. */
void mask_add_own_names(struct mask *mask);

/* The secrets as values, for the process that writes the next readings. */
void mask_save(const struct mask *mask, struct buffer *state);
void mask_load(struct mask *mask, struct value_reader state);

/* The length of the key, tag, label or CSV header that starts at this place of the text, or 0. */
size_t key_length(const char *text, const char *at);

/* Appends the bytes of the entry's value at that position, masked. */
void mask_apply(struct mask *mask, const struct capture_entry *entry, size_t position,
		struct value value, struct buffer *out);
