/* SPDX-License-Identifier: MIT */
/* A verification, for programs. */
#include <math.h>

#include "common/device.h"
#include "common/problems.h"
#include "verify_output.h"

static json_t *number_to_json(double number)
{
	if (isnan(number))
		return json_null();
	if (number == (double)(json_int_t)number)
		return json_integer((json_int_t)number);
	return json_real(number);
}

static json_t *value_to_json(const struct accel_comparison *comparison, enum accel_side side)
{
	const char *text = accel_comparison_get_text(comparison, side);

	if (text)
		return json_string(text);
	return number_to_json(accel_comparison_get_number(comparison, side));
}

static json_t *comparison_to_json(const struct accel_comparison *comparison)
{
	const struct accel_device *device = accel_comparison_get_device(comparison);
	json_t *object = json_object();

	put(object, "device", integer_or_null(device ? whole_index(device) : -1));
	put(object, "field", json_string(accel_comparison_get_field(comparison)));
	put(object, "ours", value_to_json(comparison, ACCEL_SIDE_OURS));
	put(object, "theirs", value_to_json(comparison, ACCEL_SIDE_THEIRS));
	put(object, "tolerance", number_to_json(accel_comparison_get_tolerance(comparison)));
	put(object, "partition", integer_or_null(device ? partition_index(device) : -1));
	put(object, "device_id", string_or_null(device ? accel_device_get_id(device) : NULL));
	put(object, "reason", string_or_null(accel_comparison_get_reason(comparison)));
	return object;
}

static json_t *list_verdict(const struct accel_verification *verification,
			    enum accel_verdict verdict)
{
	const struct accel_comparison *comparison;
	json_t *list = json_array();

	for (size_t i = 0; (comparison = accel_verification_get_comparison(verification, i)); i++)
		if (accel_comparison_get_verdict(comparison) == verdict)
			append(list, comparison_to_json(comparison));
	return list;
}

void verify_print_json(const struct accel_verification *verification)
{
	json_t *document = document_new(accel_verification_get_inventory(verification));

	put(document, "ok", json_boolean(accel_verification_is_ok(verification)));
	put(document, "compared",
	    json_integer((json_int_t)accel_verification_get_compared(verification)));
	put(document, "differences", list_verdict(verification, ACCEL_VERDICT_DIFFERS));
	put(document, "not_compared", list_verdict(verification, ACCEL_VERDICT_NOT_COMPARED));
	put(document, "agreements", list_verdict(verification, ACCEL_VERDICT_AGREES));
	put_problems(document, PROBLEMS_OF(verification, verification));
	put(document, "capture_command", json_string(VERIFY_CAPTURE_COMMAND));
	document_print(document, false);
}
