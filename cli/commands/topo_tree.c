/* SPDX-License-Identifier: MIT */
/* A topology as a tree of NUMA nodes, host bridges and switches, in text and for Graphviz. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/message.h"
#include "common/terminal.h"
#include "common/text.h"
#include "topo_output.h"

/* NOLINTBEGIN(misc-no-recursion): the tree is no deeper than the bus */

enum branch_kind {
	BRANCH_NUMA,
	BRANCH_BRIDGE,
	BRANCH_DEVICE,
	BRANCH_INTERFACE,
};

struct branch {
	enum branch_kind kind;
	char *name, *detail;
	size_t number; /* in the picture */
	struct branch *first, *next;
};

/* Takes over the name. The branches above a leaf are shared. */
static struct branch *tree_insert(struct branch *parent, enum branch_kind kind, char *name,
				  size_t *count)
{
	struct branch **place = &parent->first;

	while (*place && (kind >= BRANCH_DEVICE || (*place)->kind != kind ||
			  strcmp((*place)->name, name) != 0))
		place = &(*place)->next;
	if (*place) {
		free(name);
	} else {
		*place = check_alloc(malloc(sizeof(**place)));
		**place = (struct branch){ .kind = kind, .name = name, .number = (*count)++ };
	}
	return *place;
}

static struct branch *insert_numa_node(struct branch *root, int numa_node, size_t *count)
{
	if (numa_node < 0)
		return tree_insert(root, BRANCH_NUMA, text_copy("Machine"), count);
	return tree_insert(root, BRANCH_NUMA, text_format("NUMA node %d", numa_node), count);
}

static bool is_host_bridge(const struct branch *branch)
{
	return branch->kind == BRANCH_BRIDGE && !strncmp(branch->name, "pci", 3);
}

/* Below a port there is one card, so its interfaces make one leaf. */
static void add_interface(struct branch *port, const char *name, bool is_rdma, size_t *count)
{
	struct branch *leaf = port->first;

	if (leaf && leaf->kind == BRANCH_INTERFACE && !is_host_bridge(port))
		text_join(&leaf->name, ", ", name);
	else
		leaf = tree_insert(port, BRANCH_INTERFACE, text_copy(name), count);
	free(leaf->detail);
	leaf->detail = text_copy(is_rdma ? "RDMA" : "network");
}

/* A device's number in the picture is its place in the view. */
static struct branch tree_build(const struct topo_view *view)
{
	const struct accel_topology *topology = view->topology;
	struct branch root = { 0 };
	size_t count = view->count;
	const char *bridge;

	for (size_t i = 0; i < view->count; i++) {
		const struct accel_device *device = view->devices[i];
		struct branch *at =
			insert_numa_node(&root, accel_device_get_numa_node(device), &count);

		if (!at->detail && accel_device_get_cpus(device) &&
		    accel_device_get_numa_node(device) >= 0)
			at->detail = text_format("CPUs %s", accel_device_get_cpus(device));
		for (size_t depth = 0;
		     (bridge = accel_topology_get_bridge(topology, device, depth)); depth++)
			at = tree_insert(at, BRANCH_BRIDGE, text_copy(bridge), &count);
		at = tree_insert(at, BRANCH_DEVICE,
				 text_format("%zu: %s", accel_device_get_index(device),
					     accel_device_get_name(device)),
				 &count);
		at->number = i;
		at->detail = text_copy(accel_device_get_pci_address(device));
	}
	for (size_t i = 0; accel_topology_get_interface_bridge(topology, i, 0); i++) {
		struct branch *at = insert_numa_node(
			&root, accel_topology_get_interface_numa_node(topology, i), &count);

		for (size_t depth = 0;
		     (bridge = accel_topology_get_interface_bridge(topology, i, depth)); depth++)
			at = tree_insert(at, BRANCH_BRIDGE, text_copy(bridge), &count);
		add_interface(at, accel_topology_get_interface(topology, i),
			      accel_topology_interface_is_rdma(topology, i), &count);
	}
	return root;
}

static void tree_free(struct branch *branch)
{
	for (struct branch *next; branch; branch = next) {
		next = branch->next;
		tree_free(branch->first);
		free(branch->name);
		free(branch->detail);
		free(branch);
	}
}

/* Only bridges with more than one child are shown. */
static const struct branch *skip_ports(const struct branch *branch)
{
	while (branch->kind == BRANCH_BRIDGE && !is_host_bridge(branch) && !branch->first->next)
		branch = branch->first;
	return branch;
}

static const char *title_of(const struct branch *branch)
{
	if (branch->kind != BRANCH_BRIDGE)
		return "";
	if (is_host_bridge(branch))
		return "Host bridge ";
	return branch->first->kind == BRANCH_BRIDGE ? "PCIe switch " : "PCIe port ";
}

static void print_branch(const struct branch *branch, const char *indent)
{
	static const char *const lines[2][4] = { { "|- ", "`- ", "|  ", "   " },
						 { "\u251c\u2500 ", "\u2514\u2500 ", "\u2502  ",
						   "   " } };
	static const enum color colors[] = { [BRANCH_NUMA] = TEXT_HEADING,
					     [BRANCH_DEVICE] = TEXT_GOOD,
					     [BRANCH_INTERFACE] = TEXT_FAIR };

	fputs(title_of(branch), stdout);
	print_in_color(branch->name, colors[branch->kind]);
	printf("%s%s%s\n", branch->detail ? " (" : "", branch->detail ? branch->detail : "",
	       branch->detail ? ")" : "");
	for (const struct branch *child = branch->first; child; child = child->next) {
		char *deeper =
			text_format("%s%s", indent, lines[locale_is_utf8()][2 + !child->next]);

		printf("%s%s", indent, lines[locale_is_utf8()][!child->next]);
		print_branch(skip_ports(child), deeper);
		free(deeper);
	}
}

static const struct accel_link *fabric_between(const struct topo_view *view, size_t from, size_t to)
{
	const struct accel_link *link =
		accel_topology_get_link(view->topology, view->devices[from], view->devices[to]);

	return accel_link_get_count(link) > 0 ? link : NULL;
}

/* A line for each device, on which the peers with the same label are grouped. */
static void print_fabric(const struct topo_view *view)
{
	const char *heading = "\nFabric\n";

	for (size_t from = 0; from < view->count; from++) {
		const char *last = NULL;

		for (size_t to = 0; to < view->count; to++) {
			const struct accel_link *link = fabric_between(view, from, to);

			if (!link)
				continue;
			if (!last)
				printf("%s  %zu:", heading,
				       accel_device_get_index(view->devices[from]));
			if (last && !strcmp(last, accel_link_get_label(link)))
				putchar(',');
			else
				printf("%s %s to ", last ? ";" : "", accel_link_get_label(link));
			printf("%zu", accel_device_get_index(view->devices[to]));
			last = accel_link_get_label(link);
			heading = "";
		}
		if (last)
			putchar('\n');
	}
}

void topo_print_tree(const struct topo_view *view)
{
	struct branch root = tree_build(view);

	for (const struct branch *node = root.first; node; node = node->next)
		print_branch(node, "");
	print_fabric(view);
	tree_free(root.first);
}

static void print_escaped(const char *text)
{
	for (; *text; text++) {
		if (*text == '&')
			fputs("&amp;", stdout);
		else if (*text == '"' || *text == '\\')
			printf("\\%c", *text);
		else
			putchar(*text);
	}
}

static void draw_branch(const struct branch *branch)
{
	static const char *const fills[] = { [BRANCH_NUMA] = "#dbe7f6",
					     [BRANCH_BRIDGE] = "#f0f0f0",
					     [BRANCH_DEVICE] = "#d5efd0",
					     [BRANCH_INTERFACE] = "#fdeccb" };

	printf("\tn%zu [fillcolor=\"%s\", label=\"%s%s", branch->number, fills[branch->kind],
	       title_of(branch), *title_of(branch) ? "\\n" : "");
	print_escaped(branch->name);
	if (branch->detail) {
		fputs("\\n", stdout);
		print_escaped(branch->detail);
	}
	puts("\"];");
	for (const struct branch *child = branch->first; child; child = child->next) {
		draw_branch(skip_ports(child));
		printf("\tn%zu -- n%zu;\n", branch->number, skip_ports(child)->number);
	}
}

/* NOLINTEND(misc-no-recursion) */

/* The device's best link through a switch, or through an even mesh; or NULL. */
static const struct accel_link *link_to_hub(const struct topo_view *view, size_t from, bool is_mesh)
{
	const struct accel_link *best = NULL;

	for (size_t to = 0; to < view->count; to++) {
		const struct accel_link *link = fabric_between(view, from, to);

		if (link && (is_mesh || accel_link_is_switched(link)) &&
		    (!best || accel_link_get_count(link) > accel_link_get_count(best)))
			best = link;
	}
	return best;
}

static bool is_even_mesh(const struct topo_view *view)
{
	for (size_t i = 0; i < view->count * view->count; i++) {
		const struct accel_link *link =
			fabric_between(view, i / view->count, i % view->count);

		if (i / view->count != i % view->count &&
		    (!link || accel_link_is_switched(link) ||
		     strcmp(accel_link_get_label(link),
			    accel_link_get_label(fabric_between(view, 0, 1))) != 0))
			return false;
	}
	return view->count > 4;
}

static void draw_fabric(const struct topo_view *view)
{
	bool is_mesh = is_even_mesh(view), has_hub = false;

	puts("\tedge [color=\"#2e8b57\", fontcolor=\"#2e8b57\", penwidth=1.6];");
	for (size_t from = 0; from < view->count; from++) {
		const struct accel_link *link = link_to_hub(view, from, is_mesh);

		has_hub |= link != NULL;
		if (link)
			printf("\tn%zu -- hub [label=\"%s\", weight=0];\n", from,
			       accel_link_get_label(link));
		for (size_t to = from + 1; !is_mesh && to < view->count; to++) {
			link = fabric_between(view, from, to);
			if (!link || accel_link_is_switched(link))
				continue;

			const char *label = accel_link_get_label(link);

			printf("\tn%zu -- n%zu [tooltip=\"%s\", xlabel=\"%s\", constraint=false];\n",
			       from, to, label, accel_link_get_count(link) > 1 ? label : "");
		}
	}
	if (has_hub)
		printf("\thub [fillcolor=\"#a9dba0\", label=\"%s\"];\n",
		       is_mesh ? "Every pair is\\nlinked directly" : "Fabric switches");
}

void topo_print_dot(const struct topo_view *view)
{
	const struct accel_inventory *inventory = accel_topology_get_inventory(view->topology);
	struct branch root = tree_build(view);

	puts("graph machine {\n"
	     "\tgraph [rankdir=LR, fontname=\"sans-serif\", fontsize=11, labelloc=t, nodesep=0.15, ordering=out];\n"
	     "\tnode [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\", fontsize=10];\n"
	     "\tedge [color=\"#777777\", fontname=\"sans-serif\", fontsize=9];");
	printf("\tlabel=\"%sGrey lines are PCIe. Green lines are fabric links (one link, unless labelled).\";\n",
	       accel_inventory_is_simulated(inventory) ? "Simulated machine\\n" : "");
	for (const struct branch *node = root.first; node; node = node->next)
		draw_branch(node);
	draw_fabric(view);
	puts("}");
	tree_free(root.first);
}
