/* SPDX-License-Identifier: MIT */
/* A tile for each device, where there are too many for a line each. */
#include "top.h"

#define MIN_TILE_WIDTH 13
#define WIDE_TILE 44
#define MIN_GAUGE_WIDTH 9
#define TEMPERATURE_WIDTH 6

/* A title above the tiles, and the chosen device's line and its heading below. */
#define OTHER_LINES 3

static void draw_tile(const struct top *top, struct line_writer writer, int place, int index_width,
		      int gauges, bool with_temperature)
{
	const struct accel_device *device = top->devices[place];
	struct condition condition = top_condition(top, device);
	bool chosen = place == top->chosen, notable = condition.style == STYLE_WARNING;
	enum style style = condition.is_unhealthy || notable ? condition.style : STYLE_DIM;

	writer_put(&writer, chosen ? STYLE_CHOSEN : style, chosen ? glyphs->cursor : " ");
	writer_cell(&writer, chosen ? STYLE_CHOSEN : style, index_width, device_label(device).text);
	if (condition.is_unhealthy)
		writer_put(&writer, style, "!");
	else
		writer_put(&writer, style, notable ? glyphs->throttled : " ");
	if (with_temperature) {
		struct gauge gauge = top_metric(top, device, METRIC_TEMPERATURE);

		gauge_draw_number((struct line_writer){ .x = writer.end - TEMPERATURE_WIDTH,
							.y = writer.y,
							.end = writer.end },
				  &gauge);
		writer.end -= TEMPERATURE_WIDTH - 1;
	}

	int width = (writer.end - writer.x + !with_temperature) / gauges;

	for (int i = 0; i < gauges; i++) {
		struct gauge gauge =
			top_metric(top, device, gauges > 1 ? (enum metric)i : top->metric);

		gauge_draw(writer_take(&writer, width - 1), &gauge,
			   gauge.unit == ACCEL_UNIT_BYTES ? 5 : 4, false);
		writer_take(&writer, 1);
	}
}

void device_grid_draw(struct top *top, struct area *area, int max)
{
	int count = top->device_count, room = MAX(1, max - OTHER_LINES);
	int across = MIN(MAX(howmany(count, room), area->width / WIDE_TILE),
			 area->width / MIN_TILE_WIDTH);
	int lines = howmany(count, across), width = area->width / across;
	int index_width = text_width(label_of("%d", count - 1).text);
	int inside = width - index_width - 3;
	int gauges = MAX(1, MIN((inside - TEMPERATURE_WIDTH) / (MIN_GAUGE_WIDTH + 1), 3));
	bool with_temperature = inside >= MIN_GAUGE_WIDTH + TEMPERATURE_WIDTH &&
				(gauges > 1 || top->metric != METRIC_TEMPERATURE);
	struct line_writer title = area_take_line(area);
	struct page page = { .area = area_take(area, MIN(lines, room)) };
	struct line_writer writer = { 0 };

	top->devices_across = across;
	top->first_line = scroll_to(top->first_line, top->chosen / across, room, lines);
	page.scroll = top->first_line;
	writer_title(&title, "Devices");
	for (int i = 0; i < gauges; i++) {
		enum metric metric = gauges > 1 ? (enum metric)i : top->metric;

		writer_print(&title, metric_style(metric), "%s ", metric_name(metric));
	}
	if (gauges == 1)
		writer_put(&title, STYLE_DIM, "(m changes) ");
	if (lines > room)
		writer_put_last(&title, STYLE_ACCENT, label_of(" %s", glyphs->up_down).text);
	writer_fill(&title, STYLE_RULE, glyphs->rule);
	for (int i = 0; i < count; i++) {
		if (i % across == 0)
			writer = page_next_line(&page);
		draw_tile(top, writer_take(&writer, width - 1), i, index_width, gauges,
			  with_temperature);
		writer_take(&writer, 1);
	}
	device_line_draw(top, area, top->devices[top->chosen]);
}
