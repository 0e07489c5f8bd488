/* SPDX-License-Identifier: MIT */
/* Flags for "docker run" and "podman run". They are one line of words that need no quoting. */
#include "export/container.h"

/* A file's type, and whether its group and others may read and write it. */
#define MODE_MASK 0170066U
#define GROUP_ONLY_DEVICE_MODE 0020060U

/* The group that a user other than root must be in to open the file, or 0. */
static uint32_t group_needed(struct host *host, const struct edit *edit)
{
	struct file_status status;

	if (edit->type != EDIT_DEVICE_FILE || host_status(host, edit->text, &status))
		return 0;
	return (status.mode & MODE_MASK) == GROUP_ONLY_DEVICE_MODE ? status.group : 0;
}

/* By number, since the image's "render" is seldom the host's. */
static void write_groups(struct export_state *state, const struct edits *edits)
{
	for (size_t i = 0; i < edits->count; i++) {
		uint32_t group = group_needed(state->host, &edits->items[i]);

		for (size_t j = 0; group && j < i; j++)
			if (group_needed(state->host, &edits->items[j]) == group)
				group = 0;
		if (group)
			buffer_printf(&state->text, " --group-add=%u", group);
	}
}

static void write_edit(struct buffer *out, const struct edit *edit)
{
	const char *space = out->size ? " " : "";

	/* Not --volume, with which docker makes a directory in place of a file that has gone. */
	if (edit->type == EDIT_MOUNT)
		buffer_printf(out, "%s--mount=type=bind,source=%s,target=%s,readonly", space,
			      edit->text, edit->target);
	else
		buffer_printf(out, "%s--%s=%s", space,
			      edit->type == EDIT_DEVICE_FILE ? "device" : "env", edit->text);
}

static void write_docker(struct export_state *state)
{
	const struct accel_selection *chosen = state->chosen;
	struct buffer *out = &state->text;
	struct edits edits = { 0 };

	for (size_t i = 0; i < chosen->count; i++)
		edits_add_own(state, &edits, chosen->devices[i]);
	for (size_t i = 0; i < chosen->count; i++)
		if (!i || !devices_share_edits(chosen->devices[i - 1], chosen->devices[i]))
			edits_add_shared(state, &edits, chosen->devices[i]);
	for (size_t i = 0; i < edits.count; i++)
		write_edit(out, &edits.items[i]);
	write_groups(state, &edits);
	if (chosen->inventory->simulated)
		buffer_printf(out, " --label=accelctl.local/simulated=true");
	buffer_printf(out, "\n");
	edits_release(&edits);
}

const struct export_format docker_format = {
	.name = "docker", .needs_access = true, .needs_device_files = true, .write = write_docker
};
