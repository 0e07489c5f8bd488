/* SPDX-License-Identifier: MIT */
#include "platform/linux/confine.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "platform/linux/errors.h"
#include "platform/linux/syscalls.h"
#include "util/base.h"

/* Declared here because older kernel headers, and musl's, lack them. */
#define OPENAT2_NO_MAGICLINKS 0x02
#define OPENAT2_IN_ROOT 0x10

struct openat2_how {
	uint64_t flags, mode, resolve;
};

#define MAX_LINKS 40
#define MAX_DEPTH 64

struct walk {
	/* From the root down. ".." pops one, and never asks the kernel. */
	int directories[MAX_DEPTH];
	size_t depth;
	int links;
	char rest[PATH_MAX];
};

static void climb_to(struct walk *walk, size_t depth)
{
	while (walk->depth > depth)
		close(walk->directories[walk->depth--]);
}

/* Moves the next part of the path to name; at the end that is ".". */
static int take_name(struct walk *walk, char name[NAME_MAX + 1])
{
	const char *start = walk->rest + strspn(walk->rest, "/");
	size_t length = strcspn(start, "/");

	if (length > NAME_MAX)
		return -ERR_NAMETOOLONG;
	snprintf(name, NAME_MAX + 1, "%.*s", length ? (int)length : 1, length ? start : ".");
	memmove(walk->rest, start + length, strlen(start + length) + 1);
	return 0;
}

/* 1 if the name is a link, whose target then starts the rest of the path. */
static int follow_link(struct walk *walk, const char *name)
{
	char target[PATH_MAX];
	ssize_t length = readlinkat(walk->directories[walk->depth], name, target, sizeof(target));
	size_t rest_size = strlen(walk->rest) + 1;

	if (length <= 0)
		return 0;
	if (++walk->links > MAX_LINKS)
		return -ERR_LOOP;
	if ((size_t)length + rest_size > sizeof(walk->rest))
		return -ERR_NAMETOOLONG;
	memmove(walk->rest + length, walk->rest, rest_size);
	memcpy(walk->rest, target, (size_t)length);
	if (target[0] == '/')
		climb_to(walk, 0);
	return 1;
}

static int walk_path(struct walk *walk, int flags)
{
	for (;;) {
		char name[NAME_MAX + 1];
		int result = take_name(walk, name);
		bool last = !*walk->rest;

		if (!result && !strcmp(name, "..")) {
			climb_to(walk, walk->depth ? walk->depth - 1 : 0);
			continue;
		}
		if (!result && !(last && (flags & O_NOFOLLOW)))
			result = follow_link(walk, name);
		if (result > 0)
			continue;
		if (result < 0)
			return result;
		if (walk->depth + 1 == MAX_DEPTH)
			return -ERR_NAMETOOLONG;

		/* O_NOFOLLOW, in case it has become a link since we looked. */
		int fd = openat(walk->directories[walk->depth], name,
				O_NOFOLLOW | (last ? flags : O_PATH | O_DIRECTORY | O_CLOEXEC));

		if (fd < 0)
			return last_error();
		if (last)
			return fd;
		walk->directories[++walk->depth] = fd;
	}
}

int open_by_walking(int root_fd, const char *path, int flags)
{
	struct walk walk = { .directories = { root_fd } };

	if (!*path)
		return -ERR_NOENT;
	if (snprintf(walk.rest, sizeof(walk.rest), "%s", path) >= (int)sizeof(walk.rest))
		return -ERR_NAMETOOLONG;

	int result = walk_path(&walk, flags);

	climb_to(&walk, 0);
	return result;
}

int open_in_root(int root_fd, const char *path, int flags)
{
	struct openat2_how how = { .flags = (uint64_t)flags,
				   .resolve = OPENAT2_IN_ROOT | OPENAT2_NO_MAGICLINKS };
	int fd = (int)syscall(SYS_openat2, root_fd, path, &how, sizeof(how));

	if (fd >= 0)
		return fd;

	/* A seccomp filter may say EPERM; EAGAIN means that a rename somewhere raced with "..". */
	if (errno == ENOSYS || errno == EPERM || errno == EAGAIN)
		return open_by_walking(root_fd, path, flags);
	return last_error();
}
