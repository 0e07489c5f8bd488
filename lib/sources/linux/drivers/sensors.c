/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/sensors.h"

#include <errno.h>

#include "util/text.h"

struct sensor {
	struct host_file file;
	struct sensor_kind kind;
	bool absent;
	bool has_answered;
};

void sensors_add(struct sensors *sensors, const struct directory *directory, const char *name,
		 struct sensor_kind kind)
{
	struct sensor *items = array_make_room(sensors->items, sensors->count, sizeof(*items));

	if (items) {
		sensors->items = items;
		items[sensors->count] = (struct sensor){ .kind = kind };
	}
	if (items &&
	    !host_file_init(&items[sensors->count].file, directory_path(directory, name).text))
		sensors->count++;
	else
		emit_no_memory(directory->sink);
}

void sensors_clear(struct sensors *sensors, struct host *host)
{
	for (size_t i = 0; i < sensors->count; i++)
		host_file_release(host, &sensors->items[i].file);
	free(sensors->items);
	*sensors = (struct sensors){ 0 };
}

static void hold(struct tally *tally, enum accel_field field, double value)
{
	tally->values[field] = value;
	tally->found |= FIELD_BIT(field);
	tally->held |= FIELD_BIT(field);
}

void tally_value(struct tally *tally, enum accel_field field, double value)
{
	if (tally_lacks(tally, FIELD_BIT(field)))
		hold(tally, field, value);
}

void tally_counter(struct tally *tally, enum accel_field field, struct measurement counter)
{
	if (!tally_lacks(tally, FIELD_BIT(field)))
		return;
	emit_counter(tally->sink, field, counter);
	tally->found |= FIELD_BIT(field);
}

void tally_failure(struct tally *tally, field_set fields, enum accel_status status)
{
	if (status != ACCEL_STATUS_UNSUPPORTED)
		emit_status(tally->sink, tally_lacks(tally, fields), status);
}

void tally_emit(const struct tally *tally)
{
	enum accel_field field;

	for_each_field(field, tally->held)
		emit_value(tally->sink, field, tally->values[field]);
}

static void combine(struct tally *tally, const struct sensor_kind *kind, double value)
{
	if (!(tally->held & FIELD_BIT(kind->field)))
		hold(tally, kind->field, value);
	else if (kind->combine == COMBINE_SUM)
		tally->values[kind->field] += value;
	else if (value > tally->values[kind->field])
		tally->values[kind->field] = value;
}

static enum accel_status take_count(const struct sensor *sensor, size_t index, uint64_t count,
				    struct tally *tally)
{
	const struct sensor_kind *kind = &sensor->kind;
	struct measurement counter = { .form = (uint8_t)kind->form,
				       .value = kind->scale,
				       .count = count,
				       .time_ns = host_time_of(tally->host, sensor->file.path),
				       .channel = (uint16_t)index };

	if (!count && kind->zero_is_unknown)
		return ACCEL_STATUS_UNSUPPORTED;

	if (kind->is_sleep_time) {
		tally->slept_ms = count;
		return ACCEL_STATUS_FRESH;
	}
	if (kind->form == FORM_IDLE)
		counter.count += tally->slept_ms;

	/* Where several counters feed a field, the model takes the highest rate. */
	if (kind->combine == COMBINE_HIGHEST)
		tally->found &= ~FIELD_BIT(kind->field);
	tally_counter(tally, kind->field, counter);
	if (kind->gives_power) {
		counter.form = FORM_RATE;
		tally_counter(tally, ACCEL_FIELD_POWER, counter);
	}
	return ACCEL_STATUS_FRESH;
}

static bool is_reading(const struct sensor_kind *kind, double value)
{
	return (value != 0 || !kind->zero_is_unknown) && field_is_plausible(kind->field, value);
}

static enum accel_status nonsense(const struct sensor *sensor, const char *text,
				  struct tally *tally)
{
	sysfs_report_bad_data(tally->sink, sensor->file.path, text);
	return ACCEL_STATUS_UNAVAILABLE;
}

static enum accel_status take_value(const struct sensor *sensor, const char *text,
				    struct tally *tally)
{
	const struct sensor_kind *kind = &sensor->kind;
	double value;
	int64_t number;

	if (kind->parse) {
		if (!kind->parse(text, &value))
			return ACCEL_STATUS_UNAVAILABLE;
	} else if (text_to_i64(text, &number)) {
		if (number == UINT32_MAX && accel_field_get_unit(kind->field) == ACCEL_UNIT_RPM)
			return ACCEL_STATUS_UNSUPPORTED;
		value = (double)number * kind->scale;
	} else {
		return nonsense(sensor, text, tally);
	}
	if (is_reading(kind, value)) {
		combine(tally, kind, value);
		return ACCEL_STATUS_FRESH;
	}
	if (value == 0)
		return ACCEL_STATUS_UNSUPPORTED;
	return kind->has_sentinels ? ACCEL_STATUS_UNAVAILABLE : nonsense(sensor, text, tally);
}

static enum accel_status take_text(const struct sensors *sensors, size_t index, const char *text,
				   struct tally *tally)
{
	const struct sensor *sensor = &sensors->items[index];
	uint64_t count;

	if (!text)
		return nonsense(sensor, NULL, tally);
	if (!*text || (*text == '-' && sensors->negative_is_errno))
		return ACCEL_STATUS_UNAVAILABLE;
	if (sensor->kind.form == FORM_VALUE)
		return take_value(sensor, text, tally);
	if (!text_to_u64(text, 10, &count) || count == UINT64_MAX)
		return nonsense(sensor, text, tally);
	return take_count(sensor, index, count, tally);
}

static enum accel_status read_sensor(struct sensors *sensors, size_t index, struct tally *tally,
				     char buffer[SYSFS_PAGE_SIZE])
{
	struct sensor *sensor = &sensors->items[index];
	const struct sensor_kind *kind = &sensor->kind;
	int64_t number;

	set_operation(tally->sink, sensor->file.path);

	ssize_t length =
		host_file_read(tally->host, &sensor->file, tally->now, buffer, SYSFS_PAGE_SIZE);

	if (length == -ENOENT) {
		sensor->absent = !sensor->has_answered;
		return sensor->absent ? ACCEL_STATUS_UNSUPPORTED : ACCEL_STATUS_UNAVAILABLE;
	}
	if (length < 0)
		return sysfs_failure(tally->sink, sensor->file.path, (int)length);
	sensor->has_answered = true;

	/*
	 * A short cut for the usual file. Without it, parsing is the largest cost after the read.
	 */
	if (kind->form == FORM_VALUE && !kind->parse &&
	    text_is_plain_number(buffer, (size_t)length, &number) &&
	    is_reading(kind, (double)number * kind->scale)) {
		combine(tally, kind, (double)number * kind->scale);
		return ACCEL_STATUS_FRESH;
	}
	return take_text(sensors, index, text_from_file(buffer, (size_t)length), tally);
}

void sensors_read(struct sensors *sensors, struct tally *tally)
{
	char buffer[SYSFS_PAGE_SIZE];
	field_set short_sums = 0;

	for (size_t i = 0; i < sensors->count; i++) {
		struct sensor *sensor = &sensors->items[i];
		field_set fields = FIELD_BIT(sensor->kind.field) |
				   (sensor->kind.gives_power ? FIELD(POWER) : 0);
		field_set due = sensor->kind.combine == COMBINE_FIRST ? tally_lacks(tally, fields)
								      : tally->wanted & fields;

		if (!due)
			continue;

		enum accel_status status = sensor->absent ? ACCEL_STATUS_UNSUPPORTED
							  : read_sensor(sensors, i, tally, buffer);

		if (status == ACCEL_STATUS_FRESH)
			continue;
		tally_failure(tally, due, status);
		if (sensor->kind.combine == COMBINE_SUM)
			short_sums |= due;
	}

	/* A sum with a part missing would pass for the whole. */
	short_sums &= tally->held;
	tally->held &= ~short_sums;
	tally->found &= ~short_sums;
	tally_failure(tally, short_sums, ACCEL_STATUS_UNAVAILABLE);
}
