/* SPDX-License-Identifier: MIT */
/* What DRM drivers say of each descriptor that a process holds. */
#include "model/fdinfo.h"
#include "model/process_reply.h"
#include "sources/linux/drivers/driver.h"
#include "util/text.h"

#define MAX_FDINFO_BYTES 16384

/* A reply holds only numbers, and an engine's name is needed only to know it again. */
static int64_t hash(const char *name)
{
	uint32_t sum = 2166136261U;

	for (; *name; name++)
		sum = (sum ^ (unsigned char)*name) * 16777619U;
	return sum;
}

static void emit_engine(struct sink *sink, const struct fdinfo_engine *engine)
{
	bool is_timed = engine->nanoseconds >= 0;

	emit_reply(sink,
		   (struct reply){
			   REPLY_ENGINE,
			   .numbers = {
				   [ENGINE_NAME] = hash(engine->name),
				   [ENGINE_BUSY] = is_timed ? engine->nanoseconds : engine->cycles,
				   [ENGINE_CLOCK] = is_timed ? -1 : engine->total_cycles,
				   [ENGINE_CAPACITY] = engine->capacity,
				   [ENGINE_COMPUTES] = text_equal(engine->name, "compute") ||
						       text_equal(engine->name, "ccs"),
			   } });
}

static struct path fdinfo_path(int64_t descriptor)
{
	return path_of("/proc/%d/fdinfo/%d", (int)(descriptor >> 32),
		       (int)(descriptor & INT32_MAX));
}

/* A failure is no problem: descriptors are closed at any moment. */
bool drm_read_client(struct card *card, int64_t descriptor, struct fdinfo *info)
{
	char text[MAX_FDINFO_BYTES];
	ssize_t length = card_read(card, fdinfo_path(descriptor).text, text, sizeof(text));

	text[length < 0 ? 0 : length] = '\0';
	fdinfo_parse(text, info);
	return length >= 0;
}

static void emit_client(struct card *card, int64_t descriptor)
{
	struct path path = fdinfo_path(descriptor);
	struct host *host = card->directory.host;
	struct sink *sink = card_sink(card);
	struct fdinfo info;

	if (!drm_read_client(card, descriptor, &info) || !fdinfo_has_client(&info))
		return;
	emit_reply(sink,
		   (struct reply){ REPLY_CLIENT,
				   .numbers = {
					   [CLIENT_DESCRIPTOR] = descriptor,
					   [CLIENT_ID] = info.client,
					   [CLIENT_DEVICE_MEMORY] = info.device_memory,
					   [CLIENT_HOST_MEMORY] = info.host_memory,
					   [CLIENT_PASID] = info.pasid,
					   [CLIENT_TIME] = (int64_t)host_time_of(host, path.text),
				   } });
	for (size_t i = 0; i < info.engine_count; i++)
		emit_engine(sink, &info.engines[i]);
}

void drm_inquire_clients(struct card *card, const struct source_request *inquiry)
{
	for (size_t i = 0; i < ARRAY_SIZE(inquiry->numbers) && inquiry->numbers[i]; i++)
		emit_client(card, inquiry->numbers[i]);
}
