/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/sysfs_clocks.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "host/record.h"
#include "host/write.h"
#include "sources/linux/drivers/device_files.h"
#include "sources/linux/drivers/hwmon.h"
#include "util/error_numbers.h"
#include "util/text.h"

#define STEP_MHZ 50

static bool is_denial(int error)
{
	return error == -ERR_ACCES || error == -ERR_ROFS;
}

void range_require_file(struct setting_range *range, const struct directory *directory,
			const char *name)
{
	struct path path = directory_path(directory, name);

	if (range->status != ACCEL_STATUS_FRESH)
		return;
	if (!host_is_settable(directory->host, path.text))
		range->status = ACCEL_STATUS_UNSUPPORTED;
	else if (!host_is_replaying(directory->host))
		range->is_forbidden |= is_denial(host_check_write(directory->host, path.text));
}

void emit_choices_between(struct card *card, int64_t lowest, int64_t highest)
{
	if (lowest < 1 || highest < lowest || highest > MAX_MHZ)
		return;
	for (int64_t mhz = lowest; mhz < highest; mhz += STEP_MHZ - mhz % STEP_MHZ)
		emit_choice(card_sink(card), ACCEL_SETTING_GRAPHICS_CLOCK, mhz, 0);
	emit_choice(card_sink(card), ACCEL_SETTING_GRAPHICS_CLOCK, highest, 0);
}

bool card_find_hwmon(struct card *card, struct directory *directory)
{
	struct hwmon hwmon = { 0 };
	bool found = hwmon_open(&hwmon, card, card->driver->name);

	*directory = hwmon.directory;
	hwmon_close(&hwmon);
	return found;
}

int64_t sysfs_peek(const struct directory *directory, const char *name)
{
	struct directory quiet = { .host = directory->host, .path = directory->path };

	set_operation(directory->sink, directory_path(directory, name).text);
	return sysfs_number(&quiet, name, 10, MAX_MICROWATTS);
}

void change_fail(struct change *change, const char *format, ...)
{
	char message[768];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	emit_problem(card_sink(change->card), ACCEL_ERROR_DRIVER, "tune", NO_NATIVE_CODE, "%s",
		     message);
	change->failed = true;
}

int change_try(struct change *change, const struct directory *directory, const char *name,
	       const char *text)
{
	struct path path = directory_path(directory, name);

	if (change->failed)
		return 0;
	set_operation(directory->sink, path.text);

	int error = host_write(directory->host, path.text, strfmt("%s\n", text).text);

	/* A driver can fail halfway, so only a file that did not open is known to be untouched. */
	change->touched |= !error || !host_check_write(directory->host, path.text);
	return error;
}

void change_write(struct change *change, const struct directory *directory, const char *name,
		  const char *text)
{
	struct path path = directory_path(directory, name);
	int error = change_try(change, directory, name, text);

	if (!error)
		return;
	emit_problem(directory->sink, is_denial(error) ? ACCEL_ERROR_DENIED : ACCEL_ERROR_SYSTEM,
		     path.text, -error, "cannot write '%s' to %s: %s%s", text, path.text,
		     errno_text(-error).text,
		     is_denial(error) ? "; that needs root and a writable /sys" : "");
	change->was_invalid = error == -ERR_INVAL;
	change->failed = true;
}

void change_number(struct change *change, const struct directory *directory, const char *name,
		   int64_t number, int64_t tolerance)
{
	if (change->failed || sysfs_peek(directory, name) == number)
		return;
	change_write(change, directory, name, strfmt("%" PRId64, number).text);

	int64_t now = change->failed ? number : sysfs_peek(directory, name);

	if (now < 0)
		change_fail(change, "%s cannot be read back", directory_path(directory, name).text);
	else if (llabs(now - number) > tolerance)
		change_fail(change, "%s reads back as %" PRId64 ", not %" PRId64,
			    directory_path(directory, name).text, now, number);
}

/* A DRM driver resumes its device for an open, and the PCI core for this file. */
void card_wake(struct card *card)
{
	struct host_device file;

	sysfs_peek(&card->directory, "current_link_speed");
	if (!card_open_query(card, &file))
		host_device_close(&file);
}

enum set_result change_result(const struct change *change)
{
	if (!change->failed)
		return SET_DONE;
	return change->touched ? SET_FAILED : SET_REFUSED;
}
