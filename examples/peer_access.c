/* SPDX-License-Identifier: MIT */
/* Lets CUDA code on the first of some GPUs, such as "0,1,2", reach the memory of the others. */
#include <accelctl/accelctl.h>
#include <accelctl/cuda.h>
#include <stdio.h>

static int connect_peers(struct accel_cuda *cuda, const struct accel_selection *gpus,
			 struct accel_error **error)
{
	const struct accel_device *first = accel_selection_get_device(gpus, 0), *other;

	for (size_t i = 1; (other = accel_selection_get_device(gpus, i)); i++) {
		if (accel_cuda_enable_peer_access(cuda, first, other, error))
			return -1;

		/* CUDA has its own order, so cudaSetDevice() needs the ordinal, not our index. */
		printf("cuda:%d reaches cuda:%d\n", accel_cuda_get_ordinal(cuda, first, NULL),
		       accel_cuda_get_ordinal(cuda, other, NULL));
	}
	return 0;
}

int main(int argc, char **argv)
{
	struct accel_error *error = NULL;
	struct accel_context *context = accel_open(NULL, &error);
	struct accel_inventory *inventory = context ? accel_list(context, &error) : NULL;
	struct accel_selection *gpus =
		inventory ? accel_inventory_select(inventory, argc > 1 ? argv[1] : "0,1", &error)
			  : NULL;

	/* This loads libcuda into the process. Peer access lasts until the handle is closed. */
	struct accel_cuda *cuda = gpus ? accel_cuda_open(&error) : NULL;
	bool failed = !cuda || connect_peers(cuda, gpus, &error);

	/* On "peer_unsupported", a real program would copy through the host instead. */
	if (failed)
		fprintf(stderr, "%s: %s\n", accel_error_code_name(accel_error_get_code(error)),
			accel_error_get_message(error));
	accel_error_free(error);
	accel_cuda_close(cuda);
	accel_selection_free(gpus);
	accel_inventory_free(inventory);
	accel_close(context);
	return failed;
}
