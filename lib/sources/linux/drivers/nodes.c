/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/nodes.h"

#include <stdio.h>

#include "util/error_numbers.h"
#include "util/text.h"

void nodes_require(struct card *card, const char *node, const char *control_node)
{
	struct host *host = card->directory.host;
	struct sink *sink = card_sink(card);
	const char *blocked = NULL;

	emit_text(sink, ATTR_NODE, node);
	emit_text(sink, ATTR_CONTROL_NODE, control_node);
	if (!host_is_live(host))
		return;
	if (!host_may_use(host, node))
		blocked = node;
	else if (control_node && !host_may_use(host, control_node))
		blocked = control_node;
	emit_number(sink, ATTR_ACCESSIBLE, !blocked);
	emit_text(sink, ATTR_BLOCKED_NODE, blocked);
}

void nodes_find_drm(struct card *card)
{
	nodes_find_drm_of(card, &card->directory);
}

void nodes_find_drm_of(struct card *card, const struct directory *owner)
{
	struct name_list list = directory_list(owner, "drm", "");

	for (size_t i = 0; i < list.count; i++) {
		if (card->drm_card < 0)
			card->drm_card = text_numbered(list.names[i], "card");
		if (card->drm_render < 0)
			card->drm_render = text_numbered(list.names[i], "renderD");
	}
	name_list_free(&list);

	/* Never the card node: whoever opens that first becomes the display's master. */
	if (card->drm_render >= 0)
		snprintf(card->query_node, sizeof(card->query_node), "/dev/dri/renderD%d",
			 card->drm_render);
}

void nodes_emit_drm(struct card *card, const char *control_node)
{
	if (card->drm_render >= 0)
		nodes_require(card, path_of("/dev/dri/renderD%d", card->drm_render).text,
			      control_node);
	if (card->drm_card >= 0)
		emit_format(card_sink(card), ATTR_NODE, "/dev/dri/card%d", card->drm_card);
}

int nodes_describe_accel(struct card *card)
{
	return nodes_describe_accel_of(card, &card->directory);
}

int nodes_describe_accel_of(struct card *card, const struct directory *owner)
{
	int number = directory_first_numbered(owner, "accel", "accel");

	if (number >= 0)
		nodes_require(card, path_of("/dev/accel/accel%d", number).text, NULL);
	emit_number(card_sink(card), ATTR_ALIAS_ACCEL, number);
	return number;
}

void describe_module_version(struct card *card, const char *module)
{
	struct directory modules = card_root(card, "/sys/module");

	sysfs_emit_text(&modules, path_of("%s/version", module).text, ATTR_DRIVER_VERSION);
}

int nodes_open_query(struct card *card, struct host_device *node)
{
	if (!*card->query_node)
		return -ERR_NOENT;
	set_operation(card_sink(card), card->query_node);

	int error = host_device_open(card->directory.host, card->query_node, DEVICE_READ, node);

	/* ERR_PERM is the device cgroup's refusal. */
	return error == -ERR_PERM ? -ERR_ACCES : error;
}

int nodes_query(struct card *card, unsigned long request, void *argument, const char *layout)
{
	struct host_device node;
	int error = nodes_open_query(card, &node);

	if (error)
		return error;
	error = host_device_ioctl(&node, request, argument, layout);
	host_device_close(&node);
	return error;
}

void nodes_query_failed(struct card *card, struct sample_builder *builder, struct field_set fields,
			int error)
{
	builder_add_status(builder, fields, sysfs_failure(builder->sink, card->query_node, error));
}

void nodes_sample(struct card *card, struct sample_builder *builder, struct field_set fields,
		  void (*query)(struct card *card, struct host_device *node,
				struct sample_builder *builder))
{
	struct host_device node;

	if (!builder_needs_any(builder, fields))
		return;

	int error = nodes_open_query(card, &node);

	/* The memory's size is asked of the same node, so it is missing for the same reason. */
	if (error) {
		field_set_add(&fields, ACCEL_FIELD_MEMORY_TOTAL);
		nodes_query_failed(card, builder, fields, error);
		return;
	}
	query(card, &node, builder);
	host_device_close(&node);
}
