/* SPDX-License-Identifier: MIT */
/* The matrix of links, and what is near each device. */
#include <stdlib.h>
#include <string.h>

#include "common/links.h"
#include "common/text.h"
#include "top.h"

#define INDEX_WIDTH 4
#define NAME_WIDTH 16
#define LOCALITY_WIDTH 22

static const struct accel_link *link_at(const struct top *top, int from, int to)
{
	return accel_topology_get_link(top->topology, top->devices[from], top->devices[to]);
}

static enum style style_of(enum accel_link_type type)
{
	if (type >= ACCEL_LINK_FABRIC)
		return STYLE_GOOD;
	if (type >= ACCEL_LINK_PXB)
		return STYLE_MEMORY;
	if (type == ACCEL_LINK_SYS)
		return STYLE_TEMPERATURE;
	return type < ACCEL_LINK_SYS ? STYLE_RULE : STYLE_PLAIN;
}

static struct label label_of_link(const struct accel_link *link)
{
	bool fabric_unknown = link_fabric_is_unknown(link);

	return label_of("%s%s%s", accel_link_get_label(link), fabric_unknown ? "*" : "",
			accel_link_get_peer_access(link) ? "" : "!");
}

static const char *meaning_of(enum accel_link_type type)
{
	static const char *const meanings[] = {
		[ACCEL_LINK_UNKNOWN] = "unknown path",
		[ACCEL_LINK_SELF] = "itself",
		[ACCEL_LINK_SYS] = "between NUMA nodes",
		[ACCEL_LINK_NODE] = "between host bridges of one NUMA node",
		[ACCEL_LINK_PHB] = "through one host bridge",
		[ACCEL_LINK_PXB] = "through several PCIe switches",
		[ACCEL_LINK_PIX] = "through one PCIe switch",
	};

	return type < ARRAY_SIZE(meanings) ? meanings[type] : accel_link_type_name(type);
}

/* One line for a kind of link from the chosen device: what it is, and where it leads. */
static void explain_link(const struct top *top, struct page *page, int first)
{
	const struct accel_link *link = link_at(top, top->chosen, first);
	struct label label = label_of_link(link);
	struct line_writer writer = page_next_line(page);
	int count = 0;

	for (int to = first; to < top->device_count; to++)
		count += !strcmp(label_of_link(link_at(top, top->chosen, to)).text, label.text);
	writer_take(&writer, 1);
	writer_cell(&writer, style_of(accel_link_get_type(link)), -8, label.text);
	writer_print(&writer, STYLE_PLAIN, "to %d device%s: %s", count, count == 1 ? "" : "s",
		     meaning_of(accel_link_get_type(link)));
	if (accel_link_is_switched(link))
		writer_put(&writer, STYLE_PLAIN, ", switched");
	if (accel_link_get_bandwidth(link) > 0)
		writer_print(&writer, STYLE_PLAIN, ", %.0f GB/s each way",
			     (double)accel_link_get_bandwidth(link) / 1e9);
	if (strchr(label.text, '*'))
		writer_put(&writer, STYLE_DIM, "; fabric links could not be read");
	if (strchr(label.text, '!'))
		writer_put(&writer, STYLE_WARNING, "; no peer access");
}

static bool is_first_of_kind(const struct top *top, int to)
{
	struct label label = label_of_link(link_at(top, top->chosen, to));

	for (int earlier = 0; earlier < to; earlier++)
		if (!strcmp(label_of_link(link_at(top, top->chosen, earlier)).text, label.text))
			return false;
	return to != top->chosen;
}

static void explain_interfaces(const struct top *top, struct page *page, bool rdma)
{
	const struct accel_device *device = top->devices[top->chosen];
	enum accel_link_type path = ACCEL_LINK_UNKNOWN;
	char *names = NULL;

	for (size_t i = 0; accel_topology_get_interface(top->topology, i); i++) {
		if (accel_topology_interface_is_rdma(top->topology, i) != rdma ||
		    !interface_is_nearest(top->topology, device, i))
			continue;
		path = accel_topology_get_interface_path(top->topology, device, i);
		text_join(&names, ", ", accel_topology_get_interface(top->topology, i));
	}
	if (!names)
		return;

	struct line_writer writer = page_next_line(page);

	writer_take(&writer, 1);
	writer_cell(&writer, style_of(path), -8, accel_link_type_label(path));
	writer_print(&writer, STYLE_PLAIN, "to %s %s: %s", rdma ? "RDMA" : "network", names,
		     meaning_of(path));
	free(names);
}

/* Returns how many lines it has. */
static int explain_chosen(const struct top *top, struct area area)
{
	const struct accel_device *device = top->devices[top->chosen];
	struct page page = { .area = area };
	struct line_writer writer = page_next_line(&page);
	const struct accel_error *problem;

	writer_title(&writer,
		     label_of("From %s %s", device_label(device).text, short_name(device)).text);
	if (accel_device_get_pci_address(device))
		writer_print(&writer, STYLE_DIM, "%s ", accel_device_get_pci_address(device));
	if (accel_device_get_numa_node(device) >= 0)
		writer_print(&writer, STYLE_DIM, " NUMA %d ", accel_device_get_numa_node(device));
	if (accel_device_get_cpus(device))
		writer_print(&writer, STYLE_DIM, " CPUs %s ", accel_device_get_cpus(device));
	writer_fill(&writer, STYLE_RULE, glyphs->rule);
	for (int to = 0; to < top->device_count; to++)
		if (is_first_of_kind(top, to))
			explain_link(top, &page, to);
	explain_interfaces(top, &page, true);
	explain_interfaces(top, &page, false);
	for (size_t i = 0; (problem = accel_topology_get_problem(top->topology, i)); i++) {
		writer = page_next_line(&page);
		writer_print(&writer, STYLE_WARNING, " ! %s", accel_error_get_message(problem));
	}
	return page.length;
}

/* The part of the matrix that is in view. */
struct window {
	int first, across, cell;
	bool names, locality;
};

static struct window frame_matrix(const struct top *top, int width)
{
	struct window window = { .cell = 4 };
	int count = top->device_count;

	for (int i = 0; i < count * count; i++)
		window.cell =
			MAX(window.cell,
			    1 + text_width(label_of_link(link_at(top, i / count, i % count)).text));

	int spare = width - INDEX_WIDTH - count * window.cell;

	window.names = spare >= NAME_WIDTH;
	window.locality = spare >= NAME_WIDTH + LOCALITY_WIDTH;
	window.cell += spare >= NAME_WIDTH + LOCALITY_WIDTH + count;
	window.across = MAX(1, MIN(count, (width - INDEX_WIDTH) / window.cell));
	window.first =
		scroll_to(top->chosen - window.across / 2, top->chosen, window.across, count);
	return window;
}

static void draw_row(const struct top *top, const struct window *window, struct line_writer writer,
		     int from)
{
	const struct accel_device *device = top->devices[from];
	enum style style = from == top->chosen ? STYLE_CHOSEN : STYLE_PLAIN;
	int node = accel_device_get_numa_node(device);

	writer_put(&writer, style, from == top->chosen ? glyphs->cursor : " ");
	writer_cell(&writer, style, INDEX_WIDTH - 1, device_label(device).text);
	if (window->names)
		writer_cell(&writer, style, -NAME_WIDTH, label_of(" %s", short_name(device)).text);
	for (int to = window->first; to < window->first + window->across; to++)
		writer_cell(&writer, style_of(accel_link_get_type(link_at(top, from, to))),
			    window->cell, label_of_link(link_at(top, from, to)).text);
	if (!window->locality)
		return;
	writer_cell(&writer, STYLE_PLAIN, 7, node < 0 ? "-" : label_of("%d", node).text);
	writer_print(&writer, STYLE_PLAIN, "  %s",
		     accel_device_get_cpus(device) ? accel_device_get_cpus(device) : "-");
}

void topology_draw(struct top *top, struct area area)
{
	struct line_writer heading = area_take_line(&area);

	if (!top->topology) {
		writer_put(&heading, STYLE_DIM, " Reading the topology...");
		return;
	}

	struct window window = frame_matrix(top, area.width);
	int below = MIN(explain_chosen(top, (struct area){ 0 }), area.height / 3);
	struct area matrix = area_take(&area, MIN(top->device_count, area.height - below));

	writer_cell(&heading, STYLE_DIM, INDEX_WIDTH, "#");
	writer_cell(&heading, STYLE_DIM, window.names ? -NAME_WIDTH : 0, " NAME");
	for (int to = window.first; to < window.first + window.across; to++)
		writer_cell(&heading, to == top->chosen ? STYLE_ACCENT : STYLE_DIM, window.cell,
			    device_label(top->devices[to]).text);
	if (window.locality)
		writer_put(&heading, STYLE_DIM, "   NUMA  CPUS");
	top->first_line = scroll_to(top->first_line, top->chosen, matrix.height, top->device_count);
	for (int from = top->first_line; matrix.height; from++)
		draw_row(top, &window, area_take_line(&matrix), from);
	area_take(&area, area.height > below);
	explain_chosen(top, area);
}
