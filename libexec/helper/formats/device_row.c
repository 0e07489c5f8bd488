/* SPDX-License-Identifier: MIT */
#include "device_row.h"

#include <string.h>
#include <strings.h>

#include "model/pci_address.h"
#include "sources/nvidia.h"
#include "sources/nvml/abi.h"
#include "util/text.h"

void device_row_init(struct device_row *row)
{
	*row = (struct device_row){ 0 };
	for (size_t i = 0; i < NUMBER_COUNT; i++)
		row->number[i] = -1;
}

void device_row_release(struct device_row *row)
{
	free(row->instances);
	row->instances = NULL;
	row->instance_count = 0;
	process_list_release(&row->processes);
}

void device_row_update(struct device_row *row, struct device_row *later)
{
	enum accel_field field;

	for (size_t i = 0; i < TEXT_COUNT; i++)
		if (*later->text[i])
			memcpy(row->text[i], later->text[i], ROW_TEXT_SIZE);
	for (size_t i = 0; i < NUMBER_COUNT; i++)
		if (later->number[i] >= 0)
			row->number[i] = later->number[i];
	for_each_field(field, later->readings.given) {
		readings_set_status(&row->readings, field, later->readings.status[field]);
		row->readings.value[field] = later->readings.value[field];
	}
	row->lost |= later->lost;
	row->needs_reset |= later->needs_reset;
	if (later->instances) {
		free(row->instances);
		row->instances = later->instances;
		row->instance_count = later->instance_count;
	}
	if (later->processes.count || later->processes.scope != PROCESSES_UNKNOWN) {
		process_list_release(&row->processes);
		row->processes = later->processes;
	}
	device_row_init(later);
}

static bool parse_yes_no(const char *text, double *value)
{
	*value = !strcasecmp(text, "Yes") || !strcasecmp(text, "Active") || text_equal(text, "1");
	return *value > 0 || !strcasecmp(text, "No") || !strcasecmp(text, "Not Active") ||
	       text_equal(text, "0");
}

/* The manual has "Reset" and "Reboot", and XID 154 "GPU Reset Required". */
static bool parse_recovery(const char *text, double *value)
{
	static const char *const actions[] = {
		[0] = "None",
		[NVML_RECOVER_BY_RESET] = "Reset",
		[NVML_RECOVER_BY_REBOOT] = "Reboot",
		[NVML_RECOVER_BY_PEER_DRAIN] = "Drain P2P",
		[NVML_RECOVER_BY_DRAIN] = "Drain and Reset",
	};

	if (text_starts_nocase(text, "GPU ") || text_starts_nocase(text, "Node "))
		text = strchr(text, ' ') + 1;
	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		*value = (double)i;
		if (text_starts_nocase(text, actions[i]))
			return true;
	}
	return false;
}

static bool parse_reason_mask(const char *text, double *value)
{
	uint64_t mask;

	if (!text_to_u64(text, 16, &mask))
		return false;
	*value = nvidia_throttle_reasons(mask);
	return true;
}

static enum accel_field field_of(const struct column_mapping *mapping)
{
	if (mapping->role == ROLE_REASON)
		return ACCEL_FIELD_THROTTLE_REASONS;
	return (enum accel_field)mapping->target;
}

static bool parse_reading(const struct column_mapping *mapping, const char *text, const char *unit,
			  double *value)
{
	switch (mapping->role) {
	case ROLE_REASON:
	case ROLE_YES_NO:
		return parse_yes_no(text, value);
	case ROLE_RECOVERY:
		return parse_recovery(text, value);
	case ROLE_REASON_MASK:
		return parse_reason_mask(text, value);
	default:
		return parse_quantity(field_of(mapping), text, unit, value);
	}
}

static bool take_reading(struct readings *readings, const struct column_mapping *mapping,
			 const char *text, const char *unit)
{
	enum accel_field field = field_of(mapping);
	bool known = readings_have(readings, field);
	double before = known ? readings->value[field] : 0, value;

	if (!parse_reading(mapping, text, unit, &value)) {
		if (!known)
			readings_set_status(readings, field, ACCEL_STATUS_UNAVAILABLE);
		return false;
	}
	if (mapping->role == ROLE_REASON)
		value *= mapping->target;
	if (field == ACCEL_FIELD_THROTTLE_REASONS)
		value = (unsigned)before | (unsigned)value;
	if (mapping->role == ROLE_PART)
		value += before;

	/* A card with no sensor on its memory reports it at 0 degrees. */
	if (field == ACCEL_FIELD_MEMORY_TEMPERATURE && value == 0)
		readings_set_status(readings, field, ACCEL_STATUS_UNSUPPORTED);
	else if (!known || mapping->role != ROLE_FALLBACK)
		readings_set(readings, field, value);
	return true;
}

static bool take_number(int64_t *number, enum role role, const char *text)
{
	uint64_t value;

	if (role == ROLE_ADDRESS) {
		*number = pci_address_parse(text);
		return *number != PCI_ADDRESS_NONE;
	}
	if (!text_to_u64(text, role == ROLE_HEX ? 16 : 10, &value) ||
	    value > (role == ROLE_HEX ? UINT32_MAX : INT32_MAX))
		return false;
	*number = (int64_t)value;
	return true;
}

/* A spreadsheet makes "9" of "9.0". */
bool parse_capability(const char *text, int *major, int *minor)
{
	double number;
	const char *unit = scan_decimal(text, &number);

	if (!unit || *unit || number < 1 || number >= 100)
		return false;
	*major = (int)number;
	*minor = (int)(number * 10 + 0.5) % 10;
	return true;
}

static bool take_text(struct device_row *row, enum row_text which, const char *text)
{
	int major, minor;

	if (which == TEXT_CAPABILITY && !parse_capability(text, &major, &minor))
		return false;
	if ((*text == '[' && !strchr(text, ']')) || (which == TEXT_UUID && strchr(text, ' ')))
		return false;
	text_copy(row->text[which], ROW_TEXT_SIZE, text);
	text_make_printable(row->text[which]);
	return true;
}

bool device_row_take(struct device_row *row, const struct column_mapping *mapping, const char *text,
		     const char *unit)
{
	enum accel_status status = missing_status(text);

	if (status != ACCEL_STATUS_FRESH) {
		row->lost |= status == ACCEL_STATUS_LOST;
		row->needs_reset |= strstr(text, "requires reset") != NULL;
		if (mapping->role >= ROLE_READING &&
		    !readings_have(&row->readings, field_of(mapping)))
			readings_set_status(&row->readings, field_of(mapping), status);
		return true;
	}

	/* An unknown action still shows a fault. But a single word may be a truncated "None". */
	if (mapping->role == ROLE_RECOVERY)
		return take_reading(&row->readings, mapping, text, unit) ||
		       (strchr(text, ' ') && take_text(row, TEXT_UNKNOWN_RECOVERY, text));
	if (mapping->role >= ROLE_READING)
		return take_reading(&row->readings, mapping, text, unit);
	if (mapping->role >= ROLE_DECIMAL)
		return take_number(&row->number[mapping->target], mapping->role, text);
	return mapping->role != ROLE_TEXT || take_text(row, (enum row_text)mapping->target, text);
}

bool mapping_is_essential(const struct column_mapping *mapping)
{
	if (mapping->role >= ROLE_READING)
		return accel_field_get_tier(field_of(mapping)) == ACCEL_TIER_STANDARD;
	if (mapping->role == ROLE_TEXT)
		return mapping->target != TEXT_CAPABILITY;
	return mapping->role != ROLE_HEX;
}

int64_t device_row_address(const struct device_row *row)
{
	const int64_t *number = row->number;

	if (number[NUMBER_ADDRESS] >= 0 || number[NUMBER_DOMAIN] < 0 || number[NUMBER_BUS] < 0 ||
	    number[NUMBER_SLOT] < 0)
		return number[NUMBER_ADDRESS];
	return pci_address_make((uint64_t)number[NUMBER_DOMAIN], (uint64_t)number[NUMBER_BUS],
				(uint64_t)number[NUMBER_SLOT], 0);
}
