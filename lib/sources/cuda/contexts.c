/* SPDX-License-Identifier: MIT */
/* <accelctl/cuda.h>: the part that runs in the caller's process. */
#include <accelctl/cuda.h>

#include "host/host.h"
#include "model/device.h"
#include "platform/platform.h"
#include "sources/cuda/driver.h"
#include "sources/registry.h"
#include "util/buffer.h"
#include "util/text.h"

struct accel_cuda {
	struct mutex lock; /* over the contexts */
	long owner;
	struct cuda_driver driver;
	int count;
	struct visible_device {
		struct cuda_identity identity;
		cuda_context context;
	} * devices;
};

/* One public call. It is the sink too, and the first problem becomes the caller's error. */
struct call {
	struct sink sink;
	struct cuda_task task;
	struct accel_cuda *cuda;
	const struct accel_device *device;
	struct accel_error **error;
};

static void ignore_attribute(struct sink *sink, const struct attribute *attribute)
{
	(void)sink;
	(void)attribute;
}

static void keep_problem(struct sink *sink, const struct problem *problem)
{
	struct call *call = (struct call *)sink;
	struct error_device place =
		call->device ? error_device_of(call->device)
			     : (struct error_device){ .index = -1, .id = NULL, .label = NULL };

	error_set_from(call->error, problem, source_find("cuda"), &place);
	call->error = NULL;
}

static bool begin(struct call *call, struct accel_cuda *cuda, const char *purpose,
		  struct accel_error **error)
{
	*call = (struct call){
		.sink = { .attribute = ignore_attribute,
			  .problem = keep_problem,
			  .partition = WHOLE_DEVICE },
		.task = { .driver = &cuda->driver, .sink = &call->sink, .purpose = purpose },
		.cuda = cuda,
		.error = error,
	};
	if (cuda->owner == process_id())
		return true;
	error_set(error, ACCEL_ERROR_FORKED,
		  "cannot %s: CUDA was started before fork(), and a child cannot use it", purpose);
	return false;
}

struct accel_cuda *accel_cuda_open(struct accel_error **error)
{
	struct accel_cuda *cuda = calloc(1, sizeof(*cuda));
	struct call call;

	if (!cuda) {
		error_set_no_memory(error);
		return NULL;
	}
	cuda->owner = process_id();
	begin(&call, cuda, "start CUDA", error);
	cuda->count = cuda_start(&cuda->driver, NULL, &call.sink);
	if (cuda->count >= 0)
		cuda->devices = calloc((size_t)cuda->count + 1, sizeof(*cuda->devices));
	if (!cuda->devices) {
		if (cuda->count >= 0)
			error_set_no_memory(call.error);
		free(cuda);
		return NULL;
	}

	/* A device that does not answer is just not among the visible ones. */
	call.error = NULL;
	for (int i = 0; i < cuda->count; i++)
		cuda_identify(&call.task, i, &cuda->devices[i].identity);
	mutex_init(&cuda->lock);
	return cuda;
}

void accel_cuda_close(struct accel_cuda *cuda)
{
	if (!cuda)
		return;

	cuda_result (*release)(cuda_device) =
		cuda->driver.api.cuDevicePrimaryCtxRelease_v2
			? cuda->driver.api.cuDevicePrimaryCtxRelease_v2
			: cuda->driver.api.cuDevicePrimaryCtxRelease;

	for (int i = 0; release && cuda->owner == process_id() && i < cuda->count; i++)
		if (cuda->devices[i].context)
			release(cuda->devices[i].identity.device);
	mutex_destroy(&cuda->lock);
	free(cuda->devices);
	free(cuda);
}

static bool is_same(const struct cuda_identity *identity, const struct accel_device *device)
{
	const char *uuid = identity->is_instance ? identity->instance_uuid : identity->uuid;

	if (identity->is_instance != (device->parent != NULL))
		return false;
	if (*uuid && device->text[ATTR_UUID])
		return text_equal(uuid, device->text[ATTR_UUID]);
	return identity->address >= 0 && identity->address == device->number[ATTR_PCI_ADDRESS];
}

static void report_not_visible(struct call *call)
{
	const struct accel_cuda *cuda = call->cuda;
	struct buffer message = { 0 };

	buffer_printf(&message,
		      "cannot %s: the device is not visible to CUDA in this process, which sees%s",
		      call->task.purpose, cuda->count ? "" : " none");
	for (int i = 0; i < cuda->count; i++) {
		const struct cuda_identity *identity = &cuda->devices[i].identity;
		char address[PCI_ADDRESS_TEXT_SIZE];

		buffer_printf(&message, "%s cuda:%d (%s %s)", i ? "," : "", i,
			      identity->address < 0
				      ? "no address"
				      : pci_address_format(identity->address, address),
			      identity->is_instance ? identity->instance_uuid : identity->uuid);
	}
	if (message.failed)
		emit_no_memory(&call->sink);
	else
		keep_problem(&call->sink, &(struct problem){ .code = ACCEL_ERROR_NOT_VISIBLE,
							     .native_code = NO_NATIVE_CODE,
							     .operation = "cuDeviceGet",
							     .message = message.data });
	buffer_release(&message);
}

static struct visible_device *find(struct call *call, const struct accel_device *device)
{
	struct accel_cuda *cuda = call->cuda;

	/* A system on a chip has one GPU, and no address for it. */
	bool on_chip = cuda->count == 1 && device->text[ATTR_PLATFORM_NAME] &&
		       text_equal(device->text[ATTR_VENDOR], "nvidia");

	call->device = device;
	for (int i = 0; i < cuda->count; i++)
		if (on_chip || is_same(&cuda->devices[i].identity, device))
			return &cuda->devices[i];
	report_not_visible(call);
	return NULL;
}

static cuda_context retain(struct call *call, const struct accel_device *device,
			   struct visible_device *visible)
{
	mutex_lock(&call->cuda->lock);

	cuda_context context = visible->context;
	cuda_result result = context ? CUDA_OK
				     : CUDA_CALL(&call->task, cuDevicePrimaryCtxRetain, &context,
						 visible->identity.device);

	visible->context = context = result == CUDA_OK ? context : NULL;
	mutex_unlock(&call->cuda->lock);

	call->device = device;
	if (result != CUDA_OK)
		cuda_report(&call->task, ACCEL_ERROR_CONTEXT, result);
	else if (!context)
		cuda_report_bad_data(&call->task);
	return context;
}

int accel_cuda_get_ordinal(struct accel_cuda *cuda, const struct accel_device *device,
			   struct accel_error **error)
{
	struct call call;
	const struct visible_device *visible =
		begin(&call, cuda, "find the ordinal", error) ? find(&call, device) : NULL;

	return visible ? (int)(visible - cuda->devices) : -1;
}

struct CUctx_st *accel_cuda_get_primary_context(struct accel_cuda *cuda,
						const struct accel_device *device,
						struct accel_error **error)
{
	struct call call;
	struct visible_device *visible =
		begin(&call, cuda, "get the primary context", error) ? find(&call, device) : NULL;

	return visible ? retain(&call, device, visible) : NULL;
}

static bool check_pair(struct call *call, cuda_device from, cuda_device to)
{
	int can = -1;
	cuda_result result = CUDA_CALL(&call->task, cuDeviceCanAccessPeer, &can, from, to);

	if (result != CUDA_OK)
		return cuda_report(&call->task, ACCEL_ERROR_DRIVER, result);
	if (can == 0)
		emit_problem(&call->sink, ACCEL_ERROR_PEER_UNSUPPORTED, call->task.function,
			     CUDA_PEER_ACCESS_UNSUPPORTED,
			     "cannot %s: %s says that the pair is unsupported", call->task.purpose,
			     call->task.function);
	else if (can != 1)
		cuda_report_bad_data(&call->task);
	return can == 1;
}

/* The driver changes the current context, so ours is made current for the one call. */
static bool switch_access(struct call *call, cuda_context from, cuda_context to, bool enable)
{
	struct cuda_task *task = &call->task;
	cuda_result result =
		cuda_begin(task, "cuCtxPopCurrent_v2", task->driver->api.cuCtxPopCurrent_v2)
			? CUDA_CALL(task, cuCtxPushCurrent_v2, from)
			: CUDA_NOT_FOUND;

	if (result != CUDA_OK)
		return cuda_report(task, ACCEL_ERROR_CONTEXT, result);
	result = enable ? CUDA_CALL(task, cuCtxEnablePeerAccess, to, 0)
			: CUDA_CALL(task, cuCtxDisablePeerAccess, to);

	bool done =
		result == CUDA_OK ||
		result == (enable ? CUDA_PEER_ACCESS_ALREADY_ENABLED
				  : CUDA_PEER_ACCESS_NOT_ENABLED) ||
		cuda_report(task,
			    result == CUDA_PEER_ACCESS_UNSUPPORTED ? ACCEL_ERROR_PEER_UNSUPPORTED
								   : ACCEL_ERROR_DRIVER,
			    result);

	result = CUDA_CALL(task, cuCtxPopCurrent_v2, &from);
	return (result == CUDA_OK || cuda_report(task, ACCEL_ERROR_CONTEXT, result)) && done;
}

static int set_peer_access(struct accel_cuda *cuda, const struct accel_device *from,
			   const struct accel_device *to, bool enable, struct accel_error **error)
{
	struct strbuf purpose = strfmt("%s peer access from %s to %s",
				       enable ? "enable" : "disable", from->key, to->key);
	struct call call;

	if (!begin(&call, cuda, purpose.text, error))
		return -1;

	struct visible_device *target = find(&call, to),
			      *source = target ? find(&call, from) : NULL;

	if (!source || source == target)
		return source ? 0 : -1;
	if (!check_pair(&call, source->identity.device, target->identity.device))
		return -1;

	cuda_context theirs = retain(&call, to, target),
		     ours = theirs ? retain(&call, from, source) : NULL;

	return ours && switch_access(&call, ours, theirs, enable) ? 0 : -1;
}

int accel_cuda_enable_peer_access(struct accel_cuda *cuda, const struct accel_device *from,
				  const struct accel_device *to, struct accel_error **error)
{
	return set_peer_access(cuda, from, to, true, error);
}

int accel_cuda_disable_peer_access(struct accel_cuda *cuda, const struct accel_device *from,
				   const struct accel_device *to, struct accel_error **error)
{
	return set_peer_access(cuda, from, to, false, error);
}
