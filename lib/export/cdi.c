/* SPDX-License-Identifier: MIT */
#include "export/cdi.h"

#include <string.h>

#include "export/container.h"
#include "export/names.h"
#include "util/text.h"

#define MAX_VENDOR_BYTES 253
#define MAX_CLASS_BYTES 63

struct spec {
	struct export_state *state;
	struct buffer *out;
	struct buffer names; /* those given out, each between spaces */
	bool one_driver;     /* then what the devices share is said once, for the whole spec */
};

/* Runtimes crash on a part of one letter. */
static bool is_part_of_kind(const char *part, size_t length, size_t max_length)
{
	char given[MAX_VENDOR_BYTES + 1], made[MAX_VENDOR_BYTES + 1];

	if (length < 2 || length > max_length || *part <= '9')
		return false;
	text_copy(given, length + 1, part);
	make_name(made, sizeof(made), given, "._-", '_');
	return text_equal(given, made);
}

bool cdi_kind_is_valid(const char *kind)
{
	const char *slash = strchr(kind, '/');

	return slash && is_part_of_kind(kind, (size_t)(slash - kind), MAX_VENDOR_BYTES) &&
	       is_part_of_kind(slash + 1, strlen(slash + 1), MAX_CLASS_BYTES);
}

/* Names that start with a digit came with 0.5.0, and dots in a class with 0.6.0. */
static const char *lowest_version(const char *kind)
{
	return strchr(kind + strcspn(kind, "/"), '.') ? "0.6.0" : "0.5.0";
}

/* JSON allows a raw DEL, but runtimes read the spec as YAML, which does not. */
void cdi_write_string(struct buffer *out, const char *text)
{
	buffer_append(out, "\"", 1);
	for (; *text; text++) {
		unsigned char byte = (unsigned char)*text;

		if (byte == '"' || byte == '\\')
			buffer_printf(out, "\\%c", byte);
		else if (byte < 0x20 || byte == 0x7f)
			buffer_printf(out, "\\u%04x", byte);
		else
			buffer_append(out, text, 1);
	}
	buffer_append(out, "\"", 1);
}

static void write_member(struct buffer *out, const char *key, const char *value)
{
	cdi_write_string(out, key);
	buffer_printf(out, ": ");
	cdi_write_string(out, value);
}

static void write_edit(struct buffer *out, const struct edit *edit)
{
	switch (edit->type) {
	case EDIT_DEVICE_FILE:
		buffer_printf(out, "{");
		write_member(out, "path", edit->text);
		buffer_printf(out, "}");
		break;
	case EDIT_MOUNT:
		buffer_printf(out, "{");
		write_member(out, "hostPath", edit->text);
		buffer_printf(out, ", ");
		write_member(out, "containerPath", edit->target);
		buffer_printf(out, ", \"options\": [\"bind\", \"ro\", \"nosuid\", \"nodev\"]}");
		break;
	case EDIT_VARIABLE:
		cdi_write_string(out, edit->text);
		break;
	}
}

void cdi_write_edits(struct buffer *out, const struct edits *edits, int indent)
{
	static const char *const keys[] = {
		[EDIT_DEVICE_FILE] = "deviceNodes", [EDIT_MOUNT] = "mounts", [EDIT_VARIABLE] = "env"
	};
	const char *comma = "";

	buffer_printf(out, "%*s\"containerEdits\": {", indent, "");
	for (enum edit_type type = 0; type < ARRAY_SIZE(keys); type++) {
		size_t written = 0;

		for (size_t i = 0; i < edits->count; i++) {
			if (edits->items[i].type != type)
				continue;
			if (!written)
				buffer_printf(out, "%s\n%*s\"%s\": [", comma, indent + 2, "",
					      keys[type]);
			buffer_printf(out, "%s\n%*s", written++ ? "," : "", indent + 4, "");
			write_edit(out, &edits->items[i]);
			comma = ",";
		}
		if (written)
			buffer_printf(out, "\n%*s]", indent + 2, "");
	}
	buffer_printf(out, "\n%*s}", indent, "");
}

static void write_entry(struct spec *spec, const char *name, const struct edits *edits)
{
	buffer_printf(spec->out, "%s    {\n      ", spec->names.size ? ",\n" : "");
	write_member(spec->out, "name", name);
	buffer_printf(spec->out, ",\n");
	cdi_write_edits(spec->out, edits, 6);
	buffer_printf(spec->out, "\n    }");
	buffer_printf(&spec->names, " %s ", name);
}

/*
 * One name given twice would make the whole spec invalid, and an id is whatever a saved file says.
 */
static void write_by_id(struct spec *spec, const struct accel_device *device,
			const struct edits *edits)
{
	char name[256];

	make_name(name, sizeof(name), device->id, "._-:", '_');
	if (name[strspn(name, "0123456789.")] && !text_equal(name, "all") &&
	    !(spec->names.data && strstr(spec->names.data, strfmt(" %s ", name).text)))
		write_entry(spec, name, edits);
	else
		lines_printf(
			&spec->state->notes,
			"device %s is named only by its index, as '%s' is not usable as a CDI name",
			device_number(device).text, device->id);
}

/* The entries that stand for a run of the chosen: those of one device, or "all" for NULL. */
static void write_entries(struct spec *spec, const struct accel_device *device,
			  const struct accel_device *const *run, size_t count)
{
	struct edits edits = { 0 };

	for (size_t i = 0; i < count; i++)
		edits_add_own(spec->state, &edits, run[i]);
	for (size_t i = 0; !spec->one_driver && i < count; i++)
		if (!i || !devices_share_edits(run[i - 1], run[i]))
			edits_add_shared(spec->state, &edits, run[i]);
	write_entry(spec, device ? device_number(device).text : "all", &edits);
	if (device)
		write_by_id(spec, device, &edits);
	edits_release(&edits);
}

static void write_devices(struct spec *spec, const struct accel_selection *chosen)
{
	for (size_t i = 0; i < chosen->count; i++) {
		const struct accel_device *device = chosen->devices[i], *parent = device->parent;
		size_t last = parent ? i + parent->partition_count - 1 : 0;

		/* A partitioned device has a name only if all its partitions are here. */
		if (parent && last < chosen->count && chosen->devices[last]->parent == parent)
			write_entries(spec, parent, &chosen->devices[i], parent->partition_count);
		write_entries(spec, device, &chosen->devices[i], 1);
	}
	write_entries(spec, NULL, chosen->devices, chosen->count);
}

static void write_cdi(struct export_state *state)
{
	struct accel_selection *chosen = state->chosen;
	struct spec spec = { .state = state, .out = &state->text, .one_driver = true };
	struct edits common = { 0 };

	selection_sort_by_row(chosen);
	for (size_t i = 1; i < chosen->count; i++)
		spec.one_driver &= devices_share_edits(chosen->devices[0], chosen->devices[i]);
	if (spec.one_driver)
		edits_add_shared(state, &common, chosen->devices[0]);

	/* JSON has no comments, and an annotation would need a later version. */
	if (chosen->inventory->simulated)
		edits_add(state, &common, EDIT_VARIABLE, "ACCELCTL_SIMULATED=true", "");
	buffer_printf(spec.out, "{\n  ");
	write_member(spec.out, "cdiVersion", lowest_version(state->kind));
	buffer_printf(spec.out, ",\n  ");
	write_member(spec.out, "kind", state->kind);
	buffer_printf(spec.out, ",\n");
	if (common.count) {
		cdi_write_edits(spec.out, &common, 2);
		buffer_printf(spec.out, ",\n");
	}
	buffer_printf(spec.out, "  \"devices\": [\n");
	write_devices(&spec, chosen);
	buffer_printf(spec.out, "\n  ]\n}\n");
	state->out_of_memory |= spec.names.failed;
	buffer_release(&spec.names);
	edits_release(&common);
}

const struct export_format cdi_format = { .name = "cdi",
					  .needs_device_files = true,
					  .write = write_cdi };
