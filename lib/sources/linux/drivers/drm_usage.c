/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/drm_usage.h"

#include "host/linux/proc.h"
#include "host/record.h"
#include "sources/linux/drivers/drm_clients.h"
#include "util/error_numbers.h"
#include "util/text.h"

struct drm_usage {
	struct name_list nodes;
	struct holder_cache holders;
	struct buffer clients; /* struct fdinfo[], as of the last sample */
	struct fdinfo total;   /* what all clients have added, so it never falls when one ends */
};

static struct fdinfo *find_client(const struct buffer *clients, int64_t id)
{
	struct fdinfo *all = (void *)clients->data;

	for (size_t i = 0; i < clients->size / sizeof(*all); i++)
		if (all[i].client == id)
			return &all[i];
	return NULL;
}

/* A client's first reading is only its base, since nothing tells when that work was done. */
static void add_client(struct drm_usage *usage, struct fdinfo *client)
{
	struct fdinfo *before = find_client(&usage->clients, client->client);

	for (size_t i = 0; i < client->engine_count; i++) {
		struct fdinfo_engine *engine = &client->engines[i];
		struct fdinfo_engine *total = fdinfo_find_engine(&usage->total, engine->name);
		struct fdinfo_engine *base =
			before ? fdinfo_find_engine(before, engine->name) : NULL;

		if (!total || engine->nanoseconds < 0)
			continue;
		if (total->nanoseconds < 0)
			total->nanoseconds = 0;
		if (!base || base->nanoseconds < 0)
			continue;

		/* A driver's counter may dip for a while. */
		if (engine->nanoseconds < base->nanoseconds)
			engine->nanoseconds = base->nanoseconds;

		int64_t added = (engine->nanoseconds - base->nanoseconds) / engine->capacity;

		if (__builtin_add_overflow(total->nanoseconds, added, &total->nanoseconds))
			total->nanoseconds = 0;
	}
}

/* False if a client gives no engine times, as Mali's do until profiling is switched on. */
static bool add_clients(struct card *card, const struct open_fds *open_fds)
{
	struct buffer clients = { 0 };
	bool all_timed = true;

	for (size_t i = 0; i < open_fds->count; i++) {
		const struct open_fd *open_fd = &open_fds->items[i];
		struct descriptor_id descriptor = { .pid = open_fd->pid, .fd = open_fd->fd };
		struct fdinfo client;

		if (!drm_read_client(card, descriptor, &client))
			continue;
		all_timed &= client.client >= 0 && client.engine_count &&
			     client.engines[0].nanoseconds >= 0;

		/* Several descriptors, in several processes, can be one client. */
		if (find_client(&clients, client.client))
			continue;
		add_client(card->usage, &client);
		buffer_append(&clients, &client, sizeof(client));
	}
	if (clients.failed)
		emit_no_memory(card_sink(card));
	buffer_release(&card->usage->clients);
	card->usage->clients = clients;
	return all_timed;
}

static struct drm_usage *usage_new(const struct card *card)
{
	struct drm_usage *usage = calloc(1, sizeof(*usage));

	if (!usage)
		return NULL;
	if (!name_list_add(&usage->nodes, card->query_file) &&
	    (card->drm_card < 0 ||
	     !name_list_add(&usage->nodes, path_of("/dev/dri/card%d", card->drm_card).text)))
		return usage;
	drm_usage_free(usage);
	return NULL;
}

/* A sum that leaves out some processes would pass for the whole, so it is not given. */
static enum accel_status update_total(struct card *card)
{
	struct host *host = card->directory.host;
	struct open_fds open_fds = { 0 };
	int error = host_find_clients(host, &card->usage->holders, &card->usage->nodes, &open_fds);
	enum accel_status status = ACCEL_STATUS_FRESH;

	if (error == -ERR_NOMEM)
		emit_no_memory(card_sink(card));
	if (error)
		status = error == -ERR_NOENT || error == NOT_RECORDED ? ACCEL_STATUS_UNSUPPORTED
								      : ACCEL_STATUS_UNAVAILABLE;
	else if (open_fds.some_denied || host_pids_are_nested(host))
		status = ACCEL_STATUS_DENIED;
	else if (!add_clients(card, &open_fds))
		status = ACCEL_STATUS_UNSUPPORTED;
	free(open_fds.items);
	return status;
}

void drm_emit_busy_time(struct sample_builder *builder, size_t engine, const char *name,
			uint64_t nanoseconds, uint64_t now)
{
	emit_counter(builder->sink, ACCEL_FIELD_UTILIZATION,
		     (struct measurement){ .form = FORM_RATE,
					   .value = 100 / (double)SECOND,
					   .count = nanoseconds,
					   .time_ns = now,
					   .label = name,
					   .index = (uint16_t)engine });
	field_set_add(&builder->found, ACCEL_FIELD_UTILIZATION);
}

void drm_usage_sample(struct card *card, struct sample_builder *builder)
{
	if (!builder_needs(builder, ACCEL_FIELD_UTILIZATION) || card->drm_render < 0)
		return;
	if (!card->usage)
		card->usage = usage_new(card);
	if (!card->usage) {
		emit_no_memory(builder->sink);
		return;
	}

	enum accel_status status = update_total(card);
	const struct fdinfo *total = &card->usage->total;
	uint64_t now = host_time_of(builder->host, card->query_file);

	if (status != ACCEL_STATUS_FRESH) {
		builder_add_status(builder, FIELDS(ACCEL_FIELD_UTILIZATION), status);
		return;
	}
	if (!card->usage->clients.size)
		builder_add_value(builder, ACCEL_FIELD_UTILIZATION, 0);
	for (size_t i = 0; card->usage->clients.size && i < total->engine_count; i++)
		if (total->engines[i].nanoseconds >= 0)
			drm_emit_busy_time(builder, i, total->engines[i].name,
					   (uint64_t)total->engines[i].nanoseconds, now);
}

void drm_usage_free(struct drm_usage *usage)
{
	if (!usage)
		return;
	name_list_free(&usage->nodes);
	holder_cache_forget(&usage->holders);
	buffer_release(&usage->clients);
	free(usage);
}
