/* SPDX-License-Identifier: MIT */
/* A device's name, its identifiers and its driver's version. */
#include "sources/level_zero/sysman.h"
#include "sources/serial.h"
#include "util/text.h"

/* In the order of its bytes, as Vulkan and OpenCL show it. It stays zero if the driver has none. */
static void emit_uuid(struct sink *sink, const uint8_t *id)
{
	static const uint8_t none[16];

	if (memcmp(id, none, sizeof(none)) != 0)
		emit_format(sink, ATTR_UUID,
			    "%02x%02x%02x%02x-%02x%02x-%02x%02x-%02x%02x-%02x%02x%02x%02x%02x%02x",
			    id[0], id[1], id[2], id[3], id[4], id[5], id[6], id[7], id[8], id[9],
			    id[10], id[11], id[12], id[13], id[14], id[15]);
}

/*
 * The driver copies these from telemetry or from a file. So they may be padded, be no text at all,
 * or fill their member with no NUL.
 */
static void emit_property(struct sink *sink, enum attribute_key key, const char *bytes, size_t size)
{
	struct strbuf copy = strfmt("%.*s", (int)size, bytes);

	for (const char *at = copy.text; *at; at++)
		if (*at < ' ' || *at > '~')
			return;
	emit_text(sink, key, serial_if_real(text_from_file(copy.text, strlen(copy.text))));
}

void sysman_describe_properties(struct sysman_task *task, struct sysman_gpu *gpu)
{
	sysman_device device = { .type = SYSMAN_TYPE_DEVICE, .core.type = SYSMAN_TYPE_CORE_DEVICE };
	sysman_result result = SYSMAN_GET(task, zesDeviceGetProperties, gpu->handle, &device);
	const char *name = device.core.name;

	if (sysman_evaluate(task, result) != ACCEL_STATUS_FRESH)
		return;
	if (!memchr(name, '\0', sizeof(device.core.name))) {
		sysman_report_bad_data(task);
		return;
	}

	/* A product that the driver does not know is "Intel(R) Graphics [0x56a0]". */
	if (!text_starts_nocase(name, "unknown") && !strstr(name, "[0x"))
		emit_text(task->sink, ATTR_NAME, name);
	emit_uuid(task->sink, device.core.uuid);
	emit_property(task->sink, ATTR_BOARD_ID, device.board_serial, sizeof(device.board_serial));
	emit_property(task->sink, ATTR_DRIVER_VERSION, device.driver_version,
		      sizeof(device.driver_version));
	if (device.core.flags & SYSMAN_IS_INTEGRATED)
		emit_number(task->sink, ATTR_INTEGRATED, 1);
	gpu->tiles = device.tiles;
}
