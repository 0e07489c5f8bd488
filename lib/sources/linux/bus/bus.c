/* SPDX-License-Identifier: MIT */
/*
 * The source that finds devices. It reads only what the kernel's bus cores answer by themselves,
 * which never blocks and never wakes a device, so it needs no worker.
 */
#include "sources/linux/bus/bus.h"

#include <string.h>

#include "model/pci_address.h"
#include "sources/linux/bus/aer.h"
#include "sources/linux/bus/ports.h"
#include "sources/linux/locality.h"
#include "util/error_numbers.h"
#include "util/text.h"

struct bus_record {
	const struct bus_type *type;
	char name[sizeof(((struct bus_device *)0)->name)];
	struct pci_ids ids;
	size_t open_functions;
	bool present;
	bool counts_as_awake;
	enum accel_state state; /* sleep aside */
	struct host_file runtime_status;
	uint64_t present_until;
};

struct bus_state {
	struct host *host;
	struct bus_record *records;
	size_t count;
	struct port_list ports;
};

static void *bus_open(struct host *host, struct sink *sink)
{
	struct bus_state *state = calloc(1, sizeof(*state));

	if (state)
		state->host = host;
	else
		emit_no_memory(sink);
	return state;
}

static struct directory record_directory(const struct bus_state *state,
					 const struct bus_record *record, struct sink *sink)
{
	return (struct directory){ .host = state->host,
				   .sink = sink,
				   .path = path_of("%s/%s", record->type->path, record->name) };
}

/* Returns 0, or a negative error number. */
static int keep_device(struct bus_state *state, const struct bus_type *type,
		       const struct bus_entry *entry)
{
	const char *name = entry->name;
	struct bus_record *record = NULL;

	for (size_t i = 0; i < state->count && !record; i++)
		if (state->records[i].type == type && !strcmp(state->records[i].name, name))
			record = &state->records[i];

	/* A device that was listed once stays listed, or it would seem to have left the bus. */
	if (!record && entry->is_left_out)
		return 0;
	if (!record) {
		if (state->count == MAX_DEVICES)
			return -ERR_2BIG;
		record = array_make_room(state->records, state->count, sizeof(*record));
		if (!record)
			return -ERR_NOMEM;
		state->records = record;
		record += state->count;
		*record = (struct bus_record){ .type = type };
		text_copy(record->name, sizeof(record->name), name);
		if (host_file_init(&record->runtime_status,
				   path_of("%s/%s/power/runtime_status", type->path, name).text))
			return -ERR_NOMEM;
		state->count++;
	}
	record->ids = entry->ids;
	record->open_functions = entry->open_functions;
	record->present = true;
	return 0;
}

/* Returns 0, or a negative error number. */
static int keep_devices(struct bus_state *state, const struct bus_type *type,
			const struct name_list *list, struct sink *sink)
{
	struct directory bus = { .host = state->host,
				 .sink = sink,
				 .path = path_of("%s", type->path) };
	struct bus_entry *entries = NULL;
	size_t count = 0;
	int error = 0;

	for (size_t i = 0; i < list->count; i++) {
		struct bus_entry entry = { .name = list->names[i] };
		struct directory device = directory_below(&bus, entry.name);

		if (strlen(entry.name) >= sizeof(state->records->name) ||
		    !type->recognise(&device, entry.name, &entry.ids))
			continue;

		struct bus_entry *grown = array_make_room(entries, count, sizeof(entry));

		if (!grown) {
			free(entries);
			return -ERR_NOMEM;
		}
		entries = grown;
		entries[count++] = entry;
	}
	if (count > 1)
		type->choose(&bus, entries, count);
	for (size_t i = 0; i < count && !error; i++)
		error = keep_device(state, type, &entries[i]);
	free(entries);
	return error;
}

static void scan_bus(struct bus_state *state, const struct bus_type *type, struct sink *sink)
{
	struct name_list list;
	int error = host_list(state->host, type->path, "", &list);

	if (!error)
		error = keep_devices(state, type, &list, sink);
	name_list_free(&list);

	if (error == -ERR_2BIG)
		emit_problem(sink, ACCEL_ERROR_BAD_DATA, type->path, NO_NATIVE_CODE,
			     "%s has more accelerators than the limit of %d", type->path,
			     MAX_DEVICES);
	else if (error == -ERR_ACCES || error == -ERR_PERM)
		emit_problem(sink, ACCEL_ERROR_DENIED, type->path, -error, "cannot read %s: %s",
			     type->path, errno_text(-error).text);
	else if (error)
		sysfs_failure(sink, type->path, error);
}

static int bus_scan(void *self, const struct bus *last, struct sink *sink)
{
	struct bus_state *state = self;

	ports_forget(&state->ports);
	for (size_t i = 0; i < state->count; i++) {
		state->records[i].present = false;
		state->records[i].counts_as_awake =
			i < last->count && last->devices[i].use == BUS_USE_WAKE;
	}
	scan_bus(state, &pci_bus, sink);
	scan_bus(state, &platform_bus, sink);
	return (int)state->count;
}

static void report_lost(struct sink *sink)
{
	emit_number(sink, ATTR_STATE, ACCEL_STATE_LOST);
	emit_problem(sink, ACCEL_ERROR_LOST, "scan", NO_NATIVE_CODE, "the device has left the bus");
}

/* False if the device has no runtime power management, or is gone. */
static bool check_sleep(struct bus_state *state, struct bus_record *record, uint64_t now,
			struct sink *sink)
{
	char buffer[SYSFS_PAGE_SIZE];
	ptrdiff_t length =
		host_file_read(state->host, &record->runtime_status, now, buffer, sizeof(buffer));
	const char *status = length < 0 ? NULL : text_from_file(buffer, (size_t)length);

	/* A device with no driver of its own is often suspended, but that is not what matters. */
	if (record->state != ACCEL_STATE_OK)
		emit_number(sink, ATTR_STATE, record->state);
	else if (status && text_after(status, "suspend") && !record->counts_as_awake)
		emit_number(sink, ATTR_STATE, ACCEL_STATE_ASLEEP);
	return length >= 0;
}

static void bus_describe(void *self, size_t index, struct sink *sink)
{
	struct bus_state *state = self;
	struct bus_record *record = &state->records[index];
	struct directory device = record_directory(state, record, sink);
	char driver[DRIVER_NAME_SIZE], control[SYSFS_LINE_SIZE];

	if (!record->present) {
		report_lost(sink);
		return;
	}
	bus_find_driver(&device, driver);
	emit_text(sink, ATTR_DRIVER, driver);
	record->state = record->type->describe(&device, record->name, &record->ids, driver);
	if (record->state != ACCEL_STATE_OK && host_is_live(state->host))
		emit_number(sink, ATTR_ACCESSIBLE, 0);
	if (record->open_functions)
		emit_number(sink, ATTR_OPEN_FUNCTIONS, (int64_t)record->open_functions);
	locality_describe(&device);
	if (record->type == &pci_bus) {
		aer_describe(&device, pci_address_parse(record->name));
		ports_describe(&state->ports, &device, pci_address_parse(record->name));
	}
	if (check_sleep(state, record, host_now(state->host), sink))
		emit_number(
			sink, ATTR_CAN_SUSPEND,
			text_equal(sysfs_text(&device, "power/control", control, sizeof(control)),
				   "auto"));
}

static void bus_sample(void *self, size_t index, struct field_set wanted, struct sink *sink)
{
	struct bus_state *state = self;
	struct bus_record *record = &state->records[index];
	uint64_t now = host_now(state->host);

	if (field_set_overlaps(wanted, AER_FIELDS) && record->type == &pci_bus) {
		struct directory device = record_directory(state, record, sink);

		aer_sample(&device);
	}
	if (now < record->present_until) {
		emit_number(sink, ATTR_STATE, record->state);
		return;
	}
	if (check_sleep(state, record, now, sink))
		return;

	/* Looking up two paths costs more than a whole sample, so a tight loop skips it. */
	if (host_exists(state->host, record_directory(state, record, sink).path.text))
		record->present_until = now + 10 * MILLISECOND;
	else
		report_lost(sink);
}

static void bus_close(void *self)
{
	struct bus_state *state = self;

	for (size_t i = 0; i < state->count; i++)
		host_file_release(state->host, &state->records[i].runtime_status);
	ports_forget(&state->ports);
	free(state->records);
	free(state);
}

const struct source_ops bus_ops = {
	.open = bus_open,
	.scan = bus_scan,
	.describe = bus_describe,
	.sample = bus_sample,
	.close = bus_close,
};
