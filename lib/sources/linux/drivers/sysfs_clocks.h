/* SPDX-License-Identifier: MIT */
/* What the drivers that are tuned through sysfs share. */
#pragma once

#include "model/setting.h"
#include "sources/linux/drivers/driver.h"

/* One change to one card, which may take several writes. After a failure, no more are made. */
struct change {
	struct card *card;
	bool touched, failed;
	bool was_invalid; /* it failed because the driver would not have the value */
};

struct tuner {
	void (*describe)(struct card *card, const struct earlier_states *earlier);
	void (*set)(struct change *change, const struct setting_change *wanted);
	void (*restore)(struct change *change, enum accel_setting setting,
			const struct saved_state *saved);
};

void card_wake(struct card *card);
enum set_result change_result(const struct change *change);

/* Notes in the offer if this file, which it would write to, is missing, read-only or forbidden. */
void range_require_file(struct setting_range *range, const struct directory *directory,
			const char *name);

/* Emits both graphics clocks, and each multiple of 50 MHz between them. */
void emit_choices_between(struct card *card, int64_t lowest, int64_t highest);

/* The directory that hwmon_open() finds for the driver's name. False if there is none. */
bool card_find_hwmon(struct card *card, struct directory *directory);

/* Returns 0 or a negative error number, and reports nothing. */
int change_try(struct change *change, const struct directory *directory, const char *name,
	       const char *text);
void change_write(struct change *change, const struct directory *directory, const char *name,
		  const char *text);

/* Writes it unless the file holds it already, and reads it back. */
void change_number(struct change *change, const struct directory *directory, const char *name,
		   int64_t number, int64_t tolerance);
void change_fail(struct change *change, const char *format, ...) PRINTF_LIKE(2);

/* A file's number, or -1 with no problem reported. */
int64_t sysfs_peek(const struct directory *directory, const char *name);
