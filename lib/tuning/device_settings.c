/* SPDX-License-Identifier: MIT */
#include "tuning/device_settings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/core.h"
#include "util/text.h"

/*
 * NULL unless it can be tuned. A library shows that its driver is there, even if the bus does not.
 */
static const struct kernel_driver *find_tunable_driver(const struct accel_device *device)
{
	const struct kernel_driver *driver;

	if (device->number[ATTR_PCI_ADDRESS] < 0)
		return NULL;
	for (size_t i = 0; (driver = kernel_driver_at(i)); i++) {
		const struct source *source = source_find(driver->tuned_by);

		if (source && source->kind == SOURCE_LIBRARY && device_is_known_to(device, source))
			return driver;
	}
	driver = kernel_driver_by_name(device->text[ATTR_DRIVER]);
	return driver && driver->tuned_by ? driver : NULL;
}

const char *tuning_driver_of(const struct accel_device *device)
{
	const struct kernel_driver *driver = find_tunable_driver(device);

	return driver ? driver->name : NULL;
}

static const struct source *source_of(const struct accel_device *device)
{
	const struct kernel_driver *driver = find_tunable_driver(device);

	return driver ? source_find(driver->tuned_by) : source_of_kind(SOURCE_KERNEL);
}

/* Such as "NVML, amdgpu, i915 and xe". */
static struct strbuf list_tunable(void)
{
	const struct kernel_driver *driver;
	struct strbuf list = { "" };
	const char *last = NULL;

	for (size_t i = 0; (driver = kernel_driver_at(i)); i++) {
		const struct source *source = source_find(driver->tuned_by);

		if (!source)
			continue;
		if (last)
			list = strfmt("%s%s%s", list.text, *list.text ? ", " : "", last);
		last = source->kind == SOURCE_LIBRARY ? source->title : driver->name;
	}
	return strfmt("%s and %s", list.text, last ? last : "");
}

const struct accel_device *tuning_find(const struct accel_context *context, int64_t address)
{
	const struct accel_inventory *inventory = context_inventory(context);

	for (size_t i = 0; address >= 0 && i < inventory->device_count; i++)
		if (inventory->devices[i]->number[ATTR_PCI_ADDRESS] == address)
			return inventory->devices[i];
	return NULL;
}

long tuning_writer_of(const struct accel_context *context, int64_t address)
{
	const struct accel_device *device = tuning_find(context, address);

	return device ? context_worker_pid(context, source_of(device)) : 0;
}

void tuning_stop_writer(struct accel_context *context, int64_t address, long writer)
{
	if (writer && writer == tuning_writer_of(context, address))
		context_stop_source(context, source_of(tuning_find(context, address)));
}

int tuning_fail(struct accel_error **error, const struct accel_device *device,
		enum accel_error_code code, const char *format, ...)
{
	struct error_device place = error_device_of(device);
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	return error_set_from(error,
			      &(struct problem){ .code = code,
						 .native_code = NO_NATIVE_CODE,
						 .operation = "tune",
						 .message = message },
			      NULL, &place);
}

bool tuning_list(struct accel_context *context)
{
	if (context_inventory(context))
		return context_update_inventory(context);
	return context_rescan(context, true);
}

/* Requests skip a sleeping device, since its driver would wake it. A change may wake it. */
static struct accel_device as_if_awake(const struct accel_device *device)
{
	struct accel_device awake = *device;

	if (awake.state == ACCEL_STATE_ASLEEP && source_of(device)->kind == SOURCE_KERNEL)
		awake.state = ACCEL_STATE_OK;
	return awake;
}

bool tuning_wake(struct accel_context *context, int64_t address)
{
	const struct accel_device *device = tuning_find(context, address);

	/* What a dead job has left changed is restored, whichever devices the caller is after. */
	if (device && !context_include(context, device))
		return false;
	device = tuning_find(context, address);
	if (!device || !tuning_driver_of(device) || !machine_is_changeable(context))
		return true;

	const struct source *source = source_of(device);

	if (!context_uses_source(context, source) ||
	    (device->state == ACCEL_STATE_OK && context_source_is_ready(context, source)))
		return true;
	if (device->state == ACCEL_STATE_ASLEEP) {
		struct accel_device awake = *device;

		awake.state = ACCEL_STATE_OK;
		context_post_request(context, &awake, source_of_kind(SOURCE_KERNEL),
				     &(struct source_request){ .kind = REQUEST_WAKE });
		if (!context_wait_requests(context))
			return false;
	}

	/* Neither an idle release nor the back-off after a crash may delay a change of clocks. */
	context_cancel_delays(context, source);
	return context_rescan(context, true);
}

static void store_reply(struct device_settings *settings, const struct reply *reply)
{
	if (reply->kind == REPLY_SETTING) {
		settings->ranges[reply->setting.setting] = setting_report_range(&reply->setting);
		settings->saved[reply->setting.setting] = reply->setting.saved;
	}
	if (reply->kind == REPLY_CLOCK_CHOICE && reply->choice.mhz > 0 &&
	    reply->choice.mhz <= MAX_MHZ)
		buffer_append(&settings->choices[reply->choice.setting], &reply->choice,
			      sizeof(reply->choice));
}

/* A setting cannot be changed if a journal could not store its state, or it has no clocks. */
static bool is_usable(const struct device_settings *settings, enum accel_setting setting)
{
	for (size_t i = 0; i < SAVED_STATE_NUMBERS; i++)
		if ((uint64_t)settings->saved[setting].numbers[i] > MAX_MICROWATTS)
			return false;
	return setting == ACCEL_SETTING_POWER_LIMIT || settings->choices[setting].size;
}

static bool collect_settings(struct accel_context *context, struct device_settings *settings,
			     const struct accel_device *device)
{
	struct response response = { .status = ACCEL_STATUS_UNSUPPORTED };
	bool stored = true;

	if (device && tuning_driver_of(device))
		stored = context_collect_response(context, device, source_of(device),
						  REQUEST_SETTINGS, &response, &settings->problems);
	if (!device || (device->state == ACCEL_STATE_ASLEEP && tuning_driver_of(device)))
		response.status = device ? ACCEL_STATUS_ASLEEP : ACCEL_STATUS_LOST;

	/* A source that answers does not support the settings that it leaves out. */
	if (response.status == ACCEL_STATUS_FRESH)
		response.status = ACCEL_STATUS_UNSUPPORTED;
	for (size_t i = 0; i < SETTING_COUNT; i++)
		settings->ranges[i] = setting_range_of(response.status);
	for (size_t i = 0; i < response.reply_count; i++)
		store_reply(settings, &response.replies[i]);
	for (enum accel_setting setting = 0; setting < SETTING_COUNT; setting++) {
		stored &= !settings->choices[setting].failed;
		if (settings->ranges[setting].status == ACCEL_STATUS_FRESH &&
		    !is_usable(settings, setting))
			settings->ranges[setting].status = ACCEL_STATUS_UNAVAILABLE;
	}
	return stored;
}

/* The device as the latest inventory has it, or NULL. */
static const struct accel_device *current_device(const struct accel_context *context,
						 const struct device_settings *settings,
						 bool include_asleep, struct accel_device *copy)
{
	const struct accel_device *device =
		inventory_find_same(context_inventory(context), settings->device);

	if (!device || !include_asleep)
		return device;
	*copy = as_if_awake(device);
	return copy;
}

bool device_settings_read(struct accel_context *context, struct device_settings *all, size_t count,
			  bool include_asleep)
{
	struct accel_device copy;

	for (size_t i = 0; i < count; i++) {
		const struct accel_device *device =
			current_device(context, &all[i], include_asleep, &copy);
		struct source_request request = { .kind = REQUEST_SETTINGS,
						  .earlier = all[i].earlier };

		if (device && tuning_driver_of(device))
			context_post_request(context, device, source_of(device), &request);
	}

	bool stored = context_wait_requests(context);

	for (size_t i = 0; stored && i < count; i++)
		stored = collect_settings(context, &all[i],
					  current_device(context, &all[i], include_asleep, &copy));
	return stored;
}

void device_settings_release(struct device_settings *settings)
{
	for (size_t i = 0; i < SETTING_COUNT; i++)
		buffer_release(&settings->choices[i]);
	error_list_clear(&settings->problems);
}

static int highest_first(const void *left, const void *right)
{
	int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

	return (a < b) - (a > b);
}

bool device_settings_list_clocks(const struct device_settings *settings, enum accel_setting setting,
				 int64_t memory_mhz, struct buffer *clocks)
{
	const struct clock_choice *choices = (const void *)settings->choices[setting].data;
	size_t count = settings->choices[setting].size / sizeof(*choices), kept = 0;
	int64_t partner = 0;

	for (size_t i = 0; i < count && (!partner || partner != memory_mhz); i++)
		if (choices[i].memory_mhz > partner ||
		    (memory_mhz > 0 && choices[i].memory_mhz == memory_mhz))
			partner = choices[i].memory_mhz;
	for (size_t i = 0; i < count; i++)
		if (choices[i].memory_mhz == partner || choices[i].memory_mhz <= 0)
			buffer_append(clocks, &choices[i].mhz, sizeof(int64_t));
	if (clocks->failed || !clocks->size)
		return !clocks->failed;

	int64_t *mhz = (void *)clocks->data;

	qsort(mhz, clocks->size / sizeof(*mhz), sizeof(*mhz), highest_first);
	for (size_t i = 0; i < clocks->size / sizeof(*mhz); i++)
		if (!kept || mhz[i] != mhz[kept - 1])
			mhz[kept++] = mhz[i];
	clocks->size = kept * sizeof(*mhz);
	return true;
}

static enum accel_error_code error_code_for(enum accel_status status)
{
	switch (status) {
	case ACCEL_STATUS_DENIED:
		return ACCEL_ERROR_DENIED;
	case ACCEL_STATUS_TIMEOUT:
		return ACCEL_ERROR_TIMEOUT;
	case ACCEL_STATUS_LOST:
		return ACCEL_ERROR_LOST;
	default:
		return ACCEL_ERROR_UNMET;
	}
}

/* Says what could not be done, and gives the source's own reason if it had one. */
static int explain(struct accel_error **error, const struct accel_device *device, const char *verb,
		   enum accel_setting setting, enum accel_status status,
		   const struct error_list *problems)
{
	const char *words = setting_words(setting);
	const struct source *source = source_of(device);
	enum accel_error_code code = error_code_for(status);

	if (problems->count && status != ACCEL_STATUS_UNSUPPORTED) {
		struct problem problem = problems->items[0]->problem;
		struct error_device place = error_device_of(device);
		char message[1024];

		snprintf(message, sizeof(message), "cannot %s its %s: %s", verb, words,
			 strip_device_prefix(device, problem.message));
		problem.message = message;
		return error_set_from(error, &problem, problems->items[0]->source, &place);
	}
	if (source->kind == SOURCE_LIBRARY && !device_is_known_to(device, source) &&
	    status != ACCEL_STATUS_ASLEEP && status != ACCEL_STATUS_TIMEOUT)
		return tuning_fail(error, device, code,
				   "cannot %s its %s: that is not supported without %s", verb,
				   words, source->title);
	if (status != ACCEL_STATUS_UNSUPPORTED)
		return tuning_fail(error, device, code, "cannot %s its %s: its status is '%s'",
				   verb, words, accel_status_name(status));
	if (tuning_driver_of(device))
		return tuning_fail(error, device, code,
				   "cannot %s its %s: that is not supported on this device", verb,
				   words);
	return tuning_fail(error, device, code,
			   "cannot %s its %s: that is not supported except with %s", verb, words,
			   list_tunable().text);
}

int device_settings_require(const struct device_settings *settings, enum accel_setting setting,
			    struct accel_error **error)
{
	enum accel_status status = settings->ranges[setting].status;

	if (status == ACCEL_STATUS_FRESH)
		return 0;
	return explain(error, settings->device, "set", setting, status, &settings->problems);
}

static enum set_result request_change(struct accel_context *context,
				      const struct journal_entry *entry, enum request_kind kind,
				      struct accel_error **error)
{
	struct source_request request = {
		.kind = kind,
		.change = { .setting = entry->setting,
			    .value = entry->value,
			    .saved = entry->earlier },
	};
	const struct accel_device *device = tuning_find(context, entry->address);
	const char *verb = kind == REQUEST_TUNE ? "set" : "restore";
	char address[PCI_ADDRESS_TEXT_SIZE];

	if (!device || !text_equal(tuning_driver_of(device), entry->driver)) {
		error_set(error, ACCEL_ERROR_LOST,
			  "%s: cannot %s its %s: no device with the driver %s is at that address",
			  pci_address_format(entry->address, address), verb,
			  setting_words(entry->setting), entry->driver);
		return SET_REFUSED;
	}

	struct accel_device awake = as_if_awake(device);
	struct error_list problems = { 0 };
	struct response response;
	enum set_result result = SET_FAILED;

	context_post_request(context, &awake, source_of(device), &request);

	bool stored = context_wait_requests(context);

	stored &= context_collect_response(context, &awake, source_of(device), kind, &response,
					   &problems);
	if (response.reply_count == 1 && response.replies->kind == REPLY_SET_RESULT)
		result = response.replies->set_result;
	if (response.status == ACCEL_STATUS_FRESH)
		response.status = ACCEL_STATUS_UNAVAILABLE;
	if (result != SET_DONE && !stored)
		error_set_no_memory(error);
	else if (result != SET_DONE)
		explain(error, device, verb, entry->setting, response.status, &problems);
	error_list_clear(&problems);
	return result;
}

enum set_result tuning_set(struct accel_context *context, const struct journal_entry *entry,
			   struct accel_error **error)
{
	return request_change(context, entry, REQUEST_TUNE, error);
}

enum set_result tuning_undo(struct accel_context *context, const struct journal_entry *entry,
			    struct accel_error **error)
{
	return request_change(context, entry, REQUEST_RESTORE, error);
}

double setting_to_public(enum accel_setting setting, int64_t value)
{
	int64_t unit = setting == ACCEL_SETTING_POWER_LIMIT ? WATT : 1;

	return value < 0 ? NAN : (double)value / (double)unit;
}
