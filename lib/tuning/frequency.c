/* SPDX-License-Identifier: MIT */
#include "tuning/frequency.h"

#include <string.h>

#include "util/text.h"

#define MAX_PART_BYTES 40

static bool parse_spec(const char *text, struct frequency_spec *spec)
{
	static const char *const names[] = { [FREQUENCY_LOW] = "low",
					     [FREQUENCY_MEDIUM] = "medium",
					     [FREQUENCY_HIGH] = "high",
					     [FREQUENCY_HIGH_MINUS_ONE] = "highm1" };

	*spec = (struct frequency_spec){ .kind = FREQUENCY_NONE };
	for (enum frequency_kind kind = FREQUENCY_LOW; kind < ARRAY_SIZE(names); kind++)
		if (text_equal(text, names[kind]))
			spec->kind = kind;
	if (spec->kind != FREQUENCY_NONE)
		return true;
	if (!text_to_u64(text, 10, &spec->mhz))
		return false;
	spec->kind = spec->mhz ? FREQUENCY_MHZ : FREQUENCY_NONE;
	return true;
}

static bool parse_part(const char *part, struct frequency_request *request)
{
	const char *memory = text_after(part, "memory=");

	if (text_equal(part, "verbose"))
		return request->verbose = true;
	return memory ? parse_spec(memory, &request->memory) : parse_spec(part, &request->graphics);
}

int frequency_parse(const char *text, struct frequency_request *request, struct accel_error **error)
{
	*request = (struct frequency_request){ 0 };
	while (text) {
		size_t length = strcspn(text, ",");
		char part[MAX_PART_BYTES + 1];

		text_copy(part, (size_t)min_u64(length + 1, sizeof(part)), text);
		if (length > MAX_PART_BYTES || !parse_part(part, request))
			return error_set(
				error, ACCEL_ERROR_INVALID,
				"'%s' is not a GPU frequency: give MHz, low, medium, high or highm1; add memory=VALUE or verbose after a comma",
				part);
		text = text[length] ? text + length + 1 : NULL;
	}
	return 0;
}

int64_t frequency_resolve(struct frequency_spec spec, const int64_t *clocks, size_t count)
{
	size_t at = count - 1;

	if (spec.kind == FREQUENCY_HIGH || spec.kind == FREQUENCY_HIGH_MINUS_ONE)
		return clocks[spec.kind == FREQUENCY_HIGH_MINUS_ONE && count > 1];
	if (spec.kind == FREQUENCY_MEDIUM)
		return clocks[at / 2];

	/* Slurm rounds up, although its manual says "closest". */
	while (spec.kind == FREQUENCY_MHZ && at && (uint64_t)clocks[at] < spec.mhz)
		at--;
	return clocks[at];
}
