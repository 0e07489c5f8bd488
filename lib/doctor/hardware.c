/* SPDX-License-Identifier: MIT */
/* Checks of the device itself: its health, its events, its clocks and its link. */
#include <inttypes.h>

#include "doctor/doctor.h"
#include "model/text.h"

/* Above this, a link has had reason to come up to speed. */
#define BUSY_PERCENT 50

#define RESET                                                                                      \
	"Stop its jobs and reset it (NVIDIA: 'sudo nvidia-smi -r -i ADDRESS'), or reboot. If it comes back, have the card replaced."
#define REBOOT                                                                                     \
	"Drain the machine and power it off and on. If it happens again, check the card's seating, power cables and cooling."

static const char *mend_for_response(enum accel_response response)
{
	static const char *const mends[] = {
		[ACCEL_RESPONSE_RESTART_APPLICATION] =
			"Restart the application; the fault is most likely its own.",
		[ACCEL_RESPONSE_INVESTIGATE] =
			"Read the details in 'sudo dmesg'. If it happens again, drain the device.",
		[ACCEL_RESPONSE_RESET_DEVICE] = RESET,
		[ACCEL_RESPONSE_REBOOT_HOST] = REBOOT,
	};

	return NAME_IN(mends, response);
}

static void examine_events(struct examination *exam, const struct accel_device *device)
{
	const struct health *health = &device->health;

	for (size_t i = 0; i < health->event_count; i++) {
		const struct accel_event *event = &health->events[i];
		enum accel_response response = accel_event_get_response(event);
		bool repeated = false;

		for (size_t later = i + 1; later < health->event_count; later++)
			repeated |= health->events[later].kind == event->kind &&
				    health->events[later].code == event->code;
		if (event->kind == ACCEL_EVENT_XID && !repeated)
			add_finding(exam,
				    response >= ACCEL_RESPONSE_INVESTIGATE ? ACCEL_SEVERITY_FAULT
				    : response				   ? ACCEL_SEVERITY_WARNING
									   : ACCEL_SEVERITY_NOTE,
				    "xid", device, mend_for_response(response),
				    "XID %" PRId64 ": %s", event->code,
				    accel_event_get_meaning(event));
	}
}

static bool has_problem(const struct accel_sample *sample, const struct accel_device *device)
{
	for (size_t i = 0; i < accel_sample_get_problem_count(sample); i++)
		if (accel_error_get_device_index(accel_sample_get_problem(sample, i)) ==
			    (int)device->index ||
		    accel_error_get_code(accel_sample_get_problem(sample, i)) ==
			    ACCEL_ERROR_TIMEOUT)
			return true;
	return false;
}

void examine_health(struct examination *exam, const struct accel_device *device)
{
	enum accel_state state = accel_sample_get_state(exam->sample, device);

	if (state == ACCEL_STATE_LOST)
		add_finding(exam, ACCEL_SEVERITY_FAULT, "lost", device, REBOOT,
			    "It is lost: it has fallen off the bus");
	else if (state == ACCEL_STATE_UNRESPONSIVE && !has_problem(exam->sample, device))
		add_finding(exam, ACCEL_SEVERITY_FAULT, "unresponsive", device, RESET,
			    "Its driver does not answer, or says that it needs a reset");
	examine_events(exam, device);
	for (size_t i = 0; i < device->lists.count; i++)
		if (device->lists.items[i].key == ATTR_DEGRADED ||
		    device->lists.items[i].key == ATTR_FAILED)
			add_finding(exam, ACCEL_SEVERITY_FAULT, "health", device, RESET,
				    "It is unwell: %s",
				    device->lists.items[i].text ? device->lists.items[i].text : "");
	if (device->number[ATTR_UNCORRECTED_ERRORS] > 0)
		add_finding(exam, ACCEL_SEVERITY_FAULT, "uncorrected_errors", device, RESET,
			    "Uncorrected ECC or RAS errors since its driver started: %" PRId64,
			    device->number[ATTR_UNCORRECTED_ERRORS]);
	if (device->number[ATTR_PCIE_ERRORS] > 0)
		add_finding(
			exam, ACCEL_SEVERITY_WARNING, "pcie_errors", device,
			"Read the details in 'sudo dmesg'. If the count rises, reseat the card and its riser.",
			"Uncorrectable PCIe errors (AER) since the machine started: %" PRId64,
			device->number[ATTR_PCIE_ERRORS]);
}

static void examine_throttling(struct examination *exam, const struct accel_device *device)
{
	static const struct {
		enum accel_throttle reason;
		enum accel_severity severity;
		const char *cause, *mend;
	} meanings[] = {
		{ ACCEL_THROTTLE_THERMAL, ACCEL_SEVERITY_FAULT, "heat (thermal)",
		  "Check the fans, the airflow and the temperature at the intake, and clear any dust." },
		{ ACCEL_THROTTLE_POWER_BRAKE, ACCEL_SEVERITY_FAULT, "the power brake",
		  "Check the power supplies and cables; one may have failed." },
		{ ACCEL_THROTTLE_HARDWARE, ACCEL_SEVERITY_FAULT,
		  "the hardware's emergency slowdown", "Check its cooling and its power supply." },
		{ ACCEL_THROTTLE_CURRENT, ACCEL_SEVERITY_NOTE, "its current limit", NULL },
		{ ACCEL_THROTTLE_POWER, ACCEL_SEVERITY_NOTE,
		  "its power limit, as is usual under load", NULL },
		{ ACCEL_THROTTLE_CLOCK_SETTING, ACCEL_SEVERITY_NOTE, "a clock setting", NULL },
	};
	double reasons = accel_sample_get_value(exam->sample, device, ACCEL_FIELD_THROTTLE_REASONS);

	for (size_t i = 0; reasons > 0 && i < ARRAY_SIZE(meanings); i++)
		if ((unsigned)reasons & meanings[i].reason)
			add_finding(exam, meanings[i].severity, "throttled", device,
				    meanings[i].mend, "It is throttled by %s", meanings[i].cause);
}

static void examine_link(struct examination *exam, const struct accel_device *device)
{
	double width = accel_sample_get_value(exam->sample, device, ACCEL_FIELD_PCIE_WIDTH);
	double widest = accel_sample_get_value(exam->sample, device, ACCEL_FIELD_PCIE_MAX_WIDTH);
	double generation =
		accel_sample_get_value(exam->sample, device, ACCEL_FIELD_PCIE_GENERATION);
	double highest =
		accel_sample_get_value(exam->sample, device, ACCEL_FIELD_PCIE_MAX_GENERATION);

	if (accel_device_get_integrated(device) == 1)
		return;
	if (width > 0 && width < widest)
		add_finding(
			exam, ACCEL_SEVERITY_FAULT, "link_narrowed", device,
			"Reseat the card and its riser, and check that the slot has that many lanes and shares none.",
			"Its PCIe link is narrowed to x%d of x%d", (int)width, (int)widest);
	if (generation < highest &&
	    accel_sample_get_value(exam->sample, device, ACCEL_FIELD_UTILIZATION) > BUSY_PERCENT)
		add_finding(exam, ACCEL_SEVERITY_NOTE, "link_slow", device,
			    "If the slot can do more, check its speed in the firmware's settings.",
			    "Under load, its PCIe link runs at generation %d of %d",
			    (int)generation, (int)highest);
}

void examine_readings(struct examination *exam, const struct accel_device *device)
{
	double corrected =
		accel_sample_get_value(exam->sample, device, ACCEL_FIELD_CORRECTED_ERRORS);

	examine_throttling(exam, device);
	examine_link(exam, device);
	if (corrected > 0)
		add_finding(exam, ACCEL_SEVERITY_NOTE, "corrected_errors", device, NULL,
			    "Corrected ECC or RAS errors since its driver started: %" PRId64,
			    (int64_t)corrected);
}
