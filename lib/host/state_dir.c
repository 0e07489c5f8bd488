/* SPDX-License-Identifier: MIT */
#include "host/state_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/host_private.h"
#include "host/local_file.h"
#include "host/system.h"

#define SYSTEM_DIRECTORY "/run/accelctl"
#define MAX_NAME_BYTES 128
#define MAX_FILE_BYTES ((size_t)16 << 20)
#define OTHERS_MAY_WRITE (S_IWGRP | S_IWOTH)

/* A pipe that someone left there must not block us. */
#define SAFE_OPEN_FLAGS (O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

/* In a sticky directory others can add names, but cannot remove or replace ours. */
static bool is_trusted_directory(int fd, bool must_be_ours)
{
	struct stat status;

	if (fstat(fd, &status))
		return false;
	if (must_be_ours)
		return status.st_uid == geteuid() && !(status.st_mode & OTHERS_MAY_WRITE);
	return (!status.st_uid || status.st_uid == geteuid()) &&
	       (!(status.st_mode & OTHERS_MAY_WRITE) || (status.st_mode & S_ISVTX));
}

static int open_directory(int parent, const char *name, mode_t mode, int flags)
{
	bool made = !mkdirat(parent, name, mode);
	int why = errno, fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags);

	if (fd < 0)
		return errno == ENOENT && !made ? -why : -errno;
	if (made)
		fchmod(fd, mode);
	return fd;
}

static int keep_if(bool trusted, int fd)
{
	if (!trusted)
		close(fd);
	return trusted ? fd : -EPERM;
}

/* Locks need no trust, since nothing is read from them or written to them. */
static int open_state_dir(struct state_dir *dir, const char *top, bool top_is_ours,
			  const char *name, bool is_public)
{
	struct path own = is_public || !geteuid() ? path_of("%s", name)
						  : path_of("%s-%u", name, (unsigned)geteuid());
	int parent = open_directory(AT_FDCWD, top, top_is_ours ? 0700 : 0755,
				    top_is_ours ? O_NOFOLLOW : 0);

	dir->path = path_of("%s/%s", top, own.text);
	dir->for_all_users = !top_is_ours;
	if (parent >= 0 && (top_is_ours || !is_public))
		parent = keep_if(is_trusted_directory(parent, top_is_ours), parent);
	if (parent < 0)
		return parent;

	/* Whoever can open a lock can hold it, and so could block a restore. */
	int fd = open_directory(parent, own.text, is_public ? 01777 : 0700, O_NOFOLLOW);

	close(parent);
	return fd < 0 || is_public ? fd : keep_if(is_trusted_directory(fd, true), fd);
}

int state_dir_open(struct state_dir *dir, const char *name, bool is_public,
		   struct accel_error **error)
{
	const char *chosen = environment_get("ACCELCTL_STATE_DIR");

	dir->fd = open_state_dir(dir, chosen ? chosen : SYSTEM_DIRECTORY, false, name, is_public);

	/* Not $XDG_RUNTIME_DIR: a login has it and cron does not, and their jobs must meet. */
	if (!chosen && (dir->fd == -EACCES || dir->fd == -EROFS || dir->fd == -ENOENT))
		dir->fd = open_state_dir(dir, path_of("/tmp/accelctl-%u", (unsigned)geteuid()).text,
					 true, name, is_public);
	if (dir->fd == -EPERM)
		return error_set(
			error, ACCEL_ERROR_DENIED,
			"will not use %s: another user owns it or the directory above it, or could write there",
			dir->path.text);
	return dir->fd < 0
		       ? error_set_errno(error, -dir->fd, "open", "cannot use %s", dir->path.text)
		       : 0;
}

void state_dir_close(struct state_dir *dir)
{
	if (dir->fd >= 0)
		close(dir->fd);
	dir->fd = -1;
}

bool state_name_is_valid(const char *name)
{
	size_t length =
		strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.:_+-");

	return length && length <= MAX_NAME_BYTES && !name[length] && *name != '.';
}

/* No valid name starts with a dot. */
static struct path temporary_name(void)
{
	return path_of(".%ld-%llx", process_id(), (unsigned long long)clock_now());
}

int state_read(const struct state_dir *dir, const char *name, struct buffer *text)
{
	if (!state_name_is_valid(name))
		return -EINVAL;

	int fd = openat(dir->fd, name, O_RDONLY | SAFE_OPEN_FLAGS);
	struct stat status;

	if (fd < 0)
		return errno == ELOOP ? -EPERM : -errno;

	bool trusted = !fstat(fd, &status) && S_ISREG(status.st_mode) &&
		       status.st_uid == geteuid() && !(status.st_mode & OTHERS_MAY_WRITE);
	int result = trusted ? read_to_end(fd, MAX_FILE_BYTES, text) : -EPERM;

	close(fd);
	return result;
}

int state_list(const struct state_dir *dir, struct name_list *list)
{
	return files_list(&(struct host){ .root_fd = dir->fd }, "/", "", list);
}

int state_remove(const struct state_dir *dir, const char *name)
{
	if (!state_name_is_valid(name))
		return -EINVAL;
	return unlinkat(dir->fd, name, 0) || fsync(dir->fd) ? -errno : 0;
}

int state_write(const struct state_dir *dir, const char *name, const void *bytes, size_t size)
{
	struct path temporary = temporary_name();

	if (!state_name_is_valid(name))
		return -EINVAL;

	int fd = openat(dir->fd, temporary.text, O_WRONLY | O_CREAT | O_EXCL | SAFE_OPEN_FLAGS,
			0644);

	if (fd < 0)
		return -errno;

	bool done = write_fully(fd, bytes, size) && !fsync(fd) &&
		    !renameat(dir->fd, temporary.text, dir->fd, name);
	int result = done ? 0 : -errno;

	close(fd);
	if (result)
		unlinkat(dir->fd, temporary.text, 0);
	return result || !fsync(dir->fd) ? result : -errno;
}

/* In a sticky directory the kernel may refuse O_CREAT on another user's file, even to root. */
static int open_lock(const struct state_dir *dir, const char *name)
{
	int fd = openat(dir->fd, name, O_RDONLY | SAFE_OPEN_FLAGS);

	if (fd >= 0 || errno != ENOENT)
		return fd;

	/* It gets its mode before its name, or another user could find it unreadable. */
	struct path temporary = temporary_name();

	fd = openat(dir->fd, temporary.text, O_RDONLY | O_CREAT | O_EXCL | SAFE_OPEN_FLAGS, 0644);
	if (fd < 0)
		return fd;
	fchmod(fd, 0644);
	close(fd);

	int why = linkat(dir->fd, temporary.text, dir->fd, name, 0) ? errno : 0;

	unlinkat(dir->fd, temporary.text, 0);
	errno = why;
	return why && why != EEXIST ? -1 : openat(dir->fd, name, O_RDONLY | SAFE_OPEN_FLAGS);
}

int state_lock(const struct state_dir *dir, const char *name, enum lock_kind kind, bool waits)
{
	if (!state_name_is_valid(name))
		return -EINVAL;

	int fd = open_lock(dir, name);

	if (fd < 0)
		return -errno;
	if (!flock(fd, (kind == LOCK_SHARED ? LOCK_SH : LOCK_EX) | (waits ? 0 : LOCK_NB)))
		return fd;

	int why = errno;

	close(fd);
	return -why;
}

void state_unlock(int fd)
{
	if (fd >= 0)
		close(fd);
}
