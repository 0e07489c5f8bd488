/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/drm_clients.h"

#include "util/text.h"

#define MAX_FDINFO_BYTES 16384

static void emit_engine(struct sink *sink, const struct fdinfo_engine *engine)
{
	bool is_timed = engine->nanoseconds >= 0;
	struct engine_report report = {
		.busy = is_timed ? engine->nanoseconds : engine->cycles,
		.clock = is_timed ? -1 : engine->total_cycles,
		.capacity = engine->capacity,
		.computes = text_equal(engine->name, "compute") || text_equal(engine->name, "ccs"),
	};

	text_copy(report.name, sizeof(report.name), engine->name);
	emit_reply(sink, (struct reply){ .kind = REPLY_ENGINE, .engine = report });
}

static struct path fdinfo_path(struct descriptor_id descriptor)
{
	return path_of("/proc/%d/fdinfo/%d", descriptor.pid, descriptor.fd);
}

/* A failure is no problem: descriptors are closed at any moment. */
bool drm_read_client(struct card *card, struct descriptor_id descriptor, struct fdinfo *info)
{
	char text[MAX_FDINFO_BYTES];
	ptrdiff_t length = card_read(card, fdinfo_path(descriptor).text, text, sizeof(text));

	text[length < 0 ? 0 : length] = '\0';
	fdinfo_parse(text, info);
	return length >= 0;
}

void drm_emit_client(struct card *card, struct descriptor_id descriptor)
{
	struct sink *sink = card_sink(card);
	struct fdinfo info;

	if (!drm_read_client(card, descriptor, &info) || !fdinfo_has_client(&info))
		return;

	struct client_report client = {
		.descriptor = descriptor,
		.id = info.client,
		.device_memory = info.device_memory,
		.host_memory = info.host_memory,
		.pasid = info.pasid,
		.time_ns = host_time_of(card->directory.host, fdinfo_path(descriptor).text),
		.is_timed = card->driver->omits_unused_engines,
	};

	emit_reply(sink, (struct reply){ .kind = REPLY_CLIENT, .client = client });
	for (size_t i = 0; i < info.engine_count; i++)
		emit_engine(sink, &info.engines[i]);
}
