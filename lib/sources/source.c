/* SPDX-License-Identifier: MIT */
#include "sources/source.h"

bool source_answers(const struct source *source, enum request_kind kind)
{
	switch (kind) {
	case REQUEST_LINKS:
		return source->ops->links;
	case REQUEST_PROCESSES:
		return source->ops->processes;
	case REQUEST_CLIENTS:
		return source->ops->clients;
	case REQUEST_SETTINGS:
	case REQUEST_TUNE:
	case REQUEST_RESTORE:
		return source->ops->settings;
	case REQUEST_WAKE:
		return source->ops->settings && source->ops->settings->wake;
	}
	return false;
}

static void emit_set_result(struct sink *sink, enum set_result result)
{
	emit_reply(sink, (struct reply){ .kind = REPLY_SET_RESULT, .set_result = result });
}

void source_run_request(const struct source *source, void *state, size_t index,
			const struct source_request *request, struct sink *sink)
{
	switch (request->kind) {
	case REQUEST_LINKS:
		source->ops->links(state, index, sink);
		if (source->ops->peer_access && request->with_peer_access)
			source->ops->peer_access(state, index, sink);
		break;
	case REQUEST_PROCESSES:
		source->ops->processes(state, index, sink);
		break;
	case REQUEST_CLIENTS:
		source->ops->clients(state, index, &request->descriptors, sink);
		break;
	case REQUEST_SETTINGS:
		source->ops->settings->describe(state, index, &request->earlier, sink);
		break;
	case REQUEST_TUNE:
		emit_set_result(sink,
				source->ops->settings->set(state, index, &request->change, sink));
		break;
	case REQUEST_RESTORE:
		emit_set_result(
			sink, source->ops->settings->restore(state, index, &request->change, sink));
		break;
	case REQUEST_WAKE:
		source->ops->settings->wake(state, index, sink);
		break;
	}
}
