/* SPDX-License-Identifier: MIT */
/* What surrounds every view: the tabs, the machine's totals, and the keys at the foot. */
#include <math.h>
#include <time.h>

#include "top.h"

#define LEAST_WIDTH 40
#define LEAST_HEIGHT 8
#define ROOMY_WIDTH 100
#define ROOMY_HEIGHT 30

static const char *origin_of(const struct top *top)
{
	if (!top->snapshot || top->is_live)
		return NULL;

	const struct accel_inventory *inventory = accel_sample_get_inventory(top->snapshot->sample);

	if (accel_inventory_is_simulated(inventory))
		return " SIMULATED ";
	return accel_inventory_get_machine_kind(inventory) == ACCEL_MACHINE_CAPTURE ? " REPLAY "
										    : " NOT LIVE ";
}

static void draw_tabs(const struct top *top, struct pen pen)
{
	static const char *const names[] = { "Overview", "Graphs", "Processes", "Topology",
					     "Details" };
	time_t moment = top->snapshot ? (time_t)accel_sample_get_time(top->snapshot->sample) : 0;
	bool roomy = pen.end >= ROOMY_WIDTH;
	char clock[16];
	struct tm parts;

	if (top->paused)
		pen_put_last(&pen, STYLE_CHOSEN, " PAUSED ");
	else if (moment && localtime_r(&moment, &parts) &&
		 strftime(clock, sizeof(clock), "%T", &parts))
		pen_put_last(&pen, STYLE_DIM, clock);
	pen_put_last(&pen, STYLE_PLAIN, " ");
	if (origin_of(top))
		pen_put_last(&pen, STYLE_BADGE, origin_of(top));
	if (roomy)
		pen_put(&pen, STYLE_ACCENT, " accelctl top  ");
	for (enum view view = 0; view < VIEW_COUNT; view++) {
		bool open = view == top->view && !top->shows_help;

		pen_print(&pen, open ? STYLE_CHOSEN : STYLE_DIM, " %d", view + 1);
		pen_print(&pen, open ? STYLE_CHOSEN : STYLE_PLAIN, " %s ", names[view]);
	}
}

/* The mean use, the sums of memory and power, and the hottest; and of how many, if not of all. */
static void draw_total(const struct top *top, struct pen *pen, enum metric metric)
{
	static const char *const names[] = { "util", "mem", "power", "max" };
	struct gauge total = { 0 };
	int count = 0;

	for (int i = 0; i < top->device_count; i++) {
		struct gauge part = top_metric(top, top->devices[i], metric);

		if (isnan(part.value) || (metric == METRIC_POWER && part.unit != ACCEL_UNIT_WATTS))
			continue;
		total.value = metric == METRIC_TEMPERATURE && count ? MAX(total.value, part.value)
								    : total.value + part.value;
		total.whole += part.whole;
		total.unit = part.unit;
		total.status = MAX(total.status, part.status);
		count++;
	}
	if (!count)
		return;
	if (metric == METRIC_UTILIZATION)
		total.value /= count;

	struct label value = gauge_label(&total, metric == METRIC_MEMORY || COLS >= ROOMY_WIDTH);
	struct label share = count < top->device_count
				     ? label_of(" (%d/%d)", count, top->device_count)
				     : label_of("%s", "");

	if (pen->x + 3 + text_width(names[metric]) + text_width(value.text) +
		    text_width(share.text) >
	    pen->end)
		return;
	pen_print(pen, metric_style(metric), "  %s ", names[metric]);
	pen_put(pen, gauge_text_style(&total), value.text);
	pen_put(pen, STYLE_DIM, share.text);
}

static void draw_summary(const struct top *top, struct pen pen)
{
	int unhealthy = 0;

	for (int i = 0; i < top->device_count; i++)
		unhealthy += top_condition(top, top->devices[i]).is_unhealthy;
	if (top->awaited_for > 0)
		pen_put_last(&pen, STYLE_WARNING,
			     label_of(" no reading for %s", label_of_seconds(top->awaited_for).text)
				     .text);
	else if (unhealthy)
		pen_put_last(&pen, STYLE_BAD, label_of(" %d unhealthy", unhealthy).text);
	pen.x++;
	pen_cell(&pen, STYLE_STRONG, -MIN(text_width(top->machine_name), COLS / 4),
		 top->machine_name);
	if (!top->snapshot)
		return;
	pen_print(&pen, STYLE_DIM, "  %d device%s", top->device_count,
		  top->device_count == 1 ? "" : "s");
	for (enum metric metric = 0; metric < METRIC_COUNT && top->device_count > 1; metric++)
		draw_total(top, &pen, metric);
}

/* One that does not fit is left out. */
static void draw_key(struct pen *pen, const char *key, const char *action)
{
	if (pen->x + text_width(key) + text_width(action) + 3 > pen->end)
		return;
	pen_print(pen, STYLE_ACCENT, " %s", key);
	pen_print(pen, STYLE_DIM, " %s ", action);
}

static void draw_view_keys(const struct top *top, struct pen *pen)
{
	if (top->shows_help || top->view == VIEW_DETAILS) {
		draw_key(pen, glyphs->up_down, "scroll");
		if (!top->shows_help)
			draw_key(pen, glyphs->left_right, "device");
		draw_key(pen, "Esc", "back");
	} else if (top->view == VIEW_PROCESSES) {
		draw_key(pen, "/", "filter");
		draw_key(pen, "s", "sort");
		draw_key(pen, "r", "reverse");
		if (top->is_live)
			draw_key(pen, "k", "signal");
		draw_key(pen, glyphs->up_down, "process");
	} else {
		draw_key(pen, glyphs->up_down, "device");
		draw_key(pen, "Enter", "details");
		if (top->view == VIEW_GRAPHS && top->devices_across)
			draw_key(pen, "m", "metric");
		if (top->view == VIEW_OVERVIEW && (top->devices_across || top->prefers_list))
			draw_key(pen, "g", top->prefers_list ? "grid" : "list");
		if (top->view == VIEW_OVERVIEW) {
			draw_key(pen, "/", "filter");
			draw_key(pen, "s", "sort");
		}
	}
	draw_key(pen, "Tab", "view");
	draw_key(pen, "+-", label_of("every %g s", top->interval).text);
}

static void draw_foot(const struct top *top, struct pen pen)
{
	if (top->target.pid) {
		draw_key(&pen, "y", "send");
		draw_key(&pen, glyphs->left_right, "signal");
		draw_key(&pen, "Esc", "cancel");
		return;
	}

	struct pen last = { pen.end - (top->edits_filter ? 23 : 26), pen.y, pen.end };

	pen.end = last.x;
	if (top->edits_filter) {
		draw_key(&last, "Enter", "keep");
		draw_key(&last, "Esc", "clear");
		pen_put(&pen, STYLE_ACCENT, " Filter: ");
		pen_put(&pen, STYLE_PLAIN, top->roster.filter);
		pen_put(&pen, STYLE_CHOSEN, " ");
	} else if (*top->message) {
		pen.end = last.end;
		pen_print(&pen, top->message_style, " %s", top->message);
	} else {
		draw_key(&last, "p", top->paused ? "go on" : "pause");
		draw_key(&last, "?", "help");
		draw_key(&last, "q", "quit");
		draw_view_keys(top, &pen);
	}
}

static void draw_emptiness(const struct top *top, struct area area)
{
	struct page page = { .area = { area.x + 1, area.y + 1, area.width - 2, area.height - 1 } };
	const struct accel_error *problem;

	page_wrap(&page, page_next_line(&page), STYLE_PLAIN,
		  top->snapshot ? "No GPUs or other accelerators were found."
				: "Looking for devices...");
	if (top->snapshot && top->is_live)
		page_wrap(&page, page_next_line(&page), STYLE_DIM,
			  "To try a simulated machine, add --machine demo:h100.");
	for (size_t i = 0; top->snapshot && (problem = top_problem(top, i)); i++)
		page_wrap(&page, page_next_line(&page), STYLE_WARNING,
			  accel_error_get_message(problem));
}

/* A page's length is known only when it has been drawn, so it is first drawn with no room. */
static void draw_page(struct top *top, struct area area,
		      int (*draw)(const struct top *top, struct area area))
{
	int length = draw(top, (struct area){ area.x, area.y, area.width - 1, 0 });
	int hidden = MAX(0, length - area.height);

	top->scroll = MIN(top->scroll, hidden);
	area.width--;
	draw(top, area);
	for (int line = 0; hidden && line < area.height; line++) {
		struct pen pen = { area.x + area.width, area.y + line, area.x + area.width + 1 };
		int size = MAX(1, area.height * area.height / length);
		int start = top->scroll * (area.height - size) / hidden;

		if (line >= start && line < start + size)
			pen_put(&pen, STYLE_ACCENT, glyphs->upright);
	}
}

static void draw_view(struct top *top, struct area area)
{
	top->devices_across = 0;
	top->page_height = MAX(1, area.height - 2);
	if (top->shows_help)
		draw_page(top, area, help_draw);
	else if (!top->device_count)
		draw_emptiness(top, area);
	else if (top->view == VIEW_OVERVIEW)
		overview_draw(top, area);
	else if (top->view == VIEW_GRAPHS)
		graphs_draw(top, area);
	else if (top->view == VIEW_PROCESSES)
		processes_draw(top, area);
	else if (top->view == VIEW_TOPOLOGY)
		topology_draw(top, area);
	else
		draw_page(top, area, details_draw);
	if (top->target.pid)
		confirmation_draw(&top->target, area);
}

void frame_draw(struct top *top)
{
	struct area area = { 0, 0, COLS, LINES };
	struct pen first = area_take_line(&area);
	int spacing = LINES >= ROOMY_HEIGHT;

	erase();
	if (COLS < LEAST_WIDTH || LINES < LEAST_HEIGHT) {
		/* What cannot be read cannot be confirmed. */
		target_release(&top->target);
		pen_put(&first, STYLE_PLAIN, "Too small; q quits");
		refresh();
		return;
	}
	draw_tabs(top, first);
	draw_summary(top, area_take_line(&area));
	if (top->notice && top->awaited_for > 0) {
		struct pen pen = area_take_line(&area);

		pen_print(&pen, STYLE_WARNING, " %s", top->notice);
	} else {
		area_take(&area, spacing);
	}
	draw_view(top, area_take(&area, area.height - 1 - spacing));
	area_take(&area, spacing);
	draw_foot(top, area_take_line(&area));
	refresh();
}
