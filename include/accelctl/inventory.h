/* SPDX-License-Identifier: MIT */
/* An inventory is a machine's accelerators at one moment. */
#ifndef ACCELCTL_INVENTORY_H
#define ACCELCTL_INVENTORY_H

#include <accelctl/context.h>

struct accel_inventory;
struct accel_selection;

/*
 * One PCI function or platform device, or a partition of one. A partition has its own index, id,
 * UUID, name, memory, nodes and aliases, and otherwise answers as its parent does.
 */
struct accel_device;

enum accel_kind {
	ACCEL_KIND_ACCELERATOR, /* built for computing only, or of no known kind */
	ACCEL_KIND_GPU,
	ACCEL_KIND_NPU, /* the neural engine of a client processor */
};

enum accel_state {
	ACCEL_STATE_OK,
	ACCEL_STATE_ASLEEP,	  /* runtime-suspended; we leave it so */
	ACCEL_STATE_UNBOUND,	  /* it has no driver */
	ACCEL_STATE_PASSTHROUGH,  /* reserved for a virtual machine */
	ACCEL_STATE_UNRESPONSIVE, /* its driver does not answer */
	ACCEL_STATE_LOST,	  /* it has left the bus */
};

/* The numbers by which other software knows a device. None can stand in for another. */
enum accel_alias {
	ACCEL_ALIAS_NVML,	  /* the index in NVML and nvidia-smi */
	ACCEL_ALIAS_CUDA,	  /* the CUDA ordinal, under the environment of that moment */
	ACCEL_ALIAS_MINOR,	  /* N in /dev/nvidiaN, /dev/neuronN or /dev/tenstorrent/N */
	ACCEL_ALIAS_ACCEL,	  /* N in /dev/accel/accelN */
	ACCEL_ALIAS_MODULE,	  /* a Gaudi's module id */
	ACCEL_ALIAS_GPU_INSTANCE, /* a MIG instance's two ids */
	ACCEL_ALIAS_COMPUTE_INSTANCE,
};

/* Names as in JSON. Each is NULL past the last value, so that you can walk through them all. */
ACCEL_API const char *accel_kind_name(enum accel_kind kind);
ACCEL_API const char *accel_state_name(enum accel_state state);
ACCEL_API const char *accel_alias_name(enum accel_alias alias);

/*
 * Looks at the machine afresh. A machine with no accelerator gives an empty inventory. A device
 * that the context saw earlier keeps its id, and stays listed as lost if it has vanished.
 */
ACCEL_API struct accel_inventory *accel_list(struct accel_context *context,
					     struct accel_error **error);
ACCEL_API void accel_inventory_free(struct accel_inventory *inventory);

ACCEL_API enum accel_machine_kind
accel_inventory_get_machine_kind(const struct accel_inventory *inventory);

/* True for a demo. Say so wherever you show its devices. */
ACCEL_API bool accel_inventory_is_simulated(const struct accel_inventory *inventory);

/* Devices are in PCI order; those with no address come last. NULL past the end. */
ACCEL_API size_t accel_inventory_get_device_count(const struct accel_inventory *inventory);
ACCEL_API const struct accel_device *
accel_inventory_get_device(const struct accel_inventory *inventory, size_t index);

/* What went wrong on the way. NULL past the end. */
ACCEL_API size_t accel_inventory_get_problem_count(const struct accel_inventory *inventory);
ACCEL_API const struct accel_error *
accel_inventory_get_problem(const struct accel_inventory *inventory, size_t index);

/*
 * How the sources fared, a line each, for a person who is looking into a fault. NULL past the end.
 */
ACCEL_API const char *accel_inventory_get_diagnostic(const struct accel_inventory *inventory,
						     size_t index);

/*
 * Finds the devices named in a list with commas, in its order and without repeats. An entry is an
 * index ("1"), a partition ("1.2"), an id, a PCI address, a unique prefix of a UUID, or an alias
 * ("nvml:1"). The error for one that matches nothing lists what exists. NULL selects all devices.
 * A selection keeps its devices alive, so the inventory may be freed first.
 */
ACCEL_API struct accel_selection *accel_inventory_select(const struct accel_inventory *inventory,
							 const char *list,
							 struct accel_error **error);
ACCEL_API size_t accel_selection_get_device_count(const struct accel_selection *selection);
ACCEL_API const struct accel_device *
accel_selection_get_device(const struct accel_selection *selection, size_t index);
ACCEL_API void accel_selection_free(struct accel_selection *selection);

ACCEL_API const struct accel_inventory *
accel_device_get_inventory(const struct accel_device *device);

/* A device's place in the inventory, or a partition's number within its parent. */
ACCEL_API size_t accel_device_get_index(const struct accel_device *device);

/*
 * A UUID that is unique on the machine, else the stable id. It follows a card to another slot, but
 * only a working driver knows it, so two processes can give one device different ids. An Intel
 * GPU's id is always its stable id. Never NULL.
 */
ACCEL_API const char *accel_device_get_id(const struct accel_device *device);

/*
 * The device's place: its PCI address, or a platform device's name. It is the same in every
 * process, whether or not a driver is bound, so use it as the key of what you store about a
 * machine. A partition adds "/" and its index. Where no source knows the place, as under WSL, it is
 * the UUID or else a source's own number. Never NULL.
 */
ACCEL_API const char *accel_device_get_stable_id(const struct accel_device *device);

/* "nvidia", "amd", "intel", "tenstorrent", "aws", "google", "nec" and so on. */
ACCEL_API const char *accel_device_get_vendor(const struct accel_device *device);

/* The driver's name for it, else the id databases', else one made of its ids. Never NULL. */
ACCEL_API const char *accel_device_get_name(const struct accel_device *device);

/* A short name that is the same from every source, such as "H100" or "MI300X". NULL if unknown. */
ACCEL_API const char *accel_device_get_model(const struct accel_device *device);
ACCEL_API enum accel_kind accel_device_get_kind(const struct accel_device *device);
ACCEL_API enum accel_state accel_device_get_state(const struct accel_device *device);
ACCEL_API const char *accel_device_get_uuid(const struct accel_device *device);

/* The board's serial number, which the chips of one board share. */
ACCEL_API const char *accel_device_get_board_id(const struct accel_device *device);

/* The address as sysfs writes it, such as "0000:1a:00.0", and the vendor's and product's ids. */
ACCEL_API const char *accel_device_get_pci_address(const struct accel_device *device);
ACCEL_API int accel_device_get_pci_vendor_id(const struct accel_device *device);
ACCEL_API int accel_device_get_pci_device_id(const struct accel_device *device);

/* N in /sys/kernel/iommu_groups/N and /dev/vfio/N; -1 if it is unknown or there is no IOMMU. */
ACCEL_API int accel_device_get_iommu_group(const struct accel_device *device);

ACCEL_API const char *accel_device_get_driver(const struct accel_device *device);
ACCEL_API const char *accel_device_get_driver_version(const struct accel_device *device);
ACCEL_API const char *accel_device_get_firmware_version(const struct accel_device *device);

/* What a compiler would target, such as "sm_90" or "gfx942", or else the chip's family. */
ACCEL_API const char *accel_device_get_architecture(const struct accel_device *device);

/* The nearest NUMA node, and the nearest CPUs in the kernel's form ("0-23,48-71"). */
ACCEL_API int accel_device_get_numa_node(const struct accel_device *device);
ACCEL_API const char *accel_device_get_cpus(const struct accel_device *device);

/* 1 if the device shares the host's memory, 0 if it does not, -1 if nothing tells. */
ACCEL_API int accel_device_get_integrated(const struct accel_device *device);

/*
 * In bytes: the device's own memory (on an APU, its carve-out); the host memory that an integrated
 * device may use; and the two together, which is what a job could fill. That is unknown for an
 * integrated device whose share of the host's memory is.
 */
ACCEL_API int64_t accel_device_get_memory_total(const struct accel_device *device);
ACCEL_API int64_t accel_device_get_shared_memory_total(const struct accel_device *device);
ACCEL_API int64_t accel_device_get_usable_memory(const struct accel_device *device);

/*
 * 1 if this process may use the device, 0 if not, -1 if unknown, as on another machine. Where it
 * is 0 because a node is missing or forbidden, the blocked node is that one.
 */
ACCEL_API int accel_device_get_accessible(const struct accel_device *device);
ACCEL_API const char *accel_device_get_blocked_node(const struct accel_device *device);

/*
 * The device's own nodes, and the control nodes that it shares with others (such as /dev/kfd), as
 * the described machine sees them. NULL past the end.
 */
ACCEL_API const char *accel_device_get_node(const struct accel_device *device, size_t index);
ACCEL_API const char *accel_device_get_control_node(const struct accel_device *device,
						    size_t index);

ACCEL_API int accel_device_get_alias(const struct accel_device *device, enum accel_alias alias);

/* "vgpu" in a guest that has a share, "vgpu_host" on its host, "passthrough" or "none". */
ACCEL_API const char *accel_device_get_virtualization(const struct accel_device *device);

/*
 * What CUDA says of one device's way to another's memory, within one inventory: whether there is
 * one (1 or 0), whether atomic operations work over it, and its rank, where lower is faster. Each
 * is -1 unless CUDA was asked and shows both; see accel_config_set_needs_cuda().
 */
ACCEL_API int accel_device_get_peer_access(const struct accel_device *from,
					   const struct accel_device *to);
ACCEL_API int accel_device_get_peer_atomics(const struct accel_device *from,
					    const struct accel_device *to);
ACCEL_API int accel_device_get_peer_rank(const struct accel_device *from,
					 const struct accel_device *to);

/*
 * "MIG", or an AMD mode such as "CPX"; NULL if undivided. A GPU in MIG mode may have no instance.
 */
ACCEL_API const char *accel_device_get_partition_mode(const struct accel_device *device);

/*
 * An undivided device has no partitions. Their indexes can have gaps, as in a container that holds
 * only some, so position counts through those that are listed. NULL past the end.
 */
ACCEL_API size_t accel_device_get_partition_count(const struct accel_device *device);
ACCEL_API const struct accel_device *accel_device_get_partition(const struct accel_device *device,
								size_t position);

/* The device that a partition is part of; NULL for a whole device. */
ACCEL_API const struct accel_device *accel_device_get_parent(const struct accel_device *device);

#endif
