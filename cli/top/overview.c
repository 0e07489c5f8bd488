/* SPDX-License-Identifier: MIT */
/* The first view: it shares the screen among devices, alerts, graphs and processes. */
#include "top.h"

#define MIN_FOR_PROCESSES 4
#define MIN_FOR_GRAPHS 4
#define MAX_FOR_GRAPHS 12

struct alerts {
	struct area area;
	int count;
};

static void add_alert(struct alerts *alerts, enum style style, const char *subject,
		      const char *text)
{
	struct line_writer writer = area_take_line(&alerts->area);

	alerts->count++;
	writer_print(&writer, style, " ! %s%s", subject, *subject ? " " : "");
	writer_put(&writer, STYLE_PLAIN, text);
}

static void add_device_alerts(const struct top *top, struct alerts *alerts,
			      const struct accel_device *device)
{
	struct label subject = label_of("device %s:", device_label(device).text);
	const char *reason;

	/* A problem says why a device is lost or does not answer. */
	if (accel_device_get_state(device) >= ACCEL_STATE_UNRESPONSIVE)
		return;
	for (size_t i = 0; (reason = accel_device_get_health_reason(device, i)); i++)
		add_alert(alerts, top_condition(top, device).style, subject.text, reason);
}

/* Draws those that fit, and returns how many there are. */
static int draw_alerts(const struct top *top, struct area area)
{
	struct alerts alerts = { .area = area };
	const struct accel_error *problem;

	for (size_t i = 0; (problem = top_problem(top, i)); i++) {
		const char *source = accel_error_get_source(problem);

		add_alert(&alerts, STYLE_BAD, source ? label_of("%s:", source).text : "",
			  accel_error_get_message(problem));
	}
	for (int i = 0; i < top->device_count; i++)
		add_device_alerts(top, &alerts, top->devices[i]);
	if (area.height && alerts.count > area.height) {
		struct line_writer writer = { .x = area.x,
					      .y = area.y + area.height - 1,
					      .end = area.x + area.width };

		writer_put_last(
			&writer, STYLE_WARNING,
			label_of("%s +%d in Details", glyphs->ellipsis, alerts.count - area.height)
				.text);
	}
	return alerts.count;
}

void overview_draw(struct top *top, struct area area)
{
	int alerts = MIN(draw_alerts(top, (struct area){ 0 }), area.height / 7);
	int for_devices = MAX(2, area.height - alerts - MIN_FOR_PROCESSES);
	int spacing = area.height >= 26;
	int wanted_by_processes =
		MAX(MIN_FOR_PROCESSES, 2 + (int)top->process_table.unfiltered_count);
	bool crowded = 1 + (int)top->rows.count + alerts + 2 * spacing + MIN_FOR_GRAPHS +
			       MIN(wanted_by_processes, area.height / 3) >
		       area.height;

	if (top->device_count < for_devices || top->prefers_list)
		device_list_draw(top, &area, for_devices, crowded);
	else
		device_grid_draw(top, &area, for_devices);
	draw_alerts(top, area_take(&area, alerts));

	int spare = area.height - 2 * spacing;
	int for_processes = MAX(MIN_FOR_PROCESSES, MIN(wanted_by_processes, spare * 3 / 5));
	int for_graphs = MIN(spare - for_processes, MAX_FOR_GRAPHS);

	if (for_graphs >= MIN_FOR_GRAPHS) {
		area_take(&area, spacing);
		graphs_draw_device(top, area_take(&area, for_graphs), top->devices[top->chosen]);
	}
	area_take(&area, spacing && area.height > MIN_FOR_PROCESSES);
	processes_draw(top, area);
}
