/* SPDX-License-Identifier: MIT */
#include "model/wire.h"

#include <string.h>

#include "model/reply.h"

struct header {
	uint16_t type;
	uint16_t device;
	uint32_t size;
};

/* Followed by the text, if it has one. */
struct packed_attribute {
	int64_t number;
	int32_t key;
	int32_t partition;
	union attribute_details details;
};

/* Followed by the label, if it has one. */
struct packed_measurement {
	double value;
	uint64_t count;
	uint64_t time_ns;
	uint16_t field;
	uint16_t index;
	int8_t partition;
	uint8_t status;
	uint8_t form;
	uint8_t width;
};

/* Followed by the operation and the message. */
struct packed_problem {
	int64_t native_code;
	int64_t code;
};

static void put_header(struct buffer *out, enum wire_type type, uint16_t device, size_t size)
{
	buffer_append(out,
		      &(struct header){
			      .type = (uint16_t)type, .device = device, .size = (uint32_t)size },
		      sizeof(struct header));
}

void wire_put(struct buffer *out, enum wire_type type, uint16_t device, const void *payload,
	      size_t size)
{
	put_header(out, type, device, size);
	buffer_append(out, payload, size);
}

void wire_put_text(struct buffer *out, enum wire_type type, uint16_t device, const char *text)
{
	wire_put(out, type, device, text, strlen(text) + 1);
}

void wire_put_attribute(struct buffer *out, uint16_t device, const struct attribute *attribute)
{
	struct packed_attribute packed = {
		.number = attribute->number,
		.key = (int32_t)attribute->key,
		.partition = attribute->partition,
		.details = attribute->details,
	};
	size_t text_size = attribute->text ? strlen(attribute->text) + 1 : 0;

	put_header(out, WIRE_ATTRIBUTE, device, sizeof(packed) + text_size);
	buffer_append(out, &packed, sizeof(packed));
	buffer_append(out, attribute->text, text_size);
}

void wire_put_measurement(struct buffer *out, uint16_t device,
			  const struct measurement *measurement)
{
	struct packed_measurement packed = {
		.value = measurement->value,
		.count = measurement->count,
		.time_ns = measurement->time_ns,
		.field = measurement->field,
		.index = measurement->index,
		.partition = (int8_t)measurement->partition,
		.status = measurement->status,
		.form = measurement->form,
		.width = measurement->width,
	};
	size_t label_size = measurement->label ? strlen(measurement->label) + 1 : 0;

	put_header(out, WIRE_MEASUREMENT, device, sizeof(packed) + label_size);
	buffer_append(out, &packed, sizeof(packed));
	if (label_size)
		buffer_append(out, measurement->label, label_size);
}

void wire_put_problem(struct buffer *out, uint16_t device, const struct problem *problem)
{
	struct packed_problem packed = { .native_code = problem->native_code,
					 .code = problem->code };
	const char *operation = problem->operation ? problem->operation : "";

	put_header(out, WIRE_PROBLEM, device,
		   sizeof(packed) + strlen(operation) + strlen(problem->message) + 2);
	buffer_append(out, &packed, sizeof(packed));
	buffer_append(out, operation, strlen(operation) + 1);
	buffer_append(out, problem->message, strlen(problem->message) + 1);
}

int wire_next(const struct buffer *in, size_t *offset, struct wire_message *message)
{
	struct header header;

	if (in->size - *offset < sizeof(header))
		return 0;
	memcpy(&header, in->data + *offset, sizeof(header));
	if (header.type > WIRE_DONE || header.size > MAX_PAYLOAD_BYTES)
		return -1;
	if (in->size - *offset - sizeof(header) < header.size)
		return 0;
	*message = (struct wire_message){
		.type = header.type,
		.device = header.device,
		.payload = in->data + *offset + sizeof(header),
		.size = header.size,
	};
	*offset += sizeof(header) + header.size;
	return 1;
}

bool wire_get(const struct wire_message *message, void *value, size_t size)
{
	if (message->size == size)
		memcpy(value, message->payload, size);
	return message->size == size;
}

static const char *text_at(const struct wire_message *message, size_t offset)
{
	if (offset >= message->size || message->payload[message->size - 1])
		return NULL;
	return message->payload + offset;
}

const char *wire_get_text(const struct wire_message *message)
{
	return text_at(message, 0);
}

static bool is_partition(int partition)
{
	return partition >= WHOLE_DEVICE && partition < MAX_PARTITIONS;
}

static bool deliver_attribute(const struct wire_message *message, struct sink *sink)
{
	struct packed_attribute packed;

	if (message->size < sizeof(packed))
		return false;
	memcpy(&packed, message->payload, sizeof(packed));

	struct attribute attribute = {
		.key = (enum attribute_key)packed.key,
		.partition = packed.partition,
		.number = packed.number,
		.text = text_at(message, sizeof(packed)),
		.details = packed.details,
	};

	if ((uint32_t)packed.key >= ATTR_COUNT || !is_partition(packed.partition))
		return false;
	if (packed.number < (attribute.text ? -1 : 0) || packed.number > MAX_MEMORY_BYTES)
		return false;
	if (packed.key == ATTR_STATE && (uint64_t)packed.number > ACCEL_STATE_LOST)
		return false;
	if (packed.key == ATTR_LINK && !link_is_valid(&packed.details.link))
		return false;
	if (packed.key == ATTR_PEER && !peer_is_valid(&packed.details.peer))
		return false;
	sink->attribute(sink, &attribute);
	return true;
}

static bool deliver_measurement(const struct wire_message *message, struct sink *sink)
{
	struct packed_measurement packed;
	const char *label = text_at(message, sizeof(packed));

	if (message->size != sizeof(packed) && !label)
		return false;
	memcpy(&packed, message->payload, sizeof(packed));
	if (packed.field >= FIELD_COUNT || !accel_status_name(packed.status) ||
	    packed.form >= FORM_COUNT || packed.width > 64 || !is_partition(packed.partition))
		return false;

	struct measurement measurement = {
		.value = packed.value,
		.count = packed.count,
		.time_ns = packed.time_ns,
		.label = label,
		.field = packed.field,
		.index = packed.index,
		.partition = packed.partition,
		.status = packed.status,
		.form = packed.form,
		.width = packed.width,
	};

	sink->measurement(sink, &measurement);
	return true;
}

static bool deliver_event(const struct wire_message *message, struct sink *sink)
{
	struct event_report event;

	if (!wire_get(message, &event, sizeof(event)) || event.code < 0 ||
	    !accel_event_kind_name(event.kind) || !(event.unix_time >= 0) ||
	    !memchr(event.text, '\0', sizeof(event.text)))
		return false;
	emit_event(sink, &event);
	return true;
}

static bool deliver_reply(const struct wire_message *message, struct sink *sink)
{
	struct reply reply;

	if (!sink->reply || !wire_get(message, &reply, sizeof(reply)) ||
	    !is_partition(reply.partition) || !reply_is_valid(&reply))
		return false;
	sink->reply(sink, &reply);
	return true;
}

static bool deliver_problem(const struct wire_message *message, struct sink *sink)
{
	struct packed_problem packed;
	const char *operation = text_at(message, sizeof(packed));
	const char *text =
		operation ? text_at(message, sizeof(packed) + strlen(operation) + 1) : NULL;

	if (!text)
		return false;
	memcpy(&packed, message->payload, sizeof(packed));

	struct problem problem = {
		.code = (enum accel_error_code)packed.code,
		.native_code = packed.native_code,
		.operation = *operation ? operation : NULL,
		.message = text,
	};

	if (!accel_error_code_name(problem.code))
		return false;
	sink->problem(sink, &problem);
	return true;
}

bool wire_deliver(const struct wire_message *message, struct sink *sink)
{
	switch (message->type) {
	case WIRE_ATTRIBUTE:
		return deliver_attribute(message, sink);
	case WIRE_MEASUREMENT:
		return deliver_measurement(message, sink);
	case WIRE_EVENT:
		return deliver_event(message, sink);
	case WIRE_REPLY:
		return deliver_reply(message, sink);
	case WIRE_PROBLEM:
		return deliver_problem(message, sink);
	default:
		return false;
	}
}
