/* SPDX-License-Identifier: MIT */
#include "pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "platform/linux/syscalls.h"
#include "tasks.h"

/*
 * Every device may hang, and each then holds a thread. With fewer threads than devices, healthy
 * ones would wait behind them and be reported as unresponsive. So the stacks share one budget.
 */
#define STACK_BUDGET_BYTES ((size_t)64 << 20)
#define MAX_STACK_BYTES ((size_t)4 << 20)
#define MIN_STACK_BYTES ((size_t)128 << 10)

#define RECEIVE_SIZE 4096
#define SHUTDOWN_SECONDS 1

/* A task that outlasts the first tick counts as slow. */
#define FIRST_TICK (2 * MILLISECOND)
#define MAX_TICK_NS (32 * MILLISECOND)

struct pool {
	struct tasks tasks; /* its lock covers the pool too */
	int socket;
	pid_t caller;
	int caller_fd;
	int timer;
	uint64_t tick;
	pthread_cond_t needed;
	size_t started_threads; /* that run tasks, beside the main one */
	size_t spare_threads;
	bool has_reader;
	struct buffer inbox; /* the reader's alone */
};

/* A worker that has lost a message exits, so that the library notices. */
static void flush(struct pool *pool)
{
	struct buffer *outbox = &pool->tasks.outbox;

	if (outbox->failed)
		_exit(EXIT_FAILURE);
	while (outbox->size) {
		ssize_t sent = send(pool->socket, outbox->data, outbox->size, MSG_NOSIGNAL);

		if (sent >= 0 || errno != EINTR)
			buffer_drop_front(outbox, sent < 0 ? outbox->size : (size_t)sent);
	}
}

/* A delay of 0 stops it. */
static void set_watchdog(struct pool *pool, uint64_t delay)
{
	pool->tick = delay;
	timerfd_settime(pool->timer, 0, &(struct itimerspec){ .it_value.tv_nsec = (long)delay },
			NULL);
}

/* The lock is kept, so that no thread starts another task. */
_Noreturn static void finish(struct pool *pool)
{
	/* Shutting a library down can hang as well, and so can its destructors, which we skip. */
	signal(SIGALRM, SIG_DFL);
	alarm(SHUTDOWN_SECONDS);
	if (pool->tasks.source->is_library && pool->tasks.state && !pool->tasks.running)
		pool->tasks.source->close(pool->tasks.state);
	_exit(EXIT_SUCCESS);
}

/* False when the library has closed the channel or its process has ended. */
static bool receive(struct pool *pool)
{
	/*
	 * A process that the caller forked can hold the socket open, so the caller is watched too.
	 */
	struct pollfd watched[] = { { pool->socket, POLLIN, 0 }, { pool->caller_fd, POLLIN, 0 } };
	char *room = buffer_reserve(&pool->inbox, RECEIVE_SIZE);

	if (getppid() != pool->caller || !room)
		return false;
	if (poll(watched, ARRAY_SIZE(watched), pool->caller_fd < 0 ? 1000 : -1) <= 0)
		return true;

	ssize_t received = watched[1].revents ? 0 : recv(pool->socket, room, RECEIVE_SIZE, 0);

	if (received > 0)
		pool->inbox.size += (size_t)received;
	return received > 0 || (received < 0 && errno == EINTR);
}

static void read_requests(struct pool *pool)
{
	struct wire_message message;
	size_t offset = 0;
	int found;

	pool->has_reader = true;
	pthread_mutex_unlock(&pool->tasks.lock);

	bool connected = receive(pool);

	pthread_mutex_lock(&pool->tasks.lock);
	pool->has_reader = false;
	while ((found = wire_next(&pool->inbox, &offset, &message)) > 0 &&
	       tasks_add(&pool->tasks, &message))
		continue;
	if (!connected || found)
		finish(pool);
	buffer_drop_front(&pool->inbox, offset);
	if (pool->tasks.queued)
		set_watchdog(pool, FIRST_TICK);
}

static void run_task(struct pool *pool)
{
	tasks_run_next(&pool->tasks);

	/* Waking the library for each device would cost more than the tasks do. */
	if (pool->tasks.queued) {
		if (pool->tick > FIRST_TICK)
			set_watchdog(pool, FIRST_TICK);
		return;
	}
	flush(pool);
	if (!pool->tasks.running)
		set_watchdog(pool, 0);
}

_Noreturn static void *work(void *argument)
{
	struct pool *pool = argument;

	pthread_mutex_lock(&pool->tasks.lock);
	for (;;) {
		if (pool->tasks.queued) {
			run_task(pool);
		} else if (!pool->has_reader) {
			read_requests(pool);
		} else {
			pool->spare_threads++;
			pthread_cond_wait(
				&pool->needed,
				&pool->tasks.lock); /* NOLINT: the loop is the outer one */
			pool->spare_threads--;
		}
	}
}

static bool start_thread(struct pool *pool, void *(*run)(void *), size_t stack_bytes)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, stack_bytes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

	bool started = !pthread_create(&thread, &attributes, run, pool);

	pthread_attr_destroy(&attributes);
	return started;
}

static size_t stack_bytes_for(size_t slots)
{
	size_t bytes = MAX_STACK_BYTES;

	while (bytes > MIN_STACK_BYTES && bytes * slots > STACK_BUDGET_BYTES)
		bytes /= 2;
	return bytes;
}

/* Each slot and the scan can hold a thread, and one more reads requests. */
static void add_thread(struct pool *pool)
{
	size_t slots = pool->tasks.slot_count;

	if (pool->started_threads <= slots && start_thread(pool, work, stack_bytes_for(slots)))
		pool->started_threads++;
}

static void tick(struct pool *pool)
{
	struct tasks *tasks = &pool->tasks;

	/*
	 * Doubling soon reaches a thread for each device, and costs little if they are merely many.
	 */
	size_t wanted = (size_t)min_u64(tasks->queued + !pool->has_reader, tasks->running);

	tasks_report(tasks);
	flush(pool);
	for (size_t i = 0; i < wanted; i++) {
		if (i < pool->spare_threads)
			pthread_cond_signal(&pool->needed);
		else
			add_thread(pool);
	}
	if (tasks->queued || tasks->running)
		set_watchdog(pool,
			     tasks->queued ? FIRST_TICK : min_u64(2 * pool->tick, MAX_TICK_NS));
}

_Noreturn static void *watchdog_thread(void *argument)
{
	struct pool *pool = argument;

	for (;;) {
		uint64_t expirations;

		if (read(pool->timer, &expirations, sizeof(expirations)) < 0 && errno != EINTR)
			_exit(EXIT_FAILURE);
		pthread_mutex_lock(&pool->tasks.lock);
		tick(pool);
		pthread_mutex_unlock(&pool->tasks.lock);
	}
}

_Noreturn void pool_serve(const struct source *source, struct host *host, int socket, pid_t caller)
{
	static struct pool pool = { .tasks.lock = PTHREAD_MUTEX_INITIALIZER,
				    .needed = PTHREAD_COND_INITIALIZER };

	pool.tasks.source = source;
	pool.tasks.host = host;
	pool.socket = socket;
	pool.caller = caller;
	pool.caller_fd = (int)syscall(SYS_pidfd_open, caller, 0);
	pool.timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);

	/* It goes out with the first answer. */
	wire_put_text(&pool.tasks.outbox, WIRE_HELLO, WIRE_SOURCE, PROTOCOL_VERSION);
	if (pool.timer < 0 || !start_thread(&pool, watchdog_thread, MIN_STACK_BYTES))
		_exit(EXIT_FAILURE);
	work(&pool);
}
