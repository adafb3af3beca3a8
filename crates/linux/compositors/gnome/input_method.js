// Seeing each key before the Shell's input method does, and keeping a host's keys from it.
//
// The Shell hands every key in a text field to IBus, even with a plain layout. IBus consumes some, and
// returns the others so late that their modifiers may be up again. The Shell's filter cannot be
// replaced, but it lets a key pass while it has no input source, which it reads for nothing else.

import Clutter from "gi://Clutter";

const SOURCE = "_currentSource";

export class InputMethodFilter {
  // `mayPass` is given each key that is about to go to IBus, and says whether it goes past instead.
  constructor(inputMethod, mayPass) {
    this.inputMethod = inputMethod;
    this.isInPlace = Object.hasOwn(inputMethod, SOURCE);
    if (!this.isInPlace) return;
    this.source = inputMethod[SOURCE];
    Object.defineProperty(inputMethod, SOURCE, {
      configurable: true,
      get: () => {
        const event = Clutter.get_current_event();
        return event && mayPass(event) ? null : this.source;
      },
      set: (source) => {
        this.source = source;
      },
    });
  }

  end() {
    if (!this.isInPlace) return;
    delete this.inputMethod[SOURCE];
    this.inputMethod[SOURCE] = this.source;
  }
}
