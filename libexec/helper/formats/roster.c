/* SPDX-License-Identifier: MIT */
#include "roster.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "model/pci_address.h"
#include "util/text.h"

#define KEY_SIZE (REPORT_TEXT_SIZE + 64)

/* Some releases write "gpu". */
#define NO_HANDLE "Unable to determine the device handle for GPU"

/* What follows NO_HANDLE is " ADDRESS: why", "ADDRESS: why" or "INDEX: ADDRESS: why". */
static bool note_missing(struct roster *roster, char *text)
{
	struct missing_gpu gpu = { PCI_ADDRESS_NONE, -1 };
	const char *at = text;
	uint64_t index;

	if (!strstr(text, "is lost") && !strstr(text, "Unknown Error"))
		return false;
	if (text_scan_u64(&at, 10, &index) && text_after(at, ": ") && index < MAX_DEVICES)
		gpu.index = (int64_t)index;

	char *address = gpu.index < 0 ? text : strchr(text, ' '), *end = strstr(address, ": ");

	if (end)
		*end = '\0';
	gpu.address = pci_address_parse(trim(address));
	if (gpu.address == PCI_ADDRESS_NONE)
		return false;
	roster->missing[roster->missing_count++] = gpu;
	return true;
}

static void note_complaint(struct roster *roster, const char *complaint, size_t line)
{
	char text[200];
	size_t length = (size_t)min_u64(strcspn(complaint, "\n"), sizeof(text) - 1);

	text_copy(text, length + 1, complaint);
	if (!note_missing(roster, text + strlen(NO_HANDLE)))
		warn_at(roster->reader, line, "nvidia-smi says '%.*s'", (int)length, complaint);
}

void roster_init(struct roster *roster, struct reader *reader)
{
	const char *at = reader->whole;

	*roster = (struct roster){ .reader = reader, .places = json_object() };
	for (size_t line = 1; *at && roster->missing_count < MAX_DEVICES; line++) {
		at += strspn(at, BLANKS);
		if (text_starts_nocase(at, NO_HANDLE))
			note_complaint(roster, at, line);
		at = strchrnul(at, '\n');
		at += *at == '\n';
	}
}

void roster_release(struct roster *roster)
{
	for (size_t i = 0; i < roster->count; i++)
		report_release(&roster->reports[i]);
	free(roster->reports);
	json_decref(roster->places);
}

/* People blank out UUIDs before they share a file, and then all are alike. */
static const char *telling_uuid(const struct report *report)
{
	const char *uuid = report->text[TEXT_UUID];

	return strpbrk(uuid, "123456789") && !strcasestr(uuid, "xxxx") ? uuid : "";
}

bool report_has_identity(const struct report *report)
{
	return report->number[NUMBER_INDEX] >= 0 || report->number[NUMBER_MODULE] >= 0 ||
	       report_address(report) >= 0 || *telling_uuid(report);
}

static bool agree(int64_t a, int64_t b, bool *shared)
{
	*shared |= a >= 0 && b >= 0;
	return a < 0 || b < 0 || a == b;
}

/* A lost GPU no longer tells all that it did. Returns the count if it is a new one. */
static size_t place_of_lost(const struct roster *roster, int64_t address, int64_t index)
{
	for (size_t i = 0; i < roster->count; i++) {
		const struct report *known = &roster->reports[i];
		bool shared = false;

		if (agree(address, report_address(known), &shared) &&
		    agree(index, known->number[NUMBER_INDEX], &shared) && shared)
			return i;
	}
	return roster->count;
}

static bool find_place(struct roster *roster, const struct report *report, size_t *place)
{
	int64_t address = report_address(report), index = report->number[NUMBER_INDEX];
	char key[KEY_SIZE];

	if (!report_has_identity(report)) {
		*place = roster->next;
		return true;
	}
	snprintf(key, sizeof(key), "%" PRId64 " %" PRId64 " %" PRId64 " %s", index, address,
		 report->number[NUMBER_MODULE], telling_uuid(report));

	const json_t *known = json_object_get(roster->places, key);

	if (known) {
		*place = (size_t)json_integer_value(known);
		return true;
	}

	/* Each GPU may be lost once, which bounds the searching. */
	*place = report->lost && json_object_size(roster->places) < 2 * MAX_DEVICES
			 ? place_of_lost(roster, address, index)
			 : roster->count;
	return !json_object_set_new_nocheck(roster->places, key, json_integer((json_int_t)*place));
}

static bool append(struct roster *roster, const struct report *report, size_t line)
{
	if (roster->count == MAX_DEVICES)
		return refuse_too_many_devices(roster->reader, line);

	struct report *reports = realloc(roster->reports, (roster->count + 1) * sizeof(*reports));

	if (!reports)
		return refuse_no_memory(roster->reader->refusal);
	roster->reports = reports;
	reports[roster->count++] = *report;
	return true;
}

bool roster_add(struct roster *roster, struct report *report, size_t line)
{
	size_t place;

	if (!find_place(roster, report, &place))
		return refuse_no_memory(roster->reader->refusal);
	roster->next = place + 1;
	if (place == roster->count) {
		if (!append(roster, report, line))
			return false;
	} else if (report->lost) {
		roster->reports[place].lost = true;
		report_release(report);
	} else {
		report_release(&roster->reports[place]);
		roster->reports[place] = *report;
	}
	report_init(report);
	return true;
}

void roster_begin_round(struct roster *roster)
{
	roster->next = 0;
}

bool roster_emit(struct roster *roster)
{
	for (size_t i = 0; i < roster->missing_count; i++) {
		const struct missing_gpu *gpu = &roster->missing[i];
		size_t place = place_of_lost(roster, gpu->address, gpu->index);
		struct report report;

		report_init(&report);
		report.number[NUMBER_ADDRESS] = gpu->address;
		report.number[NUMBER_INDEX] = gpu->index;
		if (place == roster->count && !append(roster, &report, 0))
			return false;
		roster->reports[place].lost = true;
	}
	for (size_t i = 0; i < roster->count; i++) {
		struct report *report = &roster->reports[i];
		enum accel_field field;

		for_each_field(field, report->lost ? report->readings.given : 0)
			if (field != ACCEL_FIELD_MEMORY_TOTAL)
				readings_set_status(&report->readings, field, ACCEL_STATUS_LOST);
		if (!report_emit(report, roster->reader))
			return false;
	}
	return true;
}
