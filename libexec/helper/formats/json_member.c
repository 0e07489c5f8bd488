/* SPDX-License-Identifier: MIT */
#include "json_member.h"

#include <string.h>

#include "model/pci_address.h"
#include "util/text.h"

json_t *member(const json_t *object, const char *path)
{
	for (;;) {
		char key[64];
		size_t length = strcspn(path, ".");

		text_copy(key, length < sizeof(key) ? length + 1 : sizeof(key), path);

		json_t *value = json_object_get(object, key);

		if (!path[length])
			return value;
		object = value;
		path += length + 1;
	}
}

const char *member_text(const json_t *object, const char *path)
{
	const char *text = json_string_value(member(object, path));

	return text && missing_status(text) == ACCEL_STATUS_FRESH ? text : NULL;
}

int64_t member_number(const json_t *object, const char *path, int64_t limit)
{
	const json_t *value = member(object, path);
	const char *text = json_string_value(value);
	double real = json_is_number(value) ? json_number_value(value) : -1;
	uint64_t number;

	if (!text)
		return real >= 0 && real <= (double)limit ? (int64_t)real : -1;
	if (!text_to_u64(text, text_starts_nocase(text, "0x") ? 16 : 10, &number))
		return -1;
	return number <= (uint64_t)limit ? (int64_t)number : -1;
}

int64_t member_address(struct reader *reader, const json_t *object, const char *path)
{
	const char *text = member_text(object, path);
	int64_t address = text ? pci_address_parse(text) : PCI_ADDRESS_NONE;

	if (text && address == PCI_ADDRESS_NONE)
		warn_at(reader, 0, "'%.40s' in %s is not a PCI address", text, path);
	return address;
}

void take_quantity(struct readings *readings, enum accel_field field, const json_t *quantity,
		   const char *unit)
{
	if (!quantity || readings_have(readings, field))
		return;
	if (member_text(quantity, "unit"))
		unit = member_text(quantity, "unit");
	if (json_is_object(quantity))
		quantity = member(quantity, "value");

	const char *text = json_string_value(quantity);
	double value = json_number_value(quantity);

	bool parsed;

	if (text) {
		text += strspn(text, " ");
		parsed = parse_quantity(field, text, unit, &value);
	} else {
		parsed = json_is_number(quantity) && convert_unit(field, unit, &value);
	}
	if (parsed)
		readings_set(readings, field, value);
	else if (text && missing_status(text) != ACCEL_STATUS_FRESH)
		readings_set_status(readings, field, missing_status(text));
	else
		readings_set_status(readings, field, ACCEL_STATUS_UNAVAILABLE);
}

bool take_process(struct reader *reader, struct process_list *list, const json_t *entry,
		  const char *command_key, int64_t memory)
{
	struct listed_process process = { .pid = member_number(entry, "pid", INT32_MAX),
					  .partition = WHOLE_DEVICE,
					  .memory = memory,
					  .computes = true };

	return process_list_add(list, process, json_string_value(member(entry, command_key)),
				reader, 0);
}
