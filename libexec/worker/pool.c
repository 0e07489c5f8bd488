/* SPDX-License-Identifier: MIT */
#include "pool.h"

#include "platform/standalone.h"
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
	struct process_watch caller;
	struct timer timer; /* set twice for each request, which must not wake the watchdog */
	uint64_t tick;
	struct condition needed;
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
		_Exit(EXIT_FAILURE);
	if (!outbox->size)
		return;
	parent_send(outbox->data, outbox->size);
	buffer_drop_front(outbox, outbox->size);
}

/* A delay of 0 stops it. */
static void set_watchdog(struct pool *pool, uint64_t delay)
{
	pool->tick = delay;
	timer_set(&pool->timer, delay);
}

/* The lock is kept, so that no thread starts another task. */
_Noreturn static void finish(struct pool *pool)
{
	/* Shutting a library down can hang as well, and so can its destructors, which we skip. */
	process_exit_within(SHUTDOWN_SECONDS);
	if (pool->tasks.source->kind == SOURCE_LIBRARY && pool->tasks.state && !pool->tasks.running)
		pool->tasks.source->ops->close(pool->tasks.state);
	_Exit(EXIT_SUCCESS);
}

/* False when the library has closed the channel or its process has ended. */
static bool receive(struct pool *pool)
{
	char *room = buffer_reserve(&pool->inbox, RECEIVE_SIZE);
	ptrdiff_t received = room ? parent_receive(&pool->caller, room, RECEIVE_SIZE) : -1;

	if (received > 0)
		pool->inbox.size += (size_t)received;
	return received >= 0;
}

static void read_requests(struct pool *pool)
{
	struct wire_message message;
	size_t offset = 0;
	int found;

	pool->has_reader = true;
	mutex_unlock(&pool->tasks.lock);

	bool connected = receive(pool);

	mutex_lock(&pool->tasks.lock);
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

	mutex_lock(&pool->tasks.lock);
	for (;;) {
		if (pool->tasks.queued) {
			run_task(pool);
		} else if (!pool->has_reader) {
			read_requests(pool);
		} else {
			pool->spare_threads++;
			condition_wait(&pool->needed, &pool->tasks.lock);
			pool->spare_threads--;
		}
	}
}

static size_t stack_bytes_for(size_t devices)
{
	size_t bytes = MAX_STACK_BYTES;

	while (bytes > MIN_STACK_BYTES && bytes * devices > STACK_BUDGET_BYTES)
		bytes /= 2;
	return bytes;
}

/* Each device and the scan can hold a thread, and one more reads requests. */
static void add_thread(struct pool *pool)
{
	size_t devices = pool->tasks.device_count;

	if (pool->started_threads <= devices && !thread_start(work, pool, stack_bytes_for(devices)))
		pool->started_threads++;
}

static void tick(struct pool *pool)
{
	struct tasks *tasks = &pool->tasks;

	/* Doubling soon gives each device a thread, and costs little if they are only many. */
	size_t wanted = (size_t)min_u64(tasks->queued + !pool->has_reader, tasks->running);

	tasks_report(tasks);
	flush(pool);
	for (size_t i = 0; i < wanted; i++) {
		if (i < pool->spare_threads)
			condition_signal(&pool->needed);
		else
			add_thread(pool);
	}
	if (tasks->queued)
		set_watchdog(pool, FIRST_TICK);
	else if (tasks->running)
		set_watchdog(pool, min_u64(2 * pool->tick, MAX_TICK_NS));
}

_Noreturn static void *watchdog_thread(void *argument)
{
	struct pool *pool = argument;

	for (;;) {
		if (timer_wait(&pool->timer))
			_Exit(EXIT_FAILURE);
		mutex_lock(&pool->tasks.lock);
		tick(pool);
		mutex_unlock(&pool->tasks.lock);
	}
}

_Noreturn void pool_serve(const struct source *source, struct host *host, int caller_pid)
{
	static struct pool pool;

	mutex_init(&pool.tasks.lock);
	condition_init(&pool.needed);
	pool.tasks.source = source;
	pool.tasks.host = host;
	pool.caller = process_watch_open(caller_pid);

	/* It goes out with the first reply. */
	wire_put_text(&pool.tasks.outbox, WIRE_HELLO, WIRE_SOURCE, PROTOCOL_VERSION);
	if (timer_open(&pool.timer) || thread_start(watchdog_thread, &pool, MIN_STACK_BYTES))
		_Exit(EXIT_FAILURE);
	work(&pool);
}
