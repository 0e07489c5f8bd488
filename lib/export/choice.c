/* SPDX-License-Identifier: MIT */
/* Which devices an export holds, and why not the others. */
#include <string.h>

#include "export/export.h"
#include "util/text.h"

/* A MIG instance needs its GPU's node, and one capability for each of its two ids. */
#define MIG_NODE_COUNT 3

bool path_is_plain(const char *path)
{
	return *path == '/' && path[1] && strlen(path) <= MAX_PLAIN_PATH_BYTES &&
	       !path[strspn(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				  "0123456789/._-+")];
}

bool node_is_for_display(const char *node)
{
	return text_after(node, "/dev/dri/card");
}

bool node_is_missing(struct host *host, const char *node)
{
	return host_exists(host, "/dev/null") && !host_exists(host, node);
}

static const char *sickness(const struct accel_device *device)
{
	if (accel_device_get_state(device) == ACCEL_STATE_LOST)
		return "has left the bus";
	if (accel_device_get_state(device) == ACCEL_STATE_UNRESPONSIVE)
		return "does not answer";
	return accel_device_get_health(device_whole(device)) == ACCEL_HEALTH_FAILED ? "has failed"
										    : NULL;
}

static struct strbuf fault_of_node(struct host *host, const char *node)
{
	if (!path_is_plain(node))
		return strfmt("has the node '%.200s', which is no plain absolute path", node);
	if (!node_is_for_display(node) && node_is_missing(host, node))
		return strfmt("needs %.200s, which does not exist", node);
	return (struct strbuf){ "" };
}

static struct strbuf fault_of_nodes(struct host *host, const struct accel_device *device)
{
	struct strbuf fault = { "" };
	size_t needed = 0;
	const char *node;

	for (size_t i = 0; !*fault.text && (node = accel_device_get_node(device, i)); i++) {
		fault = fault_of_node(host, node);
		needed += !node_is_for_display(node);
	}
	for (size_t i = 0; !*fault.text && (node = accel_device_get_control_node(device, i)); i++)
		fault = fault_of_node(host, node);
	if (*fault.text)
		return fault;
	if (!needed)
		return strfmt("has no known device node to compute through");
	if (device_is_mig(device) && needed < MIG_NODE_COUNT)
		return strfmt("is a MIG instance whose capability nodes are not known");
	return fault;
}

/* What follows "device N" in a sentence; empty if nothing speaks against it. */
static struct strbuf objection_to(const struct draft *draft, const struct accel_device *device)
{
	const struct consumer *consumer = draft->consumer;
	const char *node = accel_device_get_blocked_node(device);

	if (accel_device_get_state(device) == ACCEL_STATE_UNBOUND)
		return strfmt("has no driver");
	if (accel_device_get_state(device) == ACCEL_STATE_PASSTHROUGH)
		return strfmt("is reserved for a virtual machine");
	if (sickness(device) && !consumer->keeps_the_sick)
		return strfmt("%s", sickness(device));
	if (!device->parent && device_is_mig(device) && !consumer->only_describes)
		return strfmt("is in MIG mode and has no instance");
	if (draft->needs_access && !accel_device_get_accessible(device))
		return strfmt("is not accessible to this process%s%s",
			      node ? ", which cannot open " : "", node ? node : "");
	return consumer->needs_nodes ? fault_of_nodes(draft->host, device) : (struct strbuf){ "" };
}

static int consider(struct draft *draft, const struct accel_device *device, bool was_named,
		    struct accel_error **error)
{
	if (context_enter(draft->context, error))
		return -1;

	struct strbuf objection = objection_to(draft, device), number = device_number(device);
	const char *place = device_whole(device)->key;

	context_leave(draft->context);
	if (!*objection.text && draft->consumer->object)
		objection = draft->consumer->object(draft, device);
	if (*objection.text && was_named)
		return error_set(error, ACCEL_ERROR_UNMET, "device %s (%s) %s", number.text, place,
				 objection.text);
	if (*objection.text) {
		lines_printf(&draft->notes, "left out: device %s (%s) %s", number.text, place,
			     objection.text);
		return 0;
	}
	if (sickness(device))
		lines_printf(&draft->notes,
			     "device %zu (%s) %s; it is kept so that no number shifts",
			     device_whole(device)->index, place, sickness(device));
	selection_add(draft->chosen, device);
	return 0;
}

static int refuse_emptiness(const struct lines *notes, struct accel_error **error)
{
	if (notes->list.count > 1)
		return error_set(error, ACCEL_ERROR_UNMET,
				 "there is no device to export; %s, and %zu more",
				 lines_get(notes, 0), notes->list.count - 1);
	return error_set(error, ACCEL_ERROR_UNMET, "there is no device to export%s%s",
			 notes->list.count ? "; " : "",
			 notes->list.count ? lines_get(notes, 0) : "");
}

static bool is_alike(const struct accel_device *a, const struct accel_device *b)
{
	return text_equal(accel_device_get_vendor(a), accel_device_get_vendor(b)) &&
	       accel_device_get_kind(a) == accel_device_get_kind(b);
}

/*
 * Whether this process may use some of a vendor's devices and not the others, as in a job's
 * container. One that labels a node has all of a vendor's devices, or none.
 */
static bool was_given_a_share(const struct accel_inventory *inventory)
{
	for (size_t i = 0; i < inventory->device_count; i++) {
		const struct accel_device *barred = inventory->devices[i];

		if (barred->state != ACCEL_STATE_OK || sickness(barred) ||
		    accel_device_get_accessible(barred))
			continue;
		for (size_t j = 0; j < inventory->device_count; j++)
			if (accel_device_get_accessible(inventory->devices[j]) == 1 &&
			    is_alike(inventory->devices[j], barred))
				return true;
	}
	return false;
}

int draft_choose(struct draft *draft, const struct accel_inventory *inventory,
		 const struct accel_selection *selection, struct accel_error **error)
{
	size_t count = selection ? selection->count : inventory->device_count;
	int result = 0;

	draft->needs_access = draft->consumer->needs_access;
	if (draft->consumer->only_describes && !selection)
		draft->needs_access = was_given_a_share(inventory);
	draft->chosen = selection_new(inventory);
	if (!draft->chosen)
		return error_set_no_memory(error);
	for (size_t i = 0; !result && i < count; i++) {
		const struct accel_device *device =
			selection ? selection->devices[i] : inventory->devices[i];

		if (!device->partition_count)
			result = consider(draft, device, selection, error);
		for (size_t j = 0; !result && j < device->partition_count; j++)
			result = consider(draft, device->partitions[j], selection, error);
	}
	if (!result && (draft->out_of_memory || draft->notes.failed))
		return error_set_no_memory(error);
	if (result || draft->chosen->count || draft->consumer->only_describes)
		return result;
	return refuse_emptiness(&draft->notes, error);
}
