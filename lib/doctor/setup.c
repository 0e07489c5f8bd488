/* SPDX-License-Identifier: MIT */
/* Checks of the software around a device: its library and our access to its nodes. */
#include <errno.h>
#include <string.h>

#include "doctor/doctor.h"
#include "host/access.h"
#include "host/users.h"
#include "sources/catalog.h"
#include "util/text.h"

#define GROUP_MAY_USE 060

static bool is_in_container(struct host *host)
{
	static const char *const marks[] = { "/.dockerenv", "/run/.containerenv",
					     "/run/systemd/container", "/.singularity.d",
					     "/var/run/secrets/kubernetes.io" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (host_exists(host, marks[i]))
			return true;
	return false;
}

static bool has_accessible_sibling(const struct accel_device *device)
{
	for (size_t i = 0; i < device->inventory->device_count; i++) {
		const struct accel_device *other = device->inventory->devices[i];

		if (accel_device_get_accessible(other) == 1 &&
		    text_equal(accel_device_get_vendor(other), accel_device_get_vendor(device)))
			return true;
	}
	return false;
}

static void explain_missing_node(struct examination *exam, const struct accel_device *device,
				 const char *node)
{
	bool nvidia = text_equal(accel_device_get_driver(device), "nvidia");
	const char *own = accel_device_get_node(device, 0),
		   *control = accel_device_get_control_node(device, 0);

	if (is_in_container(exam->host))
		add_finding(
			exam, ACCEL_SEVERITY_FAULT, "container_lacks_device", device,
			nvidia ? "Start the container with '--gpus all' (NVIDIA's container toolkit), or request nvidia.com/gpu for the pod."
			       : strfmt("Start the container with '--device %s%s%s'.",
					own ? own : node, control ? " --device " : "",
					control ? control : "")
					 .text,
			"This container was started without the device node %s", node);
	else
		add_finding(
			exam, ACCEL_SEVERITY_FAULT, "node_missing", device,
			nvidia ? "Run 'sudo nvidia-modprobe -u -c 0', or nvidia-smi once as root, which makes the nodes. In a container, pass the device in."
			       : "Run 'sudo udevadm trigger'. In a container, pass the node in with '--device'.",
			"Its device node %s is missing", node);
}

static void explain_forbidden_node(struct examination *exam, const struct accel_device *device,
				   const char *node, struct file_status status)
{
	struct strbuf group = host_group_name(exam->host, status.group), mend;

	exam->out_of_memory |= host_take_lack_of_memory(exam->host);
	if (host_cgroup_denies(exam->host, node))
		mend = strfmt(
			"Its mode allows it, but a device cgroup refuses. Ask the scheduler or the container's runtime for the device.");
	else if (status.group && (status.mode & GROUP_MAY_USE) == GROUP_MAY_USE &&
		 (status.mode & 06) != 06)
		mend = is_in_container(exam->host)
			       ? strfmt("Start the container with '--group-add %u'; on a host, join the group %s.",
					status.group, group.text)
			       : strfmt("Join the group %s with 'sudo usermod -aG %s $USER', and log in again.",
					group.text, group.text);
	else if ((status.mode & 06) == 06)
		mend = strfmt(
			"Its mode allows it, so a device cgroup or a security module refuses. Ask the scheduler for the device.");
	else
		mend = strfmt(
			"Give the node to a group that you are in with a udev rule, such as GROUP=\"render\", MODE=\"0660\".");
	add_finding(exam, ACCEL_SEVERITY_FAULT, "node_forbidden", device, mend.text,
		    "This process may not open %s (mode %04o, group %s)", node, status.mode & 07777,
		    group.text);
}

void examine_access(struct examination *exam, const struct accel_device *device)
{
	const char *node = accel_device_get_blocked_node(device);
	struct file_status status = { 0 };

	if (accel_device_get_accessible(device) || device->state > ACCEL_STATE_ASLEEP)
		return;
	if (has_accessible_sibling(device)) {
		add_finding(exam, ACCEL_SEVERITY_NOTE, "not_ours", device, NULL,
			    "It is not among the devices that this process was given");
		return;
	}

	int result = node ? host_status(exam->host, node, &status) : -EPERM;

	if (result == -ENOENT)
		explain_missing_node(exam, device, node);
	else if (!result)
		explain_forbidden_node(exam, device, node, status);
	else
		add_finding(exam, ACCEL_SEVERITY_FAULT, "no_access", device,
			    "Ask the scheduler or the container's runtime for the device.",
			    "This process may use none of this vendor's devices");
}

static bool has_unbound_nvidia(const struct accel_inventory *inventory)
{
	for (size_t i = 0; i < inventory->device_count; i++)
		if (inventory->devices[i]->state == ACCEL_STATE_UNBOUND &&
		    accel_device_get_pci_vendor_id(inventory->devices[i]) == VENDOR_NVIDIA)
			return true;
	return false;
}

static const char *mend_for(struct examination *exam, const struct accel_error *problem)
{
	switch (problem->problem.code) {
	case ACCEL_ERROR_VERSION_MISMATCH:
		return "The packages were upgraded under a running driver. Reboot, or stop every user of the GPUs and reload the kernel modules.";
	case ACCEL_ERROR_NO_LIBRARY:
		if (problem->source_id == SOURCE_TOOLS || problem->source_id == SOURCE_LEVEL_ZERO)
			return "Install it, or leave it out of the sources.";
		return is_in_container(exam->host)
			       ? "Start the container with '--gpus all', or NVIDIA's runtime, which mounts the driver's libraries."
			       : "Install the libraries of NVIDIA's driver, in the version of the kernel module.";
	case ACCEL_ERROR_NO_DRIVER:
		return "Load the vendor's kernel driver; 'sudo dmesg' says why if it fails.";
	case ACCEL_ERROR_TIMEOUT:
		return "Look for the driver's errors in 'sudo dmesg'. If it stays stuck, drain the machine and reboot it.";
	case ACCEL_ERROR_DENIED:
		return "Run as a user who may open the device's nodes.";
	case ACCEL_ERROR_WORKER:
		return "If a vendor's library crashed, reinstall or upgrade its driver; otherwise reinstall accelctl.";
	default:
		return "Look for the driver's errors in 'sudo dmesg'.";
	}
}

void examine_problem(struct examination *exam, const struct accel_error *problem)
{
	const struct accel_inventory *inventory = exam->sample->inventory;
	const struct accel_device *device =
		accel_inventory_get_device(inventory, (size_t)problem->device_index);
	enum accel_error_code code = problem->problem.code;
	const char *message = problem->problem.message;

	/* The devices' own findings say these better. */
	if ((code == ACCEL_ERROR_LOST && device) ||
	    (code == ACCEL_ERROR_NO_DRIVER && has_unbound_nvidia(inventory)))
		return;

	bool minor = code == ACCEL_ERROR_BAD_DATA || code == ACCEL_ERROR_SYSTEM;

	add_finding(exam, minor ? ACCEL_SEVERITY_WARNING : ACCEL_SEVERITY_FAULT,
		    accel_error_code_name(code), device,
		    inventory->kind == ACCEL_MACHINE_SAVED_FILE ? NULL : mend_for(exam, problem),
		    "%s", device ? strip_device_prefix(device, message) : message);
}
