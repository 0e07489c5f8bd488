/* SPDX-License-Identifier: MIT */
/* A scheduled job's record: what its hooks and its sampler share. docs/jobs.md gives the format. */
#pragma once

#include "host/state_dir.h"
#include "host/write.h"
#include "job/account.h"

struct job_record {
	struct accel_account *account;
	char boot[BOOT_ID_SIZE];
	bool ended;
};

void job_record_write(const struct job_record *record, struct buffer *text);

/* Alters the text. Returns 0, -ERR_NOMEM, or the number of the line that is wrong. */
int job_record_parse(struct job_record *record, char *text);

/* 1, or 0 if there is none, or -1. The account is the caller's to free either way. */
int job_record_load(struct job_record *record, const struct state_dir *dir, const char *name,
		    struct accel_error **error);
int job_record_store(const struct job_record *record, const struct state_dir *dir, const char *name,
		     struct accel_error **error);
