/* SPDX-License-Identifier: MIT */
#include "host/users.h"

#include <string.h>

#include "host/files.h"
#include "host/record.h"
#include "util/text.h"

#define MAX_DATABASE_BYTES ((size_t)16 << 20)

/* Another machine's accounts are not ours, so its own file is read: "NAME:x:ID:...". */
static void search_file(struct host *host, const char *path, uint32_t id, struct strbuf *name)
{
	struct buffer text = { 0 };
	int result = files_read_long(host, path, MAX_DATABASE_BYTES, &text);

	if (result == -ERR_NOMEM)
		host->out_of_memory = true;
	if (result)
		return;
	for (const char *line = text.data; *line;
	     line += strcspn(line, "\n"), line += *line == '\n') {
		size_t length = strcspn(line, ":\n");
		const char *at = line[length] == ':' ? line + length + 1 : line + length;
		uint64_t number;

		at += strcspn(at, ":\n");
		if (*at++ == ':' && text_scan_u64(&at, 10, &number) && number == id &&
		    length < sizeof(name->text)) {
			text_copy(name->text, length + 1, line);
			break;
		}
	}
	buffer_release(&text);
}

static void search_system(struct host *host, bool user, uint32_t id, struct strbuf *name)
{
	int result = user ? user_get_name(id, name) : group_get_name(id, name);

	if (result == -ERR_NOMEM)
		host->out_of_memory = true;
}

static struct strbuf look_up(struct host *host, bool user, uint32_t id)
{
	struct strbuf key = strfmt("%s %u", user ? "user" : "group", id), name = strfmt("%u", id);
	const char *replayed;

	if (host_replay_text(host, key.text, &replayed)) {
		if (replayed)
			name = strfmt("%s", replayed);
	} else {
		if (host_is_live(host))
			search_system(host, user, id, &name);
		else
			search_file(host, user ? "/etc/passwd" : "/etc/group", id, &name);

		/* Each user may have a group of the same name, and those have high numbers. */
		host_record_text(host, user || id >= 1000 ? VALUE_SECRET : VALUE_BYTES, key.text,
				 name.text);
	}
	text_make_printable(name.text);
	return name;
}

struct strbuf host_user_name(struct host *host, uint32_t id)
{
	return look_up(host, true, id);
}

struct strbuf host_group_name(struct host *host, uint32_t id)
{
	return look_up(host, false, id);
}
