/* SPDX-License-Identifier: MIT */
/* A job's account, as a summary for a person and as a report for programs. */
#pragma once

#include "common/json.h"

void report_print_summary(const struct accel_account *account, FILE *stream);

/* The caller adds what it knows of the job itself. */
json_t *report_new(const struct accel_account *account, const struct accel_inventory *inventory);

/* Writes it in one step. Prints an error and returns false if that fails. */
bool report_save(const json_t *report, const char *path);
