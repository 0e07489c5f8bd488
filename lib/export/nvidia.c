/* SPDX-License-Identifier: MIT */
/*
 * NVIDIA in the exports. Its driver's libraries must match the kernel module exactly, so an image
 * cannot bring its own, and a container gets the host's.
 */
#include <string.h>

#include "export/vendor.h"

/* A MIG instance needs its GPU's device file, and one capability file for each of its two ids. */
#define MIG_DEVICE_FILE_COUNT 3

struct library {
	const char *name;
	const char *soname_version; /* NULL if that is the driver's version */
	const char *file_version;   /* likewise */
	bool essential;
};

/* Those for computing and video. Graphics would need configuration files as well. */
static const struct library libraries[] = {
	{ .name = "libcuda", .soname_version = "1", .essential = true },
	{ .name = "libnvidia-ml", .soname_version = "1", .essential = true },
	{ .name = "libcudadebugger", .soname_version = "1" },
	{ .name = "libnvcuvid", .soname_version = "1" },
	{ .name = "libnvidia-allocator", .soname_version = "1" },
	{ .name = "libnvidia-cfg", .soname_version = "1" },
	{ .name = "libnvidia-compiler" },
	{ .name = "libnvidia-encode", .soname_version = "1" },
	{ .name = "libnvidia-fatbinaryloader" },
	{ .name = "libnvidia-gpucomp" },
	{ .name = "libnvidia-nvvm", .soname_version = "4" },
	{ .name = "libnvidia-nvvm70", .soname_version = "4", .file_version = "4" },
	{ .name = "libnvidia-opencl", .soname_version = "1" },
	{ .name = "libnvidia-opticalflow", .soname_version = "1" },
	{ .name = "libnvidia-pkcs11" },
	{ .name = "libnvidia-pkcs11-openssl3" },
	{ .name = "libnvidia-ptxjitcompiler", .soname_version = "1" },
	{ .name = "libnvidia-tileiras" },
};

/* The first that holds the driver is taken, since Red Hat's /usr/lib has the 32-bit copy. */
static const struct install_dirs {
	const char *libraries, *programs;
} install_dirs[] = {
	{ .libraries = "/usr/lib/x86_64-linux-gnu", .programs = "/usr/bin" },
	{ .libraries = "/usr/lib/aarch64-linux-gnu", .programs = "/usr/bin" },
	{ .libraries = "/usr/lib/powerpc64le-linux-gnu", .programs = "/usr/bin" },
	{ .libraries = "/usr/lib64", .programs = "/usr/bin" },
	{ .libraries = "/usr/lib", .programs = "/usr/bin" },

	/* The GPU Operator's driver container, GKE's installer, and NixOS. */
	{ .libraries = "/run/nvidia/driver/usr/lib/x86_64-linux-gnu",
	  .programs = "/run/nvidia/driver/usr/bin" },
	{ .libraries = "/run/nvidia/driver/usr/lib/aarch64-linux-gnu",
	  .programs = "/run/nvidia/driver/usr/bin" },
	{ .libraries = "/run/nvidia/driver/usr/lib64", .programs = "/run/nvidia/driver/usr/bin" },
	{ .libraries = "/home/kubernetes/bin/nvidia/lib64",
	  .programs = "/home/kubernetes/bin/nvidia/bin" },
	{ .libraries = "/run/opengl-driver/lib" },
};

/* Debian keeps most of them in the second. */
static const char *const subdirectories[] = { "", "/nvidia/current", "/nvidia" };

/* Every loader searches one of these by itself, so no ldconfig has to run in the container. */
static const char *const targets[] = { "/usr/lib", "/usr/lib64" };

static bool find_library(struct host *host, const struct install_dirs *dirs,
			 const struct library *library, const char *version, struct path *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(subdirectories); i++) {
		*path = path_of("%s%s/%s.so.%s", dirs->libraries, subdirectories[i], library->name,
				library->file_version ? library->file_version : version);
		if (host_exists(host, path->text))
			return true;
	}
	return false;
}

static const struct install_dirs *find_install_dirs(struct host *host, const char *version)
{
	struct path path;

	for (const struct install_dirs *dirs = install_dirs;
	     dirs < install_dirs + ARRAY_SIZE(install_dirs); dirs++) {
		if (!host_exists(host, dirs->libraries))
			continue;
		for (const struct library *library = libraries; library->essential; library++)
			if (find_library(host, dirs, library, version, &path))
				return dirs;
	}
	return NULL;
}

static void add_library(struct export_state *state, struct edits *edits,
			const struct install_dirs *dirs, const struct library *library,
			const char *version)
{
	const char *soname_version = library->soname_version ? library->soname_version : version;
	struct path path;

	if (find_library(state->host, dirs, library, version, &path))
		for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
			edits_add(state, edits, EDIT_MOUNT, path.text,
				  path_of("%s/%s.so.%s", targets[i], library->name, soname_version)
					  .text);
	else if (library->essential)
		lines_printf(&state->notes, "%s.so.%s is not in %s, so the container will lack it",
			     library->name, version, dirs->libraries);
}

static void add_files(struct export_state *state, struct edits *edits, const char *version)
{
	if (!version || strlen(version) > 32 || version[strspn(version, "0123456789.")]) {
		lines_printf(
			&state->notes,
			"NVIDIA's libraries are left out, as the driver's version is not known");
		return;
	}

	const struct install_dirs *dirs = find_install_dirs(state->host, version);

	if (!dirs) {
		lines_printf(
			&state->notes,
			"NVIDIA's libraries are left out, as libcuda.so.%s is in none of the usual directories",
			version);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
		add_library(state, edits, dirs, &libraries[i], version);
	if (!dirs->programs)
		return;

	struct path tool = path_of("%s/nvidia-smi", dirs->programs);

	if (host_exists(state->host, tool.text))
		edits_add(state, edits, EDIT_MOUNT, tool.text, "/usr/bin/nvidia-smi");
}

static void add_driver_files(struct export_state *state, struct edits *edits, const char *version)
{
	/* CUDA makes these when first run on the host, which it cannot do from a container. */
	if (host_exists(state->host, "/dev/nvidia-uvm"))
		edits_add(state, edits, EDIT_DEVICE_FILE, "/dev/nvidia-uvm", "");
	else
		lines_printf(
			&state->notes,
			"CUDA needs /dev/nvidia-uvm, which was not found; 'nvidia-modprobe -u -c 0' makes it");
	if (host_exists(state->host, "/dev/nvidia-uvm-tools"))
		edits_add(state, edits, EDIT_DEVICE_FILE, "/dev/nvidia-uvm-tools", "");
	add_files(state, edits, version);

	/* CUDA's images set this to "all", on which NVIDIA's runtime would add every other GPU. */
	edits_add(state, edits, EDIT_VARIABLE, "NVIDIA_VISIBLE_DEVICES=void", "");
}

static bool needs_driver_files(const struct accel_device *device)
{
	return !text_equal(accel_device_get_driver(device), "nouveau");
}

static const char *check_file_count(const struct accel_device *device, size_t count)
{
	if (device_is_mig(device) && count < MIG_DEVICE_FILE_COUNT)
		return "is a MIG instance whose capability files are not known";
	return NULL;
}

const struct export_vendor nvidia_export = {
	.name = "nvidia",
	.gres_flag = "nvidia_gpu_env",
	.check_file_count = check_file_count,
	.needs_driver_files = needs_driver_files,
	.add_driver_files = add_driver_files,
};
