/* SPDX-License-Identifier: MIT */
#include "jobs.h"

#include <unistd.h>

#include "crash.h"
#include "model/text.h"

static struct job *lock_job(struct sink *sink)
{
	struct job *job = (struct job *)sink;

	pthread_mutex_lock(&job->jobs->lock);
	return job;
}

static void send_attribute(struct sink *sink, const struct attribute *attribute)
{
	struct job *job = lock_job(sink);

	wire_put_attribute(&job->jobs->outbox, job->slot, attribute);
	pthread_mutex_unlock(&job->jobs->lock);
}

static void send_measurement(struct sink *sink, const struct measurement *measurement)
{
	struct job *job = lock_job(sink);

	wire_put(&job->jobs->outbox, WIRE_MEASUREMENT, job->slot, measurement,
		 sizeof(*measurement));
	pthread_mutex_unlock(&job->jobs->lock);
}

static void send_reply(struct sink *sink, const struct reply *reply)
{
	struct job *job = lock_job(sink);

	wire_put(&job->jobs->outbox, WIRE_REPLY, job->slot, reply, sizeof(*reply));
	pthread_mutex_unlock(&job->jobs->lock);
}

static void send_problem(struct sink *sink, const struct problem *problem)
{
	struct job *job = lock_job(sink);

	wire_put_problem(&job->jobs->outbox, job->slot, problem);
	pthread_mutex_unlock(&job->jobs->lock);
}

static void note_operation(struct sink *sink, const char *operation)
{
	struct job *job = lock_job(sink);

	text_copy(job->operation, sizeof(job->operation), operation);
	job->operation_is_news = true;
	pthread_mutex_unlock(&job->jobs->lock);
}

/* NULL if the slot has a task already. */
static struct job *enqueue(struct jobs *jobs, uint16_t slot, enum wire_type type)
{
	struct job **place = &jobs->by_slot[slot == WIRE_SOURCE ? MAX_DEVICES : slot];

	if (!*place)
		*place = calloc(1, sizeof(**place));
	if (!*place)
		_exit(EXIT_FAILURE);

	struct job *job = *place;

	if (job->active)
		return NULL;
	job->sink = (struct sink){ send_attribute, send_measurement, send_problem,
				   note_operation, WHOLE_DEVICE,     send_reply };
	job->jobs = jobs;
	job->slot = slot;
	job->type = type;
	job->active = true;
	job->operation_is_news = false;
	job->next = NULL;
	*(jobs->first ? &jobs->last->next : &jobs->first) = job;
	jobs->last = job;
	jobs->queued++;
	return job;
}

bool jobs_add(struct jobs *jobs, const struct wire_message *message)
{
	bool is_scan = message->type == WIRE_SCAN && message->slot == WIRE_SOURCE;
	bool is_sample = message->type == WIRE_SAMPLE && message->slot < jobs->slot_count;
	bool is_inquiry = message->type == WIRE_INQUIRE && message->slot < jobs->slot_count &&
			  jobs->source->inquire;
	struct job *job = is_scan || is_sample || is_inquiry
				  ? enqueue(jobs, message->slot, message->type)
				  : NULL;

	if (job && is_inquiry)
		return wire_get(message, &job->inquiry, sizeof(job->inquiry));
	if (!job || is_sample)
		return job && wire_get(message, &job->fields, sizeof(job->fields));
	job->bus.size = 0;
	buffer_append(&job->bus, message->payload, message->size);
	return !job->bus.failed;
}

static int32_t scan(struct jobs *jobs, struct job *job)
{
	struct bus bus = { (struct bus_device *)job->bus.data,
			   job->bus.size / sizeof(struct bus_device), NULL };

	if (!jobs->state) {
		jobs->state = jobs->source->open(jobs->host, &job->sink);
		if (jobs->source->is_library)
			crash_install(jobs->host);
	}
	return jobs->state ? jobs->source->scan(jobs->state, &bus, &job->sink) : -1;
}

static int32_t run(struct jobs *jobs, struct job *job)
{
	if (job->type == WIRE_SCAN)
		return scan(jobs, job);
	if (job->type == WIRE_DESCRIBE)
		jobs->source->describe(jobs->state, job->slot, &job->sink);
	else if (job->type == WIRE_INQUIRE)
		jobs->source->inquire(jobs->state, job->slot, &job->inquiry, &job->sink);
	else
		jobs->source->sample(jobs->state, job->slot, job->fields, &job->sink);
	return 0;
}

void jobs_run_next(struct jobs *jobs)
{
	struct job *job = jobs->first;

	jobs->first = job->next;
	jobs->queued--;
	jobs->running++;
	pthread_mutex_unlock(&jobs->lock);
	crash_guard(&job->ending);

	int32_t result = run(jobs, job);

	crash_guard(NULL);
	pthread_mutex_lock(&jobs->lock);
	for (int32_t slot = 0; slot < result; slot++)
		enqueue(jobs, (uint16_t)slot, WIRE_DESCRIBE);
	if (result > (int32_t)jobs->slot_count)
		jobs->slot_count = (size_t)result;
	job->active = false;
	jobs->running--;
	wire_put(&jobs->outbox, WIRE_DONE, job->slot, &result, sizeof(result));
}

static void report_on(struct jobs *jobs, struct job *job)
{
	if (!job || !job->active)
		return;

	int ending = job->ending;

	if (job->operation_is_news)
		wire_put_text(&jobs->outbox, WIRE_WAITING, job->slot, job->operation);
	job->operation_is_news = false;
	if (ending && !job->ending_told)
		wire_put_text(&jobs->outbox, WIRE_CRASHED, job->slot, crash_describe(ending));
	job->ending_told = ending;
}

void jobs_report(struct jobs *jobs)
{
	report_on(jobs, jobs->by_slot[MAX_DEVICES]);
	for (size_t slot = 0; slot < jobs->slot_count; slot++)
		report_on(jobs, jobs->by_slot[slot]);
}
