/* SPDX-License-Identifier: MIT */
#include "report.h"

#include <string.h>
#include <strings.h>

#include "model/pci_address.h"
#include "sources/nvidia.h"
#include "sources/nvml/abi.h"
#include "util/text.h"

void report_init(struct report *report)
{
	*report = (struct report){ 0 };
	for (size_t i = 0; i < NUMBER_COUNT; i++)
		report->number[i] = -1;
}

void report_release(struct report *report)
{
	free(report->instances);
	report->instances = NULL;
	report->instance_count = 0;
	process_list_release(&report->processes);
}

void report_update(struct report *report, struct report *later)
{
	enum accel_field field;

	for (size_t i = 0; i < TEXT_COUNT; i++)
		if (*later->text[i])
			memcpy(report->text[i], later->text[i], REPORT_TEXT_SIZE);
	for (size_t i = 0; i < NUMBER_COUNT; i++)
		if (later->number[i] >= 0)
			report->number[i] = later->number[i];
	for_each_field(field, later->readings.given) {
		readings_set_status(&report->readings, field, later->readings.status[field]);
		report->readings.value[field] = later->readings.value[field];
	}
	report->lost |= later->lost;
	report->needs_reset |= later->needs_reset;
	if (later->instances) {
		free(report->instances);
		report->instances = later->instances;
		report->instance_count = later->instance_count;
	}
	if (later->processes.count || later->processes.extent != PROCESSES_UNKNOWN) {
		process_list_release(&report->processes);
		report->processes = later->processes;
	}
	report_init(later);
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

static enum accel_field field_of(const struct meaning *meaning)
{
	return meaning->role == ROLE_REASON ? ACCEL_FIELD_THROTTLE_REASONS
					    : (enum accel_field)meaning->target;
}

static bool parse_reading(const struct meaning *meaning, const char *text, const char *unit,
			  double *value)
{
	switch (meaning->role) {
	case ROLE_REASON:
	case ROLE_YES_NO:
		return parse_yes_no(text, value);
	case ROLE_RECOVERY:
		return parse_recovery(text, value);
	case ROLE_REASON_MASK:
		return parse_reason_mask(text, value);
	default:
		return parse_quantity(field_of(meaning), text, unit, value);
	}
}

static bool take_reading(struct readings *readings, const struct meaning *meaning, const char *text,
			 const char *unit)
{
	enum accel_field field = field_of(meaning);
	bool known = readings_have(readings, field);
	double before = known ? readings->value[field] : 0, value;

	if (!parse_reading(meaning, text, unit, &value)) {
		if (!known)
			readings_set_status(readings, field, ACCEL_STATUS_UNAVAILABLE);
		return false;
	}
	if (meaning->role == ROLE_REASON)
		value *= meaning->target;
	if (field == ACCEL_FIELD_THROTTLE_REASONS)
		value = (unsigned)before | (unsigned)value;
	if (meaning->role == ROLE_PART)
		value += before;

	/* A card with no sensor on its memory reports it at 0 degrees. */
	if (field == ACCEL_FIELD_MEMORY_TEMPERATURE && value == 0)
		readings_set_status(readings, field, ACCEL_STATUS_UNSUPPORTED);
	else if (!known || meaning->role != ROLE_FALLBACK)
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

static bool take_text(struct report *report, enum report_text which, const char *text)
{
	int major, minor;

	if (which == TEXT_CAPABILITY && !parse_capability(text, &major, &minor))
		return false;
	if ((*text == '[' && !strchr(text, ']')) || (which == TEXT_UUID && strchr(text, ' ')))
		return false;
	text_copy(report->text[which], REPORT_TEXT_SIZE, text);
	text_make_printable(report->text[which]);
	return true;
}

bool report_take(struct report *report, const struct meaning *meaning, const char *text,
		 const char *unit)
{
	enum accel_status absence = absence_of(text);

	if (absence != ACCEL_STATUS_FRESH) {
		report->lost |= absence == ACCEL_STATUS_LOST;
		report->needs_reset |= strstr(text, "requires reset") != NULL;
		if (meaning->role >= ROLE_READING &&
		    !readings_have(&report->readings, field_of(meaning)))
			readings_set_status(&report->readings, field_of(meaning), absence);
		return true;
	}

	/* An action that is new to us is still a call for help. One word may be half a "None". */
	if (meaning->role == ROLE_RECOVERY)
		return take_reading(&report->readings, meaning, text, unit) ||
		       (strchr(text, ' ') && take_text(report, TEXT_UNKNOWN_RECOVERY, text));
	if (meaning->role >= ROLE_READING)
		return take_reading(&report->readings, meaning, text, unit);
	if (meaning->role >= ROLE_DECIMAL)
		return take_number(&report->number[meaning->target], meaning->role, text);
	return meaning->role != ROLE_TEXT ||
	       take_text(report, (enum report_text)meaning->target, text);
}

bool meaning_is_essential(const struct meaning *meaning)
{
	if (meaning->role >= ROLE_READING)
		return accel_field_get_tier(field_of(meaning)) == ACCEL_TIER_STANDARD;
	if (meaning->role == ROLE_TEXT)
		return meaning->target != TEXT_CAPABILITY;
	return meaning->role != ROLE_HEX;
}

int64_t report_address(const struct report *report)
{
	const int64_t *number = report->number;

	if (number[NUMBER_ADDRESS] >= 0 || number[NUMBER_DOMAIN] < 0 || number[NUMBER_BUS] < 0 ||
	    number[NUMBER_SLOT] < 0)
		return number[NUMBER_ADDRESS];
	return pci_address_make((uint64_t)number[NUMBER_DOMAIN], (uint64_t)number[NUMBER_BUS],
				(uint64_t)number[NUMBER_SLOT], 0);
}
