/* SPDX-License-Identifier: MIT */
/* Who a process is: its name, user, cgroup and ancestors. */
#include <string.h>

#include "context/census.h"
#include "host/accounts.h"
#include "host/record.h"
#include "model/text.h"

#define LONGEST_COMMAND 4096
#define LARGEST_FILE ((size_t)8 << 20)

static char *keep(struct census *census, const char *text)
{
	char *copy = strdup(text);

	census->failed |= !copy;
	return copy;
}

/* A NUL becomes a space. NULL if it cannot be read. */
static char *read_text(struct census *census, int pid, const char *name, size_t longest)
{
	struct buffer text = { 0 };
	int result = host_read_long(census->context->host, path_of("/proc/%d/%s", pid, name).text,
				    LARGEST_FILE, &text);
	size_t length = (size_t)min_u64(text.size, longest);
	char *copy = NULL;

	census->failed |= result == -ENOMEM;
	if (!result && text.data) {
		for (size_t i = 0; i < length; i++)
			if (!text.data[i])
				text.data[i] = ' ';
		while (length && strchr(" \r\n", text.data[length - 1]))
			length--;
		text.data[length] = '\0';
		copy = keep(census, text.data);
	}
	buffer_release(&text);
	return copy;
}

/* A name can take a trip to a directory server, so each is looked up once. */
static char *find_user(struct census *census, int64_t id)
{
	struct census_memory *memory = census->memory;

	if (id < 0 || id > UINT32_MAX)
		return NULL;
	for (size_t i = 0; i < memory->user_count; i++)
		if (memory->users[i].id == id)
			return keep(census, memory->users[i].name);

	struct phrase name = host_user_name(census->context->host, (uint32_t)id);
	struct known_user *users =
		array_make_room(memory->users, memory->user_count, sizeof(*users));

	census->failed |= host_take_lack_of_memory(census->context->host) || !users;
	if (users)
		memory->users = users;
	if (users && !census->failed && strlen(name.text) < sizeof(users->name)) {
		users[memory->user_count].id = (uint32_t)id;
		text_copy(users[memory->user_count++].name, sizeof(users->name), name.text);
	}
	return keep(census, name.text);
}

/* Ancestors are mostly shared, so the rest of a line is taken from whoever has it. */
static bool inherit(const struct census *census, struct process_identity *identity, int pid)
{
	for (const struct process_identity *at = census->list->identities; at; at = at->next) {
		size_t next = 0;

		while (at->pid != pid && next < at->ancestor_count && at->ancestors[next] != pid)
			next++;
		if (at->pid != pid && next++ == at->ancestor_count)
			continue;
		while (next < at->ancestor_count && identity->ancestor_count < MOST_ANCESTORS)
			identity->ancestors[identity->ancestor_count++] = at->ancestors[next++];
		return true;
	}
	return false;
}

static void find_ancestors(const struct census *census, struct process_identity *identity,
			   int64_t parent)
{
	while (parent > 0 && parent <= LARGEST_PID && identity->ancestor_count < MOST_ANCESTORS) {
		identity->ancestors[identity->ancestor_count++] = (int)parent;
		if (parent == 1 || inherit(census, identity, (int)parent))
			return;
		parent = host_process_birth(census->context->host, (int)parent).parent;
	}
}

const struct process_identity *census_identify(struct census *census, int pid)
{
	struct host *host = census->context->host;
	struct process_identity *identity = census->list->identities;

	for (; identity; identity = identity->next)
		if (identity->pid == pid)
			return identity;

	/* One that began after the drivers were asked has only taken over the PID. */
	struct birth birth = host_process_birth(host, pid);
	char *name = census->began >= 0 && birth.start > census->began
			     ? NULL
			     : read_text(census, pid, "comm", LONGEST_COMMAND);

	if (!name)
		return NULL;
	identity = calloc(1, sizeof(*identity));
	census->failed |= !identity;
	if (!identity) {
		free(name);
		return NULL;
	}
	text_make_printable(name);
	identity->pid = pid;
	identity->start = birth.start;
	identity->name = name;
	identity->user = find_user(census, host_process_user(host, pid));
	identity->cgroups = read_text(census, pid, "cgroup", LARGEST_FILE);
	if (identity->cgroups)
		cgroup_parse(identity->cgroups, &identity->cgroup);
	find_ancestors(census, identity, birth.parent);
	identity->next = census->list->identities;
	census->list->identities = identity;
	return identity;
}

/* Reading one takes a lock on the process's memory, which it may hold while stuck in a driver. */
void census_read_commands(struct census *census)
{
	const struct accel_inventory *inventory = census->list->inventory;

	for (size_t i = 0; i < inventory->device_count; i++)
		if (census->devices[i].silent ||
		    inventory->devices[i]->state == ACCEL_STATE_UNRESPONSIVE ||
		    inventory->devices[i]->state == ACCEL_STATE_LOST)
			return;
	for (struct process_identity *at = census->list->identities; at; at = at->next) {
		at->command = read_text(census, at->pid, "cmdline", LONGEST_COMMAND);
		if (at->command)
			text_make_printable(at->command);
	}
}
