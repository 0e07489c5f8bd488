/* SPDX-License-Identifier: MIT */
/* accelctl-top, the program behind 'accelctl top'. */
#include "top.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "flags.h"
#include "screen.h"

#define DEFAULT_INTERVAL 1
#define MIN_INTERVAL_SECONDS 0.01

/* How long after it was due a snapshot counts as overdue, in seconds. */
#define PATIENCE 1.5

struct session {
	struct top top;
	struct feed *feed;
	struct accel_error *failure;
	double expected_since;
	bool had_problems;
};

static void print_help(void)
{
	fputs("Usage: accelctl top [--interval SECONDS] [FLAGS]\n"
	      "\n"
	      "Watches the accelerators and their processes on a live screen. See\n"
	      "'accelctl --help' for the other flags.\n"
	      "\n"
	      "  --interval SECONDS   The time from one reading to the next (default: 1)\n"
	      "\n"
	      "Keys:\n",
	      stdout);
	help_print_keys();
	fputs("\nExamples:\n"
	      "  accelctl top\n"
	      "  accelctl top --devices 0,1 --interval 0.5\n"
	      "  accelctl top --machine demo:h100\n",
	      stdout);
}

static int first_in_use(const struct top *top)
{
	for (int i = 0; i < top->device_count; i++)
		if (top_metric(top, top->devices[i], METRIC_UTILIZATION).value > 0)
			return i;
	return 0;
}

/* The chosen device stays chosen, though its index may change. */
static void adopt(struct top *top, struct snapshot *snapshot)
{
	const char *chosen =
		top->device_count ? accel_device_get_id(top->devices[top->chosen]) : "";
	bool is_first = !top->device_count;

	rows_free(&top->rows);
	top->rows = rows_collect(accel_sample_get_inventory(snapshot->sample), snapshot->selection);
	top->devices = must_have(reallocarray(top->devices, top->rows.count + 1, sizeof(void *)));
	top->device_count = top->chosen = 0;
	for (size_t i = 0; i < top->rows.count; i++) {
		const struct accel_device *device = top->rows.devices[i];

		if (accel_device_get_parent(device))
			continue;
		if (!strcmp(accel_device_get_id(device), chosen))
			top->chosen = top->device_count;
		top->devices[top->device_count++] = device;
	}
	history_record(&top->history, snapshot->sample, top->devices, (size_t)top->device_count);
	roster_update(&top->roster, snapshot->processes, &top->rows);
	snapshot_free(top->snapshot);
	top->snapshot = snapshot;
	if (is_first)
		top->chosen = first_in_use(top);
}

static void take_news(struct session *session)
{
	struct top *top = &session->top;
	struct news news = feed_take(session->feed);

	session->failure = news.failure;
	if (news.notice || news.snapshot) {
		free(top->notice);
		top->notice = news.notice;
	}
	if (news.topology) {
		accel_topology_free(top->topology);
		top->topology = news.topology;
	}
	if (news.snapshot && top->paused && top->snapshot) {
		snapshot_free(news.snapshot);
	} else if (news.snapshot) {
		adopt(top, news.snapshot);
		session->had_problems |= top_problem(top, 0) != NULL;
		session->expected_since = feed_clock();
	}
}

static struct wishes wishes_of(const struct top *top)
{
	struct wishes wishes = { .interval = top->interval,
				 .paused = top->paused,
				 .topology = top->view == VIEW_TOPOLOGY };

	if (top->view == VIEW_DETAILS && top->device_count)
		snprintf(wishes.extras_id, sizeof(wishes.extras_id), "%s",
			 accel_device_get_id(top->devices[top->chosen]));
	return wishes;
}

/* Returns the milliseconds until the screen would change with no news, or -1 if it would not. */
static int note_delay(struct session *session)
{
	struct top *top = &session->top;
	double waited = feed_clock() - session->expected_since;
	double allowed = (top->snapshot ? top->interval : 0) + PATIENCE;

	top->awaited_for = !top->paused && waited >= allowed ? waited : 0;
	if (top->paused)
		return -1;
	return top->awaited_for > 0 ? 1000 : (int)((allowed - waited) * 1000) + 1;
}

static void answer_keys(struct session *session)
{
	struct top *top = &session->top;

	for (int key; !top->quits && (key = screen_next_key());) {
		bool was_paused = top->paused;
		double interval = top->interval;

		keys_answer(top, key);
		if (top->paused != was_paused ||
		    (top->interval != interval && top->awaited_for <= 0))
			session->expected_since = feed_clock();
	}
}

static void watch(struct session *session)
{
	struct top *top = &session->top;

	session->expected_since = feed_clock();
	while (!top->quits && !session->failure) {
		struct wishes wishes = wishes_of(top);
		int milliseconds = note_delay(session);

		feed_wish(session->feed, &wishes);
		frame_draw(top);
		if (!screen_wait(feed_descriptor(session->feed), milliseconds))
			return;

		/* First, since a key means what was on the screen when it was pressed. */
		answer_keys(session);
		take_news(session);
	}
}

static enum exit_status show(struct session *session, const struct options *options)
{
	struct wishes wishes = wishes_of(&session->top);

	if (!screen_open())
		return EXIT_UNMET;
	if (!feed_start(session->feed, &wishes)) {
		int cause = errno;

		screen_close();
		complain("cannot start a thread: %s", strerror(cause));
		return EXIT_UNMET;
	}
	watch(session);
	screen_close();
	if (session->failure)
		return feed_fail(session->feed, session->failure);
	if (!options->strict || !session->had_problems)
		return EXIT_ANSWERED;
	complain("there were problems; 'accelctl doctor' shows those that last");
	return EXIT_UNMET;
}

static void top_free(struct top *top)
{
	target_release(&top->target);
	roster_free(&top->roster);
	history_free(&top->history);
	rows_free(&top->rows);
	free(top->devices);
	free(top->notice);
	accel_topology_free(top->topology);
	snapshot_free(top->snapshot);
}

static enum exit_status run(const struct options *options)
{
	const char *named = options->machine ? options->machine : getenv("ACCELCTL_MACHINE");
	char host[HOST_NAME_MAX + 1] = "";
	struct accel_error *error = NULL;
	struct session session = { .top.interval = DEFAULT_INTERVAL };

	if (options_refuse(options, NAMES("--json", "--csv", "--fields"),
			   "try 'accelctl sample'") ||
	    !option_seconds(options, "--interval", MIN_INTERVAL_SECONDS, &session.top.interval))
		return EXIT_BAD_USAGE;
	if (!screen_check())
		return EXIT_UNMET;
	session.feed = feed_open(options, &error);
	if (!session.feed)
		return fail_with(error);
	gethostname(host, sizeof(host) - 1);
	session.top.is_live = feed_is_live(session.feed);
	session.top.machine_name = !named || !*named	 ? host
				   : !strcmp(named, "-") ? "standard input"
				   : *basename(named)	 ? basename(named)
							 : named;

	enum exit_status status = show(&session, options);

	top_free(&session.top);
	if (!feed_close(session.feed))
		_exit((int)status);
	return status;
}

const struct command *command_at(size_t index)
{
	static const struct flag flags[] = { TOP_FLAGS, { 0 } };
	static const struct command top = {
		.name = "top", .run = run, .print_help = print_help, .flags = flags
	};

	return index ? NULL : &top;
}

void commands_print_help(void)
{
	print_help();
}
