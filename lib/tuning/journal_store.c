/* SPDX-License-Identifier: MIT */
#include "tuning/journal_store.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "util/text.h"

/* It lies among the owners, so that an empty area means that there is nothing to do. */
#define LOCK_NAME "clocks"

static struct path file_of(const struct shelf *shelf, const char *owner)
{
	struct path name = path_of("%s+%s", shelf->machine, owner);
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	if (state_name_is_valid(name.text))
		return name;
	for (; *owner; owner++)
		hash = (hash ^ (unsigned char)*owner) * UINT64_C(0x100000001b3);
	return path_of("%s++%016" PRIx64, shelf->machine, hash);
}

static bool is_ours(const struct shelf *shelf, const char *file)
{
	const char *rest = text_after(file, shelf->machine);

	return rest && *rest == '+';
}

int shelf_open(struct shelf *shelf, struct host *host, struct accel_error **error)
{
	*shelf = (struct shelf){ .area.fd = -1, .owners.fd = -1, .lock = -1, .host = host };

	int result = host_machine_name(host, shelf->machine);

	return result ? error_set_errno(error, -result, "journal", "cannot identify the machine")
		      : state_dir_open(&shelf->area, "journals", false, error);
}

void shelf_close(struct shelf *shelf)
{
	for (size_t i = 0; i < shelf->count; i++)
		journal_release(&shelf->journals[i]);
	free(shelf->journals);
	error_list_clear(&shelf->unreadable);
	state_unlock(shelf->lock);
	state_dir_close(&shelf->owners);
	state_dir_close(&shelf->area);
}

bool shelf_may_hold(const struct shelf *shelf, const char *owner)
{
	struct name_list files;
	bool found = state_list(&shelf->area, &files);

	for (size_t i = 0; !found && i < files.count; i++)
		found = owner ? text_equal(files.names[i], file_of(shelf, owner).text)
			      : is_ours(shelf, files.names[i]);
	name_list_free(&files);
	return found;
}

static bool add(struct shelf *shelf, const struct journal *journal)
{
	struct journal *journals =
		array_make_room(shelf->journals, shelf->count, sizeof(*journals));

	if (!journals)
		return false;
	shelf->journals = journals;
	journals[shelf->count++] = *journal;
	return true;
}

static bool note_unreadable(struct shelf *shelf, const char *file, int result)
{
	struct buffer message = { 0 };

	buffer_printf(&message, "cannot use the journal %s/%s: ", shelf->area.path.text, file);
	if (result > 0)
		buffer_printf(&message, "line %d makes no sense", result);
	else
		buffer_printf(&message, "%s",
			      result == -ENOTSUP ? "another release of accelctl wrote it"
			      : result == -EPERM ? "another user could have written it"
			      : result == -EXDEV ? "it is of another machine or owner"
						 : errno_text(-result).text);
	buffer_printf(&message, "; check the clocks, and remove it");

	bool stored = !message.failed &&
		      error_list_add(&shelf->unreadable,
				     &(struct problem){ ACCEL_ERROR_BAD_DATA, NO_NATIVE_CODE, file,
							message.data },
				     SOURCE_NONE, NULL);

	buffer_release(&message);
	return stored;
}

static bool is_of_earlier_boot(const struct shelf *shelf, const struct journal *journal)
{
	return !text_equal(journal->boot, shelf->boot) && !text_equal(journal->boot, "unknown") &&
	       !text_equal(shelf->boot, "unknown");
}

/* False if memory ran out. */
static bool read_one(struct shelf *shelf, const char *file)
{
	struct journal journal = { 0 };
	struct buffer text = { 0 };
	int result = state_read(&shelf->area, file, &text);

	if (!result)
		result = journal_parse(&journal, text.data, text.size);
	buffer_release(&text);
	if (!result && (!text_equal(journal.machine, shelf->machine) ||
			!text_equal(file_of(shelf, journal.owner).text, file)))
		result = -EXDEV;
	if (!result && !is_of_earlier_boot(shelf, &journal)) {
		if (add(shelf, &journal))
			return true;
		result = -ENOMEM;
	}
	journal_release(&journal);
	if (!result && shelf->lock >= 0)
		state_remove(&shelf->area, file);
	return !result || result == -ENOENT ||
	       (result != -ENOMEM && note_unreadable(shelf, file, result));
}

int shelf_read(struct shelf *shelf, struct accel_error **error)
{
	struct name_list files;
	int result = state_list(&shelf->area, &files);

	host_boot_id(shelf->host, shelf->boot);
	for (size_t i = 0; !result && i < files.count; i++)
		if (is_ours(shelf, files.names[i]) && !read_one(shelf, files.names[i]))
			result = -ENOMEM;
	name_list_free(&files);
	return result ? error_set_errno(error, -result, "journal", "cannot read %s",
					shelf->area.path.text)
		      : 0;
}

int shelf_take(struct shelf *shelf, struct accel_error **error)
{
	if (state_dir_open(&shelf->owners, "owners", false, error))
		return -1;
	do
		shelf->lock = state_lock(&shelf->owners, LOCK_NAME, LOCK_EXCLUSIVE, true);
	while (shelf->lock == -EINTR);
	return shelf->lock < 0
		       ? error_set_errno(error, -shelf->lock, "lock", "cannot lock %s/" LOCK_NAME,
					 shelf->owners.path.text)
		       : shelf_read(shelf, error);
}

struct journal *shelf_journal_of(struct shelf *shelf, const char *owner)
{
	struct journal journal = { 0 };

	for (size_t i = 0; i < shelf->count; i++)
		if (text_equal(shelf->journals[i].owner, owner))
			return &shelf->journals[i];
	text_copy(journal.boot, sizeof(journal.boot), shelf->boot);
	text_copy(journal.machine, sizeof(journal.machine), shelf->machine);
	text_copy(journal.owner, sizeof(journal.owner), owner);
	return add(shelf, &journal) ? &shelf->journals[shelf->count - 1] : NULL;
}

int shelf_save(struct shelf *shelf, const struct journal *journal, struct accel_error **error)
{
	struct path file = file_of(shelf, journal->owner);
	struct buffer text = { 0 };
	int result;

	if (journal->count) {
		journal_print(journal, &text);
		result = text.failed ? -ENOMEM
				     : state_write(&shelf->area, file.text, text.data, text.size);
		buffer_release(&text);
	} else {
		result = state_remove(&shelf->area, file.text);
	}
	if (!result || (result == -ENOENT && !journal->count))
		return 0;
	return error_set_errno(error, -result, "journal", "cannot write the journal %s/%s",
			       shelf->area.path.text, file.text);
}

bool shelf_owner_is_dead(struct shelf *shelf, const char *owner)
{
	int fd = text_after(owner, "run-")
			 ? state_lock(&shelf->owners, owner, LOCK_EXCLUSIVE, false)
			 : -1;

	if (fd >= 0)
		state_remove(&shelf->owners, owner);
	state_unlock(fd);
	return fd >= 0;
}

int shelf_check(const struct shelf *shelf, const char *owner, struct accel_error **error)
{
	for (size_t i = 0; i < shelf->unreadable.count; i++) {
		const struct problem *problem = &shelf->unreadable.items[i]->problem;

		if (!owner || text_equal(problem->operation, file_of(shelf, owner).text))
			return error_set_from(error, problem, SOURCE_NONE, NULL);
	}
	return 0;
}
