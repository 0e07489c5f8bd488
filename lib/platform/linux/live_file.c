/* SPDX-License-Identifier: MIT */
#include "platform/live_file.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/linux/errors.h"
#include "platform/platform.h"

#define RENEW_PERIOD SECOND
#define STOPPED_AFTER_SECONDS 3.0

#define SAFE_OPEN_FLAGS (O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

struct live_file {
	int fd, directory;
	pthread_t thread;
	bool has_thread, ends;
	struct mutex lock;
	struct condition ended;
};

static void *renew(void *argument)
{
	struct live_file *file = argument;

	mutex_lock(&file->lock);
	while (!file->ends) {
		condition_wait_until(&file->ended, &file->lock, clock_now() + RENEW_PERIOD);
		futimens(file->fd, NULL);
	}
	mutex_unlock(&file->lock);
	return NULL;
}

/* The caller's signals must not be delivered to a thread of ours. */
static void start_renewing(struct live_file *file)
{
	sigset_t all, before;

	mutex_init(&file->lock);
	condition_init(&file->ended);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	file->has_thread = !pthread_create(&file->thread, NULL, renew, file);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int live_file_create(file_handle directory, const char *name, struct live_file **file)
{
	int fd = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | SAFE_OPEN_FLAGS, 0644);

	if (fd < 0)
		return last_error();

	int result = fchmod(fd, 0644) || flock(fd, LOCK_EX | LOCK_NB) ? last_error() : 0;

	*file = result ? NULL : calloc(1, sizeof(**file));
	if (!*file) {
		unlinkat(directory, name, 0);
		close(fd);
		return result ? result : -ERR_NOMEM;
	}
	(*file)->fd = fd;
	(*file)->directory = fcntl(directory, F_DUPFD_CLOEXEC, 0);
	start_renewing(*file);
	return 0;
}

int live_file_write(struct live_file *file, const struct buffer *text)
{
	if (lseek(file->fd, 0, SEEK_SET) || !write_fully(file->fd, text->data, text->size))
		return last_error();
	return file_truncate(file->fd, text->size);
}

bool live_file_check(struct live_file *file, file_handle directory, const char *name)
{
	struct stat ours, named;

	/* A limit on processes may have left us without one. */
	if (!file->has_thread)
		futimens(file->fd, NULL);
	return !fstat(file->fd, &ours) && !fstatat(directory, name, &named, AT_SYMLINK_NOFOLLOW) &&
	       ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

void live_file_remove(struct live_file *file, const char *name)
{
	if (!file)
		return;
	unlinkat(file->directory, name, 0);
	file_close(file->directory);
	mutex_lock(&file->lock);
	file->ends = true;
	condition_signal(&file->ended);
	mutex_unlock(&file->lock);
	if (file->has_thread)
		pthread_join(file->thread, NULL);
	condition_destroy(&file->ended);
	mutex_destroy(&file->lock);
	close(file->fd);
	free(file);
}

/* If the clock is set, a writer that runs is right again at its next renewal. */
static bool is_recent(const struct stat *status)
{
	double age = clock_unix_time() - (double)status->st_mtim.tv_sec -
		     (double)status->st_mtim.tv_nsec / 1e9;

	return age < STOPPED_AFTER_SECONDS && age > -STOPPED_AFTER_SECONDS;
}

int live_file_read(file_handle directory, const char *name, size_t limit, struct buffer *text)
{
	int fd = openat(directory, name, O_RDONLY | SAFE_OPEN_FLAGS), result = -ERR_NOENT;
	struct stat status;

	if (fd < 0)
		return last_error();
	if (fstat(fd, &status) || !S_ISREG(status.st_mode))
		result = -ERR_INVAL;
	else if (!status.st_size && is_recent(&status))
		result = 0; /* its writer may be about to lock it */
	else if (!flock(fd, LOCK_SH | LOCK_NB))
		unlinkat(directory, name, 0);
	else
		result = is_recent(&status) ? read_to_end(fd, limit, text) : -ERR_TIMEDOUT;
	close(fd);
	return result;
}
