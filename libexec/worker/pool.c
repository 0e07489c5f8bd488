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

/*
 * A job's command, its monitor and other workers share the user's limit on processes with us. So
 * tasks get only this part of it, though always enough to work beside one hung device.
 */
#define LIMIT_DIVISOR 8
#define MIN_RUNNING_TASKS 2

/* After the system has refused a thread, we make do with fewer for this long. */
#define SHORTAGE_PERIOD (30 * SECOND)

struct pool {
	struct tasks tasks; /* its lock covers the pool too */
	struct process_watch caller;
	struct timer timer; /* set twice for each request, which must not wake the watchdog */
	uint64_t tick;
	size_t starting_threads; /* that have not yet looked for work */
	size_t max_running;
	uint64_t shortage_ends_at;
	bool main_is_reading;
	struct buffer inbox; /* the main thread's while it reads, and otherwise under the lock */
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

/* Queues the tasks that have been received. */
static void take_requests(struct pool *pool, bool connected)
{
	struct wire_message message;
	size_t offset = 0;
	int found;

	while ((found = wire_next(&pool->inbox, &offset, &message)) > 0 &&
	       tasks_add(&pool->tasks, &message))
		continue;
	if (!connected || found)
		finish(pool);
	buffer_drop_front(&pool->inbox, offset);
	if (pool->tasks.queued)
		set_watchdog(pool, FIRST_TICK);
}

static void read_requests(struct pool *pool)
{
	pool->main_is_reading = true;
	mutex_unlock(&pool->tasks.lock);

	bool connected = receive(pool);

	mutex_lock(&pool->tasks.lock);
	pool->main_is_reading = false;
	take_requests(pool, connected);
}

static bool can_run_task(const struct pool *pool)
{
	return pool->tasks.queued && pool->tasks.running < pool->max_running;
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

_Noreturn static void work_on_main_thread(struct pool *pool)
{
	mutex_lock(&pool->tasks.lock);
	for (;;) {
		if (can_run_task(pool))
			run_task(pool);
		else
			read_requests(pool);
	}
}

static void *work_on_added_thread(void *argument)
{
	struct pool *pool = argument;

	mutex_lock(&pool->tasks.lock);
	pool->starting_threads--;
	while (can_run_task(pool))
		run_task(pool);
	mutex_unlock(&pool->tasks.lock);
	return NULL;
}

static size_t stack_bytes_for(size_t devices)
{
	size_t bytes = MAX_STACK_BYTES;

	while (bytes > MIN_STACK_BYTES && bytes * devices > STACK_BUDGET_BYTES)
		bytes /= 2;
	return bytes;
}

static void update_max_running(struct pool *pool)
{
	if (pool->shortage_ends_at && clock_now() < pool->shortage_ends_at)
		return;
	pool->shortage_ends_at = 0;
	pool->max_running =
		(size_t)min_u64(process_thread_limit() / LIMIT_DIVISOR, MAX_DEVICES + 1);
	if (pool->max_running < MIN_RUNNING_TASKS)
		pool->max_running = MIN_RUNNING_TASKS;
}

/* False if there may be no more. */
static bool add_thread(struct pool *pool)
{
	size_t busy = pool->tasks.running + pool->starting_threads;

	if (busy >= pool->max_running)
		return false;
	if (!thread_start(work_on_added_thread, pool, stack_bytes_for(pool->tasks.device_count))) {
		pool->starting_threads++;
		return true;
	}

	/* A cgroup's limit or the user's other processes leave no room, so give some back. */
	pool->max_running = busy / 4 > MIN_RUNNING_TASKS ? busy / 4 : MIN_RUNNING_TASKS;
	pool->shortage_ends_at = clock_now() + SHORTAGE_PERIOD;
	return false;
}

/* Doubling soon gives each device a thread, and costs little if they are only many. */
static bool add_threads(struct pool *pool)
{
	size_t running = pool->tasks.running ? pool->tasks.running : 1;
	size_t wanted = (size_t)min_u64(pool->tasks.queued, running);

	update_max_running(pool);
	while (pool->starting_threads < wanted)
		if (!add_thread(pool))
			return false;
	return true;
}

static void tick(struct pool *pool)
{
	struct tasks *tasks = &pool->tasks;

	/* While the main thread is in a task, only we can see a request or the caller's end. */
	if (tasks->running && !pool->main_is_reading && parent_has_news(&pool->caller))
		take_requests(pool, receive(pool));

	bool lacks_threads = tasks->queued && !add_threads(pool);

	tasks_report(tasks);
	if (lacks_threads)
		tasks_report_no_thread(tasks);
	flush(pool);
	if (tasks->queued && !lacks_threads)
		set_watchdog(pool, FIRST_TICK);
	else if (tasks->queued || tasks->running)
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
	pool.tasks.source = source;
	pool.tasks.host = host;
	pool.max_running = MIN_RUNNING_TASKS;
	pool.caller = process_watch_open(caller_pid);

	/* It goes out with the first reply. */
	wire_put_text(&pool.tasks.outbox, WIRE_HELLO, WIRE_SOURCE, PROTOCOL_VERSION);
	if (timer_open(&pool.timer))
		_Exit(EXIT_FAILURE);
	pool.tasks.watchdog_error = thread_start(watchdog_thread, &pool, MIN_STACK_BYTES);
	work_on_main_thread(&pool);
}
