/* SPDX-License-Identifier: MIT */
/*
 * The fake's NVLinks. "links" lists each one's far end: a GPU's number, "s" for an NVSwitch, "u"
 * for one that cannot be read, "h" for the host, or "-" for a link that is down. A GPU without the
 * key has no NVLink, and "shut" is a mask of the GPUs that it cannot reach.
 */
#include <stdio.h>
#include <stdlib.h>

#include "nvml.h"

#define LINKS_OF_AN_H100 18

static nvml_result find_link(nvml_device device, unsigned link, const char **far_end)
{
	const char *at = script_text(device->gpu, "links", NULL);

	if (link >= LINKS_OF_AN_H100)
		return NVML_INVALID_ARGUMENT;
	for (; at && link; link--)
		at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL;
	*far_end = at;
	return at ? NVML_OK : NVML_NOT_SUPPORTED;
}

nvml_result nvmlDeviceGetNvLinkState(nvml_device device, unsigned link, nvml_switch *active)
{
	const char *far_end;

	ENTER(device, active);

	nvml_result found = find_link(device, link, &far_end);

	if (!found)
		*active = *far_end != '-';
	return found;
}

nvml_result nvmlDeviceGetNvLinkRemoteDeviceType(nvml_device device, unsigned link,
						nvml_far_end *type)
{
	const char *far_end;

	ENTER(device, type);

	nvml_result found = find_link(device, link, &far_end);

	if (!found)
		*type = *far_end == 's' ? 2 : *far_end == 'h' ? 1 : *far_end == 'u' ? 0xff : 0;
	return found;
}

nvml_result nvmlDeviceGetNvLinkRemotePciInfo_v2(nvml_device device, unsigned link, nvml_pci *pci)
{
	const char *far_end;

	ENTER(device, pci);

	nvml_result found = find_link(device, link, &far_end);

	if (found || *far_end == '-')
		return NVML_NOT_SUPPORTED;
	memset(pci, 0, sizeof(*pci));
	if (*far_end >= '0' && *far_end <= '9')
		fake_bus_id((int)strtol(far_end, NULL, 10), pci->bus_id);
	else
		snprintf(pci->bus_id, sizeof(pci->bus_id),
			 *far_end == 's' ? "00000000:05:00.0" : "FFFFFFFF:FF:FF.0");
	return NVML_OK;
}

nvml_result nvmlDeviceGetP2PStatus(nvml_device device, nvml_device other,
				   nvml_peer_question question, nvml_peer_answer *answer)
{
	ENTER(device, answer);
	if (question > 4 || device == other)
		return NVML_INVALID_ARGUMENT;

	long long mask = script_number(device->gpu, question == 2 ? "no_nvlink_to" : "shut", 0);

	*answer = other->gpu < 63 && (mask >> other->gpu & 1) ? 5 : 0;
	return NVML_OK;
}
