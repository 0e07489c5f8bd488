/* SPDX-License-Identifier: MIT */
#include "job/device_account.h"

#include <math.h>

/* Two readings that lie farther apart say too little of the time between them. */
#define MAX_STEP_US (10 * 1000000)

/* A counter that rises faster than this power allows has been replaced by another. */
#define MAX_MILLIWATTS 1e7
#define COUNTER_SLACK_MILLIJOULES 2e6

/* A reading that comes longer than this after the end is of whatever followed. */
#define MAX_LATENESS_US 150000

/* Within this, a late reading shows that the utilisation has stayed as it was. */
#define SAME_UTILIZATION 5000

/* So that a damaged record cannot make a number overflow. */
#define MAX_SCALED 0x1p59

#define IGNORED_THROTTLE_REASONS                                                                   \
	(ACCEL_THROTTLE_CLOCK_SETTING | ACCEL_THROTTLE_DISPLAY | ACCEL_THROTTLE_SYNC_BOOST)

/* The time from one reading to the next, in its parts before, during and after the window. */
struct step {
	int64_t before, during, after;
	bool is_late;
};

void device_account_init(struct accel_tab *account)
{
	*account = (struct accel_tab){
		.partition = -1,
		.counter = -1,
		.milliwatts = -1,
		.shared = -1,
		.read_at = -1,
		.percent = -1,
	};
	device_account_forget_samples(account);
}

void device_account_forget_samples(struct accel_tab *account)
{
	account->busy_gap += account->busy_time;
	account->busy = account->busy_time = account->idle_time = account->own_busy =
		account->own_time = 0;
	account->power_peak = account->busy_peak = account->memory_peak = account->throttled_time =
		account->own_memory_peak = -1;
	if (!account->shared)
		account->shared = -1;
}

void device_account_release(struct accel_tab *account)
{
	free(account->key);
	free(account->id);
	free(account->name);
	free(account->events.items);
}

static int64_t scaled(double value, double scale)
{
	if (!(value >= 0))
		return -1;
	return value * scale < MAX_SCALED ? (int64_t)(value * scale + 0.5) : (int64_t)MAX_SCALED;
}

static void raise_to(int64_t *peak, int64_t value)
{
	if (value > *peak)
		*peak = value;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
	if (value < low)
		return low;
	return value > high ? high : value;
}

static bool is_late(int64_t time, struct window window)
{
	return window.has_ended && time - window.end > MAX_LATENESS_US;
}

static struct step split_step(int64_t from, int64_t to, struct window window)
{
	int64_t start = clamp(window.start, from, to), end = clamp(window.end, start, to);

	return (struct step){ .before = start - from,
			      .during = end - start,
			      .after = to - end,
			      .is_late = is_late(to, window) };
}

static int64_t millijoules(double milliwatts, int64_t microseconds)
{
	return scaled(milliwatts, (double)microseconds / MICROSECONDS);
}

/*
 * The part of the trapezoid that is in the window. If a counter's reset lost one end's power, the
 * other end is used for both.
 */
static int64_t integrate(int64_t first, int64_t last, struct step step, bool allow_one_end)
{
	int64_t length = step.before + step.during + step.after;

	if (allow_one_end && (first < 0 || last < 0))
		first = last = first < 0 ? last : first;
	if (first < 0 || last < 0 || length > MAX_STEP_US)
		return -1;

	/* Neither reading saw the work. */
	if (step.before && step.is_late)
		return -1;

	double middle = ((double)step.before + (double)step.during / 2) / (double)length;

	return millijoules((double)first + (double)(last - first) * middle, step.during);
}

/* Time outside the window is charged at the power that was read on that side of it. */
static void add_outside(struct accel_tab *account, int64_t microseconds, int64_t milliwatts)
{
	account->outside_time += microseconds;
	if (microseconds && milliwatts >= 0) {
		account->outside += millijoules((double)milliwatts, account->outside_time);
		account->outside_time = 0;
	}
}

/* What is the window's of a counter's rise. Where no power is known, it is shared out by time. */
static int64_t share_of_rise(const struct accel_tab *account, int64_t rise)
{
	if (!account->pending_time || rise <= account->outside)
		return 0;
	return scaled((double)(rise - account->outside),
		      (double)account->pending_time /
			      (double)(account->pending_time + account->outside_time));
}

static void add_energy(struct accel_tab *account, const struct device_account_readings *now,
		       struct step step)
{
	int64_t counter = scaled(now->joules, 1e3), milliwatts = scaled(now->watts, 1e3),
		rise = counter - account->counter;

	account->pending_time += step.during;
	add_outside(account, step.before, account->milliwatts);
	add_outside(account, step.after, milliwatts);

	double max_rise = MAX_MILLIWATTS * (double)(account->pending_time + account->outside_time) /
				  MICROSECONDS +
			  (double)account->outside + COUNTER_SLACK_MILLIJOULES;
	bool both_counted = counter >= 0 && account->counter >= 0;
	bool continues = both_counted && now->counter_source == account->counter_source &&
			 rise >= 0 && (double)rise <= max_rise;
	int64_t area = 0;

	if (step.during)
		area = integrate(account->milliwatts, milliwatts, step, both_counted && !continues);
	if (area < 0) {
		account->pending_gap += step.during;
		account->integral_gap += step.during;
	} else {
		account->pending += area;
		account->integral += area;
	}
	account->milliwatts = milliwatts;
	if (counter < 0)
		return;

	/* A counter covers all the time since its last reading, gaps included. */
	account->energy += continues ? share_of_rise(account, rise) : account->pending;
	account->energy_gap += continues ? 0 : account->pending_gap;
	account->counter_moved |= continues && rise > 0 && account->pending_time;
	account->pending = account->pending_gap = account->pending_time = 0;
	account->outside = account->outside_time = 0;
	account->counter = counter;
	account->counter_source = now->counter_source;
}

/* A driver's utilisation is of the time just past, so a reading applies to the step it ends. */
static void add_use(struct accel_tab *account, const struct device_account_readings *now,
		    int64_t microseconds, bool late)
{
	int64_t percent = now->asleep ? 0 : scaled(now->percent, 1e3),
		covered = microseconds > MAX_STEP_US ? 0 : microseconds;

	if (!late) {
		raise_to(&account->memory_peak, scaled(now->bytes, 1));
		raise_to(&account->busy_peak, percent);
	} else if (account->percent < 0 || llabs(percent - account->percent) > SAME_UTILIZATION) {
		covered = 0;
	} else if (percent >= 0) {
		percent = account->percent;
	}
	account->percent = percent;
	if (now->throttle_reasons >= 0 && covered) {
		raise_to(&account->throttled_time, 0);
		if ((unsigned)now->throttle_reasons & ~(unsigned)IGNORED_THROTTLE_REASONS)
			account->throttled_time += covered;
	}
	if (percent < 0)
		covered = 0;
	account->busy += scaled((double)(percent * covered), 1e-3);
	account->busy_time += covered;
	account->busy_gap += microseconds - covered;
	account->idle_time += percent < 500 ? covered : 0;
}

void device_account_add(struct accel_tab *account, const struct device_account_readings *now,
			struct window window)
{
	int64_t from = account->read_at < 0 ? now->time : account->read_at;

	account->read_at = now->time > from ? now->time : from;

	struct step step = split_step(from, account->read_at, window);

	add_energy(account, now, step);
	if (!step.during)
		return;
	if (!step.is_late)
		raise_to(&account->power_peak, account->milliwatts);
	add_use(account, now, step.during, is_late(now->last_time, window));
}

struct accel_tab device_account_preview(const struct accel_tab *account)
{
	struct accel_tab copy = *account;

	if (account->has_newest)
		device_account_add(&copy, &account->newest, account->newest_window);
	return copy;
}

void device_account_add_own(struct accel_tab *account, double percent, int64_t bytes, int others,
			    int64_t microseconds)
{
	raise_to(&account->shared, others < 0 ? -1 : others > 0);
	raise_to(&account->own_memory_peak, bytes);
	if (percent >= 0) {
		account->own_busy += scaled(percent, (double)microseconds);
		account->own_time += microseconds;
	}
}
