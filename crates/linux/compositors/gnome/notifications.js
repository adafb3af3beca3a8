// The notifications in the Shell's list. Its service on the bus tells nobody of all of them.

const DISMISSED = 2;

export class Notifications {
  constructor(Main) {
    this.tray = Main.messageTray;
    // Each notification's number, with the words that it had when it got that.
    this.numbers = new WeakMap();
    // No number comes again after the extension restarts.
    this.lastNumber = Date.now();
  }

  all() {
    const all = this.tray.getSources().flatMap((source) => source.notifications);
    return all.sort((one, other) => one.datetime?.compare(other.datetime ?? one.datetime) ?? 0);
  }

  describe(notification) {
    const words = {
      app: notification.source.title ?? "",
      title: notification.title ?? "",
      // Shell 46 renamed it.
      body: notification.body ?? notification.bannerBodyText ?? "",
      buttons: notification.actions.map((action) => action.label),
    };
    const text = JSON.stringify(words);
    if (this.numbers.get(notification)?.text !== text) this.numbers.set(notification, { text, number: ++this.lastNumber });
    return { ...words, number: this.numbers.get(notification).number };
  }

  // Oldest first.
  list() {
    return this.all().map((it) => this.describe(it));
  }

  // Says whether it was there.
  close(number) {
    const notification = this.all().find((it) => this.describe(it).number === number);
    notification?.destroy(DISMISSED);
    return notification !== undefined;
  }
}
