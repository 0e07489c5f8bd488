/* SPDX-License-Identifier: MIT */
#include "units.h"

#include <math.h>

#include "text.h"

struct scale {
	double divisor;
	int decimals;
	const char *suffix;
};

static struct scale larger_unit(double value, double step, const char *const *suffixes,
				size_t count)
{
	struct scale scale = { 1, 0, suffixes[0] };

	for (size_t i = 1; i < count && value >= scale.divisor * step; i++)
		scale = (struct scale){ scale.divisor * step, 1, suffixes[i] };
	if (value >= 100 * scale.divisor)
		scale.decimals = 0;
	return scale;
}

static struct scale scale_for(enum accel_unit unit, double value)
{
	static const char *const bytes[] = { " B", " KiB", " MiB", " GiB", " TiB" };
	static const char *const rates[] = { " B/s", " KiB/s", " MiB/s", " GiB/s" };
	static const char *const joules[] = { " J", " kJ", " MJ", " GJ" };

	switch (unit) {
	case ACCEL_UNIT_BYTES:
		return larger_unit(value, 1024, bytes, ARRAY_SIZE(bytes));
	case ACCEL_UNIT_BYTES_PER_SECOND:
		return larger_unit(value, 1024, rates, ARRAY_SIZE(rates));
	case ACCEL_UNIT_JOULES:
		return larger_unit(value, 1000, joules, ARRAY_SIZE(joules));
	case ACCEL_UNIT_PERCENT:
		return (struct scale){ 1, 0, "%" };
	case ACCEL_UNIT_CELSIUS:
		return (struct scale){ 1, 0, locale_is_utf8() ? "\u00b0C" : " C" };
	case ACCEL_UNIT_WATTS:
		return (struct scale){ 1, value < 10, " W" };
	case ACCEL_UNIT_MHZ:
		return (struct scale){ 1, 0, " MHz" };
	case ACCEL_UNIT_RPM:
		return (struct scale){ 1, 0, " rpm" };
	case ACCEL_UNIT_VOLTS:
		return (struct scale){ 1, 3, " V" };
	case ACCEL_UNIT_AMPERES:
		return (struct scale){ 1, 1, " A" };
	default:
		return (struct scale){ 1, 0, "" };
	}
}

static char *throttle_text(unsigned reasons)
{
	char *text = NULL;

	for (unsigned reason = 1; accel_throttle_name(reason); reason *= 2)
		if (reasons & reason)
			text_join(&text, " ", accel_throttle_name(reason));
	return text ? text : text_format("none");
}

char *human_value(enum accel_unit unit, double value)
{
	struct scale scale = scale_for(unit, value);

	if (unit == ACCEL_UNIT_FLAGS)
		return throttle_text((unsigned)value);
	return text_format("%.*f%s", scale.decimals, value / scale.divisor, scale.suffix);
}

char *human_pair(enum accel_unit unit, double part, double whole)
{
	struct scale scale = scale_for(unit, whole);

	if (isnan(whole))
		return human_value(unit, part);
	if (isnan(part))
		return text_format("- / %.*f%s", scale.decimals, whole / scale.divisor,
				   scale.suffix);
	return text_format("%.*f / %.*f%s", scale.decimals || part < 10 * scale.divisor,
			   part / scale.divisor, scale.decimals, whole / scale.divisor,
			   scale.suffix);
}
