/* SPDX-License-Identifier: MIT */
#include "screen.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include "common/message.h"
#include "common/text.h"
#include "style.h"

#define ESCAPE_DELAY_MS 25

static FILE *keyboard;
static SCREEN *terminal;
static int signals = -1;

/* A signal's handler may not call curses, so what it needs is made ready here. */
static volatile sig_atomic_t needs_restore;
static struct termios modes_before;
static char restore_sequence[256];
static struct sigaction actions_before[NSIG];

static void restore_terminal(void)
{
	if (!needs_restore)
		return;
	needs_restore = false;
	tcsetattr(STDOUT_FILENO, TCSANOW, &modes_before);
	while (write(STDOUT_FILENO, restore_sequence, strlen(restore_sequence)) < 0 &&
	       errno == EINTR)
		continue;
}

static void on_fatal_signal(int number)
{
	restore_terminal();
	sigaction(number, &actions_before[number], NULL);
	raise(number);
}

static bool is_fatal(int number)
{
	static const int harmless[] = { SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN,
					SIGTTOU, SIGURG,  SIGWINCH };

	for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
		if (number == harmless[i])
			return false;
	return true;
}

/* Before curses starts, which would otherwise take some of them for itself. */
static bool catch_signals(void)
{
	struct sigaction action = { .sa_handler = on_fatal_signal };
	sigset_t awaited;

	sigfillset(&action.sa_mask);
	for (int number = 1; number < NSIG; number++)
		if (is_fatal(number) && !sigaction(number, NULL, &actions_before[number]) &&
		    actions_before[number].sa_handler != SIG_IGN)
			sigaction(number, &action, NULL);
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGWINCH);
	sigaddset(&awaited, SIGTSTP);
	sigaddset(&awaited, SIGCONT);
	pthread_sigmask(SIG_BLOCK, &awaited, NULL);
	signals = signalfd(-1, &awaited, SFD_CLOEXEC | SFD_NONBLOCK);
	return signals >= 0;
}

static void prepare_restore_sequence(void)
{
	static const char *const capabilities[] = { "sgr0", "cnorm", "rmkx", "rmcup" };
	size_t length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++) {
		for (const char *at = tigetstr(capabilities[i]); at && *at; at++) {
			/* "$<2>" asks for a delay, and is not for the terminal to see. */
			if (at[0] == '$' && at[1] == '<' && strchr(at, '>'))
				at = strchr(at, '>');
			else if (length < sizeof(restore_sequence) - 1)
				restore_sequence[length++] = *at;
		}
	}
}

/* Over ssh, the locale that is named is often not installed. */
static bool load_locale(void)
{
	if (!setlocale(LC_CTYPE, "") && locale_is_utf8())
		setlocale(LC_CTYPE, "C.UTF-8");
	return !strcmp(nl_langinfo(CODESET), "UTF-8");
}

bool screen_check(void)
{
	if (isatty(STDOUT_FILENO))
		keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!keyboard)
		print_error("'top' needs a terminal; for a pipe or a file, use "
			    "'accelctl sample --count forever --interval 1'");
	return keyboard;
}

/* Asked apart from newterm(), which would already write to the terminal. */
static bool can_place_cursor(void)
{
	int cause;

	if (setupterm(NULL, STDOUT_FILENO, &cause) == ERR)
		return false;

	bool can = tigetstr("cup");

	del_curterm(cur_term);
	return can;
}

bool screen_open(void)
{
	const char *name = getenv("TERM");
	bool utf8 = load_locale();

	if (tcgetattr(STDOUT_FILENO, &modes_before) || !catch_signals() ||
	    atexit(restore_terminal)) {
		print_error("cannot take over the terminal: %s", strerror(errno));
		return false;
	}

	if (can_place_cursor()) {
		/* LINES and COLUMNS would be wrong after a resize. */
		use_env(false);
		use_tioctl(true);
		terminal = newterm(NULL, stdout, keyboard);
	}
	if (!terminal) {
		print_error("'top' cannot draw on a terminal of type '%s'; set TERM, or use "
			    "'accelctl sample --count forever --interval 1'",
			    name ? name : "");
		return false;
	}
	prepare_restore_sequence();
	needs_restore = true;
	cbreak();
	noecho();
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	typeahead(-1);
	curs_set(0);

	/* The fonts of Linux's own console have no dots to draw graphs with. */
	style_set_up(utf8 && strcmp(termname(), "linux") != 0);
	return true;
}

void screen_close(void)
{
	if (terminal)
		endwin();
	needs_restore = false;
}

static void suspend(void)
{
	struct sigaction stop = { .sa_handler = SIG_DFL };
	sigset_t only;

	screen_close();
	sigaction(SIGTSTP, &stop, NULL);
	sigemptyset(&only);
	sigaddset(&only, SIGTSTP);
	raise(SIGTSTP);
	pthread_sigmask(SIG_UNBLOCK, &only, NULL);
	pthread_sigmask(SIG_BLOCK, &only, NULL);

	/* In the background this stops us again, while the terminal is still the shell's. */
	tcdrain(STDOUT_FILENO);
	needs_restore = true;
}

/* After any of these signals, nothing is known of the terminal's size, modes or contents. */
static void handle_signals(void)
{
	struct signalfd_siginfo info;
	struct winsize size;

	while (read(signals, &info, sizeof(info)) == sizeof(info))
		if (info.ssi_signo == SIGTSTP)
			suspend();
		else if (info.ssi_signo == SIGCONT && !isendwin())
			endwin();
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
		resize_term(size.ws_row, size.ws_col);
	clearok(curscr, true);
}

bool screen_wait(int other, int milliseconds)
{
	struct pollfd awaited[] = { { .fd = fileno(keyboard), .events = POLLIN },
				    { .fd = signals, .events = POLLIN },
				    { .fd = other, .events = POLLIN } };

	if (poll(awaited, ARRAY_SIZE(awaited), milliseconds) > 0 && awaited[1].revents)
		handle_signals();
	return !(awaited[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

int screen_next_key(void)
{
	wint_t key;
	int kind = get_wch(&key);

	if (kind == ERR)
		return 0;
	return kind == KEY_CODE_YES ? SPECIAL((int)key) : (int)key;
}
