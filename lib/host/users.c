/* SPDX-License-Identifier: MIT */
#include "host/users.h"

#include <grp.h>
#include <pwd.h>
#include <string.h>

#include "host/host_private.h"
#include "host/record.h"
#include "util/text.h"

#define MAX_DATABASE_BYTES ((size_t)16 << 20)

/* Another machine's accounts are not ours, so its own file is read: "NAME:x:ID:...". */
static void search_file(struct host *host, const char *path, uint32_t id, struct strbuf *name)
{
	struct buffer text = { 0 };
	int result = files_read_long(host, path, MAX_DATABASE_BYTES, &text);

	if (result == -ENOMEM)
		host->lacked_memory = true;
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
	const size_t size = 1 << 18;
	char *room = malloc(size);
	struct passwd account, *found_account = NULL;
	struct group group, *found_group = NULL;

	if (!room)
		host->lacked_memory = true;
	if (room && user && !getpwuid_r(id, &account, room, size, &found_account) && found_account)
		*name = strfmt("%s", account.pw_name);
	if (room && !user && !getgrgid_r(id, &group, room, size, &found_group) && found_group)
		*name = strfmt("%s", group.gr_name);
	free(room);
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
