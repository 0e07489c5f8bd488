/* SPDX-License-Identifier: MIT */
#include "platform/shared_lock.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/linux/errors.h"

#define USER_STATE_PARENT "/tmp"
#define USER_STATE_PREFIX "accelctl-"

static struct flock lock_of(struct lock_range range, short type)
{
	return (struct flock){ .l_type = type,
			       .l_whence = SEEK_SET,
			       .l_start = (off_t)range.start,
			       .l_len = (off_t)range.length };
}

/* These locks belong to the open file, as flock()'s do, and not to the process. */
int range_lock(file_handle directory, struct lock_range range)
{
	struct flock lock = lock_of(range, F_RDLCK);

	return result_or_error(fcntl(directory, F_OFD_SETLK, &lock));
}

void range_unlock(file_handle directory, struct lock_range range)
{
	struct flock lock = lock_of(range, F_UNLCK);

	fcntl(directory, F_OFD_SETLK, &lock);
}

/* A lock with no end is another program's, on the whole directory. */
bool range_is_locked(file_handle directory, struct lock_range range)
{
	struct flock lock = lock_of(range, F_WRLCK);

	return !fcntl(directory, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK && lock.l_len;
}

bool file_is_locked(file_handle directory, const char *name, enum lock_kind wanted)
{
	struct stat status;

	/* Another user may have put a device or a pipe there. */
	if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) || !S_ISREG(status.st_mode))
		return false;

	int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	bool locked = fd >= 0 && flock(fd, (wanted == LOCK_SHARED ? LOCK_SH : LOCK_EX) | LOCK_NB) &&
		      errno == EWOULDBLOCK;

	file_close(fd);
	return locked;
}

int user_state_paths_find(struct name_list *paths)
{
	struct name_list names = { 0 };

	if (geteuid())
		return name_list_add(paths, user_state_path().text);

	int result = dir_list_names(NO_HANDLE, USER_STATE_PARENT, USER_STATE_PREFIX, &names);

	for (size_t i = 0; !result && i < names.count; i++)
		result = name_list_add(paths, strfmt(USER_STATE_PARENT "/%s", names.names[i]).text);
	name_list_free(&names);
	return result == -ERR_NOMEM ? result : 0;
}

file_handle user_state_open(const char *path, const char *name)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
	int top = open(path, flags), fd = -ERR_PERM;
	struct stat status;

	if (top < 0)
		return last_error();
	if (!fstat(top, &status) &&
	    text_equal(strrchr(path, '-'), strfmt("-%u", (unsigned)status.st_uid).text))
		fd = result_or_error(openat(top, name, flags));
	close(top);
	return fd;
}
