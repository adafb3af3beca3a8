// A small app that embeds Desktop Tools. Where a real one has menus and dialogs, it reads one
// command a line, such as `start`, and prints one JSON object a line. It ends with its input.
//
//   cc host.c -o host $(pkg-config --cflags --libs desktop-tools)
//   ./host "$XDG_RUNTIME_DIR/my-app/desktop.sock" /usr/bin/desktop-tools-client
//
// On macOS, add `-framework AppKit -lobjc`.

#ifdef __APPLE__
#include <objc/message.h>
#include <objc/runtime.h>
#include <pthread.h>
#else
#define _POSIX_C_SOURCE 200809L
#endif

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <desktop_tools.h>

// The host's threads call these three. A real app hands over to its main loop here.
static void on_caller(const char *caller) {
  printf("{\"caller\":%s}\n", caller);
}

static void on_question(uint64_t id, const char *question) {
  printf("{\"confirm\":%" PRIu64 ",\"question\":%s}\n", id, question);
}

static void on_withdrawal(uint64_t id) {
  printf("{\"withdraw\":%" PRIu64 "}\n", id);
}

static void show(const char *name, char *json) {
  printf("{\"%s\":%s}\n", name, json ? json : "null");
  desktop_tools_free(json);
}

static bool is_stopped(void) {
  char *status = desktop_tools_status();
  bool stopped = !status || strstr(status, "\"state\":\"stopped\"");
  desktop_tools_free(status);
  return stopped;
}

static void obey(const char *word, const char *rest, const char *socket, const char *client) {
  bool on = rest && !strcmp(rest, "on");
  uint64_t id = rest ? strtoull(rest, NULL, 10) : 0;
  if (!strcmp(word, "start")) desktop_tools_start(socket, client);
  else if (!strcmp(word, "stop")) desktop_tools_stop();
  else if (!strcmp(word, "check")) desktop_tools_check();
  else if (!strcmp(word, "status")) show(word, desktop_tools_status());
  else if (!strcmp(word, "activity")) show(word, desktop_tools_activity());
  else if (!strcmp(word, "permission")) desktop_tools_permission(rest);
  else if (!strcmp(word, "pause")) desktop_tools_set_paused(on);
  else if (!strcmp(word, "cursor")) desktop_tools_set_cursor(on);
  else if (!strcmp(word, "highlight")) desktop_tools_set_highlight(on);
  else if (!strcmp(word, "autofill")) desktop_tools_set_password_autofill(on);
  else if (!strcmp(word, "consent")) desktop_tools_set_caller_handler(on ? on_caller : NULL);
  else if (!strcmp(word, "callers")) desktop_tools_set_callers(rest);
  else if (!strcmp(word, "allow")) desktop_tools_answer_confirmation(id, true);
  else if (!strcmp(word, "deny")) desktop_tools_answer_confirmation(id, false);
  else if (!strcmp(word, "log")) desktop_tools_set_log(rest);
  else if (!strcmp(word, "remark")) desktop_tools_log(rest);
  else fprintf(stderr, "There is no command %s.\n", word);
}

static void serve(char **arguments) {
  char *line = NULL, *rest = NULL;
  size_t room = 0;
  while (getline(&line, &room, stdin) > 0) {
    const char *word = strtok_r(line, " \r\n", &rest);
    if (word) obey(word, strtok_r(NULL, "\r\n", &rest), arguments[1], arguments[2]);
  }
  free(line);

  desktop_tools_stop();
  while (!is_stopped()) nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

#ifdef __APPLE__
static void *serve_and_exit(void *arguments) {
  serve(arguments);
  exit(0);
}

// The main thread belongs to AppKit, as in any app.
static int run(char **arguments) {
  id (*ask)(Class, SEL) = (id (*)(Class, SEL))objc_msgSend;
  void (*tell)(id, SEL) = (void (*)(id, SEL))objc_msgSend;
  id app = ask(objc_getClass("NSApplication"), sel_registerName("sharedApplication"));
  pthread_t thread;
  if (app && !pthread_create(&thread, NULL, serve_and_exit, arguments)) {
    tell(app, sel_registerName("run"));
  }
  return 1;
}
#else
static int run(char **arguments) {
  serve(arguments);
  return 0;
}
#endif

int main(int count, char **arguments) {
  if (count != 3) {
    fprintf(stderr, "Usage: host SOCKET CLIENT\n");
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  desktop_tools_set_confirmation_handlers(on_question, on_withdrawal);
  return run(arguments);
}
