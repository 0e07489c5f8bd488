/* SPDX-License-Identifier: MIT */
#include "sources/linux/drivers/device_files.h"

#include <stdio.h>

#include "util/error_numbers.h"
#include "util/text.h"

void card_require_file(struct card *card, const char *file, const char *control_file)
{
	struct host *host = card->directory.host;
	struct sink *sink = card_sink(card);
	const char *blocked = NULL;

	emit_text(sink, ATTR_DEVICE_FILE, file);
	emit_text(sink, ATTR_CONTROL_FILE, control_file);
	if (!host_is_live(host))
		return;
	if (!host_may_use(host, file))
		blocked = file;
	else if (control_file && !host_may_use(host, control_file))
		blocked = control_file;
	emit_number(sink, ATTR_ACCESSIBLE, !blocked);
	emit_text(sink, ATTR_BLOCKED_FILE, blocked);
}

void card_find_drm(struct card *card)
{
	card_find_drm_of(card, &card->directory);
}

void card_find_drm_of(struct card *card, const struct directory *owner)
{
	struct name_list list = directory_list(owner, "drm", "");

	for (size_t i = 0; i < list.count; i++) {
		if (card->drm_card < 0)
			card->drm_card = text_numbered(list.names[i], "card");
		if (card->drm_render < 0)
			card->drm_render = text_numbered(list.names[i], "renderD");
	}
	name_list_free(&list);

	/* Never the card file: whoever opens that first becomes the display's master. */
	if (card->drm_render >= 0)
		snprintf(card->query_file, sizeof(card->query_file), "/dev/dri/renderD%d",
			 card->drm_render);
}

void card_emit_drm(struct card *card, const char *control_file)
{
	if (card->drm_render >= 0)
		card_require_file(card, path_of("/dev/dri/renderD%d", card->drm_render).text,
				  control_file);
	if (card->drm_card >= 0)
		emit_format(card_sink(card), ATTR_DEVICE_FILE, "/dev/dri/card%d", card->drm_card);
}

int card_describe_accel(struct card *card)
{
	return card_describe_accel_of(card, &card->directory);
}

int card_describe_accel_of(struct card *card, const struct directory *owner)
{
	int number = directory_first_numbered(owner, "accel", "accel");

	if (number >= 0)
		card_require_file(card, path_of("/dev/accel/accel%d", number).text, NULL);
	emit_number(card_sink(card), ATTR_ALIAS_ACCEL, number);
	return number;
}

void describe_module_version(struct card *card, const char *module)
{
	struct directory modules = card_root(card, "/sys/module");

	sysfs_emit_text(&modules, path_of("%s/version", module).text, ATTR_DRIVER_VERSION);
}

int card_open_query(struct card *card, struct host_device *file)
{
	if (!*card->query_file)
		return -ERR_NOENT;
	set_operation(card_sink(card), card->query_file);

	int error = host_device_open(card->directory.host, card->query_file, DEVICE_READ, file);

	/* ERR_PERM is the device cgroup's refusal. */
	return error == -ERR_PERM ? -ERR_ACCES : error;
}

int card_query(struct card *card, unsigned long request, void *argument, const char *layout)
{
	struct host_device file;
	int error = card_open_query(card, &file);

	if (error)
		return error;
	error = host_device_ioctl(&file, request, argument, layout);
	host_device_close(&file);
	return error;
}

void card_query_failed(struct card *card, struct sample_builder *builder, struct field_set fields,
		       int error)
{
	builder_add_status(builder, fields, sysfs_failure(builder->sink, card->query_file, error));
}

void card_sample_by_query(struct card *card, struct sample_builder *builder,
			  struct field_set fields,
			  void (*query)(struct card *card, struct host_device *file,
					struct sample_builder *builder))
{
	struct host_device file;

	if (!builder_needs_any(builder, fields))
		return;

	int error = card_open_query(card, &file);

	/*
	 * The memory's size is asked of the same device file, so it is missing for the same reason.
	 */
	if (error) {
		field_set_add(&fields, ACCEL_FIELD_MEMORY_TOTAL);
		card_query_failed(card, builder, fields, error);
		return;
	}
	query(card, &file, builder);
	host_device_close(&file);
}
